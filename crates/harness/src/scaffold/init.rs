//! Starts an empty workspace.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::files;
use crate::text;
use crate::workspace::{self, layout};

const MANIFEST: &str = include_str!("../../templates/workspace/manifest.toml");
const WORKFLOW: &str = include_str!("../../templates/workspace/workflow.yml");

/// Paths from the root.
#[derive(Default)]
pub(crate) struct Started {
    pub(crate) written: Vec<String>,
    pub(crate) already_there: Vec<String>,
}

/// Writes the files that `root` lacks. With `judge_url`, a workflow installs `judge` from there.
pub(crate) fn init(root: &Path, judge_url: Option<&str>) -> Result<Started> {
    // The owner's manifest stays, and may have no lints to inherit.
    let manifest = text::read_utf8(&root.join(layout::MANIFEST), 1).unwrap_or(MANIFEST.into());
    let shared = workspace::shared_tables(&manifest).unwrap_or_default();
    let mut files = vec![
        (layout::CONFIG.into(), include_str!("../../templates/workspace/judge.toml").into()),
        ("README.md".into(), include_str!("../../templates/workspace/README.md").into()),
        (layout::CHECK_SCRIPT.into(), include_str!("../../templates/workspace/check.sh").into()),
        (layout::GITIGNORE.into(), "/target\n".into()),
        (".gitattributes".into(), "# Cases are data: git leaves their line ends alone.\n*.in -text\n*.out -text\n*.ans -text\n".into()),
        (layout::shared_file(".gitkeep"), String::new()),
        (layout::ORACLES_MANIFEST.into(), files::oracles_manifest(&shared)),
        (format!("{}/{}", layout::ORACLES, layout::MAIN), include_str!("../../templates/workspace/oracles.rs").into()),
        (layout::MANIFEST.to_owned(), MANIFEST.to_owned()),
    ];
    if root.join(layout::ORACLES_MANIFEST).exists() {
        files.retain(|(path, _)| !path.starts_with(layout::ORACLES));
    }
    if let Some(url) = judge_url {
        // GitHub would evaluate `${{ … }}` even in a quoted string.
        ensure!(
            url.contains(':') && !url.contains("${{") && !url.contains(char::is_control),
            "--ci takes the URL of judge's git repository, such as https://example.com/you/judge.git"
        );
        let workflow = WORKFLOW.replace("THIS_VERSION", &this_version());
        let workflow = workflow.replace("GIT_URL", &serde_json::to_string(url)?);
        files.push((layout::WORKFLOW.into(), workflow));
    }

    let mut started = Started::default();
    for (path, text) in files {
        let file = root.join(&path);
        if file.symlink_metadata().is_ok() {
            started.already_there.push(path);
            continue;
        }
        let write = || -> Result<()> {
            let folder = file.parent().unwrap_or(root);
            fs::create_dir_all(folder)?;
            let is_script = path == layout::CHECK_SCRIPT;
            let mode = if is_script { 0o777 } else { 0o666 };
            let mut partial = tempfile::Builder::new()
                .permissions(Permissions::from_mode(mode))
                .tempfile_in(folder)?;
            partial.write_all(text.as_bytes())?;
            Ok(partial.persist_noclobber(&file).map(drop)?)
        };
        write().with_context(|| format!("cannot write {}", file.display()))?;
        started.written.push(path);
    }
    Ok(started)
}

/// What tells `cargo install` to take the very `judge` that runs. Its version alone would not.
fn this_version() -> String {
    match env!("JUDGE_COMMIT") {
        "" => concat!("--version=", env!("CARGO_PKG_VERSION")).into(),
        commit => format!("--rev={commit}"),
    }
}
