//! Checks, reduces and buckets users' own cases into a campaign folder.

use crate::findings::Findings;
use crate::run::unix_time;
use crate::{Input, Observer, namesakes};
use anyhow::Result;
use heir_fuzz_case::Case;
use heir_fuzz_oracle::{Assessment, Request};
use heir_fuzz_store::{CaseDir, Folder, Ledger, count};
use heir_fuzz_triage::{FORMAT, Triaged, Triager, with_headers};
use sha2::{Digest, Sha256};

/// Tells the observer what became of each input that led to no new finding.
pub fn triage_inputs(
    triager: &Triager,
    inputs: &[Input],
    folder: &Folder,
    observer: &dyn Observer,
) -> Result<()> {
    let (compiler, findings) = (&triager.oracle.compiler, Findings::new(folder, &[], observer));
    for record in findings.take_up()? {
        findings.recheck(triager, record)?;
    }
    // The same cases have the same ledger, so triaging them again counts nothing twice.
    let cases: String =
        inputs.iter().filter_map(|input| input.case.as_ref().ok()).map(Case::to_string).collect();
    let id = format!("triage-{}", &format!("{:x}", Sha256::digest(cases))[..16]);
    let mut ledger = Ledger {
        format: FORMAT,
        id,
        compiler: compiler.name(),
        compiler_sha256: compiler.hash().into(),
        started: unix_time(),
        ..Ledger::default()
    };
    for input in inputs {
        let say = |what: &str| observer.notice(&format!("{}: {what}", input.label()));
        let case = input.case.clone().map_err(|skip| skip.to_string());
        match case.and_then(|case| Ok(Case { pipeline: compiler.respell(&case.pipeline)?, ..case })) {
            Ok(case) => triage_case(triager, case, &findings, folder, &mut ledger, &say)?,
            Err(why) => say(&format!("skipped: {why}")),
        }
        folder.write_ledger(&ledger)?;
    }
    Ok(())
}

fn triage_case(
    triager: &Triager,
    case: Case,
    findings: &Findings,
    folder: &Folder,
    ledger: &mut Ledger,
    say: &dyn Fn(&str),
) -> Result<()> {
    let passes = case.pipeline.passes.clone();
    let request = with_headers(Request::default(), &case);
    let (subject, Assessment { judgement, defects, .. }) = match triager.oracle.read(case)? {
        Ok(subject) => {
            triager.oracle.assess(&subject, &request).map(|assessment| (Some(subject), assessment))?
        }
        Err(invalid) => (None, invalid.into()),
    };
    count(&mut ledger.verdicts, judgement.verdict().name());
    passes.iter().for_each(|pass| {
        count(ledger.passes.entry(pass.name.clone()).or_default(), judgement.verdict().name())
    });
    let Some(subject) = subject.filter(|_| judgement.verdict().is_finding()) else {
        say(format!("shows no bug ({}) {}", judgement.verdict(), judgement.detail()).trim_end());
        return Ok(());
    };
    for defect in &defects {
        let id = match namesakes::triage(triager, findings, (&subject, defect), &request)? {
            (Triaged::New(record), detail) => {
                let id = record.finding.id.clone();
                findings.add(triager, *record, detail).map(|_| id)?
            }
            (Triaged::Repeat { id, .. }, _) => id,
            (Triaged::NotShown | Triaged::Flaky { .. }, _) => {
                let name = folder.shelve(CaseDir::Flaky, &subject.case.to_string())?;
                say(&format!(
                    "shows its {} only sometimes; kept as {}/{name}",
                    defect.verdict(),
                    CaseDir::Flaky.name()
                ));
                continue;
            }
        };
        let id = findings.resolve(&id).map_or(id, |stored| stored.id);
        say(&id);
        *ledger.hits.entry(id).or_default() += 1;
    }
    Ok(())
}
