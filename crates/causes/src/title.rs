//! Names the code at fault.

use heir_fuzz_finding::{Detail, Finding, Frame, FrameOwner};
use regex::Regex;
use std::sync::LazyLock;

/// `Fuse` for `mlir::heir::(anonymous namespace)::Fuse<mlir::Op>::matchAndRewrite(mlir::Op) const`.
pub(crate) fn short_name(name: &str) -> String {
    let name = name.replace("(anonymous namespace)::", "");
    let path = name.split(['<', '(']).next().unwrap_or_default().trim_end_matches("::matchAndRewrite");
    path.rsplit("::").next().unwrap_or_default().into()
}

/// `Fuse` for `Fuse_Arith_AddIOp_Lhs`. TableGen makes one pattern of a template for each op, and names it so.
pub fn family_of(pattern: &str) -> &str {
    static OP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"_[A-Za-z]+_[A-Za-z]+Op(_|$)").expect("a valid pattern"));
    OP.find(pattern).map_or(pattern, |op| &pattern[..op.start()])
}

/// The innermost rewrite pattern of a stack.
pub(crate) fn pattern_in(frames: &[Frame]) -> Option<&str> {
    frames.iter().find(|frame| frame.owner == FrameOwner::Pattern)?.name.as_deref()
}

/// The rewrite pattern at fault, if one is known.
pub fn culprit(detail: &Detail) -> Option<String> {
    // A crash comes after the bad access, and may be in another pattern.
    let at_access = detail.bad_access.as_ref().and_then(|access| pattern_in(&access.accessed));
    at_access.or(pattern_in(&detail.frames)).or(detail.pattern.as_deref()).map(short_name)
}

/// The finding's title, led by the pattern at fault.
pub fn title(finding: &Finding, detail: &Detail) -> String {
    match culprit(detail) {
        Some(pattern) if finding.title.starts_with("--") => format!("{pattern} in {}", finding.title),
        _ => finding.title.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::Example;

    #[test]
    fn a_title_starts_with_the_pattern_where_one_is_known() {
        let titled = |example: &Example| title(&example.record.finding, &example.detail);
        let mut example = Example::new("crash: SIGSEGV", "cse", "");
        assert_eq!(titled(&example), "--cse fails");
        example.detail.pattern = Some("mlir::heir::(anonymous namespace)::Fuse<mlir::linalg::DotOp>".into());
        assert_eq!(titled(&example), "Fuse in --cse fails");
        let mut example = example.with_stack("a 0x1 heir::Split::matchAndRewrite(b::Op)");
        assert_eq!(titled(&example), "Split in --cse fails");
        example.record.finding.title = "it prints badly".into();
        assert_eq!(titled(&example), "it prints badly");
    }

    #[test]
    fn generated_patterns_of_one_template_are_a_family() {
        let names = ["Fuse_Two_Arith_AddIOp", "Fuse_Two_Arith_MulFOp_Lhs3", "Fuse_Two", "ConvertAddOp"];
        assert_eq!(names.map(family_of), ["Fuse_Two", "Fuse_Two", "Fuse_Two", "ConvertAddOp"]);
    }
}
