//! Cases of one bug become one finding, whatever else they have in them.

mod common;
use common::Desk;

/// The ids that the functions get under one pass.
fn ids(pass: &str, functions: &[&str]) -> Vec<String> {
    let id = |function: &&str| {
        let desk = Desk::new();
        desk.write("case.mlir", format!("// RUN: heir-opt --{pass} %s\n{function}"));
        desk.run("triage case.mlir --out out").exits(0);
        let [id] = &desk.names("out/findings")[..] else { panic!("no single finding for {function}") };
        id.clone()
    };
    functions.iter().map(id).collect()
}

#[test]
fn an_odd_length_counts_only_where_the_bug_needs_it() {
    let moved = |length: usize, place: usize| {
        format!(
            "func.func @f(%t: tensor<{length}xindex>) -> tensor<{length}xindex> {{
              %zero = arith.constant 0 : index
              %place = arith.constant {place} : index
              %first = tensor.extract %t[%zero] : tensor<{length}xindex>
              %sum = arith.addi %first, %first : index
              %r = tensor.insert %sum into %t[%place] : tensor<{length}xindex>
              return %r : tensor<{length}xindex>
            }}"
        )
    };
    let ids = ids("insert-rotate", &[&moved(2, 1), &moved(7, 5)]);
    assert_eq!(ids[0], ids[1]);
}

#[test]
fn slices_are_resized_with_their_tensors() {
    let overlapping = |length: usize| {
        format!(
            "func.func @f(%t: tensor<1x{length}xi16>) -> tensor<2x4xi16> {{
              %e = tensor.empty() : tensor<2x{length}xi16>
              %i = tensor.insert_slice %t into %e[0, 0] [1, {length}] [1, 1]
                : tensor<1x{length}xi16> into tensor<2x{length}xi16>
              %r = tensor.extract_slice %i[0, 1] [2, 4] [1, 1] : tensor<2x{length}xi16> to tensor<2x4xi16>
              return %r : tensor<2x4xi16>
            }}"
        )
    };
    let ids = ids("forward-insert-slice-to-extract-slice", &[&overlapping(5), &overlapping(8)]);
    assert_eq!(ids[0], ids[1]);
}

#[test]
fn a_store_beside_the_wrong_value_does_not_count() {
    let shifting = |body: &str| {
        format!(
            "func.func @f(%a: i16, %b: i16, %m: memref<2x2xi16>) -> i16 {{
              %zero = arith.constant 0 : i16
              %r:2 = affine.for %i = 0 to 2 iter_args(%x = %a, %y = %b) -> (i16, i16) {{
                {body}
                affine.yield %y, %a : i16, i16
              }}
              return %r#0 : i16
            }}"
        )
    };
    let bodies = ["affine.store %zero, %m[-%i mod 2, 0] : memref<2x2xi16>", "%idle = arith.constant 0 : i16"];
    let [stored, idle] = bodies.map(shifting);
    let ids = ids("unroll-and-forward", &[&stored, &idle]);
    assert_eq!(ids[0], ids[1]);
}

#[test]
fn a_loop_gives_way_to_the_one_trip_that_matters() {
    let overwritten = |stores: &str| {
        format!(
            "func.func @f(%a: i16, %b: i16, %i: index, %m: memref<2x4xi16>) -> i16 {{
              %one = arith.constant 1 : index\n{stores}
              memref.store %b, %m[%one, %i] : memref<2x4xi16>
              %r = affine.load %m[1, 2] : memref<2x4xi16>
              return %r : i16
            }}"
        )
    };
    let stores = [
        "affine.store %a, %m[1, 2] : memref<2x4xi16>",
        "affine.for %j = 0 to 2 { affine.for %k = 0 to 3 { affine.store %a, %m[%j, %k] : memref<2x4xi16> } }",
    ];
    let [once, looped] = stores.map(overwritten);
    let ids = ids("unroll-and-forward", &[&once, &looped]);
    assert_eq!(ids[0], ids[1]);
}

