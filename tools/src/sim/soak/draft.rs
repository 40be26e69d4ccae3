//! A scenario file in pieces, which can be dropped one by one to find those that a failure needs.

use std::fmt;

/// Passes over the pieces. Dropping one seldom frees another twice over.
const PASSES_MAX: usize = 3;

#[derive(Clone)]
pub struct Draft {
    pub name: String,
    pub seconds: f64,
    /// The `[site]` table, and a floor if the site has none.
    pub site: String,
    pub things: Vec<Thing>,
    pub orders: Vec<Order>,
}

#[derive(Clone)]
pub struct Thing {
    /// The name of its table, such as `ship`.
    pub table: &'static str,
    pub name: String,
    pub keys: String,
    /// The lowest that it may go, where the ground is only a box.
    pub floor_m: Option<f64>,
}

#[derive(Clone)]
pub struct Order {
    pub time_s: f64,
    pub who: String,
    pub keys: String,
}

impl Draft {
    /// The least of this draft, which fails at `time_s`, that still fails. `fails_at` plays a draft.
    pub fn reduced(mut self, time_s: f64, fails_at: impl Fn(&Self) -> Option<f64>) -> Self {
        self.end_after(time_s);
        for _ in 0..PASSES_MAX {
            let pieces = self.things.len() + self.orders.len();
            for piece in (0..self.things.len()).rev() {
                self.try_without(&fails_at, |draft| draft.drop_thing(piece));
            }
            for piece in (0..self.orders.len()).rev() {
                self.try_without(&fails_at, |draft| {
                    (piece < draft.orders.len()).then(|| draft.orders.remove(piece));
                });
            }
            if pieces == self.things.len() + self.orders.len() {
                break;
            }
        }
        self
    }

    fn try_without(&mut self, fails_at: impl Fn(&Self) -> Option<f64>, drop: impl Fn(&mut Self)) {
        let mut smaller = self.clone();
        drop(&mut smaller);
        if let Some(time_s) = fails_at(&smaller) {
            *self = smaller;
            self.end_after(time_s);
        }
    }

    /// Drops a thing with its orders. If another is aboard it, the draft no longer reads.
    fn drop_thing(&mut self, index: usize) {
        let name = self.things.remove(index).name;
        let quoted = format!("\"{name}\"");
        self.orders
            .retain(|order| order.who != name && !order.keys.contains(&quoted));
    }

    fn end_after(&mut self, time_s: f64) {
        self.seconds = self.seconds.min(time_s.floor() + 2.0);
        self.orders.retain(|order| order.time_s <= time_s);
    }
}

impl fmt::Display for Draft {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, seconds, site) = (&self.name, self.seconds, &self.site);
        writeln!(
            out,
            "name = \"{name}\"\nseconds = {seconds}\nwatch = true\n\n{site}"
        )?;
        for Thing {
            table, name, keys, ..
        } in &self.things
        {
            writeln!(out, "\n[[{table}]]\nname = \"{name}\"\n{keys}")?;
        }
        for Order { time_s, who, keys } in &self.orders {
            writeln!(out, "\n[[at]]\ntime = {time_s}\nwho = \"{who}\"\n{keys}")?;
        }
        for Thing { name, floor_m, .. } in &self.things {
            if let Some(floor_m) = floor_m {
                writeln!(out, "\n[[expect]]\nwho = \"{name}\"\nvalue = \"y\"")?;
                writeln!(out, "during = [0, {seconds}]\nmin = {floor_m}")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reduction_keeps_only_what_the_failure_needs() {
        let thing = |name: &str| Thing {
            table: "ship",
            name: name.to_owned(),
            keys: String::new(),
            floor_m: None,
        };
        let order = |time_s, who: &str, keys: &str| Order {
            time_s,
            who: who.to_owned(),
            keys: keys.to_owned(),
        };
        let draft = Draft {
            name: "draft".to_owned(),
            seconds: 20.0,
            site: String::new(),
            things: ["a", "b", "c"].map(thing).into(),
            orders: vec![
                order(1.0, "a", "assist = true"),
                order(2.0, "b", "target = \"c\""),
                order(3.0, "b", "lose_thruster = 1"),
                order(4.0, "b", "assist = true"),
                order(9.0, "b", "lose_thruster = 2"),
            ],
        };
        let fails_at = |draft: &Draft| {
            draft
                .to_string()
                .contains("lose_thruster = 1")
                .then_some(5.5)
        };
        let least = draft.reduced(5.5, fails_at);
        assert_eq!((least.things.len(), least.orders.len()), (1, 1), "{least}");
        assert_eq!((least.things[0].name.as_str(), least.seconds), ("b", 7.0));
    }
}
