//! Builds helper programs in C and C++.
//!
//! A file is preprocessed on every use, and that text is both the build's key and what is compiled.
//! So no change to a header can be missed.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail};

use super::cache::{Built, OUTPUT, Section};
use super::{Builder, Language};
use crate::model::NotRun;
use crate::process::{Ending, Launch, Worker};
use crate::workspace::{Program, layout};

const TIME_ALLOWED: Duration = Duration::from_secs(300);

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
        let compiler = Self {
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
        Ok(Self {
            version,
            links_statically,
            ..compiler
        })
    }

    fn launch(&self) -> Launch {
        // Its messages are read below.
        Launch::tool(&self.command[0], TIME_ALLOWED)
            .args(&self.command[1..])
            .envs([("LC_ALL", "C")])
    }
}

impl Builder {
    pub(super) fn c(
        &self,
        worker: &mut Worker,
        program: &Program,
        is_optimised: bool,
    ) -> Result<PathBuf> {
        let path = self.workspace.path(&program.path);
        let (variable, usual, standard, preprocessed) = match Language::of(&path) {
            Some(Language::C) => ("CC", "cc", "gnu11", "main.i"),
            _ => ("CXX", "c++", "gnu++2b", "main.ii"),
        };
        let compiler = self.c_compilers.get(variable, || {
            Ok(Compiler::identify(worker, variable, usual)?)
        });
        let compiler =
            compiler.map_err(|not_run| anyhow!("cannot build {program}: {}", not_run.message()))?;
        let standard = format!("-std={}", program.standard.as_deref().unwrap_or(standard));
        let flags = [
            standard.as_str(),
            if is_optimised { "-O2" } else { "-O0" },
            "-w",
        ];

        let beside = path.with_file_name(layout::TESTLIB);
        let shared = self.workspace.path(layout::shared_file(layout::TESTLIB));
        let in_archives = self.workspace.archives().map(|archive| archive.testlib());
        let mut testlibs = [beside, shared].into_iter().chain(in_archives);
        let testlib = testlibs.find(|header| header.is_file());
        let include = testlib.as_deref().and_then(Path::parent);
        let preprocess = compiler
            .launch()
            .args(flags)
            .args(["-E", "-DONLINE_JUDGE", "-DBOJ"])
            .args(include.iter().flat_map(|folder| ["-I".as_ref(), *folder]))
            .args([&path]);
        let text = compile(worker, preprocess, program)?;

        let entry = self
            .cache
            .entry(Section::Helpers, (&compiler, flags, &text));
        let mut build = || {
            let folder = worker.empty_folder("build")?;
            fs::write(folder.join(preprocessed), &text)?;
            fs::create_dir(folder.join("out"))?;
            let linking = ["-static", "-s", "-Wl,--gc-sections"];
            let launch = compiler
                .launch()
                .args(flags)
                .args([preprocessed, "-o", &format!("out/{OUTPUT}"), "-lm"])
                .args(linking.iter().filter(|_| compiler.links_statically));
            compile(worker, launch.within(&folder), program)?;
            Built::store(&entry, &folder.join("out"), Vec::new())
        };
        let built = self.cached(&entry, || Ok(build()?));
        Ok(built.map_err(NotRun::into_error)?.path)
    }
}

/// Runs the compiler, and gives what it printed.
fn compile(worker: &mut Worker, launch: Launch, program: &Program) -> Result<Vec<u8>> {
    let ran = worker.capture(launch, b"")?;
    let reason = match ran.ending {
        Ending::Exit(0) => return Ok(ran.stdout),
        Ending::Exit(_) => missing_header(&ran.stderr).unwrap_or("does not compile".into()),
        ending => format!("was not built: the compiler {ending}"),
    };
    bail!("{program} {reason}\n{}", ran.stderr)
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
        "bits/stdc++.h" => "only GCC has it, so install that and name it with $CXX",
        _ if header.starts_with("boost/") => {
            "install Boost (`apt install libboost-dev`, `brew install boost`)"
        }
        _ => "put it beside the file, or install its library",
    };
    Some(format!("needs the header {header}; {way_out}"))
}
