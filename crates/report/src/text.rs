//! Keeps programs and compiler output as text in Markdown.

/// A fence longer than any run of backticks inside.
pub(crate) fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest + 1).max(3));
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

/// The start of a text, with dots if there is more.
pub(crate) fn cut(text: &str, bytes: usize) -> String {
    let end = text.char_indices().map(|(index, _)| index).find(|index| *index >= bytes);
    end.map_or(text.into(), |end| format!("{} ...", &text[..end]))
}

/// Inline code. It is safe in a table too.
pub(crate) fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'").replace('|', "\\|").replace(char::is_control, " "))
}

/// One line that Markdown leaves as it is. GitHub links `#1` and `@name` even when they are escaped, but not in code.
pub(crate) fn prose(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    let word =
        |word: &str| if word.contains(['#', '@']) { code(word) } else { word.chars().map(escape).collect() };
    Vec::from_iter(text.split(|c: char| c == ' ' || c.is_control()).map(word)).join(" ")
}

/// Such as `1 cause` and `2 causes`.
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_github_would_link_goes_in_code() {
        assert_eq!(prose("operand #1 of @f\nis *<b>*"), r"operand `#1` of `@f` is \*&lt;b>\*");
        assert_eq!(prose("`#1`|x a&b"), r"`'#1'\|x` a&amp;b");
    }

    #[test]
    fn a_fence_outlasts_the_backticks_inside() {
        assert_eq!(fenced("sh", "a\n"), "```sh\na\n```\n");
        assert_eq!(fenced("", "```"), "````\n```\n````\n");
    }

    #[test]
    fn only_one_is_singular() {
        assert_eq!([0, 1, 21].map(|count| counted(count, "op")), ["0 ops", "1 op", "21 ops"]);
    }
}
