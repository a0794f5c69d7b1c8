//! Argument vectors that the user or an earlier mismatch gives, as `eval --args` takes them.

use super::effort::Effort;
use super::entry::{Entry, functions_of};
use super::side::Side;
use super::source::ValueOracle;
use heir_fuzz_finding::{Judgement, Symptom};
use heir_fuzz_interp::{Datum, Program, json};
use heir_fuzz_ir::{Module, Type};
use serde_json::Value as Json;

fn read(vector: &Json, types: &[Type]) -> Result<Vec<Datum>, String> {
    let values = vector.as_array().ok_or("arguments are a JSON array, such as [1, [2, 3]]")?;
    json::read_arguments(values, types)
}

/// Those of the vectors that a function with these inputs can take.
pub(super) fn fitting(given: &[Json], types: &[Type]) -> Vec<Vec<Datum>> {
    given.iter().filter_map(|vector| read(vector, types).ok()).collect()
}

impl ValueOracle<'_> {
    /// For one of several stages of a compilation. `witnesses` are the vectors on which other stages are wrong, and gains
    /// those of this one. A search alone may miss them where a stage takes more steps, which would then pass for right.
    pub fn judge_stage(
        &self,
        stage: &Module,
        forms: Option<&Module>,
        witnesses: &mut Vec<Json>,
    ) -> Judgement {
        let brief = ValueOracle { effort: Effort { vectors: 1, draws: 1, ..self.effort }, ..*self };
        let again = (!witnesses.is_empty()).then(|| brief.judge_with(stage, forms, witnesses));
        if let Some(wrong @ Judgement::Found(_)) = again {
            return wrong;
        }
        let judgement = self.judge_with(stage, forms, witnesses);
        for symptom in judgement.symptoms() {
            if let Symptom::Wrong(mismatch) = symptom {
                witnesses.extend(serde_json::from_str(&mismatch.arguments).ok());
            }
        }
        judgement
    }

    /// Fails, with the reason, if a vector fits no judged function. Otherwise gives a warning for each that cannot
    /// count, as the source is undefined on it or leaves the domain of the passes.
    pub fn check_arguments(&self, given: &[Json]) -> Result<Vec<String>, String> {
        let (program, functions) = (Program::new(self.source), functions_of(self.source));
        let sides: Vec<Side> = self
            .judged_functions()
            .into_iter()
            .filter_map(|function| Entry::of_source(&functions, function.symbol()?).ok())
            .map(|entry| Side::new(&program, entry))
            .collect();
        let mut warnings = Vec::new();
        for vector in given {
            if sides.is_empty() {
                return Err(format!("{vector} fits no function: none is public and has a result"));
            }
            let mut misfits = Vec::new();
            for side in &sides {
                let name = side.entry.name;
                match read(vector, &side.entry.inputs).map(|read| self.run_source(side, &read, &mut 0)) {
                    Err(why) => misfits.push(format!("@{name}: {why}")),
                    Ok(Err(stop)) => warnings.push(format!("@{name} is not judged on {vector}: {stop}")),
                    Ok(Ok(_)) => {}
                }
            }
            if misfits.len() == sides.len() {
                return Err(format!("{vector} does not fit {}", misfits.join("; nor ")));
            }
        }
        Ok(warnings)
    }
}
