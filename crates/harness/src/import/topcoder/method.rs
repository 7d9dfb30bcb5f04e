//! A TopCoder method as a typed Rust function, and the `main` that feeds it from stdin.

use heck::ToSnakeCase;

use crate::model::{Compare, NOT_STARTED, ProblemKeys};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scalar {
    Int,
    Long,
    Double,
    Char,
    String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Type {
    One(Scalar),
    Array(Scalar),
}

/// Names are as the statement spells them.
#[derive(Debug, PartialEq)]
pub(super) struct Method {
    pub(super) name: String,
    pub(super) parameters: Vec<(String, Type)>,
    pub(super) returns: Type,
}

/// Rust's keywords, the names that `main` uses, and those that clippy forbids.
const TAKEN: &str = "abstract as async await become box break const continue crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref \
    return self static struct super trait true try type typeof unsafe unsized use virtual where while \
    yield main input lines answer read read_array foo baz quux";

const READ: &str = "
fn read<T: FromStr>(lines: &mut Lines) -> T {
    lines.next().unwrap().parse().ok().unwrap()
}
";
const READ_ARRAY: &str = "
fn read_array<T: FromStr>(lines: &mut Lines) -> Vec<T> {
    (0..read::<usize>(lines)).map(|_| read(lines)).collect()
}
";
const PRINT_ARRAY: &str = r#"println!("{}", answer.len());
    for element in answer {
        println!("{element}");
    }"#;

impl Scalar {
    fn rust(self) -> &'static str {
        match self {
            Self::Int => "i32",
            Self::Long => "i64",
            Self::Double => "f64",
            Self::Char => "char",
            Self::String => "String",
        }
    }
}

impl Type {
    /// The type as a parameter, and the expression that reads one.
    fn argument(self) -> (String, String) {
        match self {
            Self::One(Scalar::String) => ("&str".into(), "&read::<String>(&mut lines)".into()),
            Self::One(scalar) => (scalar.rust().into(), "read(&mut lines)".into()),
            Self::Array(scalar) => (
                format!("&[{}]", scalar.rust()),
                "&read_array(&mut lines)".into(),
            ),
        }
    }
}

impl Method {
    /// The keys that say how its results compare.
    pub(super) fn comparison(&self) -> ProblemKeys {
        let (Type::One(scalar) | Type::Array(scalar)) = self.returns;
        ProblemKeys {
            compare: matches!(scalar, Scalar::Char | Scalar::String).then_some(Compare::Exact),
            tolerance: (scalar == Scalar::Double).then_some(1e-9),
            ..ProblemKeys::default()
        }
    }

    pub(super) fn source(&self) -> String {
        let function = rust_name(&self.name, &[]);
        let mut names = Vec::new();
        let mut parameters = Vec::new();
        let mut arguments = Vec::new();
        for (name, kind) in &self.parameters {
            let name = rust_name(name, &names);
            let (rust, read) = kind.argument();
            parameters.push(format!("{name}: {rust}"));
            arguments.push(read);
            names.push(name);
        }
        let parameters = parameters.join(", ");
        let arguments = arguments.join(", ");
        let shown: String = names.iter().map(|name| format!(" {{{name}:?}}")).collect();
        let allow = if names.len() > 7 {
            "#[allow(clippy::too_many_arguments)]\n"
        } else {
            ""
        };
        let (returns, print) = match self.returns {
            Type::One(scalar) => (scalar.rust().to_owned(), r#"println!("{answer}");"#),
            Type::Array(scalar) => (format!("Vec<{}>", scalar.rust()), PRINT_ARRAY),
        };
        let has_array = self
            .parameters
            .iter()
            .any(|(_, kind)| matches!(kind, Type::Array(_)));
        let read_array = if has_array { READ_ARRAY } else { "" };
        format!(
            "\
use std::str::{{FromStr, Lines}};

{allow}fn {function}({parameters}) -> {returns} {{
    {NOT_STARTED}:{shown}\")
}}

fn main() {{
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut lines = input.lines();
    let answer = {function}({arguments});
    {print}
}}
{READ}{read_array}"
        )
    }
}

/// A Java name in snake case, with `_` added until it is neither reserved nor in `used`.
fn rust_name(java: &str, used: &[String]) -> String {
    let mut name = java.to_snake_case();
    if !name.starts_with(char::is_alphabetic) {
        name.insert(0, 'x');
    }
    while used.contains(&name) || TAKEN.split(' ').any(|taken| taken == name) {
        name.push('_');
    }
    name
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("occurrencesNumber", "occurrences_number")]
    #[case("ambiguousIP", "ambiguous_ip")]
    #[case("IPAddress2", "ip_address2")]
    #[case("max_Len", "max_len")]
    #[case("type", "type_")]
    #[case("N", "n_")]
    #[case("_1", "x1")]
    fn a_java_name_becomes_a_free_rust_name(#[case] java: &str, #[case] rust: &str) {
        assert_eq!(rust_name(java, &["n".into()]), rust);
    }
}
