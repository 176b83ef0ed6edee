use offcenter::ErrorKind::{InvalidArgument, Parse, Rejected};
use offcenter::{Integers, Key, Number, Options, PreimageSampler, Result, Seed, Width};

use crate::support::{Folder, refused, seeded, text, uniform};

fn toy() -> Result<Key> {
    Key::generate_ntru(64, 12289, &mut seeded(1))
}

#[test]
fn schemes_by_name_agree_with_the_command() -> Result<()> {
    for scheme in ["falcon-512", "gadget-1024"] {
        let folder = Folder::new();
        folder.run(&format!("keygen --scheme {scheme} --seed 1 -o key --public-key public"));
        let key = Key::generate(scheme, &mut seeded(1))?;
        assert_eq!(key.to_json()?.as_bytes(), folder.read("key"));

        let (sampler, public) = (PreimageSampler::new(&key)?, Key::load(folder.path("public"))?);
        folder.write("names", 1, &["alice", "bøb"]);
        let both = sampler.preimages().threads(2).extract_each(&["alice", "bøb"]);
        assert_eq!(text(both), folder.run("preimage --key key --messages names"));

        let (preimage, bound) = (sampler.extract("alice")?, 1.1 * sampler.expected_norm()?);
        assert_eq!(preimage.len(), public.preimage_len());
        assert_eq!(public.matrix().image(&preimage)?.to_vec()?, public.target("alice")?);
        public.verify("alice", &preimage, bound)?;
        refused(public.verify("bøb", &preimage, bound), Rejected, "target");
        refused(public.verify("alice", &preimage, bound / 2.0), Rejected, "too long");
        let figures = sampler.preimages().figures()?;
        assert!(
            figures.rough_hardness_bits > 100 && !figures.forging_is_trivial && figures.distance_log2 < -30.0
        );
    }
    Ok(())
}

#[test]
fn targets_of_your_own() -> Result<()> {
    let (folder, key) = (Folder::new(), toy()?);
    folder.run("keygen --n 64 --seed 1 -o key");
    let targets = uniform(3 * 64, 12289, 2);
    folder.write("targets", 64, &targets);
    let klein = Options::new().set("sampler", "klein").set("constant_time", true);
    let sampler = PreimageSampler::with_options(&key, Some(Width::sigma(500)), &klein)?;
    let (calls, flags) = (
        sampler.preimages(),
        "preimage --key key --targets targets --sampler klein --constant-time --sigma 500",
    );
    assert_eq!(text(calls.sample_derandomized(&targets, &sampler.seed()?)), folder.run(flags));
    assert_eq!(
        text(calls.sample_derandomized(&targets, &Seed::from_hex("9")?)),
        folder.run(&format!("{flags} --seed 9"))
    );
    refused(sampler.extract("alice"), InvalidArgument, "own");

    let fresh = calls.sample(&targets, &mut seeded(3))?.to_vec()?;
    assert_eq!(fresh.len(), 3 * 128);
    for (target, preimage) in targets.chunks(64).zip(fresh.chunks(128)) {
        key.matrix().verify_target(target, &Integers::from_slice(preimage)?, 1.5 * calls.expected_norm()?)?;
    }
    let own = PreimageSampler::new(&key)?;
    let halves = own.preimages().complete(&targets[..64], own.perturb(&mut seeded(3))?)?;
    key.matrix().verify_target(&targets[..64], &halves, 1.5 * own.expected_norm()?)
}

