//! `judge import` of AtCoder's pages.

use rstest::rstest;

use crate::server::{Answer, Server};
use crate::support::Sandbox;

pub const TASK: &str = include_str!("../fixtures/atcoder.html");
pub const FOLDER: &str = "testcases/atcoder-arc902-a";

/// The site, with one contest. Its task C is borrowed from another.
pub fn site(path: &str) -> Answer {
    let tasks = [("A", "abc901_a"), ("B", "abc901_b"), ("C", "arc902_a")];
    let link = |id| format!("/contests/abc901/tasks/{id}");
    let row = |(letter, id)| {
        format!(
            "<tr><td><a href='{0}'>{letter}</a></td><td><a href='{0}'>Name</a></td></tr>",
            link(id)
        )
    };
    match tasks.into_iter().find(|&(_, id)| path == link(id)) {
        Some((letter, _)) => (
            "200 OK",
            TASK.replace("C - Fair", &format!("{letter} - Fair")),
        ),
        None if path == "/contests/abc901/tasks" => (
            "200 OK",
            format!("<table>{}</table>", tasks.map(row).concat()),
        ),
        None => ("404 Not Found", String::new()),
    }
}

fn imported(page: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("page.html", page);
    sandbox.judge(&["import", "page.html"]).exits(0);
    sandbox
}

/// The page with another statement.
fn with_statement(statement: &str) -> String {
    let (frame, _) = TASK.split_once("<span class=\"lang\">").unwrap();
    format!("{frame}{statement}</div>")
}

#[test]
fn a_page_gives_its_title_limits_and_each_sample_once() {
    let sandbox = imported(TASK);
    let settings = sandbox.read(&format!("{FOLDER}/problem.toml"));
    let expected = "title = 'C - Fair & \"Square\"'
url = \"https://atcoder.jp/contests/abc901/tasks/arc902_a\"
time_limit_ms = 5250
memory_limit_mb = 976
compare = \"tokens\"
# The task's page has been read.
";
    assert_eq!(settings, expected);
    let spec = sandbox.read(&format!("{FOLDER}/input.spec"));
    assert!(spec.ends_with("\nN: 1..=1000\nA: [0..=1e9; N]\n"), "{spec}");
    assert_eq!(sandbox.read(&format!("{FOLDER}/sample-1.out")), "7\n");
    assert_eq!(sandbox.read(&format!("{FOLDER}/sample-2.in")), "1\n0\n");
    assert!(!sandbox.has(&format!("{FOLDER}/sample-3.in")));
}

#[rstest]
#[case::unclosed(
    "<h3>入力例1</h3><section><pre>\r\n1 2\r\n</pre><h3>出力例1</h3><section><pre>\n3</pre>"
)]
#[case::literal(
    "<p>入力例１</p><pre class=literal-block>\n1 2\n</pre><p>出力例１</p><pre class=literal-block>3\n  </pre>"
)]
#[case::answering("<h3>入力例 1</h3><pre>1 2</pre><h3>入力例 1 に対する出力例</h3><pre>3</pre>")]
#[case::english(
    "<span class=lang-en><h3>Sample Input 1 <span>Copy</span></h3><pre>1 2</pre><h3>Sample Output 1</h3><pre><ol><li>3</li></ol></pre>"
)]
fn every_layout_gives_the_same_sample(#[case] statement: &str) {
    let sandbox = imported(&with_statement(statement));
    assert_eq!(sandbox.read(&format!("{FOLDER}/sample-1.in")), "1 2\n");
    assert_eq!(sandbox.read(&format!("{FOLDER}/sample-1.out")), "3\n");
}

#[rstest]
#[case("An absolute error of 10<sup>-7</sup> is fine.", "tolerance = 1e-7")]
#[case("Print any of them.", "many_answers = true")]
#[case("This is an interactive task.", "skip = \"interactive")]
#[case("<h3>Input Generation</h3>", "skip = \"a heuristic task")]
fn the_statement_says_how_it_is_judged(#[case] words: &str, #[case] key: &str) {
    let sandbox = imported(&TASK.replace("Write the total.", words));
    let settings = sandbox.read(&format!("{FOLDER}/problem.toml"));
    assert!(settings.contains(key), "{settings}");
}

#[rstest]
#[case(TASK[..TASK.find("<h3>Sample Input 2").unwrap()].into(), "cut off")]
#[case(TASK.repeat(2), "several tasks")]
#[case(TASK.replace("og:url", "x"), "which task")]
#[case(with_statement("<h3>問題文</h3>"), "has no samples")]
#[case(
    with_statement("<h3>入力例 1</h3><pre>1</pre>"),
    "sample 1 is not an input and then an output"
)]
#[case("<form><input type=password></form>".into(), "asks for a login")]
fn a_page_that_is_not_understood_writes_nothing(#[case] page: String, #[case] cause: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("page.html", page);
    sandbox
        .judge(&["import", "page.html"])
        .exits(2)
        .notes("page.html")
        .notes(cause);
    assert!(sandbox.list("testcases").is_empty());
}

