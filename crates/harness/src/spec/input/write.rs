//! Writes an edited input, and repairs on the way what the edit broke.
//!
//! | what no longer fits | the repair |
//! |---|---|
//! | a value, or a word's length | it moves to the nearest bound |
//! | the length of a list, a block or a word | it is cut, or its items repeat |
//! | `sorted`, `distinct` of one name | the items are sorted, and a repeat takes a free value |
//! | one total | one number changes |
//!
//! The result is read back, so an input with any other rule broken is never given out.

use std::collections::HashSet;

use super::value::{Entry, Input, Item};
use crate::spec::model::{self, Block, Count, Field, Form, Kind, Node, Order, Rule, Slot};

struct Writer<'a> {
    input: &'a Input<'a>,
    out: Vec<u8>,
    max_bytes: usize,
    /// The entry that comes next. `None` in an item of a list that had none, whose values are the simplest.
    cursor: Option<usize>,
    /// By slot.
    values: Vec<i128>,
    taken: Vec<Option<Taken>>,
}

/// The values that a distinct name has so far.
struct Taken {
    values: HashSet<i128>,
    /// No value below this is free.
    lowest: i128,
}

impl Input<'_> {
    /// `None` if it cannot be made to fit the spec, within so many bytes.
    pub(crate) fn written(&self, max_bytes: usize) -> Option<Vec<u8>> {
        let spec = self.spec;
        let mut writer = Writer {
            input: self,
            out: Vec::new(),
            max_bytes,
            cursor: Some(0),
            values: vec![0; spec.fields.len()],
            taken: spec.fields.iter().map(|_| None).collect(),
        };
        writer.nodes(&spec.nodes)?;
        let mut out = writer.out;
        let Err(misfit) = spec.read(&out) else {
            return Some(out);
        };
        let (end, change) = misfit.remedy?;
        let start = end - out[..end].rsplit(u8::is_ascii_whitespace).next()?.len();
        let number = super::integer(&out[start..end])?.checked_add(change)?;
        out.splice(start..end, number.to_string().into_bytes());
        spec.read(&out).is_ok().then_some(out)
    }
}

impl<'a> Writer<'a> {
    fn next(&mut self) -> Option<Entry> {
        let cursor = self.cursor.as_mut()?;
        *cursor += 1;
        self.input.entries.get(*cursor - 1).copied()
    }

    fn field(&self, slot: Slot) -> &'a Field {
        &self.input.spec.fields[slot]
    }

    fn nodes(&mut self, nodes: &[Node]) -> Option<()> {
        nodes.iter().try_for_each(|node| match node {
            Node::Line(forms) => match (forms.len() > 1).then(|| self.next()) {
                Some(Some(Entry::Form(index))) => self.form(&forms[index]),
                _ => self.form(&forms[0]),
            },
            Node::Block(block) => self.block(block),
        })
    }

    fn form(&mut self, form: &Form) -> Option<()> {
        for item in &form.items {
            match *item {
                model::Item::Literal(ref text) => self.push(text.as_bytes())?,
                model::Item::Field(slot) => match &self.field(slot).list {
                    Some(list) => self.list(&list.count, &[(slot, list.order)], |writer| {
                        writer.token(slot)
                    })?,
                    None => self.token(slot)?,
                },
            }
        }
        self.out.pop_if(|last| *last == b' ');
        self.out.push(b'\n');
        Some(())
    }

    fn block(&mut self, block: &Block) -> Option<()> {
        let orders = block.rules.iter().filter_map(|rule| match rule {
            Rule::Sorted(slot) => Some((*slot, block.order(*slot))),
            Rule::Distinct(slots) => Some((slots[0], block.order(slots[0]))),
            _ => None,
        });
        self.list(&block.count, &Vec::from_iter(orders), |writer| {
            writer.nodes(&block.nodes)
        })
    }

    fn list(
        &mut self,
        count: &Count,
        orders: &[(Slot, Order)],
        mut write_item: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let input = self.input;
        match *count {
            Count::Stated(_) => {}
            Count::Numbered(slot) => {
                self.values[slot] = self.field(slot).low.value(&self.values)?
            }
            Count::Unstated(slot) => self.token(slot)?,
        }
        let len = count.expr(&input.spec.fields).value(&self.values)?;
        let len = usize::try_from(len)
            .ok()
            .filter(|&len| len <= self.max_bytes)?;
        let list = match self.next() {
            Some(Entry::List(id)) => Some(&input.lists[id]),
            _ => None,
        };
        let items = list.iter().flat_map(|list| list.items.iter().cycle());
        let mut items = Vec::from_iter(items.take(len));
        for &(slot, order) in orders {
            self.taken[slot] = order.is_distinct.then(|| Taken {
                values: HashSet::new(),
                lowest: i128::MIN,
            });
            let key = |item: &&Item| {
                let token = input.tokens[item.tokens.clone()]
                    .iter()
                    .find(|token| token.slot == slot)?;
                Some((&token.letters, token.value))
            };
            if order.is_sorted {
                items.sort_by_key(key);
            }
        }
        for index in 0..len {
            self.cursor = items.get(index).map(|item| item.entry);
            write_item(self)?;
            count.row_number().inspect(|&slot| self.values[slot] += 1);
        }
        self.cursor = list.map(|list| list.end);
        (self.out.len() <= self.max_bytes).then_some(())
    }

    fn token(&mut self, slot: Slot) -> Option<()> {
        let field = self.field(slot);
        let token = match self.next() {
            Some(Entry::Token(id)) => Some(&self.input.tokens[id]),
            _ => None,
        };
        let (low, high) = (
            field.low.value(&self.values)?,
            field.high.value(&self.values)?,
        );
        let mut value = token.map_or(0, |token| token.value).min(high).max(low);
        match (&field.kind, &mut self.taken[slot]) {
            (Kind::Integer, Some(taken)) => value = taken.take(value, (low, high)),
            (Kind::OneOfIntegers(all), _) => {
                value = *all.iter().min_by_key(|one| one.abs_diff(value))?
            }
            _ => {}
        }
        self.values[slot] = value;
        match &field.kind {
            Kind::Unwritten => Some(()),
            Kind::OneOfWords(words) => self.push(words[value as usize].as_bytes()),
            Kind::Word(all) => {
                let len = usize::try_from(value)
                    .ok()
                    .filter(|&len| len <= self.max_bytes)?;
                let own = token
                    .map(|token| &token.letters[..])
                    .filter(|own| !own.is_empty());
                let letters = own.unwrap_or(&all[..1]).iter().copied().cycle();
                self.push(&Vec::from_iter(letters.take(len)))
            }
            Kind::Integer | Kind::OneOfIntegers(_) => self.push(value.to_string().as_bytes()),
        }
    }

    /// Each token is followed by a space, and the line's last becomes its end.
    fn push(&mut self, token: &[u8]) -> Option<()> {
        self.out.extend_from_slice(token);
        self.out.push(b' ');
        (self.out.len() <= self.max_bytes).then_some(())
    }
}

impl Taken {
    /// That value or a neighbour, if one is free, and else the lowest that is.
    fn take(&mut self, wish: i128, (low, high): (i128, i128)) -> i128 {
        let mut near = [wish, wish + 1, wish - 1]
            .into_iter()
            .filter(|near| (low..=high).contains(near));
        near.find(|&near| self.values.insert(near))
            .unwrap_or_else(|| {
                self.lowest = self.lowest.max(low);
                while !self.values.insert(self.lowest) {
                    self.lowest += 1;
                }
                self.lowest
            })
    }
}
