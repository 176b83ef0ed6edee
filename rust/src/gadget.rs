//! What only gadget keys have: their form, tags and extensions, and the gadget's own sampler.

use std::ptr;

use crate::error::{Error, Result, count_of, output, require_len};
use crate::handle::Handle;
use crate::number::or_null;
use crate::{Integers, Key, Number, Options, Rng, Width, ffi};

/// The form of a gadget key A = [Ā | G - Ā·R] over Z_q\[x\]/(x^N+1).
///
/// With several moduli, q is their product, and each target and each matrix mod q is in residue form: all of it
/// by the first modulus, then all by the next. R and the preimages are plain integers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GadgetForm {
    /// N.
    pub degree: usize,
    /// q, or its coprime factors.
    pub moduli: Vec<i64>,
    /// d, the rows of A.
    pub rank: usize,
    /// b, for g = (1, b, b², …).
    pub base: i64,
    /// How many of the lowest digits have no columns.
    pub drop: usize,
    /// With those, the bound on a tag's greatest singular value. None means 8.
    pub tag_bound: Option<Number>,
    /// Whether G is g ⊗ I, and not I ⊗ g.
    pub digits_first: bool,
}

impl GadgetForm {
    /// With all its digits, in the order I ⊗ g.
    pub fn new(degree: usize, moduli: &[i64], rank: usize, base: i64) -> Self {
        Self { degree, moduli: moduli.to_vec(), rank, base, drop: 0, tag_bound: None, digits_first: false }
    }

    /// The key that `construct` makes from this form.
    fn key(
        &self,
        construct: impl FnOnce(
            *mut *mut ffi::offcenter_trapdoor_key,
            &ffi::offcenter_gadget_form,
        ) -> ffi::offcenter_status,
    ) -> Result<Key> {
        let tag_bound = self.tag_bound.as_ref().map(Number::raw).transpose()?;
        let form = ffi::offcenter_gadget_form {
            degree: self.degree,
            rank: self.rank,
            moduli: self.moduli.as_ptr(),
            modulus_count: self.moduli.len(),
            base: self.base,
            drop: self.drop,
            tag_bound: or_null(&tag_bound),
            digits_first: self.digits_first.into(),
        };
        Key::from_call(|made| construct(made, &form))
    }

    fn columns_of(&self, name: &str, matrix: &[i64]) -> Result<usize> {
        match self.moduli.len().saturating_mul(self.rank).saturating_mul(self.degree) {
            0 => Err(Error::invalid("a gadget needs a modulus, and a positive degree and rank")),
            column => count_of(name, matrix, column),
        }
    }
}

/// The sizes of a gadget key.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GadgetShape {
    /// d, the rows of A.
    pub rank: usize,
    /// m, its columns.
    pub columns: usize,
    /// k, the digits of all moduli together.
    pub digits: usize,
    /// b.
    pub base: i64,
    /// q, or its factors.
    pub moduli: Vec<i64>,
}

impl Key {
    /// A secret gadget key, whose R has σ = 3.2. N = 1024, q = 8380417, rank 1 and base 2 give a sound one.
    pub fn generate_gadget(form: &GadgetForm, rng: &mut Rng) -> Result<Self> {
        Self::generate_gadget_with(form, None, None, &Options::new(), rng)
    }

    /// The same with another width for R. The key records the preimages' `width` and the options, and R is drawn
    /// again until they are accepted.
    pub fn generate_gadget_with(
        form: &GadgetForm,
        trapdoor_width: Option<Width>,
        width: Option<Width>,
        options: &Options,
        rng: &mut Rng,
    ) -> Result<Self> {
        let (of_r, width) = (Width::raw_if_some(&trapdoor_width)?, Width::raw_if_some(&width)?);
        let settings = options.settings()?;
        // SAFETY: see handle.rs.
        form.key(|made, form| unsafe {
            ffi::offcenter_gadget_key_generate_form(
                made,
                form,
                or_null(&of_r),
                or_null(&width),
                settings.as_ptr(),
                rng.0.get_mut(),
            )
        })
    }

    /// A secret gadget key from any Ā, and an R with a row for each of its columns. `singular_bound` is a public
    /// bound on R's greatest singular value, from which the published width follows.
    pub fn from_gadget(
        form: &GadgetForm,
        a_bar: &[i64],
        r: &[i64],
        singular_bound: Option<i64>,
    ) -> Result<Self> {
        let (columns, bound) = (form.columns_of("a_bar", a_bar)?, singular_bound.unwrap_or(0));
        // SAFETY: `a_bar` has that many columns.
        form.key(|made, form| unsafe {
            ffi::offcenter_gadget_key_new_secret(
                made,
                form,
                columns,
                a_bar.as_ptr(),
                r.as_ptr(),
                r.len(),
                bound,
            )
        })
    }

