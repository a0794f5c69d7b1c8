// RUN: heir-opt --linalg-canonicalizations %s
// kind: wrong-result
// pass: linalg-canonicalizations
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-linalg-canonicalizations-c849d31f
// why: --linalg-canonicalizations miscompiles linalg.map
module {
  func.func @f(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>) -> tensor<1xi8> {
    %mapped = linalg.map ins(%arg0, %arg1 : tensor<1xi8>, tensor<1xi8>) outs(%arg0 : tensor<1xi8>)
      (%in: i8, %in_0: i8, %init: i8) {
        %0 = arith.addi %in_0, %in_0 : i8
        linalg.yield %0 : i8
      }
    return %mapped : tensor<1xi8>
  }
}
