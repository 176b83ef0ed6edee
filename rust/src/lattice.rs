//! Samplers over lattices.

use std::ffi::{CStr, c_int};
use std::path::Path;
use std::ptr;

use crate::error::{Error, ErrorKind, Result, c_path, c_threads, check, filled, output, require_len};
use crate::handle::Handle;
use crate::number::with_numbers;
use crate::secret::description;
use crate::{Basis, Center, Integers, Number, Options, Rng, Seed, Width, ffi};

/// A way to draw from a lattice. A later one allows a smaller width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LatticeAlgorithm {
    /// Peikert's sampler.
    Peikert,
    /// Ducas and Prest's hybrid sampler.
    Hybrid,
    /// Klein's sampler.
    Klein,
}

impl LatticeAlgorithm {
    fn name(self) -> &'static CStr {
        match self {
            Self::Peikert => ffi::OFFCENTER_PEIKERT,
            Self::Hybrid => ffi::OFFCENTER_HYBRID,
            Self::Klein => ffi::OFFCENTER_KLEIN,
        }
    }
}

/// Draws vectors of a lattice. A vector is a polynomial for each column of the basis, one after another.
#[derive(Debug)]
pub struct LatticeSampler(Handle<ffi::offcenter_lattice>);

impl LatticeSampler {
    /// It refuses a width below the least.
    pub fn new(algorithm: LatticeAlgorithm, basis: &Basis, width: Width) -> Result<Self> {
        Self::with_options(algorithm, basis, width, &Options::new())
    }

    /// The same, with options such as `smoothing` and `constant_time`.
    pub fn with_options(
        algorithm: LatticeAlgorithm,
        basis: &Basis,
        width: Width,
        options: &Options,
    ) -> Result<Self> {
        let (name, width, settings) = (algorithm.name().as_ptr(), width.raw()?, options.settings()?);
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe {
            ffi::offcenter_lattice_new(made, name, basis.0.get(), width, settings.as_ptr())
        })
        .map(Self)
    }

    /// Peikert's sampler with the weight exp(-(v-c)·S⁻¹·(v-c)ᵀ/2). S is a `size` × `size` matrix of polynomials
    /// with `degree` coefficients. Without a basis the lattice is Z^n.
    pub fn with_covariance(
        basis: Option<&Basis>,
        size: usize,
        degree: usize,
        covariance: impl IntoIterator<Item: Into<Number>>,
        options: &Options,
    ) -> Result<Self> {
        let (basis, settings) = (basis.map_or(ptr::null(), |basis| basis.0.get()), options.settings()?);
        with_numbers(covariance, |all| {
            require_len("covariance", all, &[size, size, degree])?;
            // SAFETY: the slice has that shape.
            Handle::new(|made| unsafe {
                ffi::offcenter_lattice_new_covariance(
                    made,
                    basis,
                    size,
                    degree,
                    all.as_ptr(),
                    settings.as_ptr(),
                    settings.count(),
                )
            })
        })
        .map(Self)
    }

    /// The least safe σ. It is a function of the basis, and so as secret as that.
    pub fn least_sigma(algorithm: LatticeAlgorithm, basis: &Basis, options: &Options) -> Result<Number> {
        let (name, settings) = (algorithm.name().as_ptr(), options.settings()?);
        // SAFETY: see handle.rs.
        Number::from_call(|text| unsafe {
            ffi::offcenter_lattice_least_sigma_text(text, name, basis.0.get(), settings.as_ptr())
        })
    }

    /// One vector around the origin.
    pub fn sample(&self, rng: &mut Rng) -> Result<Integers> {
        self.vectors(1).sample(rng)
    }

    /// One vector around a center, or in a coset.
    pub fn sample_at(&self, center: &Center, rng: &mut Rng) -> Result<Integers> {
        self.vectors_at(center, 1).sample(rng)
    }

    /// A batch around the origin.
    pub fn vectors(&self, count: usize) -> Vectors<'_> {
        Vectors { sampler: self, centers: &[], count, threads: 1 }
    }

    /// A batch at one center or coset.
    pub fn vectors_at<'a>(&'a self, center: &'a Center, count: usize) -> Vectors<'a> {
        Vectors { centers: std::slice::from_ref(center), ..self.vectors(count) }
    }

    /// A batch with a vector for each center or coset.
    pub fn vectors_at_each<'a>(&'a self, centers: &'a [Center]) -> Vectors<'a> {
        Vectors { centers, ..self.vectors(centers.len()) }
    }

    /// The half of a draw that needs no center. It takes the system's entropy, whatever the source.
    pub fn perturb(&self, rng: &mut Rng) -> Result<Perturbation> {
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe { ffi::offcenter_lattice_perturb(made, self.0.get(), rng.0.get_mut()) })
            .map(Perturbation)
    }

    /// The other half.
    pub fn complete(&self, center: &Center, mut perturbation: Perturbation) -> Result<Integers> {
        // SAFETY: the coordinates may be null.
        Integers::from_call(|out| unsafe {
            ffi::offcenter_lattice_complete(
                self.0.get(),
                center.0.get(),
                perturbation.0.get_mut(),
                out,
                ptr::null_mut(),
            )
        })
    }

    /// Its basis.
    pub fn basis(&self) -> Result<Basis> {
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe { ffi::offcenter_lattice_basis(made, self.0.get()) }).map(Basis)
    }

    /// log₂ of the bound on one vector's statistical distance.
    pub fn distance_log2(&self) -> Result<f64> {
        // SAFETY: see handle.rs.
        output(|out| unsafe { ffi::offcenter_lattice_distance_log2(self.0.get(), out) })
    }

    /// What the command's `--describe` prints, with the further bounds.
    pub fn describe(&self) -> Result<String> {
        // SAFETY: see handle.rs.
        description(|text| unsafe { ffi::offcenter_lattice_describe(text, self.0.get()) })
    }

    /// Writes the file of `offcenter precompute peikert`, and never over a secret key. It holds the basis, and
    /// only its owner can read it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        // SAFETY: see handle.rs.
        check(unsafe { ffi::offcenter_lattice_save(self.0.get(), c_path(path)?.as_ptr()) })
    }

    /// Reads such a file, computes its tables afresh and compares.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), true)
    }

    /// Believes the file's tables, and so saves the set-up. Only for your own files.
    pub fn load_trusted(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), false)
    }

    fn read(path: &Path, verify: bool) -> Result<Self> {
        let path = c_path(path)?;
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe { ffi::offcenter_lattice_load(made, path.as_ptr(), verify.into()) })
            .map(Self)
    }
}

