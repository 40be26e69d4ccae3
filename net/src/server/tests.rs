//! A server beside peers that keep to no rules.

use farhold_physics::TICK_S;
use farhold_world::input::Source;
use farhold_world::scenario::Scenario;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;
use crate::client::plug::Plug;
use crate::talk::{Edition, Request};
use crate::{Joining, Troop, Weather};

fn game() -> Run {
    let text = "seconds = 1\n[[box]]\ncentre = [0, -0.5, 0]\nsize = [99, 1, 99]\n[[character]]\nname = 'ada'\nposition = [0, 0, 0]";
    Run::new(&Scenario::parse(&Source::new("yard.toml", text)).unwrap()).unwrap()
}

fn request(name: &str) -> Request {
    Request {
        edition: Edition::of(&Default::default()),
        name: name.to_owned(),
        password: String::new(),
        key: "key".to_owned(),
    }
}

/// How the line of a peer ends that does `mischief` on each tick, if it ends. A bot plays on beside it.
fn outcome(ticks: u32, mut mischief: impl FnMut(u32, &mut Plug, &Link)) -> Option<Ending> {
    let (link, mut run) = (Link::new(Weather::default(), 1), game());
    let mut server = Server::over(&link, &run, Roster::default());
    let mut plug = Plug::over(&link);
    let mut troop = Troop::new(1, |it| Ok(Joining::over(&link, it, Default::default())));
    let mut ending = None;
    for tick in 0..ticks {
        server.tick(&mut run, &[]);
        troop.play(TICK_S);
        let line = plug.receive(TICK_S);
        let heard = std::iter::from_fn(|| plug.hear().transpose()).find_map(Result::err);
        ending = ending.or(heard).or(line.err());
        mischief(tick, &mut plug, &link);
        plug.send();
    }
    let report = troop.report();
    assert_eq!((report.joined, report.dropped), (1, 0));
    assert_eq!(server.guests.len(), 1 + usize::from(ending.is_none()));
    ending
}

#[test]
fn another_version_is_told_both_versions() {
    let ending = outcome(200, |tick, plug, _| {
        let mut request = request("ada");
        request.edition.release = "9.0.0".to_owned();
        if tick == 1 {
            plug.say(&Up::Join(request));
        }
    });
    let why = format!(
        "the server runs version {}, and you have version 9.0.0",
        env!("CARGO_PKG_VERSION")
    );
    assert_eq!(ending, Some(Ending::new(Cause::Edition, why)));
}

#[test]
fn peer_that_never_asks_to_join_is_put_out() {
    assert_eq!(outcome(500, |_, _, _| {}), None);
    assert_eq!(outcome(700, |_, _, _| {}).unwrap().cause, Cause::Line);
}

#[test]
fn malformed_oversized_or_flooding_peer_loses_only_its_own_line() {
    let after_joining = |channel: u8, bytes: usize, each_tick: usize| {
        let ending = outcome(300, |tick, plug, _| match tick {
            1 => plug.say(&Up::Join(request("ada"))),
            9.. => (0..each_tick).for_each(|_| _ = plug.post(channel, vec![0; bytes])),
            _ => {}
        });
        ending.map(|it| it.why)
    };
    let fleeting = wire::channel(Lane::Fleeting);
    assert!(
        after_joining(TALK, 9, 1)
            .unwrap()
            .contains("could not be read")
    );
    assert!(
        after_joining(fleeting, 20_000, 1)
            .unwrap()
            .contains("too long")
    );
    assert!(
        after_joining(wire::channel(Lane::Bulk), 300, 1)
            .unwrap()
            .contains("refused")
    );
    // These are sound, and all but the allowed few are dropped.
    assert_eq!(after_joining(fleeting, 4, 200), None);
}

#[test]
fn random_packets_harm_nobody_else() {
    for seed in 0..40 {
        let mut dice = Pcg64::seed_from_u64(seed);
        outcome(200, |tick, _, link| {
            // Small numbers, so that many get past renet's first checks.
            let noise = (0..dice.random_range(1..24)).map(|_| dice.random_range(0..5));
            link.send_up(1, Vec::from_iter((tick < 40).then(|| noise.collect())));
        });
    }
}
