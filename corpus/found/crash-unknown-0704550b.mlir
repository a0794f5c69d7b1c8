// RUN: heir-opt %s
// kind: crash
// pass: unknown
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-unknown-0704550b
// why: heir-opt crashes on polynomial.constant (SIGSEGV)
!t0 = !polynomial.polynomial<ring = <coefficientType = !mod_arith.int<9223372036854775549 : i64>, polynomialModulus = <1 + x**2>>>
!t1 = tensor<4x!polynomial.polynomial<ring = <coefficientType = !mod_arith.int<9223372036854775549 : i64>, polynomialModulus = <1 + x**2>>>>
"builtin.module"() ({
  "func.func"() <{function_type = (!polynomial.polynomial<ring = <coefficientType = !mod_arith.int<9223372036854775549 : i64>, polynomialModulus = <1 + x**2>>>) -> (tensor<4x!polynomial.polynomial<ring = <coefficientType = !mod_arith.int<9223372036854775549 : i64>, polynomialModulus = <1 + x**2>>>>), sym_name = "f"}> ({
  ^bb0(%0: !t0):
    %1 = "polynomial.constant"() <{value = #polynomial<typed_int_polynomial <-18446744073709551094x> : !polynomial.polynomial<ring = <coefficientType = !mod_arith.int<9223372036854775549 : i64>, polynomialModulus = <1 + x**2>>>>}> : () -> (!t0)
    %2 = "polynomial.constant"() <{value = #polynomial<typed_int_polynomial <4> : !polynomial.polynomial<ring = <coefficientType = !mod_arith.int<9223372036854775549 : i64>, polynomialModulus = <1 + x**2>>>>}> : () -> (!t0)
    %3 = "tensor.from_elements"(%0, %0, %1, %2) : (!t0, !t0, !t0, !t0) -> (!t1)
    "func.return"(%3) : (!t1) -> ()
  }) : () -> ()
}) : () -> ()
