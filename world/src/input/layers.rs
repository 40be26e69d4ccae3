//! Several TOML files read as one, each over those before it, with errors that name the file that
//! set the key.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::source::{key_of, plain};
use super::{InputError, Source, unknown_name};

/// Tables are merged down to the keys of an entry, such as `item.plate.mass`. Those are replaced whole.
const DEPTH: usize = 3;
/// The key that lists entries of earlier files to take away.
const REMOVE: &str = "remove";

pub(crate) struct Layers<'a> {
    sources: &'a [Source],
    merged: Table,
    /// The last file that wrote at or under each path.
    origins: BTreeMap<String, usize>,
}

impl<'a> Layers<'a> {
    pub fn new(sources: &'a [Source]) -> Result<Self, InputError> {
        let (mut merged, mut origins) = (Table::new(), BTreeMap::new());
        for (number, source) in sources.iter().enumerate() {
            let mut table: Table = source.toml()?;
            if let Some(list) = table.remove(REMOVE) {
                remove(&mut merged, list).map_err(|cause| source.refuse(REMOVE, cause))?;
            }
            merge(&mut merged, table, "", 1, &mut |path| {
                origins.insert(path.to_owned(), number);
            });
        }
        Ok(Self {
            sources,
            merged,
            origins,
        })
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        serde_path_to_error::deserialize(Value::Table(self.merged.clone())).map_err(|error| {
            let (key, mut cause) = (key_of(error.path()), plain(error.inner().message()));
            // An entry that lacks keys may be a misspelt change to another.
            if let Some((section, entry)) = key.split_once('.')
                && let Some(Value::Table(all)) = self.merged.get(section)
                && cause.starts_with("missing key")
                && all.contains_key(entry)
            {
                let others = all.keys().map(String::as_str).filter(|it| *it != entry);
                cause += &format!(", or {}", unknown_name(section, entry, others));
            }
            self.refuse(key, cause)
        })
    }

    /// An error at `key`, in the last file that set it.
    pub fn refuse(&self, key: impl Into<String>, cause: impl Display) -> InputError {
        let key: String = key.into();
        let ends = key.match_indices(['.', '[']).map(|(at, _)| at);
        let mut paths = ends.chain([key.len()]).rev().map(|end| &key[..end]);
        let number = paths.find_map(|path| self.origins.get(path).copied());
        self.sources[number.unwrap_or(self.sources.len() - 1)].refuse(key.clone(), cause)
    }
}

fn merge(old: &mut Table, new: Table, above: &str, depth: usize, note: &mut impl FnMut(&str)) {
    for (key, value) in new {
        let path = format!("{above}{key}");
        note(&path);
        let slot = old.entry(key).or_insert_with(|| Table::new().into());
        match (slot, value) {
            (Value::Table(old), Value::Table(new)) if depth < DEPTH => {
                merge(old, new, &format!("{path}."), depth + 1, note);
            }
            (slot, value) => *slot = value,
        }
    }
}

fn remove(merged: &mut Table, list: Value) -> Result<(), String> {
    let example = "must list entries, such as [\"recipe.ration\"]";
    for name in list.try_into::<Vec<String>>().map_err(|_| example)? {
        let (section, entry) = name.split_once('.').ok_or(example)?;
        let unknown = unknown_name("table", section, merged.keys().map(String::as_str));
        let table = merged.get_mut(section).and_then(Value::as_table_mut);
        let table = table.ok_or(unknown)?;
        if table.remove(entry).is_none() {
            return Err(unknown_name(
                section,
                entry,
                table.keys().map(String::as_str),
            ));
        }
    }
    Ok(())
}
