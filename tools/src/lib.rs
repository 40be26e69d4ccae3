//! What the `farhold-tools` command shares with the tests and benchmarks. It is for no one else.

#[doc(hidden)]
pub mod baseline;
