//! A second judge: runs programs in upstream dialects as machine code, with LLVM's `mlir-runner`.

mod driver;

use crate::Mismatch;
use driver::{Driver, read_scalar, width_of};
use heir_fuzz_checks::Arguments;
use heir_fuzz_compiler::{Compiler, Error, Outcome, first_error};
use heir_fuzz_interp::{Datum, Machine, Program, Role, Rules, Stop};
use heir_fuzz_ir::{Module, Op, Type};
use heir_fuzz_ring::bits;
use std::path::PathBuf;

pub const RUNNER: &str = "mlir-runner-22";
const OPTIMIZER: &str = "mlir-opt-22";
const UPSTREAM: [&str; 12] = [
    "affine",
    "arith",
    "bufferization",
    "builtin",
    "cf",
    "func",
    "linalg",
    "math",
    "memref",
    "scf",
    "tensor",
    "ub",
];
/// Affine loops go first: bufferization does not know that they repeat, and overwrites what the next trip reads.
const LOWERING: &str = "--pass-pipeline=builtin.module(lower-affine,convert-elementwise-to-linalg,\
    one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},\
    convert-bufferization-to-memref,convert-linalg-to-loops,scf-forall-to-for,expand-strided-metadata,\
    affine-expand-index-ops,lower-affine,convert-math-to-funcs{min-width-of-fpowi-exponent=128},arith-expand,\
    convert-scf-to-cf,convert-math-to-llvm,convert-math-to-libm,convert-to-llvm,reconcile-unrealized-casts)";
/// Without it, integers of odd widths are laid out wrongly.
const X86_LAYOUT: &str = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";
const VECTORS: usize = 6;

pub struct Native {
    optimizer: PathBuf,
    runner: PathBuf,
    library: PathBuf,
}

/// How the interpreter and the machine code compare on one program.
#[derive(Debug, PartialEq)]
pub enum Agreement {
    /// On this many calls.
    Same(usize),
    Differs(String),
    /// With the reason.
    NotRun(String),
}

pub fn is_upstream(module: &Module) -> bool {
    !module.root.any(&|op| !UPSTREAM.contains(&op.dialect()))
        && module.used_types().iter().all(|ty| !ty.text().contains('!'))
}

/// Poison stands for anything, and libm may round in its own way.
fn is_same(interpreted: &Datum, (native, ty): &(Datum, Type), float_peak: f64) -> bool {
    match (interpreted, native) {
        (Datum::Poison(_), _) => true,
        (Datum::Int(a), Datum::Int(b)) => bits::signed(a, width_of(ty)) == *b,
        (Datum::Float(a), Datum::Float(b)) => {
            let tolerance = if width_of(ty) == 16 { 1e-2 } else { 1e-5 } * float_peak.max(a.abs()).max(1.0);
            a == b || (a.is_nan() && b.is_nan()) || (a - b).abs() <= tolerance
        }
        _ => false,
    }
}

fn spelt(scalar: &Datum) -> String {
    match scalar {
        Datum::Int(value) => value.to_string(),
        Datum::Float(value) => format!("{value:?}"),
        other => format!("{other:?}"),
    }
}

/// The numbers in nested JSON arrays.
fn scalars_in(json: &str) -> Option<Vec<Datum>> {
    let words = json.split(['[', ']', ',', ' ']).filter(|word| !word.is_empty());
    words
        .map(|word| {
            word.parse()
                .map(Datum::Int)
                .ok()
                .or_else(|| word.trim_matches('"').parse().ok().map(Datum::Float))
        })
        .collect()
}

impl Native {
    /// `None` unless Debian's mlir-22-tools and libmlir-22 are installed, on x86-64.
    pub fn find() -> Option<Self> {
        let find =
            |name| which::which(name).ok()?.canonicalize().ok().filter(|_| cfg!(target_arch = "x86_64"));
        let (optimizer, runner) = (find(OPTIMIZER)?, find(RUNNER)?);
        let libraries = std::fs::read_dir(runner.parent()?.with_file_name("lib")).ok()?.flatten();
        let library = libraries
            .map(|entry| entry.path())
            .find(|path| path.to_string_lossy().contains("libmlir_c_runner_utils.so"))?;
        Some(Self { optimizer, runner, library })
    }

