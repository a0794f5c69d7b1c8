// RUN: heir-opt --secret-distribute-generic %s
// kind: verifier
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.4.1 2026.5.1 2026.5.18
// symptom: verifier: 'scf.if' op along control flow edge from Operation scf.yield to Operation scf.if: successor operand type #N T should match successor input type #N T
// origin: fuzzer
// id: verifier-secret-distribute-generic-1496d7c0
// why: --secret-distribute-generic leaves invalid IR for affine.for and scf.if: 'scf.if' op along control flow edge from Operation scf.yield to Operation scf.if:...
module {
  func.func @f(%arg0: i1, %arg1: !secret.secret<f32>, %arg2: f32) -> !secret.secret<f32> {
    %0 = scf.if %arg0 -> (!secret.secret<f32>) {
      %1 = affine.for %arg3 = 0 to 1 iter_args(%arg4 = %arg1) -> (!secret.secret<f32>) {
        %2 = secret.conceal %arg2 : f32 -> !secret.secret<f32>
        affine.yield %2 : !secret.secret<f32>
      }
      scf.yield %1 : !secret.secret<f32>
    } else {
      scf.yield %arg1 : !secret.secret<f32>
    }
    return %0 : !secret.secret<f32>
  }
}
