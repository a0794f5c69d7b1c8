//! Exact arithmetic in Z_q, RNS bases and Z_q\[x\]/(f), with the negacyclic NTT. Knows nothing of MLIR.

pub mod bits;
mod modulus;
pub mod ntt;
mod poly;
mod rns;
pub mod roots;

pub use modulus::Modulus;
pub use poly::PolyRing;
pub use rns::Basis;

/// An integer of any size. Values of up to two machine words need no allocation.
pub type Int = dashu_int::IBig;
