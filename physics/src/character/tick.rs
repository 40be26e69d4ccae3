//! One tick of one walker: the order of its steps, and the state that they share.
//!
//! The walker is first carried to where its carrier ends the tick. All that follows is relative
//! to that carrier, or to the frame if it has none.

use nalgebra::UnitQuaternion;

use super::overlap::Room;
use super::piece::Capsule;
use super::query::Moment;
use super::{
    Contact, Input, Mode, Mover, Record, Scene, Settings, Stance, Sweep, Vec3, Walker, across,
};
use crate::rigid::Motion;

/// Advances `walker` by one tick through a scene that was [gathered](Scene::gather) for it.
/// `record` is overwritten, and its pushes are the caller's to apply.
pub fn step(
    walker: &Walker,
    input: &Input,
    settings: &Settings,
    scene: &Scene,
    record: &mut Record,
) -> Walker {
    record.clear();
    let mut tick = Tick {
        settings,
        scene,
        record,
        input: input.tamed(),
        walker: *walker,
        low_m: walker.feet_m + walker.axis() * settings.radius_m,
        up: walker.axis(),
        level_cosine: settings.slope_limit_rad.cos() - 1e-5,
        carrier: None,
        relative_mps: walker.velocity_mps,
    };
    tick.run();
    tick.finish()
}

pub(super) struct Tick<'a> {
    pub settings: &'a Settings,
    pub scene: &'a Scene,
    pub record: &'a mut Record,
    pub input: Input,
    /// The state being made. Its feet and velocity are stale until the tick finishes.
    pub walker: Walker,
    /// The centre of the capsule's lower end.
    pub low_m: Vec3,
    /// What slopes are measured from. The body follows it, but may lag.
    pub up: Vec3,
    /// The least that a walkable normal has along `up`. It forgives rounding at the limit itself.
    pub level_cosine: f64,
    pub carrier: Option<&'a Mover>,
    /// The velocity of the feet over the carrier.
    pub relative_mps: Vec3,
}

impl<'a> Tick<'a> {
    fn run(&mut self) {
        let wedge = match self.push_out() {
            Room::Enough => None,
            Room::Wedged(holder) => Some(holder),
            Room::Embedded(holder) => {
                let moment = self.ride(Some(holder));
                self.give_way(&moment);
                self.look();
                return self.struggle();
            }
        };
        self.walker.embedded_ticks = 0;
        let hold = self.hold();
        let deck = (self.scene.surroundings.aboard).and_then(|id| self.scene.mover(id));
        let moment = self.ride(hold.or(deck).or(wedge));
        self.look();
        if hold.is_none() {
            self.fly(&moment, true);
        } else if self.input.jump && self.walker.stance != Stance::Prone {
            self.jump();
            self.fly(&moment, false);
        } else {
            let from_m = self.low_m;
            let knock_mps = self.give_way(&moment);
            let pivot_m = self.pose();
            if self.walker.mode == Mode::Climbing || self.grab_ladder(false) {
                self.climb();
            } else {
                self.walk(&from_m, &pivot_m);
                self.stagger(&knock_mps);
            }
        }
    }

