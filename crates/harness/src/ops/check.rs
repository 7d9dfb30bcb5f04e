//! Runs the stored cases.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use crate::compile::{Build, Builder, Session};
use crate::judge::{BuiltProblem, Detail, Excerpt, TestResult};
use crate::model::{
    CaseFile, CaseName, Crates, Edition, Name, NotRun, Source, Status, Test, Verdict,
};
use crate::oracle;
use crate::process::{Limits, Worker};
use crate::term::Progress;
use crate::workspace::{Case, Problem, Selection, Wanted, Workspace};

const FIRST_BATCH_PER_WORKER: usize = 16;
const MOMENT: Duration = Duration::from_millis(200);
const QUICK_BATCH: Duration = Duration::from_secs(1);

pub(crate) struct ProblemResult {
    pub(crate) name: Name,
    pub(crate) run: Result<(Limits, Vec<CaseResult>), NotRun>,
    /// What the solution uses and its manifest lacks.
    pub(crate) undeclared_crates: Crates,
    /// A file that is called like a checker or an interactor, which `problem.toml` does not name.
    pub(crate) unused_helper: Option<String>,
}

pub(crate) struct CaseResult {
    pub(crate) name: CaseName,
    pub(crate) result: TestResult,
}

impl ProblemResult {
    pub(crate) fn cases(&self) -> &[CaseResult] {
        self.run.as_ref().map_or(&[], |(_, cases)| cases)
    }

    pub(crate) fn verdict(&self) -> Verdict {
        match &self.run {
            Ok((_, cases)) => Verdict::of_cases(cases.iter().map(|case| case.result.verdict)),
            Err(not_run) => not_run.verdict(),
        }
    }

    /// `None` if it was passed over.
    pub(crate) fn status(&self) -> Option<Status> {
        self.run
            .as_ref()
            .map_or_else(NotRun::status, |_| Some(self.verdict().into()))
    }

    /// Why it did not run, or what the case that gave it its verdict did.
    pub(crate) fn message(&self) -> Option<String> {
        if let Err(not_run) = &self.run {
            return Some(not_run.message().to_owned());
        }
        let CaseResult { name, result } = self.deciding_case()?;
        Some(format!("{name}: {}", result.message.as_deref()?))
    }

    /// The line of the source that is at fault.
    pub(crate) fn line(&self) -> Option<u32> {
        self.run
            .as_ref()
            .map_or_else(NotRun::line, |_| self.deciding_case()?.result.line())
    }

    fn deciding_case(&self) -> Option<&CaseResult> {
        let verdict = Some(self.verdict()).filter(|&verdict| verdict != Verdict::Accepted)?;
        self.cases()
            .iter()
            .find(|case| case.result.verdict == verdict)
    }
}

/// Which cases a check runs, and how much of them it keeps to show.
pub(crate) struct CheckPlan<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) detail: Detail,
    pub(crate) only: Option<&'a CaseName>,
    /// Hears of the first case that fails, if others still run a moment later.
    pub(crate) early: Option<fn(&str, &TestResult)>,
}

/// Checks the problems a batch at a time. `found` hears of each batch that is not the last, so
/// that a long run can tell of its failures early.
pub(crate) fn check(
    session: &mut Session,
    plan: &CheckPlan,
    selection: &Selection,
    found: impl Fn(&[ProblemResult]),
) -> Vec<ProblemResult> {
    let names = &selection.names;
    let mut results = Vec::with_capacity(names.len());
    let mut size = FIRST_BATCH_PER_WORKER * session.pool.size();
    while results.len() < names.len() {
        let start = Instant::now();
        let done = results.len();
        let batch = &names[done..names.len().min(done + size)];
        let place = if batch.len() == names.len() {
            String::new()
        } else {
            format!("{done} of {} done, ", names.len())
        };
        let load = |name: &Name| match selection.wanted(name) {
            Wanted::ByName => Ok(Problem::load(plan.workspace, name)?),
            wanted => Problem::load_to_run(plan.workspace, name, wanted),
        };
        results.extend(check_batch(session, plan, batch, &place, load));
        if results.len() < names.len() {
            found(&results[done..]);
        }
        // Workers idle at the end of a batch, so batches grow for as long as they are quick.
        size = if start.elapsed() < QUICK_BATCH {
            2 * size
        } else {
            FIRST_BATCH_PER_WORKER * session.pool.size()
        };
    }
    results
}

