//! Items that lie about, as loose bodies.

use farhold_physics::rigid::{Body, Layer, Mass, Motion, Shape};
use nalgebra::{UnitVector3, Vector3};
use serde::{Deserialize, Serialize};

use super::{Limit, Store};
use crate::content::{Content, Inventory};
use crate::sim::region::Role;
use crate::sim::{EntityId, World};

/// A pile is a cube of about this density, within these sizes, and never lighter than this.
const DENSITY_KGPM3: f64 = 1_500.0;
const SIDES_M: [f64; 2] = [0.3, 1.0];
const LEAST_KG: f64 = 0.1;
/// A pile is put down this far in front of the chest, unless something is nearer.
const AHEAD_M: f64 = 1.0;

/// Something that was dropped. It rests on floors and trips nobody.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pile {
    /// What is in it.
    pub store: Store,
    /// The side of its cube.
    pub side_m: f64,
    /// Whose pack it was, if it lies on a corpse.
    pub owner: Option<EntityId>,
}

impl Pile {
    /// Nothing can be put into a pile, since its size is fixed when it is dropped.
    pub(super) const LIMIT: Limit = Limit { kg: 0.0, slots: 0 };

    pub(in crate::sim) fn new(
        goods: Inventory,
        owner: Option<EntityId>,
        content: &Content,
    ) -> Self {
        let store = Store::holding(goods, content);
        let side_m = (store.kg / DENSITY_KGPM3).cbrt();
        Self {
            store,
            side_m: side_m.clamp(SIDES_M[0], SIDES_M[1]),
            owner,
        }
    }

    pub(in crate::sim) fn mass(&self) -> Mass {
        let size_m = Vector3::repeat(self.side_m);
        Mass::of_box(self.store.kg.max(LEAST_KG), Vector3::zeros(), size_m)
    }

    pub(crate) fn body(&self, id: EntityId, motion: Motion) -> Option<Body> {
        let shape = Shape::cuboid(Vector3::repeat(self.side_m)).ok()?;
        Some(Body::dynamic(id.0, Layer::Loot, shape, self.mass(), motion))
    }
}

impl World {
    /// Puts `goods`, if there are any, in the live region at `index`, with `motion` in its frame.
    pub(in crate::sim) fn drop_pile(
        &mut self,
        index: usize,
        motion: Motion,
        goods: Inventory,
        owner: Option<EntityId>,
    ) -> Option<EntityId> {
        if goods.is_empty() {
            return None;
        }
        let (id, pile) = (
            self.enrol(None),
            Pile::new(goods, owner, &self.stage.content),
        );
        self.regions.live[index].add_body(pile.body(id, motion)?, Role::Pile(pile));
        self.welcome(id, index);
        Some(id)
    }

    /// Puts `goods` down in front of a character, on its own side of any wall.
    pub(super) fn drop_before(&mut self, who: EntityId, goods: Inventory) -> Option<EntityId> {
        let index = self.wake_home(who)?;
        let region = &self.regions.live[index];
        let crew = region.character(who)?;
        let (feet, chest_m) = (crew.motion(region), region.chest_m(crew));
        let ahead: UnitVector3<f64> = feet.rotation * -Vector3::z_axis();
        let half_m = 0.5 * Pile::new(goods.clone(), None, &self.stage.content).side_m;
        let wall = (region.arena).cast_ray(chest_m, ahead, AHEAD_M + half_m, |_| true);
        let out_m = wall.map_or(AHEAD_M, |(_, gap_m)| gap_m - half_m);
        let motion = Motion {
            position_m: chest_m + *ahead * out_m,
            ..feet
        };
        self.drop_pile(index, motion, goods, None)
    }
}
