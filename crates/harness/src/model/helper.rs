//! Which files are helper programs, by their names.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The input of `judge run`.
    GivenInput,
    StoredCase,
    FixedInput,
    Generator,
    WorstCase,
    Reference,
    Validator,
    Checker,
    Interactor,
}

/// A file's name before its first dot. `*` stands for any ending.
const NAMES: [(&str, Role); 7] = [
    ("gen*", Role::Generator),
    ("singlegen*", Role::WorstCase),
    ("brute*", Role::Reference),
    ("correct*", Role::Reference),
    ("validator*", Role::Validator),
    ("checker", Role::Checker),
    ("interactor", Role::Interactor),
];

impl Role {
    /// The role that has just this name.
    pub(crate) fn called(word: &str) -> Option<Self> {
        let fits = |name: &str| name.trim_end_matches('*') == word;
        Some(NAMES.into_iter().find(|(name, _)| fits(name))?.1)
    }

    /// The role that a file is named for, even if it is a backup or in an unknown language.
    pub(crate) fn by_name(file: &str) -> Option<Self> {
        let stem = file.split('.').next()?;
        let fits = |name: &str| match name.strip_suffix('*') {
            Some(start) => stem.starts_with(start),
            None => stem == name,
        };
        Some(NAMES.into_iter().find(|(name, _)| fits(name))?.1)
    }

    /// The role of a file that is a program. A checker and an interactor run only once
    /// `problem.toml` names them, so those may also be shell scripts or binaries.
    pub(crate) fn of(file: &str) -> Option<Self> {
        let is_script = file.ends_with(".sh") || !file.contains('.');
        Self::by_name(file).filter(|role| {
            Language::of(file.as_ref()).is_some()
                || is_script && matches!(role, Self::Checker | Self::Interactor)
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Rust,
    Cpp,
    C,
    Python,
}

impl Language {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "rs" => Some(Self::Rust),
            "cpp" | "cc" => Some(Self::Cpp),
            "c" => Some(Self::C),
            "py" => Some(Self::Python),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("gen_trees.py", Some(Role::Generator))]
    #[case("correct.py", Some(Role::Reference))]
    #[case("checker.sh", Some(Role::Checker))]
    #[case("interactor", Some(Role::Interactor))]
    #[case("gen.sh", None)]
    #[case("generated-1.in", None)]
    #[case("checkerboard.py", None)]
    #[case("checker.py~", None)]
    #[case("checker.md", None)]
    #[case("brute.rs.bak", None)]
    fn a_helper_is_a_program_with_a_roles_name(#[case] file: &str, #[case] role: Option<Role>) {
        assert_eq!(Role::of(file), role);
    }
}
