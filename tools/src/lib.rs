//! What the `farhold-tools` command shares with the tests and benchmarks.

pub mod baseline;
