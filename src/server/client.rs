//! All that the server says. One thread writes it, so a client that is slow to read holds up nothing.

use std::io::{self, Write};
use std::time::Duration;

use crossbeam_channel::Sender;
use lsp_server::{ErrorCode, RequestId};
use lsp_types::{
    LogMessageNotification, LogMessageParams, MessageType, Notification, Request,
    ShowMessageNotification, ShowMessageParams,
};
use serde::Serialize;
use serde_json::json;

use super::inbox::Event;
use crate::display::visible;

/// How long the last messages may take to be written.
const LAST_WRITE: Duration = Duration::from_secs(1);

/// A message as JSON.
pub struct Packet(Vec<u8>);

/// The error that a request gets.
pub struct Failure {
    code: ErrorCode,
    message: String,
}

enum Output {
    Packet(Packet),
    /// It is dropped once all before it has been written.
    Flushed(#[expect(dead_code, reason = "only its end is heard")] Sender<()>),
}

#[derive(Clone)]
pub struct Client(Sender<Output>);

impl Failure {
    pub fn new(code: ErrorCode, message: impl AsRef<str>) -> Failure {
        Failure {
            code,
            message: visible(message.as_ref().as_bytes()),
        }
    }
}

impl Packet {
    fn of(message: &impl Serialize) -> Packet {
        // Only a map whose keys are no strings can fail, and the protocol has none.
        Packet(serde_json::to_vec(message).unwrap_or_default())
    }
}

/// `lsp_server::Response` would first make a tree of the result, which for the references of a
/// common name takes over a hundred megabytes.
pub fn success(id: &RequestId, result: &impl Serialize) -> Packet {
    #[derive(Serialize)]
    struct Success<'a, T> {
        jsonrpc: &'static str,
        id: &'a RequestId,
        result: &'a T,
    }

    Packet::of(&Success {
        jsonrpc: "2.0",
        id,
        result,
    })
}

/// A message that cannot be read has no id.
pub fn failure(id: Option<&RequestId>, Failure { code, message }: Failure) -> Packet {
    let error = json!({ "code": code as i32, "message": message });
    Packet::of(&json!({ "jsonrpc": "2.0", "id": id, "error": error }))
}

fn write(Packet(json): &Packet) -> io::Result<()> {
    let mut out = io::stdout().lock();
    write!(out, "Content-Length: {}\r\n\r\n", json.len())?;
    out.write_all(json)?;
    out.flush()
}

impl Client {
    pub fn start(post: Sender<Event>) -> io::Result<Client> {
        let (sender, outputs) = crossbeam_channel::unbounded();
        std::thread::Builder::new().spawn(move || {
            for output in outputs {
                if matches!(&output, Output::Packet(packet) if write(packet).is_err()) {
                    return drop(post.send(Event::ClientGone));
                }
            }
        })?;
        Ok(Client(sender))
    }

    pub fn send(&self, packet: Packet) {
        let _ = self.0.send(Output::Packet(packet));
    }

    pub fn fail(&self, id: Option<&RequestId>, why: Failure) {
        self.send(failure(id, why));
    }

    pub fn notify<N: Notification>(&self, params: N::Params) {
        let message = json!({ "jsonrpc": "2.0", "method": N::METHOD, "params": params });
        self.send(Packet::of(&message));
    }

    /// Its response is not waited for.
    pub fn request<R: Request>(&self, id: &str, params: R::Params) {
        let message = json!({ "jsonrpc": "2.0", "id": id, "method": R::METHOD, "params": params });
        self.send(Packet::of(&message));
    }

    /// Puts a line before the user.
    pub fn show(&self, kind: MessageType, message: &str) {
        let message = visible(message.as_bytes());
        self.notify::<ShowMessageNotification>(ShowMessageParams { kind, message });
    }

    /// Puts a line into the editor's log.
    pub fn log(&self, kind: MessageType, message: &str) {
        let message = visible(message.as_bytes());
        self.notify::<LogMessageNotification>(LogMessageParams { kind, message });
    }

    /// Waits a moment for all that has been sent to be written.
    pub fn flush(&self) {
        let (flushed, is_flushed) = crossbeam_channel::bounded(0);
        let _ = self.0.send(Output::Flushed(flushed));
        let _ = is_flushed.recv_timeout(LAST_WRITE);
    }
}
