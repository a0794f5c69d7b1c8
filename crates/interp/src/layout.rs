//! `#tensor_ext.layout`: a relation in ISL's notation, from the indices of one tensor to those of another.

use crate::{Datum, Run, Stop, Tensor, element_count, unsupported};
use heir_fuzz_ir::{AffineExpr, AffineOp, Attr};

/// Boxes of indices that the search through one layout may look at.
const MAX_BOXES: usize = 1 << 23;

/// The least and the greatest value.
type Span = (i64, i64);

/// Bounds on the expression over a box, exact at a single point. `None` if it has no value there.
fn span(expr: &AffineExpr, spans: &[Span]) -> Option<Span> {
    let (op, (low, high), (least, most)) = match expr {
        AffineExpr::Constant(value) => return Some((*value, *value)),
        AffineExpr::Dim(axis) => return spans.get(*axis).copied(),
        AffineExpr::Symbol(_) => return None,
        AffineExpr::Binary(op, left, right) => (op, span(left, spans)?, span(right, spans)?),
    };
    match op {
        AffineOp::Add => Some((low.checked_add(least)?, high.checked_add(most)?)),
        AffineOp::Mul if least == most => {
            let (a, b) = (low.checked_mul(least)?, high.checked_mul(least)?);
            Some((a.min(b), a.max(b)))
        }
        AffineOp::Mul if low == high => {
            let (a, b) = (low.checked_mul(least)?, low.checked_mul(most)?);
            Some((a.min(b), a.max(b)))
        }
        _ if least != most || least <= 0 => None,
        AffineOp::FloorDiv => Some((low.div_euclid(least), high.div_euclid(least))),
        AffineOp::Mod if low.div_euclid(least) != high.div_euclid(least) => Some((0, least - 1)),
        AffineOp::Mod => Some((low.rem_euclid(least), high.rem_euclid(least))),
        _ => None,
    }
}

enum Condition {
    /// The expression is zero, or with `false` not negative.
    Test(AffineExpr, bool),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    /// False only if it holds nowhere in the box; exact at a single point.
    fn may_hold(&self, spans: &[Span]) -> bool {
        match self {
            Self::Test(expr, equality) => match span(expr, spans) {
                Some((low, high)) => high >= 0 && (low <= 0 || !equality),
                None => spans.iter().any(|(low, high)| low < high),
            },
            Self::All(all) => all.iter().all(|condition| condition.may_hold(spans)),
            Self::Any(any) => any.iter().any(|condition| condition.may_hold(spans)),
        }
    }

    /// Calls `found` at each point of the box where the condition holds, by halving the box. `None` if that
    /// takes more than so many `boxes`.
    fn search(
        &self,
        spans: &mut [Span],
        order: &[usize],
        boxes: &mut usize,
        found: &mut impl FnMut(&[Span]),
    ) -> Option<()> {
        *boxes = boxes.checked_sub(1)?;
        if !self.may_hold(spans) {
            return Some(());
        }
        let Some(&axis) = order.iter().find(|axis| spans[**axis].0 < spans[**axis].1) else {
            found(spans);
            return Some(());
        };
        let (low, high) = spans[axis];
        for half in [(low, low.midpoint(high)), (low.midpoint(high) + 1, high)] {
            spans[axis] = half;
            self.search(spans, order, boxes, found)?;
        }
        spans[axis] = (low, high);
        Some(())
    }
}

/// Which positions of two tensors of given shapes a layout relates.
pub struct Layout {
    from: Vec<i64>,
    to: Vec<i64>,
    pairs: Vec<(usize, usize)>,
}

