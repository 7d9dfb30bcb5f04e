//! A spec in the making: the format's variables, and what the constraints have said of them so far.

use std::collections::BTreeSet;

use super::format::{Count, Entry, Part};
use super::tex::{Symbol, Token};

/// An index into [`Plan::variables`], which are in the order of the input.
pub(super) type Id = usize;

#[derive(Clone, Default)]
pub(super) struct Variable {
    base: String,
    /// The index of one like `x_1` that stands by itself.
    index: String,
    pub(super) name: String,
    /// The blocks and the form that it is in, outermost first.
    scope: Vec<usize>,
    pub(super) block: Option<usize>,
    pub(super) line: usize,
    /// The first token of its line, where that has several forms.
    pub(super) form: Option<String>,
    pub(super) row_len: Option<String>,
    /// It is one row of a grid, and a rule may be about all of that.
    pub(super) is_in_grid: bool,
    /// Bounds on an integer, or on a word's length.
    pub(super) lows: Vec<String>,
    pub(super) highs: Vec<String>,
    pub(super) letters: Option<BTreeSet<char>>,
    pub(super) is_distinct: bool,
    pub(super) is_sorted: bool,
    /// The `where` of its line.
    pub(super) conditions: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Block {
    pub(super) count: String,
    /// Each with what follows its word.
    pub(super) rules: Vec<(Rule, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    Distinct,
    Sorted,
    Sum,
    Simple,
    Connected,
    Tree,
}

impl Rule {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Distinct => "distinct",
            Self::Sorted => "sorted",
            Self::Sum => "sum",
            Self::Simple => "simple",
            Self::Connected => "connected",
            Self::Tree => "tree",
        }
    }
}

#[derive(Clone)]
pub(super) enum Item {
    Variable(Id),
    Literal(String),
}

#[derive(Clone)]
pub(super) enum Step {
    Line {
        is_other_form: bool,
        items: Vec<Item>,
    },
    Open(usize),
    Close(usize),
}

#[derive(Clone, Default)]
pub(super) struct Plan {
    pub(super) variables: Vec<Variable>,
    pub(super) blocks: Vec<Block>,
    pub(super) steps: Vec<Step>,
    /// The story speaks of a directed graph.
    pub(super) is_directed: bool,
}

impl Plan {
    pub(super) fn of(entries: &[Entry]) -> Option<Self> {
        let mut plan = Self::default();
        plan.add(entries, &Variable::default())?;
        Some(plan)
    }

    /// `place` has the scope and the block.
    fn add(&mut self, entries: &[Entry], place: &Variable) -> Option<()> {
        for entry in entries {
            let mut place = place.clone();
            match entry {
                Entry::Repeat(count, body) => {
                    let block = self.blocks.len();
                    let count = self.count(count, &place)?;
                    self.blocks.push(Block {
                        count,
                        rules: Vec::new(),
                    });
                    place.scope.push(self.steps.len());
                    place.block = Some(block);
                    self.steps.push(Step::Open(block));
                    self.add(body, &place)?;
                    self.steps.push(Step::Close(block));
                }
                Entry::Line(forms) => {
                    for (at, parts) in forms.iter().enumerate() {
                        let mut place = Variable {
                            line: self.steps.len(),
                            ..place.clone()
                        };
                        if let [Part::Literal(first), ..] = &parts[..]
                            && forms.len() > 1
                        {
                            place.scope.push(place.line);
                            place.form = Some(first.clone());
                        }
                        let items = parts
                            .iter()
                            .map(|part| self.add_part(part, parts, &place))
                            .collect::<Option<_>>()?;
                        self.steps.push(Step::Line {
                            is_other_form: at > 0,
                            items,
                        });
                    }
                }
            }
        }
        Some(())
    }

    fn add_part(&mut self, part: &Part, line: &[Part], place: &Variable) -> Option<Item> {
        let (symbol, row_len) = match part {
            Part::Literal(text) => return Some(Item::Literal(text.clone())),
            Part::Single(symbol) => (symbol, None),
            Part::Row(symbol, count) => (symbol, Some(self.count(count, place)?)),
        };
        let namesakes = line
            .iter()
            .filter(|part| matches!(part, Part::Single(other) if other.base == symbol.base));
        let is_item = symbol.is_general()
            || row_len.is_some()
            || place.block.is_some() && namesakes.count() == 1;
        let index = if is_item { "" } else { &symbol.index };
        let name = [&symbol.base, index]
            .join("_")
            .replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        self.variables.push(Variable {
            base: symbol.base.clone(),
            index: index.into(),
            name: name.trim_end_matches('_').into(),
            is_in_grid: row_len.is_some() && symbol.index.len() > 1,
            row_len,
            ..place.clone()
        });
        Some(Item::Variable(self.variables.len() - 1))
    }

    fn count(&self, Count { last, offset }: &Count, place: &Variable) -> Option<String> {
        let general = |token: &Token| match token {
            Token::Symbol(symbol) if self.named(symbol).is_empty() => {
                Token::Symbol(symbol.general())
            }
            other => other.clone(),
        };
        let last = self.formula_within(
            &Vec::from_iter(last.iter().map(general)),
            self.variables.len(),
            place,
        )?;
        Some(plus(&last, *offset))
    }

