//! Helper programs: checkers, interactors, oracles and their parts.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::cache::Section;
use super::{Build, Builder, DEFAULT_RUSTC, rust};
use crate::model::{NotRun, Site, Source};
use crate::process::{Launch, Worker};
use crate::text;
use crate::workspace::Program;

const PYTHON: &str = "python3";
/// How a program that the system can start begins: a script, ELF, and the two kinds of Mach-O.
const PROGRAM_MARKS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Rust,
    Cpp,
    C,
    Python,
}

impl Language {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "rs" => Some(Self::Rust),
            "cpp" | "cc" => Some(Self::Cpp),
            "c" => Some(Self::C),
            "py" => Some(Self::Python),
            _ => None,
        }
    }
}

/// What a helper is for, as far as its build goes.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// It does little work, so a quick build matters more than a quick run.
    Light,
    /// It solves the problem, as a solution on this site would.
    Solving(&'a Site, Build),
}

/// A helper program that is ready to run.
#[derive(Clone)]
pub(crate) struct Helper {
    program: PathBuf,
    /// The file that `program` interprets.
    script: Option<PathBuf>,
    /// The path of its source, for reports.
    pub(crate) label: String,
}

impl Helper {
    pub(super) fn native(program: PathBuf, label: String) -> Self {
        Self {
            program,
            script: None,
            label,
        }
    }

    pub(crate) fn launch(&self, time: Duration) -> Launch {
        // Python orders a set of strings anew in each run, and a seed must give one input.
        Launch::helper(&self.program, time)
            .args(&self.script)
            .envs([("PYTHONHASHSEED", "0")])
    }

    /// The words that start it from `root`.
    pub(crate) fn command(&self, root: &Path) -> Vec<String> {
        let words = match &self.script {
            Some(script) => vec![Path::new(PYTHON), script],
            None => vec![self.program.as_path()],
        };
        words
            .iter()
            .map(|word| {
                word.strip_prefix(root)
                    .unwrap_or(word)
                    .display()
                    .to_string()
            })
            .collect()
    }
}

impl Builder {
    pub(crate) fn helper(
        &self,
        worker: &mut Worker,
        program: &Program,
        purpose: Purpose,
    ) -> Result<Helper> {
        let (path, label) = (self.workspace.path(&program.path), program.to_string());
        ensure!(
            path.is_file(),
            "{label} is missing; problem.toml names it, as a path from its own folder"
        );
        let mut start = Vec::new();
        File::open(&path)
            .and_then(|file| file.take(4096).read_to_end(&mut start))
            .with_context(|| format!("cannot read {label}"))?;
        let is_empty = text::decode(start.clone()).is_ok_and(|text| text.trim_ascii().is_empty());
        ensure!(
            !is_empty,
            "{label} is empty; write the program, or remove the file"
        );

        let is_program = PROGRAM_MARKS.iter().any(|mark| start.starts_with(mark));
        let is_executable = path.metadata()?.permissions().mode() & 0o111 != 0;
        // The system would take a CR for a part of the interpreter's name.
        let has_crlf = start
            .split(|&byte| byte == b'\n')
            .next()
            .is_some_and(|line| line.ends_with(b"\r"));
        let source = || self.workspace.source(label.clone());
        let built = match Language::of(&path) {
            Some(Language::Rust) => self.rust_helper(worker, &source()?, purpose),
            Some(Language::Cpp | Language::C) => self.c(worker, program, &source()?, purpose),
            Some(Language::Python) if !(is_program && is_executable) || has_crlf => {
                return Ok(Helper {
                    program: self
                        .python(worker)
                        .with_context(|| format!("cannot run {label}"))?,
                    script: Some(path),
                    label,
                });
            }
            _ if is_program => Ok(path),
            // The system would hand it to `sh`.
            _ => {
                bail!("{label} is no program: give it a `#!` line, or name it .rs, .cpp, .c or .py")
            }
        };
        Ok(Helper::native(built.map_err(NotRun::into_error)?, label))
    }

    /// What `python3` really is. A version manager's shim takes five times as long to start.
    fn python(&self, worker: &mut Worker) -> Result<PathBuf> {
        let python = self.interpreters.get(PYTHON.as_ref(), || {
            let ask = Launch::tool(PYTHON, Duration::from_secs(60))
                .args(["-c", "import sys; print(sys.executable)"]);
            let path = worker.capture(ask, b"")?.output(PYTHON)?;
            Ok(String::from_utf8_lossy(path.trim_ascii_end())
                .as_ref()
                .into())
        });
        python.map_err(NotRun::into_error)
    }

    fn rust_helper(
        &self,
        worker: &mut Worker,
        source: &Source,
        purpose: Purpose,
    ) -> Result<PathBuf, NotRun> {
        let plain = Site::default();
        let (site, build) = match purpose {
            Purpose::Light => (&plain, Build::Checked),
            Purpose::Solving(site, build) => (site, build),
        };
        // A site's crates are built for one compiler.
        let compiler = match site.crates.is_empty() {
            true => self.compiler(worker, DEFAULT_RUSTC.as_ref())?,
            false => self.site_compiler(worker, site)?,
        };
        let job = rust::Job {
            source,
            site,
            build,
            compiler: &compiler,
        };
        Ok(self.rust(worker, Section::Helpers, &job)?.path)
    }
}
