//! A model under construction, and the ops that all layers share.

use crate::builder::{Builder, Opening};
use heir_fuzz_ir::{AffineMap, Attr, FloatKind, Number, Op, Type, Value};

/// A secret tensor between two layers.
#[derive(Clone, Debug)]
pub(super) struct Tensor {
    pub value: Value,
    pub shape: Vec<i64>,
    /// How large its elements get, roughly, for inputs between -1 and 1.
    pub reach: f64,
}

impl Tensor {
    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    pub fn count(&self) -> i64 {
        self.shape.iter().product()
    }
}

/// The last layer, where some passes act on nothing else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ending {
    Any,
    Softmax,
    CalledRelu,
}

/// How a model is written, which has to suit the passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Style {
    /// As a front end exports it: `linalg.generic`, fills and transposes. Otherwise as a person writes it.
    pub exported: bool,
    /// Whether it may hold functions that are no polynomials.
    pub approximates: bool,
    pub ending: Ending,
    /// One layer, in which rare attributes are as likely as usual ones.
    pub is_one_layer: bool,
}

pub(super) struct Net<'n, 'a, 'd> {
    pub b: &'n mut Builder<'a, 'd>,
    pub style: Style,
    pub element: Type,
    /// The most elements that a layer should give.
    pub room: i64,
    /// The entries of the module's resources.
    pub resources: Vec<String>,
}

/// An operand of a `linalg.generic`, and which of its elements each iteration takes.
pub(super) type Access = (Value, AffineMap);

pub(super) fn identity(rank: usize) -> AffineMap {
    AffineMap::projection(rank, 0..rank)
}

pub(super) fn bound(value: f64) -> Attr {
    Attr::Number(Number::Float(value), Type::float(FloatKind::F64))
}

