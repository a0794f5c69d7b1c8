//! The cases of `corpus/backends`, each on the release that it names.

use heir_fuzz_case::LitFile;
use heir_fuzz_compiler::{Compiler, Release};
use heir_fuzz_oracle::{Fidelity, Oracle, Request};
use heir_fuzz_store::mlir_files;
use heir_fuzz_triage::with_headers;
use std::path::Path;

/// The `kind` of the case, and the kinds that it shows. HEIR's own parameters are used, but the thin header stays:
/// the real ones take ten times as long.
fn kinds(path: &Path) -> (String, Vec<&'static str>) {
    let file = LitFile::new(&std::fs::read_to_string(path).unwrap());
    let release = Release::named(file.header("release").unwrap()).unwrap();
    let oracle = Oracle::new(Compiler::from_release(release, || ()).unwrap());
    let mut case = file.first_case().unwrap();
    case.pipeline = oracle.validate(&case.pipeline).unwrap();
    let request = with_headers(Request::default(), &case).fidelity(Fidelity::Parameters);
    let assessment = oracle.assess(&oracle.read(case).unwrap().unwrap(), &request).unwrap();
    let kind = |defect: &heir_fuzz_finding::Defect| match (defect.check, defect.verdict().name()) {
        ("emit", _) => "emit",
        ("run", _) => "runtime",
        (check, "verifier") if check != "verifier" => "invariant",
        (_, verdict) => verdict,
    };
    let shown = assessment.defects.iter().map(kind).chain([assessment.verdict().name()]);
    (file.header("kind").unwrap().into(), shown.collect())
}

fn holds_for(is_chosen: impl Fn(&str) -> bool) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus/backends");
    let name = |path: &Path| path.file_stem().unwrap().to_string_lossy().into_owned();
    let mut files = mlir_files(&corpus).unwrap();
    files.retain(|path| is_chosen(&name(path)));
    assert!(!files.is_empty());
    let surprise = |path: &std::path::PathBuf| {
        let (labelled, shown) = kinds(path);
        let is_shown = shown.contains(&labelled.as_str());
        (!is_shown).then(|| format!("{} is {shown:?}, not {labelled}", name(path)))
    };
    assert_eq!(Vec::from_iter(files.iter().filter_map(surprise)), [""; 0]);
}

#[test]
#[ignore = "needs g++"]
fn openfhe() {
    holds_for(|name| name.starts_with("openfhe"));
}

#[test]
#[ignore = "needs go"]
fn lattigo() {
    holds_for(|name| !["openfhe", "verilog", "tfhe"].iter().any(|other| name.starts_with(other)));
}

#[test]
#[ignore = "needs iverilog"]
fn verilog() {
    holds_for(|name| name.starts_with("verilog"));
}

#[test]
#[ignore = "needs tfhe-rs in the cache, which --build-tfhe puts there"]
fn tfhe() {
    holds_for(|name| name.starts_with("tfhe"));
}
