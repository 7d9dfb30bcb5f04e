//! A throwaway workspace, and what `judge` said in it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::signal::{SigHandler, Signal};
use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// How long a test waits for something that should happen at once.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// The longest command builds all of AtCoder's crates.
const LONGEST_COMMAND: Duration = Duration::from_secs(20 * 60);

/// The toolchain's own programs come before rustup's proxies, which start slowly. A cargo that was
/// put before those is still the one in use.
static PATH: LazyLock<String> = LazyLock::new(|| {
    let mut folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    let proxies = folders
        .iter()
        .position(|folder| folder.join("rustup").exists());
    let toolchain = Path::new(env!("CARGO")).parent().unwrap();
    folders.insert(proxies.unwrap_or(folders.len()), toolchain.into());
    std::env::join_paths(folders)
        .unwrap()
        .into_string()
        .unwrap()
});

/// A root manifest that cargo accepts, once there is a crate.
pub const CARGO_WORKSPACE: &str = "[workspace]\nmembers = ['crates/*']\nresolver = '2'\n";

/// The body of a `main` that copies its input.
pub const ECHO: &str = "std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap();";

/// The parts of `target/judge` that the sandboxes share. Solutions and a site's crates stay from run
/// to run, until the code that builds them changes. A test of the builds has a cache of its own.
struct SharedCache {
    folder: PathBuf,
    /// No `judge` sweeps the cache while this is held.
    _lock: File,
}

static SHARED_CACHE: LazyLock<SharedCache> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    fs::create_dir_all(&folder).unwrap();
    let lock = File::create(folder.join("lock")).unwrap();
    if lock.try_lock().is_ok() {
        let stamp = folder.join("builder");
        let builder = sources(&harness().join("src/compile"));
        let is_current = fs::read_to_string(&stamp).is_ok_and(|old| old == builder);
        for (section, stays) in [
            ("bin", is_current),
            ("crates", is_current),
            ("helpers", false),
            ("tmp", false),
        ] {
            if !stays {
                let _ = fs::remove_dir_all(folder.join(section));
            }
            fs::create_dir_all(folder.join(section)).unwrap();
        }
        fs::write(stamp, builder).unwrap();
    }
    lock.lock_shared().unwrap();
    SharedCache {
        folder,
        _lock: lock,
    }
});

pub struct Sandbox {
    pub root: PathBuf,
    shares_builds: bool,
    _folder: TempDir,
}

