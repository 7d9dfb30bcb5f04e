//! Compares a solution with its oracle, and keeps the input that breaks it.

mod attempt;
mod corpus;
mod dictionary;
mod generated;
mod guessed_edits;
mod keep;
mod pass;
mod reduce;
mod round;
mod schedule;
mod search;
mod stored;
mod tally;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use crate::compile::{Build, Builder, Session};
use crate::judge::{BuiltProblem, Excerpt, TestResult};
use crate::model::{Draft, Name, NotRun, ProblemKeys, Status, Test, Verdict};
use crate::oracle::{Allows, Fault, Oracle, Role, Todos, way_to_spec};
use crate::process::{self, Pool};
use crate::scaffold;
use crate::term::{self, Progress};
use crate::workspace::{Problem, Wanted, Workspace};
use attempt::Tester;
use corpus::Corpus;
use keep::{keep, set_aside};
use search::Search;
use tally::Tally;

pub(crate) use keep::{Kept, KeptFailure};
pub(crate) use tally::InputCounts;

/// A generator gets a warning if it repeats each input this often.
const MANY_REPEATS: usize = 10;

/// What decides a run, so that the same options repeat it.
#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub(crate) seed: u64,
    pub(crate) inputs: usize,
    /// A problem that passes and has no cases gets some.
    pub(crate) keeps_cases: bool,
}

pub(crate) struct ProblemResult {
    pub(crate) name: Name,
    pub(crate) counts: InputCounts,
    /// Whose generators and reference solution were used.
    pub(crate) credits: Vec<String>,
    /// The input behind an `ERROR`, and where it was kept.
    pub(crate) fault_input: Option<(Excerpt, String)>,
    /// Of the inputs that got another of many answers, the one that is likeliest to show a bug.
    pub(crate) other_answer: Option<OtherAnswer>,
    /// Whether there are inputs that are meant to be of the full size.
    pub(crate) has_full_size: bool,
    pub(crate) way_to_spec: String,
    /// The inputs of the cases that `--keep` added.
    pub(crate) generated: Vec<String>,
    pub(crate) outcome: Result<Option<KeptFailure>, NotRun>,
}

pub(crate) struct OtherAnswer {
    pub(crate) title: String,
    pub(crate) result: TestResult,
    /// The reference's.
    pub(crate) answer: Excerpt,
}

impl ProblemResult {
    pub(crate) fn verdict(&self) -> Verdict {
        match &self.outcome {
            Ok(None) => Verdict::Accepted,
            Ok(Some(failure)) if !failure.open_rules.is_empty() => Verdict::Error,
            Ok(Some(failure)) => failure.result.verdict,
            Err(not_run) => not_run.verdict(),
        }
    }

    /// `None` if it was passed over.
    pub(crate) fn status(&self) -> Option<Status> {
        self.outcome
            .as_ref()
            .map_or_else(NotRun::status, |_| Some(self.verdict().into()))
    }

    pub(crate) fn failure(&self) -> Option<&KeptFailure> {
        self.outcome.as_ref().ok()?.as_ref()
    }
}

/// `found` hears of the first failure, and of what made its input, before that is made smaller.
pub(crate) fn stress(
    workspace: &Workspace,
    session: &mut Session,
    name: &Name,
    wanted: Wanted,
    options: Options,
    found: impl Fn(&str, &TestResult),
) -> ProblemResult {
    let mut result = ProblemResult {
        name: name.clone(),
        counts: InputCounts::default(),
        credits: Vec::new(),
        fault_input: None,
        other_answer: None,
        has_full_size: false,
        way_to_spec: way_to_spec(workspace, name),
        generated: Vec::new(),
        outcome: Ok(None),
    };
    result.outcome = find_failure(workspace, session, wanted, options, found, &mut result);
    if process::is_interrupted() && result.outcome.is_err() {
        result.outcome = Err(NotRun::Error(format!(
            "interrupted after {} of {} inputs and {}, with no failure so far",
            result.counts.inputs,
            options.inputs,
            term::counted(result.counts.worst_cases, "worst case")
        )));
    }
    result
}

