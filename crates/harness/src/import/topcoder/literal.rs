//! Reads an example's literals into their stdin form: a value is a line, and an array is its
//! length and then a line for each element. Types guide it, so nothing nests.

use anyhow::{Result, bail, ensure};

use super::method::{Scalar, Type};

/// The text that is still to be read.
pub(super) struct Literals<'a>(pub(super) &'a str);

impl Literals<'_> {
    pub(super) fn next(&mut self, kind: Type) -> Result<String> {
        let element = match kind {
            Type::One(scalar) => return self.line(scalar),
            Type::Array(element) => element,
        };
        self.expect("{")?;
        let mut lines = Vec::new();
        while !self.eat("}") {
            if !lines.is_empty() {
                self.expect(",")?;
            }
            lines.push(self.line(element)?);
        }
        Ok(format!("{}\n{}", lines.len(), lines.concat()))
    }

    pub(super) fn expect(&mut self, word: &str) -> Result<()> {
        ensure!(self.eat(word), "expected `{word}`, found {}", self.here());
        Ok(())
    }

    fn eat(&mut self, word: &str) -> bool {
        self.0 = self.0.trim_start();
        self.0
            .strip_prefix(word)
            .map(|rest| self.0 = rest)
            .is_some()
    }

    fn here(&self) -> String {
        self.0
            .lines()
            .next()
            .map_or("the end".into(), |line| format!("`{line:.30}`"))
    }

    fn line(&mut self, scalar: Scalar) -> Result<String> {
        let value = match scalar {
            Scalar::Int => self.number(|text| text.parse::<i32>().is_ok())?,
            Scalar::Long => self.number(|text| text.parse::<i64>().is_ok())?,
            Scalar::Double => self.number(|text| text.parse::<f64>().is_ok())?,
            Scalar::String => self.quoted("\"")?,
            // Statements write these two both with and without the escape.
            Scalar::Char if self.eat("'''") => "'".into(),
            Scalar::Char if !self.0.starts_with(r"'\''") && self.eat(r"'\'") => r"\".into(),
            Scalar::Char => self.quoted("'")?,
        };
        ensure!(
            scalar != Scalar::Char || value.chars().count() == 1,
            "expected one character, found `{value:.30}`"
        );
        Ok(value + "\n")
    }

    fn number(&mut self, fits: fn(&str) -> bool) -> Result<String> {
        self.0 = self.0.trim_start();
        let rest = self.0.trim_start_matches(|letter: char| {
            letter.is_ascii_alphanumeric() || "+-.".contains(letter)
        });
        let number = self.0[..self.0.len() - rest.len()].trim_end_matches('L');
        ensure!(
            fits(number),
            "expected a number of the parameter's type, found {}",
            self.here()
        );
        self.0 = rest;
        Ok(number.to_owned())
    }

    fn quoted(&mut self, quote: &str) -> Result<String> {
        self.expect(quote)?;
        let mut value = String::new();
        let mut letters = self.0.chars();
        while !letters.as_str().starts_with(quote) {
            match letters.next() {
                Some('\\') if letters.as_str().starts_with(['\\', '"', '\'']) => {
                    value.extend(letters.next())
                }
                // No value holds a line break, so this is a long line that was wrapped.
                Some('\n') => {}
                Some(letter) => value.push(letter),
                None => bail!("a closing {quote} is missing"),
            }
        }
        self.0 = &letters.as_str()[quote.len()..];
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Type::{Array, One};
    use super::*;

    #[rstest]
    #[case(One(Scalar::Long), " -9000000000LL", Some("-9000000000\n"))]
    #[case(One(Scalar::Int), "9000000000", None)]
    #[case(One(Scalar::Double), "1.0E-4", Some("1.0E-4\n"))]
    #[case(One(Scalar::Char), "' '", Some(" \n"))]
    #[case(One(Scalar::Char), r"'\''", Some("'\n"))]
    #[case(One(Scalar::Char), r"'\'", Some("\\\n"))]
    #[case(One(Scalar::Char), "'ab'", None)]
    #[case(Array(Scalar::String), "{ }", Some("0\n"))]
    #[case(Array(Scalar::String), r#"{""}"#, Some("1\n\n"))]
    #[case(Array(Scalar::Int), "{1 2}", None)]
    #[case(Array(Scalar::Int), "{{1}}", None)]
    fn a_literal_becomes_lines(
        #[case] kind: Type,
        #[case] text: &str,
        #[case] lines: Option<&str>,
    ) {
        assert_eq!(Literals(text).next(kind).ok().as_deref(), lines);
    }

    #[test]
    fn any_strings_come_back_as_they_were_written() {
        let mut rng = fastrand::Rng::with_seed(6);
        for _ in 0..2000 {
            let strings: Vec<String> = (0..rng.usize(..4))
                .map(|_| {
                    (0..rng.usize(..5))
                        .map(|_| {
                            rng.choice(['a', ' ', '"', '\\', '\'', '{', '}', ','])
                                .unwrap()
                        })
                        .collect()
                })
                .collect();
            let literals: Vec<_> = strings.iter().map(|string| format!("{string:?}")).collect();
            let text = format!(
                "{{{} }}",
                literals.join(rng.choice([",", " ,\n  "]).unwrap())
            );
            let lines = Literals(&text).next(Array(Scalar::String)).unwrap();
            assert_eq!(lines.lines().skip(1).collect::<Vec<_>>(), strings, "{text}");
        }
    }
}
