//! Regression tests, with a module per subject.
