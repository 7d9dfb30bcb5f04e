//! Files as bytes and as text, however an editor saved them.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

pub(crate) const MIB: u64 = 1 << 20;

/// Reads a regular file of at most `max_mib`, so never waits on a pipe or a device.
pub(crate) fn read_file(path: &Path, max_mib: u64) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(metadata.len() <= max_mib * MIB, too_large(max_mib));
    Ok(fs::read(path)?)
}

/// As [`read_file`], for a format that must be Unicode.
pub(crate) fn read_utf8(path: &Path, max_mib: u64) -> Result<String> {
    decode_utf8(read_file(path, max_mib)?)
}

/// Reads a stream to its end, and gives up past `max_mib`.
pub(crate) fn read_stream(stream: impl Read, max_mib: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(max_mib * MIB + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= max_mib * MIB, too_large(max_mib));
    Ok(bytes)
}

/// Reads a path from the command line, which may well be a pipe.
pub(crate) fn read_argument(path: &Path, max_mib: u64) -> Result<Vec<u8>> {
    if path.is_file() {
        return read_file(path, max_mib);
    }
    read_stream(File::open(path)?, max_mib)
}

/// Replaces a file of `judge`'s own, so that a reader or a kill never meets half of it. Only one
/// run at a time may write to `path`.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let partial = path.with_extension("partial");
    let written = fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path));
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// FNV-1a, spelled out because what is stored must never depend on how `judge` was built.
pub(crate) fn fingerprint(bytes: &[u8]) -> String {
    let hash = bytes.iter().fold(0x811c_9dc5_u32, |hash, &byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    format!("{hash:08x}")
}

fn too_large(max_mib: u64) -> String {
    format!("it is larger than the limit of {max_mib} MiB; use a smaller one")
}

/// Drops a BOM, decodes UTF-16 that has one, and makes line ends LF. Other bytes stay.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<Vec<u8>> {
    let mut text = Vec::with_capacity(bytes.len());
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(&*bytes)
        .read_to_end(&mut text)?;
    ensure!(
        bytes.ends_with(&text)
            || !String::from_utf8_lossy(&text).contains(char::REPLACEMENT_CHARACTER),
        "it is damaged UTF-16; save it as UTF-8"
    );
    Ok(with_lf(text))
}

/// As [`decode`], for a format that must be Unicode.
pub(crate) fn decode_utf8(bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(decode(bytes)?)
        .ok()
        .context("it is not UTF-8; save it as UTF-8")
}

/// A page or a statement, in whatever encoding a browser would take it to have.
pub(crate) fn decode_page(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // A run of no-break spaces in Windows-1252 would be taken for a Russian word, so it counts as
    // one.
    let runs = bytes.chunk_by(|a, b| a.is_ascii() == b.is_ascii());
    let runs = runs.map(|run| match run.iter().all(|&byte| byte == 0xa0) {
        true => &run[..1],
        false => run,
    });
    detector.feed(&runs.collect::<Vec<_>>().concat(), true);
    let encoding = detector.guess(None, Utf8Detection::Allow);
    encoding.decode(bytes).0.into_owned()
}

/// CRs before an LF go. In a text with no LF at all, each CR is a line end.
pub(crate) fn with_lf(mut bytes: Vec<u8>) -> Vec<u8> {
    if !bytes.contains(&b'\r') {
        return bytes;
    }
    if !bytes.contains(&b'\n') {
        let returns = bytes.iter_mut().filter(|byte| **byte == b'\r');
        returns.for_each(|byte| *byte = b'\n');
        return bytes;
    }
    let mut clean = Vec::with_capacity(bytes.len());
    for byte in bytes {
        while byte == b'\n' && clean.pop_if(|last| *last == b'\r').is_some() {}
        clean.push(byte);
    }
    clean
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_clean_text() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let pick = |_| rng.choice(['1', ' ', '\n', '가', '😀']).unwrap();
            let clean: String = (0..12).map(pick).collect();
            for line_end in ["\n", "\r\n", "\r", "\r\r\n"] {
                let text = clean.replace('\n', line_end);
                let marked = format!("\u{feff}{text}");
                let utf16 =
                    |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
                let (little, big) = (utf16(u16::to_le_bytes), utf16(u16::to_be_bytes));
                for saved in [text.into_bytes(), marked.into_bytes(), little, big] {
                    assert_eq!(decode(saved).unwrap(), clean.as_bytes());
                }
            }
        }
    }

    #[test]
    fn other_bytes_stay() {
        assert_eq!(decode(b"a\rb\xe9 \n".into()).unwrap(), b"a\rb\xe9 \n");
    }

    #[test]
    fn damaged_utf16_is_refused() {
        let error = decode(b"\xff\xfe1\0\n".into()).unwrap_err().to_string();
        assert!(error.contains("damaged UTF-16"), "{error}");
    }
}
