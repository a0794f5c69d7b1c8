//! Gets the back ends of a campaign ready, while its workers fuzz the rest.

use crate::draw::{Source, StreamKind};
use crate::state::Campaign;
use anyhow::{Result, bail};
use heir_fuzz_generators::Backend;

/// Those that cases are drawn for.
pub(crate) fn backends_of(source: &Source) -> impl Iterator<Item = Backend> {
    let is_drawn = |backend: &Backend| source.streams().iter().any(|stream| stream.backend == Some(*backend));
    Backend::ALL.iter().copied().filter(is_drawn)
}

impl Campaign<'_> {
    /// A back end whose tools are missing is named once, and left out. It is an error if nothing else is left.
    pub fn prepare_backends(&self) -> Result<()> {
        let mut is_any_ready = self
            .source
            .streams()
            .iter()
            .any(|stream| stream.backend.is_none() && stream.kind != StreamKind::Queue);
        for backend in backends_of(&self.source) {
            let prepared = self.sides.iter().map(|side| side.triager.oracle.prepare_backend(backend.name()));
            match prepared.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().next() {
                Some(missing) => self.observer.notice(&format!("no {} cases: {missing}", backend.name())),
                None => {
                    is_any_ready = true;
                    self.admit(backend);
                }
            }
        }
        if !is_any_ready {
            bail!("none of the back ends that were asked for can run here");
        }
        Ok(())
    }

    fn admit(&self, backend: Backend) {
        let streams = self.source.streams();
        let tasks = Vec::from_iter((0..streams.len()).filter(|task| streams[*task].backend == Some(backend)));
        let mut scheduler = self.scheduler.lock();
        tasks.iter().for_each(|task| scheduler.set_ready(*task, true));
        // Only a whole pipeline brings keys into play.
        let rank = |task: &usize| (streams[*task].whole_pipeline, streams[*task].weight.to_bits());
        self.first_turns.lock().extend(tasks.into_iter().max_by_key(rank));
    }
}
