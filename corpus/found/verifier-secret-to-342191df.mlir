// RUN: heir-opt --secret-to-bgv=min-slot-count=32 %s
// kind: verifier
// pass: secret-to-bgv
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'bgv.rotate_cols' op requires one result
// origin: fuzzer
// id: verifier-secret-to-342191df
// why: --secret-to-bgv leaves invalid IR for tensor_ext.rotate: 'bgv.rotate_cols' op requires one result
#layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : i0 = 0 and ct = 0 and 0 <= slot <= 31 }">
#original_type = #tensor_ext.original_type<originalType = tensor<1xi16>, layout = #layout>
module attributes {bgv.schemeParam = #bgv.scheme_param<logN = 12, Q = [4294991873], P = [4295049217], plaintextModulus = 65537>, scheme.actual_slot_count = 4096 : i64, scheme.bgv, scheme.requested_slot_count = 32 : i64} {
  func.func @f(%arg0: !secret.secret<tensor<1x32xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1>}, mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>, tensor_ext.original_type = #original_type}, %arg1: index) -> (!secret.secret<tensor<1x32xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>, tensor_ext.original_type = #original_type}, !secret.secret<tensor<1x32xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>, tensor_ext.original_type = #original_type}) attributes {heir.interface = {func_name = "f", input_types = [tensor<1xi16>, index], result_types = [tensor<1xi16>, tensor<1xi16>], roles = ["entry", "server.evaluate"]}, mgmt.openfhe_params = #mgmt.openfhe_params<evalAddCount = 1, keySwitchCount = 1>} {
    %0:2 = secret.generic(%arg0: !secret.secret<tensor<1x32xi16>>) {
    ^body(%input0: tensor<1x32xi16>):
      %1 = tensor_ext.rotate %input0, %arg1 {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1>}, mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>} : tensor<1x32xi16>, index
      secret.yield %1, %1 : tensor<1x32xi16>, tensor<1x32xi16>
    } -> (!secret.secret<tensor<1x32xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>}, !secret.secret<tensor<1x32xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>})
    return %0#0, %0#1 : !secret.secret<tensor<1x32xi16>>, !secret.secret<tensor<1x32xi16>>
  }
}
