// RUN: heir-opt --layout-propagation=min-slot-count=8 %s
// kind: verifier
// pass: layout-propagation
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'tensor_ext.convert_layout' op requires tensor rank to match the layout's domain size, but found rank N and domain size N
// origin: fuzzer
// id: verifier-layout-propagation-42d18fb8
// why: --layout-propagation leaves invalid IR for arith.addi: 'tensor_ext.convert_layout' op requires tensor rank to match the layout's domain size,...
module attributes {backend.lattigo, scheme.bgv} {
  func.func @f(%arg0: !secret.secret<i16>, %arg1: !secret.secret<tensor<4xi16>>, %arg2: i16) -> !secret.secret<tensor<4xi16>> {
    %0 = secret.generic(%arg0: !secret.secret<i16>, %arg1: !secret.secret<tensor<4xi16>>) {
    ^body(%input0: i16, %input1: tensor<4xi16>):
      %from_elements = tensor.from_elements %arg2, %arg2, %arg2, %input0 : tensor<4xi16>
      %1 = arith.addi %from_elements, %input1 : tensor<4xi16>
      secret.yield %1 : tensor<4xi16>
    } -> !secret.secret<tensor<4xi16>>
    return %0 : !secret.secret<tensor<4xi16>>
  }
}
