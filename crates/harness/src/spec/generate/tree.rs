//! Plans a spanning tree for the rows of a block: each vertex in turn is joined to an earlier one.

use super::search::Search;
use super::{Maker, Stop, WorstCase};
use crate::spec::model::{Block, Slot};

/// For each row, an edge or none.
pub(super) type Tree = Vec<Option<[i128; 2]>>;

impl Maker<'_> {
    /// With too few rows, the tree has only the first vertices.
    /// `row` knows the conditions of one row.
    pub(super) fn spanning_tree(
        &mut self,
        block: &Block,
        ends: [Slot; 2],
        rows: usize,
        row: &mut Search,
    ) -> Result<Tree, Stop> {
        let [u, v] = ends.map(|slot| &self.spec.fields[slot]);
        let [first, last] = [&u.low, &v.high].map(|bound| bound.value(&self.values).unwrap_or(0));
        let edges = (last - first).clamp(0, rows as i128);
        let digits = i128::from(edges.max(1).ilog10() + 1);
        self.has_room(2 * edges * digits, block.line)?;

        // A child is in one edge as a child, so it takes the end that is distinct.
        let sides = ends.map(|slot| row.ranges[slot]);
        let is_distinct = ends.map(|slot| block.order(slot).is_distinct);
        let child_end = usize::from(is_distinct != [true, false]);
        let is_on = |end: usize, label: i128| (sides[end].0..=sides[end].1).contains(&label);
        let mut labels = Vec::from_iter(first..=first + edges);
        if sides[0].1 < sides[1].0 {
            // Two sides that share no vertex take turns.
            let both = (0..=edges).flat_map(|at| {
                sides.map(|side| Some(side.0 + at).filter(|&label| label <= side.1))
            });
            labels = both.flatten().take(labels.len()).collect();
        }

        let rng = &mut self.style.rng;
        let is_shaped =
            self.is_retry || matches!(self.style.worst, Some(WorstCase::Path | WorstCase::Star));
        let shape = match self.style.worst {
            _ if self.is_retry || is_distinct == [true; 2] => Some(WorstCase::Path),
            None => [WorstCase::Path, WorstCase::Star]
                .get(rng.usize(..6))
                .copied(),
            worst => worst,
        };
        // Under `U < V`, a distinct end makes each child greater than its parent, or each less.
        let is_ordered =
            is_distinct.contains(&true) && sides[0].0 != sides[1].0 && sides[0].1 != sides[1].1;
        if is_ordered && sides[child_end] < sides[1 - child_end] {
            labels.reverse();
        } else if !is_ordered && !is_shaped {
            rng.shuffle(&mut labels);
        }
        // The root is a vertex that cannot be a child, if there is one, and the next can be its child.
        for (at, is_child) in [(0, false), (1, true)] {
            if let Some(found) = labels
                .iter()
                .skip(at)
                .position(|&label| is_on(child_end, label) == is_child)
            {
                labels.swap(at, at + found);
            }
        }

        let may_turn = sides[0] != sides[1]
            || row
                .conditions
                .iter()
                .any(|condition| ends.iter().all(|end| condition.slots().contains(end)));
        let mut placed = [Vec::new(), Vec::new()];
        let mut tree = Vec::with_capacity(rows);
        for label in labels {
            let end = child_end ^ usize::from(!is_on(child_end, label));
            let parents: &Vec<i128> = &placed[1 - end];
            if !parents.is_empty() {
                let mut edge = [label; 2];
                edge[1 - end] = parents[match shape {
                    Some(WorstCase::Path) => parents.len() - 1,
                    Some(WorstCase::Star) => 0,
                    _ => rng.usize(..parents.len()),
                }];
                let mut misfits = |edge: [i128; 2]| {
                    may_turn && row.given(ends.into_iter().zip(edge), ends[0]).is_none()
                };
                if misfits(edge) {
                    edge.reverse();
                    if misfits(edge) {
                        return Err(Stop::Unmet(block.rules_line));
                    }
                }
                tree.push(Some(edge));
            }
            (0..2)
                .filter(|&end| is_on(end, label))
                .for_each(|end| placed[end].push(label));
        }
        tree.resize(rows, None);
        if !is_shaped {
            rng.shuffle(&mut tree);
        }
        Ok(tree)
    }
}
