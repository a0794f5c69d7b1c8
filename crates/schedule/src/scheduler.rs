//! Shares time among tasks by what each has lately gained for a second of it.
//!
//! A turn goes to the task with the highest rate of gain. Each is credited with some gain in advance, by its share, so
//! that a task that finds nothing still gets about half of that share.

/// The least that all tasks together are credited with, so that the first few gains decide nothing.
const LEAST_CREDIT: f64 = 100.0;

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
    /// How long it should take.
    seconds: f64,
}

#[derive(Default)]
struct Account {
    turns: u64,
    cases: u64,
    /// Spent on drawing and judging those cases.
    case_seconds: f64,
    /// Spent on work that it caused and that gained nothing.
    wasted_seconds: f64,
    /// Spent on work that it caused and that gained something. That was due once, whichever task caused it.
    fruitful_seconds: f64,
    /// What its turns that are under way should take.
    promised_seconds: f64,
    /// Each gain times the cost that the task had run up by then.
    dated_gain: f64,
}

impl Account {
    fn cost(&self) -> f64 {
        self.case_seconds + self.wasted_seconds
    }

    /// Discovery slows as time goes on, so a gain counts the more the later it came. At a steady rate this is their sum.
    fn recent_gain(&self) -> f64 {
        2.0 * self.dated_gain / self.cost().max(f64::MIN_POSITIVE)
    }

    fn all_seconds(&self) -> f64 {
        self.cost() + self.fruitful_seconds + self.promised_seconds
    }
}

pub struct Scheduler {
    tasks: Vec<(Task, Account)>,
    reserved_share: f64,
}

impl Scheduler {
    pub fn new(tasks: Vec<Task>, reserved_share: f64) -> Self {
        Self { tasks: tasks.into_iter().map(|task| (task, Account::default())).collect(), reserved_share }
    }

    pub fn set_ready(&mut self, task: usize, is_ready: bool) {
        self.tasks[task].0.is_ready = is_ready;
    }

    /// A rate counts half the turn to come, so a costly task waits until its share has paid that much. `None` if no task is
    /// ready.
    pub fn next_turn(&mut self) -> Option<Turn> {
        let credit = self.sum(|_, account| account.recent_gain()).max(LEAST_CREDIT);
        let credit_a_share = credit / self.sum(|task, _| task.share);
        let rate = |index: &usize| {
            let (task, account) = &self.tasks[*index];
            (account.recent_gain() + credit_a_share * task.share)
                / (account.cost() + account.promised_seconds + self.plan(*index).1 / 2.0)
        };
        let reserved = self.sum(|task, account| if task.is_reserved { account.all_seconds() } else { 0.0 });
        let are_reserved_behind =
            reserved < self.reserved_share * self.sum(|_, account| account.all_seconds());
        let is_owed = |index: &usize| are_reserved_behind && self.tasks[*index].0.is_reserved;
        let ready = (0..self.tasks.len()).filter(|index| self.tasks[*index].0.is_ready);
        let due = ready.min_by(|a, b| is_owed(b).cmp(&is_owed(a)).then(rate(b).total_cmp(&rate(a))))?;
        Some(self.turn_of(due))
    }

    /// A turn out of order. It is charged at once, so that the next worker gets another task.
    pub fn turn_of(&mut self, task: usize) -> Turn {
        let (cases, seconds) = self.plan(task);
        let account = &mut self.tasks[task].1;
        account.promised_seconds += seconds;
        account.turns += 1;
        Turn { task, number: account.turns - 1, cases, seconds }
    }

    pub fn finish(&mut self, turn: Turn, seconds: f64, gain: f64) {
        let account = &mut self.tasks[turn.task].1;
        account.cases += turn.cases;
        account.case_seconds += seconds;
        account.promised_seconds -= turn.seconds;
        account.dated_gain += gain * account.cost();
    }

    /// For work that a task has caused outside its turns, such as the triage of its failures.
    pub fn record(&mut self, task: usize, seconds: f64, gain: f64) {
        let account = &mut self.tasks[task].1;
        *if gain > 0.0 { &mut account.fruitful_seconds } else { &mut account.wasted_seconds } += seconds;
        account.dated_gain += gain * account.cost();
    }

    /// Over the tasks that are ready.
    fn sum(&self, part: impl Fn(&Task, &Account) -> f64) -> f64 {
        self.tasks.iter().filter(|(task, _)| task.is_ready).map(|(task, account)| part(task, account)).sum()
    }

    /// The cases of the task's next turn, and the seconds that they should take.
    fn plan(&self, task: usize) -> (u64, f64) {
        let (task, account) = &self.tasks[task];
        let each =
            if account.cases == 0 { task.case_seconds } else { account.case_seconds / account.cases as f64 };
        let cases = ((task.turn_seconds / each) as u64).clamp(1, task.most_cases);
        (cases, cases as f64 * each)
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
        assert!(rich > 2.0 * poor && poor > barren, "{rich} {poor} {barren}");
        assert!(barren > 0.4 / 3.0, "{barren}");
    }

    #[test]
    fn a_small_share_does_not_hold_back_a_task_that_pays() {
        let mut scheduler = Scheduler::new(tasks(&[1.0, 199.0]), 0.0);
        assert!(simulate(&mut scheduler, 600.0, [0.01; 2], [2.0, 0.1])[0] > 0.4);
    }

    #[test]
    fn a_task_that_dries_up_loses_its_lead() {
        let mut scheduler = Scheduler::new(tasks(&[1.0; 2]), 0.0);
        assert!(simulate(&mut scheduler, 300.0, [0.01; 2], [1.0, 0.0])[0] > 0.7);
        assert!(simulate(&mut scheduler, 300.0, [0.01; 2], [0.0, 1.0])[1] > 0.7);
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
    fn all_their_work_counts_towards_the_share_of_reserved_tasks() {
        let mut all = tasks(&[1.0, 99.0]);
        all[0].is_reserved = true;
        let mut scheduler = Scheduler::new(all, 0.5);
        scheduler.record(0, 50.0, 1.0);
        assert_near(simulate(&mut scheduler, 100.0, [0.01; 2], [0.0; 2]), [0.25, 0.75]);
    }

    #[test]
    fn a_task_waits_until_it_is_ready_and_then_catches_up() {
        let mut scheduler = Scheduler::new(tasks(&[1.0; 2]), 0.0);
        scheduler.set_ready(1, false);
        assert_near(simulate(&mut scheduler, 100.0, [0.01; 2], [0.0; 2]), [1.0, 0.0]);
        scheduler.set_ready(1, true);
        assert_near(simulate(&mut scheduler, 200.0, [0.01; 2], [0.0; 2]), [0.25, 0.75]);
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
    fn a_costly_task_waits_until_its_share_has_paid_for_half_a_turn() {
        let mut all = tasks(&[1.0, 9.0]);
        all[0].case_seconds = 5.0;
        let mut scheduler = Scheduler::new(all, 0.0);
        assert_near(simulate(&mut scheduler, 22.0, [5.0, 0.01], [0.0; 2]), [0.0, 1.0]);
        assert!(simulate(&mut scheduler, 2.0, [5.0, 0.01], [0.0; 2])[0] > 0.5);
    }
}
