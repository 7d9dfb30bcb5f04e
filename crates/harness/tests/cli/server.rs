//! A web server of the test's own, on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use crate::support::Sandbox;

/// A status line with any headers, and a body.
pub type Answer = (&'static str, String);

pub struct Server {
    pub origin: String,
    asked: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Where `answer` has none for a path, the connection stays open and silent.
    pub fn new(mut answer: impl FnMut(&str) -> Option<Answer> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let asked = Arc::<Mutex<Vec<String>>>::default();
        let log = asked.clone();
        std::thread::spawn(move || {
            let mut silent = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request = String::from_iter(lines.take_while(|line| !line.is_empty()));
                let path = request.split(' ').nth(1).unwrap_or_default();
                log.lock().unwrap().push(path.into());
                match answer(path) {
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

    /// The paths that were asked for since the last call.
    pub fn asked(&self) -> Vec<String> {
        std::mem::take(&mut self.asked.lock().unwrap())
    }
}
