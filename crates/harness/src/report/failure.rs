//! One failure on one screen.

use indicatif::HumanBytes;

use crate::judge::{Detail, Difference, Excerpt, Neighbourhood, TestResult};
use crate::term::{self, BOLD, DIM, MESSAGE_WIDTH, escape};

const STREAM_LINES: usize = 10;
const WARNINGS: usize = 3;
const STDERR_LINES: usize = 5;
/// With the label before it, a line of data fits 80 columns.
const DATA_WIDTH: usize = 68;
/// The columns of a line that are kept in view from its first difference on.
const ROOM_TO_DIFFER: usize = 16;

/// The heading of a screen: whose it is, and what happened.
pub(super) fn heading(subject: &str, message: &str) -> String {
    let head = format!("\n{BOLD}{}{BOLD:#}: ", escape::visible(subject));
    term::headed(&head, message)
}

/// Lines beside a label.
pub(super) fn field(label: &str, lines: impl IntoIterator<Item = String>) -> String {
    let mut text = String::new();
    for line in lines {
        text += &match (text.is_empty(), line.is_empty()) {
            (true, _) => format!("  {DIM}{label:<10}{DIM:#}{line}\n"),
            (false, false) => format!("{:12}{line}\n", ""),
            (false, true) => "\n".into(),
        };
    }
    text
}

/// A result's heading, input, output or first difference, and stderr.
pub(super) fn screen(subject: &str, result: &TestResult) -> String {
    let mut text = heading(subject, result.message.as_deref().unwrap_or("accepted"));
    let Some(evidence) = &result.evidence else {
        return text;
    };
    let whole = evidence.detail >= Detail::Window;
    let start = |stream| if whole { all(stream) } else { head(stream) };
    let or_empty = |lines: Vec<String>| match lines.is_empty() {
        true => vec![aside("empty")],
        false => lines,
    };

    text += &match &evidence.failed_test {
        Some((which, alone)) if !whole => field(
            "input",
            [aside(&format!("{which}, alone"))]
                .into_iter()
                .chain(head(alone)),
        ),
        _ => field("input", or_empty(start(&evidence.input))),
    };
    match &evidence.output {
        Some(output) if whole => text += &field("output", or_empty(start(output))),
        Some(output) if evidence.difference.is_none() => text += &field("output", start(output)),
        _ => {}
    }
    text.extend(evidence.difference.as_ref().map(difference));
    let end = |stream, count| match whole {
        true => all(stream),
        false => last(stream, count),
    };
    if let Some(said) = &evidence.exchange {
        text += &field("exchange", end(said, STREAM_LINES));
    }
    text += &field("stderr", end(&evidence.stderr, STDERR_LINES));
    if let Some(log) = &evidence.interactor {
        text += &field("judge log", end(log, STDERR_LINES));
    }
    text
}

/// For a pass on inputs that may be far below the full size.
pub(super) fn largest_input(bytes: Option<usize>, way_to_spec: &str) -> String {
    let note = |bytes| {
        let size = HumanBytes(bytes as u64);
        escape::visible(format!(
            "{size}; a spec adds inputs of the full size: {way_to_spec}"
        ))
    };
    field("largest", bytes.map(note))
}

/// What rustc warned of, which is often the very bug.
pub(super) fn compiler_warnings(result: &TestResult) -> String {
    let evidence = result.evidence.iter();
    let all = evidence.flat_map(|evidence| &evidence.compiler_warnings);
    let mut lines = Vec::from_iter(all.map(|warning| escape::cut(warning, 160)));
    if lines.len() > WARNINGS {
        let more = lines.drain(WARNINGS..).count();
        lines.push(aside(&format!("{more} more")));
    }
    field("rustc", lines)
}

pub(super) fn difference(Difference { expected, got, .. }: &Difference) -> String {
    let has_neighbours = |side: &Neighbourhood| side.before.is_some() || side.after.is_some();
    let widest = (expected.number.max(got.number) + 1).to_string().len();
    let digits = (has_neighbours(expected) || has_neighbours(got)).then_some(widest);
    field("expected", neighbourhood(expected, digits)) + &field("got", neighbourhood(got, digits))
}

