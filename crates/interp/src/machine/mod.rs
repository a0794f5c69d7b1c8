//! Runs blocks and calls.

mod steps;

use crate::census::{self, CENSUS_STEPS, admit_held};
use crate::flags::Flags;
use crate::program::Step;
use crate::sharing::Sharing;
use crate::{Datum, Domain, Garbage, Jitter, Program, Required, Run, Stop, Watcher, unsupported};
use heir_fuzz_ir::Op;
use rustc_hash::FxHashMap;
use steps::name_the_op;

/// Steps that one run may take. An op costs one, and one more for each element that it makes; modular and very
/// wide values cost a few times that, and a small linalg body counts as one op.
pub const DEFAULT_FUEL: u64 = 100_000_000;
const MAX_DEPTH: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Preconditions and loop promises bind the program: breaking one is undefined.
    Source,
    /// The program is a compiler's work: modular values count by their residue, and promises are spent.
    Output,
}

#[derive(Clone, Debug)]
pub struct Rules {
    pub role: Role,
    pub fuel: u64,
    pub intt_takes_inverse_root: bool,
    pub domain: Domain,
    pub jitter: Option<Jitter>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            role: Role::Source,
            fuel: DEFAULT_FUEL,
            intt_takes_inverse_root: true,
            domain: Domain::default(),
            jitter: None,
        }
    }
}

/// A name, after the number of the module that it belongs to.
type Symbol<'p> = (usize, &'p str);

