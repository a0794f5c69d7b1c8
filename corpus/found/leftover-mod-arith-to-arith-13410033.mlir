// RUN: heir-opt --mod-arith-to-arith %s
// kind: leftover
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left at a memory op
// origin: fuzzer
// id: leftover-mod-arith-to-arith-13410033
// why: --mod-arith-to-arith does not fully convert memref.load: an unresolved materialization is left at memref.load
!Z7_i32 = !mod_arith.int<7 : i32>
module {
  func.func @f(%arg0: memref<1x1x!Z7_i32>, %arg1: index) -> !Z7_i32 {
    %0 = memref.load %arg0[%arg1, %arg1] : memref<1x1x!Z7_i32>
    return %0 : !Z7_i32
  }
}
