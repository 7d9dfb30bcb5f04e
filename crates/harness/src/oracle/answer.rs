//! The one way in: an input gets an answer, a refusal, or a fault.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, anyhow};

use super::rules::DECLINED;
use super::{Candidate, Fault, InputSource, Legality, Oracle, Reach, Role, Scale};
use crate::judge;
use crate::model::{Test, Verdict};
use crate::process::Worker;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Validation {
    First,
    /// Only if something fails, which saves a process on every other input.
    OnFailure,
}

/// What the reference made of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Response {
    Answered,
    /// It said so, or crashed on a large input.
    Declined,
    /// Or it met another limit, which is as slow to meet again.
    TimedOut,
    /// There is none, or the input is out of its reach.
    NotAsked,
}

/// An input, and what the oracle makes of it.
pub(crate) struct Reply {
    pub(crate) source: InputSource,
    /// Without the reference's answer, it has an empty one if the checker needs none.
    pub(crate) test: Test,
    pub(crate) scale: Scale,
    pub(crate) response: Response,
    pub(crate) legality: Legality,
}

impl Reply {
    pub(crate) fn has_answer(&self) -> bool {
        self.response == Response::Answered
    }
}

impl Oracle<'_> {
    pub(crate) fn ask(
        &self,
        worker: &mut Worker,
        Candidate {
            source,
            bytes,
            legality,
        }: Candidate,
        validation: Validation,
        reach: &Reach,
    ) -> Result<Reply, Fault> {
        let mut reply = Reply {
            source,
            scale: Scale::of(&bytes),
            test: Test::unanswered(bytes),
            response: Response::NotAsked,
            legality,
        };
        match self.answer(worker, &mut reply, validation, reach) {
            Ok(()) => Ok(reply),
            Err(fault) => Err(fault.on_input(&reply.source, &reply.test.input)),
        }
    }

    /// Looks for any other cause of a failure, before the solution is blamed for it.
    pub(crate) fn vouch(&self, worker: &mut Worker, reply: &mut Reply) -> Result<(), Fault> {
        self.try_reference(worker)?;
        self.ensure_legal(worker, reply)
            .and_then(|()| self.ensure_accepted(worker, reply))
            .map_err(|fault| fault.on_input(&reply.source, &reply.test.input))
    }

    fn answer(
        &self,
        worker: &mut Worker,
        reply: &mut Reply,
        validation: Validation,
        reach: &Reach,
    ) -> Result<(), Fault> {
        let Reply { source, test, .. } = reply;
        let mut tidied = None;
        // The validator of a one-program oracle is quick, so it is asked about every input.
        let sees_all = self
            .found
            .with_role(Role::Validator)
            .any(|part| part.is_called_by_name());
        if validation == Validation::First || sees_all {
            let mut validated = self.validate(worker, source, &test.input, reply.legality);
            // A strict validator would refuse white space that the person who typed it cannot see.
            if validated.is_err() && source.role() == Role::GivenInput {
                let tidy = tidied.insert([judge::trimmed(&test.input), b"\n".into()].concat());
                validated = self.validate(worker, source, tidy, reply.legality);
            }
            reply.legality = validated?;
        }
        let input = tidied.as_ref().unwrap_or(&test.input);
        let solved = match self.references(worker)?.first() {
            Some(reference) if reach.is_worth_asking(reply.scale) => {
                self.solve(worker, reference, source, input, reply.scale)
            }
            _ => Ok((Response::NotAsked, None)),
        };
        let answer;
        (reply.response, answer) =
            solved.or_else(|fault| self.ensure_legal(worker, reply).and(Err(fault)))?;
        reply.test.answer = answer.or_else(|| (!self.checker_needs_answers(worker)).then(Vec::new));
        Ok(())
    }

    /// It is a fault if a validator does not accept the input.
    fn validate(
        &self,
        worker: &mut Worker,
        source: &InputSource,
        input: &[u8],
        known: Legality,
    ) -> Result<Legality, Fault> {
        let validator = self.found.with_role(Role::Validator).next();
        let Some(validator) = validator.filter(|_| !self.lacks_validator.load(Relaxed)) else {
            return self.validate_by_spec(source, input, known);
        };
        // testlib insists on a final newline, which people and their generators often leave out.
        let said = match input.last() {
            None | Some(b'\n') => self.run(worker, validator, &[], input, None)?,
            Some(_) => self.run(worker, validator, &[], &[input, b"\n"].concat(), None)?,
        };
        self.lacks_validator
            .fetch_or(said.ending == DECLINED, Relaxed);
        match self.output(validator, &[], source, Scale::default(), said)? {
            Some(_) => Ok(Legality::Legal),
            None => self.validate_by_spec(source, input, known),
        }
    }

    fn ensure_legal(&self, worker: &mut Worker, reply: &mut Reply) -> Result<(), Fault> {
        let Reply { source, test, .. } = reply;
        if matches!(reply.legality, Legality::Unchecked | Legality::FitsSpec) {
            reply.legality = self.validate(worker, source, &test.input, reply.legality)?;
        }
        // A file that prints nothing is most likely a module whose name starts like a generator's.
        // But it may be the only generator of a problem that has no input.
        let part = &source.part;
        let is_meant =
            reply.response == Response::Answered && self.found.with_role(part.role).count() == 1;
        let is_file = part.program().is_some() && !part.is_called_by_name();
        if test.input.is_empty() && is_file && !is_meant && reply.legality != Legality::Legal {
            let error = anyhow!(
                "{} printed nothing; if it is only a module of another file, rename it",
                part.name
            );
            return Err(Fault::new(part.trust, error));
        }
        Ok(())
    }

    /// A checker that rejects the reference's own output cannot be believed of the solution's.
    fn ensure_accepted(&self, worker: &mut Worker, reply: &Reply) -> Result<(), Fault> {
        let judging = &self.found.judging;
        if let (Some(checker), None) = (&judging.checker, &judging.interactor)
            && let Some(reference) = self.references(worker)?.first()
            && let Some(answer @ [_, ..]) = reply.test.answer.as_deref()
            && let Some(objection) = self.objection(worker, &reply.test, answer)?
        {
            let error = anyhow!(
                "{checker} does not accept the output of {}, so one of the two is wrong: {objection}",
                reference.subject(&[])
            );
            return Err(Fault::new(checker.owner.min(reference.owner), error));
        }
        Ok(())
    }

    /// Why the output is rejected, if it is. A checker that breaks is its owner's fault.
    pub(super) fn objection(
        &self,
        worker: &mut Worker,
        test: &Test,
        output: &[u8],
    ) -> Result<Option<String>, Fault> {
        let judging = &self.found.judging;
        let decision = judge::judge_output(self.builder, worker, judging, test, output)?;
        let message = decision.message.unwrap_or_default();
        match (decision.verdict, &judging.checker) {
            (Verdict::Error, Some(checker)) => Err(Fault::new(checker.owner, anyhow!(message))),
            (verdict, _) => Ok(verdict.is_failure().then_some(message)),
        }
    }

    /// The checker is tried on each stored case with the answer withheld. It must accept that answer
    /// as an output, and reject a blank one. Where a case has no answer, only the latter can be tried.
    fn checker_needs_answers(&self, worker: &mut Worker) -> bool {
        let judging = &self.found.judging;
        let mut does_without = || {
            let mut tests = Vec::from_iter(self.problem.tests().map(|(_, test)| test));
            let has_answer = |test: &Test| matches!(test.answer.as_deref(), Some([_, ..]));
            let mut accepts = |test: &Test, output: &[u8]| {
                matches!(self.objection(worker, test, output), Ok(None))
            };
            if !tests.iter().all(has_answer) {
                tests.retain(|test| !has_answer(test));
                return tests.iter().any(|test| !accepts(test, b""));
            }
            !tests.is_empty()
                && tests.into_iter().all(|mut test| {
                    let output = test.answer.replace(Vec::new()).unwrap_or_default();
                    accepts(&test, &output) && !accepts(&test, b"")
                })
        };
        let is_stored = judging.checker.is_some() && *judging == self.problem.settings.judging;
        !is_stored
            || judging.interactor.is_some()
            || *self.checker_needs_answers.get_or_init(|| !does_without())
    }
}
