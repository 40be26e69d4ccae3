//! The character controller: walls, slopes, steps, overlaps, movers, and every way to get about.

mod fuzz;
mod movers;
mod overlap;
mod slopes;
mod steps;
mod travel;
mod walls;
mod yard;
