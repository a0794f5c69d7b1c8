// RUN: heir-opt --canonicalize %s
// kind: crash
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-canonicalize-2dec6391
// why: --canonicalize crashes on mod_arith.sub (SIGSEGV)
!Z7_i32 = !mod_arith.int<7 : i32>
module {
  func.func @f(%arg0: tensor<1x!Z7_i32>) -> tensor<1x!Z7_i32> {
    %0 = mod_arith.sub %arg0, %arg0 : tensor<1x!Z7_i32>
    %1 = mod_arith.sub %0, %arg0 : tensor<1x!Z7_i32>
    return %1 : tensor<1x!Z7_i32>
  }
}
