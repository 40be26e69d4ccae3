//! Crowds in saves and replays, on any number of threads, and in files that are wrong.

use farhold_world::save::{Container, Kind as FileKind};

use super::*;

/// Enough to be stepped on several threads, with walls falling and turrets firing.
const SIEGE: &str = r#"
seconds = 60
box = [{ centre = [0, -0.5, 0], size = [400, 1, 400] }]
ship = [
  { name = "keep", blueprint = "../blueprints/keep.toml", position = [0, 0, 0], on_ground = true, moor = "ground" },
  { name = "wall", blueprint = "../blueprints/curtain.toml", position = [0, 0, 0], on_ground = true, moor = "ground" },
]
[[host]]
name = "horde"
units = { swarmer = 600, archer = 30, wasp = 10, giant = 12, ballista = 2 }
ring = 28
besiege = "keep"
reinforce = true
[[host]]
name = "late"
units = { swarmer = 30 }
position = [80, 0, 0]
time = 9
lane = [[60, 0, 20], [40, 0, 0]]
besiege = "keep"
"#;

fn hashes(run: &mut Run, ticks: usize) -> Vec<u64> {
    let mut step = |_| {
        run.step();
        run.world().state_hash()
    };
    (0..ticks).map(&mut step).collect()
}

#[test]
fn siege_is_the_same_on_any_threads_after_a_load_and_in_a_replay() {
    let on = |threads: usize| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    };
    let mut run = scenario(SIEGE);
    let (mut twin, recorder) = (run.clone(), run.record());
    assert!(on(1).install(|| hashes(&mut run, 500)) == on(5).install(|| hashes(&mut twin, 500)));
    let (site, wall) = (
        run.world().sites().next().unwrap(),
        run.find("wall").unwrap(),
    );
    let tally = run.world().tally(site).unwrap();
    assert!(tally.killed > 10 && tally.attacking > 50, "{tally:?}");
    assert!(run.world().harm(wall).unwrap().iter().count() > 20);

    let save = Container::decode(FileKind::Save, &run.snapshot().encode().unwrap()).unwrap();
    let (mut exact, mut rebuilt) = (Run::load(&save).unwrap(), Run::rebuild(&save).unwrap());
    let living = |run: &Run| {
        let all = run
            .world()
            .agents(site)
            .filter(|it| it.action != Action::Dead);
        Vec::from_iter(all.map(|it| (it.id, it.kind, it.position_m.xz(), it.health)))
    };
    assert!(living(&rebuilt) == living(&run));
    assert!(hashes(&mut exact, 200) == hashes(&mut run, 200));
    hashes(&mut rebuilt, 200);
    let [kept, again] = [&run, &rebuilt].map(|it| it.world().tally(site).unwrap());
    assert!(
        kept.alive.abs_diff(again.alive) < 3 && kept.alive > 680 && again.attacking > 50,
        "{again:?}"
    );

    let mut replay =
        Run::replay(&Container::decode(FileKind::Replay, &recorder.encode().unwrap()).unwrap())
            .unwrap();
    assert_eq!(
        hashes(&mut replay, 700).last(),
        Some(&run.world().state_hash())
    );
}

#[test]
fn mod_changes_a_kind_under_a_game_and_a_wrong_one_is_refused() {
    let mut field = Field::new();
    let (swarmer, walker) = (
        field.add("swarmer", 0.0, 0.0),
        field.add("walker", 0.0, 9.0),
    );
    field.world.set_content(
        Content::modded(&[Source::new("fast.toml", "agent.swarmer.speed = 6")]).unwrap(),
    );
    field.send(swarmer, 100.0, 0.0);
    field.run(60);
    assert!(
        (field.see(swarmer).velocity_mps.x - 6.0).abs() < 1e-3
            && field.world.agent(walker).is_none()
    );
    for (text, fault) in [
        (
            "crowd.hard_cap = 1.1",
            "crowd.hard_cap: is 1.1, must be from 0.1 to 0.95",
        ),
        ("crowd.wake_m = nan", "crowd.wake_m"),
        ("agent.swarmer.weapon = \"claw\"", "claws"),
        (
            "agent.giant.spacing = 1",
            "agent.giant.spacing: is 1, must be from 2.4",
        ),
        ("agent.swarmer.weapon = \"cannon\"", "from 0.3 to 120"),
    ] {
        let error = Content::modded(&[Source::new("bad.toml", text)])
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("bad.toml") && error.contains(fault),
            "{error}"
        );
    }
}

#[test]
fn wrong_host_is_refused_with_its_key_and_cause() {
    let floor =
        "seconds = 1\nbox = [{ name = \"floor\", centre = [0, -0.5, 0], size = [40, 1, 40] }]";
    for (keys, fault) in [
        ("units = { swarmr = 3 }", "swarmer"),
        ("units = {}", "host[0].units: is empty"),
        ("units = { swarmer = 100001 }", "100000 agents"),
        ("units = { swarmer = 1 }\nbesiege = \"floor\"", "not a ship"),
        (
            "units = { swarmer = 1 }\nstand = true\ngo = [0, 0, 0]",
            "give one of",
        ),
        (
            "units = { swarmer = 1 }\nposition = [900, 0, 0]",
            "no ground",
        ),
        ("units = { swarmer = 1 }\n[site]\ncell = 3", "0.5, 1 or 2"),
        (
            "units = { swarmer = 1 }\n[[expect]]\nwho = \"h\"\nvalue = \"x\"\ntime = 1\nmin = 0",
            "is a host",
        ),
        (
            "units = { swarmer = 1 }\n[[at]]\nwho = \"h\"\ntime = 0\nwalk = 1",
            "is a host",
        ),
    ] {
        let source = Source::new(
            "bad.toml",
            &format!("{floor}\n[[host]]\nname = \"h\"\n{keys}"),
        );
        let error = Scenario::parse(&source)
            .and_then(|it| Run::new(&it))
            .err()
            .unwrap()
            .to_string();
        assert!(
            error.contains("bad.toml") && error.contains(fault),
            "{error}"
        );
    }
}
