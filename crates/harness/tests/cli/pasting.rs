//! A solution is built as its site would build it, and only once.

use std::fs::{self, File};

use rstest::rstest;

use crate::support::{ECHO, Sandbox, expect, real_rustc, said};

const WITH_CRATES: &str = r#"use {ac_library::Dsu, itertools::Itertools, superslice::Ext};
#[proconio::fastout]
fn main() {
    proconio::input! { n: u8 }
    if let Some(n) = Some(n) && n > 0 {
        println!("{}", [n].iter().join(" ").repeat([0, 5].lower_bound(&Dsu::new(1).size(0))));
    }
}"#;

#[test]
fn atcoder_has_its_crates_and_baekjoon_has_none() {
    let sandbox = Sandbox::new();
    for name in ["atcoder-abc1-a", "boj-1"] {
        sandbox.problem(name, "");
        sandbox.write(&format!("crates/{name}/src/main.rs"), WITH_CRATES);
    }
    let problems = &sandbox.judge(&["check", "--json"]).exits(1).json()["problems"];
    expect(&problems[0], "AC", "");
    expect(&problems[1], "CE", "can't be pasted: it uses the crate `");
    expect(&problems[1], "CE", "Baekjoon offers no crates");
}

#[rstest]
#[case::module(
    "boj-1",
    "} mod util; fn f() {",
    "can't be pasted: the site gets only this one file"
)]
#[case::include("boj-1", r#"include_str!("util.rs");"#, "can't be pasted")]
#[case::absolute_include("boj-1", r#"include_bytes!("/etc/hosts");"#, "it reads /etc/hosts")]
#[case::environment("boj-1", r#"env!("PATH");"#, "it reads $PATH")]
#[case::unknown_crate(
    "atcoder-a",
    "use tokio::main;",
    "`tokio`, which AtCoder does not offer; if it does now, add that to the site's `crates` in judge.toml"
)]
#[case::under_the_sites_cfg("atcoder-a", "#[cfg(atcoder)] let _: u8 = \"\";", "mismatched types")]
#[case::forgotten_import("boj-1", "io::stdin();", "does not compile")]
#[case::small_letter("boj-1", "vec::new();", "does not compile")]
#[case::typo("boj-1", "let x: u8 = \"\";", "--> crates/boj-1/src/main.rs:2:")]
#[case::later_edition("boj-1", "if let Some(_) = Some(1) && true {}", "edition 2021")]
#[case::too_large("codeforces-1-a", &"// padding\n".repeat(6000), "at most 64 KB")]
fn what_the_site_would_refuse_is_a_compile_error(
    #[case] name: &str,
    #[case] body: &str,
    #[case] reason: &str,
) {
    let sandbox = Sandbox::new().with_own_cache();
    sandbox.problem(name, body);
    sandbox.write(&format!("crates/{name}/src/util.rs"), "");
    sandbox.gets("CE", reason);
}

