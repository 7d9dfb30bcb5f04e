//! `judge completions`: a small script for each shell, which asks `judge` what may come next.

use anyhow::Result;
use clap::ValueEnum;

use crate::model::{Name, Status};
use crate::term;
use crate::workspace::Workspace;

#[derive(Clone, Copy, ValueEnum)]
enum Shell {
    Bash,
    Zsh,
    Fish,
}

#[derive(clap::Args)]
pub(crate) struct Args {
    shell: Shell,
    /// What the script passes: the words after `judge`, up to the one that is being typed
    #[arg(last = true, hide = true)]
    words: Vec<String>,
}

pub(crate) fn command(grammar: clap::Command, args: Args) -> Result<Status> {
    let text = match (args.words.split_last(), args.shell) {
        (Some((typed, before)), _) => candidates(grammar, before, typed)
            .iter()
            .filter(|word| word.starts_with(typed))
            .map(|word| format!("{word}\n"))
            .collect(),
        (None, Shell::Bash) => include_str!("../../templates/completions/bash.sh").to_owned(),
        (None, Shell::Zsh) => include_str!("../../templates/completions/judge.zsh").into(),
        (None, Shell::Fish) => include_str!("../../templates/completions/judge.fish").into(),
    };
    term::raw(text.as_bytes())?;
    Ok(Status::Passed)
}

/// Where there are none, the shell completes a file's name.
fn candidates(mut grammar: clap::Command, before: &[String], typed: &str) -> Vec<String> {
    grammar.build();
    let command = before.iter().find_map(|word| grammar.find_subcommand(word));
    let args = command.unwrap_or(&grammar).get_arguments();
    let args = Vec::from_iter(args.filter(|arg| !arg.is_hide_set()));
    let flag = |arg: &&clap::Arg| arg.get_long().map(|long| format!("--{long}"));
    if typed.starts_with('-') {
        return args.iter().filter_map(flag).collect();
    }
    let with_values = args.iter().filter(|arg| arg.get_action().takes_values());
    if with_values
        .filter_map(flag)
        .any(|flag| before.last() == Some(&flag))
    {
        return Vec::new();
    }
    let Some(command) = command else {
        let commands = grammar.get_subcommands().filter(|one| !one.is_hide_set());
        return commands.map(|command| command.get_name().into()).collect();
    };
    let mut given = before.iter().skip_while(|word| *word != command.get_name());
    let has_problem = given.nth(1).is_some_and(|word| !word.starts_with('-'));
    match args.iter().find(|arg| arg.is_positional()) {
        // It takes one, and then a file.
        Some(arg) if arg.get_id() == "problem" && has_problem => Vec::new(),
        Some(arg) if arg.get_id().as_str().starts_with("problem") => problems(before, typed),
        arg => arg
            .iter()
            .flat_map(|arg| arg.get_possible_values())
            .map(|value| value.get_name().into())
            .collect(),
    }
}

/// Names, and once something is typed, ids too. The shell pastes them in, so only plain ones are
/// given.
fn problems(before: &[String], typed: &str) -> Vec<String> {
    let root = before.iter().skip_while(|word| *word != "--root").nth(1);
    let names = Workspace::open(root.map(AsRef::as_ref)).and_then(|workspace| workspace.names());
    let mut names = names.unwrap_or_default();
    names.retain(|name| name.as_str().parse::<Name>().is_ok());
    let ids = names.iter().map(Name::id).filter(|_| !typed.is_empty());
    let words = names.iter().map(Name::as_str).chain(ids);
    words.map(String::from).collect()
}
