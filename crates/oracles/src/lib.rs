//! What every oracle shares: the calls that `judge` makes, and a strict reader for validators.

mod lines;

use std::io::{self, Write};
use std::process::ExitCode;

pub use fastrand::Rng;
pub use lines::Lines;

/// The exit code for a call that this oracle does not offer.
const NOT_OFFERED: u8 = 64;

/// Reads an input, and says what makes it illegal.
pub type Validate = fn(&mut Lines) -> Result<(), String>;
/// A hard full-size input: its name, and how to make it.
pub type Worst = (&'static str, fn(&mut Rng) -> String);

pub struct Oracle {
    generate: fn(&mut Rng, usize) -> String,
    solve: fn(&str) -> Option<String>,
    validate: Option<Validate>,
    worst: &'static [Worst],
}

impl Oracle {
    /// `generate` gets a size from 1 to 100. `solve` gives `None` for an input too big for it.
    pub fn new(generate: fn(&mut Rng, usize) -> String, solve: fn(&str) -> Option<String>) -> Self {
        Self {
            generate,
            solve,
            validate: None,
            worst: &[],
        }
    }

    pub fn validate(self, validate: Validate) -> Self {
        let validate = Some(validate);
        Self { validate, ..self }
    }

    pub fn worst(self, worst: &'static [Worst]) -> Self {
        Self { worst, ..self }
    }

    /// Answers the call on the command line.
    pub fn serve(self) -> ExitCode {
        let args: Vec<String> = std::env::args().skip(1).collect();
        let args: Vec<&str> = args.iter().map(String::as_str).collect();
        match self.answer(&args) {
            Ok(Some(text)) => match io::stdout().write_all(text.as_bytes()) {
                Ok(()) => ExitCode::SUCCESS,
                Err(_) => ExitCode::FAILURE,
            },
            Ok(None) => ExitCode::from(NOT_OFFERED),
            Err(reason) => {
                eprintln!("{reason}");
                ExitCode::FAILURE
            }
        }
    }

    fn answer(&self, args: &[&str]) -> Result<Option<String>, String> {
        let stdin = || io::read_to_string(io::stdin()).map_err(|error| error.to_string());
        match *args {
            ["generate", seed, size] => match (seed.parse(), size.parse()) {
                (Ok(seed), Ok(size @ 1..=100)) => {
                    Ok(Some((self.generate)(&mut Rng::with_seed(seed), size)))
                }
                _ => Err("SEED is a whole number, and SIZE runs from 1 to 100".into()),
            },
            ["solve"] => Ok((self.solve)(&stdin()?)),
            ["validate"] => {
                let Some(validate) = self.validate else {
                    return Ok(None);
                };
                let input = stdin()?;
                let mut lines = Lines::new(&input);
                validate(&mut lines)?;
                lines.end().map(|()| Some(String::new()))
            }
            ["worst", ..] if self.worst.is_empty() => Ok(None),
            ["worst"] => {
                let names = self.worst.iter().map(|(name, _)| format!("{name}\n"));
                Ok(Some(names.collect()))
            }
            ["worst", wanted] => match self.worst.iter().find(|(name, _)| *name == wanted) {
                Some((_, make)) => Ok(Some(make(&mut Rng::with_seed(0)))),
                None => Err(format!("no worst case is called {wanted}")),
            },
            _ => Err("usage: generate SEED SIZE | solve | validate | worst [NAME]".into()),
        }
    }
}
