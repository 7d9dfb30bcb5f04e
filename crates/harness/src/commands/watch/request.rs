//! Reads one HTTP request, and refuses any that a web page could have sent.
//!
//! A page can make a browser POST to loopback, but then the request carries the page's `Origin`;
//! or, after DNS rebinding, the page's own `Host`. And only a preflight, which is never granted,
//! would let a page send `application/json`.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use crate::import::MAX_MIB;
use crate::model::address;
use crate::text::MIB;

const TIME_ALLOWED: Duration = Duration::from_secs(10);
const MAX_HEAD_BYTES: usize = 32 * 1024;
const EXTENSIONS: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];

#[derive(Clone, Copy)]
pub(super) enum Code {
    BadRequest = 400,
    Forbidden = 403,
    NotFound = 404,
    MethodNotAllowed = 405,
    RequestTimeout = 408,
    Conflict = 409,
    LengthRequired = 411,
    ContentTooLarge = 413,
    UnsupportedMediaType = 415,
    UnprocessableContent = 422,
}

pub(super) struct Refusal(pub(super) Code, pub(super) String);

fn refuse<T>(code: Code, reason: &str) -> Result<T, Refusal> {
    Err(Refusal(code, reason.into()))
}

/// The body of an acceptable request.
pub(super) fn read(mut stream: &TcpStream) -> Result<Vec<u8>, Refusal> {
    let deadline = Instant::now() + TIME_ALLOWED;
    let mut bytes = Vec::new();
    let (start, length) = loop {
        read_more(stream, &mut bytes, deadline)?;
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes) {
            Ok(httparse::Status::Complete(start)) => {
                let length = check_head(&request)?;
                if header(&request, "expect").any(|value| value == "100-continue") {
                    let _ = stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
                }
                break (start, length);
            }
            Ok(httparse::Status::Partial) if bytes.len() <= MAX_HEAD_BYTES => {}
            Ok(_) => return refuse(Code::ContentTooLarge, "the headers are too large"),
            Err(error) => return refuse(Code::BadRequest, &format!("it is not HTTP: {error}")),
        }
    };
    while bytes.len() < start + length {
        read_more(stream, &mut bytes, deadline)?;
    }
    Ok(bytes[start..start + length].to_vec())
}

fn read_more(
    mut stream: &TcpStream,
    bytes: &mut Vec<u8>,
    deadline: Instant,
) -> Result<(), Refusal> {
    let mut chunk = [0; 16 * 1024];
    let left = deadline.saturating_duration_since(Instant::now());
    let read = stream
        .set_read_timeout(Some(left))
        .and_then(|()| stream.read(&mut chunk));
    match read {
        Ok(0) => refuse(Code::BadRequest, "the request is cut off"),
        Ok(count) => {
            bytes.extend(&chunk[..count]);
            Ok(())
        }
        Err(_) => refuse(Code::RequestTimeout, "the request stalled"),
    }
}

/// Each value of a header, in lower case.
fn header<'a>(request: &'a httparse::Request, name: &'a str) -> impl Iterator<Item = String> + 'a {
    let headers = request
        .headers
        .iter()
        .filter(move |header| header.name.eq_ignore_ascii_case(name));
    headers.map(|header| {
        String::from_utf8_lossy(header.value)
            .trim()
            .to_ascii_lowercase()
    })
}

/// Checks the head of a request, and returns the length of its body.
fn check_head(request: &httparse::Request) -> Result<usize, Refusal> {
    let only = |name| {
        let mut values = header(request, name);
        values.next().filter(|_| values.next().is_none())
    };
    let is_local = only("host").is_some_and(|host| address::is_loopback(&host));
    let is_from_a_page = header(request, "origin")
        .any(|origin| !EXTENSIONS.iter().any(|scheme| origin.starts_with(scheme)));
    let is_json = only("content-type")
        .is_some_and(|kind| kind.split(';').next().map(str::trim) == Some("application/json"));
    match only("content-length").and_then(|length| length.parse::<u128>().ok()) {
        _ if !is_local => refuse(Code::Forbidden, "the Host must be loopback"),
        _ if is_from_a_page => refuse(
            Code::Forbidden,
            "the Origin must be absent or a browser extension's",
        ),
        _ if request.method != Some("POST") => {
            refuse(Code::MethodNotAllowed, "only POST is accepted")
        }
        _ if request.path != Some("/") => refuse(Code::NotFound, "the only route is /"),
        _ if !is_json => refuse(
            Code::UnsupportedMediaType,
            "the Content-Type must be application/json",
        ),
        None => refuse(Code::LengthRequired, "a Content-Length is needed"),
        Some(length) if length <= u128::from(MAX_MIB * MIB) => Ok(length as usize),
        Some(_) => refuse(
            Code::ContentTooLarge,
            &format!("the body is larger than the limit of {MAX_MIB} MiB"),
        ),
    }
}
