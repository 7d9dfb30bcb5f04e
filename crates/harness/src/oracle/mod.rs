//! A problem's oracle: generators, a reference solution, a validator and worst cases.
//!
//! They are separate files, the owner's or an archive's, or else the calls of one program.

mod assemble;
mod find;
mod part;
mod trust;

use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, bail};

use crate::model::Comparer;
use crate::process::{Ending, Worker};
use crate::text;
use crate::workspace::Archived;
use find::Owner;
use part::Part;

pub(crate) use find::OracleSource;
pub(crate) use part::Overrun;
pub(crate) use trust::Doubts;

const NOT_OFFERED: Ending = Ending::Exit(64);

pub(crate) struct Oracle<'a> {
    form: Form,
    generators: Vec<Part<'a>>,
    /// The first is the one in use.
    references: Vec<Part<'a>>,
    validator: Option<Part<'a>>,
    worst_cases: Vec<Part<'a>>,
    /// The validator has answered that it is not offered.
    lacks_validator: AtomicBool,
}

enum Form {
    OneProgram,
    Parts {
        archived: Option<Archived>,
        /// Each generator's and reference's name, and whose it is.
        credits: Vec<(String, String)>,
        /// How `check` compares, where that differs from how the reference's answers do.
        stored_comparer: Option<Comparer>,
    },
}

/// How to make one input. It displays as what the owner would call it.
#[derive(Clone)]
pub(crate) struct InputSource {
    maker: Maker,
    args: Vec<String>,
    title: String,
}

#[derive(Clone, Copy)]
enum Maker {
    /// A file of the archive, which the title names.
    Fixed,
    Generator {
        index: usize,
        size: u32,
    },
    WorstCase {
        index: usize,
    },
}

impl InputSource {
    pub(crate) fn is_worst_case(&self) -> bool {
        matches!(self.maker, Maker::WorstCase { .. })
    }

    /// A worst case's own name.
    pub(crate) fn name(&self) -> &str {
        self.args.first().unwrap_or(&self.title)
    }

    /// The size that a generator was asked for.
    pub(crate) fn size(&self) -> Option<u32> {
        if let Maker::Generator { size, .. } = self.maker {
            Some(size)
        } else {
            None
        }
    }
}

impl fmt::Display for InputSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.title)
    }
}

