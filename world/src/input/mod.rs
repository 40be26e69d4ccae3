//! The one way in for files that people edit: reading, decoding, parsing, and errors that name the
//! file, the place and the cause.

mod bulk;
mod error;
mod layers;
mod source;
mod values;

pub(crate) use bulk::Bulk;
pub use error::InputError;
pub(crate) use error::unknown_name;
pub(crate) use layers::Layers;
pub use source::Source;
pub use values::{Direction, Finite, NonNegative, Positive, Triple};