    /// The variables that a symbol speaks of. An item that is picked out, as `A_1` of a row, is none.
    pub(super) fn named(&self, symbol: &Symbol) -> Vec<Id> {
        let is_meant = |variable: &Variable| {
            variable.base == symbol.base && (symbol.is_general() || variable.index == symbol.index)
        };
        (0..self.variables.len())
            .filter(|&id| is_meant(&self.variables[id]))
            .collect()
    }

    /// A formula in the spec's words, if all its names are known before the variable `id`.
    pub(super) fn formula(&self, tokens: &[Token], id: Id) -> Option<String> {
        self.formula_within(tokens, id, &self.variables[id])
    }

    /// `end` is the first variable that may not be used.
    pub(super) fn formula_within(
        &self,
        tokens: &[Token],
        end: Id,
        place: &Variable,
    ) -> Option<String> {
        let find = |symbol: &Symbol| {
            let known = self
                .named(symbol)
                .into_iter()
                .filter(|&id| id < end)
                .map(|id| &self.variables[id]);
            let mut known = known
                .filter(|other| place.scope.starts_with(&other.scope) && other.row_len.is_none());
            known.find(|other| {
                !symbol.is_general() || other.index.is_empty() || other.index == place.index
            })
        };
        let mut words: Vec<String> = Vec::new();
        let mut rest = tokens;
        let mut is_in_bars = false;
        while let Some(token) = rest.split_off_first() {
            let follows_value = words.last().is_some_and(|last| {
                last.ends_with(|letter: char| letter.is_ascii_alphanumeric() || letter == ')')
            });
            let word = match (token, rest) {
                (Token::Sign('|'), _) if is_in_bars => {
                    is_in_bars = false;
                    ")".into()
                }
                (Token::Sign('|'), [Token::Symbol(symbol), Token::Sign('|'), after @ ..])
                    if find(symbol)?.letters.is_some() =>
                {
                    rest = after;
                    format!("len({})", find(symbol)?.name)
                }
                (Token::Sign('|'), _) => {
                    is_in_bars = true;
                    "abs(".into()
                }
                (Token::Symbol(symbol), [Token::Sign('(' | '⦃'), after @ ..])
                    if ["min", "max"].contains(&&*symbol.base) =>
                {
                    rest = after;
                    format!("{}(", symbol.base)
                }
                (Token::Symbol(symbol), _) => {
                    // `HW` is a product, unless it is a name.
                    let letters = symbol.base.chars().map(|letter| {
                        find(&Symbol {
                            base: letter.into(),
                            ..symbol.clone()
                        })
                    });
                    let factors = find(symbol).map(|one| vec![one]).or_else(|| {
                        letters
                            .collect::<Option<_>>()
                            .filter(|_| self.named(symbol).is_empty())
                    })?;
                    factors
                        .iter()
                        .map(|factor| factor.letters.is_none().then_some(&*factor.name))
                        .collect::<Option<Vec<_>>>()?
                        .join(" * ")
                }
                (Token::Number(_), [Token::Number(_), ..]) => return None,
                (
                    Token::Number(ten),
                    [Token::Sign('^'), Token::Number(power), after @ ..]
                    | [
                        Token::Sign('^'),
                        Token::Sign('('),
                        Token::Number(power),
                        Token::Sign(')'),
                        after @ ..,
                    ],
                ) => {
                    rest = after;
                    match &words[..] {
                        _ if ten != "10" => format!("{ten}^{power}"),
                        [digit, times] if digit.parse::<u8>().is_ok() && times == " * " => {
                            format!("{}e{power}", std::mem::take(&mut words)[0])
                        }
                        _ => format!("1e{power}"),
                    }
                }
                (Token::Number(number), _) => number.clone(),
                (Token::Sign('-'), _) if !follows_value => "-".into(),
                (Token::Sign(sign @ ('+' | '-' | '*' | '/' | '%')), _) => format!(" {sign} "),
                (Token::Sign(','), _)
                    if words
                        .iter()
                        .any(|word| word.starts_with("min(") || word.starts_with("max(")) =>
                {
                    ", ".into()
                }
                (Token::Sign(sign @ ('(' | ')' | '^')), _) => sign.to_string(),
                (Token::Sign('⦄'), _) => ")".into(),
                (Token::Sign(_), _) => return None,
            };
            let starts_value =
                word.starts_with(|letter: char| letter.is_ascii_alphanumeric() || letter == '(');
            words.extend((follows_value && starts_value).then(|| " * ".into()));
            words.push(word);
        }
        Some(words.concat()).filter(|formula| !formula.is_empty())
    }
}

/// A formula with a number added, and with no more signs than that needs.
pub(super) fn plus(formula: &str, number: i128) -> String {
    let constant = |sign: &str| {
        let (start, end) = formula.rsplit_once(sign)?;
        Some((
            start,
            i128::from(format!("{}{end}", sign.trim()).parse::<i64>().ok()?),
        ))
    };
    let (start, own) = constant(" + ")
        .or_else(|| constant(" - "))
        .unwrap_or((formula, 0));
    match (formula.parse::<i64>(), own + number) {
        (Ok(value), _) => (i128::from(value) + number).to_string(),
        (_, 0) => start.into(),
        (_, sum @ 1..) => format!("{start} + {sum}"),
        (_, sum) => format!("{start} - {}", -sum),
    }
}
