//! The envelope and the allocator, beside the usual method, a general LP solver and wls-alloc.
//!
//! Every side of a comparison cycles through the same inputs, and its error on them is printed
//! before its time.

mod allocate;
mod envelope;
mod hulls;

criterion::criterion_group!(benches, envelope::bench, allocate::bench);
criterion::criterion_main!(benches);
