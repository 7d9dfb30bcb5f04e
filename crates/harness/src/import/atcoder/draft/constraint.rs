//! One constraint: without its "for each i", it is a formula or a sentence.

use super::plan::Plan;
use super::tex::{self, Token};

/// No real one is longer, and the work grows faster than this does.
const MAX_BYTES: usize = 400;

/// Which constraints are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    Sentences,
    All,
}

impl Plan {
    /// The plan changes only if all of the constraint is understood.
    pub(super) fn take_in(&mut self, constraint: &str, pass: Pass) -> bool {
        let mut tried = self.clone();
        let mut sentences = constraint.split(". ");
        let is_understood = constraint.len() <= MAX_BYTES
            && sentences.all(|sentence| tried.take_in_sentence(sentence, pass).is_some());
        if is_understood {
            *self = tried;
        }
        is_understood
    }

    fn take_in_sentence(&mut self, sentence: &str, pass: Pass) -> Option<()> {
        let lead = ["In other words, ", "That is, "]
            .into_iter()
            .find_map(|lead| sentence.strip_prefix(lead));
        let sentence = without_quantifiers(lead.unwrap_or(sentence).trim_end_matches(['.', '。']));
        let outside = String::from_iter(sentence.split('$').step_by(2)).replace(" and ", "");
        let mut words = outside.split(|letter: char| !letter.is_alphabetic());
        if outside.contains('`') || words.any(|word| word.len() > 1) {
            return self.understand(&sentence);
        }
        let mut formulas = sentence.split(" and ");
        match pass {
            Pass::Sentences => None,
            Pass::All => formulas.try_for_each(|formula| self.relate(&tex::tokens(formula))),
        }
    }
}

/// Drops "for each i" and the like. Said of every row, a rule is only stricter.
fn without_quantifiers(sentence: &str) -> String {
    let is_quantifier = |text: &str| {
        let tokens = tex::tokens(text);
        let is_index = |symbol: &tex::Symbol| {
            symbol.index.is_empty() && ["i", "j", "k", "l"].contains(&&*symbol.base)
        };
        let words = "for For all each every any if If when where such that with and then integer integers pair of distinct satisfying";
        let is_plain = |symbol: &tex::Symbol| {
            symbol.base.len() == 1 || words.split(' ').any(|word| word == symbol.base)
        };
        let is_count = |pair: &[Token]| !matches!(pair, [Token::Symbol(symbol), Token::Sign('=' | '≠' | '<' | '≤' | '>')] if !symbol.index.is_empty());
        tex::symbols(&tokens).any(is_index)
            && tex::symbols(&tokens).all(is_plain)
            && tokens.windows(2).all(is_count)
            && !text.contains('`')
    };
    let mut sentence = sentence.trim();
    if let Some((condition, rest)) = sentence.split_once('⇒')
        && is_quantifier(condition)
    {
        return without_quantifiers(&format!("${rest}"));
    }
    for start in ["If ", "For "] {
        let mut ends = sentence
            .match_indices([','])
            .map(|(at, _)| at)
            .filter(|&at| sentence[..at].matches('$').count().is_multiple_of(2));
        if let Some(end) =
            ends.rfind(|&end| sentence.starts_with(start) && is_quantifier(&sentence[..end]))
        {
            sentence = sentence[end + 1..].trim_start().trim_start_matches("then ");
        }
    }
    let starts = [" for ", " if ", " when ", "("]
        .into_iter()
        .flat_map(|start| sentence.match_indices(start))
        .map(|(at, _)| at);
    let is_closed = |text: &str| text.matches('(').count() == text.matches(')').count();
    let is_apart = |&at: &usize| {
        !sentence[..at]
            .trim_end_matches(['$', ' '])
            .ends_with(['≠', '=', '≤', '<', '*', 'n', 'x'])
            || !sentence[at..].starts_with('(')
    };
    let end = starts
        .filter(is_apart)
        .filter(|&at| at > 1 && is_closed(&sentence[at..]) && is_quantifier(&sentence[at..]))
        .min();
    let kept = sentence[..end.unwrap_or(sentence.len())].trim_end_matches([',', ' ']);
    kept.to_owned()
        + if kept.matches('$').count() % 2 == 1 {
            "$"
        } else {
            ""
        }
}
