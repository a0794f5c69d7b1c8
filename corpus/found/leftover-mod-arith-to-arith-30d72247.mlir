// RUN: heir-opt --mod-arith-to-arith %s
// kind: leftover
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left at a linalg op
// origin: fuzzer
// id: leftover-mod-arith-to-arith-30d72247
// why: --mod-arith-to-arith does not fully convert linalg.broadcast: an unresolved materialization is left at linalg.broadcast
!Z7_i32 = !mod_arith.int<7 : i32>
module {
  func.func @f(%arg0: tensor<1x!Z7_i32>, %arg1: tensor<1x1x!Z7_i32>) -> tensor<1x1x!Z7_i32> {
    %broadcasted = linalg.broadcast ins(%arg0 : tensor<1x!Z7_i32>) outs(%arg1 : tensor<1x1x!Z7_i32>) dimensions = [0] 
    return %broadcasted : tensor<1x1x!Z7_i32>
  }
}
