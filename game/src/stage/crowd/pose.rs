//! Which of its kind's meshes an agent is drawn with.

use farhold_world::content::{AgentForm, AgentKind};
use farhold_world::sim::{Action, AgentSeen};

use crate::models::{Detail, Stance};

/// For full and for plain detail: within how many of its own heights an agent has it, and the most who do.
const BANDS: [(f64, usize); 2] = [(30.0, 300), (110.0, 2_500)];
/// The swings of the legs between standing and full pace.
const EFFORTS: u8 = 3;
const BLOW_S: f64 = 0.7;
const WINGS_HZ: f64 = 9.0;
/// In a crowd of more than this, those under this height cast shadows that do not move their legs.
const THRONG: (usize, f64) = (40, 3.0);

/// How many of its own heights away an agent loses full and plain detail.
pub struct Bands([f64; 2]);

impl Bands {
    /// Draws the bands in until they hold no more than they may of `shown`, which it reorders. Both their
    /// widths and their counts are multiplied by `detail`.
    pub fn of<T>(shown: &mut [(T, f64)], detail: f64) -> Self {
        let bands =
            BANDS.map(|(heights, most)| (heights * detail, (most as f64 * detail) as usize));
        Self(bands.map(|(heights, most)| {
            match shown.len() > most {
                true => heights.min(
                    shown
                        .select_nth_unstable_by(most, |a, b| a.1.total_cmp(&b.1))
                        .1
                        .1,
                ),
                false => heights,
            }
        }))
    }

    pub fn detail(&self, heights: f64) -> Detail {
        match self.0.map(|limit| heights < limit) {
            [true, _] => Detail::Full,
            [_, true] => Detail::Plain,
            _ => Detail::Speck,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Deed {
    /// A frame of a cycle, and one of the efforts.
    Walk(u8, u8),
    Blow(u8),
    Dead,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pose {
    pub detail: Detail,
    deed: Deed,
}

/// The frames in a cycle of the legs. A blow has half as many.
fn frames(detail: Detail) -> f64 {
    if detail == Detail::Full { 24.0 } else { 8.0 }
}

impl Pose {
    /// Its legs go by its smoothed speed, and not by the shoves of its neighbours.
    pub fn of(agent: &AgentSeen, kind: &AgentKind, detail: Detail, time_s: f64) -> Self {
        let frame = |share: f64| (share.rem_euclid(1.0) * frames(detail)) as u8;
        let pace = (agent.gait_mps / kind.speed.0).clamp(0.0, 1.0);
        let effort = ((1.6 * pace).sqrt() * f64::from(EFFORTS)).min(EFFORTS.into()) as u8;
        let deed = match kind.form {
            _ if detail == Detail::Speck => Deed::Walk(0, 0),
            _ if agent.action == Action::Dead => Deed::Dead,
            _ if agent.acted_s < BLOW_S => Deed::Blow(frame(agent.acted_s / BLOW_S) / 2),
            AgentForm::Flyer => Deed::Walk(frame(time_s * WINGS_HZ + agent.stride) / 2 * 2, 0),
            AgentForm::Frame => Deed::Walk(frame(agent.stride), 0),
            _ if effort == 0 => Deed::Walk(0, 0),
            _ => Deed::Walk(frame(agent.stride), effort),
        };
        Self { detail, deed }
    }

    /// The one pose that casts the shadows of its kind, if it is lost among so many `shown`.
    pub fn caster(self, kind: &AgentKind, shown: usize) -> Option<Self> {
        let is_lost: bool = shown > THRONG.0 && kind.body.height.0 < THRONG.1;
        (is_lost && self.detail != Detail::Speck).then_some(Self {
            detail: Detail::Plain,
            deed: Deed::Walk(0, 0),
        })
    }

    pub fn stance(self) -> Stance {
        let (share, still) = (
            |frame: u8| f32::from(frame) / frames(self.detail) as f32,
            Stance::default(),
        );
        match self.deed {
            Deed::Walk(frame, effort) => Stance {
                stride: share(frame),
                effort: f32::from(effort) / f32::from(EFFORTS),
                ..still
            },
            Deed::Blow(frame) => Stance {
                blow: Some(share(2 * frame)),
                ..still
            },
            Deed::Dead => Stance {
                dead: true,
                ..still
            },
        }
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::models::agent;
    use crate::play::tests::{DECK, Player};

    #[test]
    fn ten_thousand_close_by_stay_within_a_budget_of_triangles() {
        let player = Player::of(DECK);
        let mut shown: Vec<_> = (0..10_000)
            .map(|it| ((), f64::from(it * 7_919 % 10_000) / 400.0))
            .collect();
        let bands = Bands::of(&mut shown, 1.0);
        let count = |detail| {
            shown
                .iter()
                .filter(|it| bands.detail(it.1) == detail)
                .count()
        };
        let counts = [Detail::Full, Detail::Plain, Detail::Speck].map(|it| (it, count(it)));
        assert_eq!(counts.map(|it| it.1), [300, 2_200, 7_500]);
        assert_eq!(bands.detail(0.7), Detail::Full);
        let kinds = player.game.session().content().agent_kinds();
        for (name, kind) in kinds.filter(|it| it.1.body.frame.is_empty()) {
            let triangles =
                |detail| agent(kind, [9; 3], detail, Stance::default()).indices.len() / 3;
            let sum: usize = counts.iter().map(|it| it.1 * triangles(it.0)).sum();
            assert!((100_000..700_000).contains(&sum), "{name}: {sum}");
        }
    }

    #[test]
    fn legs_follow_the_smoothed_speed_and_not_a_shove() {
        let mut player = Player::of(&format!(
            "{DECK}[[host]]\nname = 'one'\nunits = {{ swarmer = 1 }}\nposition = [0, 0, -18]"
        ));
        player.until(60, |it| !it.view.crowds.is_empty());
        let mut seen = player.subject().view.crowds[0].agents[0];
        let kind = player
            .game
            .session()
            .content()
            .agent_kind(seen.kind)
            .unwrap();
        let stance = |seen: &AgentSeen| Pose::of(seen, kind, Detail::Full, 0.0).stance();
        (
            seen.gait_mps,
            seen.velocity_mps.x,
            seen.stride,
            seen.acted_s,
        ) = (0.05, 3.0, 0.5, 9.0);
        assert_eq!((stance(&seen).effort, stance(&seen).stride), (0.0, 0.0));
        (seen.gait_mps, seen.velocity_mps.x) = (kind.speed.0, 0.0);
        assert_eq!((stance(&seen).effort, stance(&seen).stride), (1.0, 0.5));
    }
}
