//! The report of one finding.

use crate::text::{code, cut, fenced, prose};
use crate::wording::{self, MODEL_WARNING, commands, kind, value_diff};
use heir_fuzz_causes::{rank, title};
use heir_fuzz_finding::{Detail, Finding, Mismatch, Record, StepName};

/// GitHub takes 65,536 characters in an issue. A longer file lies beside the report.
const MAX_INLINE_BYTES: usize = 12_000;
/// What is kept of each line of a text that is longer than that.
const MAX_LINE_BYTES: usize = 400;
const FINDING: &str = "finding.json";
const DETAIL: &str = "detail.json";

/// The contents of `report.md`, for a finding without a [`Detail`].
pub fn report(record: &Record) -> String {
    report_with(record, &Detail::implied_by(&record.finding))
}

/// The contents of `report.md`.
pub fn report_with(record: &Record, detail: &Detail) -> String {
    let finding = &record.finding;
    let mut blocks = vec![format!("# {}\n", prose(&title(finding, detail))), at_a_glance(record, detail)];
    blocks.extend(wording::ran_on_model(detail).then(|| format!("> [!WARNING]\n> {MODEL_WARNING}\n")));
    blocks.extend(to_reproduce(record, detail));
    blocks.push(format!("## Expected\n\n{}\n", prose(&wording::expected(finding, detail))));
    blocks.push("## What happened\n".into());
    blocks.extend(happened(finding, detail));
    blocks.extend(other_cases(finding, detail));
    blocks.extend(across_the_pass(finding, detail));
    blocks.push(version(finding));
    blocks.join("\n")
}

fn at_a_glance(record: &Record, detail: &Detail) -> String {
    let rank = rank(record, detail);
    let check = format!("{}, at step {}", code(kind(&record.finding, detail)), code(detail.step.into()));
    let pattern =
        detail.pattern.as_ref().map(|name| format!("- **First shows after the pattern:** {}\n", code(name)));
    format!(
        "- **Impact:** {}. {}\n- **Check:** {check}\n{}",
        rank.impact,
        prose(&rank.reason),
        pattern.unwrap_or_default()
    )
}

/// A block that fits in a report. Long lines are cut first, as they are mostly numbers.
fn excerpt(language: &str, text: &str, whole: &str) -> String {
    if text.len() <= MAX_INLINE_BYTES {
        return fenced(language, text);
    }
    let lines = Vec::from_iter(text.lines().map(|line| cut(line, MAX_LINE_BYTES)));
    let block = fenced(language, &cut(&lines.join("\n"), MAX_INLINE_BYTES));
    format!("{block}\nThis is cut short. The whole is in {}, beside the report.\n", code(whole))
}

fn folded(summary: &str, body: &str) -> String {
    format!("<details>\n<summary>{summary}</summary>\n\n{body}\n</details>\n")
}

fn to_reproduce(record: &Record, detail: &Detail) -> Vec<String> {
    let commands = commands(record, detail);
    let mut blocks = vec![format!("## To reproduce\n\n{}", fenced("sh", &commands))];
    if ["std::bad_alloc", "out of memory"].iter().any(|sign| record.finding.evidence.contains(sign)) {
        blocks.push("The compiler runs out of memory here. Set a limit first, as with `ulimit -d 2097152`, or it may take all that the machine has.\n".into());
    }
    if ["--yosys-optimizer", "--mlir-to-cggi"].iter().any(|flag| commands.contains(flag)) {
        blocks.push("Yosys needs `HEIR_ABC_BINARY` and `HEIR_YOSYS_SCRIPTS_DIR`. In the wheel, they are `heir/abc_bin` and `heir/techmaps`.\n".into());
    }
    blocks.push(format!("`repro.mlir`:\n\n{}", excerpt("mlir", &record.repro, "repro.mlir")));
    for attachment in &detail.attachments {
        let (name, language) =
            (code(&attachment.name), attachment.name.rsplit('.').next().unwrap_or_default());
        let language = if language.chars().all(char::is_alphanumeric) { language } else { "" };
        blocks.push(match attachment.text.len() {
            ..=MAX_INLINE_BYTES => {
                format!("{name}:\n\n{}", folded("Contents", &fenced(language, &attachment.text)))
            }
            _ => format!("{name} is too long for a report, and lies beside it.\n"),
        });
    }
    blocks
}

