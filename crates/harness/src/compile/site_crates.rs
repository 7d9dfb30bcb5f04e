//! A site's crates, each built when a source first needs it.
//!
//! One cargo project lists them all, so that features are resolved as on the site, and crates that
//! share a dependency share its types. rustc is told of every crate, those not built yet at a path
//! that does not exist. It complains of just the ones that the source uses, and they are built
//! then.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use toml_edit::ser::to_document;
use toml_edit::{DocumentMut, table, value};

use super::cache::{Cache, Section};
use super::cargo;
use super::compiler::Compiler;
use crate::model::{Package, Site};
use crate::process::{Launch, Worker};
use crate::term;
use crate::text;
use crate::workspace::{self, layout};

/// Every project starts from these versions, which build on AtCoder's compiler.
const LOCK_FILE: &str = include_str!("../../sites/crates.lock");
const RECORD: &str = "built.json";
/// Cargo's own release profile, spelled out so that nothing in the owner's settings changes it.
const PROFILE: [&str; 6] = [
    "inherits='release'",
    "debug=false",
    "lto=false",
    "panic='unwind'",
    "incremental=false",
    "build-override.opt-level=0",
];
/// These win over any profile, and do not reach the macros, which optimising would only delay. The
/// bitcode lets one build of a crate serve with link-time optimisation and without.
const FLAGS: [&str; 4] = [
    "-Copt-level=3",
    "-Cdebug-assertions=off",
    "-Coverflow-checks=off",
    "-Cembed-bitcode=yes",
];

/// All that decides which code a site's crates hold.
pub(super) fn identity(site: &Site) -> impl Hash {
    (!site.crates.is_empty()).then_some((&site.crates, LOCK_FILE, PROFILE, FLAGS))
}

/// Its paths are from the project, so that the workspace may be moved.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    libraries: BTreeMap<Package, PathBuf>,
    /// The size of everything that was built, to notice damage.
    sizes: BTreeMap<PathBuf, u64>,
}

pub(super) struct SiteCrates<'a> {
    site: &'a Site,
    compiler: &'a Compiler,
    project: PathBuf,
    record: Record,
}

impl<'a> SiteCrates<'a> {
    pub(super) fn open(cache: &Cache, site: &'a Site, compiler: &'a Compiler) -> Self {
        let project = cache.entry(Section::Crates, (identity(site), compiler));
        let mut crates = Self {
            site,
            compiler,
            project,
            record: Record::default(),
        };
        crates.record = crates.sound_record().unwrap_or_default();
        crates
    }

    fn sound_record(&self) -> Option<Record> {
        let record: Record =
            serde_json::from_slice(&fs::read(self.project.join(RECORD)).ok()?).ok()?;
        let is_sound = record.sizes.iter().all(|(file, &size)| {
            self.project
                .join(file)
                .metadata()
                .is_ok_and(|file| file.len() == size)
        });
        is_sound.then_some(record)
    }

    /// What gives rustc the crates.
    pub(super) fn flags(&self) -> Vec<OsString> {
        let flag = |start: String, in_project: &Path| {
            OsString::from_iter([start.as_ref(), self.project.join(in_project).as_os_str()])
        };
        let not_built = "libnot_built.rlib".into();
        let externs = self.site.crates.keys().map(|package| {
            flag(
                format!("--extern={}=", package.library()),
                self.record.libraries.get(package).unwrap_or(&not_built),
            )
        });
        // Macros are built beside the target's own folder.
        let target = PathBuf::from(layout::TARGET);
        let folders = [target.join(self.compiler.host()), target]
            .map(|folder| flag("-Ldependency=".into(), &folder.join("site/deps")));
        externs
            .chain(
                folders
                    .into_iter()
                    .filter(|_| !self.record.libraries.is_empty()),
            )
            .collect()
    }

    /// Builds the crates that rustc missed, and says whether there were any.
    pub(super) fn build_those_missed(&mut self, worker: &mut Worker, stderr: &str) -> Result<bool> {
        let is_missed = |package: &&Package| {
            !self.record.libraries.contains_key(package)
                && stderr.contains(&format!(
                    "extern location for {} does not exist",
                    package.library()
                ))
        };
        let missed: Vec<_> = self.site.crates.keys().filter(is_missed).collect();
        if missed.is_empty() {
            return Ok(false);
        }
        let built = self.build(worker, missed);
        built.with_context(|| {
            format!(
                "cannot build the crates of {}, which needs the registry once",
                self.site.title()
            )
        })?;
        Ok(true)
    }

