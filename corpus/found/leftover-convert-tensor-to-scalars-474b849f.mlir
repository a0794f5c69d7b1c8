// RUN: heir-opt --convert-tensor-to-scalars %s
// kind: leftover
// pass: convert-tensor-to-scalars
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left
// origin: fuzzer
// id: leftover-convert-tensor-to-scalars-474b849f
// why: --convert-tensor-to-scalars does not fully convert tensor.from_elements: an unresolved materialization is left
module {
  func.func @f(%arg0: i16) -> tensor<2xi16> {
    %from_elements = tensor.from_elements %arg0, %arg0 : tensor<2xi16>
    return %from_elements : tensor<2xi16>
  }
}
