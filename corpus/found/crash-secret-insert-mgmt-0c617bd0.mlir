// RUN: heir-opt --secret-insert-mgmt-bfv %s
// kind: crash
// pass: secret-insert-mgmt-bfv
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: libc++abi: terminating due to uncaught exception of type std::bad_variant_access: bad_variant_access
// origin: fuzzer
// id: crash-secret-insert-mgmt-0c617bd0
// why: --secret-insert-mgmt-bfv crashes on affine.for (libc++abi: terminating due to uncaught exception of type std::bad_variant_access:...)
module attributes {backend.openfhe, scheme.bfv} {
  func.func @f(%arg0: !secret.secret<i16>) -> !secret.secret<i16> {
    %0 = secret.generic(%arg0: !secret.secret<i16>) {
    ^body(%input0: i16):
      %1 = affine.for %arg1 = 0 to 2 iter_args(%arg2 = %input0) -> (i16) {
        %2 = arith.muli %input0, %arg2 : i16
        affine.yield %2 : i16
      }
      secret.yield %1 : i16
    } -> !secret.secret<i16>
    return %0 : !secret.secret<i16>
  }
}
