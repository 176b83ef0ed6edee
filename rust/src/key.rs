//! Keys of both kinds: making, storing, and verifying preimages.

use std::fmt;
use std::path::Path;

use crate::error::{Error, ErrorKind, Result, c_path, c_string, check, filled, output, require_len};
use crate::handle::Handle;
use crate::number::or_null;
use crate::{Basis, Integers, Number, Options, Rng, SecretText, Variant, Width, ffi};

/// An NTRU or gadget key, secret or public.
///
/// Under an NTRU key a target u is one polynomial, and its preimage is s₁ and then s₂, with s₁ + s₂·h = u mod
/// q. Under a gadget key it is x with A·x = u mod q.
pub struct Key {
    pub(crate) handle: Handle<ffi::offcenter_trapdoor_key>,
    shape: ffi::offcenter_trapdoor_shape,
}

impl Key {
    /// Owns what one of the library's constructors writes.
    pub(crate) fn from_call(
        construct: impl FnOnce(*mut *mut ffi::offcenter_trapdoor_key) -> ffi::offcenter_status,
    ) -> Result<Self> {
        let handle = Handle::new(construct)?;
        // SAFETY: the variant may be null.
        let shape =
            output(|out| unsafe { ffi::offcenter_trapdoor_key_shape(handle.get(), std::ptr::null(), out) })?;
        Ok(Self { handle, shape })
    }

    /// A secret key of a named scheme, such as `"falcon-512"`, `"antrag-1024"` or `"gadget-1024"`.
    pub fn generate(scheme: &str, rng: &mut Rng) -> Result<Self> {
        let scheme = c_string("the scheme", scheme.as_bytes())?;
        // SAFETY: see handle.rs.
        Self::from_call(|made| unsafe {
            ffi::offcenter_trapdoor_key_generate(made, scheme.as_ptr(), rng.0.get_mut())
        })
    }

    /// A secret NTRU key. N = 1024 and q = 12289 give a sound one.
    pub fn generate_ntru(degree: usize, q: i64, rng: &mut Rng) -> Result<Self> {
        // SAFETY: see handle.rs.
        Self::from_call(|made| unsafe { ffi::offcenter_ntru_key_generate(made, degree, q, rng.0.get_mut()) })
    }

    /// A secret NTRU key from f, g, F and G in turn, with f·G - g·F = q.
    pub fn from_ntru(q: i64, trapdoor: &Integers) -> Result<Self> {
        // SAFETY: see handle.rs.
        Self::from_call(|made| unsafe { ffi::offcenter_ntru_key_new(made, q, trapdoor.0.get()) })
    }

    /// A public NTRU key from h = g/f mod q.
    pub fn from_ntru_public(q: i64, h: &Integers) -> Result<Self> {
        // SAFETY: see handle.rs.
        Self::from_call(|made| unsafe { ffi::offcenter_ntru_key_new_public(made, q, h.0.get()) })
    }

