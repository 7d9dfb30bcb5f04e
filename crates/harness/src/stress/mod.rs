//! Hunts for an input that breaks a solution, and makes it small.
//!
//! Every choice follows from the seed, and of several failures the earliest counts. So a run
//! gives the same result on any number of cores.

mod keep;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;

use crate::oracle::{Oracle, Recipe};
use crate::process::{Worker, is_interrupted};
use crate::report::{self, Progress};
use crate::session::Session;
use crate::trial::{Detail, Rig, Test, Trial};
use crate::verdict::Verdict;

pub(crate) use keep::{Kept, keep};

const MAX_SIZE: u32 = 100;

/// An input on which the solution failed.
pub(crate) struct Finding {
    pub(crate) recipe: Recipe,
    pub(crate) test: Test,
    pub(crate) trial: Trial,
}

/// How far a hunt got.
#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) inputs: usize,
    pub(crate) worst_cases: usize,
    /// Inputs that the oracle would not solve, so that only the limits judged them.
    pub(crate) unanswered: usize,
}

pub(crate) struct Hunt<'a> {
    pub(crate) session: &'a mut Session,
    pub(crate) rig: &'a Rig,
    pub(crate) oracle: &'a Oracle,
    pub(crate) seed: u64,
}

impl Hunt<'_> {
    /// Tries `inputs` random inputs and then the worst cases, until one fails.
    pub(crate) fn run(&mut self, inputs: usize, tally: &mut Tally) -> Result<Option<Finding>> {
        let seed = self.seed;
        let recipe = |index: usize| {
            // The square keeps a third of the inputs at size 10 or less, where bugs are readable.
            let share = index as f64 / (inputs - 1).max(1) as f64;
            random(
                seed,
                index,
                1 + (share * share * f64::from(MAX_SIZE - 1)) as u32,
            )
        };
        let found =
            match self.first_failure("inputs", inputs, recipe, Verdict::is_failure, tally)? {
                None => self.worst_cases(tally)?,
                found => found,
            };
        found.map(|found| self.shrink(found)).transpose()
    }

    /// The earliest of `count` recipes whose verdict is `wanted`.
    fn first_failure(
        &mut self,
        doing: &str,
        count: usize,
        recipe: impl Fn(usize) -> Recipe + Sync,
        wanted: impl Fn(Verdict) -> bool + Sync,
        tally: &mut Tally,
    ) -> Result<Option<Finding>> {
        let (rig, oracle) = (self.rig, self.oracle);
        let Session { pool, builder } = self.session;
        let progress = Progress::new(&format!("{} {doing}", rig.problem.name), count);
        let is_hit = |trial: &Trial| wanted(trial.verdict) || trial.verdict == Verdict::Error;
        let mut start = 0;
        loop {
            let unanswered = AtomicUsize::new(0);
            let attempt = |worker: &mut Worker, recipe: Recipe| -> Result<Option<Finding>> {
                let test = oracle.test(worker, &recipe)?;
                let trial = progress.step(rig.judge(worker, &test, Detail::Screen));
                unanswered.fetch_add(usize::from(!rig.judges_output(&test)), Relaxed);
                Ok(is_hit(&trial).then_some(Finding {
                    recipe,
                    test,
                    trial,
                }))
            };
            let found = pool.find_first(count - start, |worker, i| {
                attempt(worker, recipe(start + i)).transpose()
            });
            tally.unanswered += unanswered.into_inner();
            let Some((offset, found)) = found else {
                tally.inputs = count;
                return Ok(None);
            };
            start += offset;
            tally.inputs = start;
            let mut found = found?;
            if found.trial.verdict == Verdict::TimeLimit {
                found.trial = rig.confirm(builder, pool.alone(), &found.test, Detail::Screen);
                warn_of_close_call(rig, &found);
            }
            let found = blame_solution(found)?;
            start += 1;
            tally.inputs = start;
            if is_hit(&found.trial) {
                return Ok(Some(found));
            }
        }
    }

    /// Runs each worst case with the site's flags, and with nothing else running.
    fn worst_cases(&mut self, tally: &mut Tally) -> Result<Option<Finding>> {
        let (rig, Session { pool, builder }) = (self.rig, &mut *self.session);
        let worker = pool.alone();
        let names = self.oracle.worst(worker)?;
        let progress = Progress::new(&format!("{} worst cases", rig.problem.name), names.len());
        for recipe in names.into_iter().map(Recipe::Worst) {
            let test = self.oracle.test(worker, &recipe)?;
            let trial = progress.step(rig.judge_as_site(builder, worker, &test, Detail::Screen));
            let found = blame_solution(Finding {
                recipe,
                test,
                trial,
            })?;
            tally.worst_cases += 1;
            tally.unanswered += usize::from(!rig.judges_output(&found.test));
            if found.trial.verdict.is_failure() {
                return Ok(Some(found));
            }
            warn_of_close_call(rig, &found);
        }
        Ok(None)
    }

    /// Climbs from size 1 toward the finding's own, trying many seeds at each size, shortest input
    /// first. It stops one size after the first that fails in the same way.
    fn shrink(&mut self, mut best: Finding) -> Result<Finding> {
        let top = match best.recipe {
            Recipe::Random { size, .. } => size,
            Recipe::Worst(_) => MAX_SIZE,
        };
        let sizes = std::iter::successors(Some(1), |&size| {
            (size < top).then(|| top.min(size + 1 + size / 3))
        });
        let mut has_shrunk = false;
        for size in sizes {
            match self.shorter_failure(&best, size) {
                Err(_) if is_interrupted() => break,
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

    fn shorter_failure(&mut self, best: &Finding, size: u32) -> Result<Option<Finding>> {
        let verdict = best.trial.verdict;
        // Big inputs are slow, and so is any run that comes near a limit.
        let seeds = if verdict.is_limit() {
            (60 / size).max(4)
        } else {
            (1000 / size).clamp(20, 300)
        };
        let recipes: Vec<_> = (0..seeds as usize)
            .map(|index| random(!self.seed, index, size))
            .collect();

        let doing = format!("shrinking, size {size}");
        let progress = Progress::new(&format!("{} {doing}", self.rig.problem.name), recipes.len());
        let hasher = RandomState::new();
        let measured = self.session.pool.map(&recipes, |worker, recipe| {
            let input = progress.step(self.oracle.make(worker, recipe))?;
            Ok((input.len(), hasher.hash_one(&input), recipe.clone()))
        });
        drop(progress);
        let mut candidates: Vec<_> = measured.into_iter().collect::<Result<_>>()?;
        let mut seen = HashSet::new();
        candidates.retain(|&(len, hash, _)| len < best.test.input.len() && seen.insert(hash));
        candidates.sort_by_key(|&(len, ..)| len);
        let recipe = |index: usize| candidates[index].2.clone();
        self.first_failure(
            &doing,
            candidates.len(),
            recipe,
            |other| other == verdict,
            &mut Tally::default(),
        )
    }
}

/// A recipe whose seed fits any language's `int`. The mixing is SplitMix64's, spelled out so that
/// a seed means the same in every build of `judge`.
fn random(seed: u64, index: usize, size: u32) -> Recipe {
    let mix = |x: u64| {
        let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ x >> 31
    };
    let mixed = mix(mix(mix(seed) ^ index as u64) ^ u64::from(size));
    Recipe::Random {
        seed: (mixed >> 33) as u32,
        size,
    }
}

/// A trial that ended in `ERROR` says nothing about the solution, so it is no finding.
fn blame_solution(found: Finding) -> Result<Finding> {
    let message = found.trial.message.as_deref().unwrap_or_default();
    anyhow::ensure!(
        found.trial.verdict != Verdict::Error,
        "on the input of the oracle's `{}`: {message}",
        found.recipe
    );
    Ok(found)
}

fn warn_of_close_call(rig: &Rig, found: &Finding) {
    let subject = format!("{} `{}`", rig.problem.name, found.recipe);
    report::check::warn_of_close_call(&subject, &found.trial, rig.limits);
}
