//! Holds a spec's values to what the rest relies on: each name is known where it is used, and each
//! rule has names that it can take.

use super::model::*;
use super::parse::is_name;

/// The line, and what is wrong with it.
type Checked = Result<(), (LineNumber, String)>;

struct Checker<'a> {
    fields: &'a mut [Field],
    /// The slots that may be used here.
    visible: Vec<Slot>,
    /// The slot that is defined next.
    next: Slot,
}

/// It also rules out an empty word wherever that would not be seen.
pub(crate) fn check(nodes: &[Node], fields: &mut [Field]) -> Checked {
    let mut checker = Checker {
        fields,
        visible: Vec::new(),
        next: 0,
    };
    checker.nodes(nodes)?;
    let is_whole = checker.next == fields.len();
    require(is_whole, 1, "a name stands on no line")
}

fn require(holds: bool, line: LineNumber, message: impl ToString) -> Checked {
    holds
        .then_some(())
        .ok_or_else(|| (line, message.to_string()))
}

impl Checker<'_> {
    fn nodes(&mut self, nodes: &[Node]) -> Checked {
        for node in nodes {
            let outer = self.visible.len();
            match node {
                Node::Line(forms) => {
                    require(!forms.is_empty(), 1, "a line has no form")?;
                    for form in forms {
                        self.form(form)?;
                        if forms.len() > 1 {
                            self.visible.truncate(outer);
                        }
                    }
                }
                Node::Block(block) => {
                    self.block(block)?;
                    self.visible.truncate(outer);
                }
            }
        }
        Ok(())
    }

    fn form(&mut self, form: &Form) -> Checked {
        for slot in form.slots() {
            let field = self.fields.get(slot).cloned();
            let field = field.ok_or((form.line, "a name has no field".to_owned()))?;
            if let Some(List { count, .. }) = &field.list {
                let message = "a list needs its length; for one that the input does not state, use a generator";
                require(!matches!(count, Count::Unstated(_)), form.line, message)?;
                self.count(count, form.line)?;
            }
            self.define(slot, form.line)?;
            let number = field.list.as_ref().and_then(|list| list.count.row_number());
            self.visible.retain(|&slot| Some(slot) != number);
            for total in &field.totals {
                let is_own = match total.term {
                    Term::Sum(ref term) => *term == Expr::Value(slot) && field.list.is_some(),
                    Term::Count(word, _) => word == slot,
                };
                let message = "a rule here takes the name of the list or word just before it; for single values, use `where`";
                require(is_own, form.line, message)?;
                self.total(total, form.line)?;
            }
            let is_last = field.list.is_none() && form.items.last() == Some(&Item::Field(slot));
            if field.is_word() && !is_last {
                self.fields[slot].low = field.low.with(Op::Max, Expr::Number(1));
            }
        }
        form.condition.iter().try_for_each(|condition| {
            let message = "expected a comparison such as `<=` after `where`";
            require(condition.is_condition(), form.line, message)?;
            self.expr(condition, form.line)
        })
    }

    fn define(&mut self, slot: Slot, line: LineNumber) -> Checked {
        let is_next = slot == self.next && slot < self.fields.len();
        require(is_next, line, "the names are out of order")?;
        let field = &self.fields[slot];
        let name = &field.name;
        let is_free = |&other: &Slot| name.is_empty() || self.fields[other].name != *name;
        let message = format_args!("`{name}` is defined already; give this one another name");
        require(self.visible.iter().all(is_free), line, message)?;
        let is_named = is_name(name) || name.is_empty() && field.kind == Kind::Unwritten;
        require(is_named, line, format_args!("`{name}` is not a name"))?;
        let is_empty = field.is_word() && field.letters().is_empty();
        require(!is_empty, line, format_args!("`{name}` has no letters"))?;
        self.expr(&field.low, line)?;
        self.expr(&field.high, line)?;
        self.visible.push(slot);
        self.next += 1;
        Ok(())
    }

    fn known(&self, slot: Slot, line: LineNumber) -> Result<&Field, (LineNumber, String)> {
        let message = "a name is used before its line, or outside its block";
        require(self.visible.contains(&slot), line, message).map(|()| &self.fields[slot])
    }

    fn expr(&self, expr: &Expr, line: LineNumber) -> Checked {
        expr.slots().into_iter().try_for_each(|slot| {
            let Field {
                name, kind, list, ..
            } = self.known(slot, line)?;
            let what = match kind {
                _ if list.is_some() => "a list; expected a single value. For a bound on one of its items, use a generator",
                Kind::OneOfWords(_) => "one of some words, and has no value; give each its own form of the line, with `or`",
                _ => return Ok(()),
            };
            Err((line, format!("`{name}` is {what}")))
        })
    }

    fn count(&mut self, count: &Count, line: LineNumber) -> Checked {
        match *count {
            Count::Stated(ref count) => self.expr(count, line),
            Count::Numbered(slot) | Count::Unstated(slot) => self.define(slot, line),
        }
    }

    fn total(&self, Total { term, bound, .. }: &Total, line: LineNumber) -> Checked {
        match *term {
            Term::Sum(Expr::Value(slot))
                if !matches!(self.known(slot, line)?.kind, Kind::OneOfWords(_)) => {}
            Term::Sum(ref term) => self.expr(term, line)?,
            Term::Count(slot, letter) => {
                let has_it = self.known(slot, line)?.letters().contains(&letter);
                let message = "`count` takes a word and one of its letters; to count anything else, use a generator";
                require(has_it, line, message)?;
            }
        }
        self.expr(bound, line)
    }

    fn block(&mut self, block: &Block) -> Checked {
        let is_unstated = matches!(block.count, Count::Unstated(_));
        let first = self.next + usize::from(is_unstated);
        self.count(&block.count, block.line)?;
        let is_seen = !is_unstated || !matches!(block.nodes.first(), Some(Node::Block(_)));
        let message = "a block with no stated count starts with a line, which tells whether another row follows";
        require(is_seen, block.line, message)?;
        self.nodes(&block.nodes)?;

        let line = block.rules_line;
        let is_outer = |expr: &Expr| expr.slots().iter().all(|&slot| slot < first);
        for rule in &block.rules {
            let slots = match rule {
                Rule::Total(total) => {
                    let is_inner = !matches!(total.term, Term::Count(slot, _) if slot < first)
                        && !matches!(total.term, Term::Sum(Expr::Value(slot)) if slot < first && self.fields[slot].list.is_some());
                    self.total(total, line)?;
                    require(
                        is_inner,
                        line,
                        "this rule belongs right after the list or word that it names",
                    )?;
                    let message = "the bound of a rule cannot use a name from inside the block";
                    require(is_outer(&total.bound), line, message)?;
                    continue;
                }
                Rule::Distinct(slots) => &slots[..],
                Rule::Sorted(slot) => &[*slot],
                Rule::Graph(_, ends) => ends,
            };
            let has_all = |node: &Node| match node {
                Node::Line(forms) if forms.len() == 1 => {
                    let is_named =
                        |slot: &Slot| slots.contains(slot) && self.fields[*slot].list.is_none();
                    forms[0].slots().filter(is_named).count() == slots.len().max(1)
                }
                _ => false,
            };
            let message = "expected single values from one line of this block, each once";
            require(block.nodes.iter().any(has_all), line, message)?;
            if let Rule::Graph(_, ends) = rule {
                let [u, v] = ends.map(|slot| &self.fields[slot]);
                let are_integers = u.kind == Kind::Integer && v.kind == Kind::Integer;
                let message = "a graph takes two integers; the first one's lower bound and the second one's upper bound are the same in every row";
                require(
                    are_integers && is_outer(&u.low) && is_outer(&v.high),
                    line,
                    message,
                )?;
            }
        }
        Ok(())
    }
}