impl Sandbox {
    /// The least that is a workspace. Its path holds a space and Korean, so every test tries both.
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("작업 공간");
        fs::create_dir_all(root.join("crates")).unwrap();
        fs::create_dir_all(root.join("testcases")).unwrap();
        fs::write(root.join("Cargo.toml"), "").unwrap();
        Self {
            root,
            shares_builds: true,
            _folder: folder,
        }
    }

    /// A workspace with `boj-1`, whose `main` has this body, and whose one case expects `1`.
    pub fn with(body: &str, settings: &str) -> Self {
        let sandbox = Self::new();
        sandbox.problem("boj-1", body);
        sandbox.write("testcases/boj-1/problem.toml", settings);
        sandbox
    }

    /// For a checker that rejects everything, which would be at fault on a sample.
    pub fn without_samples(self) -> Self {
        let cases = self.root.join("testcases/boj-1");
        for file in ["in", "out"] {
            let [old, new] = ["sample-1", "mine"].map(|case| cases.join(case).with_extension(file));
            fs::rename(old, new).unwrap();
        }
        self
    }

    /// For a test of the cache: it compiles everything itself.
    pub fn with_own_cache(mut self) -> Self {
        self.shares_builds = false;
        self
    }

    /// From now on, cargo lays out its builds as 1.100 does and keeps metadata out of rlibs, or else
    /// does neither. A cargo that has no such choice ignores this.
    pub fn set_cargo(&self, is_next: bool) {
        let variables = format!(
            "RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT={is_next} CARGO_UNSTABLE_NO_EMBED_METADATA={is_next}"
        );
        self.script(
            "bin/cargo",
            &format!(r#"{variables} exec '{}' "$@""#, env!("CARGO")),
        );
    }

    pub fn problem(&self, name: &str, body: &str) {
        self.solution(name, body);
        self.case(name, "sample-1", "1\n", "1\n");
    }

    pub fn solution(&self, name: &str, body: &str) {
        self.write(
            &format!("crates/{name}/src/main.rs"),
            format!("fn main() {{\n{body}\n}}\n"),
        );
    }

    pub fn case(
        &self,
        problem: &str,
        name: &str,
        input: impl AsRef<[u8]>,
        output: impl AsRef<[u8]>,
    ) {
        self.write(&format!("testcases/{problem}/{name}.in"), input);
        self.write(&format!("testcases/{problem}/{name}.out"), output);
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Copies a file, or a folder with all that is in it.
    pub fn copy(&self, from: &Path, to: &str) {
        let Ok(entries) = fs::read_dir(from) else {
            fs::create_dir_all(self.root.join(to).parent().unwrap()).unwrap();
            fs::copy(from, self.root.join(to)).unwrap();
            return;
        };
        for entry in entries.map(Result::unwrap) {
            let to = Path::new(to).join(entry.file_name());
            self.copy(&entry.path(), to.to_str().unwrap());
        }
    }

    pub fn script(&self, path: &str, body: &str) {
        self.write(path, format!("#!/bin/sh\n{body}\n"));
        self.make_executable(path);
    }

    pub fn make_executable(&self, path: &str) {
        fs::set_permissions(self.root.join(path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Makes a link at `path`, which leads to `target` from the root.
    pub fn link(&self, path: &str, target: &str) {
        symlink(self.root.join(target), self.root.join(path)).unwrap();
    }

    /// Replaces each line of a scaffold that holds a `todo!` with the next of `bodies`.
    pub fn fill_in(&self, path: &str, bodies: &[&str]) {
        let scaffold = self.read(path);
        let mut bodies = bodies.iter();
        let lines = scaffold.lines().map(|line| {
            if line.contains("todo!") {
                bodies.next().unwrap()
            } else {
                line
            }
        });
        self.write(path, lines.collect::<Vec<_>>().join("\n"));
    }

    /// Removes the lines that start so, of which there must be one.
    #[track_caller]
    pub fn drop_lines(&self, path: &str, start: &str) {
        let old = self.read(path);
        let lines = old.split_inclusive('\n');
        let new = String::from_iter(lines.filter(|line| !line.starts_with(start)));
        assert_ne!(new, old, "{path}");
        self.write(path, new);
    }

    /// The names in a folder, sorted.
    pub fn list(&self, path: &str) -> Vec<String> {
        let entries = fs::read_dir(self.root.join(path)).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(JUDGE);
        command.args(args);
        command
    }

    /// Any program, run in the workspace. It finds the stand-ins in `bin/` first.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let cache = self.root.join("target/judge");
        if self.shares_builds && !cache.exists() && !self.list("crates").is_empty() {
            fs::create_dir_all(&cache).unwrap();
            for entry in fs::read_dir(&SHARED_CACHE.folder).unwrap().flatten() {
                let _ = symlink(entry.path(), cache.join(entry.file_name()));
            }
        }
        let mut command = program_in(&self.root, program);
        command.env("PATH", format!("{}/bin:{}", self.root.display(), *PATH));
        command
    }

    /// Runs a line of bash, in which `$JUDGE` is the program under test.
    pub fn shell(&self, line: &str) -> Said {
        said(self.program("bash").args(["-c", line]), b"")
    }

    /// Runs cargo, which must succeed.
    #[track_caller]
    pub fn cargo(&self, args: &str) {
        self.shell(&format!("CARGO_TARGET_DIR=target cargo {args}"))
            .exits(0);
    }

    pub fn judge(&self, args: &[&str]) -> Said {
        said(&mut self.command(args), b"")
    }

    /// The first problem of `judge COMMAND --json`, once the exit code is seen to fit its verdict.
    pub fn first(&self, args: &[&str]) -> Value {
        Self::first_of(self.command(args))
    }

    /// As [`Self::first`], with small limits for helper programs, so that a hang is soon over.
    pub fn first_with_small_limits(&self, args: &[&str]) -> Value {
        let mut command = self.command(args);
        command.env("JUDGE_TEST_SMALL_LIMITS", "1");
        Self::first_of(command)
    }

    pub fn first_of(mut command: Command) -> Value {
        let said = said(command.arg("--json"), b"");
        let problem = said.json()["problems"][0].clone();
        let code = match problem["verdict"].as_str() {
            Some("AC") => 0,
            Some("SKIP")
                if problem["message"]
                    .to_string()
                    .contains("ran within the limits") =>
            {
                0
            }
            Some("ERROR" | "SKIP") => 2,
            _ => 1,
        };
        said.exits(code);
        problem
    }

    /// Checks the first problem's verdict, and that its message holds `reason`.
    #[track_caller]
    pub fn gets(&self, verdict: &str, reason: &str) {
        expect(&self.first(&["check"]), verdict, reason);
    }
}

#[track_caller]
pub fn expect(problem: &Value, verdict: &str, reason: &str) {
    assert_eq!(problem["verdict"], verdict, "{problem:#}");
    assert!(
        problem["message"].as_str().unwrap_or("").contains(reason),
        "{problem:#}"
    );
}

/// Whether the field is there and null. Indexing gives null for a missing field too.
pub fn is_null(object: &Value, field: &str) -> bool {
    object.get(field) == Some(&Value::Null)
}

pub fn harness() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The repository that the harness is in.
pub fn repository() -> PathBuf {
    harness().join("../..").canonicalize().unwrap()
}

/// All the code of a module, which is a file or a folder.
pub fn sources(module: &Path) -> String {
    match fs::read_dir(module) {
        Ok(entries) => entries
            .map(|entry| sources(&entry.unwrap().path()))
            .collect(),
        Err(_) => fs::read_to_string(module.with_extension("rs")).unwrap(),
    }
}

/// The toolchain's own compiler, not rustup's proxy.
pub fn real_rustc() -> String {
    let sysroot = said(Command::new("rustc").args(["--print", "sysroot"]), b"");
    format!("{}/bin/rustc", sysroot.exits(0).stdout.trim_end())
}

pub fn judge_in(folder: &Path, args: &[&str]) -> Command {
    let mut command = program_in(folder, JUDGE);
    command.args(args);
    command
}

fn program_in(folder: &Path, program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(folder)
        .env_remove("GITHUB_ACTIONS")
        .env_remove("CLICOLOR_FORCE")
        // A machine that sets these would hide a fault.
        .env_remove("PYTHONUNBUFFERED")
        .env_remove("PYTHONDONTWRITEBYTECODE")
        // Cargo sets this, and it slows the start of every process.
        .env_remove("LD_LIBRARY_PATH")
        .env("JUDGE", JUDGE)
        // No test may find the cookie of whoever runs it.
        .env(
            "XDG_CONFIG_HOME",
            concat!(env!("CARGO_TARGET_TMPDIR"), "/no-config"),
        )
        .env("no_proxy", "127.0.0.1");
    // `nohup` and a shell's `&` leave these ignored, and a child would inherit that.
    let heed_signals = || {
        for ignored in [Signal::SIGHUP, Signal::SIGINT, Signal::SIGQUIT] {
            // SAFETY: the default disposition runs no code of ours.
            unsafe { nix::sys::signal::signal(ignored, SigHandler::SigDfl) }?;
        }
        Ok(())
    };
    // SAFETY: the closure makes plain system calls. It takes no lock and allocates nothing.
    unsafe { command.pre_exec(heed_signals) };
    command
}

#[derive(Debug)]
pub struct Said {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn said(command: &mut Command, stdin: &[u8]) -> Said {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let bytes = stdin.to_vec();
    thread::spawn(move || pipe.write_all(&bytes));
    ended(child)
}

/// Waits for a child, and for what it wrote to its pipes.
pub fn ended(child: Child) -> Said {
    let pid = child.id();
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(child.wait_with_output()));
    match receiver.recv_timeout(LONGEST_COMMAND) {
        Ok(output) => output.unwrap().into(),
        Err(_) => {
            signal("KILL", pid);
            panic!("a command never ended");
        }
    }
}

impl From<std::process::Output> for Said {
    fn from(output: std::process::Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }
}

impl Said {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text),
            "no {text:?} in\n{}",
            self.stdout
        );
        self
    }

    #[track_caller]
    pub fn notes(&self, text: &str) -> &Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in\n{}",
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} in {self:#?}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:#?}"))
    }
}

