//! What the inputs that passed have shown so far.

use std::collections::HashSet;

use serde::Serialize;

use super::attempt::{Output, Pass};
use super::corpus::Corpus;
use super::generated;
use crate::oracle::{Fault, Reach, Reply, Response};

/// How far a search got.
#[derive(Clone, Default, Serialize)]
pub(crate) struct InputCounts {
    pub(crate) fixed_inputs: usize,
    /// Every random input that was drawn.
    pub(crate) inputs: usize,
    #[serde(skip)]
    pub(crate) distinct_inputs: usize,
    pub(crate) mutants: usize,
    pub(crate) worst_cases: usize,
    /// Inputs on which the output was judged.
    pub(crate) compared: usize,
    pub(crate) largest_compared_bytes: usize,
    /// Among the reference's.
    pub(crate) distinct_answers: usize,
    /// Inputs on which only the limits were.
    #[serde(skip)]
    pub(crate) unanswered: usize,
    #[serde(skip)]
    pub(crate) other_answers: usize,
    /// Inputs that were illegal, or on which an archive's part failed.
    pub(crate) passed_over: usize,
    #[serde(skip)]
    pub(crate) largest_input_bytes: usize,
}

impl InputCounts {
    pub(super) fn ran(&self) -> usize {
        self.compared + self.unanswered + self.other_answers
    }

    pub(super) fn add(&mut self, output: Output, bytes: usize) {
        match output {
            Output::Right => {
                self.compared += 1;
                self.largest_compared_bytes = self.largest_compared_bytes.max(bytes);
            }
            Output::Unanswered => self.unanswered += 1,
            Output::Other => self.other_answers += 1,
        }
        self.largest_input_bytes = self.largest_input_bytes.max(bytes);
    }
}

#[derive(Default)]
pub(super) struct Tally {
    pub(super) counts: InputCounts,
    pub(super) reach: Reach,
    pub(super) corpus: Corpus,
    pub(super) answer_hashes: HashSet<u64>,
    /// The shortest input on which the reference gave up.
    pub(super) given_up: Option<Reply>,
    /// How many distinct inputs the reference refused and did not, and its first refusal.
    pub(super) refused: usize,
    pub(super) accepted: usize,
    pub(super) refusal: Option<Fault>,
    /// Of the inputs that got another of many answers, the one to show.
    pub(super) other_answer: Option<Pass>,
    /// What `--keep` chooses from, if the problem is to get cases.
    pub(super) small_passes: Option<Vec<Reply>>,
}

impl Tally {
    pub(super) fn note_refusal(&mut self, fault: Fault) {
        self.reach
            .note_refusal(fault.input.as_deref().unwrap_or_default());
        self.counts.passed_over += 1;
        self.refused += 1;
        self.refusal.get_or_insert(fault);
    }

    pub(super) fn note(&mut self, pass: Pass) {
        let Pass { reply, output, .. } = &pass;
        self.reach.note(reply);
        self.answer_hashes.extend(pass.answer_hash);
        self.counts.distinct_answers = self.answer_hashes.len();
        if reply.has_answer() || self.answer_hashes.is_empty() {
            self.corpus.add(&reply.test);
        }
        self.accepted += usize::from(reply.response != Response::NotAsked);
        if matches!(reply.response, Response::Declined | Response::TimedOut) {
            let is_shorter = |old: &Reply| reply.test.input.len() < old.test.input.len();
            if self.given_up.as_ref().is_none_or(is_shorter) {
                self.given_up = Some(pass.reply);
            }
        } else if *output == Output::Other {
            if self
                .other_answer
                .as_ref()
                .is_none_or(|old| rank(&pass) < rank(old))
            {
                self.other_answer = Some(pass);
            }
        } else if let Some(passes) = &mut self.small_passes
            && generated::could_be_case(reply)
        {
            passes.push(pass.reply);
        }
    }
}

/// The lowest is shown. A first line is often the same in every right answer, as an optimum is, so
/// one that differs is the likeliest bug.
fn rank(Pass { reply, result, .. }: &Pass) -> (bool, usize) {
    let output = result
        .evidence
        .as_ref()
        .and_then(|evidence| evidence.output.as_ref());
    let texts = [
        reply.test.answer.as_ref(),
        output.map(|output| &output.bytes),
    ];
    let [answer, output] =
        texts.map(|text| Some(text?.split(|&byte| byte == b'\n').next()?.trim_ascii()));
    (answer == output, reply.test.input.len())
}
