//! Tests of character.
