use offcenter::ErrorKind::{InvalidArgument, OutOfRange, Parse, System};
use offcenter::{Algorithm, Dynamic, Integers, Number, Options, Result, Sampler, Width};

use crate::support::{Folder, joined, refused, seeded, text};

#[test]
fn each_algorithm_draws_as_the_command_does() -> Result<()> {
    let folder = Folder::new();
    for (algorithm, name, center) in [
        (Algorithm::Twin, "twin", "1/3"),
        (Algorithm::Lazy, "lazy", "-1/3"),
        (Algorithm::Taylor, "taylor", "7.1"),
        (Algorithm::Ziggurat, "ziggurat", "5"),
        (Algorithm::HardenedZiggurat, "ziggurat-hardened", "-5"),
        (Algorithm::Isochronous, "isochronous", "0.25"),
        (Algorithm::Dynamic, "dynamic", "1/7"),
    ] {
        let sampler = Sampler::new(algorithm, Width::sigma("3.19"))?;
        let mut draws = [0; 200];
        sampler.fill(center, &mut seeded(0x1f), &mut draws)?;
        let flags = format!("sample --algorithm {name} --sigma 3.19");
        assert_eq!(joined(&draws), folder.run(&format!("{flags} --center {center} --count 200 --seed 1f")));
        assert_eq!(sampler.describe()?, folder.raw(&format!("{flags} --describe")));
        assert!(sampler.distance_log2()? <= -128.0);
    }
    Ok(())
}

#[test]
fn single_draws_and_batches_agree_with_the_command() -> Result<()> {
    let folder = Folder::new();
    let centers: Vec<f64> = (0..100).map(|i| f64::from(i) * 0.375 - 20.0).collect();
    folder.write("centers", 1, &centers);
    let sampler = Sampler::with_options(Algorithm::Lazy, Width::s(8), &Options::new().set("security", 80))?;
    let expected = folder.run("sample --s 8 --security 80 --centers centers --seed 2");

    let mut draws = [0; 100];
    sampler.sample_each(&centers, &mut seeded(2), &mut draws)?;
    assert_eq!(joined(&draws), expected);
    let mut rng = seeded(2);
    let singles = centers.iter().map(|&center| sampler.sample(center, &mut rng));
    assert_eq!(singles.collect::<Result<Vec<_>>>()?, draws);

    let dynamic = Dynamic::new()?;
    dynamic.sample_each_sigma(&[50.5; 100], &centers, &mut seeded(2), &mut draws)?;
    assert_eq!(
        joined(&draws),
        folder.run("sample --algorithm dynamic --sigma 50.5 --centers centers --seed 2")
    );
    assert_eq!(dynamic.sample_sigma(50.5, centers[0], &mut seeded(2))?, draws[0]);
    dynamic.sample_each_s(&[50.5; 100], &centers, &mut seeded(2), &mut draws)?;
    assert_eq!(joined(&draws), folder.run("sample --algorithm dynamic --s 50.5 --centers centers --seed 2"));
    assert_eq!(dynamic.sample_s(50.5, centers[0], &mut seeded(2))?, draws[0]);
    Ok(())
}

#[test]
fn wide_draws_come_in_every_form() -> Result<()> {
    let folder = Folder::new();
    let flags = "sample --sigma 2^100 --count 20 --seed 3";
    let sampler = Sampler::new(Algorithm::Ziggurat, Width::sigma(1u128 << 100))?;
    let mut draws = sampler.sample_wide(0, 20, &mut seeded(3))?;
    assert_eq!(joined(&draws.to_i128s()?), folder.run(flags));
    refused(draws.to_vec(), OutOfRange, "fit");

    let by = |modulus: &str| folder.run(&format!("{flags} --modulus {modulus}"));
    assert_eq!(joined(&draws.residues(&[12289, 97])?), by("12289") + " " + &by("97"));
    draws.reduce("2^70")?;
    assert_eq!(text(Ok(draws)), by("2^70"));

    let huge = Dynamic::new()?.sample_wide(Width::s("2^300"), "1/3", 5, &mut seeded(3))?;
    refused(huge.to_i128s(), OutOfRange, "128 bits");
    assert_eq!(
        text(Ok(huge)),
        folder.run("sample --algorithm dynamic --s 2^300 --center 1/3 --count 5 --seed 3")
    );
    Ok(())
}

