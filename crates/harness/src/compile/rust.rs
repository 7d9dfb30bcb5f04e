//! Builds what gets pasted: a lone copy of one file, with the site's edition, flags and crates.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow};

use super::cache::{Built, OUTPUT, Section};
use super::compiler::Compiler;
use super::diagnostics::Diagnostics;
use super::site_crates::{self, SiteCrates};
use super::{Build, Builder, LONE_FILE, macos_stack, paste};
use crate::bundle;
use crate::model::{NotRun, Site, Source};
use crate::process::{Ending, Limit, Worker};

const TIME_ALLOWED: Duration = Duration::from_secs(120);
/// What rustc or its linker says when the system fails it. That may not happen a second time.
const SYSTEM_FAULTS: [&str; 5] = ["(os error", "No space", "quota", "signal: ", "with signal"];

pub(super) struct Job<'a> {
    pub(super) source: &'a Source,
    pub(super) site: &'a Site,
    pub(super) build: Build,
    pub(super) compiler: &'a Compiler,
}

impl Job<'_> {
    fn flags(&self) -> Vec<String> {
        let mut flags = vec![format!("--edition={}", self.site.edition)];
        let own: &[&str] = match self.build {
            Build::Checked => &["-O", "-Coverflow-checks=on"],
            Build::Site if self.site.lto => &["-O", "-Clto"],
            Build::Site | Build::Unchecked => &["-O"],
            // Linking the standard library in would be much of the time.
            Build::Unoptimised => &[
                "-Cdebug-assertions=off",
                "-Coverflow-checks=on",
                "-Cprefer-dynamic",
            ],
            Build::Debug => &["-g"],
        };
        flags.extend(own.iter().map(|&flag| flag.into()));
        if self.build != Build::Debug {
            // Stripping changes nothing that runs, and makes a cache entry a tenth of the size.
            flags.push("-Cstrip=symbols".into());
            flags.extend(self.site.flags.iter().cloned());
        }
        if self.compiler.host().ends_with("-apple-darwin") {
            let stack_mb = self.site.stack_mb.filter(|_| self.build != Build::Debug);
            flags.push(format!("-Clink-arg={}", macos_stack(stack_mb)));
        }
        // No site's compiler has unstable features.
        if self.compiler.is_nightly() {
            flags.push("-Zallow-features=".into());
        }
        flags
    }

    /// What the binary calls its source. A debugger must find the real one.
    fn file_name(&self) -> &str {
        match self.build {
            Build::Debug => &self.source.label,
            _ => LONE_FILE,
        }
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
            job.file_name(),
            site_crates::identity(job.site),
            job.compiler,
        );
        let entry = self.cache.entry(section, inputs);
        self.cached(&entry, || self.run_rustc(worker, job, &entry))
            .map_err(|not_run| paste::relabel(not_run, job.source))
    }

    fn run_rustc(&self, worker: &mut Worker, job: &Job, entry: &Path) -> Result<Built, NotRun> {
        let folder = worker.empty_folder("build")?;
        let [file, out] = [LONE_FILE, "out"].map(|name| folder.join(name));
        fs::create_dir(&out).with_context(|| format!("cannot make {}", out.display()))?;
        let write = |code: &[u8]| {
            fs::write(&file, code).with_context(|| format!("cannot write {}", file.display()))
        };
        write(&job.source.bytes)?;
        let remap = format!("--remap-path-prefix={}={}", file.display(), job.file_name());
        let rustc = self
            .tool(&job.compiler.path, TIME_ALLOWED)
            .args([&file, Path::new("-o"), &out.join(OUTPUT)])
            .args(["--emit=link,dep-info", "--error-format=json"])
            .args([remap])
            .args(job.flags());

        let mut crates = SiteCrates::open(self, job.site, job.compiler);
        let (ending, said) = loop {
            let ran = worker.capture(rustc.clone().args(crates.flags()), b"")?;
            let said =
                Diagnostics::parse(&ran.stderr.replace(&format!("{}/", folder.display()), ""));
            if !crates.supply(worker, job.source, &said)? {
                break (ran.ending, said);
            }
        };
        let fault = |cause: &str| Err(anyhow!("{cause}\n{}", said.text).into());
        let reason = match ending {
            Ending::Exit(0) => {
                let dep_info = fs::read_to_string(out.join(OUTPUT).with_extension("d"));
                match paste::foreign_input(&dep_info.context("rustc wrote no dep-info")?) {
                    Some(reason) => reason,
                    None => return Ok(Built::store(entry, &out, said.warnings())?),
                }
            }
            Ending::Exit(1) => {
                // An error with no place is the source's only if an empty program builds.
                if !said.are_located() {
                    if SYSTEM_FAULTS.iter().any(|words| said.text.contains(words)) {
                        return fault(
                            "rustc failed for a reason that is not in the source; see whether the disk is full or a linker is missing",
                        );
                    }
                    write(b"fn main() {}")?;
                    if worker.capture(rustc, b"")?.ending != Ending::Exit(0) {
                        return fault(match job.site.flags.is_empty() {
                            true => {
                                "rustc cannot build even an empty program; install Rust and a C compiler again"
                            }
                            false => {
                                "rustc cannot build even an empty program; see the site's `flags` in judge.toml, where each word is a string of its own"
                            }
                        });
                    }
                }
                match bundle::is_due(&self.workspace, job.source, job.site) {
                    true => format!(
                        "does not compile, and its copy of your library is missing or out of date; `judge bundle` writes that\n{}",
                        said.text
                    ),
                    false => paste::explain(&said, job.source, job.site, job.compiler.version()),
                }
            }
            Ending::Over(Limit::Wall) => {
                format!("does not compile: rustc timed out\n{}", said.text)
            }
            ending => {
                return fault(&format!(
                    "rustc {ending}, which says nothing about the source; try again"
                ));
            }
        };
        Err(NotRun::CompileError(reason, said.first_line()))
    }
}
