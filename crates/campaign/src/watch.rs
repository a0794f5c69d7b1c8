//! Notices a worker that spins in heir-fuzz's own code. A thread cannot be killed, so it is retired: it yields the
//! processor, and another takes its place.

use heir_fuzz_oracle::Subject;
use parking_lot::Mutex;
use rustix::process::{Pid, setpriority_process};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// A batch takes about a second of the thread's own time, and a triage a few. Time in tools does not count.
const BATCH_SECONDS: f64 = 60.0;
const TRIAGE_SECONDS: f64 = 300.0;
const LOWEST_PRIORITY: i32 = 19;

pub(crate) enum Job {
    /// With a comment that says which case.
    Draw(String),
    Judge(Arc<Vec<Subject>>),
    Triage(Box<Subject>),
}

impl Job {
    fn most_seconds(&self) -> f64 {
        if matches!(self, Self::Triage(_)) { TRIAGE_SECONDS } else { BATCH_SECONDS }
    }

    fn files(&self) -> Vec<String> {
        match self {
            Self::Draw(comment) => vec![comment.clone()],
            Self::Judge(subjects) => subjects.iter().map(|subject| subject.case.to_string()).collect(),
            Self::Triage(subject) => vec![subject.case.to_string()],
        }
    }
}

/// What one worker has in hand.
#[derive(Default)]
pub(crate) struct Watch {
    thread: OnceLock<Option<Pid>>,
    /// With the thread's CPU seconds when the job was first looked at.
    job: Mutex<Option<(Job, Option<f64>)>>,
    is_retired: AtomicBool,
}

impl Watch {
    /// For the worker's own thread. The job lasts until the next.
    pub fn begin(&self, job: Option<Job>) {
        self.thread.get_or_init(this_thread);
        *self.job.lock() = job.map(|job| (job, None));
    }

    pub fn is_retired(&self) -> bool {
        self.is_retired.load(Relaxed)
    }

    /// Retires the worker if it is stuck, and then gives its cases. Without `/proc`, none is.
    pub fn look(&self) -> Option<Vec<String>> {
        let thread = (*self.thread.get()?)?;
        let files = self.look_at(cpu_seconds(thread)?)?;
        // If this fails, the others only get less of the processor.
        let _ = setpriority_process(Some(thread), LOWEST_PRIORITY);
        Some(files)
    }

    fn look_at(&self, cpu_seconds: f64) -> Option<Vec<String>> {
        let mut in_hand = self.job.lock();
        let (job, since) = in_hand.as_mut()?;
        let is_stuck = cpu_seconds - *since.get_or_insert(cpu_seconds) > job.most_seconds();
        (is_stuck && !self.is_retired.swap(true, Relaxed)).then(|| job.files())
    }
}

fn this_thread() -> Option<Pid> {
    Pid::from_raw(std::fs::read_link("/proc/thread-self").ok()?.file_name()?.to_str()?.parse().ok()?)
}

#[cfg(target_os = "linux")]
fn cpu_seconds(thread: Pid) -> Option<f64> {
    let task = procfs::process::Process::myself().ok()?.task_from_tid(thread.as_raw_nonzero().get()).ok()?;
    Some(task.stat().ok()?.utime as f64 / procfs::ticks_per_second() as f64)
}

#[cfg(not(target_os = "linux"))]
fn cpu_seconds(_: Pid) -> Option<f64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_job_that_goes_on_and_on_retires_a_worker_and_only_once() {
        let (watch, draw) = (Watch::default(), |name: &str| Some(Job::Draw(name.into())));
        watch.begin(draw("first"));
        assert_eq!([watch.look_at(100.0), watch.look_at(159.0)], [None, None]);
        watch.begin(None);
        assert_eq!(watch.look_at(200.0), None);
        watch.begin(draw("second"));
        assert_eq!([watch.look_at(200.0), watch.look_at(259.0)], [None, None]);
        assert!(!watch.is_retired());
        assert_eq!([watch.look_at(261.0), watch.look_at(262.0)], [Some(vec!["second".into()]), None]);
        assert!(watch.is_retired());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_clock_is_that_of_the_thread() {
        let thread = this_thread().unwrap();
        let before = cpu_seconds(thread).unwrap();
        let spinner = std::thread::spawn(|| {
            let own = this_thread().unwrap();
            while cpu_seconds(own).unwrap() < 0.1 {
                (0..100_000).for_each(|count| _ = std::hint::black_box(count));
            }
        });
        spinner.join().unwrap();
        assert!(cpu_seconds(thread).unwrap() - before < 0.05);
    }
}