/// Checks the very bytes that are about to be pasted. With no case to run, they may be a
/// function without a `main`. `edition` takes the place of the problem's own.
pub(crate) fn check_source(
    workspace: &Workspace,
    session: &mut Session,
    name: &Name,
    source: &Source,
    edition: Option<Edition>,
) -> ProblemResult {
    let load = |name: &Name| {
        let mut problem = Problem::load(workspace, name)?;
        problem.source = match problem.cases.all()?.is_empty() {
            true => source.with_main(),
            false => source.clone(),
        };
        if let Some(edition) = edition {
            Arc::make_mut(&mut problem.site).edition = edition;
        }
        Ok(problem)
    };
    let plan = CheckPlan {
        workspace,
        detail: Detail::Screen,
        only: None,
        early: None,
    };
    check_batch(session, &plan, std::slice::from_ref(name), "", load).remove(0)
}

/// Builds everything, then runs every case, then confirms time limits with nothing else running.
fn check_batch(
    Session { pool, builder }: &mut Session,
    plan: &CheckPlan,
    names: &[Name],
    place: &str,
    load: impl Fn(&Name) -> Result<Problem, NotRun> + Sync,
) -> Vec<ProblemResult> {
    let detail = plan.detail;
    let progress = Progress::new(&format!("{place}building"), names.len());
    let prepared = pool.map(names, |worker, name| {
        let problem = load(name);
        let loaded = problem.as_ref().ok();
        let undeclared = loaded.map_or(Crates::new(), |it| it.undeclared_crates(plan.workspace));
        let unused = loaded.and_then(Problem::unused_helper);
        let prepared = problem.and_then(|problem| prepare(builder, worker, problem, plan.only));
        progress.step((prepared, undeclared, unused))
    });
    drop(progress);

    let built = prepared.iter().flat_map(|(prepared, ..)| prepared);
    let runs = built.flat_map(|(built, cases)| cases.iter().map(move |case| (built, case)));
    let runs = Vec::from_iter(runs);
    let progress = Progress::new(&format!("{place}running"), runs.len());
    let is_told = AtomicBool::new(false);
    let run = |worker: &mut Worker, &(built, case): &(&BuiltProblem, &Case)| {
        let result = progress.step(run_case(built, worker, case, detail));
        if let Some(early) = plan.early.filter(|_| result.verdict.is_failure())
            && !is_told.swap(true, Relaxed)
        {
            // A run that is out of time is run again in any case.
            let start = Instant::now();
            while !result.ran_out_of_time && !progress.is_done() && start.elapsed() < MOMENT {
                thread::sleep(MOMENT / 50);
            }
            if result.ran_out_of_time || !progress.is_done() {
                early(&format!("{} {}", built.problem.name, case.name), &result);
            }
        }
        result
    };
    let mut results = pool.map(&runs, run).into_iter();

    let mut finish = |built: &BuiltProblem, cases: Vec<Case>| {
        // One real `TLE` settles the problem's verdict, and each costs a whole time limit.
        let mut is_confirmed = false;
        let stored = &built.problem.cases;
        let mut finished = Vec::with_capacity(cases.len());
        for (case, mut result) in cases.into_iter().zip(results.by_ref()) {
            if result.ran_out_of_time
                && !is_confirmed
                && let Ok(test) = stored.read(&case, &built.problem.settings)
            {
                result = built.second_run(pool.alone(), result, &test, detail);
                is_confirmed = result.ran_out_of_time;
            }
            let name = case.name;
            if let Some(evidence) = &mut result.evidence {
                evidence.input.whole = Some(stored.label(&name, CaseFile::In));
            }
            finished.push(CaseResult { name, result });
        }
        (built.limits, finished)
    };
    let mut problems = Vec::new();
    for (name, (prepared, undeclared_crates, unused_helper)) in names.iter().zip(prepared) {
        problems.push(ProblemResult {
            name: name.clone(),
            run: prepared.map(|(built, cases)| finish(&built, cases)),
            undeclared_crates,
            unused_helper,
        });
    }
    problems
}

