//! Makes a failing input small: first by asking the generators for smaller ones, then by editing
//! it.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::attempt::{Attempt, Failure};
use super::guessed_edits::{Edit, Input};
use super::round::Round;
use super::schedule::{MAX_SIZE, random_input};
use super::search::Search;
use super::{MANY_REPEATS, hash};
use crate::compile::Helper;
use crate::model::Verdict;
use crate::oracle::{Candidate, Cause, Fault, Legality, Role, Trust, Validation};
use crate::process;
use crate::spec::{self, Spec};
use crate::term::{self, Progress};

/// The editing's budget, worth about 10 s. It is counted in steps, so that a seed gives one result.
const STEPS: usize = 4000;
const STEPS_PER_INTERPRETER: usize = 8;
/// Only slow programs use this up before the steps. Then the result may differ from run to run.
const MAX_TIME: Duration = Duration::from_secs(30);
/// An input that is too long to read stays as it is, once so many steps have not cut a tenth of it.
const STEPS_WITHOUT_GAIN: usize = 1500;
const UNREADABLE_BYTES: usize = 4096;
/// How many edits are handed to the workers at once.
const BATCH: usize = 32;

/// The ways to make one input smaller.
enum Edits<'a> {
    BySpec(spec::Reductions<'a>),
    Guessed(Input, Vec<Edit>),
}

impl<'a> Edits<'a> {
    /// `None` for an input that would use up the steps on a few edits.
    fn of(spec: Option<&'a Spec>, input: &[u8]) -> Option<Self> {
        let mib = input.len().div_ceil(1 << 20);
        let by_spec = spec
            .filter(|_| mib <= 8)
            .and_then(|spec| spec.reductions(input));
        by_spec.map(Self::BySpec).or_else(|| {
            let input = (mib <= 1).then(|| Input::parse(input))??;
            let edits = input.edits();
            Some(Self::Guessed(input, edits))
        })
    }

    /// Trying an edit costs a step, and one more for every so many bytes. Most guesses are illegal,
    /// and a validator is slow to say so.
    fn bytes_per_step(&self) -> usize {
        match self {
            Self::BySpec(_) => 16 * 1024,
            Self::Guessed(..) => 2048,
        }
    }

    fn legality(&self) -> Legality {
        match self {
            Self::BySpec(_) => Legality::FitsSpec,
            Self::Guessed(..) => Legality::Unchecked,
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::BySpec(edits) => edits.len(),
            Self::Guessed(_, edits) => edits.len(),
        }
    }

    fn edited(&self, index: usize) -> Option<Vec<u8>> {
        match self {
            Self::BySpec(edits) => edits.reduced(index),
            Self::Guessed(input, edits) => Some(input.edited(&edits[index])),
        }
    }
}

