// RUN: heir-opt --secret-distribute-generic=distribute-through=affine.for,affine.load,affine.store %s
// kind: crash
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.4.1
// symptom: crash: libc++abi: terminating due to uncaught exception of type std::length_error: SmallVector unable to grow. Requested capacity (N) is larger than maximum value for size type (N)
// origin: fuzzer
// id: crash-secret-distribute-generic-bd5f19d3
// why: --secret-distribute-generic crashes on affine.for (libc++abi: terminating due to uncaught exception of type std::length_error: SmallVector...)
module {
  func.func @f(%arg0: !secret.secret<i16>) -> !secret.secret<i16> {
    %0 = secret.generic(%arg0: !secret.secret<i16>, %arg0: !secret.secret<i16>) {
    ^body(%input0: i16, %input1: i16):
      %1 = affine.for %arg1 = 0 to 1 iter_args(%arg2 = %input0) -> (i16) {
        affine.yield %input1 : i16
      }
      %2 = arith.addi %input0, %1 : i16
      %3 = arith.addi %2, %input0 : i16
      %4 = affine.for %arg1 = 0 to 1 iter_args(%arg2 = %3) -> (i16) {
        %6 = arith.addi %input0, %input0 : i16
        affine.yield %6 : i16
      }
      %5 = arith.addi %input0, %4 : i16
      secret.yield %5 : i16
    } -> !secret.secret<i16>
    return %0 : !secret.secret<i16>
  }
}
