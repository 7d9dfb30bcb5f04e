//! The blocks that show an input's format: `A_1 … A_N` is a row, and lines around a `⋮` repeat.

use super::tex::{self, Symbol, Token};

/// How many lines one repeated entry may have.
const MAX_PERIOD: usize = 3;

#[derive(Clone)]
pub(super) enum Part {
    Literal(String),
    Single(Symbol),
    Row(Symbol, Count),
}

/// The last index, and what is added to it.
#[derive(Clone)]
pub(super) struct Count {
    pub(super) last: Vec<Token>,
    pub(super) offset: i128,
}

pub(super) enum Entry {
    /// In any of these forms.
    Line(Vec<Vec<Part>>),
    Repeat(Count, Vec<Entry>),
}

/// The first block is the whole input. Any others show its tests, or the forms of its queries.
pub(super) fn entries(blocks: &[String]) -> Option<Vec<Entry>> {
    let (first, mut others) = blocks.split_first()?;
    let entries = parse(first, &mut others)?;
    others.is_empty().then_some(entries)
}

fn lines(block: &str) -> Vec<Vec<Token>> {
    block
        .lines()
        .map(tex::tokens)
        .filter(|tokens| !tokens.is_empty())
        .collect()
}

fn parse(block: &str, others: &mut &[String]) -> Option<Vec<Entry>> {
    let is_dots = |tokens: &[Token]| {
        tokens
            .iter()
            .all(|token| matches!(token, Token::Sign('…' | ':' | '.' | '：')))
    };
    let mut lines = lines(block);
    lines.dedup_by(|a, b| is_dots(a) && is_dots(b));
    let mut runs = lines.split(|line| is_dots(line)).map(|run| {
        run.iter()
            .map(|line| parts(line))
            .collect::<Option<Vec<_>>>()
    });
    let mut entries = Vec::new();
    let mut before = runs.next()??;
    for after in runs {
        let mut after = after?;
        let is_alike = |a: &[Vec<Part>], b: &[Vec<Part>]| {
            a.iter()
                .map(|line| shape(line))
                .eq(b.iter().map(|line| shape(line)))
        };
        let period = (1..=MAX_PERIOD.min(before.len()).min(after.len()))
            .find(|&period| is_alike(&before[before.len() - period..], &after[..period]))?;
        let mut first = before.split_off(before.len() - period);
        while before.len() >= period && is_alike(&before[before.len() - period..], &first) {
            first = before.split_off(before.len() - period);
        }
        let mut last = Vec::new();
        while after.len() >= period && is_alike(&after[..period], &first) {
            last = after.drain(..period).collect();
        }
        let count = count(symbol(&first[0][0])?, symbol(&last[0][0])?)?;
        entries.extend(before.into_iter().map(|line| Entry::Line(vec![line])));
        entries.push(Entry::Repeat(count, body(first, others)?));
        before = after;
    }
    entries.extend(before.into_iter().map(|line| Entry::Line(vec![line])));
    Some(entries)
}

/// A line such as `query_1` or `case_1` stands for what later blocks show.
fn body(lines: Vec<Vec<Part>>, others: &mut &[String]) -> Option<Vec<Entry>> {
    let name = match &lines[..] {
        [line] if line.len() == 1 && !others.is_empty() => symbol(&line[0])?.base.to_lowercase(),
        _ => String::new(),
    };
    if name.starts_with("case") || name.starts_with("test") {
        let block = others.split_off_first()?;
        return parse(block, others);
    } else if name.len() < "query".len() {
        return Some(
            lines
                .into_iter()
                .map(|line| Entry::Line(vec![line]))
                .collect(),
        );
    }
    let forms = std::mem::take(others)
        .iter()
        .flat_map(|block| self::lines(block))
        .map(|line| parts(&line));
    let forms = forms.collect::<Option<Vec<_>>>()?;
    (forms.len() == 1 || forms.iter().all(|form| matches!(form[0], Part::Literal(_))))
        .then(|| vec![Entry::Line(forms)])
}

fn symbol(part: &Part) -> Option<&Symbol> {
    match part {
        Part::Single(symbol) | Part::Row(symbol, _) => Some(symbol),
        Part::Literal(_) => None,
    }
}

/// Equal for two lines that differ only in which item they are.
fn shape(line: &[Part]) -> Vec<String> {
    let of_token = |token: &Token| match token {
        Token::Symbol(symbol) => symbol.base.clone(),
        other => format!("{other:?}"),
    };
    let of_part = |part: &Part| match part {
        Part::Literal(text) => text.clone(),
        Part::Single(symbol) => symbol.base.clone(),
        Part::Row(symbol, count) => format!(
            "{} {} {}",
            symbol.base,
            String::from_iter(count.last.iter().map(of_token)),
            count.offset
        ),
    };
    line.iter().map(of_part).collect()
}

fn parts(line: &[Token]) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    let mut tokens = line.iter().peekable();
    while let Some(token) = tokens.next() {
        let part = match token {
            Token::Number(number) => Part::Literal(number.clone()),
            Token::Symbol(symbol) => Part::Single(symbol.clone()),
            Token::Sign('…') => {
                let Some(Part::Single(mut first)) = parts.pop() else {
                    return None;
                };
                while let Some(Part::Single(earlier)) = parts.pop_if(
                    |part| matches!(part, Part::Single(symbol) if symbol.base == first.base),
                ) {
                    first = earlier;
                }
                let is_item = |token: &&Token| matches!(token, Token::Symbol(symbol) if symbol.base == first.base);
                let Token::Symbol(last) = std::iter::from_fn(|| tokens.next_if(is_item)).last()?
                else {
                    return None;
                };
                let count = count(&first, last)?;
                Part::Row(first, count)
            }
            Token::Sign(_) => return None,
        };
        parts.push(part);
    }
    Some(parts)
}

/// From the one index in which the two differ.
fn count(first: &Symbol, last: &Symbol) -> Option<Count> {
    // Old pages write `a_{11}` and `a_{HW}`.
    let is_packed =
        matches!(first.index.as_bytes(), [start, b'0' | b'1'] if start.is_ascii_alphanumeric());
    let [firsts, lasts] = [first, last].map(|symbol| match is_packed {
        true => Vec::from_iter(symbol.index.chars().map(String::from)),
        false => Vec::from_iter(symbol.index.split(',').map(String::from)),
    });
    let mut differing = firsts
        .iter()
        .zip(&lasts)
        .filter(|(first, last)| first != last);
    let (first, last) = differing.next().filter(|_| firsts.len() == lasts.len())?;
    let offset = 1 - i128::from(first.parse::<u8>().ok()?);
    differing.next().is_none().then(|| Count {
        last: tex::tokens(last),
        offset,
    })
}
