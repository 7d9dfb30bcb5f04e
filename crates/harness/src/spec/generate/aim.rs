//! The counts that a worst case aims at: each as large as the rules allow, given the others.
//!
//! They are found before anything is made, for the whole spec at once, with one row standing for
//! each block. Where counts compete, as under `H * W <= 2e5`, the case decides which comes first.

use super::WorstCase;
use super::implied::at_most;
use super::roles::{self, Rows};
use super::search::{ANY, Search};
use crate::spec::Spec;
use crate::spec::expr::{Bounds, LARGEST, Side};
use crate::spec::model::{Expr, Op, Slot};

/// After this, the counts that are left aim at the top of their ranges.
const MAX_STEPS: usize = 10_000_000;

/// When a count is made as large as it can be.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Turn {
    ManyRows,
    Usual,
    FewRows,
}

impl Spec {
    /// By slot: a count's aim, or the range that the aims leave to a value. No count is above `cap`
    /// unless it has to be, and the `limits` hold. Also gives the steps that it took.
    pub(super) fn aims(&self, case: WorstCase, cap: i128, limits: &[Expr]) -> (Vec<Bounds>, usize) {
        let Self {
            fields,
            implied,
            roles,
            ..
        } = self;
        let is_optional = |slot: &Slot| roles[*slot].is_optional;
        let mut more = limits.to_vec();
        // What one form of a line needs must not hold the counts back.
        for slot in (0..fields.len()).filter(is_optional) {
            more.push(at_most(Expr::Value(slot), fields[slot].high.clone()));
        }
        let sure = (0..fields.len()).filter(|slot| !is_optional(slot));
        let shares = Vec::from_iter(self.shares().filter(|_| case == WorstCase::Random));
        let mut search = Search::new(implied.about(sure), implied.ranges.clone());
        search.restrict([]);

        let mut goals = Vec::from_iter(roles.iter().map(|role| role.count));
        for sum in &implied.sums {
            let (rows, each) = (sum.rows.clone(), sum.each.clone());
            let is_of_counts = each.slots().iter().any(|&slot| roles[slot].count.is_some());
            // Either each row is as long as the one that stands for it, or the others are their least.
            let all = if is_of_counts && case != WorstCase::OneTest {
                rows.with(Op::Mul, each)
            } else {
                let least = Expr::Number(search.least(&each));
                let others = rows.with(Op::Sub, Expr::Number(1)).with(Op::Mul, least);
                others.with(Op::Add, each)
            };
            more.push(at_most(all, sum.most.clone()));
            if case == WorstCase::OneTest && !is_of_counts {
                sum.each
                    .each_slot(Side::High, &mut |slot, side| goals[slot] = Some(side));
            }
        }
        search.conditions.extend(&more);
        if !search.restrict([]) {
            return (search.ranges, search.steps.get());
        }

        for share in &shares {
            search.conditions.push(share);
            if !search.restrict([]) {
                search.conditions.pop();
            }
        }

        let turn = |slot: Slot| match (roles[slot].rows, case) {
            (None, _) => Turn::Usual,
            (_, WorstCase::ManyTests) => Turn::ManyRows,
            (_, WorstCase::OneTest) | (Some(Rows::Tests), _) => Turn::FewRows,
            (Some(Rows::Lines), WorstCase::Greatest) => Turn::FewRows,
            _ => Turn::ManyRows,
        };
        let mut goals = Vec::from_iter(
            (0..)
                .zip(goals)
                .filter_map(|(slot, side)| Some((slot, side?))),
        );
        goals.retain(|&(slot, _)| !fields[slot].is_row_number());
        for &(slot, side) in &goals {
            let is_one = case == WorstCase::OneTest && roles[slot].rows == Some(Rows::Tests);
            let cap = if is_one { 1 } else { cap };
            if side == Side::High && roles[slot].count.is_some() && cap < search.ranges[slot].1 {
                furthest(&mut search, (-LARGEST, -cap), |most| {
                    vec![(slot, (ANY.0, -most))]
                });
            }
        }
        if matches!(case, WorstCase::Least | WorstCase::Descending) {
            goals.reverse();
        }
        goals.sort_by_key(|&(slot, side)| (turn(slot), side == Side::Low));
        for group in goals.chunk_by(|a, b| (turn(a.0), a.1) == (turn(b.0), b.1)) {
            // Under `H * W <= 2e5`, this gives a square. The other cases have a column or a row.
            if case.values() == super::pick::Values::Uniform && group[0].1 == Side::High {
                let tops =
                    Vec::from_iter(group.iter().map(|&(slot, _)| (slot, search.ranges[slot].1)));
                furthest(
                    &mut search,
                    (0, tops.iter().map(|top| top.1).max().unwrap_or(0)),
                    |floor| {
                        Vec::from_iter(
                            tops.iter()
                                .map(|&(slot, top)| (slot, (top.min(floor), ANY.1))),
                        )
                    },
                );
            }
            for &(slot, side) in group {
                let (low, high) = search.ranges[slot];
                let aim = match side {
                    Side::High => furthest(&mut search, (low, high), |least| {
                        vec![(slot, (least, ANY.1))]
                    }),
                    Side::Low => -furthest(&mut search, (-high, -low), |most| {
                        vec![(slot, (ANY.0, -most))]
                    }),
                };
                search.ranges[slot] = (aim, aim);
            }
        }
        (search.ranges, search.steps.get())
    }

    /// Where one list has K items and another N - K, `K <= N - K` keeps both long.
    fn shares(&self) -> impl Iterator<Item = Expr> {
        let lengths = self
            .fields
            .iter()
            .filter(|field| field.is_word())
            .map(|word| word.high.clone());
        roles::counts(&self.nodes, &self.fields)
            .into_iter()
            .chain(lengths)
            .flat_map(|count| {
                let mut shares = Vec::new();
                count.each_slot(Side::High, &mut |slot, side| {
                    let is_shared = side == Side::Low && self.roles[slot].count == Some(Side::High);
                    if is_shared && !self.fields[slot].is_row_number() {
                        shares.push(at_most(Expr::Value(slot), count.clone()));
                    }
                });
                shares
            })
    }
}

/// Bisects for the largest number whose restrictions leave a solution, and keeps those.
fn furthest(
    search: &mut Search,
    (mut good, high): Bounds,
    restrictions: impl Fn(i128) -> Vec<(Slot, Bounds)>,
) -> i128 {
    let (mut tried, mut bad) = (high, high + 1);
    while tried > good && search.steps.get() < MAX_STEPS {
        *if search.restrict(restrictions(tried)) {
            &mut good
        } else {
            &mut bad
        } = tried;
        tried = good + (bad - good) / 2;
    }
    bad - 1
}
