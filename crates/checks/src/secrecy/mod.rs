//! Two runs that differ only in secrets look the same to whoever runs them.

mod promise;
mod route;
mod search;
#[cfg(test)]
mod tests;
mod trace;

use crate::check::first_of_failing_run;
use crate::values::unchanged::is_unchanged;
use crate::{Answer, Check, Evidence, Snapshot};
use heir_fuzz_finding::Defect;
use heir_fuzz_interp::{Datum, Program, Run, Stop, json};
use heir_fuzz_ir::{Module, Op, Type};
use search::{Leak, Search};
use trace::{Seen, View};

pub(crate) struct Secrecy;

struct Violation {
    identity: String,
    message: String,
    /// Where the op tells.
    pass: Option<&'static str>,
}

impl Check for Secrecy {
    fn name(&self) -> &'static str {
        "secrecy"
    }

    fn judge(&self, evidence: &Evidence) -> Answer {
        match violation(evidence) {
            Ok(None) => Answer::Pass,
            Ok(Some(found)) => Answer::broken_rule(self.name(), &found.identity, &found.message),
            Err(stop @ Stop::Undefined { .. }) => Answer::Undefined(stop.to_string()),
            Err(stop) => Answer::Skip(stop.to_string()),
        }
    }

    fn blame(&self, _defect: &Defect, evidence: &Evidence, stages: &[Snapshot]) -> Option<String> {
        if let Some(pass) = violation(evidence).ok()??.pass {
            return Some(pass.into());
        }
        let leaks = |output: &Module| matches!(in_public_values(&evidence.at(output)), Ok(Some(_)));
        first_of_failing_run(stages, leaks).map(|index| stages[index].pass.name.clone())
    }
}

fn violation(evidence: &Evidence) -> Run<Option<Violation>> {
    first_found([in_control, in_public_values].into_iter().map(|rule| rule(evidence)))
}

/// A violation outranks a test that could not be made.
fn first_found<T>(outcomes: impl Iterator<Item = Run<Option<T>>>) -> Run<Option<T>> {
    let mut worst = Ok(None);
    for outcome in outcomes {
        match outcome {
            Ok(Some(_)) => return outcome,
            Ok(None) => {}
            Err(_) => worst = outcome,
        }
    }
    worst
}

/// Each public function with its name and argument types.
fn entries(module: &Module) -> impl Iterator<Item = (&Op, &str, &[Type])> {
    let public =
        module.functions().into_iter().filter(|function| function.is_public() && function.block(0).is_some());
    public.filter_map(|function| Some((function, function.symbol()?, function.signature()?.0)))
}

/// After the data-oblivious pipeline, no branch, trip count or index depends on a secret.
fn in_control(evidence: &Evidence) -> Run<Option<Violation>> {
    let Evidence { source, output, .. } = *evidence;
    let pass_for = |op: &Op| promise::responsible_pass(op, source, output);
    if !promise::ends_oblivious(evidence.pipeline) || !output.root.any(&|op| pass_for(op).is_some()) {
        return Ok(None);
    }
    // A user who reveals a secret has made it public.
    if source.root.any(&is_reveal) {
        return Ok(None);
    }
    let (before, watched) = (Program::new(source), Program::new(output));
    first_found(entries(output).map(|(op, function, types)| {
        let is_secret = |index: &usize| {
            types[*index].is_secret() || op.port_attr("arg_attrs", *index, "secret.secret").is_some()
        };
        let secrets = Vec::from_iter((0..types.len()).filter(is_secret));
        if secrets.is_empty() {
            return Ok(None);
        }
        let takes_the_same = |(_, name, inputs): (_, &str, &[Type])| {
            name == function && inputs.iter().map(Type::cleartext).eq(types.iter().map(Type::cleartext))
        };
        let source = entries(source).any(takes_the_same).then_some(&before);
        let mut search = Search {
            evidence,
            view: View::Control,
            watched: &watched,
            source,
            function,
            types,
            secrets,
            spent: 0,
        };
        let leak = search.run(|op| pass_for(op).is_some())?;
        Ok(leak.map(|leak| Violation { pass: pass_for(leak.op), ..describe(&leak, output, function) }))
    }))
}

