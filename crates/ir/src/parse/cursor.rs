//! Token-level steps of the parser.

use super::{MAX_NESTING, Parsed, Parser};
use crate::Attr;

const MAX_EXPANSION: usize = 1 << 30;

pub(super) fn is_word_char(c: u8) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, b'_' | b'.' | b'$')
}

pub(super) fn is_suffix_char(c: u8) -> bool {
    is_word_char(c) || c == b'-'
}

impl<'a> Parser<'a> {
    pub(super) fn fail<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err(Box::new((self.at, message.into())))
    }

    pub(super) fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// The very next byte, white space included.
    pub(super) fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// Skips white space and comments, and looks at the next byte.
    pub(super) fn peek(&mut self) -> Option<u8> {
        loop {
            match self.byte()? {
                b' ' | b'\n' | b'\t' | b'\r' => self.at += 1,
                b'/' if self.rest().starts_with("//") => {
                    self.at += self.rest().find('\n').unwrap_or(self.rest().len())
                }
                next => return Some(next),
            }
        }
    }

    #[inline]
    pub(super) fn eat(&mut self, token: &str) -> bool {
        let found = self.peek().is_some() && self.text.as_bytes()[self.at..].starts_with(token.as_bytes());
        self.at += if found { token.len() } else { 0 };
        found
    }

    #[inline]
    pub(super) fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { self.fail(format!("expected `{token}`")) }
    }

    /// `test` must accept ASCII only.
    pub(super) fn take_while(&mut self, test: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().take_while(|&c| test(c)).count();
        self.at += length;
        &rest[..length]
    }

    pub(super) fn word(&mut self) -> &'a str {
        self.peek();
        self.take_while(is_word_char)
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let start = self.at;
        let found = self.word() == word;
        self.at = if found { self.at } else { start };
        found
    }

    /// A `#name` or `!name`, with its sigil.
    pub(super) fn sigil_name(&mut self) -> &'a str {
        let start = self.at;
        self.at += 1;
        self.take_while(is_suffix_char);
        &self.text[start..self.at]
    }

    pub(super) fn number<T: std::str::FromStr>(&mut self) -> Parsed<T> {
        self.peek();
        let start = self.at;
        self.eat("-");
        self.take_while(|c| c.is_ascii_digit());
        self.text[start..self.at].parse().or_else(|_| self.fail("expected an integer in range"))
    }

    /// The text between a pair of quotes.
    pub(super) fn string(&mut self) -> Parsed<&'a str> {
        self.expect("\"")?;
        let rest = self.rest();
        let mut bytes = rest.bytes().enumerate();
        while let Some((length, c)) = bytes.next() {
            match c {
                b'"' => {
                    self.at += length + 1;
                    return Ok(&rest[..length]);
                }
                b'\\' => drop(bytes.next()),
                _ => {}
            }
        }
        self.fail("this string is never closed")
    }

    pub(super) fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.expect(open)?;
        self.list_until(close, item)
    }

    pub(super) fn list_until<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return self.fail(format!("expected `,` or `{close}`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            return self.fail(format!("nesting is deeper than the limit of {MAX_NESTING} levels"));
        }
        self.depth += 1;
        let parsed = rule(self);
        self.depth -= 1;
        parsed
    }

    /// Tries `rule`, and goes back to where it began if it fails.
    pub(super) fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let start = self.at;
        rule(self).inspect_err(|_| self.at = start).ok()
    }

    /// Skips from an opening bracket to just past its partner.
    pub(super) fn skip_brackets(&mut self) -> Parsed<()> {
        self.peek();
        self.at += usize::from(matches!(self.byte(), Some(b'<' | b'(' | b'[' | b'{')));
        self.skip_to_close()?;
        self.at += 1;
        Ok(())
    }

    /// Skips to the closing bracket of the current level.
    pub(super) fn skip_to_close(&mut self) -> Parsed<()> {
        let (start, mut depth) = (self.at, 0usize);
        while let Some(c) = self.byte() {
            match c {
                b'"' => {
                    self.string()?;
                    continue;
                }
                b'-' if self.rest().starts_with("->") => self.at += 1,
                b'>' if self.rest().starts_with(">= ") => {}
                b'<' | b'(' | b'[' | b'{' => depth += 1,
                b'>' | b')' | b']' | b'}' if depth == 0 => return Ok(()),
                b'>' | b')' | b']' | b'}' => depth -= 1,
                _ => {}
            }
            self.at += 1;
        }
        Err(Box::new((start, "a bracket is never closed".into())))
    }

    pub(super) fn alias(&mut self, name: &str) -> Parsed<Option<Attr>> {
        let Some((value, size)) = self.aliases.get(name) else { return Ok(None) };
        // A use of a type shares its text, so it costs nothing once the type is outermost.
        self.expanded += if self.depth > 1 || !matches!(value, Attr::Type(_)) { *size } else { 0 };
        if self.expanded > MAX_EXPANSION {
            return self.fail(format!("aliases expand past the limit of {MAX_EXPANSION} bytes"));
        }
        Ok(Some(value.clone()))
    }

    /// The text from `start` to here, with each alias replaced by its meaning.
    pub(super) fn expanded_since(&mut self, start: usize) -> Parsed<String> {
        let end = std::mem::replace(&mut self.at, start);
        let mut out = String::new();
        while self.at < end {
            let from = self.at;
            let meaning = match self.byte() {
                Some(b'#' | b'!') => {
                    let name = self.sigil_name();
                    self.nested(|p| p.nested(|p| p.alias(name)))?
                }
                Some(b'"') => self.string().map(|_| None)?,
                _ => {
                    self.at += self.text[from..end].find(['#', '!', '"']).unwrap_or(end - from);
                    None
                }
            };
            match meaning {
                Some(meaning) => out += &meaning.to_string(),
                None => out += &self.text[from..self.at],
            }
        }
        Ok(out)
    }
}
