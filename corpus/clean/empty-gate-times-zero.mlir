// RUN: heir-opt --arith-to-cggi %s
// kind: ok
// family: affine
// release: 2026.11.1
// why: An unwritten ciphertext holds some number, and zero times that is zero.
func.func @f(%x: i8, %i: index) -> (i8, i8) {
  %t = tensor.empty() : tensor<1x1xi1>
  %b = tensor.extract %t[%i, %i] : tensor<1x1xi1>
  %w = arith.extui %b : i1 to i8
  %r = arith.muli %x, %w : i8
  return %r, %x : i8, i8
}
