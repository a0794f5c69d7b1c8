// RUN: heir-opt --forward-insert-to-extract %s
// kind: wrong-result
// pass: forward-insert-to-extract
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-forward-insert-to-extract-62e2c6f0
// why: --forward-insert-to-extract miscompiles tensor.extract and tensor.insert
module {
  func.func @f(%arg0: i16, %arg1: index, %arg2: index) -> i16 {
    %cst = arith.constant dense<0> : tensor<1x1x1xi16>
    %inserted = tensor.insert %arg0 into %cst[%arg1, %arg1, %arg2] : tensor<1x1x1xi16>
    %extracted = tensor.extract %inserted[%arg1, %arg1, %arg1] : tensor<1x1x1xi16>
    return %extracted : i16
  }
}
