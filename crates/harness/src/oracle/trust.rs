//! An archive can be wrong. Its reference solution is tried before its word is taken.

use anyhow::{Context, Result, bail};

use super::part::Part;
use super::{Form, Oracle, ask_for_text};
use crate::judge::{self, BuiltProblem};
use crate::model::{Origin, Sample, Test};
use crate::process::Worker;
use crate::workspace::Problem;

/// What trying the reference on the samples left open.
#[derive(Clone, Copy, Default)]
pub(crate) struct Doubts {
    pub(crate) has_no_sample: bool,
    /// It lays its answers out otherwise than the samples do, so `check` would not accept them.
    pub(crate) has_other_layout: bool,
}

impl Oracle<'_> {
    /// Puts to use the first of an archive's references that passes the samples.
    pub(crate) fn try_on_samples(
        &mut self,
        worker: &mut Worker,
        built: &BuiltProblem,
    ) -> Result<Doubts> {
        let Some(archived) = self.archived().filter(|_| self.has_archives_reference()) else {
            return self.references[0].helper(worker).map(|_| Doubts::default());
        };
        let Problem {
            cases, settings, ..
        } = &built.problem;
        let stored = cases
            .all()?
            .into_iter()
            .filter(|case| case.name.number(Origin::Sample).is_some());
        let mut samples: Vec<Test> = stored
            .filter_map(|case| cases.read(&case, settings).ok())
            .collect();
        samples.retain(|sample| {
            sample
                .answer
                .as_ref()
                .is_some_and(|answer| !answer.is_empty())
        });
        for Sample { input, output } in archived.samples()? {
            if !samples
                .iter()
                .any(|sample| sample.input == input.as_bytes())
            {
                samples.push(Test {
                    input: input.into(),
                    answer: Some(output.into()),
                });
            }
        }

        let mut first_error = None;
        while !self.references.is_empty() {
            match self.try_reference(worker, built, &samples) {
                Ok(doubts) => return Ok(doubts),
                Err(error) => drop(first_error.get_or_insert(error)),
            }
            let unfit = self.references.remove(0);
            if let Form::Parts { credits, .. } = &mut self.form {
                credits.retain(|(file, _)| *file != unfit.name);
            }
        }
        let error = first_error.context("there is no reference solution")?;
        Err(error.context(
            "the archive's reference solution cannot be trusted, so write a brute* of your own",
        ))
    }

    fn try_reference(
        &self,
        worker: &mut Worker,
        built: &BuiltProblem,
        samples: &[Test],
    ) -> Result<Doubts> {
        let reference = &self.references[0];
        reference.helper(worker)?;
        let mut doubts = Doubts {
            has_no_sample: samples.is_empty(),
            has_other_layout: false,
        };
        for sample in samples {
            let output = answer_of(reference, worker, &sample.input)?;
            if let Some(objection) = built.objection(worker, sample, &output)? {
                bail!("{} fails a sample: {objection}", reference.subject(&[]));
            }
            if let (
                Form::Parts {
                    stored_comparer: Some(comparer),
                    ..
                },
                Some(answer),
            ) = (&self.form, &sample.answer)
            {
                doubts.has_other_layout |= judge::mismatch(*comparer, answer, &output).is_some();
            }
        }
        Ok(doubts)
    }

    /// The next reference that gives an answer, and whether that agrees with the test's.
    pub(crate) fn second_opinion(
        &self,
        worker: &mut Worker,
        built: &BuiltProblem,
        test: &Test,
    ) -> Option<(String, bool)> {
        test.answer.as_ref()?;
        self.references[1..].iter().find_map(|reference| {
            let output = answer_of(reference, worker, &test.input).ok()?;
            Some((
                reference.name.clone(),
                built.objection(worker, test, &output).ok()?.is_none(),
            ))
        })
    }
}

fn answer_of(reference: &Part, worker: &mut Worker, input: &[u8]) -> Result<Vec<u8>> {
    ask_for_text(reference, worker, input)?
        .with_context(|| format!("{} gave no answer", reference.subject(&[])))
}
