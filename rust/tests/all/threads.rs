use std::thread;

use offcenter::*;

use crate::support::{refused, seeded, text};

/// The doctests of `Rng` and `Perturbation` show that those two are not `Sync`.
const _: () = {
    const fn moves<T: Send>() {}
    const fn is_shared<T: Send + Sync>() {}
    moves::<(Rng, Perturbation)>();
    is_shared::<(Sampler, Dynamic, Basis, Center, LatticeSampler, Vectors, Integers, Seed, SecretText, Error)>(
    );
    is_shared::<(Key, KeyMatrix, Variant, PreimageSampler, Preimages, GadgetCosetSampler, Options, Width)>();
};

#[test]
fn threads_share_handles_and_own_their_sources() -> Result<()> {
    let noise = Sampler::new(Algorithm::Lazy, Width::sigma(3))?;
    let lattice =
        LatticeSampler::new(LatticeAlgorithm::Klein, &Basis::ideal(&[3, -1, 0, 2])?, Width::sigma(99))?;
    let coset = Center::coset(&[1, 0, 0, 0])?;
    let key = Key::generate_gadget(&GadgetForm::new(32, &[12289], 1, 4), &mut seeded(1))?;
    let signer = PreimageSampler::new(&key)?;
    let (preimage, bound) = (signer.extract("shared")?, 1.5 * signer.expected_norm()?);
    let work = |mut rng: Rng| {
        let round = |_| {
            key.verify("shared", &preimage, bound).unwrap();
            text(noise.sample_wide("1/3", 100, &mut rng))
                + &text(lattice.sample_at(&coset, &mut rng))
                + &text(signer.extract(format!("{:?}", rng.position())))
        };
        (0..50).map(round).collect::<String>()
    };
    let together = thread::scope(|scope| {
        [1, 2, 3, 4].map(seeded).map(|rng| scope.spawn(move || work(rng))).map(|one| one.join().unwrap())
    });
    assert_eq!(together, [1, 2, 3, 4].map(seeded).map(work));
    Ok(())
}

#[test]
fn handles_outlive_the_thread_that_made_them() -> Result<()> {
    let make = || -> Result<_> {
        let basis = Basis::from_numbers(1, 2, ["2^70", "0"])?;
        let sampler = LatticeSampler::new(LatticeAlgorithm::Peikert, &basis, Width::sigma("2^90"))?;
        Ok((sampler.perturb(&mut seeded(1))?, sampler))
    };
    let (half, sampler) = thread::spawn(make).join().unwrap()?;
    assert_eq!(sampler.complete(&Center::coset(&[1, 2])?, half)?.residues(&[1 << 62])?, [1, 2]);
    Ok(())
}

#[test]
fn each_thread_gets_its_own_message() {
    thread::scope(|scope| {
        for word in ["north", "south", "east", "west"] {
            scope.spawn(move || {
                (0..2000).for_each(|_| refused(Number::from(word).to_f64(), ErrorKind::Parse, word))
            });
        }
    });
}
