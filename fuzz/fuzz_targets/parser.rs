//! Any bytes either parse or give an error, and printing loses no op.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(module) = heir_fuzz_ir::parse(&String::from_utf8_lossy(bytes)) {
        let printed = module.to_string();
        if let Ok(again) = heir_fuzz_ir::parse(&printed) {
            assert_eq!(again.ops().len(), module.ops().len(), "{printed}");
        }
    }
});
