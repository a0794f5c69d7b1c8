//! What emitted code asks of its library. Sources that have no op in common are often lowered to the same calls.

use heir_fuzz_compiler::{Error, Outcome};
use heir_fuzz_ir::{Module, Op, Value};
use heir_fuzz_oracle::{Oracle, Subject};
use std::collections::BTreeSet;

pub(super) fn made_by(oracle: &Oracle, subject: &Subject) -> Result<BTreeSet<String>, Error> {
    let Outcome::Compiled(text) = oracle.compiler.compile(&subject.case)? else { return Ok(BTreeSet::new()) };
    Ok(heir_fuzz_ir::parse(&text).map(|module| on_ciphertexts(&module)).unwrap_or_default())
}

/// The ops of a library that take a ciphertext and give one. Whether they work in place is up to a later pass.
fn on_ciphertexts(module: &Module) -> BTreeSet<String> {
    let is_call = |op: &&Op| {
        let is_own_ciphertext = |value: &Value| {
            let ty = module.ty(*value).text();
            ty.starts_with(&format!("!{}.", op.dialect())) && ty.ends_with("ciphertext")
        };
        op.operands.iter().any(is_own_ciphertext) && op.results.iter().any(is_own_ciphertext)
    };
    let name = |op: &Op| op.name.trim_end_matches("_new").trim_end_matches("_inplace").to_owned();
    module.ops().into_iter().filter(is_call).map(name).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_ops_from_ciphertext_to_ciphertext_count() {
        let module = heir_fuzz_ir::parse(
            r#""builtin.module"() ({
              %0 = "lib.encrypt"() : () -> !lib.ciphertext
              %1 = "lib.mul_new"(%0, %0) : (!lib.ciphertext, !lib.ciphertext) -> !lib.ciphertext
              %2 = "lib.mul"(%1, %0) : (!lib.ciphertext, !lib.ciphertext) -> !lib.ciphertext
              %3 = "func.call"(%2) : (!lib.ciphertext) -> !lib.ciphertext
              %4 = "lib.decrypt"(%3) : (!lib.ciphertext) -> !lib.plaintext
            }) : () -> ()"#,
        );
        assert_eq!(Vec::from_iter(super::on_ciphertexts(&module.unwrap())), ["lib.mul"]);
    }
}
