//! Attributes.

use crate::{AffineMap, Commas, Int, Name, Ring, Type};
use heir_fuzz_ring::bits;
use std::fmt::{self, Display};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Int(Int),
    Float(f64),
}

impl Number {
    /// The integer as an element of this type: a float, or wrapped to the width.
    pub fn of(value: impl Into<Int>, ty: &Type) -> Self {
        match ty.float_kind() {
            Some(kind) => Self::Float(kind.round(value.into().to_f64().value())),
            None => Self::Int(bits::signed(&value.into(), ty.width().unwrap_or(64))),
        }
    }

    pub fn to_f64(&self) -> f64 {
        match self {
            Self::Int(value) => value.to_f64().value(),
            Self::Float(value) => *value,
        }
    }

    fn spell(&self, ty: &Type) -> String {
        match (self, ty.float_kind()) {
            (Self::Int(value), None) if ty.text() == "i1" => (*value != Int::ZERO).to_string(),
            (Self::Int(value), None) => value.to_string(),
            (number, Some(kind)) if !number.to_f64().is_finite() => {
                format!("0x{:X}", kind.encode(number.to_f64()))
            }
            (number, _) => spell_float(number.to_f64()),
        }
    }
}

/// MLIR wants a point in every float literal.
fn spell_float(value: f64) -> String {
    let text = format!("{value:?}");
    if text.contains('.') { text } else { text.replacen('e', ".0e", 1) }
}

/// A constant tensor. A splat has one element.
#[derive(Clone, Debug, PartialEq)]
pub struct Dense {
    pub ty: Type,
    pub elements: Vec<Number>,
}

impl Dense {
    fn write(&self, f: &mut fmt::Formatter<'_>, shape: &[i64], elements: &[Number]) -> fmt::Result {
        let Some((&size, inner)) = shape.split_first() else {
            return elements.iter().try_for_each(|element| f.write_str(&element.spell(self.ty.element())));
        };
        f.write_str("[")?;
        for (i, row) in elements.chunks((elements.len() / size.max(1) as usize).max(1)).enumerate() {
            f.write_str(if i > 0 { ", " } else { "" })?;
            self.write(f, inner, row)?;
        }
        f.write_str("]")
    }
}

impl Display for Dense {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("dense<")?;
        let shape = if self.elements.len() > 1 { self.ty.shape().unwrap_or_default() } else { &[] };
        self.write(f, shape, &self.elements)?;
        write!(f, "> : {}", self.ty)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PolynomialKind {
    Int,
    Float,
    /// Term k weighs the k-th Chebyshev polynomial, and no term is left out.
    Chebyshev,
}

/// A typed polynomial literal.
#[derive(Clone, Debug, PartialEq)]
pub struct Polynomial {
    pub kind: PolynomialKind,
    pub terms: Vec<(usize, Number)>,
    pub ty: Type,
}

pub(crate) fn write_terms(
    f: &mut fmt::Formatter<'_>,
    terms: impl Iterator<Item = (usize, String)>,
) -> fmt::Result {
    for (i, (exponent, coefficient)) in terms.enumerate() {
        f.write_str(if i > 0 { " + " } else { "" })?;
        f.write_str(if coefficient == "1" && exponent > 0 { "" } else { &coefficient })?;
        match exponent {
            0 => {}
            1 => f.write_str("x")?,
            _ => write!(f, "x**{exponent}")?,
        }
    }
    Ok(())
}

impl Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.terms.iter().map(|(exponent, coefficient)| match coefficient {
            Number::Int(value) if self.kind == PolynomialKind::Int => (*exponent, value.to_string()),
            number => (*exponent, spell_float(number.to_f64())),
        });
        match self.kind {
            PolynomialKind::Chebyshev => {
                write!(f, "#polynomial<typed_chebyshev_polynomial <[{}]", Commas(terms.map(|term| term.1)))?;
            }
            kind => {
                let name = if kind == PolynomialKind::Int { "int" } else { "float" };
                write!(
                    f,
                    "#polynomial<typed_{name}_polynomial <{}",
                    match (self.terms.is_empty(), kind) {
                        (false, _) => "",
                        (true, PolynomialKind::Int) => "0",
                        (true, _) => "0.0",
                    }
                )?;
                write_terms(f, terms)?;
            }
        }
        write!(f, "> : {}>", self.ty)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Attr {
    Unit,
    Number(Number, Type),
    /// The text between the quotes, escapes untouched.
    Str(Name),
    /// The text after the `@`.
    Symbol(Name),
    Type(Type),
    Array(Vec<Attr>),
    Dict(Attrs),
    /// `array<iN: ...>`, with N.
    Ints(u32, Vec<i64>),
    Dense(Arc<Dense>),
    Map(Arc<AffineMap>),
    /// An integer set. Each result is constrained `== 0` if its flag is set, otherwise `>= 0`.
    Set(Arc<AffineMap>, Vec<bool>),
    Ring(Arc<Ring>),
    Polynomial(Arc<Polynomial>),
    /// Coefficients as `[limb][degree]`, with the polynomial's type.
    RnsPolynomial(Arc<Dense>, Type),
    /// `#mod_arith.value`.
    Residue(Int, Type),
    /// `#rns.value`, of residues.
    Residues(Vec<Attr>),
    /// `#polynomial.primitive_root`: a residue or residues, and the degree.
    Root(Box<Attr>, Box<Attr>),
    /// Any other attribute, as written, with its aliases expanded.
    Opaque(Name),
}

impl Attr {
    /// An integer of type `ty`, wrapped to its width.
    pub fn int(value: impl Into<Int>, ty: &Type) -> Self {
        Self::Number(Number::Int(bits::signed(&value.into(), ty.width().unwrap_or(64))), ty.clone())
    }

