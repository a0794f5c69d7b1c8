// RUN: heir-opt --secret-distribute-generic=distribute-through=affine.for,affine.load,affine.store %s
// kind: verifier
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'scf.for' op along control flow edge from parent to Region #N: successor operand type #N T should match successor input type #N T
// origin: fuzzer
// id: verifier-secret-distribute-generic-af69dd40
// why: --secret-distribute-generic leaves invalid IR for affine.for, memref.store and scf.for: 'scf.for' op along control flow edge from parent to Region #0: successor operand type #0...
module {
  func.func @f(%arg0: !secret.secret<memref<1xi16>>, %arg1: !secret.secret<i16>, %arg2: !secret.secret<i16>, %arg3: index, %arg4: index) {
    secret.generic(%arg0: !secret.secret<memref<1xi16>>, %arg1: !secret.secret<i16>, %arg2: !secret.secret<i16>) {
    ^body(%input0: memref<1xi16>, %input1: i16, %input2: i16):
      %0 = affine.for %arg5 = 0 to 1 iter_args(%arg6 = %input1) -> (i16) {
        %1 = scf.for %arg7 = %arg3 to %arg4 step %arg4 iter_args(%arg8 = %input1) -> (i16) {
          scf.yield %input2 : i16
        }
        affine.yield %1 : i16
      }
      memref.store %0, %input0[%arg3] : memref<1xi16>
      secret.yield
    }
    return
  }
}
