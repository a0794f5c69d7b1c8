//! The passes from a scheme down to a library.

use crate::property::Need::*;
use crate::row::Meaning::*;
use crate::row::{Row, pass};

#[rustfmt::skip]
pub(crate) const ROWS: &[Row] = &[
    // On a scheme's ciphertexts.
    pass("lwe-add-debug-port").options(&["insert-debug-after-every-op=true"]),
    pass("lwe-annotate-plaintext-level").needs(&[Parameters]),
    pass("prepare-linear-transforms").needs(&[Parameters]),
    pass("annotate-preprocessing"),
    pass("validate-preprocessing"),
    pass("preprocessing-to-memref"),
    pass("gather-zero-encryptions"),

    // To the polynomials that ciphertexts consist of, which have no cleartext meaning.
    pass("ckks-decompose-relinearize").needs(&[Parameters]).means(&[Unjudged]),
    pass("ckks-decompose-keyswitch").needs(&[Parameters]).means(&[Unjudged]),
    pass("lwe-decompose").needs(&[Parameters]).means(&[Unjudged]),
    pass("lwe-to-polynomial").needs(&[Parameters]).converts(&[], &["polynomial", "mod_arith", "rns"]).means(&[Unjudged]),

    // OpenFHE.
    pass("scheme-to-openfhe").needs(&[Parameters]).means(&[Reassociates]),
    pass("lwe-to-openfhe").needs(&[Parameters]),
    pass("preprocessing-to-openfhe"),
    pass("openfhe-configure-crypto-context"),
    pass("openfhe-fast-rotation-precompute"),
    pass("openfhe-convert-to-extended-basis"),
    pass("openfhe-hoist-key-switch-down"),
    pass("openfhe-alloc-to-inplace"),

    // Lattigo.
    pass("scheme-to-lattigo").needs(&[Parameters]).means(&[Reassociates]),
    pass("lwe-to-lattigo").needs(&[Parameters]),
    pass("preprocessing-to-lattigo"),
    pass("lattigo-alloc-to-inplace"),
    pass("lattigo-configure-crypto-context"),

    // JaxiteWord.
    pass("lwe-to-jaxiteword").needs(&[Parameters]),
    pass("jaxiteword-configure-crypto-context"),

    // Gates.
    pass("arith-to-cggi"),
    pass("arith-to-cggi-quart"),
    pass("boolean-vectorize").options(&["parallelism=2|4"]),
    pass("cggi-decompose-operations").options(&["expand-lincomb=true|false"]),
    pass("scheme-to-tfhe-rs"),
    pass("cggi-to-tfhe-rust"),
    pass("scheme-to-fpt"),
    pass("cggi-to-tfhe-rust-bool"),
    pass("scheme-to-jaxite"),
    pass("cggi-to-jaxite"),
    pass("cggi-to-cornami"),
    pass("cggi-to-scifrbool"),
    pass("replace-op-with-section"),

    // Upstream passes that HEIR's pipelines lower with.
    pass("affine-loop-fusion"),
    pass("affine-parallelize"),
    pass("convert-linalg-to-loops"),
    pass("one-shot-bufferize"),
    pass("expand-strided-metadata"),
    pass("fold-memref-alias-ops"),
    pass("ownership-based-buffer-deallocation"),
    pass("buffer-deallocation-simplification"),
    pass("bufferization-lower-deallocations"),
    pass("memref-expand"),
    pass("expand-realloc"),
    pass("convert-scf-to-cf"),
    pass("convert-to-llvm").means(&[Unjudged]),
];
