use heir_fuzz_compiler::Crash;
use heir_fuzz_oracle::Symptom;

fn fatal(ops: &str) -> String {
    let log = format!(
        "LLVM ERROR: pattern 'ConvertAny' produced IR that could not be legalized. new ops: {{{ops}}}, modified ops: {{}}\n"
    );
    Symptom::Crash(Crash::read("SIGABRT", &log)).key()
}

#[test]
fn a_failed_conversion_is_keyed_by_the_op_and_not_by_its_body() {
    assert_eq!(fatal("arith.addi, affine.yield, affine.for"), fatal("affine.yield, affine.for"));
    assert_ne!(fatal("affine.yield, affine.for"), fatal("rns.extract_residue"));
}

#[test]
fn types_numbers_and_sibling_ops_do_not_split_a_verifier_failure() {
    let key = |message: &str| Symptom::Verifier(message.into()).key();
    assert_eq!(
        key("'arith.addi' op operand #0 must be i32, but got 'tensor<2x3xf32>'"),
        key("'arith.muli' op operand #1 must be i8, but got 'f64'")
    );
    assert_ne!(key("'arith.addi' op requires one result"), key("'tensor.insert' op requires one result"));
}
