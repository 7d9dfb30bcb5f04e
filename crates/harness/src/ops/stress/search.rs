//! Searches for an input that breaks a solution: fixed inputs, random ones, then the worst cases.
//!
//! Every choice follows from the seed, and of several failures the earliest counts. So a run
//! gives the same result on any number of cores.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;

use super::Plan;
use super::attempt::{Attempt, Failure, Fault, Tester, Validation};
use crate::judge::TestResult;
use crate::oracle::{InputSource, Oracle, Overrun};
use crate::process::{Pool, Worker};
use crate::term::{self, Progress};

pub(super) const MAX_SIZE: u32 = 100;
/// So many inputs are validated even if they pass, to notice a validator or a generator that is
/// of no use. If nearly all of at least so many are passed over, the search ends early.
const FIRST_INPUTS: usize = 12;
/// A list of inputs is given up once parts have hung or flooded so often.
const MAX_OVERRUNS: usize = 3;

/// How far a search got.
#[derive(Default)]
pub(crate) struct InputCounts {
    pub(crate) fixed_inputs: usize,
    /// Every random input that was drawn.
    pub(crate) inputs: usize,
    pub(crate) distinct_inputs: usize,
    pub(crate) worst_cases: usize,
    /// Inputs on which the output was judged, and those on which only the limits were.
    pub(crate) compared: usize,
    pub(crate) unanswered: usize,
    /// Inputs that were illegal, or on which an archive's part failed.
    pub(crate) passed_over: usize,
}

impl InputCounts {
    fn add_pass(&mut self, was_compared: bool) {
        self.compared += usize::from(was_compared);
        self.unanswered += usize::from(!was_compared);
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
    drawn: BTreeMap<usize, u64>,
    /// The lowest index at which each input was seen.
    first_seen: HashMap<u64, usize>,
    /// Of each input that passed, whether its output was judged.
    was_compared: HashMap<u64, bool>,
    passed_over: usize,
    overruns: usize,
    /// Faults of a generator, which leave no input.
    not_made: usize,
    last_fault: Option<Fault>,
}

impl Round {
    fn hashes(&self) -> impl Iterator<Item = &u64> {
        self.drawn.range(..self.tried).map(|(_, hash)| hash)
    }

    fn distinct(&self) -> usize {
        self.hashes().collect::<HashSet<_>>().len()
    }

    fn add_to(&self, counts: &mut InputCounts) {
        for &was_compared in self.hashes().filter_map(|hash| self.was_compared.get(hash)) {
            counts.add_pass(was_compared);
        }
        counts.passed_over += self.passed_over;
    }

    /// An error if more than `tenths` of the inputs were passed over.
    fn ensure_fit(&mut self, tenths: usize) -> Result<(), Fault> {
        let all = self.distinct() + self.not_made;
        match self
            .last_fault
            .take_if(|_| 10 * self.passed_over > tenths * all)
        {
            Some(fault) => {
                let summary = format!(
                    "{} of {all} inputs could not be used; write a part of your own in place of the one at fault",
                    self.passed_over
                );
                Err(Fault {
                    error: fault.error.context(summary),
                    ..fault
                })
            }
            None => Ok(()),
        }
    }
}

impl Search<'_> {
    pub(super) fn run(&mut self, counts: &mut InputCounts) -> Result<Option<Failure>, Fault> {
        let (oracle, Plan { seed, inputs }) = (self.tester.oracle, self.plan);
        let fixed = oracle.fixed_inputs();
        let (round, found) = self.first_failure(
            "fixed inputs",
            fixed.len(),
            |index| fixed[index].clone(),
            |_| true,
        );
        round.add_to(counts);
        counts.fixed_inputs = round.tried;
        if let Some(failure) = found? {
            return Ok(Some(failure));
        }

        let source = |index: usize| {
            // The square keeps a third of the inputs at size 10 or less, where bugs are readable.
            let share = index as f64 / (inputs - 1).max(1) as f64;
            random_input(
                oracle,
                seed,
                index,
                1 + (share * share * f64::from(MAX_SIZE - 1)) as u32,
            )
        };
        let (mut round, found) = self.first_failure("inputs", inputs, source, |_| true);
        round.add_to(counts);
        (counts.inputs, counts.distinct_inputs) = (round.tried, round.distinct());
        if let Some(failure) = found? {
            return Ok(Some(failure));
        }
        round.ensure_fit(5)?;
        self.worst_cases(counts)
    }

