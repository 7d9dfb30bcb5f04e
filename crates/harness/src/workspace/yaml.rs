//! Other tools' YAML files, as plain trees. Every scalar stays text, so `007` is not 7.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::text;

const MAX_MIB: u64 = 8;
const MAX_DEPTH: usize = 32;

#[derive(Debug, PartialEq)]
pub(crate) enum Yaml {
    Null,
    Text(String),
    List(Vec<Yaml>),
    Map(Vec<(Yaml, Yaml)>),
}

impl Yaml {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::parse(&text::read_utf8(path, MAX_MIB)?)
    }

    fn parse(text: &str) -> Result<Self> {
        let value = Self::next(&mut Parser::new_from_str(text), 0)?;
        Ok(value.unwrap_or(Self::Null))
    }

    /// The next value, or `None` at the end of what holds it.
    fn next(parser: &mut Parser<std::str::Chars>, depth: usize) -> Result<Option<Self>> {
        ensure!(
            depth <= MAX_DEPTH,
            "it nests deeper than the limit of {MAX_DEPTH} levels"
        );
        let (event, _) = parser.next_token().context("it is not valid YAML")?;
        let mut inner = std::iter::from_fn(|| Self::next(parser, depth + 1).transpose());
        Ok(Some(match event {
            Event::StreamStart | Event::DocumentStart => return Self::next(parser, depth),
            Event::Scalar(text, TScalarStyle::Plain, ..)
                if ["", "~", "null"].contains(&text.as_str()) =>
            {
                Self::Null
            }
            Event::Scalar(text, ..) => Self::Text(text),
            Event::SequenceStart(..) => Self::List(inner.collect::<Result<_>>()?),
            Event::MappingStart(..) => {
                let mut pairs = Vec::new();
                while let Some(key) = inner.next() {
                    pairs.push((key?, inner.next().unwrap_or(Ok(Self::Null))?));
                }
                Self::Map(pairs)
            }
            // An alias can make a small file stand for a huge one.
            Event::Alias(_) => bail!("it has an alias (`*name`); write the value out"),
            _ => return Ok(None),
        }))
    }

    /// A map's value. Anything else has none.
    pub(crate) fn get(&self, key: &str) -> &Self {
        let Self::Map(pairs) = self else {
            return &Self::Null;
        };
        let pair = pairs.iter().find(|(name, _)| name.text() == Some(key));
        pair.map_or(&Self::Null, |(_, value)| value)
    }

    /// A list's items. Anything else has none.
    pub(crate) fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A map's value that is true or false. One that is not there is false.
    pub(crate) fn flag(&self, key: &str) -> Result<bool> {
        let word = self.parsed::<String>(key, "true or false")?;
        let flag = word.map_or(Some(false), |word| word.to_ascii_lowercase().parse().ok());
        flag.with_context(|| format!("its `{key}` is not true or false"))
    }

    /// A map's value, where it has one, as a number or the like.
    pub(crate) fn parsed<T: FromStr>(&self, key: &str, expected: &str) -> Result<Option<T>> {
        let value = self.get(key);
        let parsed = value.text().and_then(|text| text.parse().ok());
        let is_legal = parsed.is_some() || *value == Self::Null;
        ensure!(is_legal, "its `{key}` is not {expected}");
        Ok(parsed)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[test]
    fn scalars_stay_as_they_are_written() {
        let yaml = Yaml::parse("---\na: 007\nb: |\n  1\n   2\nc: ~\nd: '~'\ne: [x]").unwrap();
        assert_eq!(
            ["a", "b", "c", "d"].map(|key| yaml.get(key).text()),
            [Some("007"), Some("1\n 2\n"), None, Some("~")]
        );
        assert!(Yaml::parse("a: True").unwrap().flag("a").unwrap() && yaml.flag("a").is_err());
        assert_eq!(*yaml.get("e"), Yaml::List(vec![Yaml::Text("x".into())]));
    }

    #[rstest]
    #[case("- ".repeat(100_000), "limit of 32 levels")]
    #[case(format!("{}{}", "[".repeat(40), "]".repeat(40)), "limit of 32 levels")]
    #[case("a: &a [1]\nb: *a".into(), "alias")]
    #[case("a: [".into(), "not valid YAML")]
    fn an_unfit_file_is_refused(#[case] text: String, #[case] cause: &str) {
        let error = Yaml::parse(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }

    #[test]
    fn any_quoted_text_comes_back() {
        let mut rng = fastrand::Rng::with_seed(10);
        for _ in 0..1000 {
            let text: String = (0..rng.usize(..8))
                .map(|_| {
                    rng.choice(['a', ' ', '"', '\\', '#', ':', '\n', '가', '~'])
                        .unwrap()
                })
                .collect();
            assert_eq!(
                Yaml::parse(&format!("title: {text:?}"))
                    .unwrap()
                    .get("title")
                    .text(),
                Some(&*text)
            );
            // As raw YAML it may be anything, but it must not panic or hang.
            let _ = Yaml::parse(&text);
        }
    }
}
