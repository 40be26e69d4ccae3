//! Tests of the envelope, the allocator and layout files.

mod agreement;
mod cases;
mod hulls;
mod layouts;
mod oracle;