impl Search<'_> {
    pub(super) fn shrink(&mut self, failure: &mut Failure) {
        let (counts, spec) = (&self.tally.counts, self.tester.oracle.spec());
        let has_one_input = counts.distinct_inputs == 1 && counts.inputs >= MANY_REPEATS;
        let fits_spec = || spec.is_some_and(|spec| spec.read(&failure.reply.test.input).is_ok());
        // A spec's edits get further than a generator does, with far fewer runs.
        if !(has_one_input || failure.can_be_edited() && fits_spec())
            && let Err(Fault { error, .. }) = self.ask_for_smaller(failure)
            && !process::is_interrupted()
        {
            let name = &self.tester.built.problem.name;
            term::warn(&format!(
                "{name}: the search for a smaller input stopped: {error:#}"
            ));
        }
        self.reduce(failure);
    }

    /// Climbs from size 1 toward the failure's own, trying many seeds at each size, shortest input
    /// first. It stops one size after the first that fails in the same way.
    fn ask_for_smaller(&mut self, best: &mut Failure) -> Result<(), Fault> {
        let source = &best.reply.source;
        let top = match random_input(self.tester.oracle, 0, 0, 1).map(|source| source.size) {
            None => return Ok(()),
            // Every size has passed, so this would gain nothing.
            Some(_) if source.role() == Role::WorstCase && source.is_spec() => {
                return Ok(());
            }
            Some(None) => 1,
            Some(Some(_)) => source.size.unwrap_or(MAX_SIZE),
        };
        let sizes = std::iter::successors(Some(1), |&size| {
            (size < top).then(|| top.min(size + 1 + size / 3))
        });
        let mut has_shrunk = false;
        for size in sizes {
            let is_last = has_shrunk;
            if let Some(shorter) = self.shorter_failure(best, size)? {
                *best = shorter;
                has_shrunk = true;
            }
            if is_last {
                break;
            }
        }
        Ok(())
    }

    fn shorter_failure(&mut self, best: &Failure, size: u32) -> Result<Option<Failure>, Fault> {
        let oracle = self.tester.oracle;
        let verdict = best.result.verdict;
        // Big inputs are slow, and so is any run that comes near a limit.
        let seeds = if verdict.is_limit() {
            (60 / size as usize).max(4)
        } else {
            (self.options.inputs / size as usize).clamp(20, 300)
        };
        let seed = !self.options.seed;
        let sources =
            Vec::from_iter((0..seeds).filter_map(|index| random_input(oracle, seed, index, size)));

        let doing = format!("shrinking, size {size}");
        let name = &self.tester.built.problem.name;
        let progress = Progress::new(&format!("{name} {doing}"), seeds);
        let lengths = Mutex::new(Vec::new());
        let fault = self.pool.find_first(sources.len(), |worker, index| {
            let made = progress.step(oracle.make(worker, &sources[index]));
            let noted = made.map(|input| {
                let note = (input.bytes.len(), index, hash(input.bytes));
                lengths.lock().expect("a worker panicked").push(note)
            });
            noted
                .err()
                .filter(|fault| fault.trust == Trust::Full || fault.cause == Cause::Overrun)
        });
        drop(progress);
        if let Some((_, fault)) = fault {
            return Err(fault);
        }
        let mut shorter = lengths.into_inner().expect("a worker panicked");
        shorter.sort_unstable();
        let mut seen = HashSet::new();
        shorter.retain(|&(len, _, hash)| len < best.reply.test.input.len() && seen.insert(hash));
        let make = |worker: &mut _, rank: usize, _: &_| {
            Some(oracle.make(worker, &sources[shorter[rank].1]))
        };
        let parts = (&mut *self.pool, self.tester, &mut self.tally);
        Round::default().first_failure(parts, &doing, shorter.len(), make, |other| {
            other.verdict == verdict
        })
    }

    /// Keeps each edit after which the input is still legal, and still fails in the same way.
    fn reduce(&mut self, best: &mut Failure) {
        let tester = self.tester;
        let start = Instant::now();
        let spec = tester.oracle.spec();
        let Some(mut edits) = best
            .can_be_edited()
            .then(|| Edits::of(spec, &best.reply.test.input))
            .flatten()
        else {
            return;
        };
        let progress = Progress::new(&format!("{} reducing", tester.built.problem.name), STEPS);
        let checker = tester.built.judging.checker.as_ref().map(Helper::from);
        let helpers = tester.oracle.helpers(&[Role::Reference, Role::Validator]);
        let mut helpers = helpers.into_iter().chain(&checker);
        let least_cost = match helpers.any(Helper::is_interpreted) {
            true => STEPS_PER_INTERPRETER,
            false => 1,
        };
        let bytes_per_step = edits.bytes_per_step();
        let cost = |input: &[u8]| least_cost + input.len() / bytes_per_step;
        let mut tried = HashSet::from([hash(&best.reply.test.input)]);
        let mut steps = 0;
        let mut next = 0;
        let mut has_shrunk = false;
        // The steps so far, and the input's length, when it last became much shorter.
        let mut last_gain = (0, best.reply.test.input.len());
        while steps < STEPS && start.elapsed() < MAX_TIME && !process::is_interrupted() {
            let batch: Vec<_> = (next..edits.len())
                .take_while(|_| start.elapsed() < MAX_TIME)
                .filter_map(|at| Some((at, edits.edited(at)?)))
                .filter(|(_, bytes)| !tried.contains(&hash(bytes)))
                .take((BATCH / cost(&best.reply.test.input)).max(2))
                .collect();
            if batch.is_empty() {
                if !std::mem::take(&mut has_shrunk) {
                    break;
                }
                next = 0;
                continue;
            }
            let found = self.pool.find_first(batch.len(), |worker, i| {
                let edited = Candidate {
                    source: best.reply.source.clone(),
                    bytes: batch[i].1.clone(),
                    legality: edits.legality(),
                };
                match tester.attempt(worker, edited, Validation::First, &self.tally.reach) {
                    Ok(Attempt::Failed(failure)) if failure.is_like(best) => Some(Some(failure)),
                    _ => (start.elapsed() > MAX_TIME).then_some(None),
                }
            });
            for (at, bytes) in &batch[..found.as_ref().map_or(batch.len(), |(i, _)| i + 1)] {
                tried.insert(hash(bytes));
                steps += cost(bytes);
                next = at + 1;
            }
            progress.set(steps.min(STEPS));
            let bytes = best.reply.test.input.len();
            if bytes <= last_gain.1 - last_gain.1 / 10 {
                last_gain = (steps, bytes);
            } else if bytes > UNREADABLE_BYTES && steps > last_gain.0 + STEPS_WITHOUT_GAIN {
                break;
            }
            if let Some((_, Some(failure))) = found {
                *best = *failure;
                best.is_reduced = true;
                edits = Edits::of(spec, &best.reply.test.input).unwrap_or(edits);
                // The list has moved up, so what stands in the same place is worth a try too.
                next -= 1;
                has_shrunk = true;
            }
        }
    }
}

impl Failure {
    /// A run that meets a limit is too slow to try again and again.
    pub(super) fn could_be_cut(&self) -> bool {
        let is_quick = [Verdict::WrongAnswer, Verdict::RuntimeError].contains(&self.result.verdict);
        is_quick && !self.result.ran_out_of_time
    }

    fn can_be_edited(&self) -> bool {
        self.could_be_cut() && self.reply.legality == Legality::Legal
    }

    fn is_like(&self, other: &Self) -> bool {
        self.can_be_edited()
            && self.result.fails_like(&other.result)
            && self.reply.has_answer() == other.reply.has_answer()
    }
}
