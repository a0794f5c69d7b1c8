//! `eval`.

use crate::Exit;
use crate::target::Target;
use crate::terminal::say;
use anyhow::{Context, Result, anyhow, bail};
use heir_fuzz_campaign::read_inputs;
use heir_fuzz_case::Pipeline;
use heir_fuzz_interp::{DEFAULT_FUEL, Machine, Program, Rules, Stop, json};
use heir_fuzz_ir::{Module, Op};
use serde_json::Value as Json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A program in any form; - for standard input
    file: PathBuf,
    /// A JSON array: a tensor is nested arrays, a polynomial its coefficients, an RNS value its limbs
    #[arg(long, value_name = "JSON", default_value = "[]")]
    args: String,
    /// The function to run [default: the first public one]
    #[arg(long, value_name = "NAME")]
    func: Option<String>,
    /// Also print the final contents of memref arguments, after the results
    #[arg(long)]
    memrefs: bool,
    /// The most steps to run
    #[arg(long, value_name = "N", default_value_t = DEFAULT_FUEL)]
    steps: u64,
    /// Has no effect: the output is always JSON
    #[arg(long, hide = true)]
    json: bool,
    #[command(flatten)]
    target: Target,
}

fn choose<'m>(modules: &'m [Module], wanted: Option<&str>) -> Result<(&'m Module, &'m Op)> {
    let all = modules
        .iter()
        .flat_map(|module| module.functions().into_iter().map(move |function| (module, function)));
    let defined: Vec<_> = all.filter(|(_, function)| function.block(0).is_some()).collect();
    let names: Vec<&str> = defined.iter().filter_map(|(_, function)| function.symbol()).collect();
    let found = match wanted.map(|name| name.trim_start_matches('@')) {
        Some(name) => defined.iter().find(|(_, function)| function.symbol() == Some(name)),
        None => defined.iter().find(|(_, function)| function.is_public()).or(defined.first()),
    };
    found.copied().with_context(|| {
        format!(
            "there is no function {}; the file has: {}",
            wanted.unwrap_or("with a body"),
            names.join(", ")
        )
    })
}

pub fn run(args: Args) -> Result<Exit> {
    let given: Vec<Json> =
        serde_json::from_str(&args.args).context("--args must be a JSON array, such as '[1, [2, 3]]'")?;
    let (oracle, mut modules) = (args.target.open()?, Vec::new());
    for case in read_inputs(&args.file, &oracle.compiler, Some(&Pipeline::default()))?
        .into_iter()
        .flat_map(|input| input.case)
    {
        let subject = oracle
            .read(case)?
            .map_err(|invalid| anyhow!("{} is invalid: {}", args.file.display(), invalid.detail()))?;
        modules.push(
            subject
                .module
                .map_err(|error| anyhow!("cannot read {}: {}", args.file.display(), error.message))?,
        );
    }
    let (module, function) = choose(&modules, args.func.as_deref())?;
    let (name, (inputs, outputs)) =
        function.symbol().zip(function.signature()).context("the function has no signature")?;
    if given.len() != inputs.len() {
        bail!("@{name} takes {} arguments, and --args has {}", inputs.len(), given.len());
    }
    let read = |(index, (value, ty))| json::read(value, ty).map_err(|why| anyhow!("argument {index}: {why}"));
    let arguments: Vec<_> = given.iter().zip(inputs).enumerate().map(read).collect::<Result<_>>()?;
    let intt_takes_inverse_root = oracle.compiler.conventions.intt_takes_inverse_root;
    let program = Program::new(module);
    let results =
        Machine::new(&program, Rules { fuel: args.steps, intt_takes_inverse_root, ..Rules::default() })
            .call(name, arguments.clone())
            .map_err(|stop| match stop {
                Stop::Undefined { .. } => anyhow!("@{name} is undefined on these arguments: {stop}"),
                Stop::OutOfFuel => anyhow!(
                    "@{name} is still running at the limit of {} steps; raise it with --steps",
                    args.steps
                ),
                _ => anyhow!("cannot run @{name}: {stop}"),
            })?;
    let buffers = arguments.iter().zip(inputs).filter(|(_, ty)| args.memrefs && ty.cleartext().is_memref());
    say(Json::from_iter(
        results.iter().zip(outputs).chain(buffers).map(|(value, ty)| json::write(value, ty)),
    ));
    Ok(Exit::Done)
}
