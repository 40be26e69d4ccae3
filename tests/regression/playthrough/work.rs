//! How the scripted player gathers, makes and builds.

use std::sync::Arc;

use farhold_world::grid::Edit;
use farhold_world::sim::{Build, Keel, Tool};

use super::*;
use crate::stores::stack;

impl Player {
    /// Picks or drills until its pack holds `count`.
    pub fn gather(&mut self, item: &str, count: u32) {
        while self.carries(item) < count {
            let me = self.me;
            let found = self.world().nearest(me, key(item)).unwrap();
            let (body, id) = (self.world().sample(me).unwrap().body, found.deposit.id);
            let heart = Motion::at(found.deposit.heart_m());
            let offset_m = |it: &Self| {
                it.world()
                    .motion_over(me, body)
                    .unwrap()
                    .relate(&heart)
                    .position_m
            };
            self.walk(found.deposit.radius_m + 1.5, offset_m);
            if found.deposit.is_plant {
                self.order(Order::Pick(id));
                continue;
            }
            let site_m = |it: &Self| it.feet().carry(&Motion::at(offset_m(it))).position_m;
            let is_gone = |it: &Self| it.world().taken().left(&found.deposit) == 0;
            self.work(Tool::Drill, site_m, |it| {
                it.carries(item) >= count || is_gone(it)
            });
        }
    }

    /// Eats its berries, for as long as it is hungry.
    pub fn eat(&mut self) {
        while self.carries("berries") > 0 && self.world().vitals(self.me).unwrap().food < 90.0 {
            self.order(Order::Handle(Handling::Use(key("berries"))));
        }
    }

    pub fn provision(&mut self) {
        self.gather("berries", 9);
        self.eat();
    }

    /// Leaves everything but its rifle, rounds and food in the refinery.
    pub fn stow(&mut self) {
        let kept = ["rifle", "rounds", "berries"].map(key);
        let goods = self.world().pack(self.me).unwrap().goods().clone();
        for stack in goods.iter().filter(|it| !kept.contains(&it.item)) {
            let (from, to) = (Holder::Pack, self.machine(REFINERY));
            self.order(Order::Handle(Handling::Move { from, to, stack }));
        }
    }

    /// Queues these batches, and waits for them.
    pub fn make(&mut self, at: Holder, batches: &[(&str, u32)]) {
        for &(recipe, count) in batches {
            let recipe = key(recipe);
            self.order(Order::Handle(Handling::Make { at, recipe, count }));
        }
        self.until(300.0, |it| {
            !it.world().holder(it.me, at).unwrap().store.has_work()
        });
    }

    pub fn study(&mut self, research: &str) {
        self.order(Order::Handle(Handling::Study(
            self.machine(LAB),
            key(research),
        )));
        let tier = self
            .world()
            .content()
            .research(key(research))
            .unwrap()
            .clone();
        self.until(300.0, |it| it.world().knowledge().has(&tier));
    }

    pub fn weld_lander(&mut self) {
        let lander = self.lander;
        let grid = self
            .world()
            .hull(lander)
            .unwrap()
            .blueprint
            .clone()
            .unwrap();
        let broken: Vec<_> = self.world().harm(lander).unwrap().iter().collect();
        assert!(!broken.is_empty());
        self.walk_to(self.point_of(lander, v(6.0, 0.0, -8.0)), 0.5);
        for (cell, _) in broken {
            let block = *grid.block_at(cell).unwrap();
            let side_m = block.cells.metres(grid.cell_m()).0 + v(0.45, 0.0, 0.0);
            self.walk_to(self.point_of(lander, side_m + v(2.5, 0.0, 0.0)), 0.3);
            let is_sound = |it: &Self| it.world().harm(lander).unwrap().of(&block) == 0.0;
            self.work(Tool::Welder, |it| it.point_of(lander, side_m), is_sound);
        }
        self.walk_to(self.point_of(lander, v(6.0, 0.0, -8.0)), 0.5);
    }

    /// Founds a grid with the site's axes, at a height over the ground that it stands on.
    pub fn found(
        &mut self,
        blueprint: Blueprint,
        at_m: Vector3<f64>,
        mooring: Mooring,
    ) -> EntityId {
        let origin = Motion::at(at_m + v(0.0, self.feet().position_m.y, 0.0));
        self.order(Order::Build(Build::Found(Arc::new(Keel {
            blueprint: Arc::new(blueprint),
            pose: self.feet().relate(&origin).pose(),
            mooring,
            name: None,
        }))));
        self.rest(2.0);
        let is_own = |id: &EntityId| self.world().side_of(*id) == Some(Side::Friend);
        self.world().entities().filter(is_own).last().unwrap()
    }

    pub fn extend_hold(&mut self, strokes: &str) {
        let (remove, place) = (Vec::new(), grid(strokes).blocks().to_vec());
        self.order(Order::Build(Build::Edit(
            self.hold,
            Arc::new(Edit { remove, place }),
        )));
        self.rest(0.2);
    }

    /// Carries ice to the refinery, and fuel from there to the lander.
    pub fn fuel_lander(&mut self, kg: f64) {
        let (refinery, tank) = (
            self.machine(REFINERY),
            Holder::Block(self.lander, [3, 1, -2]),
        );
        let shift = |from, to| {
            Order::Handle(Handling::Move {
                from,
                to,
                stack: stack("fuel", 10),
            })
        };
        while self.world().fuel_kg(self.lander).unwrap() < kg {
            self.gather("ice", 40);
            self.go_home();
            self.make(refinery, &[("fuel", 10)]);
            self.order(shift(refinery, Holder::Pack));
            self.walk_to(self.point_of(self.lander, v(6.0, 0.0, -8.0)), 0.5);
            self.walk_to(self.point_of(self.lander, v(5.5, 0.0, 0.0)), 0.5);
            self.order(shift(Holder::Pack, tank));
            self.walk_to(self.point_of(self.lander, v(6.0, 0.0, -8.0)), 0.5);
        }
    }
}
