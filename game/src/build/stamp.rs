//! Blocks that are held as one: a copy, or a loaded blueprint.

use std::sync::{Arc, Mutex, OnceLock};

use farhold_world::grid::{Blueprint, Cells, Hull, Orientation, Side};
use farhold_world::sim::Harm;
use nalgebra::Vector3;

use super::aim::Hit;
use crate::models::ShipModel;
use crate::render::MeshData;

pub struct Stamp {
    pub blueprint: Arc<Blueprint>,
    /// Its hull and its model, once a worker has made them.
    hull: OnceLock<Arc<Hull>>,
    model: Mutex<Option<ShipModel<MeshData>>>,
    /// For each of its own sides, the cell furthest out that way that is nearest to the middle.
    handles: [OnceLock<[i32; 3]>; 6],
}

/// A stamp is large and never changes, so it is the same only as itself.
impl PartialEq for Stamp {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Stamp {
    pub fn new(blueprint: Arc<Blueprint>) -> Arc<Self> {
        let stamp = Arc::new(Self {
            blueprint,
            hull: OnceLock::new(),
            model: Mutex::default(),
            handles: Default::default(),
        });
        let own = Arc::clone(&stamp);
        std::thread::spawn(move || {
            let hull = own.hull.get_or_init(|| Hull::new(&own.blueprint).into());
            let model = ShipModel::sculpt(hull, &Harm::default());
            if let Ok(mut place) = own.model.lock() {
                *place = Some(model);
            }
        });
        stamp
    }

    pub fn hull(&self) -> Option<&Arc<Hull>> {
        self.hull.get()
    }

    /// Hands over its model, once, to be put on the graphics card.
    pub fn take_model(&self) -> Option<ShipModel<MeshData>> {
        self.model.lock().ok()?.take()
    }

    /// The cell that touches whatever it is put against on its own `side`.
    fn handle(&self, side: Side) -> [i32; 3] {
        let (bounds, axis) = (self.blueprint.bounds(), side.axis());
        let mut layer: Cells = bounds;
        match side.vector()[axis] > 0.0 {
            true => layer.min[axis] = layer.max[axis],
            false => layer.max[axis] = layer.min[axis],
        }
        let middle = layer.metres(1.0).0;
        let nearest = self.blueprint.blocks().iter().filter_map(|block| {
            let Cells { min, max } = block.cells;
            let cell: [i32; 3] = [0, 1, 2].map(|at| (middle[at] as i32).clamp(min[at], max[at]));
            (cell[axis] == layer.min[axis]).then_some(cell)
        });
        let off = |cell: &[i32; 3]| (Vector3::from(*cell).cast() - middle).norm();
        (nearest.min_by(|a, b| off(a).total_cmp(&off(b)))).unwrap_or(bounds.min)
    }

    /// The shift that sets it against the face of `hit`, once it is turned to `turn`.
    pub fn shift_to(&self, hit: &Hit, turn: Orientation) -> [i32; 3] {
        let own = Side::along(turn.matrix().tr_mul(&-hit.side.vector()));
        let handle = self.handles[own as usize].get_or_init(|| self.handle(own));
        let turned = turn.matrix() * Vector3::from(*handle).cast();
        let against = beside(hit, [1; 3], 1.0);
        [0, 1, 2].map(|axis| match axis == hit.side.axis() {
            true => against[axis] - turned[axis] as i32,
            false => hit.cell[axis] - turned[axis] as i32,
        })
    }
}

/// The lowest cell of a box of `sides` that lies against the face of `hit`, centred on its point.
pub fn beside(hit: &Hit, sides: [i32; 3], cell_m: f64) -> [i32; 3] {
    [0, 1, 2].map(|axis| match hit.side.vector()[axis] {
        1.0 => hit.block.cells.max[axis] + 1,
        -1.0 => hit.block.cells.min[axis] - sides[axis],
        _ => {
            let upper_half = hit.point_m[axis] > f64::from(hit.cell[axis]) * cell_m;
            hit.cell[axis] - (sides[axis] - i32::from(upper_half)) / 2
        }
    })
}
