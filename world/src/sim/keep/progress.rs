//! A world's mods, research and objectives, to and from a save.

use std::collections::BTreeMap;

use crate::content::{Content, Inventory, Key, Knowledge};
use crate::input::Source;
use crate::save::owned;
use crate::sim::World;
use crate::sim::quest::Quest;

impl World {
    pub(super) fn describe_progress(&self) -> owned::Progress {
        let (mods, tiers) = (self.stage.content.mod_texts(), self.stage.knowledge.tiers());
        let quest = |Quest { done, gained, used }: &Quest| owned::Quest {
            done: done.iter().map(Key::to_string).collect(),
            gained: gained.describe(),
            used: used.describe(),
        };
        owned::Progress {
            costs: self.stage.costs,
            mods: mods
                .map(|(name, text)| (name.to_owned(), text.to_owned()))
                .collect(),
            tiers: tiers
                .iter()
                .map(|(name, tier)| (name.to_string(), *tier))
                .collect(),
            quest: self.quest.as_ref().map(quest),
        }
    }

    /// Mods that this release's tables no longer allow are left out, which loses no item.
    pub(super) fn restore_progress(&mut self, saved: &owned::Progress) -> Result<(), String> {
        let mods: Vec<Source> = saved
            .mods
            .iter()
            .map(|(name, text)| Source::new(name, text))
            .collect();
        let content = Content::modded(&mods).unwrap_or_default();
        let tiers = saved
            .tiers
            .iter()
            .map(|(name, tier)| Ok((Key::new(name)?, *tier)));
        let tiers: BTreeMap<Key, u8> = tiers.collect::<Result<_, String>>()?;
        let quest = |saved: &owned::Quest| -> Result<Quest, String> {
            Ok(Quest {
                done: saved
                    .done
                    .iter()
                    .map(|name| Key::new(name))
                    .collect::<Result<_, _>>()?,
                gained: Inventory::restore(&saved.gained)?,
                used: Inventory::restore(&saved.used)?,
            })
        };
        self.quest = saved.quest.as_ref().map(quest).transpose()?;
        self.stage.knowledge = Knowledge::new(tiers, &content);
        (self.stage.content, self.stage.costs, self.studying) = (content, saved.costs, true);
        Ok(())
    }
}
