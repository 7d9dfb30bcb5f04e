//! Calls a problem's oracle: the obvious solution, and a source of inputs.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::compile::Builder;
use crate::model::{Name, Test};
use crate::process::{self, Captured, Ending, Worker};
use crate::term::Progress;
use crate::text;
use crate::workspace::{Problem, Settings, Source, Workspace, layout};

const CALL_TIME: Duration = Duration::from_secs(30);
const NOT_OFFERED: Ending = Ending::Exit(64);

/// How the oracle makes an input.
#[derive(Clone)]
pub(crate) enum InputSource {
    Random { seed: u32, size: u32 },
    Worst(String),
}

impl InputSource {
    pub(crate) fn args(&self) -> Vec<String> {
        match self {
            Self::Random { seed, size } => {
                vec!["generate".into(), seed.to_string(), size.to_string()]
            }
            Self::Worst(name) => vec!["worst".into(), name.clone()],
        }
    }
}

impl fmt::Display for InputSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.args().join(" "))
    }
}

pub(crate) struct Oracle {
    pub(crate) program: PathBuf,
}

impl Oracle {
    /// Whether the problem has an oracle that is more than a scaffold.
    pub(crate) fn exists(workspace: &Workspace, name: &Name, settings: &Settings) -> bool {
        settings.oracle.is_some()
            || Source::read(workspace, layout::oracle_source(name))
                .is_ok_and(|source| !source.is_scaffold())
    }

    pub(crate) fn build(
        workspace: &Workspace,
        builder: &Builder,
        worker: &mut Worker,
        problem: &Problem,
    ) -> Result<Option<Self>> {
        if !Self::exists(workspace, &problem.name, &problem.settings) {
            return Ok(None);
        }
        let _progress = Progress::new("building the oracle", 1);
        let program = match &problem.settings.oracle {
            Some(program) => builder.program(worker, program)?,
            None => builder.oracle(worker, &problem.name)?,
        };
        Ok(Some(Self { program }))
    }

    /// The names of the worst cases: none, if the oracle offers none.
    pub(crate) fn worst(&self, worker: &mut Worker) -> Result<Vec<String>> {
        let names = self.ask_for_text(worker, "worst", b"")?.unwrap_or_default();
        let names = String::from_utf8_lossy(&names);
        let names = names.lines().map(str::trim).filter(|name| !name.is_empty());
        Ok(names.map(String::from).collect())
    }

    /// The input, byte for byte.
    pub(crate) fn make(&self, worker: &mut Worker, source: &InputSource) -> Result<Vec<u8>> {
        output_of(source, self.call(worker, source.args(), b"")?)
    }

    /// A legal input and, if the oracle can work it out, its answer.
    pub(crate) fn test(&self, worker: &mut Worker, source: &InputSource) -> Result<Test> {
        let input = self.make(worker, source)?;
        let test = self.complete(worker, input);
        test.with_context(|| format!("on the input of the oracle's `{source}`"))
    }

    /// Validates an input where that is offered, and solves it.
    pub(crate) fn complete(&self, worker: &mut Worker, input: Vec<u8>) -> Result<Test> {
        let said = self.call(worker, vec!["validate".into()], &input)?;
        match said.ending {
            NOT_OFFERED => {}
            Ending::Exit(1) => {
                let reason = format!("{}\n{}", said.stderr, String::from_utf8_lossy(&said.stdout));
                bail!(
                    "the oracle's `validate` calls the input illegal: {}",
                    reason.trim()
                )
            }
            _ => drop(output_of("validate", said)?),
        }
        let answer = self.ask_for_text(worker, "solve", &input)?;
        Ok(Test { input, answer })
    }

    fn ask_for_text(
        &self,
        worker: &mut Worker,
        call: &str,
        input: &[u8],
    ) -> Result<Option<Vec<u8>>> {
        let said = self.call(worker, vec![call.into()], input)?;
        if said.ending == NOT_OFFERED {
            return Ok(None);
        }
        let text = text::decode(output_of(call, said)?);
        text.map(Some)
            .with_context(|| format!("cannot read what the oracle's `{call}` printed"))
    }

    fn call(&self, worker: &mut Worker, args: Vec<String>, input: &[u8]) -> Result<Captured> {
        let folder = worker.empty_folder("cwd")?;
        let said = worker.capture(
            &self.program,
            args.iter().map(Into::into).collect(),
            &folder,
            input,
            process::helper_time(CALL_TIME),
        );
        said.with_context(|| format!("cannot call the oracle's `{}`", args.join(" ")))
    }
}

fn output_of(call: impl fmt::Display, said: Captured) -> Result<Vec<u8>> {
    said.output(format_args!("the oracle's `{call}`"))
}
