// RUN: heir-opt --canonicalize %s
// kind: verifier
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'tensor.extract' op operand #N must be variadic of index, but got T
// origin: fuzzer
// id: verifier-canonicalize-0c777428
// why: --canonicalize leaves invalid IR for tensor.extract and tensor_ext.rotate: 'tensor.extract' op operand #1 must be variadic of index, but got 'i16'
module {
  func.func @f(%arg0: tensor<1xi1>, %arg1: i16) -> i1 {
    %c0 = arith.constant 0 : index
    %0 = tensor_ext.rotate %arg0, %arg1 : tensor<1xi1>, i16
    %extracted = tensor.extract %0[%c0] : tensor<1xi1>
    return %extracted : i1
  }
}
