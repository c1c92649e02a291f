//! What the prompt's text means, and what typing it does.

use tui_input::InputRequest;

use crate::engine::{
    Bare, FIELDS, Place, Query, Question, has_search_term, is_source_name, place_of_frame,
};
use crate::explorer::keymap::{Command, Key};
use crate::explorer::state::{
    Choices, Focus, Matches, Offer, Overlay, Results, Spot, Start, State, View,
};
use crate::user::Change;

/// How many files, and hits in each, come with their meanings. The rest get theirs when they are scrolled to.
const EXPLAINED_AT_ONCE: (usize, usize) = (24, 10);
/// A paste is cut here, which is just past the longest query.
const LONGEST_PASTE: usize = 5000;

enum Reading {
    Offer(Offer),
    Search(String, Query),
    Wrong(String),
}

fn has_field(text: &str) -> bool {
    let is_field = |word: &str| {
        word.trim_start_matches(['(', '-'])
            .split_once(':')
            .is_some_and(|(name, value)| {
                !value.is_empty() && FIELDS.iter().any(|&(field, _)| field == name)
            })
    };
    text.split_whitespace().any(is_field)
}

/// Whether it reads as a line of a log, and not as a query.
fn is_sentence(text: &str, words: usize) -> bool {
    text.split_whitespace().count() >= words
        && !has_field(text)
        && !text.starts_with(['"', '/', '('])
        && !text.contains(" OR ")
        && !text.ends_with(':')
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn as_message(text: &str) -> String {
    format!("message:{}", quoted(text))
}

fn pasted_place(text: &str) -> Option<Place> {
    let place = |word: &str| {
        Place::parse(word.trim_matches(['(', ')', ',', '"', '\'']).as_bytes()).filter(|place| {
            place.path.iter().any(|byte| b"./".contains(byte))
                && place.path.last().is_some_and(u8::is_ascii_alphabetic)
        })
    };
    Some(text)
        .filter(|text| {
            !(has_field(text)
                || text.starts_with('"')
                || text.starts_with('/') && text.ends_with('/'))
        })?
        .split_whitespace()
        .find_map(place)
}

/// `fs/ext4/acl`, or `acl.h`.
fn is_path(text: &str) -> bool {
    !text.contains([' ', ':', '"', '(', '*'])
        && !text.starts_with(['/', '-'])
        && !text.contains("operator/")
        && (text.contains('/') || text.contains('.') && is_source_name(text))
}

/// `./a.c`, `/src/a.c`, or a diff's `b/a.c`: a whole path, with a start that the checkout's paths lack.
fn pasted_file(text: &str) -> Option<Place> {
    let has_lead = ["/", "./", "../", "a/", "b/"]
        .iter()
        .any(|lead| text.starts_with(lead));
    let is_file = text
        .rsplit('/')
        .next()
        .is_some_and(|name| name.contains('.') && is_source_name(name));
    (has_lead && is_file && !text.contains([' ', ':', '"'])).then(|| Place {
        path: text.into(),
        line: 1,
        column: 0,
    })
}

fn search(text: String) -> Reading {
    Query::parse(&text, Bare::Text).map_or_else(
        |error| Reading::Wrong(error.0),
        |query| Reading::Search(text, query),
    )
}

fn symbols(text: &str) -> Reading {
    Query::parse(text, Bare::Symbol).map_or_else(
        |error| Reading::Wrong(error.0),
        |query| Reading::Offer(Offer::Symbols(query)),
    )
}

fn read(text: &str) -> Reading {
    match (
        pasted_place(text).or_else(|| pasted_file(text)),
        place_of_frame(text).filter(|_| !has_field(text)),
    ) {
        _ if text.is_empty() => Reading::Offer(Offer::Start),
        (Some(place), _) => Reading::Offer(Offer::Located(place)),
        (_, Some(function)) => symbols(function),
        _ if is_path(text) => Reading::Offer(Offer::Files(text.to_owned())),
        _ if is_sentence(text, 4) => search(as_message(text)),
        _ if has_search_term(text) => search(text.to_owned()),
        _ => symbols(text),
    }
}

impl State {
    pub(super) fn start(&mut self, start: Start) {
        let (prompt, spot) = match start {
            Start::Query(query) => (query, None),
            Start::Place(place) => (String::new(), Some(Spot::at(place))),
            Start::Resume => self
                .memory
                .last_view
                .as_ref()
                .map(|view| {
                    (
                        view.prompt.clone(),
                        view.place.as_ref().map(Spot::of_stored),
                    )
                })
                .unwrap_or_default(),
        };
        self.set_prompt(&prompt);
        if let Some(spot) = spot {
            self.view.choices.take_if(|_| prompt.is_empty());
            self.view.preview.show(spot);
            self.view.focus = Focus::Preview;
        }
    }

    pub(super) fn set_prompt(&mut self, text: &str) {
        self.view.prompt = text.into();
        self.read_prompt();
    }

    /// Leaves this view for a new one with the prompt in focus. The cursor goes `from_end` characters before the end.
    pub(super) fn new_prompt(&mut self, text: &str, from_end: usize, finds_files: bool) {
        let view = View {
            finds_files,
            preview: self.view.preview.clone(),
            ..View::default()
        };
        self.go(view);
        self.set_prompt(text);
        self.view.problem = None;
        (0..from_end).for_each(|_| _ = self.view.prompt.handle(InputRequest::GoToPrevChar));
    }

    pub(super) fn type_in_prompt(&mut self, key: Key) {
        if key.is_question_mark() && self.view.prompt.value().is_empty() {
            return self.run(Command::Help);
        }
        if key
            .edit()
            .and_then(|edit| self.view.prompt.handle(edit))
            .is_some_and(|change| change.value)
        {
            self.read_prompt();
        }
    }

    /// A paste is text wherever the focus is, and never commands.
    pub(super) fn paste(&mut self, pasted: &str) {
        let text: String = pasted
            .trim()
            .chars()
            .take(LONGEST_PASTE)
            .map(|letter| if letter.is_control() { ' ' } else { letter })
            .collect();
        let insert = |input: &mut tui_input::Input, text: &str| {
            let (before, after): (String, String) = (
                input.value().chars().take(input.cursor()).collect(),
                input.value().chars().skip(input.cursor()).collect(),
            );
            *input = tui_input::Input::new([&*before, text, &after].concat())
                .with_cursor(input.cursor() + text.chars().count());
        };
        if let Some(Overlay::Input { input, .. }) = &mut self.overlay {
            insert(input, &text);
            return self.overlay_changed();
        }
        self.overlay = None;
        if self.view.focus != Focus::Prompt {
            self.new_prompt("", 0, false);
        }
        let is_in_quotes = self
            .view
            .prompt
            .value()
            .chars()
            .take(self.view.prompt.cursor())
            .filter(|&letter| letter == '"')
            .count()
            % 2
            == 1;
        let is_log_line = self.view.prompt.value().is_empty()
            && !self.view.finds_files
            && is_sentence(&text, 3)
            && pasted_place(&text).is_none()
            && place_of_frame(&text).is_none();
        let text = match quoted(&text) {
            quoted if is_in_quotes => quoted[1..quoted.len() - 1].to_owned(),
            _ if is_log_line => as_message(&text),
            _ => text,
        };
        insert(&mut self.view.prompt, &text);
        self.read_prompt();
    }

    fn read_prompt(&mut self) {
        let text = self.view.prompt.value().trim();
        let reading = if self.view.finds_files {
            Reading::Offer(Offer::Files(text.to_owned()))
        } else {
            read(text)
        };
        self.apply(reading);
    }

    /// A pasted place whose file is not here may still be a message that the checkout printed.
    pub(super) fn try_as_message(&mut self) -> bool {
        let text = self.view.prompt.value().trim().to_owned();
        is_sentence(&text, 3)
            .then(|| self.apply(search(as_message(&text))))
            .is_some()
    }

    /// What looks like a path and fits no file may be a symbol, such as a Make target.
    pub(super) fn try_as_symbol(&mut self) {
        self.apply(symbols(self.view.prompt.value().trim()));
    }

    fn apply(&mut self, reading: Reading) {
        self.view.problem = None;
        match reading {
            Reading::Wrong(problem) => self.view.problem = Some(problem),
            Reading::Offer(Offer::Start) => {
                (self.view.choices, self.view.results) =
                    (Some(Choices::at_start(&self.memory)), Results::None);
                (self.view.preview, self.view.followed) = Default::default();
                self.cancel();
            }
            Reading::Offer(offer) => {
                let shown = self.view.choices.take().filter(|old| {
                    std::mem::discriminant(&old.offer) == std::mem::discriminant(&offer)
                });
                if shown.is_none() {
                    self.view.results = Results::None;
                }
                self.view.choices = Some(Choices::new(
                    offer,
                    shown.map(|old| old.items).unwrap_or_default(),
                ));
                self.interrupt_results();
            }
            Reading::Search(text, query) => {
                let matches = self.search(text, query);
                self.view.choices = None;
                self.replace_matches(matches);
            }
        }
    }

    pub(super) fn search(&self, text: String, query: Query) -> Matches {
        let near = self
            .back
            .last()
            .and_then(|view| view.preview.shown())
            .map(|document| document.path().to_owned())
            .unwrap_or_default();
        Matches::new(
            text,
            Question::Search {
                query,
                order: self.order,
                near,
                explained: EXPLAINED_AT_ONCE,
            },
        )
    }

    pub(super) fn replace_matches(&mut self, matches: Matches) {
        self.view.results =
            Results::Matches(Box::new(match std::mem::take(&mut self.view.results) {
                Results::Matches(old) => matches.replacing(*old),
                _ => matches,
            }));
    }

    /// Frees the cores for the symbols. The search starts again if it is still wanted.
    fn interrupt_results(&mut self) {
        if let Some(matches) = self
            .view
            .matches_mut()
            .filter(|matches| !matches.stage().is_at_rest())
        {
            matches.supersede();
            self.cancel();
        }
    }

    pub(super) fn remember_query(&mut self) {
        let query = self.view.prompt.value().trim();
        if !query.is_empty()
            && self.view.problem.is_none()
            && !self.view.finds_files
            && self.memory.queries.first().is_none_or(|last| last != query)
        {
            self.remember(Change::Query(query.to_owned()));
        }
    }
}
