//! What other tools leave beside a solution: cph's file, and samples as plain files.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::import::MAX_MIB;
use crate::model::Sample;
use crate::text;

const CPH_FOLDER: &str = ".cph";
const SAMPLE_FOLDERS: [&str; 3] = ["", "tests", "test"];
/// What stands around a sample's number, in its input's name and in its output's.
const SAMPLE_NAMES: [[(&str, &str); 2]; 2] = [
    [("sample-", ".in"), ("sample-", ".out")],
    [("in_", ".txt"), ("out_", ".txt")],
];

/// cph's `.FILE_HASH.prob` files for the sources of a folder, by the source's name.
pub(super) fn cph_files(folder: &Path) -> HashMap<String, PathBuf> {
    let entries = fs::read_dir(folder.join(CPH_FOLDER))
        .into_iter()
        .flatten()
        .flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
    paths.sort();
    let source = |path: &Path| {
        let name = path
            .file_name()?
            .to_str()?
            .strip_prefix('.')?
            .strip_suffix(".prob")?;
        Some(name.rsplit_once('_')?.0.to_owned())
    };
    paths
        .into_iter()
        .filter_map(|path| Some((source(&path)?, path)))
        .collect()
}

/// The samples that atcoder-cli or atcoder-tools put in a problem's folder.
pub(super) fn samples(folder: &Path) -> Result<Vec<Sample>> {
    for inner in SAMPLE_FOLDERS {
        for names in SAMPLE_NAMES {
            let paths = |number: u32| {
                names.map(|(start, end)| folder.join(inner).join(format!("{start}{number}{end}")))
            };
            let pairs = (1..)
                .map(paths)
                .take_while(|pair| pair.iter().all(|path| path.exists()));
            let samples: Vec<_> = pairs
                .map(|[input, output]| sample(&input, &output))
                .collect::<Result<_>>()?;
            if !samples.is_empty() {
                return Ok(samples);
            }
        }
    }
    Ok(Vec::new())
}

pub(super) fn sample(input: &Path, output: &Path) -> Result<Sample> {
    let read = |path: &Path| {
        let text = text::read_file(path, MAX_MIB).and_then(text::decode_utf8);
        text.with_context(|| format!("cannot read {}", path.display()))
    };
    Ok(Sample {
        input: read(input)?,
        output: read(output)?,
    })
}
