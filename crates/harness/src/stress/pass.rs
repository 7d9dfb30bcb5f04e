//! A search that found nothing is a pass only if its comparisons could have found something.

use std::collections::HashSet;

use super::{InputCounts, MANY_REPEATS, hash_of_tokens};
use crate::model::NotRun;
use crate::oracle::{Allows, Oracle};
use crate::term;
use crate::workspace::{Problem, layout};

pub(super) fn ensure_evidence(
    problem: &Problem,
    oracle: &Oracle,
    counts: &InputCounts,
) -> Result<(), NotRun> {
    let name = &problem.name;
    let stored = problem
        .tests()
        .filter_map(|(_, test)| Some(hash_of_tokens(&test.answer?)));
    let inputs = counts.inputs;
    let distinct_inputs = counts.distinct_inputs;
    if inputs > 0 && distinct_inputs * MANY_REPEATS <= inputs {
        term::warn(&format!(
            "{name}: only {distinct_inputs} of {inputs} inputs were distinct; either the problem has few, or the generator ignores its seed"
        ));
    }
    let shortfall = if oracle.has_open_rules() {
        let spec = layout::spec(name);
        format!(" and nothing was found, but a pass needs a spec with no `todo`; finish {spec}")
    } else if let others @ 1.. = counts.other_answers {
        let way = oracle.judging().way_to_judge();
        format!("; {others} got another answer than the reference's, which may be right too; {way}")
    } else if counts.distinct_answers == 1 && HashSet::<_>::from_iter(stored).len() > 1 {
        ", but all had one answer, where the stored cases have several; write a gen* that makes the others".into()
    } else if counts.compared > 0 {
        return Ok(());
    } else if oracle.allows() == Allows::Comparing {
        let reason = "no answer was compared: the oracle declined every input";
        return Err(NotRun::Skip(reason.into()));
    } else {
        format!(", and no answer was compared: {}", oracle.lacking())
    };
    let ran = term::counted(counts.ran(), "input");
    Err(NotRun::NotCompared(format!(
        "{ran} ran within the limits{shortfall}"
    )))
}
