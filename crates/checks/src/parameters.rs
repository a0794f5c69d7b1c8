//! The parameters that HEIR chooses can be used, and are secure.

use crate::management::{Management, Task};
use crate::{Answer, Check, Evidence, ciphertexts};
use heir_fuzz_ir::Module;
use heir_fuzz_ir::views::SchemeParameters;
use heir_fuzz_ring::roots::is_prime;
use std::ops::RangeInclusive;

const DEFAULT_PLAINTEXT_MODULUS: i64 = 65537;
/// The largest log2(QP) with 128 bits of security, by logN: the Homomorphic Encryption Standard's, then HEIR's own.
const SECURE_BITS: [(u32, i64); 8] =
    [(10, 27), (11, 54), (12, 109), (13, 218), (14, 438), (15, 881), (16, 1747), (17, 3523)];
const SIZE_OPTIONS: [&str; 4] = ["mod-bits", "bfv-mod-bits", "first-mod-bits", "scaling-mod-bits"];
/// Sizes at which every ring has primes enough. 0 asks for the default.
const FAIR_SIZES: RangeInclusive<i64> = 30..=60;

pub(crate) struct Parameters;

/// A fixed token for the rule, and words for people.
type Broken = (&'static str, String);

impl Check for Parameters {
    fn name(&self) -> &'static str {
        "parameters"
    }

    fn judge(&self, evidence: &Evidence) -> Answer {
        let management = Management::of(evidence.pipeline);
        if !are_chosen_by_heir(management, evidence.source) {
            return Answer::Pass;
        }
        let root = &evidence.output.root;
        let Some(parameters) = SchemeParameters::of(root).or_else(|| SchemeParameters::of_lattigo(root))
        else {
            return Answer::Pass;
        };
        match judge(&parameters, management, evidence.output) {
            Ok(()) => Answer::Pass,
            Err((rule, message)) => Answer::broken_rule(self.name(), rule, &message),
        }
    }
}

fn are_chosen_by_heir(management: Management, source: &Module) -> bool {
    let option = |name| management.option(Task::ChooseParameters, &[name]);
    let is_fair = |size: &str| size.parse().is_ok_and(|size| size == 0 || FAIR_SIZES.contains(&size));
    management.does(Task::ChooseParameters)
        && management.is_proper_for(source)
        && SchemeParameters::of(&source.root).is_none()
        && option("parameter-file").is_none()
        && SIZE_OPTIONS.into_iter().filter_map(option).all(is_fair)
}

fn judge(parameters: &SchemeParameters, management: Management, output: &Module) -> Result<(), Broken> {
    let Some(degree) = 1i64.checked_shl(parameters.log_n).filter(|_| (1..62).contains(&parameters.log_n))
    else {
        return Err(("degree", format!("logN is {}, which is the degree of no ring", parameters.log_n)));
    };
    primes(parameters, degree)?;
    let (count, highest) = (parameters.q.len() as i64, ciphertexts::walk(output, false).highest_level);
    if let Some(level) = highest.filter(|level| *level >= count) {
        let needed = level.saturating_add(1);
        return Err((
            "short-chain",
            format!("a ciphertext at level {level} needs {needed} primes, but Q has {count}"),
        ));
    }
    if let Some(slots) = parameters.requested_slots.filter(|slots| *slots > degree / 2) {
        let room = degree / 2;
        return Err((
            "slots",
            format!("{slots} slots are requested, but a ring of degree {degree} rotates only {room}"),
        ));
    }
    plaintext_modulus(parameters, degree, management)?;
    security(parameters)
}

fn primes(parameters: &SchemeParameters, degree: i64) -> Result<(), Broken> {
    let named = |list, primes: &[i64]| {
        Vec::from_iter(primes.iter().enumerate().map(|(i, q)| (format!("{list}[{i}]"), *q)))
    };
    let all = [named("Q", &parameters.q), named("P", &parameters.p)].concat();
    if let Some((name, q)) = all.iter().find(|(_, q)| *q < 2 || !is_prime(&(*q).into())) {
        return Err(("not-prime", format!("every modulus must be prime, but {name} is {q}")));
    }
    let order = 2 * degree;
    if let Some((name, q)) = all.iter().find(|(_, q)| q % order != 1) {
        let message = format!(
            "the NTT needs primes that are 1 mod 2N = {order}, but {name} = {q} leaves {}",
            q % order
        );
        return Err(("no-ntt", message));
    }
    for (index, (name, q)) in all.iter().enumerate() {
        if let Some((earlier, _)) = all[..index].iter().find(|entry| entry.1 == *q) {
            return Err((
                "repeated",
                format!("the moduli must be coprime, but {earlier} and {name} are both {q}"),
            ));
        }
    }
    Ok(())
}

fn plaintext_modulus(
    parameters: &SchemeParameters,
    degree: i64,
    management: Management,
) -> Result<(), Broken> {
    let Some(t) = parameters.plaintext_modulus else { return Ok(()) };
    if parameters.q.contains(&t) || parameters.p.contains(&t) {
        let message =
            format!("the plaintext modulus must be coprime to Q and P, but {t} is one of their primes");
        return Err(("plaintext-modulus-shared", message));
    }
    let asked = management.option(Task::ChooseParameters, &["plaintext-modulus"]);
    let is_users = t != DEFAULT_PLAINTEXT_MODULUS && asked == Some(&t.to_string());
    let order = 2 * degree;
    if t % order != 1 && !is_users {
        let message = format!(
            "slots need a plaintext modulus that is 1 mod 2N = {order}, but {t} leaves {}",
            t % order
        );
        return Err(("plaintext-modulus-no-slots", message));
    }
    Ok(())
}

