//! One character in a real world, moved by intents alone.

use std::sync::Arc;

use farhold_physics::character::{Input, Walker};
use farhold_physics::rigid::Motion;
use farhold_physics::space::{Celestial, Gravity, UniversePoint};
use farhold_world::cosmos::Cosmos;
use farhold_world::grid::{Blueprint, Hull};
use farhold_world::sim::{
    EntityId, Event, Form, Intent, Kind, Look, Order, Place, Session, Spawn, View, World,
};

use super::yard::{Shape, Vec3};

pub const DECK: Gravity = Gravity::Uniform { mps2: 9.81 };

/// A site of one body at `offset_m`, with `shapes` as its scenery, moved by `shift_m`.
pub fn site(gravity: Gravity, offset_m: Vec3, shapes: &[Shape], shift_m: Vec3) -> World {
    let cosmos = Cosmos::lone(
        Celestial::new(gravity),
        UniversePoint::new(offset_m),
        20.0,
        30.0,
    );
    let mut world = World::new(Arc::new(cosmos), false);
    for shape in shapes {
        let (pose, kind) = match *shape {
            Shape::Cuboid(pose, size_m) => (pose, Kind::Fixed(Form::Box { size_m })),
            Shape::Ladder(pose, size_m) => (pose, Kind::Ladder { size_m }),
            _ => panic!("only boxes are made scenery"),
        };
        let motion = Motion {
            rotation: pose.rotation,
            ..Motion::at(pose.translation.vector + shift_m)
        };
        add(&mut world, kind, Place::Site(motion));
    }
    world
}

pub fn level(gravity: Gravity, shapes: &[Shape]) -> World {
    site(gravity, Vec3::zeros(), shapes, Vec3::zeros())
}

pub fn add(world: &mut World, kind: Kind, place: Place) -> EntityId {
    let spawn = Spawn {
        name: None,
        place,
        kind,
    };
    world.spawn(spawn).expect("it can be spawned")
}

pub fn ship_of(hull: Hull) -> Kind {
    Kind::Ship {
        hull: Arc::new(hull),
        assist: false,
    }
}

pub fn hull_of(blueprint: &str) -> Hull {
    Hull::new(&Blueprint::builtin(blueprint).expect("a built-in blueprint"))
}

pub fn at(position_m: [f64; 3]) -> Place {
    Place::Site(Motion::at(position_m.into()))
}

pub struct Outing {
    pub world: World,
    pub who: EntityId,
}

impl Outing {
    pub fn new(mut world: World, place: Place, heading_deg: f64) -> Self {
        let who = add(&mut world, Kind::Character { heading_deg }, place);
        Self { world, who }
    }

    /// Gives one order for one tick, and returns why it was refused.
    pub fn order(&mut self, order: Order) -> Result<(), String> {
        self.world.tick(&[Intent {
            who: self.who,
            order,
        }]);
        self.world.audit().expect("a sound world");
        self.world
            .events()
            .iter()
            .try_for_each(|event| match event {
                Event::Refused { why, .. } => Err(why.clone()),
                Event::Fault { cause } => panic!("{cause}"),
                _ => Ok(()),
            })
    }

    pub fn run(&mut self, input: &Input, ticks: u32) {
        for tick in 0..ticks {
            let input = if tick == 0 { *input } else { input.held() };
            self.order(Order::Walk(input))
                .expect("a walk is never refused");
        }
    }

    pub fn motion_of(&self, id: EntityId) -> Motion {
        self.world.sample(id).expect("it exists").motion
    }

    pub fn feet(&self) -> Motion {
        self.motion_of(self.who)
    }

    /// The feet in the grid axes of `ship`.
    pub fn feet_in(&self, ship: EntityId) -> Motion {
        let centre_m = self.world.hull(ship).expect("a ship").mass(1.0).centre_m;
        Motion::at(centre_m).carry(&self.motion_of(ship).relate(&self.feet()))
    }

    /// The walker as a client sees it.
    pub fn walker_of(&self, id: EntityId) -> Walker {
        let mut view = View::default();
        self.world.view(id, &mut view);
        match &view.get(id).expect("it is seen").look {
            Look::Character(crew) => crew.walker,
            _ => panic!("it is no character"),
        }
    }

    pub fn walker(&self) -> Walker {
        self.walker_of(self.who)
    }
}
