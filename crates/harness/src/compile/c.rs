//! Builds helper programs in C and C++.
//!
//! Nearly every one starts with `testlib.h` or `bits/stdc++.h`, which take longer than all the
//! rest. GCC gets that header precompiled.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, anyhow};

use super::cache::{Built, OUTPUT, Section};
use super::{Builder, Language, Purpose};
use crate::model::{NotRun, Source};
use crate::process::{Ending, Launch, Worker};
use crate::text;
use crate::workspace::{MAX_SOURCE_MIB, Program, layout};

const TIME_ALLOWED: Duration = Duration::from_secs(300);
const EVERYTHING: &str = "bits/stdc++.h";

#[derive(Clone, Hash)]
pub(super) struct Compiler {
    /// The words of `$CXX` or `$CC`.
    command: Vec<String>,
    version: String,
    /// A static program starts in a third of the time, but needs libraries that some systems lack.
    links_statically: bool,
}

impl Compiler {
    fn identify(worker: &mut Worker, variable: &str, usual: &str) -> Result<Self> {
        let named = env::var(variable)
            .ok()
            .filter(|named| !named.trim().is_empty());
        let command = named
            .as_deref()
            .unwrap_or(usual)
            .split_whitespace()
            .map(String::from)
            .collect();
        let mut compiler = Self {
            command,
            version: String::new(),
            links_statically: false,
        };
        let mut ask = |question: &str| -> Result<String> {
            let answer = worker
                .capture(compiler.launch().args([question]), b"")?
                .output(&compiler.command[0])?;
            Ok(String::from_utf8_lossy(&answer).into_owned())
        };
        let version = ask("--version").with_context(|| {
            format!("it needs a compiler; install GCC (`apt install g++`, `brew install gcc`), or name one with ${variable}")
        })?;
        let has = |library| {
            ask(&format!("-print-file-name={library}")).is_ok_and(|path| path.starts_with('/'))
        };
        let links_statically =
            cfg!(target_os = "linux") && ["libc.a", "libstdc++.a"].into_iter().all(has);
        (compiler.version, compiler.links_statically) = (version, links_statically);
        Ok(compiler)
    }

    fn launch(&self) -> Launch {
        // Its messages are read below.
        Launch::tool(&self.command[0], TIME_ALLOWED)
            .args(&self.command[1..])
            .envs([("LC_ALL", "C")])
    }
}

/// One file's build.
#[derive(Hash)]
struct Job {
    compiler: Compiler,
    /// All that a precompiled header must share with it.
    flags: Vec<String>,
    /// The text of the `testlib.h` that it would get.
    testlib: Option<Vec<u8>>,
}

impl Builder {
    pub(super) fn c(
        &self,
        worker: &mut Worker,
        program: &Program,
        source: &Source,
        purpose: Purpose,
    ) -> Result<PathBuf, NotRun> {
        let path = self.workspace.path(&program.path);
        let (variable, usual, standard) = match Language::of(&path) {
            Some(Language::C) => ("CC", "cc", "gnu11"),
            _ => ("CXX", "c++", "gnu++2b"),
        };
        let compiler = self.c_compilers.get(variable.as_ref(), || {
            Ok(Compiler::identify(worker, variable, usual)?)
        });
        let compiler =
            compiler.map_err(|not_run| anyhow!("cannot build {program}: {}", not_run.message()))?;
        let level = if matches!(purpose, Purpose::Light) {
            "-O0"
        } else {
            "-O2"
        };
        let standard = format!("-std={}", program.standard.as_deref().unwrap_or(standard));
        let flags = [&standard, level, "-DONLINE_JUDGE", "-DBOJ", "-w"]
            .map(String::from)
            .into();

        let beside = path.with_file_name(layout::TESTLIB);
        let shared = self.workspace.path(layout::shared_file(layout::TESTLIB));
        let in_archives = self.workspace.archives().map(|archive| archive.testlib());
        let testlib = [beside, shared]
            .into_iter()
            .chain(in_archives)
            .find(|header| header.is_file());
        let job = Job {
            compiler,
            flags,
            testlib: testlib
                .as_ref()
                .and_then(|header| text::read_file(header, MAX_SOURCE_MIB).ok()),
        };

        let entry = self
            .cache
            .entry(Section::Helpers, (&job, &path, &source.bytes));
        let built = self.cached(&entry, || {
            let include: Vec<&Path> = testlib
                .iter()
                .filter_map(|header| header.parent())
                .collect();
            // A precompiled header only saves time, so any trouble with it is met by doing without.
            if let Some(header) = first_header(source)
                .filter(|_| variable == "CXX" && !job.compiler.version.contains("clang"))
                && let Ok(folder) = self.precompiled(worker, &job, header, &include)
                && let Ok(built) = job.compile(
                    worker,
                    &path,
                    &[&[folder.as_path()], &include[..]].concat(),
                    &entry,
                )
            {
                return Ok(built);
            }
            Ok(job
                .compile(worker, &path, &include, &entry)
                .map_err(|error| anyhow!("{program} {error:#}"))?)
        });
        Ok(built?.path)
    }

