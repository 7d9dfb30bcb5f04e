//! One input, from the oracle's answer to a verdict that the solution can be blamed for.

use std::collections::HashSet;
use std::sync::{Mutex, OnceLock};

use anyhow::{Result, anyhow};

use crate::judge::{BuiltProblem, Detail, TestResult};
use crate::model::{Test, Verdict};
use crate::oracle::{InputSource, Oracle, Overrun};
use crate::process::{self, Worker};
use crate::term;
use crate::workspace::Problem;

/// An input on which the solution failed.
pub(super) struct Failure {
    pub(super) source: InputSource,
    pub(super) test: Test,
    pub(super) result: TestResult,
    /// The input is no longer what `source` makes.
    pub(super) is_reduced: bool,
}

/// The oracle or the checker failed, or the input is illegal.
pub(super) struct Fault {
    pub(super) error: anyhow::Error,
    pub(super) input: Option<Vec<u8>>,
    /// An archive is at fault, so the search may pass the input over. Of any other fault the owner
    /// must hear, since it may hide a wrong answer.
    pub(super) is_archives: bool,
}

impl Fault {
    fn of_archive_if(is_archives: bool) -> impl Fn(anyhow::Error) -> Self {
        move |error| Self {
            error,
            input: None,
            is_archives: is_archives && !process::is_interrupted(),
        }
    }
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        Self::of_archive_if(false)(error)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Validation {
    First,
    /// Only if something fails, which saves a process on every other input.
    OnFailure,
}

pub(super) enum Attempt {
    Passed { was_compared: bool },
    Failed(Box<Failure>),
}

pub(super) struct Tester<'a> {
    pub(super) built: &'a BuiltProblem<'a>,
    pub(super) oracle: &'a Oracle<'a>,
    checker_needs_answers: OnceLock<bool>,
    warned: Mutex<HashSet<String>>,
}

impl<'a> Tester<'a> {
    pub(super) fn new(built: &'a BuiltProblem, oracle: &'a Oracle) -> Self {
        Self {
            built,
            oracle,
            checker_needs_answers: OnceLock::new(),
            warned: Mutex::default(),
        }
    }

    pub(super) fn make(&self, worker: &mut Worker, source: &InputSource) -> Result<Vec<u8>, Fault> {
        self.oracle
            .make(worker, source)
            .map_err(Fault::of_archive_if(self.oracle.is_archives(source)))
    }

    pub(super) fn attempt(
        &self,
        worker: &mut Worker,
        source: &InputSource,
        input: Vec<u8>,
        validation: Validation,
    ) -> Result<Attempt, Fault> {
        let mut test = Test {
            input,
            answer: None,
        };
        match self.judge(worker, source, &mut test, validation) {
            Ok(result) => self.conclude(source, test, result),
            Err(fault) => Err(self.on_input(source, test, fault)),
        }
    }

    /// Runs a failure again if it ran out of time. Any other stands as it is.
    pub(super) fn confirm(
        &self,
        alone: &mut Worker,
        failure: Box<Failure>,
    ) -> Result<Attempt, Fault> {
        if !failure.result.ran_out_of_time {
            return Ok(Attempt::Failed(failure));
        }
        let Failure {
            source,
            test,
            result,
            ..
        } = *failure;
        let result = self.built.second_run(alone, result, &test, Detail::Screen);
        self.conclude(&source, test, result)
    }

    fn judge(
        &self,
        worker: &mut Worker,
        source: &InputSource,
        test: &mut Test,
        validation: Validation,
    ) -> Result<TestResult, Fault> {
        let (built, oracle) = (self.built, self.oracle);
        let (by_archive, solved_by_archive) =
            (oracle.is_archives(source), oracle.has_archives_reference());
        let illegal = Fault::of_archive_if(by_archive || oracle.has_archives_validator());
        if validation == Validation::First {
            oracle.validate(worker, &test.input).map_err(&illegal)?;
        }
        let answer = match source.is_worst_case() {
            true => oracle.solve_worst_case(worker, &test.input),
            false => oracle.solve(worker, &test.input),
        };
        let result = match answer {
            Ok(answer) => {
                test.answer =
                    answer.or_else(|| (!self.checker_needs_answers(worker)).then(Vec::new));
                Ok(built.judge(worker, test, Detail::Screen))
            }
            // An archive's inputs were not made with the owner's brute force in mind.
            Err(error) => Err(Fault::of_archive_if(
                solved_by_archive || (by_archive && error.is::<Overrun>()),
            )(error)),
        };
        if result
            .as_ref()
            .is_ok_and(|result| result.verdict == Verdict::Accepted)
        {
            return result;
        }
        if validation == Validation::OnFailure {
            oracle.validate(worker, &test.input).map_err(&illegal)?;
        }
        let result = result?;
        if let Some(answer) = test
            .answer
            .as_ref()
            .filter(|answer| solved_by_archive && !answer.is_empty())
            && let Some(objection) = built.objection(worker, test, answer)?
        {
            return Err(Fault::of_archive_if(true)(anyhow!(
                "the checker does not accept the reference solution's own output: {objection}"
            )));
        }
        Ok(result)
    }

    fn conclude(
        &self,
        source: &InputSource,
        test: Test,
        result: TestResult,
    ) -> Result<Attempt, Fault> {
        match result.verdict {
            Verdict::Error => Err(self.on_input(
                source,
                test,
                anyhow!(result.message.unwrap_or_default()).into(),
            )),
            Verdict::Accepted => {
                self.warn(source, &result);
                Ok(Attempt::Passed {
                    was_compared: self.built.judges_output(&test),
                })
            }
            _ => Ok(Attempt::Failed(Box::new(Failure {
                source: source.clone(),
                test,
                result,
                is_reduced: false,
            }))),
        }
    }

    fn on_input(&self, source: &InputSource, test: Test, fault: Fault) -> Fault {
        Fault {
            error: fault.error.context(self.oracle.on_input_of(source)),
            input: Some(test.input),
            ..fault
        }
    }

    /// Gives each kind of warning once, whatever its figures.
    fn warn(&self, source: &InputSource, result: &TestResult) {
        for warning in result.warnings(self.built.limits) {
            let kind = warning.split_once('%').map_or(&*warning, |(_, kind)| kind);
            if self
                .warned
                .lock()
                .is_ok_and(|mut warned| warned.insert(kind.to_owned()))
            {
                term::warn(&format!("{} `{source}` {warning}", self.built.problem.name));
            }
        }
    }

    /// A checker needs no answers if a stored case has none, or if it accepts a stored answer as
    /// an output without being given it as the answer.
    fn checker_needs_answers(&self, worker: &mut Worker) -> bool {
        let Problem {
            cases, settings, ..
        } = &self.built.problem;
        let mut does_without = || {
            settings
                .checker
                .as_ref()
                .filter(|_| settings.interactor.is_none())?;
            let mut test = cases.read(cases.all().ok()?.first()?, settings).ok()?;
            let output = test.answer.replace(Vec::new())?;
            Some(output.is_empty() || self.built.objection(worker, &test, &output).ok()?.is_none())
        };
        *self
            .checker_needs_answers
            .get_or_init(|| does_without() != Some(true))
    }
}
