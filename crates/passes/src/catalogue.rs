//! One row a pass.

use crate::Need::{self, *};
use Meaning::*;

/// A way in which a pass changes what a program computes, on purpose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// Floats may round differently.
    Reassociates,
    /// Functions become polynomials near them.
    Approximates,
    /// Integers are treated as mathematical ones, so they must not wrap.
    Exact,
    /// Integers become residues, modulo the `modulus` option or half the range of their type.
    Residues,
    /// Secret integers become residues, if there is a `modulus` option.
    SecretResidues,
    /// Secret integers become slots modulo the plaintext modulus.
    IntegerSlots,
    /// Secret numbers become real slots.
    RealSlots,
    /// Polynomial arguments and results may change between coefficient and evaluation form.
    ChangesForm,
    /// The output has no cleartext meaning that could be compared.
    Unjudged,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub name: &'static str,
    pub needs: &'static [Need],
    pub gives: &'static [Need],
    /// Dialects whose types the pass promises to remove.
    pub removes: &'static [&'static str],
    /// Dialects whose types the pass may bring in.
    pub adds: &'static [&'static str],
    /// None, if the pass keeps the meaning exactly.
    pub meanings: &'static [Meaning],
    /// Options to vary, each as `key=one|other`.
    pub options: &'static [&'static str],
    /// Shown to give the same results when one pass object serves many modules.
    pub stateless: bool,
}

const fn pass(name: &'static str) -> Row {
    Row {
        name,
        needs: &[],
        gives: &[],
        removes: &[],
        adds: &[],
        meanings: &[],
        options: &[],
        stateless: false,
    }
}

impl Row {
    const fn needs(self, needs: &'static [Need]) -> Self {
        Self { needs, ..self }
    }

    const fn gives(self, gives: &'static [Need]) -> Self {
        Self { gives, ..self }
    }

    const fn converts(self, removes: &'static [&'static str], adds: &'static [&'static str]) -> Self {
        Self { removes, adds, ..self }
    }

    const fn means(self, meanings: &'static [Meaning]) -> Self {
        Self { meanings, ..self }
    }

    const fn options(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }

    const fn stateless(self) -> Self {
        Self { stateless: true, ..self }
    }

    const fn lowers_secrets(self) -> Self {
        self.converts(&["secret"], &["mod_arith", "rns", "polynomial"])
    }
}

pub fn row(name: &str) -> Option<&'static Row> {
    CATALOGUE.iter().find(|row| row.name == name)
}

/// Whether a pass takes many times as long as most: a whole pipeline, or one that calls a solver.
pub fn is_slow(name: &str) -> bool {
    ["mlir-to-", "torch-", "yosys-", "ilp-", "layout-"].iter().any(|prefix| name.starts_with(prefix))
}

const RLWE_OPTIONS: &[&str] = &[
    "unroll-fhe-kernel-loops=true|true|false",
    "enable-split-preprocessing=true|false",
    "use-public-key=false",
    "greedy-modulus-switch-after-mul=true",
    "greedy-modulus-switch-before-first-mul=true",
    "codegen-strategy=never-fold|fold-when-possible",
    "encryption-technique-extended=true",
];
const MGMT_OPTIONS: &[&str] = &["after-mul=true", "level-budget=2|5|40"];

