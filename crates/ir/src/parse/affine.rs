//! Affine maps and sets.

use super::{Parsed, Parser};
use crate::{AffineExpr, AffineMap, AffineOp, Attr};
use std::sync::Arc;

struct Inputs<'a> {
    dims: Vec<&'a str>,
    symbols: Vec<&'a str>,
}

impl Inputs<'_> {
    fn map(&self, results: Vec<AffineExpr>) -> Arc<AffineMap> {
        Arc::new(AffineMap { dims: self.dims.len(), symbols: self.symbols.len(), results })
    }
}

fn negated(expr: AffineExpr) -> AffineExpr {
    match expr {
        AffineExpr::Constant(value) => AffineExpr::Constant(value.wrapping_neg()),
        other => other.with(AffineOp::Mul, -1),
    }
}

impl<'a> Parser<'a> {
    pub(super) fn affine_map(&mut self) -> Parsed<Attr> {
        let inputs = self.affine_inputs()?;
        self.expect("->")?;
        let results = self.list("(", ")", |p| p.sum(&inputs))?;
        self.expect(">")?;
        Ok(Attr::Map(inputs.map(results)))
    }

    pub(super) fn affine_set(&mut self) -> Parsed<Attr> {
        let inputs = self.affine_inputs()?;
        self.expect(":")?;
        let constraints = self.list("(", ")", |p| {
            let expr = p.sum(&inputs)?;
            let equality = p.eat("==");
            if !equality {
                p.expect(">=")?;
            }
            p.expect("0").map(|()| (expr, equality))
        })?;
        self.expect(">")?;
        let (results, equalities) = constraints.into_iter().unzip();
        Ok(Attr::Set(inputs.map(results), equalities))
    }

    fn affine_inputs(&mut self) -> Parsed<Inputs<'a>> {
        self.expect("<")?;
        let dims = self.list("(", ")", |p| Ok(p.word()))?;
        let symbols = if self.eat("[") { self.list_until("]", |p| Ok(p.word()))? } else { Vec::new() };
        Ok(Inputs { dims, symbols })
    }

    fn sum(&mut self, inputs: &Inputs) -> Parsed<AffineExpr> {
        let first = self.product(inputs)?;
        self.sum_after(first, inputs)
    }

    // Recursion, not a loop: the tree is as deep as the chain is long, so the chain counts as nesting.
    fn sum_after(&mut self, left: AffineExpr, inputs: &Inputs) -> Parsed<AffineExpr> {
        let right = match () {
            () if self.eat("+") => self.product(inputs)?,
            () if self.eat("-") => negated(self.product(inputs)?),
            () => return Ok(left),
        };
        self.nested(|p| p.sum_after(left.binary(AffineOp::Add, right), inputs))
    }

    fn product(&mut self, inputs: &Inputs) -> Parsed<AffineExpr> {
        let first = self.atom(inputs)?;
        self.product_after(first, inputs)
    }

    fn product_after(&mut self, left: AffineExpr, inputs: &Inputs) -> Parsed<AffineExpr> {
        use AffineOp::{CeilDiv, FloorDiv, Mod, Mul};
        let operators = [("*", Mul), ("mod", Mod), ("floordiv", FloorDiv), ("ceildiv", CeilDiv)];
        let Some((_, op)) = operators.into_iter().find(|entry| self.eat(entry.0)) else { return Ok(left) };
        let right = self.atom(inputs)?;
        self.nested(|p| p.product_after(left.binary(op, right), inputs))
    }

    fn atom(&mut self, inputs: &Inputs) -> Parsed<AffineExpr> {
        if let Some(value) =
            matches!(self.peek(), Some(b'-' | b'0'..=b'9')).then(|| self.attempt(Self::number)).flatten()
        {
            return Ok(AffineExpr::Constant(value));
        }
        if self.eat("-") {
            return self.nested(|p| p.atom(inputs)).map(negated);
        }
        if self.eat("(") {
            let inner = self.nested(|p| p.sum(inputs))?;
            return self.expect(")").map(|()| inner);
        }
        let name = self.word();
        let position = |names: &[&str]| names.iter().position(|known| *known == name && !name.is_empty());
        let input =
            position(&inputs.dims).map(AffineExpr::Dim).or(position(&inputs.symbols).map(AffineExpr::Symbol));
        input.map_or_else(|| self.fail("expected an affine expression"), Ok)
    }
}
