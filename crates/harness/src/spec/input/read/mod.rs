//! Reads an input against a spec. Spaces at a line's end, and blank lines at the file's, do not count.

mod rules;

use std::cmp::Reverse;
use std::ops::Range;

use super::value::{Entry, Input};
use crate::spec::expr::{Expr, LARGEST};
use crate::spec::{Count, Field, Form, Item, Kind, LineNumber, List, Node, Slot, Spec};

/// After so many rows of nothing, the next one ends its block.
const MAX_EMPTY_ROWS: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Breach {
    /// A line or a token is missing, is one too many, or is of another kind.
    Layout,
    /// It has the layout, and breaks a bound or a rule.
    Range,
}

/// Why an input does not fit.
#[derive(Debug)]
pub(crate) struct Misfit {
    pub(crate) breach: Breach,
    pub(in crate::spec) spec_line: LineNumber,
    /// In bytes of the input.
    at: usize,
    message: String,
    /// For a broken total: where a number ends, and what to add to it so that the total holds.
    pub(super) remedy: Option<(usize, i128)>,
}

struct Reader<'s, 'a> {
    spec: &'s Spec,
    input: &'a [u8],
    at: usize,
    /// By slot: the last value, and its bytes. A list's are the sum of its items, and all their bytes.
    values: Vec<i128>,
    spans: Vec<Range<usize>>,
    /// The first breach of a range. Reading goes on, since a breach of the layout counts for more.
    out_of_range: Option<Misfit>,
    parsed: Option<Input<'s>>,
    empty_rows: usize,
}

impl Spec {
    pub(crate) fn read(&self, input: &[u8]) -> Result<(), Misfit> {
        self.read_into(input, None).map(drop)
    }

    /// `None` if the input does not fit.
    pub(crate) fn input(&self, bytes: &[u8]) -> Option<Input<'_>> {
        self.read_into(bytes, Some(Input::new(self))).ok()?
    }

    fn read_into<'s>(
        &'s self,
        input: &[u8],
        parsed: Option<Input<'s>>,
    ) -> Result<Option<Input<'s>>, Misfit> {
        let mut reader = Reader {
            spec: self,
            input,
            at: 0,
            values: vec![0; self.fields.len()],
            spans: vec![0..0; self.fields.len()],
            out_of_range: None,
            parsed,
            empty_rows: 0,
        };
        reader.nodes(&self.nodes)?;
        let rest = input[reader.at..].trim_ascii_start();
        if !rest.is_empty() {
            reader.at = input.len() - rest.len();
            let line = match self.nodes.last() {
                Some(Node::Line(forms)) => forms[0].line,
                Some(Node::Block(block)) => block.line,
                None => 1,
            };
            return Err(reader.misfit(
                Breach::Layout,
                line,
                "expected the end of the input".into(),
            ));
        }
        reader.out_of_range.map_or(Ok(reader.parsed), Err)
    }

    /// The misfit in words, with the line of the input and that of the spec.
    pub(crate) fn explain(&self, misfit: &Misfit, input: &[u8]) -> String {
        let lines = || input.split(|&byte| byte == b'\n');
        let number = input[..misfit.at]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        let ours = String::from_utf8_lossy(lines().nth(number).unwrap_or_default());
        let theirs = self
            .text
            .lines()
            .nth(misfit.spec_line.wrapping_sub(1))
            .unwrap_or_default()
            .trim();
        format!(
            "{}\ninput line {}: {ours:.80}\nspec line {}: {theirs:.160}",
            misfit.message,
            number + 1,
            misfit.spec_line
        )
    }
}