    /// The scalars that all the calls give, in a row, or why they could not be made.
    pub(crate) fn run(
        &self,
        host: &Compiler,
        module: &Module,
        function: &Op,
        calls: &[Vec<Datum>],
    ) -> Result<Result<Vec<(Datum, Type)>, String>, Error> {
        let mut driver = Driver::default();
        let Some(types) =
            calls.iter().map(|leaves| driver.call(function, leaves)).collect::<Option<Vec<_>>>()
        else {
            return Ok(Err("its signature has no constants".into()));
        };
        let mut bare = module.clone();
        bare.root.attributes.0.clear();
        // MLIR 22 lacks this flag, which only ever makes poison.
        bare.root.walk_mut(&mut |op| op.properties.remove("nonNeg"));
        let body = bare.print("t").body;
        let functions = body
            .lines()
            .skip(1)
            .collect::<Vec<_>>()
            .split_last()
            .map_or(String::new(), |(_, inner)| inner.join("\n"));
        let mut text = format!(
            "module attributes {{llvm.data_layout = \"{X86_LAYOUT}\"}} {{\n{functions}\nfunc.func private @printU64(i64)\n\
             func.func private @printNewline()\nfunc.func @driver() {{\n{}return\n}}\n}}\n{}",
            driver.text, module.metadata
        );
        let libraries = format!("-shared-libs={}", self.library.display());
        for (tool, args) in [
            (&self.optimizer, vec![LOWERING]),
            (&self.runner, vec!["-e", "driver", "-entry-point-result=void", &libraries]),
        ] {
            text = match host.run_tool(tool, &args, &text)? {
                Outcome::Compiled(output) => output,
                Outcome::Failed(log) | Outcome::Invalid(log) => {
                    return Ok(Err(crate::normalize(first_error(&log))));
                }
                Outcome::Crashed(crash) | Outcome::Exhausted(crash) => {
                    return Ok(Err(format!("{} died: {}", tool.display(), crash.summary())));
                }
            };
        }
        let mut words = text.lines().filter_map(|line| line.trim().parse().ok());
        let elements =
            types.iter().flatten().flat_map(|ty| std::iter::repeat_n(ty.element(), ty.element_count()));
        let scalars: Option<Vec<_>> =
            elements.map(|ty| Some((read_scalar(&mut words, ty)?, ty.clone()))).collect();
        Ok(scalars.ok_or("it printed too little".into()))
    }

    /// Whether machine code gives the wrong values that the interpreter got. `output` is in upstream dialects.
    pub fn confirms(&self, host: &Compiler, output: &Module, mismatch: &Mismatch) -> Result<bool, Error> {
        let parts = (
            output.function(&mismatch.function),
            scalars_in(&mismatch.arguments),
            scalars_in(&mismatch.actual),
            scalars_in(&mismatch.expected),
        );
        let (Some(function), Some(arguments), Some(wrong), right) = parts else { return Ok(false) };
        let Ok(native) = self.run(host, output, function, &[arguments])? else { return Ok(false) };
        let gives = |values: &[Datum]| {
            values.len() == native.len() && values.iter().zip(&native).all(|(a, b)| is_same(a, b, 1.0))
        };
        Ok(gives(&wrong) && !right.is_some_and(|right| gives(&right)))
    }

    /// Runs the first public function of a program both ways. `source` says which arguments make sense.
    pub fn compare(&self, host: &Compiler, source: &Module, module: &Module) -> Result<Agreement, Error> {
        let public = module.functions().into_iter().find(|function| function.is_public());
        let Some((function, name, (inputs, results))) =
            public.and_then(|f| Some((f, f.symbol()?, f.signature()?)))
        else {
            return Ok(Agreement::NotRun("it has no public function".into()));
        };
        let scalars = |values: &[Datum], types: &[Type]| -> Vec<Datum> {
            values.iter().zip(types).flat_map(|(value, ty)| value.leaves(ty)).map(|leaf| leaf.0).collect()
        };
        let (program, mut chooser) = (Program::new(module), Arguments::new(source, false));
        let (mut calls, mut interpreted, mut obstacle) = (Vec::new(), Vec::new(), Stop::OutOfFuel);
        for number in 0..if inputs.is_empty() { 1 } else { VECTORS } {
            let mut machine = Machine::new(&program, Rules { role: Role::Output, ..Rules::default() });
            let ran = chooser.vector(number, inputs).and_then(|arguments| {
                let given = scalars(&arguments, inputs);
                let mut values = scalars(&machine.call(name, arguments.clone())?, results);
                let buffers = arguments.iter().zip(inputs).filter(|(_, ty)| ty.is_memref());
                values.extend(buffers.flat_map(|(value, ty)| value.leaves(ty)).map(|leaf| leaf.0));
                Ok((given, values))
            });
            match ran {
                Ok((given, values)) => {
                    interpreted
                        .extend(values.into_iter().map(|value| (value, machine.float_peak(), calls.len())));
                    calls.push(given);
                }
                Err(stop) => obstacle = stop,
            }
        }
        if interpreted.iter().all(|value| matches!(value.0, Datum::Poison(_))) {
            return Ok(Agreement::NotRun(if calls.is_empty() {
                obstacle.to_string()
            } else {
                "it has no defined result".into()
            }));
        }
        Ok(match self.run(host, module, function, &calls)? {
            Err(why) => Agreement::NotRun(why),
            Ok(native) => match interpreted
                .iter()
                .zip(&native)
                .find(|((value, peak, _), native)| !is_same(value, native, *peak))
            {
                Some(((value, _, call), native)) => Agreement::Differs(format!(
                    "on [{}]: interpreted {}, native {}",
                    Vec::from_iter(calls[*call].iter().map(spelt)).join(", "),
                    spelt(value),
                    spelt(&native.0)
                )),
                None => Agreement::Same(calls.len()),
            },
        })
    }
}
