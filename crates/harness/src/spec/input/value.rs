//! An input as a value: its tokens, and the lists that hold them. The reader builds it, edits change
//! it, and the writer turns it back into bytes.

use std::ops::Range;

use crate::spec::Spec;
use crate::spec::expr::{Bounds, Side};
use crate::spec::model::{Count, Slot};

/// An index into [`Input::tokens`].
pub(in crate::spec) type TokenId = usize;
/// An index into [`Input::lists`].
pub(in crate::spec) type ListId = usize;

#[derive(Clone)]
pub(crate) struct Input<'s> {
    pub(in crate::spec) spec: &'s Spec,
    pub(in crate::spec) tokens: Vec<Token>,
    pub(in crate::spec) lists: Vec<List>,
    /// In the order of reading. The entries of a list's items follow its own.
    pub(super) entries: Vec<Entry>,
    /// By slot: its last token so far. A row number has that of its upper bound.
    last: Vec<Option<TokenId>>,
}

#[derive(Clone, Copy)]
pub(super) enum Entry {
    Token(TokenId),
    /// Which of its forms a line has, where there are several.
    Form(usize),
    List(ListId),
}

#[derive(Clone)]
pub(in crate::spec) struct Token {
    pub(in crate::spec) slot: Slot,
    /// For a word, its length.
    pub(in crate::spec) value: i128,
    pub(in crate::spec) letters: Vec<u8>,
    /// As they were when it was read.
    pub(in crate::spec) bounds: Bounds,
    /// The `N` that is its upper bound, as for a vertex or for the length of a grid's row.
    pub(in crate::spec) limit: Option<TokenId>,
}

/// The items of a line's list, or the rows of a block.
#[derive(Clone)]
pub(in crate::spec) struct List {
    /// The tokens that its length depends on.
    pub(in crate::spec) counts: Vec<TokenId>,
    pub(in crate::spec) items: Vec<Item>,
    /// The ends of its edges, or its distinct values. When a vertex or a value goes, so do the items that have it.
    pub(in crate::spec) names: Vec<Slot>,
    /// With a row number, item and vertex go together, counted from this end. `I in 2..=N` has
    /// no item for vertex 1, so it is counted from the last.
    pub(in crate::spec) aligned: Option<Side>,
    /// The first entry after it.
    pub(super) end: usize,
}

#[derive(Clone)]
pub(in crate::spec) struct Item {
    pub(super) entry: usize,
    pub(in crate::spec) tokens: Range<TokenId>,
}

impl<'s> Input<'s> {
    pub(super) fn new(spec: &'s Spec) -> Self {
        Self {
            spec,
            tokens: Vec::new(),
            lists: Vec::new(),
            entries: Vec::new(),
            last: vec![None; spec.fields.len()],
        }
    }

    pub(super) fn add_token(&mut self, slot: Slot, value: i128, letters: &[u8], bounds: Bounds) {
        let field = &self.spec.fields[slot];
        let limit = field.high.base().and_then(|slot| self.last[slot]);
        if field.is_row_number() {
            self.last[slot] = limit;
            return;
        }
        self.last[slot] = Some(self.tokens.len());
        self.entries.push(Entry::Token(self.tokens.len()));
        let letters = if field.is_word() {
            letters.into()
        } else {
            Vec::new()
        };
        self.tokens.push(Token {
            slot,
            value,
            letters,
            bounds,
            limit,
        });
    }

    pub(super) fn open_list(&mut self, count: &Count, names: Vec<Slot>) -> ListId {
        let fields = &self.spec.fields;
        let slots = count.expr(fields).slots();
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
        self.entries.push(Entry::List(self.lists.len()));
        self.lists.push(List {
            counts: slots.iter().filter_map(|&slot| self.last[slot]).collect(),
            items: Vec::new(),
            names,
            aligned,
            end: self.entries.len(),
        });
        self.lists.len() - 1
    }

    /// Makes one item of all that was read since the list's last. `first` is the item's first token.
    pub(super) fn close_item(&mut self, id: ListId, count: &Count, first: TokenId) {
        let list = &mut self.lists[id];
        let entry = std::mem::replace(&mut list.end, self.entries.len());
        list.items.push(Item {
            entry,
            tokens: first..self.tokens.len(),
        });
        if let Count::Unstated(_) = count {
            self.tokens[list.counts[0]].value = list.items.len() as i128;
        }
    }

    pub(in crate::spec) fn is_count(&self, id: TokenId) -> bool {
        self.spec.roles[self.tokens[id].slot].count.is_some()
    }

    /// By slot.
    pub(in crate::spec) fn columns(&self) -> Vec<Vec<TokenId>> {
        let mut columns = vec![Vec::new(); self.spec.fields.len()];
        for (id, token) in self.tokens.iter().enumerate() {
            columns[token.slot].push(id);
        }
        columns
    }
}
