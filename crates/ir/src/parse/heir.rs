//! The types and attributes of HEIR's dialects. Whatever fails to parse here is kept as opaque text.

use super::{Parsed, Parser};
use crate::{Attr, Int, Number, Polynomial, PolynomialKind, Ring, TypeKind};
use std::sync::Arc;

impl Parser<'_> {
    pub(super) fn heir_type(&mut self, name: &str) -> Parsed<TypeKind> {
        self.expect("<")?;
        let kind = match name {
            "!secret.secret" => TypeKind::Secret(self.ty()?),
            "!rns.rns" => return Ok(TypeKind::Rns(self.list_until(">", Self::ty)?)),
            "!mod_arith.int" => {
                let modulus = self.number()?;
                self.expect(":")?;
                let Some(width) = self.ty()?.width() else { return self.fail("expected an integer type") };
                TypeKind::ModArith { modulus, width }
            }
            "!polynomial.polynomial" => {
                self.key("ring")?;
                let ring = match if self.peek() == Some(b'<') { self.ring()? } else { self.attr()? } {
                    Attr::Ring(ring) => Ring::clone(&ring),
                    _ => return self.fail("expected a ring"),
                };
                let eval = self.eat(",") && self.key("form").and_then(|()| self.is_eval_form())?;
                TypeKind::Polynomial { ring, eval }
            }
            _ => return self.fail("not a HEIR type"),
        };
        self.expect(">").map(|()| kind)
    }

    pub(super) fn heir_attr(&mut self, name: &str) -> Parsed<Attr> {
        let attr = match name {
            "#polynomial.ring" => return self.ring(),
            "#polynomial" => {
                self.expect("<")?;
                let mnemonic = self.word();
                let inner = self.polynomial_attr(mnemonic)?;
                self.expect(">").map(|()| inner)?
            }
            "#mod_arith.value" => {
                self.expect("<")?;
                let value = self.number()?;
                self.expect(":")?;
                let ty = self.ty()?;
                self.expect(">").map(|()| Attr::Residue(value, ty))?
            }
            "#rns.value" => {
                self.expect("<")?;
                let residues = self.list("[", "]", Self::attr)?;
                self.expect(">").map(|()| Attr::Residues(residues))?
            }
            _ => self.polynomial_attr(name.trim_start_matches("#polynomial."))?,
        };
        // Typed attributes repeat their type at the end.
        if self.eat(":") {
            self.ty()?;
        }
        Ok(attr)
    }

    fn polynomial_attr(&mut self, mnemonic: &str) -> Parsed<Attr> {
        self.expect("<")?;
        let (kind, terms) = match mnemonic {
            "primitive_root" => {
                let value = self.key("value").and_then(|()| self.attr())?;
                self.expect(",")?;
                let degree = self.key("degree").and_then(|()| self.attr())?;
                return self.expect(">").map(|()| Attr::Root(Box::new(value), Box::new(degree)));
            }
            "rns_polynomial" => {
                let dense = self.expect("dense").and_then(|()| self.dense())?;
                let eval = self.eat(",") && self.is_eval_form()?;
                self.expect(">")?;
                let ty = self.expect(":").and_then(|()| self.ty())?;
                return if eval == ty.is_eval_form() {
                    Ok(Attr::RnsPolynomial(dense, ty))
                } else {
                    self.fail("two forms")
                };
            }
            "typed_int_polynomial" => (PolynomialKind::Int, self.terms()?),
            "typed_float_polynomial" => (PolynomialKind::Float, self.terms()?),
            "typed_chebyshev_polynomial" => {
                let weights = self.list("[", "]", |p| match p.attr()? {
                    Attr::Number(number, _) => Ok(number),
                    _ => p.fail("expected a number"),
                })?;
                (PolynomialKind::Chebyshev, weights.into_iter().enumerate().collect())
            }
            _ => return self.fail("not a polynomial attribute"),
        };
        self.expect(">")?;
        self.expect(":")?;
        Ok(Attr::Polynomial(Arc::new(Polynomial { kind, terms, ty: self.ty()? })))
    }

    fn key(&mut self, name: &str) -> Parsed<()> {
        self.expect(name).and_then(|()| self.expect("="))
    }

    fn is_eval_form(&mut self) -> Parsed<bool> {
        if self.eat("eval") { Ok(true) } else { self.expect("coeff").map(|()| false) }
    }

    fn ring(&mut self) -> Parsed<Attr> {
        self.expect("<")?;
        let coefficient = self.key("coefficientType").and_then(|()| self.ty())?;
        let mut ideal = None;
        if self.eat(",") {
            self.key("polynomialModulus")?;
            self.eat("#polynomial.int_polynomial");
            self.expect("<")?;
            let integral = |(exponent, c)| if let Number::Int(c) = c { Some((exponent, c)) } else { None };
            let terms: Option<Vec<_>> = self.terms()?.into_iter().map(integral).collect();
            ideal = Some(terms.map_or_else(|| self.fail("expected integer coefficients"), Ok)?);
            self.expect(">")?;
        }
        self.expect(">").map(|()| Attr::Ring(Arc::new(Ring { coefficient, ideal })))
    }

    fn terms(&mut self) -> Parsed<Vec<(usize, Number)>> {
        let mut terms = Vec::new();
        while self.peek() != Some(b'>') && (terms.is_empty() || self.eat("+")) {
            let coefficient =
                if self.peek() == Some(b'x') { Number::Int(Int::ONE) } else { self.literal()?.number };
            let exponent = match self.eat("x") {
                true if self.eat("**") => self.number()?,
                has_variable => usize::from(has_variable),
            };
            terms.push((exponent, coefficient));
        }
        terms.sort_by_key(|term| term.0);
        Ok(terms)
    }
}
