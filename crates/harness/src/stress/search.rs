//! Searches for an input that breaks a solution: fixed inputs, random ones, mutants, the shapes of a
//! spec's worst cases at growing sizes, and then the worst cases.

use anyhow::anyhow;

use super::Options;
use super::attempt::{Failure, Output, Tester};
use super::round::{Made, Round};
use super::schedule::{self, random_input};
use super::tally::Tally;
use crate::oracle::{Allows, Fault, InputSource, Reply, Response, Scale};
use crate::process::{Pool, Worker};
use crate::spec::Dictionary;

/// The counts at which the shapes are tried. Past the last, the full size is near.
const CAPS: [u32; 9] = [3, 10, 30, 100, 300, 1000, 2000, 5000, 20_000];
/// Mutants for each random input. With more, a pass would take over half as long again.
const MUTANTS: f64 = 0.375;
/// `--keep` chooses its cases from at least so many random inputs.
const CHOICE: usize = 30;
/// Shares of the inputs.
const MOST: f64 = 0.5;
const ALL_BUT_A_FEW: f64 = 0.999;
/// A pass needs the reference to accept one in so many of the inputs that it is asked about.
const ACCEPT_EVERY: usize = 50;
/// A pass needs an answer to one in so many of the distinct random inputs.
const ANSWER_EVERY: usize = 10;

pub(super) struct Search<'a> {
    pub(super) pool: &'a mut Pool,
    pub(super) tester: &'a Tester<'a>,
    pub(super) options: Options,
    /// The length of a spec's first shape at the full size.
    pub(super) full_bytes: usize,
    pub(super) dictionary: Dictionary,
    pub(super) tally: Tally,
}

type Found = Result<Option<Failure>, Fault>;

