//! Finds an install through pkg-config, and links it so that programs run with no further set-up.

use std::path::{Path, PathBuf};
use std::process::{Command, exit};
use std::{env, fs};

fn fail(message: &str) -> ! {
    eprintln!("{message}");
    exit(1)
}

fn probe(package: &str) -> pkg_config::Library {
    let mut config = pkg_config::Config::new();
    config.cargo_metadata(false).env_metadata(true).atleast_version(env!("CARGO_PKG_VERSION"));
    config.probe(package).unwrap_or_else(|error| {
        fail(&format!(
            "offcenter is not installed. Run `./run install PREFIX` in its checkout, and set \
             PKG_CONFIG_PATH=PREFIX/lib/pkgconfig.\n{error}"
        ))
    })
}

/// Cargo links again whenever this file changes.
fn installed(library: &pkg_config::Library, name: &str) -> PathBuf {
    let file = library.link_paths.iter().find_map(|folder| folder.join(name).canonicalize().ok());
    let file = file.unwrap_or_else(|| fail(&format!("{name} is in none of {:?}", library.link_paths)));
    println!("cargo::rerun-if-changed={}", file.display());
    file
}

fn link_static(library: &pkg_config::Library) {
    installed(library, "liboffcenter.a");
    for folder in &library.link_paths {
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
    for name in &library.libs {
        let kind = if name == "offcenter" { "static:-bundle" } else { "dylib" };
        println!("cargo::rustc-link-lib={kind}={name}");
    }
}

/// A dependency cannot give a program an rpath. So the program is linked against a stand-in whose soname is
/// the real library's full path, which the linker records and the loader opens.
fn link_shared(library: &pkg_config::Library) {
    let real = installed(library, "liboffcenter_c.so.2");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let source: String = include_str!("src/ffi.rs")
        .split(" fn ")
        .filter_map(|rest| rest.split_once('('))
        .filter(|(name, _)| name.starts_with("offcenter_"))
        .map(|(name, _)| format!("void {name}(void) {{}}\n"))
        .collect();
    fs::write(out.join("stand_in.c"), source).unwrap_or_else(|error| fail(&error.to_string()));
    let compiler = env::var_os("RUSTC_LINKER").unwrap_or_else(|| "cc".into());
    let status = Command::new(&compiler)
        .current_dir(&out)
        .args(["-shared", "-fPIC", "stand_in.c", "-o", "liboffcenter_stand_in.so"])
        .args(["-Xlinker", "-soname", "-Xlinker"])
        .arg(real)
        .status();
    if !status.is_ok_and(|status| status.success()) {
        fail(&format!("{} could not link against the shared library", Path::new(&compiler).display()));
    }
    println!("cargo::rustc-link-search=native={}", out.display());
    println!("cargo::rustc-link-lib=dylib=offcenter_stand_in");
}

fn main() {
    let library = probe("offcenter");
    // As in a Conda environment. The shared library has that rpath itself.
    let needs_rpath = library.ld_args.iter().flatten().any(|word| word.starts_with("-rpath"));
    if needs_rpath || env::var_os("CARGO_FEATURE_SHARED").is_some() {
        link_shared(&probe("offcenter_c"));
    } else {
        link_static(&library);
    }
}
