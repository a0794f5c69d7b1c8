use crate::{constant, gets, right, wrong};
use heir_fuzz_finding::Verdict;

fn two_stores(ending: &str) -> String {
    format!(
        "func f(%a: memref<i8>, %b: memref<i8>, %x: i8, %y: i8) -> i8; memref.store(%x, %a); memref.store(%y, %b); {ending}"
    )
}

#[test]
fn a_memref_argument_is_a_result() {
    let storing =
        |value| format!("func f(%m: memref<i8>, %x: i8, %y: i8) ->; memref.store({value}, %m); return");
    let found = wrong("--cse", &storing("%x"), &storing("%y"));
    assert_eq!([found.expected, found.actual], ["[2]", "[3]"]);
}

#[test]
fn a_memref_argument_is_found_behind_a_vector_that_became_scalars() {
    let source = "func f(%t: tensor<2xi8>, %m: memref<i8>) ->; return";
    let scattered = |body| format!("func f(%a: i8, %b: i8, %m: memref<i8>) ->; {body}");
    right("--cse", source, &scattered("return"));
    wrong("--cse", source, &scattered("memref.store(%b, %m); return"));
}

#[test]
fn two_arguments_may_be_one_buffer() {
    let (loaded, forwarded) = (two_stores("%r = memref.load(%a) : i8; return %r"), two_stores("return %x"));
    assert_eq!(wrong("--cse", &loaded, &forwarded).arguments, r#"[1, "arg0", 3, 4]"#);
    right("--cse", &loaded, &loaded);
    let other_type = |program: &str| program.replace("%b: memref<i8>", "%b: memref<i8, 1>");
    right("--cse", &other_type(&loaded), &other_type(&forwarded));
    let restricted =
        loaded.replace("return", "%t = bufferization.to_tensor(%a) <{restrict}> : tensor<i8>; return");
    right("--cse", &restricted, &forwarded);
}

fn moving(ty: &str, from: &str, to: &str) -> String {
    let indices = [0, 1, 2, 3].map(|i| constant(&format!("%i{i}"), &i.to_string(), "index")).join("; ");
    format!(
        "func f(%m: memref<{ty}>) -> i8; {indices}; %r = memref.load(%m, {from}) : i8; memref.store(%r, %m, {to}); return %r"
    )
}

#[test]
fn a_layout_may_move_into_the_indices() {
    let transposed = moving("2x2xi8, affine_map<(i, j) -> (j, i)>", "%i0, %i1", "%i1, %i0");
    right("--cse", &transposed, &moving("2x2xi8", "%i1, %i0", "%i0, %i1"));
    wrong("--cse", &transposed, &moving("2x2xi8", "%i0, %i1", "%i1, %i0"));
    let strided = moving("2xi8, strided<[2], offset: 1>", "%i0", "%i1");
    right("--cse", &strided, &moving("4xi8", "%i1", "%i3"));
    wrong("--cse", &strided, &moving("4xi8", "%i0", "%i3"));
    right("--cse", &moving("2xi8, strided<[?], offset: ?>", "%i0", "%i1"), &moving("2xi8", "%i0", "%i1"));
}

#[test]
fn a_layout_that_overlaps_is_not_judged() {
    let overlapping = moving("2x2xi8, strided<[1, 1]>", "%i0, %i1", "%i1, %i0");
    gets(Verdict::Unchecked, "--cse", &overlapping, &overlapping);
}

fn bufferized(body: &str) -> String {
    let indices = format!("{}; {}", constant("%i", "0", "index"), constant("%j", "1", "index"));
    let tensor = "%t = bufferization.to_tensor(%m) <{restrict, writable}> : tensor<2xi8>";
    format!("func f(%m: memref<2xi8>, %x: i8) -> i8; {indices}; {tensor}; {body}")
}

#[test]
fn a_tensor_may_share_its_buffer() {
    let through =
        bufferized("%b = bufferization.to_buffer(%t) : memref<2xi8>; memref.store(%x, %b, %i); return %x");
    right("--cse", &through, &bufferized("memref.store(%x, %m, %i); return %x"));
    right("--cse", &through, &bufferized("return %x"));
    wrong("--cse", &through, &bufferized("memref.store(%x, %m, %j); return %x"));
    let read_later = |read| bufferized(&format!("memref.store(%x, %m, %i); %r = {read} : i8; return %r"));
    right("--cse", &read_later("tensor.extract(%t, %i)"), &read_later("memref.load(%m, %i)"));
    wrong("--cse", &read_later("tensor.extract(%t, %j)"), &read_later("memref.load(%m, %i)"));
    let inserted = bufferized("%u = tensor.insert(%x, %t, %i) : tensor<2xi8>; return %x");
    right("--cse", &inserted, &bufferized("memref.store(%x, %m, %i); return %x"));
}

#[test]
fn the_trips_of_a_parallel_loop_have_no_order() {
    let bounds =
        [("%lower", "0"), ("%upper", "3"), ("%one", "1")].map(|(name, value)| constant(name, value, "index"));
    let storing = |body| format!("func f(%m: memref<index>) ->; {}; {body}; return", bounds.join("; "));
    let racing = "scf.parallel(%lower, %upper, %one) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({; \
                  ^bb0(%i: index):; memref.store(%i, %m); scf.reduce(); })";
    let ordered = "scf.for(%lower, %upper, %one) ({; ^bb0(%i: index):; memref.store(%i, %m); scf.yield(); })";
    gets(Verdict::Undefined, "--cse", &storing(racing), &storing("memref.store(%one, %m)"));
    wrong("--cse", &storing(ordered), &storing("memref.store(%one, %m)"));
    let last = "%r = scf.parallel(%lower, %upper, %one, %one) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> ({; \
                ^bb0(%i: index):; scf.reduce(%i) ({; ^bb0(%a: index, %b: index):; scf.reduce.return(%b); }); \
                }) : index; memref.store(%r, %m)";
    right("--cse", &storing(last), &storing("memref.store(%one, %m)"));
}
