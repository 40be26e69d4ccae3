//! What a game must keep to, both to be saved and to be loaded. So no save that is written is too
//! large to read, and no small file can ask for a vast world.

use super::{Body, Game, Hull, Id, Motion, Region, Role};
use crate::save::finite;

const IDS_MAX: u32 = 4_000_000;
/// Over 500 years.
const TICKS_MAX: u64 = 1 << 40;
/// The cells that blocks take, summed over ships, and those in the boxes round them, over designs.
const CELLS_MAX: f64 = 2e7;
const VOLUME_MAX: f64 = 1e9;
/// The ground along a faster tick would not fit in memory.
const SPEED_MAX_MPS: f64 = 1e7;
const SPIN_MAX_RADPS: f64 = 1e6;
const DISTANCE_MAX_M: f64 = 1e16;

/// Fails with the thing and the field that is at fault.
pub fn check(game: &Game) -> Result<(), String> {
    let of = |id: Id| move |cause: String| format!("{}: {cause}", game.called(id));
    for Region {
        bodies, characters, ..
    } in &game.regions
    {
        for body in bodies {
            let sound = finite::check(body).and_then(|()| body.origin.check("origin"));
            sound.map_err(of(body.id))?;
        }
        for character in characters {
            let sound = finite::check(character).and_then(|()| character.feet.check("feet"));
            sound.map_err(of(character.id))?;
        }
    }
    finite::check(game)?;
    for scenery in &game.scenery {
        scenery.place.check("place").map_err(of(scenery.id))?;
    }
    let mut falls = game.regions.iter().filter_map(|region| region.falling_mps);
    falls.try_for_each(|mps| at_most("a region's velocity", length(&mps), SPEED_MAX_MPS))?;
    at_most("the number of things", game.ids.into(), IDS_MAX.into())?;
    at_most("the number of ticks", game.ticks as f64, TICKS_MAX as f64)?;

    let (cells, volumes): (Vec<f64>, Vec<f64>) = game.hulls.iter().map(Hull::bulk).unzip();
    let cells_of = |body: &Body| match &body.role {
        Role::Ship(ship) => cells.get(ship.hull as usize).copied(),
        _ => None,
    };
    let bodies = game.regions.iter().flat_map(|region| &region.bodies);
    let in_ships: f64 = bodies.filter_map(cells_of).sum();
    at_most(
        "the number of cells in ships",
        in_ships.max(cells.iter().sum()),
        CELLS_MAX,
    )?;
    at_most(
        "the number of cells that ships span",
        volumes.iter().sum(),
        VOLUME_MAX,
    )
}

fn at_most(what: &str, amount: f64, most: f64) -> Result<(), String> {
    match amount <= most {
        true => Ok(()),
        false => Err(format!("{what} is {amount:e}, over the limit of {most:e}")),
    }
}

fn length(parts: &[f64]) -> f64 {
    parts.iter().map(|part| part * part).sum::<f64>().sqrt()
}

impl Game {
    /// The name of a thing, or else its number.
    pub fn called(&self, id: Id) -> String {
        let named = self.names.iter().find(|named| named.0 == id);
        named.map_or_else(|| format!("thing {id}"), |named| format!("{:?}", named.1))
    }
}

impl Motion {
    fn check(&self, field: &str) -> Result<(), String> {
        let parts = [
            ("position_m", length(&self.position_m), DISTANCE_MAX_M),
            (
                "rotation's error",
                (length(&self.rotation) - 1.0).abs(),
                1e-3,
            ),
            ("velocity_mps", length(&self.velocity_mps), SPEED_MAX_MPS),
            ("spin_radps", length(&self.spin_radps), SPIN_MAX_RADPS),
        ];
        let mut each = parts.into_iter();
        let sound = each.try_for_each(|(part, size, most)| at_most(part, size, most));
        sound.map_err(|cause| format!("{field}.{cause}"))
    }
}

impl Hull {
    /// The cells that it takes, and those of the box round it.
    fn bulk(&self) -> (f64, f64) {
        let blocks = match self {
            Self::Grid { blocks, .. } => blocks,
            Self::Layout {
                thrusters, wheels, ..
            } => {
                return ((thrusters.len() + wheels.len()) as f64, 0.0);
            }
        };
        let side = |low: i32, high: i32| (f64::from(high) - f64::from(low)).abs() + 1.0;
        let cells = blocks.iter().map(|block| {
            (0..3)
                .map(|axis| side(block.min[axis], block.max[axis]))
                .product::<f64>()
        });
        let span = |axis: usize| {
            let low = blocks.iter().map(|block| block.min[axis]).min();
            let high = blocks.iter().map(|block| block.max[axis]).max();
            side(low.unwrap_or(0), high.unwrap_or(0))
        };
        (cells.sum(), (0..3).map(span).product())
    }
}
