//! The interpreter never panics, and no program is a miscompilation of itself.
#![no_main]

use heir_fuzz_oracle::{Effort, ValueOracle};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (source, contract) =
        (&heir_fuzz_targets::generate(bytes).module, &heir_fuzz_passes::Contract::default());
    let judgement = ValueOracle { source, contract, effort: Effort::QUICK, intt_takes_inverse_root: true }
        .judge(source, None);
    assert!(!judgement.verdict().is_finding(), "{}\n{source}", judgement.detail());
});
