//! `cargo bench` times the crate's calls against the same ones in in_c.c. The two programs take turns, and it
//! prints the medians of their processor times and of the rounds' ratios.

use std::error::Error;
use std::ffi::c_long;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use offcenter::*;

const DRAWS: usize = 1 << 20;
const VECTORS: usize = 256;
const MESSAGES: usize = 64;
const ROUNDS: usize = 41;

unsafe extern "C" {
    /// In microseconds, by POSIX.
    safe fn clock() -> c_long;
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> std::result::Result<(), Box<dyn Error>> {
    let mut in_c = Command::new("sh")
        .args(["-c", r#"cc -O2 "$0" $(pkg-config --cflags --libs offcenter) -o "$1" && exec "$1""#])
        .args([
            concat!(env!("CARGO_MANIFEST_DIR"), "/benches/in_c.c"),
            concat!(env!("CARGO_TARGET_TMPDIR"), "/in_c"),
        ])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut requests = in_c.stdin.take().ok_or("no pipe")?;
    let mut answers = BufReader::new(in_c.stdout.take().ok_or("no pipe")?).lines();

    let rng = &mut Rng::from_u64(1)?;
    let lazy = Sampler::new(Algorithm::Lazy, Width::sigma(3))?;
    let ziggurat = Sampler::new(Algorithm::Ziggurat, Width::sigma(215))?;
    let dynamic = Dynamic::new()?;
    let (basis, width) = Basis::table1(1024, rng)?;
    let lattice = LatticeSampler::new(LatticeAlgorithm::Peikert, &basis, width)?;
    let falcon = PreimageSampler::new(&Key::generate("falcon-512", rng)?)?;
    let gadget = PreimageSampler::new(&Key::generate("gadget-1024", rng)?)?;
    let centers: Vec<f64> = (0..DRAWS).map(|i| i as f64 * 0.618).collect();
    let sigmas: Vec<f64> = (0..DRAWS).map(|i| (2 + i % 100) as f64).collect();
    let messages: Vec<[u8; 1]> = (0..MESSAGES).map(|i| [i as u8]).collect();
    let (draws, out) = (&mut vec![0; DRAWS], &mut Integers::new()?);

    println!("{:<12} {:>12} {:>12} {:>9}", "ns each", "C", "Rust", "Rust ÷ C");
    let mut compare = |name: &str, count: usize, work: &mut dyn FnMut() -> Result<()>| {
        let mut rounds = Vec::new();
        for _ in 0..ROUNDS {
            writeln!(requests, "{name}")?;
            let theirs: f64 = answers.next().ok_or("the C program has ended")??.parse()?;
            let start = clock();
            work()?;
            rounds.push((theirs, (clock() - start) as f64));
        }
        let each = 1000.0 / count as f64;
        let c = median(rounds.iter().map(|(c, _)| c * each));
        let rust = median(rounds.iter().map(|(_, rust)| rust * each));
        let ratio = median(rounds.iter().map(|(c, rust)| rust / c));
        println!("{name:<12} {c:>12.2} {rust:>12.2} {ratio:>9.2}");
        Ok::<(), Box<dyn Error>>(())
    };
    compare("lazy", DRAWS, &mut || lazy.sample_each(&centers, rng, draws))?;
    compare("lazy-single", DRAWS, &mut || {
        draws
            .iter_mut()
            .zip(&centers)
            .try_for_each(|(draw, &center)| lazy.sample(center, rng).map(|z| *draw = z))
    })?;
    compare("ziggurat", DRAWS, &mut || ziggurat.fill(0, rng, draws))?;
    compare("dynamic", DRAWS, &mut || dynamic.sample_each_sigma(&sigmas, &centers, rng, draws))?;
    compare("table1-1024", VECTORS, &mut || lattice.vectors(VECTORS).sample_into(rng, out))?;
    compare("falcon-512", MESSAGES, &mut || falcon.preimages().extract_each_into(&messages, out))?;
    compare("gadget-1024", MESSAGES, &mut || gadget.preimages().extract_each_into(&messages, out))?;

    drop(requests);
    in_c.wait()?;
    Ok(())
}
