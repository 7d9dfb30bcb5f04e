//! The grammar, by recursive descent. Names are resolved to slots on the way.

mod expr;

use super::expr::{Expr, Op};
use super::implied::Implied;
use super::lexer::{self, Kind, Token};
use super::{
    Block, Error, Field, Form, Graph, Item, LineNumber, List, MAX_SPEC_BYTES, Node, Order, Rule,
    Slot, Spec,
};

const MAX_DEPTH: usize = 16;
const KEYWORDS: [&str; 4] = ["repeat", "or", "where", "todo"];
type Result<T> = std::result::Result<T, Error>;

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
    fields: Vec<Field>,
    /// The names that may be used here.
    visible: Vec<Slot>,
    todos: Vec<LineNumber>,
}

impl Spec {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        if text.len() > MAX_SPEC_BYTES {
            return Err(Error::new(
                "",
                1,
                None,
                "a spec has at most 64 KiB; describe repeated lines with `repeat`",
            ));
        }
        let mut parser = Parser {
            text,
            tokens: lexer::tokens(text),
            at: 0,
            depth: 0,
            fields: Vec::new(),
            visible: Vec::new(),
            todos: Vec::new(),
        };
        let nodes = parser.nodes()?;
        if *parser.peek(0) != Kind::FileEnd || nodes.is_empty() && parser.todos.is_empty() {
            return Err(parser.expected("a line such as `N: 1..=100`"));
        }
        Ok(Self {
            text: text.into(),
            implied: Implied::of(&nodes, &parser.fields),
            nodes,
            fields: parser.fields,
            todos: parser.todos,
        })
    }
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> &Kind<'a> {
        &self.tokens[(self.at + ahead).min(self.tokens.len() - 1)].kind
    }

    fn line(&self) -> LineNumber {
        self.tokens[self.at].line
    }

    fn error_at(&self, at: usize, message: impl Into<String>) -> Error {
        let Token { line, column, .. } = self.tokens[at];
        Error::new(self.text, line, Some(column), message)
    }

    fn expected(&self, what: &str) -> Error {
        match self.peek(0) {
            Kind::Mistake(mistake) => self.error_at(self.at, *mistake),
            _ => self.error_at(self.at, format!("expected {what}")),
        }
    }

    fn eat(&mut self, word: &str) -> bool {
        let is_next = *self.peek(0) == Kind::Word(word);
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        match self.eat(word) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{word}`"))),
        }
    }

    fn deeper<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.error_at(
                self.at,
                format!("this nests deeper than the limit of {MAX_DEPTH}"),
            ));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn nodes(&mut self) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        loop {
            let line = self.line();
            let mut next = "the end of the line";
            match *self.peek(0) {
                Kind::FileEnd | Kind::Word("}") => return Ok(nodes),
                Kind::LineEnd => {}
                Kind::Word("todo") => {
                    self.at += 1 + usize::from(matches!(self.peek(1), Kind::Text(_)));
                    self.todos.push(line);
                }
                Kind::Word("repeat") => {
                    nodes.push(Node::Block(self.deeper(Self::block)?));
                    next = "a rule such as `distinct(X)`, `sum(N) <= 2e5` or `tree(U, V)`, or the end of the line";
                }
                _ => {
                    nodes.push(Node::Line(self.forms()?));
                    next = "`,`, `where` or the end of the line";
                }
            }
            match self.peek(0) {
                Kind::LineEnd => self.at += 1,
                Kind::FileEnd | Kind::Word("}") => {}
                _ => return Err(self.expected(next)),
            }
        }
    }

    /// A name in one of several forms may have no value, so later lines cannot use it.
    fn forms(&mut self) -> Result<Vec<Form>> {
        let outer = self.visible.len();
        let mut forms = vec![self.form()?];
        while let Some(ahead) = [0, 1].into_iter().find(|&ahead| {
            *self.peek(ahead) == Kind::Word("or") && (ahead == 0 || *self.peek(0) == Kind::LineEnd)
        }) {
            self.at += ahead + 1;
            self.visible.truncate(outer);
            forms.push(self.form()?);
            self.visible.truncate(outer);
        }
        Ok(forms)
    }

    fn form(&mut self) -> Result<Form> {
        let line = self.line();
        let first = self.fields.len();
        let mut items = vec![self.item()?];
        while self.eat(",") {
            items.push(self.item()?);
        }
        // An empty word would not be seen, unless it is the last token of its line.
        for (slot, field) in self.fields.iter_mut().enumerate().skip(first) {
            let is_last = field.list.is_none()
                && matches!(items.last(), Some(Item::Field(last)) if *last == slot);
            if field.letters.is_some() && !is_last {
                field.low = field.low.clone().with(Op::Max, Expr::Number(1));
            }
        }
        let condition = self.eat("where").then(|| self.binary(0)).transpose()?;
        if condition
            .as_ref()
            .is_some_and(|condition| !condition.is_condition())
        {
            return Err(self.expected("a comparison such as `<=`"));
        }
        Ok(Form {
            line,
            items,
            singles: (first..self.fields.len())
                .filter(|&slot| self.fields[slot].list.is_none())
                .collect(),
            condition,
        })
    }

    fn item(&mut self) -> Result<Item> {
        let (item, len) = match (self.peek(0), self.peek(1)) {
            (Kind::Number(number), _) => (number.to_string(), 1),
            (Kind::Word("-"), Kind::Number(number)) => ((-number).to_string(), 2),
            (Kind::Text(text), _) if !text.is_empty() && !text.contains(char::is_whitespace) => (
                String::from_iter(unescaped(text).into_iter().map(|(letter, _)| letter)),
                1,
            ),
            (Kind::Word(name), _) if is_name(name) => return self.field(name),
            _ => {
                return Err(self.expected(
                    "a name with its range, such as `N: 1..=100`, or one token such as `3`",
                ));
            }
        };
        self.at += len;
        Ok(Item::Literal(item))
    }

    fn field(&mut self, name: &str) -> Result<Item> {
        if self.slot(name).is_some() {
            return Err(self.error_at(
                self.at,
                format!("`{name}` is defined already; give this one another name"),
            ));
        }
        let line = self.line();
        self.at += 1;
        self.expect(":")?;
        let is_list = self.eat("[");
        let letters = self.letters()?;
        let (low, high) = match letters {
            None => self
                .range()?
                .ok_or_else(|| self.expected("`..=` or `..`"))?,
            Some(_) if self.eat("{") => self.length()?,
            Some(_) => (Expr::Number(1), Expr::Number(1)),
        };
        let list = is_list.then(|| self.list()).transpose()?;
        let name = name.into();
        self.visible.push(self.fields.len());
        self.fields.push(Field {
            name,
            line,
            low,
            high,
            letters,
            list,
        });
        Ok(Item::Field(self.fields.len() - 1))
    }

    /// In the order of their codes, each once.
    fn letters(&mut self) -> Result<Option<Vec<u8>>> {
        let Kind::Text(text) = self.peek(0) else {
            return Ok(None);
        };
        let mut letters = Vec::new();
        let mut rest = &unescaped(text)[..];
        while let [(first, _), after @ ..] = rest {
            let last;
            (last, rest) = match after {
                [('-', false), (last, _), after @ ..]
                    if first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric() =>
                {
                    (last, after)
                }
                _ => (first, after),
            };
            if first > last || !first.is_ascii_graphic() {
                letters.clear();
                break;
            }
            letters.extend(*first as u8..=*last as u8);
        }
        if letters.is_empty() {
            return Err(self.expected(
                "ASCII letters or rising ranges of them, with no space, such as \"a-z.#\"",
            ));
        }
        letters.sort_unstable();
        letters.dedup();
        self.at += 1;
        Ok(Some(letters))
    }

    fn range(&mut self) -> Result<Option<(Expr, Expr)>> {
        let low = self.sum()?;
        Ok(self.range_end()?.map(|high| (low, high)))
    }

    fn range_end(&mut self) -> Result<Option<Expr>> {
        if self.eat("..") {
            let end = self.sum()?;
            return self.folded(end.with(Op::Sub, Expr::Number(1))).map(Some);
        }
        self.eat("..=").then(|| self.sum()).transpose()
    }

    fn length(&mut self) -> Result<(Expr, Expr)> {
        let low = self.sum()?;
        let high = self.range_end()?.unwrap_or(low.clone());
        self.expect("}")?;
        Ok((low, high))
    }

    fn list(&mut self) -> Result<List> {
        self.expect(";")?;
        let len = self.sum()?;
        self.expect("]")?;
        let mut order = Order::default();
        for _ in 0..2 {
            order.is_distinct |= self.eat("distinct");
            order.is_sorted |= self.eat("sorted");
        }
        Ok(List { len, order })
    }

    fn block(&mut self) -> Result<Block> {
        let line = self.line();
        self.at += 1;
        let count = self.sum()?;
        self.expect("{")?;
        let outer = self.visible.len();
        let first = self.fields.len();
        let todos = self.todos.len();
        let nodes = self.nodes()?;
        if nodes.is_empty() && self.todos.len() == todos {
            return Err(self.expected("a line such as `X: 1..=100`"));
        }
        let rules_line = self.line();
        if !self.eat("}") {
            return Err(self.expected(&format!("a `}}` for the `repeat` of line {line}")));
        }
        let mut rules = Vec::new();
        while let Some(rule) = self.rule(first)? {
            rules.push(rule);
            self.eat(",");
        }
        self.visible.truncate(outer);
        let slots = first..self.fields.len();
        Ok(Block {
            line,
            count,
            nodes,
            slots,
            rules,
            rules_line,
        })
    }

    /// The block's own names start at the slot `first`.
    fn rule(&mut self, first: Slot) -> Result<Option<Rule>> {
        let start = self.at;
        let Kind::Word(word @ ("distinct" | "sorted" | "sum" | "tree" | "simple" | "connected")) =
            *self.peek(0)
        else {
            return Ok(None);
        };
        self.at += 1;
        self.expect("(")?;
        let is_outer = |expr: &Expr| expr.slots().iter().all(|&slot| slot < first);
        if word == "sum" {
            let term = self.sum()?;
            self.expect(")")?;
            self.expect("<=")?;
            let most = self.sum()?;
            return match is_outer(&most) {
                true => Ok(Some(Rule::Sum { term, most })),
                false => Err(self.error_at(
                    start,
                    "the bound of a sum cannot use a name from inside the block",
                )),
            };
        }
        let mut slots: Vec<Slot> = Vec::new();
        while slots.is_empty() || self.eat(",") {
            let slot = match self.peek(0) {
                Kind::Word(name) => self.slot(name),
                _ => None,
            };
            let is_fit = |&slot: &Slot| {
                let field = &self.fields[slot];
                slot >= first
                    && field.list.is_none()
                    && slots
                        .iter()
                        .all(|&other| other != slot && self.fields[other].line == field.line)
            };
            slots.push(
                slot.filter(is_fit)
                    .ok_or_else(|| self.expected("single values from one line of this block"))?,
            );
            self.at += 1;
        }
        self.expect(")")?;
        let graph = match (word, &slots[..]) {
            ("distinct", _) => return Ok(Some(Rule::Distinct(slots))),
            ("sorted", &[slot]) => return Ok(Some(Rule::Sorted(slot))),
            ("sorted", _) => return Err(self.error_at(start, "`sorted` takes one name")),
            ("tree", _) => Graph::Tree,
            ("simple", _) => Graph::Simple,
            _ => Graph::Connected,
        };
        let are_integers = slots
            .iter()
            .all(|&slot| self.fields[slot].letters.is_none());
        match slots[..] {
            [u, v] if are_integers && is_outer(&self.fields[u].low) && is_outer(&self.fields[v].high) => Ok(Some(Rule::Graph(graph, [u, v]))),
            _ => Err(self.error_at(start, format!(
                "`{word}` takes two integers; the first one's lower bound and the second one's upper bound are the same in every row"
            ))),
        }
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        self.visible
            .iter()
            .copied()
            .find(|&slot| self.fields[slot].name == name)
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_')
        && !KEYWORDS.contains(&word)
}

/// Each letter, and whether a backslash came before it.
fn unescaped(text: &str) -> Vec<(char, bool)> {
    let mut letters = text.chars();
    let next = || match letters.next()? {
        '\\' => Some((letters.next()?, true)),
        letter => Some((letter, false)),
    };
    std::iter::from_fn(next).collect()
}
