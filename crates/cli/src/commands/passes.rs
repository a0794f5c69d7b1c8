//! `passes`.

use crate::Exit;
use crate::target::Target;
use crate::terminal::say;
use anyhow::Result;
use heir_fuzz_passes::row;
use serde_json::json;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON line for each pass
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    target: Target,
}

pub fn run(args: Args) -> Result<Exit> {
    let compiler = args.target.open()?.compiler;
    for (name, info) in compiler.passes() {
        let catalogued = row(name).is_some();
        match args.json {
            true => say(
                json!({"pass": name, "catalogued": catalogued, "pipeline": info.is_pipeline, "options": info.options, "summary": info.summary}),
            ),
            false => {
                say(format!("{:10} --{name:44} {}", if catalogued { "catalogued" } else { "" }, info.summary)
                    .trim_end())
            }
        }
    }
    if !args.json {
        let count = compiler.passes().keys().filter(|name| row(name).is_some()).count();
        say(format!(
            "{count} of {} passes are catalogued. Any pass can be fuzzed with `run --passes`.",
            compiler.passes().len()
        ));
    }
    Ok(Exit::Done)
}
