//! The solutions as plain programs: untidy input gives the clean answer, and bad input one line.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rstest::rstest;

use crate::support::{Said, ended, repository, said};
use crate::{made_once, oracle_of};

struct Solution(PathBuf);

impl Solution {
    /// Built once, as on the site, where it must give no warning.
    fn build(problem: &str) -> Self {
        let binary = Path::new(env!("CARGO_TARGET_TMPDIR")).join(problem);
        Self(made_once(binary, |binary| {
            // It appears by rename, since another test process may be running it.
            let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
            let mut rustc = Command::new("rustc");
            rustc
                .args(["--edition=2021", "-O", "-Dwarnings"])
                .current_dir(&folder)
                .arg(repository().join(format!("crates/{problem}/src/main.rs")));
            said(&mut rustc, b"").exits(0);
            fs::rename(folder.path().join("main"), binary).unwrap();
        }))
    }

    fn command(&self) -> Command {
        Command::new(&self.0)
    }

    fn run(&self, input: impl AsRef<[u8]>) -> Said {
        said(&mut self.command(), input.as_ref())
    }

    /// Feeds a pipe in pieces of 1 to `most` bytes.
    fn run_in_pieces(&self, mut input: &[u8], most: usize) -> Said {
        let mut child = self
            .command()
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stdin, mut rng) = (child.stdin.take().unwrap(), fastrand::Rng::with_seed(7));
        while let Some(piece) = input.split_off(..rng.usize(1..=most).min(input.len()))
            && !piece.is_empty()
            && stdin.write_all(piece).is_ok()
        {
            std::thread::sleep(std::time::Duration::from_micros(20));
        }
        drop(stdin);
        ended(child)
    }

    #[track_caller]
    fn refuses(&self, input: &str) {
        let said = self.run(input);
        let is_one_line = said.stderr.lines().count() == 1;
        assert!(
            said.code == Some(1) && said.stdout.is_empty() && is_one_line,
            "{input:?}: {said:?}"
        );
    }
}

#[rstest]
fn untidy_input_gives_the_clean_answer(
    #[values("boj-1780", "boj-3095", "boj-15685", "topcoder-cantordust")] problem: &str,
) {
    let (solution, oracle) = (Solution::build(problem), oracle_of(problem));
    for size in ["1", "4", "12", "30", "50"] {
        let clean = said(Command::new(&oracle).args(["generate", size, size]), b"").stdout;
        let answer = said(Command::new(&oracle).arg("solve"), clean.as_bytes()).stdout;
        let messy = format!("\u{feff}\r\n {}", clean.replace('\n', " \t \r\n\r\n"));
        for input in [
            clean.clone().into_bytes(),
            clean.trim_end().into(),
            messy.clone().into(),
            clean.replace('\n', &format!("{:300}\n", "")).into(),
            format!("{clean}{}", "-1".repeat(100)).into(),
            format!("{clean}{}", "1".repeat(200)).into(),
            [clean.as_bytes(), b"\x1a\xff the end"].concat(),
        ] {
            assert_eq!(solution.run(&input).exits(0).stdout, answer, "size {size}");
        }
        let most = if messy.len() < 2000 { 2 } else { 300 };
        assert_eq!(
            solution
                .run_in_pieces(messy.as_bytes(), most)
                .exits(0)
                .stdout,
            answer
        );
    }
}

#[rstest]
#[case("boj-1780", &["0", "2\n0 0\n0 0", "6561", "-3", "x", "1\n-", "99999999999999999999"])]
#[case("boj-3095", &["0", "2001", "-1", "x", "3\n010\n111\n01\r\n"])]
#[case("boj-15685", &["0", "21", "1\n101 0 0 0", "1\n5 5 4 0", "1\n50 50 0 11", "1\n-1 0 0 0", "1\n0 0 2 0", "1\n100 0 0 0", "1\n5 x 0 0"])]
#[case("topcoder-cantordust", &["0\n1", "51", "1\nX\n0", "1\nX\n10", "1\nx\n1", "2\nX.\nX\n1", &format!("1\n{}\n9", ".".repeat(51))])]
fn bad_input_gets_one_line_and_no_number(#[case] problem: &str, #[case] inputs: &[&str]) {
    let solution = Solution::build(problem);
    let sample =
        fs::read_to_string(repository().join(format!("testcases/{problem}/sample-1.in"))).unwrap();
    (0..sample.trim_end().len()).for_each(|len| solution.refuses(&sample[..len]));
    inputs.iter().for_each(|input| solution.refuses(input));
}

#[rstest]
fn noise_never_crashes_a_tuned_solution(#[values("boj-1780", "boj-3095")] problem: &str) {
    let (solution, mut rng) = (Solution::build(problem), fastrand::Rng::with_seed(8));
    for alphabet in [&b"1"[..], b"-1", b"01- \n", b"\x00\xff9z-"] {
        for n in [1, 27, 243] {
            let noise = (0..200_000).map(|_| *rng.choice(alphabet).unwrap());
            let said = solution.run(format!("{n}\n").bytes().chain(noise).collect::<Vec<_>>());
            assert!(matches!(said.code, Some(0 | 1)), "{said:?}");
        }
    }
}
