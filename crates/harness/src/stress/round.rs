//! Tries one list of inputs on all cores.
//!
//! A batch of inputs is made and run from what was known before it, and its results are then taken
//! in order. So a run gives the same result on any number of cores.

use std::collections::HashMap;
use std::sync::Mutex;

use super::attempt::{Attempt, Failure, Output, Tester};
use super::tally::Tally;
use crate::judge::TestResult;
use crate::oracle::{Candidate, Cause, Fault, Legality, Role, Trust, Validation};
use crate::process::{Pool, Worker};
use crate::term::{self, Progress};

const BATCH: usize = 64;
/// So many inputs are validated even if they pass, to notice a validator or a generator that is
/// of no use. If nearly all of at least so many are passed over, the round ends early.
const FIRST_INPUTS: usize = 12;
const NEARLY_ALL: f64 = 0.9;
/// A round is given up once parts have hung or flooded so often.
const MAX_OVERRUNS: usize = 3;

/// `None` if there is no new input to make.
pub(super) type Made = Option<Result<Candidate, Fault>>;

/// What one list of inputs came to.
#[derive(Default)]
pub(super) struct Round {
    pub(super) tried: usize,
    /// By each input's hash: how it passed, if it did.
    seen: HashMap<u64, Option<Output>>,
    /// The length of the first input.
    pub(super) first_bytes: Option<usize>,
    pub(super) passed_over: usize,
    overruns: usize,
    /// Faults of a generator, which leave no input.
    not_made: usize,
    pub(super) last_fault: Option<Fault>,
}

struct Trial {
    /// The input's hash and length, if one was made.
    input: Option<(u64, usize)>,
    /// `None` for an input that came before, or for none.
    attempt: Option<Result<Attempt, Fault>>,
}

impl Round {
    pub(super) fn distinct(&self) -> usize {
        self.seen.len()
    }

    /// How many distinct inputs passed in this way.
    pub(super) fn count(&self, output: Output) -> usize {
        self.seen
            .values()
            .filter(|&&own| own == Some(output))
            .count()
    }

    /// An error if more than this share of the inputs were passed over.
    pub(super) fn ensure_usable(&mut self, share: f64) -> Result<(), Fault> {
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

    /// The earliest of the inputs on which the solution fails in a way that is `wanted`.
    pub(super) fn first_failure(
        &mut self,
        (pool, tester, tally): (&mut Pool, &Tester, &mut Tally),
        doing: &str,
        count: usize,
        make: impl Fn(&mut Worker, usize, &Tally) -> Made + Sync,
        wanted: impl Fn(&TestResult) -> bool + Sync,
    ) -> Result<Option<Failure>, Fault> {
        let name = &tester.built.problem.name;
        let progress = Progress::new(&format!("{name} {doing}"), count);
        while self.tried < count {
            // The lowest index at which each input was made in this batch.
            let claims = Mutex::new(HashMap::new());
            let try_input = |worker: &mut Worker, offset| {
                let index = self.tried + offset;
                let candidate = match progress.step(make(worker, index, tally)) {
                    Some(Ok(made)) => made,
                    unmade => {
                        return Trial {
                            input: None,
                            attempt: unmade.and_then(Result::err).map(Err),
                        };
                    }
                };
                let hash = super::hash(&candidate.bytes);
                let is_new = !self.seen.contains_key(&hash) && {
                    let mut claims = claims.lock().expect("a worker panicked");
                    let first = claims.entry(hash).or_insert(index);
                    *first = index.min(*first);
                    *first == index
                };
                let is_early = index < FIRST_INPUTS && candidate.source.role() != Role::WorstCase;
                let validation = match is_early
                    || candidate.legality == Legality::FitsSpec
                    || self.passed_over > 0
                {
                    true => Validation::First,
                    false => Validation::OnFailure,
                };
                Trial {
                    input: Some((hash, candidate.bytes.len())),
                    attempt: is_new
                        .then(|| tester.attempt(worker, candidate, validation, &tally.reach)),
                }
            };
            let changes_the_rest = |trial: &Trial| match &trial.attempt {
                None => false,
                Some(Ok(Attempt::Passed(pass))) => tally
                    .reach
                    .would_fall(pass.reply.scale, pass.reply.response),
                Some(Ok(Attempt::Failed(failure))) => wanted(&failure.result),
                Some(Err(fault)) if fault.cause == Cause::Refusal => false,
                Some(Err(fault)) => {
                    fault.trust == Trust::Full
                        || fault.cause == Cause::Overrun
                        || self.passed_over < FIRST_INPUTS
                }
            };
            let trials = pool.map_until(BATCH.min(count - self.tried), try_input, changes_the_rest);

            for Trial { input, attempt } in trials {
                self.tried += 1;
                let known = input.and_then(|(hash, _)| self.seen.get(&hash).copied());
                let attempt = match attempt.filter(|_| known.is_none()) {
                    Some(Ok(Attempt::Failed(failure))) if wanted(&failure.result) => {
                        Some(tester.confirm(pool.alone(), failure))
                    }
                    attempt => attempt,
                };
                let output = match &attempt {
                    Some(Ok(Attempt::Passed(pass))) => Some(pass.output),
                    _ => known.flatten(),
                };
                if let Some((hash, bytes)) = input {
                    self.seen.insert(hash, output);
                    self.first_bytes.get_or_insert(bytes);
                    output.inspect(|&output| tally.counts.add(output, bytes));
                }
                match attempt {
                    Some(Ok(Attempt::Passed(pass))) => tally.note(*pass),
                    Some(Ok(Attempt::Failed(failure))) if wanted(&failure.result) => {
                        return Ok(Some(*failure));
                    }
                    Some(Err(fault)) if fault.trust == Trust::Full => {
                        self.tried -= 1;
                        return Err(fault);
                    }
                    Some(Err(fault)) if fault.cause == Cause::Refusal => tally.note_refusal(fault),
                    Some(Err(fault)) => {
                        tally.counts.passed_over += 1;
                        self.passed_over += 1;
                        self.overruns += usize::from(fault.cause == Cause::Overrun);
                        self.not_made += usize::from(input.is_none());
                        let error = &self.last_fault.insert(fault).error;
                        if self.overruns >= MAX_OVERRUNS {
                            term::warn(&format!(
                                "{name}: {doing} ended early, after {MAX_OVERRUNS} like this: {error:#}"
                            ));
                            return Ok(None);
                        } else if self.not_made >= FIRST_INPUTS && self.seen.is_empty() {
                            return Ok(None);
                        } else if self.passed_over >= FIRST_INPUTS && tester.oracle.spec().is_none()
                        {
                            self.ensure_usable(NEARLY_ALL)?;
                        }
                    }
                    _ => {}
                }
            }
        }
        Ok(None)
    }
}
