//! Samplers over the integers.

use std::ffi::CStr;
use std::path::Path;

use crate::error::{Result, c_path, check, output, require_len};
use crate::handle::Handle;
use crate::secret::description;
use crate::{Integers, Number, Options, Rng, Width, ffi};

/// A way to draw integers at one width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Twin-CDT: any center, and σ from 0.1 to 1024.
    Twin,
    /// Lazy-CDT: the same draws, and the usual choice.
    Lazy,
    /// Taylor-CDT: the same draws again.
    Taylor,
    /// Integer centers, and σ from 0.3 to 2^4096.
    Ziggurat,
    /// In constant time: integer centers, and σ from 1 to 2^24.
    HardenedZiggurat,
    /// In constant time: any center, and σ from 1.2 to 2^49.
    Isochronous,
    /// Without tables: any center, and σ from 0.1 to 2^4096.
    Dynamic,
}

impl Algorithm {
    fn name(self) -> &'static CStr {
        match self {
            Self::Twin => ffi::OFFCENTER_TWIN,
            Self::Lazy => ffi::OFFCENTER_LAZY,
            Self::Taylor => ffi::OFFCENTER_TAYLOR,
            Self::Ziggurat => ffi::OFFCENTER_ZIGGURAT,
            Self::HardenedZiggurat => ffi::OFFCENTER_ZIGGURAT_HARDENED,
            Self::Isochronous => ffi::OFFCENTER_ISOCHRONOUS,
            Self::Dynamic => ffi::OFFCENTER_DYNAMIC,
        }
    }
}

/// Draws integers at one width. A batch is several times as fast as single draws.
#[derive(Debug)]
pub struct Sampler(Handle<ffi::offcenter_sampler>);

impl Sampler {
    /// Builds the tables.
    pub fn new(algorithm: Algorithm, width: Width) -> Result<Self> {
        Self::with_options(algorithm, width, &Options::new())
    }

    /// The same, with options such as `security`.
    pub fn with_options(algorithm: Algorithm, width: Width, options: &Options) -> Result<Self> {
        let (name, width, settings) = (algorithm.name().as_ptr(), width.raw()?, options.settings()?);
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe { ffi::offcenter_sampler_new(made, name, width, settings.as_ptr()) })
            .map(Self)
    }

    /// One draw.
    #[inline]
    pub fn sample(&self, center: f64, rng: &mut Rng) -> Result<i64> {
        // SAFETY: see handle.rs.
        output(|out| unsafe { ffi::offcenter_sample(self.0.get(), center, rng.0.get_mut(), out) })
    }

    /// One draw for each center.
    pub fn sample_each(&self, centers: &[f64], rng: &mut Rng, out: &mut [i64]) -> Result<()> {
        require_len("out", out, &[centers.len()])?;
        // SAFETY: both slices have that length.
        check(unsafe {
            ffi::offcenter_sample_each(
                self.0.get(),
                centers.as_ptr(),
                rng.0.get_mut(),
                out.as_mut_ptr(),
                out.len(),
            )
        })
    }

    /// Fills a slice with draws around one center.
    pub fn fill(&self, center: impl Into<Number>, rng: &mut Rng, out: &mut [i64]) -> Result<()> {
        let center = center.into();
        // SAFETY: see handle.rs.
        check(unsafe {
            ffi::offcenter_sample_around(
                self.0.get(),
                center.raw()?,
                rng.0.get_mut(),
                out.as_mut_ptr(),
                out.len(),
            )
        })
    }

    /// `count` draws of any size around one center.
    pub fn sample_wide(&self, center: impl Into<Number>, count: usize, rng: &mut Rng) -> Result<Integers> {
        let mut draws = Integers::new()?;
        self.sample_wide_into(center, count, rng, &mut draws)?;
        Ok(draws)
    }

    /// The same, in the memory that `out` has.
    pub fn sample_wide_into(
        &self,
        center: impl Into<Number>,
        count: usize,
        rng: &mut Rng,
        out: &mut Integers,
    ) -> Result<()> {
        let center = center.into();
        // SAFETY: see handle.rs.
        check(unsafe {
            ffi::offcenter_sample_integers(
                self.0.get(),
                center.raw()?,
                rng.0.get_mut(),
                out.0.get_mut(),
                count,
            )
        })
    }

    /// log₂ of the bound on one draw's statistical distance.
    pub fn distance_log2(&self) -> Result<f64> {
        // SAFETY: see handle.rs.
        output(|out| unsafe { ffi::offcenter_sampler_distance_log2(self.0.get(), out) })
    }

    /// What the command's `--describe` prints.
    pub fn describe(&self) -> Result<String> {
        // SAFETY: see handle.rs.
        description(|text| unsafe { ffi::offcenter_sampler_describe(text, self.0.get()) })
    }

    /// Writes the file of `offcenter precompute sample`, and never over a secret key.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        // SAFETY: see handle.rs.
        check(unsafe { ffi::offcenter_sampler_save(self.0.get(), c_path(path)?.as_ptr()) })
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
        Handle::new(|made| unsafe { ffi::offcenter_sampler_load(made, path.as_ptr(), verify.into()) })
            .map(Self)
    }
}

