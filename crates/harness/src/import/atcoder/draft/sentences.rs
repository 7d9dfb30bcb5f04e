//! Constraints in words: a subject, and what is said of it. A sentence is understood only if each
//! of its words is.

use super::format::VariableKind;
use super::formula::plus;
use super::phrase::Phrase::{Code, Comparison, Formula, Word};
use super::phrase::{self, Phrase, has, keeps_to};
use super::plan::Plan;
use super::term::{self, Term};
use super::token::{self, COMPARISONS, DOTS, Token};
use super::{need, values};
use crate::spec::model::{Expr, Op};

const VERBS: &str = "is are consists consist has have contains contain must does do";
const NOUNS: &str = "string strings length lengths coordinates points";
const LETTERS: &str = "character characters letter letters";
/// Words that make a string of the letters that a sentence names.
const SEVERAL: &str =
    "consists consist consisting contains contain letters characters digits length";
const CLASSES: [(&str, [u8; 2]); 3] = [
    ("lowercase lower", *b"az"),
    ("uppercase upper capital", *b"AZ"),
    ("digit digits", *b"09"),
];

/// What a sentence says of its subject.
#[derive(Default)]
struct Claims {
    /// A sign, and what stands on its right.
    bounds: Vec<(char, Term)>,
    /// A divisor, and the remainder.
    remainders: Vec<(Term, i128)>,
    /// The bounds and remainders are of its length.
    is_length: bool,
    /// Integers or code, with commas between them. Of a string, they are its letters.
    values: Vec<Token>,
    /// The `1 ≤ N` of "N is an integer such that 1 ≤ N".
    formulas: Vec<Term>,
    is_string: bool,
    is_distinct: bool,
}

impl Plan<'_> {
    pub(super) fn understand(&mut self, sentence: &[Token]) -> Option<()> {
        let phrases = &phrase::phrases(sentence)[..];
        if says_only_integers(phrases)
            || self.attempt(|plan| plan.understand_graph(phrases))
            || self.attempt(|plan| plan.understand_sum(phrases))
            || self.attempt(|plan| plan.understand_count(phrases))
        {
            return Some(());
        }
        let is_verb = |phrase: &Phrase| phrase.is(VERBS) || matches!(phrase, Comparison('=', _));
        let (subject, predicate) = phrases.split_at(phrases.iter().position(is_verb)?);
        need(keeps_to(subject, NOUNS))?;
        let terms = phrase::terms(subject, "coordinates points integers numbers pairs")?;
        if let Some(range) = permuted(predicate) {
            return terms.iter().try_for_each(|term| self.permute(term, range));
        }
        // A word is known for one even where the rest is not understood.
        if has(phrases, LETTERS)
            || has(phrases, "string strings word")
            || phrases.iter().any(Phrase::is_code)
        {
            terms.iter().try_for_each(|term| self.mark_as_word(term))?;
        }
        let mut claims = Claims {
            is_string: has(subject, LETTERS) || has(phrases, "string strings"),
            is_length: has(subject, "length lengths"),
            ..Claims::default()
        };
        claims.read(predicate)?;
        if claims.is_distinct {
            // "The letters of `S_i` are distinct" is about each word, and not across them.
            need(!has(subject, LETTERS) && !has(subject, "length lengths"))?;
            self.all_differ(&terms, has(subject, "element elements"))?;
        }
        for formula in &claims.formulas {
            self.relate(formula)?;
        }
        terms.iter().try_for_each(|term| self.apply(term, &claims))
    }

    /// `A_i`, `(A_i, B_i)`, or single values such as `A, B, C`. The elements of a word are its letters.
    fn all_differ(&mut self, terms: &[Term], is_of_elements: bool) -> Option<()> {
        if let [term] = terms {
            let members = term::members(term::inside(term));
            let items = Option::<Vec<_>>::from_iter(members.into_iter().map(term::symbol))?;
            need(
                !is_of_elements
                    || !self.facts[self.format.unique_variable(items.first()?)?].is_word,
            )?;
            return self.distinct(&items);
        }
        let all = terms.concat();
        need(
            term::symbols(&all)
                .iter()
                .all(|name| self.format.is_single(name)),
        )?;
        for (at, b) in terms.iter().enumerate() {
            terms[..at]
                .iter()
                .try_for_each(|a| self.compare(a, '≠', b))?;
        }
        Some(())
    }

    fn permute(&mut self, term: &[Token], range: [&[Token]; 2]) -> Option<()> {
        let (items, variables) = (term::symbol(term)?, &self.format.variables);
        let slot = self.format.unique_variable(items)?;
        let row = &variables[*variables[slot].rows.last()?].kind;
        // `A_1, …, A_N` is only half of a permutation of `1, …, 2N`.
        match (row, range.map(|end| self.formula(end, slot, slot))) {
            (VariableKind::Row(first, last), [Some(Expr::Number(low)), Some(high)]) => {
                need(plus(high, -low) == plus(last.clone(), -first))?
            }
            _ => return None,
        }
        self.distinct(&[items])?;
        self.between(term, range)
    }

    fn apply(&mut self, term: &[Token], claims: &Claims) -> Option<()> {
        if claims.is_string || claims.is_length {
            self.mark_as_word(term)?;
        }
        match &term::members(&claims.values)[..] {
            // "It is an integer" says something of a formula, but nothing of a name.
            [] => need(
                term.len() == 1
                    || claims.is_distinct
                    || claims.bounds.len() + claims.remainders.len() > 0,
            )?,
            letters if claims.is_string => self.spell(term, values::letters(letters)?)?,
            _ => self.one_of(term, &claims.values)?,
        }
        let term = match claims.is_length {
            true => term::length(term),
            false => term.into(),
        };
        for (divisor, remainder) in &claims.remainders {
            let divided = [&term, divisor].map(|term| term::enclosed(term));
            let divided = divided.join(&Token::Sign('%'));
            self.require(&[&divided], Op::Equal, &[&[Token::Number(*remainder)]])?;
        }
        let mut bounds = claims.bounds.iter();
        bounds.try_for_each(|(sign, bound)| self.compare(&term, *sign, bound))
    }
}

