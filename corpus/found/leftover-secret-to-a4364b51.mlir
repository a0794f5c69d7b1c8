// RUN: heir-opt --secret-to-bgv=min-slot-count=32 %s
// kind: leftover
// pass: secret-to-bgv
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left at func.return
// origin: fuzzer
// id: leftover-secret-to-a4364b51
// why: --secret-to-bgv does not fully convert arith.addi: an unresolved materialization is left at func.return
"builtin.module"() ({
  "func.func"() <{arg_attrs = [{heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 4>}, mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>, tensor_ext.original_type = #tensor_ext.original_type<originalType = tensor<4xi16>, layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : ct = 0 and (-i0 + slot) mod 4 = 0 and 0 <= i0 <= 3 and 0 <= slot <= 31 }">>}], function_type = (!secret.secret<tensor<1x32xi16>>) -> (!secret.secret<tensor<1x32xi16>>, !secret.secret<tensor<1x32xi16>>), res_attrs = [{mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>, tensor_ext.original_type = #tensor_ext.original_type<originalType = tensor<4xi16>, layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : ct = 0 and (-i0 + slot) mod 4 = 0 and 0 <= i0 <= 3 and 0 <= slot <= 31 }">>}, {tensor_ext.original_type = #tensor_ext.original_type<originalType = i16, layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 31 }">>}], sym_name = "f"}> ({
  ^bb0(%0: !secret.secret<tensor<1x32xi16>>):
    %1 = "arith.constant"() <{value = dense<1> : tensor<1x32xi16>}> : () -> (tensor<1x32xi16>)
    %2, %3 = "secret.generic"(%0) ({
    ^bb0(%4: tensor<1x32xi16>):
      %5 = "arith.addi"(%4, %4) <{overflowFlags = #arith.overflow<none>}> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 4>}, mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>} : (tensor<1x32xi16>, tensor<1x32xi16>) -> (tensor<1x32xi16>)
      "secret.yield"(%5, %1) : (tensor<1x32xi16>, tensor<1x32xi16>) -> ()
    }) {__resattrs = [{mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>}, {}]} : (!secret.secret<tensor<1x32xi16>>) -> (!secret.secret<tensor<1x32xi16>>, !secret.secret<tensor<1x32xi16>>)
    "func.return"(%2, %3) : (!secret.secret<tensor<1x32xi16>>, !secret.secret<tensor<1x32xi16>>) -> ()
  }) {heir.interface = {func_name = "f", input_types = [tensor<4xi16>], result_types = [tensor<4xi16>, i16], roles = ["entry", "server.evaluate"]}, mgmt.openfhe_params = #mgmt.openfhe_params<evalAddCount = 2, keySwitchCount = 0>} : () -> ()
}) {bgv.schemeParam = #bgv.scheme_param<logN = 12, Q = [4294991873], P = [4295049217], plaintextModulus = 65537>, scheme.actual_slot_count = 4096 : i64, scheme.bgv, scheme.requested_slot_count = 32 : i64} : () -> ()
