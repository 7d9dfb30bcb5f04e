//! Builds what gets pasted: a lone copy of one file, with the site's edition, flags and crates.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow};

use super::cache::{Built, OUTPUT, Section};
use super::compiler::Compiler;
use super::site_crates::{self, SiteCrates};
use super::{Build, Builder, LONE_FILE, paste};
use crate::model::{NotRun, Site, Source};
use crate::process::{Ending, Launch, Limit, Worker};

const TIME_ALLOWED: Duration = Duration::from_secs(120);

pub(super) struct Job<'a> {
    pub(super) source: &'a Source,
    pub(super) site: &'a Site,
    pub(super) build: Build,
    pub(super) compiler: &'a Compiler,
}

impl Job<'_> {
    fn flags(&self) -> Vec<String> {
        let mut flags = vec![format!("--edition={}", self.site.edition)];
        if self.build == Build::Debug {
            flags.extend([
                "-g".into(),
                format!("--remap-path-prefix={LONE_FILE}={}", self.source.label),
            ]);
        } else {
            // Stripping changes nothing that runs, and makes a cache entry a tenth of the size.
            flags.extend(["-O".into(), "-Cstrip=symbols".into()]);
            flags.extend(self.site.flags.iter().cloned());
        }
        match self.build {
            Build::Checked => flags.push("-Coverflow-checks=on".into()),
            Build::Site if self.site.lto => flags.push("-Clto".into()),
            Build::Site | Build::Unchecked | Build::Debug => {}
        }
        // No site's compiler has unstable features.
        flags.extend(
            self.compiler
                .is_nightly()
                .then(|| "-Zallow-features=".into()),
        );
        flags
    }
}

impl Builder {
    pub(super) fn rust(
        &self,
        worker: &mut Worker,
        section: Section,
        job: &Job,
    ) -> Result<Built, NotRun> {
        let inputs = (
            &job.source.bytes,
            job.flags(),
            site_crates::identity(job.site),
            job.compiler,
        );
        let entry = self.cache.entry(section, inputs);
        self.cached(&entry, || self.run_rustc(worker, job, &entry))
            .map_err(|not_run| match not_run {
                NotRun::CompileError(reason) => {
                    NotRun::CompileError(paste::relabel(&reason, &job.source.label))
                }
                other => other,
            })
    }

    fn run_rustc(&self, worker: &mut Worker, job: &Job, entry: &Path) -> Result<Built, NotRun> {
        let folder = worker.empty_folder("build")?;
        let prepared = fs::write(folder.join(LONE_FILE), &job.source.bytes)
            .and_then(|()| fs::create_dir(folder.join("out")));
        prepared.with_context(|| format!("cannot write to {}", folder.display()))?;
        // So that a debugger finds the real source.
        let in_root = (job.build == Build::Debug).then(|| {
            format!(
                "--remap-path-prefix={}={}",
                folder.display(),
                self.workspace.root().display()
            )
        });
        let emit = format!("--emit=link=out/{OUTPUT},dep-info=main.d");
        let rustc = Launch::tool(&job.compiler.path, TIME_ALLOWED)
            .args([LONE_FILE, &emit, "--color=never"])
            .args(job.flags())
            .args(in_root)
            .within(&folder);

        let mut crates = SiteCrates::open(&self.cache, job.site, job.compiler);
        let ran = loop {
            let ran = worker.capture(rustc.clone().args(crates.flags()), b"")?;
            if !crates.build_those_missed(worker, &ran.stderr)? {
                break ran;
            }
        };
        let refusal = match ran.ending {
            Ending::Exit(0) => paste::foreign_input(
                &fs::read_to_string(folder.join("main.d")).context("rustc wrote no dep-info")?,
            ),
            Ending::Exit(1) => match paste::machine_fault(&ran.stderr) {
                Some(fault) => return Err(anyhow!("{fault}\n{}", ran.stderr).into()),
                None => Some(paste::explain(
                    &ran.stderr,
                    job.site,
                    job.compiler.version(),
                )),
            },
            Ending::Over(Limit::Wall) => {
                Some(format!("does not compile: rustc timed out\n{}", ran.stderr))
            }
            ending => {
                return Err(anyhow!(
                    "rustc {ending}, which says nothing about the source; try again\n{}",
                    ran.stderr
                )
                .into());
            }
        };
        match refusal {
            Some(reason) => Err(NotRun::CompileError(reason)),
            None => Ok(Built::store(
                entry,
                &folder.join("out"),
                Vec::new(),
                paste::warnings(&ran.stderr),
            )?),
        }
    }
}
