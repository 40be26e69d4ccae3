//! Farhold's regression tests, with a module per subject.

mod character;
mod combat;
mod coop;
mod crowds;
mod driver;
mod flight;
mod gather;
mod grid;
mod life;
mod minds;
mod playthrough;
mod readers;
mod regions;
mod rescue;
mod saves;
mod scenarios;
mod stores;
mod systems;
mod terrain;
mod thrust;
mod yard;
