//! A ship's machines, which work through their queues as its power allows.
//!
//! They run when the books of power are settled, so a hold that nobody is near works just as fast.

use super::power::Load;
use crate::content::Content;
use crate::sim::Stall;
use crate::sim::ship::Ship;

impl Ship {
    /// Runs its machines for `seconds`, and says whether its mass has changed. Short of power they
    /// all slow down together.
    pub(super) fn run_machines(&mut self, seconds: f64, content: &Content) -> bool {
        let (own, harm) = (&mut self.systems, &self.fabric.harm);
        if !own.stowage.has_work || seconds == 0.0 {
            return false;
        }
        let containers = &self.hull.fittings.containers;
        let all = containers.iter().zip(&own.stowage.each);
        let busy = all.filter(|(it, bay)| bay.store.has_work() && harm.works(&it.block));
        let running = busy.filter(|(_, bay)| bay.store.stall != Some(Stall::Full));
        let wanted_w: f64 = running.filter_map(|(it, _)| Some(it.job.machine?.1)).sum();
        let pace = (own.spare_w(Load::Machines) / wanted_w).min(1.0);
        let before_kg = own.stowage.mass.kg;
        for (fitted, bay) in containers.iter().zip(&mut own.stowage.each) {
            let Some((_, draw_w)) = fitted.job.machine.filter(|_| bay.store.has_work()) else {
                continue;
            };
            if !harm.works(&fitted.block) {
                bay.store.stall = Some(Stall::Broken);
                continue;
            }
            let limit = bay.limit(fitted);
            own.power.spent_j += draw_w * bay.store.work(pace * seconds, limit, content, |_| ());
            let short = if pace > 0.0 {
                Stall::LowPower
            } else {
                Stall::NoPower
            };
            bay.store.stall = bay.store.stall.or((pace < 1.0).then_some(short));
        }
        own.stowage.weigh(&self.hull);
        own.stowage.mass.kg != before_kg
    }
}
