//! The secret by which a player shows that a name in a game is theirs.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use farhold_world::save::{RealDisk, file_stem, write_whole};

use crate::company::clean_name;

pub const KEY_BYTES_MAX: usize = 64;

/// Where a player's keys come from. Each game has its own, so no server learns another's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Keys {
    /// A file in this folder for each game and name, which is made when it is first needed.
    Folder(PathBuf),
    /// This one for every game.
    Given(String),
}

impl Keys {
    pub(crate) fn key(&self, game: u64, name: &str) -> Result<String, String> {
        let folder = match self {
            Self::Given(key) => return Ok(key.clone()),
            Self::Folder(folder) => folder,
        };
        let stem = file_stem(&clean_name(name).to_lowercase());
        let path = folder.join(format!("{game:016x}-{stem}.key"));
        let refuse = |cause: String| format!("{}: {cause}", path.display());
        match fs::read_to_string(&path) {
            Ok(text) => Some(text.trim_start_matches('\u{feff}').trim().to_owned())
                .filter(|it| (1..=KEY_BYTES_MAX).contains(&it.len()))
                .ok_or_else(|| refuse("is no key. Put it back, or delete it".to_owned())),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let key = u128::from_le_bytes(renet_netcode::generate_random_bytes());
                let key = format!("{key:032x}");
                fs::create_dir_all(folder)
                    .and_then(|()| write_whole(&RealDisk, &path, format!("{key}\n").as_bytes()))
                    .map_err(|error| refuse(format!("cannot be written: {error}")))?;
                Ok(key)
            }
            Err(error) => Err(refuse(format!("cannot be read: {error}"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn key_is_kept_for_a_game_and_a_name_inside_its_folder() {
        let home = tempfile::tempdir().unwrap();
        let keys = Keys::Folder(home.path().join("keys"));
        let first = keys.key(1, "../Ada").unwrap();
        assert_eq!(keys.key(1, " ../ada ").unwrap(), first);
        assert_ne!(keys.key(2, "../Ada").unwrap(), first);
        assert_ne!(keys.key(1, "Bo").unwrap(), first);
        let files = Vec::from_iter(fs::read_dir(home.path().join("keys")).unwrap().flatten());
        assert_eq!(files.len(), 3);
        for file in files {
            let text = fs::read_to_string(file.path()).unwrap();
            fs::write(file.path(), format!("\u{feff}{}\r\n", text.trim())).unwrap();
        }
        assert_eq!(keys.key(1, "../Ada").unwrap(), first);
    }
}
