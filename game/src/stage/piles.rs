//! Draws what lies dropped, with a glint by which it is found in grass or at night.

use std::collections::BTreeMap;

use farhold_world::content::{Content, Stack};
use farhold_world::sim::{Look, Pile, View};
use nalgebra::{Isometry3, Vector3};

use crate::models::Heap;
use crate::render::{Camera, Glow, Instance, Mesh, Renderer, Scene};

/// Beyond these a pile is not drawn, and a small one has no glint.
const SEEN_M: f64 = 600.0;
const GLINT_M: f64 = 40.0;

#[derive(Default)]
pub struct Piles(BTreeMap<Heap, Mesh>);

/// A pile looks like whatever most of its mass is.
fn look_of(pile: &Pile, content: &Content) -> Heap {
    let heavier = |a: &Stack, b: &Stack| content.kg(*a).total_cmp(&content.kg(*b));
    let most = pile.store.goods().iter().max_by(heavier);
    match most.and_then(|stack| content.item(stack.item)) {
        _ if pile.owner.is_some() => Heap::Backpack,
        Some(item) => Heap::of(item.icon, item.colour.0),
        None => Heap::Case([0x80; 3]),
    }
}

impl Piles {
    pub fn add(
        &mut self,
        scene: &mut Scene,
        (view, content): (&View, &Content),
        camera: &Camera,
        renderer: &Renderer,
    ) {
        for seen in &view.things {
            let position_m = seen.motion.position_m - camera.position_m;
            let Look::Pile(pile) = &seen.look else {
                continue;
            };
            if position_m.norm() > SEEN_M {
                continue;
            }
            let heap = look_of(pile, content);
            let mesh = (self.0.entry(heap)).or_insert_with(|| renderer.upload(&heap.mesh()));
            let pose = Isometry3::from_parts(position_m.into(), seen.motion.rotation);
            scene.instances.push(Instance {
                scale: Vector3::repeat(pile.side_m as f32),
                ..Instance::new(mesh, pose)
            });
            let colour = match heap {
                Heap::Backpack => [255, 170, 50],
                _ if position_m.norm() > GLINT_M => continue,
                Heap::Lumps(colour) | Heap::Case(colour) => colour,
            };
            scene.glows.push(Glow {
                position_m,
                radius_m: 1.4 * pile.side_m as f32,
                colour,
                strength: 0.3 + 0.12 * (3.0 * view.time_s).sin() as f32,
            });
        }
    }
}
