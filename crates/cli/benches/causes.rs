//! Holds the groups and ranks of `list` against the labels in `causes.tsv`, which are model-labelled. The rules
//! were tuned to them.
//!
//! `cargo bench --bench causes -- [DIR]`. Labelled cases that DIR lacks are triaged into it first; without DIR, all are.
//! A folder that holds all of `corpus/found` is the harder test, as an unlabelled finding can bridge two causes.

use heir_fuzz_causes::likely_face;
use heir_fuzz_store::Folder;
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

struct Label<'a> {
    id: &'a str,
    cause: &'a str,
    is_high: bool,
}

fn labels() -> Vec<Label<'static>> {
    let label = |line: &'static str| match line.split('\t').collect::<Vec<_>>()[..] {
        [id, cause, impact] => Label { id, cause, is_high: impact == "high" },
        _ => panic!("a label has three fields: {line}"),
    };
    include_str!("causes.tsv").lines().filter(|line| !line.starts_with('#')).map(label).collect()
}

fn heir_fuzz(arguments: &[&str], folder: &Path) -> Output {
    Command::new(env!("CARGO_BIN_EXE_heir-fuzz"))
        .args(arguments)
        .arg(folder)
        .output()
        .expect("heir-fuzz runs")
}

fn rows(folder: &Path) -> BTreeMap<String, Json> {
    let listed = String::from_utf8(heir_fuzz(&["list", "--json"], folder).stdout).unwrap();
    let rows = listed.lines().map(|line| serde_json::from_str::<Json>(line).unwrap());
    rows.map(|row| (row["id"].as_str().unwrap().to_owned(), row)).collect()
}

/// The id that a case of the corpus gets today, if it still shows a bug.
fn triage(id: &str, folder: &Path) -> Option<String> {
    let file = format!("{}/../../corpus/found/{id}.mlir", env!("CARGO_MANIFEST_DIR"));
    let said = String::from_utf8(heir_fuzz(&["triage", &file, "--out"], folder).stderr).unwrap();
    let mut outcomes = said.lines().filter_map(|line| line.strip_prefix(&file)?.strip_prefix(": "));
    outcomes.find(|outcome| folder.join("findings").join(outcome).is_dir()).map(String::from)
}

fn share(part: usize, whole: usize) -> String {
    format!("{part}/{whole} ({}%)", 100 * part / whole.max(1))
}

fn measure(all: &[(&Label, &Json)]) {
    let (mut joined, mut same, mut both) = (0, 0, 0);
    for (index, (label, row)) in all.iter().enumerate() {
        for (other, other_row) in &all[..index] {
            let (is_joined, is_same) = (row["cause"] == other_row["cause"], label.cause == other.cause);
            joined += usize::from(is_joined);
            same += usize::from(is_same);
            both += usize::from(is_joined && is_same);
        }
    }
    let agreed = all.iter().filter(|(label, row)| label.is_high == (row["impact"] == "high")).count();
    println!(
        "precision {}, recall {}, high impact or not {}",
        share(both, joined),
        share(both, same),
        share(agreed, all.len())
    );
}

/// What the leniency of `--known` costs: the causes with a finding that is taken for a face of another cause.
fn measure_gate(ids: &[(&Label, String)], folder: &Path) {
    let folder = Folder::open(folder).unwrap();
    let stored = |id: &str| {
        let record = folder.record(id).unwrap();
        let detail = folder.detail(&record.finding).unwrap();
        (record, detail)
    };
    let all = Vec::from_iter(ids.iter().map(|(label, id)| (label.cause, stored(id))));
    let mut excused = BTreeSet::new();
    for (cause, new) in &all {
        let mut others = all.iter().filter(|other| other.0 != *cause);
        if others.any(|(_, known)| likely_face((&new.0, &new.1), (&known.0, &known.1)).is_some()) {
            excused.insert(cause);
        }
    }
    let causes = BTreeSet::from_iter(all.iter().map(|entry| entry.0));
    println!("causes that `--known` may take for another: {}", share(excused.len(), causes.len()));
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let given = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let folder = given.map_or(scratch.path().join("out"), PathBuf::from);
    let (labels, present) = (labels(), rows(&folder));
    let id_of = |label: &Label| {
        if present.contains_key(label.id) { Some(label.id.into()) } else { triage(label.id, &folder) }
    };
    let ids = Vec::from_iter(labels.iter().filter_map(|label| Some((label, id_of(label)?))));
    let rows = rows(&folder);
    let all = Vec::from_iter(ids.iter().map(|(label, id)| (*label, &rows[id])));
    println!("{} of {} labelled cases show a bug", all.len(), labels.len());
    measure(&all);
    measure_gate(&ids, &folder);
}