    pub fn i64(value: i64) -> Self {
        Self::int(value, &Type::int(64))
    }

    pub fn index(value: i64) -> Self {
        Self::int(value, &Type::index())
    }

    pub fn map(map: AffineMap) -> Self {
        Self::Map(Arc::new(map))
    }

    pub fn dense(ty: &Type, elements: Vec<Number>) -> Self {
        Self::Dense(Arc::new(Dense { ty: ty.clone(), elements }))
    }

    pub fn as_int(&self) -> Option<&Int> {
        match self {
            Self::Number(Number::Int(value), _) | Self::Residue(value, _) => Some(value),
            _ => None,
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        self.as_int()?.try_into().ok()
    }

    pub fn as_f64(&self) -> Option<f64> {
        if let Self::Number(number, _) = self { Some(number.to_f64()) } else { None }
    }

    /// The text of a string, symbol or opaque attribute.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Str(text) | Self::Opaque(text) => Some(text),
            Self::Symbol(text) => {
                Some(text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text))
            }
            _ => None,
        }
    }

    pub fn as_type(&self) -> Option<&Type> {
        if let Self::Type(ty) = self { Some(ty) } else { None }
    }

    pub fn as_ints(&self) -> Option<&[i64]> {
        if let Self::Ints(_, values) = self { Some(values) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Attr]> {
        if let Self::Array(items) | Self::Residues(items) = self { Some(items) } else { None }
    }

    pub fn as_dict(&self) -> Option<&Attrs> {
        if let Self::Dict(entries) = self { Some(entries) } else { None }
    }

    pub fn as_map(&self) -> Option<&AffineMap> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }
}

impl Display for Attr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit => f.write_str("unit"),
            Self::Number(number, ty) if ty.text() == "i1" => f.write_str(&number.spell(ty)),
            Self::Number(number, ty) => write!(f, "{} : {ty}", number.spell(ty)),
            Self::Str(text) => write!(f, "\"{text}\""),
            Self::Symbol(name) => write!(f, "@{name}"),
            Self::Type(ty) => ty.fmt(f),
            Self::Array(items) => write!(f, "[{}]", Commas(items)),
            Self::Dict(entries) => entries.fmt(f),
            Self::Ints(width, values) if values.is_empty() => write!(f, "array<i{width}>"),
            Self::Ints(width, values) => write!(f, "array<i{width}: {}>", Commas(values)),
            Self::Dense(dense) => dense.fmt(f),
            Self::Map(map) => {
                f.write_str("affine_map<")?;
                map.write_inputs(f)?;
                write!(f, " -> ({})>", Commas(&map.results))
            }
            Self::Set(map, equalities) => {
                f.write_str("affine_set<")?;
                map.write_inputs(f)?;
                let constraints = map.results.iter().zip(equalities);
                let spelled =
                    constraints.map(|(expr, equal)| format!("{expr} {} 0", if *equal { "==" } else { ">=" }));
                write!(f, " : ({})>", Commas(spelled))
            }
            Self::Ring(ring) => write!(f, "#polynomial.ring{ring}"),
            Self::Polynomial(polynomial) => polynomial.fmt(f),
            Self::RnsPolynomial(dense, ty) => {
                write!(
                    f,
                    "#polynomial.rns_polynomial<{dense}{}> : {ty}",
                    if ty.is_eval_form() { ", eval" } else { "" }
                )
            }
            Self::Residue(value, ty) => write!(f, "#mod_arith.value<{value} : {ty}>"),
            Self::Residues(residues) => write!(f, "#rns.value<[{}]>", Commas(residues)),
            Self::Root(value, degree) => {
                write!(f, "#polynomial.primitive_root<value = {value}, degree = {degree}>")
            }
            Self::Opaque(text) => f.write_str(text),
        }
    }
}

/// Named attributes, in the order written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attrs(pub Vec<(Name, Attr)>);

impl Attrs {
    pub fn get(&self, name: &str) -> Option<&Attr> {
        self.0.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Attr> {
        self.0.iter_mut().find(|entry| entry.0 == name).map(|entry| &mut entry.1)
    }

    pub fn set(&mut self, name: &str, value: Attr) {
        match self.get_mut(name) {
            Some(slot) => *slot = value,
            None => self.0.push((name.into(), value)),
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|entry| entry.0 != name);
    }
}

impl Display for Attrs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("{")?;
        for (i, (name, value)) in self.0.iter().enumerate() {
            f.write_str(if i > 0 { ", " } else { "" })?;
            f.write_str(name)?;
            if !matches!(value, Attr::Unit) {
                write!(f, " = {value}")?;
            }
        }
        f.write_str("}")
    }
}
