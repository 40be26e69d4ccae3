//! Benchmarks of regions.
fn main() {}