    /// A public gadget key from all of A.
    pub fn from_gadget_public(form: &GadgetForm, a: &[i64], singular_bound: Option<i64>) -> Result<Self> {
        let (columns, bound) = (form.columns_of("a", a)?, singular_bound.unwrap_or(0));
        // SAFETY: `a` has that many columns.
        form.key(|made, form| unsafe {
            ffi::offcenter_gadget_key_new_public(made, form, columns, a.as_ptr(), bound)
        })
    }

    /// A gadget key's sizes.
    pub fn gadget_shape(&self) -> Result<GadgetShape> {
        let key = self.handle.get();
        // SAFETY: see handle.rs.
        let ffi::offcenter_gadget_shape { rank, columns, digits, base, .. } =
            output(|out| unsafe { ffi::offcenter_gadget_key_shape(key, out) })?;
        // SAFETY: see handle.rs.
        let moduli =
            Integers::from_call(|out| unsafe { ffi::offcenter_gadget_key_moduli(key, out) })?.to_vec()?;
        Ok(GadgetShape { rank, columns, digits, base, moduli })
    }

    /// [`KeyMatrix::delegate`](crate::KeyMatrix::delegate) of its own matrix.
    pub fn delegate(&self, identity: impl AsRef<[u8]>) -> Result<Self> {
        self.matrix().delegate(identity)
    }
}

/// A tag H and an extension B, for the matrix [Ā | H·G - Ā·R | B]. Both are in the key's residue form.
#[derive(Debug)]
pub struct Variant(Handle<ffi::offcenter_gadget_variant>);

impl Variant {
    /// A polynomial h for H = h·I, or a d×d matrix. It must have an inverse mod q.
    pub fn tag(key: &Key, tag: &[i64]) -> Result<Self> {
        Self::new(key, Some(tag), &[])
    }

    /// A matrix with d rows, as in SampleLeft. A preimage gets a polynomial for each of its columns.
    pub fn extension(key: &Key, extension: &[i64]) -> Result<Self> {
        Self::new(key, None, extension)
    }

    /// Both.
    pub fn new(key: &Key, tag: Option<&[i64]>, extension: &[i64]) -> Result<Self> {
        let GadgetShape { rank, moduli, .. } = key.gadget_shape()?;
        let polynomial = moduli.len() * key.degree();
        let tag_size = match tag {
            None => 0,
            Some(tag) if tag.len() == polynomial => 1,
            Some(tag) if rank == 1 => require_len("tag", tag, &[polynomial]).map(|()| 1)?,
            Some(tag) => {
                let name = format!("a tag that is no polynomial of length {polynomial}");
                require_len(&name, tag, &[rank, rank, polynomial]).map(|()| rank)?
            }
        };
        let columns = count_of("extension", extension, rank * polynomial)?;
        let tag = tag.map_or(ptr::null(), <[i64]>::as_ptr);
        // SAFETY: both slices have the sizes that go with them.
        Handle::new(|made| unsafe {
            ffi::offcenter_gadget_variant_new(
                made,
                key.handle.get(),
                tag,
                tag_size,
                extension.as_ptr(),
                columns,
            )
        })
        .map(Self)
    }

    pub(crate) fn or_null(variant: Option<&Self>) -> *const ffi::offcenter_gadget_variant {
        variant.map_or(ptr::null(), |variant| variant.0.get())
    }
}

/// Draws z with Σ bⁱ·zᵢ = v mod q, for a scheme that perturbs by itself.
#[derive(Debug)]
pub struct GadgetCosetSampler(Handle<ffi::offcenter_gadget_coset>);

impl GadgetCosetSampler {
    /// q is the product of the moduli.
    pub fn new(moduli: &[i64], base: i64, width: Width, options: &Options) -> Result<Self> {
        let (width, settings) = (width.raw()?, options.settings()?);
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe {
            ffi::offcenter_gadget_coset_new_moduli(
                made,
                moduli.as_ptr(),
                moduli.len(),
                base,
                width,
                settings.as_ptr(),
            )
        })
        .map(Self)
    }

    /// The digits of each value in turn. The values are in residue form.
    pub fn sample(&self, values: &[i64], rng: &mut Rng) -> Result<Integers> {
        // SAFETY: see handle.rs.
        Integers::from_call(|out| unsafe {
            ffi::offcenter_gadget_coset_sample(
                self.0.get(),
                values.as_ptr(),
                values.len(),
                rng.0.get_mut(),
                out,
            )
        })
    }
}
