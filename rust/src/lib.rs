//! Exact discrete Gaussian sampling over the integers and over lattices, with NTRU and gadget trapdoors.
//!
//! The weight of x is exp(-(x-c)²/2σ²) = exp(-π(x-c)²/s²). A polynomial is N coefficients with the constant
//! term first, and a matrix is its polynomials row by row. One seed gives the same draws as the `offcenter`
//! command.
//!
//! ```
//! use offcenter::{Algorithm, Key, PreimageSampler, Rng, Sampler, Width};
//!
//! let mut rng = Rng::from_system()?;
//! let noise = Sampler::new(Algorithm::Lazy, Width::sigma("3.19"))?;
//! let z: i64 = noise.sample(0.25, &mut rng)?;
//!
//! let key = Key::generate("falcon-1024", &mut rng)?;
//! let signer = PreimageSampler::new(&key)?;
//! let preimage = signer.extract("alice")?;
//! key.public()?.verify("alice", &preimage, 1.1 * signer.expected_norm()?)?;
//! # Ok::<(), offcenter::Error>(())
//! ```

mod basis;
mod error;
mod ffi;
mod gadget;
mod handle;
mod integers;
mod key;
mod lattice;
mod number;
mod preimage;
mod rng;
mod sampler;
mod secret;

pub use basis::{Basis, Center};
pub use error::{Error, ErrorKind, Result};
pub use gadget::{GadgetCosetSampler, GadgetForm, GadgetShape, Variant};
pub use integers::Integers;
pub use key::{Key, KeyMatrix};
pub use lattice::{LatticeAlgorithm, LatticeSampler, Perturbation, Vectors};
pub use number::{Number, Options, Width};
pub use preimage::{Figures, PreimageSampler, Preimages};
pub use rng::{Generator, Rng, Seed};
pub use sampler::{Algorithm, Dynamic, Sampler};
pub use secret::SecretText;
