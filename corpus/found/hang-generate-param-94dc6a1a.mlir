// RUN: heir-opt --generate-param-bfv=min-slot-count=8 %s
// kind: hang
// pass: generate-param-bfv
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: hang: over a limit
// origin: fuzzer
// id: hang-generate-param-94dc6a1a
// why: --generate-param-bfv does not finish on affine.for
#layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 7 }">
#original_type = #tensor_ext.original_type<originalType = i16, layout = #layout>
module attributes {scheme.bfv} {
  func.func @f(%arg0: !secret.secret<tensor<1x8xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0>, tensor_ext.original_type = #original_type}) -> (!secret.secret<tensor<1x8xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0>, tensor_ext.original_type = #original_type}) attributes {heir.interface = {func_name = "f", input_types = [i16], result_types = [i16], roles = ["entry", "server.evaluate"]}} {
    %0 = secret.generic(%arg0: !secret.secret<tensor<1x8xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0>}) {
    ^body(%input0: tensor<1x8xi16>):
      %1 = affine.for %arg1 = 0 to 2 iter_args(%arg2 = %input0) -> (tensor<1x8xi16>) {
        %2 = arith.addi %input0, %arg2 {mgmt.mgmt = #mgmt.mgmt<level = 0>} : tensor<1x8xi16>
        affine.yield %2 : tensor<1x8xi16>
      } {__argattrs = [{mgmt.mgmt = #mgmt.mgmt<level = 0>}], __resattrs = [{mgmt.mgmt = #mgmt.mgmt<level = 0>}]}
      secret.yield %1 : tensor<1x8xi16>
    } -> (!secret.secret<tensor<1x8xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0>})
    return %0 : !secret.secret<tensor<1x8xi16>>
  }
}