#[test]
fn a_constant_monomial_counts_as_a_constant() {
    let squared = |constant: &str| {
        format!(
            "!z = !mod_arith.int<17 : i32>
            !p = !polynomial.polynomial<ring = <coefficientType = !z, polynomialModulus = <-1 + x**4>>>
            func.func @f() -> !p {{\n{constant}\n%r = polynomial.mul %c, %c : !p\nreturn %r : !p\n}}"
        )
    };
    let constants = [
        "%c = polynomial.constant int<x**2> : !p",
        "%one = mod_arith.constant 1 : !z\n%two = arith.constant 2 : index
        %c = polynomial.monomial %one, %two : (!z, index) -> !p",
    ];
    let [literal, built] = constants.map(squared);
    let ids = ids("canonicalize", &[&literal, &built]);
    assert_eq!(ids[0], ids[1]);
}

#[test]
fn a_generated_tensor_around_the_bug_does_not_count() {
    let ring = "!p = !polynomial.polynomial<ring =
        <coefficientType = !mod_arith.int<7 : i32>, polynomialModulus = <1 + x**1>>>";
    let sum = "%c = polynomial.constant int<4294967296> : !p\n%s = polynomial.add %c, %c : !p";
    let bare = format!("{ring}\nfunc.func @f() -> !p {{\n{sum}\nreturn %s : !p\n}}");
    let wrapped = format!(
        "{ring}\nfunc.func @f() -> tensor<2x!p> {{
          %t = tensor.generate {{\n^bb0(%i: index):\n{sum}\ntensor.yield %s : !p\n}} : tensor<2x!p>
          return %t : tensor<2x!p>
        }}"
    );
    let ids = ids("canonicalize", &[&bare, &wrapped]);
    assert_eq!(ids[0], ids[1]);
}

#[test]
fn a_wrong_fusion_counts_by_its_arithmetic_and_not_by_its_linalg_op() {
    let desk = Desk::new();
    for (hash, name) in [("5c883fd3", "conv-sub"), ("f5365bf4", "vecmat-sub"), ("6007a468", "matvec-div")] {
        desk.take(&format!("found/wrong-result-linalg-fuse-linear-ops-{hash}"), &format!("heap/{name}.mlir"));
    }
    desk.run("triage heap --out out").exits(0);
    assert_eq!(desk.names("out/findings").len(), 2);
}

#[test]
fn reordered_memory_is_one_finding_whatever_it_leads_to() {
    let desk = Desk::new();
    let after_a_store = |next: &str| {
        format!(
            "// RUN: heir-opt --straight-line-vectorize %s
            func.func @f(%x: i16, %m: memref<1xi16>) -> i16 {{
              %a = arith.addi %x, %x : i16\naffine.store %a, %m[0] : memref<1xi16>\n{next} : memref<1xi16>
              %b = arith.addi %x, %x : i16\nreturn %b : i16\n}}"
        )
    };
    desk.write("heap/overwritten.mlir", after_a_store("affine.store %x, %m[0]"));
    desk.write("heap/freed.mlir", after_a_store("memref.dealloc %m"));
    desk.run("triage heap --out out").exits(0);
    let [id] = &desk.names("out/findings")[..] else { panic!("{:?}", desk.names("out/findings")) };
    assert_eq!(desk.json(&format!("out/findings/{id}/finding.json"))["hits"], 2);
}

#[test]
fn putting_an_element_back_does_not_make_another_finding() {
    let desk = Desk::new();
    desk.take("found/wrong-result-insert-rotate-ae5a45c0", "put.mlir");
    desk.write(
        "used.mlir",
        "// RUN: heir-opt --insert-rotate %s
        func.func @f(%t: tensor<2xi16>) -> i16 {
          %ones = arith.constant dense<1> : tensor<2xi16>
          %zero = arith.constant 0 : index
          %one = arith.constant 1 : index
          %squares = arith.muli %ones, %ones : tensor<2xi16>
          %first = tensor.extract %t[%zero] : tensor<2xi16>
          %factor = tensor.extract %squares[%one] : tensor<2xi16>
          %doubled = arith.addi %first, %first : i16
          %product = arith.muli %doubled, %factor : i16
          return %product : i16
        }",
    );
    let [put, used] = ["put", "used"].map(|name| {
        desk.run(&format!("triage {name}.mlir --out {name}")).exits(0);
        desk.names(&format!("{name}/findings"))
    });
    assert_eq!((put.len(), &put), (1, &used));
}

