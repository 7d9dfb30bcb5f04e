//! What a task's story says of its input, and its constraints may not.

use super::token::{self, Token};
use super::{MAX_BYTES, MAX_CONSTRAINTS, tex};

pub(super) struct Story {
    pub(super) text: String,
    /// The sentences that promise something.
    pub(super) guarantees: Vec<String>,
    /// The sentences that may tell what an edge joins.
    pub(super) of_edges: Vec<Vec<Token>>,
    /// The first of those says so. A later one may be about the answer.
    pub(super) is_directed: bool,
    pub(super) may_be_directed: bool,
}

impl Story {
    pub(super) fn of(text: &str) -> Self {
        const DIRECTED: &str = " directed|one-way|有向";
        const EDGES: &str = "graph|edge|road|bridge|connect|グラフ|辺";
        let says = |text: &str, words: &str| {
            let lower = text.to_lowercase();
            words.split('|').any(|word| lower.contains(word))
        };
        let sentences = text.split_inclusive('。').flat_map(|text| text.split(". "));
        let mut guarantees = Vec::from_iter(sentences.map(tex::plain));
        let mut of_edges = guarantees.clone();
        // "Determine whether it is guaranteed that" asks, and promises nothing.
        guarantees.retain(|text| {
            says(text, "guarantee|保証") && !says(text, "constraints|制約|whether|determine if")
        });
        guarantees.truncate(MAX_CONSTRAINTS);
        of_edges.retain(|text| text.len() <= MAX_BYTES && says(text, EDGES));
        of_edges.truncate(MAX_CONSTRAINTS);
        let first = of_edges.first().map_or("", String::as_str);
        Self {
            text: text.into(),
            guarantees,
            of_edges: of_edges.iter().map(|text| token::tokens(text)).collect(),
            is_directed: says(first, DIRECTED) && !says(first, "undirected|無向"),
            may_be_directed: says(text, DIRECTED),
        }
    }

    pub(super) fn calls_a_string(&self, name: &str) -> bool {
        self.text.contains(&format!("string ${name}$"))
    }
}