#[test]
fn integers_keep_their_values() -> Result<()> {
    let edges = [i128::MIN, i128::from(i64::MIN) - 1, -1, 0, 1 << 63, i128::MAX];
    let wide = Integers::from_numbers(edges)?;
    assert_eq!(wide.to_i128s()?, edges);
    let words: Vec<u64> = wide.words().flatten().copied().collect();
    assert_eq!(Integers::from_words(&words, words.len() / edges.len())?.to_i128s()?, edges);
    assert_eq!(Integers::from_words(&[!4, !0, !0], 3)?.to_i128s()?, [-5]);
    assert_eq!(Integers::from_slice(&[i64::MIN, 7])?.to_i128s()?, [i64::MIN.into(), 7]);
    refused(Integers::from_numbers([1u128 << 127])?.to_i128s(), OutOfRange, "128 bits");
    assert_eq!(text(Integers::from_numbers([(1i64 << 53) + 1])), "9007199254740993");
    assert!(Integers::new()?.is_empty() && Integers::from_slice(&[])?.to_vec()?.is_empty());
    assert_eq!(Number::from("-1/4").to_f64()?, -0.25);
    Ok(())
}

#[test]
fn saved_samplers_pass_to_and_from_the_command() -> Result<()> {
    let folder = Folder::new();
    Sampler::new(Algorithm::Lazy, Width::sigma(4))?.save(folder.path("ours"))?;
    folder.run("precompute sample --sigma 4 -o theirs");
    let expected = folder.run("sample --from ours --count 50 --seed 4");
    for sampler in [Sampler::load(folder.path("theirs"))?, Sampler::load_trusted(folder.path("theirs"))?] {
        assert_eq!(text(sampler.sample_wide(0, 50, &mut seeded(4))), expected);
    }
    std::fs::write(folder.path("cut"), &folder.read("ours")[..100]).unwrap();
    refused(Sampler::load(folder.path("cut")), Parse, "cut");
    refused(Sampler::load(folder.path("missing")), System, "missing");
    Ok(())
}

#[test]
fn bad_input_is_refused() -> Result<()> {
    let lazy = |width| Sampler::new(Algorithm::Lazy, width);
    refused(lazy(Width::sigma(-1)), InvalidArgument, "positive");
    refused(lazy(Width::sigma(1e9)), OutOfRange, "1024");
    refused(lazy(Width::sigma("three")), Parse, "three");
    refused(lazy(Width::sigma("3\0.5")), InvalidArgument, "zero byte");
    let with = |options| Sampler::with_options(Algorithm::Lazy, Width::sigma(3), &options);
    refused(with(Options::new().set("colour", 1)), InvalidArgument, "colour");
    refused(with(Options::new().set("security\0", 80)), InvalidArgument, "zero byte");

    let (sampler, dynamic, mut rng) = (lazy(Width::sigma(3))?, Dynamic::new()?, seeded(1));
    refused(sampler.sample(f64::NAN, &mut rng), InvalidArgument, "center");
    refused(sampler.sample_each(&[0.0; 3], &mut rng, &mut [0; 4]), InvalidArgument, "length 3, got 4");
    refused(sampler.sample_wide(0, usize::MAX, &mut rng), OutOfRange, "2^32");
    refused(sampler.save("a\0b"), InvalidArgument, "zero byte");
    refused(dynamic.sample_each_s(&[9.0; 2], &[0.0], &mut rng, &mut [0; 2]), InvalidArgument, "centers");
    refused(dynamic.sample_each_s(&[9.0; 2], &[0.0; 2], &mut rng, &mut [0; 3]), InvalidArgument, "out");
    sampler.sample_each(&[], &mut rng, &mut [])?;

    let three = Integers::from_slice(&[1, 2, 3])?;
    refused(three.copy_to(&mut [0; 2]), InvalidArgument, "3");
    refused(three.residues_into(&[5, 7], &mut [0; 3]), InvalidArgument, "6");
    refused(Integers::from_words(&[1, 2, 3], 2), InvalidArgument, "multiple of 2");
    refused(Integers::from_words(&[1], 0), InvalidArgument, "multiple of 0");
    refused(Integers::from_numbers(["1/2"]), InvalidArgument, "integer");
    Ok(())
}
