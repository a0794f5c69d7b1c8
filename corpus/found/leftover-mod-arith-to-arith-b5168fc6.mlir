// RUN: heir-opt --mod-arith-to-arith %s
// kind: leftover
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left at tensor_ext.rotate
// origin: fuzzer
// id: leftover-mod-arith-to-arith-b5168fc6
// why: --mod-arith-to-arith does not fully convert tensor_ext.rotate: an unresolved materialization is left at tensor_ext.rotate
!Z7_i32 = !mod_arith.int<7 : i32>
module {
  func.func @f(%arg0: tensor<1x!Z7_i32>, %arg1: index) -> tensor<1x!Z7_i32> {
    %0 = tensor_ext.rotate %arg0, %arg1 : tensor<1x!Z7_i32>, index
    return %0 : tensor<1x!Z7_i32>
  }
}
