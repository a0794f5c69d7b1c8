//! Builtin types, and the door to dialect types.

use super::{Parsed, Parser};
use crate::{Attr, DYNAMIC, FloatKind, Type, TypeKind};

/// MLIR's own limit on the width of an integer type.
const MAX_WIDTH: u32 = (1 << 24) - 1;

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> Parsed<Type> {
        if self.peek() == Some(b'(') {
            let (inputs, results) = self.nested(Self::signature)?;
            return Ok(Type::function(inputs, results));
        }
        let start = self.at;
        let name = if self.byte() == Some(b'!') { self.sigil_name() } else { self.word() };
        if name.is_empty() {
            return self.fail("expected a type");
        }
        let body = self.at;
        if self.byte() == Some(b'<') {
            self.skip_brackets()?;
        } else if name.starts_with('!') && !name.contains('.') {
            return match self.alias(name)? {
                Some(Attr::Type(ty)) => Ok(ty),
                _ => Err(Box::new((start, format!("the type alias {name} is not defined")))),
            };
        }
        let (end, text) = (self.at, &self.text[start..self.at]);
        if let Some(known) = self.known_types.get(text) {
            return Ok(known.clone());
        }
        self.at = body;
        let structured =
            self.attempt(|p| p.nested(|p| p.nested(|p| p.type_body(name)))).filter(|_| self.at == end);
        self.at = end;
        let ty = Type::from(match structured {
            Some(kind) => kind,
            None => TypeKind::Opaque(self.expanded_since(start)?),
        });
        self.known_types.insert(text, ty.clone());
        Ok(ty)
    }

    pub(super) fn signature(&mut self) -> Parsed<(Vec<Type>, Vec<Type>)> {
        let inputs = self.list("(", ")", Self::ty)?;
        self.expect("->")?;
        let results =
            if self.peek() == Some(b'(') { self.list("(", ")", Self::ty)? } else { vec![self.ty()?] };
        Ok((inputs, results))
    }

    fn type_body(&mut self, name: &str) -> Parsed<TypeKind> {
        Ok(match name {
            "index" => TypeKind::Index,
            "bf16" => TypeKind::Float(FloatKind::BF16),
            "f16" => TypeKind::Float(FloatKind::F16),
            "f32" => TypeKind::Float(FloatKind::F32),
            "f64" => TypeKind::Float(FloatKind::F64),
            "tensor" => {
                self.shaped().map(|(shape, element, suffix)| TypeKind::Tensor { shape, element, suffix })?
            }
            "memref" => {
                self.shaped().map(|(shape, element, suffix)| TypeKind::MemRef { shape, element, suffix })?
            }
            _ => {
                let integer = ["i", "si", "ui"].into_iter().find_map(|prefix| {
                    let width =
                        name.strip_prefix(prefix)?.parse().ok().filter(|width| *width <= MAX_WIDTH)?;
                    Some(TypeKind::Int { width, prefix })
                });
                return integer.map_or_else(|| self.heir_type(name), Ok);
            }
        })
    }

    fn shaped(&mut self) -> Parsed<(Vec<i64>, Type, String)> {
        self.expect("<")?;
        let mut shape = Vec::new();
        while matches!(self.peek(), Some(b'0'..=b'9' | b'?')) {
            shape.push(if self.eat("?") { DYNAMIC } else { self.number()? });
            self.expect("x")?;
        }
        let element = self.ty()?;
        self.peek();
        let start = self.at;
        self.skip_to_close()?;
        let suffix = self.expanded_since(start)?;
        if !suffix.is_empty() && !suffix.starts_with(',') {
            return self.fail("expected `,` or `>`");
        }
        self.expect(">")?;
        Ok((shape, element, suffix))
    }
}
