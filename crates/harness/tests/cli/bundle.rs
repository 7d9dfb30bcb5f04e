//! `judge bundle`, with a small library that has each way to lay one out.

use rstest::rstest;

use crate::support::{Sandbox, expect};

const MAIN: &str = "crates/boj-1/src/main.rs";
const LIBRARY: [(&str, &str); 11] = [
    ("Cargo.toml", "[package]\nname = 'my-kit'\nedition = '2018'\nrepository = 'https://example.com/kit'\nlicense = \"MIT\\nfn evil() {}\"
        [dependencies]\nrand = '1'\n[features]\ndefault = ['quick']\nquick = []"),
    ("src/lib.rs", "#![deny(missing_docs)]\n#![doc = include_str!(\"../README.md\")]\n#[macro_use] mod inner_macros;
        pub mod dsu; pub mod graph; mod math; pub mod noise; pub mod table; mod io;
        pub use crate::{dsu::Dsu, math::*};
        pub mod prelude { pub use crate::graph::{self, Graph as G}; pub use crate::Twice as _; pub use crate::dsu::Dsu; }"),
    ("src/inner_macros.rs", "macro_rules! one { () => { 1 } }"),
    ("src/dsu.rs", "// A plain comment.\nuse std::{cell::Cell, fmt::Write as _};\n/// A doc comment.\npub struct Dsu(Cell<u32>);
        impl Dsu { pub fn one() -> String { let mut gen = String::new(); write!(gen, \"{}\", one!()).unwrap(); gen }
        #[cfg(test)] fn roll() { rand::random() } }\n#[cfg(test)]\nmod tests { use rand::Rng; }"),
    ("src/graph/mod.rs", "pub mod flow; #[path = \"other.rs\"] mod walk;\npub struct Graph;"),
    ("src/graph/flow.rs", "pub(crate) fn unit() -> u32 { super::super::gcd(1, 0) }\npub fn most() -> u32 { self::unit() }"),
    ("src/graph/other.rs", "use super::Graph;\nimpl Graph { pub fn walk(&self) -> u32 { 1 } }"),
    ("src/math.rs", "pub fn gcd(a: u32, b: u32) -> u32 { if b == 0 { a } else { gcd(b, a % b) } }
        pub trait Twice: Sized { fn twice(self) -> Self { self } }\nimpl Twice for u32 {}
        #[cfg(feature = \"quick\")] pub const SPEED: u32 = 1;\n#[cfg(not(feature = \"quick\"))] pub const SPEED: u32 = 2;"),
    ("src/io.rs", "#[macro_export]\nmacro_rules! lowest { ($a:expr) => { $crate::gcd($a, 1) }; }"),
    ("src/noise.rs", "pub fn roll() -> u32 {\n    rand::random()\n}"),
    ("src/table.rs", "\n\npub const TEXT: &str = include_str!(\"table.txt\");"),
];

pub fn with_library(code: &str) -> Sandbox {
    let sandbox = Sandbox::with("", "edition = '2024'");
    sandbox.write(
        "judge.toml",
        "library = 'crates/kit'\nsites.boj.flags = ['-Dwarnings']",
    );
    for (path, text) in LIBRARY {
        sandbox.write(&format!("crates/kit/{path}"), text);
    }
    sandbox.write(MAIN, code);
    sandbox
}

pub fn printing(uses: &str, value: &str) -> String {
    format!("{uses}\nfn main() {{\n    println!(\"{{}}\", {value});\n}}\n")
}

#[rstest]
#[case::a_module("use my_kit::dsu::Dsu;", "Dsu::one()", "inner_macros dsu")]
#[case::a_re_export("", "my_kit::Dsu::one()", "inner_macros dsu")]
#[case::a_glob_re_export("use my_kit::gcd;", "gcd(3, 4)", "math")]
#[case::a_default_feature("use my_kit::*;", "SPEED", "math")]
#[case::nested("use my_kit::graph;", "graph::flow::most()", "graph flow math")]
#[case::methods_elsewhere("use my_kit::graph::Graph;", "Graph.walk()", "graph walk")]
#[case::a_prelude(
    "use my_kit::prelude::*;",
    "G.walk().twice()",
    "graph walk math prelude"
)]
#[case::an_alias("use my_kit as kit;", "kit::gcd(3, 4)", "math")]
#[case::an_exported_macro("use my_kit::lowest;", "lowest!(5)", "math io")]
#[case::a_macro_by_its_path("", "my_kit::lowest!(5)", "math io")]
fn just_the_needed_modules_come_and_compile_without_a_warning(
    #[case] uses: &str,
    #[case] value: &str,
    #[case] modules: &str,
) {
    let code = printing(uses, value);
    let sandbox = with_library(&code);
    sandbox.judge(&["bundle", "1"]).exits(0).prints(MAIN);
    let bundled = sandbox.read(MAIN);
    let names = bundled
        .lines()
        .filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(" {"));
    assert_eq!(Vec::from_iter(names).join(" "), modules);
    assert!(
        bundled.starts_with(&code) && !bundled.contains("doc comment") && !bundled.contains("rand")
    );
    sandbox.gets("AC", "");
}

#[rstest]
#[case::operators_by_a_macro(
    "pub struct M(pub u8); mod ops { use super::M;
    macro_rules! op { ($t:ident, $f:ident) => { impl std::ops::$t for M { type Output = u8; fn $f(self, o: M) -> u8 { self.0.$f(o.0) } } } }
    op!(Add, add); }",
    "use my_kit::M;", "M(0) + M(1)"
)]
#[case::methods_under_an_alias(
    "pub struct A; mod b { use crate::A as B; impl B { pub fn one() -> u8 { 1 } } }",
    "",
    "my_kit::A::one()"
)]
#[case::a_function_by_a_macro(
    "pub use a::*; mod a { macro_rules! define { ($name:ident) => { pub fn $name() -> u8 { 1 } } } define!(one); }",
    "use my_kit::one;",
    "one()"
)]
#[case::a_macro_and_a_function_of_one_name(
    "pub mod a { pub fn one() -> u8 { 1 } #[macro_export] macro_rules! one { () => { $crate::a::one() } } }",
    "use my_kit::one;",
    "one!()"
)]
#[case::a_macro_that_is_re_exported(
    "pub mod a { #[macro_export] macro_rules! one { () => { 1 } } pub use one; }",
    "",
    "my_kit::a::one!()"
)]
#[case::a_macro_that_names_the_library(
    "pub mod a { pub const ONE: u8 = 1; } #[macro_export] macro_rules! one { () => { my_kit::a::ONE } }",
    "",
    "my_kit::one!()"
)]
#[case::a_prelude_of_std(
    "pub use p::*; mod p { pub use std::{collections::*, iter::FromIterator, ops::Neg}; pub use rand::Rng; }",
    "use my_kit::*;",
    "BTreeSet::from([1]).len() as i8 * (-1i8).neg()"
)]
#[case::a_trait_from_the_parent(
    "use std::ops::Neg; pub mod a { use super::*; pub fn one() -> i8 { (-1i8).neg() } }",
    "",
    "my_kit::a::one()"
)]
#[case::for_an_earlier_edition(
    "static mut SEED: u8 = 1; unsafe fn seed() -> &'static u8 { &SEED } pub fn one() -> u8 { unsafe { *seed() } }",
    "",
    "my_kit::one()"
)]
#[case::a_variant(
    "pub use a::E::*; mod a { pub enum E { One = 1 } }",
    "use my_kit::One;",
    "One as u8"
)]
#[case::a_name_in_a_format_string(
    "pub mod a { pub const ONE: u8 = 1; }",
    "use my_kit::a::*;",
    "format!(\"{ONE}\")"
)]
#[case::a_field_and_a_variant_for_tests(
    "pub struct A { #[cfg(test)] log: Result<u8, u8>, pub e: E } pub enum E { #[cfg(test)] Mock, One = 1 }",
    "",
    "my_kit::A { e: my_kit::E::One }.e as u8"
)]
fn a_library_may_be_written_in_this_way(
    #[case] library: &str,
    #[case] uses: &str,
    #[case] value: &str,
) {
    let sandbox = with_library(&printing(uses, value));
    sandbox.write("crates/kit/src/lib.rs", library);
    sandbox.judge(&["bundle"]).exits(0);
    sandbox.gets("AC", "");
}

