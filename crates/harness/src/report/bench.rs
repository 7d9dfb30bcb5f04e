//! The report of `judge bench`.

use serde::Serialize;

use super::table::Align::{Left, Right};
use super::table::table;
use super::{RepeatCommand, failure, json, mebibytes, painted};
use crate::model::Verdict;
use crate::ops::bench::{CaseResult, Measured, ProblemResult, Timing, verdict_of};
use crate::process::{Limits, Usage};
use crate::term::{self, BOLD, DIM, escape};

const BAR_CELLS: usize = 5;

pub(crate) fn text(result: &ProblemResult, again: &RepeatCommand) {
    let name = result.name.as_str();
    let title = format!("{BOLD}{}{BOLD:#}", escape::visible(name));
    let (limits, cases) = match &result.run {
        Ok(run) => run,
        Err(not_run) => {
            let head = format!("{title}   {}   ", painted(not_run.verdict()));
            return term::out(&(term::headed(&head, not_run.message()) + "\n"));
        }
    };
    let mut columns = vec![Left, Right, Right, Right, Right, Left, Left];
    let mut headings = vec![
        "cpu ms",
        "floor",
        "ratio",
        "memory",
        "time limit",
        "memory limit",
    ];
    if cases.iter().any(|case| case.rival.is_some()) {
        columns.extend([Right, Right]);
        headings.extend(["against ms", "against/ours"]);
    }
    let headings = headings
        .iter()
        .map(|heading| format!("{DIM}{heading}{DIM:#}"));
    let mut rows = vec![[title].into_iter().chain(headings).collect()];
    rows.extend(cases.iter().map(|case| row(case, *limits)));

    let mut text = table(&columns, &rows);
    text.extend(result.unjudged().map(|note| term::headed("", &note)));
    let largest = cases.iter().filter_map(|case| case.doubtful_bytes).max();
    let largest = largest.filter(|_| result.verdict() == Verdict::Accepted);
    text += &failure::largest_input(largest, &result.way_to_spec);
    if let Some((case, result)) = result.failures().next() {
        text += &failure::screen(&format!("{name} {case}"), result);
        if cases.iter().any(|case| case.ours.is_err()) {
            text += &again.field("bench", name, &[]);
        }
    }
    term::out(&(text + "\n"));
}

fn row(case: &CaseResult, limits: Limits) -> Vec<String> {
    let millis = |timing: &Timing| format!("{:.2}", json::millis(timing.cpu));
    let time = |measured: &Measured| match measured {
        Ok(timing) => format!("{} ±{:.2}", millis(timing), json::millis(timing.spread)),
        Err(result) => painted(result.verdict),
    };
    let ratio = |a: Option<&Timing>, b: Option<&Timing>| {
        a.zip(b)
            .map(|(a, b)| format!("{:.2}x", a.cpu.div_duration_f64(b.cpu)))
    };
    let ours = case.ours.as_ref().ok();
    let floor = case.floor.as_ref();
    let shares = ours.map(|ours| {
        limits.shares(Usage {
            cpu: ours.cpu,
            memory_kib: ours.memory_kib,
            ..Usage::default()
        })
    });
    let mut cells = vec![
        Some(escape::visible(&case.name)),
        Some(time(&case.ours)),
        floor.map(millis),
        ratio(ours, floor),
        ours.map(|ours| mebibytes(ours.memory_kib)),
        shares.map(|[time, _]| bar(time)),
        shares.map(|[_, memory]| bar(memory)),
    ];
    if let Some(rival) = &case.rival {
        cells.extend([Some(time(rival)), ratio(rival.as_ref().ok(), ours)]);
    }
    cells
        .into_iter()
        .map(|cell| cell.unwrap_or_else(|| "-".into()))
        .collect()
}

/// A share of a limit, to an eighth of a cell.
fn bar(share: f64) -> String {
    let eighths = (share * 8.0 * BAR_CELLS as f64).ceil() as usize;
    let cell = |at: usize| {
        ['·', '▏', '▎', '▍', '▌', '▋', '▊', '▉', '█'][eighths.saturating_sub(8 * at).min(8)]
    };
    let cells: String = (0..BAR_CELLS).map(cell).collect();
    format!("{cells} {:4.1}%", 100.0 * share)
}

pub(crate) fn json(results: &[ProblemResult], message: Option<String>) {
    #[derive(Serialize)]
    struct Case<'a> {
        name: &'a str,
        verdict: Verdict,
        cpu_ms: Option<f64>,
        spread_ms: Option<f64>,
        floor_ms: Option<f64>,
        against_verdict: Option<Verdict>,
        against_cpu_ms: Option<f64>,
        memory_kib: Option<u64>,
    }
    let cpu_ms = |timing: &Timing| json::millis(timing.cpu);
    let problems = results.iter().map(|result| json::WithCases {
        name: &result.name,
        verdict: result.verdict(),
        message: result.message(),
        cases: Vec::from_iter(result.cases().iter().map(|case| {
            let ours = case.ours.as_ref().ok();
            Case {
                name: &case.name,
                verdict: verdict_of(&case.ours),
                cpu_ms: ours.map(cpu_ms),
                spread_ms: ours.map(|ours| json::millis(ours.spread)),
                floor_ms: case.floor.as_ref().map(cpu_ms),
                against_verdict: case.rival.as_ref().map(verdict_of),
                against_cpu_ms: case.rival.iter().flatten().next().map(cpu_ms),
                memory_kib: ours.map(|ours| ours.memory_kib),
            }
        })),
    });
    json::print((), problems, message);
}