#[test]
fn a_contest_gives_every_task_and_a_second_run_only_what_failed() {
    let sandbox = Sandbox::new();
    let mut has_failed = false;
    let server = Server::new(move |path| {
        match path.ends_with("_b") && !std::mem::replace(&mut has_failed, true) {
            true => Some(site("/gone")),
            false => Some(site(path)),
        }
    });
    server.stand_in(&sandbox);
    let import = || sandbox.judge(&["import", "https://atcoder.jp/contests/abc901"]);
    import()
        .exits(2)
        .notes("abc901_b: the site answered HTTP 404");
    assert_eq!(
        sandbox.list("crates"),
        ["atcoder-abc901-a", "atcoder-arc902-a"]
    );
    server.asked();
    import().exits(0).prints("already there");
    assert_eq!(
        server.asked(),
        ["/contests/abc901/tasks", "/contests/abc901/tasks/abc901_b"]
    );
    assert!(
        sandbox
            .read(&format!("{FOLDER}/problem.toml"))
            .contains("https://atcoder.jp/")
    );
}

#[test]
fn a_task_is_one_problem_however_it_arrives() {
    let sandbox = Sandbox::new();
    sandbox.write("old/abc901/c.rs", "fn main() {}");
    sandbox.judge(&["adopt", "old"]).exits(0);
    let task = r#"{"name": "C - T", "url": "https://atcoder.jp/contests/abc901/tasks/arc902_a", "tests": [{"input": "2\n3 4\n", "output": "7\n"}]}"#;
    sandbox.write("task.json", task);
    sandbox.write("page.html", TASK);
    sandbox.write(
        "other.html",
        TASK.replace("contests/abc901", "contests/arc902"),
    );
    sandbox
        .judge(&["import", "task.json", "page.html", "other.html"])
        .exits(0);
    assert_eq!(sandbox.list("crates"), ["atcoder-abc901-c"]);
    assert!(sandbox.has("testcases/atcoder-abc901-c/sample-2.in"));

    sandbox.write("more/arc902_a.rs", "fn main() {}");
    sandbox
        .judge(&["adopt", "more"])
        .exits(0)
        .prints("1 already there");
}

#[test]
fn a_page_alone_finds_an_overflow_and_says_that_the_spec_was_drafted() {
    let sandbox = imported(TASK);
    let sum = "let input = std::io::read_to_string(std::io::stdin()).unwrap();
        println!(\"{}\", input.split_whitespace().skip(1).map(|n| n.parse::<i32>().unwrap()).sum::<i32>());";
    sandbox.solution("atcoder-arc902-a", sum);
    sandbox
        .judge(&["stress", "--seed", "1"])
        .exits(1)
        .prints("overflow")
        .prints("the spec was drafted");

    sandbox.write(&format!("{FOLDER}/input.spec"), "# mine");
    sandbox.judge(&["import", "page.html", "--force"]).exits(0);
    assert_eq!(sandbox.read(&format!("{FOLDER}/input.spec")), "# mine");
}

#[rstest]
#[case(
    "An output is considered correct within an absolute error of 1e-6.",
    ""
)]
#[case(
    "An output is considered correct within a small relative error.",
    "set `tolerance`"
)]
fn an_allowed_error_never_excuses_a_wrong_number(#[case] words: &str, #[case] warning: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("page.html", TASK.replace("Write the total.", words));
    sandbox
        .judge(&["import", "page.html"])
        .exits(0)
        .notes(warning);
    sandbox.solution("atcoder-arc902-a", r#"println!("-12345");"#);
    sandbox.gets("WA", "");
}

#[rstest]
#[case("abc901", 3)]
#[case("ABC901_B", 1)]
fn an_id_is_downloaded_unless_a_file_has_that_name(#[case] id: &str, #[case] problems: usize) {
    let sandbox = Sandbox::new();
    let server = Server::new(|path| Some(site(path)));
    server.stand_in(&sandbox);
    sandbox.write(id, "notes");
    sandbox.judge(&["import", id]).exits(2).notes("it is not");
    let said = sandbox.judge(&["import", "mistyped"]);
    said.exits(2).notes("no such file; give a file, a URL");
    assert!(server.asked().is_empty());

    std::fs::remove_file(sandbox.root.join(id)).unwrap();
    sandbox.write(&format!("{id}/a.rs"), "");
    sandbox.judge(&["import", id]).exits(0);
    assert_eq!(sandbox.list("crates").len(), problems);
    assert!(sandbox.has("testcases/atcoder-abc901-b/sample-1.in"));
}
