//! As much of HTTP as it takes to receive a POST of JSON from a browser extension.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_HEADERS: usize = 64;
const MAX_BODY_BYTES: usize = 32 << 20;
/// For the whole request.
const TIME_ALLOWED: Duration = Duration::from_secs(5);
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    /// A browser opens connections that it may never use.
    #[error("nothing was sent")]
    Unused,
    #[error("it is not HTTP, or it was cut short")]
    Malformed,
    #[error("it is not a POST of JSON with a Content-Length")]
    NotJson,
    #[error("it comes from a web page, not from the extension")]
    FromPage,
    #[error("it is over the limit of {} MiB", MAX_BODY_BYTES >> 20)]
    TooLarge,
}

impl Refusal {
    pub fn status(&self) -> &'static str {
        match self {
            Refusal::Unused | Refusal::Malformed | Refusal::NotJson => BAD_REQUEST,
            Refusal::FromPage => "403 Forbidden",
            Refusal::TooLarge => "413 Content Too Large",
        }
    }
}

pub(super) const OK: &str = "200 OK";
pub(super) const BAD_REQUEST: &str = "400 Bad Request";

/// Reads one request, and returns its body.
pub(super) fn receive(stream: &mut TcpStream) -> Result<Vec<u8>, Refusal> {
    let deadline = Instant::now() + TIME_ALLOWED;
    let mut received = Vec::new();
    let (head_bytes, body_bytes) = loop {
        read_more(stream, &mut received, deadline)?;
        if let Some(lengths) = check_head(&received[..received.len().min(MAX_HEAD_BYTES)])? {
            break lengths;
        }
        if received.len() >= MAX_HEAD_BYTES {
            return Err(Refusal::Malformed);
        }
    };
    while received.len() < head_bytes + body_bytes {
        read_more(stream, &mut received, deadline)?;
    }
    received.truncate(head_bytes + body_bytes);
    Ok(received.split_off(head_bytes))
}

pub(super) fn respond(mut stream: TcpStream, status: &str) {
    // The sender need not wait for the response, and the extension does not.
    let _ = write!(stream, "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
}

fn read_more(
    stream: &mut TcpStream,
    received: &mut Vec<u8>,
    deadline: Instant,
) -> Result<(), Refusal> {
    let mut buffer = [0; 1 << 16];
    // A timeout of zero is an error, which is what a deadline that has passed should be.
    let left = deadline.saturating_duration_since(Instant::now());
    match stream.set_read_timeout(Some(left)).and_then(|()| stream.read(&mut buffer)) {
        Ok(0) | Err(_) if received.is_empty() => Err(Refusal::Unused),
        Ok(0) | Err(_) => Err(Refusal::Malformed),
        Ok(count) => {
            received.extend_from_slice(&buffer[..count]);
            Ok(())
        }
    }
}

/// The lengths of the head and of the body, once the head is whole.
fn check_head(received: &[u8]) -> Result<Option<(usize, usize)>, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    let parsed = request.parse(received).map_err(|_| Refusal::Malformed)?;
    let httparse::Status::Complete(head_bytes) = parsed else { return Ok(None) };
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(found.value).trim().to_ascii_lowercase())
    };
    // Any page that the user visits can post to this port, but the browser then names the page.
    let is_extension = |origin: String| EXTENSION_SCHEMES.iter().any(|it| origin.starts_with(it));
    if !header("origin").is_none_or(is_extension) {
        return Err(Refusal::FromPage);
    }
    let is_json = header("content-type").is_some_and(|kind| kind.starts_with("application/json"));
    let length = header("content-length").and_then(|length| length.parse::<u128>().ok());
    match length {
        Some(length) if length > MAX_BODY_BYTES as u128 => Err(Refusal::TooLarge),
        Some(length) if is_json && request.method == Some("POST") => {
            Ok(Some((head_bytes, length as usize)))
        }
        _ => Err(Refusal::NotJson),
    }
}
