//! Makes an input: what is asked for, the attempts at it, and the walk over the spec.
//!
//! `implied` and `roles` study the spec once, and `aim` finds a worst case's counts. Then `block` and
//! `line` write the input, with the help of `column`, `tree`, `unique` and `letters` for the rules,
//! `pick` for single values, and `search` for conditions.

mod aim;
mod block;
mod column;
mod implied;
mod letters;
mod line;
mod pick;
pub(super) mod roles;
mod search;
mod tree;
mod unique;

use std::fmt;
use std::ops::Range;

use super::{Breach, Error, Spec};
use crate::spec::expr::{Bounds, LARGEST, Side};
use crate::spec::model::{Count, Expr, Field, LineNumber, Node, Slot};
use block::Rows;
use pick::{Style, Values};

pub(super) use implied::Implied;

const MAX_BYTES: usize = 64 << 20;
/// After this much of a list or a block, its whole size is foreseen.
const FORESEE_AFTER_BYTES: usize = 1 << 20;
const MAX_ATTEMPTS: u32 = 60;
/// A count up to this can be infeasible where the next is not, so each is tried.
const FEW: usize = 8;
/// After so many steps of a search, about a tenth of a second, only a smaller attempt starts.
const MAX_STEPS: usize = 10_000_000;
/// Planning a row, writing it and reading it back take about as long as so many steps.
const STEPS_PER_ROW: usize = 100;

const NO_INPUT: &str =
    "no input was found that meets this line; see that its ranges and rules leave room for one";
const SWALLOWED: &str = "a block with no stated count would take this line for one of its rows; tell them apart with a range or `where`";
const TOO_LARGE: &str = "this would make more than the limit of 64 MiB; lower a count, or bound the total with `where` or `sum`";

#[derive(Clone, Copy, Debug)]
pub(crate) enum Request {
    Random {
        seed: u64,
        size: u32,
    },
    Worst(WorstCase),
    /// That case's shape and values, with no count above this unless the rules want it.
    Capped(WorstCase, u32),
    /// Counts up to `cap` but for a `short` one, and for each name either small, great or any values,
    /// as the seed has it.
    Mixed {
        seed: u64,
        cap: u32,
        short: Option<Slot>,
    },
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
    Widest,
}

impl WorstCase {
    fn values(self) -> Values {
        match self {
            Self::Least => Values::Least,
            Self::Greatest => Values::Greatest,
            Self::Ascending => Values::Ascending,
            Self::Descending => Values::Descending,
            _ => Values::Uniform,
        }
    }
}

impl fmt::Display for WorstCase {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&heck::ToKebabCase::to_kebab_case(&*format!("{self:?}")))
    }
}

pub(crate) struct Made {
    pub(crate) input: Vec<u8>,
    /// Says of which count a worst case has less than half, with both figures.
    pub(crate) shortfall: Option<String>,
}

/// Why an attempt ended, and on which line.
enum Stop {
    Unmet(LineNumber),
    TooLarge(LineNumber),
    /// The block has every distinct row that there is, and these are too few.
    RanOut(LineNumber, usize),
}

struct Maker<'a> {
    spec: &'a Spec,
    style: Style,
    out: Vec<u8>,
    /// What the searches of this attempt took.
    steps: usize,
    /// It may have broken a rule, so it has to be read.
    is_unsure: bool,
    /// Attempts have failed. Then a tree is a path and a planned column is random, since those
    /// meet the most rules.
    is_retry: bool,
    /// What earlier attempts showed of how many rows there can be.
    limits: Vec<Expr>,
    /// The most rows, items or letters in this attempt.
    largest: usize,
    /// The tables are by slot. A list's value is the sum of its items.
    values: Vec<i128>,
    words: Vec<Vec<u8>>,
    /// Where in `out` it was last written, with the space or the line end after it.
    spans: Vec<Range<usize>>,
    /// The value that a block has planned for this row.
    given: Vec<Option<i128>>,
    aims: Vec<Bounds>,
    /// A count's largest value in this attempt.
    reached: Vec<Option<i128>>,
}

