//! Run-time values.

use crate::indices::Indices;
use crate::{Required, Run, Stop, unsupported};
use heir_fuzz_ir::{DYNAMIC, Dense, Int, Name, Number, Type, TypeKind};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// Why a run stops that needs the value of poison.
pub const POISON_DECIDES: &str = "its poison reaches a branch, address or divisor";

/// The most elements that one tensor, memref or polynomial may have.
pub const MAX_ELEMENTS: usize = 1 << 23;

/// Secrets are their cleartext, and modular values the bits that store them.
#[derive(Clone, Debug, Default)]
pub enum Datum {
    /// A value that carries no information, such as a key.
    #[default]
    Unit,
    /// With the op that made it.
    Poison(Name),
    /// Read as signed at the width of its type, so `true` is -1.
    Int(Int),
    Float(f64),
    /// The limbs of an RNS value, the entries of a polynomial or the slots of a ciphertext.
    Parts(Rc<[Datum]>),
    Tensor(Rc<Tensor>),
    Memory(Rc<View>),
    /// `!preprocessing.storage`, by site and indices.
    Storage(Rc<RefCell<FxHashMap<Vec<i64>, Datum>>>),
}

#[derive(Clone, Debug)]
pub struct Tensor {
    pub shape: Vec<i64>,
    /// In row-major order.
    pub data: Vec<Datum>,
}

/// A memref: a strided window on a buffer that other memrefs may share.
#[derive(Clone, Debug)]
pub struct View {
    pub(crate) buffer: Rc<RefCell<Vec<Datum>>>,
    pub(crate) offset: i64,
    pub(crate) shape: Vec<i64>,
    pub(crate) strides: Vec<i64>,
}

pub fn element_count(shape: &[i64]) -> Run<usize> {
    if shape.iter().any(|&size| size < 0) {
        return if shape.contains(&DYNAMIC) {
            unsupported("this dynamic shape")
        } else {
            crate::undefined("a negative size")
        };
    }
    let count = shape.iter().try_fold(1usize, |count, &size| count.checked_mul(size as usize));
    count
        .filter(|count| *count <= MAX_ELEMENTS)
        .ok_or_else(|| Stop::Limit(format!("a value has more than the limit of {MAX_ELEMENTS} elements")))
}

fn within(index: &[i64], shape: &[i64]) -> bool {
    index.len() == shape.len() && index.iter().zip(shape).all(|(i, size)| (0..*size).contains(i))
}

impl Tensor {
    pub fn position(&self, index: &[i64]) -> Option<usize> {
        self.position_of(index.iter().copied())
    }

    pub(crate) fn position_of(&self, index: impl ExactSizeIterator<Item = i64>) -> Option<usize> {
        (index.len() == self.shape.len()).then_some(())?;
        let step = |at: i64, (i, size): (i64, &i64)| {
            (0..*size).contains(&i).then(|| at.wrapping_mul(*size).wrapping_add(i))
        };
        index.zip(&self.shape).try_fold(0, step).map(|at| at as usize)
    }

    /// The position that operands name, or `None` out of bounds.
    pub(crate) fn position_at(&self, index: &[Datum]) -> Run<Option<usize>> {
        index.iter().try_for_each(|i| i.i64().map(drop))?;
        Ok(self.position_of(index.iter().map(|i| i.i64().unwrap_or(-1))))
    }

    pub fn get(&self, index: &[i64]) -> Option<&Datum> {
        self.data.get(self.position(index)?)
    }

    pub fn get_mut(&mut self, index: &[i64]) -> Option<&mut Datum> {
        self.position(index).and_then(|at| self.data.get_mut(at))
    }
}

impl View {
    pub fn new(Tensor { shape, data }: Tensor) -> Self {
        let strides = (1..=shape.len())
            .map(|next| shape[next..].iter().fold(1i64, |a, b| a.wrapping_mul(*b)))
            .collect();
        Self { buffer: Rc::new(RefCell::new(data)), offset: 0, shape, strides }
    }

