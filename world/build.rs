//! Fingerprints everything that decides how the simulation is laid out and what it computes. A
//! save's exact part is used only by a build with the same fingerprint. Games play together if this
//! crate's own source is the same, whatever the machine.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

const OWN: [&str; 2] = ["src", "content"];
/// A packaged crate lacks its neighbours, and its version stands for them.
const NEIGHBOURS: [&str; 2] = ["../physics/src", "../Cargo.lock"];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for (name, inputs) in [("SOURCE", OWN), ("BUILD", NEIGHBOURS)] {
        for input in inputs.map(Path::new).into_iter().filter(|it| it.exists()) {
            println!("cargo::rerun-if-changed={}", input.display());
            add(input, &mut hasher)?;
        }
        println!("cargo::rustc-env=FARHOLD_{name}={:016x}", hasher.finish());
        env::var("TARGET").ok().hash(&mut hasher);
    }
    Ok(())
}

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        return paths.iter().try_for_each(|inner| add(inner, hasher));
    }
    if (path.extension()).is_some_and(|end| end == "rs" || end == "toml" || end == "lock") {
        fs::read_to_string(path)?.replace('\r', "").hash(hasher);
    }
    Ok(())
}
