//! Reads a block, and holds its rows to the rules that follow it.

use super::{Key, MAX_EMPTY_ROWS, Misfit, Reader};
use crate::spec::model::*;

impl Reader<'_, '_> {
    pub(super) fn block(&mut self, block: &Block) -> Result<(), Misfit> {
        let stated = self.start(&block.count, block.line)?;
        let number = block.count.row_number();
        let ends = Vec::from_iter(block.graphs().take(1).flat_map(|(_, ends)| ends));
        // For each rule, what it looks at in all the rows.
        let mut keys = vec![Vec::new(); block.rules.len()];
        let id = self
            .parsed
            .as_mut()
            .map(|parsed| parsed.open_list(&block.count, ends));
        let mut rows = 0;
        while stated.map_or_else(|| self.has_row(block), |stated| rows < stated) {
            rows += 1;
            let start = self.at;
            let first = self.parsed.as_ref().map_or(0, |parsed| parsed.tokens.len());
            self.nodes(&block.nodes)?;
            for (rule, keys) in block.rules.iter().zip(&mut keys) {
                match rule {
                    Rule::Total(total) => {
                        keys.push((self.amount(&total.term, block.rules_line)?, &[][..]))
                    }
                    Rule::Sorted(slot) => keys.push(self.key(*slot)),
                    Rule::Distinct(slots) => keys.extend(slots.iter().map(|&slot| self.key(slot))),
                    Rule::Graph(_, ends) => keys.extend(ends.map(|slot| self.key(slot))),
                }
            }
            if let Some((parsed, id)) = self.parsed.as_mut().zip(id) {
                parsed.close_item(id, &block.count, first);
            }
            // Without a row number, all the rows after an empty one are empty too.
            self.empty_rows += usize::from(self.at == start);
            if self.at == start && (number.is_none() || self.empty_rows > MAX_EMPTY_ROWS) {
                break;
            }
            number.iter().for_each(|&slot| self.values[slot] += 1);
        }
        if let Count::Unstated(slot) = block.count {
            let (low, high) = self.bounds(&self.spec.fields[slot])?;
            if !(low..=high).contains(&(rows as i128)) {
                self.note(
                    block.line,
                    format_args!("the block ends after {rows} rows, and not {low}..={high}"),
                );
            }
        }
        let end = self.at;
        self.at = end.saturating_sub(1);
        for (rule, keys) in block.rules.iter().zip(&keys) {
            if let Rule::Total(total) = rule {
                let amount = keys.iter().fold(0, |sum, key| key.0.saturating_add(sum));
                self.total(total, amount, block.rules_line)?;
            } else if let Some(broken) = self.broken(rule, keys, block.rules_line)? {
                self.note(
                    block.rules_line,
                    format_args!("in the rows that end here, {broken}"),
                );
            }
        }
        self.at = end;
        Ok(())
    }

    /// Whether the next line starts another row of a block with no stated count.
    fn has_row(&mut self, block: &Block) -> bool {
        let Some(Node::Line(forms)) = block.nodes.first() else {
            return false;
        };
        !self.input[self.at..].trim_ascii_start().is_empty()
            && forms
                .iter()
                .any(|form| self.shortfall(form) == (None, false))
    }

    /// What the last row, list or word adds to a total.
    pub(super) fn amount(&self, term: &Term, line: LineNumber) -> Result<i128, Misfit> {
        match *term {
            Term::Sum(ref term) => self.value(term, line),
            Term::Count(slot, letter) => {
                let bytes = self.input[self.spans[slot].clone()].iter();
                Ok(bytes.filter(|&&byte| byte == letter).count() as i128)
            }
        }
    }

    pub(super) fn total(
        &mut self,
        total: &Total,
        amount: i128,
        line: LineNumber,
    ) -> Result<(), Misfit> {
        let bound = self.value(&total.bound, line)?;
        let wanted = match total.relation {
            Relation::AtMost if amount > bound => "at most ",
            Relation::Exactly if amount != bound => "",
            Relation::AtLeast if amount < bound => "at least ",
            _ => return Ok(()),
        };
        let is_first = self.out_of_range.is_none();
        let remedy = match (total.bound.base(), &total.term) {
            (Some(slot), _) => Some((self.spans[slot].end, amount.saturating_sub(bound))),
            (_, Term::Sum(Expr::Value(slot))) => {
                Some((self.spans[*slot].end, bound.saturating_sub(amount)))
            }
            _ => None,
        };
        let what = match total.term {
            Term::Sum(_) => "sum".into(),
            Term::Count(_, letter) => format!("count of {:?}", letter as char),
        };
        self.note(
            line,
            format_args!("the {what} is {amount}, and not {wanted}{bound}"),
        );
        self.out_of_range
            .iter_mut()
            .filter(|_| is_first)
            .for_each(|misfit| misfit.remedy = remedy);
        Ok(())
    }

    fn broken(
        &self,
        rule: &Rule,
        keys: &[Key],
        line: LineNumber,
    ) -> Result<Option<String>, Misfit> {
        let fields = &self.spec.fields;
        let message = match rule {
            Rule::Sorted(slot) if !keys.is_sorted() => {
                format!("{} is not sorted", fields[*slot].name)
            }
            Rule::Distinct(slots) if has_repeat(keys.chunks(slots.len()).collect()) => {
                "two rows are not distinct".into()
            }
            Rule::Graph(graph, [u, v]) => {
                let first = self.value(&fields[*u].low, line)?;
                let vertices = self.value(&fields[*v].high, line)? - first + 1;
                let edges = Vec::from_iter(keys.chunks(2).map(|ends| {
                    [
                        ends[0].0.min(ends[1].0) - first,
                        ends[0].0.max(ends[1].0) - first,
                    ]
                }));
                match graph {
                    Graph::Simple if edges.iter().any(|[a, b]| a == b) => {
                        "an edge is a loop".into()
                    }
                    Graph::Simple if has_repeat(edges.clone()) => "an edge is there twice".into(),
                    Graph::Tree if edges.len() as i128 != vertices - 1 => {
                        format!("a tree of {vertices} vertices has {} edges", edges.len())
                    }
                    Graph::Tree | Graph::Connected if !is_connected(vertices, &edges) => {
                        "the graph is not connected".into()
                    }
                    _ => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        Ok(Some(message))
    }
}

pub(super) fn has_repeat<T: Ord>(mut items: Vec<T>) -> bool {
    items.sort_unstable();
    items.windows(2).any(|pair| pair[0] == pair[1])
}

/// The vertices are numbered from 0.
fn is_connected(vertices: i128, edges: &[[i128; 2]]) -> bool {
    if vertices > edges.len() as i128 + 1
        || edges
            .iter()
            .flatten()
            .any(|end| !(0..vertices).contains(end))
    {
        return false;
    }
    let mut parent = Vec::from_iter(0..vertices.max(0) as usize);
    let mut parts = parent.len();
    for edge in edges {
        let [a, b] = edge.map(|end| {
            let mut at = end as usize;
            while parent[at] != at {
                parent[at] = parent[parent[at]];
                at = parent[at];
            }
            at
        });
        parts -= usize::from(a != b);
        parent[a] = b;
    }
    parts <= 1
}
