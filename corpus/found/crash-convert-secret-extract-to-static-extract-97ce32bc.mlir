// RUN: heir-opt --convert-secret-extract-to-static-extract %s
// kind: crash
// pass: convert-secret-extract-to-static-extract
// release: 2026.11.1
// fails-on: 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.4.1 2026.5.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-convert-secret-extract-to-static-extract-97ce32bc
// why: --convert-secret-extract-to-static-extract crashes on tensor.extract and tensor.extract_slice (SIGSEGV)
module {
  func.func @f(%arg0: !secret.secret<index>, %arg1: !secret.secret<tensor<2xi16>>) -> !secret.secret<i16> {
    %0:2 = secret.generic(%arg0: !secret.secret<index>, %arg1: !secret.secret<tensor<2xi16>>) {
    ^body(%input0: index, %input1: tensor<2xi16>):
      %extracted = tensor.extract %input1[%input0] : tensor<2xi16>
      %cst = arith.constant dense<0> : tensor<2x2xi16>
      %1 = arith.addi %cst, %cst : tensor<2x2xi16>
      %extracted_slice = tensor.extract_slice %1[0, 0] [2, 1] [1, 1] : tensor<2x2xi16> to tensor<2xi16>
      %2 = arith.addi %input1, %extracted_slice : tensor<2xi16>
      secret.yield %extracted, %2 : i16, tensor<2xi16>
    } -> (!secret.secret<i16>, !secret.secret<tensor<2xi16>>)
    return %0#0 : !secret.secret<i16>
  }
}
