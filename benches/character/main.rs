//! Benchmarks of character.
fn main() {}