    /// Any key that the command's `--key` takes: that of `offcenter keygen`, or Falcon's.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self> {
        let bytes = bytes.as_ref();
        // SAFETY: see handle.rs.
        Self::from_call(|made| unsafe {
            ffi::offcenter_trapdoor_key_parse(made, bytes.as_ptr().cast(), bytes.len())
        })
    }

    /// The same from a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = c_path(path)?;
        // SAFETY: see handle.rs.
        Self::from_call(|made| unsafe { ffi::offcenter_trapdoor_key_load(made, path.as_ptr()) })
    }

    /// Writes it, and never over a secret key. Only its owner can read a secret key's file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write(path.as_ref(), false)
    }

    /// The same, and destroys any key that the file held.
    pub fn save_overwriting(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write(path.as_ref(), true)
    }

    fn write(&self, path: &Path, overwrite: bool) -> Result<()> {
        // SAFETY: see handle.rs.
        check(unsafe {
            ffi::offcenter_trapdoor_key_save(self.handle.get(), c_path(path)?.as_ptr(), overwrite.into())
        })
    }

    /// Its JSON.
    pub fn to_json(&self) -> Result<SecretText> {
        // SAFETY: see handle.rs.
        SecretText::new(|text| unsafe { ffi::offcenter_trapdoor_key_json(text, self.handle.get()) })
    }

    /// The same key without its secret.
    pub fn public(&self) -> Result<Self> {
        // SAFETY: see handle.rs.
        Self::from_call(|made| unsafe { ffi::offcenter_trapdoor_key_public(made, self.handle.get()) })
    }

    /// A secret key that records this width, or else the published one, and these options as its own. Its
    /// messages get unrelated targets. The option `scheme` names the parameters of a key from elsewhere.
    pub fn with_parameters(&self, width: Option<Width>, options: &Options) -> Result<Self> {
        let (width, settings) = (Width::raw_if_some(&width)?, options.settings()?);
        // SAFETY: see handle.rs.
        Self::from_call(|made| unsafe {
            ffi::offcenter_trapdoor_key_with_parameters(
                made,
                self.handle.get(),
                or_null(&width),
                settings.as_ptr(),
            )
        })
    }

    /// N.
    pub fn degree(&self) -> usize {
        self.shape.degree
    }

    /// q, unless it is in residue form.
    pub fn q(&self) -> Option<i64> {
        Some(self.shape.q).filter(|&q| q != 0)
    }

    /// Whether it has its trapdoor.
    pub fn is_secret(&self) -> bool {
        self.shape.is_secret != 0
    }

    /// Whether it is a gadget key, and not NTRU's.
    pub fn is_gadget(&self) -> bool {
        self.shape.is_gadget != 0
    }

    /// How many integers a target has. In residue form it is all its residues by the first modulus, then all by
    /// the next.
    pub fn target_len(&self) -> usize {
        self.shape.target_size
    }

    /// How many integers a preimage has.
    pub fn preimage_len(&self) -> usize {
        self.shape.preimage_size
    }

    /// The secret: f, g, F and G in turn, or a gadget key's R.
    pub fn trapdoor(&self) -> Result<Integers> {
        let read = if self.is_gadget() {
            ffi::offcenter_gadget_key_trapdoor
        } else {
            ffi::offcenter_ntru_key_trapdoor
        };
        // SAFETY: see handle.rs.
        Integers::from_call(|out| unsafe { read(self.handle.get(), out) })
    }

    /// An NTRU key's secret rows (g, -f) and (G, -F).
    pub fn basis(&self) -> Result<Basis> {
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe { ffi::offcenter_ntru_key_basis(made, self.handle.get()) }).map(Basis)
    }

    /// A σ that suffices under these options and can be made public. It serves unless the key records another.
    pub fn published_sigma(&self, options: &Options) -> Result<Number> {
        let settings = options.settings()?;
        // SAFETY: see handle.rs.
        Number::from_call(|text| unsafe {
            ffi::offcenter_trapdoor_published_sigma_text(text, self.handle.get(), settings.as_ptr())
        })
    }

    /// This key's own least σ, which says something about its secret.
    pub fn least_sigma(&self, options: &Options) -> Result<Number> {
        let settings = options.settings()?;
        // SAFETY: see handle.rs.
        Number::from_call(|text| unsafe {
            ffi::offcenter_trapdoor_least_sigma_text(text, self.handle.get(), settings.as_ptr())
        })
    }

    /// Its own public matrix.
    pub fn matrix(&self) -> KeyMatrix<'_> {
        KeyMatrix { key: self, variant: None }
    }

    /// A gadget key's matrix under a tag or an extension.
    pub fn under<'a>(&'a self, variant: &'a Variant) -> KeyMatrix<'a> {
        KeyMatrix { key: self, variant: Some(variant) }
    }

    /// [`KeyMatrix::target`] of its own matrix.
    pub fn target(&self, message: impl AsRef<[u8]>) -> Result<Vec<i64>> {
        self.matrix().target(message)
    }

    /// [`KeyMatrix::verify`] of its own matrix.
    pub fn verify(
        &self,
        message: impl AsRef<[u8]>,
        preimage: &Integers,
        max_norm: impl Into<Number>,
    ) -> Result<()> {
        self.matrix().verify(message, preimage, max_norm)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Key")
            .field("is_gadget", &self.is_gadget())
            .field("is_secret", &self.is_secret())
            .field("degree", &self.degree())
            .finish_non_exhaustive()
    }
}

/// A key's public matrix, maybe under a [`Variant`].
#[derive(Clone, Copy, Debug)]
pub struct KeyMatrix<'a> {
    key: &'a Key,
    variant: Option<&'a Variant>,
}

