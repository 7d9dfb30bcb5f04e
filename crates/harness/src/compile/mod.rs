//! Builds what gets pasted: a lone copy of one file, with the site's edition, flags and crates.

mod cache;
mod cargo;
mod compiler;
mod paste;
mod rustup;
mod session;

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use crate::model::{Name, NotRun, Site};
use crate::process::{Ending, Worker};
use crate::workspace::{Program, Source, Workspace, layout};
use cache::Cache;
use compiler::Compiler;
use rustup::Toolchains;

pub(crate) use paste::LONE_FILE;
pub(crate) use session::Session;

const TIME_ALLOWED: Duration = Duration::from_secs(120);
const DEFAULT_RUSTC: &str = "rustc";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overflow {
    /// An overflow panics, so that it is found here.
    Checked,
    /// The site's own flags: an overflow wraps silently.
    Wrapping,
}

/// A solution that is ready to run.
pub(crate) struct Solution {
    pub(crate) binary: PathBuf,
    /// The path of its source, for reports.
    pub(crate) label: String,
}

pub(crate) struct Builder {
    workspace: Workspace,
    cache: Cache,
    /// The compiler that `--rustc` names for solutions.
    chosen: Option<PathBuf>,
    toolchains: Toolchains,
    compilers: Memo<Compiler>,
    binaries: Memo<PathBuf>,
}

impl Builder {
    fn new(workspace: &Workspace, cache: Cache, chosen: Option<PathBuf>) -> Self {
        Self {
            workspace: workspace.clone(),
            cache,
            chosen,
            toolchains: Toolchains::read(),
            compilers: Memo::default(),
            binaries: Memo::default(),
        }
    }

    pub(crate) fn solution(
        &self,
        worker: &mut Worker,
        source: &Source,
        site: &Site,
        overflow: Overflow,
    ) -> Result<Solution, NotRun> {
        let compiler = self.site_compiler(worker, site)?;
        Ok(Solution {
            binary: self.compile(worker, source, site, overflow, &compiler)?,
            label: source.label.clone(),
        })
    }

    /// A checker, an interactor or an oracle: a `.rs` file is compiled, any other runs as it is.
    pub(crate) fn program(
        &self,
        worker: &mut Worker,
        Program(from_root): &Program,
    ) -> Result<PathBuf> {
        let (path, label) = (
            self.workspace.path(from_root),
            from_root.display().to_string(),
        );
        ensure!(
            path.is_file(),
            "{label} is missing; problem.toml names it, as a path from its own folder"
        );
        if path.extension() != Some("rs".as_ref()) {
            return Ok(path);
        }
        let source = Source::read(&self.workspace, label)?;
        let binary = self
            .compiler(worker, Path::new(DEFAULT_RUSTC))
            .and_then(|compiler| {
                self.compile(
                    worker,
                    &source,
                    &Site::default(),
                    Overflow::Checked,
                    &compiler,
                )
            });
        binary.map_err(|not_run| anyhow!("{}", not_run.message()))
    }

    /// The problem's binary in `crates/oracles`.
    pub(crate) fn oracle(&self, worker: &mut Worker, name: &Name) -> Result<PathBuf> {
        let built = cargo::oracle(worker, &self.cache, &self.workspace, name);
        built.with_context(|| format!("cannot build {}", layout::oracle_source(name)))
    }

    /// The site's release and ours, where nobody chose a compiler and the two differ.
    pub(crate) fn release_mismatch(
        &self,
        worker: &mut Worker,
        site: &Site,
    ) -> Option<(String, String)> {
        let release = site.rust.clone().filter(|_| self.chosen.is_none())?;
        let ours = self.site_compiler(worker, site).ok()?.version().to_owned();
        (!rustup::is_release(&ours, &release)).then_some((release, ours))
    }

    fn site_compiler(&self, worker: &mut Worker, site: &Site) -> Result<Compiler, NotRun> {
        let path = self
            .chosen
            .as_deref()
            .or_else(|| self.toolchains.rustc(site.rust.as_ref()?));
        self.compiler(worker, path.unwrap_or(DEFAULT_RUSTC.as_ref()))
    }