    /// A folder that holds `header`, precompiled for the job.
    fn precompiled(
        &self,
        worker: &mut Worker,
        job: &Job,
        header: &str,
        include: &[&Path],
    ) -> Result<PathBuf, NotRun> {
        let testlib = job.testlib.as_ref().filter(|_| header == layout::TESTLIB);
        let entry = self.cache.entry(
            Section::PrecompiledHeaders,
            (&job.compiler, &job.flags, header, testlib),
        );
        let mut make = || -> Result<Built> {
            let folder = worker.empty_folder("build")?;
            fs::write(folder.join("first.h"), format!("#include <{header}>\n"))?;
            worker
                .capture(
                    job.launch(include)
                        .args(["-xc++-header", "first.h", "-o", OUTPUT])
                        .within(&folder),
                    b"",
                )?
                .output("the compiler")?;
            fs::create_dir(folder.join("bits"))?;
            let up = if header == EVERYTHING { ".." } else { "." };
            symlink(
                Path::new(up).join(OUTPUT),
                folder.join(format!("{header}.gch")),
            )?;
            Built::store(&entry, &folder, Vec::new(), Vec::new())
        };
        self.cached(&entry, || Ok(make()?))?;
        Ok(entry)
    }
}

impl Job {
    fn launch(&self, include: &[&Path]) -> Launch {
        self.compiler
            .launch()
            .args(&self.flags)
            .args(include.iter().flat_map(|folder| ["-I".as_ref(), *folder]))
    }

    /// An error is a sentence without its subject, which is the file.
    fn compile(
        &self,
        worker: &mut Worker,
        path: &Path,
        include: &[&Path],
        entry: &Path,
    ) -> Result<Built> {
        let folder = worker.empty_folder("build")?;
        let linking = ["-static", "-s", "-Wl,--gc-sections"]
            .into_iter()
            .filter(|_| self.compiler.links_statically);
        let launch = self
            .launch(include)
            .args([path])
            .args(["-o", OUTPUT, "-lm", "-MMD", "-MF", "main.d"])
            .args(linking);
        let ran = worker.capture(launch.within(&folder), b"")?;
        match ran.ending {
            Ending::Exit(0) => Built::store(
                entry,
                &folder,
                dependencies(&fs::read_to_string(folder.join("main.d")).unwrap_or_default()),
                Vec::new(),
            ),
            Ending::Exit(_) => Err(anyhow!(
                "{}\n{}",
                missing_header(&ran.stderr).unwrap_or("does not compile".into()),
                ran.stderr
            )),
            ending => Err(anyhow!(
                "was not built: the compiler {ending}\n{}",
                ran.stderr
            )),
        }
    }
}

/// The slow header that a source includes before anything else. Only there can it be precompiled.
fn first_header(source: &Source) -> Option<&'static str> {
    let text = String::from_utf8_lossy(&source.bytes);
    let first = text
        .lines()
        .find(|line| line.trim_start().starts_with('#'))?;
    [layout::TESTLIB, EVERYTHING]
        .into_iter()
        .find(|header| first.contains(header))
}

/// The files of a Makefile rule, as `-MMD` writes it.
fn dependencies(rule: &str) -> Vec<PathBuf> {
    let unescaped = rule
        .replace("\\\n", " ")
        .replace("\\ ", "\0")
        .replace("\\#", "#")
        .replace("$$", "$");
    unescaped
        .split_ascii_whitespace()
        .skip(1)
        .map(|file| file.replace('\0', " ").into())
        .collect()
}

/// Names a header that the compiler could not find, in GCC's words or Clang's, with the way out.
fn missing_header(stderr: &str) -> Option<String> {
    let (_, rest) = stderr
        .lines()
        .find_map(|line| line.split_once("fatal error: "))?;
    let header = rest
        .strip_suffix(": No such file or directory")
        .or(rest.strip_suffix(" file not found"))?
        .trim_matches('\'');
    let way_out = match header {
        layout::TESTLIB => "put it in testcases/, or name an archive in judge.toml",
        EVERYTHING => "only GCC has it, so install that and name it with $CXX",
        _ if header.starts_with("boost/") => {
            "install Boost (`apt install libboost-dev`, `brew install boost`)"
        }
        _ => "put it beside the file, or install its library",
    };
    Some(format!("needs the header {header}; {way_out}"))
}
