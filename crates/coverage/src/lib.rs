//! Basic-block coverage of a binary that was not built for it.
//!
//! A private copy of the binary carries a breakpoint on every block not yet reached. A traced run reports the
//! breakpoints that it hits, each once; retiring a block restores its byte, so known code runs at full speed.

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod blocks;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod tracer;
#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
#[path = "unsupported.rs"]
mod tracer;

pub use tracer::Tracer;

/// The index of a block, by rising address.
pub type BlockId = u32;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unavailable(String);

/// How a traced process ended.
pub struct Exit {
    pub status: std::process::ExitStatus,
    pub peak_memory_kib: u64,
}
