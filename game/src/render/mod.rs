//! All 3D drawing, and the only code that talks to miniquad.
//!
//! The game gives a camera, a time and a [`Scene`] of its own things, and this module adds the sky
//! and the ground. Positions reach the graphics card relative to the camera, and depth is
//! logarithmic, so one pass holds a cockpit dial and the moon. Nothing here affects the simulation.

mod canvas;
mod clouds;
mod effects;
mod globe;
mod gpu;
mod grain;
mod kit;
mod mesh;
mod painter;
mod patch;
mod plants;
mod programs;
mod quality;
mod scatter;
mod scene;
mod shadows;
mod shapes;
mod stream;
mod uniforms;
mod view;

use std::f64::consts::TAU;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use farhold_world::cosmos::Cosmos;
use nalgebra::{UnitQuaternion, Vector3};
use rayon::{ThreadPool, ThreadPoolBuilder};

pub use mesh::{Mesh, MeshData, Vertex};
pub use quality::Quality;
pub use scene::{Camera, Finish, Glow, Instance, Light, Line, Plume, Scene};

use clouds::{Puffs, Weather};
use effects::Effects;
use globe::Globe;
use gpu::{Context, with_context};
use kit::Kit;
use painter::{Batches, Painter, Screen};
use programs::Program;
use quality::Budget;
use scatter::{Models, Scatter};
use shadows::Shadows;
use stream::Pace;
use uniforms::Uniforms;
use view::View;

/// No view takes this long to build, on any machine that can draw it.
const SETTLING_MAX: Duration = Duration::from_secs(120);

/// Why nothing can be drawn.
#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("the graphics driver refused the {shader} shader; Farhold needs OpenGL 3.2: {cause}")]
    Shader { shader: String, cause: String },
    #[error("the threads that build the ground cannot start: {0}")]
    Workers(#[from] rayon::ThreadPoolBuildError),
}

/// What the last frame cost, and how the building of the ground stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Figures {
    pub patches_drawn: usize,
    pub patches_held: usize,
    pub patches_pending: usize,
    pub triangles: usize,
    pub draws: usize,
    pub megabytes: f64,
    pub worker_s: f64,
    /// The time that was spent in handing the frame to the graphics driver.
    pub driver_s: f64,
}

impl fmt::Display for Figures {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{}k triangles in {} draws; patches {} drawn, {} held, {} pending; {:.0} MB; workers {:.1} s",
            self.triangles / 1_000,
            self.draws,
            self.patches_drawn,
            self.patches_held,
            self.patches_pending,
            self.megabytes,
            self.worker_s,
        )
    }
}

/// What is drawn of one body.
struct Scenery {
    globe: Option<Globe>,
    scatter: Option<Scatter>,
    weather: Option<Weather>,
}

/// Draws a world into the window. It must stay on the window's thread.
pub struct Renderer {
    cosmos: Arc<Cosmos>,
    quality: Quality,
    kit: Kit,
    scenery: Vec<Scenery>,
    workers: Arc<ThreadPool>,
    screen: Screen,
    models: Models,
    puffs: Puffs,
    effects: Effects,
    batches: Batches,
    sun_turn: UnitQuaternion<f64>,
    /// The most that the load in progress has reported.
    loaded: f32,
    last_frame: Figures,
}

impl Renderer {
    /// Compiles the shaders. The window must be open.
    pub fn new(cosmos: Arc<Cosmos>, quality: Quality) -> Result<Self, RenderError> {
        let cores = std::thread::available_parallelism().map_or(2, usize::from);
        let workers = ThreadPoolBuilder::new()
            .num_threads((cores / 2).clamp(2, 6))
            .thread_name(|index| format!("ground-{index}"));
        let workers = Arc::new(workers.build()?);
        with_context(|context| {
            let budget = quality.budget(gpu::is_software(context));
            Ok(Self {
                scenery: scenery(&cosmos, budget, &workers),
                workers,
                cosmos,
                quality,
                kit: Kit::new(context, budget)?,
                screen: Screen::new(context),
                models: Models::new(context),
                puffs: Puffs::new(context),
                effects: Effects::new(context),
                batches: Batches::default(),
                sun_turn: UnitQuaternion::identity(),
                loaded: 0.0,
                last_frame: Figures::default(),
            })
        })
    }

    /// Draws another world from now on.
    pub fn set_cosmos(&mut self, cosmos: Arc<Cosmos>) {
        self.scenery = scenery(&cosmos, self.kit.budget, &self.workers);
        (self.cosmos, self.loaded) = (cosmos, 0.0);
    }

    /// Draws at another quality from now on, for which the ground is built anew. Meshes stay valid.
    pub fn set_quality(&mut self, quality: Quality) -> Result<(), RenderError> {
        if quality != self.quality {
            with_context(|context| {
                let budget: Budget = quality.budget(gpu::is_software(context));
                let kit: Kit = Kit::new(context, budget)?;
                std::mem::replace(&mut self.kit, kit).free(context);
                Ok::<(), RenderError>(())
            })?;
            self.quality = quality;
            self.set_cosmos(Arc::clone(&self.cosmos));
        }
        Ok(())
    }

