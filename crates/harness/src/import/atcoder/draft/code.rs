//! A format as the Rust that reads it with `proconio`. Of the page, only the letters and digits of
//! its names get into the code.

use super::format::{Entry, Format, VariableKind};
use super::layout::Repeated;
use super::need;
use super::types::Type;
use crate::model::InputCode;
use crate::spec::model::{Expr, Item, Op, Slot};

/// Rust's keywords, and the names that clippy refuses.
const RESERVED: &str = "abstract as async await become box break const continue crate do dyn else enum extern false final fn for \
    gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try type \
    typeof unsafe unsized use virtual where while yield foo baz quux";
/// So many values that are written out, as in `A_1 A_2 A_3 A_4 A_5`, are a list.
const MIN_ITEMS: usize = 5;
/// A longer tuple cannot be printed or compared.
const MAX_TUPLE: usize = 12;

struct Printer<'a> {
    format: &'a Format,
    /// By slot.
    types: &'a [Type],
    /// By slot, for the single values that have been read.
    names: Vec<Option<String>>,
    lines: Vec<String>,
    /// The names that are known at the end of the lines.
    known: Vec<String>,
    depth: usize,
    /// The lines of an `input!` that is not yet in the code.
    fields: Vec<String>,
}

pub(super) fn of(format: &Format, types: &[Type]) -> Option<InputCode> {
    let mut printer = Printer {
        format,
        types,
        names: vec![None; types.len()],
        lines: Vec::new(),
        known: Vec::new(),
        depth: 0,
        fields: Vec::new(),
    };
    printer.entries(&format.entries)?;
    printer.end_input();
    let is_loop = |entry: &Entry| matches!(entry, Entry::Block(Repeated::Cases, ..));
    Some(InputCode {
        lines: printer.lines,
        names: (!format.entries.iter().any(is_loop)).then_some(printer.known),
    })
}

