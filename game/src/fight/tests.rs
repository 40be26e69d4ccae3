//! Fights by keys and mouse, with no window.

use farhold_physics::TICK_S;
use farhold_world::content::{Content, Key};
use farhold_world::input::Source;
use farhold_world::scenario::Scenario;
use farhold_world::sim::{
    Condition, EntityId, Event, Feedback, GunState, Look, Party, Seen, Session, Topic,
};
use macroquad::input::{KeyCode, MouseButton};
use nalgebra::{Point3, Vector2};

use super::effects::{BEGUN_MAX, DECAL_S, PLAYING_MAX};
use super::raids;
use crate::play::tests::{DECK, Player};
use crate::sight::{Subject, Target};

const DRONE: &str =
    "[[creature]]\nname = 'drone'\nkind = 'drone'\nposition = [3, 2.4, -9]\npassive = true\n";
const BARREL: &str =
    "[[clutter]]\nname = 'barrel'\nkind = 'barrel'\nposition = [-3, 0.46, -9]\nexplosive = true\n";

fn named<'a>(subject: &Subject<'a>, name: &str) -> Option<&'a Seen> {
    (subject.view.things.iter()).find(|it| it.name.as_deref() == Some(name))
}

fn is_dead(subject: &Subject, name: &str) -> bool {
    matches!(&named(subject, name).unwrap().look, Look::Creature(it) if it.remains.is_some())
}

impl Player {
    fn id(&self, name: &str) -> EntityId {
        named(&self.subject(), name).unwrap().id
    }

    fn weapon(&self) -> Option<String> {
        let arms = self.game.views.later.combat.arms.as_ref();
        arms?.weapon.map(|it| it.to_string())
    }

    fn face(&mut self, name: &str) {
        self.sight_on(|it| named(it, name).unwrap().motion.position_m.into());
    }

    fn idle(&mut self, seconds: f64) {
        (0..(seconds / TICK_S) as u32).for_each(|_| self.frame(Vector2::zeros(), TICK_S));
    }

    fn shoot_until(&mut self, done: impl Fn(&Subject) -> bool) {
        self.hold_button(MouseButton::Left);
        self.until(400, done);
        self.devices.release_all();
    }

    fn playing(&self, is_it: impl Fn(Topic) -> bool) -> usize {
        (self.game.effects.playing())
            .filter(|it| is_it(it.0.feedback.topic))
            .count()
    }

    /// The health bars, decals and flashes in use.
    fn pooled(&self) -> [usize; 3] {
        let effects = &self.game.effects;
        [
            effects.bars.iter().count(),
            effects.decals.iter().count(),
            effects.flashes.iter().count(),
        ]
    }

    /// Shoots the deck, and gives the impact.
    fn impact(&mut self) -> Feedback {
        self.sight_on(|_| Point3::new(0.0, 0.0, -6.0));
        self.pull_trigger(0.3);
        let mut cues = self.game.effects.playing().map(|it| it.0.feedback);
        cues.find(|it| matches!(it.topic, Topic::Impact { .. }))
            .unwrap()
    }

    /// Has the client hear `all` in one tick, and plays a frame.
    fn hear(&mut self, all: impl IntoIterator<Item = Feedback>) {
        let events: Vec<_> = all.into_iter().map(Event::Combat).collect();
        let mut effects = std::mem::take(&mut self.game.effects);
        let playing = effects.playing().count();
        effects.hear(&events, &self.game.views.later, &self.subject());
        assert_eq!(
            effects.playing().count(),
            playing,
            "it did not wait for the frame"
        );
        self.game.effects = effects;
        self.frame(Vector2::zeros(), TICK_S);
    }
}

fn armed(things: &str) -> Player {
    let mut player = Player::of(&format!("{DECK}{things}"));
    player.tap(KeyCode::J);
    player.idle(0.3);
    player
}

#[test]
fn effect_cap_drains_by_priority() {
    let mut player = armed("");
    let own = player.impact();
    let (mut other, mut broke) = (own, own);
    (other.by, broke.by, broke.topic) = (None, None, Topic::ShieldBroke);
    let is_impact = |it| matches!(it, Topic::Impact { .. });
    player.idle(1.0);
    assert_eq!(player.playing(|_| true), 0);

    // Others' impacts are held to their cooldown, which lets more through as time passes.
    player.hear(vec![other; 2_000]);
    let first = player.playing(is_impact);
    player.hear(vec![other; 2_000]);
    let second = player.playing(is_impact) - first;
    assert!(
        (20..30).contains(&first) && (1..4).contains(&second),
        "{first}, {second}"
    );

    // The player's own have none, and fill first a frame and then the pool.
    player.hear(vec![own; 2_000]);
    assert_eq!(player.playing(is_impact), first + second + BEGUN_MAX);
    (0..3).for_each(|_| player.hear(vec![own; 2_000]));
    assert_eq!(player.playing(is_impact), PLAYING_MAX);
    player.hear(vec![own; 2_000].into_iter().chain([broke]));
    (0..4).for_each(|_| player.hear(vec![own; 2_000]));
    assert_eq!(player.playing(|it| it == Topic::ShieldBroke), 1);
    assert_eq!(player.playing(|_| true), PLAYING_MAX);
}

