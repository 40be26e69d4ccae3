//! Counted items: what a store holds, and what a recipe or a block takes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Key;

/// Some of one item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stack {
    /// Which item.
    pub item: Key,
    /// How many.
    pub count: u32,
}

/// How many there are of each item. Stacks follow from the counts, so they never need sorting.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<Key, u32>")]
pub struct Inventory(BTreeMap<Key, u32>);

impl From<BTreeMap<Key, u32>> for Inventory {
    fn from(mut counts: BTreeMap<Key, u32>) -> Self {
        counts.retain(|_, count| *count > 0);
        Self(counts)
    }
}

impl Inventory {
    /// How many there are of `item`.
    pub fn count(&self, item: Key) -> u32 {
        self.0.get(&item).copied().unwrap_or(0)
    }

    /// Whether there is nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// All of each item, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = Stack> + Clone {
        self.0.iter().map(|(&item, &count)| Stack { item, count })
    }

    /// What it has beyond `other`.
    #[must_use]
    pub fn less(&self, other: &Self) -> Self {
        let beyond = |stack: Stack| Stack {
            count: stack.count.saturating_sub(other.count(stack.item)),
            ..stack
        };
        self.iter().map(beyond).collect()
    }

    /// So many times as much.
    #[must_use]
    pub fn times(&self, times: u32) -> Self {
        self.scaled(|count| count.saturating_mul(times))
    }

    pub(crate) fn scaled(&self, scale: impl Fn(u32) -> u32) -> Self {
        let scaled = |stack: Stack| Stack {
            count: scale(stack.count),
            ..stack
        };
        self.iter().map(scaled).collect()
    }

    pub(crate) fn add(&mut self, Stack { item, count }: Stack) {
        if count > 0 {
            let own = self.0.entry(item).or_default();
            *own = own.saturating_add(count);
        }
    }

    /// Takes as much of `stack` as there is, and says how many that was.
    pub(crate) fn take(&mut self, Stack { item, count }: Stack) -> u32 {
        let Some(own) = self.0.get_mut(&item) else {
            return 0;
        };
        let taken = count.min(*own);
        *own -= taken;
        if *own == 0 {
            self.0.remove(&item);
        }
        taken
    }
}

impl Extend<Stack> for Inventory {
    fn extend<Stacks: IntoIterator<Item = Stack>>(&mut self, stacks: Stacks) {
        stacks.into_iter().for_each(|stack| self.add(stack));
    }
}

impl FromIterator<Stack> for Inventory {
    fn from_iter<Stacks: IntoIterator<Item = Stack>>(stacks: Stacks) -> Self {
        let mut all = Self::default();
        all.extend(stacks);
        all
    }
}