impl Printer<'_> {
    fn entries(&mut self, entries: &[Entry]) -> Option<()> {
        entries.iter().try_for_each(|entry| match entry {
            Entry::Line(forms) if forms.len() == 1 => self.items(&forms[0]),
            Entry::Line(forms) => self.forms(forms),
            Entry::Block(Repeated::Rows, row, body) => self.rows(*row, body),
            Entry::Block(Repeated::Cases, row, body) => {
                let head = format!("for _ in 0..{}", self.count(*row)?);
                self.block(&head, |printer| printer.entries(body))
            }
        })
    }

    fn items(&mut self, items: &[Item]) -> Option<()> {
        if let [Item::Field(first), ..] = *items
            && items.len() >= MIN_ITEMS
        {
            let variables = &self.format.variables;
            let base = &variables[first].symbol.base;
            let is_item = |(item, number): (&Item, usize)| matches!(*item, Item::Field(slot) if variables[slot].name == format!("{base}_{number}") && self.types[slot] == self.types[first]);
            if items.iter().zip(1..).all(is_item) {
                return self
                    .field(
                        base,
                        &format!("[{}; {}]", self.item_type(first), items.len()),
                    )
                    .map(drop);
            }
        }
        for item in items {
            let Item::Field(slot) = *item else {
                self.fields.push("_: i64".into());
                continue;
            };
            let kind = self.kind(slot)?;
            self.names[slot] = Some(self.field(&self.format.variables[slot].name, &kind)?);
        }
        Some(())
    }

    /// Each form starts with a number of its own.
    fn forms(&mut self, forms: &[Vec<Item>]) -> Option<()> {
        let head = format!("match {}", self.field("kind", "usize")?);
        self.block(&head, |printer| {
            for (at, form) in forms.iter().enumerate() {
                let [first @ Item::Literal(number), rest @ ..] = &form[..] else {
                    return None;
                };
                need(forms[..at].iter().all(|other| other[0] != *first))?;
                match rest {
                    [] => printer.line(&format!("{number} => {{}}")),
                    _ => printer.block(&format!("{number} =>"), |arm| arm.items(rest))?,
                }
            }
            printer.line("_ => unreachable!(),");
            Some(())
        })
    }

    /// One array, whose name joins those of the columns.
    fn rows(&mut self, row: Slot, body: &[Entry]) -> Option<()> {
        let variables = &self.format.variables;
        let is_column =
            |&slot: &Slot| variables[slot].rows.contains(&row) && !variables[slot].name.is_empty();
        let all = Vec::from_iter((row..variables.len()).filter(is_column));
        // `[i64]` reads a length and then that many items, so the length needs no column.
        let is_length = |slot: Slot| {
            all.contains(&(slot + 2))
                && self.format.count(slot + 1) == Some(Expr::Value(slot))
                && self.types[slot + 2] != Type::JoinedList
        };
        let columns = Vec::from_iter(all.iter().copied().filter(|&slot| !is_length(slot)));
        let kind = |&slot: &Slot| match all.contains(&slot.wrapping_sub(2)) && is_length(slot - 2) {
            true => Some(format!("[{}]", self.item_type(slot))),
            false => self.kind(slot),
        };
        let kinds = Option::<Vec<_>>::from_iter(columns.iter().map(kind));
        let mut bases = Vec::new();
        for &slot in &columns {
            super::plan::push_new(&mut bases, &*variables[slot].symbol.base);
        }
        let is_plain = |entry: &Entry| match entry {
            Entry::Line(forms) => forms[0].iter().all(|item| matches!(item, Item::Field(_))),
            Entry::Block(..) => true,
        };
        need(body.iter().all(is_plain) && all.len() <= MAX_TUPLE)?;
        let is_flat = body.iter().all(|entry| matches!(entry, Entry::Line(_)));
        let (name, count) = (bases.concat(), self.count(row)?);
        if let Some(kinds) = kinds.filter(|_| is_flat) {
            return self
                .field(&name, &format!("[{}; {count}]", tuple(&kinds)))
                .map(drop);
        }
        // The length of a list, or of a group, is in its own row, so each row needs an `input!`.
        let name = self.new_name(if bases.len() == 1 || !is_flat {
            "rows"
        } else {
            &name
        })?;
        self.line(&format!("let mut {name} = Vec::new();"));
        self.block(&format!("for _ in 0..{count}"), |printer| {
            let known = printer.known.len();
            printer.entries(body)?;
            printer.line(&format!("{name}.push({});", tuple(&printer.known[known..])));
            Some(())
        })
    }

    /// What `input!` calls a variable's type.
    fn kind(&self, slot: Slot) -> Option<String> {
        let item = self.item_type(slot);
        match self.format.variables[slot].kind {
            VariableKind::List if self.types[slot] != Type::JoinedList => {
                Some(format!("[{item}; {}]", self.count(slot - 1)?))
            }
            _ => Some(item.into()),
        }
    }

    fn item_type(&self, slot: Slot) -> &'static str {
        match self.types[slot] {
            Type::Count => "usize",
            Type::Integer => "i64",
            Type::WideInteger => "i128",
            Type::Real => "f64",
            Type::Letter => "char",
            Type::Word | Type::JoinedList => "Chars",
        }
    }

    fn count(&self, row: Slot) -> Option<String> {
        self.expr(&self.format.count(row)?, 0)
    }

    /// In parentheses, if it binds less tightly than `least`.
    fn expr(&self, expr: &Expr, least: u8) -> Option<String> {
        let (op, [a, b]) = match expr {
            Expr::Number(number) => return Some(u32::try_from(*number).ok()?.to_string()),
            Expr::Value(slot) => return self.names[*slot].clone(),
            Expr::Binary(op, sides) => (op, &**sides),
            Expr::Abs(_) => return None,
        };
        let joined = |a, sign, b, [left, right]: [u8; 2]| {
            Some(format!(
                "{} {sign} {}",
                self.expr(a, left)?,
                self.expr(b, right)?
            ))
        };
        let (text, binding) = match (op, a, b) {
            (Op::Add, ..) => (joined(a, "+", b, [1, 2])?, 1),
            (Op::Sub, ..) => (joined(a, "-", b, [1, 2])?, 1),
            (Op::Mul, ..) => (joined(a, "*", b, [2, 3])?, 2),
            (Op::Div, ..) => (joined(a, "/", b, [2, 3])?, 2),
            (Op::Pow, Expr::Number(2), _) => (format!("1 << {}", self.expr(b, 3)?), 0),
            (Op::Pow, _, Expr::Number(2)) => (joined(a, "*", a, [2, 3])?, 2),
            _ => return None,
        };
        Some(if binding < least {
            format!("({text})")
        } else {
            text
        })
    }

    fn field(&mut self, name: &str, kind: &str) -> Option<String> {
        let name = self.new_name(name)?;
        self.fields.push(format!("{name}: {kind}"));
        Some(name)
    }

    fn new_name(&mut self, name: &str) -> Option<String> {
        let letters = name.chars().filter(char::is_ascii_alphanumeric);
        let plain = String::from_iter(letters).to_lowercase();
        need(plain.starts_with(char::is_alphabetic))?;
        let numbered = (2..).map(|number| format!("{plain}_{number}"));
        let is_free = |name: &String| {
            !self.known.contains(name) && RESERVED.split(' ').all(|word| word != name)
        };
        let name = [plain.clone(), format!("{plain}_")]
            .into_iter()
            .chain(numbered)
            .find(is_free)?;
        self.known.push(name.clone());
        Some(name)
    }

    fn block(&mut self, head: &str, body: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        self.line(&format!("{head} {{"));
        let known = self.known.len();
        self.depth += 1;
        body(self)?;
        self.end_input();
        self.depth -= 1;
        self.known.truncate(known);
        self.line("}");
        Some(())
    }

    fn line(&mut self, text: &str) {
        self.end_input();
        self.lines.push("    ".repeat(self.depth) + text);
    }

    fn end_input(&mut self) {
        let fields = std::mem::take(&mut self.fields);
        if !fields.is_empty() {
            self.line("input! {");
            fields
                .iter()
                .for_each(|field| self.line(&format!("    {field},")));
            self.line("}");
        }
    }
}

fn tuple(members: &[String]) -> String {
    match members {
        [only] => only.clone(),
        _ => format!("({})", members.join(", ")),
    }
}
