//! Times a solution beside the read floor, and beside a rival if there is one.

use std::time::{Duration, Instant};

use crate::build::Solution;
use crate::process::{Usage, Worker};
use crate::trial::{Detail, Rig, Test, Trial};
use crate::verdict::Verdict;

/// The least that any solution must do.
pub(crate) const FLOOR: &str = "\
use std::io::Read;
fn main() {
    let mut chunk = [0; 1 << 16];
    while std::io::stdin().read(&mut chunk).unwrap() > 0 {}
}
";

const ROUNDS: usize = 41;
/// A slow case stops early, once it has had these rounds and this time.
const FEWEST_ROUNDS: usize = 5;
const PATIENCE: Duration = Duration::from_secs(3);

pub(crate) struct Timing {
    /// The median.
    pub(crate) cpu: Duration,
    /// Half the distance between the quartiles.
    pub(crate) spread: Duration,
    /// The peak of all rounds.
    pub(crate) memory_kib: u64,
}

/// A time, or the trial that failed.
pub(crate) type Measured = Result<Timing, Trial>;

pub(crate) struct Heat {
    pub(crate) ours: Measured,
    /// `None` for an interactive problem, where there is no input to read.
    pub(crate) floor: Option<Timing>,
    pub(crate) rival: Option<Measured>,
}

/// Runs the programs in turn, round after round, so that the machine's moods hit them alike.
/// Every run is judged, and a program that fails runs no more.
pub(crate) fn measure(
    rig: &Rig,
    worker: &mut Worker,
    test: &Test,
    floor: &Solution,
    rival: Option<&Solution>,
) -> Heat {
    let unjudged = Test {
        input: test.input.clone(),
        answer: None,
    };
    let mut ours = Lane::new(&rig.solution, test);
    let mut floor = rig
        .problem
        .settings
        .interactor
        .is_none()
        .then(|| Lane::new(floor, &unjudged));
    let mut rival = rival.map(|rival| Lane::new(rival, test));

    let start = Instant::now();
    for round in 1..=ROUNDS {
        for lane in [Some(&mut ours), floor.as_mut(), rival.as_mut()]
            .into_iter()
            .flatten()
        {
            lane.run(rig, worker);
        }
        let is_over = ours.runs.is_err() && rival.as_ref().is_none_or(|rival| rival.runs.is_err());
        if is_over || (round >= FEWEST_ROUNDS && start.elapsed() > PATIENCE) {
            break;
        }
    }
    Heat {
        ours: ours.result(),
        floor: floor.and_then(|floor| floor.result().ok()),
        rival: rival.map(Lane::result),
    }
}

struct Lane<'a> {
    solution: &'a Solution,
    test: &'a Test,
    runs: Result<Vec<Usage>, Trial>,
}

impl<'a> Lane<'a> {
    fn new(solution: &'a Solution, test: &'a Test) -> Self {
        Self {
            solution,
            test,
            runs: Ok(Vec::new()),
        }
    }

    fn run(&mut self, rig: &Rig, worker: &mut Worker) {
        let Ok(runs) = &mut self.runs else { return };
        let trial = rig.judge_other(worker, self.solution, self.test, Detail::Screen);
        match trial.verdict {
            Verdict::Accepted => runs.push(trial.usage),
            _ => self.runs = Err(trial),
        }
    }

    fn result(self) -> Measured {
        let mut runs = self.runs?;
        runs.sort_by_key(|usage| usage.cpu);
        let quartile = |which: usize| runs[(runs.len() - 1) * which / 4].cpu;
        Ok(Timing {
            cpu: quartile(2),
            spread: (quartile(3) - quartile(1)) / 2,
            memory_kib: runs.iter().map(|usage| usage.memory_kib).max().unwrap_or(0),
        })
    }
}
