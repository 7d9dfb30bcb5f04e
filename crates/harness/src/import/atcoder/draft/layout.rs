//! The dots in the blocks that show a format: `A_1 … A_N` is a list, and lines around a `⋮` repeat.

use super::need;
use super::term::{self, Term};
use super::token::{self, DOTS, Symbol, Token};

/// How many lines one row of a block may have.
const MAX_PERIOD: usize = 3;

#[derive(Clone)]
pub(super) enum Part {
    Literal(i128),
    Single(Symbol),
    List(Symbol, Span),
}

/// It is empty for a line of dots.
type Line = Vec<Part>;

/// The first and the last index.
#[derive(Clone)]
pub(super) struct Span {
    pub(super) first: i128,
    pub(super) last: Term,
}

pub(super) enum Shape {
    /// In any of these forms.
    Line(Vec<Vec<Part>>),
    Block(Repeated, Span, Vec<Shape>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Repeated {
    /// Lines like `u_1 v_1`, whose names are indexed by the row.
    Rows,
    /// Tests or queries, as a later block shows them.
    Cases,
}

/// The first block is the whole input. Any others show its tests, or the forms of its queries.
pub(super) fn shapes(blocks: &[String]) -> Option<Vec<Shape>> {
    let (first, mut others) = blocks.split_first()?;
    let mut shapes = parse(first, &mut others)?;
    // A count alone is followed by that many tests.
    if let ([count @ Token::Symbol(_)], [test, rest @ ..]) = (&token::formula(first)[..], others) {
        let (first, last) = (1, vec![count.clone()]);
        others = rest;
        let test = parse(test, &mut others)?;
        shapes.push(Shape::Block(Repeated::Cases, Span { first, last }, test));
    }
    others.is_empty().then_some(shapes)
}

fn lines(block: &str) -> impl Iterator<Item = &str> {
    (block.lines()).filter(|line| !token::formula(line).is_empty())
}

fn parse(block: &str, others: &mut &[String]) -> Option<Vec<Shape>> {
    let is_dots = |line: &str| token::formula(line).iter().all(|dot| dot.is("… : . ："));
    let line = |line| {
        if is_dots(line) {
            Some(Vec::new())
        } else {
            parts(line)
        }
    };
    let mut lines = Option::<Vec<_>>::from_iter(lines(block).map(line))?;
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    need(!lines.is_empty())?;
    rows(&lines, others).or_else(|| groups(&lines))
}

/// Groups of lines that have dots of their own, as where each starts with its number of rows.
fn groups(lines: &[Line]) -> Option<Vec<Shape>> {
    let is_like =
        |a: usize, b: usize| !lines[a].is_empty() && are_alike(&lines[a..=a], &lines[b..=b]);
    let (start, second) =
        (0..lines.len()).find_map(|a| Some((a, (a + 1..lines.len()).find(|&b| is_like(a, b))?)))?;
    let last = (second..lines.len()).rfind(|&at| is_like(start, at))?;
    let is_in_group =
        |&at: &usize| lines[at].is_empty() || (start..second).any(|own| is_like(own, at));
    let end = (second..lines.len()).take_while(is_in_group).last()? + 1;
    need(last < end && lines[last - 1].is_empty())?;
    let body = &lines[start..second - usize::from(lines[second - 1].is_empty())];
    let span = span(lines[start][0].symbol()?, lines[last][0].symbol()?)?.1;
    let mut shapes = rows(&lines[..start], &mut &[][..])?;
    shapes.push(Shape::Block(
        Repeated::Rows,
        span,
        rows(body, &mut &[][..])?,
    ));
    shapes.extend(rows(&lines[end..], &mut &[][..])?);
    Some(shapes)
}

fn rows(lines: &[Line], others: &mut &[String]) -> Option<Vec<Shape>> {
    let mut runs = lines.split(Vec::is_empty).map(<[_]>::to_vec);
    let plain = |lines: Vec<Vec<Part>>| lines.into_iter().map(|line| Shape::Line(vec![line]));
    let mut shapes = Vec::new();
    let mut before = runs.next()?;
    while let Some(mut after) = runs.next() {
        // Rows with several indices have dots for each.
        while after.iter().all(|line| {
            before.last().is_some_and(|last| {
                are_alike(std::slice::from_ref(line), std::slice::from_ref(last))
            })
        }) && let Some(next) = runs.next()
        {
            after = next;
        }
        let period = (1..=MAX_PERIOD.min(before.len()).min(after.len()))
            .find(|&period| are_alike(&before[before.len() - period..], &after[..period]))?;
        let mut first = before.split_off(before.len() - period);
        while before.len() >= period && are_alike(&before[before.len() - period..], &first) {
            first = before.split_off(before.len() - period);
        }
        let mut last = Vec::new();
        while after.len() >= period && are_alike(&after[..period], &first) {
            last = after.drain(..period).collect();
        }
        let name = first[0][0].symbol()?;
        let span = span(name, last[0][0].symbol()?)?.1;
        shapes.extend(plain(before));
        // A line such as `query_1` stands for what later blocks show.
        let stands_in = first.concat().len() == 1 && name.base.len() > 1 && !others.is_empty();
        shapes.push(match stands_in {
            true => Shape::Block(
                Repeated::Cases,
                span,
                case(&name.base.to_lowercase(), others)?,
            ),
            false => Shape::Block(Repeated::Rows, span, plain(first).collect()),
        });
        before = after;
    }
    shapes.extend(plain(before));
    Some(shapes)
}

fn case(name: &str, others: &mut &[String]) -> Option<Vec<Shape>> {
    if name.starts_with("case") || name.starts_with("test") {
        return parse(others.split_off_first()?, others);
    }
    let lines = std::mem::take(others).iter().flat_map(|block| lines(block));
    let forms = Option::<Vec<_>>::from_iter(lines.map(parts))?;
    let are_numbered = forms.iter().all(|form| matches!(form[0], Part::Literal(_)));
    (forms.len() == 1 || forms.len() > 1 && are_numbered).then(|| vec![Shape::Line(forms)])
}

impl Part {
    pub(super) fn symbol(&self) -> Option<&Symbol> {
        match self {
            Self::Single(symbol) | Self::List(symbol, _) => Some(symbol),
            Self::Literal(_) => None,
        }
    }
}

/// Whether the lines differ only in which row they are.
fn are_alike(ours: &[Vec<Part>], theirs: &[Vec<Part>]) -> bool {
    let is_alike = |pair: (&Part, &Part)| match pair {
        (Part::Literal(a), Part::Literal(b)) => a == b,
        (Part::Single(a), Part::Single(b)) => a.base == b.base,
        (Part::List(a, ours), Part::List(b, theirs)) => {
            let is_as_long =
                ours.first == theirs.first && term::run(&ours.last, &theirs.last).is_some();
            a.base == b.base && is_as_long
        }
        _ => false,
    };
    let mut lines = ours.iter().zip(theirs);
    lines.all(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(is_alike))
}

fn parts(line: &str) -> Option<Vec<Part>> {
    let mut tokens = token::formula(line);
    tokens.dedup_by(|a, b| *a == DOTS && *b == DOTS);
    // Items that touch, as in `c_1c_2c_3`, are a list even without dots.
    if !line.trim().contains(' ') && tokens.len() > 1 && !tokens.contains(&DOTS) {
        tokens.insert(1, DOTS);
    }
    let mut parts = Vec::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let part = match token {
            Token::Number(number) => Part::Literal(number),
            Token::Symbol(symbol) => Part::Single(symbol),
            Token::Sign('…') => {
                let base = parts.last().and_then(Part::symbol)?.base.clone();
                let is_earlier =
                    |part: &mut Part| matches!(part, Part::Single(item) if item.base == base);
                let is_later =
                    |token: &Token| matches!(token, Token::Symbol(item) if item.base == base);
                let first = std::iter::from_fn(|| parts.pop_if(is_earlier)).last()?;
                let last = std::iter::from_fn(|| tokens.next_if(is_later)).last()?;
                let (symbol, span) = span(first.symbol()?, term::symbol(&[last])?)?;
                Part::List(symbol, span)
            }
            _ => return None,
        };
        parts.push(part);
    }
    Some(parts)
}

fn span(first: &Symbol, last: &Symbol) -> Option<(Symbol, Span)> {
    let Some((symbol, [first, last])) = first.through(last) else {
        return span_of_several(first, last);
    };
    let (first, last) = (first.parse::<u8>().ok()?.into(), token::formula(&last));
    Some((symbol, Span { first, last }))
}

/// From `A_{1,1,1}` to `A_{1,H,W}` there are H * W.
fn span_of_several(first: &Symbol, last: &Symbol) -> Option<(Symbol, Span)> {
    need(first.base == last.base && first.indices.len() == last.indices.len())?;
    let (mut symbol, mut factors) = (first.clone(), Vec::new());
    for (own, last) in symbol
        .indices
        .iter_mut()
        .zip(&last.indices)
        .filter(|(own, last)| own != last)
    {
        need(std::mem::replace(own, "…".into()) == "1")?;
        factors.push(term::enclosed(&token::formula(last)));
    }
    let last = factors.join(&Token::Sign('*'));
    Some((symbol, Span { first: 1, last }))
}
