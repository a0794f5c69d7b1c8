// RUN: heir-opt --canonicalize %s
// kind: crash
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-canonicalize-550412ac
// why: --canonicalize crashes on tensor.splat (SIGSEGV)
!Z7_i16 = !mod_arith.int<7 : i16>
module {
  func.func @f() -> tensor<1x!Z7_i16> {
    %0 = mod_arith.constant 0 : !Z7_i16
    %splat = tensor.splat %0 : tensor<1x!Z7_i16>
    return %splat : tensor<1x!Z7_i16>
  }
}
