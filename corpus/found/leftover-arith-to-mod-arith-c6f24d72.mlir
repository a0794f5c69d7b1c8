// RUN: heir-opt --arith-to-mod-arith %s
// kind: leftover
// pass: arith-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left at control flow
// origin: fuzzer
// id: leftover-arith-to-mod-arith-c6f24d72
// why: --arith-to-mod-arith does not fully convert affine.for and affine.if: an unresolved materialization is left at affine.yield
#set = affine_set<(d0) : (d0 - 2 >= 0)>
module {
  func.func @f(%arg0: i8) -> i8 {
    %0 = affine.for %arg1 = 0 to 1 iter_args(%arg2 = %arg0) -> (i8) {
      %1 = affine.if #set(%arg1) -> i8 {
        affine.yield %arg0 : i8
      } else {
        affine.yield %arg0 : i8
      }
      affine.yield %1 : i8
    }
    return %0 : i8
  }
}
