//! Recognises an output that is still its source. Passes often find nothing to do, and then no argument can tell the
//! two apart.

use heir_fuzz_ir::{Attr, Attrs, Block, Module, Name, Number, Op, Value};

const COMMUTATIVE: [&str; 7] =
    ["arith.addi", "arith.muli", "arith.andi", "arith.ori", "arith.xori", "arith.addf", "arith.mulf"];

/// Whether both have the same ops in the same order. Only what any rewrite driver does may differ: where constants
/// stand, and the order of operands that commute.
pub(crate) fn is_unchanged(source: &Module, output: &Module) -> bool {
    let mut twins = Twins {
        modules: [source, output],
        constants: [source, output].map(constants),
        of_source: vec![None; source.types.len()],
    };
    source.metadata == output.metadata && twins.ops(&source.root, &output.root)
}

fn is_literal(op: &Op) -> bool {
    op.is_constant() && op.operands.is_empty() && op.regions.is_empty() && op.results.len() == 1
}

/// By value, the constant that defines it.
fn constants(module: &Module) -> Vec<Option<&Op>> {
    let mut constants = vec![None; module.types.len()];
    module.root.walk(&mut |op| {
        if is_literal(op) {
            constants[op.results[0].index()] = Some(op);
        }
    });
    constants
}

/// The two zeros are equal as numbers, and are not the same constant.
fn is_same_attr(a: &Attr, b: &Attr) -> bool {
    let sign = |number: &Number| matches!(number, Number::Float(value) if value.is_sign_negative());
    a == b
        && match (a, b) {
            (Attr::Number(a, _), Attr::Number(b, _)) => sign(a) == sign(b),
            (Attr::Dense(a), Attr::Dense(b)) => a.elements.iter().map(sign).eq(b.elements.iter().map(sign)),
            (Attr::Array(a), Attr::Array(b)) => a.iter().zip(b).all(|(a, b)| is_same_attr(a, b)),
            (Attr::Dict(a), Attr::Dict(b)) => are_same_attrs(a, b),
            (Attr::Polynomial(_), _) => a.to_string() == b.to_string(),
            _ => true,
        }
}

/// The compiler spells out that an op has no flags.
fn are_same_attrs(a: &Attrs, b: &Attrs) -> bool {
    let counts = |(_, attr): &&(Name, Attr)| {
        !matches!(attr.as_str(), Some("#arith.overflow<none>" | "#arith.fastmath<none>"))
    };
    let has_twin = |(name, attr): &(Name, Attr)| b.get(name).is_some_and(|other| is_same_attr(attr, other));
    a.0.iter().filter(counts).count() == b.0.iter().filter(counts).count()
        && a.0.iter().filter(counts).all(has_twin)
}

fn is_same_kind(a: &Op, b: &Op) -> bool {
    a.name == b.name
        && a.successors == b.successors
        && are_same_attrs(&a.properties, &b.properties)
        && are_same_attrs(&a.attributes, &b.attributes)
}

struct Twins<'m> {
    modules: [&'m Module; 2],
    constants: [Vec<Option<&'m Op>>; 2],
    /// For each value of the source so far, the one of the output that is defined in its place.
    of_source: Vec<Option<Value>>,
}

impl Twins<'_> {
    fn have_same_type(&self, a: Value, b: Value) -> bool {
        self.modules[0].ty(a) == self.modules[1].ty(b)
    }

    fn define(&mut self, a: &[Value], b: &[Value]) -> bool {
        a.iter().zip(b).for_each(|(a, b)| self.of_source[a.index()] = Some(*b));
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.have_same_type(*a, *b))
    }

    fn are_twins(&self, a: Value, b: Value) -> bool {
        match (self.constants[0][a.index()], self.constants[1][b.index()]) {
            (Some(first), Some(second)) => self.have_same_type(a, b) && is_same_kind(first, second),
            _ => self.of_source[a.index()] == Some(b),
        }
    }

    fn ops(&mut self, a: &Op, b: &Op) -> bool {
        let pairs = |(a, b): (&Value, &Value)| self.are_twins(*a, *b);
        let commutes = || COMMUTATIVE.contains(&a.name.as_str());
        is_same_kind(a, b)
            && a.operands.len() == b.operands.len()
            && (a.operands.iter().zip(&b.operands).all(pairs)
                || (commutes() && a.operands.iter().zip(b.operands.iter().rev()).all(pairs)))
            && a.regions.iter().map(Vec::len).eq(b.regions.iter().map(Vec::len))
            && a.blocks().zip(b.blocks()).all(|(a, b)| self.blocks(a, b))
            && self.define(&a.results, &b.results)
    }

    fn blocks(&mut self, a: &Block, b: &Block) -> bool {
        let [first, second] = [a, b].map(|block| block.ops.iter().filter(|op| !is_literal(op)));
        a.label == b.label
            && self.define(&a.args, &b.args)
            && first.clone().count() == second.clone().count()
            && first.zip(second).all(|(a, b)| self.ops(a, b))
    }
}

#[cfg(test)]
mod tests {
    use super::is_unchanged;
    use crate::testing::function;

    const SOURCE: &str = "%z:f32 = arith.constant value=0.0; %s = arith.addi %x %y; \
        %r = scf.execute_region { | %c = arith.constant value=3; %d = arith.subi %s %c; scf.yield %d }; return %r %z";

    fn is_unchanged_by(edits: &[(&str, &str)]) -> bool {
        let edited = edits.iter().fold(SOURCE.to_owned(), |text, (from, to)| {
            assert!(text.contains(from), "{from}");
            text.replace(from, to)
        });
        let [source, output] =
            [SOURCE, &edited].map(|body| heir_fuzz_ir::parse(&function("f", "%x, %y", body)).unwrap());
        is_unchanged(&source, &output)
    }

    #[test]
    fn constants_may_move_and_operands_commute() {
        assert!(is_unchanged_by(&[("%x %y", "%y %x overflowFlags=#arith.overflow<none>")]));
        assert!(is_unchanged_by(&[
            ("%c = arith.constant value=3;", ""),
            ("%s =", "%c = arith.constant value=3; %s =")
        ]));
    }

    #[test]
    fn any_other_edit_is_a_change() {
        for edit in [
            ("value=3", "value=4"),
            ("value=0.0", "value=-0.0"),
            ("%z:f32", "%z:f64"),
            ("%s %c", "%c %s"),
            ("%s %c", "%s %x"),
            ("%s %c", "%s %c %c"),
            ("%x %y", "%x %x"),
            ("%x %y", "%x %y overflowFlags=#arith.overflow<nsw>"),
            ("arith.subi", "arith.xori"),
            ("%s =", "%s:i8 ="),
            ("scf.yield %d", "scf.yield %s"),
            ("return %r %z", "return %r %z; return %r %z"),
            ("%d }", "%d } { | scf.yield %s }"),
        ] {
            assert!(!is_unchanged_by(&[edit]), "{edit:?}");
        }
    }
}