#[test]
fn a_misread_constant_is_one_finding_whatever_reads_it_and_whatever_follows() {
    let using = |result: &str, ops: &str| {
        format!(
            "!z = !mod_arith.int<7 : i32>
            #ring = #polynomial.ring<coefficientType = !z, polynomialModulus = <1 + x**1>>
            !p = !polynomial.polynomial<ring = #ring>
            !e = !polynomial.polynomial<ring = #ring, form = eval>
            func.func @f() -> {result} {{
              %c = polynomial.constant int<4294967296> : !p\n{ops}\nreturn %r : {result}
            }}"
        )
    };
    let sum = using("!p", "%r = polynomial.add %c, %c : !p");
    let transform = using(
        "!e",
        "%r = polynomial.ntt %c <root = <value = #mod_arith.value<6 : !z> : !z, degree = 2 : i32>> : !p",
    );
    let undefined = using(
        "!z",
        "%s = polynomial.add %c, %c : !p\n%d, %r = polynomial.leading_term %s : !p -> (index, !z)",
    );
    let ids = ids("canonicalize", &[&sum, &transform, &undefined]);
    assert_eq!([&ids[0], &ids[0]], [&ids[1], &ids[2]]);
}

#[test]
fn an_endless_loop_counts_as_the_wrong_value_that_drives_it() {
    let after_a_stale_load = |rest: &str| {
        format!(
            "func.func @f(%a: i16, %m: memref<1xi16>, %i: index) -> i16 {{
              %zero = arith.constant 0 : i16
              memref.store %a, %m[%i] : memref<1xi16>
              affine.store %zero, %m[0] : memref<1xi16>
              %r = memref.load %m[%i] : memref<1xi16>\n{rest} : i16
            }}"
        )
    };
    let spin = "%go = arith.cmpi ne, %r, %zero : i16
        %w = scf.while (%x = %a) : (i16) -> i16 { scf.condition(%go) %a : i16 } do {
        ^bb0(%y: i16):\nscf.yield %a : i16\n}\nreturn %w";
    let ids = ids("forward-store-to-load", &[&after_a_stale_load("return %r"), &after_a_stale_load(spin)]);
    assert_eq!(ids[0], ids[1]);
}

#[test]
fn poison_that_takes_the_way_of_a_wrong_value_counts_as_that_value() {
    let carrying = |first: &str| {
        format!(
            "func.func @f(%x: i16, %y: i16) -> i16 {{
              %p = {first} : i16
              %r:2 = affine.for %i = 0 to 2 iter_args(%a = %p, %b = %y) -> (i16, i16) {{
                %k = arith.constant 0 : i16
                affine.yield %k, %a : i16, i16
              }}
              return %r#1 : i16
            }}"
        )
    };
    let found =
        ids("full-loop-unroll", &[&carrying("arith.addi %x, %y"), &carrying("arith.shrui %x, %x exact")]);
    assert_eq!(found[0], found[1]);
}

#[test]
fn a_wrong_result_keeps_the_id_that_it_was_stored_under() {
    let (desk, id, old) =
        (Desk::new(), "wrong-result-canonicalize-55e9c525", "wrong-result-canonicalize-00000000");
    desk.take(&format!("found/{id}"), "case.mlir");
    desk.run("triage case.mlir --out out").exits(0);
    let [from, to] = [id, old].map(|name| desk.path(&format!("out/findings/{name}")));
    std::fs::rename(from, to).unwrap();
    let stored = format!("out/findings/{old}/finding.json");
    desk.write(&stored, desk.read(&stored).replace(id, old));
    desk.write("again.mlir", desk.read("case.mlir").replace("i16", "i32"));
    assert!(desk.run("triage again.mlir --out out").exits(0).stderr.contains(&format!("again.mlir: {old}")));
    assert_eq!(desk.names("out/findings"), [old]);
}

