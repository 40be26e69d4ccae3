//! Tests of thrust.
