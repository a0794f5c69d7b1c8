// RUN: heir-opt --arith-to-mod-arith %s
// kind: leftover
// pass: arith-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left at a memory op
// origin: fuzzer
// id: leftover-arith-to-mod-arith-ac285b13
// why: --arith-to-mod-arith does not fully convert memref.store: an unresolved materialization is left at memref.store
module {
  func.func @helper0(%arg0: i16, %arg1: index) {
    %alloca = memref.alloca() : memref<1xi16>
    memref.store %arg0, %alloca[%arg1] : memref<1xi16>
    return
  }
}
