// RUN: heir-opt --yosys-optimizer %s
// kind: crash
// pass: yosys-optimizer
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: libc++abi: terminating due to uncaught exception of type std::length_error: basic_string
// origin: fuzzer
// id: crash-yosys-optimizer-e635e354
// why: --yosys-optimizer crashes on arith.addi (libc++abi: terminating due to uncaught exception of type std::length_error: basic_string)
module {
  func.func @f(%arg0: !secret.secret<tensor<1xi1>>) -> !secret.secret<tensor<1xi1>> {
    %cst = arith.constant dense<true> : tensor<1xi1>
    %0 = secret.generic(%arg0: !secret.secret<tensor<1xi1>>) {
    ^body(%input0: tensor<1xi1>):
      %1 = arith.addi %input0, %cst : tensor<1xi1>
      secret.yield %1 : tensor<1xi1>
    } -> !secret.secret<tensor<1xi1>>
    return %0 : !secret.secret<tensor<1xi1>>
  }
}
