//! Tells a slow compilation from one that is stuck.

use heir_fuzz_compiler::runs_yosys;
use heir_fuzz_finding::{Defect, StepName, Symptom};
use heir_fuzz_ir::Type;
use heir_fuzz_oracle::{Oracle, Subject};

const SMALL_OPS: usize = 24;
const SMALL_ELEMENTS: usize = 256;
/// Yosys makes gates for each bit of a value, and takes many times as long for twice the bits.
const SMALL_BITS: usize = 8;
/// How many times the CPU limit a small and a large program get before they count as stuck.
const SMALL_FACTOR: u32 = 6;
const LARGE_FACTOR: u32 = 30;

/// Whether the program is too small for its size to explain a long compilation.
pub fn is_small(subject: &Subject) -> bool {
    let makes_gates = runs_yosys(&subject.case.pipeline);
    let fits = |ty: &Type| match ty.element().width().filter(|_| makes_gates) {
        Some(width) => ty.element_count().saturating_mul(width as usize) <= SMALL_BITS,
        None => ty.element_count() <= SMALL_ELEMENTS,
    };
    subject.module.as_ref().is_ok_and(|module| {
        module.op_count() <= SMALL_OPS && module.used_types().iter().all(|ty| fits(ty.cleartext()))
    })
}

/// Whether heir-opt was stopped for its time. More time would not help against the other limits.
pub fn is_out_of_time(defect: &Defect) -> bool {
    defect.step == StepName::HeirOpt
        && matches!(&defect.symptom, Symptom::Hang(stack) if stack.signal.contains("CPU"))
}

/// The oracle that has the last word on a hang of this case.
pub(crate) fn patient(oracle: &Oracle, subject: &Subject) -> Oracle {
    oracle.with_cpu_limit(
        oracle.compiler.limits.cpu * if is_small(subject) { SMALL_FACTOR } else { LARGE_FACTOR },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use heir_fuzz_case::Pipeline;

    #[test]
    fn a_circuit_is_small_by_its_bits() {
        let is_small_under = |passes, ty| {
            let module = heir_fuzz_ir::parse(&format!(r#"%0 = "a.b"() : () -> {ty}"#)).unwrap();
            is_small(&Subject::new(module, Pipeline::parse(passes).unwrap()))
        };
        assert!(is_small_under("--cse", "tensor<4x8xi4>") && !is_small_under("--cse", "tensor<257xi1>"));
        assert!(is_small_under("--yosys-optimizer", "!secret.secret<tensor<2xi4>>"));
        assert!(
            !is_small_under("--yosys-optimizer", "tensor<4x8xi4>")
                && !is_small_under("--mlir-to-cggi", "i32")
        );
    }
}
