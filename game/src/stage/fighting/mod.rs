//! Puts fighting in the scene. It keeps models and the sway of the player's weapon, and nothing else:
//! what is on show belongs to the game's [`Effects`].

mod bodies;
mod brush;
mod bursts;
mod held;
mod shots;

use farhold_world::content::{Content, Key, ShotForm};
use farhold_world::sim::{Look, Party, View};
use nalgebra::Vector3;

use crate::fight::Effects;
use crate::play::Game;
use crate::render::{Camera, Renderer, Scene};
use crate::sight::{Subject, foes};
use bodies::Bodies;
pub use bodies::flushed;
pub use brush::{Brush, Kit, Spray};
pub use bursts::blast;
use held::{Hands, Held};
use shots::Shots;

/// What one frame is drawn from.
struct Frame<'a> {
    subject: &'a Subject<'a>,
    view: &'a View,
    content: &'a Content,
    effects: &'a Effects,
    camera: &'a Camera,
    renderer: &'a Renderer,
    in_head: bool,
    hand_scale: f64,
    /// What sparks fall by where the subject is.
    gravity_mps2: Vector3<f64>,
    /// The world time since the last frame.
    seconds: f64,
}

impl Frame<'_> {
    /// Whether `whom` dies in sparks and smoke.
    fn is_machine(&self, whom: Party) -> bool {
        if let Some((_, agent)) = foes::agent(whom, self.view) {
            return self
                .content
                .agent_kind(agent.kind)
                .is_some_and(|it| it.machine);
        }
        let seen = whom.thing().and_then(|id| self.view.get(id));
        seen.is_some_and(|it| !matches!(it.look, Look::Character(_)))
    }
}

pub struct Show {
    kit: Kit,
    bodies: Bodies,
    held: Held,
    shots: Shots,
    /// Filled afresh for each frame, as characters are posed.
    pub hands: Hands,
}

impl Show {
    pub fn new(renderer: &Renderer) -> Self {
        Self {
            kit: Kit::new(renderer),
            bodies: Bodies::default(),
            held: Held::new(renderer),
            shots: Shots::default(),
            hands: Hands::new(),
        }
    }

    /// The tint of `whom`, which flashes when they are hit.
    pub fn tint(game: &Game, whom: Party) -> [f32; 4] {
        let flash = game.effects.flash(whom);
        [1.0, 1.0 - 0.6 * flash, 1.0 - 0.6 * flash, 1.0]
    }

    /// How far above its aim the arm of `who` is, in the swing of a `weapon` that cuts or is thrown.
    pub fn lift_rad(game: &Game, who: Party, weapon: Option<Key>) -> f64 {
        let content = game.session().content();
        let shot = weapon.and_then(|it| content.shot(content.weapon(it)?.shot));
        let swings = shot.is_some_and(|it| matches!(it.form, ShotForm::Cut | ShotForm::Grenade));
        let since_s = game.effects.since_fired_s(who).filter(|_| swings);
        since_s.map_or(0.0, |it| 1.4 * (-6.0 * it).exp() * (14.0 * it).cos())
    }

    pub fn add(
        &mut self,
        scene: &mut Scene,
        game: &Game,
        camera: &Camera,
        renderer: &Renderer,
        seconds: f64,
    ) {
        let hands = std::mem::take(&mut self.hands);
        let Some(subject) = &game.subject() else {
            return;
        };
        let deck = subject
            .ride()
            .filter(|it| it.is_walkable() && subject.on_foot.is_some());
        let frame = Frame {
            subject,
            view: subject.view,
            content: game.session().content(),
            effects: &game.effects,
            camera,
            renderer,
            in_head: game.chase.in_head,
            hand_scale: game.chase.hand_scale,
            gravity_mps2: match deck {
                _ if !subject.is_in_space() => subject.body().gravity_at(&camera.position_m),
                Some(it) => {
                    it.seen.motion.rotation * Vector3::y() * -it.ship.hull.deck_gravity_mps2
                }
                None => Vector3::zeros(),
            },
            seconds,
        };
        let brush = &mut Brush {
            scene,
            kit: &self.kit,
        };
        self.bodies.add(brush, &frame);
        self.held.add(brush, &frame, &hands);
        self.shots.add(brush, &frame);
        bursts::add(brush, &frame, |who| {
            self.held.muzzles_m.get(&who.thing()?).copied()
        });
    }
}
