//! Sums, and counts of a letter, in formulas and in words.

use super::format::VariableKind;
use super::need;
use super::phrase::{self, Phrase, has, keeps_to};
use super::plan::{Plan, push_new};
use super::term;
use super::token::{self, DOTS, Symbol, Token};
use crate::spec::model::{Expr, Op, Relation, Rule, Side, Slot, Term, Total};

const SUM_WORDS: &str = "sum sums total length lengths string strings over across test tests cases single one file for does do within per contained";
const COUNT_WORDS: &str = "there contains contain occurs occur appears appear exists exist occurrence occurrences times among such satisfies satisfy satisfying";

impl Plan<'_> {
    /// `total op bound` if the bound is on the upper side, and `bound op total` otherwise.
    fn add_total(
        &mut self,
        owner: Slot,
        term: Term,
        (op, side): (Op, Side),
        bound: &[Token],
    ) -> Option<()> {
        let relation = match (op, side) {
            (Op::Equal, _) => Relation::Exactly,
            (_, Side::High) => Relation::AtMost,
            (_, Side::Low) => Relation::AtLeast,
        };
        let bound = self.formula(bound, owner, owner)?;
        let bound = self.bound(&bound, side, (op == Op::Less).into())?;
        let total = Total {
            term,
            relation,
            bound,
        };
        push_new(&mut self.facts[owner].rules, Rule::Total(total));
        Some(())
    }

    /// `a op b`, where one of them is a sum.
    pub(super) fn limit_sum(&mut self, a: &[Token], op: Op, b: &[Token]) -> Option<()> {
        let ((term, limits), bound, side) = match summed(a) {
            Some(sum) => (sum, b, Side::High),
            None => (summed(b)?, a, Side::Low),
        };
        let variables = &self.format.variables;
        let sum = match term::symbol(&term).and_then(|items| self.format.owner(items)) {
            Some(list) if variables[list].kind == VariableKind::List => Expr::Value(list),
            _ => (0..variables.len()).find_map(|at| self.formula(&term, at, at + 1))?,
        };
        let last = *sum.slots().iter().max()?;
        let (variable, row) = (&variables[last], *variables[last].rows.last()?);
        let is_list = variable.kind == VariableKind::List;
        need(
            variable.dimensions() < 2
                && variable.form.is_none()
                && self.format.is_of_one_row(&term),
        )?;
        need(term::symbol(&term).is_none() || !self.facts[last].is_word)?;
        let owner = match (limits, variable.blocks()) {
            (Some([first, end]), _) => {
                let [Token::Number(first)] = first[..] else {
                    return None;
                };
                need(
                    variables[row].kind == VariableKind::Row(first, self.formula(&end, row, row)?),
                )?;
                if is_list { last } else { row }
            }
            (None, []) => last,
            // Without limits it may be over all tests, and an upper bound on that is the stricter one.
            (None, &[block]) if !is_list || side == Side::High && op != Op::Equal => block,
            _ => return None,
        };
        let sum = self.bound(&sum, Side::Low, 0)?;
        self.add_total(owner, Term::Sum(sum), (op, side), bound)
    }

    /// "The sum of N over all tests is at most 9", or "the total length of `S_1, …, S_N` …".
    pub(super) fn understand_sum(&mut self, phrases: &[Phrase]) -> Option<()> {
        let (Phrase::Comparison(sign, bound), subject) = phrases.split_last()? else {
            return None;
        };
        need(has(subject, "sum sums total") && keeps_to(subject, SUM_WORDS))?;
        let mut terms = phrase::terms(subject, "test tests")?;
        if has(subject, "length lengths") {
            terms = terms.iter().map(|term| term::length(term)).collect();
        }
        // An upper bound on the sum of two holds for each, if that was meant.
        need(*sign == '≤' || terms.len() == 1 && !has(subject, "test tests cases"))?;
        let sum = term::enclosed(&terms.join(&Token::Sign('+')));
        let (base, indices) = ("Σ".into(), Vec::new());
        let sigma = vec![Token::Symbol(Symbol { base, indices })];
        self.compare(&[sigma, sum].concat(), *sign, bound)
    }

    /// "S contains at least one `#`", or "there is exactly one (i, j) such that `C_{i,j}` = `S`".
    pub(super) fn understand_count(&mut self, phrases: &[Phrase]) -> Option<()> {
        need(keeps_to(phrases, COUNT_WORDS) && !has(phrases, "or either only consisting"))?;
        let (mut names, mut indices, mut letters, mut amounts) = (vec![], 0, vec![], vec![]);
        for phrase in phrases {
            match phrase {
                Phrase::Comparison('≤', bound) => amounts.push(((Op::AtMost, Side::High), bound)),
                Phrase::Comparison('≥', bound) => amounts.push(((Op::AtMost, Side::Low), bound)),
                Phrase::Comparison('=', bound) => amounts.push(((Op::Equal, Side::High), bound)),
                Phrase::Code(code) if code.len() == 1 => letters.extend(code.bytes()),
                Phrase::Formula(formula) => {
                    let formula = formula.strip_suffix(&[Token::Sign('=')]).unwrap_or(formula);
                    for term in term::terms(term::inside(formula))? {
                        let name = term::symbol(&term)?;
                        match self.format.is_index(name) && self.format.named(name).is_empty() {
                            true => indices += 1,
                            false => names.push(name.clone()),
                        }
                    }
                }
                _ => need(matches!(phrase, Phrase::Word(_)))?,
            }
        }
        let ([name], &[(relation, bound)]) = (&names[..], &amounts[..]) else {
            return None;
        };
        need(!letters.is_empty() && (letters.len() > 1) == has(phrases, "each every"))?;
        let slot = self.format.unique_variable(name)?;
        let owner = self.counted_in(name, has(phrases, "contains contain has have"), indices)?;
        letters.into_iter().try_for_each(|letter| {
            need(self.facts[slot].letters.contains(&letter))?;
            self.add_total(owner, Term::Count(slot, letter), relation, bound)
        })
    }

    /// The word, list or block in which a letter is counted. The sentence lists so many `indices`, as in "a pair (i, j)".
    fn counted_in(&self, name: &Symbol, is_subject: bool, indices: usize) -> Option<Slot> {
        let slot = self.format.unique_variable(name)?;
        let variable = &self.format.variables[slot];
        let own = name.indices.concat();
        let is_whole = own.is_empty() || own == "…" && !is_subject;
        match (variable.dimensions(), own.chars().count(), indices) {
            (0, 0, 0) | (0, 1, 1) => Some(slot),
            (1, _, 0) if variable.kind == VariableKind::List && is_whole => Some(slot),
            // "`S_i` contains" is said of each word.
            (1, 1, 0) if variable.kind == VariableKind::Column && is_subject && own != "…" => {
                Some(slot)
            }
            (1 | 2, 2, 0 | 2) if !own.contains('…') && !is_subject => {
                variable.blocks().last().copied()
            }
            (1 | 2, _, 0) if is_whole => variable.blocks().last().copied(),
            _ => None,
        }
    }
}

