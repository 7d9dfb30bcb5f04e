//! Constraints that are formulas, such as `1 ≤ L_i < R_i ≤ N` or `(A_i, B_i) ≠ (A_j, B_j)`.
//! Each function gives `None` unless it has taken in all of its formula.

use super::plan::{Id, Plan, Rule, plus};
use super::tex::{self, Symbol, Token};

/// A formula between two comparisons.
type Term = Vec<Token>;

/// One place in a chain: the comparison before it, and the terms that it lists.
#[derive(Clone)]
struct Link {
    sign: char,
    terms: Vec<Term>,
}

impl Plan {
    pub(super) fn relate(&mut self, tokens: &[Token]) -> Option<()> {
        let links = tex::split(tokens, "≤<≥>=≠∈")
            .into_iter()
            .map(|(sign, tokens)| Link {
                sign,
                terms: tex::split(&tokens, ",")
                    .into_iter()
                    .map(|(_, term)| term)
                    .collect(),
            });
        let mut links = Vec::from_iter(links);
        // `1 ≤ A ≤ 9, 1 ≤ B ≤ 9` is two chains.
        let is_joint =
            |link: &Link| link.terms.len() == 2 && tex::symbols(&link.terms[1]).next().is_none();
        while let Some(at) = (2..links.len().saturating_sub(1)).find(|&at| is_joint(&links[at])) {
            let mut rest = links.split_off(at);
            links.push(Link {
                sign: rest[0].sign,
                terms: vec![rest[0].terms.remove(0)],
            });
            self.chain(std::mem::replace(&mut links, rest))?;
        }
        self.chain(links)
    }

    fn chain(&mut self, mut links: Vec<Link>) -> Option<()> {
        let signs = String::from_iter(links.iter().skip(1).map(|link| link.sign));
        match (&*signs, &links[..]) {
            ("", _) => return None,
            ("≠", [left, right]) => {
                return left
                    .terms
                    .iter()
                    .try_for_each(|a| right.terms.iter().try_for_each(|b| self.differ(a, b)));
            }
            ("∈", [left, right]) => {
                return self.one_of(&left.terms, &inside(right.terms.first()?)?);
            }
            _ if signs.chars().all(|sign| "≥>".contains(sign)) => {
                links.reverse();
                let turned = signs
                    .chars()
                    .rev()
                    .map(|sign| if sign == '>' { '<' } else { '≤' });
                links[1..]
                    .iter_mut()
                    .zip(turned)
                    .for_each(|(link, sign)| link.sign = sign);
            }
            _ if signs.chars().all(|sign| "≤<=".contains(sign)) => {}
            _ => return None,
        }
        self.collapse(&mut links)?;
        let indices = links
            .iter()
            .flat_map(|link| &link.terms)
            .flat_map(|term| tex::symbols(term))
            .filter(|symbol| symbol.is_general());
        let mut rows = Vec::from_iter(indices.filter_map(|symbol| symbol.index.chars().next()));
        rows.dedup();
        let is_between_variables = links.windows(2).any(|pair| {
            pair.iter().all(|link| {
                tex::symbols(&link.terms.concat()).any(|symbol| !symbol.index.is_empty())
            })
        });
        // `A_i < B_j` is about every two rows.
        if rows.len() > 1 && is_between_variables {
            return None;
        }
        self.ascend(&links)?;
        links
            .windows(2)
            .filter(|pair| pair[1].sign == '=')
            .try_for_each(|pair| {
                self.ascend(&[
                    pair[1].clone(),
                    Link {
                        sign: '≤',
                        ..pair[0].clone()
                    },
                ])
            })
    }