#[test]
fn pooled_views_return_clean() {
    let other = DRONE
        .replace("name = 'drone'", "name = 'other'")
        .replace("[3,", "[7,");
    let mut player = armed(&format!("{DRONE}{other}"));
    let [drone, other] = ["drone", "other"].map(|name| Party::Thing(player.id(name)));
    let is_hurt = |name: &'static str| move |it: &Subject| matches!(&named(it, name).unwrap().look, Look::Creature(it) if it.health.now < it.health.full);
    player.face("drone");
    player.shoot_until(is_hurt("drone"));
    assert_eq!(player.pooled(), [1, 0, 1]);
    assert!(player.game.effects.flash(drone) > 0.5 && player.game.effects.flash(other) == 0.0);
    player.shoot_until(|it| is_dead(it, "drone"));
    assert_eq!(player.pooled()[0], 0, "a bar hangs over the corpse");
    player.idle(2.0);
    assert_eq!((player.pooled()[2], player.playing(|_| true)), (0, 0));

    // A mark stays for its time, and then leaves nothing.
    player.impact();
    assert!(player.pooled()[1] > 0);
    (0..(10.0 * DECAL_S) as u32 + 10).for_each(|_| player.frame(Vector2::zeros(), 0.1));
    assert_eq!(player.pooled(), [0; 3]);

    // The next bar starts from the health of its own drone, and not from where the last one ended.
    player.impact();
    player.face("other");
    player.shoot_until(is_hurt("other"));
    let bar = player.game.effects.bars.iter().next().unwrap();
    assert!(bar.whom == other && bar.lately > 0.95);
    assert!(player.pooled().iter().all(|count| *count > 0));
    player.tap(KeyCode::Backspace);
    assert_eq!((player.pooled(), player.playing(|_| true)), ([0; 3], 0));
}

#[test]
fn client_shows_a_blast_only_for_a_barrel_that_was_lit() {
    let is_blast = |it| matches!(it, Topic::Blast { .. });
    let mut player = armed(BARREL);
    let mut unlit = player.impact();
    (unlit.topic, unlit.whom) = (
        Topic::Blast { radius_m: 3.25 },
        Some(Party::Thing(player.id("barrel"))),
    );
    player.hear([unlit]);
    assert_eq!(
        (
            player.playing(is_blast),
            player.playing(|it| it == Topic::Broke)
        ),
        (0, 1)
    );

    let is_lit =
        |it: &Subject| matches!(named(it, "barrel").unwrap().look, Look::Clutter(it) if it.lit);
    player.face("barrel");
    player.shoot_until(is_lit);
    player.tap(KeyCode::Backspace);
    player.idle(1.0);
    assert_eq!(player.playing(|_| true), 0, "a fuse outlived its game");

    player.tap(KeyCode::J);
    player.face("barrel");
    player.shoot_until(is_lit);
    assert_eq!(player.playing(is_blast), 0);
    player.until(40, |it| named(it, "barrel").is_none());
    assert_eq!(player.playing(is_blast), 1);
}

#[test]
fn shared_keys_go_to_the_weapon_only_while_it_is_drawn() {
    let mut player = armed("");
    assert_eq!(player.weapon().unwrap(), "rifle");
    player.pull_trigger(0.3);
    player.tap(KeyCode::R);
    let arms = player.game.views.later.combat.arms.clone().unwrap();
    assert!(arms.reloading.is_some() && player.game.tools.held().is_none());
    player.tap(KeyCode::Key3);
    assert!(player.weapon().unwrap() == "bolt_thrower" && !player.game.builder.is_building());
    player.tap(KeyCode::U);
    assert!(player.weapon().is_none() && player.subject().view.hands.wield.tool.is_some());
    player.tap(KeyCode::J);
    assert!(player.weapon().unwrap() == "bolt_thrower" && player.game.tools.held().is_none());
    player.tap(KeyCode::J);
    player.tap(KeyCode::Key3);
    assert!(player.weapon().is_none() && player.game.builder.is_building());

    player.tap(KeyCode::Key0);
    player.hold(KeyCode::D);
    player.hold_button(MouseButton::Right);
    player.until(12, |it| it.velocity().0.x > 12.0);
}

