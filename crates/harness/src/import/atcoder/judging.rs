//! How a task is judged, as far as its words tell. Both languages are read.

use super::statement::{Statement, Topic};

/// How many characters around the mention of an error may hold its size.
const REACH: usize = 120;

// A wording is a row of parts, with spaces between them. In each part, `|` sets apart the words that
// may stand there. A part that ends in `|` may be left out.

const ERRORS: [&str; 2] = [
    "絶対|相対 誤差",
    "absolute|relative error|orrelative|orabsolute",
];
/// What a task says where several answers are right.
const ASKS_FOR_ANY: [&str; 10] = [
    "どれを|いずれを|どちらを 出力しても|答えても",
    "どの|どのような 順|順番 で出力しても",
    "任意の 順|順序|順番 で出力",
    "1つ|1個|一つ|ひとつ を| 求め|出力|構成|構築|示|見つけ|挙げ|答え",
    "一例を|かは任意です|発見して",
    "print|output|find|show|construct anyofthem|anysuch|onesuch",
    "constructany|printsucha|printanyone|printoneway|printasequenceofoperations",
    "anyofthem willbe|is|maybe accepted|considered|printed",
    "multiple solutions|answers|possiblesolutions|valid|correct",
    "outputisconsideredcorrect",
];
/// What the explanation of a sample says then.
const ACCEPTS_OTHERS: [&str; 2] = [
    "も 正解に|正解と|正解です|正答と",
    "also be| accepted|consideredcorrect",
];
/// Such a sentence only says how the one answer may be written, or that it is one integer.
const ONE_ANSWER: [&str; 2] = ["誤差|error|空行", "整数 1つ|1個|一つ|ひとつ"];
const INTERACTIVE: [&str; 4] = [
    "インタラクティブ|対話式|対話型",
    "interactive task|problem",
    "flush the| standard| output|stdout",
    "出力を flush|フラッシュ",
];

#[derive(Debug, PartialEq)]
pub(super) enum Tolerance {
    NotStated,
    Of(f64),
    NotUnderstood,
}

/// The sentences of some sections, in lower case, and without white space or TeX's braces.
fn sentences(statement: &Statement, is_wanted: impl Fn(Topic) -> bool) -> Vec<String> {
    let sections = statement
        .sections
        .iter()
        .filter(|section| is_wanted(section.topic));
    let text = String::from_iter(sections.map(|section| section.text));
    let text = text.replace(". ", "。").replace(".\n", "。");
    text.split_inclusive(['。', '．']).map(squeezed).collect()
}

fn squeezed(text: &str) -> String {
    let letters = text
        .chars()
        .filter(|&letter| !letter.is_whitespace() && !"{}$".contains(letter));
    String::from_iter(letters.map(|letter| match letter {
        '−' => '-',
        '１' => '1',
        _ => letter.to_ascii_lowercase(),
    }))
}

fn task_sentences(statement: &Statement) -> Vec<String> {
    sentences(statement, |topic| {
        !matches!(topic, Topic::SampleInput | Topic::SampleOutput)
    })
}

/// Every text that has one of these wordings.
fn phrases(wordings: &[&str]) -> Vec<String> {
    let longer = |starts: Vec<String>, part: &str| {
        let ends =
            |start: &String| Vec::from_iter(part.split('|').map(|word| format!("{start}{word}")));
        starts.iter().flat_map(ends).collect()
    };
    let all = wordings
        .iter()
        .flat_map(|wording| wording.split(' ').fold(vec![String::new()], longer));
    all.collect()
}

fn has_any(text: &str, wordings: &[&str]) -> bool {
    phrases(wordings).iter().any(|phrase| text.contains(phrase))
}

pub(super) fn is_interactive(statement: &Statement) -> bool {
    has_any(&task_sentences(statement).concat(), &INTERACTIVE)
}

pub(super) fn is_heuristic(statement: &Statement) -> bool {
    let mut headings = statement
        .sections
        .iter()
        .map(|section| squeezed(section.heading));
    headings.any(|heading| has_any(&heading, &["入力生成|採点方法|ツール|inputgeneration"]))
}

pub(super) fn has_many_answers(statement: &Statement) -> bool {
    let says = |mut sentences: Vec<String>, wordings: &[&str]| {
        sentences
            .retain(|sentence| !has_any(sentence, &ONE_ANSWER) && small_number(sentence).is_none());
        has_any(&sentences.concat(), wordings)
    };
    let explanations = sentences(statement, |topic| topic == Topic::SampleOutput);
    let is_tolerant = tolerance(statement) != Tolerance::NotStated;
    says(task_sentences(statement), &ASKS_FOR_ANY)
        || !is_tolerant && says(explanations, &ACCEPTS_OTHERS)
}

