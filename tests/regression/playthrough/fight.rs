//! How the scripted player arms itself, and shoots what is after it.

use farhold_world::sim::{Arm, Look, Party, View};
use nalgebra::UnitVector3;

use super::*;

impl Player {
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
