// RUN: heir-opt --operation-balancer %s
// kind: ok
// family: secret
// release: 2026.11.1
// why: the balancer may reorder a product, and 275 * 275 is past the range of f16.
module {
  func.func @f(%arg0: !secret.secret<f16>, %arg1: f16) -> !secret.secret<f16> {
    %0 = secret.generic(%arg0: !secret.secret<f16>) {
    ^body(%input0: f16):
      %1 = affine.for %arg2 = 0 to 2 iter_args(%arg3 = %input0) -> (f16) {
        %6 = arith.addf %arg3, %input0 : f16
        %7 = arith.mulf %6, %input0 : f16
        affine.yield %7 : f16
      }
      %2 = arith.mulf %arg1, %1 : f16
      %3 = arith.subf %arg1, %arg1 : f16
      %4 = arith.mulf %3, %2 : f16
      %5 = arith.mulf %4, %1 : f16
      secret.yield %5 : f16
    } -> !secret.secret<f16>
    return %0 : !secret.secret<f16>
  }
}
