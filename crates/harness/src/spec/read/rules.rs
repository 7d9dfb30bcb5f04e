//! Reads a block, and holds its rows to the rules that follow it.

use super::{Key, Misfit, Reader};
use crate::spec::{Block, Graph, LineNumber, Rule};

impl Reader<'_> {
    pub(super) fn block(&mut self, block: &Block) -> Result<(), Misfit> {
        let count = self.count(&block.count, block.line)?;
        let ends = block.rules.iter().find_map(|rule| match rule {
            Rule::Graph(_, ends) => Some(&ends[..]),
            _ => None,
        });
        // For each rule, what it looks at in all the rows.
        let mut keys = vec![Vec::new(); block.rules.len()];
        let mut items = Vec::new();
        for _ in 0..count {
            let start = self.at;
            self.nodes(&block.nodes)?;
            for (rule, keys) in block.rules.iter().zip(&mut keys) {
                match rule {
                    Rule::Sum { term, .. } => {
                        keys.push((self.value(term, block.rules_line)?, &[][..]))
                    }
                    Rule::Sorted(slot) => keys.push(self.key(*slot)),
                    Rule::Distinct(slots) => keys.extend(slots.iter().map(|&slot| self.key(slot))),
                    Rule::Graph(_, ends) => keys.extend(ends.map(|slot| self.key(slot))),
                }
            }
            items.extend(
                self.outline
                    .as_ref()
                    .map(|outline| outline.item(start..self.at, ends.unwrap_or_default())),
            );
            // All the rows after an empty one are empty too.
            if self.at == start {
                break;
            }
        }
        if let Some(outline) = &mut self.outline {
            outline.add_list(&block.count, items, ends.is_some());
        }
        let end = self.at;
        self.at = end.saturating_sub(1);
        for (rule, keys) in block.rules.iter().zip(&keys) {
            if let Some(broken) = self.broken(rule, keys, block.rules_line)? {
                self.note(
                    block.rules_line,
                    format_args!("in the rows that end here, {broken}"),
                );
            }
        }
        self.at = end;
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
            Rule::Sum { most, .. } => match keys
                .iter()
                .fold(0, |sum: i128, key| sum.saturating_add(key.0))
            {
                sum if sum > self.value(most, line)? => format!("the sum is {sum}"),
                _ => return Ok(None),
            },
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
            Rule::Sorted(_) | Rule::Distinct(_) => return Ok(None),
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
