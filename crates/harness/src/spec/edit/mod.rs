//! Makes smaller inputs from one that fits the spec. The reader notes where each token, item and
//! row is. An edit then lowers a count and removes as many items from every list of that length,
//! or moves values toward zero. It is offered only if its result still fits the spec.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::Spec;
use super::expr::{Bounds, Side};
use super::model::{Count, Kind, Slot};

/// How many counts and values are edited one by one. Once the input is small, that is all of them.
const MAX_COUNTS: usize = 32;
const MAX_VALUES: usize = 64;
const MAX_PIECES: usize = 64;

/// Bytes of the input.
type Span = Range<usize>;
/// An index into [`Outline::tokens`].
type TokenId = usize;

/// An input's tokens and lists, as the reader found them.
pub(super) struct Outline<'a> {
    spec: &'a Spec,
    tokens: Vec<Token>,
    lists: Vec<List>,
    /// By slot: its last token. A row number has that of its upper bound.
    last: Vec<Option<TokenId>>,
}

struct Token {
    slot: Slot,
    span: Span,
    /// For a word, its length.
    value: i128,
    /// The legal value that is nearest to zero.
    simplest: i128,
    /// The `N` that is its upper bound, as for a vertex or for the length of a grid's row.
    limit: Option<TokenId>,
}

/// The items of a line's list, or the rows of a block.
struct List {
    counts: Vec<TokenId>,
    items: Vec<Item>,
    /// Its items are edges, or distinct values. When a vertex or a value goes, so do those that have it.
    is_of_names: bool,
    /// With a row number, item and vertex go together, counted from this end. `I in 2..=N` has
    /// no item for vertex 1, so it is counted from the last.
    aligned: Option<Side>,
}

pub(super) struct Item {
    span: Span,
    /// An edge's ends, or the item itself.
    names: Vec<TokenId>,
}

impl Outline<'_> {
    pub(super) fn add_token(&mut self, slot: Slot, span: Span, value: i128, (low, high): Bounds) {
        let field = &self.spec.fields[slot];
        let simplest = match &field.kind {
            Kind::OneOfIntegers(all) => all.iter().copied().min_by_key(|one| one.abs()),
            _ => None,
        };
        let limit = field.high.base().and_then(|slot| self.last[slot]);
        if field.is_row_number() {
            self.last[slot] = limit;
            return;
        }
        self.last[slot] = Some(self.tokens.len());
        self.tokens.push(Token {
            slot,
            span,
            value,
            simplest: simplest.unwrap_or(0.clamp(low, high.max(low))),
            limit,
        });
    }

    pub(super) fn item(&self, span: Span, names: &[Slot]) -> Item {
        let names = names.iter().filter_map(|&slot| self.last[slot]).collect();
        Item { span, names }
    }

    pub(super) fn add_list(&mut self, count: &Count, items: Vec<Item>, is_of_names: bool) {
        let fields = &self.spec.fields;
        let slots = count.expr(fields).slots();
        let counts = Vec::from_iter(slots.iter().filter_map(|&slot| self.last[slot]));
        if let Count::Unstated(_) = count {
            self.tokens[counts[0]].value = items.len() as i128;
        }
        let starts_late = |number: Slot| self.spec.implied.ranges[number].0 > 1;
        let aligned = match slots
            .iter()
            .filter(|&&slot| fields[slot].is_row_number())
            .count()
        {
            0 if !count.row_number().is_some_and(starts_late) => None,
            numbers if numbers == slots.len() => Some(Side::Low),
            _ => Some(Side::High),
        };
        self.lists.push(List {
            counts,
            items,
            is_of_names,
            aligned,
        });
    }
}

enum Edit {
    /// Lowers a count or shortens a word, by the items at these places.
    Cut {
        count: TokenId,
        places: Range<usize>,
        renumbers: bool,
    },
    /// Moves values toward their simplest: all the way, or half for a `shift` of 1, a quarter for 2, and so on.
    Lower { tokens: Vec<TokenId>, shift: u32 },
    /// Fills a part of a word with the first of the letters that it may have.
    Blank { span: Span, letter: u8 },
}

/// The edits of one input, the largest first.
pub(crate) struct Edits<'a> {
    spec: &'a Spec,
    input: Vec<u8>,
    outline: Outline<'a>,
    edits: Vec<Edit>,
}

