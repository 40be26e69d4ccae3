//! Draws ships, and keeps their models up with their blocks. A large model is sculpted on a worker,
//! and the ship wears its last one meanwhile, so no edit or crash holds up a frame.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use farhold_world::grid::Hull;
use farhold_world::sim::{EntityId, Harm, ShipSeen, View};
use nalgebra::{Isometry3, Point3, Vector3};

use super::FLAME;
use crate::models::ShipModel;
use crate::render::{Glow, Instance, Light, MeshData, Plume, Renderer, Scene};
use crate::sight::Vessel;

/// A throttle under this shows no flame.
const THROTTLE_MIN: f64 = 0.01;
/// Lamps further off than this light nothing that can be made out.
const LAMP_REACH_M: f64 = 150.0;
/// The blocks that one frame sculpts by itself, so that small ships and pieces never lag.
const BLOCKS_PER_FRAME: usize = 600;

/// A model, and what it was made from.
struct Design<M = ShipModel> {
    hull: Arc<Hull>,
    harm: Harm,
    model: M,
}

#[derive(Default)]
pub struct Ships {
    /// Ships that are alike share one.
    worn: BTreeMap<EntityId, Rc<Design>>,
    coming: BTreeMap<EntityId, Receiver<Design<ShipModel<MeshData>>>>,
    /// Whether a frame has been drawn. The first waits for every model.
    begun: bool,
}

impl Design {
    fn shows(&self, ship: &ShipSeen) -> bool {
        Arc::ptr_eq(&self.hull, &ship.hull) && self.harm == ship.harm
    }
}

fn sculpt(hull: Arc<Hull>, harm: Harm) -> Design<ShipModel<MeshData>> {
    let model = ShipModel::sculpt_standing(&hull, &harm);
    Design { hull, harm, model }
}

impl Ships {
    /// Takes the models that are ready, and sends for those that `view` needs.
    pub fn follow(&mut self, view: &View, renderer: &Renderer) {
        self.worn.retain(|id, _| view.get(*id).is_some());
        self.coming.retain(|id, _| view.get(*id).is_some());
        let begun = std::mem::replace(&mut self.begun, true);
        let mut budget = if begun { BLOCKS_PER_FRAME } else { usize::MAX };
        for Vessel { seen, ship } in view.things.iter().filter_map(Vessel::of) {
            let id = seen.id;
            if let Some(coming) = self.coming.get(&id) {
                let Ok(design) = coming.try_recv() else {
                    continue;
                };
                self.coming.remove(&id);
                self.wear(id, design, renderer);
            }
            // A scenario that starts again makes the same hulls anew, and needs no new models.
            if let Some(design) = self.worn.get_mut(&id).and_then(Rc::get_mut)
                && !Arc::ptr_eq(&design.hull, &ship.hull)
                && design.hull == ship.hull
            {
                design.hull = Arc::clone(&ship.hull);
            }
            if self.worn.get(&id).is_some_and(|design| design.shows(ship)) {
                continue;
            }
            let (hull, harm) = (Arc::clone(&ship.hull), ship.harm.clone());
            let count = hull.blueprint.as_ref().map_or(0, |it| it.blocks().len());
            if let Some(shared) = self.worn.values().find(|design| design.shows(ship)) {
                self.worn.insert(id, Rc::clone(shared));
            } else if count <= budget {
                budget -= count;
                self.wear(id, sculpt(hull, harm), renderer);
            } else {
                let (done, coming) = channel();
                // If the ship has gone by then, so has the need for its model.
                renderer.in_background(move || drop(done.send(sculpt(hull, harm))));
                self.coming.insert(id, coming);
            }
        }
    }

    fn wear(&mut self, id: EntityId, design: Design<ShipModel<MeshData>>, renderer: &Renderer) {
        let Design { hull, harm, model } = design;
        let model = model.upload(self.worn.get(&id).map(|worn| &worn.model), renderer);
        self.worn.insert(id, Rc::new(Design { hull, harm, model }));
    }

    pub fn add(
        &self,
        scene: &mut Scene,
        Vessel { seen, ship }: Vessel,
        pose: Isometry3<f64>,
        shadow_only: bool,
    ) {
        let Some(Design { hull, model, .. }) = self.worn.get(&seen.id).map(Rc::as_ref) else {
            return;
        };
        let parts = model.instances(pose);
        scene.instances.extend(parts.map(|part| Instance {
            shadow_only,
            ..part
        }));
        // A model that is a few frames old may number its thrusters differently.
        if Arc::ptr_eq(hull, &ship.hull) || hull.rig.thrusters == ship.hull.rig.thrusters {
            add_flames(scene, model, ship, pose);
        }
        add_lamps(scene, model, ship, pose);
    }
}

fn add_flames(scene: &mut Scene, model: &ShipModel, ship: &ShipSeen, pose: Isometry3<f64>) {
    let place = |point_m: Vector3<f64>| (pose * Point3::from(point_m)).coords;
    let (mut blaze_m, mut blaze) = (Vector3::zeros(), 0.0);
    let engines = model
        .nozzles
        .iter()
        .zip(&ship.hull.rig.thrusters)
        .zip(&ship.throttles);
    for ((nozzle, thruster), &throttle) in engines.filter(|(_, throttle)| **throttle > THROTTLE_MIN)
    {
        let plume = Plume {
            nozzle_m: place(nozzle.position_m),
            direction: pose.rotation * -*thruster.direction,
            radius_m: nozzle.radius_m,
            length_m: nozzle.radius_m * (3.0 + 14.0 * throttle as f32),
            throttle: throttle as f32,
            colour: FLAME,
        };
        let area_m2 = throttle * f64::from(nozzle.radius_m).powi(2);
        blaze_m += (plume.nozzle_m + plume.direction * f64::from(plume.length_m) * 0.25) * area_m2;
        blaze += area_m2;
        scene.plumes.push(plume);
    }
    if blaze > 0.0 {
        let size = blaze.sqrt() as f32;
        scene.lights.push(Light {
            position_m: blaze_m / blaze,
            colour: FLAME,
            range_m: 12.0 * size,
            strength: size.min(0.8),
            beam: None,
        });
    }
}

fn add_lamps(scene: &mut Scene, model: &ShipModel, ship: &ShipSeen, pose: Isometry3<f64>) {
    let place = |point_m: Vector3<f64>| (pose * Point3::from(point_m)).coords;
    for lamp in model
        .lamps
        .iter()
        .filter(|it| ship.systems.is_lit(&it.block))
    {
        let (position_m, colour) = (place(lamp.position_m), lamp.colour);
        if !lamp.indoors {
            scene.glows.push(Glow {
                position_m,
                radius_m: 0.45,
                colour,
                strength: 0.7,
            });
        }
        // Outside, a lamp of a pure colour is a signal, and a pale one is a floodlight.
        let floods: bool = !lamp.indoors && colour.iter().all(|part| *part > 100);
        if (lamp.indoors || floods) && position_m.norm() < LAMP_REACH_M {
            let position_m = place(lamp.position_m + lamp.facing * 0.5);
            scene.lights.push(Light {
                position_m,
                colour,
                range_m: lamp.range_m * if floods { 3.0 } else { 1.0 },
                strength: 0.7,
                beam: None,
            });
        }
    }
}
