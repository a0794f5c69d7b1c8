#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    heir_fuzz_targets::compile(heir_fuzz_generators::Family::Affine, bytes);
});
