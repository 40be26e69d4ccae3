//! How the scripted player flies and drives.

use farhold_physics::flight::Controls;
use farhold_world::sim::{Deposit, Look, View};

use super::*;
use crate::driver;

impl Player {
    pub fn board_lander(&mut self) {
        self.walk_to(self.point_of(self.lander, v(0.0, 0.0, -7.5)), 0.5);
        self.order(Order::Board(self.lander));
    }

    pub fn step_out(&mut self) {
        self.order(Order::Leave);
        self.rest(2.0);
    }

    fn thrust(&mut self, thrust: Vector3<f64>) {
        self.order(Order::Helm(Controls {
            thrust,
            ..Controls::default()
        }));
    }

    pub fn hop(&mut self, height_m: f64) {
        self.thrust(v(0.0, 1.0, 0.0));
        self.until(20.0, |it| {
            it.world().sample(it.lander).unwrap().altitude_m > height_m
        });
        self.autopilot(flight::Order::Land);
    }

    pub fn autopilot(&mut self, order: flight::Order) {
        let (order, mut view) = (Some(order), View::default());
        self.order(Order::Helm(Controls {
            order,
            ..Controls::default()
        }));
        for _ in 0..1_500 {
            self.rest(1.0);
            self.run.view(self.me, &mut view);
            let Look::Ship(ship) = &view.get(self.lander).unwrap().look else {
                unreachable!();
            };
            if ship.report.progress.is_some_and(|it| it.phase.is_done()) {
                return println!("{order:?} left {:.0} kg of fuel", ship.fuel_kg);
            }
            assert!(ship.fuel_kg > 0.0, "it ran dry {}", self.whereabouts());
        }
        panic!("{order:?} was not flown {}", self.whereabouts());
    }

    /// Drives to a point, and parks with any `ore` that is there just ahead.
    pub fn drive(&mut self, rover: EntityId, site_m: Vector3<f64>, ore: Option<Deposit>) {
        let end_s = self.world().time_s() + 600.0;
        loop {
            assert!(
                self.world().time_s() < end_s,
                "it is bogged {}",
                self.whereabouts()
            );
            let offset_m = self.feet().relate(&Motion::at(site_m)).position_m;
            let Some(controls) = driver::steer(self.world(), rover, offset_m, ore) else {
                break;
            };
            self.order(Order::Helm(controls));
            self.rest(0.15);
        }
        self.thrust(Vector3::zeros());
        self.order(Order::Switch(Switch::Park, true));
        self.rest(2.0);
    }

    pub fn back_off(&mut self) {
        self.order(Order::Switch(Switch::Park, false));
        self.thrust(v(0.0, 0.0, 0.3));
        self.rest(4.0);
        self.thrust(v(0.0, -1.0, 0.0));
        self.rest(2.0);
    }
}
