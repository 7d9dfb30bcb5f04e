//! One constraint: without its remarks and its "for each i", it is formulas or sentences.

use super::plan::Plan;
use super::term;
use super::token::{self, COMPARISONS, Token, has};
use super::{MAX_BYTES, need};

const QUANTIFIER_WORDS: &str = "for in all each every any if when where such that with and the a integer integers pair of distinct satisfying \
    query queries event events operation operations test case cases";
const SCOPE_WORDS: &str = "for in all each every any the a of and or , type types kind form format query queries event events operation operations";
const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];
const LEADS: [&str; 3] = ["that is", "in other words", "it is guaranteed that"];

impl Plan<'_> {
    /// The plan may be changed in part even if it gives `None`.
    pub(super) fn take_in(&mut self, constraint: &str) -> Option<()> {
        need(constraint.len() <= MAX_BYTES)?;
        if says_only_integers(constraint) || is_about_output(constraint) {
            return Some(());
        }
        let tokens = self.without_remarks(&token::tokens(constraint));
        for sentence in term::split(term::trimmed(&tokens), ". ;") {
            let rest = LEADS.into_iter().find_map(|lead| after(sentence, lead));
            let (sentence, forms) = without_scope(term::trimmed(rest.unwrap_or(sentence)));
            let before = self.facts.clone();
            let taken = self.take_in_sentence(self.without_quantifiers(sentence));
            if !forms.is_empty() {
                let variables = &self.format.variables;
                let is_in_scope = |slot: usize| {
                    variables[slot]
                        .form
                        .is_some_and(|form| forms.contains(&form))
                };
                for (slot, facts) in before
                    .into_iter()
                    .enumerate()
                    .filter(|(slot, _)| !is_in_scope(*slot))
                {
                    // Its row cannot hold a rule for one form alone.
                    need(
                        variables[slot].form.is_some()
                            || facts.conditions == self.facts[slot].conditions
                                && facts.rules == self.facts[slot].rules,
                    )?;
                    self.facts[slot] = facts;
                }
                need((0..variables.len()).any(is_in_scope))?;
            }
            taken?;
        }
        Some(())
    }

    fn take_in_sentence(&mut self, sentence: &[Token]) -> Option<()> {
        let is_prose =
            |token: &Token| matches!(token, Token::Word(_)) && !token.is("and or either");
        match sentence.iter().any(is_prose) {
            true => self.understand(sentence),
            false => self.relate_all(sentence),
        }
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

    /// A rule for "each i" is one for every row.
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
        (picks
            || has(
                tokens,
                "query queries event events operation operations test",
            ))
            && tokens.iter().all(is_plain)
            && term::split(tokens, ", and").into_iter().all(is_range)
    }
}

/// Takes "for queries of type 2" from either end, and gives the numbers of the forms that it names.
fn without_scope(tokens: &[Token]) -> (&[Token], Vec<i128>) {
    let form = |token: &Token| match token {
        Token::Number(number) => Some(*number),
        Token::Code(code) => code.parse().ok(),
        _ => Some((1..).zip(ORDINALS).find(|(_, word)| token.is(word))?.0),
    };
    let is_scope = |(scope, _): &(&[Token], _)| {
        scope.first().is_some_and(|first| first.is("for in"))
            && has(scope, "type types kind form format")
            && scope
                .iter()
                .all(|token| token.is(SCOPE_WORDS) || form(token).is_some())
    };
    let leads = term::cuts(tokens, ",")
        .into_iter()
        .rev()
        .map(|at| tokens.split_at(at));
    let tails = term::cuts(tokens, "for in")
        .into_iter()
        .map(|at| (&tokens[at..], &tokens[..at]));
    match leads.chain(tails).find(is_scope) {
        Some((scope, rest)) => (term::trimmed(rest), scope.iter().filter_map(form).collect()),
        None => (tokens, Vec::new()),
    }
}

/// A page may have the wrong heading over its output's section.
fn is_about_output(sentence: &str) -> bool {
    let starts = ["Print ", "Output ", "Your output ", "Your answer "];
    starts.iter().any(|start| sentence.starts_with(start))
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
