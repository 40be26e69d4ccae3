//! Grids of blocks.
