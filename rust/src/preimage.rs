//! Short preimages under either kind of key.

use std::ffi::{c_char, c_int};
use std::path::Path;

use crate::error::{Result, c_path, c_threads, check, count_of, output, require_len};
use crate::handle::Handle;
use crate::number::or_null;
use crate::secret::description;
use crate::{Integers, Key, Options, Perturbation, Rng, Seed, Variant, Width, ffi};

/// Draws short preimages under a secret key.
#[derive(Debug)]
pub struct PreimageSampler {
    handle: Handle<ffi::offcenter_trapdoor>,
    target_len: usize,
}

impl PreimageSampler {
    /// With the key's own parameters, under which it answers messages.
    pub fn new(key: &Key) -> Result<Self> {
        Self::with_options(key, None, &Options::new())
    }

    /// With another width or other options, for targets of your own. The key's own serve for what is left out.
    pub fn with_options(key: &Key, width: Option<Width>, options: &Options) -> Result<Self> {
        let (width, settings) = (Width::raw_if_some(&width)?, options.settings()?);
        // SAFETY: see handle.rs.
        let handle = Handle::new(|made| unsafe {
            ffi::offcenter_trapdoor_new(made, key.handle.get(), or_null(&width), settings.as_ptr())
        })?;
        Ok(Self { handle, target_len: key.target_len() })
    }

    /// Its calls under the key's own matrix, on one thread.
    pub fn preimages(&self) -> Preimages<'_> {
        Preimages { sampler: self, variant: None, threads: 1 }
    }

    /// Its calls under a tag or an extension.
    pub fn under<'a>(&'a self, variant: &'a Variant) -> Preimages<'a> {
        Preimages { variant: Some(variant), ..self.preimages() }
    }

    /// [`Preimages::extract`] under the key's own matrix.
    pub fn extract(&self, message: impl AsRef<[u8]>) -> Result<Integers> {
        self.preimages().extract(message)
    }

    /// [`Preimages::expected_norm`] under the key's own matrix.
    pub fn expected_norm(&self) -> Result<f64> {
        self.preimages().expected_norm()
    }

    /// [`Preimages::delegate`] under the key's own matrix.
    pub fn delegate(&self, identity: impl AsRef<[u8]>) -> Result<Key> {
        self.preimages().delegate(identity)
    }

    /// The half of a draw that needs no target. It takes the system's entropy, whatever the source.
    pub fn perturb(&self, rng: &mut Rng) -> Result<Perturbation> {
        // SAFETY: see handle.rs.
        Handle::new(|made| unsafe {
            ffi::offcenter_trapdoor_perturb(made, self.handle.get(), rng.0.get_mut())
        })
        .map(Perturbation)
    }

    /// The key's own secret seed.
    pub fn seed(&self) -> Result<Seed> {
        // SAFETY: `out` has 32 bytes.
        Seed::from_call(|out| unsafe { ffi::offcenter_trapdoor_seed(self.handle.get(), out) })
    }

    /// Its secret key.
    pub fn key(&self) -> Result<Key> {
        // SAFETY: see handle.rs.
        Key::from_call(|made| unsafe { ffi::offcenter_trapdoor_get_key(made, self.handle.get()) })
    }

    /// What the command's `--describe` prints.
    pub fn describe(&self) -> Result<String> {
        // SAFETY: see handle.rs.
        description(|text| unsafe { ffi::offcenter_trapdoor_describe(text, self.handle.get()) })
    }

    /// Writes the file of `offcenter precompute preimage`. It holds the secret key, and is never written over one.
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
            ffi::offcenter_trapdoor_save(self.handle.get(), c_path(path)?.as_ptr(), overwrite.into())
        })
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
        let handle =
            Handle::new(|made| unsafe { ffi::offcenter_trapdoor_load(made, path.as_ptr(), verify.into()) })?;
        let mut sampler = Self { handle, target_len: 0 };
        sampler.target_len = sampler.key()?.target_len();
        Ok(sampler)
    }
}

/// What a sampler's preimages are like.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figures {
    /// The root mean square of a preimage's norm.
    pub expected_norm: f64,
    /// log₂ of the bound on one preimage's statistical distance.
    pub distance_log2: f64,
    /// With ideal integer draws, each preimage's probability is within a factor 1 ± 2^this of the true one.
    pub ratio_log2: f64,
    /// log₂ of the bound on the chance that a preimage takes variable time.
    pub fallback_log2: f64,
    /// Of the key at this width, by the core-SVP model.
    pub rough_hardness_bits: i32,
    /// Whether anyone can find a preimage that short.
    pub forging_is_trivial: bool,
}

/// A sampler's calls under one matrix. A batch gives its preimages one after another, and the same as single
/// calls do.
///
/// The `extract` calls are safe for any messages. With the `sample` calls and [`complete`](Self::complete),
/// **each target must be the output of a hash, and none may get two preimages under one matrix**: either gives
/// away a short vector of the secret lattice.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Preimages<'a> {
    sampler: &'a PreimageSampler,
    variant: Option<&'a Variant>,
    threads: c_int,
}