impl Spec {
    /// `None` if the input does not fit.
    pub(crate) fn edits(&self, input: &[u8]) -> Option<Edits<'_>> {
        let empty = Outline {
            spec: self,
            tokens: Vec::new(),
            lists: Vec::new(),
            last: vec![None; self.fields.len()],
        };
        let outline = self.read_into(input, Some(empty)).ok()??;
        let tokens = &outline.tokens;
        let is_count = |&id: &TokenId| self.roles[tokens[id].slot].count.is_some();
        let (counts, values): (Vec<_>, Vec<_>) = (0..tokens.len()).partition(is_count);
        let limits: HashSet<_> = values.iter().filter_map(|&id| tokens[id].limit).collect();

        let mut edits = Vec::new();
        for &count in counts.iter().take(MAX_COUNTS) {
            for places in pieces(tokens[count].value.try_into().unwrap_or(0)) {
                let ways = [false, true]
                    .into_iter()
                    .take(1 + usize::from(limits.contains(&count)));
                edits.extend(ways.map(|renumbers| Edit::Cut {
                    count,
                    places: places.clone(),
                    renumbers,
                }));
            }
        }
        let mut by_name = vec![Vec::new(); self.fields.len()];
        let mut by_value: BTreeMap<i128, Vec<TokenId>> = BTreeMap::new();
        for &id in &values {
            by_name[tokens[id].slot].push(id);
            by_value.entry(tokens[id].value).or_default().push(id);
        }
        let groups = by_name
            .into_iter()
            .chain(by_value.into_values().take(MAX_VALUES))
            .filter(|group| group.len() > 1);
        for group in groups.chain(values.iter().take(MAX_VALUES).map(|&id| vec![id])) {
            let farthest = group
                .iter()
                .map(|&id| tokens[id].value.abs_diff(tokens[id].simplest))
                .max();
            let shifts = farthest
                .and_then(u128::checked_ilog2)
                .map_or(0, |log| log + 1);
            // Each try on a long list is slow, so it gets only the largest steps.
            let shifts = if group.len() > MAX_VALUES {
                shifts.min(4)
            } else {
                shifts
            };
            edits.extend((0..shifts).map(|shift| Edit::Lower {
                tokens: group.clone(),
                shift,
            }));
        }
        for token in counts.iter().take(MAX_COUNTS).map(|&id| &tokens[id]) {
            for &letter in self.fields[token.slot].letters().iter().take(1) {
                let spans = pieces(token.span.len())
                    .map(|piece| token.span.start + piece.start..token.span.start + piece.end);
                edits.extend(spans.map(|span| Edit::Blank { span, letter }));
            }
        }
        Some(Edits {
            spec: self,
            input: input.into(),
            outline,
            edits,
        })
    }
}

/// All of `0..len`, then its halves, its quarters, and so on, the last piece first. A size that
/// would give more than [`MAX_PIECES`] gives only its last piece.
fn pieces(len: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors((len > 0).then_some(len), |&size| {
        (size > 1).then(|| size.div_ceil(2))
    });
    sizes.flat_map(move |size| {
        let ends = (1..=len).rev().step_by(size);
        let most = if len.div_ceil(size) <= MAX_PIECES {
            MAX_PIECES
        } else {
            1
        };
        ends.take(most)
            .map(move |end| end.saturating_sub(size)..end)
    })
}

/// Pieces of the input, each with what takes its place.
type Splices = Vec<(Span, Vec<u8>)>;

