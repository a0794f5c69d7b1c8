//! Writes the function that calls a program and prints its results, and reads what it prints.

use heir_fuzz_interp::Datum;
use heir_fuzz_ir::{Attr, Int, Number, Op, Type};
use heir_fuzz_ring::bits;

fn is_plain(ty: &Type) -> bool {
    let element = ty.element();
    let is_static = ty.shape().is_none_or(|shape| shape.iter().all(|size| *size > 0));
    is_static && (element.is_index() || element.text().starts_with('i') || element.float_kind().is_some())
}

/// The text of a `main` that makes calls and prints every scalar of what they give, 64 bits a line.
#[derive(Default)]
pub(super) struct Driver {
    pub text: String,
    values: usize,
}

impl Driver {
    fn emit(&mut self, op: String) -> String {
        self.values += 1;
        self.text += &format!("%v{} = {op}\n", self.values);
        format!("%v{}", self.values)
    }

    fn constant(&mut self, leaves: &[Datum], ty: &Type) -> Option<String> {
        let number = |leaf: &Datum| {
            if let Datum::Float(x) = leaf {
                Some(Number::Float(*x))
            } else {
                leaf.int().ok().cloned().map(Number::Int)
            }
        };
        let numbers: Vec<Number> = leaves.iter().map(number).collect::<Option<_>>()?;
        let Some(shape) = ty.shape() else {
            return Some(
                self.emit(format!("arith.constant {}", Attr::Number(numbers.first()?.clone(), ty.clone()))),
            );
        };
        let tensor = Type::tensor(shape, ty.element());
        let value = self.emit(format!("arith.constant {}", Attr::dense(&tensor, numbers)));
        if ty.is_tensor() {
            return Some(value);
        }
        let buffer = self.emit(format!("memref.alloc() : {ty}"));
        self.text += &format!(
            "bufferization.materialize_in_destination {value} in writable {buffer} : ({tensor}, {ty}) -> ()\n"
        );
        Some(buffer)
    }

    fn print(&mut self, value: &str, ty: &Type) {
        let Some(shape) = ty.shape() else { return self.print_scalar(value.into(), ty) };
        let counters: Vec<String> =
            (0..shape.len()).map(|axis| format!("%i{}_{axis}", self.values)).collect();
        counters
            .iter()
            .zip(shape)
            .for_each(|(counter, size)| self.text += &format!("affine.for {counter} = 0 to {size} {{\n"));
        let read = if ty.is_tensor() { "tensor.extract" } else { "memref.load" };
        let element = self.emit(format!("{read} {value}[{}] : {ty}", counters.join(", ")));
        self.print_scalar(element, ty.element());
        self.text += &"}\n".repeat(shape.len());
    }

    fn print_scalar(&mut self, mut value: String, ty: &Type) {
        let width = width_of(ty);
        if !ty.is_int() {
            value = self.emit(format!(
                "arith.{} {value} : {ty} to i{width}",
                if ty.is_index() { "index_cast" } else { "bitcast" }
            ));
        }
        let wide = width.next_multiple_of(64) + 64;
        let value = self.emit(format!("arith.extui {value} : i{width} to i{wide}"));
        for word in 0..width.div_ceil(64) {
            let by = self.emit(format!("arith.constant {} : i{wide}", 64 * word));
            let shifted = self.emit(format!("arith.shrui {value}, {by} : i{wide}"));
            let low = self.emit(format!("arith.trunci {shifted} : i{wide} to i64"));
            self.text +=
                &format!("func.call @printU64({low}) : (i64) -> ()\nfunc.call @printNewline() : () -> ()\n");
        }
    }

    /// Returns the types of what the call prints: the results, then the memref arguments.
    pub fn call(&mut self, function: &Op, leaves: &[Datum]) -> Option<Vec<Type>> {
        let ((inputs, results), mut leaves, mut arguments) = (function.signature()?, leaves, Vec::new());
        inputs.iter().chain(results).all(is_plain).then_some(())?;
        for ty in inputs {
            let own;
            (own, leaves) = leaves.split_at_checked(ty.element_count())?;
            arguments.push(self.constant(own, ty)?);
        }
        leaves.is_empty().then_some(())?;
        let names: Vec<String> =
            (0..results.len()).map(|index| format!("%r{}_{index}", self.text.len())).collect();
        let assign = if names.is_empty() { String::new() } else { format!("{} = ", names.join(", ")) };
        let signature = Type::function(inputs.to_vec(), results.to_vec());
        self.text += &format!(
            "{assign}func.call @\"{}\"({}) : {signature}\n",
            function.symbol()?,
            arguments.join(", ")
        );
        let shown: Vec<_> = names
            .iter()
            .zip(results)
            .chain(arguments.iter().zip(inputs).filter(|(_, ty)| ty.is_memref()))
            .collect();
        shown.iter().for_each(|(value, ty)| self.print(value, ty));
        Some(shown.into_iter().map(|(_, ty)| ty.clone()).collect())
    }
}

pub(super) fn width_of(ty: &Type) -> u32 {
    ty.float_kind().map_or(ty.width().unwrap_or(64), |kind| kind.width())
}

pub(super) fn read_scalar(words: &mut impl Iterator<Item = u64>, ty: &Type) -> Option<Datum> {
    let mut value = Int::ZERO;
    for word in 0..width_of(ty).div_ceil(64) {
        value += Int::from(words.next()?) << (64 * word as usize);
    }
    Some(match ty.float_kind() {
        Some(kind) => Datum::Float(kind.decode(value.try_into().ok()?)),
        None => bits::signed(&value, width_of(ty)).into(),
    })
}
