//! The cosmos.