impl Preimages<'_> {
    fn raw(self) -> (*const ffi::offcenter_trapdoor, *const ffi::offcenter_gadget_variant) {
        (self.sampler.handle.get(), Variant::or_null(self.variant))
    }

    /// Draws on so many threads, which changes no result.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: c_threads(threads), ..self }
    }

    /// The one preimage of a message's target: a signature, or an identity's key.
    pub fn extract(self, message: impl AsRef<[u8]>) -> Result<Integers> {
        self.extract_each(&[message])
    }

    /// That of each message.
    pub fn extract_each(self, messages: &[impl AsRef<[u8]>]) -> Result<Integers> {
        let mut preimages = Integers::new()?;
        self.extract_each_into(messages, &mut preimages)?;
        Ok(preimages)
    }

    /// The same, in the memory that `out` has.
    pub fn extract_each_into(self, messages: &[impl AsRef<[u8]>], out: &mut Integers) -> Result<()> {
        let (sampler, variant) = self.raw();
        // `as_ref` is called once for each, since a second call might give other bytes.
        let (starts, sizes): (Vec<*const c_char>, Vec<usize>) =
            messages.iter().map(AsRef::as_ref).map(|bytes| (bytes.as_ptr().cast(), bytes.len())).unzip();
        // SAFETY: each start has its size, and is borrowed from `messages`.
        check(unsafe {
            ffi::offcenter_trapdoor_extract(
                sampler,
                variant,
                starts.as_ptr(),
                sizes.as_ptr(),
                sizes.len(),
                out.0.get_mut(),
                self.threads,
            )
        })
    }

    /// A fresh preimage for each of these salted targets, which stand one after another.
    pub fn sample(self, targets: &[i64], rng: &mut Rng) -> Result<Integers> {
        let mut preimages = Integers::new()?;
        self.sample_into(targets, rng, &mut preimages)?;
        Ok(preimages)
    }

    /// The same, in the memory that `out` has.
    pub fn sample_into(self, targets: &[i64], rng: &mut Rng, out: &mut Integers) -> Result<()> {
        let ((sampler, variant), count) =
            (self.raw(), count_of("targets", targets, self.sampler.target_len)?);
        // SAFETY: the slice has `count` targets.
        check(unsafe {
            ffi::offcenter_trapdoor_sample(
                sampler,
                variant,
                targets.as_ptr(),
                count,
                rng.0.get_mut(),
                out.0.get_mut(),
                self.threads,
            )
        })
    }

    /// The one preimage that a secret seed, such as [the key's own](PreimageSampler::seed), gives each target.
    pub fn sample_derandomized(self, targets: &[i64], seed: &Seed) -> Result<Integers> {
        let ((sampler, variant), count) =
            (self.raw(), count_of("targets", targets, self.sampler.target_len)?);
        // SAFETY: the slice has `count` targets, and a seed has 32 bytes.
        Integers::from_call(|out| unsafe {
            ffi::offcenter_trapdoor_derandomized(
                sampler,
                variant,
                targets.as_ptr(),
                count,
                seed.0.as_ptr(),
                out,
                self.threads,
            )
        })
    }

    /// The other half of [`perturb`](PreimageSampler::perturb).
    pub fn complete(self, target: &[i64], mut perturbation: Perturbation) -> Result<Integers> {
        require_len("target", target, &[self.sampler.target_len])?;
        let (sampler, variant) = self.raw();
        // SAFETY: the target has the key's length.
        Integers::from_call(|out| unsafe {
            ffi::offcenter_trapdoor_complete(sampler, variant, target.as_ptr(), perturbation.0.get_mut(), out)
        })
    }

    /// An identity's secret gadget key, one level down. It takes no tag.
    pub fn delegate(self, identity: impl AsRef<[u8]>) -> Result<Key> {
        let ((sampler, variant), identity) = (self.raw(), identity.as_ref());
        // SAFETY: see handle.rs.
        Key::from_call(|made| unsafe {
            ffi::offcenter_gadget_delegate(
                made,
                sampler,
                variant,
                identity.as_ptr().cast(),
                identity.len(),
                self.threads,
            )
        })
    }

    /// The root mean square of a preimage's norm. A verifier allows somewhat more, such as 1.1 times.
    pub fn expected_norm(self) -> Result<f64> {
        Ok(self.figures()?.expected_norm)
    }

    /// That and the bounds.
    pub fn figures(self) -> Result<Figures> {
        let (sampler, variant) = self.raw();
        // SAFETY: see handle.rs.
        let all = output(|out| unsafe { ffi::offcenter_trapdoor_get_figures(sampler, variant, out) })?;
        Ok(Figures {
            expected_norm: all.expected_norm,
            distance_log2: all.distance_log2,
            ratio_log2: all.ratio_log2,
            fallback_log2: all.fallback_log2,
            rough_hardness_bits: all.rough_hardness_bits,
            forging_is_trivial: all.forging_is_trivial != 0,
        })
    }
}
