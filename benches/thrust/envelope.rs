//! The whole rebuild, from a rig to its twelve limits.

use std::array::from_fn;
use std::hint::black_box;
use std::sync::Once;

use criterion::{BenchmarkId, Criterion, SamplingMode};
use farhold_physics::thrust::{Allocator, Envelope, Rig, Wrench};
use farhold_tools::baseline::{Descent, full_wrenches};
use microlp::{ComparisonOp, OptimizationDirection, Problem};

use crate::hulls;

type Method = fn(&Rig) -> Envelope;

const METHODS: [(&str, Method); 3] = [
    ("exact", |rig| *Allocator::new(rig, &[]).envelope()),
    ("bisection", |rig| Descent::new(rig).envelope()),
    ("microlp", by_microlp),
];

pub fn bench(criterion: &mut Criterion) {
    let ships = [
        hulls::courier(),
        hulls::blocks(64),
        hulls::blocks(256),
        hulls::blocks(1024),
    ];
    compare(criterion, "envelope", &ships);
    compare(criterion, "scattered", &[22, 256].map(hulls::scattered));
}

fn compare(criterion: &mut Criterion, family: &str, rigs: &[Rig]) {
    let mut group = criterion.benchmark_group(family);
    group.sampling_mode(SamplingMode::Flat).sample_size(20);
    for rig in rigs {
        let (count, states) = (rig.thrusters.len(), hulls::rebuilds(rig));
        for (name, method) in METHODS {
            let (reported, mut inputs) = (Once::new(), states.iter().cycle());
            group.bench_function(BenchmarkId::new(name, count), |bencher| {
                reported.call_once(|| {
                    // microlp judges the others, and is itself judged by the exact method.
                    let (judge, truth) = METHODS[if name == "microlp" { 0 } else { 2 }];
                    let worst = states.iter().map(|rig| error(rig, method(rig), truth(rig)));
                    let worst = worst.fold(0.0, f64::max);
                    println!("\n{family}/{name}/{count} error: {worst:.1e} of the hull's scale, against {judge}");
                });
                bencher.iter(|| inputs.next().map(|rig| method(black_box(rig))));
            });
        }
    }
}

fn error(rig: &Rig, found: Envelope, truth: Envelope) -> f64 {
    hulls::error(rig, found.positive, truth.positive).max(hulls::error(
        rig,
        found.negative,
        truth.negative,
    ))
}

fn by_microlp(rig: &Rig) -> Envelope {
    let columns: Vec<[f64; 6]> = full_wrenches(rig).iter().map(Wrench::to_array).collect();
    let limit = |axis: usize, sign: f64| {
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        let throttles: Vec<_> = columns
            .iter()
            .map(|column| problem.add_var(sign * column[axis], (0.0, 1.0)))
            .collect();
        for other in (0..6).filter(|&other| other != axis) {
            let row = throttles
                .iter()
                .zip(&columns)
                .map(|(&throttle, column)| (throttle, column[other]));
            problem.add_constraint(row.filter(|term| term.1 != 0.0), ComparisonOp::Eq, 0.0);
        }
        let solution = problem
            .solve()
            .ok()
            .and_then(|outcome| outcome.into_solution().ok());
        solution
            .expect("all throttles at zero is a solution")
            .objective()
    };
    let [positive, negative] =
        [1.0, -1.0].map(|sign| Wrench::from_array(from_fn(|axis| limit(axis, sign))));
    Envelope { positive, negative }
}