#[test]
fn two_patterns_that_earn_one_message_are_two_findings_with_two_causes() {
    let desk = Desk::new();
    for length in [4, 8] {
        let ty = format!("tensor<{length}xi16>");
        let rotated = |result: &str, last: &str| {
            format!(
                "// RUN: heir-opt --canonicalize %s
                func.func @f(%t: {ty}) -> {result} {{
                  %one = arith.constant 1 : i16
                  %two = arith.constant 2 : index
                  %0 = tensor_ext.rotate %t, %one : {ty}, i16
                  %1 = {last}
                  return %1 : {result}
                }}"
            )
        };
        desk.write(&format!("a{length}.mlir"), rotated("i16", &format!("tensor.extract %0[%two] : {ty}")));
        desk.write(
            &format!("b{length}.mlir"),
            rotated(&ty, &format!("tensor_ext.rotate %0, %two : {ty}, index")),
        );
    }
    desk.run("triage a4.mlir b4.mlir --out out").exits(0);
    let ids = desk.names("out/findings");
    desk.run("triage b8.mlir a8.mlir --out out").exits(0);
    assert_eq!(desk.names("out/findings"), ids);
    let listed = desk.run("list out --json").exits(0).lines();
    assert_eq!(listed.len(), 2);
    assert_eq!(listed[0]["symptom"], listed[1]["symptom"]);
    assert_ne!(listed[0]["cause"], listed[1]["cause"]);
}

#[test]
fn two_patterns_that_go_wrong_on_the_same_ops_are_two_findings() {
    let desk = Desk::new();
    let bodies = [
        "memref.store %x, %a[%i] : memref<1xf32>
        %r = affine.load %a[0] : memref<1xf32>
        memref.store %r, %a[%i] : memref<1xf32>",
        "memref.store %x, %a[%i] : memref<1xf32>
        memref.store %y, %b[%i] : memref<1xf32>
        %r = memref.load %a[%i] : memref<1xf32>",
    ];
    for (number, body) in [0, 1, 1, 0].map(|index| bodies[index]).into_iter().enumerate() {
        let ports = "(%a: memref<1xf32>, %b: memref<1xf32>, %x: f32, %y: f32, %i: index) -> f32";
        let function = format!("func.func @f{number}{ports} {{\n{body}\nreturn %r : f32\n}}");
        desk.write(
            &format!("in/{number}.mlir"),
            format!("// RUN: heir-opt --forward-store-to-load %s\n{function}"),
        );
    }
    desk.run("triage in --out out").exits(0);
    let rows = desk.run("list out --json").exits(0).lines();
    let mut patterns = Vec::from_iter(rows.iter().map(|row| row["pattern"].as_str().unwrap()));
    patterns.sort();
    assert_eq!(patterns, ["ForwardSingleStoreToLoad", "RemoveUnusedStore"]);
}

#[test]
fn invalid_ir_from_a_program_that_an_earlier_pass_made_undefined_is_a_wrong_result_of_that_pass() {
    let function = "!poly = !polynomial.polynomial<ring = <coefficientType = !mod_arith.int<7 : i32>, polynomialModulus = <-1 + x**2>>>
        func.func @f(%p: !poly) -> !poly {
          %degree = arith.constant 3 : index
          %r = polynomial.monic_monomial_mul %p, %degree : (!poly, index) -> !poly
          return %r : !poly
        }";
    let (desk, passes) = (Desk::new(), "polynomial-to-mod-arith --canonicalize");
    desk.write("case.mlir", format!("// RUN: heir-opt --{passes} %s\n{function}"));
    assert_eq!(desk.run("check case.mlir --json").verdicts(), ["verifier"]);
    assert_eq!(ids(passes, &[function]), ids("polynomial-to-mod-arith", &[function]));
}
