//! Runs one compiler process under limits, in a scratch folder and a process group of its own.
#![allow(unsafe_code, reason = "process groups and wait4 have no safe form in std")]

use crate::batch::MARKER;
use crate::streams::{LastMark, length, take_contents};
use crate::vitals::{cpu_time, is_asleep, peak_memory_kib};
use crate::{BlockId, Compiler, Error, Tracer, io_error};
use heir_fuzz_coverage::Exit;
use std::fs::File;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

const WATCH_INTERVAL: Duration = Duration::from_millis(40);
/// A process gets this long after SIGXCPU to print its stack. The handler can deadlock, as it allocates.
const GRACE: Duration = Duration::from_millis(500);
/// The crash handler prints this before it first allocates.
const LAST_WORDS: &str = "Stack dump:";
/// A dying process that sleeps through this many looks has deadlocked, as after a crash inside `malloc`.
const LOOKS_AT_A_SLEEPER: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// CPU time for one program.
    pub cpu: Duration,
    pub memory_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { cpu: Duration::from_secs(10), memory_bytes: 2 << 30 }
    }
}

pub(crate) struct Invocation<'a> {
    pub args: Vec<String>,
    pub input: &'a [u8],
    /// In a batch: the number of programs, and the CPU time that may pass without a sign of progress.
    pub batch: Option<(usize, Duration)>,
    pub tracer: Option<&'a Tracer>,
    pub randomize: bool,
}

impl<'a> Invocation<'a> {
    pub fn new(args: impl IntoIterator<Item: Into<String>>, input: &'a [u8]) -> Self {
        Self {
            args: args.into_iter().map(Into::into).collect(),
            input,
            batch: None,
            tracer: None,
            randomize: false,
        }
    }
}

pub(crate) struct Finished {
    pub exit: Exit,
    pub timed_out: bool,
    pub stdout: String,
    pub stderr: String,
    /// New blocks, each with the length that stderr had when it was reached.
    pub hits: Vec<(BlockId, usize)>,
}

/// What was seen of a process while it ran.
#[derive(Default)]
struct Watched {
    has_stalled: bool,
    peak_memory_kib: u64,
}

impl Compiler {
    pub(crate) fn execute(&self, invocation: Invocation) -> Result<Finished, Error> {
        let finished = (!self.is_halted()).then(|| self.spawn_and_wait(&invocation));
        match finished.filter(|_| !self.is_halted()) {
            Some(finished) => finished.map_err(io_error(format!("run {}", self.path.display()))),
            None => Err(Error::Interrupted),
        }
    }

    fn spawn_and_wait(&self, invocation: &Invocation) -> io::Result<Finished> {
        let scratch = tempfile::Builder::new().prefix("heir-fuzz-").tempdir()?;
        let (pid, streams) = self.start(scratch.path(), invocation)?;
        let [_, stdout, stderr] = streams.all();
        let (mut hits, breakpoints) = (Vec::new(), AtomicU64::new(0));
        // Most runs are over before a watching thread would first look.
        let (exit, watched) = if invocation.tracer.is_none() && ends_within(pid, WATCH_INTERVAL) {
            (wait(pid), Watched::default())
        } else {
            std::thread::scope(|scope| {
                let (done, finished) = mpsc::channel();
                // Other text on stderr is no progress: a pass can repeat one error without end.
                let (mut marks, count) = (LastMark::default(), &breakpoints);
                let progress = move || length(stdout) + marks.update(stderr, MARKER) + count.load(Relaxed);
                let watch =
                    scope.spawn(move || self.watch(pid, stderr, invocation.batch, progress, finished));
                let exit = match invocation.tracer {
                    Some(tracer) => tracer.follow(pid, |block| {
                        breakpoints.fetch_add(1, Relaxed);
                        hits.push((block, length(stderr) as usize));
                    }),
                    None => wait(pid),
                };
                drop(done);
                (exit, watch.join().unwrap_or_default())
            })
        };
        // Helpers that the compiler started must not outlive it.
        signal_group(pid, libc::SIGKILL);
        let mut exit = exit?;
        let was_killed = watched.has_stalled || !matches!(exit.status.code(), Some(0 | 1));
        // A new process starts with the peak of the harness on its account, so a peak no higher says nothing.
        if !exit.status.success() && exit.peak_memory_kib <= peak_memory_kib(std::process::id()).unwrap_or(0)
        {
            exit.peak_memory_kib = watched.peak_memory_kib;
        }
        Ok(Finished {
            exit,
            timed_out: watched.has_stalled,
            stdout: take_contents(stdout, was_killed)?,
            stderr: take_contents(stderr, was_killed)?,
            hits,
        })
    }

