//! The values that a spec is made of, whether they are parsed or built. [`crate::spec::Spec::new`] checks them.

use std::borrow::Cow;

use super::expr::{Bounds, LARGEST};
pub(crate) use super::expr::{Expr, Op, Side};

/// A place in the table of fields. Slots rise in the order of the file, except that a list's row
/// number comes just before the list.
pub(crate) type Slot = usize;
/// From 1. Only messages use it.
pub(crate) type LineNumber = usize;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Node {
    /// One line of the input, in any of these forms.
    Line(Vec<Form>),
    Block(Block),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Form {
    pub(crate) line: LineNumber,
    pub(crate) items: Vec<Item>,
    pub(crate) condition: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Item {
    Literal(String),
    Field(Slot),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) line: LineNumber,
    pub(crate) kind: Kind,
    /// Inclusive bounds on its value.
    pub(crate) low: Expr,
    pub(crate) high: Expr,
    pub(crate) list: Option<List>,
    /// The rules that follow this list or word.
    pub(crate) totals: Vec<Total>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Integer,
    /// Its letters, rising. Its value is its length.
    Word(Vec<u8>),
    /// Rising. See [`Field::one_of`].
    OneOfIntegers(Vec<i128>),
    /// Rising. Its value is a place among them, and no bound may use it.
    OneOfWords(Vec<String>),
    /// A row number, or a count that the input does not state. The latter's name is empty.
    Unwritten,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct List {
    pub(crate) count: Count,
    pub(crate) order: Order,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Order {
    pub(crate) is_distinct: bool,
    pub(crate) is_sorted: bool,
}

/// How many rows or items there are. A slot here is of an unwritten field, which has the range.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Count {
    /// `N`
    Stated(Expr),
    /// `I in 2..=N`
    Numbered(Slot),
    /// `1..=100`, only for a block.
    Unstated(Slot),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Block {
    pub(crate) line: LineNumber,
    pub(crate) count: Count,
    pub(crate) nodes: Vec<Node>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) rules_line: LineNumber,
}

/// What holds across the rows of a block.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Rule {
    Distinct(Vec<Slot>),
    Sorted(Slot),
    Total(Total),
    Graph(Graph, [Slot; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Graph {
    Tree,
    Simple,
    Connected,
}

/// `sum(A) <= 2e5`, or `count(S, "#") == 1`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Total {
    pub(crate) term: Term,
    pub(crate) relation: Relation,
    pub(crate) bound: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    /// A formula of single values, or just the value of a list, which stands for all its items.
    Sum(Expr),
    /// A letter, in a word or in a list of words.
    Count(Slot, u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    AtMost,
    Exactly,
    AtLeast,
}

impl Field {
    /// A single value with no rule.
    pub(crate) fn new(name: &str, line: LineNumber, kind: Kind, low: Expr, high: Expr) -> Self {
        Self {
            name: name.into(),
            line,
            kind,
            low,
            high,
            list: None,
            totals: Vec::new(),
        }
    }

    /// One of these tokens. They are integers if each is one.
    pub(crate) fn one_of(name: &str, line: LineNumber, mut tokens: Vec<String>) -> Self {
        tokens.sort_unstable();
        tokens.dedup();
        let integer = |token: &String| crate::spec::input::integer(token.as_bytes());
        let (low, high, kind) = match Option::<Vec<_>>::from_iter(tokens.iter().map(integer)) {
            Some(mut all) if !all.is_empty() => {
                all.sort_unstable();
                (all[0], all[all.len() - 1], Kind::OneOfIntegers(all))
            }
            _ => (0, tokens.len() as i128 - 1, Kind::OneOfWords(tokens)),
        };
        Self::new(name, line, kind, Expr::Number(low), Expr::Number(high))
    }

    pub(crate) fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word(_))
    }

    pub(crate) fn is_row_number(&self) -> bool {
        self.kind == Kind::Unwritten && !self.name.is_empty()
    }

    /// The letters that `count` may count: a word's, or tokens that are each one letter.
    pub(crate) fn letters(&self) -> Cow<'_, [u8]> {
        match &self.kind {
            Kind::Word(letters) => letters.into(),
            Kind::OneOfWords(words) if words.iter().all(|word| word.len() == 1) => {
                words.concat().into_bytes().into()
            }
            _ => Cow::default(),
        }
    }
}

impl Count {
    pub(crate) fn expr(&self, fields: &[Field]) -> Cow<'_, Expr> {
        Cow::Owned(match *self {
            Self::Stated(ref count) => return Cow::Borrowed(count),
            Self::Unstated(slot) => Expr::Value(slot),
            Self::Numbered(slot) => {
                let Field { low, high, .. } = fields[slot].clone();
                let count = high.with(Op::Sub, low).with(Op::Add, Expr::Number(1));
                count.with(Op::Max, Expr::Number(0))
            }
        })
    }

    pub(crate) fn slot(&self) -> Option<Slot> {
        match *self {
            Self::Stated(_) => None,
            Self::Numbered(slot) | Self::Unstated(slot) => Some(slot),
        }
    }

    pub(crate) fn row_number(&self) -> Option<Slot> {
        self.slot().filter(|_| matches!(self, Self::Numbered(_)))
    }
}

impl Form {
    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.items.iter().filter_map(|item| match item {
            Item::Field(slot) => Some(*slot),
            Item::Literal(_) => None,
        })
    }
}

impl Block {
    pub(crate) fn totals(&self) -> impl Iterator<Item = &Total> {
        self.rules.iter().filter_map(|rule| match rule {
            Rule::Total(total) => Some(total),
            _ => None,
        })
    }

    pub(crate) fn graphs(&self) -> impl Iterator<Item = (Graph, [Slot; 2])> {
        self.rules.iter().filter_map(|rule| match *rule {
            Rule::Graph(graph, ends) => Some((graph, ends)),
            _ => None,
        })
    }

    /// What the rules say of just that name.
    pub(crate) fn order(&self, slot: Slot) -> Order {
        let is_alone = |rule: &Rule| matches!(rule, Rule::Distinct(slots) if *slots == [slot]);
        Order {
            is_distinct: self.rules.iter().any(is_alone),
            is_sorted: self.rules.contains(&Rule::Sorted(slot)),
        }
    }
}

impl Total {
    /// What all of `totals` allow that term to come to.
    pub(crate) fn allowed<'a>(
        term: &Term,
        totals: impl IntoIterator<Item = &'a Self>,
        values: &[i128],
    ) -> Bounds {
        let (mut low, mut high) = (-LARGEST, LARGEST);
        for total in totals.into_iter().filter(|total| total.term == *term) {
            let bound = total.bound.value(values);
            if total.relation != Relation::AtMost {
                low = low.max(bound.unwrap_or(LARGEST));
            }
            if total.relation != Relation::AtLeast {
                high = high.min(bound.unwrap_or(-LARGEST));
            }
        }
        (low, high)
    }
}
