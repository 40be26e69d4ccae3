//! Finds the first number in a value that is not finite, or that is absurd, and names its field.

use serde::ser::{self, Error as _, Serialize, Serializer};

/// The inertia of the heaviest body is under this, and products of a few such numbers are finite.
const SIZE_MAX: f64 = 1e30;

/// Fails with text such as `origin.velocity_mps[1] is NaN`.
pub(crate) fn check(value: &impl Serialize) -> Result<(), String> {
    // Tracking the path is slow, so it is done only to name a fault.
    value.serialize(Inspector).or_else(|_| {
        serde_path_to_error::serialize(value, Inspector)
            .map_err(|error| format!("{} is {}", error.path(), error.inner()))
    })
}

struct Inspector;

type Error = serde::de::value::Error;
type Checked = Result<(), Error>;

/// Methods that have nothing to look at.
macro_rules! pass {
    ($($method:ident($($kind:ty),*)),* => $result:ty, $value:expr) => {
        $(fn $method(self, $(_: $kind),*) -> Result<$result, Error> {
            Ok($value)
        })*
    };
}

/// Methods that look at what they wrap.
macro_rules! descend {
    ($($method:ident($($kind:ty),*)),*) => {
        $(fn $method<T: Serialize + ?Sized>(self, $(_: $kind,)* value: &T) -> Checked {
            value.serialize(Inspector)
        })*
    };
}

/// Lists and records, each of whose members is looked at.
macro_rules! members {
    ($($name:ident: $($method:ident($($kind:ty)?))+),*) => {
        $(impl ser::$name for Inspector {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $kind,)? value: &T) -> Checked {
                value.serialize(Inspector)
            })+

            pass!(end() => (), ());
        })*
    };
}

type Name = &'static str;

impl Serializer for Inspector {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn serialize_f64(self, number: f64) -> Checked {
        match number.abs() <= SIZE_MAX {
            true => Ok(()),
            false => Err(Error::custom(format_args!("{number:e}"))),
        }
    }

    fn serialize_f32(self, number: f32) -> Checked {
        self.serialize_f64(number.into())
    }

    pass!(
        serialize_bool(bool), serialize_char(char), serialize_str(&str), serialize_bytes(&[u8]),
        serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64),
        serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64),
        serialize_none(), serialize_unit(), serialize_unit_struct(Name),
        serialize_unit_variant(Name, u32, Name) => (), ()
    );
    pass!(
        serialize_seq(Option<usize>), serialize_map(Option<usize>), serialize_tuple(usize),
        serialize_tuple_struct(Name, usize), serialize_tuple_variant(Name, u32, Name, usize),
        serialize_struct(Name, usize), serialize_struct_variant(Name, u32, Name, usize) => Self, Inspector
    );
    descend!(
        serialize_some(),
        serialize_newtype_struct(Name),
        serialize_newtype_variant(Name, u32, Name)
    );
}

members!(
    SerializeSeq: serialize_element(),
    SerializeTuple: serialize_element(),
    SerializeTupleStruct: serialize_field(),
    SerializeTupleVariant: serialize_field(),
    SerializeMap: serialize_key() serialize_value(),
    SerializeStruct: serialize_field(Name),
    SerializeStructVariant: serialize_field(Name)
);
