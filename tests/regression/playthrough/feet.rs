//! How the scripted player gets about on foot and by jetpack.

use farhold_physics::character::Input;
use farhold_world::sim::{Order, Tool, Wield};
use nalgebra::Vector3;

use super::*;

impl Player {
    /// Walks to the ground that is now at a point of the site, which on the moon soon moves on.
    pub fn walk_to(&mut self, site_m: Vector3<f64>, near_m: f64) {
        let body = self.world().sample(self.me).unwrap().body;
        let feet = |it: &Self| it.world().motion_over(it.me, body).unwrap();
        let goal = feet(self).carry(&self.feet().relate(&Motion::at(site_m)));
        self.walk(near_m, |it| feet(it).relate(&goal).position_m);
    }

    /// Walks until a point, given in its own axes, is within `near_m`. When it makes no headway it
    /// goes sideways for a while, further each time.
    pub fn walk(&mut self, near_m: f64, offset_m: impl Fn(&Self) -> Vector3<f64>) {
        let (mut best_m, mut stuck, mut detours, mut aside) = (f64::MAX, 0, 0, 0);
        loop {
            let to_m = offset_m(self);
            let away_m = to_m.xz().norm();
            if away_m <= near_m {
                break;
            }
            stuck = if away_m < best_m - 0.2 || aside > 0 {
                0
            } else {
                stuck + 1
            };
            best_m = if stuck == 0 { away_m } else { best_m };
            if stuck > 40 {
                detours += 1;
                aside = 40 * detours;
                assert!(detours < 16, "it cannot get there {}", self.whereabouts());
            }
            let side = f64::from(detours % 2 * 2 - 1);
            self.order(Order::Walk(Input {
                walk: if aside > 0 {
                    v(side, 0.0, 0.3)
                } else {
                    -Vector3::z()
                },
                speed_mps: (1.0 + 2.0 * (away_m - near_m)).min(4.0),
                turn_rad: to_m.x.atan2(-to_m.z),
                ..Input::default()
            }));
            aside = 0.max(aside - 1);
        }
        self.order(Order::Walk(Input::default()));
        self.rest(0.3);
    }

    pub fn go_home(&mut self) {
        self.walk_to(self.point_of(self.hold, v(0.5, 0.0, -3.0)), 0.5);
    }

    /// Holds a tool on a point, given in its own axes, until `done`.
    pub fn work(
        &mut self,
        tool: Tool,
        site_m: impl Fn(&Self) -> Vector3<f64>,
        done: impl Fn(&Self) -> bool,
    ) {
        let end_s = self.world().time_s() + 90.0;
        while !done(self) {
            assert!(
                self.world().time_s() < end_s,
                "{tool:?} does nothing {}",
                self.whereabouts()
            );
            let aim = self.world().aim_at(self.me, &site_m(self)).unwrap();
            self.order(Order::Wield(Wield::new(Some(tool), true, aim)));
        }
        self.order(Order::Wield(Wield::default()));
    }

    /// Flies by jetpack until a point, given in its own axes, is within `near_m`, and stops.
    fn jet(&mut self, near_m: f64, offset_m: impl Fn(&Self) -> Vector3<f64>) {
        let still = Input {
            jetpack: true,
            dampers: true,
            ..Input::default()
        };
        let (end_s, mut last_m) = (self.world().time_s() + 200.0, offset_m(self));
        while last_m.norm() > near_m {
            assert!(
                self.world().time_s() < end_s,
                "it is adrift {}",
                self.whereabouts()
            );
            if self.world().ticks().is_multiple_of(10) && self.shoot_back(Order::Walk(still)) {
                last_m = offset_m(self);
            }
            let to_m = offset_m(self);
            let wanted_mps = to_m.normalize() * (0.5 + 0.4 * (to_m.norm() - near_m)).min(5.0);
            let lacking_mps = wanted_mps - (last_m - to_m) * 60.0;
            last_m = to_m;
            let walk = 0.3 * lacking_mps;
            self.order(Order::Walk(Input {
                walk,
                speed_mps: 4.0,
                dampers: false,
                ..still
            }));
        }
        self.order(Order::Walk(still));
        self.rest(1.0);
    }

    /// Flies its middle through these points of a ship's grid.
    fn jet_through(&mut self, ship: EntityId, points_m: &[Vector3<f64>]) {
        for point_m in points_m {
            self.jet(0.4, |it| {
                let point = Motion::at(it.point_of(ship, *point_m));
                it.feet().relate(&point).position_m - v(0.0, 0.9, 0.0)
            });
        }
    }

    /// Leaves the lander, which may be in the way, and gets clear of its nose.
    fn float_out(&mut self) {
        self.order(Order::Leave);
        self.jet_through(self.lander, &[v(-7.0, 0.0, -7.0)]);
    }

    fn float_in(&mut self) {
        self.jet_through(self.lander, &[v(-7.0, 0.0, -7.0), v(-3.0, 0.0, -6.0)]);
        self.order(Order::Board(self.lander));
    }

    pub fn spacewalk_for(&mut self, item: &str, count: u32) {
        let me = self.me;
        let ore = |it: &Self| it.world().nearest(me, key(item)).unwrap();
        self.float_out();
        self.jet(3.0, |it| ore(it).offset_m - v(0.0, 1.0, 0.0));
        self.work(
            Tool::Drill,
            |it| ore(it).site_m,
            |it| it.carries(item) >= count,
        );
        self.float_in();
    }

    /// Goes over the derelict, in by its hangar and along its spine, empties its container and returns.
    pub fn loot(&mut self, derelict: EntityId) {
        let mut way_m = [
            (45.0, 0.0),
            (45.0, -45.0),
            (0.0, -40.0),
            (0.0, -10.0),
            (0.0, 19.0),
        ]
        .map(|(y, z)| v(0.0, y, z));
        self.float_out();
        self.jet_through(derelict, &way_m);
        assert_eq!(self.has("data_core"), 0, "a wreck is emptied by hand");
        self.order(Order::Handle(Handling::Empty(Holder::Block(
            derelict,
            [-1, -1, 23],
        ))));
        way_m.reverse();
        self.jet_through(derelict, &way_m);
        self.float_in();
    }
}
