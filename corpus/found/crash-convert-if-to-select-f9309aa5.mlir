// RUN: heir-opt --convert-if-to-select %s
// kind: crash
// pass: convert-if-to-select
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-convert-if-to-select-f9309aa5
// why: --convert-if-to-select crashes on affine.for, scf.if and tensor.extract (SIGSEGV)
module {
  func.func @f(%arg0: !secret.secret<i1>, %arg1: i1) -> !secret.secret<i1> {
    %0 = secret.generic(%arg0: !secret.secret<i1>) {
    ^body(%input0: i1):
      %1 = scf.if %input0 -> (i1) {
        scf.yield %arg1 : i1
      } else {
        scf.yield %arg1 : i1
      }
      %2 = affine.for %arg2 = 0 to 2 iter_args(%arg3 = %1) -> (i1) {
        %cst = arith.constant dense<true> : tensor<2x2xi1>
        %extracted = tensor.extract %cst[%arg2, %arg2] : tensor<2x2xi1>
        affine.yield %extracted : i1
      }
      secret.yield %2 : i1
    } -> !secret.secret<i1>
    return %0 : !secret.secret<i1>
  }
}
