// RUN: heir-opt --layout-propagation=min-slot-count=8 %s
// kind: crash
// pass: layout-propagation
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-layout-propagation-34992745
// why: --layout-propagation crashes on tensor.extract_slice (SIGSEGV)
module attributes {backend.lattigo, scheme.bfv} {
  func.func @f(%arg0: !secret.secret<i1>, %arg1: i8) -> !secret.secret<tensor<1xi8>> {
    %0 = secret.generic(%arg0: !secret.secret<i1>) {
    ^body(%input0: i1):
      %1 = arith.extui %input0 : i1 to i8
      %from_elements = tensor.from_elements %1, %arg1 : tensor<2xi8>
      %extracted_slice = tensor.extract_slice %from_elements[1] [1] [1] : tensor<2xi8> to tensor<1xi8>
      secret.yield %extracted_slice : tensor<1xi8>
    } -> !secret.secret<tensor<1xi8>>
    return %0 : !secret.secret<tensor<1xi8>>
  }
}