    fn build(&mut self, worker: &mut Worker, mut packages: Vec<&Package>) -> Result<()> {
        let _lock = workspace::lock_folder(&self.project)?;
        match self.sound_record() {
            Some(record) => self.record = record,
            None => self.start_project()?,
        }
        packages.retain(|package| !self.record.libraries.contains_key(package));
        if packages.is_empty() {
            return Ok(());
        }
        let names: Vec<_> = packages.iter().map(|package| package.0.as_str()).collect();
        term::note(&format!(
            "building {} for {}, once",
            names.join(", "),
            self.site.title()
        ));

        // The lock has several versions of some, so each is named with its own.
        let tree = self.cargo("tree").args([
            "--depth=1",
            "--prefix=none",
            "--format={p}",
            "--target",
            self.compiler.host(),
        ]);
        let tree = String::from_utf8(worker.capture(tree, b"")?.output("cargo")?)?;
        let spec = |package: &Package| {
            let version = tree.lines().find_map(|line| {
                line.strip_prefix(&format!("{package} v"))?
                    .split(' ')
                    .next()
            });
            Ok(format!(
                "{package}@{}",
                version.with_context(|| format!("cargo found no {package}"))?
            ))
        };
        let specs: Vec<String> = packages.iter().copied().map(spec).collect::<Result<_>>()?;
        let build = self
            .cargo("build")
            .args(["--profile=site", "--target", self.compiler.host()]);
        let build = build.args(PROFILE.map(|key| format!("--config=profile.site.{key}")));
        let artifacts = cargo::artifacts(
            worker,
            build.args(specs.iter().map(|spec| format!("--package={spec}"))),
        )?;

        let for_target = self.project.join(layout::TARGET).join(self.compiler.host());
        for (package, spec) in packages.into_iter().zip(specs) {
            let mut own = artifacts
                .iter()
                .filter(|artifact| artifact.package_id.ends_with(&format!("#{spec}")));
            let library = own.find_map(|artifact| {
                let file = artifact.filenames.first()?;
                (artifact.target.kind == ["proc-macro"] || file.starts_with(&for_target))
                    .then_some(file)
            });
            let library = library.with_context(|| format!("{package} has no library"))?;
            self.record
                .libraries
                .insert(package.clone(), library.strip_prefix(&self.project)?.into());
        }
        for file in artifacts
            .into_iter()
            .flat_map(|artifact| artifact.filenames)
        {
            self.record.sizes.insert(
                file.strip_prefix(&self.project)?.into(),
                file.metadata()?.len(),
            );
        }
        self.save_record()
    }

    /// Starts afresh, without whatever was damaged.
    fn start_project(&mut self) -> Result<()> {
        let _ = fs::remove_dir_all(self.project.join(layout::TARGET));
        let mut manifest = DocumentMut::new();
        manifest["package"]["name"] = value("site");
        manifest["package"]["edition"] = value("2021");
        manifest["lib"]["path"] = value("lib.rs");
        manifest["workspace"] = table();
        manifest["dependencies"] = to_document(&self.site.crates)?.into_item();
        for (file, text) in [
            (layout::MANIFEST, manifest.to_string().as_str()),
            (layout::LOCK_FILE, LOCK_FILE),
            ("lib.rs", ""),
        ] {
            text::write_whole(&self.project.join(file), text.as_bytes())?;
        }
        self.record = Record::default();
        self.save_record()
    }

    fn save_record(&self) -> Result<()> {
        text::write_whole(
            &self.project.join(RECORD),
            &serde_json::to_vec(&self.record)?,
        )
    }

    /// Cargo, with variables that win over the owner's compiler, wrappers and flags.
    fn cargo(&self, subcommand: &str) -> Launch {
        let flags = FLAGS.join("\x1f");
        let fixed = [
            ("CARGO_ENCODED_RUSTFLAGS", &*flags),
            ("RUSTC_WRAPPER", ""),
            ("RUSTC_WORKSPACE_WRAPPER", ""),
        ];
        cargo::command(&self.project, subcommand)
            .envs(fixed)
            .envs([("RUSTC", &self.compiler.path)])
    }
}
