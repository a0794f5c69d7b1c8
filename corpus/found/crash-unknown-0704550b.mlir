// RUN: heir-opt %s
// kind: crash
// pass: unknown
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-unknown-0704550b
// why: heir-opt crashes on polynomial.constant (SIGSEGV)
!t0 = !mod_arith.int<7 : i32>
"builtin.module"() ({
  "func.func"() <{function_type = () -> (!mod_arith.int<7 : i32>), sym_name = "f"}> ({
    %0 = "polynomial.constant"() <{value = #polynomial<typed_int_polynomial <15670832235571838910 + -28422589583076857211x + 3952385027057650166x**2 + -18446744073709551520x**3> : !mod_arith.int<7 : i32>>}> : () -> (!t0)
    %1 = "polynomial.constant"() <{value = #polynomial<typed_int_polynomial <1 + 3453218723991649780x + -12219183487637998276x**2 + 14827373100203576319x**3> : !mod_arith.int<7 : i32>>}> : () -> (!t0)
    %2 = "tensor.from_elements"(%0, %0, %0, %1) : (!t0, !t0, !t0, !t0) -> (!t0)
    "func.return"(%2) : (!t0) -> ()
  }) : () -> ()
}) : () -> ()