fn happened(finding: &Finding, detail: &Detail) -> Vec<String> {
    let mut blocks = match &finding.mismatch {
        Some(mismatch) => wrong_values(finding, detail, mismatch),
        None => vec![
            format!("{}\n", prose(&wording::opening(finding, detail))),
            excerpt("text", &wording::evidence(finding, detail), FINDING),
        ],
    };
    blocks.extend(detail.notes.iter().map(|note| format!("{}\n", prose(note))));
    blocks
}

fn wrong_values(finding: &Finding, detail: &Detail, mismatch: &Mismatch) -> Vec<String> {
    let mut blocks = vec![
        "The compiler exits 0, and its output is wrong on this call:\n".into(),
        excerpt(
            "text",
            &format!("function:  @{}\narguments: {}", mismatch.function, mismatch.arguments),
            FINDING,
        ),
    ];
    blocks.extend(
        detail.first_wrong_value.iter().map(|value| format!("The first wrong value: {}\n", prose(value))),
    );
    blocks.push(excerpt("diff", &value_diff(mismatch), FINDING));
    let judge = match &finding.confirmed_by {
        _ if detail.step != StepName::HeirOpt => {
            "The right values are those of heir-fuzz's reference interpreter, and the wrong ones are from the emitted code.".into()
        }
        Some(runner) => format!("The wrong values were confirmed by lowering the output and running it with {}.", prose(runner)),
        None => "The values are those of heir-fuzz's reference interpreter.".into(),
    };
    blocks.push(format!(
        "{judge} A tensor is nested arrays, a polynomial its coefficients from degree 0, and `null` is poison. Memref \
         arguments follow the results.\n"
    ));
    blocks
}

fn other_cases(finding: &Finding, detail: &Detail) -> Vec<String> {
    let piped = detail.pipeline_case.iter().map(|case| {
        format!(
            "## Through a standard pipeline\n\nThis case shows the bug too:\n\n{}",
            excerpt("mlir", case, DETAIL)
        )
    });
    let sources =
        finding.source.iter().filter(|source| detail.pipeline_case.as_ref() != Some(source)).map(|source| {
            format!(
                "## From source\n\nEarlier passes make the reproducer from this case, which fails too:\n\n{}",
                excerpt("mlir", source, FINDING)
            )
        });
    piped.chain(sources).collect()
}

fn across_the_pass(finding: &Finding, detail: &Detail) -> Vec<String> {
    let diff = (!finding.diff.is_empty()).then(|| excerpt("diff", &finding.diff, FINDING));
    let sides = [("IR before the pass", &detail.before), ("IR after the pass", &detail.after)];
    let sides =
        sides.into_iter().filter_map(|(side, ir)| Some(folded(side, &excerpt("mlir", ir.as_ref()?, DETAIL))));
    let blocks = Vec::from_iter(diff.into_iter().chain(sides));
    let heading = (!blocks.is_empty()).then(|| "## IR across the pass\n".to_owned());
    heading.into_iter().chain(blocks).collect()
}

fn version(finding: &Finding) -> String {
    let absent =
        finding.absent_in.as_ref().map(|other| format!("- Not in: {}\n", prose(other))).unwrap_or_default();
    format!(
        "## Version\n\n- heir-opt: {}\n- SHA-256 of the binary: {}\n{absent}\nThis report was made by a fuzzer, heir-fuzz (finding {}).\n",
        prose(&finding.compiler),
        prose(&finding.compiler_sha256),
        prose(&finding.id),
    )
}

#[cfg(test)]
mod tests;