    pub fn quality(&self) -> Quality {
        self.quality
    }

    /// Draws the sun where it will be after so many `hours` of a day of 24.
    pub fn turn_sun(&mut self, hours: f64) {
        self.sun_turn = UnitQuaternion::new(-Vector3::y() * TAU * hours / 24.0);
    }

    /// Puts a mesh of any size on the graphics card.
    pub fn upload(&self, data: &MeshData) -> Mesh {
        with_context(|context| Mesh::upload(context, data))
    }

    /// What the quality multiplies the distances by at which models give way to simpler ones.
    pub fn model_detail(&self) -> f64 {
        self.kit.budget.model_detail
    }

    /// Has a worker do something that a frame must not wait for.
    pub fn in_background(&self, work: impl FnOnce() + Send + 'static) {
        self.workers.spawn(work);
    }

    /// Builds the ground that `camera` needs for about as long as `within`, and gives the share of it
    /// that is ready. That never falls during one load, and is 1 only at its end.
    pub fn load(&mut self, camera: &Camera, time_s: f64, within: Duration) -> f32 {
        let (view, end): (View, Instant) = (self.view(camera, time_s), Instant::now() + within);
        loop {
            with_context(|context| self.stream(context, &view, Pace::Until(end)));
            if self.figures().patches_pending == 0 {
                self.loaded = 0.0;
                return 1.0;
            }
            if Instant::now() >= end {
                let globe: Option<&Globe> = self.scenery[camera.body.index()].globe.as_ref();
                let share: f64 = 0.95 * globe.map_or(1.0, Globe::readiness);
                self.loaded = self.loaded.max(share as f32);
                return self.loaded;
            }
        }
    }

    /// Waits until all the ground that `camera` needs is built.
    pub fn settle(&mut self, camera: &Camera, time_s: f64) {
        self.load(camera, time_s, SETTLING_MAX);
    }

    /// Fills the window with the world at `time_s`, and `scene` in it.
    pub fn draw(&mut self, camera: &Camera, time_s: f64, scene: &Scene) {
        with_context(|context| {
            self.kit.fit(context);
            let view: View = self.view(camera, time_s);
            self.stream(context, &view, Pace::Frame(self.kit.budget.building_share));
            self.gather(&view, scene);
            let started: Instant = Instant::now();
            self.paint(context, &view, scene);
            self.last_frame.driver_s = started.elapsed().as_secs_f64();
        });
    }

    fn view(&self, camera: &Camera, time_s: f64) -> View {
        let size_px: (u32, u32) = self.kit.canvas.picture.size_px;
        View::new(&self.cosmos, camera, time_s, size_px, &self.sun_turn)
    }

    /// The figures for the debug overlay.
    pub fn figures(&self) -> Figures {
        let mut figures = self.last_frame;
        for scenery in &self.scenery {
            scenery
                .globe
                .iter()
                .for_each(|globe| globe.count(&mut figures));
            scenery
                .scatter
                .iter()
                .for_each(|scatter| scatter.count(&mut figures));
        }
        figures
    }

    fn stream(&mut self, context: Context, view: &View, pace: Pace) {
        for (scenery, body) in self.scenery.iter_mut().zip(&view.bodies) {
            if let Some(globe) = &mut scenery.globe {
                globe.update(context, view, body, pace);
            }
            if let Some(scatter) = &mut scenery.scatter {
                scatter.update(body, pace);
            }
        }
    }

