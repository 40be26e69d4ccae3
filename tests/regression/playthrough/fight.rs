//! How the scripted player arms itself, shoots what is after it, and ends the outpost.

use std::sync::Arc;

use farhold_world::grid::{Block, Edit, Kind, Orientation};
use farhold_world::sim::{Arm, Build, Look, Party, Plan, View};
use nalgebra::UnitVector3;

use super::*;
use crate::combat::triggers;
use crate::stores::stack;

/// On the lander's roof.
const RACKS: [[i32; 3]; 2] = [[1, 4, -2], [-2, 4, -2]];

impl Player {
    /// Puts a loaded turret on each end of its hold.
    pub fn fortify(&mut self) {
        self.gather("iron_ore", 13);
        self.gather("copper_ore", 10);
        self.gather("quartz", 2);
        self.go_home();
        self.make(
            self.machine(REFINERY),
            &[("plate", 13), ("wire", 10), ("glass", 2)],
        );
        self.make(self.machine(FABRICATOR), &[("circuit", 4), ("rounds", 10)]);
        self.extend_hold(
            "{ kind = 'turret', at = [3, 2, 0] }, { kind = 'turret', at = [-2, 2, 0] }",
        );
        self.met("turret");
    }

    /// Makes a rifle and ten magazines.
    pub fn take_up_arms(&mut self) {
        self.gather("iron_ore", 20);
        self.gather("copper_ore", 16);
        self.gather("quartz", 1);
        let parts = [
            ("plate_by_hand", 20),
            ("wire_by_hand", 16),
            ("glass_by_hand", 1),
        ];
        self.make(Holder::Pack, &parts);
        self.make(Holder::Pack, &[("circuit", 1)]);
        self.make(Holder::Pack, &[("rifle", 1), ("rounds", 10)]);
        self.go_home();
    }

    /// Fits the lander with two racks, and fires their eight missiles from high over its hold.
    pub fn raze_the_outpost(&mut self) {
        self.stow();
        self.gather("iron_ore", 26);
        self.go_home();
        self.make(self.machine(REFINERY), &[("plate", 26)]);
        self.gather("ice", 32);
        self.go_home();
        self.make(self.machine(REFINERY), &[("fuel", 8)]);
        self.make(self.machine(FABRICATOR), &[("missile", 8)]);
        let rack = |cell| {
            Block::new(
                Kind::named("missile_rack").unwrap(),
                cell,
                Orientation::default(),
                0.5,
            )
        };
        let (remove, place) = (Vec::new(), RACKS.map(rack).to_vec());
        let shift = |from, to| {
            let stack = stack("missile", 4);
            Order::Handle(Handling::Move { from, to, stack })
        };
        let (lander, mut edit) = (self.lander, Some(Arc::new(Edit { remove, place })));
        for (cell, side) in RACKS.into_iter().zip([1.0, -1.0]) {
            self.go_home();
            self.order(shift(self.machine(FABRICATOR), Holder::Pack));
            for at_m in [v(6.0 * side, 0.0, -8.0), v(4.6 * side, 0.0, -0.3)] {
                self.walk_to(self.point_of(lander, at_m), 0.3);
            }
            if let Some(edit) = edit.take() {
                self.order(Order::Build(Build::Edit(lander, edit)));
                self.rest(0.3);
            }
            self.order(shift(Holder::Pack, Holder::Block(lander, cell)));
            self.walk_to(self.point_of(lander, v(6.0 * side, 0.0, -8.0)), 0.5);
        }
        self.board_lander();
        let (body, site) = self.world().cosmos().site();
        let position_m = site.carry(&Motion::at(v(0.0, 350.0, 0.0))).position_m;
        self.autopilot(flight::Order::Marker { body, position_m });
        self.order(Order::Target(self.world().find("outpost")));
        self.order(triggers(false, true));
        self.until(20.0, |it| {
            it.world().minds().outpost.unwrap().plan == Plan::Fallen
        });
        self.order(triggers(false, false));
        self.fly_home();
    }

    /// The nearest living creature that is after it, and that nothing hides.
    fn attacker(&self) -> Option<EntityId> {
        let (mut view, me) = (View::default(), Party::Thing(self.me));
        self.run.view(self.me, &mut view);
        let eye_m = self.feet().carry(&Motion::at(v(0.0, 1.65, 0.0))).position_m;
        let foes = view.things.iter().filter_map(|seen| {
            let to_m = self.world().sample(seen.id)?.motion.position_m - eye_m;
            let (way, away_m) = UnitVector3::new_and_get(to_m);
            let is_foe = matches!(&seen.look, Look::Creature(it) if it.target == Some(me));
            let first = is_foe.then(|| self.world().cast_ray(self.me, eye_m, way, away_m))??;
            (first.0 == Some(seen.id)).then_some((away_m, seen.id))
        });
        foes.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    /// Fires until no attacker is in sight, and says whether there was any.
    pub fn shoot_back(&mut self, stance: Order) -> bool {
        let (rifle, mut fought) = (key("rifle"), false);
        while let Some(foe) = (self.carries("rifle") > 0)
            .then(|| self.attacker())
            .flatten()
        {
            let aim = self.world().lead_for(self.me, rifle, Party::Thing(foe));
            let arm = Order::Arm(Arm::new(Some(rifle), true, aim.unwrap()));
            self.attempt(&[stance.clone(), arm]).unwrap();
            fought = true;
        }
        if fought {
            self.order(Order::Arm(Arm::default()));
        }
        fought
    }
}