impl Spec {
    pub(crate) fn worst_cases(&self) -> Vec<WorstCase> {
        use WorstCase::*;
        let blocks = crate::spec::blocks(&self.nodes);
        let has_graph = blocks.iter().any(|block| block.graphs().count() > 0);
        let has_rows =
            self.roles.iter().any(|role| role.rows.is_some()) || !self.implied.sums.is_empty();
        let is_many = |field: &Field| field.list.is_some() || field.is_word();
        let has_many = !blocks.is_empty() || self.fields.iter().any(is_many);
        let groups: [(&[WorstCase], bool); 5] = [
            (&[Random, Greatest, Least], true),
            (&[Ascending, Descending], has_many),
            (&[Path, Star], has_graph),
            (&[OneTest, ManyTests], has_rows),
            (&[Widest], self.roles.iter().any(|role| role.end.is_some())),
        ];
        let applying = groups.into_iter().filter(|(_, applies)| *applies);
        applying.flat_map(|(cases, _)| cases).copied().collect()
    }

    /// The counts that can be short while another is long.
    pub(crate) fn rival_counts(&self) -> Vec<Slot> {
        let is_free = |(slot, field): &(Slot, &Field)| {
            self.roles[*slot].count == Some(Side::High)
                && field.low != field.high
                && !field.is_row_number()
        };
        let counts = self.fields.iter().enumerate().filter(is_free);
        let counts = Vec::from_iter(counts.map(|(slot, _)| slot));
        if counts.len() > 1 { counts } else { Vec::new() }
    }

    /// One request always gives one input, and it fits the spec.
    pub(crate) fn make(&self, request: Request) -> Result<Made, Error> {
        if let Some(line) = self.implied.impossible {
            return Err(self.error(line, NO_INPUT));
        }
        let slots = self.fields.len();
        let mut maker = Maker {
            spec: self,
            style: Style::new(request, slots),
            out: Vec::new(),
            steps: 0,
            is_unsure: false,
            is_retry: false,
            limits: Vec::new(),
            largest: 0,
            values: vec![0; slots],
            words: vec![Vec::new(); slots],
            spans: vec![0..0; slots],
            given: vec![None; slots],
            aims: self.implied.ranges.clone(),
            reached: vec![None; slots],
        };
        let mut cap = match request {
            Request::Capped(_, cap) | Request::Mixed { cap, .. } => cap.into(),
            _ => LARGEST,
        };
        let (mut retries, mut steps, mut allowed, mut first_unmet) = (0, 0, Vec::new(), None);
        for attempt in 1..=MAX_ATTEMPTS {
            let (limits, former) = (maker.limits.len(), maker.largest);
            let made = maker.attempt(cap);
            if retries == 0 {
                allowed.clone_from(&maker.aims);
            }
            let misfit = (made.is_ok() && maker.is_unsure).then(|| self.read(&maker.out).err());
            first_unmet.get_or_insert(match (made, misfit.flatten()) {
                (Ok(()), None) => return Ok(maker.finish(&allowed)),
                (_, Some(misfit)) if misfit.breach == Breach::Layout => {
                    (misfit.spec_line, SWALLOWED)
                }
                (_, Some(misfit)) => (misfit.spec_line, NO_INPUT),
                (Err(Stop::TooLarge(line)), _) => return Err(self.error(line, TOO_LARGE)),
                (Err(Stop::Unmet(line) | Stop::RanOut(line, _)), _) => (line, NO_INPUT),
            });
            steps += maker.steps + maker.largest * STEPS_PER_ROW + maker.out.len();
            let is_worst = maker.style.worst.is_some();
            if steps > MAX_STEPS && !(is_worst && (retries < 2 || maker.largest < former)) {
                break;
            }
            // A worst case tries the same counts again, then one less, as a parity may need, and then
            // ever fewer. They fall faster once the attempts have been slow.
            retries += usize::from(maker.limits.len() == limits);
            maker.is_retry = retries > if is_worst { 0 } else { 20 };
            match retries {
                0 | 1 => {}
                2 => cap = maker.largest as i128 - 1,
                _ if maker.largest <= FEW => cap = (FEW - retries % FEW) as i128,
                _ if maker.is_overworked() => cap = maker.largest as i128 / 32,
                _ if steps < MAX_STEPS / 4 => cap = maker.largest as i128 * 3 / 4,
                _ => cap = maker.largest as i128 / 2,
            }
            maker.style.vary(attempt);
        }
        let (line, why) = first_unmet.unwrap_or((1, NO_INPUT));
        Err(self.error(line, why))
    }
}

