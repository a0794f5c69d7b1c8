//! The condition of a relation, and the search for the points where it holds.

use heir_fuzz_ir::{AffineExpr, AffineOp};

/// The least and the greatest value.
pub(super) type Span = (i64, i64);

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

pub(super) enum Condition {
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
    pub fn search(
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
