//! One table of a scenario file, as the place that errors point to.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::file::ModeName;
use crate::input::{InputError, Source};

pub struct Table<'a> {
    pub source: &'a Source,
    /// As `ship[0]`, or empty for the top of the file.
    pub key: String,
}

impl<'a> Table<'a> {
    pub fn new(source: &'a Source, key: impl Into<String>) -> Self {
        let key = key.into();
        Self { source, key }
    }

    /// Each of the `[[name]]` tables, with what was read from it.
    pub fn each<T>(
        source: &'a Source,
        name: &'a str,
        read: impl IntoIterator<Item = T>,
    ) -> impl Iterator<Item = (Self, T)> {
        let tables = (0..).map(move |index| Self::new(source, format!("{name}[{index}]")));
        tables.zip(read)
    }

    /// An error at `key` of this table, or at the table itself if `key` is empty.
    pub fn refuse(&self, key: &str, cause: impl Display) -> InputError {
        let path = format!("{}.{key}", self.key);
        self.source.refuse(path.trim_matches('.'), cause)
    }

    pub fn within(
        &self,
        key: &str,
        value: f64,
        range: RangeInclusive<f64>,
    ) -> Result<f64, InputError> {
        if range.contains(&value) {
            return Ok(value);
        }
        let (min, max) = range.into_inner();
        Err(self.refuse(key, format!("is {value}, must be from {min} to {max}")))
    }

    pub fn time_within(&self, key: &str, time_s: f64, end_s: f64) -> Result<f64, InputError> {
        if time_s <= end_s {
            return Ok(time_s);
        }
        Err(self.refuse(
            key,
            format!("{time_s} s is after the run ends, at {end_s} s"),
        ))
    }

    /// The flight mode that `assist` or `mode` sets.
    pub fn mode(
        &self,
        assist: Option<bool>,
        mode: Option<ModeName>,
    ) -> Result<Option<ModeName>, InputError> {
        match (assist, mode) {
            (Some(_), Some(_)) => Err(self.refuse("mode", "give `assist` or `mode`, not both")),
            (Some(true), None) => Ok(Some(ModeName::Hold)),
            (Some(false), None) => Ok(Some(ModeName::Direct)),
            (None, mode) => Ok(mode),
        }
    }
}
