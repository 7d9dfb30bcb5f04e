//! What a contest's own page says: when it starts, and who is looking.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

pub(crate) struct ContestPage {
    pub(crate) start: SystemTime,
    /// `None` for a visitor.
    pub(crate) user: Option<String>,
}

impl ContestPage {
    pub(in crate::import) fn parse(page: &str) -> Result<Self> {
        let string = |variable| page.split_once(variable)?.1.split('"').nth(1);
        Ok(Self {
            start: string("var startTime =").and_then(time).context(
                "its page does not say when it starts; import it without --wait once it has",
            )?,
            user: string("var userScreenName =")
                .filter(|name| !name.is_empty())
                .map(String::from),
        })
    }
}

/// Of `2022-07-09T21:00:00+09:00`.
fn time(text: &str) -> Option<SystemTime> {
    let (local, offset) = text.split_at_checked("2022-07-09T21:00:00".len())?;
    let local = humantime::parse_rfc3339_weak(local).ok()?;
    let (hours, minutes) = offset.get(1..)?.split_once(':')?;
    let minutes =
        60 * u64::from(hours.parse::<u8>().ok()?) + u64::from(minutes.parse::<u8>().ok()?);
    match offset.starts_with('-') {
        true => local.checked_add(Duration::from_secs(60 * minutes)),
        false => local.checked_sub(Duration::from_secs(60 * minutes)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[rstest::rstest]
    #[case("1970-01-02T09:00:00+09:00", Some(86_400))]
    #[case("1970-01-01T00:00:00-03:30", Some(12_600))]
    #[case("1970-01-02T09:00:00", None)]
    #[case("1970-13-02T09:00:00+09:00", None)]
    #[case("あいうえおかきくけこ", None)]
    fn a_time_has_its_zone(#[case] text: &str, #[case] seconds: Option<u64>) {
        assert_eq!(
            time(text),
            seconds.map(|seconds| SystemTime::UNIX_EPOCH + Duration::from_secs(seconds))
        );
    }
}
