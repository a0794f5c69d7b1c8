// RUN: heir-opt --secret-to-ckks=min-slot-count=16 %s
// kind: crash
// pass: secret-to-ckks
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-secret-to-dd70eb0a
// why: --secret-to-ckks crashes on affine.for (SIGSEGV)
module attributes {ckks.schemeParam = #ckks.scheme_param<logN = 13, Q = [36028797018652673, 35184372121601], P = [1152921504606994433], logDefaultScale = 45>, scheme.actual_slot_count = 4096 : i64, scheme.ckks, scheme.requested_slot_count = 16 : i64} {
  func.func @f(%arg0: !secret.secret<f32> {mgmt.mgmt = #mgmt.mgmt<level = 1>}) -> (!secret.secret<f32> {mgmt.mgmt = #mgmt.mgmt<level = 0>}) {
    %0 = affine.for %arg1 = 0 to 1 iter_args(%arg2 = %arg0) -> (!secret.secret<f32>) {
      %2 = secret.generic(%arg2: !secret.secret<f32>) {
      ^body(%input0: f32):
        %3 = arith.addf %input0, %input0 : f32
        secret.yield %3 : f32
      } -> (!secret.secret<f32> {mgmt.mgmt = #mgmt.mgmt<level = 1>})
      affine.yield %2 : !secret.secret<f32>
    } {__argattrs = [{mgmt.mgmt = #mgmt.mgmt<level = 1>}], __resattrs = [{mgmt.mgmt = #mgmt.mgmt<level = 1>}]}
    %1 = secret.generic(%arg0: !secret.secret<f32>, %0: !secret.secret<f32>) {
    ^body(%input0: f32, %input1: f32):
      %2 = arith.mulf %input0, %input1 {mgmt.mgmt = #mgmt.mgmt<level = 1, dimension = 3>} : f32
      %3 = mgmt.relinearize %2 {mgmt.mgmt = #mgmt.mgmt<level = 1>} : f32
      %4 = mgmt.modreduce %3 {mgmt.mgmt = #mgmt.mgmt<level = 0>} : f32
      secret.yield %4 : f32
    } -> (!secret.secret<f32> {mgmt.mgmt = #mgmt.mgmt<level = 0>})
    return %1 : !secret.secret<f32>
  }
}