/// Fills in `so_far` as it goes.
fn find_failure(
    workspace: &Workspace,
    Session { pool, builder }: &mut Session,
    wanted: Wanted,
    options: Options,
    found: impl Fn(&str, &TestResult),
    so_far: &mut ProblemResult,
) -> Result<Option<KeptFailure>, NotRun> {
    let name = &so_far.name;
    let mut problem = Problem::load_to_run(workspace, name, wanted)?;
    let wants_cases = options.keeps_cases && problem.cases.names()?.is_empty();
    if wants_cases && workspace.archived(name)?.is_some() {
        // `check` will need the archive's checker, or its way of comparing.
        scaffold::complete(
            workspace,
            Draft::new(name.clone(), ProblemKeys::default(), Vec::new()),
        )?;
        problem = Problem::load(workspace, name)?;
    }
    let todos = match wanted {
        Wanted::ByName => Todos::StayOpen,
        Wanted::WithOthers => Todos::Block,
    };
    let oracle = Oracle::open(builder, &problem, todos)?;
    if oracle.allows() == Allows::Nothing {
        let lacking = format!("no oracle: {}", oracle.lacking());
        return Err(match wanted {
            Wanted::WithOthers => NotRun::Skip(lacking),
            Wanted::ByName => NotRun::Error(lacking),
        });
    }
    let full_bytes = oracle.full_size()?;
    let built = build_all(builder, pool, problem, &oracle)?;
    so_far.has_full_size = oracle.has_full_size();
    so_far.credits = oracle.credits(pool.alone())?;
    if let Some((case, result)) = stored::first_failure(&built, pool) {
        let doubt = oracle.try_reference(pool.alone()).err();
        return Ok(Some(KeptFailure {
            title: case.to_string(),
            result,
            kept: Kept::Known(case),
            made_by: None,
            remarks: Vec::from_iter(doubt.map(|error| format!("{error:#}"))),
            open_rules: Vec::new(),
            could_be_isolated: false,
        }));
    }
    let tester = &Tester {
        built: &built,
        oracle: &oracle,
        warned: Default::default(),
    };
    let tally = Tally {
        reach: oracle.try_reference(pool.alone())?,
        corpus: Corpus::new(built.problem.tests().map(|(_, test)| test)),
        small_passes: (wants_cases && built.problem.cases.names()?.is_empty()).then(Vec::new),
        ..Tally::default()
    };
    let mut search = Search {
        pool,
        tester,
        options,
        full_bytes,
        dictionary: dictionary::of(
            oracle
                .reference_code()
                .iter()
                .chain([&built.problem.source.bytes]),
        ),
        tally,
    };
    let searched = search.run();
    so_far.counts = search.tally.counts.clone();
    let mut failure = match searched {
        Ok(Some(failure)) => failure,
        Ok(None) => {
            let Tally {
                other_answer,
                small_passes,
                ..
            } = search.tally;
            so_far.other_answer = other_answer.map(|pass| OtherAnswer {
                title: format!("`{}`", pass.reply.source),
                answer: Excerpt::start_of(&pass.reply.test.answer.unwrap_or_default()),
                result: pass.result,
            });
            pass::ensure_evidence(&built.problem, &oracle, &so_far.counts)?;
            if let Some(passes) = small_passes {
                so_far.generated = generated::keep(workspace, tester, pool.alone(), passes)?;
            }
            return Ok(None);
        }
        Err(Fault { error, input, .. }) => {
            if let Some(input) = input.filter(|_| !process::is_interrupted()) {
                let start = Excerpt::start_of(&input);
                let path = set_aside(workspace, name, &Test::unanswered(input));
                so_far.fault_input = path.ok().map(|path| (start, path));
            }
            return Err(error.into());
        }
    };

    found(
        &format!("{name} `{}`", failure.reply.source),
        &failure.result,
    );
    search.shrink(&mut failure);
    Ok(Some(keep(pool.alone(), tester, failure)?))
}

/// Builds the solution and the oracle's programs side by side.
fn build_all<'a>(
    builder: &'a Builder,
    pool: &mut Pool,
    problem: Problem,
    oracle: &Oracle,
) -> Result<BuiltProblem<'a>, NotRun> {
    let build = |worker: &mut _| {
        let judging = oracle.judging();
        BuiltProblem::build(builder, worker, problem.clone(), judging, Build::Checked)
    };
    let helpers = oracle.helpers(&[Role::Generator, Role::Validator, Role::WorstCase]);
    let progress = Progress::new(&format!("{} building", problem.name), helpers.len() + 2);
    let fault = pool.find_first(helpers.len() + 2, |worker, job| {
        progress.step(match job {
            0 => oracle.credits(worker).err().map(NotRun::from),
            1 => build(worker).err(),
            _ => builder
                .prepare(worker, helpers[job - 2])
                .err()
                .map(NotRun::from),
        })
    });
    // The second build comes from the cache.
    fault.map_or_else(|| build(pool.alone()), |(_, not_run)| Err(not_run))
}

/// The same in every run, so that a seed gives one result.
fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

fn hash_of_tokens(text: &[u8]) -> u64 {
    let tokens = text
        .split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty());
    tokens.fold(0, |before, token| hash((before, token)))
}
