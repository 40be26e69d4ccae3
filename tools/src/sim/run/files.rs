//! Which files a run reads, and which it writes.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use farhold_world::input::InputError;
use farhold_world::scenario::Scenario;

use crate::sim::unwritable;

/// The scenario files that `paths` name or hold, in the order given.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>, InputError> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(Scenario::files_in(path)?);
        } else {
            files.push(path.clone());
        }
    }
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(identity(file)));
    Ok(files)
}

/// Refuses outputs that would overwrite a scenario, anything else that is `loaded`, or each other.
pub fn keep_apart<'a>(
    outputs: impl Iterator<Item = &'a PathBuf>,
    files: &'a [PathBuf],
    loaded: impl Iterator<Item = &'a PathBuf>,
) -> Result<(), InputError> {
    let mut taken: BTreeSet<PathBuf> = files
        .iter()
        .chain(loaded)
        .map(|file| identity(file))
        .collect();
    for output in outputs.filter(|output| !names_a_folder(output, files)) {
        // `run --trace *.toml` gives the first scenario as the output.
        if output.extension().is_some_and(|end| end == "toml") {
            return Err(unwritable(output, "it has a scenario's name"));
        }
        if !taken.insert(identity(output)) {
            return Err(unwritable(output, "this run reads or writes it already"));
        }
    }
    Ok(())
}

fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path)
        .or_else(|_| std::path::absolute(path))
        .unwrap_or_else(|_| path.to_owned())
}

fn names_a_folder(output: &Path, files: &[PathBuf]) -> bool {
    output.is_dir()
        || output.to_string_lossy().ends_with(std::path::is_separator)
        || (files.len() > 1 && output.extension().is_none())
}

/// Where one kind of output goes, for each scenario.
pub struct Output(Vec<PathBuf>);

impl Output {
    /// One file, or a folder with a file named after each scenario file.
    pub fn plan(out: Option<&Path>, ending: &str, files: &[PathBuf]) -> Result<Self, InputError> {
        let Some(out) = out else {
            return Ok(Self(Vec::new()));
        };
        if !names_a_folder(out, files) {
            return match files.len() {
                1 => Ok(Self(vec![out.to_owned()])),
                count => Err(unwritable(
                    out,
                    format_args!("there are {count} scenarios, so name a folder, not a file"),
                )),
            };
        }
        fs::create_dir_all(out).map_err(|error| unwritable(out, error))?;
        let mut taken = BTreeSet::new();
        let paths = files.iter().map(|file| {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            // Files in different folders may share a name, and some disks ignore case.
            let numbered = (2..).map(|number| format!("{stem}-{number}"));
            let name = std::iter::once(stem.to_string())
                .chain(numbered)
                .find(|name| taken.insert(name.to_lowercase()))
                .unwrap_or_default();
            out.join(format!("{name}.{ending}"))
        });
        Ok(Self(paths.collect()))
    }

    pub fn path(&self, index: usize) -> Option<&Path> {
        self.0.get(index).map(PathBuf::as_path)
    }
}
