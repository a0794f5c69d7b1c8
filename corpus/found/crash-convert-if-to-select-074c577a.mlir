// RUN: heir-opt --wrap-generic --convert-to-data-oblivious --canonicalize %s
// kind: crash
// pass: convert-if-to-select
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-convert-if-to-select-074c577a
// why: --convert-if-to-select crashes on scf.for, scf.if, scf.while and more (SIGSEGV)
module {
  func.func @f(%arg0: i16 {secret.secret}, %arg1: tensor<4xi1> {secret.secret}, %arg2: tensor<4xi8> {secret.secret}, %arg3: index {secret.secret}, %arg4: tensor<4xi16> {secret.secret}, %arg5: i8 {secret.secret}, %arg6: i16 {secret.secret}, %arg7: i16 {secret.secret}, %arg8: i16 {secret.secret}, %arg9: tensor<4xi16> {secret.secret}) -> tensor<4xi16> {
    %c3_i16 = arith.constant 3 : i16
    %0 = arith.cmpi ugt, %arg0, %c3_i16 : i16
    %1:2 = scf.if %0 -> (tensor<4xi1>, tensor<4xi8>) {
      %c2_i16 = arith.constant 2 : i16
      %5 = arith.remui %arg0, %c2_i16 : i16
      %6:2 = scf.while (%arg10 = %5, %arg11 = %arg1) : (i16, tensor<4xi1>) -> (i16, tensor<4xi1>) {
        %c0_i16 = arith.constant 0 : i16
        %8 = arith.cmpi sgt, %arg10, %c0_i16 : i16
        scf.condition(%8) %arg10, %arg11 : i16, tensor<4xi1>
      } do {
      ^bb0(%arg10: i16, %arg11: tensor<4xi1>):
        %c0 = arith.constant 0 : index
        %8 = arith.index_cast %arg10 : i16 to index
        %c4_0 = arith.constant 4 : index
        %9 = arith.remui %8, %c4_0 : index
        %c1 = arith.constant 1 : index
        %10 = scf.for %arg12 = %c0 to %9 step %c1 iter_args(%arg13 = %arg11) -> (tensor<4xi1>) {
          scf.yield %arg13 : tensor<4xi1>
        } {lower = 0 : i64, upper = 4 : i64}
        %c1_i16 = arith.constant 1 : i16
        %11 = arith.subi %arg10, %c1_i16 : i16
        scf.yield %11, %10 : i16, tensor<4xi1>
      } attributes {max_iter = 2 : i64}
      %7 = arith.subi %arg2, %arg2 : tensor<4xi8>
      scf.yield %6#1, %7 : tensor<4xi1>, tensor<4xi8>
    } else {
      %cst_0 = arith.constant dense<[1, 0, 1, 1]> : tensor<4xi8>
      scf.yield %arg1, %cst_0 : tensor<4xi1>, tensor<4xi8>
    }
    %c4 = arith.constant 4 : index
    %2 = arith.remui %arg3, %c4 : index
    %extracted = tensor.extract %1#0[%2] : tensor<4xi1>
    %3:2 = scf.if %extracted -> (tensor<4xi16>, tensor<4xi16>) {
      %c5_i8 = arith.constant 5 : i8
      %5 = arith.remui %arg5, %c5_i8 : i8
      %6:2 = scf.while (%arg10 = %5, %arg11 = %arg4) : (i8, tensor<4xi16>) -> (i8, tensor<4xi16>) {
        %c0_i8 = arith.constant 0 : i8
        %8 = arith.cmpi sgt, %arg10, %c0_i8 : i8
        scf.condition(%8) %arg10, %arg11 : i8, tensor<4xi16>
      } do {
      ^bb0(%arg10: i8, %arg11: tensor<4xi16>):
        %from_elements = tensor.from_elements %c3_i16, %arg6, %arg7, %arg8 : tensor<4xi16>
        %c1_i8 = arith.constant 1 : i8
        %8 = arith.subi %arg10, %c1_i8 : i8
        scf.yield %8, %from_elements : i8, tensor<4xi16>
      } attributes {max_iter = 4 : i64}
      %7 = arith.addi %6#1, %6#1 : tensor<4xi16>
      scf.yield %6#1, %7 : tensor<4xi16>, tensor<4xi16>
    } else {
      scf.yield %arg4, %arg9 : tensor<4xi16>, tensor<4xi16>
    }
    %cst = arith.constant dense<[0, 1, 0, 0]> : tensor<4xi16>
    %4 = arith.subi %3#0, %cst : tensor<4xi16>
    return %4 : tensor<4xi16>
  }
}
