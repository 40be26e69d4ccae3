//! The solvers against microlp, and against themselves, on thousands of seeded hulls.

use farhold_physics::thrust::{Allocator, Firing, Rig, Wrench};

use super::hulls::{Dice, axes, gap, given, scale, settings};
use super::oracle::Oracle;

/// The most error allowed, against the hull's scale.
const ERROR: f64 = 1e-6;

/// Hulls of 0 to 40 thrusters, with a few of up to 200.
fn hulls(count: u64) -> impl Iterator<Item = (u64, Dice, Rig)> {
    (0..count).map(|seed| {
        let mut dice = Dice::new(seed);
        let count = dice.below(if seed % 50 == 0 { 201 } else { 41 });
        let rig = dice.hull(count);
        (seed, dice, rig)
    })
}

/// Counts the questions that microlp could not answer, which must stay rare.
#[derive(Default)]
struct Coverage {
    asked: usize,
    unanswered: usize,
}

impl Coverage {
    fn note(&mut self, answer: Option<f64>) -> Option<f64> {
        self.asked += 1;
        self.unanswered += usize::from(answer.is_none());
        answer
    }

    fn check(self) {
        assert!(
            self.unanswered * 100 < self.asked,
            "{} of {} unanswered",
            self.unanswered,
            self.asked
        );
    }
}

/// Allocates, and checks that the throttles give exactly the fractions reported.
fn deliver(rig: &Rig, allocator: &Allocator, parts: &[Wrench], seed: u64) -> Firing {
    let mut firing = Firing::new(rig);
    allocator.allocate(parts, &mut firing);
    assert!(
        firing
            .fractions()
            .iter()
            .all(|fraction| (0.0..=1.0).contains(fraction)),
        "seed {seed}"
    );
    let shares = parts.iter().zip(firing.fractions());
    let promised = shares.fold(Wrench::ZERO, |sum, (&part, &fraction)| {
        sum + part * fraction
    });
    for wrench in [given(rig, &firing), firing.delivered()] {
        let error = gap(wrench, promised) / scale(rig);
        assert!(error < ERROR, "seed {seed}: off by {error:e}");
    }
    firing
}

#[test]
fn envelope_agrees_with_microlp() {
    let mut coverage = Coverage::default();
    for (seed, _, rig) in hulls(3000) {
        for (axis, limit) in axes(&Allocator::new(&rig, &[])) {
            if let Some(truth) = coverage.note(Oracle::new(&rig).reach(Wrench::ZERO, axis)) {
                assert!(
                    (limit - truth).abs() <= ERROR * scale(&rig),
                    "seed {seed}: {limit} for {truth}"
                );
                assert!(limit >= 0.0, "seed {seed}");
            }
        }
    }
    coverage.check();
}

#[test]
fn envelope_is_the_largest_pure_push() {
    for (seed, _, rig) in hulls(400) {
        let (allocator, size) = (Allocator::new(&rig, &[]), scale(&rig));
        for (axis, limit) in axes(&allocator) {
            let firing = deliver(&rig, &allocator, &[axis * limit], seed);
            assert!(
                gap(given(&rig, &firing), axis * limit) <= ERROR * size,
                "seed {seed}"
            );

            let (mut low, mut high) = (0.0, 16.0 * size);
            for _ in 0..28 {
                let middle = 0.5 * (low + high);
                let firing = deliver(&rig, &allocator, &[axis * middle], seed);
                let met = gap(given(&rig, &firing), axis * middle) <= 0.1 * ERROR * size;
                *(if met { &mut low } else { &mut high }) = middle;
            }
            assert!(
                (low - limit).abs() <= ERROR * size,
                "seed {seed}: {low} for {limit}"
            );
        }
    }
}

#[test]
fn each_fraction_is_the_largest_in_its_turn() {
    let mut coverage = Coverage::default();
    for (seed, mut dice, rig) in hulls(3000) {
        let allocator = Allocator::new(&rig, &[]);
        for _ in 0..4 {
            let parts = dice.parts(&rig, &allocator);
            let firing = deliver(&rig, &allocator, &parts, seed);
            for (index, &fraction) in firing.fractions().iter().enumerate() {
                let truth = Oracle::new(&rig).fraction(&parts, &firing.fractions()[..index]);
                if let Some(truth) = coverage.note(truth) {
                    let error = (truth - fraction).abs() * gap(parts[index], Wrench::ZERO);
                    assert!(
                        error <= ERROR * scale(&rig),
                        "seed {seed}, part {index}: {fraction} for {truth}"
                    );
                }
            }
        }
    }
    coverage.check();
}

#[test]
fn no_other_throttles_cost_less() {
    let mut coverage = Coverage::default();
    for (seed, mut dice, rig) in hulls(3000) {
        let allocator = Allocator::new(&rig, &[]);
        for _ in 0..4 {
            let firing = deliver(&rig, &allocator, &dice.parts(&rig, &allocator), seed);
            if let Some(saving) = coverage.note(Oracle::new(&rig).saving(&firing)) {
                assert!(saving < ERROR, "seed {seed}: {saving:e} could be saved");
            }
        }
    }
    coverage.check();
}