impl Net<'_, '_, '_> {
    pub fn is_real(&self) -> bool {
        self.element.float_kind().is_some()
    }

    pub fn tensor_type(&self, shape: &[i64]) -> Type {
        Type::tensor(shape, &self.element)
    }

    /// Emits an op that gives one tensor.
    pub fn emit(&mut self, op: Op, shape: &[i64]) -> Value {
        let ty = self.tensor_type(shape);
        self.b.emit(op, &ty)
    }

    /// `verb` is `add`, `sub`, `mul`, or for reals `div`.
    pub fn arith(&mut self, verb: &str, left: Value, right: Value) -> Value {
        let name = format!("arith.{verb}{}", if self.is_real() { "f" } else { "i" });
        let ty = self.b.ty(left);
        self.b.op(&name, [left, right], &ty)
    }

    pub fn literal(&self, value: f64, element: &Type) -> Number {
        match element.float_kind() {
            Some(kind) => Number::Float(kind.round(value)),
            None => Number::of(value as i64, element),
        }
    }

    /// A scalar, or a tensor full of it. Front ends put constants outside of the bodies that use them.
    pub fn number(&mut self, value: f64, ty: &Type) -> Value {
        let number = self.literal(value, ty.element());
        let literal =
            if ty.is_tensor() { Attr::dense(ty, vec![number]) } else { Attr::Number(number, ty.clone()) };
        let op = Op::new("arith.constant", []).with("value", literal);
        match self.b.frames.len() > 1 {
            true => self.b.outside(|b| b.emit(op, ty)),
            false => self.b.emit(op, ty),
        }
    }

    pub fn argument(&mut self, ty: &Type, is_secret: bool) -> Value {
        let value = self.b.module.new_value(ty);
        self.b.facts(value).secret = is_secret;
        self.b.frames[0].block.args.push(value);
        value
    }

    pub fn input(&mut self, shape: &[i64]) -> Tensor {
        let value = self.argument(&self.tensor_type(shape), true);
        Tensor { value, shape: shape.to_vec(), reach: 1.0 }
    }

    pub fn empty(&mut self, shape: &[i64]) -> Value {
        self.emit(Op::new("tensor.empty", []), shape)
    }

    /// The op with a body, which gets an element of each operand.
    pub fn with_body(&mut self, op: Op, body: impl FnOnce(&mut Net, &[Value]) -> Value) -> Op {
        let elements: Vec<Type> =
            op.operands.iter().map(|value| self.b.ty(*value).element().clone()).collect();
        let (style, element, room) = (self.style, self.element.clone(), self.room);
        op.with_block(self.b.block(Opening::Closed, &elements, "linalg.yield", |b, args| {
            vec![body(&mut Net { b, style, element, room, resources: Vec::new() }, args)]
        }))
    }

    /// A named op that copies elements of `source` into a new tensor.
    pub fn copying(&mut self, name: &str, source: Value, shape: &[i64]) -> Op {
        let op = Op::new(name, [source, self.empty(shape)]);
        self.with_body(op, |_, args| args[0])
    }

    pub fn zeros(&mut self, shape: &[i64]) -> Value {
        if !self.style.exported {
            return self.number(0.0, &self.tensor_type(shape));
        }
        let zero = self.number(0.0, &self.element.clone());
        let fill = self.copying("linalg.fill", zero, shape).with_segments(&[1, 1]);
        self.emit(fill, shape)
    }

    /// Repeats `source` along the `added` axes of the result.
    pub fn broadcast(&mut self, source: Value, shape: &[i64], added: Vec<i64>) -> Value {
        let op = self.copying("linalg.broadcast", source, shape).with("dimensions", Attr::Ints(64, added));
        self.emit(op, shape)
    }

    pub fn transposed(&mut self, source: Value, order: &[usize]) -> (Value, Vec<i64>) {
        let ty = self.b.ty(source);
        let shape: Vec<i64> = order.iter().map(|axis| ty.shape().unwrap_or_default()[*axis]).collect();
        let permutation = Attr::Ints(64, order.iter().map(|axis| *axis as i64).collect());
        let op = self.copying("linalg.transpose", source, &shape).with("permutation", permutation);
        (self.emit(op, &shape), shape)
    }

    /// A named op that adds up the products of its two inputs.
    pub fn contraction(&mut self, name: &str, operands: [Value; 3]) -> Op {
        self.with_body(Op::new(name, operands).with_segments(&[2, 1]), |net, args| {
            let product = net.arith("mul", args[0], args[1]);
            net.arith("add", args[2], product)
        })
    }

    /// A `linalg.generic`. The last access is its output, and the axes in `reduced` are summed over.
    pub fn generic(
        &mut self,
        accesses: &[Access],
        reduced: &[usize],
        body: impl FnOnce(&mut Net, &[Value]) -> Value,
    ) -> Op {
        let iterator = |axis: usize| {
            let kind = if reduced.contains(&axis) { "reduction" } else { "parallel" };
            Attr::Opaque(format!("#linalg.iterator_type<{kind}>").into())
        };
        let op = Op::new("linalg.generic", accesses.iter().map(|access| access.0).collect::<Vec<_>>())
            .with(
                "indexing_maps",
                Attr::Array(accesses.iter().map(|access| Attr::map(access.1.clone())).collect()),
            )
            .with("iterator_types", Attr::Array((0..accesses[0].1.dims).map(iterator).collect()))
            .with_segments(&[accesses.len() - 1, 1]);
        self.with_body(op, body)
    }

    /// A `linalg.generic` that fills a new tensor of this shape.
    pub fn mapping(
        &mut self,
        inputs: &[Access],
        shape: &[i64],
        body: impl FnOnce(&mut Net, &[Value]) -> Value,
    ) -> Op {
        let output = (self.empty(shape), identity(shape.len()));
        self.generic(&[inputs, &[output]].concat(), &[], body)
    }

    /// Applies `body` to each element of tensors of this shape: in a generic, or as ops on whole tensors.
    pub fn elementwise(
        &mut self,
        inputs: &[Value],
        shape: &[i64],
        body: impl FnOnce(&mut Net, &[Value]) -> Value,
    ) -> Value {
        if !self.style.exported {
            return body(self, inputs);
        }
        let op = if self.b.switch("linalg.map", 0.12) {
            let op = Op::new("linalg.map", [inputs, &[self.empty(shape)]].concat());
            self.with_body(op, body)
        } else {
            let inputs: Vec<Access> = inputs.iter().map(|value| (*value, identity(shape.len()))).collect();
            self.mapping(&inputs, shape, body)
        };
        self.emit(op, shape)
    }

    pub fn combined(&mut self, verb: &str, left: Value, right: Value, shape: &[i64]) -> Value {
        self.elementwise(&[left, right], shape, |net, args| net.arith(verb, args[0], args[1]))
    }

    /// `left`, combined with a number.
    pub fn with_number(&mut self, verb: &str, left: Value, number: f64) -> Value {
        let right = self.number(number, &self.b.ty(left));
        self.arith(verb, left, right)
    }

    /// Each element divided by `count`. HEIR takes a division only where it can fuse it, so each layer says how
    /// often it is one, and not a product.
    pub fn averaged(
        &mut self,
        value: Value,
        shape: &[i64],
        count: i64,
        (division, share): (&'static str, f32),
    ) -> Value {
        let divides = self.style.exported && self.b.switch(division, share);
        self.elementwise(&[value], shape, |net, args| match divides {
            true => net.with_number("div", args[0], count as f64),
            false => net.with_number("mul", args[0], 1.0 / count as f64),
        })
    }
}