pub(super) fn tolerance(statement: &Statement) -> Tolerance {
    tolerance_in(&task_sentences(statement).concat())
}

fn tolerance_in(text: &str) -> Tolerance {
    let mut mentions = Vec::from_iter(phrases(&ERRORS).iter().filter_map(|error| text.find(error)));
    mentions.sort_unstable();
    let after = |&at: &usize| small_number(&String::from_iter(text[at..].chars().take(REACH)));
    let before = |&at: &usize| {
        small_number(&text[text[..at].char_indices().rev().take(REACH).last()?.0..at])
    };
    match mentions
        .iter()
        .find_map(after)
        .or_else(|| mentions.iter().find_map(before))
    {
        Some(tolerance) => Tolerance::Of(tolerance),
        None if mentions.is_empty() => Tolerance::NotStated,
        None => Tolerance::NotUnderstood,
    }
}

/// The first number like `10^-6`, `2^-51`, `1e-6` or `0.001`.
fn small_number(text: &str) -> Option<f64> {
    let digits = |rest: &str| String::from_iter(rest.chars().take_while(char::is_ascii_digit));
    text.char_indices().find_map(|(at, _)| {
        let after = |start| text[at..].strip_prefix(start).map(digits);
        let number = if let Some(power) = after("10^-").or_else(|| after("1e-")) {
            format!("1e-{power}").parse().ok()?
        } else if let Some(power) = after("2^-") {
            0.5_f64.powi(power.parse().ok()?)
        } else {
            format!("0.0{}", after("0.0")?).parse().ok()?
        };
        (0.0 < number && number < 1.0).then_some(number)
    })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Tolerance::*;
    use super::*;
    use crate::import::html::Page;

    #[rstest]
    #[case("絶対誤差または相対誤差が 10^{-6} 以下なら正解", Of(1e-6))]
    #[case("A relative or absolute error of 10^{ −9 } is fine.", Of(1e-9))]
    #[case("1e-4 までの絶対誤差を許す", Of(1e-4))]
    #[case("Keep the absolute error below 0.001.", Of(0.001))]
    #[case("相対誤差は 2^{-3} まで", Of(0.125))]
    #[case("Keep the absolute error small.", NotUnderstood)]
    #[case("時計の誤差は 10^{-2} 秒です", NotStated)]
    fn a_tolerance_is_the_number_beside_the_error(#[case] text: &str, #[case] expected: Tolerance) {
        assert_eq!(tolerance_in(&squeezed(text)), expected);
    }

    fn read<T>(task: &str, sample: &str, question: fn(&Statement) -> T) -> T {
        let html = format!(
            "<div id=task-statement><h3>Output</h3>{task}<h3>Sample Output 1</h3>{sample}</div>"
        );
        question(&Statement::of(&Page::parse(&html).unwrap()))
    }

    #[rstest]
    #[case("そのような列を 1 つ求めてください", "", true)]
    #[case("塗り方をひとつ構築せよ", "", true)]
    #[case("With multiple\nsolutions, pick freely.", "", true)]
    #[case("Print any one. The absolute error may be 1e-6.", "", true)]
    #[case("Print a path.", "Going left is also accepted.", true)]
    #[case("個数を表す整数 1 つを出力せよ", "", false)]
    #[case("Cards may be played in any order. Is N a multiple of 3?", "", false)]
    #[case(
        "An output is considered correct with a small relative error.",
        "",
        false
    )]
    #[case("An output is considered correct if it is off by 10^{-3}.", "", false)]
    #[case("絶対誤差は 0.01 まで。", "2.001 も正解になります。", false)]
    #[case("Print the list.", "空行だけでも正解になります。", false)]
    fn only_some_words_mean_many_answers(
        #[case] task: &str,
        #[case] sample: &str,
        #[case] expected: bool,
    ) {
        assert_eq!(read(task, sample, has_many_answers), expected);
    }

    #[rstest]
    #[case("This is an interactive task.", true)]
    #[case("After each question, flush the standard output.", true)]
    #[case("毎回、標準出力を flush すること。", true)]
    #[case(
        "Five cards of one suit are a flush. Output how many there are.",
        false
    )]
    #[case("A field of lush grass has N cows.", false)]
    #[case("Print to Standard Output whether the hand is a flush.", false)]
    fn only_an_output_that_is_flushed_is_an_interaction(
        #[case] task: &str,
        #[case] expected: bool,
    ) {
        assert_eq!(read(task, "", is_interactive), expected);
    }
}
