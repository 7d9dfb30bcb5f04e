//! `judge run`: runs a solution on the owner's input.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::Invocation;
use crate::compile::Build;
use crate::model::{CaseName, Status, Test};
use crate::ops::check::check_source;
use crate::ops::run::{Feed, RunResult, Runner};
use crate::report;
use crate::term::{self, escape};
use crate::text;
use crate::workspace::{MAX_CASE_MIB, Problem};

/// A terminal drops the rest of a longer line, in silence.
const TERMINAL_LINE_BYTES: usize = if cfg!(target_os = "macos") {
    1023
} else {
    4095
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The problem whose solution runs [default: that of this folder, else the one saved last]
    problem: Option<String>,
    /// The input: a file, or the name of a stored case [default: stdin]
    file: Option<PathBuf>,
    /// Build with debug assertions and symbols, and show a backtrace on a panic
    #[arg(long)]
    debug: bool,
    /// What the key `d` of `watch` runs: the input is the first stored case that fails, or else the first
    #[arg(long, hide = true)]
    first_failure: bool,
    /// Keep the input as a case
    #[arg(long, value_name = "NAME")]
    save: Option<CaseName>,
    /// Keep the solution's own output as that case's answer
    #[arg(long, requires = "save")]
    accept: bool,
}

pub(crate) fn command(invocation: &Invocation, mut args: Args) -> Result<Status> {
    let workspace = &invocation.workspace;
    // `judge run input.txt`. A source is more likely a mistake than an input.
    let is_input = |word: &mut String| {
        Path::new(word).is_file() && !word.ends_with(".rs") && workspace.select_one(word).is_err()
    };
    if args.file.is_none() {
        args.file = args.problem.take_if(is_input).map(PathBuf::from);
    }
    let problem = Problem::load(workspace, &invocation.one_problem(args.problem.as_deref())?)?;
    let stored = match &args.file {
        _ if args.first_failure => Some(first_failure(invocation, &problem)?),
        Some(file) => stored_case(&problem, file)?,
        None => None,
    };
    let (stored_input, answer) =
        stored.map_or((None, None), |test| (Some(test.input), test.answer));
    let input = || stored_input.map_or_else(|| read_input(args.file.as_deref()), Ok);
    let is_live = io::stdout().is_terminal();
    let is_from_terminal = args.file.is_none() && io::stdin().is_terminal();
    let is_typed = is_live && is_from_terminal;
    if let Some(name) = &args.save {
        ensure!(
            problem.settings.judging.interactor.is_none() || !(is_typed || args.accept),
            "a case of an interactive problem is the interactor's input; give that as FILE, without --accept"
        );
        if !(args.accept && problem.cases.is_unanswered(name)) {
            problem.cases.ensure_free(name)?;
        }
    }
    let session = &mut invocation.session(None)?;
    // Built before the input is read, so that nothing is typed in vain.
    let build = if args.debug {
        Build::Debug
    } else {
        Build::Checked
    };
    let runner = match Runner::build(session, problem, build) {
        Ok(runner) => runner,
        Err(not_run) => {
            report::run::not_run(&not_run);
            return Ok(not_run.verdict().into());
        }
    };
    if args.debug {
        let binary = runner.built.solution.binary.to_string_lossy();
        term::note(&format!("for a debugger: {}", escape::shell_word(&binary)));
    }
    let feed = match is_live {
        _ if is_typed => {
            term::note("running; each line is passed on as you type it, and Ctrl-D ends the input");
            Feed::Typed
        }
        true => Feed::Live(input()?),
        false => Feed::Redirected(input()?),
    };
    let mut ran = runner.run(feed, answer, args.save.is_some())?;
    let mut lines = ran.test.input.split(|&byte| byte == b'\n');
    if is_from_terminal && lines.any(|line| line.len() >= TERMINAL_LINE_BYTES) {
        ran.fault = Some(anyhow!(
            "the terminal cuts a line at {TERMINAL_LINE_BYTES} bytes, so the input is not whole; give it as a file"
        ));
    }
    report::run::text(&ran)?;

    let RunResult {
        built,
        mut test,
        result,
        fault,
        objection,
        ..
    } = ran;
    let status = result.verdict.into();
    let Some(name) = &args.save else {
        return fault.map_or(Ok(status), Err);
    };
    fault.map_or(Ok(()), Err).context("nothing was saved")?;
    let answer = if args.accept {
        let output = result.evidence.and_then(|evidence| evidence.output);
        let Some(output) = output.filter(|_| status == Status::Passed) else {
            term::note("nothing was saved: the output of a run that failed is no answer");
            return Ok(status);
        };
        test.answer = Some(output.bytes);
        "the solution's output"
    } else {
        if let Some(objection) = objection {
            term::warn(&format!("the oracle's answer is not saved: {objection}"));
        }
        // An empty answer for a checker only stands for none.
        let is_none = |answer: &mut Vec<u8>| answer.is_empty() && !built.judging.needs_answers();
        test.answer
            .take_if(|answer| objection.is_some() || is_none(answer));
        "the oracle's answer"
    };
    built.problem.cases.add(&workspace.lock()?, name, &test)?;
    report::run::saved(&built.problem, name, test.answer.map(|_| answer));
    Ok(status)
}

fn first_failure(invocation: &Invocation, problem: &Problem) -> Result<Test> {
    let session = &mut invocation.session(None)?;
    let checked = check_source(
        &invocation.workspace,
        session,
        &problem.name,
        &problem.source,
        None,
    );
    let failed = checked
        .cases()
        .iter()
        .find(|case| case.result.verdict.is_failure());
    let cases = problem.cases.at_least_one()?;
    let case = cases
        .iter()
        .find(|case| failed.is_some_and(|failed| failed.name == case.name))
        .unwrap_or(&cases[0]);
    term::note(&format!("running {}", case.name));
    problem.cases.read(case, &problem.settings)
}

/// The case that a word names, unless it is a file.
fn stored_case(problem: &Problem, word: &Path) -> Result<Option<Test>> {
    let name = word.to_str().filter(|_| !word.exists());
    let Some(Ok(name)) = name.map(str::parse::<CaseName>) else {
        return Ok(None);
    };
    let cases = &problem.cases;
    let case = cases.all()?.into_iter().find(|case| case.name == name);
    case.map(|case| cases.read(&case, &problem.settings))
        .transpose()
}

/// The input as text, just as it would be read once it is stored.
fn read_input(file: Option<&Path>) -> Result<Vec<u8>> {
    if let Some(file) = file {
        let text = text::read_argument(file, MAX_CASE_MIB).and_then(text::decode);
        return text.with_context(|| format!("cannot read {}", file.display()));
    }
    if io::stdin().is_terminal() {
        term::note("type the input, then Ctrl-D");
    }
    let text = text::read_stream(io::stdin(), MAX_CASE_MIB).and_then(text::decode);
    text.context("cannot read stdin")
}