    /// The mover that the walker stands or hangs on, if it keeps its hold through this tick.
    fn hold(&self) -> Option<&'a Mover> {
        let around = &self.scene.surroundings;
        let mover = self.scene.mover(self.walker.carrier?)?;
        let holds = match self.walker.mode {
            Mode::Standing => {
                (around.up.is_some() || (self.input.boots && mover.magnetic))
                    && !around.floats(self.settings.height_m(Stance::Stand))
            }
            Mode::Climbing => true,
            _ => false,
        };
        (holds && !self.input.jetpack).then_some(mover)
    }

    /// Goes with `carrier` to the end of the tick, and returns the tick's start as seen from there.
    fn ride(&mut self, carrier: Option<&'a Mover>) -> Moment {
        let was_m = self.ends_m();
        if let Some(Mover { start, end, .. }) = carrier {
            let turn = end.rotation * start.rotation.inverse();
            self.relative_mps = turn * (self.relative_mps - start.velocity_at(&self.feet_m()));
            self.low_m = end.position_m + turn * (self.low_m - start.position_m);
            self.walker.turn_with(&turn);
        }
        self.carrier = carrier;
        self.up = match self.scene.surroundings.up {
            Some(up) => *up,
            None if self.walker.grounded() => self.walker.footing.normal.normalize(),
            None => self.walker.axis(),
        };
        Moment {
            was_m,
            carried_m: self.ends_m(),
            left: 1.0,
        }
    }

    /// Changes carrier at the end of the tick, keeping the true velocity.
    pub fn board(&mut self, mover: &'a Mover) {
        let slip_mps = -self.velocity_of(&mover.end, &self.feet_m());
        self.relative_mps += slip_mps;
        self.walker.pace_mps += across(&slip_mps, &self.up);
        self.carrier = Some(mover);
    }

    fn finish(mut self) -> Walker {
        self.ease_eyes();
        let rides = matches!(
            self.walker.mode,
            Mode::Standing | Mode::Climbing | Mode::Embedded
        );
        let mut walker = Walker {
            feet_m: self.feet_m(),
            velocity_mps: self.relative_mps + self.carrier_mps(&self.feet_m()),
            carrier: match rides {
                true => self.carrier.map(|mover| mover.id),
                false => self.scene.surroundings.aboard,
            },
            ..self.walker
        };
        walker.rotation.renormalize_fast();
        walker
    }

    pub fn feet_m(&self) -> Vec3 {
        self.low_m - self.walker.axis() * self.settings.radius_m
    }

    pub fn ends_m(&self) -> [Vec3; 2] {
        let axis_m = self.walker.axis() * self.settings.axis_m(self.walker.stance);
        [self.low_m, self.low_m + axis_m]
    }

    /// The capsule with its skin.
    pub fn capsule(&self) -> Capsule {
        let [low_m, high_m] = self.ends_m();
        Capsule {
            low_m,
            high_m,
            radius_m: self.settings.clearance_m(),
        }
    }

    pub fn carrier_mps(&self, at_m: &Vec3) -> Vec3 {
        (self.carrier).map_or_else(Vec3::zeros, |mover| mover.end.velocity_at(at_m))
    }

    /// The velocity over the carrier of the point of `body` at `at_m`.
    pub fn velocity_of(&self, body: &Motion, at_m: &Vec3) -> Vec3 {
        body.velocity_at(at_m) - self.carrier_mps(at_m)
    }

    pub fn rides(&self, mover: u32) -> bool {
        self.carrier.is_some_and(|carrier| carrier.id == mover)
    }

    pub fn weightless(&self) -> bool {
        self.scene.surroundings.up.is_none()
    }

    pub fn walkable(&self, normal: &Vec3) -> bool {
        normal.dot(&self.up) >= self.level_cosine
    }

    /// The velocity over level ground that the input asks for.
    pub fn wish_mps(&self) -> Vec3 {
        let own = Vec3::new(self.input.walk.x, 0.0, self.input.walk.z);
        let upright = self.righting() * self.walker.rotation;
        across(&(upright * own), &self.up) * self.input.speed_mps
    }

    /// The shortest turn that stands the body along `up`. From upside down it is a forward roll.
    pub fn righting(&self) -> UnitQuaternion<f64> {
        let axis = self.walker.axis();
        let (sine, cosine) = (axis.cross(&self.up), axis.dot(&self.up));
        if cosine < -1.0 + 1e-9 {
            let right = self.walker.rotation * Vec3::x();
            return UnitQuaternion::from_scaled_axis(right * std::f64::consts::PI);
        }
        UnitQuaternion::new_normalize(nalgebra::Quaternion::from_parts(1.0 + cosine, sine))
    }

    /// Moves as far along `by_m` as the scene allows once every mover has arrived, and returns
    /// what stopped it, with the fraction of the move that it made.
    pub fn advance(&mut self, by_m: &Vec3) -> Option<(f64, Contact)> {
        let hit = (self.scene).sweep(&self.capsule(), by_m, &Moment::default(), |_| true);
        self.travel(by_m, &hit);
        hit
    }

    /// Makes and records a move that has been swept.
    pub fn travel(&mut self, by_m: &Vec3, hit: &Option<(f64, Contact)>) {
        let (from_m, by_m) = (self.feet_m(), by_m * hit.map_or(1.0, |hit| hit.0));
        self.low_m += by_m;
        self.record.sweeps.push(Sweep {
            from_m,
            to_m: from_m + by_m,
        });
        self.record.contacts.extend(hit.map(|hit| hit.1));
    }
}
