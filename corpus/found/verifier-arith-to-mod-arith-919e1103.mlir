// RUN: heir-opt --arith-to-mod-arith %s
// kind: verifier
// pass: arith-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'tensor_ext.rotate' op operand #N must be signless-integer-like, but got T
// origin: fuzzer
// id: verifier-arith-to-mod-arith-919e1103
// why: --arith-to-mod-arith leaves invalid IR for tensor_ext.rotate: 'tensor_ext.rotate' op operand #1 must be signless-integer-like, but got...
module {
  func.func @f(%arg0: tensor<1xi16>, %arg1: i16) -> tensor<1xi16> {
    %0 = tensor_ext.rotate %arg0, %arg1 : tensor<1xi16>, i16
    return %0 : tensor<1xi16>
  }
}
