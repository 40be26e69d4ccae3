//! The character controller: alone in a small yard, and in the real world's tick.

mod aboard;
mod fuzz;
mod movers;
mod outdoors;
mod outing;
mod overlap;
mod seats;
mod slopes;
mod steps;
mod travel;
mod walls;
mod yard;
