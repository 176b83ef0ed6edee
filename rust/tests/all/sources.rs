use offcenter::ErrorKind::{InvalidArgument, Parse};
use offcenter::{Result, Rng, Seed};

use crate::support::{refused, seeded};

fn first_bytes(rng: Result<Rng>) -> [u8; 32] {
    let mut bytes = [0; 32];
    rng.unwrap().fill_bytes(&mut bytes).unwrap();
    bytes
}

#[test]
fn seeds_replay_and_the_system_does_not() -> Result<()> {
    let seed = Seed::from_hex("1f")?;
    assert_eq!(first_bytes(Rng::from_seed(&seed)), first_bytes(Rng::from_u64(0x1f)));
    assert_ne!(first_bytes(Rng::from_system()), first_bytes(Rng::from_system()));
    assert_ne!(Seed::from_system()?.as_bytes(), Seed::from_system()?.as_bytes());
    let derived = |context: &[u8], index| seed.derive("worker", context, index).unwrap().as_bytes().to_vec();
    assert_eq!(derived(b"a", 1), derived(b"a", 1));
    assert!(derived(b"a", 1) != derived(b"a", 2) && derived(b"a", 1) != derived(b"b", 1));
    refused(Seed::from_hex("xyz"), Parse, "hex");
    refused(Seed::from_hex("1\0f"), InvalidArgument, "zero byte");
    Ok(())
}

#[test]
fn a_source_seeks() -> Result<()> {
    let (mut rng, mut whole) = (seeded(1), [0; 40]);
    rng.fill_bytes(&mut whole)?;
    assert_eq!(rng.position()?, (40, 0));
    rng.seek(8, 3)?;
    assert_eq!(rng.position()?, (8, 3));
    assert_eq!(first_bytes(Ok(rng)), whole[8..]);
    Ok(())
}

#[cfg(all(feature = "rand_core_06", feature = "rand_core_09", feature = "rand_core_010"))]
mod generators {
    use std::io::Error;

    use offcenter::ErrorKind::System;
    use offcenter::{Rng, Seed};

    use super::{first_bytes, refused};

    struct Old(u8);
    impl rand_core_06::CryptoRng for Old {}
    impl rand_core_06::RngCore for Old {
        fn next_u32(&mut self) -> u32 {
            rand_core_06::impls::next_u32_via_fill(self)
        }
        fn next_u64(&mut self) -> u64 {
            rand_core_06::impls::next_u64_via_fill(self)
        }
        fn fill_bytes(&mut self, out: &mut [u8]) {
            out.fill(self.0);
        }
        fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), rand_core_06::Error> {
            self.fill_bytes(out);
            Ok(())
        }
    }

    struct Middle(u8);
    impl rand_core_09::CryptoRng for Middle {}
    impl rand_core_09::RngCore for Middle {
        fn next_u32(&mut self) -> u32 {
            rand_core_09::impls::next_u32_via_fill(self)
        }
        fn next_u64(&mut self) -> u64 {
            rand_core_09::impls::next_u64_via_fill(self)
        }
        fn fill_bytes(&mut self, out: &mut [u8]) {
            out.fill(self.0);
        }
    }

    /// Its function gives the byte.
    struct New(fn() -> Result<u8, Error>);
    impl rand_core_010::TryCryptoRng for New {}
    impl rand_core_010::TryRng for New {
        type Error = Error;
        fn try_next_u32(&mut self) -> Result<u32, Error> {
            self.0().map(u32::from)
        }
        fn try_next_u64(&mut self) -> Result<u64, Error> {
            self.0().map(u64::from)
        }
        fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Error> {
            self.0().map(|byte| out.fill(byte))
        }
    }

    #[test]
    fn each_release_gives_the_key() {
        let expected = first_bytes(Rng::from_seed(&Seed::from_bytes(&[7; 32])));
        assert_eq!(first_bytes(Rng::from_generator(&mut Old(7))), expected);
        assert_eq!(first_bytes(Rng::from_generator(&mut Middle(7))), expected);
        assert_eq!(
            first_bytes(Rng::from_generator(&mut Middle(7) as &mut dyn rand_core_09::CryptoRng)),
            expected
        );
        assert_eq!(first_bytes(Rng::from_generator(&mut New(|| Ok(7)))), expected);
        assert_ne!(first_bytes(Rng::from_generator(&mut Old(8))), expected);
    }

    #[test]
    fn a_failure_or_a_panic_reaches_the_caller() {
        refused(Rng::from_generator(&mut New(|| Err(Error::other("unplugged")))), System, "unplugged");
        assert!(std::panic::catch_unwind(|| Rng::from_generator(&mut New(|| panic!("broken")))).is_err());
    }
}
