//! The TeX of a statement as plain text.

/// What a command comes to. One that is not here stays, so that its text is not understood.
const COMMANDS: [(&str, &str); 18] = [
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
        "rm it tt bf mathrm mathit mathtt mathbf text textrm textit texttt operatorname left right displaystyle color textcolor !",
        "",
    ),
    ("sum", "Σ"),
    ("( )", "$"),
    ("min", "min"),
    ("max", "max"),
];
const SPELLINGS: [(&str, &str); 21] = [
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
    ("..", "…"),
    ("\\dotsb", "…"),
    ("\\dotsc ", "… "),
    ("\\dotsc,", "…,"),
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
        if ["hspace", "color", "textcolor"].contains(&command) {
            rest = rest.split_once('}').map_or("…", |(_, rest)| rest);
        }
    }
    plain + rest
}