impl KeyMatrix<'_> {
    fn raw(self) -> (*const ffi::offcenter_trapdoor_key, *const ffi::offcenter_gadget_variant) {
        (self.key.handle.get(), Variant::or_null(self.variant))
    }

    /// The hash of the key, the variant and the message, which [`extract`](crate::Preimages::extract) answers.
    pub fn target(self, message: impl AsRef<[u8]>) -> Result<Vec<i64>> {
        let ((key, variant), message) = (self.raw(), message.as_ref());
        let mut target = filled(0, self.key.target_len())?;
        // SAFETY: see handle.rs.
        check(unsafe {
            ffi::offcenter_trapdoor_key_target(
                key,
                variant,
                message.as_ptr().cast(),
                message.len(),
                target.as_mut_ptr(),
                target.len(),
            )
        })?;
        Ok(target)
    }

    /// Succeeds only for a preimage of the message's target whose norm is at most `max_norm`. Any other is
    /// [`ErrorKind::Rejected`].
    pub fn verify(
        self,
        message: impl AsRef<[u8]>,
        preimage: &Integers,
        max_norm: impl Into<Number>,
    ) -> Result<()> {
        self.verify_target(&self.target(message)?, preimage, max_norm)
    }

    /// The same for a target of your own.
    pub fn verify_target(
        self,
        target: &[i64],
        preimage: &Integers,
        max_norm: impl Into<Number>,
    ) -> Result<()> {
        require_len("target", target, &[self.key.target_len()])?;
        let ((key, variant), max_norm) = (self.raw(), max_norm.into());
        let max_norm = max_norm.raw()?;
        // SAFETY: the target has the key's length.
        match output(|valid| unsafe {
            ffi::offcenter_trapdoor_key_verify(
                key,
                variant,
                target.as_ptr(),
                preimage.0.get(),
                max_norm,
                valid,
            )
        })? {
            0 => Err(Error::new(ErrorKind::Rejected, "the preimage misses its target, or is too long")),
            _ => Ok(()),
        }
    }

    /// The matrix times x, in [0, q).
    pub fn image(self, x: &Integers) -> Result<Integers> {
        let (key, variant) = self.raw();
        // SAFETY: see handle.rs.
        Integers::from_call(|out| unsafe { ffi::offcenter_trapdoor_key_image(key, variant, x.0.get(), out) })
    }

    /// How many integers a preimage has.
    pub fn preimage_len(self) -> Result<usize> {
        let (key, variant) = self.raw();
        // SAFETY: see handle.rs.
        Ok(output(|out| unsafe { ffi::offcenter_trapdoor_key_shape(key, variant, out) })?.preimage_size)
    }

    /// A gadget key's [Ā | H·G - Ā·R | B], one modulus after another; or an NTRU key's h.
    pub fn coefficients(self) -> Result<Integers> {
        let (key, variant) = self.raw();
        let is_h = !self.key.is_gadget() && self.variant.is_none();
        // SAFETY: see handle.rs.
        Integers::from_call(|out| unsafe {
            if is_h {
                ffi::offcenter_ntru_key_h(key, out)
            } else {
                ffi::offcenter_gadget_key_matrix(key, variant, out)
            }
        })
    }

    /// Under dropped digits: the whole preimage, from one without its first d polynomials.
    pub fn restore(self, target: &[i64], approximate: &Integers) -> Result<Integers> {
        require_len("target", target, &[self.key.target_len()])?;
        let (key, variant) = self.raw();
        // SAFETY: the target has the key's length.
        Integers::from_call(|out| unsafe {
            ffi::offcenter_gadget_key_restore(key, variant, target.as_ptr(), approximate.0.get(), out)
        })
    }

    /// An identity's gadget key, one level down: secret or public, as this one is. It takes no tag.
    pub fn delegate(self, identity: impl AsRef<[u8]>) -> Result<Key> {
        let ((key, variant), identity) = (self.raw(), identity.as_ref());
        // SAFETY: see handle.rs.
        Key::from_call(|made| unsafe {
            ffi::offcenter_gadget_key_delegate(made, key, variant, identity.as_ptr().cast(), identity.len())
        })
    }
}
