//! What a problem's URL says: its name, and whether two URLs are the same problem.

use std::net::IpAddr;

use super::Name;
use crate::text;

/// Hosts that may be given without `https://`.
const BARE_HOSTS: [&str; 3] = ["acmicpc.net/", "www.acmicpc.net/", "atcoder.jp/"];
/// Parts of a path that tell no two problems apart.
const FILLER: [&str; 10] = [
    "problem",
    "problems",
    "problemset",
    "task",
    "tasks",
    "contest",
    "contests",
    "view",
    "statement",
    "index",
];
/// Labels of a host that are not the site's name.
const NOT_SITES: [&str; 8] = ["www", "com", "org", "net", "edu", "ac", "co", "gov"];

/// The URL that a command-line source is, if it is one.
pub(crate) fn to_fetch(source: &str) -> Option<String> {
    if BARE_HOSTS.iter().any(|host| source.starts_with(host)) {
        return Some(format!("https://{source}"));
    }
    source.contains("://").then(|| source.to_owned())
}

pub(super) struct Address<'a> {
    pub(super) host: String,
    /// The parts of the path, and of a fragment that is a route, such as `#problem/A`.
    pub(super) path: Vec<&'a str>,
    /// The query's pairs, less those that only choose a language.
    query: Vec<&'a str>,
}

impl<'a> Address<'a> {
    pub(super) fn parse(url: &'a str) -> Self {
        let rest = url.trim().split_once("://").map_or(url, |(_, rest)| rest);
        let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let route = fragment.split('/').filter(|_| fragment.contains('/'));
        let mut parts = rest.split('/').chain(route);
        let authority = parts.next().unwrap_or_default().to_ascii_lowercase();
        let host = authority.split(':').next().unwrap_or_default();
        let is_telling =
            |pair: &&str| !matches!(pair.split('=').next(), Some("" | "locale" | "lang"));
        Self {
            host: host.trim_start_matches("www.").to_owned(),
            path: parts.filter(|part| !part.is_empty()).collect(),
            query: query.split('&').filter(is_telling).collect(),
        }
    }

    fn site(&self) -> &str {
        let mut labels = self.host.rsplit('.').skip(1);
        match labels.find(|label| !NOT_SITES.contains(label)) {
            Some("acmicpc") => "boj",
            Some("codeforc") => "codeforces",
            label => label.unwrap_or(&self.host),
        }
    }

    /// The parts of the path and the query that tell one problem from another.
    fn telling_parts(&self) -> Vec<&str> {
        let bare = |part: &&'a str| part.trim_end_matches(".php").trim_end_matches(".html");
        let path = self.path.iter().map(bare);
        let values = self.query.iter().filter_map(|pair| pair.rsplit('=').next());
        Vec::from_iter(path.filter(|part| !FILLER.contains(part)).chain(values))
    }

    /// The id, on a site whose ids are known to be unique.
    fn known_id(&self) -> Option<String> {
        match (self.site(), &self.path[..]) {
            ("boj", ["problem", id, ..]) | ("atcoder", [.., "tasks", id]) => Some((*id).to_owned()),
            ("codeforces", ["problemset", "problem", contest, letter, ..])
            | ("codeforces", ["contest" | "gym", contest, "problem", letter, ..]) => {
                Some(format!("{contest}-{letter}"))
            }
            _ => None,
        }
    }
}

/// The name for a problem at `url`. Where that says too little, `group` and `title` stand in.
pub(crate) fn name(url: &str, group: &str, title: &str) -> Name {
    let address = Address::parse(url);
    let id = address
        .known_id()
        .unwrap_or_else(|| address.telling_parts().join("-"));
    let group = group.split(" - ").next().unwrap_or_default();
    let site = [address.site(), group];
    Name::from_words(&site, &[&id, title, &text::fingerprint(title.as_bytes())])
}

/// Codeforces has a page with all the problems of a contest. There a title starts with the letter.
pub(crate) fn with_letter(url: String, title: &str) -> String {
    let address = Address::parse(&url);
    let letter = title.split_once(". ").map(|(letter, _)| letter);
    match (address.site(), &address.path[..], letter) {
        ("codeforces", [kind @ ("contest" | "gym"), contest, "problems"], Some(letter))
            if is_plain(letter) =>
        {
            format!("{}/{kind}/{contest}/problem/{letter}", split_origin(&url).0)
        }
        _ => url,
    }
}

/// What the names of the site's problems start with.
pub(crate) fn site(url: &str) -> String {
    Address::parse(url).site().into()
}

pub(crate) fn is_http(url: &str) -> bool {
    let scheme = url.split_once("://").unwrap_or_default().0;
    matches!(&*scheme.to_ascii_lowercase(), "http" | "https")
}

