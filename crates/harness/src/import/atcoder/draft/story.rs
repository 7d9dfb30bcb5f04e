//! What a task's story says of its input, and its constraints may not.

use super::constraint::Pass;
use super::plan::{Plan, Rule, Variable, plus};
use super::tex;

pub(super) fn has_directed_graph(story: &str) -> bool {
    let lower = story.to_lowercase();
    [" directed", "one-way", "有向"]
        .iter()
        .any(|word| lower.contains(word))
}

impl Plan {
    /// Takes in what is plain, and gives the rest as doubts.
    pub(super) fn read_story(&mut self, story: &str) -> Vec<String> {
        let mut doubts = self.guarantees(story);
        let lower = story.to_lowercase();
        self.read_graph(&lower);
        if self.may_be_a_tree() {
            doubts.push("N - 1 pairs of vertices are likely a tree; if so, add tree(U, V) after their block".into());
        }
        if (lower.contains("permutation") || lower.contains("順列")) && self.may_be_a_permutation()
        {
            doubts.push(
                "the statement speaks of a permutation; if a list is one, add `distinct` after it"
                    .into(),
            );
        }
        doubts
    }

    /// Those that are not understood.
    fn guarantees(&mut self, story: &str) -> Vec<String> {
        let sentences = story
            .split_inclusive('。')
            .flat_map(|text| text.split(". "));
        let guarantees = sentences.filter(|sentence| {
            let lower = sentence.to_lowercase();
            let has = |words: [&str; 2]| words.iter().any(|word| lower.contains(word));
            has(["guarantee", "保証"]) && !has(["constraints", "制約"])
        });
        let mut guarantees = Vec::from_iter(guarantees.map(tex::plain));
        guarantees.retain(|guarantee| {
            let rule = guarantee.split_once("guaranteed that ");
            !rule.is_some_and(|(_, rule)| self.take_in(rule, Pass::All))
        });
        guarantees
    }

    fn read_graph(&mut self, story: &str) {
        let words = story.split(|letter: char| !letter.is_alphabetic());
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        for (rule, japanese) in [(Rule::Simple, "単純"), (Rule::Connected, "連結")] {
            let is_adjective = |words: &[&str]| {
                words[0] == rule.word()
                    && words.contains(&"graph")
                    && !["component", "components", "path"].contains(&words[1])
            };
            if words.windows(5).any(is_adjective) || story.contains(japanese) {
                self.describe_graph(rule);
            }
        }
    }

    fn may_be_a_tree(&self) -> bool {
        self.edges().is_some_and(|(block, [_, v])| {
            let block = &self.blocks[block];
            let is_joined =
                |(rule, _): &(Rule, String)| matches!(rule, Rule::Tree | Rule::Connected);
            !block.rules.iter().any(is_joined)
                && self.variables[v].highs.contains(&plus(&block.count, 1))
        })
    }

    fn may_be_a_permutation(&self) -> bool {
        let is_like_one = |list: &Variable| {
            list.row_len
                .as_ref()
                .is_some_and(|len| list.highs.contains(len))
        };
        self.variables.iter().any(is_like_one)
            && !self.variables.iter().any(|variable| variable.is_distinct)
    }
}
