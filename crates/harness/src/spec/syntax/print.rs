//! A spec's values as its text, with no more parentheses than the parser needs.

use super::model::*;

/// How tightly an operator binds, as in the parser.
const SUM: u8 = 3;
const ATOM: u8 = 6;

/// One line for each form, and for each end of a block.
pub(crate) fn lines(nodes: &[Node], fields: &[Field]) -> String {
    Printer(fields).nodes(nodes, "")
}

/// The text must have no line break.
pub(crate) fn todo(text: &str) -> String {
    format!("todo {}\n", quoted(text))
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// A number that statements write as a power is written so: `2e5`, `2^30`.
fn number(number: i128) -> String {
    let plain = number.to_string();
    let digits = plain.trim_end_matches('0');
    match plain.len() - digits.len() {
        zeros @ 4.. => format!("{digits}e{zeros}"),
        _ if number > 1 << 16 && number.count_ones() == 1 => format!("2^{}", number.ilog2()),
        _ => plain,
    }
}

/// Runs of letters or digits become ranges. A hyphen sorts before them all, so it starts none.
fn letters(letters: &[u8]) -> String {
    let runs = letters
        .chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && a + 1 == *b);
    let runs = runs.flat_map(|run| match *run {
        [first, _, _, .., last] => vec![first, b'-', last],
        _ => run.to_vec(),
    });
    quoted(&String::from_iter(runs.map(char::from)))
}

struct Printer<'a>(&'a [Field]);

