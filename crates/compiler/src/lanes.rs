//! Spreads one list of compilations over several processes.

use crate::{Compiler, Error};
use rayon_core::{ThreadPool, ThreadPoolBuilder};
use std::sync::OnceLock;

/// The threads beside the caller's. They stay, and so do the compilers that they have parked.
static HELPERS: OnceLock<Option<ThreadPool>> = OnceLock::new();

impl Compiler {
    /// Deals the items out to the lanes, and gives the results in the order of the items. Where `work` stops
    /// early in one lane, the results end there.
    pub fn in_lanes<I: Clone + Sync, R: Send>(
        &self,
        items: &[I],
        work: impl Fn(&[I]) -> Result<Vec<R>, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let lanes = self.lanes.get().min(items.len());
        let build = || ThreadPoolBuilder::new().num_threads(self.lanes.get() - 1).build().ok();
        let Some(helpers) = (lanes > 1).then(|| HELPERS.get_or_init(build).as_ref()).flatten() else {
            return work(items);
        };
        let run = |lane| work(&Vec::from_iter(items.iter().skip(lane).step_by(lanes).cloned()));
        let mut results = Vec::from_iter((0..lanes).map(|_| Ok(Vec::new())));
        helpers.in_place_scope(|scope| {
            let (first, others) = results.split_at_mut(1);
            for (lane, result) in (1..).zip(others) {
                scope.spawn(move |_| *result = run(lane));
            }
            first[0] = run(0);
        });
        let mut results =
            results.into_iter().map(|lane| lane.map(Vec::into_iter)).collect::<Result<Vec<_>, _>>()?;
        Ok((0..items.len()).map_while(|index| results[index % lanes].next()).collect())
    }
}
