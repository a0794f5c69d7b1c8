// RUN: heir-opt %s
// kind: reparse
// pass: unknown
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: reparse: custom form: custom op 'linalg.vecmat' Cannot build binary Linalg operation: expects allComplex, allFloatingPoint, or allInteger, got T and T
// origin: fuzzer
// id: reparse-unknown-61bfceeb
// why: linalg.vecmat prints in a custom form that does not parse
"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xindex>, tensor<1x1xindex>) -> (tensor<1xindex>), sym_name = "f"}> ({
  ^bb0(%0: tensor<1xindex>, %1: tensor<1x1xindex>):
    %2 = "linalg.vecmat"(%0, %1, %0) <{operandSegmentSizes = array<i32: 2, 1>}> ({
    ^bb0(%3: index, %4: index, %5: index):
      %6 = "arith.muli"(%3, %4) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> (index)
      %7 = "arith.addi"(%5, %6) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> (index)
      "linalg.yield"(%7) : (index) -> ()
    }) {linalg.memoized_indexing_maps = [affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0)>]} : (tensor<1xindex>, tensor<1x1xindex>, tensor<1xindex>) -> (tensor<1xindex>)
    "func.return"(%2) : (tensor<1xindex>) -> ()
  }) : () -> ()
}) : () -> ()