fn security(parameters: &SchemeParameters) -> Result<(), Broken> {
    let bits =
        parameters.q.iter().chain(&parameters.p).map(|q| (*q as f64).log2()).sum::<f64>().round() as i64;
    match SECURE_BITS.into_iter().find(|row| row.0 == parameters.log_n) {
        Some((log_n, most)) if bits > most => Err((
            "insecure",
            format!(
                "128-bit security allows a modulus QP of {most} bits at logN = {log_n}, but it has {bits}"
            ),
        )),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Case, function, module};

    /// Three primes that are 1 mod 2^14, of 17, 20 and 60 bits.
    const SMALL: i64 = 114689;
    const MIDDLE: i64 = 786433;
    const LARGE: i64 = 1152921504606994433;

    fn bgv(log_n: u32, q: &[i64], p: &[i64], t: i64) -> String {
        format!(
            "bgv.schemeParam = #bgv.scheme_param<logN = {log_n}, Q = {q:?}, P = {p:?}, plaintextModulus = {t}>"
        )
    }

    fn outcome(flags: &str, attributes: &str) -> String {
        Case::new(flags, &module(attributes, &function("f", "%x L1", "return %x"))).outcome(&Parameters)
    }

    fn rule(attributes: &str) -> String {
        outcome("--generate-param-bgv", attributes)
    }

    #[test]
    fn moduli_are_distinct_primes_with_an_ntt() {
        assert_eq!(rule(&bgv(13, &[SMALL, MIDDLE], &[LARGE], 65537)), "pass");
        for wrong in [0, -SMALL, 16385] {
            assert_eq!(rule(&bgv(13, &[SMALL, MIDDLE], &[wrong], 65537)), "not-prime");
        }
        assert_eq!(rule(&bgv(13, &[SMALL, 40961], &[], 65537)), "no-ntt");
        assert_eq!(rule(&bgv(13, &[SMALL, MIDDLE], &[SMALL], 65537)), "repeated");
        assert_eq!(rule(&bgv(64, &[SMALL, MIDDLE], &[], 65537)), "degree");
    }

    #[test]
    fn the_chain_reaches_the_highest_level_but_for_bfv() {
        let short = bgv(13, &[SMALL], &[], 65537);
        assert_eq!(rule(&short), "short-chain");
        assert_eq!(outcome("--generate-param-bfv", &format!("{short}, scheme.bfv")), "pass");
    }

    #[test]
    fn half_the_degree_may_be_requested() {
        let with = |slots| {
            rule(&format!("{}, scheme.requested_slot_count = {slots}", bgv(13, &[SMALL, MIDDLE], &[], 65537)))
        };
        assert_eq!([with(4096), with(4097)], ["pass", "slots"]);
        let crowded = format!("{}, scheme.requested_slot_count = 8192", bgv(13, &[SMALL], &[], 65537));
        assert_eq!(
            Case::new("--generate-param-bgv", &module(&crowded, "")).message(&Parameters),
            "8192 slots are requested, but a ring of degree 8192 rotates only 4096"
        );
    }

    #[test]
    fn the_plaintext_modulus_fits_the_ring_unless_the_user_chose_it() {
        assert_eq!(rule(&bgv(13, &[SMALL, 65537], &[], 65537)), "plaintext-modulus-shared");
        assert_eq!(rule(&bgv(13, &[SMALL, MIDDLE], &[65537], 65537)), "plaintext-modulus-shared");
        let large_ring = |t| bgv(16, &[MIDDLE, 1179649], &[], t);
        let asking =
            |asked, t| outcome(&format!("--generate-param-bgv=plaintext-modulus={asked}"), &large_ring(t));
        assert_eq!(
            [rule(&large_ring(65537)), asking(65537, 65537), asking(3, 257)],
            ["plaintext-modulus-no-slots"; 3]
        );
        assert_eq!(asking(257, 257), "pass");
        let case = Case::new("--mlir-to-bgv", &module(&large_ring(65537), ""));
        assert_eq!(
            case.message(&Parameters),
            "slots need a plaintext modulus that is 1 mod 2N = 131072, but 65537 leaves 65537"
        );
    }

    #[test]
    fn the_modulus_is_within_the_security_table() {
        assert_eq!(rule(&bgv(11, &[SMALL, MIDDLE], &[188417], 65537)), "pass", "54 bits");
        assert_eq!(rule(&bgv(11, &[SMALL, MIDDLE], &[319489], 65537)), "insecure", "55 bits");
    }

    #[test]
    fn what_the_user_chose_is_not_judged() {
        let broken = bgv(13, &[0, 0], &[], 65537);
        for flags in [
            "--cse",
            "--mlir-to-bfv=bfv-mod-bits=10",
            "--mlir-to-bgv=parameter-file=p",
            "--mlir-to-bgv --mlir-to-bgv",
        ] {
            assert_eq!(outcome(flags, &broken), "pass", "{flags}");
        }
        for size in [0, 40] {
            assert_eq!(outcome(&format!("--generate-param-bfv=mod-bits={size}"), &broken), "not-prime");
        }
        let given = module(&broken, "");
        assert_eq!(Case::new("--generate-param-bgv", &given).source(&given).outcome(&Parameters), "pass");
    }

    #[test]
    fn lattigo_keeps_the_parameters_in_a_literal() {
        let literal = "\"lattigo.bgv.new_parameters_from_literal\"() <{paramsLiteral = \
            #lattigo.bgv.parameters_literal<logN = 13, Q = [15], P = [], plaintextModulus = 65537>}> : () -> ()";
        assert_eq!(
            Case::new("--mlir-to-bgv --scheme-to-lattigo", &module("", literal)).outcome(&Parameters),
            "not-prime"
        );
    }
}
