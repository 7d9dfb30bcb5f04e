//! Builds helper programs in C and C++.
//!
//! A file is preprocessed on every use, and that text is both the build's key and what is compiled.
//! So no change to a header can be missed.
//!
//! An archive's programs share two large headers, which GCC compiles once, under the same kind of
//! key. Where GCC finds such a build fit for a file, the file's text names it in place of the
//! header's own text. It can be loaded only before all else, so any other file goes without.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail};

use super::cache::{Built, OUTPUT, Section};
use super::{Builder, Helper, Purpose, macos_stack};
use crate::model::{Language, NotRun};
use crate::process::{Ending, Launch, Worker};
use crate::workspace::{Owner, layout};

const TIME_ALLOWED: Duration = Duration::from_secs(300);
const LARGE_HEADERS: [&str; 2] = [layout::TESTLIB, "bits/stdc++.h"];

#[derive(Clone, Hash)]
pub(super) struct Compiler {
    /// The words of `$CXX` or `$CC`, and then any flags.
    command: Vec<String>,
    version: String,
    /// A static program starts in a third of the time, but needs libraries that some systems lack.
    links_statically: bool,
}

impl Compiler {
    fn identify(worker: &mut Worker, variable: &str, usual: &str) -> Result<Self> {
        let named = env::var(variable).unwrap_or_default();
        let mut command = Vec::from_iter(named.split_whitespace().map(String::from));
        if command.is_empty() {
            command.push(usual.into());
        }
        let mut ask = |question: &str| -> Result<String> {
            let ran = worker.capture(launch(&command).args([question]), b"")?;
            Ok(String::from_utf8_lossy(&ran.output(&command[0])?).into_owned())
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
            command,
            version,
            links_statically,
        })
    }

    fn is_gcc(&self) -> bool {
        self.version.contains("Free Software Foundation")
    }
}

/// In English, since [`missing_header`] reads its messages.
fn launch(command: &[String]) -> Launch {
    Launch::tool(&command[0], TIME_ALLOWED)
        .args(&command[1..])
        .envs([("LC_ALL", "C")])
}

impl Builder {
    pub(super) fn c(&self, worker: &mut Worker, helper: &Helper) -> Result<PathBuf> {
        let program = &helper.program;
        let path = self.workspace.path(&program.path);
        let (variable, usual, standard, preprocessed) = match Language::of(&path) {
            Some(Language::C) => ("CC", "cc", "gnu11", "main.i"),
            _ => ("CXX", "c++", "gnu++2b", "main.ii"),
        };
        let compiler = self.c_compilers.get(variable, || {
            Ok(Compiler::identify(worker, variable, usual)?)
        });
        let mut compiler =
            compiler.map_err(|not_run| anyhow!("cannot build {program}: {}", not_run.message()))?;
        let standard = format!("-std={}", program.standard.as_deref().unwrap_or(standard));
        let level = match helper.purpose {
            Purpose::Light => "-Og",
            _ => "-O2",
        };
        let flags = [&standard, level, "-w", "-DONLINE_JUDGE", "-DBOJ"];
        compiler.command.extend(flags.map(String::from));
        if compiler.is_gcc() {
            // This spares the making of code for all of testlib that the program does not call.
            compiler.command.push("-fwhole-program".into());
        }

        let beside = path.with_file_name(layout::TESTLIB);
        let shared = self.workspace.path(layout::shared_file(layout::TESTLIB));
        let in_archives = self.workspace.archives().map(|archive| archive.testlib());
        let mut testlibs = [beside, shared].into_iter().chain(in_archives);
        let testlib = testlibs.find(|header| header.is_file());
        let testlib = testlib.as_deref().and_then(Path::parent);
        // If this fails, the program's own build says why.
        let precompiled = first_large_header(&path)
            .filter(|_| compiler.is_gcc() && program.owner == Owner::Archive)
            .and_then(|header| self.precompile(worker, &compiler, header, testlib).ok());

        let mut preprocess = |precompiled: Option<&Path>| {
            let launch = launch(&compiler.command)
                .args(includes(precompiled))
                .args(precompiled.map(|_| "-fpch-preprocess"))
                .args(includes(testlib))
                .args(["-E".as_ref(), &*path]);
            compile(worker, launch)
        };
        let short = precompiled.and_then(|folder| preprocess(Some(&folder)).ok());
        let short = short.filter(|text| starts_with_precompiled(text));
        let built = short.map_or_else(|| preprocess(None), Ok).and_then(|text| {
            self.build_c(worker, (&compiler, &text), |worker, out| {
                let source = worker.write(preprocessed, &text)?;
                let linking = ["-static", "-s", "-Wl,--gc-sections"];
                let build = launch(&compiler.command)
                    .args([&*source, "-o".as_ref(), &out.join(OUTPUT), "-lm".as_ref()])
                    .args(linking.iter().filter(|_| compiler.links_statically))
                    .args(cfg!(target_os = "macos").then(|| macos_stack(None)));
                compile(worker, build).map(drop)
            })
        });
        built.map_err(|error| anyhow!("{program} {error:#}"))
    }

