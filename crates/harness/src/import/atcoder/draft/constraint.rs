//! One constraint: without its remarks and its "for each i", it is formulas or sentences.

use super::plan::Plan;
use super::term;
use super::token::{self, COMPARISONS, Token, has};
use super::{MAX_BYTES, need};

const QUANTIFIER_WORDS: &str = "for in all each every any if when where such that with and the a integer integers pair of distinct satisfying \
    query queries test case cases";
const LEADS: [&str; 3] = ["that is", "in other words", "it is guaranteed that"];

impl Plan<'_> {
    /// The plan may be changed in part even if it gives `None`.
    pub(super) fn take_in(&mut self, constraint: &str) -> Option<()> {
        need(constraint.len() <= MAX_BYTES)?;
        if says_only_integers(constraint) {
            return Some(());
        }
        let tokens = self.without_remarks(&token::tokens(constraint));
        for sentence in term::split(term::trimmed(&tokens), ". ;") {
            let rest = LEADS.into_iter().find_map(|lead| after(sentence, lead));
            let sentence = self.without_quantifiers(term::trimmed(rest.unwrap_or(sentence)));
            let is_prose =
                |token: &Token| matches!(token, Token::Word(_)) && !token.is("and or either");
            match sentence.iter().any(is_prose) {
                true => self.understand(sentence)?,
                false => self.relate_all(sentence)?,
            }
        }
        Some(())
    }

    /// Drops what stands in parentheses or after "where", and adds no rule.
    fn without_remarks(&self, mut rest: &[Token]) -> Vec<Token> {
        let mut kept = Vec::new();
        while let Some(first) = rest.first() {
            let end = term::group_end(rest).filter(|_| first.is("("));
            let end = end.or(first.is("where").then_some(rest.len()));
            match end.filter(|&end| self.is_remark(term::trimmed(&rest[1..end]))) {
                Some(end) => rest = &rest[end..],
                None => kept.extend(rest.split_off_first().cloned()),
            }
        }
        kept
    }

    fn is_remark(&self, tokens: &[Token]) -> bool {
        const LENGTH_WORDS: &str =
            "| , is are denotes the length lengths of a string and respectively";
        let defines_bars =
            |token: &Token| token.is(LENGTH_WORDS) || matches!(token, Token::Symbol(_));
        match tokens {
            [Token::Sign('|'), ..] if has(tokens, "length lengths") => {
                tokens.iter().all(defines_bars)
            }
            // The same number in another spelling.
            [Token::Sign('='), rest @ ..] => term::symbols(rest).is_empty(),
            [only] => only.is("inclusive"),
            _ => after(tokens, "that is").is_some() || self.is_quantifier(tokens),
        }
    }

    /// Said of every row, a rule is only stricter.
    fn without_quantifiers<'t>(&self, mut tokens: &'t [Token]) -> &'t [Token] {
        const STARTS: &str = "for in if when";
        let is_lead = |&end: &usize| {
            (tokens[0].is(STARTS) || tokens[end].is("⇒")) && self.is_quantifier(&tokens[..end])
        };
        if let Some(end) = term::cuts(tokens, ", ⇒ then").into_iter().rfind(is_lead) {
            tokens = &tokens[end + 1..];
        }
        // An "if" at the end has lost its remark.
        let is_tail =
            |&start: &usize| start + 1 == tokens.len() || self.is_quantifier(&tokens[start..]);
        let end = term::cuts(tokens, STARTS).into_iter().find(is_tail);
        term::trimmed(&tokens[..end.unwrap_or(tokens.len())])
    }

    /// Such as `1 ≤ i < j ≤ N` or "for each query": it picks rows, and says nothing of their values.
    fn is_quantifier(&self, tokens: &[Token]) -> bool {
        let has_index = |part| {
            term::symbols(part)
                .iter()
                .any(|name| self.format.is_index(name))
        };
        let has_item = |part| {
            term::symbols(part)
                .iter()
                .any(|name| !name.indices.is_empty())
        };
        // An item may only be the count at the end, as in `j ≤ K_i`.
        let is_range = |part| match term::cuts(part, COMPARISONS).pop() {
            Some(last) => {
                has_index(part)
                    && !has_item(if part[last].is("≤ <") {
                        &part[..last]
                    } else {
                        part
                    })
            }
            None => true,
        };
        let is_plain = |token: &Token| token.is(QUANTIFIER_WORDS) || !token.is_text();
        let picks = has_index(tokens) && (has(tokens, COMPARISONS) || has(tokens, "for"));
        (picks || has(tokens, "query queries test"))
            && tokens.iter().all(is_plain)
            && term::split(tokens, ", and").into_iter().all(is_range)
    }
}

/// What follows these words, if the tokens start with them.
fn after<'t>(mut tokens: &'t [Token], words: &str) -> Option<&'t [Token]> {
    for word in words.split(' ') {
        need(tokens.split_off_first()?.is(word))?;
    }
    Some(tokens)
}

/// Such as 入力はすべて整数である, or the same of some variables.
fn says_only_integers(sentence: &str) -> bool {
    const KNOWN: &str =
        "入力 される 与えられる 値 すべて 全て 整数 である です は の で 。 、 ． , .";
    let words = String::from_iter(sentence.split('$').step_by(2));
    let rest = (KNOWN.split(' ')).fold(words.clone(), |rest, word| rest.replace(word, ""));
    words.contains("整数") && rest.trim().is_empty()
}
