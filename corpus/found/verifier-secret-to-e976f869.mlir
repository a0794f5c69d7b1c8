// RUN: heir-opt --secret-to-bgv=min-slot-count=32 %s
// kind: verifier
// pass: secret-to-bgv
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'scheme.binary' op requires one result
// origin: fuzzer
// id: verifier-secret-to-e976f869
// why: --secret-to-bgv leaves invalid IR for arith.addi: 'bgv.add' op requires one result
#layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 31 }">
#original_type = #tensor_ext.original_type<originalType = i16, layout = #layout>
module attributes {bgv.schemeParam = #bgv.scheme_param<logN = 12, Q = [2147565569], P = [2147573761], plaintextModulus = 65537>, scheme.actual_slot_count = 4096 : i64, scheme.bfv, scheme.requested_slot_count = 32 : i64} {
  func.func @f(%arg0: !secret.secret<tensor<1x32xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>, tensor_ext.original_type = #original_type}) -> (!secret.secret<tensor<1x32xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>, tensor_ext.original_type = #original_type}, !secret.secret<tensor<1x32xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>, tensor_ext.original_type = #original_type}) attributes {heir.interface = {func_name = "f", input_types = [i16], result_types = [i16, i16], roles = ["entry", "server.evaluate"]}, mgmt.openfhe_params = #mgmt.openfhe_params<evalAddCount = 2, keySwitchCount = 0>} {
    %0:2 = secret.generic(%arg0: !secret.secret<tensor<1x32xi16>>) {
    ^body(%input0: tensor<1x32xi16>):
      %1 = arith.addi %input0, %input0 {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>} : tensor<1x32xi16>
      secret.yield %1, %1 : tensor<1x32xi16>, tensor<1x32xi16>
    } -> (!secret.secret<tensor<1x32xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>}, !secret.secret<tensor<1x32xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>})
    return %0#0, %0#1 : !secret.secret<tensor<1x32xi16>>, !secret.secret<tensor<1x32xi16>>
  }
}
