//! Cuts tokens into terms, with an eye to brackets and dots.

use super::token::{DOTS, Symbol, Token};
use super::{MAX_TERMS, need};

/// A formula with no comparison in it.
pub(super) type Term = Vec<Token>;

/// How many brackets it opens.
fn opened(token: &Token) -> i32 {
    i32::from(token.is("( ⦃")) - i32::from(token.is(") ⦄"))
}

/// Each token's place, and how many brackets are open after it.
fn depths(tokens: &[Token]) -> impl Iterator<Item = (usize, i32)> {
    let mut depth = 0;
    (0..tokens.len()).map(move |at| {
        depth += opened(&tokens[at]);
        (at, depth)
    })
}

/// Where the first token ends, or the brackets that it opens.
pub(super) fn group_end(tokens: &[Token]) -> Option<usize> {
    Some(depths(tokens).find(|&(_, depth)| depth == 0)?.0 + 1)
}

/// The places of these words or signs, outside all brackets.
pub(super) fn cuts(tokens: &[Token], all: &str) -> Vec<usize> {
    let cuts = depths(tokens).filter(|&(at, depth)| depth == 0 && tokens[at].is(all));
    cuts.map(|(at, _)| at).collect()
}

/// What stands between those places.
pub(super) fn split<'t>(tokens: &'t [Token], all: &str) -> Vec<&'t [Token]> {
    let mut start = 0;
    let ends = cuts(tokens, all).into_iter().chain([tokens.len()]);
    Vec::from_iter(ends.map(|end| &tokens[std::mem::replace(&mut start, end + 1)..end]))
}

/// Without the punctuation at its ends, which includes a bracket that has no partner.
pub(super) fn trimmed(tokens: &[Token]) -> &[Token] {
    let open: i32 = tokens.iter().map(opened).sum();
    match tokens {
        [first, rest @ ..] if first.is(", . : ; )") || open > 0 && first.is("(") => trimmed(rest),
        [rest @ .., last] if last.is(", . : ; 。 (") || open < 0 && last.is(")") => trimmed(rest),
        _ => tokens,
    }
}

/// What stands in the brackets, if they enclose all of it.
pub(super) fn inside(tokens: &[Token]) -> &[Token] {
    match tokens {
        [_, inside @ .., _] if group_end(tokens) == Some(tokens.len()) => inside,
        _ => tokens,
    }
}

pub(super) fn enclosed(term: &[Token]) -> Term {
    [&[Token::Sign('(')], term, &[Token::Sign(')')]].concat()
}

pub(super) fn length(term: &[Token]) -> Term {
    [&[Token::Sign('|')], term, &[Token::Sign('|')]].concat()
}

/// The terms between its commas. Outside a sum, dots are a term even where a comma is missing.
pub(super) fn members(tokens: &[Token]) -> Vec<&[Token]> {
    let mut members = Vec::new();
    for term in split(tokens, ",") {
        let is_sum = term.windows(2).any(|two| two == [Token::Sign('+'), DOTS]);
        let parts = if is_sum {
            vec![term]
        } else {
            split(term, "…")
        };
        members.extend(parts.into_iter().flat_map(|part| [&[DOTS], part]).skip(1));
    }
    members.retain(|member| !member.is_empty());
    members
}

/// The members, with one `A_…` for each run like `A_1, A_2, …, A_N`. There is at least one.
pub(super) fn terms(tokens: &[Token]) -> Option<Vec<Term>> {
    let mut members = members(tokens);
    let has_run = members.len() > 1 && members.contains(&&[DOTS][..]);
    members.retain(|member| !has_run || *member != [DOTS]);
    let runs = members.chunk_by(|a, b| has_run && run(a, b).is_some());
    let terms = Option::<Vec<_>>::from_iter(runs.map(|all| run(all[0], all[all.len() - 1])))?;
    need(!has_run || terms.len() < members.len())?;
    (1..=MAX_TERMS).contains(&terms.len()).then_some(terms)
}

/// The term that stands for these two and all between them.
pub(super) fn run(first: &[Token], last: &[Token]) -> Option<Term> {
    need(first.len() == last.len())?;
    Option::from_iter(first.iter().zip(last).map(|pair| match pair {
        (a, b) if a == b => Some(a.clone()),
        (Token::Symbol(a), Token::Symbol(b)) => Some(Token::Symbol(a.through(b)?.0)),
        _ => None,
    }))
}

/// The symbol that is all of the term.
pub(super) fn symbol(term: &[Token]) -> Option<&Symbol> {
    match term {
        [Token::Symbol(symbol)] => Some(symbol),
        _ => None,
    }
}

pub(super) fn symbols(tokens: &[Token]) -> Vec<&Symbol> {
    tokens.chunks(1).filter_map(symbol).collect()
}