/// The term of `Σ_{i=1}^N A_i` or `A_1 + … + A_N`, and its first and last index if they are given.
fn summed(sum: &[Token]) -> Option<(term::Term, Option<[term::Term; 2]>)> {
    use Token::Sign;
    let mut terms = term::split(sum, "+ -");
    if let ([Token::Symbol(sign), rest @ ..], 1) = (sum, terms.len()) {
        need(sign.base == "Σ")?;
        let below = token::formula(&sign.indices.concat());
        let (first, (last, term)) = match (&below[..], rest) {
            ([] | [_], _) => return Some((term::inside(rest).into(), None)),
            ([_, Sign('='), first], [Sign('^'), rest @ ..]) => {
                (first, rest.split_at(term::group_end(rest)?))
            }
            ([first, Sign('≤'), _, Sign('≤'), last @ ..], _) => (first, (last, rest)),
            _ => return None,
        };
        return Some((term.into(), Some([vec![first.clone()], last.into()])));
    }
    need(terms.contains(&&[DOTS][..]) && !token::has(sum, "-"))?;
    terms.retain(|term| *term != [DOTS]);
    need(terms.is_sorted_by(|a, b| term::run(a, b).is_some()))?;
    let ends = [terms.first()?, terms.last()?];
    let [first, last] = ends.map(|term| term::symbols(term).pop());
    let limits = first?.through(last?)?.1.map(|index| token::formula(&index));
    Some((term::run(ends[0], ends[1])?, Some(limits)))
}
