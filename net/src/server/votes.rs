//! Time warp, which runs only as fast as every player has asked for.

use farhold_world::sim::{Intent, Order, WARP_MAX, World};

use super::Server;

impl Server {
    /// Takes each order to warp out of `intents` as a vote, and puts in what all have agreed on.
    pub(super) fn count_votes(&mut self, intents: &mut Vec<Intent>, world: &World) {
        // A warp that the world has refused or ended has to be asked for again.
        if self.warp > 1 && world.warp() == 1 {
            self.settle_on(1);
        }
        for vote in intents.extract_if(.., |it| matches!(it.order, Order::Warp(_))) {
            let voter = self
                .company
                .players
                .iter_mut()
                .find(|it| it.who == vote.who);
            if let (Some(player), Order::Warp(rate)) = (voter, vote.order) {
                self.has_news |= player.warp != rate;
                player.warp = rate.clamp(1, WARP_MAX);
            }
        }
        let present = self.company.players.iter().filter(|it| it.present);
        let slowest = present.min_by_key(|it| it.warp).map(|it| (it.who, it.warp));
        let anyone = self.company.players.first().map(|it| (it.who, 1));
        if let Some((who, rate)) = slowest.or(anyone).filter(|it| it.1 != self.warp) {
            let order = Order::Warp(rate);
            intents.push(Intent { who, order });
            match rate < self.warp {
                true => self.settle_on(rate),
                false => self.warp = rate,
            }
        }
    }

    /// Drops every vote for more than `rate`.
    fn settle_on(&mut self, rate: u32) {
        (self.company.players.iter_mut()).for_each(|it| it.warp = it.warp.min(rate));
        (self.warp, self.has_news) = (rate, true);
    }
}
