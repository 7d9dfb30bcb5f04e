//! `new --with`: starts the files that stand beside a problem's cases.

use anyhow::Result;

use super::settings::SettingsFile;
use super::{files, input, template};
use crate::compile::Session;
use crate::model::{CaseFile, CaseName, Draft, Name, Origin, ProblemKeys, Role, Source};
use crate::oracle;
use crate::term::{self, escape};
use crate::text;
use crate::workspace::{Cases, Transaction, Workspace, layout};

const CHECKER: &[u8] = include_bytes!("../../templates/checker.py");
const INTERACTOR: &[u8] = include_bytes!("../../templates/interactor.py");
const ASSUME: &str = include_str!("../../templates/assume.rs");
/// How much of the first sample a new spec shows.
const SAMPLE_LINES: usize = 12;
const SAMPLE_WIDTH: usize = 76;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum With {
    /// input.spec, which describes the legal inputs
    Spec,
    /// brute.rs, a reference solution for `judge stress`
    Brute,
    /// checker.py, for a problem with many right answers
    Checker,
    /// interactor.py, which plays the site's side
    Interactor,
}

/// Paths from the root.
pub(crate) struct Begun {
    pub(crate) written: Vec<String>,
    /// The files for the owner to fill in, whether or not they are new.
    pub(crate) to_open: Vec<String>,
}

/// A file that has the job already, in any language, is taken in place of a new one.
pub(crate) fn begin(workspace: &Workspace, name: &Name, wanted: &[With]) -> Result<Begun> {
    let lock = workspace.lock()?;
    let mut change = lock.begin();
    let cases = Cases::of(workspace, name);
    let mut present = cases.files()?;
    present.sort();
    let file = SettingsFile::read(workspace, name)?;
    let stored = &file.known;
    let mut keys = ProblemKeys::default();
    let mut to_open = Vec::new();
    for &with in wanted {
        let mut start = |file: &str, named: &Option<String>, text: &[u8]| -> Result<String> {
            let has_job = |there: &&String| {
                *there == file || Role::of(there).is_some_and(|role| Role::of(file) == Some(role))
            };
            let there = named.as_ref().or(present.iter().find(has_job));
            if there.is_none() {
                change.add(layout::problem_file(name, file), text)?;
            }
            let file = there.map_or(file, String::as_str);
            to_open.push(layout::problem_file(name, file));
            Ok(file.into())
        };
        match with {
            With::Spec => drop(start(layout::SPEC, &None, spec(&cases).as_bytes())?),
            With::Brute => {
                if start(layout::BRUTE, &None, &brute(workspace, name, stored)?)? == layout::BRUTE {
                    add_example(workspace, &mut change, name).unwrap_or_else(|error| {
                        term::warn(&format!("an editor will not know brute.rs, since {} cannot be edited: {error:#}", layout::manifest(name)))
                    });
                }
            }
            With::Checker => keys.checker = Some(start("checker.py", &stored.checker, CHECKER)?),
            With::Interactor => {
                keys.interactor = Some(start("interactor.py", &stored.interactor, INTERACTOR)?);
                to_open.extend(first_secret(&mut change, &cases)?);
            }
        }
    }
    file.overrule(&mut change, keys)?;
    Ok(Begun {
        written: change.commit()?,
        to_open,
    })
}

fn spec(cases: &Cases) -> String {
    let mut text = include_str!("../../templates/input.spec").to_owned();
    if let Ok(sample) = cases.read_file(&CaseName::numbered(Origin::Sample, 1), CaseFile::In) {
        text += "#\n# The first sample:\n#\n";
        let lines = sample.trim_ascii_end().split(|&byte| byte == b'\n');
        let lines = lines.take(SAMPLE_LINES);
        text.extend(lines.map(|line| format!("#   {}\n", escape::cut(line, SAMPLE_WIDTH))));
    }
    text + "\ntodo \"describe the input in place of this line\"\n"
}

fn brute(workspace: &Workspace, name: &Name, keys: &ProblemKeys) -> Result<Vec<u8>> {
    let mut draft = Draft::new(name.clone(), keys.clone(), Vec::new());
    let solution = workspace.source(layout::source(name)).ok();
    draft.input = solution.as_ref().and_then(input::copied);
    let mut session = Session::open(workspace, None, None)?;
    let scaffold = || {
        super::formatted(
            session.pool.alone(),
            workspace,
            files::scaffold(&draft, &workspace.site(name)),
        )
    };
    let code = template::filled(workspace, &draft)?.unwrap_or_else(scaffold);
    let own = Source::unlabelled(code);
    let assume = if own.has_code("fn assume") {
        ""
    } else {
        ASSUME
    };
    Ok(Source::unstarted_brute(
        [
            open_rules(workspace, name).as_bytes(),
            &own.bytes,
            assume.as_bytes(),
        ]
        .concat(),
    ))
}

/// Makes `brute.rs` an example of the problem's crate, so that cargo and editors know it.
fn add_example(workspace: &Workspace, change: &mut Transaction, name: &Name) -> Result<()> {
    let (manifest, file) = (
        layout::manifest(name),
        layout::problem_file(name, layout::BRUTE),
    );
    if !workspace.has(&manifest) || workspace.manifest(name).contains(&file) {
        return Ok(());
    }
    let old = workspace.source(manifest.clone())?.bytes;
    let [name, path] =
        [format!("{name}-brute"), format!("../../{file}")].map(toml_edit::Value::from);
    let mut table = format!("\n[[example]]\nname = {name}\npath = {path}\n");
    if old.ends_with(b"\r\n") {
        table = table.replace('\n', "\r\n");
    }
    let new = [&old, table.as_bytes()].concat();
    text::decode_utf8(new.clone())?.parse::<toml_edit::DocumentMut>()?;
    change.replace(manifest, old, new)
}

/// The spec's `todo`s, as comments. A spec that cannot be read has none.
fn open_rules(workspace: &Workspace, name: &Name) -> String {
    let spec = oracle::load_spec(workspace, name).ok().flatten();
    let rules = spec
        .filter(|spec| spec.has_lines())
        .map_or(Vec::new(), |spec| spec.open_rules());
    let rules = String::from_iter(
        rules
            .iter()
            .map(|rule| format!("// - {}\n", escape::visible(rule))),
    );
    match rules.is_empty() {
        true => rules,
        false => format!(
            "// input.spec leaves these open. Write each as an `assume`, and remove its `todo` there:\n{rules}"
        ),
    }
}

/// An interactive problem comes with no case, and its interactor needs one.
fn first_secret(change: &mut Transaction, cases: &Cases) -> Result<Option<String>> {
    if !cases.names()?.is_empty() {
        return Ok(None);
    }
    let name = "secret-1".parse().map_err(anyhow::Error::msg)?;
    let path = cases.label(&name, CaseFile::In);
    change.add(path.clone(), "")?;
    Ok(Some(path))
}
