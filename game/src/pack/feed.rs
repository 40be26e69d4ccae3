//! The last few things that the player gained, used, learnt or achieved.

use farhold_world::content::Key;
use farhold_world::sim::{EntityId, Event};

/// How long a line stays after it last changed, and how long an objective stays ticked.
pub const LINE_S: f64 = 4.0;
pub const TICKED_S: f64 = 2.5;
const LINES_MAX: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum News {
    Gained(Key),
    Used(Key),
    Researched(Key),
}

/// A piece of news. More of the same adds to it, so a drill makes one line and not a hundred.
#[derive(Debug)]
pub struct Line {
    pub news: News,
    pub count: u32,
    pub age_s: f64,
}

#[derive(Default)]
pub struct Feed {
    /// The oldest first.
    pub lines: Vec<Line>,
    /// The objective that has just been met, and how long ago.
    pub met: Option<(Key, f64)>,
}

impl Feed {
    /// Takes what concerns `who` from a tick's events.
    pub fn hear(&mut self, events: &[Event], who: EntityId) {
        for event in events {
            match *event {
                Event::Gained { who: own, stack } if own == who => {
                    self.add(News::Gained(stack.item), stack.count);
                }
                Event::Used { who: own, item } if own == who => self.add(News::Used(item), 1),
                Event::Researched { research } => self.add(News::Researched(research), 1),
                Event::Achieved { objective } => self.met = Some((objective, 0.0)),
                _ => {}
            }
        }
    }

    fn add(&mut self, news: News, count: u32) {
        let age_s = 0.0;
        match self.lines.iter_mut().find(|line| line.news == news) {
            Some(line) => (line.count, line.age_s) = (line.count.saturating_add(count), age_s),
            None => self.lines.push(Line { news, count, age_s }),
        }
        self.lines
            .drain(..self.lines.len().saturating_sub(LINES_MAX));
    }

    pub fn age(&mut self, seconds: f64) {
        self.lines.iter_mut().for_each(|line| line.age_s += seconds);
        self.lines.retain(|line| line.age_s < LINE_S);
        let met = self.met.map(|(key, age_s)| (key, age_s + seconds));
        self.met = met.filter(|(_, age_s)| *age_s < TICKED_S);
    }
}
