//! A TopCoder statement, as plain text or as the text of its page.

mod literal;
mod method;
mod signature;

use anyhow::{Context, Result, ensure};

use super::html::Page;
use crate::model::{Draft, Name, ProblemKeys, Sample, Start};
use literal::Literals;
use method::Method;

pub(super) fn parse_page(page: &Page) -> Option<Result<Draft>> {
    let mut links = page
        .elements
        .iter()
        .map(|element| element.attribute("href"));
    let url = links.find(|link| link.starts_with("http") && link.contains("c=problem_statement"));
    Some(parse(&page.text)?.map(|mut draft| {
        draft.keys.url = url.map(String::from);
        draft
    }))
}

/// `None` if the text is no statement.
pub(super) fn parse(text: &str) -> Option<Result<Draft>> {
    // Text copied from a page may have a no-break space between the two words.
    let split = |label| text.split_once(label);
    let (definition, rest) =
        split("Method signature:").or_else(|| split("Method\u{a0}signature:"))?;
    let (_, class) = definition.rsplit_once("Class:")?;
    Some(draft(class.split_whitespace().next()?, rest))
}

fn draft(class: &str, rest: &str) -> Result<Draft> {
    let (method, rest) = signature::parse(rest)?;
    let limit = |label: &str, scale: f64| {
        let number = rest.split_once(label)?.1.split_whitespace().next()?;
        Some((number.parse::<f64>().ok()? * scale).round() as u64)
    };
    let keys = ProblemKeys {
        title: Some(class.to_owned()),
        time_limit_ms: limit("(s):", 1000.0),
        memory_limit_mb: limit("(MB):", 1.0),
        ..method.comparison()
    };
    let name = Name::from_words(&["topcoder"], &[class]);
    Ok(Draft {
        start: Start::Scaffold(method.source()),
        ..Draft::new(name, keys, examples(&method, rest)?)
    })
}

/// Each example starts at a line that begins `N)`. So may a line of prose, but not with the next
/// number alone on it: there, what does not parse is an error and never a lost example.
fn examples(method: &Method, text: &str) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    let mut rest = text;
    while let Some((_, next)) = rest.split_once('\n') {
        rest = next;
        let line = rest.lines().next().unwrap_or_default().trim();
        let (number, words) = line.split_once(')').unwrap_or_default();
        let Ok(number) = number.parse::<usize>() else {
            continue;
        };
        let mut literals = Literals(rest.split_once(')').unwrap_or_default().1);
        match example(method, &mut literals) {
            Ok(sample) => {
                ensure!(
                    number == samples.len(),
                    "its example {}) is missing or out of order",
                    samples.len()
                );
                samples.push(sample);
                rest = literals.0;
            }
            Err(error) if number == samples.len() && words.is_empty() => {
                return Err(error).context(format!("cannot read its example {number})"));
            }
            Err(_) => {}
        }
    }
    Ok(samples)
}

fn example(method: &Method, literals: &mut Literals) -> Result<Sample> {
    let arguments = method
        .parameters
        .iter()
        .map(|&(_, kind)| literals.next(kind));
    let input = arguments.collect::<Result<_>>()?;
    literals.expect("Returns:")?;
    Ok(Sample {
        input,
        output: literals.next(method.returns)?,
    })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn samples(examples: &str) -> Result<Vec<Sample>> {
        let text = format!(
            "Class:\n A\nMethod signature:\n int f(String[] a)\n1) a rule\nExamples\n{examples}"
        );
        parse(&text)
            .unwrap()
            .map(|draft| Vec::from_iter(draft.samples.into_iter().map(|(_, sample)| sample)))
    }

    #[test]
    fn prose_between_examples_is_passed_over() {
        let found =
            samples("0)\n{}\nReturns: 1\nWays:\n1) first\n2) second\n\u{a0}1) {\"\"} Returns:\n2")
                .unwrap();
        let pairs: Vec<_> = found
            .iter()
            .map(|sample| (&*sample.input, &*sample.output))
            .collect();
        assert_eq!(pairs, [("0\n", "1\n"), ("1\n\n", "2\n")]);
    }

    #[test]
    fn no_break_spaces_are_spaces_outside_a_string() {
        let text =
            "Class: A Method signature: int f(String a)\nTime limit (s): 3\n0) \"a b\" Returns: 1";
        let draft = parse(&text.replace(' ', "\u{a0}")).unwrap().unwrap();
        assert_eq!(
            (draft.keys.time_limit_ms, &*draft.samples[0].1.input),
            (Some(3000), "a\u{a0}b\n")
        );
    }

    #[rstest]
    #[case("0)\n{1}\nReturns: 1", "example 0)")]
    #[case("0)\n{}\nReturns: 1\n1)\n{\"a", "example 1)")]
    #[case("0)\n{}\nReturns: 1\n2)\n{}\nReturns: 1", "example 1) is missing")]
    fn no_example_is_lost_silently(#[case] examples: &str, #[case] cause: &str) {
        let error = samples(examples).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
