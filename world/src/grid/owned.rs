//! A hull is saved as its blocks, or as its layout.

use std::sync::Arc;

use farhold_physics::thrust::{Rig, Thruster, Wheel};

use super::figures::Figures;
use super::{Block, Blueprint, Cells, Hull, Kind, Orientation, Paint, Side};
use crate::save::owned::{self, direction, within};

const SIDES: [Side; 6] = [
    Side::Right,
    Side::Left,
    Side::Up,
    Side::Down,
    Side::Back,
    Side::Forward,
];

impl Hull {
    pub(crate) fn describe(&self) -> owned::Hull {
        if let Some(grid) = &self.blueprint {
            return owned::Hull::Grid {
                name: grid.name().to_owned(),
                cell_m: grid.cell_m(),
                blocks: grid.blocks().iter().map(Block::describe).collect(),
            };
        }
        let thruster = |it: &Thruster| {
            (
                it.position_m.into(),
                it.direction.into_inner().into(),
                it.max_force_n,
            )
        };
        let wheel = |it: &Wheel| (it.axis.into_inner().into(), it.max_torque_nm);
        owned::Hull::Layout {
            mass: (&self.dry).into(),
            size_m: self.bounds.1.into(),
            thrusters: self.rig.thrusters.iter().map(thruster).collect(),
            wheels: self.rig.wheels.iter().map(wheel).collect(),
        }
    }

    pub(crate) fn restore(saved: &owned::Hull) -> Result<Self, String> {
        match saved {
            owned::Hull::Grid {
                name,
                cell_m,
                blocks,
            } => {
                let blocks = blocks
                    .iter()
                    .map(Block::restore)
                    .collect::<Result<_, _>>()?;
                let grid = Blueprint::new(name, *cell_m, blocks).map_err(|it| it.to_string())?;
                Ok(Self::of(&Arc::new(grid)))
            }
            owned::Hull::Layout {
                mass,
                size_m,
                thrusters,
                wheels,
            } => {
                let mass = mass.live()?;
                let thrusters = thrusters.iter().map(|&(position_m, way, force_n)| {
                    Ok(Thruster {
                        position_m: position_m.into(),
                        direction: direction("a thruster's direction", way)?,
                        max_force_n: within("a thruster's force", force_n, 0.0..=1e15)?,
                    })
                });
                let wheels = wheels.iter().map(|&(axis, torque_nm)| {
                    Ok(Wheel {
                        axis: direction("a wheel's axis", axis)?,
                        max_torque_nm: within("a wheel's torque", torque_nm, 0.0..=1e15)?,
                    })
                });
                let rig = Rig {
                    centre_of_mass_m: mass.centre_m,
                    thrusters: thrusters.collect::<Result<_, String>>()?,
                    wheels: wheels.collect::<Result<_, String>>()?,
                };
                Ok(Self::of_box(rig, mass, (*size_m).into()))
            }
        }
    }
}

impl Block {
    fn describe(&self) -> owned::Block {
        let Self {
            kind,
            cells,
            paint,
            orientation,
            figures,
        } = *self;
        let Figures {
            mass_kg,
            force_n,
            torque_nm,
            fuel_kg,
            aim,
        } = figures;
        let own = owned::Figures {
            mass_kg,
            force_n,
            torque_nm,
            fuel_kg,
            aim,
        };
        owned::Block {
            kind: kind.name().to_owned(),
            min: cells.min,
            max: cells.max,
            facing: orientation.facing() as u8,
            up: orientation.up() as u8,
            paint: paint.0,
            figures: (figures != Figures::default()).then_some(own),
        }
    }

    fn restore(saved: &owned::Block) -> Result<Self, String> {
        let sides = SIDES
            .get(usize::from(saved.facing))
            .zip(SIDES.get(usize::from(saved.up)));
        let orientation = sides.and_then(|(facing, up)| Orientation::new(Some(*facing), Some(*up)));
        let figures = saved.figures.as_ref().map(|own| Figures {
            mass_kg: own.mass_kg,
            force_n: own.force_n,
            torque_nm: own.torque_nm,
            fuel_kg: own.fuel_kg,
            aim: own.aim,
        });
        Ok(Self {
            kind: Kind::named(&saved.kind)?,
            cells: Cells {
                min: saved.min,
                max: saved.max,
            },
            paint: Paint(saved.paint),
            orientation: orientation.ok_or("a block is turned in no possible way")?,
            figures: figures.unwrap_or_default(),
        })
    }
}
