//! `affine`.

use super::{at, from, memref};
use crate::datum::i64s;
use crate::program::{Rule, Step};
use crate::{Datum, Machine, Required, Run, undefined};
use heir_fuzz_ir::{AffineMap, Attr};

pub(super) fn rule(name: &str) -> Option<Rule> {
    use Rule::{Element, Many, Whole};
    Some(match name {
        "apply" | "min" => {
            Element(|_, s, x| apply(s, "map", x)?.into_iter().min().map(Datum::index).required())
        }
        "max" => Element(|_, s, x| apply(s, "map", x)?.into_iter().max().map(Datum::index).required()),
        "load" => Whole(|m, s, x| memref::load(m, s, at(x, 0)?, &apply(s, "map", from(x, 1)?)?)),
        "store" => Many(|_, s, x| memref::store(at(&x, 0)?, at(&x, 1)?, &apply(s, "map", from(&x, 2)?)?)),
        "for" => Many(counted_loop),
        "if" => Many(|m, s, x| {
            let Attr::Set(constraints, equalities) = s.attr("condition")? else { return None.required() };
            let holds = evaluate(constraints, &x)?
                .iter()
                .zip(equalities)
                .all(|(value, equal)| *value == 0 || (*value > 0 && !equal));
            m.region(s, usize::from(!holds), Vec::new())
        }),
        _ => return None,
    })
}

fn evaluate(map: &AffineMap, inputs: &[Datum]) -> Run<Vec<i64>> {
    map.eval(&i64s(inputs)?)
        .map_or_else(|| undefined("an affine expression overflows or divides by a number below 1"), Ok)
}

fn apply(step: &Step, map: &str, inputs: &[Datum]) -> Run<Vec<i64>> {
    evaluate(step.attr(map)?.as_map().required()?, inputs)
}

fn counted_loop<'p>(machine: &mut Machine<'p>, step: &'p Step<'p>, x: Vec<Datum>) -> Run<Vec<Datum>> {
    let lower = apply(step, "lowerBoundMap", step.segment(&x, 0)?)?.into_iter().max().required()?;
    let upper = apply(step, "upperBoundMap", step.segment(&x, 1)?)?.into_iter().min().required()?;
    let stride = usize::try_from(step.int_attr("step")?).ok().filter(|stride| *stride > 0).required()?;
    let mut carried = step.segment(&x, 2)?.to_vec();
    drop(x);
    for counter in (lower..upper).step_by(stride) {
        carried.insert(0, Datum::index(counter));
        carried = machine.region(step, 0, carried)?;
    }
    Ok(carried)
}
