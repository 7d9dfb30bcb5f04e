//! A method's signature, in Java's spelling or C++'s.

use anyhow::{Context, Result, bail, ensure};

use super::method::{Method, Scalar, Type};

const MAX_BYTES: usize = 2000;

/// The method that `text` starts with, and the text after it.
pub(super) fn parse(text: &str) -> Result<(Method, &str)> {
    const UNREADABLE: &str =
        "its method signature is not `type name(type name, …)`; save the statement for Java or C++";
    let (signature, rest) = text.split_once(')').context(UNREADABLE)?;
    ensure!(
        signature.len() <= MAX_BYTES,
        "its method signature is longer than the limit of {MAX_BYTES} bytes"
    );
    let (head, parameters) = signature.split_once('(').context(UNREADABLE)?;
    let (name, returns) = declaration(head).context(UNREADABLE)?;
    let parameters = parameters
        .split(',')
        .map(declaration)
        .collect::<Result<_>>()
        .context(UNREADABLE)?;
    Ok((
        Method {
            name,
            parameters,
            returns,
        },
        rest,
    ))
}

/// `type name`
fn declaration(text: &str) -> Result<(String, Type)> {
    let text = text.trim();
    let spelled =
        text.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
    let name = &text[spelled.len()..];
    ensure!(!name.is_empty(), "`{text:.40}` has no name");
    let packed: String = spelled.split_whitespace().collect();
    let element = packed
        .strip_suffix("[]")
        .or_else(|| packed.strip_prefix("vector<")?.strip_suffix('>'));
    let scalar = match element.unwrap_or(&packed) {
        "int" => Scalar::Int,
        "long" | "longlong" => Scalar::Long,
        "double" => Scalar::Double,
        "char" => Scalar::Char,
        "String" | "string" => Scalar::String,
        _ => bail!(
            "`{:.40}` is not int, long, double, char, String or an array of one",
            spelled.trim()
        ),
    };
    let kind = element.map_or(Type::One(scalar), |_| Type::Array(scalar));
    Ok((name.to_owned(), kind))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("long[] go(String[] a,\n double b2, char c) rest")]
    #[case("vector<long long> go(vector <string> a, double b2, char c) rest")]
    fn both_spellings_give_one_method(#[case] text: &str) {
        let parameters = [
            ("a", Type::Array(Scalar::String)),
            ("b2", Type::One(Scalar::Double)),
            ("c", Type::One(Scalar::Char)),
        ];
        let parameters = parameters
            .map(|(name, kind)| (name.to_owned(), kind))
            .into();
        let method = Method {
            name: "go".into(),
            parameters,
            returns: Type::Array(Scalar::Long),
        };
        assert_eq!(parse(text).unwrap(), (method, " rest"));
    }

    #[test]
    fn an_unknown_type_is_named() {
        let error = format!("{:#}", parse("int f(int[][] grid)").unwrap_err());
        assert!(error.contains("`int[][]`"), "{error}");
    }
}
