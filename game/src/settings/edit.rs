//! Changes settings while the game runs. A change is made to the text of the file, and that text
//! must pass the loader before it is written, so no change can spoil the next start.

use std::fs;
use std::ops::Range;

use farhold_world::input::{InputError, Source};
use farhold_world::save::{Disk, write_whole};
use toml::de::DeTable;

use super::Settings;
use crate::input::{Action, Key};

impl Settings {
    /// Sets a top-level `key` to `value`, as TOML spells it.
    pub fn change(&mut self, disk: &dyn Disk, key: &str, value: &str) -> Result<(), InputError> {
        // A quality that was given on the command line lasts until that is what is changed.
        let kept = (key != "quality").then_some(self.quality);
        self.edit(disk, |text| with_value(&text, &[key], value))?;
        self.quality = kept.unwrap_or(self.quality);
        Ok(())
    }

    /// Gives each action its key, or with `None` its usual one.
    pub fn bind(
        &mut self,
        disk: &dyn Disk,
        keys: &[(Action, Option<Key>)],
    ) -> Result<(), InputError> {
        let quality = self.quality;
        self.edit(disk, |text| {
            keys.iter().fold(text, |text, (action, key)| match key {
                Some(key) => with_value(&text, &["keys", action.name()], &format!("\"{key}\"")),
                None => commented(text, &["keys", action.name()]),
            })
        })?;
        self.quality = quality;
        Ok(())
    }

    /// Changes the file and then these. On failure neither changes. While the file is damaged it is
    /// left alone, and the change lasts only for this run.
    fn edit(
        &mut self,
        disk: &dyn Disk,
        edit: impl FnOnce(String) -> String,
    ) -> Result<(), InputError> {
        // Read again, as the player may have been at the file since the start.
        let (old, fault) = match Self::read(&self.path) {
            Ok(on_disk) => (on_disk.text, None),
            Err(fault) => (self.text.clone(), Some(fault)),
        };
        let (mut text, path) = (edit(old), self.path.clone());
        let new = Self::parse(&Source::new(path.display().to_string(), &text))?;
        if fault.is_none() {
            if fs::read(&path).is_ok_and(|bytes| bytes.contains(&b'\r')) {
                text = text.replace('\n', "\r\n");
            }
            write_whole(disk, &path, text.as_bytes()).map_err(|error| {
                InputError::new(path.display(), "", format!("cannot be written: {error}"))
            })?;
        }
        *self = Self { path, fault, ..new };
        Ok(())
    }
}

/// Where the value at `path` is in `text`.
fn place_of(text: &str, path: &[&str]) -> Option<Range<usize>> {
    let top = DeTable::parse(text).ok()?;
    let mut value = top.get_ref().get(path[0])?;
    for key in &path[1..] {
        value = value.get_ref().as_table()?.get(*key)?;
    }
    Some(value.span())
}

/// `text` with the value at `path` set, and all else as it was. If its key is there only as a comment,
/// that line is the one used.
fn with_value(text: &str, path: &[&str], value: &str) -> String {
    let (key, table) = (path[path.len() - 1], format!("[{}]", path[0]));
    let comment = format!("\n# {key} = ");
    let uncommented =
        (text.match_indices(&comment)).map(|(at, _)| [&text[..=at], &text[at + 3..]].concat());
    let dotted = format!("{} = {value}\n{text}", path.join("."));
    let added = [
        text.replacen(&table, &format!("{table}\n{key} = {value}"), 1),
        dotted.clone(),
    ];
    let mut drafts = [text.to_owned()]
        .into_iter()
        .chain(uncommented)
        .chain(added);
    let set = drafts.find_map(|mut draft| {
        draft.replace_range(place_of(&draft, path)?, value);
        Some(draft)
    });
    // If none is TOML, the loader says why.
    set.unwrap_or(dotted)
}

/// `text` with the line that sets `path` made a comment.
fn commented(mut text: String, path: &[&str]) -> String {
    if let Some(place) = place_of(&text, path) {
        let line = text[..place.start].rfind('\n').map_or(0, |it| it + 1);
        text.insert_str(line, "# ");
    }
    text
}
