//! What one builder can undo and redo. Each step is kept as the work that would reverse it.

use std::collections::VecDeque;
use std::sync::Arc;

use farhold_physics::rigid::Motion;
use farhold_physics::space::Frame;
use serde::{Deserialize, Serialize};

use super::{Build, Keel};
use crate::grid::Edit;
use crate::sim::EntityId;

/// The steps that a builder can take back.
const STEPS_MAX: usize = 1_000;

#[derive(Clone, Serialize, Deserialize)]
pub enum Step {
    Edit {
        ship: EntityId,
        edit: Arc<Edit>,
        /// Pieces whose blocks rejoin the ship.
        gather: Vec<EntityId>,
        /// The ids that the pieces which it cuts off had last time.
        cut: Vec<EntityId>,
        /// Whether it puts back blocks that touched nothing of the ship.
        floats: bool,
    },
    Found {
        /// The id that the grid had last time.
        was: EntityId,
        keel: Arc<Keel>,
        /// Where it stood. In orbit no place stays put, and the keel's pose is used.
        ground: Option<(Frame, Motion)>,
    },
}

impl Step {
    /// The ships that it changes.
    pub fn ships(&self) -> impl Iterator<Item = EntityId> {
        let (ship, gather) = match self {
            Self::Edit { ship, gather, .. } => (Some(ship), &gather[..]),
            Self::Found { .. } => (None, &[][..]),
        };
        ship.into_iter().chain(gather).copied()
    }
}

/// Why a builder's refit was made, which decides where its reverse is kept.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    Fresh,
    Undo,
    Redo,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct History {
    undo: VecDeque<Step>,
    redo: VecDeque<Step>,
}

impl History {
    /// The step that `build` would take, if it is an undo or a redo.
    pub fn next(&self, build: &Build) -> Option<&Step> {
        match build {
            Build::Undo => self.undo.back(),
            Build::Redo => self.redo.back(),
            _ => None,
        }
    }

    /// Forgets the step that an undo or a redo takes.
    pub fn pop(&mut self, purpose: Purpose) {
        match purpose {
            Purpose::Undo => self.undo.pop_back(),
            _ => self.redo.pop_back(),
        };
    }

    /// Keeps the reverse of a step that has landed.
    pub fn record(&mut self, purpose: Purpose, reverse: Step) {
        if purpose == Purpose::Undo {
            return self.redo.push_back(reverse);
        }
        if purpose == Purpose::Fresh {
            self.redo.clear();
        }
        if self.undo.len() == STEPS_MAX {
            self.undo.pop_front();
        }
        self.undo.push_back(reverse);
    }

    /// Follows a grid that has come back under a new id.
    pub fn rename(&mut self, old: EntityId, new: EntityId) {
        for step in self.undo.iter_mut().chain(&mut self.redo) {
            let (first, lists) = match step {
                Step::Edit {
                    ship, gather, cut, ..
                } => (ship, [&mut gather[..], &mut cut[..]]),
                Step::Found { was, .. } => (was, [&mut [][..], &mut [][..]]),
            };
            let ids = lists.into_iter().flatten().chain([first]);
            ids.filter(|id| **id == old).for_each(|id| *id = new);
        }
    }
}
