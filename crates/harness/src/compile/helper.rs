//! Helper programs: checkers, interactors, oracles and their parts.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::cache::Section;
use super::{Build, Builder, DEFAULT_RUSTC, rust};
use crate::model::{Language, Name, NotRun, Site};
use crate::process::{Launch, Worker};
use crate::text;
use crate::workspace::Program;

const PYTHON: &str = "python3";
/// How a program that the system can start begins: a script, ELF, and the two kinds of Mach-O.
const PROGRAM_MARKS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

/// A helper program. It is built when it is first launched.
#[derive(Clone)]
pub(crate) struct Helper {
    pub(crate) program: Program,
    pub(crate) purpose: Purpose,
}

/// What a helper is for, as far as its build goes.
#[derive(Clone)]
pub(crate) enum Purpose {
    /// It does little work, so a quick build matters more than a quick run.
    Light,
    /// It solves the problem, as a solution on this site would.
    Solving(Arc<Site>, Build),
    /// It is the problem's binary in `crates/oracles`.
    OracleOf(Name),
}

impl From<&Program> for Helper {
    fn from(program: &Program) -> Self {
        Self {
            program: program.clone(),
            purpose: Purpose::Light,
        }
    }
}

impl Helper {
    pub(crate) fn is_interpreted(&self) -> bool {
        Language::of(&self.program.path) == Some(Language::Python)
    }
}

impl Builder {
    /// How to start a helper that gets so much time.
    pub(crate) fn launch(
        &self,
        worker: &mut Worker,
        helper: &Helper,
        time: Duration,
    ) -> Result<Launch> {
        let words = self.helpers.get(&helper.program.path, || {
            Ok(self.build_helper(worker, helper)?)
        });
        let words = words.map_err(NotRun::into_error)?;
        // Python orders a set of strings anew in each run, and a seed must give one input.
        Ok(Launch::helper(&words[0], time)
            .args(&words[1..])
            .envs([("PYTHONHASHSEED", "0"), ("PYTHONDONTWRITEBYTECODE", "1")])
            .envs([("PYTHONPATH", self.cache.scratch())]))
    }

    /// Builds a helper ahead of its first launch.
    pub(crate) fn prepare(&self, worker: &mut Worker, helper: &Helper) -> Result<()> {
        self.launch(worker, helper, Duration::ZERO).map(drop)
    }

    /// The words that start it.
    fn build_helper(&self, worker: &mut Worker, helper: &Helper) -> Result<Vec<PathBuf>> {
        let program = &helper.program;
        if let Purpose::OracleOf(name) = &helper.purpose {
            let binary = self.oracle(worker, name);
            let binary = binary.with_context(|| format!("cannot build {program}"))?;
            return Ok(vec![binary]);
        }
        let path = self.workspace.path(&program.path);
        ensure!(
            path.is_file(),
            "{program} is missing; problem.toml names it, as a path from its own folder"
        );
        let mut start = Vec::new();
        File::open(&path)
            .and_then(|file| file.take(4096).read_to_end(&mut start))
            .with_context(|| format!("cannot read {program}"))?;
        let is_empty = text::decode(start.clone()).is_ok_and(|text| text.trim_ascii().is_empty());
        ensure!(
            !is_empty,
            "{program} is empty; write the program, or remove the file"
        );

        let is_program = PROGRAM_MARKS.iter().any(|mark| start.starts_with(mark));
        let is_executable = path.metadata()?.permissions().mode() & 0o111 != 0;
        // The system would take a CR for a part of the interpreter's name.
        let has_crlf = start.windows(2).any(|pair| pair == b"\r\n");
        Ok(match Language::of(&path) {
            Some(Language::Rust) => {
                let built = self.rust_helper(worker, helper);
                vec![built.map_err(NotRun::into_error)?]
            }
            Some(Language::Cpp | Language::C) => vec![self.c(worker, helper)?],
            Some(Language::Python) if !(is_program && is_executable) || has_crlf => {
                let python = self.python(worker);
                let python = python.with_context(|| format!("cannot run {program}"))?;
                vec![python, path]
            }
            _ if is_program => vec![path],
            // The system would hand it to `sh`.
            _ => bail!(
                "{program} is no program: give it a `#!` line, or name it .rs, .cpp, .c or .py"
            ),
        })
    }

    /// What `python3` really is. A version manager's shim takes five times as long to start.
    fn python(&self, worker: &mut Worker) -> Result<PathBuf> {
        let words = self.helpers.get(PYTHON, || {
            let ask = self.tool(PYTHON, Duration::from_secs(60));
            let ask = ask.args(["-Ic", "import sys; print(sys.executable)"]);
            let path = worker.capture(ask, b"")?.output(PYTHON)?;
            Ok(vec![String::from_utf8_lossy(&path).trim_end().into()])
        });
        Ok(words.map_err(NotRun::into_error)?.remove(0))
    }

    fn rust_helper(&self, worker: &mut Worker, helper: &Helper) -> Result<PathBuf, NotRun> {
        let (site, build) = match &helper.purpose {
            Purpose::Solving(site, build) => (site.clone(), *build),
            _ => (Arc::default(), Build::Checked),
        };
        // A site's crates are built for one compiler.
        let compiler = match site.crates.is_empty() {
            true => self.compiler(worker, DEFAULT_RUSTC.as_ref())?,
            false => self.site_compiler(worker, &site)?,
        };
        let job = rust::Job {
            source: &self.workspace.source(helper.program.to_string())?,
            site: &site,
            build,
            compiler: &compiler,
        };
        Ok(self.rust(worker, Section::Helpers, &job)?.path)
    }
}
