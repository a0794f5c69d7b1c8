//! Reads from emitted C++ what a driver has to know. The text is all that the releases have in common.

use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// The smallest ring that is used. Bootstrapping needs this many slots for its levels.
const SMALLEST_RING: usize = 64;
/// From here on a ring of our choice saves nothing.
const LARGEST_SMALL_RING: usize = 4096;

static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^(\S.*?) (\w+)\((.*)\) \{$").expect("a valid pattern"));
static DEBUG_HOOK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^(void __heir_debug\w*\(.*\));$").expect("a valid pattern"));
static SLOTS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"->SetLength\((\d+)\)").expect("a valid pattern"));

/// All code starts with the templates that read constants from files.
static LOADER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^template <.*\n.* load_resource\b(?s:.*?)^\}$").expect("a valid pattern")
});
/// Of the standard library, the lean header has these for sure.
const LEAN_NAMES: [&str; 9] = ["vector", "begin", "end", "copy", "fill", "max", "min", "move", "size_t"];

/// The C++ types of cleartext scalars. Only these are ever copied into a driver.
const SCALARS: [&str; 8] = ["bool", "int8_t", "int16_t", "int32_t", "int64_t", "size_t", "float", "double"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Element {
    Context,
    PublicKey,
    SecretKey,
    Ciphertext,
    Scalar(&'static str),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CppType {
    pub element: Element,
    pub is_vector: bool,
}

impl CppType {
    fn read(text: &str) -> Self {
        let text = text.trim_start_matches("const ").trim_end_matches('&');
        let inner = text.strip_prefix("std::vector<").and_then(|rest| rest.strip_suffix('>'));
        let element = match inner.unwrap_or(text) {
            "CryptoContextT" => Element::Context,
            "PublicKeyT" => Element::PublicKey,
            "PrivateKeyT" => Element::SecretKey,
            "CiphertextT" | "ConstCiphertextT" | "MutableCiphertextT" => Element::Ciphertext,
            name => {
                SCALARS.into_iter().find(|scalar| *scalar == name).map_or(Element::Other, Element::Scalar)
            }
        };
        Self { element, is_vector: inner.is_some() }
    }
}

#[derive(Debug)]
pub(super) struct Function<'a> {
    pub name: &'a str,
    pub parameters: Vec<CppType>,
    /// For several results, one for each field of their struct.
    pub results: Vec<CppType>,
}

pub(super) struct Code<'a> {
    text: &'a str,
    pub functions: Vec<Function<'a>>,
}

impl<'a> Code<'a> {
    pub fn read(text: &'a str) -> Self {
        let function = |found: regex::Captures<'a>| {
            let (_, [result, name, parameters]) = found.extract();
            let declared = parameters.split(", ").filter_map(|parameter| parameter.rsplit_once(' '));
            let parameters = declared.map(|(ty, _)| CppType::read(ty)).collect();
            Function { name, parameters, results: results(text, result) }
        };
        Self { text, functions: DEFINITION.captures_iter(text).map(function).collect() }
    }

    pub fn function(&self, name: &str) -> Option<&Function<'a>> {
        self.functions.iter().find(|function| function.name == name)
    }

    pub fn is_ckks(&self) -> bool {
        self.text.contains("CryptoContextCKKSRNS")
    }

    /// The code for the inside of a namespace, with its lines in their places.
    pub fn without_includes(&self) -> String {
        let kept = self.text.lines().map(|line| if line.starts_with("#include") { "" } else { line });
        Vec::from_iter(kept).join("\n")
    }

    /// The same for `lean.h`, if the code needs no more than that.
    pub fn lean(&self) -> Option<String> {
        let code = LOADER.replace_all(&self.without_includes(), "").into_owned();
        let is_lean = |rest: &str| {
            rest.split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
                .is_some_and(|it| LEAN_NAMES.contains(&it))
        };
        (!code.contains("load_resource") && code.split("std::").skip(1).all(is_lean)).then_some(code)
    }

    /// HEIR leaves the functions behind its debug ports to the user. These are empty ones.
    pub fn debug_hooks(&self) -> String {
        let declared =
            BTreeSet::from_iter(DEBUG_HOOK.captures_iter(self.text).map(|found| found.extract::<1>().1[0]));
        declared.into_iter().map(|head| format!("{head} {{}}\n")).collect()
    }

    /// Whether the code ends where it began, and so cannot upset what follows it in a file.
    pub fn is_self_contained(&self) -> bool {
        let count = |c| self.text.matches(c).count();
        count('{') == count('}') && count('(') == count(')')
    }

    /// A ring with a row for all the slots that are decrypted, unless the code fixes sizes of its own.
    /// Data is repeated to fill a row, so any row that its length divides computes the same.
    pub fn small_ring(&self) -> Option<usize> {
        let lengths = SLOTS.captures_iter(self.text).filter_map(|found| found[1].parse::<usize>().ok());
        let slots = lengths.max().filter(|slots| slots.is_power_of_two())?;
        let fixes_sizes = self.text.contains(".SetRingDim(") || self.text.contains(".SetBatchSize(");
        let fills_rows = self.text.contains("GetRingDimension() / 2");
        let ring = slots.saturating_mul(2).max(SMALLEST_RING);
        (fills_rows && !fixes_sizes && ring <= LARGEST_SMALL_RING).then_some(ring)
    }
}