impl Claims {
    fn read(&mut self, all: &[Phrase]) -> Option<()> {
        let class = |phrase: &Phrase| CLASSES.iter().find(|(words, _)| phrase.is(words));
        let names_letters = |phrase: &Phrase| phrase.is_code() || class(phrase).is_some();
        let is_one =
            all.windows(2).any(|two| two == [Word("one"), Word("of")]) && !has(all, "each length");
        self.is_string |= has(all, SEVERAL) && all.iter().any(names_letters) && !is_one;
        // "It contains `a`" is about what must be there, and not about what may.
        need(has(all, "only") || !has(all, "contains contain"))?;
        need(has(all, "length lengths") || !has(all, "has have"))?;
        need(all.iter().filter(|phrase| phrase.is("string")).count() < 2)?;
        // Whether a bound at this place is on the length. All those of a sentence must agree.
        let mut is_length = self.is_length;
        let mut rest = all;
        while let Some(phrase) = rest.first() {
            let limits = self.bounds.len() + self.remainders.len();
            let is_emptiness =
                phrase.is("nonempty") || rest.starts_with(&[Word("non"), Word("empty")]);
            is_length = is_length && !names_letters(phrase) || phrase.is("length lengths");
            let taken = self.read_one(rest, is_length);
            rest = &rest[taken.or(class(phrase).and(Some(1)))?..];
            if self.bounds.len() + self.remainders.len() > limits {
                let has_unit = rest
                    .first()
                    .is_some_and(|unit| unit.is(LETTERS) || unit.is("length"));
                let is_own = is_length || is_emptiness || has_unit;
                need(is_own == self.is_length || is_own && limits == 0)?;
                self.is_length = is_own;
            }
        }
        // "The digits from `1` to `9`" are only those.
        let named = values::letters(&term::members(&self.values));
        for &(_, [first, last]) in all.iter().filter_map(class) {
            if named.as_ref()?.range(first..=last).next().is_none() {
                self.add_letters([first, last].map(|end| char::from(end).to_string()));
            }
        }
        Some(())
    }

