//! Three faults that no release has any more, acted out by scripts around the real compiler.
//! `generators/tests/reach.rs` shows that their shapes are generated.

mod common;
use common::Desk;

/// Checks a correct case on the real compiler, then on a double that runs `fault` in place of `pass`.
fn check_with_fault(case: &str, pass: &str, fault: &str) -> serde_json::Value {
    let desk = Desk::new();
    desk.take(case, "case.mlir");
    assert_eq!(desk.run("check --json case.mlir").exits(0).verdicts(), ["ok"]);
    desk.script("double", &format!("case \"$*\" in *--help*|*dump-pass*|*print-ir*) ;; *{pass}*)\n{fault}\nexit;; esac\nexec \"$REAL\" \"$@\""));
    desk.run("check --json --heir-opt ./double case.mlir").exits(1).lines().remove(0)
}

#[test]
fn a_loop_that_keeps_its_secret_block_argument_is_a_verifier_failure() {
    let fault = r#"
        case "$*" in *verify-each=false*) exec "$REAL" "$@";; esac
        "$REAL" "$@" | sed -E 's/(\^bb0\(%[a-z0-9]+: index, )(%[a-z0-9]+): (tensor<[^>]*>)\):/\1%old: !secret.secret<tensor<1x8xf32>>):\n\2 = "builtin.unrealized_conversion_cast"(%old) : (!secret.secret<tensor<1x8xf32>>) -> \3/' | "$REAL" --mlir-print-op-generic"#;
    let found = check_with_fault("clean/loop-carried-secret", "secret-to-ckks", fault);
    assert_eq!(found["verdict"], "verifier");
    assert!(found["detail"].as_str().unwrap().contains("'affine.for' op"), "{found}");
}

#[test]
fn an_assertion_on_a_cast_of_a_folded_generic_is_a_crash() {
    let fault = r#"
        if grep -q secret.cast; then
          echo 'heir-opt: llvm/Support/Casting.h:566: decltype(auto) llvm::cast(const From &) [To = SecretType]: Assertion `isa<To>(Val) && "cast<Ty>() argument of incompatible type!"'"'"' failed.' >&2
          kill -ABRT $$
        fi"#;
    let found = check_with_fault("clean/constant-generic-cast", "canonicalize", fault);
    assert_eq!(found["verdict"], "crash");
    assert!(found["detail"].as_str().unwrap().contains("Casting.h: Assertion `isa<To>(Val)"), "{found}");
}

#[test]
fn casts_around_ring_values_in_a_memref_are_a_leftover() {
    let fault = r#"
        "$REAL" "$@" | sed -E 's/(%[0-9]+) = "affine.load"\((%[a-z0-9]+)(.*)\(memref<3xi32>, index\) -> i32/%cells = "builtin.unrealized_conversion_cast"(\2) : (memref<3xi32>) -> memref<3x!mod_arith.int<257 : i32>>\n%cell = "affine.load"(%cells\3(memref<3x!mod_arith.int<257 : i32>>, index) -> !mod_arith.int<257 : i32>\n\1 = "builtin.unrealized_conversion_cast"(%cell) : (!mod_arith.int<257 : i32>) -> i32/'"#;
    let found = check_with_fault("clean/container-of-ring-values", "mod-arith-to-arith", fault);
    assert_eq!(
        (&found["verdict"], &found["detail"]),
        (&"leftover".into(), &"an unrealized conversion cast is left at affine.load".into())
    );
}