#[test]
fn only_what_is_in_the_pack_is_drawn_and_a_corpse_is_looted() {
    let drone = DRONE.replace("[3, 2.4, -9]", "[0, 2.4, -3.5]");
    let game = |pack: &str| {
        Player::of(&format!(
            "site = {{ survival = true }}\n{DECK}{pack}\n{drone}"
        ))
    };
    let mut player = game("");
    player.tap(KeyCode::J);
    assert!(player.weapon().is_none() && player.game.notice.is_some());

    let mut player = game("holds = { bolt_thrower = 1, bolts = 3 }");
    player.tap(KeyCode::J);
    player.tap(KeyCode::Key2);
    assert_eq!(player.weapon().unwrap(), "bolt_thrower");
    player.face("drone");
    player.shoot_until(|it| is_dead(it, "drone"));
    player.idle(2.0);
    player.face("drone");
    assert!(player.game.pack.offered().unwrap().contains("Wire ×3"));
    player.tap(KeyCode::F);
    let pack = player.subject().on_foot.unwrap().pack.goods().clone();
    assert_eq!(
        ["wire", "bolts"].map(|it| pack.count(Key::new(it).unwrap())),
        [3, 2]
    );
}

#[test]
fn player_who_is_killed_in_creative_mode_wakes_again() {
    let drones = (0..6).map(|at| {
        format!(
            "[[creature]]\nkind = 'drone'\nposition = [{}, 2.4, -8]\n",
            2 * at - 5
        )
    });
    let mut player = armed(&drones.collect::<String>());
    let is =
        |wanted: fn(Condition) -> bool| move |it: &Subject| wanted(it.on_foot.unwrap().condition);
    player.hold_button(MouseButton::Left);
    player.until(1_200, is(|it| matches!(it, Condition::Downed { .. })));
    player.tap(KeyCode::Enter);
    player.until(1_200, |it| {
        matches!(it.on_foot.unwrap().condition, Condition::Dead { until_tick, .. } if until_tick < it.view.tick)
    });
    player.tap(KeyCode::Enter);
    player.until(5, is(|it| it == Condition::Up));
}

#[test]
fn pilot_locks_the_nearest_enemy_first_and_its_shells_and_smoke_keep_up() {
    let mut player = Player::of(
        "site = { kind = 'space' }
         character = [{ name = 'ada', seat = 'fighter' }]
         ship = [
           { name = 'fighter', blueprint = 'fighter', position = [0, 0, 0], velocity = [2000, 0, 0], assist = false },
           { name = 'lander', blueprint = 'lander', position = [0, 60, 0], velocity = [2000, 0, 0], assist = false },
           { name = 'raider', blueprint = 'raider', position = [0, 0, -300], velocity = [2000, 0, 0], assist = false, hostile = true },
         ]
         creature = [{ name = 'drone', kind = 'drone', position = [80, 0, -80], velocity = [2000, 0, 0], passive = true }]",
    );
    for name in ["drone", "raider"] {
        player.tap(KeyCode::T);
        assert_eq!(
            player.game.hands.chosen,
            Some(Target::Thing(player.id(name)))
        );
        assert_eq!(
            player.subject().view.combat.lead.unwrap().target,
            player.id(name)
        );
    }
    let guns = &player.subject().helm().unwrap().ship.guns;
    assert!(guns.iter().all(|it| it.state == GunState::Ready));
    let raider = player.id("raider");
    player.hold_button(MouseButton::Right);
    player.hold_button(MouseButton::Left);
    player.idle(0.9);
    assert!(player.playing(|it| matches!(it, Topic::Battered { .. })) > 0);
    let (subject, system) = (player.subject(), player.game.run().cosmos().system());
    let is_near = |spot, whom: EntityId, within_m: f64| {
        let at_m = subject.view.place(spot, system).unwrap().position_m;
        (at_m - subject.view.get(whom).unwrap().motion.position_m).norm() < within_m
    };
    let mut cues = player.game.effects.playing().map(|it| &it.0.feedback);
    assert!(
        cues.any(|it| matches!(it.topic, Topic::Impact { .. }) && is_near(&it.spot, raider, 10.0))
    );
    let first = &player.game.effects.trails.iter().next().unwrap().puffs[0].0;
    assert!(is_near(first, subject.seen.id, 10.0));
}

#[test]
fn raid_is_announced_and_counted_down() {
    let text = "name = 'test'\nseconds = 1\nsite = { kind = 'game', raids = 'normal' }
        character = [{ name = 'ada', position = [0, 0, 20], on_ground = true }]
        ship = [{ name = 'hold', blueprint = 'hold', position = [0, 0, 0], on_ground = true, moor = 'ground' }]";
    let scenario = Scenario::parse(&Source::new("test.toml", text)).unwrap();
    let content = Content::modded(&[Source::new("soon.toml", "raids.first_s = 1")]).unwrap();
    let mut player = Player::new(&scenario.with_content(content), false);
    assert_eq!(raids::state(&player.subject()), None);
    player.until(300, |it| raids::state(it).is_some());
    let (notice, _) = player.game.notice.clone().unwrap();
    assert!(notice.ends_with("raiders against the hold"), "{notice}");
    let state = raids::state(&player.subject()).unwrap();
    assert!(
        state.starts_with("Raid 1: ") && state.contains(" min "),
        "{state}"
    );
}
