//! The grammar, by recursive descent. Names are resolved to slots on the way.

mod expr;
mod rules;

use super::lexer::{self, Kind, Token};
use super::model::{self, *};
use crate::spec::{Error, MAX_SPEC_BYTES, Spec};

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
    todos: Vec<(LineNumber, String)>,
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
            todos: parser.todos,
            ..Self::new(text, nodes, parser.fields)?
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
                    let (rule, len) = match self.peek(1) {
                        Kind::Text(text) => {
                            (unescaped(text).iter().map(|letter| letter.0).collect(), 2)
                        }
                        _ => (format!("the `todo` on line {line}"), 1),
                    };
                    self.at += len;
                    self.todos.push((line, rule));
                }
                Kind::Word("repeat") => {
                    nodes.push(Node::Block(self.deeper(Self::block)?));
                    next = "a rule such as `distinct(X)`, `sum(N) <= 2e5` or `tree(U, V)`, or the end of the line; for what no rule says, use a generator";
                }
                _ => {
                    nodes.push(Node::Line(self.forms()?));
                    next = "`,`, a rule, `where` or the end of the line; for what no rule says, use a generator";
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
        let mut items = vec![self.item()?];
        while self.eat(",") {
            items.push(self.item()?);
        }
        let condition = self.eat("where").then(|| self.binary(0)).transpose()?;
        Ok(Form {
            line,
            items,
            condition,
        })
    }

    fn item(&mut self) -> Result<Item> {
        match *self.peek(0) {
            Kind::Word(name) if is_name(name) => self.field(name).map(Item::Field),
            _ => self.literal().map(Item::Literal).ok_or_else(|| {
                self.expected(
                    "a name with its range, such as `N: 1..=100`, or one token such as `3`",
                )
            }),
        }
    }

    fn literal(&mut self) -> Option<String> {
        let (token, len) = match (self.peek(0), self.peek(1)) {
            (Kind::Number(number), _) => (number.to_string(), 1),
            (Kind::Word("-"), Kind::Number(number)) => ((-number).to_string(), 2),
            (Kind::Text(text), _) if !text.is_empty() && !text.contains(char::is_whitespace) => (
                String::from_iter(unescaped(text).into_iter().map(|(letter, _)| letter)),
                1,
            ),
            _ => return None,
        };
        self.at += len;
        Some(token)
    }

    fn define(&mut self, field: Field) -> Slot {
        self.visible.push(self.fields.len());
        self.fields.push(field);
        self.fields.len() - 1
    }

    fn field(&mut self, name: &str) -> Result<Slot> {
        self.at += 1;
        self.expect(":")?;
        let field = match self.eat("[") {
            true => self.list(name)?,
            false => self.value(name)?,
        };
        let slot = self.define(field);
        self.rules_of_field(slot)?;
        Ok(slot)
    }

    /// An integer, a word, or one of some tokens.
    fn value(&mut self, name: &str) -> Result<Field> {
        let line = self.line();
        if let Some(tokens) = self.one_of()? {
            return Ok(Field::one_of(name, line, tokens));
        }
        let letters = self.letters()?;
        let (low, high) = match letters {
            None => self.range()?,
            Some(_) if self.eat("{") => self.length()?,
            Some(_) => (Expr::Number(1), Expr::Number(1)),
        };
        let kind = letters.map_or(model::Kind::Integer, model::Kind::Word);
        Ok(Field::new(name, line, kind, low, high))
    }

    fn one_of(&mut self) -> Result<Option<Vec<String>>> {
        const TOKENS: &str = "single tokens with no space, as in `1 | 2` or `\"L\" | \"R\"`; leave a gap in a range with `where`";
        let start = self.at;
        let is_enclosed = self.eat("(");
        let mut tokens = Vec::from_iter(self.literal());
        while !tokens.is_empty() && self.eat("|") {
            tokens.push(self.literal().ok_or_else(|| self.expected(TOKENS))?);
        }
        if tokens.len() < 2 {
            self.at = start;
            return Ok(None);
        }
        if matches!(self.peek(0), Kind::Word(".." | "..=" | "{")) {
            return Err(self.expected(TOKENS));
        }
        if is_enclosed {
            self.expect(")")?;
        }
        Ok(Some(tokens))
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
                "ASCII letters or rising ranges of them, with no space, such as \"a-z.#\"; for a line with spaces, use a generator",
            ));
        }
        letters.sort_unstable();
        letters.dedup();
        self.at += 1;
        Ok(Some(letters))
    }

    fn range(&mut self) -> Result<(Expr, Expr)> {
        let low = self.sum()?;
        let high = self.range_end()?;
        Ok((low, high.ok_or_else(|| self.expected("`..=` or `..`"))?))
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

    /// The items may use a row number, so a count that has one is parsed before them.
    fn list(&mut self, name: &str) -> Result<Field> {
        let (start, outer) = (self.at, self.visible.len());
        let ahead = (0..).find(|&ahead| {
            matches!(
                self.peek(ahead),
                Kind::Word(";") | Kind::LineEnd | Kind::FileEnd
            )
        });
        self.at += ahead.unwrap_or(0);
        let is_numbered = self.eat(";") && *self.peek(1) == Kind::Word("in");
        let numbered = is_numbered.then(|| self.count()).transpose()?;
        let end = std::mem::replace(&mut self.at, start);
        let mut field = self.value(name)?;
        self.expect(";")?;
        let count = match numbered {
            Some(count) => {
                self.at = end;
                count
            }
            None => self.count()?,
        };
        self.expect("]")?;
        self.visible.truncate(outer);
        let order = Order::default();
        field.list = Some(List { count, order });
        Ok(field)
    }

    fn count(&mut self) -> Result<Count> {
        let line = self.line();
        let unwritten =
            |name, (low, high)| Field::new(name, line, model::Kind::Unwritten, low, high);
        if let (&Kind::Word(name), Kind::Word("in")) = (self.peek(0), self.peek(1)) {
            self.at += 2;
            let range = self.range()?;
            return Ok(Count::Numbered(self.define(unwritten(name, range))));
        }
        let low = self.sum()?;
        Ok(match self.range_end()? {
            Some(high) => Count::Unstated(self.define(unwritten("", (low, high)))),
            None => Count::Stated(low),
        })
    }

    fn block(&mut self) -> Result<Block> {
        let line = self.line();
        self.at += 1;
        let (outer, todos) = (self.visible.len(), self.todos.len());
        let count = self.count()?;
        self.expect("{")?;
        let nodes = self.nodes()?;
        if nodes.is_empty() && self.todos.len() == todos {
            return Err(self.expected("a line such as `X: 1..=100`"));
        }
        let rules_line = self.line();
        if !self.eat("}") {
            return Err(self.expected(&format!("a `}}` for the `repeat` of line {line}")));
        }
        let mut rules = Vec::new();
        while let Some(rule) = self.rule()? {
            rules.push(rule);
            self.eat(",");
        }
        self.visible.truncate(outer);
        Ok(Block {
            line,
            count,
            nodes,
            rules,
            rules_line,
        })
    }

    /// Takes a name that is known here.
    fn slot(&mut self) -> Result<Slot> {
        let name = match *self.peek(0) {
            Kind::Word(name) if is_name(name) => name,
            _ => return Err(self.expected("an integer, or a name from above")),
        };
        let mut known = self.visible.iter().copied();
        let Some(slot) = known.find(|&slot| self.fields[slot].name == name) else {
            let why = match name {
                "real" | "float" | "double" | "f32" | "f64" => {
                    "; for real numbers, use a generator"
                }
                _ => " before this place, or only inside a block or one form of a line",
            };
            return Err(self.error_at(self.at, format!("`{name}` is not defined{why}")));
        };
        self.at += 1;
        match self.peek(0) {
            Kind::Word("[") => Err(self.error_at(self.at, "a bound cannot use an item or an earlier row; see whether `sorted` says it, or use a generator")),
            _ => Ok(slot),
        }
    }
}

pub(super) fn is_name(word: &str) -> bool {
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    word.starts_with(|letter: char| !letter.is_ascii_digit())
        && word.chars().all(is_part)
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