    /// Makes one `A_i` of `A_1, …, A_N`, and of `A_1 < … < A_N` or `A_i < A_{i+1}`, which are sorted.
    fn collapse(&mut self, links: &mut Vec<Link>) -> Option<()> {
        let dots = vec![Token::Sign('…')];
        for link in links
            .iter_mut()
            .filter(|link| link.terms.len() > 1 && link.terms.contains(&dots))
        {
            link.terms.retain(|term| *term != dots);
            link.terms.iter_mut().flatten().for_each(Token::generalise);
            link.terms.dedup();
        }
        let only = |link: &Link| match link.terms.concat()[..] {
            [Token::Symbol(ref symbol)] => Some(symbol.clone()),
            _ => None,
        };
        let is_next = |link: &Link| {
            link.terms == [dots.clone()] || only(link).is_some_and(|symbol| symbol.index == "i+1")
        };
        while let Some(at) = links.iter().position(is_next) {
            let symbol = only(&links[at.checked_sub(1)?])?;
            let is_item = |link: &&Link| {
                is_next(link) || only(link).is_some_and(|other| other.base == symbol.base)
            };
            let start = at - links[..at].iter().rev().take_while(is_item).count();
            let end = at + links[at..].iter().take_while(is_item).count();
            let is_strict = links[start + 1..end].iter().any(|link| link.sign == '<');
            // In `P_1 < … < P_N = 9`, only the last is 9.
            links[start..links.len().min(end + 1)]
                .iter()
                .all(|link| link.sign != '=')
                .then_some(())?;
            links.drain(start + 1..end);
            links[start].terms = vec![vec![Token::Symbol(symbol.general())]];
            let [id] = self.named(&symbol.general())[..] else {
                return None;
            };
            let variable = &mut self.variables[id];
            variable
                .row_len
                .as_ref()
                .map(drop)
                .or(variable.block.map(drop))?;
            variable.is_sorted = true;
            variable.is_distinct |= is_strict;
        }
        Some(())
    }

    /// Each variable takes its bounds from the nearest terms that are known before it. Neighbours
    /// that gave each other no bound need a `where`.
    fn ascend(&mut self, links: &[Link]) -> Option<()> {
        let mut bounded = Vec::new();
        let places = Vec::from_iter(
            links
                .iter()
                .enumerate()
                .flat_map(|(at, link)| link.terms.iter().map(move |term| (at, term))),
        );
        for &(at, term) in &places {
            let (ids, is_magnitude) = self.bounded_by(term);
            for id in ids {
                for others in [
                    Vec::from_iter((0..at).rev()),
                    Vec::from_iter(at + 1..links.len()),
                ] {
                    let known = |&other: &usize| {
                        let formulas = links[other]
                            .terms
                            .iter()
                            .filter_map(|term| Some((term, self.formula(term, id)?)));
                        Some((other, Vec::from_iter(formulas)))
                            .filter(|(_, formulas)| !formulas.is_empty())
                    };
                    let Some((other, formulas)) = others.iter().find_map(known) else {
                        continue;
                    };
                    let gap = links[at.min(other) + 1..=at.max(other)]
                        .iter()
                        .filter(|link| link.sign == '<')
                        .count() as i128;
                    let variable = &mut self.variables[id];
                    for (known, formula) in formulas {
                        if other > at {
                            variable.highs.push(plus(&formula, -gap));
                            let negated = if formula.contains(' ') {
                                format!("-({formula})")
                            } else {
                                format!("-{formula}")
                            };
                            variable
                                .lows
                                .extend(is_magnitude.then(|| plus(&negated, gap)));
                        } else if !is_magnitude {
                            variable.lows.push(plus(&formula, gap));
                        } else if formula != "0" || gap > 0 {
                            continue;
                        }
                        bounded
                            .extend([[(at, term), (other, known)], [(other, known), (at, term)]]);
                    }
                }
            }
        }
        for &a in &places {
            for &b in places
                .iter()
                .filter(|&&b| b.0 == a.0 + 1 && !bounded.contains(&[a, b]))
            {
                self.require(
                    &[[a.1, b.1]],
                    if links[b.0].sign == '<' { "<" } else { "<=" },
                )?;
            }
        }
        Some(())
    }

