//! `judge login`, and where its cookie goes. The servers are the test's own, and so is the cookie.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use rstest::rstest;
use tempfile::TempDir;

use crate::atcoder::site;
use crate::server::{Answer, Server};
use crate::support::{JUDGE, Said, Sandbox, said};

/// It has what curl's settings would take for an escape or the end of a string.
const COOKIE: &str = r#"s3cret-%00a%3A\n"b'#c%00"#;
const LIST: &str = "/contests/abc901/tasks";
const IMPORT: &[&str] = &["import", "https://atcoder.jp/contests/abc901"];
const NOT_FOUND: (&str, &str) = ("404 Not Found", "");
const TO_LOGIN: (&str, &str) = ("302 Found\r\nLocation: /login?continue=x", "");
const FORM: (&str, &str) = ("200 OK", "<form><input type=password></form>");

/// A workspace, and a home folder outside it.
pub struct Owner {
    pub sandbox: Sandbox,
    home: TempDir,
}

impl Owner {
    pub fn new() -> Self {
        let (sandbox, home) = (Sandbox::new(), tempfile::tempdir().unwrap());
        Self { sandbox, home }
    }

    fn logged_in() -> Self {
        let owner = Self::new();
        owner.log_in(COOKIE).exits(0);
        owner
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = self.sandbox.program(program);
        command.env("XDG_CONFIG_HOME", self.home.path());
        command
    }

    pub fn log_in(&self, pasted: impl AsRef<[u8]>) -> Said {
        let mut login = self.program(JUDGE);
        let said = said(login.arg("login").current_dir(&self.home), pasted.as_ref());
        said.never_says("s3cret");
        said
    }

    fn judge(&self, args: &[&str]) -> Said {
        let said = said(self.program(JUDGE).args(args), b"");
        said.never_says("s3cret");
        said
    }

    fn file(&self) -> PathBuf {
        self.home.path().join("judge/atcoder-cookie")
    }

    pub fn stored(&self) -> Option<String> {
        Some(fs::read_to_string(self.file()).ok()?.trim_end().into())
    }

    /// A site that gives a visitor `refusal`, and answers `member` to the cookie.
    fn serve(
        &self,
        (head, body): (&'static str, &'static str),
        member: impl Fn(&str) -> Answer + Send + 'static,
    ) -> Server {
        let server = Server::with_cookies(move |path, cookie| {
            Some(match cookie == Some(&format!("REVEL_SESSION={COOKIE}")) {
                true => member(path),
                false => (head, body.into()),
            })
        });
        server.stand_in(&self.sandbox);
        server
    }
}

#[rstest]
#[case("s3cret")]
#[case("\u{feff}  s3cret \r\n\r\n")]
#[case("REVEL_SESSION=s3cret;\n")]
#[case("REVEL_SESSION:\"s3cret\"\n")]
#[case("'s3cret'\n")]
#[case("revel_session=s3cret")]
#[case("'REVEL_SESSION=s3cret;'")]
#[case("\"REVEL_SESSION\": \"s3cret\"")]
fn a_cookie_is_taken_as_it_is_pasted_and_only_its_owner_can_read_it(#[case] pasted: &str) {
    let owner = Owner::new();
    owner.log_in(pasted).exits(0).notes("REVEL_SESSION");
    assert_eq!(owner.stored().unwrap(), "s3cret");
    let mode = owner.file().metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
    for _ in 0..2 {
        owner.log_in("\r\n").exits(0).notes("no cookie is stored");
        assert_eq!(
            fs::read_dir(owner.home.path().join("judge"))
                .unwrap()
                .count(),
            0
        );
    }
}

