// RUN: heir-opt --convert-to-data-oblivious %s
// kind: crash
// pass: convert-if-to-select
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-convert-if-to-select-0cbdf2b9
// why: --convert-if-to-select crashes on scf.for (SIGSEGV)
module {
  func.func @f(%arg0: !secret.secret<i32>, %arg1: !secret.secret<index>, %arg2: !secret.secret<i1>, %arg3: index, %arg4: tensor<4xi32>) -> !secret.secret<tensor<4xi32>> {
    %0 = secret.generic(%arg0: !secret.secret<i32>, %arg1: !secret.secret<index>, %arg0: !secret.secret<i32>, %arg2: !secret.secret<i1>) {
    ^body(%input0: i32, %input1: index, %input2: i32, %input3: i1):
      %c1 = arith.constant 1 : index
      %1 = scf.for %arg5 = %arg3 to %input1 step %c1 iter_args(%arg6 = %arg4) -> (tensor<4xi32>) {
        %2 = arith.remui %input1, %arg3 : index
        %3 = scf.for %arg7 = %2 to %input1 step %c1 iter_args(%arg8 = %arg6) -> (tensor<4xi32>) {
          scf.yield %arg8 : tensor<4xi32>
        } {lower = 0 : i64, upper = 5 : i64}
        scf.yield %3 : tensor<4xi32>
      } {lower = 0 : i64, upper = 3 : i64}
      secret.yield %1 : tensor<4xi32>
    } -> !secret.secret<tensor<4xi32>>
    return %0 : !secret.secret<tensor<4xi32>>
  }
}
