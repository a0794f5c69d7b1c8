// RUN: heir-opt --canonicalize %s
// kind: crash
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-canonicalize-2152b466
// why: --canonicalize crashes on tensor.collapse_shape (SIGSEGV)
!t0 = tensor<1x!mod_arith.int<7 : i32>>
!t1 = tensor<!mod_arith.int<7 : i32>>
"builtin.module"() ({
  "func.func"() <{function_type = () -> (tensor<!mod_arith.int<7 : i32>>), sym_name = "f"}> ({
    %0 = "mod_arith.constant"() <{value = dense<0> : tensor<1xi32>}> : () -> (!t0)
    %1 = "tensor.collapse_shape"(%0) <{reassociation = []}> : (!t0) -> (!t1)
    "func.return"(%1) : (!t1) -> ()
  }) : () -> ()
}) : () -> ()
