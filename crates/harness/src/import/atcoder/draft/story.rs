//! What a task's story says of its input, and its constraints may not.

use super::format::Role;
use super::plan::Plan;
use super::token::{self, Token};
use super::{MAX_BYTES, MAX_CONSTRAINTS, tex};
use crate::spec::model::{Graph, Rule};

pub(super) struct Story {
    text: String,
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
        guarantees.retain(|text| says(text, "guarantee|保証") && !says(text, "constraints|制約"));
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

impl Plan<'_> {
    /// Takes in what is plain, and gives the rest as doubts.
    pub(super) fn read_story(&mut self) -> Vec<String> {
        let story = self.story.text.to_lowercase();
        let mut words = Vec::from_iter(story.split(|letter: char| !letter.is_alphabetic()));
        words.retain(|word| !word.is_empty());
        let mut doubts = Vec::new();
        for (graph, word, japanese) in [
            (Graph::Simple, "simple", "単純"),
            (Graph::Connected, "connected", "連結"),
        ] {
            let is_adjective = |words: &[&str]| {
                let is_other = ["component", "components", "path"].contains(&words[1]);
                words[0] == word && words.contains(&"graph") && !is_other
            };
            match self.edges(graph)[..] {
                _ if !words.windows(5).any(is_adjective) && !story.contains(japanese) => {}
                [] => {}
                [ends] => self.describe_graph(graph, ends),
                _ => doubts.push(format!(
                    "the statement speaks of a {word} graph; add {word}(U, V) after its edges"
                )),
            }
        }
        if self.may_lack_a_tree() {
            doubts.push("N - 1 pairs of vertices are likely a tree; if so, add tree(U, V) after their block".into());
        }
        if (story.contains("permutation") || story.contains("順列"))
            && self.may_lack_a_permutation()
        {
            doubts.push(
                "the statement speaks of a permutation; if a list is one, add `distinct` after it"
                    .into(),
            );
        }
        doubts
    }

    fn may_lack_a_permutation(&self) -> bool {
        let is_like_one = |list: usize| {
            let is_list = self.format.variables[list].role == Role::List;
            let len = self.format.count(list - 1);
            is_list && len.is_some_and(|len| self.facts[list].highs.contains(&len))
        };
        let is_distinct = |rule: &Rule| matches!(rule, Rule::Distinct(slots) if slots.len() == 1);
        let mut rules = self.facts.iter().flat_map(|facts| &facts.rules);
        (1..self.facts.len()).any(is_like_one) && !rules.any(is_distinct)
    }
}
