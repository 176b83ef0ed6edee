use offcenter::ErrorKind::{InvalidArgument, Rejected};
use offcenter::{
    GadgetCosetSampler, GadgetForm, Integers, Key, Options, PreimageSampler, Result, Variant, Width,
};

use crate::support::{Folder, refused, seeded, text, uniform};

const Q: i64 = 8380417;
const MODULI: [i64; 2] = [268369921, 268361729];

fn toy(degree: usize, moduli: &[i64], rank: usize) -> Result<Key> {
    Key::generate_gadget(&GadgetForm::new(degree, moduli, rank, 8), &mut seeded(1))
}

#[test]
fn tags_and_extensions_agree_with_the_command() -> Result<()> {
    let (folder, key) = (Folder::new(), toy(16, &[Q], 2)?);
    folder.run("keygen --gadget --n 16 --rank 2 --base 8 --seed 1 -o key");
    let (h, matrix, b) = (uniform(16, Q, 2), uniform(4 * 16, Q, 3), uniform(2 * 3 * 16, Q, 4));
    let nested = |values: &[i64], columns: usize| {
        let rows: Vec<Vec<_>> = values.chunks(16 * columns).map(|row| row.chunks(16).collect()).collect();
        [format!("{rows:?}")]
    };
    folder.write("h", 16, &h);
    folder.write("matrix", 1, &nested(&matrix, 2));
    folder.write("b", 1, &nested(&b, 3));
    folder.write("names", 1, &["alice"]);

    let (sampler, public) = (PreimageSampler::new(&key)?, key.public()?);
    for (variant, flags, further) in [
        (Variant::tag(&public, &h)?, "--tag h", 0),
        (Variant::tag(&public, &matrix)?, "--tag-matrix matrix", 0),
        (Variant::extension(&public, &b)?, "--extension b", 3),
        (Variant::new(&public, Some(&h), &b)?, "--tag h --extension b", 3),
    ] {
        let expected = folder.run(&format!("preimage --key key --messages names {flags}"));
        assert_eq!(text(sampler.under(&variant).extract("alice")), expected);
        let (x, bound) =
            (sampler.under(&variant).extract("alice")?, 1.2 * sampler.under(&variant).expected_norm()?);
        public.under(&variant).verify("alice", &x, bound)?;
        assert!(public.verify("alice", &x, bound).is_err());
        assert_eq!(public.under(&variant).preimage_len()?, key.preimage_len() + 16 * further);
        assert_eq!(public.under(&variant).coefficients()?.len(), 2 * x.len());
    }
    Ok(())
}

#[test]
fn residue_form_and_delegation_agree_with_the_command() -> Result<()> {
    let (folder, key) = (Folder::new(), toy(16, &MODULI, 1)?);
    folder.run("keygen --gadget --n 16 --q 268369921,268361729 --base 8 --seed 1 -o key");
    assert_eq!(key.to_json()?.as_bytes(), folder.read("key"));
    assert_eq!((key.q(), key.target_len(), key.gadget_shape()?.moduli), (None, 32, MODULI.to_vec()));

    let sampler = PreimageSampler::new(&key)?;
    let targets = uniform(5 * 32, MODULI[1], 2);
    folder.write("targets", 32, &targets);
    let batch = sampler.preimages().sample_derandomized(&targets, &sampler.seed()?);
    assert_eq!(text(batch), folder.run("preimage --key key --targets targets"));

    folder.run("delegate --key key --identity sales -o sales");
    let child = sampler.delegate("sales")?;
    assert_eq!(child.to_json()?.as_bytes(), folder.read("sales"));
    assert_eq!(key.delegate("sales")?.to_json()?.as_bytes(), folder.read("sales"));

    let (public, b) = (key.public()?, Variant::extension(&key, &targets[..64])?);
    let signer = PreimageSampler::new(&sampler.under(&b).delegate("sales")?)?;
    let (x, bound) = (signer.extract("alice")?, 1.2 * signer.expected_norm()?);
    public.under(&b).delegate("sales")?.verify("alice", &x, bound)?;
    refused(public.under(&b).delegate("legal")?.verify("alice", &x, bound), Rejected, "target");
    Ok(())
}