fn results(text: &str, declared: &str) -> Vec<CppType> {
    match text.split_once(&format!("struct {declared} {{\n")) {
        _ if declared == "void" => Vec::new(),
        Some((_, fields)) => {
            let types = fields.lines().map_while(|line| line.trim().rsplit_once(" arg"));
            types.map(|(ty, _)| CppType::read(ty)).collect()
        }
        None => vec![CppType::read(declared)],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signatures_are_read_with_their_structs() {
        let code = Code::read(
            "struct fStruct {\n  std::vector<CiphertextT> arg0;\n  int8_t arg1;\n};\n\
             fStruct f(CryptoContextT cc, const std::vector<float>& v0, evil v1) {\n  if (v0) {\n  }\n}\n",
        );
        let of = |element, is_vector| CppType { element, is_vector };
        let f = code.function("f").unwrap();
        assert_eq!(f.results, [of(Element::Ciphertext, true), of(Element::Scalar("int8_t"), false)]);
        assert_eq!(
            f.parameters,
            [of(Element::Context, false), of(Element::Scalar("float"), true), of(Element::Other, false)]
        );
        assert_eq!(code.functions.len(), 1);
    }

    #[test]
    fn a_small_ring_holds_every_slot() {
        let ring = |rest: &str| Code::read(&format!("n = p->GetRingDimension() / 2; {rest}")).small_ring();
        assert_eq!(ring("pt->SetLength(8);"), Some(64));
        assert_eq!(ring("pt->SetLength(8); pt->SetLength(1024);"), Some(2048));
        for unfit in ["", "pt->SetLength(12);", "pt->SetLength(4096);", "pt->SetLength(8); p.SetRingDim(16);"]
        {
            assert_eq!(ring(unfit), None, "{unfit}");
        }
        assert_eq!(Code::read("pt->SetLength(8);").small_ring(), None);
    }

    #[test]
    fn each_debug_hook_is_defined_once() {
        let (one, many) = ("void __heir_debug(CiphertextT)", "void __heir_debug(std::vector<CiphertextT>)");
        let text =
            format!("{one};\n{many};\n{one};\nvoid other(int);\nvoid f() {{\n  __heir_debug(ct);\n}}\n");
        assert_eq!(Code::read(&text).debug_hooks(), format!("{one} {{}}\n{many} {{}}\n"));
    }

    #[test]
    fn code_is_lean_if_it_uses_no_loader_and_little_of_the_library() {
        let loader = "template <>\ninline int load_resource<int>(std::string path) {\n  if (1) {\n  }\n}\n";
        let lean = |body: &str| Code::read(&format!("{loader}void f() {{\n  {body};\n}}")).lean();
        assert_eq!(lean("std::vector<int> v").unwrap(), "\nvoid f() {\n  std::vector<int> v;\n}");
        assert_eq!(
            [lean("load_resource<int>(p)"), lean("std::complex<double> c"), lean("std::endl")],
            [None, None, None]
        );
    }
}
