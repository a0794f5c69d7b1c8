//! Names the pass or the emitter behind a defect of a check.

use crate::{Oracle, Request, Subject};
use heir_fuzz_checks::CHECKS;
use heir_fuzz_compiler::Error;
use heir_fuzz_finding::{Defect, StepName};

impl Oracle {
    /// For a defect that is no [bare symptom](Defect::is_bare_symptom).
    pub fn blame(
        &self,
        subject: &Subject,
        defect: &Defect,
        request: &Request,
    ) -> Result<Option<String>, Error> {
        if defect.step != StepName::HeirOpt || ["leftover", "values"].contains(&defect.check) {
            return self.blame_later(subject, defect, request);
        }
        let outcome = self.compiler.compile(&subject.case)?;
        let check = CHECKS.iter().find(|check| check.name() == defect.check);
        let (Some(check), Ok(mut one)) = (check, self.compilation(subject, &outcome)?) else {
            return Ok(None);
        };
        one.probed.stages = self.snapshots(&subject.case)?;
        let needs = check.needs(&self.evidence(&one, request));
        self.gather(&mut [&mut one], &[needs])?;
        match check.blame(defect, &self.evidence(&one, request), &one.probed.stages) {
            None => self.first_to_show(subject, defect, request),
            blamed => Ok(blamed),
        }
    }

    /// The last of the fewest leading passes that show the defect. It may be a named pipeline.
    fn first_to_show(
        &self,
        subject: &Subject,
        defect: &Defect,
        request: &Request,
    ) -> Result<Option<String>, Error> {
        let passes = subject.case.pipeline.opt_passes();
        for end in 1..=passes.len() {
            let mut shorter = subject.clone();
            shorter.case.pipeline = subject.case.pipeline.with_passes(&passes[..end]);
            if self.assess(&shorter, request)?.showing(&defect.key()).is_some() {
                return Ok(Some(passes[end - 1].name.clone()));
            }
        }
        Ok(None)
    }
}
