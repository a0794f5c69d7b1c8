//! Samples whether each pass changes the IR. A pass that changes nothing has not been tested.

use super::Worker;
use super::judge::{Judged, Rigour};
use anyhow::Result;
use heir_fuzz_case::Case;
use heir_fuzz_compiler::Outcome;
use std::collections::BTreeMap;

/// A case is sampled if one of its passes has fewer samples than this; more if the user asked for the pass.
const SAMPLES: u64 = 8;
/// To print the IR around each pass of a whole pipeline takes several times as long as to run it.
const PIPELINE_SAMPLES: u64 = 2;
const ASKED_SAMPLES: u64 = 48;
const ASKED_SAMPLES_A_BATCH: usize = 16;
/// After that, one case is sampled in this many turns.
const LATER_EVERY: u64 = 32;

impl Worker<'_> {
    pub(super) fn sample_changes(&self, batch: &[Judged], rigour: Rigour) -> Result<()> {
        let campaign = self.campaign;
        let is_asked = campaign.options.selection.passes.is_some() || campaign.settings.aim.focus.is_some();
        let (wanted, most) = if is_asked { (ASKED_SAMPLES, ASKED_SAMPLES_A_BATCH) } else { (SAMPLES, 1) };
        let is_due = |judged: &&Judged| {
            let stats = campaign.stats.lock();
            let samples = |name: &String| stats.changes.get(name).map_or(0, |changes| changes.sampled);
            let is_pipeline = |pass| campaign.main().oracle.compiler.is_pipeline(pass);
            let passes = judged.subject.case.pipeline.opt_passes();
            let wanted = if !is_asked && passes.iter().any(is_pipeline) { PIPELINE_SAMPLES } else { wanted };
            passes.iter().any(|pass| samples(&pass.name) < wanted)
        };
        let compiled =
            || batch.iter().filter(|judged| matches!(judged.compiled.outcome, Outcome::Compiled(_)));
        let later = compiled().next().filter(|_| rigour.turn % LATER_EVERY == LATER_EVERY - 1);
        for judged in compiled().filter(is_due).take(if rigour.is_light() { most } else { 1 }).chain(later) {
            let changed = self.changed_passes(&judged.subject.case)?;
            let mut stats = campaign.stats.lock();
            for (pass, has_changed) in changed {
                let changes = stats.changes.entry(pass).or_default();
                changes.sampled += 1;
                changes.changed += u64::from(has_changed);
            }
        }
        Ok(())
    }

    /// For each pass of the case, also inside named pipelines, whether it changed the IR.
    fn changed_passes(&self, case: &Case) -> Result<BTreeMap<String, bool>> {
        let (compiler, mut changed) =
            (&self.campaign.main().oracle.compiler, BTreeMap::<String, bool>::new());
        for stage in compiler.trace(case)?.stages {
            *changed.entry(stage.pass.name).or_default() |= stage.after != Some(stage.before);
        }
        let is_changed = changed.values().any(|has_changed| *has_changed);
        for pass in case.pipeline.opt_passes() {
            // A named pipeline has no stage of its own, nor has a pass whose stages bear another name.
            changed.entry(pass.name.clone()).or_insert(is_changed);
        }
        Ok(changed)
    }
}
