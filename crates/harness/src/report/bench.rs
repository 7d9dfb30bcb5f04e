//! The report of `judge bench`.

use serde::Serialize;

use super::escape::visible;
use super::table::Align::{Left, Right};
use super::table::table;
use super::{Again, BOLD, DIM, failure, json, mebibytes, out, painted};
use crate::bench::{Heat, Measured, Timing};
use crate::process::{Limits, Usage};
use crate::trial::Trial;
use crate::verdict::{Halt, Verdict};
use crate::workspace::Name;

const BAR_CELLS: usize = 5;

pub(crate) struct ProblemResult {
    pub(crate) name: Name,
    pub(crate) run: Result<(Limits, Vec<CaseResult>), Halt>,
}

pub(crate) struct CaseResult {
    pub(crate) name: String,
    pub(crate) output_judged: bool,
    pub(crate) heat: Heat,
}

impl ProblemResult {
    fn cases(&self) -> &[CaseResult] {
        self.run.as_ref().map_or(&[], |(_, cases)| cases)
    }

    /// Each run that failed, ours before the rival's, with what to call it.
    fn failures(&self) -> impl Iterator<Item = (String, &Trial)> {
        let ours = self
            .cases()
            .iter()
            .filter_map(|case| Some((case.name.clone(), case.heat.ours.as_ref().err()?)));
        let rivals = self.cases().iter().filter_map(|case| {
            Some((
                format!("{} (--against)", case.name),
                case.heat.rival.as_ref()?.as_ref().err()?,
            ))
        });
        ours.chain(rivals)
    }

    pub(crate) fn verdict(&self) -> Verdict {
        match &self.run {
            Ok(_) => Verdict::of_cases(self.failures().map(|(_, trial)| trial.verdict)),
            Err(halt) => halt.verdict(),
        }
    }

    fn message(&self) -> Option<String> {
        if let Err(halt) = &self.run {
            return Some(halt.message().to_owned());
        }
        let verdict = self.verdict();
        match self.failures().find(|(_, trial)| trial.verdict == verdict) {
            Some((case, trial)) => Some(format!("{case}: {}", trial.message.as_deref()?)),
            None => self.unjudged(),
        }
    }

    fn unjudged(&self) -> Option<String> {
        let names = self
            .cases()
            .iter()
            .filter(|case| !case.output_judged)
            .map(|case| case.name.as_str());
        let names = names.collect::<Vec<_>>().join(", ");
        (!names.is_empty())
            .then(|| format!("judged on limits alone, as too big for the oracle: {names}"))
    }
}

fn verdict_of(measured: &Measured) -> Verdict {
    measured
        .as_ref()
        .map_or_else(|trial| trial.verdict, |_| Verdict::Accepted)
}

pub(crate) fn text(result: &ProblemResult, again: &Again) {
    let name = result.name.as_str();
    let title = format!("{BOLD}{}{BOLD:#}", visible(name));
    let (limits, cases) = match &result.run {
        Ok(run) => run,
        Err(halt) => {
            return out(&(failure::headed(
                &format!("{title}   {}   ", painted(halt.verdict())),
                halt.message(),
            ) + "\n"));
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
    if cases.iter().any(|case| case.heat.rival.is_some()) {
        columns.extend([Right, Right]);
        headings.extend(["against ms", "against/ours"]);
    }
    let headings = headings
        .iter()
        .map(|heading| format!("{DIM}{heading}{DIM:#}"));
    let mut rows = vec![[title].into_iter().chain(headings).collect()];
    rows.extend(cases.iter().map(|case| row(case, *limits)));

    let mut text = table(&columns, &rows);
    text.extend(result.unjudged().map(|note| failure::headed("", &note)));
    if let Some((case, trial)) = result.failures().next() {
        text += &failure::screen(&format!("{name} {case}"), trial);
        if cases.iter().any(|case| case.heat.ours.is_err()) {
            text += &failure::field("again", [again.command(&["bench", name])]);
        }
    }
    out(&(text + "\n"));
}

fn row(CaseResult { name, heat, .. }: &CaseResult, limits: Limits) -> Vec<String> {
    let millis = |timing: &Timing| format!("{:.2}", json::millis(timing.cpu));
    let time = |measured: &Measured| match measured {
        Ok(timing) => format!("{} ±{:.2}", millis(timing), json::millis(timing.spread)),
        Err(trial) => painted(trial.verdict),
    };
    let ratio = |a: Option<&Timing>, b: Option<&Timing>| {
        a.zip(b)
            .map(|(a, b)| format!("{:.2}x", a.cpu.div_duration_f64(b.cpu)))
    };
    let (ours, floor) = (heat.ours.as_ref().ok(), heat.floor.as_ref());
    let shares = ours.map(|ours| {
        limits.shares(Usage {
            cpu: ours.cpu,
            memory_kib: ours.memory_kib,
            ..Usage::default()
        })
    });
    let mut cells = vec![
        Some(visible(name)),
        Some(time(&heat.ours)),
        floor.map(millis),
        ratio(ours, floor),
        ours.map(|ours| mebibytes(ours.memory_kib)),
        shares.map(|[time, _]| bar(time)),
        shares.map(|[_, memory]| bar(memory)),
    ];
    if let Some(rival) = &heat.rival {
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
    format!(
        "{} {:4.1}%",
        (0..BAR_CELLS).map(cell).collect::<String>(),
        100.0 * share
    )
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
        cases: Vec::from_iter(result.cases().iter().map(|CaseResult { name, heat, .. }| {
            let ours = heat.ours.as_ref().ok();
            Case {
                name,
                verdict: verdict_of(&heat.ours),
                cpu_ms: ours.map(cpu_ms),
                spread_ms: ours.map(|ours| json::millis(ours.spread)),
                floor_ms: heat.floor.as_ref().map(cpu_ms),
                against_verdict: heat.rival.as_ref().map(verdict_of),
                against_cpu_ms: heat
                    .rival
                    .as_ref()
                    .and_then(|rival| rival.as_ref().ok())
                    .map(cpu_ms),
                memory_kib: ours.map(|ours| ours.memory_kib),
            }
        })),
    });
    json::print((), problems, message);
}