    /// The earliest of `count` inputs on which the solution fails in a way that is `wanted`.
    pub(super) fn first_failure(
        &mut self,
        doing: &str,
        count: usize,
        source: impl Fn(usize) -> InputSource + Sync,
        wanted: impl Fn(&TestResult) -> bool + Sync,
    ) -> (Round, Result<Option<Failure>, Fault>) {
        let (tester, oracle) = (self.tester, self.tester.oracle);
        let progress = Progress::new(&format!("{} {doing}", tester.built.problem.name), count);
        let (shared, hasher) = (Mutex::new(Round::default()), RandomState::new());
        let round = || shared.lock().expect("a worker panicked");
        // Gives what ends the parallel work: a failure that is wanted, or a fault.
        let try_input = |worker: &mut Worker,
                         index: usize|
         -> Result<Option<Box<Failure>>, Fault> {
            let source = source(index);
            let input = progress.step(tester.make(worker, &source))?;
            let hash = hasher.hash_one(&input);
            round().drawn.insert(index, hash);
            if *round()
                .first_seen
                .entry(hash)
                .and_modify(|first| *first = index.min(*first))
                .or_insert(index)
                < index
            {
                return Ok(None);
            }
            let validation = if oracle.is_one_program() || index < FIRST_INPUTS {
                Validation::First
            } else {
                Validation::OnFailure
            };
            Ok(match tester.attempt(worker, &source, input, validation)? {
                Attempt::Failed(failure) => Some(failure).filter(|failure| wanted(&failure.result)),
                Attempt::Passed { was_compared } => {
                    round().was_compared.insert(hash, was_compared).and(None)
                }
            })
        };

        let found = loop {
            let start = round().tried;
            let Some((offset, stop)) = self.pool.find_first(count - start, |worker, i| {
                try_input(worker, start + i).transpose()
            }) else {
                round().tried = count;
                break Ok(None);
            };
            let index = start + offset;
            round().tried = index + 1;
            let attempt = stop.and_then(|failure| tester.confirm(self.pool.alone(), failure));
            let mut round = round();
            match attempt {
                Ok(Attempt::Failed(failure)) if wanted(&failure.result) => {
                    break Ok(Some(*failure));
                }
                Ok(Attempt::Failed(_)) => {}
                Ok(Attempt::Passed { was_compared }) => {
                    let hash = round.drawn[&index];
                    round.was_compared.insert(hash, was_compared);
                }
                Err(fault) => {
                    round.overruns += usize::from(fault.error.is::<Overrun>());
                    if !fault.is_archives {
                        round.tried = index;
                        break Err(fault);
                    }
                    round.passed_over += 1;
                    round.not_made += usize::from(fault.input.is_none());
                    let is_too_slow = round.overruns >= MAX_OVERRUNS;
                    if is_too_slow {
                        term::warn(&format!(
                            "{}: {doing} ended early, after {MAX_OVERRUNS} like this: {:#}",
                            tester.built.problem.name, fault.error
                        ));
                    }
                    round.last_fault = Some(fault);
                    if is_too_slow {
                        break Ok(None);
                    }
                    if round.passed_over >= FIRST_INPUTS
                        && let Err(fault) = round.ensure_fit(9)
                    {
                        break Err(fault);
                    }
                }
            }
        };
        (std::mem::take(&mut *round()), found)
    }

    /// Runs each worst case with nothing else running.
    fn worst_cases(&mut self, counts: &mut InputCounts) -> Result<Option<Failure>, Fault> {
        let (tester, oracle) = (self.tester, self.tester.oracle);
        let sources = oracle.worst_cases(self.pool.alone())?;
        let progress = Progress::new(
            &format!("{} worst cases", tester.built.problem.name),
            sources.len(),
        );
        let validation = if oracle.is_one_program() {
            Validation::First
        } else {
            Validation::OnFailure
        };
        for source in sources {
            let worker = self.pool.alone();
            let input = tester.make(worker, &source);
            let attempt =
                match input.and_then(|input| tester.attempt(worker, &source, input, validation)) {
                    Ok(Attempt::Failed(failure)) => tester.confirm(worker, failure),
                    attempt => attempt,
                };
            counts.worst_cases += usize::from(attempt.is_ok());
            match progress.step(attempt) {
                Ok(Attempt::Failed(failure)) => return Ok(Some(*failure)),
                Ok(Attempt::Passed { was_compared }) => counts.add_pass(was_compared),
                Err(fault) if fault.is_archives => {
                    counts.passed_over += 1;
                    term::warn(&format!(
                        "{}: a worst case was passed over: {:#}",
                        tester.built.problem.name, fault.error
                    ));
                }
                Err(fault) => return Err(fault),
            }
        }
        Ok(None)
    }
}

/// An input whose seed fits any language's `int`. The mixing is SplitMix64's, spelled out so that
/// a seed means the same in every build of `judge`.
pub(super) fn random_input(oracle: &Oracle, seed: u64, index: usize, size: u32) -> InputSource {
    let mix = |x: u64| {
        let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ x >> 31
    };
    let mixed = mix(mix(mix(seed) ^ index as u64) ^ u64::from(size));
    oracle.random_input(index, (mixed >> 33) as u32, size)
}