impl Printer<'_> {
    fn nodes(&self, nodes: &[Node], indent: &str) -> String {
        let node = |node: &Node| match node {
            Node::Line(forms) => {
                let forms = Vec::from_iter(forms.iter().map(|form| self.form(form)));
                format!("{indent}{}\n", forms.join(&format!("\n{indent}or ")))
            }
            Node::Block(block) => {
                let (count, body) = (
                    self.count(&block.count),
                    self.nodes(&block.nodes, &format!("{indent}  ")),
                );
                let rules = String::from_iter(block.rules.iter().map(|rule| self.rule(rule)));
                format!("{indent}repeat {count} {{\n{body}{indent}}}{rules}\n")
            }
        };
        nodes.iter().map(node).collect()
    }

    fn form(&self, form: &Form) -> String {
        let items = form.items.iter().map(|item| match item {
            Item::Field(slot) => self.field(&self.0[*slot]),
            Item::Literal(token) if crate::spec::input::integer(token.as_bytes()).is_some() => {
                token.clone()
            }
            Item::Literal(token) => quoted(token),
        });
        let condition = form
            .condition
            .iter()
            .map(|condition| format!(" where {}", self.expr(condition, 0)));
        Vec::from_iter(items).join(", ") + &String::from_iter(condition)
    }

    fn field(&self, field: &Field) -> String {
        let mut value = match &field.kind {
            Kind::Integer | Kind::Unwritten => self.range(field),
            Kind::OneOfIntegers(all) => Vec::from_iter(all.iter().map(i128::to_string)).join(" | "),
            Kind::OneOfWords(all) => {
                Vec::from_iter(all.iter().map(|word| quoted(word))).join(" | ")
            }
            Kind::Word(all) if field.low != field.high => {
                format!("{}{{{}}}", letters(all), self.range(field))
            }
            Kind::Word(all) if field.low == Expr::Number(1) => letters(all),
            Kind::Word(all) => format!("{}{{{}}}", letters(all), self.expr(&field.low, SUM)),
        };
        if let Some(List { count, order }) = &field.list {
            value = format!("[{value}; {}]", self.count(count));
            value.extend(order.is_distinct.then_some(" distinct"));
            value.extend(order.is_sorted.then_some(" sorted"));
        }
        value.extend(field.totals.iter().map(|total| self.total(total)));
        format!("{}: {value}", field.name)
    }

    fn range(&self, Field { low, high, .. }: &Field) -> String {
        let low = self.expr(low, SUM);
        match *high {
            // `..1e18` is easier to read than eighteen nines.
            Expr::Number(high) if high > 9999 && number(high + 1).contains(['e', '^']) => {
                format!("{low}..{}", number(high + 1))
            }
            _ => format!("{low}..={}", self.expr(high, SUM)),
        }
    }

    fn count(&self, count: &Count) -> String {
        match *count {
            Count::Stated(ref count) => self.expr(count, SUM),
            Count::Numbered(row) => format!("{} in {}", self.0[row].name, self.range(&self.0[row])),
            Count::Unstated(count) => self.range(&self.0[count]),
        }
    }

    /// With a space before it.
    fn rule(&self, rule: &Rule) -> String {
        let (word, slots) = match rule {
            Rule::Total(total) => return self.total(total),
            Rule::Distinct(slots) => ("distinct", &slots[..]),
            Rule::Sorted(slot) => ("sorted", &[*slot][..]),
            Rule::Graph(Graph::Tree, ends) => ("tree", &ends[..]),
            Rule::Graph(Graph::Simple, ends) => ("simple", &ends[..]),
            Rule::Graph(Graph::Connected, ends) => ("connected", &ends[..]),
        };
        let names = Vec::from_iter(slots.iter().map(|&slot| &*self.0[slot].name));
        format!(" {word}({})", names.join(", "))
    }

    fn total(&self, total: &Total) -> String {
        let term = match total.term {
            Term::Sum(ref term) => format!("sum({})", self.expr(term, SUM)),
            Term::Count(slot, letter) => {
                format!("count({}, {})", self.0[slot].name, letters(&[letter]))
            }
        };
        let sign = match total.relation {
            Relation::AtMost => "<=",
            Relation::Exactly => "==",
            Relation::AtLeast => ">=",
        };
        format!(" {term} {sign} {}", self.expr(&total.bound, SUM))
    }

    /// In parentheses if it binds less tightly than `least`.
    fn expr(&self, expr: &Expr, least: u8) -> String {
        let (text, level) = match expr {
            Expr::Number(value) => (
                number(*value),
                if *value < 0 || *value > 1 << 16 {
                    ATOM - 1
                } else {
                    ATOM
                },
            ),
            Expr::Value(slot) if self.0[*slot].is_word() => {
                (format!("len({})", self.0[*slot].name), ATOM)
            }
            Expr::Value(slot) => (self.0[*slot].name.clone(), ATOM),
            Expr::Abs(inner) => (format!("abs({})", self.expr(inner, SUM)), ATOM),
            Expr::Binary(op, sides) => self.binary(*op, sides),
        };
        if level < least {
            format!("({text})")
        } else {
            text
        }
    }

    fn binary(&self, op: Op, [left, right]: &[Expr; 2]) -> (String, u8) {
        let (sign, level) = match op {
            Op::Min | Op::Max => {
                // `min(min(a, b), c)` is `min(a, b, c)`.
                let first = self.expr(left, SUM);
                let start = match left {
                    Expr::Binary(inner, _) if *inner == op => first[..first.len() - 1].into(),
                    _ => format!("{}({first}", if op == Op::Min { "min" } else { "max" }),
                };
                return (format!("{start}, {})", self.expr(right, SUM)), ATOM);
            }
            Op::Pow => {
                return (
                    format!("{}^{}", self.expr(left, ATOM), self.expr(right, ATOM)),
                    ATOM - 1,
                );
            }
            Op::Sub if *left == Expr::Number(0) => {
                return (format!("-{}", self.expr(right, ATOM - 1)), ATOM - 1);
            }
            Op::Or => ("||", 0),
            Op::And => ("&&", 1),
            Op::Less => ("<", 2),
            Op::AtMost => ("<=", 2),
            Op::Equal => ("==", 2),
            Op::Unequal => ("!=", 2),
            Op::Add => ("+", SUM),
            Op::Sub => ("-", SUM),
            Op::Mul => ("*", SUM + 1),
            Op::Div => ("/", SUM + 1),
            Op::Rem => ("%", SUM + 1),
        };
        // Two comparisons side by side would be a chain.
        let left = self.expr(left, level + u8::from(level == 2));
        (
            format!("{left} {sign} {}", self.expr(right, level + 1)),
            level,
        )
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::spec::Spec;

    #[rstest]
    #[case("N: -1e9..=25e4, M: 0..2^60, K: 1000..=998244353\n")]
    #[case("N: 1..=9, M: -(N - 1)..=min(N * (N - 1) / 2, 7, abs(N - (N - 3)))\n")]
    #[case("N: 1..=9 where (N < 3 || 5 <= N) && (-2)^N != N % (2 * N)^2\n")]
    #[case("\"a\\\"\", -3, D: \"L\" | \"Up\", X: [-1 | 5; 3] sorted\n")]
    #[case("S: \"\\\"-0-9\\\\ab\"{0..=5} count(S, \"\\\\\") == 1\nT: \"a-z\"{len(S)}\nC: \"xy\"\n")]
    #[case("N: 2..=9\nP: [1..=i - 1; i in 2..=N] distinct sum(P) >= N\n")]
    #[case(
        "repeat i in 1..=3 {\n  repeat 2 {\n    U: 1..=3, V: 1..=3\n  } tree(U, V) sorted(U) sum(U + V) <= 9\n}\n"
    )]
    #[case("repeat 1..=5 {\n  1, X: 1..=9\n  or 2\n}\n")]
    fn a_spec_is_printed_as_it_was_written(#[case] text: &str) {
        let spec = Spec::parse(text).unwrap();
        assert_eq!(lines(&spec.nodes, &spec.fields), text);
    }

    fn random_formula(rng: &mut fastrand::Rng, depth: u32) -> Expr {
        use Op::*;
        match rng.u32(..if depth == 0 { 2 } else { 6 }) {
            0 => Expr::Value(0),
            1 => Expr::Number(rng.choice([-3, 0, 2, 100_000, 1 << 20]).unwrap()),
            2 => Expr::Abs(random_formula(rng, depth - 1).into()),
            _ => {
                let op = rng
                    .choice([Add, Sub, Mul, Div, Rem, Pow, Min, Max])
                    .unwrap();
                random_formula(rng, depth - 1).with(op, random_formula(rng, depth - 1))
            }
        }
    }

    #[test]
    fn a_printed_formula_has_the_same_value() {
        let plain = Spec::parse("N: 1..=9, X: 0..=0").unwrap();
        for seed in 0..2000 {
            let mut fields = plain.fields.clone();
            fields[1].high = random_formula(&mut fastrand::Rng::with_seed(seed), 3);
            if let Some(value) = fields[1].high.value(&[3]) {
                let text = lines(&plain.nodes, &fields);
                let parsed = Spec::parse(&text).unwrap();
                assert_eq!(parsed.fields[1].high.value(&[3]), Some(value), "{text}");
            }
        }
    }
}