#[rstest]
#[case("codeforces-1-a", "AC")]
#[case("elsewhere-1", "WA")]
fn only_codeforces_sets_online_judge(#[case] name: &str, #[case] verdict: &str) {
    let sandbox = Sandbox::new();
    sandbox.problem(name, r#"println!("{}", cfg!(ONLINE_JUDGE) as u8);"#);
    sandbox.gets(verdict, "");
}

#[test]
fn an_edit_that_keeps_size_and_mtime_is_rebuilt() {
    let sandbox = Sandbox::with(r#"println!("1");"#, "");
    sandbox.gets("AC", "");
    let path = sandbox.root.join("crates/boj-1/src/main.rs");
    let saved = fs::metadata(&path).unwrap().modified().unwrap();
    sandbox.solution("boj-1", r#"println!("2");"#);
    File::open(path).unwrap().set_modified(saved).unwrap();
    sandbox.gets("WA", "");
}

/// A compiler at `path` that adds a line to `builds` for each build.
fn logging_rustc(sandbox: &Sandbox, path: &str) {
    let (log, rustc) = (sandbox.root.join("builds"), real_rustc());
    sandbox.script(
        path,
        &format!(
            r#"[ "$1" = -vV ] || echo built >> '{}'; exec '{rustc}' "$@""#,
            log.display()
        ),
    );
}

#[test]
fn a_source_is_compiled_once_but_judged_every_time() {
    let sandbox = Sandbox::with(ECHO, "").with_own_cache();
    sandbox.problem("boj-2", ECHO);
    logging_rustc(&sandbox, "my-rustc");
    sandbox.judge(&["check", "--rustc", "./my-rustc"]).exits(0);
    sandbox.case("boj-2", "sample-1", "1\n", "2\n");
    sandbox
        .judge(&["check", "--rustc", "./my-rustc"])
        .exits(1)
        .prints("my-rustc");
    assert_eq!(sandbox.read("builds"), "built\n");
}

#[test]
fn the_sites_compiler_is_taken_from_rustup() {
    let sandbox = Sandbox::with(ECHO, "").with_own_cache();
    logging_rustc(&sandbox, "rustup/toolchains/1.73.0-any-host/bin/rustc");
    said(
        sandbox
            .command(&["check"])
            .env("RUSTUP_HOME", sandbox.root.join("rustup")),
        b"",
    )
    .exits(0);
    assert_eq!(sandbox.read("builds"), "built\n");
}

#[test]
fn a_change_of_rustups_default_is_a_new_compiler() {
    let sandbox = Sandbox::with(ECHO, "").with_own_cache();
    logging_rustc(&sandbox, "real");
    let proxy = r#"[ "$1" = which ] && exec echo "$RUSTUP_HOME/settings.toml"
        [ "$1" = -vV ] && exec cat "$RUSTUP_HOME/settings.toml"; exec "$RUSTUP_HOME/real" "$@""#;
    sandbox.script("rustup", proxy);
    std::os::unix::fs::symlink("rustup", sandbox.root.join("rustc")).unwrap();
    for (version, builds) in [
        ("rustc 1", 1),
        ("rustc 1", 1),
        ("rustc 2", 2),
        ("rustc 1", 2),
    ] {
        sandbox.write("settings.toml", version);
        let mut check = sandbox.command(&["check", "--rustc", "./rustc"]);
        said(check.env("RUSTUP_HOME", &sandbox.root), b"").exits(0);
        assert_eq!(sandbox.read("builds").lines().count(), builds);
    }
}

#[test]
fn a_missing_compiler_is_not_the_solutions_fault() {
    let problem = Sandbox::with(ECHO, "").first(&["check", "--rustc", "/no/such/rustc"]);
    expect(&problem, "ERROR", "/no/such/rustc");
}

#[test]
fn old_builds_leave_the_cache_and_the_current_one_stays() {
    let sandbox = Sandbox::with(ECHO, "").with_own_cache();
    sandbox.gets("AC", "");
    let current = sandbox.list("target/judge/bin").remove(0);
    for old in 0..100 {
        sandbox.write(&format!("target/judge/bin/{old}"), "");
    }
    sandbox.gets("AC", "");
    let kept = sandbox.list("target/judge/bin");
    assert!(kept.len() == 12 && kept.contains(&current), "{kept:?}");
}

#[test]
fn a_nightly_compiler_has_no_unstable_features() {
    let sandbox = Sandbox::with(ECHO, "").with_own_cache();
    let nightly = r#"[ "$1" = -vV ] && exec echo rustc 1.99.0-nightly; RUSTC_BOOTSTRAP=1 exec"#;
    sandbox.script("nightly", &format!(r#"{nightly} '{}' "$@""#, real_rustc()));
    let check = || sandbox.first(&["check", "--rustc", "./nightly"]);
    expect(&check(), "AC", "");
    sandbox.write(
        "crates/boj-1/src/main.rs",
        format!("#![feature(never_type)]\nfn main() {{ {ECHO} }}"),
    );
    expect(&check(), "CE", "unstable feature");
}

#[rstest]
fn only_main_rs_is_a_solution(#[values("check", "copy")] command: &str) {
    let sandbox = Sandbox::with(ECHO, "");
    sandbox.write("crates/boj-1/src/slow.rs", "fn main() {}");
    let said = sandbox.judge(&[command, "crates/boj-1/src/slow.rs"]);
    assert_eq!(
        said.exits(2)
            .notes("only crates/boj-1/src/main.rs is a solution")
            .stdout,
        ""
    );
}

#[rstest]
#[case::a_lint("println!(\"{}\", 1 / 0);", "CE")]
#[case::a_generic_constant("fn f<const N: u8>() { const { assert!(N > 0) } } f::<0>();", "CE")]
#[case::the_linker("extern \"C\" { fn absent(); } unsafe { absent() }", "CE")]
#[case::the_optimiser_removes_the_call(
    "extern \"C\" { fn absent(); } fn never() -> bool { false } if never() { unsafe { absent() } }",
    "SKIP"
)]
#[case::debug_code("#[cfg(debug_assertions)] absent();", "SKIP")]
fn without_cases_the_same_sources_compile(#[case] body: &str, #[case] verdict: &str) {
    let sandbox = Sandbox::new();
    sandbox.solution("boj-1", body);
    sandbox.write("testcases/boj-1/problem.toml", "needs_cases = false");
    let said = sandbox.judge(&["check", "--json"]).json();
    assert_eq!(said["problems"][0]["verdict"], verdict, "{said:#}");
}
