//! A generated program, and a mutant of it, parse back to the same text.
#![no_main]

use heir_fuzz_generators::Unstructured;
use heir_fuzz_targets::{GENERATOR, generate};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = generate(bytes);
    let mutant =
        GENERATOR.mutate(&mut Unstructured::new(&bytes[bytes.len() / 2..]), &case, Some(&case.module));
    for text in [case.module.to_string(), mutant.module.to_string()] {
        assert_eq!(heir_fuzz_ir::parse(&text).expect(&text).to_string(), text);
    }
});