    /// Aims the shadow maps, and gives them the scene's casters.
    fn cast(&mut self, view: &View, scene: &Scene) {
        let solids = scene
            .instances
            .iter()
            .filter(|it| it.finish == Finish::Opaque);
        let looms = |it: &Instance| it.radius_m().powi(2) / (it.centre_m().norm() + 10.0);
        let anchor = solids.clone().max_by(|a, b| looms(a).total_cmp(&looms(b)));
        let shadows: &mut Shadows = &mut self.kit.shadows;
        shadows.aim(view, anchor.map_or(&Vector3::zeros(), Instance::centre_m));
        let mut cast = |mesh: &Mesh, it: &Instance| {
            shadows.cast(mesh, it.placing(it.tint), it.centre_m(), it.radius_m())
        };
        let Some(mut spare) = self.kit.budget.caster_triangles else {
            return solids.for_each(|it| _ = cast(it.caster(), it));
        };
        let mut solids: Vec<(f64, &Instance)> = solids
            .map(|it| (it.centre_m().norm() / it.radius_m().sqrt(), it))
            .collect();
        solids.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, instance) in solids {
            let bulk: &Mesh = instance.caster().bulk();
            if bulk.triangles() <= spare && cast(bulk, instance) {
                spare -= bulk.triangles();
            }
        }
    }

    /// Sorts every mesh of this frame into its batch.
    fn gather(&mut self, view: &View, scene: &Scene) {
        self.cast(view, scene);
        self.kit.overcast.aim(view.home(), self.kit.shadows.turn);
        if let Some(weather) = &self.scenery[view.camera.body.index()].weather {
            weather.shade(view, &self.screen.square, &mut self.kit.overcast);
        }
        self.batches.clear();
        // Each ghost is first drawn clear, which leaves only its depth.
        let ghosts = scene
            .instances
            .iter()
            .filter(|it| it.finish == Finish::Ghost);
        let tinted = scene.instances.iter().map(|it| (it, it.tint));
        for (instance, tint) in ghosts.map(|it| (it, [0.0; 4])).chain(tinted) {
            let program = match instance.finish {
                Finish::Opaque => Program::Opaque,
                Finish::Glass => Program::Glass,
                Finish::Ghost => Program::Ghost,
            };
            if !instance.shadow_only && view.shows(instance.centre_m(), instance.radius_m()) {
                let radius_px: f64 =
                    instance.radius_m() / instance.centre_m().norm() / view.pixel_rad;
                let mesh: &Mesh = instance.mesh.at_size(radius_px);
                self.batches.add(program, mesh, instance.placing(tint));
            }
        }
        for (scenery, body) in self.scenery.iter().zip(&view.bodies) {
            if let Some(scatter) = &scenery.scatter {
                scatter.place(
                    view,
                    body,
                    &self.models,
                    &mut self.batches,
                    &mut self.kit.shadows,
                );
            }
            if let Some(weather) = &scenery.weather {
                weather.place(view, body, &self.puffs, &mut self.batches);
            }
        }
        self.effects
            .place(&self.cosmos, view, scene, &mut self.batches);
    }

    fn paint(&mut self, context: Context, view: &View, scene: &Scene) {
        let painter = &mut Painter {
            context,
            uniforms: Uniforms::new(&self.cosmos, view, &scene.lights, self.kit.budget.lamps),
            programs: &self.kit.programs,
            screen: &self.screen,
            textures: [
                self.kit.grain,
                self.kit.shadows.texture,
                self.kit.overcast.map.texture,
            ],
            draws: 0,
            triangles: 0,
        };
        let draw_globes = |painter: &mut Painter, sea, indices| {
            for (scenery, body) in self.scenery.iter().zip(&view.bodies) {
                if let Some(globe) = &scenery.globe {
                    painter.uniforms.stand_on(&self.cosmos, body);
                    globe.draw(painter, body, sea, indices);
                }
            }
            painter.uniforms.stand_on(&self.cosmos, view.home());
        };
        self.kit.shadows.draw(painter);
        self.kit.overcast.draw(painter);
        self.kit.canvas.picture.begin(painter.context);
        self.batches
            .draw(painter, &[Program::Opaque, Program::Plant, Program::Cloud]);
        draw_globes(painter, false, &self.kit.ground_indices);
        // After all that is solid, so that only the sky that shows is shaded.
        self.batches
            .draw(painter, &[Program::Sky, Program::Stars, Program::Sun]);
        draw_globes(painter, true, &self.kit.sea_indices);
        for (scenery, body) in self.scenery.iter().zip(&view.bodies) {
            if scenery.weather.is_some() {
                painter.uniforms.stand_on(&self.cosmos, body);
                Weather::draw_veil(painter, view, body, &self.puffs);
            }
        }
        painter.uniforms.stand_on(&self.cosmos, view.home());
        self.batches.draw(
            painter,
            &[
                Program::Glass,
                Program::Smoke,
                Program::Plume,
                Program::Glow,
                Program::Ghost,
            ],
        );
        self.effects.draw_lines(painter, &scene.lines);
        painter.context.end_render_pass();
        self.kit.canvas.show(painter);
        gpu::write_depth(painter.context, true);
        (self.last_frame.draws, self.last_frame.triangles) = (painter.draws, painter.triangles);
    }
}

fn scenery(cosmos: &Cosmos, budget: Budget, workers: &Arc<ThreadPool>) -> Vec<Scenery> {
    let bodies = cosmos.system().iter();
    bodies
        .map(|(id, body)| {
            let (terrain, palette) = (cosmos.terrain(id), cosmos.palette(id));
            Scenery {
                globe: terrain
                    .map(|terrain| Globe::new(terrain, palette.is_none(), budget, workers)),
                scatter: terrain
                    .zip(palette)
                    .map(|(terrain, palette)| Scatter::new(terrain, *palette, budget, workers)),
                weather: body
                    .atmosphere
                    .map(|air| Weather::new(cosmos, id, &air, budget.model_detail)),
            }
        })
        .collect()
}
