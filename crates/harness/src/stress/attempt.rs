//! One input, from the oracle's answer to a verdict that the solution can be blamed for.

use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};
use std::sync::Mutex;

use anyhow::anyhow;

use crate::judge::{BuiltProblem, Detail, TestResult, Warning};
use crate::model::{Test, Verdict};
use crate::oracle::{Candidate, Fault, Oracle, Reach, Reply, Response, Validation};
use crate::process::Worker;
use crate::term::{self, Progress};

const HELD_BYTES: usize = 128 * 1024;

/// An input on which the solution failed.
pub(super) struct Failure {
    pub(super) reply: Reply,
    pub(super) result: TestResult,
    /// The input is no longer what its source makes.
    pub(super) is_reduced: bool,
}

pub(super) enum Attempt {
    Passed(Box<Pass>),
    Failed(Box<Failure>),
}

/// An input on which the solution did not fail.
pub(super) struct Pass {
    pub(super) reply: Reply,
    pub(super) result: TestResult,
    pub(super) output: Output,
    /// Of the reference's answer, which may be too long to hold.
    pub(super) answer_hash: Option<u64>,
}

/// What is known of the output of a run that did not fail.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Output {
    Right,
    Unanswered,
    /// It is not the reference's, in a problem that has many answers.
    Other,
}

pub(super) struct Tester<'a> {
    pub(super) built: &'a BuiltProblem<'a>,
    pub(super) oracle: &'a Oracle<'a>,
    /// Each kind of warning is given once, and an overflow's once for each line.
    pub(super) warned: Mutex<HashSet<(Discriminant<Warning>, Option<u32>)>>,
}

impl Tester<'_> {
    pub(super) fn attempt(
        &self,
        worker: &mut Worker,
        candidate: Candidate,
        validation: Validation,
        reach: &Reach,
    ) -> Result<Attempt, Fault> {
        self.wait_for_checks();
        let reply = self.oracle.ask(worker, candidate, validation, reach)?;
        let result = self.built.judge(worker, &reply.test, Detail::Screen);
        // The reference is too slow for this input, but would be quick to refuse it.
        if result.verdict.is_failure() && reply.response == Response::NotAsked && reach.has_refused
        {
            let again = Candidate {
                source: reply.source.clone(),
                bytes: reply.test.input.clone(),
                legality: reply.legality,
            };
            self.oracle
                .ask(worker, again, Validation::OnFailure, &Reach::default())?;
        }
        self.conclude(worker, reply, result)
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
        self.wait_for_checks();
        let Failure { reply, result, .. } = *failure;
        let result = self
            .built
            .second_run(alone, result, &reply.test, Detail::Screen);
        self.conclude(alone, reply, result)
    }

    fn wait_for_checks(&self) {
        Progress::hidden_during(|| self.built.builder.workspace.wait_while_paused());
    }

    fn conclude(
        &self,
        worker: &mut Worker,
        mut reply: Reply,
        result: TestResult,
    ) -> Result<Attempt, Fault> {
        if !result.verdict.is_failure() {
            let name = &self.built.problem.name;
            for warning in result.warnings(self.built.limits) {
                let mut warned = self.warned.lock().expect("a worker panicked");
                if warned.insert((discriminant(&warning), result.line())) {
                    term::warn(&format!("{name} `{}` {warning}", reply.source));
                }
            }
            let output = match result.verdict {
                Verdict::Skip => Output::Other,
                _ if self.built.judging.judges_output(&reply.test) => Output::Right,
                _ => Output::Unanswered,
            };
            let answer = reply.test.answer.as_deref().filter(|_| reply.has_answer());
            let answer_hash = answer.map(super::hash_of_tokens);
            // A batch holds many passes, and nothing more is done with a long input that was answered.
            if reply.has_answer()
                && output == Output::Right
                && reply.test.input.len() + reply.test.answer.as_ref().map_or(0, Vec::len)
                    > HELD_BYTES
            {
                reply.test = Test::unanswered(Vec::new());
            }
            return Ok(Attempt::Passed(Box::new(Pass {
                reply,
                result,
                output,
                answer_hash,
            })));
        }
        self.oracle.vouch(worker, &mut reply)?;
        if result.verdict == Verdict::Error {
            let fault = Fault::from(anyhow!(result.message.unwrap_or_default()));
            return Err(fault.on_input(&reply.source, &reply.test.input));
        }
        Ok(Attempt::Failed(Box::new(Failure {
            reply,
            result,
            is_reduced: false,
        })))
    }
}
