//! Archives of test material, in the format of testcase.ac. They are only ever read.
//!
//! ```text
//! LICENSE
//! third_party/testlib/testlib.h
//! testcase/boj/1780/   metadata.yaml, correct*, generator*, singlegen*, validator*, checker*, *.in
//! ```

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{MAX_CASE_MIB, Owner, Program, Workspace, Yaml, layout, toml, with_home};
use crate::model::{self, Name, ProblemKeys, Role, Sample};
use crate::text;

const METADATA: &str = "metadata.yaml";

#[derive(Clone)]
pub(crate) struct Archive {
    /// As `judge.toml` spells it.
    pub(crate) label: String,
    root: PathBuf,
}

impl Workspace {
    /// The archives that `judge.toml` names, whether they are there or not.
    pub(crate) fn archives(&self) -> impl Iterator<Item = Archive> {
        self.config.archives.iter().map(|label| Archive {
            label: label.clone(),
            root: self.path(with_home(label.as_ref())),
        })
    }

    /// The problem's folder in the first archive that has one.
    pub(crate) fn archived(&self, name: &Name) -> Result<Option<Archived>> {
        self.archives()
            .find_map(|archive| Archived::find(&archive, name).transpose())
            .transpose()
    }

    /// Whose a file is. The `NOTICE` beside it lists what came from an archive, so that this is
    /// known where the archive is not.
    pub(super) fn owner_by_notice(&self, path: &Path) -> Owner {
        let notice = toml::read(self, &path.with_file_name(layout::NOTICE).to_string_lossy());
        let end = format!(" {}.", path.file_name().unwrap_or_default().display());
        let lists_it =
            |line: &str| line.starts_with("Copied from ") && line.trim_end().ends_with(&end);
        match notice.is_ok_and(|notice| notice.lines().any(lists_it)) {
            true => Owner::Archive,
            false => Owner::Workspace,
        }
    }
}

impl Archive {
    pub(crate) fn exists(&self) -> bool {
        self.root.join("testcase").is_dir()
    }

    pub(crate) fn testlib(&self) -> PathBuf {
        self.root.join("third_party/testlib").join(layout::TESTLIB)
    }

    pub(crate) fn licence(&self) -> PathBuf {
        self.root.join("LICENSE")
    }

    /// Its folder's own name.
    pub(crate) fn name(&self) -> String {
        let root = self.root.canonicalize().unwrap_or_default();
        root.file_name().unwrap_or_default().display().to_string()
    }

    /// A link may lead to another problem's file, but not to one of the owner's.
    fn ensure_inside(&self, path: &Path) -> Result<()> {
        ensure!(
            path.canonicalize()?.starts_with(self.root.canonicalize()?),
            "it is a link that leads out of the archive; remove it"
        );
        Ok(())
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let bytes = self
            .ensure_inside(path)
            .and_then(|()| text::read_file(path, MAX_CASE_MIB));
        bytes.with_context(|| format!("cannot read {}", path.display()))
    }
}

/// One problem's material.
pub(crate) struct Archived {
    pub(crate) archive: Archive,
    /// Its folder, from the archive's root.
    pub(crate) id: PathBuf,
    /// In natural order.
    pub(crate) files: Vec<String>,
}

pub(crate) struct Metadata {
    /// The title, the URL and the limits.
    pub(crate) keys: ProblemKeys,
    pub(crate) has_special_judge: bool,
    /// The problem has no input.
    pub(crate) is_output_only: bool,
    all: Yaml,
}

impl Archived {
    /// Such as `testcase/boj/1000`. A variant, as `boj-1000-fast` is, has that of its problem. A
    /// folder with no material of its own is a contest's, and no problem's.
    fn find(archive: &Archive, name: &Name) -> Result<Option<Self>> {
        let whole = Path::new("testcase").join(name.as_str().replace('-', "/"));
        let mut ids = whole.ancestors().take_while(|id| id.iter().count() > 2);
        let Some(id) = ids.find(|id| archive.root.join(id).is_dir()) else {
            return Ok(None);
        };
        let folder = archive.root.join(id);
        let entries =
            fs::read_dir(&folder).with_context(|| format!("cannot read {}", folder.display()))?;
        let mut files: Vec<String> = entries
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect();
        files.sort_by(|a, b| model::natural(a, b));
        let is_material =
            |file: &String| is_input(file) || file == METADATA || Role::by_name(file).is_some();
        Ok(files.iter().any(is_material).then(|| Self {
            archive: archive.clone(),
            id: id.into(),
            files,
        }))
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.archive.root.join(&self.id).join(file)
    }

