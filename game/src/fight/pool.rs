//! A bounded store of things that are on show.

use std::collections::VecDeque;

/// At most `MOST` things, the oldest first. Each is made whole when it comes into use and is dropped
/// when it leaves, so nothing of one carries over to the next that takes its room.
pub struct Pool<T, const MOST: usize>(VecDeque<T>);

impl<T, const MOST: usize> Default for Pool<T, MOST> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T, const MOST: usize> Pool<T, MOST> {
    /// Adds `new`, in place of the oldest if there is no room.
    pub fn add(&mut self, new: T) {
        self.add_ranked(new, |_| 0);
    }

    /// Adds `new`. With no room it takes that of the oldest of the lowest `rank`, unless it ranks lower.
    pub fn add_ranked(&mut self, new: T, rank: impl Fn(&T) -> u8) -> bool {
        if self.0.len() >= MOST {
            let lowest = self
                .0
                .iter()
                .map(&rank)
                .min()
                .filter(|it| *it <= rank(&new));
            let mut is_due = lowest.is_some();
            self.release(|it| Some(rank(it)) == lowest && std::mem::take(&mut is_due));
        }
        let has_room = self.0.len() < MOST;
        self.0.extend(has_room.then_some(new));
        has_room
    }

    /// The one way out of use: for those that `is_over`, which may also bring the rest up to date.
    pub fn release(&mut self, mut is_over: impl FnMut(&mut T) -> bool) {
        self.0.retain_mut(|it| !is_over(it));
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.0.iter()
    }

    pub fn find(&mut self, is_it: impl Fn(&T) -> bool) -> Option<&mut T> {
        self.0.iter_mut().find(|it| is_it(it))
    }
}
