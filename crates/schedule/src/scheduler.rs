//! Shares time among tasks by what each has lately gained for a second of it.

/// However little or much a task gains, it keeps this part of its first share, and gets at most this multiple.
const FLOOR: f64 = 0.25;
const CEILING: f64 = 8.0;
/// Seconds at the average rate that a task starts with, so that a few turns decide nothing.
const PRIOR_SECONDS: f64 = 3.0;
/// Gains fade by half over this part of all the time that the task has had, as discovery slows in proportion.
const MEMORY: f64 = 0.3;
const SHORTEST_MEMORY_SECONDS: f64 = 4.0;

/// A source of cases.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Task {
    /// Its share of the time before anything is learnt, against the other tasks.
    pub share: f64,
    /// How long a turn should take. It has at least one case, and at most `most_cases`.
    pub turn_seconds: f64,
    pub most_cases: u64,
    /// A guess at the cost of a case, for its first turn.
    pub case_seconds: f64,
    /// Whether it is one of those that together never get less than the reserved share.
    pub is_reserved: bool,
    pub is_ready: bool,
}

impl Task {
    pub fn new(share: f64, turn_seconds: f64, case_seconds: f64, most_cases: u64) -> Self {
        Self { share, turn_seconds, most_cases, case_seconds, is_reserved: false, is_ready: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turn {
    pub task: usize,
    /// How many turns the task has had before.
    pub number: u64,
    pub cases: u64,
    /// The seconds that it should take, and what was charged for them in advance.
    seconds: f64,
    advance: f64,
}

#[derive(Default)]
struct Account {
    turns: u64,
    cases: u64,
    /// Spent on drawing and judging those cases.
    case_seconds: f64,
    /// Spent on anything.
    seconds: f64,
    /// What its turns that are under way should take.
    promised_seconds: f64,
    recent_seconds: f64,
    recent_gain: f64,
    /// Its seconds, each divided by its share at the time.
    used: f64,
}

pub struct Scheduler {
    tasks: Vec<(Task, Account)>,
    reserved_share: f64,
}

impl Scheduler {
    pub fn new(tasks: Vec<Task>, reserved_share: f64) -> Self {
        Self { tasks: tasks.into_iter().map(|task| (task, Account::default())).collect(), reserved_share }
    }

    /// A task that was not ready has no claim on the time that passed meanwhile.
    pub fn set_ready(&mut self, task: usize, is_ready: bool) {
        if is_ready && !self.tasks[task].0.is_ready {
            let least_used = self.ready().map(|other| self.tasks[other].1.used).reduce(f64::min);
            self.tasks[task].1.used = self.tasks[task].1.used.max(least_used.unwrap_or(0.0));
        }
        self.tasks[task].0.is_ready = is_ready;
    }

    /// Goes to the task that would have used the least at the end of its turn, so a costly one waits until its share
    /// has paid for it. `None` if no task is ready.
    pub fn next_turn(&mut self) -> Option<Turn> {
        let shares = self.shares();
        let used_after = |task: &usize| self.tasks[*task].1.used + self.plan(*task).1 / shares[*task];
        let wants_reserved = self.are_reserved_behind(&shares);
        let is_passed_over = |task: &usize| self.tasks[*task].0.is_reserved != wants_reserved;
        let due = self.ready().min_by(|a, b| {
            is_passed_over(a).cmp(&is_passed_over(b)).then(used_after(a).total_cmp(&used_after(b)))
        })?;
        Some(self.turn_of(due))
    }

    /// One turn of a reserved task, with its triage, can take many times that task's share. So they are held to their
    /// shares together too.
    fn are_reserved_behind(&self, shares: &[f64]) -> bool {
        let is_reserved = |task: &usize| self.tasks[*task].0.is_reserved;
        let seconds = |task: usize| self.tasks[task].1.seconds + self.tasks[task].1.promised_seconds;
        let share: f64 = self.ready().filter(is_reserved).map(|task| shares[task]).sum();
        self.ready().filter(is_reserved).map(seconds).sum::<f64>()
            < share * self.ready().map(seconds).sum::<f64>()
    }

    /// A turn out of order. It is charged at once, so that the next worker gets another task.
    pub fn turn_of(&mut self, task: usize) -> Turn {
        let (cases, seconds) = self.plan(task);
        let advance = seconds / self.shares()[task];
        let account = &mut self.tasks[task].1;
        account.used += advance;
        account.promised_seconds += seconds;
        account.turns += 1;
        Turn { task, number: account.turns - 1, cases, seconds, advance }
    }

    pub fn finish(&mut self, turn: Turn, seconds: f64, gain: f64) {
        let account = &mut self.tasks[turn.task].1;
        account.cases += turn.cases;
        account.case_seconds += seconds;
        account.used -= turn.advance;
        account.promised_seconds -= turn.seconds;
        self.learn(turn.task, seconds, gain);
        self.charge(turn.task, seconds);
    }

    /// For work that a task has caused outside its turns, such as the triage of its failures. Work that gained
    /// something was due once, whichever task caused it. So it counts in the task's rate, but does not use up its turns.
    pub fn record(&mut self, task: usize, seconds: f64, gain: f64) {
        self.learn(task, seconds, gain);
        if gain == 0.0 {
            self.charge(task, seconds);
        }
    }

    fn learn(&mut self, task: usize, seconds: f64, gain: f64) {
        let account = &mut self.tasks[task].1;
        let fading = 0.5f64.powf(seconds / (MEMORY * account.seconds).max(SHORTEST_MEMORY_SECONDS));
        account.seconds += seconds;
        account.recent_seconds = account.recent_seconds * fading + seconds;
        account.recent_gain = account.recent_gain * fading + gain;
    }

    fn charge(&mut self, task: usize, seconds: f64) {
        let share = self.shares()[task];
        self.tasks[task].1.used += seconds / share;
    }

    fn ready(&self) -> impl Iterator<Item = usize> {
        (0..self.tasks.len()).filter(|task| self.tasks[*task].0.is_ready)
    }

    /// The cases of the task's next turn, and the seconds that they should take.
    fn plan(&self, task: usize) -> (u64, f64) {
        let (task, account) = &self.tasks[task];
        let each =
            if account.cases == 0 { task.case_seconds } else { account.case_seconds / account.cases as f64 };
        let cases = ((task.turn_seconds / each) as u64).clamp(1, task.most_cases);
        (cases, cases as f64 * each)
    }

    /// The part of the time that each task is to get from now on. Those of the ready tasks add up to 1.
    fn shares(&self) -> Vec<f64> {
        let sum = |part: fn(&Account) -> f64| self.tasks.iter().map(|task| part(&task.1)).sum::<f64>();
        let usual = sum(|account| account.recent_gain) / sum(|account| account.recent_seconds);
        let weight = |(task, account): &(Task, Account)| {
            let promise =
                (account.recent_gain / usual + PRIOR_SECONDS) / (account.recent_seconds + PRIOR_SECONDS);
            task.share * if usual > 0.0 { promise.clamp(FLOOR, CEILING) } else { 1.0 }
        };
        let total = |is_reserved: bool| {
            self.tasks
                .iter()
                .filter(|(task, _)| task.is_ready && task.is_reserved == is_reserved)
                .map(weight)
                .sum::<f64>()
        };
        let (reserved, others) = (total(true), total(false));
        let least = others * self.reserved_share / (1.0 - self.reserved_share);
        let boost = if reserved > 0.0 { (least / reserved).max(1.0) } else { 1.0 };
        let whole = (reserved * boost + others).max(f64::MIN_POSITIVE);
        self.tasks
            .iter()
            .map(|task| weight(task) * if task.0.is_reserved { boost } else { 1.0 } / whole)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tasks(shares: &[f64]) -> Vec<Task> {
        shares.iter().map(|share| Task::new(*share, 0.3, 0.125, 1000)).collect()
    }

    /// The part of so many seconds that each task gets, if it takes `cost` a case and gains `rate` a second.
    fn simulate<const N: usize>(
        scheduler: &mut Scheduler,
        seconds: f64,
        cost: [f64; N],
        rate: [f64; N],
    ) -> [f64; N] {
        let mut spent = [0.0; N];
        while spent.iter().sum::<f64>() < seconds {
            let turn = scheduler.next_turn().unwrap();
            let taken = turn.cases as f64 * cost[turn.task];
            spent[turn.task] += taken;
            scheduler.finish(turn, taken, taken * rate[turn.task]);
        }
        spent.map(|part| part / spent.iter().sum::<f64>())
    }

    #[track_caller]
    fn assert_near<const N: usize>(found: [f64; N], expected: [f64; N]) {
        assert!(
            found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.015),
            "{found:?}"
        );
    }

    #[test]
    fn without_gains_time_goes_by_the_shares_whatever_a_case_costs() {
        let mut scheduler = Scheduler::new(tasks(&[1.0, 3.0, 4.0]), 0.0);
        assert_near(simulate(&mut scheduler, 900.0, [0.001, 0.01, 1.0], [0.0; 3]), [0.125, 0.375, 0.5]);
    }

    #[test]
    fn a_productive_task_wins_and_none_starves() {
        let mut scheduler = Scheduler::new(tasks(&[1.0; 3]), 0.0);
        let [rich, poor, barren] = simulate(&mut scheduler, 3000.0, [0.01; 3], [1.0, 0.4, 0.0]);
        assert_near([rich, poor, barren], [0.63, 0.26, 0.12]);
    }

    #[test]
    fn a_task_that_dries_up_loses_its_lead() {
        let mut scheduler = Scheduler::new(tasks(&[1.0; 2]), 0.0);
        assert!(simulate(&mut scheduler, 100.0, [0.01; 2], [1.0, 0.0])[0] > 0.7);
        simulate(&mut scheduler, 300.0, [0.01; 2], [0.0, 1.0]);
        assert!(simulate(&mut scheduler, 100.0, [0.01; 2], [0.0, 1.0])[1] > 0.7);
    }

    #[test]
    fn reserved_tasks_keep_their_share_and_may_earn_more() {
        let reserved = |rates| {
            let mut all = tasks(&[1.0, 4.0]);
            all[0].is_reserved = true;
            simulate(&mut Scheduler::new(all, 0.4), 900.0, [0.01; 2], rates)[0]
        };
        assert_near([reserved([0.0, 1.0])], [0.4]);
        assert!(reserved([1.0, 0.0]) > 0.55);
    }

    #[test]
    fn work_outside_its_turns_counts_against_a_task() {
        let mut scheduler = Scheduler::new(tasks(&[1.0; 2]), 0.0);
        scheduler.record(0, 50.0, 0.0);
        assert_near(simulate(&mut scheduler, 100.0, [0.01; 2], [0.0; 2]), [0.25, 0.75]);
    }

    #[test]
    fn work_that_gained_something_costs_a_task_no_turns() {
        let mut scheduler = Scheduler::new(tasks(&[1.0; 2]), 0.0);
        scheduler.record(0, 50.0, 1.0);
        assert_eq!(scheduler.next_turn().unwrap().task, 0);
    }

    #[test]
    fn reserved_tasks_pay_together_for_the_triage_of_one() {
        let mut all = tasks(&[1.0, 1.0, 2.0]);
        (all[0].is_reserved, all[1].is_reserved) = (true, true);
        let mut scheduler = Scheduler::new(all, 0.5);
        scheduler.record(0, 50.0, 0.0);
        assert_near(simulate(&mut scheduler, 100.0, [0.01; 3], [0.0; 3]), [0.0, 0.25, 0.75]);
    }

    #[test]
    fn a_task_waits_until_it_is_ready_and_then_does_not_catch_up() {
        let mut scheduler = Scheduler::new(tasks(&[1.0; 2]), 0.0);
        scheduler.set_ready(1, false);
        assert_near(simulate(&mut scheduler, 100.0, [0.01; 2], [0.0; 2]), [1.0, 0.0]);
        scheduler.set_ready(1, true);
        assert_near(simulate(&mut scheduler, 100.0, [0.01; 2], [0.0; 2]), [0.5, 0.5]);
        (0..2).for_each(|task| scheduler.set_ready(task, false));
        assert_eq!(scheduler.next_turn(), None);
    }

    #[test]
    fn turns_are_sized_by_cost_and_two_workers_get_two_tasks() {
        let mut scheduler = Scheduler::new(tasks(&[1.0; 3]), 0.0);
        let first = [(); 3].map(|()| scheduler.next_turn().unwrap());
        assert_eq!(first.map(|turn| (turn.task, turn.number, turn.cases)), [(0, 0, 2), (1, 0, 2), (2, 0, 2)]);
        for (turn, seconds) in first.into_iter().zip([1e-6, 0.0625, 9.0]) {
            scheduler.finish(turn, seconds, 0.0);
        }
        assert_eq!(
            [0, 1, 2].map(|task| scheduler.turn_of(task)).map(|turn| (turn.number, turn.cases)),
            [(1, 1000), (1, 9), (1, 1)]
        );
    }

    #[test]
    fn a_costly_task_waits_until_its_share_has_paid_for_a_turn() {
        let mut all = tasks(&[1.0, 9.0]);
        all[0].case_seconds = 5.0;
        let mut scheduler = Scheduler::new(all, 0.0);
        assert_near(simulate(&mut scheduler, 44.0, [5.0, 0.01], [0.0; 2]), [0.0, 1.0]);
        assert!(simulate(&mut scheduler, 2.0, [5.0, 0.01], [0.0; 2])[0] > 0.5);
    }
}
