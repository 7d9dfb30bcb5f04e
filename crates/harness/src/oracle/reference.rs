//! Which reference solution is believed, and whether its answer may be stored.
//!
//! Any reference can be wrong, so it is tried on the stored cases before its word is taken.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::part::Part;
use super::{
    BRUTE_FORCE_TIME, Fault, InputSource, Oracle, Reach, Reply, Response, Role, Scale, Trust,
};
use crate::judge;
use crate::model::{Sample, Test, Verdict};
use crate::process::{Ending, Worker};
use crate::spec::Request;
use crate::text;
use crate::workspace::Owner;

pub(super) struct Chosen {
    /// The one in use, and then those that may give a second opinion.
    references: Vec<Arc<Part>>,
    samples: Samples,
}

/// An input whose answer is known.
struct Known {
    name: String,
    is_sample: bool,
    test: Test,
}

/// What the samples say of the reference in use. A later one wins over an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Samples {
    /// It is the owner's, or there is none.
    NotAsked,
    ThereAreNone,
    NoneAnswered,
    Agree,
    /// `check` would not accept its way of laying out an answer.
    DifferInLayout,
}

/// How far an answer can be believed.
#[derive(Default)]
pub(crate) struct Review {
    pub(crate) remarks: Vec<String>,
    /// Why it should not be stored as the truth.
    pub(crate) objection: Option<&'static str>,
}

