//! What a problem's known answers have in common. Where there are many right answers, an output
//! of another form is wrong all the same.

/// Each is a whole output that says that there is no answer.
const REFUSALS: [&[u8]; 3] = [b"No", b"-1", b"Impossible"];

/// The default is the form of no answer at all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct AnswerForm {
    /// The freest kind of token in any answer.
    freest: Option<TokenKind>,
    /// Whether each answer that is no refusal starts with `Yes`. `None` until there is one.
    starts_with_yes: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum TokenKind {
    Number,
    YesOrNo,
    Other,
}

impl TokenKind {
    fn of(token: &[u8]) -> Self {
        let is_number = |token: &str| token.parse::<f64>().is_ok();
        if token.eq_ignore_ascii_case(b"Yes") || token.eq_ignore_ascii_case(b"No") {
            Self::YesOrNo
        } else if token.iter().any(u8::is_ascii_digit) && str::from_utf8(token).is_ok_and(is_number)
        {
            Self::Number
        } else {
            Self::Other
        }
    }
}

impl AnswerForm {
    /// The form of these answers and one more.
    pub(crate) fn with(self, answer: &[u8]) -> Self {
        let tokens = answer.split(u8::is_ascii_whitespace);
        let mut tokens = tokens.filter(|token| !token.is_empty()).peekable();
        let is_yes = tokens
            .peek()
            .is_some_and(|first| first.eq_ignore_ascii_case(b"Yes"));
        Self {
            freest: self.freest.max(tokens.map(TokenKind::of).max()),
            starts_with_yes: match is_refusal(answer) {
                true => self.starts_with_yes,
                false => Some(is_yes && self.starts_with_yes != Some(false)),
            },
        }
    }

    /// Why the output cannot be right, on an input that has this right answer.
    pub(crate) fn objection(self, answer: &[u8], output: &[u8]) -> Option<&'static str> {
        let (known, printed) = (self.with(answer), Self::default().with(output));
        Some(
            if printed.freest.is_none() && !answer.trim_ascii().is_empty() {
                "the output is blank"
            } else if is_refusal(answer) && !is_refusal(output) {
                "this input has no solution"
            } else if is_refusal(output) && !is_refusal(answer) {
                "this input has a solution"
            } else if is_refusal(output) {
                return None;
            } else if known.freest == Some(TokenKind::Number) && printed.freest > known.freest {
                "every known answer has only numbers"
            } else if known.freest == Some(TokenKind::YesOrNo) && printed.freest > known.freest {
                "every known answer has only numbers, Yes and No"
            } else if known.starts_with_yes == Some(true) && printed.starts_with_yes == Some(false)
            {
                "every known solution starts with Yes"
            } else {
                return None;
            },
        )
    }
}

fn is_refusal(text: &[u8]) -> bool {
    REFUSALS
        .iter()
        .any(|word| text.trim_ascii().eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    /// The last of the known answers is this input's.
    #[rstest]
    #[case::blank(&["Yes\n1 2\n"], " \n", Some("blank"))]
    #[case::refuses(&["Yes\n1 2\n"], "No", Some("has a solution"))]
    #[case::refuses_by_number(&["3\n"], "-1", Some("has a solution"))]
    #[case::fails_to_refuse(&["IMPOSSIBLE\n"], "1 2", Some("has no solution"))]
    #[case::a_word(&["1 2", "3"], "hello", Some("only numbers"))]
    #[case::a_vector(&["1 2"], "[2, 1]", Some("only numbers"))]
    #[case::not_a_number(&["0.5"], "NaN", Some("only numbers"))]
    #[case::yes_among_numbers(&["1 2"], "Yes\n2 1", Some("only numbers"))]
    #[case::a_vector_after_yes(&["No", "Yes\n1"], "Yes\n[1]", Some("Yes and No"))]
    #[case::no_yes(&["No", "YES\n1 2"], "2 1", Some("starts with Yes"))]
    #[case::another_number(&["3"], "-12", None)]
    #[case::any_notation(&["3"], "007 1e-3 .5 123456789012345678901234567890123456789012", None)]
    #[case::only_a_part_refuses(&["1\n2\n"], "-1\n2", None)]
    #[case::the_answer_is_blank(&["\n"], "word", None)]
    #[case::another_answer_has_words(&["1+2", "3"], "1+1+1", None)]
    #[case::another_answer_lacks_yes(&["5", "Yes\n1"], "1", None)]
    #[case::another_solution(&["No", "Yes\n1 2"], "Yes 2 1", None)]
    fn some_outputs_are_wrong_however_many_answers_there_are(
        #[case] known: &[&str],
        #[case] output: &str,
        #[case] reason: Option<&str>,
    ) {
        let (answer, others) = known.split_last().unwrap();
        let others = others.iter().map(|other| other.as_bytes());
        let form = others.fold(AnswerForm::default(), AnswerForm::with);
        let objection = form.objection(answer.as_bytes(), output.as_bytes());
        match reason {
            Some(reason) => assert!(objection.unwrap().ends_with(reason), "{objection:?}"),
            None => assert_eq!(objection, None),
        }
    }
}
