//! Runs a solution on the owner's input, which the oracle judges if there is one.

use anyhow::Result;

use crate::compile::{Build, Session};
use crate::judge::{BuiltProblem, TestResult};
use crate::model::{NotRun, Test};
use crate::oracle::{Candidate, Fault, Oracle, Reach, Reply, Todos, Validation};
use crate::process::{LiveRun, Worker};
use crate::term::Progress;
use crate::workspace::Problem;

/// Where a run's input comes from, and when its output is shown.
pub(crate) enum Feed {
    /// The output is shown once the run is over.
    Redirected(Vec<u8>),
    /// The output is shown as it is printed.
    Live(Vec<u8>),
    /// As `Live`, and the solution gets each line as it is typed. In an interactive problem, the
    /// owner plays the interactor.
    Typed,
}

/// A solution that is built, and waits for its input.
pub(crate) struct Runner<'a> {
    pub(crate) built: BuiltProblem<'a>,
    oracle: Result<Oracle<'a>>,
    worker: &'a mut Worker,
}

pub(crate) struct RunResult<'a> {
    pub(crate) built: BuiltProblem<'a>,
    pub(crate) test: Test,
    pub(crate) result: TestResult,
    /// Its streams have been shown already.
    pub(crate) live: Option<LiveRun>,
    /// Why the oracle gave no answer, where it should have: it is broken, or the input is illegal.
    pub(crate) fault: Option<anyhow::Error>,
    /// Why the oracle's answer is not to be stored.
    pub(crate) objection: Option<&'static str>,
}

impl<'a> Runner<'a> {
    pub(crate) fn build(
        Session { pool, builder }: &'a mut Session,
        problem: Problem,
        build: Build,
    ) -> Result<Self, NotRun> {
        let worker = pool.alone();
        let oracle = Oracle::open(builder, &problem, Todos::Block);
        let judging = oracle
            .as_ref()
            .map_or(problem.settings.judging.clone(), Oracle::judging);
        Ok(Self {
            built: BuiltProblem::build(builder, worker, problem, judging, build)?,
            oracle,
            worker,
        })
    }

    /// A stored case's `answer` takes the oracle's place. If the input `is_saved`, the oracle's answer is reviewed.
    pub(crate) fn run(
        self,
        feed: Feed,
        answer: Option<Vec<u8>>,
        is_saved: bool,
    ) -> Result<RunResult<'a>> {
        let Self {
            mut built,
            oracle,
            worker,
        } = self;
        if answer.is_some() {
            built.judging = built.problem.settings.judging.clone();
        }
        let launch = built.launch(&built.solution, built.limits);
        let is_played = matches!(feed, Feed::Typed) && built.judging.interactor.take().is_some();
        let (input, live) = match feed {
            Feed::Typed => {
                let live = worker.run_live(launch, None)?;
                (live.typed.clone(), Some(live))
            }
            Feed::Live(input) if built.judging.interactor.is_none() => {
                let live = worker.run_live(launch, Some(&input))?;
                (input, Some(live))
            }
            Feed::Live(input) | Feed::Redirected(input) => (input, None),
        };
        let judge =
            |worker: &mut Worker, test: &Test| built.judge_alone(worker, test, live.as_ref());
        let mut objection = None;
        let with_oracle = || -> Result<(Reply, TestResult), Fault> {
            let oracle = oracle?;
            let progress = Progress::new("asking the oracle", 1);
            let mut reply = oracle.ask(
                worker,
                Candidate::given(input.clone()),
                Validation::First,
                &Reach::default(),
            )?;
            drop(progress);
            let result = judge(worker, &reply.test);
            if result.verdict.is_failure() {
                oracle.vouch(worker, &mut reply)?;
            }
            if is_saved {
                oracle.try_reference(worker)?;
                objection = oracle.review(worker, &reply, result.verdict).objection;
            }
            Ok((reply, result))
        };
        let judged = (!is_played && answer.is_none()).then(with_oracle);
        let (test, result, fault) = match judged.transpose() {
            Ok(Some((reply, result))) => (reply.test, result, None),
            unanswered => {
                let test = Test { input, answer };
                let result = judge(worker, &test);
                (test, result, unanswered.err().map(|fault| fault.error))
            }
        };
        Ok(RunResult {
            built,
            test,
            result,
            live,
            fault,
            objection,
        })
    }
}
