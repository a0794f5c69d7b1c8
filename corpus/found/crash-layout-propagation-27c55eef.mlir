// RUN: heir-opt --layout-propagation=min-slot-count=32 %s
// kind: crash
// pass: layout-propagation
// release: 2026.11.1
// fails-on: 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-layout-propagation-27c55eef
// why: --layout-propagation crashes on func.call (SIGSEGV)
module attributes {backend.openfhe, scheme.bgv} {
  func.func @f(%arg0: !secret.secret<tensor<1xi16>>) -> !secret.secret<tensor<1xi16>> {
    %0 = secret.generic(%arg0: !secret.secret<tensor<1xi16>>) {
    ^body(%input0: tensor<1xi16>):
      %1 = func.call @helper0(%input0) : (tensor<1xi16>) -> tensor<1xi16>
      secret.yield %1 : tensor<1xi16>
    } -> !secret.secret<tensor<1xi16>>
    return %0 : !secret.secret<tensor<1xi16>>
  }
  func.func private @helper0(%arg0: tensor<1xi16>) -> tensor<1xi16> {
    return %arg0 : tensor<1xi16>
  }
}
