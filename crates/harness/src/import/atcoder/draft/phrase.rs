//! A sentence as its words, its formulas, and the phrases that compare, such as "at most".

use super::term::{self, Term};
use super::token::{DOTS, Token};

/// Words that add nothing to a sentence's other words.
const FILLERS: &str = "a an the is are be each every all both of and or with only either that which whose where in it its has have \
    inclusive inclusively given input inputs value values number numbers integer integers english alphabet alphabets also \
    consisting consists consist composed following element elements pair pairs triples pairwise sequence sequences mutually \
    letter letters character characters case";
/// The longer of two that start alike comes first.
const COMPARISONS: [(&str, char); 5] = [
    (
        "at most|not exceed|not exceeding|not greater than|no more than|less than or equal to",
        '≤',
    ),
    ("at least|not less than|greater than or equal to", '≥'),
    ("less than", '<'),
    ("greater than", '>'),
    ("exactly|equal to|equals", '='),
];
const NUMBERS: [&str; 3] = ["one once", "two twice", "three"];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Phrase<'t> {
    Word(&'t str),
    Code(&'t str),
    Formula(&'t [Token]),
    /// A sign, and what stands on its right.
    Comparison(char, Term),
}

impl<'t> Phrase<'t> {
    /// Whether it is one of these words, which spaces part.
    pub(super) fn is(&self, words: &str) -> bool {
        matches!(self, Self::Word(word) if words.split(' ').any(|known| known == *word))
    }

    pub(super) fn is_filler(&self) -> bool {
        self.is(FILLERS)
    }

    pub(super) fn is_code(&self) -> bool {
        matches!(self, Self::Code(_))
    }

    pub(super) fn formula(&self) -> Option<&'t [Token]> {
        match self {
            Self::Formula(formula) => Some(formula),
            _ => None,
        }
    }
}

pub(super) fn has(phrases: &[Phrase], words: &str) -> bool {
    phrases.iter().any(|phrase| phrase.is(words))
}

/// Whether each of its words is a filler or one of these.
pub(super) fn keeps_to(phrases: &[Phrase], words: &str) -> bool {
    let is_known = |word: &Phrase| word.is_filler() || word.is(words);
    (phrases.iter()).all(|phrase| !matches!(phrase, Phrase::Word(_)) || is_known(phrase))
}

/// The terms that a subject lists. A formula before one of these `nouns` only counts them, as in "the N points".
pub(super) fn terms(subject: &[Phrase], nouns: &str) -> Option<Vec<Term>> {
    let mut formulas = Vec::new();
    for (at, phrase) in subject.iter().enumerate() {
        let is_count = subject.get(at + 1).is_some_and(|next| next.is(nouns));
        match phrase {
            // `(A_1, …, A_N)` is `A_…`.
            Phrase::Formula(run) if run.contains(&DOTS) => formulas.push(term::inside(run)),
            Phrase::Formula(formula) if !is_count => formulas.push(formula),
            Phrase::Formula(_) | Phrase::Word(_) => {}
            _ => return None,
        }
    }
    term::terms(&formulas.join(&Token::Sign(',')))
}

pub(super) fn phrases(tokens: &[Token]) -> Vec<Phrase<'_>> {
    let chunks = tokens.chunk_by(|a, b| !a.is_text() && !b.is_text());
    let mut phrases = Vec::from_iter(chunks.filter_map(|chunk| match term::trimmed(chunk) {
        [] => None,
        [Token::Word(word)] => Some(Phrase::Word(word)),
        [Token::Code(code)] => Some(Phrase::Code(code)),
        formula => Some(Phrase::Formula(formula)),
    }));
    for at in 0..phrases.len() {
        if let Some((found, len)) = phrases.get(at..).and_then(comparison) {
            phrases.splice(at..at + len, [found]);
        }
    }
    phrases
}

/// The comparison that the phrases start with, and how many of them it takes.
fn comparison<'t>(phrases: &[Phrase<'t>]) -> Option<(Phrase<'t>, usize)> {
    let (sign, len) = COMPARISONS.into_iter().find_map(|(all, sign)| {
        let fits = |words: &Vec<Phrase>| phrases.starts_with(words);
        let mut all = all
            .split('|')
            .map(|words| words.split(' ').map(Phrase::Word).collect());
        Some((sign, all.find(fits)?.len()))
    })?;
    let right = match phrases.get(len)? {
        Phrase::Formula(formula) => formula.to_vec(),
        word => vec![Token::Number(
            (1..).zip(NUMBERS).find(|(_, words)| word.is(words))?.0,
        )],
    };
    Some((Phrase::Comparison(sign, right), len + 1))
}
