//! Turns a view into the scene that the renderer draws, and keeps the models that this needs.

pub mod building;
pub mod crowd;
mod debris;
mod devices;
mod dust;
mod entry;
mod faults;
mod fighting;
mod gathering;
mod piles;
mod puffs;
mod ships;
mod sweeps;
mod works;

use std::collections::BTreeMap;

use farhold_physics::character::{Mode, Stance};
use farhold_physics::space::CelestialId;
use farhold_world::sim::{Condition, CrewSeen, EntityId, Look, Party, Seen};
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};

use self::building::Show;
use self::debris::Debris;
use self::devices::Devices;
use self::dust::Dust;
use self::fighting::{Brush, Kit};
use self::piles::Piles;
use self::puffs::Puffs;
use self::ships::Ships;
use crate::life;
use crate::models::{Astronaut, Gait, Posture, prop};
use crate::play::Game;
use crate::render::{Camera, Instance, Light, Mesh, Plume, Renderer, Scene};
use crate::sight::{Subject, Vessel};

/// A game that goes on begins with this many steps of dust and smoke already in the air. A new one
/// has had no time for them.
const WARM_STEPS: u32 = 20;
const WARM_STEP_S: f64 = 0.1;
const FLAME: [u8; 3] = [84, 160, 255];

pub struct Stage {
    scene: Scene,
    astronaut: Astronaut,
    ships: Ships,
    kit: Kit,
    debris: Debris,
    dust: Dust,
    puffs: Puffs,
    devices: Devices,
    piles: Piles,
    building: Show,
    gathering: gathering::Show,
    fighting: fighting::Show,
    crowds: crowd::Show,
    props: BTreeMap<EntityId, Mesh>,
    gaits: BTreeMap<EntityId, Gait>,
    /// The world time of the last frame, which animation follows so that it pauses and slows too.
    time_s: f64,
    body: Option<CelestialId>,
}

impl Stage {
    pub fn new(renderer: &Renderer) -> Self {
        Self {
            scene: Scene::default(),
            astronaut: Astronaut::new(renderer),
            ships: Ships::default(),
            kit: Kit::new(renderer),
            debris: Debris::new(renderer),
            dust: Dust::default(),
            puffs: Puffs::default(),
            devices: Devices::default(),
            piles: Piles::default(),
            building: Show::new(renderer),
            gathering: gathering::Show::new(renderer),
            fighting: fighting::Show::new(renderer),
            crowds: crowd::Show::default(),
            props: BTreeMap::new(),
            gaits: BTreeMap::new(),
            time_s: 0.0,
            body: None,
        }
    }

