//! The TeX of a statement as plain text, and its formulas as tokens.

/// What a command comes to. One that is not here stays, so that its text is not understood.
const COMMANDS: [(&str, &str); 16] = [
    ("le leq leqq leqslant", "≤"),
    ("ge geq geqq geqslant", "≥"),
    ("lt", "<"),
    ("gt", ">"),
    ("ne neq", "≠"),
    ("times cdot", "*"),
    ("dots ldots cdots vdots ddots", "…"),
    ("in", "∈"),
    ("implies Rightarrow", "⇒"),
    ("{ lbrace", "⦃"),
    ("} rbrace", "⦄"),
    ("lvert rvert vert mid", "|"),
    ("quad qquad hspace space ; : \\", " "),
    (
        "rm it tt bf mathrm mathit mathtt mathbf text textrm textit texttt operatorname left right displaystyle !",
        "",
    ),
    ("min", "min"),
    ("max", "max"),
];
const FRACTION: &str = "\\frac{";
const SPELLINGS: [(&str, &str); 17] = [
    ("\\dfrac", "\\frac"),
    ("\\ ", " "),
    ("\\,", ""),
    ("{,}", ""),
    ("≦", "≤"),
    ("<=", "≤"),
    ("≧", "≥"),
    ("＜", "<"),
    ("×", "*"),
    ("−", "-"),
    ("，", ","),
    ("...", "…"),
    ("⋯", "…"),
    ("⋮", "…"),
    ("~", " "),
    ("\\not=", "≠"),
    ("\\_", "_"),
];

/// Code stays between its backticks as it is.
pub(super) fn plain(text: &str) -> String {
    let pieces = text.split('`').enumerate().map(|(at, piece)| match at % 2 {
        0 => without_commands(
            &SPELLINGS
                .iter()
                .fold(piece.to_owned(), |piece, (from, to)| {
                    piece.replace(from, to)
                }),
        ),
        _ => piece.to_owned(),
    });
    Vec::from_iter(pieces).join("`")
}

fn without_commands(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        plain += before;
        let letters = after
            .find(|letter: char| !letter.is_ascii_alphabetic())
            .unwrap_or(after.len());
        // Dots often touch the next name.
        let letters = after[..letters]
            .find("dots")
            .map_or(letters, |at| at + "dots".len());
        let (command, after) =
            after.split_at(letters.max(after.chars().next().map_or(0, char::len_utf8)));
        rest = after;
        match COMMANDS
            .iter()
            .find(|(names, _)| names.split(' ').any(|name| name == command))
        {
            Some((_, meaning)) => plain += meaning,
            None => plain += &format!("\\{command}"),
        }
        if command == "hspace" {
            rest = rest.split_once('}').map_or(rest, |(_, rest)| rest);
        }
    }
    plain + rest
}

/// `A`, `A_i` or `A_{1,W}`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Symbol {
    pub(super) base: String,
    /// Without spaces. It is empty if there is none.
    pub(super) index: String,
}

impl Symbol {
    /// Whether it stands for any item, as `A_i` does and `A_1` does not.
    pub(super) fn is_general(&self) -> bool {
        self.index.chars().all(|letter| "ijkl,".contains(letter))
    }

    pub(super) fn general(&self) -> Self {
        let base = self.base.clone();
        Self {
            base,
            index: "i".into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Number(String),
    Symbol(Symbol),
    Sign(char),
}

impl Token {
    /// Makes `A_i` of `A_1`.
    pub(super) fn generalise(&mut self) {
        if let Self::Symbol(symbol) = self
            && !symbol.index.is_empty()
        {
            *symbol = symbol.general();
        }
    }
}

/// Braces that only group a name go. Others become parentheses, and `\frac` a division.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    // For each open brace, the signs that its end comes to.
    let mut ends: Vec<&str> = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let run =
            |fits: fn(&char) -> bool| rest.find(|letter| !fits(&letter)).unwrap_or(rest.len());
        let mut len = first.len_utf8();
        let mut signs = "";
        match (first, tokens.last_mut()) {
            ('0'..='9', _) => {
                len = run(char::is_ascii_digit);
                tokens.push(Token::Number(rest[..len].into()));
            }
            ('a'..='z' | 'A'..='Z', _) => {
                len = run(char::is_ascii_alphabetic);
                tokens.push(Token::Symbol(Symbol {
                    base: rest[..len].into(),
                    index: String::new(),
                }));
            }
            ('_', Some(Token::Symbol(symbol))) => {
                len += group_len(&rest[1..]);
                let index = rest[1..len]
                    .trim()
                    .strip_prefix('{')
                    .and_then(|inside| inside.strip_suffix('}'));
                symbol.index = index.unwrap_or(&rest[1..len]).split_whitespace().collect();
            }
            ('\\', _) if rest.starts_with(FRACTION) => {
                (len, signs) = (FRACTION.len(), "((");
                ends.push(")/");
            }
            ('{', Some(Token::Sign('/'))) => {
                signs = "(";
                ends.push("))");
            }
            ('{', Some(Token::Sign('^'))) => {
                signs = "(";
                ends.push(")");
            }
            ('{', _) => ends.push(""),
            ('}', _) => signs = ends.pop().unwrap_or("}"),
            ('$', _) => {}
            _ => signs = &rest[..len],
        }
        tokens.extend(signs.chars().map(Token::Sign));
        rest = rest[len..].trim_start();
    }
    tokens
}

/// The length of one letter, or of a group in braces, with any spaces before it.
fn group_len(text: &str) -> usize {
    let mut depth = 0;
    let mut letters = text
        .char_indices()
        .filter(|(_, letter)| !letter.is_whitespace());
    let last = letters.find(|&(_, letter)| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth <= 0
    });
    last.map_or(text.len(), |(at, letter)| at + letter.len_utf8())
}

/// Splits at the signs that are not inside brackets. Each piece comes with the sign before it.
pub(super) fn split(tokens: &[Token], signs: &str) -> Vec<(char, Vec<Token>)> {
    let mut pieces = vec![(' ', Vec::new())];
    let mut depth = 0;
    for token in tokens {
        match *token {
            Token::Sign(sign) if depth == 0 && signs.contains(sign) => {
                pieces.push((sign, Vec::new()))
            }
            _ => pieces
                .last_mut()
                .into_iter()
                .for_each(|(_, piece)| piece.push(token.clone())),
        }
        depth += i32::from(matches!(token, Token::Sign('(' | '⦃')))
            - i32::from(matches!(token, Token::Sign(')' | '⦄')));
    }
    pieces
}

pub(super) fn symbols(tokens: &[Token]) -> impl Iterator<Item = &Symbol> {
    tokens.iter().filter_map(|token| match token {
        Token::Symbol(symbol) => Some(symbol),
        _ => None,
    })
}