    /// The variables that a term is, and whether it is an integer's absolute value.
    fn bounded_by(&self, term: &[Token]) -> (Vec<Id>, bool) {
        let (symbol, has_bars) = match term {
            [Token::Symbol(symbol)] => (symbol, false),
            [Token::Sign('|'), Token::Symbol(symbol), Token::Sign('|')] => (symbol, true),
            _ => return (Vec::new(), false),
        };
        let ids = self.named(symbol);
        let is_word = ids.iter().any(|&id| self.variables[id].letters.is_some());
        (
            if is_word && !has_bars {
                Vec::new()
            } else {
                ids
            },
            has_bars && !is_word,
        )
    }

    /// Adds a `where` that holds if any of the pairs compares so, to the line of its last name.
    pub(super) fn require(&mut self, pairs: &[[&Term; 2]], sign: &str) -> Option<()> {
        let mut is_placed = false;
        let mut ids = Vec::from_iter(0..self.variables.len());
        ids.retain(|&id| self.variables[id].row_len.is_none());
        for id in ids {
            let condition = |end| {
                let side = |term: &Term| self.formula_within(term, end, &self.variables[id]);
                let comparisons = pairs
                    .iter()
                    .map(|[a, b]| Some(format!("{} {sign} {}", side(a)?, side(b)?)));
                Some(comparisons.collect::<Option<Vec<_>>>()?.join(" || "))
            };
            if let (None, Some(condition)) = (condition(id), condition(id + 1)) {
                self.variables[id].conditions.push(condition);
                is_placed = true;
            }
        }
        is_placed.then_some(())
    }

    fn differ(&mut self, a: &Term, b: &Term) -> Option<()> {
        let [left, right] = [a, b].map(|term| inside(term).unwrap_or(vec![term.clone()]));
        let [ours, theirs] = [a, b].map(|term| Vec::from_iter(tex::symbols(term)));
        let in_rows = |symbols: &[&Symbol], row: &str| {
            !symbols.is_empty() && symbols.iter().all(|symbol| symbol.index == row)
        };
        if ![["i", "j"], ["k", "l"]]
            .iter()
            .any(|[one, other]| in_rows(&ours, one) && in_rows(&theirs, other))
        {
            let is_one_row = !theirs
                .iter()
                .chain(&ours)
                .any(|symbol| symbol.is_general() && symbol.index.contains(['j', 'k', 'l']));
            let pairs = Vec::from_iter(left.iter().zip(&right).map(|(a, b)| [a, b]));
            return (is_one_row && left.len() == right.len())
                .then(|| self.require(&pairs, "!="))?;
        }
        let [bases, mut others] = [&ours, &theirs]
            .map(|symbols| Vec::from_iter(symbols.iter().map(|symbol| &symbol.base)));
        let is_same = bases == others;
        others.reverse();
        match left.iter().all(|term| term.len() == 1) {
            true if is_same && a[0] != Token::Sign('⦃') => self.distinct(&ours),
            true if bases == others || is_same => self.add_graph_rule(Rule::Simple),
            _ => None,
        }
    }

    /// No two rows or items have the same values of these.
    pub(super) fn distinct(&mut self, symbols: &[&Symbol]) -> Option<()> {
        let ids = Vec::from_iter(symbols.iter().flat_map(|symbol| self.named(symbol)));
        let first = &self.variables[*ids.first()?];
        let is_one_line = ids.iter().all(|&id| {
            self.variables[id].line == first.line && self.variables[id].row_len.is_none()
        });
        match (&ids[..], first.block) {
            (&[id], block) if !first.is_in_grid && (block.is_some() || first.row_len.is_some()) => {
                self.variables[id].is_distinct = true
            }
            ([_, _, ..], Some(block)) if is_one_line && ids.len() == symbols.len() => {
                let names = Vec::from_iter(ids.iter().map(|&id| &*self.variables[id].name));
                self.blocks[block]
                    .rules
                    .push((Rule::Distinct, format!("({})", names.join(", "))));
            }
            _ => return None,
        }
        Some(())
    }

