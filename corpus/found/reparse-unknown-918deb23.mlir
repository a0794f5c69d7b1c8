// RUN: heir-opt %s
// kind: reparse
// pass: unknown
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: reparse: custom form: custom op 'linalg.batch_matmul' Cannot build binary Linalg operation: expects allComplex, allFloatingPoint, or allInteger, got T and T
// origin: fuzzer
// id: reparse-unknown-918deb23
// why: linalg.batch_matmul prints in a custom form that does not parse
"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x1xindex>) -> (tensor<1x1x1xindex>), sym_name = "f"}> ({
  ^bb0(%0: tensor<1x1x1xindex>):
    %1 = "linalg.batch_matmul"(%0, %0, %0) <{operandSegmentSizes = array<i32: 2, 1>}> ({
    ^bb0(%2: index, %3: index, %4: index):
      %5 = "arith.muli"(%2, %3) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> (index)
      %6 = "arith.addi"(%4, %5) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> (index)
      "linalg.yield"(%6) : (index) -> ()
    }) : (tensor<1x1x1xindex>, tensor<1x1x1xindex>, tensor<1x1x1xindex>) -> (tensor<1x1x1xindex>)
    "func.return"(%1) : (tensor<1x1x1xindex>) -> ()
  }) : () -> ()
}) : () -> ()
