//! One tick's allocation, on demands that fit and on demands that do not.

use std::array::from_fn;
use std::hint::black_box;
use std::sync::Once;

use criterion::{BenchmarkId, Criterion};
use farhold_physics::thrust::{Allocator, Firing, Rig, Wrench};
use farhold_tools::baseline::{Descent, full_wrenches};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use wls_alloc::wls::ControlAllocator;
use wls_alloc::{MatA, VecN};

use crate::hulls;

const THRUSTERS: usize = 22;

/// Enough that the processor cannot learn the solvers' branches by heart.
const DEMANDS: usize = 1024;

/// A demand, and the part of it that can be delivered with torque served first.
struct Case {
    demand: Wrench,
    deliverable: Wrench,
}

/// Anything that turns a demand into throttles.
trait Solver {
    fn throttles(&mut self, demand: &Wrench) -> impl Iterator<Item = f64>;
}

struct Exact(Allocator, Firing);

impl Solver for Exact {
    fn throttles(&mut self, demand: &Wrench) -> impl Iterator<Item = f64> {
        let parts = [
            Wrench::torque(demand.torque_nm),
            Wrench::force(demand.force_n),
        ];
        self.0.allocate(&parts, &mut self.1);
        self.1.throttles().iter().copied()
    }
}

impl Solver for Descent {
    fn throttles(&mut self, demand: &Wrench) -> impl Iterator<Item = f64> {
        self.allocate(demand).iter().copied()
    }
}

/// The wls-alloc crate, with the settings that its own guide gives and each axis scaled to one.
struct Wls {
    allocator: ControlAllocator<THRUSTERS, 6, { THRUSTERS + 6 }>,
    scales: [f64; 6],
}

impl Wls {
    fn new(rig: &Rig) -> Self {
        let (columns, scales) = (full_wrenches(rig), hulls::scales(rig));
        let effects =
            MatA::from_fn(|axis, index| (columns[index].to_array()[axis] / scales[axis]) as f32);
        let allocator =
            ControlAllocator::new(&effects, &VecN::repeat(1.0), VecN::repeat(1.0), 2e-9, 4e5);
        Self { allocator, scales }
    }
}

impl Solver for Wls {
    fn throttles(&mut self, demand: &Wrench) -> impl Iterator<Item = f64> {
        let demand = VecN::from_fn(|axis, _| (demand.to_array()[axis] / self.scales[axis]) as f32);
        let (off, full) = (VecN::zeros(), VecN::repeat(1.0));
        self.allocator.solve(&demand, &off, &off, &full, 100);
        self.allocator
            .solution()
            .iter()
            .map(|&throttle| f64::from(throttle))
    }
}

pub fn bench(criterion: &mut Criterion) {
    let rig = hulls::courier();
    let exact = || Exact(Allocator::new(&rig, &[]), Firing::new(&rig));
    let [feasible, saturated] = cases(&mut exact());
    time(criterion, "exact", &rig, exact(), &feasible);
    time(criterion, "descent", &rig, Descent::new(&rig), &feasible);
    time(criterion, "wls_alloc", &rig, Wls::new(&rig), &feasible);
    time(criterion, "saturated", &rig, exact(), &saturated);
    time(
        criterion,
        "descent_saturated",
        &rig,
        Descent::new(&rig),
        &saturated,
    );
    time(
        criterion,
        "wls_alloc_saturated",
        &rig,
        Wls::new(&rig),
        &saturated,
    );
}

/// Demands on all six axes at once, of every size up to the envelope, sorted by whether they fit.
fn cases(exact: &mut Exact) -> [Vec<Case>; 2] {
    let (mut random, envelope) = (Pcg64Mcg::seed_from_u64(1), *exact.0.envelope());
    let mut sorted = [Vec::new(), Vec::new()];
    for _ in 0..8 * DEMANDS {
        let size = random.random_range(0.01..1.0);
        let demand = Wrench::from_array(from_fn(|axis| {
            let share: f64 = random.random_range(-size..size);
            share
                * if share > 0.0 {
                    envelope.positive
                } else {
                    envelope.negative
                }
                .to_array()[axis]
        }));
        drop(exact.throttles(&demand));
        let [torque, force] = [0, 1].map(|part| exact.1.fractions()[part]);
        let deliverable = Wrench::new(demand.force_n * force, demand.torque_nm * torque);
        sorted[usize::from(deliverable != demand)].push(Case {
            demand,
            deliverable,
        });
    }
    sorted.iter_mut().for_each(|cases| cases.truncate(DEMANDS));
    sorted
}

fn time(criterion: &mut Criterion, name: &str, rig: &Rig, mut solver: impl Solver, cases: &[Case]) {
    let (reported, mut inputs) = (Once::new(), cases.iter().cycle());
    criterion.benchmark_group("allocate").bench_function(BenchmarkId::new(name, THRUSTERS), |bencher| {
        reported.call_once(|| {
            let errors: Vec<f64> = cases.iter().map(|case| error(rig, &mut solver, case)).collect();
            let mean = errors.iter().sum::<f64>() / errors.len() as f64;
            let worst = errors.into_iter().fold(0.0, f64::max);
            println!("\nallocate/{name}/{THRUSTERS} error: mean {mean:.1e}, worst {worst:.1e} of the hull's scale");
        });
        bencher.iter(|| inputs.next().and_then(|case| black_box(solver.throttles(black_box(&case.demand))).next()));
    });
}

fn error(rig: &Rig, solver: &mut impl Solver, case: &Case) -> f64 {
    let each = full_wrenches(rig)
        .into_iter()
        .zip(solver.throttles(&case.demand));
    let given = each.fold(Wrench::ZERO, |sum, (full, throttle)| sum + full * throttle);
    hulls::error(rig, given, case.deliverable)
}
