//! A web server of the test's own, on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use crate::support::Sandbox;

/// A status line with any headers, and a body. With no status line, the connection is just closed.
pub type Answer = (&'static str, String);

pub struct Server {
    pub origin: String,
    asked: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Where `answer` has none for a path, the connection stays open and silent.
    pub fn new(mut answer: impl FnMut(&str) -> Option<Answer> + Send + 'static) -> Self {
        Self::with_cookies(move |path, _| answer(path))
    }

    /// `answer` gets the request's `Cookie` header too.
    pub fn with_cookies(
        mut answer: impl FnMut(&str, Option<&str>) -> Option<Answer> + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let asked = Arc::<Mutex<Vec<String>>>::default();
        let log = asked.clone();
        std::thread::spawn(move || {
            let mut silent = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
                let path = request.first().and_then(|line| line.split(' ').nth(1));
                let path = path.unwrap_or_default();
                let cookie = request
                    .iter()
                    .find_map(|line| line.strip_prefix("Cookie: "));
                let mark = cookie.map_or("", |_| " with a cookie");
                log.lock().unwrap().push(format!("{path}{mark}"));
                match answer(path, cookie) {
                    Some(("", _)) => {}
                    Some((head, body)) => {
                        let _ =
                            write!(stream, "HTTP/1.1 {head}\r\nConnection: close\r\n\r\n{body}");
                    }
                    None => silent.push(stream),
                }
            }
        });
        Self { origin, asked }
    }

    /// Makes this the workspace's AtCoder and Baekjoon.
    pub fn stand_in(&self, sandbox: &Sandbox) {
        let row = format!("{{ base_url = '{}', pause_ms = 0 }}", self.origin);
        sandbox.write(
            "judge.toml",
            format!("sites.atcoder = {row}\nsites.boj = {row}"),
        );
    }

    /// The paths that were asked for since the last call, and whether with a cookie.
    pub fn asked(&self) -> Vec<String> {
        std::mem::take(&mut self.asked.lock().unwrap())
    }
}
