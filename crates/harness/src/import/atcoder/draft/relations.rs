//! Constraints that are formulas, such as `1 ≤ L_i < R_i ≤ N` or `(A_i, B_i) ≠ (A_j, B_j)`.
//! Each function gives `None` unless it has taken in all of its formula.

use super::format::VariableKind;
use super::formula;
use super::plan::{Plan, push_new};
use super::term::{self, Term};
use super::token::{self, COMPARISONS, DOTS, Symbol, Token};
use super::{MAX_TERMS, need};
use crate::spec::model::{Expr, Graph, Op, Rule, Side, Slot};

/// One place in a chain: the comparison before it, and the terms that it lists.
type Link = (char, Vec<Term>);

/// Each comparison, with what stands after it. The first has none.
fn sides(tokens: &[Token]) -> Vec<(char, &[Token])> {
    let mut sides = vec![(' ', tokens)];
    for at in term::cuts(tokens, COMPARISONS).into_iter().rev() {
        if let (before, [Token::Sign(sign), after @ ..]) = sides[0].1.split_at(at) {
            sides.splice(..1, [(' ', before), (*sign, after)]);
        }
    }
    sides
}

impl Plan<'_> {
    /// Formulas that `and` joins, or cases such as `A_i ≠ A_j or B_i ≠ B_j` and `X = 1 or 2`.
    pub(super) fn relate_all(&mut self, tokens: &[Token]) -> Option<()> {
        if !token::has(tokens, "or") {
            let mut parts = term::split(tokens, "and").into_iter();
            return parts.try_for_each(|part| self.relate(term::trimmed(part)));
        }
        let (mut lefts, mut rights, mut signs) = (Vec::new(), Vec::new(), String::new());
        for case in term::split(tokens, "or either") {
            match sides(term::trimmed(case))[..] {
                [(_, left), (sign, right)] => {
                    lefts.push(left);
                    rights.push(right);
                    signs.push(sign);
                }
                [(_, value)] if signs == "=" => rights.push(value),
                _ => need(case.is_empty())?,
            }
        }
        if signs.chars().all(|sign| sign == '≠') {
            return self.differ(&lefts, &rights);
        }
        lefts.dedup();
        need(lefts.len() == 1 && signs.chars().all(|sign| sign == '='))?;
        self.one_of(lefts[0], &rights.join(&Token::Sign(',')))
    }

    pub(super) fn relate(&mut self, tokens: &[Token]) -> Option<()> {
        let sides = sides(tokens);
        if let [(_, subjects), (sign, values)] = sides[..]
            && (sign == '∈'
                || sign == '='
                    && term::symbols(values).is_empty()
                    && term::members(values).len() > 1)
        {
            let values = term::inside(values);
            let mut subjects = term::terms(subjects)?.into_iter();
            return subjects.try_for_each(|subject| self.one_of(&subject, values));
        }
        let is_constant = |term: &Term| term::symbols(term).is_empty();
        let mut links = Vec::new();
        for (at, &(sign, side)) in sides.iter().enumerate() {
            let mut terms = term::terms(side)?;
            // `1 ≤ A ≤ 9, 1 ≤ B ≤ 9` is two chains, and so is `A ≤ N, A ≠ B`.
            if let ([_, second], Some(&(next, _)), 1..) = (&terms[..], sides.get(at + 1), at)
                && (sign == '≠' || next == '≠' || is_constant(second))
            {
                links.push((sign, vec![terms.remove(0)]));
                self.chain(std::mem::take(&mut links))?;
            }
            // Two numbers side by side are likely one that was misread.
            need(terms.len() == 1 || !terms.iter().all(is_constant))?;
            links.push((sign, terms));
        }
        self.chain(links)
    }

    /// `a sign b`
    pub(super) fn compare(&mut self, a: &[Token], sign: char, b: &[Token]) -> Option<()> {
        self.relate(&[a, &[Token::Sign(sign)], b].concat())
    }

    fn chain(&mut self, mut links: Vec<Link>) -> Option<()> {
        if let [(_, lefts), ('≠', rights)] = &links[..] {
            for (a, b) in lefts
                .iter()
                .flat_map(|a| rights.iter().map(move |b| (a, b)))
            {
                let [ours, mut theirs] = [a, b].map(|term| term::members(term::inside(term)));
                // Two sets differ in either order.
                if a[0].is("⦃") {
                    theirs.reverse();
                }
                self.differ(&ours, &theirs)?;
            }
            return Some(());
        }
        let signs = String::from_iter(links[1..].iter().map(|link| link.0));
        if signs.chars().all(|sign| "≥>".contains(sign)) {
            links.reverse();
            for (link, sign) in links[1..].iter_mut().zip(signs.chars().rev()) {
                link.0 = if sign == '>' { '<' } else { '≤' };
            }
        }
        need(links.len() > 1 && links[1..].iter().all(|link| "≤<=".contains(link.0)))?;
        self.collapse(&mut links)?;
        self.number_rows(links.iter_mut().flat_map(|link| &mut link.1).collect());
        self.ascend(&links)
    }

    /// Makes one `A_…` of `A_1 < … < A_N` or `A_i < A_{i+1}`, which are sorted.
    fn collapse(&mut self, links: &mut Vec<Link>) -> Option<()> {
        let only = |link: &Link| term::symbol(&link.1.concat()).cloned();
        let is_dots = |link: &Link| link.1 == [[DOTS]];
        let is_next = |link: &Link| only(link).is_some_and(|item| item.indices == ["i+1"]);
        while let Some(at) = links.iter().position(|link| is_dots(link) || is_next(link)) {
            let base = only(&links[at.checked_sub(1)?])?.base;
            let is_item =
                |link: &&Link| is_dots(link) || only(link).is_some_and(|item| item.base == base);
            let start = at - links[..at].iter().rev().take_while(is_item).count();
            let end = at + links[at..].iter().take_while(is_item).count();
            let last = only(links[at..end].last()?)?;
            let (items, [first, _]) = only(&links[start])?.through(&last)?;
            need(["0", "1", "i"].contains(&&*first))?;
            // In `P_1 < … < P_N = 9`, only the last is 9.
            let mut around = links.iter().take(end + 1).skip(start);
            need(around.all(|link| link.0 != '='))?;
            self.order(&[&items], |slots| Some(Rule::Sorted(slots[0])))?;
            if links.drain(start + 1..end).any(|link| link.0 == '<') {
                self.distinct(&[&items])?;
            }
            links[start].1 = vec![vec![Token::Symbol(items)]];
        }
        Some(())
    }

    /// In `P_i < i`, the `i` is the row number of P.
    fn number_rows(&self, terms: Vec<&mut Term>) {
        let all = Vec::from_iter(terms.iter().flat_map(|term| term.to_vec()));
        let items = term::symbols(&all);
        for token in terms.into_iter().flatten() {
            if let Token::Symbol(index) = token
                && let Some(row) = items.iter().find_map(|item| self.format.row(index, item))
            {
                *token = Token::Row(row);
            }
        }
    }

    /// Each variable takes its bounds from the nearest terms that are known before it. Neighbours
    /// that gave each other no bound need a `where`, or a rule about a sum.
    fn ascend(&mut self, links: &[Link]) -> Option<()> {
        let mut places = Vec::new();
        for (at, (_, terms)) in links.iter().enumerate() {
            places.extend(terms.iter().map(|term| (at, &term[..])));
        }
        need(places.len() <= MAX_TERMS)?;
        let signs = |a: usize, b: usize| {
            String::from_iter(links[a.min(b) + 1..=a.max(b)].iter().map(|link| link.0))
        };
        let mut bounded = Vec::new();
        for (&(at, term), side) in places
            .iter()
            .flat_map(|place| [(place, Side::Low), (place, Side::High)])
        {
            let (slots, is_magnitude) = self.bounded_by(term);
            let is_on_side = |other: usize| match signs(at, other) {
                signs if signs == "=" => !is_magnitude,
                signs => !signs.is_empty() && (other > at) == (side == Side::High),
            };
            for slot in slots {
                let known =
                    |other: usize| Some((other, self.formula(places[other].1, slot, slot)?));
                let others = (0..places.len()).filter(|&other| is_on_side(places[other].0));
                let known = Vec::from_iter(others.filter_map(known));
                let distance = |other: usize| places[other].0.abs_diff(at);
                let nearest = known.iter().map(|known| distance(known.0)).min();
                for (other, formula) in known
                    .iter()
                    .filter(|known| Some(distance(known.0)) == nearest)
                {
                    let gap = signs(at, places[*other].0).matches('<').count();
                    let bound = self.bound(formula, side, gap as i128)?;
                    let facts = &mut self.facts[slot];
                    match (is_magnitude, side) {
                        (false, _) => push_new(facts.bounds(side), bound),
                        (true, Side::High) => {
                            push_new(&mut facts.lows, formula::negated(bound.clone())?);
                            push_new(&mut facts.highs, bound);
                        }
                        (true, Side::Low) if bound == Expr::Number(0) => {}
                        (true, Side::Low) => continue,
                    }
                    bounded.extend([[(at, term), places[*other]], [places[*other], (at, term)]]);
                }
            }
        }
        for &a in &places {
            for &b in places.iter().filter(|b| b.0 == a.0 + 1) {
                let op = match links[b.0].0 {
                    '<' => Op::Less,
                    '=' => Op::Equal,
                    _ => Op::AtMost,
                };
                if self.limit_sum(a.1, op, b.1).is_none() {
                    need(self.format.is_of_one_row(&[a.1, b.1].concat()))?;
                    if !bounded.contains(&[a, b]) {
                        self.require(&[a.1], op, &[b.1])?;
                    }
                }
            }
        }
        Some(())
    }

    /// The variables that a term is, and whether it is an integer's absolute value.
    fn bounded_by(&self, term: &[Token]) -> (Vec<Slot>, bool) {
        let (name, has_bars) = match term {
            [Token::Sign('|'), name @ .., Token::Sign('|')] => (name, true),
            _ => (term, false),
        };
        let mut slots = self.subjects(name).unwrap_or_default();
        let is_word = slots.iter().any(|&slot| self.facts[slot].is_word);
        slots.retain(|_| has_bars || !is_word);
        (slots, has_bars && !is_word)
    }

    /// Adds a `where` to the line of its last name. It holds if any term of `a` compares so with its term of `b`.
    pub(super) fn require(&mut self, a: &[&[Token]], op: Op, b: &[&[Token]]) -> Option<()> {
        need(a.len() == b.len() && self.format.is_of_one_row(&[a, b].concat().concat()))?;
        let mut is_placed = false;
        for (slot, variable) in self.format.variables.iter().enumerate() {
            let whole = |term, side| {
                let exact = self.formula(term, slot, slot + 1)?;
                let whole = self.bound(&exact, side, 0)?;
                (matches!(op, Op::AtMost | Op::Less) || !formula::uses(&exact, &[Op::Div]))
                    .then_some(whole)
            };
            let compared = |(a, b)| Some(whole(a, Side::Low)?.with(op, whole(b, Side::High)?));
            let cases = a.iter().copied().zip(b.iter().copied()).map(compared);
            let Some(condition) = cases.reduce(|a, b| Some(a?.with(Op::Or, b?)))? else {
                continue;
            };
            if condition.slots().is_empty() {
                return need(condition.value(&[]) == Some(1));
            } else if condition.slots().contains(&slot)
                && matches!(variable.kind, VariableKind::Single | VariableKind::Column)
            {
                push_new(&mut self.facts[slot].conditions, condition);
                is_placed = true;
            }
        }
        need(is_placed)
    }

    /// Two tuples are not the same: within each row, or between any two rows.
    fn differ(&mut self, ours: &[&[Token]], theirs: &[&[Token]]) -> Option<()> {
        if self.require(ours, Op::Unequal, theirs).is_some() {
            return Some(());
        }
        // `A_i ≠ A_j` is about all of `A_…`.
        let through = |(a, b): (&&[Token], &&[Token])| {
            let (a, b) = (term::symbol(a)?, term::symbol(b)?);
            self.format
                .unique_variable(a)
                .and(self.format.unique_variable(b))
                .and(a.through(b))
        };
        let straight = Option::<Vec<_>>::from_iter(ours.iter().zip(theirs).map(through));
        let crossed = Option::from_iter(ours.iter().zip(theirs.iter().rev()).map(through));
        let all = straight.as_ref().or(crossed.as_ref())?;
        need(ours.len() == theirs.len() && all.iter().all(|(_, rows)| *rows == all[0].1))?;
        let items = Vec::from_iter(all.iter().map(|(items, _)| items));
        self.order(&items, |slots| match straight {
            Some(_) => Some(Rule::Distinct(slots)),
            None => Some(Rule::Graph(Graph::Simple, slots.try_into().ok()?)),
        })
    }

    pub(super) fn distinct(&mut self, items: &[&Symbol]) -> Option<()> {
        self.order(items, |slots| Some(Rule::Distinct(slots)))
    }

    /// Adds a rule about one list, or about values from one line of a block.
    fn order(&mut self, items: &[&Symbol], rule: impl Fn(Vec<Slot>) -> Option<Rule>) -> Option<()> {
        let format = self.format;
        let owner = format.owner(items.first()?)?;
        need(items.iter().all(|items| format.owner(items) == Some(owner)))?;
        let mut slots = Vec::from_iter(
            items
                .iter()
                .filter_map(|items| format.unique_variable(items)),
        );
        slots.sort_unstable();
        let line = |slot: Slot| format.variables[slot].line;
        need(slots.is_sorted_by(|&a, &b| a < b && line(a) == line(b)))?;
        push_new(&mut self.facts[owner].rules, rule(slots)?);
        Some(())
    }
}
