// RUN: heir-opt --convert-tensor-to-scalars %s
// kind: crash
// pass: convert-tensor-to-scalars
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-convert-tensor-to-scalars-461ce51a
// why: --convert-tensor-to-scalars crashes on arith.addi (SIGSEGV)
module {
  func.func @f(%arg0: tensor<i16>) -> tensor<i16> {
    %0 = arith.addi %arg0, %arg0 : tensor<i16>
    return %0 : tensor<i16>
  }
}