#[test]
fn whatever_is_reachable_is_delivered_whole() {
    for (seed, mut dice, rig) in hulls(3000) {
        let allocator = Allocator::new(&rig, &[]);
        for _ in 0..6 {
            let demand = dice.reachable(&rig);
            let parts = [
                Wrench::torque(demand.torque_nm),
                Wrench::force(demand.force_n),
            ];
            let firing = deliver(&rig, &allocator, &parts, seed);
            assert!(
                gap(firing.delivered(), demand) <= ERROR * scale(&rig),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn reach_agrees_with_microlp() {
    for (seed, mut dice, rig) in hulls(2000) {
        let (allocator, size) = (Allocator::new(&rig, &[]), scale(&rig));
        let base = dice.reachable(&rig) * [0.5, 0.9, 2.3][dice.below(3)];
        let direction = Wrench::new(dice.vector() * dice.below(2) as f64, dice.vector());
        let found = allocator.reach(&base, &direction, &mut Firing::new(&rig));
        match (found, Oracle::new(&rig).reach(base, direction)) {
            (Some(found), Some(truth)) => {
                assert!((found - truth).abs() <= ERROR * size, "seed {seed}")
            }
            (found, truth) => assert_eq!(found, truth, "seed {seed}"),
        }
    }
}

#[test]
fn ten_thousand_thrusters_are_exact() {
    for seed in 0..8 {
        let mut dice = Dice::new(seed);
        let rig = dice.hull(10_000);
        let allocator = Allocator::new(&rig, &[]);
        for (axis, limit) in axes(&allocator).step_by(5) {
            let firing = deliver(&rig, &allocator, &[axis * (limit + scale(&rig))], seed);
            assert!(
                gap(firing.delivered(), axis * limit) <= ERROR * scale(&rig),
                "seed {seed}"
            );
        }
        let demand = dice.reachable(&rig);
        let firing = deliver(&rig, &allocator, &[demand], seed);
        assert!(
            gap(firing.delivered(), demand) <= ERROR * scale(&rig),
            "seed {seed}"
        );
    }
}

#[test]
fn size_and_place_change_no_answer() {
    for (seed, mut dice, rig) in hulls(600) {
        let force = 10_f64.powf(dice.between(-9.0, 9.0));
        let length = 10_f64.powf(dice.between(-4.0, 5.0));
        let mut other = rig.clone();
        for thruster in &mut other.thrusters {
            thruster.position_m = (thruster.position_m - rig.centre_of_mass_m) * length;
            thruster.max_force_n *= force;
        }
        for wheel in &mut other.wheels {
            wheel.max_torque_nm *= force * length;
        }
        other.centre_of_mass_m = dice.vector() * 100.0 * length;
        for thruster in &mut other.thrusters {
            thruster.position_m += other.centre_of_mass_m;
        }
        let resize = |wrench: Wrench, power: i32| {
            Wrench::new(wrench.force_n, wrench.torque_nm * length.powi(power)) * force.powi(power)
        };
        let (small, large) = (Allocator::new(&rig, &[]), Allocator::new(&other, &[]));
        let parts = dice.parts(&rig, &small);
        let mut firing = Firing::new(&other);
        large.allocate(
            &parts
                .iter()
                .map(|&part| resize(part, 1))
                .collect::<Vec<_>>(),
            &mut firing,
        );
        for (theirs, ours) in [
            (large.envelope().positive, small.envelope().positive),
            (large.envelope().negative, small.envelope().negative),
            (
                given(&other, &firing),
                deliver(&rig, &small, &parts, seed).delivered(),
            ),
        ] {
            assert!(
                gap(resize(theirs, -1), ours) <= ERROR * scale(&rig),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn near_rank_loss_still_delivers_what_it_reports() {
    for (seed, mut dice, mut rig) in hulls(2000) {
        let flaw = 10_f64.powf(dice.between(-13.0, -2.0));
        for thruster in &mut rig.thrusters {
            thruster.position_m += dice.vector() * flaw;
        }
        let allocator = Allocator::new(&rig, &[]);
        for _ in 0..4 {
            deliver(&rig, &allocator, &dice.parts(&rig, &allocator), seed);
        }
    }
}

#[test]
fn mask_and_drift_act_as_a_rebuild_would() {
    for (seed, mut dice, mut rig) in hulls(1000) {
        let mut dead: Vec<bool> = rig.thrusters.iter().map(|_| dice.below(5) == 0).collect();
        let mut old = Allocator::new(&rig, &dead);
        for (index, dead) in dead.iter_mut().enumerate() {
            *dead ^= dice.below(5) == 0;
            old.mask(index, *dead);
        }
        rig.centre_of_mass_m += dice.vector() * 0.01;
        old.set_centre_of_mass(rig.centre_of_mass_m);
        let new = Allocator::new(&rig, &dead);
        let parts = dice.parts(&rig, &new);
        let [stale, fresh] = [&old, &new].map(|allocator| deliver(&rig, allocator, &parts, seed));
        assert!(
            gap(stale.delivered(), fresh.delivered()) <= ERROR * scale(&rig),
            "seed {seed}"
        );
        let mut throttles = stale.throttles().iter().zip(&dead);
        assert!(
            throttles.all(|(&throttle, &dead)| !dead || throttle == 0.0),
            "seed {seed}"
        );
    }
}

#[test]
fn allocation_keeps_no_state() {
    let bits = |firing: &Firing| -> Vec<u64> {
        let numbers = [
            &settings(firing)[..],
            firing.fractions(),
            &firing.delivered().to_array(),
        ];
        numbers.concat().into_iter().map(f64::to_bits).collect()
    };
    let mut used = Firing::default();
    for (seed, mut dice, rig) in hulls(300) {
        let allocator = Allocator::new(&rig, &[]);
        let saved = serde_json::to_string(&allocator).unwrap();
        let loaded: Allocator = serde_json::from_str(&saved).unwrap();
        let demands: Vec<_> = (0..6).map(|_| dice.parts(&rig, &allocator)).collect();
        for parts in demands.iter().chain(demands.iter().rev()) {
            loaded.reach(&parts[0], &Wrench::torque(dice.vector()), &mut used);
            loaded.allocate(parts, &mut used);
            assert_eq!(
                bits(&used),
                bits(&deliver(&rig, &allocator, parts, seed)),
                "seed {seed}"
            );
        }
    }
}
