// RUN: heir-opt --straight-line-vectorize %s
// kind: verifier
// pass: straight-line-vectorize
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'arith.binary' op operand #N must be signless-non-zero-bitwidth-integer-like, but got T
// origin: fuzzer
// id: verifier-straight-line-vectorize-8dd1a5e2
// why: --straight-line-vectorize leaves invalid IR for arith.addi: 'arith.addi' op operand #0 must be signless-non-zero-bitwidth-integer-like, but got...
module {
  func.func @f(%arg0: tensor<1xi8>) -> tensor<1xi8> {
    %0 = arith.addi %arg0, %arg0 : tensor<1xi8>
    %1 = arith.addi %arg0, %arg0 : tensor<1xi8>
    %2 = arith.addi %1, %0 : tensor<1xi8>
    return %2 : tensor<1xi8>
  }
}
