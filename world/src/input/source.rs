//! The text of a file, and its parsing as TOML or JSON.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

use super::{Bulk, InputError, unknown_name};

/// The largest file that is read.
const BYTES_MAX: u64 = 16 << 20;

/// A file's name and decoded text.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// Text that is already in memory, called `name` in errors.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        // Editors and web pages leave no-break spaces and lone carriage returns where people see
        // spaces and line ends.
        let text = text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        Self {
            name: name.into(),
            text: text.replace('\u{a0}', " "),
        }
    }

    /// Reads a UTF-8 or UTF-16 file of up to 16 MiB.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let file = File::open(path).map_err(|error| InputError::unreadable(path, &error))?;
        Self::read_from(path, file, BYTES_MAX)
    }

    /// Reads up to `bytes_max` from `file`, which was opened at `path`.
    pub(crate) fn read_from(
        path: &Path,
        file: impl Read,
        bytes_max: u64,
    ) -> Result<Self, InputError> {
        let refuse = |cause: &dyn Display| InputError::new(path.display(), "", cause);
        let mut bytes = Vec::new();
        (file.take(bytes_max + 1).read_to_end(&mut bytes))
            .map_err(|error| InputError::unreadable(path, &error))?;
        if bytes.len() as u64 > bytes_max {
            return Err(refuse(&format_args!(
                "is over the limit of {} MiB",
                bytes_max >> 20
            )));
        }
        let text = decode(bytes).map_err(|cause| refuse(&cause))?;
        Ok(Self::new(path.display().to_string(), &text))
    }

    /// The name that errors give this file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, with plain line ends and spaces.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Parses the text as TOML, of up to 150,000 tables and four million words, marks and gaps.
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        self.toml_within(Bulk::USUAL)
    }

    pub(crate) fn toml_within<T: DeserializeOwned>(&self, most: Bulk) -> Result<T, InputError> {
        most.admit(&self.text)
            .map_err(|(offset, cause)| InputError {
                line_column: Some(self.line_column(offset)),
                ..InputError::new(&self.name, "", cause)
            })?;
        let located = |key: String, error: &toml::de::Error| InputError {
            line_column: error.span().map(|span| self.line_column(span.start)),
            ..InputError::new(&self.name, key, plain(error.message()))
        };
        let parser = toml::Deserializer::parse(&self.text)
            .map_err(|error| located(String::new(), &error))?;
        serde_path_to_error::deserialize(parser)
            .map_err(|error| located(key_of(error.path()), error.inner()))
    }

    /// Parses the text as JSON.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        let located = |key: String, error: &serde_json::Error| {
            let message = error.to_string();
            let cause = match message.rsplit_once(" at line ") {
                _ if error.is_eof() => "the file ends too soon; is it cut off?",
                Some((cause, _)) => cause,
                None => &message,
            };
            InputError {
                line_column: Some((error.line().max(1), error.column().max(1))),
                ..InputError::new(&self.name, key, plain(cause))
            }
        };
        let mut parser = serde_json::Deserializer::from_str(&self.text);
        let value = serde_path_to_error::deserialize(&mut parser)
            .map_err(|error| located(key_of(error.path()), error.inner()))?;
        parser
            .end()
            .map_err(|error| located(String::new(), &error))?;
        Ok(value)
    }

    /// An error at `key`, such as `ship[0].layout`, for a fault that parsing could not see. In a
    /// TOML file it also gets the line of that key, or of the nearest table that holds it.
    pub fn refuse(&self, key: impl Into<String>, cause: impl Display) -> InputError {
        let error = InputError::new(&self.name, key, cause);
        let line_column = self
            .find_toml(&error.key)
            .map(|offset| self.line_column(offset));
        InputError {
            line_column,
            ..error
        }
    }

    fn find_toml(&self, key: &str) -> Option<usize> {
        // JSON would take as much memory to fail as TOML does to parse.
        if self.text.trim_start().starts_with('{') {
            return None;
        }
        let root = DeValue::Table(DeTable::parse(&self.text).ok()?.into_inner());
        let (mut value, mut offset) = (&root, None);
        for part in key.split(['.', '[', ']']).filter(|part| !part.is_empty()) {
            let child = part
                .parse::<usize>()
                .map_or_else(|_| value.get(part), |index| value.get(index));
            let Some(child) = child else { break };
            (value, offset) = (child.get_ref(), Some(child.span().start));
        }
        offset
    }

    fn line_column(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let column = before
            .chars()
            .rev()
            .take_while(|&letter| letter != '\n')
            .count();
        (before.matches('\n').count() + 1, column + 1)
    }
}

fn decode(bytes: Vec<u8>) -> Result<String, String> {
    let unit: fn([u8; 2]) -> u16 = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = good.iter().filter(|&&byte| byte == b'\n').count() + 1;
                format!("line {line} is not UTF-8 text; save the file as UTF-8")
            });
        }
    };
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16(&units)
        .map_err(|_| "is not valid UTF-16 text; save the file as UTF-8".to_owned())
}

pub(super) fn key_of(path: &serde_path_to_error::Path) -> String {
    path.to_string().trim_end_matches(['?', '.']).to_owned()
}

/// Rewrites serde's messages in the words of the file formats, and suggests the nearest name.
pub(super) fn plain(message: &str) -> String {
    if message.trim() == "invalid type: map, expected a sequence" {
        let cause = "must be a list, even of one: `[[name]]` in TOML, or `[{…}]` in JSON";
        return cause.to_owned();
    }
    let what = match message.split('`').next() {
        Some("unknown field ") => "key",
        Some("unknown variant ") => "value",
        _ => return message.trim().replace("missing field", "missing key"),
    };
    let mut quoted = message.split('`').skip(1).step_by(2);
    unknown_name(what, quoted.next().unwrap_or_default(), quoted)
}
