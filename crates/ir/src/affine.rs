//! Affine expressions, maps and sets.

use crate::Commas;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AffineOp {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AffineExpr {
    Constant(i64),
    Dim(usize),
    Symbol(usize),
    Binary(AffineOp, Box<AffineExpr>, Box<AffineExpr>),
}

impl AffineExpr {
    pub fn binary(self, op: AffineOp, right: AffineExpr) -> Self {
        Self::Binary(op, Box::new(self), Box::new(right))
    }

    pub fn with(self, op: AffineOp, constant: i64) -> Self {
        self.binary(op, Self::Constant(constant))
    }

    /// `None` on overflow, a missing input or a divisor that is not positive.
    pub fn eval(&self, dims: &[i64], symbols: &[i64]) -> Option<i64> {
        match self {
            Self::Constant(value) => Some(*value),
            Self::Dim(i) => dims.get(*i).copied(),
            Self::Symbol(i) => symbols.get(*i).copied(),
            Self::Binary(op, left, right) => {
                let (a, b) = (left.eval(dims, symbols)?, right.eval(dims, symbols)?);
                match op {
                    AffineOp::Add => a.checked_add(b),
                    AffineOp::Mul => a.checked_mul(b),
                    _ if b <= 0 => None,
                    AffineOp::Mod => Some(a.rem_euclid(b)),
                    AffineOp::FloorDiv => Some(a.div_euclid(b)),
                    AffineOp::CeilDiv => Some(-a.checked_neg()?.div_euclid(b)),
                }
            }
        }
    }
}

impl fmt::Display for AffineExpr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(value) => write!(f, "{value}"),
            Self::Dim(i) => write!(f, "d{i}"),
            Self::Symbol(i) => write!(f, "s{i}"),
            Self::Binary(op, left, right) => {
                let op = match op {
                    AffineOp::Add => "+",
                    AffineOp::Mul => "*",
                    AffineOp::Mod => "mod",
                    AffineOp::FloorDiv => "floordiv",
                    AffineOp::CeilDiv => "ceildiv",
                };
                write!(f, "({left} {op} {right})")
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct AffineMap {
    pub dims: usize,
    pub symbols: usize,
    pub results: Vec<AffineExpr>,
}

impl AffineMap {
    pub fn constant(value: i64) -> Self {
        Self { dims: 0, symbols: 0, results: vec![AffineExpr::Constant(value)] }
    }

    /// The map from `dims` dimensions to the chosen ones.
    pub fn projection(dims: usize, chosen: impl IntoIterator<Item = usize>) -> Self {
        Self { dims, symbols: 0, results: chosen.into_iter().map(AffineExpr::Dim).collect() }
    }

    pub fn as_constant(&self) -> Option<i64> {
        if let [AffineExpr::Constant(value)] = self.results[..] { Some(value) } else { None }
    }

    /// Applies the map to its dimensions followed by its symbols.
    pub fn eval(&self, inputs: &[i64]) -> Option<Vec<i64>> {
        let (dims, symbols) = inputs.split_at_checked(self.dims)?;
        self.results.iter().map(|result| result.eval(dims, symbols)).collect()
    }

    pub(crate) fn write_inputs(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({})", Commas((0..self.dims).map(AffineExpr::Dim)))?;
        if self.symbols > 0 {
            write!(f, "[{}]", Commas((0..self.symbols).map(AffineExpr::Symbol)))?;
        }
        Ok(())
    }
}