impl Layout {
    /// Reads the first relation in `attr`. A scalar has the empty shape.
    pub fn new(attr: &Attr, from: &[i64], to: &[i64]) -> Run<Self> {
        let text = attr.as_str().and_then(|text| text.split('"').nth(1)).unwrap_or_default();
        let mut reader = Reader { rest: text, names: Vec::new(), depth: 0 };
        let Some(condition) = reader.relation(from.len(), to.len()) else {
            return unsupported("this form of layout");
        };
        let mut pairs = Vec::new();
        if element_count(from)? > 0 && element_count(to)? > 0 {
            let whole: Vec<Span> = from.iter().chain(to).map(|size| (0, size - 1)).collect();
            let position = |point: &[Span], shape: &[i64]| {
                point.iter().zip(shape).fold(0, |at, (i, size)| at * size + i.0) as usize
            };
            // Which order of the axes rules out the most depends on the layout, so they take turns with a growing budget.
            let (sources, targets) = (0..from.len(), from.len()..whole.len());
            let orders: [Vec<usize>; 2] =
                [targets.clone().chain(sources.clone()).collect(), sources.chain(targets.rev()).collect()];
            let mut attempts = [MAX_BOXES >> 6, MAX_BOXES >> 3, MAX_BOXES]
                .into_iter()
                .flat_map(|boxes| orders.iter().map(move |order| (order, boxes)));
            let is_listed = attempts.any(|(order, mut boxes)| {
                pairs.clear();
                let mut add =
                    |point: &[Span]| pairs.push((position(point, from), position(&point[from.len()..], to)));
                condition.search(&mut whole.clone(), order, &mut boxes, &mut add).is_some()
            });
            if !is_listed {
                return Err(Stop::Limit(format!(
                    "a layout takes more than the limit of {MAX_BOXES} tests to list"
                )));
            }
        }
        pairs.sort_unstable();
        Ok(Self { from: from.to_vec(), to: to.to_vec(), pairs })
    }

    /// Copies each element to every position that it is related to; the rest hold `blank`.
    pub fn pack(&self, data: &[Datum], blank: Datum) -> Run<Tensor> {
        scatter(self.pairs.iter().copied(), data, Datum::filled(&self.to, blank)?)
    }

    /// Reads each element from the first position that it is related to.
    pub fn unpack(&self, packed: &[Datum]) -> Run<Tensor> {
        let unmapped = Datum::filled(&self.from, Datum::Poison("tensor_ext.unpack".into()))?;
        scatter(self.pairs.iter().rev().map(|pair| (pair.1, pair.0)), packed, unmapped)
    }
}

pub(crate) fn scatter(
    moves: impl Iterator<Item = (usize, usize)>,
    data: &[Datum],
    mut into: Tensor,
) -> Run<Tensor> {
    for (source, target) in moves {
        match (data.get(source), into.data.get_mut(target)) {
            (Some(item), Some(slot)) => *slot = item.clone(),
            _ => return crate::undefined("a mapping reaches outside its tensor"),
        }
    }
    Ok(into)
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

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(relation: &str, from: &[i64], to: &[i64]) -> Run<Vec<(usize, usize)>> {
        Layout::new(&Attr::Opaque(format!("#tensor_ext.layout<\"{relation}\">").into()), from, to)
            .map(|layout| layout.pairs)
    }

    #[test]
    fn diagonals_are_listed_without_trying_every_pair() {
        let diagonal = "{ [i, j] -> [ct, slot] : (i - j + ct) mod 64 = 0 and (-j + ct + slot) mod 128 = 0 }";
        let mut expected: Vec<_> =
            (0..64 * 256).map(|at| (at % 256 % 64 * 128 + (at / 256 + at % 256) % 128, at)).collect();
        expected.sort();
        assert_eq!(pairs(diagonal, &[64, 128], &[64, 256]), Ok(expected));
    }

    #[test]
    fn floors_and_alternatives_hold_exactly_where_they_should() {
        let relation = "{ [i] -> [ct, slot] : ct = 0 and (i = floor((slot - 1)/3) or -2i > slot - 1) }";
        assert_eq!(pairs(relation, &[2], &[2, 6]), Ok(vec![(0, 0), (0, 1), (0, 2), (0, 3), (1, 4), (1, 5)]));
    }
}
