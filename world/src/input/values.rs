//! Numbers that check themselves as they are parsed, so that an error carries their line and key.

use std::fmt;

use nalgebra::{UnitVector3, Vector3};
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};

/// The largest size of any number in a file. Products of a few such numbers stay finite.
const SIZE_MAX: f64 = 1e15;

/// A number from −1e15 to 1e15, written as an integer or a float.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Finite(pub f64);

impl<'de> Deserialize<'de> for Finite {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_f64(Number(|_| None)).map(Self)
    }
}

/// A [`Finite`] number above 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Positive(pub f64);

impl<'de> Deserialize<'de> for Positive {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser
            .deserialize_f64(Number(|value| (value <= 0.0).then_some("must be above 0")))
            .map(Self)
    }
}

/// A [`Finite`] number of 0 or more.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NonNegative(pub f64);

impl<'de> Deserialize<'de> for NonNegative {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser
            .deserialize_f64(Number(|value| (value < 0.0).then_some("must be 0 or more")))
            .map(Self)
    }
}

/// Three [`Finite`] numbers, written `[x, y, z]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Triple(pub Vector3<f64>);

impl<'de> Deserialize<'de> for Triple {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_seq(Three(|_| None)).map(Self)
    }
}

/// A [`Triple`] of any length but zero, normalised.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Direction(pub UnitVector3<f64>);

impl<'de> Deserialize<'de> for Direction {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let vector = parser.deserialize_seq(Three(|vector| {
            (vector.amax() == 0.0).then_some("is zero, so it points nowhere")
        }))?;
        // Scaled first, since the square of a tiny part would round to zero.
        Ok(Self(UnitVector3::new_normalize(vector / vector.amax())))
    }
}

/// Reads one number. The function says what is wrong with it, if anything.
struct Number(fn(f64) -> Option<&'static str>);

impl Visitor<'_> for Number {
    type Value = f64;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a number")
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<f64, E> {
        if value.is_nan() || value.abs() > SIZE_MAX {
            return Err(E::custom(format_args!(
                "is {value:e}, must be from -{SIZE_MAX:e} to {SIZE_MAX:e}"
            )));
        }
        self.0(value).map_or(Ok(value), |fault| {
            Err(E::custom(format_args!("is {value}, {fault}")))
        })
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<f64, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<f64, E> {
        self.visit_f64(value as f64)
    }
}

/// Reads exactly three numbers. The function says what is wrong with them, if anything.
struct Three(fn(&Vector3<f64>) -> Option<&'static str>);

impl<'de> Visitor<'de> for Three {
    type Value = Vector3<f64>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("three numbers, as [x, y, z]")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vector3<f64>, A::Error> {
        let (mut vector, mut count) = (Vector3::zeros(), 0);
        while let Some(Finite(value)) = list.next_element()? {
            if count < 3 {
                vector[count] = value;
            }
            count += 1;
        }
        if count != 3 {
            return Err(de::Error::invalid_length(count, &self));
        }
        self.0(&vector).map_or(Ok(vector), |fault| Err(de::Error::custom(fault)))
    }
}
