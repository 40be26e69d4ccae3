//! Whole raids on a hold, over the game's own ground.

use farhold_world::content::{Content, Difficulty};
use farhold_world::input::Source;
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::{Intent, Order, Session};

use super::*;
use crate::saves::state::saved;

/// The waits and the march are cut short, and the economy is as much quicker. The raids are the game's.
const BRISK: &str =
    "outpost = { distance_m = [300, 380], yield_per_s = 0.6, build_s = 2, research_s = 6 }
raids = { first_s = 5, interval_s = 20, warning_s = 2 }";

fn game(rounds: u32, mods: &str, x_m: f64) -> Run {
    let text = format!(
        "seconds = 3000\nsite = {{ kind = 'game', survival = true, raids = 'normal' }}
         [[ship]]\nname = 'fort'\nblueprint = 'blueprints/fort.toml'\nposition = [{x_m}, -0.8, 0]\non_ground = true
         moor = 'ground'\nholds = {{ rounds = {rounds} }}
         [[character]]\nname = 'ada'\naboard = 'fort'\nposition = [-1, 0.52, 1]"
    );
    let content = Content::modded(&[BRISK, mods].map(|it| Source::new("mod.toml", it))).unwrap();
    Run::new(
        &Scenario::parse(&Source::new("raid.toml", &text))
            .unwrap()
            .with_content(content),
    )
    .unwrap()
}

/// Plays until `done` has heard enough, and gives all the news.
fn play(run: &mut Run, done: impl Fn(&Run, &[News]) -> bool) -> Vec<News> {
    let mut heard = Vec::new();
    while !done(run, &heard) {
        assert!(!run.finished(), "{heard:?} {:?}", run.notices());
        for _ in 0..30 {
            run.step();
            heard.extend(news(run.events()));
        }
    }
    heard
}

fn has_refinery(run: &Run) -> bool {
    let (world, fort) = (run.world(), run.find("fort").unwrap());
    let mut blocks = world
        .hull(fort)
        .into_iter()
        .flat_map(|it| it.blueprint.as_ref().unwrap().blocks());
    blocks.any(|it| it.kind.name() == "refinery" && world.harm(fort).unwrap().works(it))
}

fn sizes(heard: &[News]) -> Vec<u32> {
    let each = heard.iter().filter_map(|it| match it {
        News::Announced { raiders, .. } => Some(*raiders),
        _ => None,
    });
    each.collect()
}

#[test]
fn sensible_defence_survives_the_first_three_raids() {
    let mut run = game(1_200, "", 0.0);
    let heard = play(&mut run, |_, heard| heard.len() >= 6);
    let repelled = |number| News::Ended {
        number,
        repelled: true,
    };
    assert_eq!([heard[1], heard[3], heard[5]], [1, 2, 3].map(repelled));
    assert!(sizes(&heard).is_sorted_by(|a, b| a < b), "{heard:?}");
    assert!(has_refinery(&run) && run.world().health(run.find("ada").unwrap()).unwrap().now > 0.0);
}

#[test]
fn no_defence_does_not_survive_the_first_three_raids() {
    let mut run = game(0, "", 0.0);
    let heard = play(&mut run, |run, heard| {
        heard.len() >= 6 || !has_refinery(run)
    });
    assert!(!has_refinery(&run), "{heard:?}");
}

#[test]
fn difficulty_sets_the_size_of_a_raid_and_peace_calls_it_off() {
    let firsts = [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard].map(|level| {
        let mut run = game(0, "", 0.0);
        let who = run.find("ada").unwrap();
        let choose = |level| {
            [Intent {
                who,
                order: Order::Difficulty(level),
            }]
        };
        run.advance(&choose(level));
        let first = sizes(&play(&mut run, |_, heard| !heard.is_empty()))[0];
        run.advance(&choose(Difficulty::Peaceful));
        let until = run.world().ticks() + 1_500;
        let heard = play(&mut run, |run, _| run.world().ticks() > until);
        assert_eq!(
            heard,
            [News::Ended {
                number: 1,
                repelled: false
            }]
        );
        first
    });
    assert!(firsts.is_sorted_by(|a, b| a < b), "{firsts:?}");
}

#[test]
fn raid_reaches_a_distant_hold_and_goes_on_after_a_save() {
    let mut run = game(1_200, "raids.first_strength = 6", 2_300.0);
    play(&mut run, |run, _| run.world().ticks() > 900);
    let (save, before) = (saved(&run), run.world().minds().outpost.unwrap());
    let [mut exact, rebuilt] = [Run::load(&save), Run::rebuild(&save)].map(Result::unwrap);
    assert!(before.raid.is_some() && run.world().sites().count() == 2);
    assert_eq!(rebuilt.world().minds().outpost.unwrap().raid, before.raid);
    for _ in 0..300 {
        exact.step();
        run.step();
        assert_eq!(exact.world().state_hash(), run.world().state_hash());
    }
    let mut world = rebuilt.world().clone();
    let mut heard = Vec::new();
    while heard.is_empty() {
        world.tick(&[]);
        heard = news(world.events());
    }
    assert_eq!(
        heard,
        [News::Ended {
            number: 1,
            repelled: true
        }]
    );
}