    /// Stops the process when it stalls or the user interrupts.
    fn watch(
        &self,
        pid: u32,
        stderr: &File,
        batch: Option<(usize, Duration)>,
        mut progress: impl FnMut() -> u64,
        finished: Receiver<()>,
    ) -> Watched {
        let (mut peak, mut sleeping, mut last_words) = (0, 0, LastMark::default());
        let patience = batch.map_or(self.limits.cpu, |batch| batch.1);
        let (started, mut stalled_at) = (Instant::now(), None::<Instant>);
        let (mut written, mut progress_cpu, mut progress_time) = (0, Duration::ZERO, started);
        while finished.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let cpu = cpu_time(pid).unwrap_or_else(|| started.elapsed());
            peak = peak_memory_kib(pid).unwrap_or(peak);
            if let Some(now_written) = batch.map(|_| progress()).filter(|now| *now != written) {
                (written, progress_cpu, progress_time) = (now_written, cpu, Instant::now());
            }
            sleeping =
                if is_asleep(pid) && last_words.update(stderr, LAST_WORDS) > 0 { sleeping + 1 } else { 0 };
            let is_stuck = sleeping >= LOOKS_AT_A_SLEEPER || progress_time.elapsed() > 6 * patience;
            if self.is_halted() || stalled_at.is_some_and(|at| at.elapsed() > GRACE) {
                signal_group(pid, libc::SIGKILL);
            } else if stalled_at.is_none() && (cpu.saturating_sub(progress_cpu) > patience || is_stuck) {
                // Unlike SIGKILL, this lets LLVM's handler flush the output and print the stack.
                signal_group(pid, libc::SIGXCPU);
                stalled_at = Some(Instant::now());
            }
        }
        Watched { has_stalled: stalled_at.is_some(), peak_memory_kib: peak }
    }
}

fn signal_group(pid: u32, signal: i32) {
    // SAFETY: the call takes integers only, and the group is the one made for this child.
    unsafe { libc::killpg(pid as libc::pid_t, signal) };
}

#[cfg(target_os = "linux")]
fn ends_within(pid: u32, time: Duration) -> bool {
    // SAFETY: the one pointer is to a live local, and the descriptor is closed by no one else.
    unsafe {
        let fd = libc::syscall(libc::SYS_pidfd_open, pid, 0) as libc::c_int;
        if fd < 0 {
            return false;
        }
        let ready =
            libc::poll(&mut libc::pollfd { fd, events: libc::POLLIN, revents: 0 }, 1, time.as_millis() as _);
        libc::close(fd);
        ready == 1
    }
}

#[cfg(not(target_os = "linux"))]
fn ends_within(_: u32, _: Duration) -> bool {
    false
}

fn wait(pid: u32) -> io::Result<Exit> {
    // SAFETY: all zeros is a valid rusage.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    // SAFETY: both pointers are to live locals.
    while unsafe { libc::wait4(pid as libc::pid_t, &mut status, 0, &mut usage) } == -1 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let unit = if cfg!(target_os = "macos") { 1024 } else { 1 };
    Ok(Exit { status: ExitStatus::from_raw(status), peak_memory_kib: usage.ru_maxrss as u64 / unit })
}
