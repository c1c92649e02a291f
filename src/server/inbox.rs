//! All that the server waits for, and the threads that read its input and watch its client.

use std::io::{self, BufRead, ErrorKind, Read};
use std::sync::LazyLock;
use std::time::Duration;

use crossbeam_channel::Sender;
use lsp_server::Message;
use regex::bytes::Regex;

use super::client::Packet;
use super::progress::FolderNews;
use crate::{display, platform};

/// How often the client's process is looked for.
const HEARTBEAT: Duration = Duration::from_secs(1);
/// The cause of an unreadable message quotes it, and is cut to this many columns.
const LONGEST_CAUSE: usize = 200;

pub enum Event {
    Message(Message),
    /// With the cause.
    Unreadable(String),
    Index(FolderNews),
    /// The response to the request with this serial number.
    Answered(u64, Packet),
    ClientGone,
}

pub fn read_messages(post: Sender<Event>) -> io::Result<()> {
    let read = move || {
        let mut input = io::stdin().lock();
        loop {
            let event = match next_message(&mut input) {
                Ok(Some(message)) => Event::Message(message),
                Err(error) if error.kind() == ErrorKind::InvalidData => {
                    Event::Unreadable(display::cut_end(&error.to_string(), LONGEST_CAUSE))
                }
                Ok(None) | Err(_) => return drop(post.send(Event::ClientGone)),
            };
            let _ = post.send(event);
        }
    };
    std::thread::Builder::new().spawn(read).map(drop)
}

/// Passes over all that comes before the next length. So a message with a broken header costs only
/// itself, though its body runs into the next header: `{"id":1}Content-Length: 52`.
///
/// A length of over nine digits counts as broken, since that much would be allocated at once.
fn next_message(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    static LENGTH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)content-length: *(\d{1,9}) *\r\n$").expect("the pattern is valid")
    });

    let mut line = Vec::new();
    while input.read_until(b'\n', &mut line)? > 0 {
        if let Some(length) = LENGTH.captures(&line) {
            let header = [b"Content-Length: ", &length[1], b"\r\n"].concat();
            return Message::read(&mut header.as_slice().chain(input));
        }

        // The headers end here, and had no length.
        if line == b"\r\n" {
            let cause = "a message has no Content-Length that can be used";
            return Err(io::Error::new(ErrorKind::InvalidData, cause));
        }
        line.clear();
    }
    Ok(None)
}

/// The end of input mostly tells that the client has died, but a child of its own can hold the pipe
/// open. A process that is not here from the start runs on another machine, or in another container.
pub fn watch_process(id: Option<i32>, post: Sender<Event>) {
    let Some(id) = id.filter(|&id| platform::is_running(id)) else {
        return;
    };

    let _ = std::thread::Builder::new().spawn(move || {
        while platform::is_running(id) {
            std::thread::sleep(HEARTBEAT);
        }
        let _ = post.send(Event::ClientGone);
    });
}
