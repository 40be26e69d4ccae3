//! Reads the built-in tables, and a folder of mods over them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::{fs, io};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Content, Tables, check, reach};
use crate::input::{InputError, Layers, Source};

/// The most files in a folder of mods, and the most text in them together.
const FILES_MAX: usize = 200;
const BYTES_MAX: usize = 2 << 20;

macro_rules! built_in {
    ($($name:literal),*) => {
        [$(Source::new($name, include_str!(concat!("../../content/", $name)))),*]
    };
}

static STANDARD: LazyLock<Content> =
    LazyLock::new(|| validate(&[]).expect("the built-in content is valid"));

fn validate(mods: &[Source]) -> Result<Content, InputError> {
    let own = built_in![
        "items.toml",
        "recipes.toml",
        "costs.toml",
        "research.toml",
        "deposits.toml",
        "needs.toml",
        "objectives.toml",
        "arms.toml",
        "abilities.toml",
        "minds.toml",
        "foes.toml",
        "crowds.toml"
    ];
    let sources: Vec<Source> = own.into_iter().chain(mods.iter().cloned()).collect();
    let layers = Layers::new(&sources)?;
    let mut tables: Tables = layers.read()?;
    tables.chain = tables.objective.keys().copied().collect();
    tables.chain.sort_by_key(|key| tables.objective[key].step);
    tables.numbered_shots = tables.shot.clone().into_iter().collect();
    for creature in tables.creature.values_mut().take(check::ENTRIES_MAX) {
        creature.body.propose_parts();
    }
    for kind in tables.agent.values_mut().take(check::ENTRIES_MAX) {
        kind.body.propose_parts();
    }
    let content = Content {
        tables: Arc::new(tables),
        mods: mods.into(),
    };
    let fault = check::entries(&content).and_then(|()| reach::everything(&content));
    fault.map_err(|(key, cause)| layers.refuse(key, cause))?;
    Ok(content)
}

impl Default for Content {
    /// The game's own tables.
    fn default() -> Self {
        STANDARD.clone()
    }
}

impl Content {
    /// The game's tables with every `.toml` file in `folder` over them, in order of name. A folder
    /// that is not there holds no mods.
    pub fn with_mods(folder: &Path) -> Result<Self, InputError> {
        let unreadable = |error: io::Error| InputError::unreadable(folder, &error);
        let entries = match fs::read_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            entries => entries.map_err(unreadable)?,
        };
        let mut paths: Vec<PathBuf> = Vec::new();
        for entry in entries {
            let entry = entry.map_err(unreadable)?;
            let (path, name) = (entry.path(), entry.file_name());
            let name = name.to_string_lossy().to_lowercase();
            // Notepad adds an ending of its own, which Windows then hides.
            let is_toml = name.ends_with(".toml") || name.ends_with(".toml.txt");
            if is_toml && !name.starts_with('.') && path.is_file() {
                paths.push(path);
            }
            if paths.len() > FILES_MAX {
                let cause = format!("holds over the limit of {FILES_MAX} mods");
                return Err(InputError::new(folder.display(), "", cause));
            }
        }
        paths.sort_by_cached_key(|path| (path.to_string_lossy().to_lowercase(), path.clone()));
        let mut mods: Vec<Source> = Vec::new();
        for path in paths {
            mods.push(Source::read(&path)?);
            check_size(&mods)?;
        }
        Self::modded(&mods)
    }

    /// The game's tables with each of `mods` over them in turn.
    pub fn modded(mods: &[Source]) -> Result<Self, InputError> {
        if mods.is_empty() {
            return Ok(Self::default());
        }
        check_size(mods)?;
        validate(mods).map_err(|error| blame(error, mods))
    }

    /// The names of its mods' files.
    pub fn mod_names(&self) -> impl Iterator<Item = &str> {
        self.mods.iter().map(Source::name)
    }

    /// The name and the text of each mod.
    pub(crate) fn mod_texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.mods.iter().map(|it| (it.name(), it.text()))
    }
}

fn check_size(mods: &[Source]) -> Result<(), InputError> {
    let bytes: usize = mods.iter().map(|source| source.text().len()).sum();
    let over = mods
        .last()
        .filter(|_| bytes > BYTES_MAX || mods.len() > FILES_MAX);
    over.map_or(Ok(()), |last| {
        let limits = format!("{FILES_MAX} files or {} MiB", BYTES_MAX >> 20);
        let cause = format!("takes the mods over their limit of {limits}");
        Err(InputError::new(last.name(), "", cause))
    })
}

/// A fault that shows in a built-in file was caused by a mod. This finds one after which it shows.
fn blame(error: InputError, mods: &[Source]) -> InputError {
    if mods.iter().any(|source| source.name() == error.file()) {
        return error;
    }
    let counts: Vec<usize> = (1..mods.len()).collect();
    let is_sound = |count: &usize| validate(&mods[..*count]).err().as_ref() != Some(&error);
    let culprit = &mods[counts.partition_point(is_sound)];
    InputError::new(culprit.name(), "", format!("breaks the game's own {error}"))
}

impl Serialize for Content {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.mod_texts())
    }
}

impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let texts = Vec::<(String, String)>::deserialize(parser)?.into_iter();
        let mods: Vec<Source> = texts.map(|(name, text)| Source::new(name, &text)).collect();
        Self::modded(&mods).map_err(de::Error::custom)
    }
}
