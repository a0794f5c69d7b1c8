//! How values pass in and out of the regions of a reproducer, read from the compiler's own indented print.

use std::collections::BTreeSet;

fn values(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"%_#".contains(c)).filter(|word| word.starts_with('%'))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Whether the first line opens a loop whose body reads a value that the loop also starts from.
fn rereads_start(lines: &[&str]) -> bool {
    let Some((list, _)) = lines[0].split_once("iter_args(").and_then(|parts| parts.1.split_once(')')) else {
        return false;
    };
    let starts = Vec::from_iter(values(list).skip(1).step_by(2));
    let body = lines[1..].iter().take_while(|line| indent(line) > indent(lines[0]));
    body.flat_map(|line| values(line)).any(|value| starts.contains(&value))
}

pub(crate) fn flows(program: &str) -> BTreeSet<&'static str> {
    let lines = Vec::from_iter(program.lines());
    let yields_several = |line: &&str| line.contains("secret.yield") && values(line).count() > 1;
    let flows = [
        ("a loop that reads its initial value again", (0..lines.len()).any(|at| rereads_start(&lines[at..]))),
        ("a generic with several results", lines.iter().any(yields_several)),
    ];
    flows.iter().filter(|entry| entry.1).map(|entry| entry.0).collect()
}

#[cfg(test)]
mod tests {
    use super::flows;

    #[test]
    fn an_initial_value_counts_only_inside_its_loop() {
        let count = |inside, behind| {
            let program =
                format!("%0 = scf.for iter_args(%a = %x, %b = %y) {{\n  use {inside}\n}}\n  use {behind}");
            flows(&program).len()
        };
        assert_eq!([count("%x", "%0"), count("%a, %y", "%0")], [1, 1]);
        assert_eq!([count("%a, %b", "%x"), count("%x1", "%0")], [0, 0]);
    }

    #[test]
    fn a_generic_has_several_results_if_it_yields_them() {
        let count = |program| flows(program).len();
        assert_eq!(
            [count("secret.yield %0, %0 : i1, i1"), count("secret.yield %0#1"), count("scf.yield %0, %1")],
            [1, 0, 0]
        );
    }
}