#[rstest]
#[case(b"s3cret\nHost: x\n".into(), "line break")]
#[case(b"s3cret\rmore\n".into(), "line break")]
#[case(b"s3cret".repeat(1366), "over 8 KiB")]
#[case(b"s3cret".repeat(200_000), "larger than the limit")]
#[case(b"s3cret; other=1".into(), "one word")]
#[case(b"s3cret\0".into(), "one word")]
#[case(b"REVEL_SESSION=".into(), "one word")]
#[case(b"''".into(), "one word")]
#[case(b"".into(), "the input is empty")]
#[case(b" ".into(), "the input is empty")]
#[case(b"s3cret\xff".into(), "not text")]
fn a_bad_cookie_changes_nothing(#[case] pasted: Vec<u8>, #[case] cause: &str) {
    let owner = Owner::logged_in();
    owner.log_in(pasted).exits(2).notes(cause);
    assert_eq!(owner.stored().unwrap(), COOKIE);
}

#[rstest]
fn a_cookie_on_the_command_line_is_not_repeated(#[values("s3cret", "--s3cret")] word: &str) {
    let said = Owner::new().judge(&["login", word]);
    said.exits(2).notes("takes no argument");
}

#[rstest]
fn only_an_absolute_path_moves_the_cookie_from_home(#[values("", "relative")] folder: &str) {
    let owner = Owner::new();
    let mut login = owner.program(JUDGE);
    login
        .env("XDG_CONFIG_HOME", folder)
        .env("HOME", owner.home.path());
    said(login.arg("login"), b"s3cret").exits(0);
    assert!(
        owner
            .home
            .path()
            .join(".config/judge/atcoder-cookie")
            .exists()
    );
}

#[rstest]
fn the_cookie_is_sent_once_a_contest_needs_it_and_to_that_contest_alone(
    #[values(NOT_FOUND, TO_LOGIN, FORM)] refusal: (&'static str, &'static str),
) {
    let owner = Owner::logged_in();
    let server = owner.serve(refusal, site);
    let others = ["atcoder.jp/contests/abc902"];
    owner.judge(&[IMPORT, &others].concat()).exits(2);
    assert_eq!(owner.sandbox.list("crates").len(), 3);
    let expected = [
        "/contests/abc901/tasks",
        "/contests/abc901/tasks with a cookie",
        "/contests/abc901/tasks/abc901_a with a cookie",
        "/contests/abc901/tasks/abc901_b with a cookie",
        "/contests/abc901/tasks/arc902_a with a cookie",
        "/contests/abc902/tasks",
        "/contests/abc902/tasks with a cookie",
    ];
    assert_eq!(server.asked(), expected);
}

#[test]
fn fetch_sends_it_too_and_a_public_page_never_gets_it() {
    let owner = Owner::logged_in();
    owner.sandbox.solution("atcoder-abc901-a", "");
    owner.serve(NOT_FOUND, site);
    owner.judge(&["fetch"]).exits(0).prints("1 completed");
    let public = Server::new(|path| Some(site(path)));
    public.stand_in(&owner.sandbox);
    owner
        .judge(&[IMPORT, &["acmicpc.net/problem/1"]].concat())
        .exits(2);
    assert!(!public.asked().concat().contains("cookie"));
}

#[rstest]
fn a_withheld_contest_is_given_all_its_causes(
    #[values(NOT_FOUND, TO_LOGIN, FORM)] refusal: (&'static str, &'static str),
    #[values("", "expired")] cookie: &str,
    #[values(IMPORT, &["fetch"])] args: &[&str],
) {
    let owner = Owner::new();
    owner.log_in(format!("{cookie}\n")).exits(0);
    owner.sandbox.solution("atcoder-abc901-a", "");
    let server = owner.serve(refusal, site);
    let said = owner.judge(args);
    for cause in ["not have started", "not have joined", "`judge login`"] {
        said.exits(2).notes(cause);
    }
    assert_eq!(server.asked().len(), if cookie.is_empty() { 1 } else { 2 });
}

#[test]
fn a_damaged_file_is_named_and_not_sent() {
    let owner = Owner::logged_in();
    fs::write(owner.file(), "s3cret\nurl = x").unwrap();
    let server = owner.serve(NOT_FOUND, site);
    let said = owner.judge(IMPORT);
    said.exits(2).notes("atcoder-cookie; run `judge login`");
    assert_eq!(server.asked(), [LIST]);
}

