// RUN: heir-opt --secret-extract-generic-body %s
// kind: verifier
// pass: secret-extract-generic-body
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: using value defined outside the region
// origin: fuzzer
// id: verifier-secret-extract-generic-body-618cff47
// why: --secret-extract-generic-body leaves invalid IR for memref.copy: 'memref.copy' op using value defined outside the region
module {
  func.func @f(%arg0: memref<1xi16>) {
    secret.generic() {
      memref.copy %arg0, %arg0 : memref<1xi16> to memref<1xi16>
      secret.yield
    }
    return
  }
}