impl Oracle<'_> {
    /// Whose generators and reference are in use.
    pub(crate) fn credits(&self, worker: &mut Worker) -> Result<Vec<String>> {
        let parts = self
            .found
            .with_role(Role::Generator)
            .chain(self.references(worker)?.first());
        Ok(parts.filter_map(|part| part.credit.clone()).collect())
    }

    /// Asks for a second opinion, and sees whether `check` would judge by the answer as we do.
    /// `verdict` is the solution's. One that passes is itself a second opinion.
    pub(crate) fn review(&self, worker: &mut Worker, reply: &Reply, verdict: Verdict) -> Review {
        let mut review = Review::default();
        let (Some(Ok(chosen)), true, Some(answer)) =
            (self.reference.get(), reply.has_answer(), &reply.test.answer)
        else {
            return review;
        };
        let stored = &self.problem.settings.judging;
        let has_layout = answer.trim_ascii().iter().any(u8::is_ascii_whitespace);
        review.objection = match chosen.samples {
            _ if stored.checker != self.found.judging.checker => {
                Some("`check` lacks the archive's checker")
            }
            Samples::DifferInLayout => {
                Some("the reference lays out its answers otherwise than the samples")
            }
            Samples::ThereAreNone | Samples::NoneAnswered
                if has_layout && *stored != self.found.judging =>
            {
                Some(r#"no sample vouches for the answer's layout; set `compare = "spacing"`"#)
            }
            _ => None,
        };
        if verdict == Verdict::Accepted {
            return review;
        }
        let unvouched = matches!(
            chosen.samples,
            Samples::ThereAreNone | Samples::NoneAnswered
        );
        let second = chosen.references[1..].iter().find_map(|other| {
            let output = self
                .solve(worker, other, &reply.source, &reply.test.input, reply.scale)
                .ok()?
                .1?;
            let objection = self.objection(worker, &reply.test, &output).ok()?;
            (objection.is_none() || !output.is_empty()).then_some((&other.name, objection))
        });
        let remark = match second {
            Some((other, None)) => format!("a second reference, {other}, agrees"),
            Some((other, Some(_))) => {
                review.objection = Some("its answer is in doubt");
                format!(
                    "a second reference, {other}, DISAGREES with the first, so either may be wrong"
                )
            }
            None if chosen.samples == Samples::NotAsked => return review,
            None => {
                review.objection = review
                    .objection
                    .or(unvouched.then_some("nothing confirms the archive's answer"));
                "there is no second reference to ask".into()
            }
        };
        let unvouched = unvouched.then(|| "no sample vouched for the reference".into());
        review.remarks = [remark].into_iter().chain(unvouched).collect();
        review
    }

    /// The reference in use comes first. It is chosen when it is first needed.
    pub(super) fn references(&self, worker: &mut Worker) -> Result<&[Arc<Part>]> {
        let choose = || self.choose(worker).map_err(|error| format!("{error:#}"));
        match self.reference.get_or_init(choose) {
            Ok(chosen) => Ok(&chosen.references),
            Err(message) => Err(anyhow!("{message}")),
        }
    }

    /// Tries the reference in use on the stored cases, once, and gives what that shows of its reach.
    pub(crate) fn try_reference(&self, worker: &mut Worker) -> Result<Reach> {
        let tried = match self.references(worker)?.first() {
            None => return Ok(Reach::default()),
            Some(reference) => self.trial.get_or_init(|| {
                let tried = self.try_on_known(worker, reference);
                tried
                    .map(|(_, reach)| reach)
                    .map_err(|fault| format!("{:#}", fault.error))
            }),
        };
        tried.clone().map_err(anyhow::Error::msg)
    }

    pub(super) fn solve(
        &self,
        worker: &mut Worker,
        reference: &Part,
        source: &InputSource,
        input: &[u8],
        scale: Scale,
    ) -> Result<(Response, Option<Vec<u8>>), Fault> {
        let is_beside_spec =
            source.is_spec() || source.role() == Role::StoredCase && self.spec().is_some();
        let is_small = is_beside_spec && !matches!(source.request, Some(Request::Worst(_)));
        let time = (is_small && reference.owner == Owner::Workspace).then_some(BRUTE_FORCE_TIME);
        let said = self.run(worker, reference, &[], input, time)?;
        let is_overrun = matches!(said.ending, Ending::Over(_));
        Ok(match self.output(reference, &[], source, scale, said)? {
            None if is_overrun => (Response::TimedOut, None),
            None => (Response::Declined, None),
            Some(printed) => {
                let unread = || format!("cannot read what {} printed", reference.subject(&[]));
                (
                    Response::Answered,
                    Some(text::decode(printed).with_context(unread)?),
                )
            }
        })
    }

    /// An archive may have several, so the first that passes is taken.
    fn choose(&self, worker: &mut Worker) -> Result<Chosen> {
        let mut references = Vec::from_iter(self.found.with_role(Role::Reference).cloned());
        let mut samples = Samples::NotAsked;
        let mut first_error = None;
        while let Some(reference) = references
            .first()
            .filter(|part| part.trust == Trust::Partial)
        {
            match self.try_on_known(worker, reference) {
                Ok((Samples::NoneAnswered, _)) if references.len() > 1 => {}
                Ok((verdict, reach)) => {
                    samples = verdict;
                    self.trial.get_or_init(|| Ok(reach));
                    break;
                }
                Err(fault) if fault.trust == Trust::Full => return Err(fault.error),
                Err(fault) if references.len() == 1 => {
                    let advice = "the archive's reference solution cannot be trusted, so write a brute* of your own";
                    return Err(first_error.unwrap_or(fault.error).context(advice));
                }
                Err(fault) => first_error = first_error.or(Some(fault.error)),
            }
            references.remove(0);
        }
        Ok(Chosen {
            references,
            samples,
        })
    }

    /// The stored cases that have an answer, and any other samples of the archive's, shortest first.
    fn known(&self) -> Result<Vec<Known>> {
        let judging = &self.found.judging;
        let stored = self
            .problem
            .tests()
            .filter(|(_, test)| match test.answer.as_deref() {
                Some([]) => judging.needs_answers(),
                answer => answer.is_some() && judging.interactor.is_none(),
            });
        let mut known = Vec::from_iter(stored.map(|(name, test)| Known {
            name: name.to_string(),
            is_sample: name.is_sample(),
            test,
        }));
        for archived in self.found.archived.iter() {
            for Sample { input, output } in archived.samples()? {
                if !known
                    .iter()
                    .any(|known| known.test.input == input.as_bytes())
                {
                    known.push(Known {
                        name: "a sample".into(),
                        is_sample: true,
                        test: Test {
                            input: input.into(),
                            answer: Some(output.into()),
                        },
                    });
                }
            }
        }
        known.sort_by_key(|known| known.test.input.len());
        Ok(known)
    }

    /// It may give up on a case, but not get one wrong.
    fn try_on_known(
        &self,
        worker: &mut Worker,
        reference: &Part,
    ) -> Result<(Samples, Reach), Fault> {
        let unfit = |error| Fault::new(reference.trust, error);
        self.launch(worker, reference, &[], None).map_err(unfit)?;
        let stored = &self.problem.settings.judging;
        let (mut samples, mut reach) = (Samples::ThereAreNone, Reach::default());
        for Known {
            name,
            is_sample,
            test,
        } in self.known()?
        {
            let (source, scale) = (
                InputSource::named(Role::StoredCase, &name),
                Scale::of(&test.input),
            );
            if is_sample {
                samples = samples.max(Samples::NoneAnswered);
            }
            if !reach.is_worth_asking(scale) {
                continue;
            }
            let solved = self.solve(worker, reference, &source, &test.input, scale);
            let (response, output) =
                solved.map_err(|fault| fault.on_input(&source, &test.input))?;
            reach.add(scale, response);
            let Some(output) = output else { continue };
            if let Some(objection) = self.objection(worker, &test, &output)? {
                let (subject, printed) = (reference.subject(&[]), String::from_utf8_lossy(&output));
                return Err(unfit(anyhow!(
                    "{subject} fails {name}, so correct one of the two: {objection}\nit printed: {:.200}",
                    printed.trim_end()
                )));
            }
            let answer = test.answer.as_deref().unwrap_or_default();
            if stored.needs_answers()
                && stored.many_answers.is_none()
                && judge::mismatch(stored.comparer, answer, &output).is_some()
            {
                samples = Samples::DifferInLayout;
            } else if is_sample {
                samples = samples.max(Samples::Agree);
            }
        }
        Ok((samples, reach))
    }
}