/// No request is made: a stand-in for curl notes what it is told, and answers 404.
#[rstest]
#[case("https://atcoder.jp", "", true)]
#[case("https://atcoder.jp", "https://atcoder.jp/", true)]
#[case("https://atcoder.jp", "http://localhost:1/mirror", true)]
#[case("https://atcoder.jp", "http://[::1]:1", true)]
#[case("http://127.0.0.1:1", "http://127.0.0.1:1", true)]
#[case("http://127.0.0.1:2", "http://127.0.0.1:1", false)]
#[case("http://127.0.0.1:1", "", false)]
#[case("http://atcoder.jp", "", false)]
#[case("https://atcoder.jp:444", "", false)]
#[case("https://atcoder.jp.example", "", false)]
#[case("https://atcoder.jp@host.example", "", false)]
#[case("https://atcoder.example", "", false)]
#[case("https://atcoder.jp", "https://mirror.example", false)]
#[case("https://atcoder.jp", "http://atcoder.jp", false)]
#[case("https://atcoder.jp", "http://127.0.0.1.example", false)]
#[case("https://atcoder.jp", "http://localhost@host.example", false)]
#[case("https://atcoder.jp", "http://localhost:80@host.example", false)]
fn it_goes_only_to_atcoder_or_to_a_base_url_on_loopback(
    #[case] origin: &str,
    #[case] base_url: &str,
    #[case] is_sent: bool,
) {
    let owner = Owner::logged_in();
    let sandbox = &owner.sandbox;
    sandbox.script("bin/curl", r"cat >> told; printf '\n404 '");
    let mut row = "[sites.atcoder]\npause_ms = 0\n".to_owned();
    row.extend((!base_url.is_empty()).then(|| format!("base_url = '{base_url}'")));
    sandbox.write("judge.toml", row);
    let said = owner.judge(&["import", &format!("{origin}{LIST}")]);
    said.exits(2).notes("HTTP 404");
    assert_eq!(sandbox.read("told").contains("s3cret"), is_sent);
}

#[test]
fn neither_a_redirect_nor_a_proxy_takes_it_elsewhere() {
    let owner = Owner::logged_in();
    let other = Server::new(|path| Some(site(path)));
    let redirect: &str = format!("302 Found\r\nLocation: {}/?s3cret", other.origin).leak();
    let server = owner.serve(NOT_FOUND, move |_| (redirect, String::new()));
    let mut import = owner.program(JUDGE);
    import
        .args(IMPORT)
        .env("no_proxy", "")
        .env_remove("NO_PROXY");
    import.envs(["http_proxy", "ALL_PROXY"].map(|name| (name, &other.origin)));
    let said = said(&mut import, b"");
    said.exits(2).notes("is not followed").never_says("s3cret");
    assert_eq!((server.asked().len(), other.asked().len()), (2, 0));
}

#[test]
fn it_is_in_no_command_line_environment_or_file_even_if_the_site_repeats_it() {
    let owner = Owner::logged_in();
    let sandbox = &owner.sandbox;
    owner.serve(NOT_FOUND, |path| match path.split_once('?') {
        None => ("302 Found\r\nLocation: ?s3cret", String::new()),
        Some((path, _)) => ("200 OK\r\nSet-Cookie: REVEL_SESSION=s3cret", site(path).1),
    });
    // The search for files runs while judge still waits for this curl.
    let spy = r#"echo "$@" >> seen; env >> seen; PATH=${PATH#*:} curl "$@"; cat tmp/.* tmp/* >> seen 2>&-; exit 0"#;
    sandbox.script("bin/curl", spy);
    sandbox.write("tmp/empty", "");
    let mut import = owner.program(JUDGE);
    import.args(IMPORT).env("TMPDIR", sandbox.root.join("tmp"));
    said(&mut import, b"").exits(0).never_says("s3cret");
    assert!(sandbox.read("seen").contains("--config"));
    sandbox.shell("grep -rl s3cret .").exits(1);
}