/// Once secrets have types, no value without such a type depends on one, unless the source already lets it.
fn in_public_values(evidence: &Evidence) -> Run<Option<Violation>> {
    if !may_leak(evidence.output) || is_unchanged(evidence.source, evidence.output) {
        return Ok(None);
    }
    let found = public_leak(evidence, evidence.output)?;
    Ok(found.filter(|_| !matches!(public_leak(evidence, evidence.source), Ok(Some(_)))))
}

fn public_leak(evidence: &Evidence, module: &Module) -> Run<Option<Violation>> {
    let watched = Program::new(module);
    // A user who writes `mgmt.init` answers for its operand.
    let has_own_plaintexts = evidence.source.root.any(&is_init);
    let counts = |op: &Op| !(is_reveal(op) || op.dialect() == "cf" || (has_own_plaintexts && is_init(op)));
    first_found(entries(module).map(|(op, function, types)| {
        let secrets = Vec::from_iter((0..types.len()).filter(|index| types[*index].is_secret()));
        if secrets.is_empty() || op.any(&is_reveal) {
            return Ok(None);
        }
        let view = View::PublicValues;
        let mut search =
            Search { evidence, view, watched: &watched, source: None, function, types, secrets, spent: 0 };
        let leak = search.run(counts)?;
        Ok(leak.map(|leak| describe(&leak, module, function)))
    }))
}

/// Otherwise there is no need to run the program.
fn may_leak(module: &Module) -> bool {
    module.types.iter().any(Type::is_secret) && module.root.any(&|op| may_expose(module, op))
}

fn is_init(op: &Op) -> bool {
    op.name == "mgmt.init"
}

fn is_reveal(op: &Op) -> bool {
    op.name == "secret.reveal"
}

/// Whether a secret could lose its type at this op.
fn may_expose(module: &Module, op: &Op) -> bool {
    let is_secret = |value| module.ty(value).element().is_secret();
    if op.name == "secret.generic" {
        let touches_memory = |inner: &Op| inner.operands.iter().any(|value| module.ty(*value).is_memref());
        return op.any(&|inner| is_init(inner) || inner.name == "func.call" || touches_memory(inner));
    }
    let passes_through = !op.regions.is_empty() || op.name == "func.call" || is_reveal(op);
    !passes_through
        && op.operands.iter().copied().any(is_secret)
        && !op.results.iter().copied().all(is_secret)
}

fn describe(leak: &Leak, module: &Module, function: &str) -> Violation {
    let (op, [first, second]) = (&leak.op.name, &leak.arguments);
    let (rule, subject) = match (&leak.seen[0], leak.op.mnemonic()) {
        (Seen::Path { .. }, "if") => ("branch", "the branch"),
        (Seen::Path { .. }, _) => ("trips", "the number of trips"),
        (Seen::Choice(_), _) => ("index", "the index"),
        (Seen::Value(..), "init") => ("plaintext", "the plaintext"),
        (Seen::Value(..), _) => ("public", "the public result"),
    };
    let [one, other] = [0, 1].map(|run| spell(&leak.seen[run], leak.op, module));
    let message = format!(
        "{subject} of {op} must not depend on secrets, but it is {one} for @{function} on {first} and {other} on {second}"
    );
    let identity = match rule {
        "public" if leak.op.mnemonic() == "load" => "public load".into(),
        "public" => format!("public result of {}", leak.op.dialect()),
        _ => format!("{rule} of {} through {}", leak.op.mnemonic(), route::route(module, function, leak.op)),
    };
    Violation { identity, message, pass: None }
}

fn spell(seen: &Seen, op: &Op, module: &Module) -> String {
    match seen {
        Seen::Path { entries: 1, region: 0, .. } if op.mnemonic() == "if" => "`then`".into(),
        Seen::Path { .. } if op.mnemonic() == "if" => "`else`".into(),
        // Each trip of a while enters two regions, and the last test one.
        Seen::Path { entries, .. } => (entries / op.regions.len()).to_string(),
        Seen::Choice(index) => {
            let entry = |entry: &Datum| json::write(entry, &Type::index()).to_string();
            format!("[{}]", Vec::from_iter(index.iter().map(entry)).join(", "))
        }
        Seen::Value(value, datum) => json::write(datum, module.ty(*value)).to_string().replace(',', ", "),
    }
}