impl Oracle<'_> {
    pub(crate) fn is_one_program(&self) -> bool {
        matches!(self.form, Form::OneProgram)
    }

    /// Whether the input comes from an archive.
    pub(crate) fn is_archives(&self, source: &InputSource) -> bool {
        self.maker(source)
            .is_none_or(|part| part.owner == Owner::Archive)
    }

    pub(crate) fn has_archives_reference(&self) -> bool {
        self.references[0].owner == Owner::Archive
    }

    pub(crate) fn has_archives_validator(&self) -> bool {
        self.validator
            .as_ref()
            .is_some_and(|part| part.owner == Owner::Archive)
    }

    /// Whether its generators take a size.
    pub(crate) fn has_sizes(&self) -> bool {
        self.generators[0].owner == Owner::Workspace
    }

    /// For a one-program oracle, this is known once it has been asked to validate.
    pub(crate) fn has_validator(&self) -> bool {
        self.validator.is_some() && !self.lacks_validator.load(Relaxed)
    }

    /// Whether trying an input means starting an interpreter.
    pub(crate) fn is_interpreted(&self) -> bool {
        self.validator
            .iter()
            .chain(&self.references[..1])
            .any(Part::is_interpreted)
    }

    /// Whose generators and reference are in use. Of a one-program oracle there is nothing to tell.
    pub(crate) fn credits(&self) -> Vec<String> {
        let Form::Parts { credits, .. } = &self.form else {
            return Vec::new();
        };
        let in_use = credits
            .iter()
            .filter(|(file, _)| !self.references[1..].iter().any(|spare| spare.name == *file));
        in_use.map(|(_, credit)| credit.clone()).collect()
    }

    fn parts(&self) -> impl Iterator<Item = &Part<'_>> {
        self.references[..1]
            .iter()
            .chain(&self.generators)
            .chain(&self.validator)
            .chain(&self.worst_cases)
    }

    fn archived(&self) -> Option<&Archived> {
        if let Form::Parts { archived, .. } = &self.form {
            archived.as_ref()
        } else {
            None
        }
    }

    pub(crate) fn fixed_inputs(&self) -> Vec<InputSource> {
        let files = self.archived().into_iter().flat_map(Archived::fixed_inputs);
        files
            .map(|file| InputSource {
                maker: Maker::Fixed,
                args: Vec::new(),
                title: file.into(),
            })
            .collect()
    }

    /// The generators take turns.
    pub(crate) fn random_input(&self, turn: usize, seed: u32, size: u32) -> InputSource {
        let index = turn % self.generators.len();
        let args: Vec<_> = [seed]
            .into_iter()
            .chain(self.has_sizes().then_some(size))
            .map(|number| number.to_string())
            .collect();
        InputSource {
            maker: Maker::Generator { index, size },
            title: self.generators[index].title(&args),
            args,
        }
    }

    pub(crate) fn worst_cases(&self, worker: &mut Worker) -> Result<Vec<InputSource>> {
        let source = |index: usize, args: Vec<String>| InputSource {
            maker: Maker::WorstCase { index },
            title: self.worst_cases[index].title(&args),
            args,
        };
        if !self.is_one_program() {
            return Ok((0..self.worst_cases.len())
                .map(|index| source(index, Vec::new()))
                .collect());
        }
        let names = ask_for_text(&self.worst_cases[0], worker, b"")?.unwrap_or_default();
        let names = String::from_utf8_lossy(&names);
        Ok(names
            .lines()
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .map(|name| source(0, vec![name.into()]))
            .collect())
    }

    fn maker(&self, source: &InputSource) -> Option<&Part<'_>> {
        match source.maker {
            Maker::Fixed => None,
            Maker::Generator { index, .. } => Some(&self.generators[index]),
            Maker::WorstCase { index } => Some(&self.worst_cases[index]),
        }
    }

    /// What a program made, byte for byte, or a stored input as text.
    pub(crate) fn make(&self, worker: &mut Worker, source: &InputSource) -> Result<Vec<u8>> {
        if let Some(part) = self.maker(source) {
            return part.output(&source.args, part.call(worker, &source.args, b"")?);
        }
        let archived = self
            .archived()
            .context("only an archive has fixed inputs")?;
        text::decode(archived.archive.read(&archived.path(&source.title))?)
    }

    /// Such as "on the input of the oracle's `worst big`".
    pub(crate) fn on_input_of(&self, source: &InputSource) -> String {
        format!(
            "on the input of {}",
            self.maker(source)
                .map_or(source.title.clone(), |part| part.subject(&source.args))
        )
    }

    /// The words of a command that prints the input, from `root`.
    pub(crate) fn command(
        &self,
        worker: &mut Worker,
        source: &InputSource,
        root: &Path,
    ) -> Result<Vec<String>> {
        Ok(match self.maker(source) {
            Some(part) => part
                .helper(worker)?
                .command(root)
                .into_iter()
                .chain(part.all_args(&source.args).cloned())
                .collect(),
            None => ["cat".into()]
                .into_iter()
                .chain(
                    self.archived()
                        .map(|archived| archived.path(&source.title).display().to_string()),
                )
                .collect(),
        })
    }

    /// An error if the input is illegal, or if the validator fails.
    pub(crate) fn validate(&self, worker: &mut Worker, input: &[u8]) -> Result<()> {
        let Some(validator) = self.validator.as_ref().filter(|_| self.has_validator()) else {
            return Ok(());
        };
        // testlib insists on a final newline, which people and their generators often leave out.
        let lacks_newline =
            !self.is_one_program() && input.last().is_some_and(|&last| last != b'\n');
        let said = match lacks_newline {
            true => validator.call(worker, &[], &[input, b"\n"].concat())?,
            false => validator.call(worker, &[], input)?,
        };
        match said.ending {
            NOT_OFFERED => self.lacks_validator.store(true, Relaxed),
            Ending::Exit(1 | 3) => {
                let reason = format!("{}\n{}", said.stderr, String::from_utf8_lossy(&said.stdout));
                bail!(
                    "{} calls the input illegal: {}",
                    validator.subject(&[]),
                    reason.trim()
                )
            }
            _ => drop(validator.output(&[], said)?),
        }
        Ok(())
    }

    /// The answer, or `None` if the reference says that the input is too big for it.
    pub(crate) fn solve(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<Vec<u8>>> {
        ask_for_text(&self.references[0], worker, input)
    }

    /// As [`Self::solve`], for an input that a brute force is not expected to finish.
    pub(crate) fn solve_worst_case(
        &self,
        worker: &mut Worker,
        input: &[u8],
    ) -> Result<Option<Vec<u8>>> {
        match self.solve(worker, input) {
            Err(error) if error.is::<Overrun>() && !self.is_one_program() => Ok(None),
            answer => answer,
        }
    }
}

fn ask_for_text(part: &Part, worker: &mut Worker, input: &[u8]) -> Result<Option<Vec<u8>>> {
    let said = part.call(worker, &[], input)?;
    if said.ending == NOT_OFFERED {
        return Ok(None);
    }
    let text = text::decode(part.output(&[], said)?);
    text.map(Some)
        .with_context(|| format!("cannot read what {} printed", part.subject(&[])))
}
