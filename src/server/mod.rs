//! The language server: the protocol in, the engine's answers out. It holds no logic about code.
//!
//! One thread takes the messages in their order, and never waits for an answer. Each request is
//! answered on a thread of its own, from the documents as they were when it came.

mod client;
mod documents;
mod folders;
mod handshake;
mod inbox;
mod notifications;
mod pending;
mod positions;
mod progress;
mod requests;
mod uris;
mod workbench;

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use client::{Client, Failure};
use crossbeam_channel::{Receiver, Sender};
use handshake::Agreement;
use inbox::Event;
use lsp_server::{ErrorCode, Message, Request, RequestId};
use lsp_types::{LspRequestMethod, MessageType};
use pending::Pending;
use progress::Reporter;
use requests::Context;
use workbench::Workbench;

use crate::engine::Selection;
use crate::platform;

/// How long `shutdown` waits for the requests that came before it.
const LAST_ANSWERS: Duration = Duration::from_secs(2);

/// What the command line and the user's settings say.
pub struct Launch {
    /// A folder that is served whichever the client names.
    pub root: Option<PathBuf>,
    /// The folder that is served if nobody names one.
    pub fallback: PathBuf,
    pub selection: Selection,
    pub all_caches: PathBuf,
    pub prefer: Option<String>,
    pub refresh: bool,
    /// A home folder or `/` may be indexed.
    pub has_consent: bool,
    pub client_process: Option<i32>,
    /// What is wrong with the user's settings.
    pub mistake: Option<String>,
}

pub enum Ending {
    /// The client asked for `shutdown` first.
    Orderly,
    Abrupt,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    launch: Launch,
    stage: Stage,
    agreement: Agreement,
    client: Client,
    workbench: Arc<Workbench>,
    pending: Pending,
    reporter: Reporter,
    events: Receiver<Event>,
    /// The other end of `events`, for the threads that the server starts.
    post: Sender<Event>,
    /// The events that came while `shutdown` waited.
    put_off: VecDeque<Event>,
}

/// Serves standard input and output until the client says to exit, or is gone.
pub fn run(launch: Launch) -> Result<Ending> {
    let (post, events) = crossbeam_channel::unbounded();
    let client = Client::start(post.clone())?;
    inbox::read_messages(post.clone())?;
    inbox::watch_process(launch.client_process, post.clone());

    let mut server = Server {
        launch,
        stage: Stage::Starting,
        agreement: Agreement::default(),
        workbench: Arc::default(),
        pending: Pending::new(client.clone(), post.clone()),
        reporter: Reporter::new(client.clone()),
        client,
        events,
        post,
        put_off: VecDeque::new(),
    };
    server.serve();
    server.client.flush();

    let stage = server.stage;
    // The process is about to end, which frees the engines sooner than dropping them would.
    std::mem::forget(server);
    Ok(match stage {
        Stage::ShutDown => Ending::Orderly,
        Stage::Starting | Stage::Serving => Ending::Abrupt,
    })
}

impl Server {
    fn serve(&mut self) {
        while let Some(event) = self.next_event() {
            let is_last = match &event {
                Event::Message(Message::Notification(notice)) => notice.method == "exit",
                other => matches!(other, Event::ClientGone),
            };
            if is_last {
                return;
            }

            // A panic can have left a document half changed.
            if catch_unwind(AssertUnwindSafe(|| self.take(event))).is_err() {
                self.workbench().doubt_documents();
            }
        }
    }

    fn take(&mut self, event: Event) {
        match event {
            Event::Message(Message::Request(request)) => self.take_request(request),
            Event::Message(Message::Notification(notice)) => self.take_notification(notice),
            Event::Unreadable(why) => {
                self.workbench().doubt_documents();
                self.client
                    .fail(None, Failure::new(ErrorCode::ParseError, why));
            }
            Event::Index(news) => self.reporter.hear(news),
            Event::Answered(serial, response) => self.pending.finish(serial, response),
            // Nothing that the server asks has an answer that it needs.
            Event::Message(Message::Response(_)) | Event::ClientGone => {}
        }
    }

    /// The requests that are running keep the one that they started with.
    fn workbench(&mut self) -> &mut Workbench {
        Arc::make_mut(&mut self.workbench)
    }

    fn next_event(&mut self) -> Option<Event> {
        let put_off = self.put_off.pop_front();
        let tidy = || {
            let folders = self.workbench.folders.iter();
            folders
                .filter(|_| !self.pending.has_unanswered())
                .for_each(|folder| folder.desk.rest());
        };
        put_off.or_else(|| platform::rest_after(&self.events, tidy).ok())
    }

    fn take_request(&mut self, request: Request) {
        let id = request.id.clone();
        let refusal = match (self.stage, request.method.as_str().into()) {
            (Stage::Starting, LspRequestMethod::Initialize) => return self.initialise(&request),
            (Stage::Starting, _) => {
                Failure::new(ErrorCode::ServerNotInitialized, "initialize comes first")
            }
            (Stage::Serving, LspRequestMethod::Initialize) => {
                Failure::new(ErrorCode::InvalidRequest, "the server is running already")
            }
            (Stage::Serving, LspRequestMethod::Shutdown) => return self.shut_down(&id),
            (Stage::Serving, method) => match requests::handler_of(method) {
                Some(handler) => return self.start(handler, request),
                None => Failure::new(ErrorCode::MethodNotFound, format!("xrtui has no {method}")),
            },
            (Stage::ShutDown, _) => {
                Failure::new(ErrorCode::InvalidRequest, "the server has been shut down")
            }
        };
        self.client.fail(Some(&id), refusal);
    }

    fn initialise(&mut self, request: &Request) {
        let offer = handshake::Offer(&request.params);
        self.agreement = offer.agreement();
        self.reporter.has_progress = self.agreement.has_progress;
        self.stage = Stage::Serving;

        inbox::watch_process(offer.process(), self.post.clone());
        self.client
            .send(client::success(&request.id, &self.agreement.result()));

        if let Some(mistake) = &self.launch.mistake {
            let message = format!("{mistake}; using the defaults");
            self.client.show(MessageType::Warning, &message);
        }

        let mut folders: Vec<PathBuf> = self.launch.root.iter().cloned().collect();
        folders.extend(offer.folders());
        if folders.is_empty() {
            folders.push(self.launch.fallback.clone());
        }
        folders
            .into_iter()
            .for_each(|folder| self.add_folder(folder));
    }

    fn start(&mut self, handler: requests::Handler, request: Request) {
        if handler.asker == requests::Asker::User {
            self.retry_folders();
        }

        let (client, agreement) = (self.client.clone(), self.agreement);
        let workbench = self.workbench.clone();
        self.pending
            .add(request.id.clone(), handler.pace, move |cancel| {
                let context = Context {
                    client,
                    agreement,
                    workbench,
                    cancel,
                    asker: handler.asker,
                };
                handler.respond(&context, request)
            });
    }

    fn shut_down(&mut self, id: &RequestId) {
        self.stage = Stage::ShutDown;

        let deadline = Instant::now() + LAST_ANSWERS;
        while self.pending.has_unanswered()
            && let Ok(event) = self.events.recv_deadline(deadline)
        {
            match event {
                Event::Answered(serial, response) => self.pending.finish(serial, response),
                other => self.put_off.push_back(other),
            }
        }

        self.pending.cancel(|_| true);
        self.client.send(client::success(id, &()));
    }
}
