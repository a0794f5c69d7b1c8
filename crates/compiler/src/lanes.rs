//! Spreads one list of compilations over several processes.

use crate::{Compiler, Error};

impl Compiler {
    /// Deals the items out to the lanes, and gives the results in the order of the items. Where `work` stops
    /// early in one lane, the results end there.
    pub fn in_lanes<I: Clone + Sync, R: Send>(
        &self,
        items: &[I],
        work: impl Fn(&[I]) -> Result<Vec<R>, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let lanes = self.lanes.get().min(items.len());
        if lanes <= 1 {
            return work(items);
        }
        let run =
            |lane| work(&Vec::from_iter(items.iter().skip(lane).step_by(lanes).cloned())).map(Vec::into_iter);
        let mut results = std::thread::scope(|scope| {
            let others = Vec::from_iter((1..lanes).map(|lane| scope.spawn(move || run(lane))));
            let first = run(0);
            let others = others
                .into_iter()
                .map(|lane| lane.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            std::iter::once(first).chain(others).collect::<Result<Vec<_>, _>>()
        })?;
        Ok((0..items.len()).map_while(|index| results[index % lanes].next()).collect())
    }
}
