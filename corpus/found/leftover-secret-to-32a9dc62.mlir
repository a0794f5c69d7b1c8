// RUN: heir-opt --secret-to-bgv=min-slot-count=8 %s
// kind: leftover
// pass: secret-to-bgv
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left at builtin.unrealized_conversion_cast
// origin: fuzzer
// id: leftover-secret-to-32a9dc62
// why: --secret-to-bgv does not fully convert arith.muli: an unresolved materialization is left at builtin.unrealized_conversion_cast
#layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 7 }">
#original_type = #tensor_ext.original_type<originalType = i16, layout = #layout>
module attributes {bgv.schemeParam = #bgv.scheme_param<logN = 13, Q = [1152921504606994433, 1097729], P = [1152921504607191041], plaintextModulus = 65537>, scheme.actual_slot_count = 8192 : i64, scheme.bfv, scheme.requested_slot_count = 8 : i64} {
  func.func @f(%arg0: !secret.secret<tensor<1x8xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>, tensor_ext.original_type = #original_type}) -> (!secret.secret<tensor<1x8xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>, tensor_ext.original_type = #original_type}, !secret.secret<tensor<1x8xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>, tensor_ext.original_type = #original_type}) attributes {heir.interface = {func_name = "f", input_types = [i16], result_types = [i16, i16], roles = ["entry", "server.evaluate"]}, mgmt.openfhe_params = #mgmt.openfhe_params<evalAddCount = 1, keySwitchCount = 1>} {
    %0 = secret.generic(%arg0: !secret.secret<tensor<1x8xi16>>) {
    ^body(%input0: tensor<1x8xi16>):
      %2 = arith.muli %input0, %input0 {mgmt.mgmt = #mgmt.mgmt<level = 0, dimension = 3, scale = 1>} : tensor<1x8xi16>
      secret.yield %2 : tensor<1x8xi16>
    } -> (!secret.secret<tensor<1x8xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, dimension = 3, scale = 1>})
    %1:2 = secret.generic(%0: !secret.secret<tensor<1x8xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, dimension = 3, scale = 1>}) {
    ^body(%input0: tensor<1x8xi16>):
      %2 = mgmt.relinearize %input0 {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>} : tensor<1x8xi16>
      secret.yield %2, %2 : tensor<1x8xi16>, tensor<1x8xi16>
    } -> (!secret.secret<tensor<1x8xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>}, !secret.secret<tensor<1x8xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>})
    return %1#0, %1#1 : !secret.secret<tensor<1x8xi16>>, !secret.secret<tensor<1x8xi16>>
  }
}