impl Search<'_> {
    pub(super) fn run(&mut self) -> Found {
        let oracle = self.tester.oracle;
        let Options { seed, inputs, .. } = self.options;
        let mut round = Round::default();
        let mut found = self.try_all("fixed inputs", &mut round, &oracle.fixed_inputs());
        self.tally.counts.fixed_inputs = round.tried;

        let mutants = (MUTANTS * inputs as f64) as usize;
        // An input that is close to a sample is the likeliest to keep an open rule.
        if matches!(found, Ok(None)) && oracle.has_open_rules() {
            found = self.mutants(mutants);
        }
        let has_generator = random_input(oracle, seed, 0, 1).is_some();
        if matches!(found, Ok(None)) && has_generator {
            round = Round::default();
            let draw = |worker: &mut _, index, tally: &Tally| {
                schedule::draw(oracle, worker, &tally.reach, seed, (index, inputs))
            };
            found = self.try_made("inputs", &mut round, inputs, draw);
            self.tally.counts.inputs = round.tried;
            self.tally.counts.distinct_inputs = round.distinct();
        }
        if let Some(failure) = found? {
            return Ok(Some(failure));
        }
        if !oracle.has_open_rules() || self.tally.counts.ran() == 0 {
            // A spec may well allow far more than a validator does.
            round.ensure_usable(oracle.spec().map_or(MOST, |_| ALL_BUT_A_FEW))?;
        }
        let useful =
            [Output::Right, Output::Other, Output::Unanswered].map(|output| round.count(output));
        if let Some(failure) =
            self.mutants(mutants.max(inputs.saturating_sub(useful.iter().sum())))?
        {
            return Ok(Some(failure));
        }
        let too_few_answers = self.too_many_refusals().or(self.too_few_answers(&round));
        if self.tally.small_passes.is_some() && inputs < CHOICE {
            let sources =
                (1..=CHOICE).filter_map(|size| random_input(oracle, seed, size, size as u32));
            let counts = self.tally.counts.clone();
            let found = self.try_all("cases", &mut Round::default(), &Vec::from_iter(sources));
            self.tally.counts = counts;
            if let Some(failure) = found? {
                return Ok(Some(failure));
            }
        }
        let found = match self.shapes()? {
            None => self.worst_cases()?,
            found => found,
        };
        too_few_answers
            .filter(|_| found.is_none())
            .map_or(Ok(found), Err)
    }

    /// Edits of the corpus, which grows with those that pass.
    fn mutants(&mut self, count: usize) -> Found {
        let (oracle, dictionary, mut round) =
            (self.tester.oracle, &self.dictionary, Round::default());
        let Some(spec) = oracle.spec() else {
            return Ok(None);
        };
        let (seed, before) = (self.options.seed, self.tally.counts.inputs);
        let make = |_: &mut _, index, tally: &Tally| {
            let rng = &mut schedule::rng(seed, before + index);
            let mutant = tally.corpus.mutant(spec, dictionary, rng, &tally.reach)?;
            oracle.mutant(mutant).map(Ok)
        };
        let parts = (&mut *self.pool, self.tester, &mut self.tally);
        let found = round.first_failure(parts, "mutants", count, make, |_| true);
        self.tally.counts.mutants += round.distinct();
        found
    }

    fn too_many_refusals(&mut self) -> Option<Fault> {
        let Tally {
            refused, accepted, ..
        } = self.tally;
        let mut fault = self
            .tally
            .refusal
            .take_if(|_| accepted * ACCEPT_EVERY < accepted + refused)?;
        fault.error = fault.error.context(format!(
            "the reference refused {refused} of {} inputs; correct it, or put its rule into the spec or a generator",
            accepted + refused
        ));
        Some(fault)
    }

    /// A comparison that hardly happened is no pass. Nor is one that timeouts have kept below the size
    /// of every stored case.
    fn too_few_answers(&self, round: &Round) -> Option<Fault> {
        let Reply {
            source,
            test,
            response,
            ..
        } = self.tally.given_up.as_ref()?;
        let answered = round.count(Output::Right) + round.count(Output::Other);
        let all = answered + round.count(Output::Unanswered);
        let stored = self
            .tester
            .built
            .problem
            .tests()
            .map(|(_, test)| Scale::of(&test.input));
        let mut stored = stored
            .filter(|&scale| self.tally.reach.has_answered(scale))
            .peekable();
        let is_below_stored =
            stored.peek().is_some() && stored.all(|scale| !self.tally.reach.is_worth_asking(scale));
        let how = match response {
            Response::TimedOut => "timed out",
            _ => "gave up",
        };
        let error = anyhow!(
            "the reference answered only {answered} of {all} distinct inputs, and {how} on one as small as this; correct it, or let it handle more"
        );
        (answered * ANSWER_EVERY < all || is_below_stored)
            .then(|| Fault::from(error).on_input(source, &test.input))
    }

    /// Tries ever larger shapes, for as long as they grow and the reference keeps up.
    fn shapes(&mut self) -> Found {
        let oracle = self.tester.oracle;
        for cap in CAPS
            .into_iter()
            .filter(|_| oracle.allows() == Allows::Comparing)
        {
            let (shapes, mut round) = (oracle.shapes(self.options.seed, cap), Round::default());
            let found = self.try_all(&format!("shapes up to {cap}"), &mut round, &shapes)?;
            let answered = round.count(Output::Right) + round.count(Output::Other);
            let is_too_hard = answered == 0 && round.count(Output::Unanswered) > 0;
            if found.is_some() || is_too_hard || round.first_bytes >= Some(self.full_bytes) {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Runs each worst case with nothing else running.
    fn worst_cases(&mut self) -> Found {
        let sources = self.tester.oracle.worst_cases(self.pool.alone())?;
        let mut sources = sources.into_iter().peekable();
        while let Some(source) = sources.next() {
            let mut round = Round::default();
            let passed_over = self.tally.counts.passed_over;
            let found = self.try_all(&source.to_string(), &mut round, &[source]);
            let counts = &mut self.tally.counts;
            counts.worst_cases += round.tried.saturating_sub(counts.passed_over - passed_over);
            match round.last_fault {
                Some(fault) if sources.peek().is_none() && counts.ran() == 0 => return Err(fault),
                Some(fault) => fault.pass_over_worst_case(&self.tester.built.problem.name),
                None if matches!(found, Ok(None)) => {}
                None => return found,
            }
        }
        Ok(None)
    }

    fn try_all(&mut self, doing: &str, round: &mut Round, sources: &[InputSource]) -> Found {
        let oracle = self.tester.oracle;
        self.try_made(doing, round, sources.len(), |worker, index, _| {
            Some(oracle.make(worker, &sources[index]))
        })
    }

    fn try_made(
        &mut self,
        doing: &str,
        round: &mut Round,
        count: usize,
        make: impl Fn(&mut Worker, usize, &Tally) -> Made + Sync,
    ) -> Found {
        round.first_failure(
            (self.pool, self.tester, &mut self.tally),
            doing,
            count,
            make,
            |_| true,
        )
    }
}
