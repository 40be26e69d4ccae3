//! Replays: a world's exact state, the intents of each tick that followed, and the hash after each.
//!
//! What is recorded is what the world was given, a script's orders and all, so playing needs no
//! scenario. A recording is cut into reels, each with a start of its own, and only the last two are
//! kept.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::vec::IntoIter;

use serde::{Deserialize, Serialize};

use super::{Run, Summary};
use crate::save::{Container, Fault, Kind, codec, exact};
use crate::sim::{EntityId, Intent, World};

const PART: &str = "intents";
/// Ten minutes of play, or far less if every tick brings a large order.
const REEL_STEPS: usize = 36_000;
const REEL_BYTES: usize = 8 << 20;

/// A game's recording, which its clones share. It holds the last ten to twenty minutes.
#[derive(Clone)]
pub struct Recorder(Arc<Mutex<Reels>>);

struct Reels {
    earlier: Option<Reel>,
    current: Reel,
    steps_max: usize,
}

#[derive(Clone)]
struct Reel {
    start: Arc<Run>,
    /// A list of intents for each step that was begun.
    intents: Vec<u8>,
    begun: u64,
    /// The hash after each step that ended.
    hashes: Vec<u64>,
    last_tick: u64,
}

/// What comes before the intents.
#[derive(Serialize, Deserialize)]
struct Leader {
    player: Option<EntityId>,
    start_hash: u64,
    last_tick: u64,
    hashes: Vec<u64>,
}

/// How the playing of a replay stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playback {
    /// The tick at which it starts.
    pub first_tick: u64,
    /// The last tick that the recorded game finished.
    pub last_tick: u64,
    /// Whether the recorded game began one more and never finished it, as when it panics.
    pub cut_short: bool,
    /// The first tick so far whose state hash is not the recorded one.
    pub differs_at: Option<u64>,
    /// Whether every recorded intent has been given. From then on the game takes its player's.
    pub ended: bool,
}

/// What a run does about replays. A copy of a run neither records nor plays.
#[derive(Default)]
pub(crate) enum Tape {
    #[default]
    Off,
    Recording(Recorder),
    Playing(Box<Player>),
}

pub(crate) struct Player {
    intents: IntoIter<Vec<Intent>>,
    hashes: IntoIter<u64>,
    playback: Playback,
}

impl Clone for Tape {
    fn clone(&self) -> Self {
        Self::Off
    }
}

impl Reel {
    fn from(run: &Run) -> Self {
        Self {
            start: Arc::new(run.clone()),
            // Room for it all, so that no tick allocates.
            intents: Vec::with_capacity(2 * REEL_BYTES),
            begun: 0,
            hashes: Vec::with_capacity(REEL_STEPS),
            last_tick: run.world().ticks(),
        }
    }
}

impl Recorder {
    /// The parts of a replay that ends now. It may be called from any thread, and from a panic hook:
    /// the intents of a tick that is still running are the replay's last.
    pub fn pack(&self) -> Result<Container, Fault> {
        let reel = self.reels().joined();
        let (world, mut replay) = (reel.start.world(), Container::new(Kind::Replay));
        let leader = Leader {
            player: reel.start.player(),
            start_hash: world.state_hash(),
            last_tick: reel.last_tick,
            hashes: reel.hashes,
        };
        let mut intents = codec::encode(&(leader, reel.begun))?;
        intents.extend(reel.intents);
        let start = exact::seal(world, &intents)?;
        replay.put(Summary::PART, &Summary::of(&reel.start).encode()?);
        replay.put(PART, &intents);
        replay.put(
            exact::PART,
            &start.ok_or(Fault::TooLarge(exact::BYTES_MAX as u64))?,
        );
        Ok(replay)
    }

    /// The bytes of that replay.
    pub fn encode(&self) -> Result<Vec<u8>, Fault> {
        self.pack()?.encode()
    }

    /// No tick runs while this is held.
    fn reels(&self) -> MutexGuard<'_, Reels> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reels {
    fn joined(&self) -> Reel {
        let Some(mut whole) = self.earlier.clone() else {
            return self.current.clone();
        };
        whole.intents.extend(&self.current.intents);
        whole.hashes.extend(&self.current.hashes);
        whole.begun += self.current.begun;
        whole.last_tick = self.current.last_tick;
        whole
    }
}

