//! Decodes a source that a browser or an editor saved.

use anyhow::{Context, Result};
use encoding_rs::{EUC_KR, Encoding, UTF_8, WINDOWS_1252};

use crate::text;

/// How far into a page its `charset` is looked for.
const HEAD_BYTES: usize = 4096;

/// A BOM wins, then UTF-8 if the bytes are that, then what the page declares or its site uses.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String> {
    let bytes = match String::from_utf8(text::decode(bytes)?) {
        Ok(text) => return Ok(text),
        Err(error) => error.into_bytes(),
    };
    let ascii = String::from_utf8_lossy(&bytes);
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]).to_ascii_lowercase();
    let declared = head.split_once("charset=").and_then(|(_, rest)| {
        let label = rest
            .trim_start_matches(['"', '\''])
            .split(['"', '\'', ' ', '>', '/', ';'])
            .next()?;
        Encoding::for_label(label.replace("cp949", "euc-kr").as_bytes())
    });
    // An editor that saves in the system's code page leaves `charset=utf-8` in the page.
    let usual = [("problem-id", EUC_KR), ("Method signature", WINDOWS_1252)];
    let usual = usual
        .into_iter()
        .find_map(|(mark, encoding)| ascii.contains(mark).then_some(encoding));
    let encoding = declared.filter(|&encoding| encoding != UTF_8).or(usual);
    let text = encoding
        .and_then(|encoding| encoding.decode_without_bom_handling_and_without_replacement(&bytes));
    Ok(text
        .context("it is not UTF-8, and its encoding cannot be told; save it as UTF-8")?
        .into_owned())
}
