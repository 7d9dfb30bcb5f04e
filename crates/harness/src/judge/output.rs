//! Judges an output, whoever printed it: by a checker, or by comparing it with the answer.

use std::borrow::Cow;
use std::time::Duration;

use anyhow::{Context, Result};

use super::compare::{mismatch, trimmed};
use super::{Decision, Difference, Hint, Neighbourhood};
use crate::compile::Builder;
use crate::model::{Comparer, Test, Verdict};
use crate::process::Worker;
use crate::workspace::{Judging, Owner};

/// How long a checker may take, and an interactor once the solution has ended.
pub(super) const CHECKER_TIME: Duration = Duration::from_secs(10);
/// A checker that breaks gives an `ERROR`. Where there is nothing to judge by, any output passes.
pub(crate) fn judge_output(
    builder: &Builder,
    worker: &mut Worker,
    judging: &Judging,
    test: &Test,
    output: &[u8],
) -> Result<Decision> {
    let answer = test.answer.as_deref().unwrap_or_default();
    let checker = match &judging.checker {
        _ if !judging.judges_output(test) => return Ok(Decision::ACCEPTED),
        None if judging.needs_answers() => return Ok(by_comparing(judging, answer, output)),
        None => return Ok(Decision::ACCEPTED),
        Some(checker) => checker,
    };
    let [output, answer] = [output, answer].map(|text| match checker.owner {
        Owner::Workspace => Cow::Borrowed(text),
        // Its own runner trims both, so it may well refuse a space at the end of a line.
        Owner::Archive => Cow::Owned(trimmed(text)),
    });
    let files = [
        worker.write("checker.in", &test.input)?,
        worker.write("checker.out", &output)?,
        worker.write("checker.ans", &answer)?,
    ];
    let launch = builder.launch(worker, &checker.into(), CHECKER_TIME)?;
    let ran = worker
        .capture(launch.args(files), b"")
        .with_context(|| format!("cannot run {checker}"))?;
    Ok(Decision::by_helper("checker", &checker.to_string(), &ran))
}

fn by_comparing(judging: &Judging, answer: &[u8], output: &[u8]) -> Decision {
    let Some(at) = mismatch(judging.comparer, answer, output) else {
        return Decision::ACCEPTED;
    };
    let objection = judging
        .many_answers
        .map(|form| form.objection(answer, output));
    let got = Neighbourhood::around(output, at.got);
    let hint = Hint::of(judging, answer, output, at);
    let mut message = match objection {
        Some(None) => {
            let way = judging.way_to_judge();
            let message =
                format!("it ran within the limits, and may be another right answer; {way}");
            return Decision::new(Verdict::Skip, message);
        }
        Some(Some(objection)) => format!("wrong answer: {objection}"),
        None => {
            let count = differing_lines(judging.comparer, answer, output);
            let count = count.map(|(some, all)| format!(" ({some} of {all} lines differ)"));
            format!(
                "wrong answer on line {}{}",
                got.number,
                count.unwrap_or_default()
            )
        }
    };
    message.extend(hint.map(|hint| format!("; {hint}")));
    let expected = Neighbourhood::around(answer, at.expected);
    Decision {
        difference: Some(Difference {
            expected,
            got,
            hint,
        }),
        ..Decision::new(Verdict::WrongAnswer, message)
    }
}

/// How many lines differ, of how many, where that is several and the lines pair up.
fn differing_lines(comparer: Comparer, answer: &[u8], output: &[u8]) -> Option<(usize, usize)> {
    let [answer, output] =
        [answer, output].map(|text| text.trim_ascii_end().split(|&byte| byte == b'\n'));
    let all = Some(answer.clone().count()).filter(|&all| all == output.clone().count())?;
    let differing = answer
        .zip(output)
        .filter(|(answer, output)| mismatch(comparer, answer, output).is_some())
        .count();
    (differing > 1).then_some((differing, all))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::model::Rule;

    #[rstest]
    #[case(b"1\n2\n", b"1 2\n", true, r#"1; only spaces and line breaks are swapped, which Baekjoon is said to have accepted, as `compare = "spacing"` would"#)]
    #[case(
        b"1\n2\n",
        b"1 2\n",
        false,
        "1; only the layout differs (spaces or line breaks)"
    )]
    #[case(
        b"1\n",
        b"\n1\n",
        true,
        "1; only the layout differs (spaces or line breaks)"
    )]
    #[case(b"1\n2\n", b"1\n\n\n", true, "2")]
    #[case(
        b"YES",
        b"Yes",
        true,
        "1; only capitals differ, which `ignore_case = true` would accept"
    )]
    #[case(
        b"0.3",
        b"0.30000000000000004",
        true,
        "1; the numbers are close, and `tolerance = 1e-9` would accept them"
    )]
    #[case(
        b"\xb0\xa1",
        b"\xea\xb0\x80",
        true,
        "1; the expected output is not UTF-8, so check how it was saved"
    )]
    #[case(b"1\n2\n3\n4\n", b"1\n0\n3\n0\n", true, "2 (2 of 4 lines differ)")]
    fn a_wrong_answer_says_where_and_what_is_special(
        #[case] answer: &[u8],
        #[case] output: &[u8],
        #[case] is_baekjoon: bool,
        #[case] rest: &str,
    ) {
        let judging = Judging {
            comparer: Rule::Lines.into(),
            compare: None,
            ignore_case: None,
            many_answers: None,
            checker: None,
            interactor: None,
            is_baekjoon,
        };
        let message = by_comparing(&judging, answer, output).message;
        assert_eq!(message, Some(format!("wrong answer on line {rest}")));
    }
}
