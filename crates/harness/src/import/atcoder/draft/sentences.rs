//! Constraints in words. A sentence is understood only if each of its words is.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::plan::{Plan, Rule};
use super::relations::inside;
use super::tex::{self, Symbol, Token};

/// Words that add nothing to a sentence's other words.
const FILLERS: &str = "a an the is are be each every all both of and or with only either one that which whose in it its has have \
    inclusive inclusively given input inputs value values number numbers integer integers english alphabet alphabets exactly also \
    consisting consists consist composed contains containing following element elements pair pairs triples pairwise sequence mutually \
    guaranteed letter letters character characters other from case";
const GRAPH_WORDS: &str = "graph graphs undirected directed forms form forming no not does do there nor neither multi multiple edges edge \
    self loop loops simple connected tree represents represent contain parallel or without duplicate";
const TRAVEL_WORDS: &str = "possible to travel between any two pair using some roads road by traversing one can get from other reach reached \
    reachable via city cities town towns island islands bridges station stations vertex vertices more every you go we along railroads highways each through traveling";
const SUM_WORDS: &str = "sum total over across test tests cases single file for at most does not exceed within per contained";
const VERBS: &str = "is are consists consist has have contains must";

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Word(String),
    Code(String),
    Formula(Vec<Token>),
}

fn pieces(text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (at, piece) in text.split('`').enumerate() {
        if at % 2 == 1 {
            pieces.push(Piece::Code(piece.replace('$', "")));
            continue;
        }
        for (at, piece) in piece.split('$').enumerate() {
            let words = piece
                .split(|letter: char| letter.is_whitespace() || ",.()-:".contains(letter))
                .filter(|word| !word.is_empty());
            match at % 2 {
                1 => pieces.push(Piece::Formula(tex::tokens(piece))),
                _ => pieces.extend(words.map(|word| match word.parse::<u64>() {
                    Ok(_) => Piece::Formula(tex::tokens(word)),
                    Err(_) => Piece::Word(word.to_lowercase()),
                })),
            }
        }
    }
    pieces
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

fn has_any(words: &[&str], list: &str) -> bool {
    words.iter().any(|word| is_in(list, word))
}

fn keeps_to(words: &[&str], list: &str) -> bool {
    words
        .iter()
        .all(|word| is_in(FILLERS, word) || is_in(list, word))
}

/// What a sentence says of its subject.
#[derive(Default)]
struct Claims {
    /// Of the value or, for a word, of its length.
    lows: Vec<Vec<Token>>,
    highs: Vec<Vec<Token>>,
    values: Vec<Vec<Token>>,
    letters: BTreeSet<char>,
    /// Such as the digits. They count only if no letter of theirs is named.
    classes: Vec<RangeInclusive<char>>,
    is_string: bool,
    is_length: bool,
    is_distinct: bool,
    /// A divisor, and the remainder.
    remainder: Option<(Vec<Token>, &'static str)>,
}

impl Plan {
    pub(super) fn understand(&mut self, sentence: &str) -> Option<()> {
        let pieces = pieces(sentence);
        let words = Vec::from_iter(pieces.iter().filter_map(|piece| match piece {
            Piece::Word(word) => Some(&**word),
            _ => None,
        }));
        let formulas = Vec::from_iter(pieces.iter().filter_map(|piece| match piece {
            Piece::Formula(formula) => Some(formula),
            _ => None,
        }));
        let has = |list| has_any(&words, list);
        // The `G` of "G is a tree" is no variable.
        let is_no_variable = |formula: &&Vec<Token>| matches!(&formula[..], [Token::Symbol(symbol)] if self.named(symbol).is_empty());
        let has_no_code = words.len() + formulas.len() == pieces.len();

        if words.len() == pieces.len() && keeps_to(&words, "") && has("integer integers")
            || sentence.contains("整数") && says_only_integers(sentence)
        {
            Some(())
        } else if has_no_code && formulas.iter().all(is_no_variable) {
            self.understand_graph(&words)
        } else if has("sum") && has("test tests") && keeps_to(&words, SUM_WORDS) {
            let (most, terms) = formulas
                .split_last()
                .filter(|(_, terms)| !terms.is_empty())?;
            terms.iter().try_for_each(|term| self.limit_sum(term, most))
        } else {
            let is_verb = |piece: &Piece| matches!(piece, Piece::Word(word) if is_in(VERBS, word));
            let (subject, predicate) = pieces.split_at(pieces.iter().position(is_verb)?);
            self.describe(subject, predicate)
        }
    }

    fn understand_graph(&mut self, words: &[&str]) -> Option<()> {
        let has = |list| has_any(words, list);
        let is_negative = has("no not neither without");
        let has_no_loops = is_negative && has("loop loops") && has("multi multiple parallel");
        let can_travel = keeps_to(words, TRAVEL_WORDS)
            && has("any every")
            && has("travel reach reached reachable get go");
        let mut rules = Vec::new();
        rules.extend((has("simple") || has_no_loops).then_some(Rule::Simple));
        rules.extend((has("connected") || can_travel).then_some(Rule::Connected));
        rules.extend(has("tree").then_some(Rule::Tree));
        let is_all_known = can_travel && !self.is_directed || keeps_to(words, GRAPH_WORDS);
        if rules.is_empty() || is_negative != has_no_loops || !is_all_known {
            return None;
        }
        rules
            .into_iter()
            .try_for_each(|rule| self.describe_graph(rule))
    }

    /// A directed graph is simple even with an edge each way.
    pub(super) fn describe_graph(&mut self, rule: Rule) -> Option<()> {
        if rule != Rule::Simple || !self.is_directed {
            return self.add_graph_rule(rule);
        }
        let (_, [u, v]) = self.edges()?;
        let condition = format!("{} != {}", self.variables[u].name, self.variables[v].name);
        self.variables[v].conditions.push(condition);
        self.add_graph_rule(Rule::Distinct)
    }

    /// The sum is over the first block, whose rows are the tests.
    fn limit_sum(&mut self, term: &[Token], most: &[Token]) -> Option<()> {
        let last = self
            .variables
            .iter()
            .rposition(|variable| variable.block == Some(0))?;
        let term = self.formula_within(term, last + 1, &self.variables[last])?;
        let bound = format!("({term}) <= {}", self.formula(most, 0)?);
        self.blocks[0].rules.push((Rule::Sum, bound));
        Some(())
    }

    fn describe(&mut self, subject: &[Piece], predicate: &[Piece]) -> Option<()> {
        let mut claims = Claims::default();
        let mut terms = Vec::new();
        for piece in subject {
            match piece {
                Piece::Formula(formula) => {
                    terms.extend(tex::split(formula, ",").into_iter().map(|(_, term)| term))
                }
                Piece::Word(word) if is_in("length lengths", word) => claims.is_length = true,
                Piece::Word(word) if is_in("character characters string strings", word) => {
                    claims.is_string = true
                }
                Piece::Word(word) if is_in(FILLERS, word) => {}
                _ => return None,
            }
        }
        // `A_1, …, A_N` and `(A_1, …, A_N)` are `A_i`.
        if terms
            .iter()
            .flatten()
            .any(|token| *token == Token::Sign('…'))
        {
            terms = terms
                .into_iter()
                .flat_map(|term| {
                    inside(&term)
                        .filter(|members| members.contains(&vec![Token::Sign('…')]))
                        .unwrap_or(vec![term])
                })
                .collect();
            terms.iter_mut().flatten().for_each(Token::generalise);
            terms.retain(|term| !term.is_empty() && *term != [Token::Sign('…')]);
            terms.dedup();
        }
        terms.retain(|term| !term.is_empty());
        claims.read(predicate)?;
        if claims.is_distinct {
            self.all_differ(&terms)?;
        }
        if !claims.values.is_empty() {
            self.one_of(&terms, &claims.values)?;
        }
        terms.first()?;
        terms.iter().try_for_each(|term| self.apply(term, &claims))
    }

    /// `A_i`, `(A_i, B_i)`, or single values such as `A, B, C`.
    fn all_differ(&mut self, terms: &[Vec<Token>]) -> Option<()> {
        if let [term] = terms {
            return self
                .distinct(&Vec::from_iter(tex::symbols(term)))
                .filter(|()| {
                    term.len() == 1
                        || inside(term)
                            .is_some_and(|members| members.iter().all(|member| member.len() == 1))
                });
        }
        let is_single = |symbol: &Symbol| matches!(self.named(symbol)[..], [id] if self.variables[id].block.is_none());
        terms
            .iter()
            .flat_map(|term| tex::symbols(term))
            .all(is_single)
            .then_some(())?;
        let mut pairs = terms.iter().enumerate().flat_map(|(at, a)| {
            terms[..at]
                .iter()
                .map(move |b| [b.clone(), vec![Token::Sign('≠')], a.clone()].concat())
        });
        pairs.try_for_each(|pair| self.relate(&pair))
    }

    fn apply(&mut self, term: &[Token], claims: &Claims) -> Option<()> {
        let mut term = term.to_vec();
        if !claims.letters.is_empty() || claims.is_string {
            let [Token::Symbol(symbol)] = &term[..] else {
                return None;
            };
            let ids = Some(self.named(symbol)).filter(|ids| !ids.is_empty())?;
            for id in ids {
                let variable = &mut self.variables[id];
                let letters = variable.letters.get_or_insert_default();
                (letters.is_empty() || claims.letters.is_empty() || *letters == claims.letters)
                    .then_some(())?;
                letters.extend(&claims.letters);
            }
        }
        if claims.is_length || !claims.letters.is_empty() || claims.is_string {
            term = [&[Token::Sign('|')], &term[..], &[Token::Sign('|')]].concat();
        }
        if let Some((divisor, remainder)) = &claims.remainder {
            let divided = [&term, &[Token::Sign('%')][..], divisor].concat();
            self.require(&[[&divided, &tex::tokens(remainder)]], "==")?;
        }
        let at_most = |a: &[Token], b: &[Token]| [a, &[Token::Sign('≤')], b].concat();
        claims
            .lows
            .iter()
            .try_for_each(|low| self.relate(&at_most(low, &term)))?;
        claims
            .highs
            .iter()
            .try_for_each(|high| self.relate(&at_most(&term, high)))
    }
}

impl Claims {
    fn read(&mut self, mut rest: &[Piece]) -> Option<()> {
        use Piece::{Code, Formula, Word};
        let one = || tex::tokens("1");
        let mut is_one_letter = !self.is_string;
        // "It contains `a`" is about what must be there, and not about what may.
        let has = |list| {
            rest.iter()
                .any(|piece| matches!(piece, Word(word) if is_in(list, word)))
        };
        (!has("contains containing") || has("only")).then_some(())?;
        while let Some(piece) = rest.split_off_first() {
            let word = if let Word(word) = piece { word } else { "" };
            let second = if let Some(Word(word)) = rest.first() {
                word
            } else {
                ""
            };
            is_one_letter &= !is_in(
                "string strings consists consist consisting contains length letters characters digits",
                word,
            );
            let taken = match (piece, word, rest) {
                (_, "between" | "from", [Formula(low), Word(and), Formula(high), ..])
                    if is_in("and to through", and) && !self.has_letters_and_length() =>
                {
                    self.lows.push(low.clone());
                    self.highs.push(high.clone());
                    3
                }
                (_, "between", [Code(low), Word(_), Code(high), ..]) => {
                    self.letters.extend(letter(low)?..=letter(high)?);
                    3
                }
                (Code(low), _, [Word(to), Code(high), ..]) if is_in("to through", to) => {
                    self.letters.extend(letter(low)?..=letter(high)?);
                    2
                }
                (Code(code), ..) => {
                    self.letters.insert(letter(code)?);
                    0
                }
                (_, "at", [_, Formula(bound), ..]) if is_in("least most", second) => {
                    if second == "least" {
                        &mut self.lows
                    } else {
                        &mut self.highs
                    }
                    .push(bound.clone());
                    2
                }
                (_, "permutation" | "permutations", [Word(_), Formula(items), ..]) => {
                    let items = inside(items).unwrap_or_else(|| {
                        tex::split(items, ",")
                            .into_iter()
                            .map(|(_, item)| item)
                            .collect()
                    });
                    items.contains(&vec![Token::Sign('…')]).then_some(())?;
                    self.lows.push(items.first()?.clone());
                    self.highs.push(items.last()?.clone());
                    self.is_distinct = true;
                    2
                }
                (_, "multiple", [Word(_), Formula(divisor), ..]) if divisor.len() == 1 => {
                    self.remainder = Some((divisor.clone(), "0"));
                    2
                }
                (Formula(formula), ..)
                    if self.is_length || is_in("character characters letter letters", second) =>
                {
                    (!self.has_letters_and_length()).then_some(())?;
                    (self.is_length, is_one_letter) = (true, false);
                    self.lows.push(formula.clone());
                    self.highs.push(formula.clone());
                    0
                }
                (Formula(formula), ..) => {
                    self.values.extend(
                        tex::split(formula, ",")
                            .into_iter()
                            .map(|(_, value)| value)
                            .filter(|value| !value.is_empty()),
                    );
                    0
                }
                _ => {
                    match word {
                        "length" | "lengths" => self.is_length = true,
                        "string" | "strings" => self.is_string = true,
                        "lowercase" | "lower" => self.classes.push('a'..='z'),
                        "uppercase" | "upper" | "capital" => self.classes.push('A'..='Z'),
                        "digit" | "digits" => self.classes.push('0'..='9'),
                        "distinct" | "different" | "unique" => self.is_distinct = true,
                        "positive" | "nonempty" => self.lows.push(one()),
                        "even" => self.remainder = Some((tex::tokens("2"), "0")),
                        "odd" => self.remainder = Some((tex::tokens("2"), "1")),
                        "one" if !is_in("of another", second) => return None,
                        "non" if second == "empty" => self.lows.push(one()),
                        "non" if second == "negative" => self.lows.push(tex::tokens("0")),
                        _ => is_in(FILLERS, word).then_some(())?,
                    }
                    usize::from(word == "non")
                }
            };
            rest = &rest[taken..];
        }
        self.classes
            .retain(|class| !self.letters.iter().any(|letter| class.contains(letter)));
        self.letters.extend(self.classes.drain(..).flatten());
        if is_one_letter && !self.letters.is_empty() {
            self.lows.is_empty().then_some(())?;
            self.lows.push(one());
            self.highs.push(one());
        }
        // In "a string of digits from 1 to 9", those are no lengths.
        let is_clear =
            self.letters.is_empty() || is_one_letter || self.is_length || self.highs.is_empty();
        (is_clear && (self.letters.is_empty() || self.values.is_empty())).then_some(())
    }

    fn has_letters_and_length(&self) -> bool {
        !(self.letters.is_empty() && self.classes.is_empty() || self.highs.is_empty())
    }
}

fn letter(code: &str) -> Option<char> {
    code.parse().ok().filter(char::is_ascii_graphic)
}

/// Such as 入力はすべて整数である, or the same of some variables.
fn says_only_integers(sentence: &str) -> bool {
    let words = String::from_iter(sentence.split('$').step_by(2));
    let known = [
        "入力",
        "される",
        "与えられる",
        "値",
        "すべて",
        "全て",
        "整数",
        "である",
        "です",
        "は",
        "の",
        "で",
        "。",
        "、",
        ",",
        ".",
        " ",
    ];
    known
        .iter()
        .fold(words, |rest, word| rest.replace(word, ""))
        .is_empty()
}
