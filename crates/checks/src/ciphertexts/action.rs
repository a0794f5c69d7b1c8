//! What an op does to ciphertexts, in whichever dialect it is written.

use super::state::State;
use heir_fuzz_ir::{Attr, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Action {
    Product,
    Sum,
    Rescale,
    /// By this many levels.
    LevelReduce(i64),
    LevelReduceMin,
    Relinearize,
    Bootstrap,
    AdjustScale,
    Rotate,
    Decrypt,
    /// Moves or gathers ciphertexts, or changes only their messages.
    Other,
    /// A kernel or a low-level op, of whose result the IR must be believed.
    Opaque,
}

impl Action {
    pub fn of(op: &Op) -> Self {
        match (op.dialect(), op.mnemonic()) {
            ("arith", "muli" | "mulf") => Self::Product,
            ("arith", "addi" | "addf" | "subi" | "subf") => Self::Sum,
            ("tensor_ext", "rotate") => Self::Rotate,
            // No scheme has a comparison, a division or the like, so nothing is promised for one.
            ("arith", _) if op.operands.len() == 2 => Self::Opaque,
            ("arith" | "tensor", _) => Self::Other,
            // This product relinearizes by itself.
            ("openfhe", "mul") => Self::Opaque,
            ("mgmt" | "bgv" | "ckks" | "lwe" | "openfhe", name) => Self::named(name, op),
            ("lattigo", name) => name.split_once('.').map_or(Self::Opaque, |parts| Self::named(parts.1, op)),
            _ => Self::Opaque,
        }
    }

    fn named(name: &str, op: &Op) -> Self {
        match name.trim_end_matches("_new").trim_end_matches("_inplace").trim_end_matches("_plain") {
            "mul" | "rmul" | "mul_no_relin" => Self::Product,
            "add" | "sub" | "radd" | "rsub" => Self::Sum,
            "modreduce" | "modulus_switch" | "rescale" | "mod_reduce" => Self::Rescale,
            "level_reduce" | "drop_level" => {
                Self::LevelReduce(op.attr("levelToDrop").and_then(Attr::as_i64).unwrap_or(1))
            }
            "level_reduce_min" => Self::LevelReduceMin,
            "relinearize" | "relin" => Self::Relinearize,
            "bootstrap" => Self::Bootstrap,
            "adjust_scale" => Self::AdjustScale,
            "rotate" | "rotate_cols" | "rotate_columns" | "rotate_rows" | "rot" => Self::Rotate,
            "rlwe_decrypt" | "decrypt" => Self::Decrypt,
            "negate" | "rnegate" | "reinterpret_application_data" => Self::Other,
            _ => Self::Opaque,
        }
    }
}

/// An op with the states of its ciphertext and plaintext operands. At least one is a ciphertext.
pub(crate) struct Step<'a> {
    pub action: Action,
    pub operands: &'a [State],
    /// What the IR says of its result.
    pub declared: State,
}

impl Step<'_> {
    pub fn ciphertexts(&self) -> impl Iterator<Item = &State> + Clone {
        self.operands.iter().filter(|operand| operand.is_ciphertext)
    }
}

/// A rule that one op breaks.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Breach {
    /// A fixed token, for keys.
    pub rule: &'static str,
    /// The rest of a sentence that starts with the name of the op.
    pub words: String,
}

/// The value that a quantity has after a step, if it follows from the operands.
pub(crate) type Next = Result<Option<i64>, Breach>;

pub(crate) fn breach<T>(rule: &'static str, words: String) -> Result<T, Breach> {
    Err(Breach { rule, words })
}

/// The one value that all have, or the first two that differ.
pub(crate) fn shared(values: impl Iterator<Item = Option<i64>>) -> Result<Option<i64>, (i64, i64)> {
    let mut known = values.flatten();
    let Some(first) = known.next() else { return Ok(None) };
    known.find(|value| *value != first).map_or(Ok(Some(first)), |other| Err((first, other)))
}
