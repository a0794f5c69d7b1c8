// RUN: heir-opt --straight-line-vectorize %s
// kind: verifier
// pass: straight-line-vectorize
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'tensor.from_elements' op failed to verify that operand types match result element type
// origin: fuzzer
// id: verifier-straight-line-vectorize-5880d9d6
// why: --straight-line-vectorize leaves invalid IR for arith.addi and arith.select: 'tensor.from_elements' op failed to verify that operand types match result element type
module {
  func.func @f(%arg0: i1, %arg1: i16) -> i16 {
    %0 = arith.select %arg0, %arg1, %arg1 : i16
    %1 = arith.select %arg0, %arg1, %arg1 : i16
    %2 = arith.addi %1, %0 : i16
    return %2 : i16
  }
}
