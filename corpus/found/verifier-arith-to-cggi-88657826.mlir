// RUN: heir-opt --arith-to-cggi %s
// kind: verifier
// pass: arith-to-cggi
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'scheme.binary' op operand #N must be A ciphertext type, but got T
// origin: fuzzer
// id: verifier-arith-to-cggi-88657826
// why: --arith-to-cggi leaves invalid IR for arith.addi: 'cggi.add' op operand #0 must be A ciphertext type, but got...
module {
  func.func @f(%arg0: tensor<1xi3>) -> tensor<1xi3> {
    %0 = arith.addi %arg0, %arg0 : tensor<1xi3>
    return %0 : tensor<1xi3>
  }
}
