//! Which reference solution is believed, and whether its answer may be stored.
//!
//! An archive can be wrong, so its reference is tried on the samples before its word is taken.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::part::Part;
use super::{BRUTE_FORCE_TIME, Fault, InputSource, Oracle, Reply, Role, Trust};
use crate::judge;
use crate::model::{Origin, Sample, Test, Verdict};
use crate::process::Worker;
use crate::spec::Request;
use crate::text;
use crate::workspace::Owner;

pub(super) struct Chosen {
    /// The one in use, and then those that may give a second opinion.
    references: Vec<Arc<Part>>,
    samples: Samples,
}

/// What the samples say of the reference in use.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Samples {
    /// It is the owner's, or there is none.
    NotAsked,
    ThereAreNone,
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
            (self.reference.get(), reply.has_answer, &reply.test.answer)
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
            Samples::ThereAreNone if has_layout && *stored != self.found.judging => {
                Some(r#"no sample vouches for the answer's layout; set `compare = "spacing"`"#)
            }
            _ => None,
        };
        if verdict == Verdict::Accepted {
            return review;
        }
        let unvouched = chosen.samples == Samples::ThereAreNone;
        let second = chosen.references[1..].iter().find_map(|other| {
            let output = self
                .solve(worker, other, &reply.source, &reply.test.input)
                .ok()??;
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

    pub(super) fn solve(
        &self,
        worker: &mut Worker,
        reference: &Part,
        source: &InputSource,
        input: &[u8],
    ) -> Result<Option<Vec<u8>>, Fault> {
        if source
            .request
            .is_some_and(|request| self.too_hard.has(request))
        {
            return Ok(None);
        }
        let is_small = source
            .request
            .is_some_and(|request| !matches!(request, Request::Worst(_)));
        let time = (is_small && reference.owner == Owner::Workspace).then_some(BRUTE_FORCE_TIME);
        let said = self.run(worker, reference, &[], input, time)?;
        let answer = self
            .output(reference, &[], source, said)?
            .map(text::decode)
            .transpose();
        Ok(answer
            .with_context(|| format!("cannot read what {} printed", reference.subject(&[])))?)
    }

    fn choose(&self, worker: &mut Worker) -> Result<Chosen> {
        let mut references = Vec::from_iter(self.found.with_role(Role::Reference).cloned());
        let mut samples = Samples::NotAsked;
        let mut first_error = None;
        while let Some(reference) = references
            .first()
            .filter(|part| part.trust == Trust::Partial)
        {
            match self.try_on(worker, reference, &self.samples()?) {
                Ok(verdict) => {
                    samples = verdict;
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

    /// The stored samples, and any others that the archive has.
    fn samples(&self) -> Result<Vec<Test>> {
        let mut stored = Vec::from_iter(self.problem.tests());
        stored.retain(|(name, _)| name.number(Origin::Sample).is_some());
        let mut tests = Vec::from_iter(stored.into_iter().map(|(_, test)| test));
        tests.retain(|test| matches!(test.answer.as_deref(), Some([_, ..])));
        for archived in self.found.archived.iter() {
            for Sample { input, output } in archived.samples()? {
                if !tests.iter().any(|test| test.input == input.as_bytes()) {
                    tests.push(Test {
                        input: input.into(),
                        answer: Some(output.into()),
                    });
                }
            }
        }
        Ok(tests)
    }

    fn try_on(
        &self,
        worker: &mut Worker,
        reference: &Part,
        tests: &[Test],
    ) -> Result<Samples, Fault> {
        let unfit = |error| Fault::new(reference.trust, error);
        self.launch(worker, reference, &[], None).map_err(unfit)?;
        let stored = &self.problem.settings.judging;
        let subject = reference.subject(&[]);
        let mut samples = if tests.is_empty() {
            Samples::ThereAreNone
        } else {
            Samples::Agree
        };
        for test in tests {
            let output = self.solve(worker, reference, &InputSource::given(), &test.input)?;
            let output =
                output.ok_or_else(|| unfit(anyhow!("{subject} gave no answer to a sample")))?;
            if let Some(objection) = self.objection(worker, test, &output)? {
                return Err(unfit(anyhow!("{subject} fails a sample: {objection}")));
            }
            let answer = test.answer.as_deref().unwrap_or_default();
            if stored.needs_answers() && judge::mismatch(stored.comparer, answer, &output).is_some()
            {
                samples = Samples::DifferInLayout;
            }
        }
        Ok(samples)
    }
}
