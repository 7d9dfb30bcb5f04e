//! Runs a solution on the owner's input, which the oracle judges if there is one.

use anyhow::Result;

use crate::compile::{Build, Session};
use crate::judge::{BuiltProblem, TestResult};
use crate::model::{NotRun, Test};
use crate::oracle::Oracle;
use crate::process::{LiveRun, Worker};
use crate::term::Progress;
use crate::workspace::{Problem, Workspace};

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
    oracle: Result<Option<Oracle<'a>>>,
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
}

impl<'a> Runner<'a> {
    pub(crate) fn build(
        workspace: &Workspace,
        Session { pool, builder }: &'a mut Session,
        mut problem: Problem,
        build: Build,
    ) -> Result<Self, NotRun> {
        let worker = pool.alone();
        let oracle = Oracle::open_if_any(workspace, builder, worker, &mut problem);
        Ok(Self {
            built: BuiltProblem::build(builder, worker, problem, build)?,
            oracle,
            worker,
        })
    }

    pub(crate) fn run(self, feed: Feed) -> Result<RunResult<'a>> {
        let Self {
            mut built,
            mut oracle,
            worker,
        } = self;
        let (launch, is_interactive) = (
            built.launch(&built.solution),
            built.problem.settings.interactor.is_some(),
        );
        let (input, live) = match feed {
            Feed::Live(input) if !is_interactive => {
                let live = worker.run_live(launch, Some(&input))?;
                (input, Some(live))
            }
            Feed::Live(input) | Feed::Redirected(input) => (input, None),
            Feed::Typed => {
                if is_interactive {
                    built.do_without_interactor();
                    oracle = Ok(None);
                }
                let live = worker.run_live(launch, None)?;
                (live.typed.clone(), Some(live))
            }
        };
        let answer = oracle.and_then(|oracle| {
            oracle.map_or(Ok(None), |oracle| answer(oracle, worker, &built, &input))
        });
        let (answer, fault) =
            answer.map_or_else(|fault| (None, Some(fault)), |answer| (answer, None));
        let test = Test { input, answer };
        let result = built.judge_alone(worker, &test, live.as_ref());
        Ok(RunResult {
            built,
            test,
            result,
            live,
            fault,
        })
    }
}

fn answer(
    mut oracle: Oracle,
    worker: &mut Worker,
    built: &BuiltProblem,
    input: &[u8],
) -> Result<Option<Vec<u8>>> {
    let _progress = Progress::new("asking the oracle", 1);
    oracle.try_on_samples(worker, built)?;
    // A strict validator would refuse white space that the person who typed it cannot see.
    let lines = input
        .trim_ascii_end()
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end);
    let tidy = [lines.collect::<Vec<_>>().join(&b'\n'), b"\n".into()].concat();
    match oracle.validate(worker, input) {
        Ok(()) => oracle.solve(worker, input),
        Err(_) if !oracle.is_one_program() && oracle.validate(worker, &tidy).is_ok() => {
            oracle.solve(worker, &tidy)
        }
        Err(illegal) => Err(illegal),
    }
}