fn prepare<'a>(
    builder: &'a Builder,
    worker: &mut Worker,
    problem: Problem,
    only: Option<&CaseName>,
) -> Result<(BuiltProblem<'a>, Vec<Case>), NotRun> {
    // Only a problem that was named gets here with a `skip`. It may be a function problem.
    if let Some(reason) = problem.settings.skip {
        let source = problem.source.with_main();
        builder.compile(worker, &source, &problem.site)?;
        return Err(NotRun::Skip(reason));
    }
    let mut cases = if problem.settings.needs_cases {
        problem.cases.at_least_one()?
    } else {
        problem.cases.all()?
    };
    if cases.is_empty() {
        builder.compile(worker, &problem.source, &problem.site)?;
        return Err(NotRun::OnlyCompiled);
    }
    cases.retain(|case| only.is_none_or(|only| case.name == *only));
    if cases.is_empty() {
        return Err(NotRun::Error(
            "the case's files are named in other capitals; give its exact name".into(),
        ));
    }
    let judging = problem.settings.judging.clone();
    let built = BuiltProblem::build(builder, worker, problem, judging, Build::Checked)?;
    Ok((built, cases))
}

fn run_case(built: &BuiltProblem, worker: &mut Worker, case: &Case, detail: Detail) -> TestResult {
    let cases = &built.problem.cases;
    let test = match cases.read(case, &built.problem.settings) {
        Ok(test) if test.answer.is_some() => {
            let mut result = built.judge(worker, &test, detail);
            // A started interactor's case is empty until the owner fills it in.
            if result.verdict == Verdict::Error && built.judging.interactor.is_some() {
                let state = if test.input.trim_ascii().is_empty() {
                    ", which is empty"
                } else {
                    ""
                };
                let file = cases.label(&case.name, CaseFile::In);
                result.message = result
                    .message
                    .map(|message| format!("{message}\nits input is {file}{state}"));
            }
            isolate_failed_test(built, &test, &mut result);
            return result;
        }
        Ok(test) => test,
        Err(error) => return NotRun::from(error).into(),
    };
    // It runs all the same, since its output may be just the answer that is wanted.
    let detail = detail.max(Detail::AlwaysScreen);
    let mut result = built.run(worker, &built.solution, &test, detail);
    let failure = result
        .message
        .map(|message| format!("\nthe run failed, too: {message}"));
    result.message = Some(cases.lacks_answer(&case.name) + &failure.unwrap_or_default());
    result.verdict = Verdict::Error;
    result.ran_out_of_time = false;
    result
}

/// Of several tests in one input, each with one line of the answer, the evidence gets the one that differs.
fn isolate_failed_test(built: &BuiltProblem, test: &Test, result: &mut TestResult) -> Option<()> {
    let evidence = result.evidence.as_mut()?;
    let number = evidence.difference.as_ref()?.expected.number;
    let spec = oracle::load_spec(&built.builder.workspace, &built.problem.name).ok()??;
    let all = test
        .answer
        .as_ref()?
        .trim_ascii_end()
        .split(|&byte| byte == b'\n')
        .count();
    let alone = spec.one_test(&test.input, number - 1, all)?;
    evidence.failed_test = Some((format!("test {number} of {all}"), Excerpt::start_of(&alone)));
    Some(())
}
