//! Tells the client how each folder's index is coming on, and what is wrong with it.

use std::path::{Path, PathBuf};

use hashbrown::HashMap;
use lsp_types::{
    MessageType, ProgressNotification, ProgressParams, ProgressToken, WorkDoneProgressBegin,
    WorkDoneProgressCreateParams, WorkDoneProgressCreateRequest, WorkDoneProgressEnd,
    WorkDoneProgressReport,
};
use serde::Serialize;

use super::client::Client;
use crate::display::{grouped, visible};
use crate::engine::{Freshness, Progress, Warning};
use crate::platform;

/// From a folder's indexer.
pub struct FolderNews {
    pub folder: PathBuf,
    pub freshness: Freshness,
    pub warning: Option<Warning>,
}

pub struct Reporter {
    client: Client,
    /// The client shows progress.
    pub has_progress: bool,
    told: HashMap<PathBuf, Told>,
    /// How many tokens have been used, since each serves once.
    tokens: u64,
}

/// What the client knows of a folder.
#[derive(Default)]
struct Told {
    /// That of the progress which it is showing.
    token: Option<ProgressToken>,
    warning: Option<Warning>,
}

impl Reporter {
    pub fn new(client: Client) -> Reporter {
        Reporter {
            client,
            has_progress: false,
            told: HashMap::new(),
            tokens: 0,
        }
    }

    pub fn follow(&mut self, folder: &Path) {
        self.told.entry(folder.to_owned()).or_default();
    }

    /// Its indexer may have more news before it stops, which is then not passed on.
    pub fn forget(&mut self, folder: &Path) {
        if let Some(token) = self.told.remove(folder).and_then(|told| told.token) {
            self.send(token, WorkDoneProgressEnd::default());
        }
    }

    pub fn hear(&mut self, news: FolderNews) {
        let Some(told) = self.told.remove(&news.folder) else {
            return;
        };

        if let Some(warning) = news
            .warning
            .as_ref()
            .filter(|_| news.warning != told.warning)
        {
            let state = warning.state.map(|state| format!("; {state}"));
            let message = warning.cause.clone() + &state.unwrap_or_default();
            self.client.show(MessageType::Warning, &message);
        }

        let token = self
            .has_progress
            .then(|| self.advance(told.token, &news))
            .flatten();
        let warning = news.warning;
        self.told.insert(news.folder, Told { token, warning });
    }

    /// Begins, moves on or ends a folder's progress, and returns its token while it lasts.
    fn advance(
        &mut self,
        token: Option<ProgressToken>,
        news: &FolderNews,
    ) -> Option<ProgressToken> {
        if news.freshness == Freshness::Fresh {
            self.send(token?, WorkDoneProgressEnd::default());
            return None;
        }

        let token = token.unwrap_or_else(|| self.begin(&news.folder));
        if let Freshness::Indexing(Progress { done, total }) = news.freshness {
            let report = WorkDoneProgressReport {
                cancellable: None,
                message: Some(format!("{} of {} files", grouped(done), grouped(total))),
                percentage: Some((100 * done / total.max(1)) as u32),
            };
            self.send(token.clone(), report);
        }
        Some(token)
    }

    fn begin(&mut self, folder: &Path) -> ProgressToken {
        self.tokens += 1;
        let id = format!("xrtui/index/{}", self.tokens);
        let token = ProgressToken::String(id.clone());

        let create = WorkDoneProgressCreateParams::new(token.clone());
        self.client
            .request::<WorkDoneProgressCreateRequest>(&id, create);

        let name = platform::bytes_of(folder.file_name().unwrap_or_default());
        let begin = WorkDoneProgressBegin {
            title: format!("Indexing {}", visible(name)),
            cancellable: Some(false),
            message: None,
            percentage: Some(0),
        };
        self.send(token.clone(), begin);
        token
    }

    fn send(&self, token: ProgressToken, value: impl Serialize) {
        let value = serde_json::to_value(value).unwrap_or_default();
        self.client
            .notify::<ProgressNotification>(ProgressParams { token, value });
    }
}