impl Edits<'_> {
    pub(crate) fn len(&self) -> usize {
        self.edits.len()
    }

    /// `None` if the result would not fit the spec.
    pub(crate) fn edited(&self, index: usize) -> Option<Vec<u8>> {
        let tokens = &self.outline.tokens;
        let mut splices = match &self.edits[index] {
            Edit::Cut {
                count,
                places,
                renumbers,
            } => self.cut(*count, places, *renumbers),
            Edit::Blank { span, letter } => vec![(span.clone(), vec![*letter; span.len()])],
            Edit::Lower { tokens: ids, shift } => {
                let lowered =
                    |Token {
                         value, simplest, ..
                     }: &Token| value - (value - simplest) / (1 << shift);
                ids.iter()
                    .map(|&id| self.set(id, lowered(&tokens[id])))
                    .collect()
            }
        };
        // A row may be removed and also have a value changed. Then the removal wins.
        splices.sort_by_key(|(span, new)| (span.start, std::cmp::Reverse(span.end), new.len()));
        let mut spliced = Vec::new();
        let mut at = 0;
        for (span, new) in splices {
            if span.start >= at {
                spliced.extend([&self.input[at..span.start], &new].concat());
                at = span.end;
            }
        }
        spliced.extend(&self.input[at..]);
        let tidy = |line: &[u8]| {
            let tokens = line
                .split(u8::is_ascii_whitespace)
                .filter(|token| !token.is_empty());
            [Vec::from_iter(tokens).join(&b' '), vec![b'\n']].concat()
        };
        let mut edited = Vec::from_iter(
            spliced
                .split_inclusive(|&byte| byte == b'\n')
                .flat_map(tidy),
        );
        // An edit breaks a rule such as `sum(A) == K`, so one number may change to meet it again.
        let Err(misfit) = self.spec.read(&edited) else {
            return Some(edited);
        };
        let (end, change) = misfit.remedy?;
        let start = end - edited[..end].rsplit(u8::is_ascii_whitespace).next()?.len();
        let number = crate::spec::input::integer(&edited[start..end])?.checked_add(change)?;
        edited.splice(start..end, number.to_string().into_bytes());
        self.spec.read(&edited).is_ok().then_some(edited)
    }

    fn set(&self, id: TokenId, value: i128) -> (Span, Vec<u8>) {
        let token = &self.outline.tokens[id];
        let text = match &self.spec.fields[token.slot].kind {
            Kind::OneOfWords(words) => words[value as usize].clone(),
            Kind::Unwritten => String::new(),
            _ => value.to_string(),
        };
        (token.span.clone(), text.into())
    }

    /// If it `renumbers`, the count is of things that other values point at, such as vertices. The
    /// values that point past the removed ones are lowered, so that they point at the same things.
    fn cut(&self, count: TokenId, places: &Range<usize>, renumbers: bool) -> Splices {
        let Outline { tokens, lists, .. } = &self.outline;
        let all = tokens[count].value as usize;
        // The items that go from a list of that length: as many from one of N - 1, and twice as many from one of 2N.
        let within = |len: usize| {
            let scale = (len.saturating_add(all / 2) / all).max(1);
            let end = len.min(places.end.saturating_mul(scale));
            end.saturating_sub(places.len().saturating_mul(scale))..end
        };
        let first = |token: &Token| self.spec.implied.ranges[token.slot].0.clamp(0, 1);
        let is_name = |token: &Token| {
            renumbers && token.limit == Some(count) && self.spec.roles[token.slot].count.is_none()
        };
        let is_gone = |&id: &TokenId| {
            is_name(&tokens[id])
                && usize::try_from(tokens[id].value - first(&tokens[id]))
                    .is_ok_and(|place| places.contains(&place))
        };

        let mut splices = Splices::new();
        for (id, token) in tokens.iter().enumerate() {
            let field = &self.spec.fields[token.slot];
            let is_as_long = token.limit == Some(count) && field.low == field.high;
            if field.is_word() && (id == count || is_as_long) {
                let letters = within(token.span.len());
                splices.push((
                    token.span.start + letters.start..token.span.start + letters.end,
                    Vec::new(),
                ));
            } else if id == count {
                splices.push(self.set(id, (all - places.len()) as i128));
            } else if is_name(token) && token.value - first(token) >= places.start as i128 {
                let place = (token.value - first(token) - places.len() as i128)
                    .max(places.start as i128 - 1);
                splices.push(self.set(id, place.max(0) + first(token)));
            }
        }
        for list in lists {
            let naming = Vec::from_iter(
                list.items
                    .iter()
                    .filter(|item| list.is_of_names && item.names.iter().any(is_gone)),
            );
            let gone = match list.counts[..] {
                [own] if own != count && !naming.is_empty() => {
                    splices.push(self.set(own, tokens[own].value - naming.len() as i128));
                    naming
                }
                _ if !naming.is_empty() => naming,
                _ if list.counts.contains(&count) => {
                    let len = list.items.len();
                    let gone = match list.aligned.filter(|_| len <= all) {
                        None => within(len),
                        Some(side) => {
                            let place =
                                |at: usize| at.saturating_sub(side.of((0, all - len))).min(len);
                            place(places.start)..place(places.end)
                        }
                    };
                    list.items[gone].iter().collect()
                }
                _ => continue,
            };
            splices.extend(gone.into_iter().map(|item| (item.span.clone(), Vec::new())));
        }
        splices
    }
}
