//! Times a solution beside the read floor, and beside a rival if there is one.

use std::time::{Duration, Instant};

use crate::compile::{Build, Session, Solution};
use crate::judge::{BuiltProblem, Detail, TestResult};
use crate::model::{Name, NotRun, Source, Status, Test, Verdict};
use crate::oracle::{Oracle, Reach, Todos, Trust, Validation, way_to_spec};
use crate::process::{Limits, Usage, Worker};
use crate::term::{self, Progress};
use crate::workspace::{Problem, Wanted, Workspace};

/// The least that any solution must do.
const FLOOR: &str = "\
use std::io::Read;
fn main() {
    let mut chunk = [0; 1 << 16];
    while std::io::stdin().read(&mut chunk).unwrap() > 0 {}
}
";

const ROUNDS: usize = 41;
/// A slow case stops early, once it has had these rounds and this time.
const FEWEST_ROUNDS: usize = 5;
const SLOW_CASE_TIME: Duration = Duration::from_secs(3);

pub(crate) struct Timing {
    /// The median.
    pub(crate) cpu: Duration,
    /// Half the distance between the quartiles.
    pub(crate) spread: Duration,
    /// The peak of all rounds.
    pub(crate) memory_kib: u64,
}

/// A time, or the run that failed.
pub(crate) type Measured = Result<Timing, Box<TestResult>>;

pub(crate) struct ProblemResult {
    pub(crate) name: Name,
    pub(crate) way_to_spec: String,
    pub(crate) run: Result<(Limits, Vec<CaseResult>), NotRun>,
}

pub(crate) struct CaseResult {
    pub(crate) name: String,
    /// Its size, unless it was written to be of the full size.
    pub(crate) doubtful_bytes: Option<usize>,
    pub(crate) output_judged: bool,
    pub(crate) ours: Measured,
    /// `None` for an interactive problem, where there is no input to read.
    pub(crate) floor: Option<Timing>,
    /// The solution of `--against`.
    pub(crate) rival: Option<Measured>,
}

impl ProblemResult {
    pub(crate) fn cases(&self) -> &[CaseResult] {
        self.run.as_ref().map_or(&[], |(_, cases)| cases)
    }

    /// Each run that failed, ours before the rival's, with what to call it.
    pub(crate) fn failures(&self) -> impl Iterator<Item = (String, &TestResult)> {
        let ours = self.cases().iter().filter_map(|case| {
            let failure = case.ours.as_ref().err()?;
            Some((case.name.clone(), &**failure))
        });
        let rivals = self.cases().iter().filter_map(|case| {
            let failure = case.rival.as_ref()?.as_ref().err()?;
            Some((format!("{} (--against)", case.name), &**failure))
        });
        ours.chain(rivals)
    }

    /// `None` if it was passed over.
    pub(crate) fn status(&self) -> Option<Status> {
        (self.verdict() != Verdict::Skip).then(|| self.verdict().into())
    }

    pub(crate) fn verdict(&self) -> Verdict {
        match &self.run {
            Ok(_) => Verdict::of_cases(self.failures().map(|(_, result)| result.verdict)),
            Err(not_run) => not_run.verdict(),
        }
    }

    pub(crate) fn message(&self) -> Option<String> {
        if let Err(not_run) = &self.run {
            return Some(not_run.message().to_owned());
        }
        let verdict = self.verdict();
        match self.failures().find(|(_, run)| run.verdict == verdict) {
            Some((case, result)) => Some(format!("{case}: {}", result.message.as_deref()?)),
            None => self.unjudged(),
        }
    }

    pub(crate) fn unjudged(&self) -> Option<String> {
        let unjudged = self.cases().iter().filter(|case| !case.output_judged);
        let names = Vec::from_iter(unjudged.map(|case| case.name.as_str())).join(", ");
        (!names.is_empty())
            .then(|| format!("judged on limits alone, for want of an answer: {names}"))
    }
}

pub(crate) fn verdict_of(measured: &Measured) -> Verdict {
    measured
        .as_ref()
        .map_or_else(|result| result.verdict, |_| Verdict::Accepted)
}

/// Times the oracle's worst cases, or else the stored cases.
pub(crate) fn bench(
    workspace: &Workspace,
    session: &mut Session,
    name: &Name,
    wanted: Wanted,
    rival: Option<&Source>,
) -> ProblemResult {
    let problem = Problem::load_to_run(workspace, name, wanted);
    ProblemResult {
        name: name.clone(),
        way_to_spec: way_to_spec(workspace, name),
        run: problem.and_then(|problem| time_cases(session, problem, rival)),
    }
}