impl Run {
    /// Records every tick from now on, in place of any recording or replay before.
    pub fn record(&mut self) -> Recorder {
        self.record_in_reels(REEL_STEPS)
    }

    pub(crate) fn record_in_reels(&mut self, steps_max: usize) -> Recorder {
        let reels = Reels {
            earlier: None,
            current: Reel::from(self),
            steps_max,
        };
        let recorder = Recorder(Arc::new(Mutex::new(reels)));
        self.tape = Tape::Recording(recorder.clone());
        recorder
    }

    /// The start of a replay. Each step then gives the recorded intents in place of any others.
    ///
    /// Another build's replay plays if its start reads as the same state, so that a bug can be
    /// followed through changes to the code.
    pub fn replay(replay: &Container) -> Result<Self, Fault> {
        let summary = Summary::read(replay)?;
        let (intents, start) = (replay.require(PART)?, replay.require(exact::PART)?);
        if !exact::is_sealed(&start, &intents) {
            return Err(Fault::Damaged(
                "its intents do not belong to its start".to_owned(),
            ));
        }
        let open = || {
            let (leader, steps): (Leader, Vec<Vec<Intent>>) = codec::decode(PART, &intents).ok()?;
            let world: World = exact::open_foreign(&start, &intents)?;
            (world.state_hash() == leader.start_hash).then_some((world, leader, steps))
        };
        let Ok(Some((world, leader, steps))) = catch_unwind(AssertUnwindSafe(open)) else {
            return Err(Fault::Refused(format!(
                "was recorded by build {} of release {}, whose state this build cannot read",
                summary.build.escape_debug(),
                summary.release.escape_debug()
            )));
        };
        let playback = Playback {
            first_tick: world.ticks(),
            last_tick: leader.last_tick,
            cut_short: steps.len() > leader.hashes.len(),
            differs_at: None,
            ended: steps.is_empty(),
        };
        let mut run = Self::unscripted(
            world,
            &summary.scenario,
            leader.player.map(EntityId::number),
        );
        let (intents, hashes) = (steps.into_iter(), leader.hashes.into_iter());
        run.tape = Tape::Playing(Box::new(Player {
            intents,
            hashes,
            playback,
        }));
        Ok(run)
    }

    /// How its replay stands, if it came from one.
    pub fn playback(&self) -> Option<Playback> {
        match &self.tape {
            Tape::Playing(player) => Some(player.playback),
            Tape::Off | Tape::Recording(_) => None,
        }
    }

    /// Drops what is recorded so far, after a change to the world that no intent made.
    pub(crate) fn restart_recording(&self) {
        if let Tape::Recording(recorder) = &self.tape {
            let (fresh, mut reels) = (Reel::from(self), recorder.reels());
            (reels.earlier, reels.current) = (None, fresh);
        }
    }

    /// Starts a new reel if the present one is full.
    pub(crate) fn change_reel(&self) {
        let Tape::Recording(recorder) = &self.tape else {
            return;
        };
        let reels = recorder.reels();
        let is_full = reels.current.hashes.len() >= reels.steps_max
            || reels.current.intents.len() >= REEL_BYTES;
        drop(reels);
        if is_full {
            let (fresh, mut reels) = (Reel::from(self), recorder.reels());
            reels.earlier = Some(std::mem::replace(&mut reels.current, fresh));
        }
    }
}

impl Tape {
    /// Ticks `world` with `intents`, and records that, or else with a replay's next.
    pub fn tick(&mut self, world: &mut World, intents: &[Intent]) {
        match self {
            Self::Off => world.tick(intents),
            Self::Recording(recorder) => {
                let mut reels = recorder.reels();
                let written = codec::append(&intents, &mut reels.current.intents);
                reels.current.begun += u64::from(written.is_ok());
                drop(reels);
                world.tick(intents);
                let (hash, mut reels) = (world.state_hash(), recorder.reels());
                reels.current.hashes.push(hash);
                reels.current.last_tick = world.ticks();
            }
            Self::Playing(player) => {
                let Some(recorded) = player.intents.next() else {
                    return world.tick(intents);
                };
                player.playback.ended = player.intents.len() == 0;
                world.tick(&recorded);
                if (player.hashes.next()).is_some_and(|hash| hash != world.state_hash()) {
                    player.playback.differs_at.get_or_insert(world.ticks());
                }
            }
        }
    }
}
