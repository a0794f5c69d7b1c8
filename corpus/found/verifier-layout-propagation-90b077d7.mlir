// RUN: heir-opt --layout-propagation=min-slot-count=16 %s
// kind: verifier
// pass: layout-propagation
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'tensor_ext.assign_layout' op requires tensor rank to match the layout's domain size, but found rank N and domain size N
// origin: fuzzer
// id: verifier-layout-propagation-90b077d7
// why: --layout-propagation leaves invalid IR for linalg.generic: 'tensor_ext.assign_layout' op requires tensor rank to match the layout's domain size, but...
#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
module {
  func.func @f(%arg0: !secret.secret<tensor<1xi16>>, %arg1: tensor<i16>, %arg2: tensor<1xi16>) -> !secret.secret<tensor<1xi16>> {
    %0 = secret.generic(%arg0: !secret.secret<tensor<1xi16>>) {
    ^body(%input0: tensor<1xi16>):
      %1 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel"]} ins(%input0, %arg1 : tensor<1xi16>, tensor<i16>) outs(%arg2 : tensor<1xi16>) {
      ^bb0(%in: i16, %in_0: i16, %out: i16):
        linalg.yield %in : i16
      } -> tensor<1xi16>
      secret.yield %1 : tensor<1xi16>
    } -> !secret.secret<tensor<1xi16>>
    return %0 : !secret.secret<tensor<1xi16>>
  }
}