fn time_cases(
    Session { pool, builder }: &mut Session,
    problem: Problem,
    rival: Option<&Source>,
) -> Result<(Limits, Vec<CaseResult>), NotRun> {
    let worker = pool.alone();
    let oracle = Oracle::open(builder, &problem, Todos::Block)?;
    let worst = oracle.worst_cases(worker)?;
    let name = &problem.name;
    let cases = &problem.cases;
    let settings = &problem.settings;
    if worst.is_empty() && !settings.needs_cases && cases.all()?.is_empty() {
        return Err(NotRun::Skip("no cases".into()));
    }
    let judging = oracle.judging();
    let mut built = BuiltProblem::build(builder, worker, problem.clone(), judging, Build::Site)?;
    let mut build = |source: &Source| builder.solution(worker, source, &problem.site, Build::Site);
    let floor = build(&Source {
        label: "the read floor".into(),
        bytes: FLOOR.into(),
    })?;
    let rival = rival.map(build).transpose()?;
    let mut pinned = worker.pinned()?;
    let mut time = |built: &BuiltProblem, name: String, test: &Test| CaseResult {
        doubtful_bytes: (!oracle.has_full_size()).then_some(test.input.len()),
        ..measure(built, &mut pinned, name, test, &floor, rival.as_ref())
    };

    let mut results = Vec::new();
    let progress = Progress::new(name.as_str(), worst.len());
    let mut reach = Reach::default();
    for source in worst {
        let timed = oracle.make(worker, &source).and_then(|input| {
            let mut reply = oracle.ask(worker, input, Validation::OnFailure, &reach)?;
            reach.note(&reply);
            let case = time(&built, source.name().into(), &reply.test);
            if case.ours.is_err() || matches!(case.rival, Some(Err(_))) {
                oracle.vouch(worker, &mut reply)?;
                if let Some(caveat) = oracle.caveat(&source) {
                    term::warn(&format!("{name} {}: {caveat}", case.name));
                }
            }
            Ok(case)
        });
        match progress.step(timed) {
            Ok(case) => results.push(case),
            Err(fault) if fault.trust == Trust::Partial => fault.pass_over_worst_case(name),
            Err(fault) => return Err(fault.error.into()),
        }
    }
    drop(progress);
    if results.is_empty() {
        built.judging = settings.judging.clone();
        let stored = cases.at_least_one()?;
        let progress = Progress::new(name.as_str(), stored.len());
        for case in stored {
            let test = cases.read(&case, settings)?;
            if test.answer.is_none() {
                return Err(NotRun::Error(cases.lacks_answer(&case.name)));
            }
            results.push(progress.step(time(&built, case.name.to_string(), &test)));
        }
    }
    Ok((built.limits, results))
}

/// Runs the programs in turn, round after round, so that the machine's changes of speed hit them
/// alike. Every run is judged, and a program that fails runs no more.
fn measure(
    built: &BuiltProblem,
    worker: &mut Worker,
    name: String,
    test: &Test,
    floor: &Solution,
    rival: Option<&Solution>,
) -> CaseResult {
    let unjudged = Test::unanswered(test.input.clone());
    let mut ours = TimedRuns::new(&built.solution, test);
    let has_input = built.judging.interactor.is_none();
    let mut floor = has_input.then(|| TimedRuns::new(floor, &unjudged));
    let mut rival = rival.map(|rival| TimedRuns::new(rival, test));

    let start = Instant::now();
    for round in 1..=ROUNDS {
        for runs in [&mut ours].into_iter().chain(&mut floor).chain(&mut rival) {
            runs.run(built, worker);
        }
        let is_over = ours.runs.is_err() && rival.as_ref().is_none_or(|rival| rival.runs.is_err());
        if is_over || (round >= FEWEST_ROUNDS && start.elapsed() > SLOW_CASE_TIME) {
            break;
        }
    }
    CaseResult {
        name,
        doubtful_bytes: None,
        output_judged: built.judging.judges_output(test) && !ours.has_other_answer,
        ours: ours.result(),
        floor: floor.and_then(|floor| floor.result().ok()),
        rival: rival.map(TimedRuns::result),
    }
}

struct TimedRuns<'a> {
    solution: &'a Solution,
    test: &'a Test,
    runs: Result<Vec<Usage>, TestResult>,
    /// An output differed from the answer, in a problem that has many.
    has_other_answer: bool,
}

impl<'a> TimedRuns<'a> {
    fn new(solution: &'a Solution, test: &'a Test) -> Self {
        Self {
            solution,
            test,
            runs: Ok(Vec::new()),
            has_other_answer: false,
        }
    }

    fn run(&mut self, built: &BuiltProblem, worker: &mut Worker) {
        let Ok(runs) = &mut self.runs else { return };
        let result = built.run(worker, self.solution, self.test, Detail::Screen);
        self.has_other_answer |= result.verdict == Verdict::Skip;
        match result.verdict {
            Verdict::Accepted | Verdict::Skip => runs.push(result.usage),
            _ => self.runs = Err(result),
        }
    }

    fn result(self) -> Measured {
        let mut runs = self.runs?;
        runs.sort_by_key(|usage| usage.cpu);
        let quartile = |which: usize| runs[(runs.len() - 1) * which / 4].cpu;
        Ok(Timing {
            cpu: quartile(2),
            spread: (quartile(3) - quartile(1)) / 2,
            memory_kib: runs.iter().map(|usage| usage.memory_kib).max().unwrap_or(0),
        })
    }
}
