//! What shots in flight cost a tick, and what a volley that maims ten ships does to the worst one.

mod shots;
mod volley;

use criterion::{criterion_group, criterion_main};

criterion_group!(benches, shots::shots, volley::volley);
criterion_main!(benches);