/// With `digits`, the lines are numbered and the one that differs is marked.
fn neighbourhood(side: &Neighbourhood, digits: Option<usize>) -> Vec<String> {
    let width = DATA_WIDTH - digits.map_or(0, |digits| digits + 4);
    let differing = match &side.line {
        None => aside("end of output"),
        Some(line) if line.is_empty() => aside("empty line"),
        Some(line) => {
            // A long line scrolls until its difference is in view.
            let starts_a_character =
                |&from: &usize| line.get(from).is_none_or(|byte| byte & 0xc0 != 0x80);
            let lead = |from: usize| escape::exact(&line[from..side.column]).chars().count();
            let scroll = (1..=side.column)
                .filter(starts_a_character)
                .find(|&from| lead(from) <= width / 2);
            let shown = match scroll.filter(|_| lead(0) + ROOM_TO_DIFFER > width) {
                Some(from) => {
                    escape::shortened(format!("…{}", escape::exact(&line[from..])), width)
                }
                None => escape::shortened(escape::exact(line), width),
            };
            let kept = shown.trim_end_matches(' ');
            kept.to_owned() + &r"\x20".repeat(shown.len() - kept.len())
        }
    };
    let Some(digits) = digits else {
        return vec![differing];
    };
    let neighbour = |number: usize, line: &Option<Vec<u8>>| {
        let line = escape::cut(line.as_ref()?, width);
        Some(format!("{DIM}  {number:>digits$}{DIM:#}  {line}"))
    };
    let marked = format!("{BOLD}> {:>digits$}{BOLD:#}  {differing}", side.number);
    let lines = [
        neighbour(side.number - 1, &side.before),
        Some(marked),
        neighbour(side.number + 1, &side.after),
    ];
    lines.into_iter().flatten().collect()
}

fn aside(words: &str) -> String {
    format!("{DIM}({words}){DIM:#}")
}

fn lines(stream: &Excerpt) -> Vec<&[u8]> {
    let lines = stream.bytes.split_inclusive(|&byte| byte == b'\n');
    lines
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
        .collect()
}

pub(super) fn all(stream: &Excerpt) -> Vec<String> {
    let mut shown = Vec::from_iter(lines(stream).into_iter().map(escape::visible));
    if let Some(path) = stream.whole.as_ref().filter(|_| stream.is_cut()) {
        let path = escape::visible(path);
        let size = stream.size;
        shown.push(aside(&format!("cut: all {size} bytes are in {path}")));
    }
    shown
}

/// A note for a stream that is not all on the screen.
fn cut_note(stream: &Excerpt, hidden_lines: usize) -> Option<String> {
    (hidden_lines > 0 || stream.is_cut())
        .then(|| aside(&format!("cut: {} bytes in all", stream.size)))
}

pub(super) fn head(stream: &Excerpt) -> Vec<String> {
    let mut lines = lines(stream).into_iter();
    let first = lines.by_ref().take(STREAM_LINES);
    let mut shown = Vec::from_iter(first.map(|line| escape::cut(line, DATA_WIDTH)));
    shown.extend(cut_note(stream, lines.count()));
    shown
}

fn last(stream: &Excerpt, count: usize) -> Vec<String> {
    let mut lines = lines(stream);
    // This advice cannot work here, where a solution's environment is empty.
    lines.pop_if(|line| line.starts_with(b"note: run with `RUST_BACKTRACE"));
    let last = &lines[lines.len().saturating_sub(count)..];
    let shown = last.iter().skip_while(|line| line.is_empty()).map(|line| {
        let excess = line.len().saturating_sub(MESSAGE_WIDTH);
        let dots = if excess > 0 { "…" } else { "" };
        format!("{dots}{}", escape::visible(&line[excess..]))
    });
    let note = cut_note(stream, lines.len() - last.len());
    note.into_iter().chain(shown).collect()
}