#[test]
fn check_names_bundle_and_writes_nothing_and_a_library_is_no_problem() {
    let code = printing("use my_kit::Dsu;", "Dsu::one()");
    let sandbox = with_library(&code);
    sandbox.gets("CE", "`judge bundle`");
    assert_eq!(sandbox.read(MAIN), code);
    sandbox.judge(&["bundle"]).exits(0);
    let bundled = sandbox.read(MAIN);
    assert!(
        bundled.contains("my_kit.\n// https://example.com/kit\n// MIT\\")
            && bundled.contains("// A plain comment."),
        "{bundled}"
    );
    sandbox
        .judge(&["bundle"])
        .exits(0)
        .prints("nothing was changed");
    sandbox.write("crates/kit/src/dsu.rs", "pub struct Dsu;");
    sandbox
        .judge(&["check"])
        .exits(0)
        .prints("1 passed, 0 failed\n");
    assert_eq!(sandbox.read(MAIN), bundled);
    sandbox.write(MAIN, bundled.replacen("Dsu::one()", "my_kit::gcd(1, 1)", 1));
    sandbox.gets("CE", "`judge bundle`");
    sandbox.write("judge.toml", "");
    sandbox.write(MAIN, code);
    sandbox.gets("CE", "as `library` in judge.toml");
}

#[rstest]
#[case("use my_kit::noise::roll;", "src/noise.rs:2: it uses the crate `rand`")]
#[case("use my_kit::table::TEXT;", "src/table.rs:3: `include_str!`")]
#[case("extern crate my_kit; use my_kit::gcd;", "would clash")]
#[case("#[macro_use] extern crate my_kit;", "would clash")]
#[case("use my_kit;", "would clash")]
#[case("use ::my_kit::gcd;", "would clash")]
fn what_cannot_work_is_an_error_with_its_place(#[case] uses: &str, #[case] error: &str) {
    let code = printing(uses, "1");
    let sandbox = with_library(&code);
    sandbox.judge(&["bundle"]).exits(2).notes(error);
    assert_eq!(sandbox.read(MAIN), code);
}

