//! Searches for an input that breaks a solution, and makes it small.
//!
//! Every choice follows from the seed, and of several failures the earliest counts. So a run
//! gives the same result on any number of cores.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;

use crate::compile::Session;
use crate::judge::{BuiltProblem, Detail, TestResult};
use crate::model::{Test, Verdict};
use crate::oracle::{InputSource, Oracle};
use crate::process::{self, Worker};
use crate::term::{self, Progress};

const MAX_SIZE: u32 = 100;

/// An input on which the solution failed.
pub(super) struct Failure {
    pub(crate) source: InputSource,
    pub(crate) test: Test,
    pub(crate) result: TestResult,
}

/// How far a search got.
#[derive(Default)]
pub(crate) struct InputCounts {
    pub(crate) inputs: usize,
    pub(crate) worst_cases: usize,
    /// Inputs that the oracle would not solve, so that only the limits judged them.
    pub(crate) unanswered: usize,
}

pub(super) struct Search<'a> {
    pub(crate) session: &'a mut Session,
    pub(crate) built: &'a BuiltProblem,
    pub(crate) oracle: &'a Oracle,
    pub(crate) seed: u64,
}

impl Search<'_> {
    /// Tries `inputs` random inputs and then the worst cases, until one fails.
    pub(crate) fn run(
        &mut self,
        inputs: usize,
        counts: &mut InputCounts,
    ) -> Result<Option<Failure>> {
        let seed = self.seed;
        let source = |index: usize| {
            // The square keeps a third of the inputs at size 10 or less, where bugs are readable.
            let share = index as f64 / (inputs - 1).max(1) as f64;
            random(
                seed,
                index,
                1 + (share * share * f64::from(MAX_SIZE - 1)) as u32,
            )
        };
        let found =
            match self.first_failure("inputs", inputs, source, Verdict::is_failure, counts)? {
                None => self.worst_cases(counts)?,
                found => found,
            };
        found.map(|found| self.shrink(found)).transpose()
    }

    /// The earliest of `count` sources whose verdict is `wanted`.
    fn first_failure(
        &mut self,
        doing: &str,
        count: usize,
        source: impl Fn(usize) -> InputSource + Sync,
        wanted: impl Fn(Verdict) -> bool + Sync,
        counts: &mut InputCounts,
    ) -> Result<Option<Failure>> {
        let (built, oracle) = (self.built, self.oracle);
        let Session { pool, builder } = self.session;
        let progress = Progress::new(&format!("{} {doing}", built.problem.name), count);
        let is_hit =
            |result: &TestResult| wanted(result.verdict) || result.verdict == Verdict::Error;
        let mut start = 0;
        loop {
            let unanswered = AtomicUsize::new(0);
            let attempt = |worker: &mut Worker, source: InputSource| -> Result<Option<Failure>> {
                let test = oracle.test(worker, &source)?;
                let result = progress.step(built.judge(worker, &test, Detail::Screen));
                unanswered.fetch_add(usize::from(!built.judges_output(&test)), Relaxed);
                Ok(is_hit(&result).then_some(Failure {
                    source,
                    test,
                    result,
                }))
            };
            let found = pool.find_first(count - start, |worker, i| {
                attempt(worker, source(start + i)).transpose()
            });
            counts.unanswered += unanswered.into_inner();
            let Some((offset, found)) = found else {
                counts.inputs = count;
                return Ok(None);
            };
            start += offset;
            counts.inputs = start;
            let mut found = found?;
            if found.result.verdict == Verdict::TimeLimit {
                found.result = built.confirm(builder, pool.alone(), &found.test, Detail::Screen);
                warn_of_close_call(built, &found);
            }
            let found = blame_solution(found)?;
            start += 1;
            counts.inputs = start;
            if is_hit(&found.result) {
                return Ok(Some(found));
            }
        }
    }

    /// Runs each worst case with the site's flags, and with nothing else running.
    fn worst_cases(&mut self, counts: &mut InputCounts) -> Result<Option<Failure>> {
        let (built, Session { pool, builder }) = (self.built, &mut *self.session);
        let worker = pool.alone();
        let names = self.oracle.worst(worker)?;
        let progress = Progress::new(&format!("{} worst cases", built.problem.name), names.len());
        for source in names.into_iter().map(InputSource::Worst) {
            let test = self.oracle.test(worker, &source)?;
            let result = progress.step(built.judge_as_site(builder, worker, &test, Detail::Screen));
            let found = blame_solution(Failure {
                source,
                test,
                result,
            })?;
            counts.worst_cases += 1;
            counts.unanswered += usize::from(!built.judges_output(&found.test));
            if found.result.verdict.is_failure() {
                return Ok(Some(found));
            }
            warn_of_close_call(built, &found);
        }
        Ok(None)
    }

    /// Climbs from size 1 toward the failure's own, trying many seeds at each size, shortest input
    /// first. It stops one size after the first that fails in the same way.
    fn shrink(&mut self, mut best: Failure) -> Result<Failure> {
        let top = match best.source {
            InputSource::Random { size, .. } => size,
            InputSource::Worst(_) => MAX_SIZE,
        };
        let sizes = std::iter::successors(Some(1), |&size| {
            (size < top).then(|| top.min(size + 1 + size / 3))
        });
        let mut has_shrunk = false;
        for size in sizes {
            match self.shorter_failure(&best, size) {
                Err(_) if process::is_interrupted() => break,
                Err(error) => return Err(error),
                Ok(shorter) => {
                    let is_last = has_shrunk;
                    has_shrunk |= shorter.is_some();
                    best = shorter.unwrap_or(best);
                    if is_last {
                        break;
                    }
                }
            }
        }
        Ok(best)
    }

    fn shorter_failure(&mut self, best: &Failure, size: u32) -> Result<Option<Failure>> {
        let verdict = best.result.verdict;
        // Big inputs are slow, and so is any run that comes near a limit.
        let seeds = if verdict.is_limit() {
            (60 / size).max(4)
        } else {
            (1000 / size).clamp(20, 300)
        };
        let sources: Vec<_> = (0..seeds as usize)
            .map(|index| random(!self.seed, index, size))
            .collect();

        let doing = format!("shrinking, size {size}");
        let progress = Progress::new(
            &format!("{} {doing}", self.built.problem.name),
            sources.len(),
        );
        let hasher = RandomState::new();
        let measured = self.session.pool.map(&sources, |worker, source| {
            let input = progress.step(self.oracle.make(worker, source))?;
            Ok((input.len(), hasher.hash_one(&input), source.clone()))
        });
        drop(progress);
        let mut candidates: Vec<_> = measured.into_iter().collect::<Result<_>>()?;
        let mut seen = HashSet::new();
        candidates.retain(|&(len, hash, _)| len < best.test.input.len() && seen.insert(hash));
        candidates.sort_by_key(|&(len, ..)| len);
        let source = |index: usize| candidates[index].2.clone();
        self.first_failure(
            &doing,
            candidates.len(),
            source,
            |other| other == verdict,
            &mut InputCounts::default(),
        )
    }
}

/// A source whose seed fits any language's `int`. The mixing is SplitMix64's, spelled out so that
/// a seed means the same in every build of `judge`.
fn random(seed: u64, index: usize, size: u32) -> InputSource {
    let mix = |x: u64| {
        let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ x >> 31
    };
    let mixed = mix(mix(mix(seed) ^ index as u64) ^ u64::from(size));
    InputSource::Random {
        seed: (mixed >> 33) as u32,
        size,
    }
}

/// A run that ended in `ERROR` says nothing about the solution, so it is no failure of it.
fn blame_solution(found: Failure) -> Result<Failure> {
    let message = found.result.message.as_deref().unwrap_or_default();
    anyhow::ensure!(
        found.result.verdict != Verdict::Error,
        "on the input of the oracle's `{}`: {message}",
        found.source
    );
    Ok(found)
}

fn warn_of_close_call(built: &BuiltProblem, found: &Failure) {
    let subject = format!("{} `{}`", built.problem.name, found.source);
    for warning in found.result.warnings(built.limits) {
        term::warn(&format!("{subject} {warning}"));
    }
}