    /// Reads the claim that the phrases start with, and gives its length.
    fn read_one(&mut self, phrases: &[Phrase], is_length: bool) -> Option<usize> {
        let number = |number| vec![Token::Number(number)];
        match phrases {
            [Word("between"), low, Word("and"), high, ..] => return self.add_range(low, high, 4),
            [Word("from"), low, Word("to" | "through"), high, ..] => {
                return self.add_range(low, high, 4);
            }
            [low, Word("to" | "through"), high, ..] => return self.add_range(low, high, 3),
            [
                Word("multiple" | "multiples"),
                Word("of"),
                Formula(divisor),
                ..,
            ]
            | [Word("divisible"), Word("by"), Formula(divisor), ..] => {
                self.remainders.push((divisor.to_vec(), 0));
                return Some(3);
            }
            [Word("non"), Word(word @ ("empty" | "negative")), ..] => {
                self.bounds.push(('≥', number((*word == "empty").into())));
                return Some(2);
            }
            [Word("even"), ..] => self.remainders.push((number(2), 0)),
            [Word("odd"), ..] => self.remainders.push((number(2), 1)),
            [Word("positive" | "nonempty"), ..] => self.bounds.push(('≥', number(1))),
            [Word("distinct" | "different" | "unique"), rest @ ..] => {
                need(
                    rest.first()
                        .is_none_or(|next| next.is("and integers strings")),
                )?;
                self.is_distinct = true;
            }
            // In "at most one even number", the one is no bound.
            [Comparison(sign, bound), rest @ ..] => {
                need(
                    rest.first()
                        .is_none_or(|next| next.is("and consisting inclusive characters")),
                )?;
                self.bounds.push((*sign, bound.clone()));
            }
            [Code(code), ..] => self.add_values(&[Token::Code(code.to_string())]),
            [Formula(formula), ..] if token::has(formula, COMPARISONS) => {
                self.formulas.push(formula.to_vec())
            }
            [Formula(len), rest @ ..] if is_length || has(&rest[..rest.len().min(1)], LETTERS) => {
                self.bounds.push(('=', len.to_vec()))
            }
            [Formula(values), ..] => self.add_values(values),
            [Word("one"), Word("of"), ..] => {}
            _ => need(keeps_to(
                &phrases[..1],
                "string strings contains contain length lengths satisfying such does do long",
            ))?,
        }
        Some(1)
    }

    fn add_range(&mut self, low: &Phrase, high: &Phrase, len: usize) -> Option<usize> {
        match (low, high) {
            (Code(low), Code(high)) => self.add_letters([low, high].map(|end| end.to_string())),
            _ => self
                .bounds
                .extend([('≥', low.formula()?.into()), ('≤', high.formula()?.into())]),
        }
        Some(len)
    }

    fn add_letters(&mut self, [first, last]: [String; 2]) {
        self.add_values(&[Token::Code(first), DOTS, Token::Code(last)]);
    }

    fn add_values(&mut self, values: &[Token]) {
        self.values.extend_from_slice(values);
        self.values.push(Token::Sign(','));
    }
}

/// Such as "all values but S are integers".
fn says_only_integers(phrases: &[Phrase]) -> bool {
    const WORDS: &str = "except for other than numeric numerical coordinates as";
    let is_name = |token: &Token| matches!(token, Token::Symbol(_)) || token.is(", …");
    let mut others = phrases.iter().filter(|phrase| !matches!(phrase, Word(_)));
    let ends_so = phrases
        .last()
        .is_some_and(|last| last.is("integer integers"));
    (ends_so || has(phrases, "integers") && has(phrases, "except"))
        && keeps_to(phrases, WORDS)
        && !has(phrases, LETTERS)
        && others.all(|other| {
            other
                .formula()
                .is_some_and(|names| names.iter().all(is_name))
        })
}

/// The ends of the range in "is a permutation of 1, …, N", "… of length N" or "contains each of 1 to N exactly once".
fn permuted<'t>(predicate: &[Phrase<'t>]) -> Option<[&'t [Token]; 2]> {
    const KINDS: &str = "permutation permutations rearrangement rearrangements";
    let once = Comparison('=', vec![Token::Number(1)]);
    let has_each_once = has(predicate, "contains contain") && predicate.contains(&once);
    need((has(predicate, KINDS) || has_each_once) && !has(predicate, "or"))?;
    let mut rest = predicate.to_vec();
    rest.retain(|word| *word != once && !word.is_filler() && !word.is(KINDS));
    rest.retain(|word| !word.is("contains contain set from"));
    match rest[..] {
        [Formula(items)] => values::range(&term::members(term::inside(items))),
        [Formula(low), Word("to" | "through"), Formula(high)] => Some([low, high]),
        [Word("length" | "size"), Formula(high)] => Some([&[Token::Number(1)], high]),
        _ => None,
    }
}