#[test]
fn a_key_comes_apart_and_together() -> Result<()> {
    let (key, none) = (toy()?, Options::new());
    let json = |key: Result<Key>| key.unwrap().to_json().unwrap().to_string();
    assert_eq!(json(Key::from_ntru(12289, &key.trapdoor()?)), json(toy()));
    assert_eq!(json(Key::parse(key.to_json()?)), json(toy()));
    assert_eq!(json(Key::from_ntru_public(12289, &key.matrix().coefficients()?)), json(key.public()));
    assert_eq!(
        (key.degree(), key.q(), key.target_len(), key.basis()?.shape()?),
        (64, Some(12289), 64, (2, 2, 64))
    );
    assert!(key.is_secret() && !key.public()?.is_secret() && !key.is_gadget());
    assert!(key.least_sigma(&none)?.to_f64()? < key.published_sigma(&none)?.to_f64()?);

    let wider = key.with_parameters(Some(Width::sigma(1000)), &none)?;
    assert!(PreimageSampler::new(&wider)?.describe()?.contains("exact_sigma: 1000\n"));
    assert_ne!(wider.target("alice")?, key.target("alice")?);
    Ok(())
}

#[test]
fn saving_keeps_the_first_key() -> Result<()> {
    let (folder, first, second) = (Folder::new(), toy()?, Key::generate_ntru(64, 12289, &mut seeded(2))?);
    let (path, sampler) = (folder.path("key"), PreimageSampler::new(&second)?);
    first.save(&path)?;
    for result in [second.save(&path), second.public()?.save(&path), sampler.save(&path)] {
        refused(result, InvalidArgument, "secret key");
    }
    assert_eq!(folder.read("key"), first.to_json()?.as_bytes());
    second.save_overwriting(&path)?;
    assert_eq!(folder.read("key"), second.to_json()?.as_bytes());

    sampler.save_overwriting(&path)?;
    folder.write("names", 1, &["alice"]);
    let expected = folder.run("preimage --from key --messages names");
    for loaded in [PreimageSampler::load(&path)?, PreimageSampler::load_trusted(&path)?] {
        assert_eq!(text(loaded.extract("alice")), expected);
        assert_eq!(
            text(loaded.preimages().sample_derandomized(&second.target("alice")?, &loaded.seed()?)),
            expected
        );
        assert_eq!(loaded.preimages().figures()?, sampler.preimages().figures()?);
    }
    Ok(())
}

#[test]
fn debug_shows_no_secret() -> Result<()> {
    let key = toy()?;
    let sampler = PreimageSampler::new(&key)?;
    assert_eq!(format!("{key:?}"), "Key { is_gadget: false, is_secret: true, degree: 64, .. }");
    assert_eq!(format!("{sampler:?}"), "PreimageSampler { handle: .., target_len: 64 }");
    assert_eq!(format!("{:?}", sampler.extract("alice")?), "Integers { len: 128, .. }");
    assert_eq!(
        format!("{:?}", (key.to_json()?, sampler.seed()?, key.basis()?, seeded(1), Number::from(0.5))),
        "(SecretText(..), Seed(..), Basis(..), Rng(..), Number(..))"
    );
    Ok(())
}

#[test]
fn bad_input_is_refused() -> Result<()> {
    let (key, mut rng) = (toy()?, seeded(1));
    refused(Key::generate("falcon-3", &mut rng), InvalidArgument, "falcon-512");
    refused(Key::parse("{"), Parse, "JSON");
    refused(PreimageSampler::new(&key.public()?), InvalidArgument, "public key");
    refused(key.public()?.trapdoor(), InvalidArgument, "public key");
    refused(key.delegate("sales"), InvalidArgument, "gadget");

    let sampler = PreimageSampler::new(&key)?;
    let (calls, preimage) = (sampler.preimages(), sampler.extract("")?);
    refused(calls.sample(&[1; 65], &mut rng), InvalidArgument, "multiple of 64, got 65");
    refused(calls.sample_derandomized(&[1; 63], &sampler.seed()?), InvalidArgument, "multiple of 64");
    refused(calls.complete(&[1; 63], sampler.perturb(&mut rng)?), InvalidArgument, "length 64");
    refused(key.matrix().verify_target(&[1; 63], &preimage, 1e9), InvalidArgument, "length 64");
    refused(key.verify("", &Integers::from_slice(&[0; 127])?, 1e9), Rejected, "target");
    refused(key.verify("", &preimage, f64::NAN), InvalidArgument, "finite");
    assert!(calls.extract_each(&[""; 0])?.is_empty());
    Ok(())
}
