//! The thread that makes the text index once the symbols are there. No saved file waits for it.

use crossbeam_channel::Sender;

use super::Indexed;
use crate::platform::{self, Urgency};

pub(super) struct TextIndexer(Sender<Indexed>);

impl TextIndexer {
    pub fn start() -> TextIndexer {
        let (sender, inbox) = crossbeam_channel::unbounded::<Indexed>();
        std::thread::spawn(move || {
            while let Ok(first) = platform::rest(&inbox) {
                let newest = inbox.try_iter().last().unwrap_or(first);
                newest
                    .snapshot
                    .index_text(&newest.checkout, Urgency::Background);
            }
        });
        TextIndexer(sender)
    }

    pub fn catch_up_with(&self, indexed: Indexed) {
        let _ = self.0.send(indexed);
    }
}