#[test]
fn dropped_digits_are_restored() -> Result<()> {
    let folder = Folder::new();
    let mut form = GadgetForm::new(16, &[370673], 2, 13);
    (form.drop, form.tag_bound, form.digits_first) = (2, Some(5.into()), true);
    let options = Options::new().set("smoothing", "2^-40");
    let (of_r, width) = (Some(Width::sigma(1)), Some(Width::sigma(5000)));
    let key = Key::generate_gadget_with(&form, of_r, width, &options, &mut seeded(1))?;
    folder.run(
        "keygen --gadget --n 16 --rank 2 --q 370673 --base 13 --drop 2 --tag-bound 5 --order digits \
         --trapdoor-sigma 1 --sigma 5000 --smoothing 2^-40 --seed 1 -o key",
    );
    assert_eq!(key.to_json()?.as_bytes(), folder.read("key"));

    let whole = PreimageSampler::new(&key)?.extract("alice")?.to_vec()?;
    let approximate = Integers::from_slice(&whole[32..])?;
    assert_eq!(key.matrix().restore(&key.target("alice")?, &approximate)?.to_vec()?, whole);
    refused(key.matrix().restore(&[1; 31], &approximate), InvalidArgument, "length 32");
    Ok(())
}

#[test]
fn a_key_from_your_own_matrices() -> Result<()> {
    let (form, key) = (GadgetForm::new(16, &MODULI, 2, 8), toy(16, &MODULI, 2)?);
    let (a, r) = (key.matrix().coefficients()?.to_vec()?, key.trapdoor()?.to_vec()?);
    let rows = a.chunks(16 * key.gadget_shape()?.columns);
    let a_bar: Vec<i64> = rows.flat_map(|row| &row[..4 * 16]).copied().collect();
    let signer = PreimageSampler::new(&Key::from_gadget(&form, &a_bar, &r, Some(400))?)?;
    let public = Key::from_gadget_public(&form, &a, Some(400))?;
    public.verify("alice", &signer.extract("alice")?, 1.2 * signer.expected_norm()?)?;

    refused(Key::from_gadget(&form, &a_bar[1..], &r, None), InvalidArgument, "multiple of 64");
    refused(Key::from_gadget(&form, &a_bar, &r[1..], None), InvalidArgument, "coefficients");
    refused(Key::from_gadget_public(&form, &a[1..], None), InvalidArgument, "multiple of 64");
    refused(Key::from_gadget_public(&GadgetForm::new(16, &[], 2, 8), &a, None), InvalidArgument, "modulus");
    Ok(())
}

#[test]
fn the_gadget_samples_its_cosets() -> Result<()> {
    let sampler = GadgetCosetSampler::new(&[257], 4, Width::sigma(40), &Options::new())?;
    let digits = sampler.sample(&[100, 256], &mut seeded(1))?.to_vec()?;
    let value = |z: &[i64]| z.iter().rev().fold(0, |sum, digit| 4 * sum + digit).rem_euclid(257);
    assert_eq!(digits.chunks(5).map(value).collect::<Vec<_>>(), [100, 256]);
    Ok(())
}

#[test]
fn bad_variants_are_refused() -> Result<()> {
    let (key, ntru) = (toy(16, &[Q], 2)?, Key::generate_ntru(16, 12289, &mut seeded(1))?);
    for tag in [&[][..], &[1; 15], &[1; 32]] {
        refused(Variant::tag(&key, tag), InvalidArgument, "length 64");
    }
    refused(Variant::tag(&key, &[0; 16]), InvalidArgument, "inver");
    refused(Variant::extension(&key, &[1; 16]), InvalidArgument, "multiple of 32");
    refused(Variant::tag(&ntru, &[1; 16]), InvalidArgument, "gadget");
    refused(key.under(&Variant::tag(&key, &uniform(16, Q, 1))?).delegate("sales"), InvalidArgument, "tag");

    // Those of a key with another degree, rank or q.
    let samplers = [PreimageSampler::new(&key)?, PreimageSampler::new(&ntru)?];
    for other in [toy(8, &[Q], 2)?, toy(16, &[Q], 3)?, toy(16, &MODULI, 2)?] {
        let (len, rank) = (other.target_len(), other.gadget_shape()?.rank);
        for variant in [
            Variant::tag(&other, &uniform(len * rank, Q, 1))?,
            Variant::extension(&other, &uniform(len, Q, 1))?,
        ] {
            for (key, sampler) in [&key, &ntru].into_iter().zip(&samplers) {
                let (target, x) = (key.target("")?, sampler.extract("")?);
                assert!(sampler.under(&variant).extract("").is_err());
                assert!(sampler.under(&variant).sample(&target, &mut seeded(1)).is_err());
                assert!(sampler.under(&variant).complete(&target, sampler.perturb(&mut seeded(1))?).is_err());
                assert!(sampler.under(&variant).delegate("").is_err());
                let matrix = key.under(&variant);
                assert!(
                    matrix.target("").is_err() && matrix.image(&x).is_err() && matrix.coefficients().is_err()
                );
                assert!(matrix.verify_target(&target, &x, 1e9).is_err() && matrix.delegate("").is_err());
            }
        }
    }
    Ok(())
}