impl Maker<'_> {
    fn attempt(&mut self, cap: i128) -> Result<(), Stop> {
        self.out.clear();
        self.given.fill(None);
        self.reached.fill(None);
        (self.steps, self.largest) = (0, 0);
        if let Some(case) = self.style.worst {
            (self.aims, self.steps) = self.spec.aims(case, cap, &self.limits);
        }
        self.nodes(&self.spec.nodes, &mut Rows::default())
    }

    /// `allowed` are the aims before any was given up.
    fn finish(self, allowed: &[Bounds]) -> Made {
        let shortfall = |(slot, field): (usize, &Field)| {
            let (reached, allowed) = (self.reached[slot]?, allowed[slot].1);
            let is_count = self.style.worst.and(self.spec.roles[slot].count) == Some(Side::High);
            let count = match &*field.name {
                _ if !is_count || 2 * reached.max(0) >= allowed => return None,
                "" => format!("the count of line {}", field.line),
                name if field.is_word() => format!("len({name})"),
                name => name.into(),
            };
            Some(format!(
                "{count} is only {reached}, where the rules may allow {allowed}"
            ))
        };
        Made {
            shortfall: self.spec.fields.iter().enumerate().find_map(shortfall),
            input: self.out,
        }
    }

    /// How many rows or items there are. A row number is set to its first value.
    fn start(&mut self, count: &Count, line: LineNumber) -> Result<usize, Stop> {
        if let Some(number) = count.row_number() {
            self.values[number] = self.bounds(number).0;
        }
        self.count(count.expr(&self.spec.fields).value(&self.values), line)
    }

    fn nodes(&mut self, nodes: &[Node], rows: &mut Rows) -> Result<(), Stop> {
        nodes.iter().try_for_each(|node| match node {
            Node::Line(forms) => self.line(forms, rows),
            Node::Block(block) => self.block(block),
        })
    }

    /// A count's value, if that many items could fit.
    fn count(&mut self, count: Option<i128>, line: LineNumber) -> Result<usize, Stop> {
        let count = count.filter(|&count| count >= 0).ok_or(Stop::Unmet(line))?;
        self.has_room(count.saturating_mul(2), line)?;
        self.largest = self.largest.max(count as usize);
        Ok(count as usize)
    }

    fn has_room(&self, bytes: i128, line: LineNumber) -> Result<(), Stop> {
        match bytes > MAX_BYTES.saturating_sub(self.out.len()) as i128 {
            true => Err(Stop::TooLarge(line)),
            false => Ok(()),
        }
    }

    /// Whether a sum goes to the first rows, and not evenly to all.
    fn has_long_row(&self) -> bool {
        self.style.worst == Some(WorstCase::OneTest)
    }

    /// Refuses early where `all` items like the `done` since `start` would be too many bytes.
    #[inline]
    fn foresee(&self, start: usize, done: usize, all: usize, line: LineNumber) -> Result<(), Stop> {
        let bytes = self.out.len() - start;
        match self.out.len() > MAX_BYTES
            || bytes > FORESEE_AFTER_BYTES && bytes * all > MAX_BYTES * done && !self.has_long_row()
        {
            true => Err(Stop::TooLarge(line)),
            false => Ok(()),
        }
    }
}