    pub(crate) fn position(&self, index: &[i64]) -> Option<usize> {
        let steps = index.iter().zip(&self.strides);
        within(index, &self.shape).then(|| {
            steps.fold(self.offset, |at, (i, stride)| at.wrapping_add(i.wrapping_mul(*stride))) as usize
        })
    }

    /// `None` out of bounds, or once the buffer is freed.
    pub(crate) fn load(&self, index: &[i64]) -> Option<Datum> {
        self.buffer.borrow().get(self.position(index)?).cloned()
    }

    pub(crate) fn store(&self, index: &[i64], value: Datum) -> Option<()> {
        self.buffer.borrow_mut().get_mut(self.position(index)?).map(|cell| *cell = value)
    }

    /// The contents now.
    pub fn snapshot(&self) -> Tensor {
        let load =
            |index: &[i64]| Ok(self.load(index).unwrap_or_else(|| Datum::Poison("memref.dealloc".into())));
        let data = Indices::of(&self.shape).and_then(|all| all.try_map(load)).unwrap_or_default();
        Tensor { shape: self.shape.clone(), data }
    }
}

impl From<Int> for Datum {
    fn from(value: Int) -> Self {
        Self::Int(value)
    }
}

impl From<&Number> for Datum {
    fn from(number: &Number) -> Self {
        match number {
            Number::Int(value) => Self::Int(value.clone()),
            Number::Float(value) => Self::Float(*value),
        }
    }
}

impl From<Tensor> for Datum {
    fn from(tensor: Tensor) -> Self {
        Self::Tensor(Rc::new(tensor))
    }
}

impl From<View> for Datum {
    fn from(view: View) -> Self {
        Self::Memory(Rc::new(view))
    }
}

impl Datum {
    pub fn index(value: i64) -> Self {
        Self::Int(value.into())
    }

    pub fn boolean(value: bool) -> Self {
        Self::index(-i64::from(value))
    }

    pub(crate) fn filled(shape: &[i64], value: Datum) -> Run<Tensor> {
        Ok(Tensor { shape: shape.to_vec(), data: vec![value; element_count(shape)?] })
    }

    pub(crate) fn dense(dense: &Dense) -> Run<Tensor> {
        let shape = dense.ty.shape().required()?;
        match &dense.elements[..] {
            [splat] => Self::filled(shape, splat.into()),
            all => Ok(Tensor { shape: shape.to_vec(), data: all.iter().map(Datum::from).collect() }),
        }
    }

    /// A value of type `ty`, whose scalars come from `leaf` in lowered order: outer dimensions, degree, limb.
    pub fn build(ty: &Type, leaf: &mut impl FnMut(&Type) -> Run<Datum>) -> Run<Datum> {
        let ty = ty.cleartext();
        Ok(match ty.kind() {
            TypeKind::Tensor { shape, element, .. } | TypeKind::MemRef { shape, element, .. } => {
                let inner = element.ring().and_then(|ring| ring.degree()).unwrap_or(1);
                element_count(&[element_count(shape)? as i64, inner as i64])?;
                let mut data = Vec::with_capacity(element_count(shape)?);
                for _ in 0..element_count(shape)? {
                    data.push(Self::build(element, leaf)?);
                }
                let tensor = Tensor { shape: shape.clone(), data };
                if ty.is_memref() { View::new(tensor).into() } else { tensor.into() }
            }
            TypeKind::Rns(limbs) => Self::Parts(limbs.iter().map(leaf).collect::<Run<_>>()?),
            TypeKind::Polynomial { ring, .. } => {
                let Some(degree) = ring.degree() else {
                    return unsupported("polynomials without a polynomialModulus");
                };
                Self::Parts(
                    (0..element_count(&[degree as i64])?)
                        .map(|_| Self::build(&ring.coefficient, leaf))
                        .collect::<Run<_>>()?,
                )
            }
            _ => leaf(ty)?,
        })
    }

    /// The scalars in lowered order, each with its type. Poison stands for every scalar that it covers.
    pub fn leaves(&self, ty: &Type) -> Vec<(Datum, Type)> {
        let mut leaves = Vec::new();
        self.each_leaf(ty, &mut |leaf, ty| leaves.push((leaf.clone(), ty.clone())));
        leaves
    }

