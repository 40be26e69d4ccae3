//! Turns a world into the owned part of a save, and rebuilds one from that alone.
//!
//! Live types are taken apart field by field here, so a new field does not compile until it is either
//! saved or passed over by name. What is passed over is worked out again within a tick or two.

mod body;
mod character;
mod hash;
mod progress;
mod ship;

use std::collections::BTreeSet;
use std::sync::Arc;

use farhold_physics::rigid::JointKind;
use farhold_physics::space::{Frame, FrameKind};

use super::assembly::build;
use super::combat::Combat;
use super::crew::Crew;
use super::region::Region;
use super::world::Stage;
use super::{EntityId, Form, Intent, Kind, Place, Taken, World};
use crate::cosmos::Cosmos;
use crate::save::owned::{self, Game};
pub(super) use body::restore as restore_body;
use ship::{Designs, Slipway};

impl World {
    /// All that is owned, once `pending` has been obeyed and the work in hand is done. It fails with
    /// the thing and the field that could not be loaded again.
    pub(crate) fn describe(&self, pending: &[Intent]) -> Result<Game, String> {
        let mut world = self.clone();
        world.wake_all();
        let mut game = world.as_owned();
        // First, since no work may be done on numbers that are not finite.
        owned::check(&game)?;
        let is_busy = world.is_building() || world.combat.has_hits() || !world.arrivals.is_empty();
        if is_busy || !pending.is_empty() {
            world.apply_intents(pending);
            world.settle_hits();
            world.land_arrivals(u64::MAX);
            world.finish_building();
            world.wake_all();
            game = world.as_owned();
            owned::check(&game)?;
        }
        Ok(game)
    }

    fn as_owned(&self) -> Game {
        let Self {
            stage,
            regions,
            ground,
            names,
            combat,
            sites,
            minds,
            named: _,
            regrouping: _,
            arrivals: _,
            yard: _,
            events: _,
            warp: _,
            studying: _,
            quest: _,
        } = self;
        let Stage {
            cosmos,
            survival,
            ticks,
            ladders: _,
            workers: _,
            costs: _,
            content: _,
            knowledge: _,
            deposits: _,
            taken,
        } = stage;
        let mut designs = Designs::default();
        let regions = regions
            .all()
            .map(|region| region.describe(cosmos, &mut designs));
        let regions = regions.collect();
        let scenery = ground.scenery().iter().map(|piece| piece.describe(stage));
        let named = (0..)
            .zip(names)
            .filter_map(|(id, name)| Some((id, name.as_ref()?.to_string())));
        Game {
            terrain: crate::terrain::VERSION,
            sky: cosmos.describe(),
            survival: *survival,
            ticks: *ticks,
            ids: names.len() as u32,
            names: named.collect(),
            hulls: designs.saved,
            scenery: scenery.collect(),
            regions,
            progress: self.describe_progress(),
            worked: taken.describe(cosmos),
            combat: combat.describe(stage),
            sites: sites.describe(cosmos),
            minds: minds.describe(),
        }
    }

    /// The world of a game that has passed [`owned::check`]. It fails with what makes no sense.
    pub(crate) fn restore(game: &Game) -> Result<Self, String> {
        let mut world = Self::new(Arc::new(Cosmos::restore(&game.sky)?), game.survival);
        world.stage.ticks = game.ticks;
        world.restore_progress(&game.progress)?;
        world.stage.taken = Taken::restore(&game.worked, &world.stage.cosmos)?;
        world.combat = Combat::restore(&game.combat, &world.stage)?;
        world.restore_names(game)?;
        let slipway = Slipway::new(&game.hulls, &world.stage)?;
        for scenery in &game.scenery {
            let placed = world.restore_scenery(scenery);
            placed.map_err(|cause| format!("{}: {cause}", game.called(scenery.id)))?;
        }
        for saved in &game.regions {
            let region = world.restore_region(saved, game, &slipway)?;
            world.regions.admit(region);
        }
        world.restore_sites(&game.sites)?;
        world.restore_minds(&game.minds)?;
        world.audit().map(|()| world)
    }

