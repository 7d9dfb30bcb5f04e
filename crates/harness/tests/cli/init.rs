//! `judge init`, and what `new` does with the owner's template and editor.

use serde_json::json;

use crate::import::{companion, import};
use crate::support::{ECHO, Sandbox, expect};

/// A sandbox that is no workspace yet.
fn empty() -> Sandbox {
    let sandbox = Sandbox::new().with_own_cache();
    std::fs::remove_dir_all(&sandbox.root).unwrap();
    std::fs::create_dir(&sandbox.root).unwrap();
    sandbox
}

#[test]
fn from_nothing_to_a_check_with_cargo_working_throughout() {
    let sandbox = empty();
    sandbox
        .judge(&["init"])
        .exits(0)
        .prints("judge import abc400")
        .never_says("warning");
    sandbox.cargo("check");
    sandbox
        .judge(&["new", "boj-1000", "boj-1001"])
        .exits(0)
        .never_says("warning");
    sandbox.problem(
        "boj-1000",
        &format!("for i in 0..1 {{ let _ = [0][i]; }} {ECHO} return;"),
    );
    sandbox.cargo("clippy --locked -- -D warnings");
    sandbox.script("bin/judge", r#"exec "$JUDGE" "$@""#);
    sandbox
        .shell("scripts/check.sh")
        .exits(0)
        .prints("1 passed, 0 failed, 1 skipped");
}

/// Cargo 1.100 warns of an unused crate, and of a member that leaves the workspace's lints alone.
#[test]
fn no_cargo_warns_of_a_new_workspace() {
    let sandbox = empty();
    sandbox.judge(&["init"]).exits(0);
    sandbox.judge(&["new", "atcoder-abc1-a"]).exits(0);
    let manifest = sandbox.read("crates/atcoder-abc1-a/Cargo.toml");
    assert!(manifest.contains("proconio") && !manifest.contains("itertools"));
    let manifest = sandbox.read("crates/oracles/Cargo.toml");
    assert!(manifest.contains("[lints]\nworkspace = true"), "{manifest}");
    let said = sandbox.shell("CARGO_TARGET_DIR=target cargo check");
    said.exits(0).never_says("warning");
}

#[test]
fn init_overwrites_nothing_and_a_url_stays_text() {
    let sandbox = empty();
    sandbox
        .judge(&[
            "init",
            "mine",
            "--ci",
            "https://example.com/${{ secrets.X }}",
        ])
        .exits(2);
    assert!(!sandbox.has("mine"));
    ["README.md", "Cargo.toml", ".gitignore"]
        .into_iter()
        .for_each(|file| sandbox.write(&format!("mine/{file}"), "# mine"));
    sandbox
        .judge(&["init", "mine", "--ci", "https://example.com/a\" #$(b)"])
        .exits(0)
        .prints("left      README.md")
        .notes("members = ")
        .notes("add `/target`");
    assert_eq!(sandbox.read("mine/README.md"), "# mine");
    assert!(
        !sandbox
            .read("mine/crates/oracles/Cargo.toml")
            .contains("lints")
    );
    assert!(
        sandbox
            .read("mine/.github/workflows/check.yml")
            .contains(r#"JUDGE_REPOSITORY: "https://example.com/a\" #$(b)""#)
    );
}

#[test]
fn a_template_may_have_any_number_of_fields() {
    let sandbox = Sandbox::new();
    sandbox.write("templates/boj.rs", "// {{name}}\n".repeat(200_000));
    sandbox.judge(&["new", "boj-1"]).exits(0);
    assert!(sandbox.read("crates/boj-1/src/main.rs") == "// boj-1\n".repeat(200_000));
}

#[test]
fn a_template_is_filled_in_and_is_not_started_until_it_changes() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "templates/default.rs",
        "\u{feff}// {{name}} {{title}} {{url}}\r\nfn main(){}\r\n",
    );
    sandbox.write("templates/boj.rs", "fn main(){/*boj*/}");
    import(
        &sandbox,
        companion(json!({"name": "{{url}}\nfn", "url": "https://example.com/p"})),
        &[],
    )
    .exits(0);
    sandbox.judge(&["new", "boj-1"]).exits(0);
    assert_eq!(
        sandbox.read("crates/example-p/src/main.rs"),
        "// example-p {{url}}\\nfn https://example.com/p\nfn main(){}\n"
    );
    assert_eq!(
        sandbox.read("crates/boj-1/src/main.rs"),
        "fn main(){/*boj*/}"
    );

    sandbox.write("templates/default.rs", "fn main() { /* another by now */ }");
    sandbox
        .judge(&["check"])
        .prints("0 passed, 0 failed, 2 skipped");
    sandbox.problem("boj-1", "");
    expect(&sandbox.first(&["check"]), "WA", "");
}

#[test]
fn open_gets_each_new_source_and_no_shell() {
    let sandbox = Sandbox::with("", "");
    sandbox.script(
        "editor",
        r#"printf '%s\n' "$@" > opened.partial; mv opened.partial opened"#,
    );
    sandbox.write("judge.toml", "open = ['./editor', '$HOME; x']");
    sandbox.judge(&["new", "boj-1", "boj-2"]).exits(0);
    crate::support::eventually("it opens", || sandbox.has("opened"));
    assert_eq!(
        sandbox.read("opened"),
        format!(
            "$HOME; x\n{}/crates/boj-2/src/main.rs\n",
            sandbox.root.display()
        )
    );
    sandbox.write("judge.toml", "open = ['no-such-editor']");
    sandbox
        .judge(&["new", "boj-3"])
        .exits(0)
        .notes("cannot start no-such-editor");
}
