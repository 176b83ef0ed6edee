//! The random source and its seeds.

use std::ffi::{c_int, c_void};
use std::ptr;

use crate::error::{Result, c_string, check};
use crate::ffi;
use crate::handle::Handle;
use crate::secret::SecretBytes;

/// The random source: Salsa20 under one key, which is wiped when it is dropped.
///
/// It can move to another thread, and cannot be shared or cloned, since two copies would repeat each other.
///
/// ```compile_fail,E0277
/// let rng = offcenter::Rng::from_u64(1).unwrap();
/// std::thread::scope(|scope| drop(scope.spawn(|| rng.position())));
/// ```
/// ```compile_fail,E0599
/// let copy = offcenter::Rng::from_u64(1).unwrap().clone();
/// ```
#[derive(Debug)]
pub struct Rng(pub(crate) Handle<ffi::offcenter_rng>);

impl Rng {
    /// Keyed by the operating system. A forked child takes a new key.
    pub fn from_system() -> Result<Self> {
        // SAFETY: see handle.rs.
        Handle::new(|rng| unsafe { ffi::offcenter_rng_from_system(rng) }).map(Self)
    }

    /// Keyed by 32 bytes of a cryptographic generator, which is not used again. A forked child takes a new key
    /// from the system.
    pub fn from_generator<Release>(generator: &mut (impl Generator<Release> + ?Sized)) -> Result<Self> {
        unsafe extern "C" fn copy(seed: *mut c_void, out: *mut u8, size: usize) -> c_int {
            if size != Seed::LEN {
                return 1;
            }
            // SAFETY: both have that many bytes.
            unsafe { ptr::copy_nonoverlapping(seed.cast(), out, size) };
            0
        }
        // The generator runs before the call, so that its panics meet no C frame.
        let mut seed = Seed::zeros();
        generator.fill_key(&mut seed.0)?;
        let context = seed.0.as_mut_ptr().cast();
        // SAFETY: `copy` is called during the call alone, while the seed lives.
        Handle::new(|rng| unsafe { ffi::offcenter_rng_from_generator(rng, copy, context) }).map(Self)
    }

    /// A source that replays. In a forked child it fails until [`seek`](Self::seek) has placed it.
    pub fn from_seed(seed: &Seed) -> Result<Self> {
        // SAFETY: a seed has 32 bytes.
        Handle::new(|rng| unsafe { ffi::offcenter_rng_from_key(rng, seed.0.as_ptr()) }).map(Self)
    }

    /// The same for tests and experiments, as 64 bits keep no secret. `0x1f` is the command's `--seed 1f`.
    pub fn from_u64(seed: u64) -> Result<Self> {
        // SAFETY: see handle.rs.
        Handle::new(|rng| unsafe { ffi::offcenter_rng_from_seed(rng, seed) }).map(Self)
    }

    /// The next bytes of the main stream.
    pub fn fill_bytes(&mut self, out: &mut [u8]) -> Result<()> {
        // SAFETY: see handle.rs.
        check(unsafe { ffi::offcenter_rng_bytes(self.0.get_mut(), out.as_mut_ptr(), out.len()) })
    }

    /// The bytes of the main stream used so far, and the lattice vectors drawn so far.
    pub fn position(&self) -> Result<(u64, u64)> {
        let (mut bytes, mut vectors) = (0, 0);
        // SAFETY: see handle.rs.
        check(unsafe { ffi::offcenter_rng_tell(self.0.get(), &mut bytes, &mut vectors) })?;
        Ok((bytes, vectors))
    }

    /// Goes to such a position.
    pub fn seek(&mut self, bytes: u64, vectors: u64) -> Result<()> {
        // SAFETY: see handle.rs.
        check(unsafe { ffi::offcenter_rng_seek(self.0.get_mut(), bytes, vectors) })
    }
}

/// A cryptographic generator of `rand_core` 0.6, 0.9 or 0.10, and so of `rand` 0.8, 0.9 or 0.10. The compiler
/// infers `Release`.
///
/// ```compile_fail,E0277
/// struct Counter(u8);
/// impl rand_core_09::RngCore for Counter {
///     fn next_u32(&mut self) -> u32 { 0 }
///     fn next_u64(&mut self) -> u64 { 0 }
///     fn fill_bytes(&mut self, out: &mut [u8]) { out.fill(self.0) }
/// }
/// offcenter::Rng::from_generator(&mut Counter(0));
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not a cryptographic generator of `rand_core`")]
pub trait Generator<Release> {
    /// Fills a key with random bytes.
    fn fill_key(&mut self, key: &mut [u8]) -> Result<()>;
}

macro_rules! generators {
    ($($feature:literal, $module:ident, $($bound:path),+;)*) => {$(
        #[cfg(feature = $feature)]
        mod $module {
            use crate::{Error, ErrorKind, Result};

            #[derive(Debug)]
            pub enum Release {}

            impl<G: ?Sized $(+ $bound)+> super::Generator<Release> for G {
                fn fill_key(&mut self, key: &mut [u8]) -> Result<()> {
                    self.try_fill_bytes(key)
                        .map_err(|error| Error::new(ErrorKind::System, format!("the generator failed: {error}")))
                }
            }
        }
    )*};
}

generators! {
    "rand_core_06", release_06, rand_core_06::RngCore, rand_core_06::CryptoRng;
    "rand_core_09", release_09, rand_core_09::TryCryptoRng;
    "rand_core_010", release_010, rand_core_010::TryCryptoRng;
}

/// 32 secret bytes, for a source that replays or for derandomized draws. It is wiped when it is dropped.
#[derive(Clone, Debug)]
pub struct Seed(pub(crate) SecretBytes);

impl Seed {
    const LEN: usize = 32;

    fn zeros() -> Self {
        Self(SecretBytes::zeros(Self::LEN))
    }

    /// The 32 bytes that `write` writes.
    pub(crate) fn from_call(write: impl FnOnce(*mut u8) -> ffi::offcenter_status) -> Result<Self> {
        let mut seed = Self::zeros();
        check(write(seed.0.as_mut_ptr()))?;
        Ok(seed)
    }

    /// A new one from the operating system.
    pub fn from_system() -> Result<Self> {
        // SAFETY: `out` has 32 bytes.
        Self::from_call(|out| unsafe { ffi::offcenter_key_from_system(out) })
    }

    /// The command's `--seed`: 1 to 64 hex digits.
    pub fn from_hex(digits: &str) -> Result<Self> {
        let digits = SecretBytes::terminated(digits.as_bytes());
        let digits = digits.c_str("the seed")?;
        // SAFETY: `out` has 32 bytes.
        Self::from_call(|out| unsafe { ffi::offcenter_key_from_hex(digits.as_ptr(), out) })
    }

    /// A copy of these bytes.
    pub fn from_bytes(bytes: &[u8; 32]) -> Self {
        let mut seed = Self::zeros();
        seed.0.copy_from_slice(bytes);
        seed
    }

    /// The secret itself.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// An independent seed for each purpose, context and index, such as one for each thread.
    pub fn derive(&self, purpose: &str, context: &[u8], index: u64) -> Result<Self> {
        let purpose = c_string("the purpose", purpose.as_bytes())?;
        let (seed, bytes) = (self.0.as_ptr(), context.as_ptr().cast());
        // SAFETY: both seeds have 32 bytes.
        Self::from_call(|out| unsafe {
            ffi::offcenter_key_derive(seed, purpose.as_ptr(), bytes, context.len(), index, out)
        })
    }
}
