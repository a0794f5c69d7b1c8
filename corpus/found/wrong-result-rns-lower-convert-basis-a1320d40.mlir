// RUN: heir-opt --rns-lower-convert-basis %s
// kind: wrong-result
// pass: rns-lower-convert-basis
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-rns-lower-convert-basis-a1320d40
// why: --rns-lower-convert-basis miscompiles rns.convert_basis with RNS
!Z17_i64 = !mod_arith.int<17 : i64>
!Z257_i64 = !mod_arith.int<257 : i64>
!Z7_i64 = !mod_arith.int<7 : i64>
!Z97_i64 = !mod_arith.int<97 : i64>
!rns_L0 = !rns.rns<!Z17_i64>
!rns_L2 = !rns.rns<!Z97_i64, !Z7_i64, !Z257_i64>
module {
  func.func @f(%arg0: !rns_L2) -> !rns_L0 {
    %0 = rns.convert_basis %arg0 <targetBasis = !rns_L0> : !rns_L2 -> !rns_L0
    return %0 : !rns_L0
  }
}