/// A batch that is yet to be drawn. Its vectors come one after another, and are the same as single calls give.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Vectors<'a> {
    sampler: &'a LatticeSampler,
    /// None for the origin, one for all, or one for each.
    centers: &'a [Center],
    count: usize,
    threads: c_int,
}

/// The batches of the C interface differ only in their source: `Source` is a generator or a seed.
type Batch<Source> = unsafe extern "C" fn(
    *const ffi::offcenter_lattice,
    *const *mut ffi::offcenter_center,
    usize,
    Source,
    *mut ffi::offcenter_integers,
    *mut ffi::offcenter_integers,
    c_int,
) -> ffi::offcenter_status;

impl Vectors<'_> {
    /// Draws on so many threads, which changes no result.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: c_threads(threads), ..self }
    }

    /// The vectors.
    pub fn sample(self, rng: &mut Rng) -> Result<Integers> {
        let mut vectors = Integers::new()?;
        self.sample_into(rng, &mut vectors)?;
        Ok(vectors)
    }

    /// The same, in the memory that `out` has.
    pub fn sample_into(self, rng: &mut Rng, out: &mut Integers) -> Result<()> {
        // SAFETY: the source is live.
        unsafe { self.draw(ffi::offcenter_lattice_sample_each, rng.0.get_mut(), Some(out), None) }
    }

    /// In place of each vector z·B, or c + z·B in a coset, its z.
    pub fn coordinates(self, rng: &mut Rng) -> Result<Integers> {
        let mut z = Integers::new()?;
        // SAFETY: the source is live.
        unsafe { self.draw(ffi::offcenter_lattice_sample_each, rng.0.get_mut(), None, Some(&mut z)) }?;
        Ok(z)
    }

    /// The vectors times the basis's [`denominator`](Basis::denominator), and their coordinates. A rational
    /// basis gives its vectors only in this way.
    pub fn numerators_and_coordinates(self, rng: &mut Rng) -> Result<(Integers, Integers)> {
        let (mut vectors, mut z) = (Integers::new()?, Integers::new()?);
        // SAFETY: the source is live.
        unsafe {
            self.draw(
                ffi::offcenter_lattice_sample_numerators,
                rng.0.get_mut(),
                Some(&mut vectors),
                Some(&mut z),
            )
        }?;
        Ok((vectors, z))
    }

    /// The one vector that a secret seed gives each center. It refuses cosets.
    pub fn derandomized(self, seed: &Seed) -> Result<Integers> {
        self.under_seed(ffi::offcenter_lattice_derandomized_each, seed)
    }

    /// The one vector that a secret seed gives each coset, whichever representative is given.
    pub fn coset_derandomized(self, seed: &Seed) -> Result<Integers> {
        self.under_seed(ffi::offcenter_lattice_coset_derandomized, seed)
    }

    fn under_seed(self, batch: Batch<*const u8>, seed: &Seed) -> Result<Integers> {
        let mut vectors = Integers::new()?;
        // SAFETY: a seed has 32 bytes.
        unsafe { self.draw(batch, seed.0.as_ptr(), Some(&mut vectors), None) }?;
        Ok(vectors)
    }

    /// # Safety
    /// `source` must be valid for `batch`.
    unsafe fn draw<Source>(
        self,
        batch: Batch<Source>,
        source: Source,
        vectors: Option<&mut Integers>,
        coordinates: Option<&mut Integers>,
    ) -> Result<()> {
        if self.count as u64 > 1 << 32 {
            return Err(Error::new(ErrorKind::OutOfRange, "an array holds at most 2^32 integers"));
        }
        let mut each = filled(ptr::null_mut(), if self.centers.is_empty() { 0 } else { self.count })?;
        for (pointer, center) in each.iter_mut().zip(self.centers.iter().cycle()) {
            *pointer = center.0.get().cast_mut();
        }
        let centers = if each.is_empty() { ptr::null() } else { each.as_ptr() };
        let [vectors, coordinates] =
            [vectors, coordinates].map(|out| out.map_or(ptr::null_mut(), |out| out.0.get_mut()));
        // SAFETY: `centers` is null, or has `count` centers that are only read. Either result may be null.
        check(unsafe {
            batch(self.sampler.0.get(), centers, self.count, source, vectors, coordinates, self.threads)
        })
    }
}

/// The first half of a draw, which the sampler that made it can complete once.
///
/// It can move to another thread, and cannot be shared or used twice.
///
/// ```compile_fail,E0277
/// fn shared<T: Sync>() {}
/// shared::<offcenter::Perturbation>();
/// ```
/// ```compile_fail,E0382
/// # use offcenter::*;
/// fn twice(sampler: &LatticeSampler, center: &Center, half: Perturbation) {
///     let _ = (sampler.complete(center, half), sampler.complete(center, half));
/// }
/// ```
#[derive(Debug)]
pub struct Perturbation(pub(crate) Handle<ffi::offcenter_perturbation>);
