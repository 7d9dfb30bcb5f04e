//! A task's statement as a row of sections. Old pages leave elements unclosed, so a section simply
//! runs from its heading to the next.

use anyhow::{Context, Result, ensure};

use super::STATEMENT_ID;
use crate::import::html::{Element, Page};
use crate::model::Sample;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Japanese,
    English,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Constraints,
    Input,
    Output,
    SampleInput,
    SampleOutput,
    Other,
}

pub(super) struct Section<'a> {
    pub(super) language: Language,
    pub(super) topic: Topic,
    pub(super) heading: &'a str,
    pub(super) text: &'a str,
    pub(super) elements: &'a [Element],
}

pub(super) struct Statement<'a> {
    page: &'a Page,
    pub(super) sections: Vec<Section<'a>>,
}

impl<'a> Statement<'a> {
    pub(super) fn of(page: &'a Page) -> Self {
        let outside = page.elements.len() - page.starting_at(STATEMENT_ID).count();
        let elements = &page.elements[outside..];
        let mut language = Language::Japanese;
        let mut starts = Vec::new();
        for (at, element) in elements.iter().enumerate() {
            if element.has_class("lang-ja") {
                language = Language::Japanese;
            } else if element.has_class("lang-en") {
                language = Language::English;
            }
            let is_heading = ["h2", "h3", "h4", "h5"].iter().any(|name| element.is(name))
                || element.is("p")
                    && elements
                        .get(at + 1)
                        .is_some_and(|next| next.has_class("literal-block"));
            // What stands before the first heading is a section too.
            if is_heading || at == 0 {
                let heading = page.text_of(element).filter(|_| is_heading);
                starts.push((at, language, heading.unwrap_or_default().trim()));
            }
        }
        let ends = starts
            .iter()
            .skip(1)
            .map(|&(at, ..)| at)
            .chain([elements.len()]);
        let sections = starts
            .iter()
            .zip(ends)
            .map(|(&(at, language, heading), end)| Section {
                language,
                topic: topic(heading),
                heading,
                text: page.text_between(&elements[at], elements.get(end)),
                elements: &elements[at + 1..end],
            });
        Self {
            page,
            sections: sections.collect(),
        }
    }

    /// The texts of the section's elements with that name.
    pub(super) fn texts(&self, section: &Section<'a>, name: &str) -> impl Iterator<Item = &'a str> {
        let elements = section
            .elements
            .iter()
            .filter(move |element| element.is(name));
        elements.filter_map(|element| self.page.text_of(element))
    }

    /// Both languages have the samples. The Japanese are the original.
    pub(super) fn samples(&self) -> Result<Vec<Sample>> {
        match self.samples_in(Language::Japanese) {
            Ok(samples) if !samples.is_empty() => Ok(samples),
            japanese => match self.samples_in(Language::English) {
                Ok(samples) if samples.is_empty() => japanese,
                english => english,
            },
        }
    }

    fn samples_in(&self, language: Language) -> Result<Vec<Sample>> {
        let halves = Vec::from_iter(self.sections.iter().filter(|section| {
            section.language == language
                && matches!(section.topic, Topic::SampleInput | Topic::SampleOutput)
        }));
        ensure!(
            halves.len() != 1 || halves[0].topic == Topic::SampleInput,
            "it has no input, and only shows what an output looks like; start it with `judge new`"
        );
        let sample = |(pair, number): (&[&Section<'a>], usize)| {
            let unclear = || {
                format!(
                    "its sample {number} is not an input and then an output; start it with `judge new`, and copy the samples by hand"
                )
            };
            ensure!(
                pair.iter()
                    .map(|half| half.topic)
                    .eq([Topic::SampleInput, Topic::SampleOutput]),
                unclear()
            );
            // A later block belongs to the explanation.
            let block = |half| {
                self.texts(half, "pre")
                    .next()
                    .map(tidied)
                    .with_context(unclear)
            };
            Ok(Sample {
                input: block(pair[0])?,
                output: block(pair[1])?,
            })
        };
        halves.chunks(2).zip(1..).map(sample).collect()
    }
}

fn topic(heading: &str) -> Topic {
    let letters = heading.chars().filter(|letter| letter.is_alphabetic());
    let heading = String::from_iter(letters).to_lowercase();
    match heading.trim_end_matches("copy") {
        "制約" | "constraints" | "constraint" => Topic::Constraints,
        "入力" | "input" | "inputs" => Topic::Input,
        "出力" | "output" | "outputs" => Topic::Output,
        "入力例" | "sampleinput" | "inputexample" => Topic::SampleInput,
        "sampleoutput" | "outputexample" | "outputforthesampleinput" => Topic::SampleOutput,
        "出力例" | "入力例に対する出力例" | "入力例に対する出力" => {
            Topic::SampleOutput
        }
        _ => Topic::Other,
    }
}

/// A block without the layout of the page's source around it, and with a final line break.
fn tidied(block: &str) -> String {
    let block = block.trim_end_matches([' ', '\t']);
    match block.is_empty() || block.ends_with('\n') {
        true => block.into(),
        false => format!("{block}\n"),
    }
}
