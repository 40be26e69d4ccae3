//! A game at one tick, on its way to a save and back.

use super::{Bookmark, Progress, Run, Scenario, Summary};
use crate::save::{Container, Fault, Kind, codec, exact, owned};
use crate::sim::World;

const BOOKMARK: &str = "scenario";

/// A copy of a game, which any thread may encode while the game goes on.
#[derive(Clone)]
pub struct Snapshot(Run);

impl Snapshot {
    /// The game in a few words.
    pub fn summary(&self) -> Summary {
        Summary::of(&self.0)
    }

    /// The parts of a save. A number that is not finite refuses it, naming the body and the field.
    pub fn pack(&self) -> Result<Container, Fault> {
        let (run, mut save) = (&self.0, Container::new(Kind::Save));
        let game = run.world().describe(run.pending());
        let owned = owned::encode(
            &game.map_err(|cause| Fault::Refused(format!("was not saved: {cause}")))?,
        )?;
        save.put(Summary::PART, &self.summary().encode()?);
        save.put(BOOKMARK, &codec::encode(&run.bookmark())?);
        save.put(owned::PART, &owned);
        if let Some(exact) = exact::seal(&(run.world(), run.progress()), &owned)? {
            save.put(exact::PART, &exact);
        }
        Ok(save)
    }

    /// The bytes of a save. It fails as [`pack`](Self::pack) does.
    pub fn encode(&self) -> Result<Vec<u8>, Fault> {
        self.pack()?.encode()
    }
}

impl Run {
    /// Copies the game. Hulls and shapes are shared with the copy, so this fits within a tick.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.clone())
    }

    /// Goes on from a save alone. Whatever its scenario had yet to order or expect is dropped.
    pub fn load(save: &Container) -> Result<Self, Fault> {
        let (world, progress, bookmark) = open(save)?;
        let mut run = Self::unscripted(world, &bookmark.name, bookmark.player);
        progress
            .into_iter()
            .for_each(|saved| run.keep_pending(saved));
        Ok(run)
    }

    /// As [`load`](Self::load), from what is owned alone, as any other build would.
    pub fn rebuild(save: &Container) -> Result<Self, Fault> {
        let mut lean = save.clone();
        lean.remove(exact::PART);
        Self::load(&lean)
    }

    /// Whether this build goes on from `save` bit for bit. Otherwise it rebuilds the game.
    pub fn loads_exactly(save: &Container) -> bool {
        let part = |name: &str| save.get(name).ok().flatten();
        let parts = part(exact::PART).zip(part(owned::PART));
        parts.is_some_and(|(live, owned)| exact::is_ours(&live) && exact::is_sealed(&live, &owned))
    }

    /// Goes on from a save of `scenario`, with its orders and expectations.
    pub fn resume(scenario: &Scenario, save: &Container) -> Result<Self, Fault> {
        let (world, progress, bookmark) = open(save)?;
        Self::rejoin(scenario, world, progress, &bookmark).map_err(Fault::Refused)
    }
}

/// The live state if this build sealed it, and otherwise a world rebuilt from what is owned.
fn open(save: &Container) -> Result<(World, Option<Progress>, Bookmark), Fault> {
    let bytes = save.require(owned::PART)?;
    let game = owned::decode(&bytes)?;
    let bookmark = codec::decode(BOOKMARK, &save.require(BOOKMARK)?)?;
    let exact = save.get(exact::PART)?;
    Ok(match exact.and_then(|exact| exact::open(&exact, &bytes)) {
        Some((world, progress)) => (world, Some(progress), bookmark),
        None => (
            World::restore(&game).map_err(Fault::Damaged)?,
            None,
            bookmark,
        ),
    })
}
