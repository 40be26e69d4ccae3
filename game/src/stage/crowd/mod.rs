//! Draws crowds. An agent is one placing of a mesh that is shared by all of its kind in the same pose,
//! so ten thousand take a few hundred draws.

mod plans;
mod pose;

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};

use farhold_world::content::{AgentForm, AgentKind, Content, Key};
use farhold_world::sim::{Action, AgentId, AgentSeen, SiteId, View};
use nalgebra::{Isometry3, Point3, Translation3, Vector3};

use super::fighting::flushed;
use crate::models::agent;
use crate::render::{Camera, Glow, Instance, Mesh, Renderer, Scene};
pub use plans::ACTIONS;
use pose::{Bands, Pose};

const FLASH_S: f64 = 0.16;
const FALL_S: f64 = 0.4;
/// A corpse that the world has taken away sinks out of sight in this long.
const SINK_S: f64 = 0.8;
const DEAD: [f32; 4] = [0.4, 0.38, 0.38, 1.0];
/// More of its own heights away than this, an agent is under a pixel.
const SEEN_HEIGHTS: f64 = 900.0;

/// The meshes of one kind, in its own colour or in white.
type Poses = BTreeMap<(Pose, bool), Mesh>;

/// A corpse as it was last drawn, in the axes of its site.
struct Corpse {
    site: SiteId,
    lying: Isometry3<f64>,
    depth_m: Vector3<f64>,
    mesh: Mesh,
    seen_s: f64,
}

#[derive(Default)]
pub struct Show {
    corpses: BTreeMap<AgentId, Corpse>,
    meshes: BTreeMap<Key, Poses>,
    /// For each agent in view: its crowd, its place in that and its kind's, and how many of its own
    /// heights away it is.
    shown: Vec<([usize; 3], f64)>,
}

/// How a body lies, from its feet, this long after it died.
fn fallen(agent: &AgentSeen, kind: &AgentKind) -> Isometry3<f64> {
    let share = (agent.acted_s / FALL_S).min(1.0).powi(2);
    let (half_m, radius_m) = (kind.body.height.0 / 2.0, kind.body.visual_radius.0);
    let (turn_rad, rest_m) = match kind.form {
        AgentForm::Crawler => (Vector3::z() * PI, 0.25 * half_m),
        AgentForm::Biped | AgentForm::Brute => (Vector3::x() * FRAC_PI_2, 0.5 * radius_m),
        AgentForm::Frame => (Vector3::new(0.2, 0.0, 1.2), 0.5 * radius_m),
        _ => (Vector3::z() * FRAC_PI_2, 0.5 * radius_m),
    };
    Isometry3::new(
        Vector3::y() * (half_m + (rest_m - half_m) * share),
        turn_rad * share,
    ) * Translation3::new(0.0, -half_m, 0.0)
}

impl Show {
    /// Adds the crowds of `view`. With its plans, each agent has the colour of what it is doing.
    pub fn add(
        &mut self,
        scene: &mut Scene,
        (view, content): (&View, &Content),
        camera: &Camera,
        renderer: &Renderer,
    ) {
        let kinds: Vec<(Key, &AgentKind)> = content.agent_kinds().collect();
        let ahead = camera.rotation * -Vector3::z();
        let site =
            |index: usize| Translation3::from(-camera.position_m) * view.crowds[index].place.pose();
        self.shown.clear();
        for (index, crowd) in view.crowds.iter().enumerate() {
            let back = site(index).inverse();
            let (eye_m, ahead) = (back * Point3::origin(), back * ahead);
            let shown = crowd.agents.iter().enumerate().filter_map(|(place, it)| {
                let kind = kinds.iter().position(|kind| kind.0 == it.kind)?;
                let off = (it.position_m - eye_m.coords) / kinds[kind].1.body.height.0;
                // Those just behind the camera still cast shadows into view.
                (off.dot(&ahead) > -3.0 && off.norm() < SEEN_HEIGHTS)
                    .then(|| ([index, place, kind], off.norm()))
            });
            self.shown.extend(shown);
            plans::add(&mut scene.lines, crowd, &site(index));
        }
        let bands = Bands::of(&mut self.shown, renderer.model_detail());
        let sites: Vec<Isometry3<f64>> = (0..view.crowds.len()).map(site).collect();
        for &([index, place, kind], heights) in &self.shown {
            let (it, (key, kind)) = (&view.crowds[index].agents[place], kinds[kind]);
            let pose = Pose::of(it, kind, bands.detail(heights), view.time_s);
            let caster: Option<Mesh> = pose.caster(kind, self.shown.len()).map(|still| {
                let made =
                    || renderer.upload(&agent(kind, kind.colour.0, still.detail, still.stance()));
                let poses: &mut Poses = self.meshes.entry(key).or_default();
                poses.entry((still, false)).or_insert_with(made).clone()
            });
            let mesh = (self
                .meshes
                .entry(key)
                .or_default()
                .entry((pose, view.plans)))
            .or_insert_with(|| {
                let colour = if view.plans { [235; 3] } else { kind.colour.0 };
                renderer.upload(&agent(kind, colour, pose.detail, pose.stance()))
            });
            let (feet, is_dead) = (sites[index] * it.motion().pose(), it.action == Action::Dead);
            // A lone hunter is the one that a player must not miss in the dark.
            if kind.form == AgentForm::Hunter && !is_dead {
                scene.glows.push(Glow {
                    position_m: (feet * Point3::new(0.0, 0.9 * kind.body.height.0, 0.0)).coords,
                    radius_m: kind.body.height.0 as f32,
                    colour: [255, 84, 40],
                    strength: 0.35,
                });
            }
            if is_dead {
                let own = it.motion().pose();
                let corpse = Corpse {
                    site: view.crowds[index].site,
                    lying: own * fallen(it, kind),
                    depth_m: own * Vector3::y() * -2.5 * kind.body.visual_radius.0,
                    mesh: mesh.clone(),
                    seen_s: view.time_s,
                };
                self.corpses.insert(it.id, corpse);
            }
            let flash = (1.0 - it.hurt_s / FLASH_S).max(0.0) as f32;
            scene.instances.push(Instance {
                tint: match is_dead {
                    _ if view.plans => plans::tint(it.action),
                    true if flash == 0.0 => DEAD,
                    _ => flushed(flash),
                },
                caster,
                ..Instance::new(
                    mesh,
                    if is_dead {
                        feet * fallen(it, kind)
                    } else {
                        feet
                    },
                )
            });
        }
        self.corpses.retain(|_, corpse| {
            let share = (view.time_s - corpse.seen_s) / SINK_S;
            let index = view.crowds.iter().position(|it| it.site == corpse.site);
            let Some(index) = index.filter(|_| (0.0..1.0).contains(&share)) else {
                return false;
            };
            let pose = sites[index] * Translation3::from(corpse.depth_m * share) * corpse.lying;
            scene.instances.extend((share > 0.0).then(|| Instance {
                tint: DEAD,
                ..Instance::new(&corpse.mesh, pose)
            }));
            true
        });
    }
}
