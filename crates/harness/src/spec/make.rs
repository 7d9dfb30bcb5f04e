//! Makes an input: what is asked for, the attempts at it, and the walk over the spec.

use std::fmt;

use super::block::Rows;
use super::expr::LARGEST;
use super::pick::Style;
use super::{Error, LineNumber, Node, Rule, Spec};

const MAX_INPUT_MIB: usize = 64;
const MAX_BYTES: usize = MAX_INPUT_MIB << 20;
/// After this much of a list or a block, its whole size is foreseen.
const FORESEE_AFTER_BYTES: usize = 1 << 20;
const MAX_ATTEMPTS: u32 = 60;
/// No attempt starts after so many steps. They take about a third of a second.
const MAX_STEPS: usize = 1_000_000;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Request {
    Random { seed: u64, size: u32 },
    Worst(WorstCase),
}

/// Each has its counts as large as the rules allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WorstCase {
    Random,
    Greatest,
    Least,
    Ascending,
    Descending,
    Path,
    Star,
    OneTest,
    ManyTests,
}

impl fmt::Display for WorstCase {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&heck::ToKebabCase::to_kebab_case(&*format!("{self:?}")))
    }
}

impl Request {
    /// Whether it has few values, but of any size.
    pub(crate) fn is_extreme(self) -> bool {
        matches!(self, Self::Random { seed, size } if size > 1 && seed % 4 == 0)
    }
}

/// Why an attempt ended, and on which line.
pub(super) enum Stop {
    Unmet(LineNumber),
    TooLarge(LineNumber),
}

pub(super) struct Maker<'a> {
    pub(super) spec: &'a Spec,
    pub(super) style: Style,
    pub(super) out: Vec<u8>,
    /// Rows made and conditions tried.
    pub(super) steps: usize,
    /// The tables are by slot. A wish becomes a value once it is within its bounds.
    pub(super) wishes: Vec<i128>,
    pub(super) values: Vec<i128>,
    pub(super) words: Vec<Vec<u8>>,
}

impl Spec {
    /// The slots of a line's single integers and words.
    pub(super) fn singles(&self, form: &super::Form) -> Vec<super::Slot> {
        form.slots()
            .filter(|&slot| self.fields[slot].list.is_none())
            .collect()
    }

    pub(crate) fn worst_cases(&self) -> Vec<WorstCase> {
        use WorstCase::*;
        let blocks = super::blocks(&self.nodes);
        let mut rules = blocks.iter().flat_map(|block| &block.rules);
        let has_many = !blocks.is_empty()
            || self
                .fields
                .iter()
                .any(|field| field.list.is_some() || field.is_word());
        let groups: [(&[WorstCase], bool); 4] = [
            (&[Random, Greatest, Least], true),
            (&[Ascending, Descending], has_many),
            (
                &[Path, Star],
                rules.any(|rule| matches!(rule, Rule::Graph(..))),
            ),
            (
                &[OneTest, ManyTests],
                self.implied.large_tests.iter().any(Option::is_some),
            ),
        ];
        groups
            .into_iter()
            .filter(|(_, applies)| *applies)
            .flat_map(|(cases, _)| cases)
            .copied()
            .collect()
    }

    /// One request always gives one input, and it fits the spec.
    pub(crate) fn make(&self, request: Request) -> Result<Vec<u8>, Error> {
        let slots = self.fields.len();
        let mut maker = Maker {
            spec: self,
            style: Style::new(request, slots),
            out: Vec::new(),
            steps: 0,
            wishes: vec![0; slots],
            values: vec![0; slots],
            words: vec![Vec::new(); slots],
        };
        // Rules across rows are met one at a time, so together they may clash.
        let has_rules = super::blocks(&self.nodes)
            .iter()
            .any(|block| !block.rules.is_empty())
            || self.fields.iter().any(|field| {
                !field.totals.is_empty() || !field.is_word() && field.kind != super::Kind::Integer
            });
        let mut first_unmet = self.implied.impossible;
        for attempt in (1..=MAX_ATTEMPTS).filter(|_| self.implied.impossible.is_none()) {
            maker.out.clear();
            let line = match maker.nodes(&self.nodes, &mut Rows::default()) {
                Ok(()) => match has_rules.then(|| self.read(&maker.out).err()).flatten() {
                    None => return Ok(maker.out),
                    Some(misfit) => misfit.spec_line,
                },
                Err(Stop::Unmet(line)) => line,
                Err(Stop::TooLarge(line)) => {
                    return Err(self.error(line, format!(
                        "this would make more than the limit of {MAX_INPUT_MIB} MiB; lower a count, or bound the total with `where` or `sum`"
                    )));
                }
            };
            first_unmet.get_or_insert(line);
            maker.steps += maker.out.len() / 8;
            if maker.steps > MAX_STEPS {
                break;
            }
            maker.style.vary(attempt);
        }
        Err(self.error(first_unmet.unwrap_or(1), "no input was found that meets this line; see that its ranges and rules leave room for one"))
    }
}

impl Maker<'_> {
    pub(super) fn nodes(&mut self, nodes: &[Node], rows: &mut Rows) -> Result<(), Stop> {
        nodes.iter().try_for_each(|node| match node {
            Node::Line(forms) => self.line(forms, rows),
            Node::Block(block) => self.block(block),
        })
    }

    /// A count's value, if that many items could fit.
    pub(super) fn count(&self, count: Option<i128>, line: LineNumber) -> Result<usize, Stop> {
        match count.unwrap_or(-LARGEST) {
            ..0 => Err(Stop::Unmet(line)),
            count if count > (MAX_BYTES.saturating_sub(self.out.len()) / 2) as i128 => {
                Err(Stop::TooLarge(line))
            }
            count => Ok(count as usize),
        }
    }

    /// Refuses early where `all` items like the `done` since `start` would be too many bytes.
    #[inline]
    pub(super) fn foresee(
        &self,
        start: usize,
        done: usize,
        all: usize,
        line: LineNumber,
    ) -> Result<(), Stop> {
        let bytes = self.out.len() - start;
        match self.out.len() > MAX_BYTES
            || bytes > FORESEE_AFTER_BYTES && bytes * all > MAX_BYTES * done
        {
            true => Err(Stop::TooLarge(line)),
            false => Ok(()),
        }
    }
}
