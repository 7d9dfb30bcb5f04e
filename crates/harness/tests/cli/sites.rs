//! The rows of the sites, `judge.toml`, and a site's crates.

use std::fs;

use rstest::rstest;

use crate::support::{ECHO, Sandbox, expect, real_rustc, said};

#[test]
fn judge_toml_adds_a_site_and_changes_one() {
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", "\u{feff}[sites.club]\r\nedition = '2024' \r\nflags = ['--cfg', 'CLUB']\nenv = { ONE = '1' }\n[sites.boj]\nsource_limit_kb = 1");
    sandbox.problem(
        "club-1",
        r#"if let Ok(one) = std::env::var("ONE") && cfg!(CLUB) { println!("{one}"); }"#,
    );
    sandbox.problem("boj-1", &"// padding\n".repeat(100));
    expect(&sandbox.first(&["check", "club-1"]), "AC", "");
    expect(
        &sandbox.first(&["check", "boj-1"]),
        "CE",
        "Baekjoon takes at most 1 KB",
    );
    sandbox.write("judge.toml", "archive = []");
    sandbox
        .judge(&["check"])
        .exits(2)
        .notes("judge.toml: line 1, `archive = []`: unknown field");
}

#[rstest]
#[case("memory_limit_mb = 200", "0xc800000")]
#[case("memory_limit_mb = 1024", "0x20000000")]
fn on_macos_the_linker_sets_the_stack(#[case] settings: &str, #[case] bytes: &str) {
    let sandbox = Sandbox::with(ECHO, settings);
    let identity = r"rustc 1.89.0\nhost: aarch64-apple-darwin\n";
    let rustc = format!(r#"[ "$1" = -vV ] && exec printf '{identity}'; echo "$@" >&2; exit 9"#);
    sandbox.script("bin/mac", &rustc);
    let flag = format!("-Clink-arg=-Wl,-stack_size,{bytes}");
    expect(
        &sandbox.first(&["check", "--rustc", "bin/mac"]),
        "ERROR",
        &flag,
    );
}

#[test]
fn rustups_compiler_is_asked_its_version_again_only_when_it_is_another() {
    let sandbox = Sandbox::new();
    sandbox.problem("club-1", ECHO);
    let rustup = format!(
        r#"case $1 in which) exec cat chosen ;; -vV) echo asked >> log ;; esac; exec '{}' "$@""#,
        real_rustc()
    );
    sandbox.script("bin/rustup", &rustup);
    sandbox.link("bin/rustc", "bin/rustup");
    let times_asked = |toolchain: &str| {
        sandbox.write("chosen", sandbox.root.join(toolchain).to_str().unwrap());
        sandbox.gets("AC", "");
        sandbox.read("log").lines().count()
    };
    sandbox.write("stable", "");
    sandbox.write("beta", "");
    assert_eq!(
        ["stable", "stable", "beta", "stable"].map(times_asked),
        [1, 1, 2, 2]
    );
    sandbox.write("stable", "updated");
    assert_eq!(["stable", "absent", "absent"].map(times_asked), [3, 4, 5]);
}

#[test]
fn atcoder_sets_its_cfg_and_its_variable() {
    let sandbox = Sandbox::new();
    sandbox.problem(
        "atcoder-a",
        r#"#[cfg(atcoder)] println!("{}", std::env::var("ATCODER").unwrap());"#,
    );
    sandbox.gets("AC", "");
}

#[rstest]
#[case("kattis-a", "compare = \"tokens\"\nignore_case = true\n")]
#[case("codeforces-1-a", "compare = \"tokens\"\n")]
#[case("yukicoder-1", "edition = \"2024\"\n")]
#[case("yosupo-a", "edition = \"2024\"\n")]
fn only_a_new_problem_is_given_its_sites_keys(#[case] name: &str, #[case] keys: &str) {
    let [new, stored] = [Sandbox::new(), Sandbox::new()];
    stored.solution(name, ECHO);
    for (sandbox, expected) in [(new, keys), (stored, "")] {
        sandbox.judge(&["new", name]).exits(0);
        let settings = sandbox.read(&format!("testcases/{name}/problem.toml"));
        assert_eq!(
            settings,
            format!("# time_limit_ms = 2000\n# memory_limit_mb = 256\n{expected}")
        );
    }
}

#[rstest]
#[case("edition = '2018'", "AC")]
#[case("", "CE")]
fn a_problem_has_its_own_edition(#[case] settings: &str, #[case] verdict: &str) {
    Sandbox::with(
        "for one in [1].into_iter() { let one: &u8 = one; println!(\"{}\", one); }",
        settings,
    )
    .gets(verdict, "");
}

#[test]
fn baekjoons_allowance_is_used_with_a_warning_unless_it_is_ruled_out() {
    let body = r#"println!("{}", std::hint::black_box(vec![1u8; 10 << 20])[0]);"#;
    Sandbox::with(body, "memory_limit_mb = 8")
        .judge(&["check"])
        .exits(0)
        .notes("allowance of 16 MB");
    Sandbox::with(body, "memory_limit_mb = 8\nextra_memory_mb = 0").gets("MLE", "");
}

/// The libraries that have been built for any site.
fn built_crates(sandbox: &Sandbox) -> Vec<String> {
    let records = fs::read_dir(sandbox.root.join("target/judge/crates"))
        .into_iter()
        .flatten();
    let records =
        records.map(|project| fs::read(project.unwrap().path().join("built.json")).unwrap());
    let records =
        records.map(|record| serde_json::from_slice::<serde_json::Value>(&record).unwrap());
    records
        .flat_map(|record| record["files"].as_object().unwrap().clone())
        .map(|(name, _)| name)
        .collect()
}

#[test]
fn a_solution_waits_only_for_its_own_crates_and_they_share_their_types() {
    let sandbox = Sandbox::new().with_own_cache();
    sandbox.problem(
        "atcoder-a",
        r#"let (number, rand) = (1, 0); println!("{}", number + rand);"#,
    );
    sandbox.gets("AC", "");
    assert_eq!(built_crates(&sandbox), [""; 0]);

    sandbox.solution(
        "atcoder-a",
        r#"println!("{}", <u8 as num_traits::One>::one());"#,
    );
    sandbox.gets("AC", "");
    // `Integer` has `One` from its own build of num-traits.
    sandbox.solution("atcoder-a", r#"fn one<T: num_integer::Integer>() -> T { num_traits::One::one() } println!("{}", one::<u8>());"#);
    sandbox.gets("AC", "");
    assert_eq!(built_crates(&sandbox), ["num_integer", "num_traits"]);
}

#[rstest]
#[case::the_next_cargo(true)]
#[case::an_upgrade_of_cargo(false)]
fn crates_are_found_wherever_and_however_cargo_puts_them(#[case] starts_new: bool) {
    let sandbox = Sandbox::new().with_own_cache();
    sandbox.set_cargo(starts_new);
    let read = "proconio::input! { n: u8 }";
    sandbox.problem(
        "atcoder-a",
        &format!(r#"{read} println!("{{}}", num_traits::pow(n, 2));"#),
    );
    sandbox.gets("AC", "");
    sandbox.set_cargo(true);
    sandbox.solution("atcoder-a", &format!(r#"{read} fn square<T: num_integer::Integer + Clone>(n: T) -> T {{ num_traits::pow(n, 2) }} println!("{{}}", square(n));"#));
    sandbox.gets("AC", "");
}

/// The compiler is never given the flags that fit `dropped`.
#[rstest]
#[case::what_the_crate_needs("-Ldependency=*")]
#[case::its_metadata("*.rmeta")]
fn a_crate_that_judge_cannot_supply_is_not_the_solutions_fault(#[case] dropped: &str) {
    let sandbox = Sandbox::new().with_own_cache();
    sandbox.set_cargo(true);
    sandbox.problem("atcoder-a", r#"println!("{}", num_integer::gcd(1, 2));"#);
    sandbox.script("bin/rustc", &format!(
        r#"case "$*" in *--extern=num_integer=*) for word; do shift; case $word in {dropped}) ;; *) set -- "$@" "$word" ;; esac; done ;; esac; exec '{}' "$@""#, real_rustc()));
    expect(
        &sandbox.first(&["check", "--rustc", "bin/rustc"]),
        "ERROR",
        "cannot use a crate of AtCoder",
    );
}

#[test]
fn a_library_may_be_named_otherwise_than_its_package() {
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", "sites.club.crates.xml-rs = '=0.8.20'");
    sandbox.problem(
        "club-1",
        r#"println!("{}", xml::escape::escape_str_pcdata("1"));"#,
    );
    sandbox.gets("AC", "");
}

#[test]
fn the_owners_cargo_settings_never_reach_a_sites_crates() {
    let sandbox = Sandbox::new().with_own_cache();
    sandbox.write(
        ".cargo/config.toml",
        "[build]\nrustc-wrapper = 'false'\ntarget = 'none'\n[profile.release]\npanic = 'abort'",
    );
    sandbox.judge(&["new", "atcoder-a"]).exits(0);
    sandbox.problem(
        "atcoder-a",
        r#"use superslice::Ext; println!("{}", [0, 5].lower_bound(&maplit::hashset! {0}.len()));"#,
    );
    let mut check = sandbox.command(&["check"]);
    let said = said(
        check
            .env("RUSTFLAGS", "-Cpanic=abort")
            .env("CARGO_PROFILE_RELEASE_LTO", "true"),
        b"",
    );
    said.exits(0)
        .notes("cargo add -p atcoder-a 'maplit@=1.0.2' 'superslice@=1.0.0'");

    // With the site's link-time optimisation, and after damage to a crate.
    let project = sandbox.list("target/judge/crates").remove(0);
    let record: serde_json::Value =
        serde_json::from_str(&sandbox.read(&format!("target/judge/crates/{project}/built.json")))
            .unwrap();
    let library = record["files"]["superslice"][0].as_str().unwrap();
    sandbox.write(&format!("target/judge/crates/{project}/{library}"), "");
    sandbox.solution("atcoder-a", r#"use superslice::Ext; println!("{}", [0, 5].lower_bound(&(std::hint::black_box(255_u8) + 2)));"#);
    sandbox
        .judge(&["check"])
        .exits(0)
        .notes("passed as the site builds it");
}

#[test]
#[ignore = "it takes minutes; `.ci/run crates` runs it, with AtCoder's compiler as $SITE_RUSTC"]
fn all_of_atcoders_crates_build() {
    let rows: toml_edit::DocumentMut = include_str!("../../sites/sites.toml").parse().unwrap();
    let crates = rows["sites"]["atcoder"]["crates"].as_table().unwrap();
    let uses = crates.iter().map(|(name, _)| {
        format!(
            "use {} as _;\n",
            name.replace("ac-library-rs", "ac-library")
                .replace('-', "_")
        )
    });
    assert_eq!(crates.len(), 68);
    let sandbox = Sandbox::new().with_own_cache();
    sandbox.problem("atcoder-a", &(uses.collect::<String>() + ECHO));
    expect(
        &sandbox.first(&[
            "check",
            "--rustc",
            &std::env::var("SITE_RUSTC").unwrap_or("rustc".into()),
        ]),
        "AC",
        "",
    );

    let project = sandbox.list("target/judge/crates").remove(0);
    assert!(
        sandbox.read(&format!("target/judge/crates/{project}/Cargo.lock"))
            == include_str!("../../sites/crates.lock"),
        "the lock is out of date"
    );
}