/// Waits for something that should happen. The deadline only keeps a failure from hanging.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "never: {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// Whether a process exists and is no zombie.
pub fn is_running(pid: &str) -> bool {
    let state = Command::new("ps")
        .args(["-o", "stat=", "-p", pid.trim()])
        .output()
        .unwrap();
    state
        .stdout
        .trim_ascii()
        .first()
        .is_some_and(|&state| state != b'Z')
}

pub fn signal(name: &str, pid: u32) {
    let kill = Command::new("sh")
        .args(["-c", &format!("kill -{name} {pid}")])
        .status();
    assert!(kill.unwrap().success());
}

/// An expression by which a Baekjoon solution finds a file of the workspace. The path is not in
/// the source, which can so be compiled once for all sandboxes.
pub fn path_to(sandbox: &Sandbox, file: &str) -> &'static str {
    let path = sandbox.root.join(file);
    sandbox.write(
        "judge.toml",
        format!("sites.boj.env.FILE = '{}'", path.display()),
    );
    r#"std::env::var("FILE").unwrap()"#
}

/// The body of a `main` that writes its process id to a file of the workspace, then sleeps.
pub fn sleeper(sandbox: &Sandbox, file: &str) -> String {
    format!(
        "std::fs::write({}, std::process::id().to_string()).unwrap(); loop {{ std::thread::park(); }}",
        path_to(sandbox, file)
    )
}

/// The id that a [`sleeper`] wrote, once it has.
pub fn pid_of(sandbox: &Sandbox, file: &str) -> String {
    eventually("the solution starts", || {
        fs::metadata(sandbox.root.join(file)).is_ok_and(|file| file.len() > 0)
    });
    sandbox.read(file)
}
