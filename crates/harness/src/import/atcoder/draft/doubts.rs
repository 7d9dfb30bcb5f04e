//! Rules that a task's story hints at, and that its constraints lack.

use super::format::VariableKind;
use super::plan::Plan;
use crate::spec::model::{Graph, Rule};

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
            let is_list = self.format.variables[list].kind == VariableKind::List;
            let len = self.format.count(list - 1);
            is_list && len.is_some_and(|len| self.facts[list].highs.contains(&len))
        };
        let is_distinct = |rule: &Rule| matches!(rule, Rule::Distinct(slots) if slots.len() == 1);
        let mut rules = self.facts.iter().flat_map(|facts| &facts.rules);
        (1..self.facts.len()).any(is_like_one) && !rules.any(is_distinct)
    }
}
