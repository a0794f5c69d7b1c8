// RUN: heir-opt --canonicalize %s
// kind: verifier
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: expected type to be T or a rank-reduced version. (size mismatch)
// origin: fuzzer
// id: verifier-canonicalize-1379956c
// why: --canonicalize leaves invalid IR for tensor.insert_slice: expected type to be 'tensor<?x!mod_arith.int<7 : i32>>' or a rank-reduced version. (size...
!Z7_i32 = !mod_arith.int<7 : i32>
module {
  func.func @f(%arg0: tensor<?x!Z7_i32>, %arg1: tensor<1x!Z7_i32>) -> tensor<1x!Z7_i32> {
    %c2 = arith.constant 2 : index
    %inserted_slice = tensor.insert_slice %arg0 into %arg1[0] [%c2] [1] : tensor<?x!Z7_i32> into tensor<1x!Z7_i32>
    return %inserted_slice : tensor<1x!Z7_i32>
  }
}
