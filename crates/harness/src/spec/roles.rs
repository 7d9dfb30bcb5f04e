//! What each name does in an input: whether it counts something, bounds something, or is just a value.

use super::expr::Side;
use super::model::*;

#[derive(Clone, Copy, Default)]
pub(super) struct Role {
    /// It decides how much input there is, and there is the most at this end of its range.
    pub(super) count: Option<Side>,
    /// It counts rows that may be few and long, or many and short.
    pub(super) rows: Option<Rows>,
    /// It bounds a name on a later line, and so decides how many values that can have.
    pub(super) is_limit: bool,
    /// It stands in one of several forms of a line.
    pub(super) is_optional: bool,
    /// It is one end of a span, such as `L` or `R`.
    pub(super) end: Option<Side>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rows {
    /// Each has several lines and counts of its own, and their number does nothing else.
    Tests,
    /// The same, of one line each.
    Lines,
    Other,
}

/// The rows of a block or the items of a list, with a sum that they share.
pub(super) struct SharedSum {
    pub(super) rows: Expr,
    /// The least that one row adds.
    pub(super) each: Expr,
    pub(super) most: Expr,
}

/// The roles by slot, and the sums that have an upper bound.
pub(super) fn find(nodes: &[Node], fields: &[Field]) -> (Vec<Role>, Vec<SharedSum>) {
    let mut roles = vec![Role::default(); fields.len()];
    let blocks = super::blocks(nodes);
    let lists = || {
        fields
            .iter()
            .filter_map(|field| Some((field, field.list.as_ref()?)))
    };
    let rules = || blocks.iter().flat_map(|block| &block.rules);
    let graphs = Vec::from_iter(rules().filter_map(|rule| match rule {
        Rule::Graph(_, ends) => Some(*ends),
        _ => None,
    }));

    let counts = blocks
        .iter()
        .map(|block| &block.count)
        .chain(lists().map(|(_, list)| &list.count));
    let counts = Vec::from_iter(counts.map(|count| count.expr(fields)));
    let vertices = graphs.iter().map(|&[_, v]| &fields[v].high);
    let note = |roles: &mut [Role], count: &Expr, side| {
        count.each_slot(side, &mut |slot, side| {
            roles[slot].count = roles[slot].count.max(Some(side))
        })
    };
    for count in counts.iter().map(|count| &**count).chain(vertices) {
        note(&mut roles, count, Side::High);
    }
    // What bounds a count is one too.
    for (slot, field) in fields.iter().enumerate().rev() {
        if field.is_word() || roles[slot].count == Some(Side::High) {
            roles[slot].count = Some(Side::High);
            note(&mut roles, &field.high, Side::High);
        }
    }

    let mut uses = vec![0; fields.len()];
    let written = fields.iter().filter(|field| field.kind != Kind::Unwritten);
    let users = counts
        .iter()
        .map(|count| &**count)
        .chain(written.map(|field| &field.high));
    users.flat_map(Expr::slots).for_each(|slot| uses[slot] += 1);
    let mut sums = Vec::new();
    let mut note_rows = |count: &Count, totals: Vec<&Total>, kind, each: &dyn Fn(&Term) -> Expr| {
        let rows = count.expr(fields).into_owned();
        let totals = Vec::from_iter(
            totals
                .into_iter()
                .filter(|total| matches!(total.term, Term::Sum(_))),
        );
        let is_shared = kind == Rows::Tests || !totals.is_empty();
        sums.extend(
            totals
                .into_iter()
                .filter(|total| total.relation != Relation::AtLeast)
                .map(|total| SharedSum {
                    rows: rows.clone(),
                    each: each(&total.term),
                    most: total.bound.clone(),
                }),
        );
        let slots = rows.slots().into_iter().filter(move |_| is_shared);
        Vec::from_iter(slots.map(|slot| (slot, if uses[slot] == 1 { kind } else { Rows::Other })))
    };
    let mut kinds = Vec::new();
    for block in &blocks {
        let kind = match super::slots_of(block, fields).any(|slot| roles[slot].count.is_some()) {
            true if block.nodes.len() > 1 => Rows::Tests,
            true => Rows::Lines,
            false => Rows::Other,
        };
        kinds.extend(note_rows(
            &block.count,
            block.totals().collect(),
            kind,
            &|term| term.end(Side::Low, fields),
        ));
    }
    for (field, list) in lists() {
        let kind = if field.is_word() {
            Rows::Lines
        } else {
            Rows::Other
        };
        kinds.extend(note_rows(
            &list.count,
            field.totals.iter().collect(),
            kind,
            &|term| match term {
                Term::Sum(item) => item.clone(),
                Term::Count(..) => Expr::Number(0),
            },
        ));
    }
    kinds
        .into_iter()
        .for_each(|(slot, kind)| roles[slot].rows = Some(kind));

    let all = blocks.iter().flat_map(|block| &block.nodes).chain(nodes);
    for forms in all.filter_map(|node| {
        if let Node::Line(forms) = node {
            Some(forms)
        } else {
            None
        }
    }) {
        for form in forms {
            let mut spans = form.condition.as_ref().map_or(Vec::new(), ordered_pairs);
            for slot in form.slots() {
                let Field { low, high, .. } = &fields[slot];
                let is_earlier = |other: Slot| form.slots().all(|own| own != other);
                high.slots()
                    .into_iter()
                    .for_each(|other| roles[other].is_limit |= is_earlier(other));
                roles[slot].is_optional = forms.len() > 1;
                spans.extend(low.base().map(|low| [low, slot]));
                spans.extend(
                    high.base()
                        .filter(|&high| !is_earlier(high))
                        .map(|high| [slot, high]),
                );
            }
            for span in spans {
                let is_value = |&slot: &Slot| {
                    let field = &fields[slot];
                    field.kind == Kind::Integer
                        && field.list.is_none()
                        && roles[slot].count.is_none()
                };
                if span.iter().all(is_value) && !graphs.contains(&span) {
                    // In `A <= B <= C`, it is A and C that are far apart.
                    roles[span[0]].end.get_or_insert(Side::Low);
                    roles[span[1]].end = Some(Side::High);
                }
            }
        }
    }
    (roles, sums)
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
