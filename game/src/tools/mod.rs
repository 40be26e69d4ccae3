//! Gathering by mouse and keyboard: which tool is out, where it points, and the orders that follow.

#[cfg(test)]
mod tests;

use farhold_world::content::{Content, DepositKind, Key};
use farhold_world::sim::{
    Aimed, DepositId, EntityId, Order, Sighting, Switch, Tool, View, Wield, Work,
};
use nalgebra::{Point3, Vector3};

use crate::build::Builder;
use crate::input::{Action, Devices};
use crate::sight::{Sight, Subject, Vessel, pose_of};

/// With nothing under the crosshair, a tool points at it this far from the eyes.
const USUAL_RANGE_M: f64 = 3.5;
/// How often the objective's deposit is looked for.
const SEEK_S: f64 = 0.3;

#[derive(Default)]
pub struct Tools {
    /// What the world is to be told.
    wield: Wield,
    /// Orders that act once, for the next tick.
    pub queued: Vec<Order>,
    /// The nearest deposit of the item that the objective names.
    pub sought: Option<Sighting>,
    since_seek_s: f64,
}

/// Where a tool meets what it points at, in the subject's view.
pub fn contact_m(aimed: &Aimed, subject: &Subject) -> Option<Point3<f64>> {
    let pose = match aimed.work {
        Work::Ore { deposit, .. } => pose_of(deposit.id.host, subject)?,
        Work::Block { ship, .. } => subject.view.get(ship)?.motion.pose(),
        _ => return None,
    };
    Some(pose * Point3::from(aimed.point_m))
}

fn seeks(view: &View) -> Option<Key> {
    view.objective.as_ref()?.seek
}

impl Tools {
    pub fn held(&self) -> Option<Tool> {
        self.wield.tool
    }

    /// Whether the button that removes a block runs what is in hand.
    pub fn takes_remove(&self) -> bool {
        self.held() == Some(Tool::Grinder)
    }

    /// Carries out a key press, and says whether it was one for the tools alone.
    pub fn press(&mut self, action: Action, sight: &Sight, builder: &mut Builder) -> bool {
        let (subject, building) = (sight.subject, builder.is_building());
        let (view, hands) = (subject.view, &subject.view.hands);
        let is_harmed = builder.aimed().is_some_and(|hit| {
            let vessel = view.get(hit.ship).and_then(Vessel::of);
            vessel.is_some_and(|it| it.ship.harm.of(&hit.block) > 0.0)
        });
        // Where blocks are free the builder needs no welder, and the two share a key.
        let mends_at_a_touch = is_harmed && !view.costs && self.held().is_none();
        let tool = match (action, &hands.plant, subject.helm()) {
            (Action::Scanner, ..) => return self.queue(Order::Scan),
            (Action::ShipDrill, _, Some(helm)) => {
                let on = !helm.ship.systems.drilling.is_on();
                return self.queue(Order::Switch(Switch::Drill, on));
            }
            _ if !hands.free => return false,
            (Action::Board, Some((plant, _)), _) => return self.queue(Order::Pick(plant.id)),
            (Action::PutAway, ..) => {
                self.wield = Wield::default();
                return false;
            }
            (Action::Drill, ..) if !building => Tool::Drill,
            (Action::Grinder, ..) if !building => Tool::Grinder,
            (Action::Remove, ..) if building && view.costs => Tool::Grinder,
            (Action::Repair, ..) => return !mends_at_a_touch,
            (Action::Welder, ..) if !mends_at_a_touch => Tool::Welder,
            _ => return false,
        };
        builder.press(Action::PutAway, sight);
        let tool = (self.held() != Some(tool)).then_some(tool);
        self.wield = Wield::new(tool, false, -Vector3::z());
        true
    }

    fn queue(&mut self, order: Order) -> bool {
        self.queued.push(order);
        true
    }

    /// Plays a frame that took `seconds`, once the camera and the builder have.
    pub fn update(&mut self, sight: &Sight, builder: &Builder, seconds: f64) {
        let subject = sight.subject;
        self.since_seek_s += seconds;
        if self.since_seek_s >= SEEK_S {
            let nearest = |item: Key| sight.session.nearest(subject.seen.id, item);
            (self.sought, self.since_seek_s) = (seeks(subject.view).and_then(nearest), 0.0);
        }
        let is_free = subject.view.hands.free && !builder.is_building();
        match subject.on_foot.filter(|_| is_free && self.held().is_some()) {
            None => self.wield = Wield::default(),
            Some(crew) => {
                let own_m = crew.walker.motion().pose().inv_mul(&crew.walker.eye());
                let eye_m = subject.seen.motion.pose() * own_m * Point3::origin();
                self.wield.aim = self.converge(sight, builder, &eye_m);
            }
        }
    }

    /// The way from the eyes to what is under the crosshair, which a camera over the shoulder sees
    /// from elsewhere. The camera's axes are those that the eyes will have on the next tick.
    fn converge(&self, sight: &Sight, builder: &Builder, eye_m: &Point3<f64>) -> Vector3<f64> {
        let (subject, back) = (sight.subject, sight.camera.inverse());
        let point_m = match self.held() {
            Some(Tool::Drill) => {
                (subject.view.hands.aimed.as_ref()).and_then(|it| contact_m(it, subject))
            }
            _ => builder.aimed().and_then(|hit| {
                let pose = subject.view.get(hit.ship)?.motion.pose();
                // A little inside it, or a ray from the side could pass its edge.
                let inward_m = (hit.block.cells.metres(cell_m(subject, hit.ship)?).0 - hit.point_m)
                    .cap_magnitude(0.05);
                Some(pose * Point3::from(hit.point_m + inward_m))
            }),
        };
        let eye_m = back * eye_m;
        let range_m = point_m.map_or(USUAL_RANGE_M, |it| eye_m.z - (back * it).z);
        let target_m = match (self.held(), point_m) {
            (Some(Tool::Drill), _) | (_, None) => Point3::new(0.0, 0.0, eye_m.z - range_m.max(1.5)),
            (_, Some(point_m)) => back * point_m,
        };
        // Rounded, so that an aim that has not changed sends nothing.
        (target_m - eye_m)
            .normalize()
            .map(|part| (part * 1e3).round() / 1e3)
    }

    /// The orders for the next tick, given the world as the last one left it. A menu has the
    /// buttons when there are no `devices`.
    pub fn orders(
        &mut self,
        later: &View,
        devices: Option<&Devices>,
    ) -> impl Iterator<Item = Order> {
        let holds = |action: Action| devices.is_some_and(|it| it.holds(action));
        let by_remove = self.takes_remove() && holds(Action::Remove);
        self.wield.trigger = self.held().is_some() && (holds(Action::Put) || by_remove);
        let is_news = later.hands.free && later.hands.wield != self.wield;
        let wield = is_news.then_some(Order::Wield(self.wield));
        wield.into_iter().chain(self.queued.drain(..))
    }
}

fn cell_m(subject: &Subject, ship: EntityId) -> Option<f64> {
    Some(Vessel::of(subject.view.get(ship)?)?.grid()?.cell_m())
}

/// The kind of a deposit, and the colour of what it gives.
pub fn kind_of(content: &Content, id: DepositId) -> Option<(&DepositKind, [u8; 3])> {
    let kind = content.deposit(id.kind)?;
    Some((kind, content.item(kind.yields)?.colour.0))
}