/// The scheme with the host and the port, and the rest.
pub(crate) fn split_origin(url: &str) -> (&str, &str) {
    let host = url.find("://").map_or(0, |at| at + "://".len());
    let end = url[host..].find(['/', '?', '#']);
    url.split_at(end.map_or(url.len(), |at| host + at))
}

/// The host and the port, as they are written.
pub(crate) fn authority(url: &str) -> &str {
    let origin = split_origin(url).0;
    origin.split_once("://").map_or(origin, |(_, rest)| rest)
}

/// Whether a host, with or without a port, is this machine.
pub(crate) fn is_loopback(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
    name == "localhost" || address.is_ok_and(|address| address.is_loopback())
}

/// Whether two URLs have one host and port, with or without `www`.
pub(crate) fn is_same_host(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|url| authority(url).trim_start_matches("www."));
    a.eq_ignore_ascii_case(b)
}

pub(super) fn is_plain(id: &str) -> bool {
    id.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

pub(crate) fn has_unique_id(url: &str) -> bool {
    Address::parse(url).known_id().is_some()
}

/// Whether the URL is of a problem in the contest with this id.
pub(crate) fn is_in_contest(url: &str, contest: &str) -> bool {
    let path = Address::parse(url).path;
    path.windows(2).any(|pair| {
        ["contest", "contests", "gym"].contains(&pair[0]) && pair[1].eq_ignore_ascii_case(contest)
    })
}

/// Equal for two URLs of one problem, and for no others.
pub(crate) fn identity(url: &str) -> String {
    let address = Address::parse(url);
    let (path, query) = (address.path.join("/"), address.query.join("&"));
    match address.known_id() {
        Some(id) => format!("{} {}", address.site(), id.to_ascii_lowercase()),
        None => format!("{}/{path}?{query}", address.host),
    }
}

/// `name`, with an ending that only this identity gets.
pub(crate) fn distinct(name: &Name, identity: &str) -> Name {
    name.with_suffix(&text::fingerprint(identity.as_bytes()))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("https://www.acmicpc.net/problem/1000", "boj-1000")]
    #[case("https://acmicpc.net/problem/1000#hint", "boj-1000")]
    #[case(
        "https://atcoder.jp/contests/abc096/tasks/abc096_a?lang=en",
        "atcoder-abc096-a"
    )]
    #[case(
        "https://codeforces.com/problemset/problem/118/A?locale=en",
        "codeforces-118-a"
    )]
    #[case("http://m1.codeforces.com/contest/118/problem/A", "codeforces-118-a")]
    #[case("https://codeforces.com/gym/100001/problem/B2", "codeforces-100001-b2")]
    #[case("https://codeforc.es/contest/118/problem/A", "codeforces-118-a")]
    #[case(
        "https://atcoder.jp/contests/abc096/tasks/abc096_a#sample",
        "atcoder-abc096-a"
    )]
    #[case("https://example.com/problem.php?id=12#hint", "example-12")]
    #[case("https://example.com/contest/5#problem/B", "example-5-b")]
    #[case("https://judge.yosupo.jp/problem/unionfind#x", "yosupo-unionfind")]
    #[case("https://open.kattis.com/problems/backspace", "kattis-backspace")]
    #[case("https://judge.example.ac.kr:8080/problem.php?id=12", "example-12")]
    #[case("https://51example.com/task/7/", "oj51example-7")]
    #[case("https://example.com/../../etc/\"x\"\n", "example-etc-x")]
    #[case("https://example.com/", "example-a-title")]
    #[case("", "mysite-a-title")]
    fn a_url_gives_the_name(#[case] url: &str, #[case] expected: &str) {
        assert_eq!(
            name(url, "My Site - Round 1", "A. Title").as_str(),
            expected
        );
    }

    #[test]
    fn any_words_give_a_legal_name() {
        let mut rng = fastrand::Rng::with_seed(5);
        let pieces = [
            "https://",
            "/",
            ".",
            "..",
            "-",
            "?",
            "=",
            "#",
            "가",
            "A",
            "7",
            " ",
            "boj",
            &"long".repeat(30),
        ];
        for _ in 0..3000 {
            let [url, group, title]: [String; 3] = [(); 3].map(|()| {
                (0..rng.usize(..8))
                    .map(|_| rng.choice(pieces).unwrap())
                    .collect()
            });
            let name = distinct(&name(&url, &group, &title), &url);
            assert_eq!(
                name.as_str().parse(),
                Ok(name.clone()),
                "{url:?} {group:?} {title:?}"
            );
        }
    }

    #[test]
    fn identity_ignores_only_what_does_not_matter() {
        assert_eq!(
            identity("http://www.example.com/p/1/?lang=ko#hint"),
            identity("https://example.com/p/1")
        );
        assert_ne!(
            identity("https://example.com/p/a_b"),
            identity("https://example.com/p/a-b")
        );
    }
}
