// RUN: heir-opt --mod-arith-to-arith %s
// kind: crash
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: crash: LLVM ERROR: pattern 'ConvertAny' produced IR that could not be legalized. rns.extract_residue
// origin: fuzzer
// id: crash-mod-arith-to-arith-61ee2c9b
// why: --mod-arith-to-arith crashes on rns.extract_residue with RNS (LLVM ERROR: pattern 'ConvertAny' produced IR that could not be legalized. new ops:...)
!Z17_i32 = !mod_arith.int<17 : i32>
!Z7_i32 = !mod_arith.int<7 : i32>
!rns_L1 = !rns.rns<!Z17_i32, !Z7_i32>
module {
  func.func @f(%arg0: tensor<1x!rns_L1>) -> tensor<1x!Z7_i32> {
    %0 = rns.extract_residue %arg0 <index = 1> : tensor<1x!rns_L1> -> tensor<1x!Z7_i32>
    return %0 : tensor<1x!Z7_i32>
  }
}
