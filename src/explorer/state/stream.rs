//! The upper lists whose rows come in order and are never outranked: a change, a history and a
//! trace. Nothing here asks for them.

use std::sync::Arc;

use super::cursor::Direction;
use super::{Choice, Choices, Completeness, Offer};
use crate::display::past;
use crate::engine::{
    Blamed, Change, ChangeName, Note, Part, Progress, Summary, contains_smart_case,
};

#[derive(Clone, Default)]
pub struct Stream {
    /// What a change's name has turned out to mean.
    pub change: Option<Arc<Change>>,
    /// The line whose commit this is. Its definition comes first, under the message.
    pub opened_from: Option<Blamed>,
    /// While a list is made again, its new rows gather here, so that nothing moves on the way.
    incoming: Option<Vec<Choice>>,
    pub progress: Progress,
    /// Why it ended early, or has no rows.
    pub failure: Option<String>,
    pub is_stopped: bool,
}

impl Choices {
    pub fn is_stream(&self) -> bool {
        matches!(
            self.offer,
            Offer::Change(_) | Offer::History(_) | Offer::Trace(..)
        )
    }

    pub fn is_change(&self) -> bool {
        matches!(self.offer, Offer::Change(_))
    }

    /// Whether no text in the prompt could bring it back.
    pub fn is_apart_from_prompt(&self) -> bool {
        self.is_stream() && !matches!(self.offer, Offer::Change(ChangeName::Typed(_)))
    }

    /// Whether asking again is no use: nothing on the disk can change it, or the user has stopped it.
    pub fn is_fixed(&self) -> bool {
        let is_of_commits = self.stream.change.as_ref().is_some_and(|change| {
            let vantage = &change.vantage;
            vantage.revision.is_fixed() && vantage.base.iter().all(|base| base.is_fixed())
        });
        is_of_commits || self.stream.is_stopped || matches!(self.offer, Offer::History(_))
    }

    pub fn is_streaming(&self) -> bool {
        self.is_stream() && !self.is_complete && self.stream.incoming.is_none()
    }

    /// Notes that its request has been sent.
    pub fn begin_stream(&mut self) {
        self.stream.incoming = self.is_current.then(Vec::new);
        self.stream.is_stopped = false;
        self.is_complete = false;
    }

    pub fn receive_change(&mut self, change: Change) {
        let message = past::headline(&change)
            .map(|headline| Choice::Message(headline, past::description(&change).into()));
        self.stream.change = Some(change.into());
        self.append(message);
    }

    pub fn receive_parts(&mut self, parts: Vec<Part>) {
        for part in parts {
            let has_line = |line: &Blamed| part.has_line(&line.path, line.line);
            let comes_first = self.stream.opened_from.as_ref().is_some_and(has_line);
            self.append([Choice::Part(part.into())]);

            // Once the reader has left the message, no row moves.
            if comes_first && self.cursor.row == 0 && self.stream.incoming.is_none() {
                self.items[1..].rotate_right(usize::from(self.total > 1));
            }
        }
    }

    pub fn append(&mut self, more: impl IntoIterator<Item = Choice>) {
        match &mut self.stream.incoming {
            Some(incoming) => incoming.extend(more),
            None => self.items.extend(more),
        }
        self.total = self.items.len();
        self.is_current |= self.total > 0;
    }

    pub fn end_stream(&mut self, summary: Summary) {
        if let Some(items) = self.stream.incoming.take() {
            self.is_held = true;
            let total = items.len();
            self.fill(items, total, Completeness::Complete);
        }

        self.is_complete = true;
        self.is_current = true;
        self.gaps = summary.gaps;
        self.stream.failure = match summary.note {
            Some(Note::Failed(why)) => Some(why),
            _ => None,
        };
    }

    pub fn stop_stream(&mut self) {
        self.end_stream(Summary::default());
        self.stream.is_stopped = true;
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.items.iter().filter_map(Choice::part)
    }

    /// The nearest row with a text in it. It looks at `from` first, and goes round the ends.
    pub fn row_with(&self, text: &str, from: usize, direction: Direction) -> Option<usize> {
        let has = |shown: &[u8]| contains_smart_case(shown, text);
        let shows = |choice: &Choice| match choice {
            Choice::Part(part) => {
                has(&part.path) || has(part.name().unwrap_or_default().as_bytes())
            }
            Choice::Step(step) => has(past::commit(&step.commit).as_bytes()),
            Choice::Frame(located) => has(located.frame.text.as_bytes()),
            _ => false,
        };

        let count = self.items.len();
        (0..count)
            .map(|distance| direction.round(from, distance, count))
            .find(|&row| shows(&self.items[row]))
    }

    /// The first row of a change's next or previous file.
    pub fn row_of_next_file(&self, direction: Direction) -> Option<usize> {
        let path = |row: usize| self.items[row].part().map(|part| &part.path);
        let mut firsts =
            (0..self.items.len()).filter(|&row| row == 0 || path(row) != path(row - 1));
        match direction {
            Direction::Forward => firsts.find(|&row| row > self.cursor.row),
            Direction::Backward => firsts.rfind(|&row| row < self.cursor.row),
        }
    }
}
