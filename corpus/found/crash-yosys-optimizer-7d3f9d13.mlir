// RUN: heir-opt --yosys-optimizer %s
// kind: crash
// pass: yosys-optimizer
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-yosys-optimizer-7d3f9d13
// why: --yosys-optimizer crashes on arith.cmpi (SIGSEGV)
module {
  func.func @f(%arg0: !secret.secret<tensor<1xi1>>, %arg1: tensor<1xi1>) -> !secret.secret<tensor<1xi1>> {
    %0 = secret.generic(%arg0: !secret.secret<tensor<1xi1>>) {
    ^body(%input0: tensor<1xi1>):
      %1 = arith.cmpi ne, %input0, %arg1 : tensor<1xi1>
      secret.yield %1 : tensor<1xi1>
    } -> !secret.secret<tensor<1xi1>>
    return %0 : !secret.secret<tensor<1xi1>>
  }
}
