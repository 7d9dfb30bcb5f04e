//! The harness's modules import in one direction: the order of `lib.rs`.

use crate::support::{harness, sources};

#[test]
fn each_module_imports_only_from_those_above_it() {
    let src = harness().join("src");
    let lib = sources(&src.join("lib"));
    let modules: Vec<&str> = lib
        .lines()
        .filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    assert!(modules.contains(&"commands"));
    for (i, module) in modules.iter().enumerate() {
        for path in sources(&src.join(module)).split("crate::").skip(1) {
            let used = path
                .split(|letter: char| !letter.is_alphabetic())
                .next()
                .unwrap();
            assert!(
                modules[..=i].contains(&used),
                "{module} imports crate::{path:.30}"
            );
        }
    }
}
