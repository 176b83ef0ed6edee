use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use offcenter::{ErrorKind, Integers, Result, Rng};

/// An empty folder for the running test, in which it runs the command.
pub struct Folder(PathBuf);

impl Folder {
    pub fn new() -> Self {
        let test = thread::current().name().unwrap().replace("::", "-");
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{test}-{}", std::process::id()));
        fs::create_dir(&path).unwrap();
        Self(path)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Writes `width` values on each line.
    pub fn write(&self, name: &str, width: usize, values: &[impl Display]) {
        let line = |row: &[_]| row.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ") + "\n";
        fs::write(self.path(name), values.chunks(width).map(line).collect::<String>()).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// What the command prints.
    pub fn raw(&self, arguments: &str) -> String {
        let prefix = Command::new("pkg-config").args(["--variable=prefix", "offcenter"]).output().unwrap();
        let prefix = String::from_utf8(prefix.stdout).unwrap().trim().replace("\\ ", " ");
        let mut command = Command::new(prefix + "/bin/offcenter");
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The same on one line.
    pub fn run(&self, arguments: &str) -> String {
        self.raw(arguments).split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).unwrap();
    }
}

pub fn seeded(seed: u64) -> Rng {
    Rng::from_u64(seed).unwrap()
}

pub fn joined(values: &[impl Display]) -> String {
    values.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn text(integers: Result<Integers>) -> String {
    integers.unwrap().to_text().unwrap().to_string()
}

/// Numbers in [0, q) that pass for a hash.
pub fn uniform(count: usize, q: i64, seed: u64) -> Vec<i64> {
    let mut bytes = vec![0; 8 * count];
    seeded(seed).fill_bytes(&mut bytes).unwrap();
    bytes.chunks(8).map(|word| i64::from_le_bytes(word.try_into().unwrap()).rem_euclid(q)).collect()
}

#[track_caller]
pub fn refused(result: Result<impl Debug>, kind: ErrorKind, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?}");
}
