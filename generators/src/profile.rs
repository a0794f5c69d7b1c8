//! The kind of program that suits a sequence of passes.

/// A set of groups of table rows.
pub(crate) type Groups = u32;

/// Add, subtract, multiply: what every scheme computes.
pub(crate) const BASIC: Groups = 1;
/// Division, bit operations and changes of width.
pub(crate) const BITS: Groups = 1 << 1;
pub(crate) const COMPARE: Groups = 1 << 2;
pub(crate) const MATH: Groups = 1 << 3;
pub(crate) const EVAL: Groups = 1 << 4;
pub(crate) const ELEMENTS: Groups = 1 << 5;
pub(crate) const SLICES: Groups = 1 << 6;
pub(crate) const ROTATE: Groups = 1 << 7;
/// Unrolled reductions and element-by-element copies, which vectorizers look for.
pub(crate) const IDIOMS: Groups = 1 << 8;
pub(crate) const AFFINE: Groups = 1 << 9;
pub(crate) const SCF: Groups = 1 << 10;
pub(crate) const CALLS: Groups = 1 << 11;
pub(crate) const MEMORY: Groups = 1 << 12;
pub(crate) const LINALG: Groups = 1 << 13;
pub(crate) const MGMT: Groups = 1 << 14;
pub(crate) const MODULAR: Groups = 1 << 15;
pub(crate) const POLYNOMIAL: Groups = 1 << 16;
pub(crate) const NTT: Groups = 1 << 17;
/// Indices and bounds that are computed at run time.
pub(crate) const DYNAMIC_INDICES: Groups = 1 << 18;
pub(crate) const SECRET: Groups = 1 << 19;

pub(crate) const TENSORS: Groups = ELEMENTS | SLICES;
pub(crate) const CONTROL: Groups = AFFINE | SCF | CALLS;
pub(crate) const PLAIN: Groups = BASIC | BITS | COMPARE | TENSORS | ROTATE | CONTROL | DYNAMIC_INDICES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Secrets {
    None,
    /// Arguments carry `{secret.secret}`.
    Marked,
    /// Values have `!secret.secret` types.
    Typed,
    Either,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Numbers {
    Integers,
    /// Integers that fit a plaintext slot.
    Words,
    /// Integers of a few bits, as boolean circuits want them.
    Narrow,
    Floats,
    Mixed,
    Residues,
    Polynomials,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shapes {
    Any,
    Vectors,
    /// Every value is one ciphertext: a row of all the slots.
    Slots,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Profile {
    pub secrets: Secrets,
    pub numbers: Numbers,
    pub shapes: Shapes,
    /// Groups that the passes act on. They are nearly always on, and drawn more.
    pub focus: Groups,
    /// Groups of which each case gets a random few.
    pub extras: Groups,
    pub max_ops: usize,
}

impl Profile {
    pub const fn new(secrets: Secrets, numbers: Numbers, focus: Groups, extras: Groups) -> Self {
        Self { secrets, numbers, shapes: Shapes::Any, focus, extras, max_ops: 72 }
    }

    pub const fn shapes(self, shapes: Shapes) -> Self {
        Self { shapes, ..self }
    }

    pub const fn max_ops(self, max_ops: usize) -> Self {
        Self { max_ops, ..self }
    }
}