    /// Visits what [`Datum::leaves`] lists.
    pub fn each_leaf(&self, ty: &Type, visit: &mut impl FnMut(&Datum, &Type)) {
        let ty = ty.cleartext();
        match (self, ty.kind()) {
            (Self::Memory(view), _) => Self::from(view.snapshot()).each_leaf(ty, visit),
            (Self::Tensor(tensor), _) => {
                tensor.data.iter().for_each(|item| item.each_leaf(ty.element(), visit))
            }
            (Self::Parts(parts), TypeKind::Rns(limbs)) => {
                parts.iter().zip(limbs).for_each(|(part, limb)| part.each_leaf(limb, visit))
            }
            (Self::Parts(parts), _) => parts
                .iter()
                .for_each(|part| part.each_leaf(ty.ring().map_or(ty, |ring| &ring.coefficient), visit)),
            (Self::Poison(_), _) => drop(Self::build(ty, &mut |leaf| {
                visit(self, leaf);
                Ok(Self::Unit)
            })),
            _ => visit(self, ty),
        }
    }

    /// Whether both hold the very same numbers.
    pub fn is_identical(&self, other: &Self) -> bool {
        let all =
            |a: &[Self], b: &[Self]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_identical(b));
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Parts(a), Self::Parts(b)) => all(a, b),
            (Self::Tensor(a), Self::Tensor(b)) => all(&a.data, &b.data),
            (Self::Memory(a), Self::Memory(b)) => all(&a.snapshot().data, &b.snapshot().data),
            _ => false,
        }
    }

    /// A copy that shares no memory with this value.
    pub fn detached(&self) -> Datum {
        if let Self::Memory(view) = self { View::new(view.snapshot()).into() } else { self.clone() }
    }

    /// The first poison in a scalar or its parts.
    pub(crate) fn poison(&self) -> Option<&Datum> {
        match self {
            Self::Poison(_) => Some(self),
            Self::Parts(parts) => parts.iter().find_map(Datum::poison),
            _ => None,
        }
    }

    /// Where poison is undefined behaviour: branches, addresses and divisors.
    pub fn int(&self) -> Run<&Int> {
        match self {
            Self::Int(value) => Ok(value),
            Self::Poison(op) => Err(Stop::Undefined { op: op.clone(), why: POISON_DECIDES.into() }),
            _ => None.required(),
        }
    }

    pub(crate) fn i64(&self) -> Run<i64> {
        self.int()?.try_into().ok().required()
    }

    pub(crate) fn is_true(&self) -> Run<bool> {
        Ok(*self.int()? != Int::ZERO)
    }

    pub(crate) fn float(&self) -> Run<f64> {
        if let Self::Float(value) = self { Ok(*value) } else { None.required() }
    }

    pub fn parts(&self) -> Run<&[Datum]> {
        if let Self::Parts(parts) = self { Ok(parts) } else { None.required() }
    }

    pub fn tensor(&self) -> Run<&Tensor> {
        if let Self::Tensor(tensor) = self { Ok(tensor) } else { None.required() }
    }

    /// The contents of a tensor or memref, copied only if shared.
    pub(crate) fn into_tensor(self) -> Run<Tensor> {
        match self {
            Self::Tensor(tensor) => Ok(Rc::unwrap_or_clone(tensor)),
            Self::Memory(view) => Ok(view.snapshot()),
            _ => None.required(),
        }
    }

    pub(crate) fn view(&self) -> Run<&View> {
        if let Self::Memory(view) = self { Ok(view) } else { None.required() }
    }

    pub(crate) fn shape(&self) -> &[i64] {
        match self {
            Self::Tensor(tensor) => &tensor.shape,
            Self::Memory(view) => &view.shape,
            _ => &[],
        }
    }
}

pub(crate) fn i64s(values: &[Datum]) -> Run<Vec<i64>> {
    values.iter().map(Datum::i64).collect()
}