#[rustfmt::skip]
pub static CATALOGUE: &[Row] = &[
    // Clean-up. HEIR's canonicalization patterns regroup rotations and sums.
    pass("canonicalize").means(&[Reassociates]).options(&["top-down=false", "region-simplify=aggressive|disabled"]).stateless(),
    pass("cse").stateless(),
    pass("sccp").stateless(),
    pass("apply-folders").stateless(),
    pass("fold-constant-tensors").stateless(),
    pass("fold-plaintext-masks"),
    pass("inline").means(&[Reassociates]),
    pass("remove-dead-values"),
    pass("remove-unused-pure-call"),
    pass("symbol-dce"),
    pass("control-flow-sink"),
    pass("loop-invariant-code-motion"),
    pass("reconcile-unrealized-casts"),
    pass("shape-inference"),
    pass("propagate-annotation").options(&["attr-name=secret.secret|lower", "reverse=true"]),
    pass("annotate-module"),
    pass("emit-c-interface"),

    // Secrets.
    pass("secretize").converts(&[], &["secret"]),
    pass("wrap-generic").gives(&[Wrapped]).converts(&[], &["secret"]).stateless(),
    pass("secret-distribute-generic").gives(&[Distributed]).options(&["distribute-through=affine.for|scf.for|affine.for,affine.load,affine.store"]).stateless(),
    pass("secret-merge-adjacent-generics"),
    pass("secret-capture-generic-ambient-scope").gives(&[Captured]),
    pass("secret-generic-absorb-constants"),
    pass("secret-generic-absorb-dealloc"),
    pass("secret-extract-generic-body").needs(&[Captured]),
    pass("secret-forget-secrets").converts(&["secret"], &[]),
    pass("secret-add-debug-port").options(&["insert-debug-after-every-op=true"]),
    pass("annotate-secretness").options(&["verbose=true"]),
    pass("operation-balancer").means(&[Reassociates]),
    pass("straight-line-vectorize").options(&["dialect=arith"]),
    pass("reconcile-mixed-secretness-iter-args"),

    // Data-oblivious code.
    pass("convert-secret-for-to-static-for").options(&["convert-all-scf-for=false"]),
    pass("convert-secret-while-to-static-for"),
    pass("convert-secret-extract-to-static-extract"),
    pass("convert-secret-insert-to-static-insert"),
    pass("convert-if-to-select"),
    pass("convert-to-data-oblivious"),
    pass("select-rewrite").means(&[Reassociates]),
    pass("compare-to-sign-rewrite").means(&[Reassociates, Exact, IntegerSlots]),

    // Loops and memory.
    pass("full-loop-unroll").stateless(),
    pass("unroll-and-forward"),
    pass("forward-store-to-load").stateless(),
    pass("forward-insert-to-extract").stateless(),
    pass("forward-insert-slice-to-extract-slice"),
    pass("expand-copy").options(&["disable-affine-loop=true"]),
    pass("extract-loop-body").options(&["min-loop-size=1|2", "min-body-size=1|2"]),
    pass("memref-global-replace"),
    pass("remove-unused-memref"),
    pass("convert-tensor-to-scalars").options(&["max-size=2|4|16"]),
    pass("convert-elementwise-to-affine").gives(&[ScalarPolynomials]),
    pass("convert-elementwise-to-linalg"),
    pass("tensor-linalg-to-affine-loops"),
    pass("affine-loop-normalize").options(&["promote-single-iter=true"]),
    pass("affine-simplify-structures"),
    pass("affine-expand-index-ops"),
    pass("affine-scalrep"),
    pass("lower-affine"),

    // Linear algebra.
    pass("linalg-canonicalizations").means(&[Reassociates]),
    pass("linalg-fuse-linear-ops").means(&[Reassociates]),
    pass("linalg-generalize-named-ops"),
    pass("reduction-canonicalizations").means(&[Reassociates]),
    pass("activation-canonicalizations").means(&[Reassociates]),
    pass("inline-activations"),
    pass("drop-unit-dims"),

    // Rotations.
    pass("insert-rotate").means(&[Reassociates]),
    pass("collapse-insertion-chains"),
    pass("rotate-and-reduce").means(&[Reassociates]),
    pass("heco-simd-vectorizer").means(&[Reassociates]).options(&["unroll-fhe-kernel-loops=true"]),
    pass("implement-rotate-and-reduce").means(&[Reassociates]).options(&["unroll=true|false"]),
    pass("implement-shift-network").means(&[Reassociates]),
    pass("rotation-analysis"),
    pass("tensor-ext-to-tensor"),

    // Layouts.
    pass("layout-propagation").needs(&[Wrapped]).gives(&[Layouts]),
    pass("layout-optimization").needs(&[Layouts]),
    pass("fold-convert-layout-into-assign-layout"),
    pass("convert-to-ciphertext-semantics").needs(&[Layouts]).means(&[Reassociates]).options(&["unroll-kernels=true|false", "codegen-strategy=never-fold|fold-when-possible"]),
    pass("add-client-interface").converts(&[], &["secret"]),
    pass("lower-unpack"),

    // Ciphertext management.
    pass("secret-insert-mgmt-bgv").needs(&[Wrapped]).means(&[Reassociates]).options(MGMT_OPTIONS),
    pass("secret-insert-mgmt-bfv").needs(&[Wrapped]).means(&[Reassociates]),
    pass("secret-insert-mgmt-ckks").needs(&[Wrapped]).means(&[Reassociates]).options(MGMT_OPTIONS),
    pass("annotate-mgmt"),
    pass("annotate-level"),
    pass("annotate-muldepth"),
    pass("annotate-bootstrap-waterline").options(&["bootstrap-waterline=1|3"]),
    pass("optimize-relinearization").options(&["allow-mixed-degree-operands=true"]),
    pass("ilp-bootstrap-placement").options(&["bootstrap-waterline=1|3"]),
    pass("early-bootstrap-placement").options(&["bootstrap-waterline=1|3"]),
    pass("bootstrap-loop-iter-args"),
    pass("partial-unroll-for-level-consumption").options(&["force-max-level=2|4"]),
    pass("region-branch-op-level-invariance"),
    pass("openfhe-count-add-and-key-switch"),
    pass("generate-param-bgv").gives(&[Parameters]),
    pass("generate-param-bfv").gives(&[Parameters]),
    pass("generate-param-ckks").gives(&[Parameters]),
    pass("populate-scale-bgv").needs(&[Parameters]),
    pass("populate-scale-ckks").needs(&[Parameters]),
    pass("validate-noise").needs(&[Parameters]),
    pass("validate-scale").needs(&[Parameters]),

    // From secrets to a scheme.
    pass("secret-to-bgv").needs(&[Distributed, Parameters]).lowers_secrets().means(&[IntegerSlots]),
    pass("secret-to-ckks").needs(&[Distributed, Parameters]).lowers_secrets().means(&[RealSlots]),
    pass("secret-to-mod-arith").needs(&[Distributed]).lowers_secrets().means(&[SecretResidues]),
    pass("secret-to-cggi").needs(&[Distributed]).lowers_secrets(),
    pass("bgv-to-lwe"),
    pass("ckks-to-lwe"),
    pass("split-preprocessing"),
    pass("implement-trivial-encryption-as-addition"),
    pass("yosys-optimizer").converts(&[], &["secret"]),
    pass("mlir-to-bgv").lowers_secrets().means(&[IntegerSlots, Approximates]).options(RLWE_OPTIONS),
    pass("mlir-to-bfv").lowers_secrets().means(&[IntegerSlots, Approximates]).options(RLWE_OPTIONS),
    pass("mlir-to-ckks").lowers_secrets().means(&[RealSlots, Approximates]).options(RLWE_OPTIONS),
    pass("torch-linalg-to-ckks").lowers_secrets().means(&[RealSlots, Approximates]).options(RLWE_OPTIONS),
    pass("mlir-to-cggi").lowers_secrets().options(&["data-type=Integer", "mode=Boolean|LUT4"]),
    pass("mlir-to-secret-arithmetic").gives(&[Wrapped]).converts(&[], &["secret"]).means(&[Approximates]).options(&["unroll-fhe-kernel-loops=true"]),
    pass("mlir-to-plaintext-backend").means(&[Unjudged]),

    // Rings.
    pass("polynomial-approximation").means(&[Approximates]).options(&["math-exp-method=cf|taylor"]),
    pass("math-to-polynomial-approximation").means(&[Approximates]),
    pass("lower-polynomial-eval").means(&[Reassociates]).options(&["method=horner|ps|pscheb"]),
    pass("convert-polynomial-mul-to-ntt").means(&[ChangesForm]),
    pass("attach-ntt-roots"),
    pass("polynomial-to-mod-arith").needs(&[ScalarPolynomials]).gives(&[NoPolynomials]).converts(&["polynomial"], &["mod_arith", "rns"]),
    pass("rns-lower-convert-basis").gives(&[NoBasisConversion]).converts(&[], &["mod_arith", "rns"]),
    pass("mod-arith-to-mac").stateless(),
    pass("mod-arith-to-arith").needs(&[NoPolynomials, NoBasisConversion]).converts(&["mod_arith", "rns"], &[]).stateless(),
    pass("arith-to-mod-arith").converts(&[], &["mod_arith"]).means(&[Residues]).options(&["modulus=17|257|65537|2147483647"]),
    pass("heir-polynomial-to-llvm").means(&[Unjudged]),
    pass("heir-basic-mlir-to-llvm").means(&[Unjudged]),
];