/// The state of one run. Globals and spent fuel carry over between its calls.
pub struct Machine<'p> {
    pub(crate) program: &'p Program<'p>,
    pub(crate) rules: Rules,
    pub(crate) globals: FxHashMap<Symbol<'p>, Datum>,
    /// The current point of each enclosing linalg op.
    pub(crate) linalg_points: Vec<Vec<i64>>,
    /// The enclosing layers and calls, which may declare the range of an activation.
    pub(crate) layers: Vec<&'p Op>,
    pub(crate) sharing: Sharing,
    pub(crate) values: Vec<Datum>,
    active: Vec<Symbol<'p>>,
    /// The tables of the functions that have called themselves.
    suspended: Vec<Vec<Datum>>,
    depth: usize,
    spent: u64,
    /// The number of steps at which the limits are next looked at.
    checkpoint: u64,
    /// Unset where the domain limits integers, as only the rules look at it.
    uses_words: bool,
    pub(crate) float_peak: f64,
    pub(crate) left_finite_floats: bool,
    computed_on_poison: bool,
    pub(crate) had_choice: bool,
    pub(crate) made_unspecified: bool,
    pub(crate) masked_unspecified: bool,
    pub(crate) garbage: Option<Garbage>,
    pub(crate) blurs_operands: bool,
    pub(crate) noise: f64,
    /// How many times their usual size the errors of approximations are.
    pub(crate) magnification: f64,
    pub(crate) overflows_floats: bool,
    /// The fast-math flags that the source did not have.
    pub(crate) unlicensed: Flags,
    watcher: Option<&'p mut dyn Watcher>,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program<'p>, rules: Rules) -> Self {
        let mut values = program.spare_values.take();
        values.resize(program.module.types.len(), Datum::Unit);
        let (globals, linalg_points, layers, sharing, active, suspended) = Default::default();
        let checkpoint = rules.fuel.min(CENSUS_STEPS);
        let uses_words = !rules.domain.limits_integers();
        Self {
            program,
            rules,
            globals,
            linalg_points,
            layers,
            sharing,
            values,
            active,
            suspended,
            depth: 0,
            spent: 0,
            checkpoint,
            uses_words,
            float_peak: 0.0,
            left_finite_floats: false,
            computed_on_poison: false,
            had_choice: false,
            made_unspecified: false,
            masked_unspecified: false,
            garbage: None,
            blurs_operands: false,
            noise: 0.0,
            magnification: 1.0,
            overflows_floats: true,
            unlicensed: Flags::empty(),
            watcher: None,
        }
    }

    /// Tells `watcher` of all that runs from now on.
    pub fn watch(&mut self, watcher: &'p mut dyn Watcher) {
        self.watcher = Some(watcher);
    }

    pub fn spent_fuel(&self) -> u64 {
        self.spent
    }

    /// The largest finite magnitude of any float that was computed.
    pub fn float_peak(&self) -> f64 {
        self.float_peak
    }

    /// Whether a float op gave an infinity or NaN.
    pub fn left_finite_floats(&self) -> bool {
        self.left_finite_floats
    }

    /// Whether arithmetic was done on poison, and not just moving of it.
    pub fn computed_on_poison(&self) -> bool {
        self.computed_on_poison
    }

    /// The result of arithmetic on this poison.
    pub(crate) fn spread(&mut self, poison: &Datum) -> Datum {
        self.computed_on_poison = true;
        poison.clone()
    }

    pub(crate) fn is_source(&self) -> bool {
        self.rules.role == Role::Source
    }

    pub(crate) fn spend(&mut self, steps: usize) -> Run<()> {
        self.spent = self.spent.saturating_add(steps as u64);
        if self.spent > self.checkpoint { self.check_limits() } else { Ok(()) }
    }

    /// Pays for a loop nest at one step a point, so that one that is too large fails before it starts.
    pub(crate) fn prepay(&mut self, points: usize, steps_each: usize) -> Run<()> {
        let total = self.spent.saturating_add(points as u64);
        if total > self.rules.fuel {
            return Err(Stop::OutOfFuel);
        }
        self.rules.fuel =
            self.rules.fuel.saturating_add((points as u64).saturating_mul(steps_each as u64 - 1));
        Ok(())
    }

    #[cold]
    fn check_limits(&mut self) -> Run<()> {
        if self.spent > self.rules.fuel {
            return Err(Stop::OutOfFuel);
        }
        self.checkpoint = self.rules.fuel.min(self.spent.saturating_add(CENSUS_STEPS));
        let values = self.values.iter().chain(self.suspended.iter().flatten()).chain(self.globals.values());
        admit_held(census::held(values))
    }

    /// The number of the module whose function is running.
    pub(crate) fn scope(&self) -> usize {
        self.active.last().map_or(0, |function| function.0)
    }

    /// Calls the first function of that name, outer modules first. Its own calls stay within its module.
    pub fn call(&mut self, name: &str, arguments: Vec<Datum>) -> Run<Vec<Datum>> {
        let tables = &self.program.symbols;
        let scope = match self.active.last() {
            Some(caller) => caller.0,
            None => tables.iter().position(|table| table.contains_key(name)).unwrap_or(0),
        };
        let has_body = |found: &(_, &Step)| found.1.op.block(0).is_some();
        let Some((name, function)) = tables[scope].get_key_value(name).filter(has_body) else {
            return unsupported("calls to functions without a body");
        };
        for (argument, ty) in arguments.iter().zip(function.op.signature().required()?.0) {
            self.rules.domain.admit(argument, ty.cleartext().element())?;
        }
        let is_recursive = self.active.contains(&(scope, name));
        if is_recursive {
            self.spend(self.values.len())?;
            self.suspended.push(self.values.clone());
        }
        self.active.push((scope, name));
        let results = self.region(function, 0, arguments);
        self.active.pop();
        if is_recursive {
            self.values = self.suspended.pop().required()?;
        }
        results
    }

    /// Runs a region of `step`, and gives the operands of the terminator that leaves it.
    pub(crate) fn region(
        &mut self,
        step: &'p Step<'p>,
        index: usize,
        arguments: Vec<Datum>,
    ) -> Run<Vec<Datum>> {
        if self.depth >= MAX_DEPTH {
            return Err(Stop::Limit(format!("calls and regions nest past the limit of {MAX_DEPTH} levels")));
        }
        self.depth += 1;
        let yielded = self.blocks(step, index, arguments);
        self.depth -= 1;
        yielded
    }

    /// Runs a region that yields one value.
    pub(crate) fn region_value(&mut self, step: &'p Step<'p>, arguments: Vec<Datum>) -> Run<Datum> {
        self.region(step, 0, arguments)?.pop().required()
    }

    fn blocks(&mut self, owner: &'p Step<'p>, region: usize, mut arguments: Vec<Datum>) -> Run<Vec<Datum>> {
        let blocks = owner.regions.get(region).required()?;
        let Some(mut body) = blocks.first() else { return Ok(Vec::new()) };
        loop {
            self.spend(1)?;
            let (last, steps) =
                body.steps.split_last().filter(|_| arguments.len() == body.block.args.len()).required()?;
            if let Some(watcher) = &mut self.watcher {
                watcher.enter(owner.op, region, body.block, &arguments);
            }
            for (value, argument) in body.block.args.iter().zip(arguments.drain(..)) {
                self.values[value.index()] = argument;
            }
            for step in steps {
                if self.watcher.is_some() {
                    self.watched_step(step, &mut arguments)?;
                    continue;
                }
                if let Some(done) = self.word_step(step) {
                    done?;
                    continue;
                }
                self.read_operands(step, &mut arguments);
                self.step(step, &mut arguments).map_err(|stop| name_the_op(stop, step))?;
            }
            self.read_operands(last, &mut arguments);
            if let Some(watcher) = &mut self.watcher {
                watcher.before(last.op, &arguments);
            }
            if body.leaves {
                return Ok(arguments);
            }
            let target = match last.op.name.as_str() {
                "cf.br" => 0,
                "cf.cond_br" => {
                    let target = usize::from(!arguments.first().required()?.is_true()?);
                    arguments = last.segment(&arguments, target + 1)?.to_vec();
                    target
                }
                other => return unsupported(other),
            };
            let label = last.op.successors.get(target);
            body = blocks.iter().find(|body| body.block.label.as_ref() == label).required()?;
        }
    }
}

impl Drop for Machine<'_> {
    fn drop(&mut self) {
        self.program.spare_values.set(std::mem::take(&mut self.values));
    }
}