#[rstest]
#[case("Cargo.toml", "[package", "crates/kit/Cargo.toml")]
#[case(
    "src/math.rs",
    "mod gone;",
    "math.rs:1: cannot read crates/kit/src/math/gone.rs"
)]
#[case("src/math.rs", "#[path = \"math.rs\"] mod again;", "nest too deeply")]
#[case("src/math.rs", "fn f() {}\n}", "math.rs:2: this is no item")]
fn a_broken_library_is_an_error(#[case] file: &str, #[case] text: &str, #[case] error: &str) {
    let sandbox = with_library(&printing("use my_kit::gcd;", "1"));
    sandbox.write(&format!("crates/kit/{file}"), text);
    sandbox.judge(&["bundle"]).exits(2).notes(error);
}

#[rstest]
fn no_byte_of_the_owners_is_lost(#[values("\n", "\r\n")] line_end: &str) {
    let saved = |text: &str| text.replace('\n', line_end);
    let code = saved(&format!(
        "\u{feff}{}",
        printing("use my_kit::gcd;", "gcd(1, 1)")
    ));
    let sandbox = with_library(&code);
    sandbox.judge(&["bundle"]).exits(0);
    let after = saved("fn below() {}\n// no line end");
    sandbox.write(MAIN, sandbox.read(MAIN) + &after);
    sandbox.write(
        "crates/kit/src/math.rs",
        saved("\u{feff}pub fn gcd(_: u8, _: u8) -> u8 {  \n 77 }"),
    );
    sandbox.judge(&["bundle"]).exits(0);
    let bundled = sandbox.read(MAIN);
    assert!(bundled.starts_with(&code) && bundled.ends_with(&after) && bundled.contains("77"));
    assert_eq!(bundled, saved(&bundled.replace("\r\n", "\n")));

    let edited = bundled.replace("77", "78");
    sandbox.write(MAIN, &edited);
    sandbox
        .judge(&["bundle"])
        .exits(2)
        .notes("from line 6 on was edited");
    assert_eq!(sandbox.read(MAIN), edited);
}

#[test]
fn a_brute_force_is_bundled_too() {
    let sandbox = with_library(&printing("", "1"));
    sandbox.write("testcases/boj-1/input.spec", "1");
    sandbox.write(
        "testcases/boj-1/brute.rs",
        printing("", "my_kit::gcd(1, 1)"),
    );
    expect(&sandbox.first(&["stress"]), "ERROR", "`judge bundle`");
    sandbox
        .judge(&["bundle"])
        .exits(0)
        .prints("brute.rs")
        .never_says("main.rs");
    expect(&sandbox.first(&["stress"]), "AC", "");
}

#[test]
fn a_brute_force_that_is_not_started_is_left_alone() {
    let sandbox = with_library(&printing("use my_kit::gcd;", "gcd(1, 1)"));
    sandbox.write(
        "templates/default.rs",
        printing("", "my_kit::noise::roll()"),
    );
    sandbox.judge(&["new", "boj-1", "--with", "brute"]).exits(0);
    sandbox.judge(&["bundle"]).exits(0).never_says("brute.rs");
}

#[test]
fn a_library_may_be_named_from_the_home_folder() {
    let sandbox = with_library(&printing("", "my_kit::gcd(1, 1)"));
    sandbox.write("judge.toml", "library = '~/kit'");
    let said = sandbox.shell(r#"HOME=$PWD/crates "$JUDGE" bundle"#);
    said.exits(0).prints(MAIN);
}

#[test]
fn a_write_that_fails_leaves_the_source() {
    let code = printing("use my_kit::gcd;", "gcd(1, 1)");
    let sandbox = with_library(&code);
    let said = sandbox.shell(r#"trap '' XFSZ; ulimit -f 0; exec "$JUDGE" bundle"#);
    said.exits(2).notes("cannot write");
    assert!(sandbox.read(MAIN) == code && !sandbox.has(".judge-stage"));
}

#[test]
fn no_damage_to_a_library_causes_a_panic() {
    let sandbox = with_library(&printing(
        "use my_kit::{prelude::*, *};",
        "G.walk().twice() + lowest!(Dsu::one())",
    ));
    for seed in 0..150 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (path, text) = LIBRARY[rng.usize(1..9)];
        let (path, at) = (format!("crates/kit/{path}"), rng.usize(..text.len()));
        let piece = rng
            .choice([
                "", "#", "#[", "#![", "{", "}", "::", "\"", " as ", "use ", "mod ", "pub(",
            ])
            .unwrap();
        sandbox.write(
            &path,
            [&text[..at], piece, &text[rng.usize(at..=text.len())..]].concat(),
        );
        let said = sandbox.judge(&["bundle"]);
        assert!(matches!(said.code, Some(0 | 2)), "{seed}: {}", said.stderr);
        sandbox.write(&path, text);
    }
}
