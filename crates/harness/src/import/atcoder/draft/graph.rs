//! Rules about a graph, and which pairs of the input are its edges.

use super::format::VariableKind;
use super::formula::plus;
use super::need;
use super::phrase::{Phrase, has, keeps_to};
use super::plan::{Plan, push_new};
use super::term;
use super::token::Token;
use crate::spec::model::{Expr, Graph, Op, Rule, Slot};

const GRAPH_WORDS: &str = "graph graphs undirected directed forms form forming no not does do there nor neither multi multiple double edges edge \
    self loop loops simple connected tree trees represents represent contain contains parallel without duplicate as valid defined by vertices";
const TRAVEL_WORDS: &str = "possible to travel between any two using some road by traversing one can get from other reach reached \
    reachable via city town island station vertex point more you go we along through traveling";
/// What a simple graph lacks.
const FLAWS: &str = "loop loops multi multiple double parallel duplicate";

/// The slots of an edge's two vertices.
type Ends = [Slot; 2];

impl Plan<'_> {
    pub(super) fn understand_graph(&mut self, phrases: &[Phrase]) -> Option<()> {
        // The G of "G is a tree" is no variable, and "with N vertices" names no edges.
        let mut named = Vec::new();
        for phrase in phrases
            .iter()
            .filter(|phrase| !matches!(phrase, Phrase::Word(_)))
        {
            for token in phrase.formula()?.iter().filter(|token| !token.is("( , )")) {
                named.extend(
                    self.format
                        .named(term::symbol(std::slice::from_ref(token))?),
                );
            }
        }
        named.retain(|&slot| self.format.variables[slot].kind != VariableKind::Single);
        // Towns and roads go by many names, so any plural will do.
        let mut singulars = phrases.to_vec();
        singulars.retain(|word| !matches!(word, Phrase::Word(word) if word.ends_with('s')));
        let can_travel = has(phrases, "any every")
            && has(phrases, "travel reach reached reachable get go")
            && keeps_to(&singulars, TRAVEL_WORDS)
            && !self.story.may_be_directed;
        need(can_travel || keeps_to(phrases, GRAPH_WORDS))?;
        let negation = phrases
            .iter()
            .position(|word| word.is("no not neither without"));
        let (said, denied) = phrases.split_at(negation.unwrap_or(phrases.len()));
        need(!has(said, FLAWS) && !has(denied, "simple connected tree trees"))?;
        need(denied.is_empty() || has(denied, FLAWS))?;
        let mut graphs = Vec::new();
        let is_simple =
            has(said, "simple") || has(denied, "multi multiple double parallel duplicate");
        graphs.extend(is_simple.then_some(Graph::Simple));
        graphs.extend((has(said, "connected") || can_travel).then_some(Graph::Connected));
        graphs.extend(has(said, "tree trees").then_some(Graph::Tree));

        let mut all = self.pairs();
        match named[..] {
            [] => all = self.edges(*graphs.last().unwrap_or(&Graph::Simple)),
            _ => all.retain(|ends| named == ends),
        }
        need(!(graphs.is_empty() && denied.is_empty() || all.is_empty()))?;
        need((all.len() > 1) == has(phrases, "graphs trees both"))?;
        for ends in all {
            if has(denied, "loop loops") && !is_simple {
                self.forbid_loops(ends);
            }
            // `simple` forbids loops too, so it stands for "no parallel edges" only where they are.
            need(!is_simple || has(phrases, "simple loop loops") || self.has_no_loop(ends))?;
            graphs
                .iter()
                .for_each(|&graph| self.describe_graph(graph, ends));
        }
        Some(())
    }

    /// A directed graph is simple even with an edge each way.
    pub(super) fn describe_graph(&mut self, graph: Graph, [u, v]: Ends) {
        let mut rule = Rule::Graph(graph, [u, v]);
        if graph == Graph::Simple && self.story.is_directed {
            self.forbid_loops([u, v]);
            rule = Rule::Distinct(vec![u, v]);
        }
        let block = self.block_of(u);
        push_new(&mut self.facts[block].rules, rule);
    }

    fn forbid_loops(&mut self, [u, v]: Ends) {
        let is_no_loop = Expr::Value(u).with(Op::Unequal, Expr::Value(v));
        push_new(&mut self.facts[v].conditions, is_no_loop);
    }

    fn has_no_loop(&self, [u, v]: Ends) -> bool {
        let ([u, own], facts) = ([u, v].map(Expr::Value), &self.facts[v]);
        facts.lows.contains(&plus(u.clone(), 1))
            || facts.conditions.contains(&u.with(Op::Unequal, own))
    }

    fn block_of(&self, slot: Slot) -> Slot {
        *self.format.variables[slot].rows.last().unwrap_or(&slot)
    }

    /// Each two neighbouring integers of a row that go up to the same count.
    fn pairs(&self) -> Vec<Ends> {
        let top = |slot: Slot| {
            let (variable, facts) = (&self.format.variables[slot], &self.facts[slot]);
            need(
                variable.kind == VariableKind::Column && variable.form.is_none() && !facts.is_word,
            )?;
            let mut tops = facts.highs.iter().rev().flat_map(Expr::slots);
            Some((tops.next()?, variable.line))
        };
        let seconds = (1..self.facts.len()).filter(|&v| top(v).is_some() && top(v) == top(v - 1));
        seconds.map(|v| [v - 1, v]).collect()
    }

    /// The pairs that "the graph" may mean. Of several, they are those that the story calls edges.
    pub(super) fn edges(&self, graph: Graph) -> Vec<Ends> {
        let is_told = |ends: &Ends| {
            let has_both = |sentence: &Vec<Token>| {
                let names = term::symbols(sentence).into_iter();
                let slots =
                    Vec::from_iter(names.filter_map(|name| self.format.unique_variable(name)));
                ends.iter().all(|end| slots.contains(end))
            };
            self.story.of_edges.iter().any(has_both)
        };
        let mut pairs = self.pairs();
        if graph == Graph::Tree && pairs.iter().any(|ends| self.has_a_trees_size(ends)) {
            pairs.retain(|ends| self.has_a_trees_size(ends));
        }
        if pairs.iter().any(is_told) {
            pairs.retain(is_told);
        }
        pairs
    }

    fn has_a_trees_size(&self, &[_, v]: &Ends) -> bool {
        let rows = self.format.count(self.block_of(v));
        rows.is_some_and(|rows| self.facts[v].highs.contains(&plus(rows, 1)))
    }

    /// Whether N - 1 pairs of vertices have no rule that joins them.
    pub(super) fn may_lack_a_tree(&self) -> bool {
        let joins = |rule: &Rule| matches!(rule, Rule::Graph(Graph::Tree | Graph::Connected, _));
        let is_loose = |ends: &Ends| !self.facts[self.block_of(ends[0])].rules.iter().any(joins);
        (self.pairs().iter()).any(|ends| self.has_a_trees_size(ends) && is_loose(ends))
    }
}
