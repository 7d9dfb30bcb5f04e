//! Searches for an input that breaks a solution: fixed inputs, random ones, the shapes of a spec's
//! worst cases at growing sizes, and then the worst cases.
//!
//! Every choice follows from the seed, and of several failures the earliest counts. So a run
//! gives the same result on any number of cores.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;

use serde::Serialize;

use super::Plan;
use super::attempt::{Attempt, Failure, Output, Tester};
use super::sizes::{Reach, random_input};
use crate::judge::TestResult;
use crate::oracle::{Allows, Fault, InputSource, Role, Trust, Validation};
use crate::process::{Pool, Worker};
use crate::term::{self, Progress};

/// The counts at which the shapes are tried. Past the last, the full size is near.
const CAPS: [u32; 9] = [3, 10, 30, 100, 300, 1000, 2000, 5000, 20_000];
/// So many inputs are validated even if they pass, to notice a validator or a generator that is
/// of no use. If nearly all of at least so many are passed over, the search ends early.
const FIRST_INPUTS: usize = 12;
/// A list of inputs is given up once parts have hung or flooded so often.
const MAX_OVERRUNS: usize = 3;
/// `--keep` chooses its cases from at least so many random inputs.
const CHOICE: usize = 30;
/// Shares of the inputs.
const MOST: f64 = 0.5;
const NEARLY_ALL: f64 = 0.9;
const ALL_BUT_A_FEW: f64 = 0.999;

/// How far a search got.
#[derive(Default, Serialize)]
pub(crate) struct InputCounts {
    pub(crate) fixed_inputs: usize,
    /// Every random input that was drawn.
    pub(crate) inputs: usize,
    #[serde(skip)]
    pub(crate) distinct_inputs: usize,
    pub(crate) worst_cases: usize,
    /// Inputs on which the output was judged.
    pub(crate) compared: usize,
    pub(crate) largest_compared_bytes: usize,
    /// Those on which only the limits were.
    #[serde(skip)]
    pub(crate) unanswered: usize,
    #[serde(skip)]
    pub(crate) other_answers: usize,
    /// Inputs that were illegal, or on which an archive's part failed.
    pub(crate) passed_over: usize,
    #[serde(skip)]
    pub(crate) largest_input_bytes: usize,
}

impl InputCounts {
    pub(super) fn ran(&self) -> usize {
        self.compared + self.unanswered + self.other_answers
    }
}

pub(super) struct Search<'a> {
    pub(super) pool: &'a mut Pool,
    pub(super) tester: &'a Tester<'a>,
    pub(super) plan: Plan,
    /// The length of a spec's first shape at the full size.
    pub(super) full_bytes: usize,
}

/// What ends the parallel work, besides a fault.
enum Stop {
    Failed(Box<Failure>),
    /// The later inputs are to be within this.
    Declined(Reach),
}

/// What one list of inputs came to.
#[derive(Default)]
pub(super) struct Round {
    tried: usize,
    reach: Reach,
    /// The hash and the length of each input, by its index.
    drawn: HashMap<usize, (u64, usize)>,
    /// The lowest index at which each input was seen.
    first_seen: HashMap<u64, usize>,
    /// Of each input that passed.
    outputs: HashMap<u64, Output>,
    passed_over: usize,
    overruns: usize,
    /// Faults of a generator, which leave no input.
    not_made: usize,
    last_fault: Option<Fault>,
}

impl Round {
    fn inputs(&self) -> impl Iterator<Item = &(u64, usize)> {
        (0..self.tried).filter_map(|index| self.drawn.get(&index))
    }

    fn distinct(&self) -> usize {
        self.inputs().collect::<HashSet<_>>().len()
    }

    fn add_to(&self, counts: &mut InputCounts) {
        for &(hash, bytes) in self.inputs() {
            match self.outputs.get(&hash) {
                Some(Output::Right) => {
                    counts.compared += 1;
                    counts.largest_compared_bytes = counts.largest_compared_bytes.max(bytes);
                }
                Some(Output::Unanswered) => counts.unanswered += 1,
                Some(Output::Other) => counts.other_answers += 1,
                None => continue,
            }
            counts.largest_input_bytes = counts.largest_input_bytes.max(bytes);
        }
        counts.passed_over += self.passed_over;
    }

