//! Tests of terrain.
