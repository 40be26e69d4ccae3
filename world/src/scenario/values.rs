//! The kinds of value in a scenario file that check themselves as they are parsed.

use std::fmt;

use nalgebra::Vector3;
use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};

use crate::input::{Finite, Triple};

/// Metres from the site's origin. An `f64` still holds a tenth of a millimetre there.
pub type Position = Short<1_000_000_000_000>;
/// Metres a second.
pub type Velocity = Short<10_000_000>;
/// Degrees a second: up to ten turns.
pub type Spin = Short<3_600>;

/// A number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Within<const MIN: i64, const MAX: i64>(pub f64);

impl<'de, const MIN: i64, const MAX: i64> Deserialize<'de> for Within<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let Finite(value) = Finite::deserialize(parser)?;
        if value < MIN as f64 || value > MAX as f64 {
            let cause = format_args!("is {value}, must be from {MIN} to {MAX}");
            return Err(de::Error::custom(cause));
        }
        Ok(Self(value))
    }
}

/// Three numbers, none further from zero than `MAX`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Short<const MAX: i64>(pub Vector3<f64>);

impl<'de, const MAX: i64> Deserialize<'de> for Short<MAX> {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let Triple(vector) = Triple::deserialize(parser)?;
        if let Some(part) = vector.iter().find(|part| part.abs() > MAX as f64) {
            let cause = format_args!("holds {part}, and each part must be from -{MAX} to {MAX}");
            return Err(de::Error::custom(cause));
        }
        Ok(Self(vector))
    }
}

/// A cell of a grid.
#[derive(Clone, Copy, Debug)]
pub struct Cell(pub [i32; 3]);

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let Short(vector) = Short::<100_000>::deserialize(parser)?;
        if vector.iter().any(|part| part.fract() != 0.0) {
            return Err(de::Error::custom("must be whole cells"));
        }
        Ok(Self(vector.map(|part| part as i32).into()))
    }
}

/// A count or an index, which may be written as `3` or `3.0`.
#[derive(Clone, Copy, Debug)]
pub struct Whole(pub u64);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        struct Reader;
        impl Visitor<'_> for Reader {
            type Value = Whole;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a whole number")
            }

            fn visit_u64<E: de::Error>(self, value: u64) -> Result<Whole, E> {
                Ok(Whole(value))
            }

            fn visit_i64<E: de::Error>(self, value: i64) -> Result<Whole, E> {
                let refuse = |_| E::custom(format_args!("is {value}, must be 0 or more"));
                u64::try_from(value).map(Whole).map_err(refuse)
            }

            fn visit_f64<E: de::Error>(self, value: f64) -> Result<Whole, E> {
                if value.fract() != 0.0 {
                    let cause = format_args!("is {value}, must be a whole number");
                    return Err(E::custom(cause));
                }
                self.visit_i64(value as i64)
            }
        }
        parser.deserialize_any(Reader)
    }
}

/// A name, or a point in the site's coordinates.
#[derive(Clone, Debug)]
pub enum Mark {
    Name(String),
    Point(Vector3<f64>),
}

impl<'de> Deserialize<'de> for Mark {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        struct Reader;
        impl<'de> Visitor<'de> for Reader {
            type Value = Mark;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a name in quotes, or a point as [x, y, z]")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Mark, E> {
                Ok(Mark::Name(name.to_owned()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Mark, A::Error> {
                Position::deserialize(de::value::SeqAccessDeserializer::new(list))
                    .map(|point| Mark::Point(point.0))
            }
        }
        parser.deserialize_any(Reader)
    }
}
