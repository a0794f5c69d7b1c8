// RUN: heir-opt --linalg-canonicalizations %s
// kind: verifier
// pass: linalg-canonicalizations
// release: 2026.11.1
// fails-on: 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1
// symptom: verifier: 'arith.constant' op failed to verify that all of {value, result} have same type
// origin: fuzzer
// id: verifier-linalg-canonicalizations-412adce5
// why: --linalg-canonicalizations leaves invalid IR for linalg.generic: 'arith.constant' op failed to verify that all of {value, result} have same type
#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d2)>
module {
  func.func @f(%arg0: tensor<1x1x1xi16>, %arg1: tensor<1x1xi16>) -> tensor<1x1x1xi16> {
    %0 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %arg1 : tensor<1x1x1xi16>, tensor<1x1xi16>) outs(%arg0 : tensor<1x1x1xi16>) {
    ^bb0(%in: i16, %in_0: i16, %out: i16):
      %1 = arith.addi %in, %in : i16
      %2 = arith.subi %1, %1 : i16
      linalg.yield %2 : i16
    } -> tensor<1x1x1xi16>
    return %0 : tensor<1x1x1xi16>
  }
}