    fn compiler(&self, worker: &mut Worker, path: &Path) -> Result<Compiler, NotRun> {
        self.compilers.get(path, || {
            Ok(Compiler::identify(
                worker,
                &self.cache,
                path,
                self.workspace.root(),
            )?)
        })
    }

    fn compile(
        &self,
        worker: &mut Worker,
        source: &Source,
        site: &Site,
        overflow: Overflow,
        compiler: &Compiler,
    ) -> Result<PathBuf, NotRun> {
        // Stripping changes nothing that runs, and makes a cache entry a tenth of the size.
        let edition = site.edition.to_string();
        let mut flags = vec!["--edition", &edition, "-O", "-Cstrip=symbols"];
        flags.extend(site.flags.iter().map(String::as_str));
        flags.extend((overflow == Overflow::Checked).then_some("-Coverflow-checks=on"));
        let binary = self
            .cache
            .binary((&source.bytes, &flags, &site.crates, compiler));

        let built = match paste::too_large(source, site) {
            Some(reason) => Err(NotRun::CompileError(reason)),
            None => self.binaries.get(&binary, || {
                if !binary.exists()
                    && let Some(reason) =
                        self.run_rustc(worker, source, site, &flags, compiler, &binary)?
                {
                    return Err(NotRun::CompileError(reason));
                }
                Ok(binary.clone())
            }),
        };
        built.map_err(|not_run| match not_run {
            NotRun::CompileError(reason) => {
                NotRun::CompileError(paste::relabel(&reason, &source.label))
            }
            other => other,
        })
    }

    /// Moves the finished binary to `binary`, or says why the site would refuse the source.
    fn run_rustc(
        &self,
        worker: &mut Worker,
        source: &Source,
        site: &Site,
        flags: &[&str],
        compiler: &Compiler,
        binary: &Path,
    ) -> Result<Option<String>> {
        let folder = worker.empty_folder("build")?;
        fs::write(folder.join(LONE_FILE), &source.bytes)?;
        let fixed = [
            LONE_FILE,
            "--emit=link=main,dep-info=main.d",
            "--color=never",
        ];
        let mut args: Vec<OsString> = fixed.iter().chain(flags).map(OsString::from).collect();
        let text = String::from_utf8_lossy(&source.bytes);
        if site
            .crates
            .keys()
            .any(|name| text.contains(&name.replace('-', "_")))
        {
            args.extend(cargo::site_crates(worker, &self.cache, site, compiler)?);
        }

        let rustc = worker.capture(&compiler.path, args, &folder, b"", TIME_ALLOWED)?;
        match rustc.ending {
            Ending::Exit(0) => {}
            Ending::Exit(1) => {
                ensure!(
                    !rustc.stderr.contains("error: linker `"),
                    "rustc needs a linker; install a C compiler\n{}",
                    rustc.stderr
                );
                return Ok(Some(paste::explain(
                    &rustc.stderr,
                    site,
                    compiler.version(),
                )));
            }
            ending => {
                return Ok(Some(format!(
                    "does not compile: rustc {ending}\n{}",
                    rustc.stderr
                )));
            }
        }
        let refusal = paste::foreign_input(&fs::read_to_string(folder.join("main.d"))?);
        if refusal.is_none() {
            fs::rename(folder.join("main"), binary)?;
        }
        Ok(refusal)
    }
}

/// Works out each path's value once in a run, while other threads that want it wait.
struct Memo<T>(Mutex<HashMap<PathBuf, Slot<T>>>);
type Slot<T> = Arc<OnceLock<Result<T, NotRun>>>;

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    fn get(&self, key: &Path, work: impl FnOnce() -> Result<T, NotRun>) -> Result<T, NotRun> {
        let slot = self
            .0
            .lock()
            .expect("a worker panicked")
            .entry(key.to_owned())
            .or_default()
            .clone();
        slot.get_or_init(work).clone()
    }
}
