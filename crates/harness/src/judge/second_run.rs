//! The checked build finds bugs, and the site's build decides: a failure that the overflow checks
//! may have caused is run again without them.

use super::{BuiltProblem, Detail, TestResult};
use crate::compile::Build;
use crate::model::{Test, Verdict};
use crate::process::Worker;
use crate::workspace::OverflowRule;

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
        match first
            .doubt
            .map(|doubt| next(doubt, self.build, rule, is_judged))
        {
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
            let tests = self.problem.tests().into_iter();
            let answered = tests.filter(|(_, test)| test.answer.is_some());
            let results = answered.map(|(_, test)| self.judge(worker, &test, Detail::Screen));
            let passes = results.filter(|result| result.verdict == Verdict::Accepted);
            passes.filter_map(|result| result.panic).collect()
        });
        harmless
            .iter()
            .any(|panic| overflow.panic.as_ref() == Some(panic))
    }

    /// Lets the site's own build decide on a failure.
    pub(crate) fn second_run(
        &self,
        worker: &mut Worker,
        first: TestResult,
        test: &Test,
        detail: Detail,
    ) -> TestResult {
        let problem = &self.problem;
        let second =
            match self
                .builder
                .solution(worker, &problem.source, &problem.site, Build::Site)
            {
                Ok(solution) => self.run(worker, &solution, test, detail),
                Err(not_run) => not_run.into(),
            };
        match (second.verdict, first.doubt) {
            (Verdict::Accepted | Verdict::Skip, _) if self.build == Build::Checked => TestResult {
                doubt: first.doubt,
                panic: first.panic,
                ..second
            },
            (Verdict::Accepted | Verdict::Skip | Verdict::Error, _) => second,
            // The overflow's line says more than whatever came of it.
            (_, Some(Doubt::Overflow)) if self.judging.judges_output(test) => TestResult {
                ran_out_of_time: second.ran_out_of_time,
                ..first
            },
            _ => second,
        }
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