impl<'a> Reader<'_, 'a> {
    fn misfit(&self, breach: Breach, spec_line: LineNumber, message: String) -> Misfit {
        Misfit {
            breach,
            spec_line,
            at: self.at,
            message,
            remedy: None,
        }
    }

    #[cold]
    fn note(&mut self, line: LineNumber, message: std::fmt::Arguments) {
        if self.out_of_range.is_none() {
            self.out_of_range = Some(self.misfit(Breach::Range, line, message.to_string()));
        }
    }

    fn value(&self, expr: &Expr, line: LineNumber) -> Result<i128, Misfit> {
        let value = expr.value(&self.values);
        value.ok_or_else(|| {
            self.misfit(
                Breach::Range,
                line,
                "a bound divides by zero, or is past 1e37".into(),
            )
        })
    }

    /// How many rows or items follow, if that is stated. A row number is set to its first value.
    fn start(&mut self, count: &Count, line: LineNumber) -> Result<Option<usize>, Misfit> {
        if let Some(slot) = count.slot() {
            let bounds = self.bounds(&self.spec.fields[slot])?;
            self.values[slot] = bounds.0;
            if let Some(parsed) = &mut self.parsed {
                parsed.add_token(slot, 0, &[], bounds);
            }
        }
        if let Count::Unstated(_) = count {
            return Ok(None);
        }
        let count = self.value(&count.expr(&self.spec.fields), line)?;
        if count < 0 {
            self.note(line, format_args!("a count is {count}"));
        }
        Ok(Some(count.max(0).try_into().unwrap_or(usize::MAX)))
    }

    fn nodes(&mut self, nodes: &[Node]) -> Result<(), Misfit> {
        nodes.iter().try_for_each(|node| match node {
            Node::Line(forms) if forms.len() == 1 => self.form(&forms[0]),
            Node::Line(forms) => self.any_form(forms),
            Node::Block(block) => self.block(block),
        })
    }

    /// Takes the first form that fits, or else the one that comes nearest.
    fn any_form(&mut self, forms: &[Form]) -> Result<(), Misfit> {
        let nearest = (0..forms.len()).min_by_key(|&index| self.shortfall(&forms[index]));
        let nearest = nearest.unwrap_or(0);
        if let Some(parsed) = &mut self.parsed {
            parsed.entries.push(Entry::Form(nearest));
        }
        self.form(&forms[nearest])
    }

    /// Tries the next line in that form, without taking it. Gives where the layout breaks, and
    /// whether a range does.
    fn shortfall(&mut self, form: &Form) -> (Option<Reverse<usize>>, bool) {
        let earlier = (self.at, self.out_of_range.take(), self.parsed.take());
        let layout = self.form(form).err().map(|misfit| Reverse(misfit.at));
        let shortfall = (layout, self.out_of_range.is_some());
        (self.at, self.out_of_range, self.parsed) = earlier;
        shortfall
    }

    fn form(&mut self, form: &Form) -> Result<(), Misfit> {
        let start = self.at;
        for item in &form.items {
            match item {
                Item::Field(slot) => self.field(*slot)?,
                Item::Literal(text) => {
                    let before = self.at;
                    if self.token() != text.as_bytes() {
                        self.at = before;
                        return Err(self.misfit(
                            Breach::Layout,
                            form.line,
                            format!("expected `{text}`"),
                        ));
                    }
                }
            }
        }
        if form
            .condition
            .as_ref()
            .is_some_and(|condition| !condition.holds(&self.values))
        {
            self.note(form.line, format_args!("the `where` does not hold"));
        }
        let end = self.at;
        if self.token().is_empty() {
            self.at = self.input.len().min(self.at + 1);
        } else if end == start {
            // A line with nothing on it may be left out.
            self.at = start;
        } else {
            return Err(self.misfit(
                Breach::Layout,
                form.line,
                "expected the end of the line".into(),
            ));
        }
        Ok(())
    }

    /// The next token of this line, which is empty at its end.
    fn token(&mut self) -> &'a [u8] {
        let input = self.input;
        let mut at = self.at;
        while at < input.len() && input[at] <= b' ' && input[at] != b'\n' {
            at += 1;
        }
        let start = at;
        while at < input.len() && input[at] > b' ' {
            at += 1;
        }
        self.at = at;
        &input[start..at]
    }

    fn bounds(&self, field: &Field) -> Result<(i128, i128), Misfit> {
        Ok((
            self.value(&field.low, field.line)?,
            self.value(&field.high, field.line)?,
        ))
    }

    fn field(&mut self, slot: Slot) -> Result<(), Misfit> {
        let field = &self.spec.fields[slot];
        match &field.list {
            Some(list) => self.list(slot, field, list)?,
            None => self.single(slot, field, self.bounds(field)?)?,
        }
        for total in &field.totals {
            let amount = self.amount(&total.term, field.line)?;
            self.total(total, amount, field.line)?;
        }
        Ok(())
    }

    fn list(&mut self, slot: Slot, field: &Field, list: &List) -> Result<(), Misfit> {
        let len = self.start(&list.count, field.line)?.unwrap_or(0);
        let number = list.count.row_number();
        let is_watched = list.order.is_distinct || list.order.is_sorted || self.parsed.is_some();
        let (start, mut done, mut sum) = (self.at, 0, 0);
        let mut bounds = if len > 0 { self.bounds(field)? } else { (0, 0) };
        if !is_watched && number.is_none() && field.kind == Kind::Integer {
            (done, sum) = self.skip_integers(len, bounds);
        }
        let mut keys = Vec::new();
        let names = || Vec::from_iter(list.order.is_distinct.then_some(slot));
        let id = self
            .parsed
            .as_mut()
            .map(|parsed| parsed.open_list(&list.count, names()));
        for index in done..len {
            if let Some(number) = number.filter(|_| index > 0) {
                self.values[number] += 1;
                bounds = self.bounds(field)?;
            }
            self.single(slot, field, bounds)?;
            sum = sum.saturating_add(self.values[slot]);
            if is_watched {
                keys.push(self.key(slot));
            }
            if let Some((parsed, id)) = self.parsed.as_mut().zip(id) {
                parsed.close_item(id, &list.count, parsed.tokens.len() - 1);
            }
        }
        (self.values[slot], self.spans[slot]) = (sum, start..self.at);
        if list.order.is_sorted && !keys.is_sorted() {
            self.note(field.line, format_args!("{} is not sorted", field.name));
        } else if list.order.is_distinct && rules::has_repeat(keys) {
            self.note(field.line, format_args!("{} is not distinct", field.name));
        }
        Ok(())
    }

    /// Passes up to `most` integers that are plainly fine, and gives their count and their sum. Most
    /// of a large input is read here, so it calls nothing: the release build does not inline.
    fn skip_integers(&mut self, most: usize, (low, high): (i128, i128)) -> (usize, i128) {
        const DIGITS_IN_AN_I64: usize = 18;
        let input = self.input;
        let (mut count, mut sum) = (0, 0);
        let mut at = self.at;
        while count < most && at + DIGITS_IN_AN_I64 + 2 < input.len() {
            at += (input[at] == b' ') as usize;
            let is_negative = input[at] == b'-';
            at += is_negative as usize;
            let first = at;
            let mut size = 0_i64;
            while at < first + DIGITS_IN_AN_I64 && input[at] >= b'0' && input[at] <= b'9' {
                size = size * 10 + (input[at] - b'0') as i64;
                at += 1;
            }
            let value = (if is_negative { -size } else { size }) as i128;
            let is_plain = at > first && (input[first] != b'0' || at == first + 1 && !is_negative);
            if !is_plain || input[at] > b' ' || value < low || value > high {
                break;
            }
            self.at = at;
            count += 1;
            sum += value;
        }
        (count, sum)
    }

    fn single(
        &mut self,
        slot: Slot,
        field: &Field,
        (low, high): (i128, i128),
    ) -> Result<(), Misfit> {
        let token = self.token();
        let value = match &field.kind {
            Kind::Word(_) => Some(token.len() as i128).filter(|&len| len > 0 || low <= 0),
            Kind::OneOfWords(words) => {
                let place = words.binary_search_by(|word| word.as_bytes().cmp(token));
                (!token.is_empty()).then_some(place.map_or(-1, |place| place as i128))
            }
            _ => integer(token),
        };
        let Some(value) = value else {
            return Err(self.missing(field));
        };
        self.values[slot] = value;
        self.spans[slot] = self.at - token.len()..self.at;
        let Field { name, line, .. } = field;
        let is_listed = match &field.kind {
            Kind::OneOfWords(_) => value >= 0,
            Kind::OneOfIntegers(all) => all.binary_search(&value).is_ok(),
            _ => true,
        };
        if !is_listed {
            self.note(*line, format_args!("{name} is none of its tokens"));
        } else if value < low || value > high {
            let what = if field.is_word() {
                "the length of "
            } else {
                ""
            };
            self.note(
                *line,
                format_args!("{what}{name} is {value}, and not in {low}..={high}"),
            );
        }
        if let Kind::Word(letters) = &field.kind
            && let Some(&other) = token
                .iter()
                .find(|letter| letters.binary_search(letter).is_err())
        {
            self.note(
                *line,
                format_args!("{name} has the letter {:?}", other as char),
            );
        }
        if let Some(parsed) = &mut self.parsed {
            parsed.add_token(slot, value, token, (low, high));
        }
        Ok(())
    }

    #[cold]
    fn missing(&self, field: &Field) -> Misfit {
        let kind = match field.kind {
            Kind::Word(_) | Kind::OneOfWords(_) => "a word",
            _ => "an integer",
        };
        self.misfit(
            Breach::Layout,
            field.line,
            format!("expected {kind} for {}", field.name),
        )
    }

    /// What is compared: an integer, or a word.
    fn key(&self, slot: Slot) -> Key<'a> {
        match self.spec.fields[slot].is_word() {
            true => (0, &self.input[self.spans[slot].clone()]),
            false => (self.values[slot], &[]),
        }
    }
}

type Key<'a> = (i128, &'a [u8]);

/// Plain decimal: no `+`, and no zero in front.
pub(in crate::spec) fn integer(token: &[u8]) -> Option<i128> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    if digits.is_empty() || digits[0] == b'0' && token.len() > 1 {
        return None;
    }
    let digits = str::from_utf8(digits)
        .ok()
        .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_digit()))?;
    let size = digits
        .parse()
        .map_or(LARGEST + 1, |size: i128| size.min(LARGEST + 1));
    Some(if digits.len() < token.len() {
        -size
    } else {
        size
    })
}
