// RUN: heir-opt --mod-arith-to-arith %s
// kind: crash
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-mod-arith-to-arith-f7e37ec4
// why: --mod-arith-to-arith crashes on mod_arith.mod_switch (SIGSEGV)
!Z7_i32 = !mod_arith.int<7 : i32>
module {
  func.func @f(%arg0: tensor<1x!Z7_i32>) -> tensor<1x!Z7_i32> {
    %0 = mod_arith.mod_switch %arg0 : tensor<1x!Z7_i32> to tensor<1x!Z7_i32>
    return %0 : tensor<1x!Z7_i32>
  }
}
