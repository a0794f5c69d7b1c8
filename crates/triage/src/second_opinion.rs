//! Shows a finding in another way: as machine code, with real keys, or through a standard pipeline.

use crate::annotations::has_annotations;
use crate::blame::blame;
use crate::triager::{BRIEF, Triager};
use heir_fuzz_case::{Case, Pass};
use heir_fuzz_checks::Checks;
use heir_fuzz_compiler::{Error, Outcome};
use heir_fuzz_finding::{Class, Mismatch, StepName, Symptom, Verdict, pass_family};
use heir_fuzz_ir::{Attr, Attrs, Module};
use heir_fuzz_oracle::{Effort, Fidelity, Native, RUNNER, Request, Subject, is_upstream};

/// What a program may have in it, and the passes that take that to upstream dialects.
const LOWERINGS: [(&str, &str); 4] = [
    ("secret", "secret-forget-secrets"),
    ("tensor_ext.", "tensor-ext-to-tensor"),
    ("!polynomial.", "attach-ntt-roots polynomial-to-mod-arith"),
    ("!mod_arith.", "rns-lower-convert-basis mod-arith-to-arith"),
];

const LEAST_SLOTS: usize = 16;

impl Triager {
    /// The tool that gets the wrong values from machine code too, if it is installed and does.
    pub(crate) fn second_judge(
        &self,
        subject: &Subject,
        mismatch: &Mismatch,
    ) -> Result<Option<String>, Error> {
        let (compiler, mut case) = (&self.oracle.compiler, subject.case.clone());
        let Some(native) = Native::find().filter(|_| mismatch.class == Class::Differs) else {
            return Ok(None);
        };
        let lowerings = LOWERINGS.iter().filter(|(sign, _)| subject.case.program.contains(sign));
        let lowerings = lowerings
            .flat_map(|entry| entry.1.split(' '))
            .filter_map(|name| compiler.respell_pass(&Pass::new(name, "")).ok());
        case.pipeline.passes.extend(lowerings);
        let Outcome::Compiled(text) = compiler.compile(&case)? else { return Ok(None) };
        let Some(output) = heir_fuzz_ir::parse(&text).ok().filter(is_upstream) else { return Ok(None) };
        Ok(native.confirms(compiler, &output, mismatch)?.then(|| RUNNER.into()))
    }

    /// What running the case says of a broken rule, in a sentence. `None` if it cannot be taken to a back end.
    pub(crate) fn run_to_the_end(&self, subject: &Subject) -> Result<Option<String>, Error> {
        let (mut subject, compiler) = (subject.clone(), &self.oracle.compiler);
        let passes = &mut subject.case.pipeline.passes;
        let backend = passes.iter().find_map(|pass| pass.option("backend"));
        let Some(lowering) = backend.map(|backend| Pass::new(&format!("scheme-to-{backend}"), "")) else {
            return Ok(None);
        };
        if !passes.iter().any(|pass| compiler.is_pipeline(pass)) || compiler.respell_pass(&lowering).is_err()
        {
            return Ok(None);
        }
        if passes.iter().all(|pass| pass.name != lowering.name) {
            passes.push(lowering);
        }
        let request =
            Request::default().checks(Checks::only(&["values", "emit", "run"])).effort(Effort::STEADY);
        // A note is worth no more time than a reduction, and a run that is cut short says nothing.
        let oracle = self.oracle.with_cpu_limit(compiler.limits.cpu.min(self.max_time));
        let assessment = oracle.assess(&subject, &request.fidelity(Fidelity::Parameters))?;
        let how = match assessment.ran_with_keys {
            Some(library) => format!("Run with real keys on {library}"),
            None => "Run against heir-fuzz's model of the library, without real keys".into(),
        };
        Ok(assessment.steps.iter().find(|step| step.step == StepName::Run).and_then(|run| {
            match run.verdict {
                Verdict::Ok => Some(format!("{how}, the program is right on the arguments that were tried.")),
                verdict if verdict.is_finding() && verdict != Verdict::Hang => {
                    Some(format!("{how}, the program fails too: {}", run.detail))
                }
                _ => None,
            }
        }))
    }

    /// The case under a standard pipeline, if the same pass has the same fault there.
    pub(crate) fn through_pipeline(
        &self,
        subject: &Subject,
        symptom: &Symptom,
        pass: &str,
    ) -> Result<Option<Case>, Error> {
        let oracle = self.oracle.with_cpu_limit(BRIEF);
        let is_piped = subject.case.pipeline.passes.iter().any(|pass| oracle.compiler.is_pipeline(pass));
        // It takes as long as the rest of a triage, which only a silent fault is worth.
        if is_piped || has_annotations(subject) || !matches!(symptom, Symptom::Wrong(_)) {
            return Ok(None);
        }
        let Some((module, passes)) = subject.module.as_ref().ok().and_then(as_users_write_it) else {
            return Ok(None);
        };
        let Ok(pipeline) = oracle.compiler.respell(&passes.into()) else { return Ok(None) };
        let piped = Subject::new(module, pipeline);
        let judgement = oracle.judge(&piped, &oracle.compiler.compile(&piped.case)?, Effort::STEADY)?;
        let Some(shown) = judgement.showing(&symptom.key()) else { return Ok(None) };
        let is_same = pass_family(blame(&oracle, &piped, shown)?.pass()) == pass_family(pass);
        Ok(is_same.then_some(piped.case))
    }
}

/// The program with secret arguments, and the pipeline for its numbers. `None` unless it computes on plain numbers.
fn as_users_write_it(module: &Module) -> Option<(Module, Vec<Pass>)> {
    let types = Vec::from_iter(module.used_types().into_iter().map(|ty| ty.cleartext()));
    let has_floats = types.iter().any(|ty| ty.element().float_kind().is_some());
    let is_plain = |ty: &heir_fuzz_ir::Type| ty.is_int() || ty.is_index() || ty.float_kind().is_some();
    types.iter().all(|ty| is_plain(ty.element())).then_some(())?;
    let slots = types
        .iter()
        .map(|ty| ty.element_count())
        .fold(LEAST_SLOTS, usize::max)
        .checked_next_power_of_two()?;
    let (mut marked, scheme) = (module.clone(), if has_floats { "ckks" } else { "bgv" });
    marked.root.walk_mut(&mut |op| {
        let Some((inputs, _)) = op.signature().filter(|_| op.is_function() && op.is_public()) else { return };
        if op.attr("arg_attrs").is_none() && !inputs.iter().any(|ty| ty.is_secret()) {
            let mark = |is_data: bool| {
                Attrs(is_data.then(|| ("secret.secret".into(), Attr::Unit)).into_iter().collect())
            };
            let marks = inputs.iter().map(|ty| Attr::Dict(mark(!ty.element().is_index()))).collect();
            op.properties.set("arg_attrs", Attr::Array(marks));
        }
    });
    let passes = vec![
        Pass::new("annotate-module", &format!("backend=lattigo scheme={scheme}")),
        Pass::new(&format!("mlir-to-{scheme}"), &format!("min-slot-count={slots}")),
    ];
    Some((marked, passes))
}
