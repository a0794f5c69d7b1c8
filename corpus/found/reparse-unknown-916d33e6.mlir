// RUN: heir-opt %s
// kind: reparse
// pass: unknown
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: reparse: generic form: expected floating point literal
// origin: fuzzer
// id: reparse-unknown-916d33e6
// why: polynomial.eval prints in a generic form that does not parse
"builtin.module"() ({
  "func.func"() <{function_type = (f32) -> (f32), sym_name = "f"}> ({
  ^bb0(%0: f32):
    %1 = "polynomial.eval"(%0) <{polynomial = #polynomial<typed_float_polynomial <1.0x**3 + 2.0x**4> : !polynomial.polynomial<ring = <coefficientType = f32>>>}> : (f32) -> (f32)
    "func.return"(%1) : (f32) -> ()
  }) : () -> ()
}) : () -> ()
