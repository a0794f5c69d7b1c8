// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=8 %s
// kind: verifier
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'linalg.generic' op expected operand #N rank (N) to match the result rank of indexing_map (N)
// origin: fuzzer
// id: verifier-convert-to-ciphertext-semantics-f36cd784
// why: --convert-to-ciphertext-semantics leaves invalid IR for linalg.generic: 'linalg.generic' op expected operand #0 rank (2) to match the result rank of indexing_map...
#layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : i0 = 0 and ct = 0 and 0 <= slot <= 7 }">
#map = affine_map<(d0) -> (d0)>
module {
  func.func @f(%arg0: !secret.secret<tensor<1xi8>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1>}, tensor_ext.layout = #layout}, %arg1: i8) -> (!secret.secret<tensor<1xi8>> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<tensor<1xi8>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1>}, tensor_ext.layout = #layout}) {
    ^body(%input0: tensor<1xi8>):
      %1 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel"]} ins(%input0, %input0 : tensor<1xi8>, tensor<1xi8>) outs(%input0 : tensor<1xi8>) attrs =  {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1>}, tensor_ext.layout = #layout} {
      ^bb0(%in: i8, %in_0: i8, %out: i8):
        linalg.yield %arg1 : i8
      } -> tensor<1xi8>
      secret.yield %1 : tensor<1xi8>
    } -> (!secret.secret<tensor<1xi8>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<1xi8>>
  }
}