    /// The values must be a range of integers, or single letters.
    pub(super) fn one_of(&mut self, terms: &[Term], values: &[Term]) -> Option<()> {
        let number = |value: &Term| {
            self.formula_within(value, 0, self.variables.first()?)?
                .parse::<i64>()
                .ok()
        };
        let mut numbers = values.iter().map(number).collect::<Option<Vec<_>>>()?;
        numbers.sort_unstable();
        for term in terms {
            let (ids, false) = self.bounded_by(term) else {
                return None;
            };
            ids.first()?;
            for id in ids {
                let variable = &mut self.variables[id];
                variable.lows.push(numbers.first()?.to_string());
                variable.highs.push(numbers.last()?.to_string());
                if numbers.windows(2).any(|pair| pair[0].abs_diff(pair[1]) > 1) {
                    let cases = numbers
                        .iter()
                        .map(|number| format!("{} == {number}", variable.name));
                    variable.conditions.push(
                        variable
                            .row_len
                            .is_none()
                            .then(|| Vec::from_iter(cases).join(" || "))?,
                    );
                }
            }
        }
        Some(())
    }

    /// Gives a variable a bound that it lacks, from a later one that it bounds or from a product.
    pub(super) fn infer_bounds(&mut self) {
        let is_constant = |bound: &&String| {
            bound
                .chars()
                .all(|letter| letter.is_ascii_digit() || "-e".contains(letter))
        };
        for id in 0..self.variables.len() {
            let (variable, later) = (&self.variables[id], &self.variables[id..]);
            let name = &variable.name;
            let low = later
                .iter()
                .filter(|other| other.highs.contains(name))
                .find_map(|other| other.lows.iter().find(is_constant))
                .cloned();
            let high = later
                .iter()
                .filter(|other| other.lows.contains(name))
                .find_map(|other| other.highs.iter().find(is_constant))
                .cloned();
            let of_product =
                later
                    .iter()
                    .flat_map(|other| &other.conditions)
                    .find_map(|condition| {
                        let (product, most) = condition.split_once(" <= ")?;
                        (product.split(" * ").any(|factor| factor == name)
                            && is_constant(&&most.into()))
                        .then(|| most.into())
                    });
            let variable = &mut self.variables[id];
            for (bounds, inferred) in [
                (&mut variable.lows, low),
                (&mut variable.highs, high.or(of_product)),
            ] {
                bounds.extend(inferred.filter(|_| bounds.is_empty()));
            }
        }
    }

    /// The block of a graph's edges, and their ends: two integers in a row, up to the same count.
    pub(super) fn edges(&self) -> Option<(usize, [Id; 2])> {
        let top = |id: Id| {
            let variable = &self.variables[id];
            let mut tops = variable
                .highs
                .iter()
                .filter_map(|high| high.split(' ').next());
            tops.rfind(|top| {
                top.starts_with(char::is_alphabetic)
                    && variable.row_len.is_none()
                    && variable.letters.is_none()
            })
        };
        (1..self.variables.len()).find_map(|v| {
            let [a, b] = [&self.variables[v - 1], &self.variables[v]];
            (a.line == b.line && a.form.is_none() && top(v)? == top(v - 1)?)
                .then_some((a.block?, [v - 1, v]))
        })
    }

    pub(super) fn add_graph_rule(&mut self, rule: Rule) -> Option<()> {
        let (block, [u, v]) = self.edges()?;
        let ends = format!("({}, {})", self.variables[u].name, self.variables[v].name);
        self.blocks[block].rules.push((rule, ends));
        Some(())
    }
}

/// The members of `(A, B)` or of a set.
pub(super) fn inside(term: &[Token]) -> Option<Vec<Term>> {
    let [Token::Sign('(' | '⦃'), members @ .., Token::Sign(')' | '⦄')] = term else {
        return None;
    };
    Some(
        tex::split(members, ",")
            .into_iter()
            .map(|(_, member)| member)
            .collect(),
    )
}