    /// The scene for this frame, with the physics' own lines if `sweeps` is set.
    pub fn set(
        &mut self,
        game: &Game,
        camera: &Camera,
        renderer: &Renderer,
        sweeps: bool,
    ) -> &Scene {
        let view = &game.views.now;
        // What hangs in the air belongs to one body's axes, and to one run of a scenario.
        let is_fresh =
            self.body.replace(view.body) != Some(view.body) || view.time_s < self.time_s - 0.1;
        if is_fresh {
            self.debris.clear();
            (self.dust, self.puffs) = Default::default();
        }
        let seconds =
            (view.time_s - std::mem::replace(&mut self.time_s, view.time_s)).clamp(0.0, 0.25);
        self.scene.clear();
        self.ships.follow(view, renderer);
        self.props.retain(|id, _| view.get(*id).is_some());
        self.gaits.retain(|id, _| view.get(*id).is_some());
        let followed = game.subject();
        let own = followed.as_ref().map(|subject| subject.seen.id);
        for seen in &view.things {
            let pose = Isometry3::from_parts(
                (seen.motion.position_m - camera.position_m).into(),
                seen.motion.rotation,
            );
            match &seen.look {
                Look::Form(form) => {
                    let made = || renderer.upload(&prop(form, seen.name.is_some()));
                    self.scene.instances.push(Instance::new(
                        self.props.entry(seen.id).or_insert_with(made),
                        pose,
                    ));
                }
                Look::Ship(ship) => {
                    // From inside a bare layout's box, there would be nothing to see but the box.
                    let inside = game.chase.in_head
                        && ship.hull.blueprint.is_none()
                        && followed
                            .as_ref()
                            .and_then(|subject| subject.vessel)
                            .is_some_and(|own| own.seen.id == seen.id);
                    self.ships
                        .add(&mut self.scene, Vessel { seen, ship }, pose, inside);
                }
                Look::Character(crew) => {
                    self.add_character(game, seen, crew, pose, own == Some(seen.id), seconds)
                }
                _ => {}
            }
        }
        self.add_corpses(game, camera);
        self.devices.add(&mut self.scene, view, camera, renderer);
        let content = game.session().content();
        self.piles
            .add(&mut self.scene, (view, content), camera, renderer);
        self.crowds
            .add(&mut self.scene, (view, content), camera, renderer);
        if let Some(subject) = followed.as_ref().filter(|_| camera.body == view.body) {
            let detail = renderer.model_detail();
            let steps = WARM_STEPS.min((view.time_s / WARM_STEP_S) as u32);
            for _ in (0..steps).filter(|_| is_fresh) {
                self.stir(&mut Scene::default(), subject, camera, WARM_STEP_S, detail);
            }
            let mut scene = std::mem::take(&mut self.scene);
            self.stir(&mut scene, subject, camera, seconds, detail);
            self.puffs.add(&mut scene, &camera.position_m);
            let brush = &mut Brush {
                scene: &mut scene,
                kit: &self.kit,
            };
            self.debris.add(brush, game, camera, seconds);
            self.scene = scene;
        }
        self.building.add(&mut self.scene, game, camera, renderer);
        self.gathering.add(&mut self.scene, game, camera, renderer);
        self.fighting
            .add(&mut self.scene, game, camera, renderer, seconds);
        if game.hands.light {
            self.scene.lights.extend(
                followed
                    .as_ref()
                    .map(|subject| headlamp(subject, game, camera)),
            );
        }
        if sweeps {
            sweeps::add(&mut self.scene.lines, &game.views, camera);
        }
        &self.scene
    }

    /// Moves dust and smoke on by `seconds`, and adds what ships do to the air and the ground.
    fn stir(
        &mut self,
        scene: &mut Scene,
        subject: &Subject,
        camera: &Camera,
        seconds: f64,
        detail: f64,
    ) {
        (self.puffs).advance(subject.body(), subject.view.time_s, seconds, detail);
        let brush = &mut Brush {
            scene,
            kit: &self.kit,
        };
        for vessel in subject.ships() {
            entry::add(brush, subject, vessel, camera);
            faults::add(brush, &mut self.puffs, subject, vessel, camera);
        }
        self.dust
            .raise(&mut self.puffs, subject, &camera.position_m);
    }

    /// A suit lies by each pack that was left on dying, once its wearer has woken somewhere else.
    fn add_corpses(&mut self, game: &Game, camera: &Camera) {
        let view = &game.views.now;
        for mut pose in life::corpses(view, &game.cosmos().system()[view.body]) {
            pose.translation.vector -= camera.position_m;
            let mut gait = Gait::default();
            gait.advance(Posture::Fallen, &Vector3::zeros(), 0.0);
            let parts = self.astronaut.parts(&gait, 0.0);
            (self.scene.instances)
                .extend(parts.map(|(mesh, part)| Instance::new(mesh, pose * part)));
        }
    }

