//! Searches for an input that breaks a solution: fixed inputs, random ones, then the worst cases.
//!
//! Every choice follows from the seed, and of several failures the earliest counts. So a run
//! gives the same result on any number of cores.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;

use serde::Serialize;

use super::Plan;
use super::attempt::{Attempt, Failure, Output, Tester};
use crate::judge::TestResult;
use crate::oracle::{Fault, InputSource, Oracle, Role, Trust, Validation};
use crate::process::{Pool, Worker};
use crate::term::{self, Progress};

pub(super) const MAX_SIZE: u32 = 100;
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

/// How far a search got.
#[derive(Default, Serialize)]
pub(crate) struct InputCounts {
    pub(crate) fixed_inputs: usize,
    /// Every random input that was drawn.
    pub(crate) inputs: usize,
    #[serde(skip)]
    pub(crate) distinct_inputs: usize,
    pub(crate) worst_cases: usize,
    /// Inputs on which the output was judged, and those on which only the limits were.
    #[serde(skip)]
    pub(crate) compared: usize,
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
}

/// What one list of inputs came to.
#[derive(Default)]
pub(super) struct Round {
    tried: usize,
    /// The hash of each input, by its index.
    drawn: HashMap<usize, u64>,
    /// The lowest index at which each input was seen.
    first_seen: HashMap<u64, usize>,
    /// Of each input that passed.
    outputs: HashMap<u64, Output>,
    passed_over: usize,
    largest_bytes: usize,
    overruns: usize,
    /// Faults of a generator, which leave no input.
    not_made: usize,
    last_fault: Option<Fault>,
}

impl Round {
    fn hashes(&self) -> impl Iterator<Item = &u64> {
        (0..self.tried).filter_map(|index| self.drawn.get(&index))
    }

    fn distinct(&self) -> usize {
        self.hashes().collect::<HashSet<_>>().len()
    }

    fn add_to(&self, counts: &mut InputCounts) {
        for output in self.hashes().filter_map(|hash| self.outputs.get(hash)) {
            *match output {
                Output::Right => &mut counts.compared,
                Output::Unanswered => &mut counts.unanswered,
                Output::Other => &mut counts.other_answers,
            } += 1;
        }
        counts.passed_over += self.passed_over;
        counts.largest_input_bytes = counts.largest_input_bytes.max(self.largest_bytes);
    }

    /// Notes an input, and says whether it is the first of its kind.
    fn draw(&mut self, index: usize, hash: u64, bytes: usize) -> bool {
        self.largest_bytes = self.largest_bytes.max(bytes);
        self.drawn.insert(index, hash);
        let first = self.first_seen.entry(hash).or_insert(index);
        *first = index.min(*first);
        *first == index
    }

    fn pass(&mut self, index: usize, output: Output) {
        self.outputs.insert(self.drawn[&index], output);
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
        let source = |index| fixed.get(index).cloned();
        let mut found =
            self.first_failure("fixed inputs", &mut round, fixed.len(), source, |_| true);
        round.add_to(counts);
        counts.fixed_inputs = round.tried;

        let source = |index: usize| {
            // The square keeps a third of the inputs at size 10 or less, where bugs are readable.
            let share = index as f64 / (inputs - 1).max(1) as f64;
            let size = 1 + (share * share * f64::from(MAX_SIZE - 1)) as u32;
            random_input(oracle, seed, index, size)
        };
        if matches!(found, Ok(None)) && source(0).is_some() {
            round = Round::default();
            found = self.first_failure("inputs", &mut round, inputs, source, |_| true);
            round.add_to(counts);
            counts.inputs = round.tried;
            counts.distinct_inputs = round.distinct();
        }
        if let Some(failure) = found? {
            return Ok(Some(failure));
        }
        round.ensure_usable(MOST)?;
        if self.tester.small_passes.is_some() && inputs < CHOICE {
            let source = |index| random_input(oracle, seed, index + 1, index as u32 + 1);
            let round = &mut Round::default();
            if let Some(failure) = self.first_failure("cases", round, CHOICE, source, |_| true)? {
                return Ok(Some(failure));
            }
        }
        self.worst_cases(counts)
    }

    /// Runs each worst case with nothing else running.
    fn worst_cases(&mut self, counts: &mut InputCounts) -> Result<Option<Failure>, Fault> {
        let sources = self.tester.oracle.worst_cases(self.pool.alone())?;
        let mut sources = sources.into_iter().peekable();
        while let Some(source) = sources.next() {
            let mut round = Round::default();
            let only = |_| Some(source.clone());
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
        source: impl Fn(usize) -> Option<InputSource> + Sync,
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
                round().pass(index, output);
                None
            }
        };
        // Gives what ends the parallel work: a failure that is wanted, or a fault.
        let try_input = |worker: &mut Worker, index, source: InputSource| {
            let input = progress.step(tester.oracle.make(worker, &source))?;
            let hash = hasher.hash_one(&input);
            if !round().draw(index, hash, input.len()) {
                return Ok(None);
            }
            let validation = match index < FIRST_INPUTS && source.role() != Role::WorstCase {
                true => Validation::First,
                false => Validation::OnFailure,
            };
            let attempt = tester.attempt(worker, &source, input, validation)?;
            Ok(note(index, attempt))
        };

        loop {
            let start = round().tried;
            let stop = self.pool.find_first(count - start, |worker, i| {
                try_input(worker, start + i, source(start + i)?).transpose()
            });
            let Some((offset, stop)) = stop else {
                round().tried = count;
                return Ok(None);
            };
            let index = start + offset;
            round().tried = index + 1;
            let confirmed = stop.and_then(|failure| tester.confirm(self.pool.alone(), failure));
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
            } else if round.passed_over >= FIRST_INPUTS {
                round.ensure_usable(NEARLY_ALL)?;
            }
        }
    }
}

/// An input whose seed fits any language's `int`. The mixing is SplitMix64's, spelled out so that
/// a seed means the same in every build of `judge`.
pub(super) fn random_input(
    oracle: &Oracle,
    seed: u64,
    index: usize,
    size: u32,
) -> Option<InputSource> {
    let mix = |x: u64| {
        let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ x >> 31
    };
    let mixed = mix(mix(mix(seed) ^ index as u64) ^ u64::from(size));
    oracle.random_input(index, mixed >> 33, size)
}
