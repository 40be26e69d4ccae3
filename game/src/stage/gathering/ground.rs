//! Draws the ore and plants near the camera, in one call for each kind.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use farhold_world::content::Key;
use farhold_world::sim::{Deposit, Deposits, Host};
use nalgebra::{Isometry3, Point3, Vector3};

use crate::models::outcrop;
use crate::play::Game;
use crate::render::{Camera, Instance, Mesh, Renderer, Scene};
use crate::sight::{Subject, pose_of};
use crate::tools::kind_of;

/// Ore and plants have shrunk out of sight by these distances.
const ORE_M: f64 = 600.0;
const PLANT_M: f64 = 170.0;
/// Those on the ground are listed again when the camera has gone this far.
const STRIDE_M: f64 = 50.0;
/// The height of ore on an asteroid, where it is not solid, as a share of its height elsewhere.
const FLAT: f32 = 0.5;

#[derive(Default)]
pub struct Ground {
    meshes: BTreeMap<Key, Mesh>,
    /// What lies on the ground round where the camera was, and where that was.
    listed: Vec<Deposit>,
    listed_at: Option<(Host, Vector3<f64>)>,
    coming: Option<Receiver<Vec<Deposit>>>,
}

fn list(deposits: &Deposits, host: Host, eye_m: &Vector3<f64>) -> Vec<Deposit> {
    let mut found = Vec::new();
    deposits.near(host, eye_m, ORE_M + STRIDE_M, |it| found.push(it));
    found
}

impl Ground {
    pub fn add(
        &mut self,
        scene: &mut Scene,
        game: &Game,
        subject: &Subject,
        camera: &Camera,
        renderer: &Renderer,
    ) {
        let deposits = game.session().deposits();
        for host in deposits.hosts(subject.view.body) {
            let Some(mut pose) = pose_of(host, subject) else {
                continue;
            };
            pose.translation.vector -= camera.position_m;
            let eye_m = pose.inverse_transform_point(&Point3::origin()).coords;
            let on_rock = match host {
                Host::Ground(_) => {
                    if subject.altitude_m() < ORE_M + STRIDE_M {
                        self.follow(deposits, host, &eye_m, renderer);
                    }
                    None
                }
                _ => Some(list(deposits, host, &eye_m)),
            };
            let near = on_rock.as_ref().unwrap_or(&self.listed);
            for deposit in near.iter().filter(|it| it.id.host == host) {
                let range_m = if deposit.is_plant { PLANT_M } else { ORE_M };
                let grown = (5.0 - 5.0 * (deposit.foot_m - eye_m).norm() / range_m).min(1.0);
                let left = subject.view.taken.left(deposit);
                let Some((kind, colour)) = kind_of(game.session().content(), deposit.id) else {
                    continue;
                };
                if grown <= 0.0 || left == 0 {
                    continue;
                }
                let made = || renderer.upload(&outcrop(kind.shape, colour));
                let mesh = self.meshes.entry(deposit.id.kind).or_insert_with(made);
                let height = if on_rock.is_some() { FLAT } else { 1.0 };
                let size_m = (deposit.worn_radius_m(left) * grown) as f32;
                let place = Isometry3::from_parts(deposit.foot_m.into(), deposit.rotation);
                scene.instances.push(Instance {
                    scale: Vector3::new(1.0, height, 1.0) * size_m,
                    ..Instance::new(mesh, pose * place)
                });
            }
        }
    }

    /// Keeps the list up with a camera at `eye_m`. Only the first frame waits for it.
    fn follow(
        &mut self,
        deposits: &Arc<Deposits>,
        host: Host,
        eye_m: &Vector3<f64>,
        renderer: &Renderer,
    ) {
        if let Some(found) = self.coming.as_ref().and_then(|it| it.try_recv().ok()) {
            (self.listed, self.coming) = (found, None);
        }
        let is_near =
            |(on, at_m): (Host, Vector3<f64>)| on == host && (at_m - eye_m).norm() < STRIDE_M;
        if self.coming.is_some() || self.listed_at.is_some_and(is_near) {
            return;
        }
        if self.listed_at.replace((host, *eye_m)).is_none() {
            self.listed = list(deposits, host, eye_m);
            return;
        }
        let ((send, receive), deposits, eye_m) = (channel(), Arc::clone(deposits), *eye_m);
        self.coming = Some(receive);
        // Nobody is left to tell if the game has closed meanwhile.
        renderer.in_background(move || drop(send.send(list(&deposits, host, &eye_m))));
    }
}
