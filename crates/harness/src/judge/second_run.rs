//! The checked build finds bugs, and the site's build decides: a failure that the overflow checks
//! may have caused is run again without them.

use super::{BuiltProblem, Detail, TestResult};
use crate::compile::Build;
use crate::model::{Test, Verdict};
use crate::process::Worker;
use crate::workspace::{OverflowRule, Problem};

/// A failure that the site's build might not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Doubt {
    Overflow,
    Time,
    Memory,
    Stack,
}

/// What becomes of a failure.
#[derive(Debug, PartialEq)]
enum Next {
    Stands,
    RunAgain,
    /// With no answer, only a stored case can show that an overflow does no harm.
    RunAgainIfHarmless,
}

/// A `TLE` stands here, since its second run must wait until nothing else runs.
fn next(doubt: Doubt, build: Build, rule: OverflowRule, is_output_judged: bool) -> Next {
    match doubt {
        _ if matches!(build, Build::Site | Build::Debug) => Next::Stands,
        Doubt::Memory | Doubt::Stack => Next::RunAgain,
        Doubt::Time => Next::Stands,
        Doubt::Overflow if rule != OverflowRule::SiteDecides => Next::Stands,
        Doubt::Overflow if is_output_judged => Next::RunAgain,
        Doubt::Overflow => Next::RunAgainIfHarmless,
    }
}

impl BuiltProblem<'_> {
    pub(super) fn settle(
        &self,
        worker: &mut Worker,
        mut first: TestResult,
        test: &Test,
        detail: Detail,
    ) -> TestResult {
        let rule = self.problem.settings.overflow;
        let is_judged = self.judging.judges_output(test);
        let step = |doubt| next(doubt, self.build, rule, is_judged);
        match first.doubt.map(step) {
            None | Some(Next::Stands) => first,
            Some(Next::RunAgainIfHarmless) if !self.is_harmless(worker, &first) => {
                first.message = first.message.map(|message| {
                    message + "; with no answer to compare, that may be harmless, and a brute force would settle it"
                });
                first
            }
            Some(_) => self.second_run(worker, first, test, detail),
        }
    }

    /// Whether the same place overflows on a stored case that passes.
    fn is_harmless(&self, worker: &mut Worker, overflow: &TestResult) -> bool {
        let harmless = self.harmless_overflows.get_or_init(|| {
            let tests = self.problem.tests();
            let answered = tests.filter(|(_, test)| test.answer.is_some());
            let harmless = answered.filter_map(|(_, test)| {
                let checked = self.run(worker, &self.solution, &test, Detail::Screen);
                let panic = checked.panic?;
                (self.run_as_site(worker, &test, Detail::Screen).verdict == Verdict::Accepted)
                    .then_some(panic)
            });
            harmless.collect()
        });
        harmless
            .iter()
            .any(|panic| overflow.panic.as_ref() == Some(panic))
    }

    fn run_as_site(&self, worker: &mut Worker, test: &Test, detail: Detail) -> TestResult {
        let Problem { source, site, .. } = &self.problem;
        match self.builder.solution(worker, source, site, Build::Site) {
            Ok(solution) => self.run(worker, &solution, test, detail),
            Err(not_run) => not_run.into(),
        }
    }

    /// Lets the site's own build decide on a failure.
    pub(crate) fn second_run(
        &self,
        worker: &mut Worker,
        mut first: TestResult,
        test: &Test,
        detail: Detail,
    ) -> TestResult {
        let second = self.run_as_site(worker, test, detail);
        let has_overflowed =
            first.doubt == Some(Doubt::Overflow) && self.judging.judges_output(test);
        let is_cleared = match second.verdict {
            Verdict::Accepted => true,
            // An output that nothing could judge does not show that an overflow is harmless.
            Verdict::Skip => !has_overflowed || self.is_harmless(worker, &first),
            _ => false,
        };
        if is_cleared && self.build == Build::Checked {
            return TestResult {
                doubt: first.doubt,
                panic: first.panic,
                ..second
            };
        } else if is_cleared || !has_overflowed || second.verdict == Verdict::Error {
            return second;
        }
        // The overflow may be the cause of the second failure or not, so both are shown.
        let messages = first.message.zip(second.message);
        first.message =
            messages.map(|(first, second)| format!("{first}\nas the site builds it: {second}"));
        first.ran_out_of_time = second.ran_out_of_time;
        if let (Some(first), Some(second)) = (&mut first.evidence, second.evidence) {
            (first.output, first.difference) = (second.output, second.difference);
        }
        first
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::workspace::OverflowRule::*;

    #[rstest]
    #[case(Doubt::Overflow, Build::Checked, SiteDecides, true, Next::RunAgain)]
    #[case(
        Doubt::Overflow,
        Build::Checked,
        SiteDecides,
        false,
        Next::RunAgainIfHarmless
    )]
    #[case(Doubt::Overflow, Build::Checked, AlwaysFails, true, Next::Stands)]
    #[case(Doubt::Overflow, Build::Debug, SiteDecides, true, Next::Stands)]
    #[case(Doubt::Stack, Build::Checked, AlwaysFails, false, Next::RunAgain)]
    #[case(Doubt::Memory, Build::Unchecked, Unchecked, true, Next::RunAgain)]
    #[case(Doubt::Memory, Build::Site, Unchecked, true, Next::Stands)]
    #[case(Doubt::Time, Build::Checked, SiteDecides, true, Next::Stands)]
    fn a_failure_runs_again_only_where_the_sites_build_may_differ(
        #[case] doubt: Doubt,
        #[case] build: Build,
        #[case] rule: OverflowRule,
        #[case] is_output_judged: bool,
        #[case] expected: Next,
    ) {
        assert_eq!(next(doubt, build, rule, is_output_judged), expected);
    }
}
