// RUN: heir-opt --layout-propagation=min-slot-count=16 %s
// kind: crash
// pass: layout-propagation
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-layout-propagation-54f65a12
// why: --layout-propagation crashes on linalg.reduce (SIGSEGV)
module {
  func.func @f(%arg0: !secret.secret<i8>, %arg1: tensor<i8>) -> !secret.secret<tensor<i8>> {
    %0 = secret.generic(%arg0: !secret.secret<i8>) {
    ^body(%input0: i8):
      %from_elements = tensor.from_elements %input0, %input0 : tensor<2xi8>
      %reduced = linalg.reduce ins(%from_elements : tensor<2xi8>) outs(%arg1 : tensor<i8>) dimensions = [0] 
        (%in: i8, %init: i8) {
          %1 = arith.muli %in, %init : i8
          linalg.yield %1 : i8
        }
      secret.yield %reduced : tensor<i8>
    } -> !secret.secret<tensor<i8>>
    return %0 : !secret.secret<tensor<i8>>
  }
}
