// RUN: heir-opt --wrap-generic --secret-distribute-generic --secret-merge-adjacent-generics %s
// kind: crash
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-secret-distribute-generic-3222f681
// why: --secret-distribute-generic crashes on affine.for, scf.while and tensor.extract with storage past 64 bits (SIGSEGV)
"builtin.module"() ({
  "func.func"() <{function_type = (i65, i128, tensor<8xi65>, tensor<8xi65>, tensor<8xi65>) -> (i65, tensor<8xi65>), sym_name = "f", arg_attrs = [{secret.secret}, {secret.secret}, {secret.secret}, {secret.secret}, {secret.secret}]}> ({
  ^bb0(%0: i65, %1: i128, %2: tensor<8xi65>, %3: tensor<8xi65>, %4: tensor<8xi65>):
    %5 = "arith.cmpi"(%0, %0) <{predicate = 7 : i64}> : (i65, i65) -> (i1)
    %6 = "arith.constant"() <{value = 4 : i65}> : () -> (i65)
    %7 = "arith.select"(%5, %0, %6) : (i1, i65, i65) -> (i65)
    %8 = "arith.constant"() <{value = 4 : i128}> : () -> (i128)
    %9 = "arith.remui"(%1, %8) : (i128, i128) -> (i128)
    %10, %11, %12, %13 = "scf.while"(%9, %7, %7, %7) ({
    ^bb0(%14: i128, %15: i65, %16: i65, %17: i65):
      %18 = "arith.constant"() <{value = 0 : i128}> : () -> (i128)
      %19 = "arith.cmpi"(%14, %18) <{predicate = 4 : i64}> : (i128, i128) -> (i1)
      "scf.condition"(%19, %14, %15, %16, %17) : (i1, i128, i65, i65, i65) -> ()
    }, {
    ^bb0(%20: i128, %21: i65, %22: i65, %23: i65):
      %24 = "affine.for"(%23) <{lowerBoundMap = affine_map<() -> (0)>, operandSegmentSizes = array<i32: 0, 0, 1>, step = 1 : index, upperBoundMap = affine_map<() -> (8)>}> ({
      ^bb0(%25: index, %26: i65):
        %27 = "tensor.extract"(%2, %25) : (tensor<8xi65>, index) -> (i65)
        %28 = "tensor.extract"(%3, %25) : (tensor<8xi65>, index) -> (i65)
        %29 = "arith.muli"(%27, %28) : (i65, i65) -> (i65)
        %30 = "arith.addi"(%26, %29) : (i65, i65) -> (i65)
        "affine.yield"(%30) : (i65) -> ()
      }) : (i65) -> (i65)
      %31 = "arith.muli"(%24, %21) : (i65, i65) -> (i65)
      %32 = "affine.for"(%22) <{lowerBoundMap = affine_map<() -> (0)>, operandSegmentSizes = array<i32: 0, 0, 1>, step = 1 : index, upperBoundMap = affine_map<() -> (8)>}> ({
      ^bb0(%33: index, %34: i65):
        %35 = "tensor.extract"(%4, %33) : (tensor<8xi65>, index) -> (i65)
        %36 = "arith.muli"(%34, %35) : (i65, i65) -> (i65)
        "affine.yield"(%36) : (i65) -> ()
      }) : (i65) -> (i65)
      %37 = "arith.constant"() <{value = 1 : i128}> : () -> (i128)
      %38 = "arith.subi"(%20, %37) : (i128, i128) -> (i128)
      "scf.yield"(%38, %24, %31, %32) : (i128, i65, i65, i65) -> ()
    }) {max_iter = 3 : i64} : (i128, i65, i65, i65) -> (i128, i65, i65, i65)
    "func.return"(%13, %2) : (i65, tensor<8xi65>) -> ()
  }) : () -> ()
}) : () -> ()
