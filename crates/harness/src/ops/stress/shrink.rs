//! Makes a failing input small: first by asking the generators for smaller ones, then by editing
//! it.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::attempt::{Attempt, Failure, Fault, Validation};
use super::edits::Input;
use super::search::{MAX_SIZE, Search, random_input};
use crate::compile::Language;
use crate::model::Verdict;
use crate::oracle::Overrun;
use crate::process;
use crate::term::Progress;

/// The editing's budget, worth about 10 s. It is counted in steps, so that a seed gives one result.
const STEPS: usize = 4000;
/// Trying an edit costs a step, and one more for every so many bytes.
const BYTES_PER_STEP: usize = 2048;
const STEPS_PER_INTERPRETER: usize = 8;
/// Only slow programs use this up before the steps. Then the result may differ from run to run.
const MAX_TIME: Duration = Duration::from_secs(30);
/// A larger input would use up the steps on a few edits.
const MAX_BYTES: usize = 1 << 20;
/// How many edits are handed to the workers at once.
const BATCH: usize = 32;

impl Search<'_> {
    /// Climbs from size 1 toward the failure's own, trying many seeds at each size, shortest input
    /// first. It stops one size after the first that fails in the same way.
    pub(super) fn ask_for_smaller(&mut self, best: &mut Failure) -> Result<(), Fault> {
        let top = if self.tester.oracle.has_sizes() {
            best.source.size().unwrap_or(MAX_SIZE)
        } else {
            1
        };
        let sizes = std::iter::successors(Some(1), |&size| {
            (size < top).then(|| top.min(size + 1 + size / 3))
        });
        let mut has_shrunk = false;
        for size in sizes {
            let is_last = has_shrunk;
            if let Some(shorter) = self.shorter_failure(best, size)? {
                (*best, has_shrunk) = (shorter, true);
            }
            if is_last {
                break;
            }
        }
        Ok(())
    }

    fn shorter_failure(&mut self, best: &Failure, size: u32) -> Result<Option<Failure>, Fault> {
        let (tester, oracle, verdict) = (self.tester, self.tester.oracle, best.result.verdict);
        // Big inputs are slow, and so is any run that comes near a limit.
        let seeds = if verdict.is_limit() {
            (60 / size as usize).max(4)
        } else {
            (self.plan.inputs / size as usize).clamp(20, 300)
        };
        let sources: Vec<_> = (0..seeds)
            .map(|index| random_input(oracle, !self.plan.seed, index, size))
            .collect();

        let doing = format!("shrinking, size {size}");
        let progress = Progress::new(
            &format!("{} {doing}", self.tester.built.problem.name),
            sources.len(),
        );
        let (hasher, lengths) = (RandomState::new(), Mutex::new(Vec::new()));
        let fault = self.pool.find_first(sources.len(), |worker, index| {
            match progress.step(tester.make(worker, &sources[index])) {
                Ok(input) => {
                    lengths.lock().expect("a worker panicked").push((
                        input.len(),
                        index,
                        hasher.hash_one(&input),
                    ));
                    None
                }
                Err(fault) => {
                    Some(fault).filter(|fault| !fault.is_archives || fault.error.is::<Overrun>())
                }
            }
        });
        drop(progress);
        if let Some((_, fault)) = fault {
            return Err(fault);
        }
        let (mut candidates, mut seen) = (
            lengths.into_inner().expect("a worker panicked"),
            HashSet::new(),
        );
        candidates.sort_unstable();
        candidates.retain(|&(len, _, hash)| len < best.test.input.len() && seen.insert(hash));
        self.first_failure(
            &doing,
            candidates.len(),
            |index| sources[candidates[index].1].clone(),
            |other| other.verdict == verdict,
        )
        .1
    }

    /// Keeps each edit after which the input is still legal, and still fails in the same way.
    pub(super) fn reduce(&mut self, best: &mut Failure) {
        let (tester, start) = (self.tester, Instant::now());
        let is_quick = matches!(
            best.result.verdict,
            Verdict::WrongAnswer | Verdict::RuntimeError
        ) && !best.result.ran_out_of_time;
        let Some(mut input) = Input::parse(&best.test.input).filter(|_| {
            is_quick && tester.oracle.has_validator() && best.test.input.len() <= MAX_BYTES
        }) else {
            return;
        };
        let progress = Progress::new(&format!("{} reducing", tester.built.problem.name), STEPS);
        let checker = tester.built.problem.settings.checker.as_ref();
        let is_interpreted = tester.oracle.is_interpreted()
            || checker.is_some_and(|checker| Language::of(&checker.path) == Some(Language::Python));
        let cost = |input: &[u8]| {
            input.len() / BYTES_PER_STEP
                + if is_interpreted {
                    STEPS_PER_INTERPRETER
                } else {
                    1
                }
        };
        let (mut steps, mut next, mut has_shrunk) = (0, 0, false);
        let hasher = RandomState::new();
        let mut tried = HashSet::from([hasher.hash_one(&best.test.input)]);
        let mut edits = input.edits();
        while steps < STEPS && start.elapsed() < MAX_TIME && !process::is_interrupted() {
            let new = edits
                .iter()
                .enumerate()
                .skip(next)
                .map(|(at, edit)| (at, input.edited(edit)));
            let batch: Vec<_> = new
                .filter(|(_, bytes)| !tried.contains(&hasher.hash_one(bytes)))
                .take((BATCH / cost(&best.test.input)).max(2))
                .collect();
            if batch.is_empty() {
                if !std::mem::take(&mut has_shrunk) {
                    break;
                }
                next = 0;
                continue;
            }
            let found = self.pool.find_first(batch.len(), |worker, i| {
                match tester.attempt(worker, &best.source, batch[i].1.clone(), Validation::First) {
                    Ok(Attempt::Failed(failure))
                        if failure.result.fails_like(&best.result)
                            && !failure.result.ran_out_of_time
                            && failure.test.answer.is_some() == best.test.answer.is_some() =>
                    {
                        Some(Some(failure))
                    }
                    _ => (start.elapsed() > MAX_TIME).then_some(None),
                }
            });
            for (at, bytes) in &batch[..found.as_ref().map_or(batch.len(), |(i, _)| i + 1)] {
                tried.insert(hasher.hash_one(bytes));
                (steps, next) = (steps + cost(bytes), at + 1);
            }
            progress.set(steps.min(STEPS));
            if let Some((_, Some(failure))) = found {
                *best = Failure {
                    is_reduced: true,
                    ..*failure
                };
                input = Input::parse(&best.test.input).unwrap_or(input);
                // The list has moved up, so what stands in the same place is worth a try too.
                (edits, next, has_shrunk) = (input.edits(), next - 1, true);
            }
        }
    }
}
