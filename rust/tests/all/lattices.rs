use offcenter::ErrorKind::{InvalidArgument, OutOfRange};
use offcenter::LatticeAlgorithm::{Hybrid, Klein, Peikert};
use offcenter::{Basis, Center, Integers, LatticeSampler, Options, Result, Seed, Width};

use crate::support::{Folder, refused, seeded, text};

const G: [i64; 4] = [3, -1, 0, 2];

fn ideal() -> Result<LatticeSampler> {
    LatticeSampler::new(Peikert, &Basis::ideal(&G)?, Width::sigma(1000))
}

#[test]
fn each_algorithm_draws_as_the_command_does() -> Result<()> {
    let folder = Folder::new();
    let rows = [5, 1, 0, -2, 7, 1, 1, 0, 4];
    folder.write("basis", 3, &rows);
    let (basis, options) = (Basis::new(3, 1, &rows)?, Options::new().set("smoothing", "2^-40"));
    for (algorithm, name) in [(Peikert, "peikert"), (Hybrid, "hybrid"), (Klein, "klein")] {
        let flags = format!("peikert --basis basis --sampler {name} --smoothing 2^-40");
        let least = LatticeSampler::least_sigma(algorithm, &basis, &options)?;
        let printed: f64 = folder.run(&format!("{flags} --least-sigma")).parse().unwrap();
        assert!((least.to_f64()? / printed - 1.0).abs() < 1e-5);

        let sampler = LatticeSampler::with_options(algorithm, &basis, Width::sigma(&least), &options)?;
        let flags = format!("{flags} --sigma {least} --count 9 --seed 1");
        assert_eq!(text(sampler.vectors(9).sample(&mut seeded(1))), folder.run(&flags));
        assert_eq!(
            text(sampler.vectors(9).coordinates(&mut seeded(1))),
            folder.run(&format!("{flags} --coordinates"))
        );
        assert!(sampler.distance_log2()? < -30.0 && sampler.describe()?.contains(name));
    }
    Ok(())
}

#[test]
fn centers_and_cosets() -> Result<()> {
    let (folder, sampler) = (Folder::new(), ideal()?);
    folder.write("g", 4, &G);
    let command = |flags: &str| folder.run(&format!("peikert --g g --sigma 1000 --seed 2 {flags}"));
    assert_eq!(text(sampler.sample(&mut seeded(2))), command("--count 1"));
    for (center, flag, written) in [
        (Center::around(&[0.5, -7.25, 1e12, 0.0])?, "--center", "0.5 -7.25 1e12 0"),
        (Center::around_i64(&[1, 2, 3, 4])?, "--center", "1 2 3 4"),
        (Center::around_numbers(["1/3", "0", "2^90", "1"])?, "--center", "1/3 0 2^90 1"),
        (Center::coset(&[1, 0, 0, 0])?, "--coset", "1 0 0 0"),
        (Center::coset_numbers([1u128 << 90, 0, 0, 1])?, "--coset", "2^90 0 0 1"),
    ] {
        folder.write("c", 1, &[written]);
        assert_eq!(text(sampler.sample_at(&center, &mut seeded(2))), command(&format!("{flag} c")));
        assert_eq!(
            text(sampler.vectors_at(&center, 5).sample(&mut seeded(2))),
            command(&format!("{flag} c --count 5"))
        );
    }
    let rows: Vec<i64> = (-20..20).collect();
    folder.write("rows", 4, &rows);
    let cosets = rows.chunks(4).map(Center::coset).collect::<Result<Vec<_>>>()?;
    assert_eq!(
        text(sampler.vectors_at_each(&cosets).threads(3).sample(&mut seeded(2))),
        command("--cosets rows")
    );
    assert!(sampler.vectors_at_each(&[]).sample(&mut seeded(2))?.is_empty());
    Ok(())
}

#[test]
fn every_kind_of_basis() -> Result<()> {
    let folder = Folder::new();
    let a = [1, 0, 30, 57, 0, 1, 81, 12];
    folder.write("a", 4, &a);
    folder.write("gram", 2, &["2", "1/2", "1/2", "3"]);
    let a = Integers::from_slice(&a)?;
    for (basis, flags) in [
        (Basis::from_integers(2, 4, 1, &a)?, "--basis a"),
        (Basis::from_generators(2, 4, &a)?, "--basis a --reduce"),
        (Basis::q_ary(2, 4, &a, 97)?, "--q-ary a --q 97"),
        (Basis::q_ary_kernel(2, 4, &a, 97)?, "--q-ary-kernel a --q 97"),
        (Basis::from_gram(2, ["2", "1/2", "1/2", "3"])?, "--gram gram"),
    ] {
        let sampler = LatticeSampler::new(Klein, &basis, Width::sigma(900))?;
        let expected = folder.run(&format!("peikert {flags} --sampler klein --sigma 900 --count 4 --seed 3"));
        assert_eq!(text(sampler.vectors(4).sample(&mut seeded(3))), expected);
    }

    let mut rng = seeded(3);
    let (basis, width) = Basis::table1(64, &mut rng)?;
    assert_eq!(basis.shape()?, (1, 1, 64));
    let wide = LatticeSampler::new(Peikert, &basis, width)?.vectors(2).sample(&mut rng);
    assert_eq!(text(wide), folder.run("peikert --table1 64 --count 2 --seed 3"));
    Ok(())
}