    /// The folder in which GCC finds the header, compiled.
    fn precompile(
        &self,
        worker: &mut Worker,
        compiler: &Compiler,
        header: &str,
        testlib: Option<&Path>,
    ) -> Result<PathBuf, NotRun> {
        self.headers.get((compiler, header, testlib), || {
            let source = worker.write("header.h", format!("#include <{header}>\n").as_bytes())?;
            let launch = launch(&compiler.command).args(includes(testlib));
            let launch = launch.args(["-xc++-header".as_ref(), &*source]);
            let text = compile(worker, launch.clone().args(["-E", "-P", "-dD"]))?;
            let built = self.build_c(worker, (compiler, header, text), |worker, out| {
                compile(worker, launch.args(["-o".as_ref(), &*out.join(OUTPUT)]))?;
                let sought = out.join(format!("{header}.gch"));
                fs::create_dir_all(sought.with_file_name(""))?;
                Ok(fs::hard_link(out.join(OUTPUT), sought)?)
            })?;
            Ok(built.with_file_name(""))
        })
    }

    /// The cache's file for this key. If it has none, `build` writes one into the folder that it is given.
    fn build_c(
        &self,
        worker: &mut Worker,
        key: impl Hash,
        build: impl FnOnce(&mut Worker, &Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let entry = self.cache.entry(Section::Helpers, key);
        let built = self.cached(&entry, || {
            let out = worker.empty_folder("build")?;
            build(worker, &out)?;
            Ok(Built::store(&entry, &out, Vec::new())?)
        });
        Ok(built.map_err(NotRun::into_error)?.path)
    }
}

fn includes(folder: Option<&Path>) -> impl Iterator<Item = &Path> {
    folder.into_iter().flat_map(|path| ["-I".as_ref(), path])
}

/// Only the first header of a file can be a precompiled one.
fn first_large_header(source: &Path) -> Option<&'static str> {
    let text = fs::read(source).ok()?;
    let text = String::from_utf8_lossy(&text);
    let first = text.lines().find(|line| line.contains("#include"))?;
    LARGE_HEADERS.into_iter().find(|name| first.contains(name))
}

/// Whether a preprocessed text names a precompiled header before anything but line markers.
fn starts_with_precompiled(text: &[u8]) -> bool {
    let mut lines = text.split(|&byte| byte == b'\n');
    lines
        .find(|line| !line.trim_ascii().is_empty() && !line.starts_with(b"# "))
        .is_some_and(|line| line.starts_with(b"#pragma GCC pch_preprocess"))
}

/// Runs the compiler, and gives what it printed. An error is a sentence without its subject.
fn compile(worker: &mut Worker, launch: Launch) -> Result<Vec<u8>> {
    let ran = worker.capture(launch, b"")?;
    let reason = match ran.ending {
        Ending::Exit(0) => return Ok(ran.stdout),
        Ending::Exit(_) => missing_header(&ran.stderr).unwrap_or("does not compile".into()),
        ending => format!("was not built: the compiler {ending}"),
    };
    bail!("{reason}\n{}", ran.stderr)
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
