//! Shares time between drawing new cases and triaging the failures in hand.

/// Triage gets between these parts of the time, the more so the more often it lately led to a new cause.
const LEAST_TRIAGE_SHARE: f64 = 0.18;
const MOST_TRIAGE_SHARE: f64 = 0.8;
/// The weight of the latest triage in those averages.
const RECENCY: f64 = 0.05;
/// The part of the time for failures that look like repeats.
const SAMPLE_SHARE: f64 = 0.16;
/// It halves after this many samples in a row that were repeats indeed, and so on down to an eighth.
const PATIENT_SAMPLES: f64 = 30.0;
/// How many seconds triage may run ahead of its share, or save up.
const CREDIT_SECONDS: f64 = 5.0;
/// A run that is no gate goes on drawing for this part of its time, however much waits.
const OPEN_SHARE: f64 = 0.65;
/// No case is drawn in this last part of a run, so that the failures of the last batch can be triaged.
const LAST_SHARE: f64 = 0.03;
/// A long run has no larger batches, so that part is at most this long for each worker.
const MOST_LAST_SECONDS: f64 = 20.0;
/// Hard failures are left for last, so they take this many times the average.
const CAUTION: f64 = 2.0;
/// With this many waiting, a gate stops drawing, as a failure that is dropped would shut it.
const GATE_WAITING: usize = 100;
/// For the same reason it keeps the seconds of a hard triage for each failure that waits, and those of three for its last
/// batches, but no more than this part of its time for the latter.
const HARD_SECONDS: f64 = 6.0;
const GATE_LAST_SHARE: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Work {
    Draw,
    Triage,
    /// Triage a failure that looks like a repeat.
    Sample,
    /// Nothing waits, and there is no time for more.
    Stop,
}

/// Where a run stands. Seconds are those of all its workers together.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Deadline {
    pub seconds: f64,
    pub seconds_left: f64,
    /// Whether every failure must be triaged in time.
    pub is_gate: bool,
    pub workers: f64,
}

impl Deadline {
    pub fn new(seconds: f64, seconds_left: f64, is_gate: bool) -> Self {
        Self { seconds, seconds_left, is_gate, workers: 1.0 }
    }

    /// The same, on the clock of each of these workers.
    pub fn for_each_of(self, workers: usize) -> Self {
        let workers = workers as f64;
        Self { seconds: self.seconds * workers, seconds_left: self.seconds_left * workers, workers, ..self }
    }
}

pub struct Pace {
    /// Seconds that triage and samples may take before more is drawn.
    triage_credit: f64,
    sample_credit: f64,
    success_rate: f64,
    seconds_a_triage: f64,
    samples_since_finding: f64,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            triage_credit: 0.0,
            sample_credit: 0.0,
            success_rate: 1.0,
            seconds_a_triage: 0.5,
            samples_since_finding: 0.0,
        }
    }
}

impl Pace {
    pub fn next_work(&self, waiting: usize, samples: usize, deadline: Deadline) -> Work {
        let Deadline { seconds, seconds_left, is_gate, workers } = deadline;
        let last = (LAST_SHARE * seconds).min(MOST_LAST_SECONDS * workers);
        let hard = if is_gate { HARD_SECONDS } else { 0.0 };
        let is_last = seconds_left < last.max((3.0 * hard).min(GATE_LAST_SHARE * seconds));
        let may_close = is_gate || seconds_left < (1.0 - OPEN_SHARE) * seconds;
        let is_closing =
            may_close && seconds_left < (CAUTION * self.seconds_a_triage).max(hard) * waiting as f64;
        let is_full = is_gate && waiting >= GATE_WAITING;
        if waiting > 0 && (self.triage_credit > 0.0 || is_last || is_closing || is_full) {
            Work::Triage
        } else if is_last {
            Work::Stop
        } else if samples > 0 && self.sample_credit > 0.0 {
            Work::Sample
        } else {
            Work::Draw
        }
    }

