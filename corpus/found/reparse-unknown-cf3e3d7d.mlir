// RUN: heir-opt %s
// kind: reparse
// pass: unknown
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: reparse: generic form: unexpected decimal integer literal for a floating point value
// origin: fuzzer
// id: reparse-unknown-cf3e3d7d
// why: polynomial.eval prints in a generic form that does not parse
"builtin.module"() ({
  "func.func"() <{function_type = (f32) -> (f32), sym_name = "f"}> ({
  ^bb0(%0: f32):
    %1 = "polynomial.eval"(%0) <{polynomial = #polynomial<typed_float_polynomial <0.0> : !polynomial.polynomial<ring = <coefficientType = f64>>>}> : (f32) -> (f32)
    "func.return"(%1) : (f32) -> ()
  }) : () -> ()
}) : () -> ()