#[test]
fn a_rational_basis_gives_numerators() -> Result<()> {
    let same = Basis::from_fractions(2, 2, 1, &Integers::from_slice(&[3, 0, 0, 2])?, 6)?;
    let basis = Basis::from_numbers(2, 1, ["1/2", "0", "0", "1/3"])?;
    assert_eq!(text(basis.coefficients()), text(same.coefficients()));
    let sampler = LatticeSampler::new(Peikert, &basis, Width::sigma(50))?;
    assert_eq!(sampler.basis()?.denominator()?.to_string(), "6");
    let (numerators, z) = sampler.vectors(1).numerators_and_coordinates(&mut seeded(1))?;
    let z = z.to_vec()?;
    assert!(numerators.to_vec()? == [3 * z[0], 2 * z[1]] && z != [0, 0]);
    Ok(())
}

#[test]
fn covariances_and_saved_samplers() -> Result<()> {
    let folder = Folder::new();
    let covariance = [900, -500, -500, 400];
    folder.write("s", 2, &covariance);
    folder.write("basis", 2, &[1, 1, 0, -2]);
    let basis = Basis::new(2, 1, &[1, 1, 0, -2])?;
    for (basis, flags) in [(None, "--covariance s"), (Some(&basis), "--covariance s --basis basis")] {
        let sampler = LatticeSampler::with_covariance(basis, 2, 1, covariance, &Options::new())?;
        let expected = folder.run(&format!("peikert {flags} --count 6 --seed 4"));
        assert_eq!(text(sampler.vectors(6).sample(&mut seeded(4))), expected);
        sampler.save(folder.path("saved"))?;
        assert_eq!(folder.run("peikert --from saved --count 6 --seed 4"), expected);
        for loaded in
            [LatticeSampler::load(folder.path("saved"))?, LatticeSampler::load_trusted(folder.path("saved"))?]
        {
            assert_eq!(text(loaded.vectors(6).sample(&mut seeded(4))), expected);
        }
    }
    Ok(())
}

#[test]
fn a_seed_gives_one_answer() -> Result<()> {
    let (sampler, seed) = (ideal()?, Seed::from_hex("5")?);
    let center = Center::around(&[0.5; 4])?;
    let twice = sampler.vectors_at(&center, 2).derandomized(&seed)?.to_vec()?;
    assert_eq!(twice[..4], twice[4..]);
    assert_ne!(twice, sampler.vectors_at(&center, 2).derandomized(&Seed::from_hex("6")?)?.to_vec()?);
    // They differ by g.
    let cosets = [Center::coset(&[1, 0, 0, 0])?, Center::coset(&[4, -1, 0, 2])?];
    let both = sampler.vectors_at_each(&cosets).coset_derandomized(&seed)?.to_vec()?;
    assert_eq!(both[..4], both[4..]);
    refused(sampler.vectors_at_each(&cosets).derandomized(&seed), InvalidArgument, "coset");
    Ok(())
}

#[test]
fn a_draw_in_two_halves() -> Result<()> {
    let sampler = LatticeSampler::new(Peikert, &Basis::ideal(&[10, 0])?, Width::sigma(1000))?;
    let vector = sampler.complete(&Center::coset(&[3, 4])?, sampler.perturb(&mut seeded(1))?)?;
    assert_eq!(vector.residues(&[10])?, [3, 4]);
    let foreign = ideal()?.perturb(&mut seeded(1))?;
    refused(sampler.complete(&Center::coset(&[3, 4])?, foreign), InvalidArgument, "perturbation");
    Ok(())
}

#[test]
fn bad_input_is_refused() -> Result<()> {
    let none = Options::new();
    refused(Basis::new(2, 2, &[1; 7]), InvalidArgument, "length 8, got 7");
    refused(Basis::new(usize::MAX, 2, &[1; 2]), OutOfRange, "shape");
    refused(Basis::from_numbers(2, 1, [1; 3]), InvalidArgument, "length 4");
    refused(Basis::from_gram(2, [1; 3]), InvalidArgument, "length 4");
    refused(Basis::from_integers(2, 3, 1, &Integers::from_slice(&[1; 5])?), InvalidArgument, "6");
    refused(Basis::ideal(&[1, 2, 3]), InvalidArgument, "power of two");
    refused(Basis::table1(3, &mut seeded(1)), InvalidArgument, "power of two");
    refused(LatticeSampler::with_covariance(None, 2, 2, [9; 4], &none), InvalidArgument, "length 8");
    refused(LatticeSampler::new(Peikert, &Basis::ideal(&G)?, Width::sigma(1)), OutOfRange, "least");

    let (sampler, mut rng) = (ideal()?, seeded(1));
    let short = Center::around(&[0.0; 3])?;
    refused(sampler.sample_at(&short, &mut rng), InvalidArgument, "3");
    refused(sampler.vectors(usize::MAX).sample(&mut rng), OutOfRange, "2^32");
    refused(sampler.vectors_at(&short, usize::MAX).sample(&mut rng), OutOfRange, "2^32");
    for threads in [0, (1 << 32) + 1] {
        refused(sampler.vectors(2).threads(threads).sample(&mut rng), OutOfRange, "threads");
    }
    Ok(())
}