    /// `is_new` says whether a triage or a sample led to a new cause.
    pub fn record(&mut self, work: Work, seconds: f64, is_new: bool) {
        match work {
            Work::Triage => {
                self.triage_credit = (self.triage_credit - seconds).max(-CREDIT_SECONDS);
                self.success_rate += RECENCY * (f64::from(is_new) - self.success_rate);
                self.seconds_a_triage += RECENCY * (seconds - self.seconds_a_triage);
            }
            Work::Sample => {
                self.sample_credit -= seconds;
                self.samples_since_finding = if is_new { 0.0 } else { self.samples_since_finding + 1.0 };
            }
            Work::Draw | Work::Stop => {
                let triage = self.success_rate.clamp(LEAST_TRIAGE_SHARE, MOST_TRIAGE_SHARE);
                let samples = SAMPLE_SHARE / (1.0 + self.samples_since_finding / PATIENT_SAMPLES).min(8.0);
                for (credit, share) in [(&mut self.triage_credit, triage), (&mut self.sample_credit, samples)]
                {
                    *credit = (*credit + seconds * share / (1.0 - share)).min(CREDIT_SECONDS);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENDLESS: Deadline =
        Deadline { seconds: f64::INFINITY, seconds_left: f64::INFINITY, is_gate: false, workers: 1.0 };

    /// The part of the time that goes to this work, if each piece of work takes a second.
    fn share_of(work: Work, waiting: usize, samples: usize, is_new: bool) -> f64 {
        let mut pace = Pace::default();
        let mut step = || {
            let next = pace.next_work(waiting, samples, ENDLESS);
            pace.record(next, 1.0, is_new);
            next
        };
        (0..20_000).map(|_| step()).skip(10_000).filter(|next| *next == work).count() as f64 / 10_000.0
    }

    #[test]
    fn triage_gets_more_time_while_it_finds_new_causes() {
        assert!((share_of(Work::Triage, 5, 0, true) - 0.8).abs() < 0.005);
        assert!((share_of(Work::Triage, 5, 0, false) - 0.18).abs() < 0.005);
        assert_eq!(share_of(Work::Draw, 0, 0, true), 1.0);
    }

    #[test]
    fn samples_get_less_time_while_they_are_repeats() {
        assert!((share_of(Work::Sample, 0, 5, true) - 0.16).abs() < 0.001);
        assert!((share_of(Work::Sample, 0, 5, false) - 0.02).abs() < 0.001);
    }

    #[test]
    fn drawing_ends_in_time_to_triage_what_waits() {
        let next = |waiting, left, is_gate| {
            Pace::default().next_work(waiting, 0, Deadline::new(100.0, left, is_gate))
        };
        assert_eq!([next(19, 20.0, false), next(21, 20.0, false)], [Work::Draw, Work::Triage]);
        assert_eq!(
            [next(90, 36.0, false), next(90, 34.0, false), next(90, 80.0, true)],
            [Work::Draw, Work::Triage, Work::Triage]
        );
        assert_eq!(
            [next(0, 3.1, false), next(0, 2.9, false), next(1, 2.9, false)],
            [Work::Draw, Work::Stop, Work::Triage]
        );
    }

    #[test]
    fn slow_triage_closes_a_run_sooner() {
        let mut pace = Pace::default();
        pace.record(Work::Triage, 10.5, false);
        let next = |waiting| pace.next_work(waiting, 0, Deadline::new(100.0, 21.0, false));
        assert_eq!([next(10), next(11)], [Work::Draw, Work::Triage]);
    }

    #[test]
    fn a_gate_lets_no_backlog_build_up() {
        let next = |waiting, is_gate| Pace::default().next_work(waiting, 0, Deadline { is_gate, ..ENDLESS });
        assert_eq!(
            [next(99, true), next(100, true), next(100, false)],
            [Work::Draw, Work::Triage, Work::Draw]
        );
    }

    #[test]
    fn a_gate_keeps_time_for_hard_failures() {
        let next = |waiting, seconds, left| {
            Pace::default().next_work(waiting, 0, Deadline::new(seconds, left, true))
        };
        assert_eq!([next(5, 200.0, 31.0), next(5, 200.0, 29.0)], [Work::Draw, Work::Triage]);
        assert_eq!([next(0, 200.0, 19.0), next(0, 200.0, 17.0)], [Work::Draw, Work::Stop]);
        assert_eq!([next(0, 20.0, 3.1), next(0, 20.0, 2.9)], [Work::Draw, Work::Stop]);
    }

    #[test]
    fn a_long_run_draws_until_its_last_seconds() {
        let work = |left| Pace::default().next_work(0, 0, Deadline::new(3600.0, left, false).for_each_of(8));
        assert_eq!([work(21.0), work(19.0)], [Work::Draw, Work::Stop]);
    }
}
