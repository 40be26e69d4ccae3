//! The pack screen: items, making them, research and objectives, beside whatever store is open.
//!
//! It keeps no item of its own. Each frame it reads the stores afresh, and a click becomes an order.

pub mod feed;
pub mod layout;
mod offer;
pub mod pane;
pub mod screen;
#[cfg(test)]
mod tests;

use farhold_world::sim::{Handling, Order};

use crate::build::Builder;
use crate::input::{Action, Devices};
use crate::sight::Sight;
pub use feed::Feed;
use offer::Offer;
use screen::{Page, Screen};

#[derive(Default)]
pub struct Pack {
    /// What the world is to do on the next tick.
    pub orders: Vec<Order>,
    /// The store that the player looks at.
    offer: Option<Offer>,
    pub feed: Feed,
    pub screen: Option<Box<Screen>>,
}

impl Pack {
    pub fn is_open(&self) -> bool {
        self.screen.is_some()
    }

    /// What the key that boards would do with the store that the player looks at.
    pub fn offered(&self) -> Option<&str> {
        self.offer.as_ref()?.words.as_deref()
    }

    /// Closes the screen, and says whether it was open.
    pub fn close(&mut self) -> bool {
        self.screen.take().is_some()
    }

    /// Carries out a key press, and says whether that was all that it does. While the screen is open,
    /// the keys that move the player or fly the ship work as ever.
    pub fn press(&mut self, action: Action, sight: &Sight) -> bool {
        match (action, self.is_open()) {
            (Action::Pack | Action::Board | Action::Menu, true) => self.screen = None,
            (Action::Up | Action::Jetpack | Action::Pause | Action::Light, true) => return false,
            (_, true) => return sight.subject.on_foot.is_some() || action == Action::Blueprints,
            (Action::Pack, false) => {
                let beside = self.offer.as_ref().map(|offer| offer.holder);
                let beside = beside.or_else(|| offer::aboard(sight).first().copied());
                self.screen = Screen::open(sight, beside, Page::Pack);
            }
            (Action::Board, false) => match self.offer.as_ref().filter(|it| it.words.is_some()) {
                Some(offer) if offer.at_once => {
                    (self.orders).push(Order::Handle(Handling::Empty(offer.holder)));
                }
                Some(offer) => self.screen = Screen::open(sight, Some(offer.holder), Page::Beside),
                None => return false,
            },
            _ => return false,
        }
        true
    }

    /// Plays a frame. The `builder` knows what the player looks at, and where the pointer is.
    pub fn update(&mut self, sight: &Sight, builder: &Builder, devices: &Devices) {
        self.offer = Offer::seen(sight, builder.aimed());
        let pointer = builder.pointer;
        let orders = &mut self.orders;
        (self.screen).take_if(|it| !(it.refresh(sight) && it.work(devices, pointer, orders)));
    }
}
