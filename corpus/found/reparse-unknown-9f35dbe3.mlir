// RUN: heir-opt %s
// kind: reparse
// pass: unknown
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: reparse: custom form: custom op 'mod_arith.constant' expected integer value
// origin: fuzzer
// id: reparse-unknown-9f35dbe3
// why: mod_arith.constant prints in a custom form that does not parse
!t0 = tensor<2x2x!mod_arith.int<7 : i32>>
"builtin.module"() ({
  "func.func"() <{function_type = () -> (tensor<2x2x!mod_arith.int<7 : i32>>), sym_name = "f"}> ({
    %0 = "mod_arith.constant"() <{value = dense<[[0, 1], [2, 3]]> : tensor<2x2xi32>}> : () -> (!t0)
    "func.return"(%0) : (!t0) -> ()
  }) : () -> ()
}) : () -> ()