    /// Its folder, for reports.
    pub(crate) fn label(&self) -> String {
        let folder = Path::new(&self.archive.label).join(&self.id);
        folder.display().to_string()
    }

    pub(crate) fn metadata(&self) -> Result<Metadata> {
        let path = self.path(METADATA);
        let read = || -> Result<Metadata> {
            let mut all = Yaml::Null;
            if self.files.iter().any(|file| file == METADATA) {
                self.archive.ensure_inside(&path)?;
                all = Yaml::read(&path)?;
            }
            ensure!(
                matches!(all, Yaml::Map(_) | Yaml::Null),
                "it is no list of `key: value`"
            );
            // 0 says that the limit is not known.
            let limit = |key, range: std::ops::RangeInclusive<u64>| -> Result<_> {
                let limit = all.parsed::<u64>(key, "a whole number")?;
                toml::within(key, limit.filter(|&limit| limit > 0), range)
            };
            let keys = ProblemKeys {
                title: all.parsed("title", "text")?,
                url: all.parsed("externalLink", "text")?,
                time_limit_ms: limit("timeLimitMs", ProblemKeys::TIME_LIMITS_MS)?,
                memory_limit_mb: limit("memoryLimitMb", ProblemKeys::MEMORY_LIMITS_MB)?,
                ..ProblemKeys::default()
            };
            Ok(Metadata {
                keys,
                has_special_judge: all.flag("isSpecialJudge")?,
                is_output_only: all.flag("outputOnly")?,
                all,
            })
        };
        let way_out = "mend it, or take the archive out of judge.toml";
        read().with_context(|| format!("{} is broken; {way_out}", path.display()))
    }

    pub(crate) fn program(&self, file: &str, metadata: &Metadata) -> Result<Program> {
        let path = self.path(file);
        self.archive
            .ensure_inside(&path)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let tag = metadata.all.get("codes").get(file).text();
        let standard = tag.and_then(|tag| match tag {
            "cpp14" | "cpp17" | "cpp20" => Some(tag.replace("cpp", "gnu++")),
            "c99" => Some("gnu99".into()),
            _ => None,
        });
        Ok(Program {
            path,
            owner: Owner::Archive,
            standard,
        })
    }

    pub(crate) fn checker(&self) -> Option<&str> {
        let mut files = self.files.iter().map(String::as_str);
        files.find(|file| Role::of(file) == Some(Role::Checker))
    }

    /// What its files would be to an oracle.
    pub(crate) fn roles(&self) -> impl Iterator<Item = Role> {
        let role = |file: &String| match is_input(file) {
            true => Some(Role::FixedInput),
            false => Role::of(file).filter(|&role| role != Role::Checker),
        };
        self.files.iter().filter_map(role)
    }

    /// The inputs that are stored as they are, samples among them.
    pub(crate) fn fixed_inputs(&self) -> impl Iterator<Item = &str> {
        let files = self.files.iter().map(String::as_str);
        files.filter(|file| is_input(file))
    }

    /// The samples that have an answer.
    pub(crate) fn samples(&self) -> Result<Vec<Sample>> {
        let read = |file: &str| {
            let path = self.path(file);
            text::decode_utf8(self.archive.read(&path)?)
                .with_context(|| format!("cannot read {}", path.display()))
        };
        let mut samples = Vec::new();
        for input in self.fixed_inputs() {
            let answer = input.replacen(".in", ".out", 1);
            if input.starts_with("sample") && self.files.contains(&answer) {
                samples.push(Sample::new(read(input)?, read(&answer)?));
            }
        }
        Ok(samples)
    }
}

impl Metadata {
    pub(crate) fn author(&self, file: &str) -> Option<&str> {
        self.all.get("authors").get(file).text()
    }
}

fn is_input(file: &str) -> bool {
    file.split('.').skip(1).any(|part| part == "in")
        || (file.starts_with("testcase") && !file.contains(".out"))
}
