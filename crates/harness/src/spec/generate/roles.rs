//! What each name does in an input: whether it counts something, bounds something, or is just a value.

use super::implied::SharedSum;
use crate::spec::model::*;

#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    /// It decides how much input there is. This is the bound that makes the input largest.
    pub(crate) count: Option<Side>,
    /// It counts rows that may be few and long, or many and short.
    pub(crate) rows: Option<Rows>,
    /// It bounds a name on a later line, and so decides how many values that can have.
    pub(crate) is_limit: bool,
    /// It stands in one of several forms of a line.
    pub(crate) is_optional: bool,
    /// It is one end of a span, such as `L` or `R`.
    pub(crate) end: Option<Side>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rows {
    /// Each has several lines and counts of its own, and their number does nothing else.
    Tests,
    /// Each has a count that is in a sum, and their number does nothing else.
    Lines,
    Other,
}

/// By slot.
pub(crate) fn find(nodes: &[Node], fields: &[Field], sums: &[SharedSum]) -> Vec<Usage> {
    let mut roles = vec![Usage::default(); fields.len()];
    let blocks = crate::spec::blocks(nodes);
    let graphs = Vec::from_iter(blocks.iter().flat_map(|block| block.graphs()));
    let counts = counts(nodes, fields);
    let vertices = graphs.iter().map(|(_, [_, v])| &fields[*v].high);
    for count in counts.iter().chain(vertices) {
        note_count(&mut roles, count);
    }
    // What bounds a count is one too.
    for (slot, field) in fields.iter().enumerate().rev() {
        if field.is_word() || roles[slot].count == Some(Side::High) {
            roles[slot].count = Some(Side::High);
            note_count(&mut roles, &field.high);
        }
    }

    let mut uses = vec![0; fields.len()];
    let written = fields.iter().filter(|field| field.kind != Kind::Unwritten);
    let users = counts.iter().chain(written.map(|field| &field.high));
    users.flat_map(Expr::slots).for_each(|slot| uses[slot] += 1);
    let is_count = |slot: Slot| roles[slot].count.is_some();
    let mut rows = Vec::new();
    for sum in sums {
        let has_count = sum.each.slots().into_iter().any(is_count);
        rows.push((
            sum.rows.slots(),
            if has_count { Rows::Lines } else { Rows::Other },
        ));
    }
    for (block, count) in blocks.iter().zip(&counts) {
        if block.nodes.len() > 1 && crate::spec::slots_of(block, fields).any(is_count) {
            rows.push((count.slots(), Rows::Tests));
        }
    }
    for (slots, kind) in rows {
        for slot in slots {
            roles[slot].rows = Some(if uses[slot] == 1 { kind } else { Rows::Other });
        }
    }

    let mut spans = Vec::new();
    for node in blocks.iter().flat_map(|block| &block.nodes).chain(nodes) {
        let Node::Line(forms) = node else { continue };
        for form in forms {
            spans.extend(form.condition.iter().flat_map(ordered_pairs));
            for slot in form.slots() {
                roles[slot].is_optional = forms.len() > 1;
                let Field { low, high, .. } = &fields[slot];
                spans.extend(low.base().map(|low| [low, slot]));
                for other in high.slots() {
                    let is_beside = form.slots().any(|own| own == other);
                    roles[other].is_limit |= !is_beside;
                    spans.extend((is_beside && high.base().is_some()).then_some([slot, other]));
                }
            }
        }
    }
    for span in spans {
        let is_single =
            |slot: Slot| fields[slot].kind == Kind::Integer && fields[slot].list.is_none();
        let is_value = |slot: Slot| is_single(slot) && roles[slot].count.is_none();
        if span.into_iter().all(is_value) && graphs.iter().all(|graph| graph.1 != span) {
            // In `A <= B <= C`, it is A and C that are far apart.
            roles[span[0]].end.get_or_insert(Side::Low);
            roles[span[1]].end = Some(Side::High);
        }
    }
    roles
}

/// The number of rows of each block, and then of items of each list.
pub(super) fn counts(nodes: &[Node], fields: &[Field]) -> Vec<Expr> {
    let lists = fields.iter().flat_map(|field| &field.list);
    let counts = crate::spec::blocks(nodes)
        .into_iter()
        .map(|block| &block.count);
    let counts = counts.chain(lists.map(|list| &list.count));
    counts
        .map(|count| count.expr(fields).into_owned())
        .collect()
}

fn note_count(roles: &mut [Usage], count: &Expr) {
    let mut note = |slot: Slot, side| roles[slot].count = roles[slot].count.max(Some(side));
    count.each_slot(Side::High, &mut note);
}

/// The `L < R` and `L <= R` that a condition has, the lesser first.
fn ordered_pairs(condition: &Expr) -> Vec<[Slot; 2]> {
    match condition {
        Expr::Binary(Op::And, sides) => sides.iter().flat_map(ordered_pairs).collect(),
        Expr::Binary(Op::Less | Op::AtMost, sides) => {
            Vec::from_iter(sides[0].base().zip(sides[1].base()).map(Into::into))
        }
        _ => Vec::new(),
    }
}