    fn add_character(
        &mut self,
        game: &Game,
        seen: &Seen,
        crew: &CrewSeen,
        mut pose: Isometry3<f64>,
        own: bool,
        seconds: f64,
    ) {
        let Some(subject) = Subject::new(game.cosmos(), &game.views.now, seen.id) else {
            return;
        };
        let posture = match (subject.seat, crew.walker.mode(), crew.walker.stance) {
            // The seat of a bare layout is a point inside its box.
            (Some(seat), ..) if seat.eye_m == seat.position_m => return,
            (Some(seat), ..) => Posture::Seated((seat.eye_m - seat.position_m).norm()),
            _ if crew.condition != Condition::Up || crew.away => Posture::Fallen,
            (_, Mode::Swimming, _) => Posture::Swimming,
            (_, Mode::Climbing, _) => Posture::Climbing,
            (_, Mode::Floating | Mode::Flying, _) => Posture::Weightless,
            (_, _, Stance::Prone) => Posture::Prone,
            (_, _, Stance::Crouch) => Posture::Crouched,
            (_, Mode::Falling, _) => Posture::Airborne,
            _ => Posture::Upright,
        };
        if own {
            pose.rotation = game.chase.body_rotation;
        }
        let seated = subject.seat.is_some();
        let velocity_mps = if seated {
            Vector3::zeros()
        } else {
            seen.motion.rotation.inverse() * subject.velocity().0
        };
        let gait = self.gaits.entry(seen.id).or_default();
        let tool = crew
            .tool
            .filter(|_| !seated && crew.condition == Condition::Up);
        let has_tool = tool.is_some();
        let is_armed = crew.weapon.is_some() && !seated && crew.condition == Condition::Up;
        let (whom, pitch_rad) = (
            Party::Thing(seen.id),
            if seated { 0.0 } else { crew.walker.pitch_rad },
        );
        let lift_rad = fighting::Show::lift_rad(game, whom, crew.weapon);
        gait.pointing_rad = (has_tool || is_armed).then_some(pitch_rad + lift_rad);
        gait.advance(posture, &velocity_mps, seconds);
        let (tint, mut hand_m) = (fighting::Show::tint(game, whom), Point3::origin());
        for (mesh, part) in self.astronaut.parts(gait, pitch_rad) {
            hand_m = pose * part * Astronaut::HAND_M;
            let shadow_only = own && game.chase.in_head;
            self.scene.instances.push(Instance {
                shadow_only,
                tint,
                ..Instance::new(mesh, pose * part)
            });
        }
        if own {
            self.gathering.hand_m = hand_m;
        }
        let looking = pose.rotation * UnitQuaternion::new(Vector3::x() * pitch_rad);
        let grip = Isometry3::from_parts(hand_m.coords.into(), looking);
        if is_armed {
            self.fighting.hands.insert(seen.id, grip);
        } else if let Some(tool) = tool.filter(|_| !own) {
            self.gathering.add_anothers(&mut self.scene, tool, grip);
        }
        if !seated && crew.walker.mode() == Mode::Flying {
            self.scene.plumes.extend([-0.13, 0.13].map(|side_m| Plume {
                nozzle_m: (pose * Point3::new(side_m, 0.85, 0.25)).coords,
                direction: pose * Vector3::new(0.0, -0.96, 0.28),
                radius_m: 0.05,
                length_m: 0.5,
                throttle: 0.5,
                colour: FLAME,
            }));
        }
    }
}

/// The lamp on a helmet, or on a ship's nose.
fn headlamp(subject: &Subject, game: &Game, camera: &Camera) -> Light {
    let (position_m, beam, range_m) = match subject.vessel {
        Some(vessel) => {
            let (centre_m, size_m) = vessel.ship.hull.bounds;
            let nose = vessel.at(centre_m - Vector3::z() * (size_m.z / 2.0));
            (
                nose.position_m,
                nose.rotation * Vector3::new(0.0, -0.28, -0.96),
                160.0,
            )
        }
        None => {
            let brow_m = subject.seen.motion.pose() * Point3::new(0.0, 1.7, -0.25);
            (
                brow_m.coords,
                game.chase.pose.rotation * -Vector3::z(),
                40.0,
            )
        }
    };
    Light {
        position_m: position_m - camera.position_m,
        colour: [255, 246, 228],
        range_m,
        strength: 1.2,
        beam: Some(beam),
    }
}
