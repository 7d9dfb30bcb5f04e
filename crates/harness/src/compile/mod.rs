//! Turns sources into programs: solutions as their sites would, and helper programs.

mod c;
mod cache;
mod cargo;
mod compiler;
mod diagnostics;
mod helper;
mod memo;
mod oracles;
mod paste;
mod rust;
mod rustup;
mod session;
mod site_crates;

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::model::{NotRun, Site, Source};
use crate::process::{Launch, MACOS_STACK_MIB, Worker};
use crate::workspace::Workspace;
use cache::{Built, Cache, Section};
use compiler::Compiler;
use memo::Memo;
use rustup::Toolchains;

pub(crate) use helper::{Helper, Purpose};
pub(crate) use paste::LONE_FILE;
pub(crate) use session::Session;

const DEFAULT_RUSTC: &str = "rustc";

/// What has the linker of macOS give a program this stack, or else the largest.
fn macos_stack(mib: Option<u64>) -> String {
    let bytes = mib.unwrap_or(u64::MAX).min(MACOS_STACK_MIB) << 20;
    format!("-Wl,-stack_size,{bytes:#x}")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Build {
    /// An overflow panics, so that it is found here.
    Checked,
    /// The site's build, but for its link-time optimisation, which takes seconds.
    Unchecked,
    /// Just as the site builds it. An overflow wraps silently.
    Site,
    /// The site's build without optimisation, for a source that will not be run.
    Unoptimised,
    /// Unoptimised, with debug assertions and symbols, and without the site's flags.
    Debug,
}

/// A solution that is ready to run.
pub(crate) struct Solution {
    pub(crate) binary: PathBuf,
    pub(crate) has_overflow_checks: bool,
    /// The path of its source, for reports.
    pub(crate) label: String,
    /// rustc's, a line each.
    pub(crate) warnings: Vec<String>,
}

pub(crate) struct Builder {
    pub(crate) workspace: Workspace,
    cache: Cache,
    /// The compiler that `--rustc` names for solutions.
    chosen: Option<PathBuf>,
    toolchains: Toolchains,
    compilers: Memo<Compiler>,
    c_compilers: Memo<c::Compiler>,
    /// The folder of each precompiled header.
    headers: Memo<PathBuf>,
    /// The words that start each helper.
    helpers: Memo<Vec<PathBuf>>,
    built: Memo<Built>,
}

impl Builder {
    fn new(workspace: &Workspace, cache: Cache, chosen: Option<PathBuf>) -> Self {
        Self {
            workspace: workspace.clone(),
            cache,
            chosen,
            toolchains: Toolchains::read(),
            compilers: Memo::default(),
            c_compilers: Memo::default(),
            headers: Memo::default(),
            helpers: Memo::default(),
            built: Memo::default(),
        }
    }

    pub(crate) fn solution(
        &self,
        worker: &mut Worker,
        source: &Source,
        site: &Site,
        build: Build,
    ) -> Result<Solution, NotRun> {
        let compiler = self.site_compiler(worker, site)?;
        if let Some(reason) = paste::too_large(source, site) {
            return Err(paste::relabel(NotRun::CompileError(reason, None), source));
        }
        let job = rust::Job {
            source,
            site,
            build,
            compiler: &compiler,
        };
        let Built { path, warnings } = self.rust(worker, Section::Solutions, &job)?;
        Ok(Solution {
            binary: path,
            has_overflow_checks: matches!(build, Build::Checked | Build::Debug),
            label: source.label.clone(),
            warnings,
        })
    }

    /// Sees that a source compiles. Unoptimised code may fail to link where the site's would not, so
    /// an error counts only if the usual build has it too.
    pub(crate) fn compile(
        &self,
        worker: &mut Worker,
        source: &Source,
        site: &Site,
    ) -> Result<(), NotRun> {
        self.solution(worker, source, site, Build::Unoptimised)
            .or_else(|_| self.solution(worker, source, site, Build::Checked))
            .map(drop)
    }

    /// The site's release and ours, where nobody chose a compiler and the two differ. Each pair is
    /// given once, until the cache is removed.
    pub(crate) fn release_mismatch(
        &self,
        worker: &mut Worker,
        site: &Site,
    ) -> Option<(String, String)> {
        let release = site.rust.clone().filter(|_| self.chosen.is_none())?;
        let ours = self.site_compiler(worker, site).ok()?.version().to_owned();
        let is_news =
            !rustup::is_release(&ours, &release) && self.cache.is_first_time((&release, &ours));
        is_news.then_some((release, ours))
    }

    fn site_compiler(&self, worker: &mut Worker, site: &Site) -> Result<Compiler, NotRun> {
        let path = self
            .chosen
            .as_deref()
            .or_else(|| self.toolchains.rustc(site.rust.as_ref()?));
        self.compiler(worker, path.unwrap_or(DEFAULT_RUSTC.as_ref()))
    }

    fn compiler(&self, worker: &mut Worker, path: &Path) -> Result<Compiler, NotRun> {
        self.compilers
            .get(path, || Ok(self.identify(worker, path)?))
    }

    /// A tool that runs in the root. Rustup, cargo and pyenv look for their settings from their
    /// folder upward, and `target/` may be a link to elsewhere.
    fn tool(&self, program: impl Into<PathBuf>, time: Duration) -> Launch {
        Launch::tool(program, time).within(self.workspace.root())
    }

    /// The entry's output. If the cache lacks it, `make` fills it, once for all threads.
    fn cached(
        &self,
        entry: &Path,
        make: impl FnOnce() -> Result<Built, NotRun>,
    ) -> Result<Built, NotRun> {
        self.built
            .get(entry, || Built::load(entry).map_or_else(make, Ok))
    }
}