    fn restore_names(&mut self, game: &Game) -> Result<(), String> {
        let regions = game.regions.iter();
        let bodies = regions.clone().flat_map(|it| &it.bodies).map(|it| it.id);
        let characters = regions.flat_map(|it| &it.characters).map(|it| it.id);
        let scenery = game.scenery.iter().map(|it| it.id);
        let mut present: BTreeSet<u32> = BTreeSet::new();
        for id in bodies.chain(characters).chain(scenery) {
            if id >= game.ids || !present.insert(id) {
                return Err(format!("thing {id} is there twice, or was never made"));
            }
        }
        self.names.resize(game.ids as usize, None);
        for (id, name) in &game.names {
            let slot = self.names.get_mut(*id as usize);
            let name = slot
                .ok_or("a name belongs to nothing")?
                .insert(name.as_str().into());
            if present.contains(id) {
                self.named.insert(Arc::clone(name), EntityId(*id));
            }
        }
        Ok(())
    }

    pub(super) fn restore_scenery(&mut self, saved: &owned::Scenery) -> Result<(), String> {
        let kind = match Form::restore(&saved.form)? {
            Form::Box { size_m } if saved.ladder => Kind::Ladder { size_m },
            form => Kind::Fixed(form),
        };
        let (id, place) = (EntityId(saved.id), Place::Site(saved.place.live()));
        let placed =
            build(id, kind, &self.stage.content).and_then(|built| self.place(id, place, built));
        placed.map_err(|error| error.to_string())
    }

    fn restore_region(
        &mut self,
        saved: &owned::Region,
        game: &Game,
        slipway: &Slipway,
    ) -> Result<Region, String> {
        let (body, origin) = (
            self.stage.cosmos.require(&saved.body)?,
            saved.origin.live()?,
        );
        let mut region = self.regions.create(match saved.falling_mps {
            Some(velocity_mps) => Frame::orbit(body, origin, velocity_mps.into()),
            None => Frame::surface(body, origin),
        });
        region.standing.unsorted = true;
        let of = |id: u32| move |cause: String| format!("{}: {cause}", game.called(id));
        for saved in &saved.bodies {
            let (body, role) = body::restore(saved, slipway, &self.stage).map_err(of(saved.id))?;
            region.add_body(body, role);
        }
        for saved in &saved.characters {
            let crew = Crew::restore(saved, &region, &self.stage).map_err(of(saved.id))?;
            region.add_crew(crew);
        }
        for &owned::Joint { ids, point_m, ball } in &saved.joints {
            let kind = if ball {
                JointKind::Ball
            } else {
                JointKind::Fixed
            };
            if ids[0] == ids[1] || !region.arena.join(ids, point_m.into(), kind) {
                return Err(of(ids[0])("it is joined to nothing".to_owned()));
            }
        }
        match region.things.len() + region.crew.len() {
            0 => Err("a region is empty".to_owned()),
            _ => Ok(region),
        }
    }
}

impl Region {
    fn describe(&self, cosmos: &Cosmos, designs: &mut Designs) -> owned::Region {
        let Self {
            frame,
            arena,
            things,
            crew,
            id: _,
            held: _,
            standing: _,
            events: _,
            scratch: _,
            devices: _,
        } = self;
        let bodies = things.iter().zip(arena.bodies());
        let joints = arena
            .joint_points()
            .map(|(ids, point_m, kind)| owned::Joint {
                ids,
                point_m: point_m.into(),
                ball: kind == JointKind::Ball,
            });
        owned::Region {
            body: cosmos.name(frame.body()).to_owned(),
            origin: frame.origin().into(),
            falling_mps: (frame.kind() == FrameKind::Orbit).then(|| frame.velocity_mps().into()),
            bodies: bodies
                .map(|(thing, body)| body::describe(thing, body, cosmos, designs))
                .collect(),
            characters: crew.iter().map(|crew| crew.describe(self)).collect(),
            joints: joints.collect(),
        }
    }
}