    /// Notes an input, and says whether it is the first of its kind.
    fn draw(&mut self, index: usize, hash: u64, bytes: usize) -> bool {
        self.drawn.insert(index, (hash, bytes));
        let first = self.first_seen.entry(hash).or_insert(index);
        *first = index.min(*first);
        *first == index
    }

    /// Ends the parallel work at this index. What other workers did beyond it counts for nothing.
    fn stop_at(&mut self, index: usize) {
        self.tried = index + 1;
        self.drawn.retain(|&at, _| at <= index);
        self.first_seen.retain(|_, first| *first <= index);
        self.outputs
            .retain(|hash, _| self.first_seen.contains_key(hash));
    }

    /// An error if more than this share of the inputs were passed over.
    fn ensure_usable(&mut self, share: f64) -> Result<(), Fault> {
        let all = self.distinct() + self.not_made;
        let passed_over = self.passed_over;
        let are_too_many = passed_over as f64 > share * all as f64;
        let Some(mut fault) = self.last_fault.take_if(|_| are_too_many) else {
            return Ok(());
        };
        fault.error = fault.error.context(format!(
            "{passed_over} of {all} inputs could not be used; write a part of your own in place of the one at fault"
        ));
        Err(fault)
    }
}

impl Search<'_> {
    pub(super) fn run(&mut self, counts: &mut InputCounts) -> Result<Option<Failure>, Fault> {
        let oracle = self.tester.oracle;
        let Plan { seed, inputs, .. } = self.plan;
        let mut round = Round::default();
        let fixed = oracle.fixed_inputs();
        let source = |index, _| fixed.get(index).cloned();
        let mut found =
            self.first_failure("fixed inputs", &mut round, fixed.len(), source, |_| true);
        round.add_to(counts);
        counts.fixed_inputs = round.tried;

        let source = |index, reach: Reach| reach.input(oracle, seed, index, inputs);
        if matches!(found, Ok(None)) && source(0, Reach::default()).is_some() {
            round = Round::default();
            found = self.first_failure("inputs", &mut round, inputs, source, |_| true);
            round.add_to(counts);
            counts.inputs = round.tried;
            counts.distinct_inputs = round.distinct();
        }
        if let Some(failure) = found? {
            return Ok(Some(failure));
        }
        // A spec may well allow far more than a validator does.
        round.ensure_usable(oracle.spec().map_or(MOST, |_| ALL_BUT_A_FEW))?;
        if self.tester.small_passes.is_some() && inputs < CHOICE {
            let source = |index, _| random_input(oracle, seed, index + 1, index as u32 + 1);
            let round = &mut Round::default();
            if let Some(failure) = self.first_failure("cases", round, CHOICE, source, |_| true)? {
                return Ok(Some(failure));
            }
        }
        match self.shapes(counts)? {
            None => self.worst_cases(counts),
            found => Ok(found),
        }
    }

    /// Tries ever larger shapes, for as long as they grow and the reference keeps up.
    fn shapes(&mut self, counts: &mut InputCounts) -> Result<Option<Failure>, Fault> {
        let oracle = self.tester.oracle;
        for cap in CAPS
            .into_iter()
            .filter(|_| oracle.allows() == Allows::Comparing)
        {
            let (shapes, mut round) = (oracle.shapes(self.plan.seed, cap), Round::default());
            let source = |index, _| shapes.get(index).cloned();
            let found = self.first_failure(
                &format!("shapes up to {cap}"),
                &mut round,
                shapes.len(),
                source,
                |_| true,
            )?;
            round.add_to(counts);
            let is_declined = |output: &Output| *output == Output::Unanswered;
            let is_too_hard = !round.outputs.is_empty() && round.outputs.values().all(is_declined);
            let is_full = round
                .drawn
                .get(&0)
                .is_some_and(|&(_, bytes)| bytes >= self.full_bytes);
            if found.is_some() || is_too_hard || is_full {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Runs each worst case with nothing else running.
    fn worst_cases(&mut self, counts: &mut InputCounts) -> Result<Option<Failure>, Fault> {
        let sources = self.tester.oracle.worst_cases(self.pool.alone())?;
        let mut sources = sources.into_iter().peekable();
        while let Some(source) = sources.next() {
            let mut round = Round::default();
            let only = |_, _| Some(source.clone());
            let found = self.first_failure(&source.to_string(), &mut round, 1, only, |_| true);
            round.add_to(counts);
            counts.worst_cases += round.tried - round.passed_over;
            match round.last_fault {
                Some(fault) if sources.peek().is_none() && counts.ran() == 0 => return Err(fault),
                Some(fault) => fault.pass_over_worst_case(&self.tester.built.problem.name),
                None if matches!(found, Ok(None)) => {}
                None => return found,
            }
        }
        Ok(None)
    }

    /// The earliest of the inputs on which the solution fails in a way that is `wanted`.
    pub(super) fn first_failure(
        &mut self,
        doing: &str,
        round: &mut Round,
        count: usize,
        source: impl Fn(usize, Reach) -> Option<InputSource> + Sync,
        wanted: impl Fn(&TestResult) -> bool + Sync,
    ) -> Result<Option<Failure>, Fault> {
        let tester = self.tester;
        let name = &tester.built.problem.name;
        let progress = Progress::new(&format!("{name} {doing}"), count);
        let hasher = RandomState::new();
        let shared = Mutex::new(round);
        let round = || shared.lock().expect("a worker panicked");
        let note = |index, attempt| match attempt {
            Attempt::Failed(failure) => Some(failure).filter(|failure| wanted(&failure.result)),
            Attempt::Passed(output) => {
                let mut round = round();
                let (hash, _) = round.drawn[&index];
                round.outputs.insert(hash, output);
                None
            }
        };
        let try_input = |worker: &mut Worker, index, reach: Reach| {
            let Some(source) = source(index, reach) else {
                return Ok(None);
            };
            let input = progress.step(tester.oracle.make(worker, &source))?;
            let hash = hasher.hash_one(&input);
            if !round().draw(index, hash, input.len()) {
                return Ok(None);
            }
            let is_first = index < FIRST_INPUTS && source.role() != Role::WorstCase;
            let validation = match is_first || source.request.is_some() || round().passed_over > 0 {
                true => Validation::First,
                false => Validation::OnFailure,
            };
            let attempt = tester.attempt(worker, &source, input, validation)?;
            let is_declined = matches!(attempt, Attempt::Passed(Output::Unanswered))
                && tester.oracle.allows() == Allows::Comparing;
            let lower = Some(reach.without(&source)).filter(|&lower| is_declined && lower != reach);
            Ok(note(index, attempt)
                .map(Stop::Failed)
                .or(lower.map(Stop::Declined)))
        };

        loop {
            let Round {
                tried: start,
                reach,
                ..
            } = **round();
            let stop = self.pool.find_first(count - start, |worker, i| {
                try_input(worker, start + i, reach).transpose()
            });
            let Some((offset, stop)) = stop else {
                round().tried = count;
                return Ok(None);
            };
            let index = start + offset;
            round().stop_at(index);
            let confirmed = match stop {
                Ok(Stop::Failed(failure)) => tester.confirm(self.pool.alone(), failure),
                Ok(Stop::Declined(lower)) => {
                    round().reach = lower;
                    continue;
                }
                Err(fault) => Err(fault),
            };
            let fault = match confirmed.map(|attempt| note(index, attempt)) {
                Ok(Some(failure)) => return Ok(Some(*failure)),
                Ok(None) => continue,
                Err(fault) => fault,
            };
            let mut round = round();
            if fault.trust == Trust::Full {
                round.tried = index;
                return Err(fault);
            }
            round.passed_over += 1;
            round.overruns += usize::from(fault.is_overrun);
            round.not_made += usize::from(fault.input.is_none());
            let error = format!("{:#}", fault.error);
            round.last_fault = Some(fault);
            if round.overruns >= MAX_OVERRUNS {
                term::warn(&format!(
                    "{name}: {doing} ended early, after {MAX_OVERRUNS} like this: {error}"
                ));
                return Ok(None);
            } else if round.passed_over >= FIRST_INPUTS && tester.oracle.spec().is_none() {
                round.ensure_usable(NEARLY_ALL)?;
            }
        }
    }
}
