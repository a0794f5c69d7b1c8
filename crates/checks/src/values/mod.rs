//! The output computes what the source does.

pub(crate) mod arguments;
mod buffers;
mod call;
mod compare;
pub(crate) mod convert;
mod effort;
pub(crate) mod entry;
mod given;
mod landmarks;
mod oracle;
mod polynomial;
mod refine;
mod sample;
#[cfg(test)]
mod scalar_tests;
mod side;
mod source;
pub(crate) mod unchanged;

pub use arguments::Arguments;
pub use effort::Effort;
pub use sample::Sample;
pub use source::ValueOracle;

use crate::{Answer, Check, Evidence, Probe};

pub(crate) struct Values;

impl Check for Values {
    fn name(&self) -> &'static str {
        "values"
    }

    fn needs(&self, evidence: &Evidence) -> &'static [Probe] {
        let shows_forms = || evidence.output.used_types().iter().any(|ty| ty.element().ring().is_some());
        let hides_forms = evidence.contract.changes_form_at.is_some() && !shows_forms();
        if evidence.effort.vectors > 0 && hides_forms { &[Probe::Forms] } else { &[] }
    }

    fn judge(&self, evidence: &Evidence) -> Answer {
        if evidence.effort.vectors == 0 {
            return Answer::Skip("values were not compared".into());
        }
        evidence
            .value_oracle()
            .judge_with(evidence.output, evidence.probed.forms.as_ref(), evidence.arguments)
            .into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Case, function};

    #[test]
    fn forms_are_probed_only_where_the_output_hides_them_and_values_count() {
        let needs = |flags, ty: &str, effort| {
            let case = Case::new(flags, &function("f", &format!("%x:{ty}"), "return %x"));
            case.with_evidence(|evidence| Values.needs(&Evidence { effort, ..*evidence }))
        };
        let (ntt, polynomial) =
            ("--convert-polynomial-mul-to-ntt", "!polynomial.polynomial<ring=<coefficientType=i8>>");
        assert_eq!(needs(ntt, "i8", Effort::QUICK), [Probe::Forms]);
        assert_eq!(needs(ntt, polynomial, Effort::QUICK), []);
        assert_eq!(needs(ntt, "i8", Effort::NONE), []);
        assert_eq!(needs("--cse", "i8", Effort::QUICK), []);
    }

    #[test]
    fn values_that_were_not_compared_do_not_pass() {
        let identity = function("f", "%x", "return %x");
        Case::new("--cse", &identity).source(&identity).with_evidence(|evidence| {
            assert!(matches!(Values.judge(evidence), Answer::Pass));
            assert!(matches!(Values.judge(&Evidence { effort: Effort::NONE, ..*evidence }), Answer::Skip(_)));
        });
    }
}
