//! Receives Competitive Companion on loopback. Each connection has a thread, so none waits.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::super::editor::{self, Terminal};
use super::request::{self, Code, Refusal};
use crate::import::{self, MAX_MIB, StoredTasks};
use crate::report;
use crate::scaffold::{Occasion, Writer, Written};
use crate::term;
use crate::text::MIB;
use crate::workspace::Workspace;

/// Past this, the oldest connection is read no further, so stalled ones never use up descriptors.
const MAX_CONNECTIONS: usize = 32;

const RETRY: Duration = Duration::from_millis(500);

pub(crate) fn listen_when_free(workspace: Workspace, port: u16) {
    thread::spawn(move || {
        while listen(&workspace, port).is_err() {
            thread::sleep(RETRY);
        }
    });
}

/// Starts listening, and says on which port: `port` itself, unless that is 0.
pub(crate) fn listen(workspace: &Workspace, port: u16) -> io::Result<()> {
    let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    let port = first.local_addr()?.port();
    // A browser may take `localhost` to mean either, and a machine may lack IPv6.
    let second = TcpListener::bind((Ipv6Addr::LOCALHOST, port));
    for listener in [first].into_iter().chain(second) {
        let workspace = workspace.clone();
        thread::spawn(move || accept(&listener, &workspace));
    }
    term::note(&format!(
        "listening for Competitive Companion on port {port}"
    ));
    Ok(())
}

fn accept(listener: &TcpListener, workspace: &Workspace) {
    let mut open: VecDeque<Weak<TcpStream>> = VecDeque::new();
    for stream in listener.incoming() {
        let Ok(stream) = stream.map(Arc::new) else {
            thread::sleep(Duration::from_millis(50));
            continue;
        };
        open.retain(|stream| stream.strong_count() > 0);
        if open.len() >= MAX_CONNECTIONS
            && let Some(oldest) = open.pop_front().and_then(|oldest| oldest.upgrade())
        {
            let _ = oldest.shutdown(Shutdown::Read);
        }
        open.push_back(Arc::downgrade(&stream));
        let workspace = workspace.clone();
        let _ = thread::Builder::new().spawn(move || serve(&stream, &workspace));
    }
}

fn serve(mut stream: &TcpStream, workspace: &Workspace) {
    let mut written = Vec::new();
    let received = request::read(stream).and_then(|body| receive(workspace, &body, &mut written));
    let names = Vec::from_iter(written.iter().map(|problem| &problem.draft.name));
    let (status, text) = match received {
        Ok(()) => (
            "200 OK".into(),
            names.iter().map(|name| format!("{name}\n")).collect(),
        ),
        Err(Refusal(code, reason)) => {
            term::warn(&format!("refused a request: {reason}"));
            (format!("{} Refused", code as u16), reason + "\n")
        }
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\nConnection: close"
    );
    let _ = stream
        .write_all(format!("{head}\r\nContent-Length: {}\r\n\r\n{text}", text.len()).as_bytes());
    // Closing with unread bytes would reset the connection, and the sender would lose the answer.
    let _ = stream.shutdown(Shutdown::Write);
    let _ = stream.set_read_timeout(Some(Duration::from_secs(1)));
    let _ = io::copy(&mut stream.take(16 * MAX_MIB * MIB), &mut io::sink());
    editor::open(
        workspace,
        &Vec::from_iter(written.iter().filter_map(Written::new_source)),
        Terminal::InUse,
    );
}

/// Imports the problems of a body.
fn receive(workspace: &Workspace, body: &[u8], all: &mut Vec<Written>) -> Result<(), Refusal> {
    let refuse = |code, error: anyhow::Error| Refusal(code, format!("{error:#}"));
    let drafts = import::companion::parse(body.to_vec())
        .map_err(|error| refuse(Code::UnprocessableContent, error))?;
    let (drafts, unfit): (Vec<_>, Vec<_>) = drafts.into_iter().partition(Result::is_ok);
    let mut writer = Writer::open(workspace).map_err(|error| refuse(Code::Conflict, error))?;
    for draft in drafts.into_iter().flatten() {
        let draft = import::with_own_name(workspace, &StoredTasks::new(workspace), draft);
        let written = writer.write(draft, Occasion::Import);
        let written = written.map_err(|error| refuse(Code::Conflict, error))?;
        report::written::text(&written);
        all.push(written);
    }
    let reasons = Vec::from_iter(
        unfit
            .into_iter()
            .filter_map(|draft| Some(format!("{:#}", draft.err()?))),
    );
    match reasons.is_empty() {
        true => Ok(()),
        false => Err(Refusal(Code::UnprocessableContent, reasons.join("\n"))),
    }
}
