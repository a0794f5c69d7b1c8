// RUN: heir-opt --linalg-canonicalizations %s
// kind: wrong-result
// pass: linalg-canonicalizations
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-linalg-canonicalizations-0c185d46
// why: --linalg-canonicalizations miscompiles linalg.generic
#map = affine_map<() -> ()>
module {
  func.func @f(%arg0: tensor<i16>, %arg1: i16) -> tensor<i16> {
    %0 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = []} ins(%arg0, %arg0 : tensor<i16>, tensor<i16>) outs(%arg0 : tensor<i16>) {
    ^bb0(%in: i16, %in_0: i16, %out: i16):
      %1 = arith.addi %arg1, %arg1 : i16
      linalg.yield %1 : i16
    } -> tensor<i16>
    return %0 : tensor<i16>
  }
}
