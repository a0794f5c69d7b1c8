//! Reads a relation in ISL's notation.

use super::condition::Condition;
use heir_fuzz_ir::{AffineExpr, AffineOp};

/// The condition of a relation between tensors of these ranks.
pub(super) fn read(text: &str, from: usize, to: usize) -> Option<Condition> {
    Reader { rest: text, names: Vec::new(), depth: 0 }.relation(from, to)
}

struct Reader<'a> {
    rest: &'a str,
    names: Vec<&'a str>,
    /// Counts operators as well as brackets, and so bounds the depth of every tree.
    depth: usize,
}

fn difference(left: &AffineExpr, right: &AffineExpr) -> AffineExpr {
    left.clone().binary(AffineOp::Add, right.clone().with(AffineOp::Mul, -1))
}

impl<'a> Reader<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    fn take(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest.trim_start();
        let taken;
        (taken, self.rest) = rest.split_at(rest.find(|c| !test(c)).unwrap_or(rest.len()));
        taken
    }

    fn name(&mut self) -> &'a str {
        self.take(|c| c.is_ascii_alphanumeric() || c == '_' || c == '\'')
    }

    fn descend(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth < 5000).then_some(())
    }

    fn relation(&mut self, from: usize, to: usize) -> Option<Condition> {
        self.expect("{")?;
        self.tuple(from)?;
        self.expect("->")?;
        self.tuple(to)?;
        let condition = if self.eat(":") { self.disjunction()? } else { Condition::All(Vec::new()) };
        self.expect("}").map(|()| condition)
    }

    fn tuple(&mut self, rank: usize) -> Option<()> {
        self.expect("[")?;
        for _ in 0..rank {
            let name = Some(self.name())
                .filter(|name| name.starts_with(char::is_alphabetic) && !self.names.contains(name))?;
            self.names.push(name);
            self.eat(",");
        }
        self.expect("]")
    }

    fn disjunction(&mut self) -> Option<Condition> {
        self.descend()?;
        let mut options = vec![Vec::new()];
        loop {
            let start = self.rest;
            let condition = self.comparisons().or_else(|| {
                self.rest = start;
                self.expect("(")?;
                self.disjunction().filter(|_| self.eat(")"))
            });
            options.last_mut()?.push(condition?);
            if self.eat("or") {
                options.push(Vec::new());
            } else if !self.eat("and") {
                return Some(Condition::Any(options.into_iter().map(Condition::All).collect()));
            }
        }
    }

    /// A chain such as `0 <= i < 4`.
    fn comparisons(&mut self) -> Option<Condition> {
        let (mut left, mut tests) = (self.sum()?, Vec::new());
        while let Some(operator) = ["<=", ">=", "<", ">", "="].into_iter().find(|operator| self.eat(operator))
        {
            let right = self.sum()?;
            let gap =
                if operator.starts_with('<') { difference(&right, &left) } else { difference(&left, &right) };
            tests.push(Condition::Test(
                gap.with(AffineOp::Add, -i64::from(!operator.ends_with('='))),
                operator == "=",
            ));
            left = right;
        }
        (!tests.is_empty()).then_some(Condition::All(tests))
    }

    fn sum(&mut self) -> Option<AffineExpr> {
        let mut sum = self.product()?;
        while let Some(sign) = ["+", "-"].into_iter().find(|sign| self.eat(sign)) {
            let term = self.product()?;
            sum = if sign == "+" { sum.binary(AffineOp::Add, term) } else { difference(&sum, &term) };
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<AffineExpr> {
        let mut product = self.atom()?;
        let operators =
            [("*", AffineOp::Mul), ("mod", AffineOp::Mod), ("%", AffineOp::Mod), ("/", AffineOp::FloorDiv)];
        while let Some((_, op)) = operators.into_iter().find(|entry| self.eat(entry.0)) {
            product = product.binary(op, self.atom()?);
        }
        Some(product)
    }

    fn atom(&mut self) -> Option<AffineExpr> {
        self.descend()?;
        if self.eat("-") {
            return Some(self.atom()?.with(AffineOp::Mul, -1));
        }
        // ISL writes `/` only under `floor`, so the division itself rounds down.
        if self.eat("floor(") || self.eat("(") {
            return self.sum().filter(|_| self.eat(")"));
        }
        if let Ok(number) = self.take(|c| c.is_ascii_digit()).parse() {
            let is_coefficient = self.rest.starts_with(char::is_alphabetic);
            return Some(if is_coefficient {
                self.atom()?.with(AffineOp::Mul, number)
            } else {
                AffineExpr::Constant(number)
            });
        }
        let name = self.name();
        self.names.iter().position(|known| *known == name).map(AffineExpr::Dim)
    }
}
