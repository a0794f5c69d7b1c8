// RUN: heir-opt --mod-arith-to-arith %s
// kind: leftover
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left at tensor_ext.rotate_and_reduce
// origin: fuzzer
// id: leftover-mod-arith-to-arith-2f8284d0
// why: --mod-arith-to-arith does not fully convert tensor_ext.rotate_and_reduce: an unresolved materialization is left at tensor_ext.rotate_and_reduce
!Z7_i32 = !mod_arith.int<7 : i32>
module {
  func.func @f(%arg0: tensor<4x!Z7_i32>) -> tensor<4x!Z7_i32> {
    %0 = tensor_ext.rotate_and_reduce %arg0 <period = 1, steps = 3> : (tensor<4x!Z7_i32>) -> tensor<4x!Z7_i32>
    return %0 : tensor<4x!Z7_i32>
  }
}
