//! The error for bad input.

use std::path::Path;
use std::{fmt, io};

/// A fault in a file. It reads as `tug.json:4:31: thrusters[2].max_force: is -40, must be above 0`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    pub(super) file: String,
    pub(super) line_column: Option<(usize, usize)>,
    pub(super) key: String,
    pub(super) cause: String,
}

impl InputError {
    /// A fault in `file` at `key`, which is empty for the file as a whole.
    pub fn new(file: impl fmt::Display, key: impl Into<String>, cause: impl fmt::Display) -> Self {
        Self {
            file: file.to_string(),
            line_column: None,
            key: key.into(),
            cause: cause.to_string(),
        }
    }

    pub(crate) fn file(&self) -> &str {
        &self.file
    }

    pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::new(path.display(), "", format_args!("cannot be read: {error}"))
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.file)?;
        if let Some((line, column)) = self.line_column {
            write!(out, ":{line}:{column}")?;
        }
        if !self.key.is_empty() {
            write!(out, ": {}", self.key)?;
        }
        write!(out, ": {}", self.cause)
    }
}

/// Says that `name` is no known `what`, and suggests the nearest of `known`.
pub(crate) fn unknown_name<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    // Comparing is quadratic in length, and no name that anyone means is longer.
    let name: String = name.chars().take(64).collect();
    let typed = name.to_lowercase();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        strsim::normalized_damerau_levenshtein(&typed, &other)
            + strsim::jaro_winkler(&typed, &other)
    };
    match known
        .into_iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    {
        Some(nearest) => format!("unknown {what} `{name}`; did you mean `{nearest}`?"),
        None => format!("unknown {what} `{name}`; there is none to choose from"),
    }
}