/// Draws integers with a new width for each.
#[derive(Debug)]
pub struct Dynamic(Handle<ffi::offcenter_dynamic>);

impl Dynamic {
    /// It serves every width.
    pub fn new() -> Result<Self> {
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe { ffi::offcenter_dynamic_new(made) }).map(Self)
    }

    /// One draw at the width σ.
    #[inline]
    pub fn sample_sigma(&self, sigma: f64, center: f64, rng: &mut Rng) -> Result<i64> {
        let mut out = [0];
        self.sample_each_sigma(&[sigma], &[center], rng, &mut out).map(|()| out[0])
    }

    /// One draw at the width s = σ·√(2π).
    #[inline]
    pub fn sample_s(&self, s: f64, center: f64, rng: &mut Rng) -> Result<i64> {
        let mut out = [0];
        self.sample_each_s(&[s], &[center], rng, &mut out).map(|()| out[0])
    }

    /// One draw for each σ and center.
    #[inline]
    pub fn sample_each_sigma(
        &self,
        sigmas: &[f64],
        centers: &[f64],
        rng: &mut Rng,
        out: &mut [i64],
    ) -> Result<()> {
        self.draw(false, sigmas, centers, rng, out)
    }

    /// One draw for each s and center.
    #[inline]
    pub fn sample_each_s(
        &self,
        widths: &[f64],
        centers: &[f64],
        rng: &mut Rng,
        out: &mut [i64],
    ) -> Result<()> {
        self.draw(true, widths, centers, rng, out)
    }

    /// `count` draws of any size, at one exact width and center.
    pub fn sample_wide(
        &self,
        width: Width,
        center: impl Into<Number>,
        count: usize,
        rng: &mut Rng,
    ) -> Result<Integers> {
        let center = center.into();
        let (width, center) = (width.raw()?, center.raw()?);
        // SAFETY: see handle.rs.
        Integers::from_call(|out| unsafe {
            ffi::offcenter_dynamic_sample_integers(self.0.get(), width, center, rng.0.get_mut(), out, count)
        })
    }

    #[inline]
    fn draw(
        &self,
        is_s: bool,
        widths: &[f64],
        centers: &[f64],
        rng: &mut Rng,
        out: &mut [i64],
    ) -> Result<()> {
        require_len("centers", centers, &[widths.len()])?;
        require_len("out", out, &[widths.len()])?;
        let call = if is_s { ffi::offcenter_dynamic_sample_s } else { ffi::offcenter_dynamic_sample_sigma };
        // SAFETY: all three slices have that length.
        check(unsafe {
            call(
                self.0.get(),
                widths.as_ptr(),
                centers.as_ptr(),
                rng.0.get_mut(),
                out.as_mut_ptr(),
                out.len(),
            )
        })
    }
}
