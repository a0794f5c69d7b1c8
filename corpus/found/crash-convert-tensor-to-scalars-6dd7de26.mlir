// RUN: heir-opt --convert-tensor-to-scalars %s
// kind: crash
// pass: convert-tensor-to-scalars
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: libc++abi: terminating due to uncaught exception of type std::length_error: SmallVector unable to grow. Requested capacity (N) is larger than maximum value for size type (N)
// origin: fuzzer
// id: crash-convert-tensor-to-scalars-6dd7de26
// why: --convert-tensor-to-scalars crashes on arith.extsi (libc++abi: terminating due to uncaught exception of type std::length_error: SmallVector...)
module {
  func.func @f(%arg0: tensor<1xi1>, %arg1: tensor<2xi4>) -> (tensor<2xi4>, tensor<1xi4>) {
    %0 = arith.extsi %arg0 : tensor<1xi1> to tensor<1xi4>
    return %arg1, %0 : tensor<2xi4>, tensor<1xi4>
  }
}
