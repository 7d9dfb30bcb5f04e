//! A site's crates, each built when a source first needs it.
//!
//! One cargo project lists them all, so that features are resolved as on the site, and crates that
//! share a dependency share its types. rustc is told of every crate, those not built yet at a path
//! that does not exist. It complains of just the ones that the source uses, and they are built
//! then. A library's name is guessed from its package's until cargo has been asked.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use toml_edit::ser::to_document;
use toml_edit::{DocumentMut, table, value};

use super::cache::Section;
use super::compiler::Compiler;
use super::diagnostics::Diagnostics;
use super::{Builder, cargo};
use crate::model::{Package, Site, Source};
use crate::process::{Launch, Worker};
use crate::term;
use crate::text;
use crate::workspace::{self, layout};

/// Every project starts from these versions, which build on AtCoder's compiler.
const LOCK_FILE: &str = include_str!("../../sites/crates.lock");
/// rustc's codes for a library that it cannot use.
const DAMAGED: [&str; 3] = ["E0460", "E0514", "E0786"];
/// Its words for the same, where it has no code.
const UNUSABLE: [&str; 2] = ["` depends on", "only metadata stub found"];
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
    /// Cargo's id for each library, by its name in a source. Empty until cargo has been asked.
    ids: BTreeMap<String, String>,
    /// The files of each library that is built, by the same names. Its metadata may have its own.
    files: HashMap<String, Vec<PathBuf>>,
    /// Every library that cargo reported, with its size to notice damage.
    sizes: HashMap<PathBuf, u64>,
}

pub(super) struct SiteCrates<'a> {
    builder: &'a Builder,
    site: &'a Site,
    compiler: &'a Compiler,
    project: PathBuf,
    record: Record,
}

impl<'a> SiteCrates<'a> {
    pub(super) fn open(builder: &'a Builder, site: &'a Site, compiler: &'a Compiler) -> Self {
        let project = builder
            .cache
            .entry(Section::Crates, (identity(site), compiler));
        let mut crates = Self {
            builder,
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

    /// Each library's name in a source.
    fn libraries(&self) -> Vec<String> {
        match self.record.ids.is_empty() {
            true => self.site.crates.keys().map(Package::library).collect(),
            false => self.record.ids.keys().cloned().collect(),
        }
    }

    /// What gives rustc the crates.
    pub(super) fn flags(&self) -> Vec<OsString> {
        let flag = |start: &str, in_project: &Path| {
            OsString::from_iter([start.as_ref(), self.project.join(in_project).as_os_str()])
        };
        let mut flags = Vec::new();
        for name in self.libraries() {
            let files = self.record.files.get(&name).cloned();
            for file in files.unwrap_or_else(|| vec![not_built(&name).into()]) {
                flags.push(flag(&format!("--extern={name}="), &file));
            }
        }
        let folders = self.record.sizes.keys().filter_map(|file| file.parent());
        for folder in BTreeSet::from_iter(folders) {
            flags.push(flag("-Ldependency=", folder));
        }
        flags
    }

    /// Gets what rustc lacked, and says whether it should try again.
    pub(super) fn supply(
        &mut self,
        worker: &mut Worker,
        source: &Source,
        said: &Diagnostics,
    ) -> Result<bool> {
        let names = self.libraries().into_iter();
        let missed = Vec::from_iter(names.filter(|name| said.mentions(&not_built(name))));
        let is_guessing = self.record.ids.is_empty() && !self.site.crates.is_empty();
        let title = self.site.title();
        if missed.is_empty() && (!is_guessing || said.unresolved(source).is_empty()) {
            let is_lost = |name| said.mentions(&format!("can't find crate for `{name}`"));
            ensure!(
                !said.has(&DAMAGED)
                    && !UNUSABLE.iter().any(|words| said.mentions(words))
                    && !self.record.files.keys().any(is_lost),
                "rustc cannot use a crate of {title} as it was built; remove target/judge/crates\n{}",
                said.text
            );
            return Ok(false);
        }
        self.build(worker, missed).with_context(|| {
            format!("cannot build the crates of {title}, which needs the registry once")
        })?;
        Ok(true)
    }

    fn build(&mut self, worker: &mut Worker, mut names: Vec<String>) -> Result<()> {
        let _lock = workspace::lock_folder(&self.project)?;
        match self.sound_record() {
            Some(record) => self.record = record,
            None => self.start_project(worker)?,
        }
        let Record { ids, files, .. } = &self.record;
        names.retain(|name| ids.contains_key(name) && !files.contains_key(name));
        if names.is_empty() {
            return Ok(());
        }
        let title = self.site.title();
        term::note(&format!("building {} for {title}, once", names.join(", ")));
        // Another cargo may build the earlier ones anew, and all must come from one build.
        names.extend(files.keys().cloned());
        let build = self
            .cargo("build")
            .args(["--profile=site", "--target", self.compiler.host()])
            .args(PROFILE.map(|key| format!("--config=profile.site.{key}")))
            .args(names.iter().map(|name| format!("--package={}", ids[name])));
        let artifacts = cargo::artifacts(worker, build)?;

        let for_target = self.project.join(layout::TARGET).join(self.compiler.host());
        for name in names {
            let library = artifacts.iter().find(|artifact| {
                let is_usable = artifact.target.kind == ["proc-macro"]
                    || artifact
                        .filenames
                        .iter()
                        .any(|file| file.starts_with(&for_target));
                is_usable && artifact.package_id == self.record.ids[&name]
            });
            let library = library.with_context(|| format!("{name} has no library"))?;
            let files = library.for_rustc();
            let files = files.map(|file| Ok(file.strip_prefix(&self.project)?.into()));
            self.record
                .files
                .insert(name, files.collect::<Result<_>>()?);
        }
        self.record.sizes.clear();
        let libraries = artifacts
            .iter()
            .filter(|artifact| artifact.target.kind != ["custom-build"]);
        for file in libraries.flat_map(|artifact| &artifact.filenames) {
            let path = file.strip_prefix(&self.project)?.into();
            self.record.sizes.insert(path, file.metadata()?.len());
        }
        self.save_record()
    }

    /// Starts afresh, without whatever was damaged.
    fn start_project(&mut self, worker: &mut Worker) -> Result<()> {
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
        let metadata = self.cargo("metadata").args([
            "--format-version=1",
            "--filter-platform",
            self.compiler.host(),
        ]);
        self.record = Record {
            ids: cargo::dependencies(worker, metadata)?,
            ..Record::default()
        };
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
        self.builder
            .cargo(&self.project, subcommand)
            .envs(fixed)
            .envs([("RUSTC", &self.compiler.path)])
    }
}

fn not_built(library: &str) -> String {
    format!("not-built/lib{library}.rlib")
}
