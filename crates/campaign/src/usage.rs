//! What this process and its compilers have used.
#![allow(unsafe_code, reason = "getrusage has no safe form in std")]

#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub harness_cpu_seconds: f64,
    pub compiler_cpu_seconds: f64,
}

pub fn usage() -> Usage {
    let seconds = |who| {
        // SAFETY: all zeros is a valid rusage, and the pointer is to a live local.
        let usage = unsafe {
            let mut usage = std::mem::zeroed::<libc::rusage>();
            libc::getrusage(who, &mut usage);
            usage
        };
        [usage.ru_utime, usage.ru_stime]
            .iter()
            .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
            .sum()
    };
    Usage {
        harness_cpu_seconds: seconds(libc::RUSAGE_SELF),
        compiler_cpu_seconds: seconds(libc::RUSAGE_CHILDREN),
    }
}
