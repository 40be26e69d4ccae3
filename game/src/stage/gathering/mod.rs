//! Puts gathering in the scene: the deposits, the tool in hand, and the work that drills do.

mod ground;
mod sparks;

use farhold_world::sim::{Drilling, Tool, Work};
use nalgebra::{Isometry3, Point3, Translation3, UnitQuaternion, Vector3};

use super::gathering::ground::Ground;
use super::gathering::sparks::{Sparks, Spray};
use crate::models::{AXIS_M, TIP_M, beam_colour, hand_tool, own_arm};
use crate::play::Game;
use crate::render::{Camera, Glow, Instance, Mesh, Renderer, Scene};
use crate::sight::{Subject, pose_of};
use crate::tools::contact_m;
use crate::tools::kind_of;

const TOOLS: [Tool; 3] = [Tool::Drill, Tool::Welder, Tool::Grinder];
/// Where someone sees their own grip, from their eyes.
const OWN_GRIP_M: Point3<f64> = Point3::new(0.3, -0.33, -0.62);
const SPIN_RADPS: f64 = 40.0;

pub struct Show {
    ground: Ground,
    sparks: Sparks,
    /// The body and the rotor of each of [`TOOLS`].
    tools: [[Mesh; 2]; 3],
    arm: Mesh,
    /// Where the subject's right hand is in this frame, from the camera.
    pub hand_m: Point3<f64>,
}

impl Show {
    pub fn new(renderer: &Renderer) -> Self {
        Self {
            ground: Ground::default(),
            sparks: Sparks::new(renderer),
            tools: TOOLS.map(|tool| hand_tool(tool).map(|data| renderer.upload(&data))),
            arm: renderer.upload(&own_arm()),
            hand_m: Point3::origin(),
        }
    }

    pub fn add(&mut self, scene: &mut Scene, game: &Game, camera: &Camera, renderer: &Renderer) {
        if let Some(subject) = game.subject() {
            self.ground.add(scene, game, &subject, camera, renderer);
            self.add_tool(scene, game, &subject, camera);
            self.add_drills(scene, game, &subject, camera);
        }
    }

    /// Adds the tool that somebody else holds at `grip`.
    pub fn add_anothers(&self, scene: &mut Scene, tool: Tool, grip: Isometry3<f64>) {
        for (_, [body, rotor]) in TOOLS.iter().zip(&self.tools).filter(|it| *it.0 == tool) {
            let axle = grip * Translation3::new(0.0, f64::from(AXIS_M), 0.0);
            (scene.instances).extend([Instance::new(body, grip), Instance::new(rotor, axle)]);
        }
    }

    fn add_tool(&self, scene: &mut Scene, game: &Game, subject: &Subject, camera: &Camera) {
        let (hands, time_s) = (&subject.view.hands, subject.view.time_s);
        let held = TOOLS.iter().zip(&self.tools);
        let Some((&tool, [body, rotor])) =
            held.into_iter().find(|it| Some(*it.0) == hands.wield.tool)
        else {
            return;
        };
        let aimed = hands.aimed.as_ref().filter(|_| hands.working);
        let contact = aimed.and_then(|it| Some(contact_m(it, subject)? - camera.position_m));
        let (in_head, eyes) = (game.chase.in_head, game.chase.shaken());
        let (grip_m, axes) = match subject.on_foot.filter(|_| !in_head) {
            Some(crew) => {
                let pitch = UnitQuaternion::new(Vector3::x() * crew.walker.pitch_rad);
                (self.hand_m, game.chase.body_rotation * pitch)
            }
            None => (eyes * OWN_GRIP_M - camera.position_m, eyes.rotation),
        };
        let ahead = match contact.filter(|_| !in_head) {
            Some(contact_m) => contact_m - grip_m,
            None => axes * Vector3::new(-0.07, 0.05, -1.0),
        };
        let shake_m = Vector3::new((time_s * 71.0).sin(), (time_s * 89.0).sin(), 0.0) * 0.003;
        let turn = UnitQuaternion::face_towards(&-ahead, &(axes * Vector3::y()));
        let grip = Isometry3::from_parts(grip_m.into(), turn)
            * Translation3::from(shake_m * f64::from(hands.working));
        let spin_rad = time_s * SPIN_RADPS * f64::from(hands.wield.trigger);
        let axle = grip * Isometry3::new(Vector3::y() * f64::from(AXIS_M), Vector3::z() * spin_rad);
        let arm = in_head.then_some((&self.arm, grip));
        let parts = [(body, grip), (rotor, axle)].into_iter().chain(arm);
        let share = if in_head { game.chase.hand_scale } else { 1.0 };
        (scene.instances).extend(parts.map(|(mesh, pose)| Instance::new(mesh, pose).nearer(share)));

        let (tip_m, heat) = (
            axle * Point3::new(0.0, 0.0, f64::from(-TIP_M)),
            beam_colour(tool),
        );
        scene.glows.extend(hands.wield.trigger.then_some(Glow {
            position_m: tip_m.coords,
            radius_m: 0.09,
            colour: heat,
            strength: 0.9,
        }));
        if let Some((aimed, contact_m)) = aimed.zip(contact) {
            let width_m = 0.014 + 0.005 * (time_s * 60.0).sin() as f32;
            (self.sparks).streak(scene, [tip_m.coords, contact_m.coords], width_m, heat);
            // Ore stands out from the mound that a drill meets, and would hide the heat.
            let proud_m = if tool == Tool::Drill { 0.3 } else { 0.0 };
            let back = (grip_m - contact_m).normalize();
            let spray = Spray {
                at_m: contact_m.coords + back * proud_m,
                back,
                gravity_mps2: felt_gravity_mps2(subject),
                heat,
                chips: match aimed.work {
                    Work::Ore { deposit, .. } => {
                        kind_of(game.session().content(), deposit.id).map(|it| it.1)
                    }
                    Work::Block { block, .. } if tool == Tool::Grinder => Some(block.paint.0),
                    _ => None,
                },
                size: 1.0,
            };
            self.sparks.spray(scene, &spray, time_s);
        }
    }

    fn add_drills(&self, scene: &mut Scene, game: &Game, subject: &Subject, camera: &Camera) {
        for vessel in subject.ships() {
            let systems = &vessel.ship.systems;
            let Drilling::Cutting(id) = systems.drilling else {
                continue;
            };
            let Some((deposit, pose)) = game
                .session()
                .deposits()
                .get(id)
                .zip(pose_of(id.host, subject))
            else {
                continue;
            };
            let heart_m = (pose * Point3::from(deposit.heart_m())).coords - camera.position_m;
            let radius_m = deposit.worn_radius_m(subject.view.taken.left(&deposit));
            for own_m in &systems.drill_heads_m {
                let head_m = vessel.at(*own_m).position_m - camera.position_m;
                let back = (head_m - heart_m).normalize();
                let spray = Spray {
                    at_m: heart_m + back * 0.85 * radius_m,
                    back,
                    gravity_mps2: felt_gravity_mps2(subject),
                    heat: beam_colour(Tool::Drill),
                    chips: kind_of(game.session().content(), id).map(|it| it.1),
                    size: 2.5,
                };
                self.sparks
                    .streak(scene, [head_m, spray.at_m], 0.06, spray.heat);
                self.sparks.spray(scene, &spray, subject.view.time_s);
            }
        }
    }
}

fn felt_gravity_mps2(subject: &Subject) -> Vector3<f64> {
    subject.body().gravity_at(&subject.seen.motion.position_m) * f64::from(!subject.is_in_space())
}
