//! All that the explorer knows. Nothing here draws or does I/O.

mod choices;
mod cursor;
mod effect;
mod matches;
mod overlay;
mod pages;
mod preview;
mod rows;
mod stage;
mod tree;

use std::collections::VecDeque;
use std::path::Path;

use ratatui::layout::Rect;
use tui_input::Input;

pub use choices::{Choice, Choices, Offer};
pub use effect::Effect;
pub use matches::{Anchor, Matches, Sifting};
pub use overlay::{Overlay, Purpose};
pub use pages::page;
pub use preview::{Preview, Spot};
pub use rows::Row;
pub use stage::Stage;
pub use tree::{Branch, Tree};

use super::keymap::{Context, Key, Keymap};
use super::theme::Theme;
use crate::engine::{Freshness, Order, Place, Provenance, Symbol, Ticket, Warning};
use crate::user::{self, Memory, Settings};

pub struct Launch {
    pub start: Start,
    pub refresh: bool,
    /// The choice is handed back, and no editor opens.
    pub prints: bool,
    pub mouse: bool,
    pub prefer: Option<String>,
}

/// What the explorer opens on.
#[derive(Clone)]
pub enum Start {
    Query(String),
    Place(Place),
    Resume,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Focus {
    #[default]
    Prompt,
    Choices,
    Results,
    Preview,
}

#[derive(Clone, Default)]
pub enum Results {
    #[default]
    None,
    Matches(Box<Matches>),
    Tree(Box<Tree>),
}

/// One screen's worth of state. Back and forward restore it whole.
#[derive(Clone, Default)]
pub struct View {
    pub prompt: Input,
    /// The prompt finds files, and not symbols or lines.
    pub finds_files: bool,
    /// What is wrong with the half-typed query.
    pub problem: Option<String>,
    pub focus: Focus,
    /// The upper list: symbols, files, or places.
    pub choices: Option<Choices>,
    pub results: Results,
    /// The symbol that the results are about, and the row of the upper list that it was on.
    pub listed: Option<(Symbol, usize)>,
    pub preview: Preview,
    /// The selection that the preview last went to.
    pub followed: Option<Spot>,
}

pub struct Notice {
    pub text: String,
    pub is_warning: bool,
}

#[derive(Clone)]
pub struct IndexState {
    pub files: usize,
    pub freshness: Freshness,
    pub warning: Option<Warning>,
    /// Counts its changes. Whatever was asked at an earlier count is asked again.
    pub generation: u64,
}

/// A question whose answer decides where to go next.
pub struct Jump {
    pub ticket: Ticket,
    pub matches: Option<Matches>,
    /// If the name is a definition itself, go to its page.
    pub follows: bool,
    /// The macro call that is being expanded, and by how many levels.
    pub expansion: Option<(Spot, usize)>,
}

pub struct State {
    pub view: View,
    pub back: Vec<View>,
    pub forward: Vec<View>,
    pub overlay: Option<Overlay>,
    pub notice: Option<Notice>,
    pub jump: Option<Jump>,
    /// Keys that were pressed before the answer that they act on had come.
    pub early_keys: VecDeque<Key>,
    pub index: IndexState,
    pub checkout_name: String,
    pub area: Rect,
    pub is_zoomed: bool,
    pub has_mouse: bool,
    pub shows_blame: bool,
    pub prints: bool,
    pub sifting: Sifting,
    pub order: Order,
    pub prefer: Option<String>,
    pub memory: Memory,
    pub settings: Settings,
    pub keymap: Keymap,
    pub theme: Theme,
    pub effects: Vec<Effect>,
    pub last_ticket: Ticket,
}

impl State {
    pub fn new(
        root: &Path,
        settings: Settings,
        mistake: Option<String>,
        memory: anyhow::Result<Memory>,
        launch: &Launch,
    ) -> State {
        let mut mistakes = Vec::from_iter(mistake);
        let (keymap, theme) = (
            Keymap::new(&settings, &mut mistakes),
            Theme::new(&settings, &mut mistakes),
        );
        let warning = mistakes
            .first()
            .map(|mistake| format!("{mistake}; using the default"))
            .or_else(|| memory.as_ref().err().map(|error| format!("{error:#}")));
        let memory = memory.unwrap_or_default();
        State {
            view: View::default(),
            back: Vec::new(),
            forward: Vec::new(),
            overlay: None,
            notice: warning.map(|text| Notice {
                text,
                is_warning: true,
            }),
            jump: None,
            early_keys: VecDeque::new(),
            index: IndexState {
                files: 0,
                freshness: Freshness::Checking,
                warning: None,
                generation: 0,
            },
            checkout_name: root
                .file_name()
                .unwrap_or(root.as_os_str())
                .to_string_lossy()
                .into_owned(),
            area: Rect::default(),
            is_zoomed: false,
            has_mouse: launch.mouse || settings.mouse,
            shows_blame: false,
            prints: launch.prints,
            sifting: Sifting {
                hidden: Provenance::empty(),
                context: 0,
            },
            order: Order::default(),
            prefer: launch
                .prefer
                .clone()
                .or_else(|| memory.prefer.clone())
                .or_else(|| settings.prefer.clone()),
            memory,
            settings,
            keymap,
            theme,
            effects: Vec::new(),
            last_ticket: Ticket::default(),
        }
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice {
            text: text.into(),
            is_warning: true,
        });
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice {
            text: text.into(),
            is_warning: false,
        });
    }

    pub fn is_partial(&self) -> bool {
        matches!(self.index.freshness, Freshness::Indexing(_))
            || self.index.freshness == Freshness::Checking && self.index.files == 0
    }

    pub fn last_view(&self) -> user::View {
        let place = self
            .view
            .preview
            .spot()
            .filter(|_| self.view.focus != Focus::Prompt)
            .map(|spot| spot.stored());
        match (self.view.prompt.value(), place, &self.memory.last_view) {
            ("", None, Some(earlier)) => earlier.clone(),
            (prompt, place, _) => user::View {
                prompt: if self.view.finds_files { "" } else { prompt }.to_owned(),
                place,
            },
        }
    }
}

impl View {
    pub fn context(&self) -> Context {
        match self.focus {
            Focus::Prompt => Context::Prompt,
            Focus::Choices | Focus::Results => Context::Lists,
            Focus::Preview => Context::Preview,
        }
    }

    /// The pane that moving acts on. From the prompt, that is the list below it.
    pub fn active(&self) -> Focus {
        match self.focus {
            Focus::Prompt if self.choices.is_some() => Focus::Choices,
            Focus::Prompt => Focus::Results,
            other => other,
        }
    }

    pub fn matches(&self) -> Option<&Matches> {
        if let Results::Matches(matches) = &self.results {
            Some(matches)
        } else {
            None
        }
    }

    pub fn matches_mut(&mut self) -> Option<&mut Matches> {
        if let Results::Matches(matches) = &mut self.results {
            Some(matches)
        } else {
            None
        }
    }

    /// The place that is selected in the active pane.
    pub fn selection(&self) -> Option<Spot> {
        match (self.active(), &self.results) {
            (Focus::Preview, _) => self.preview.spot(),
            (Focus::Choices, _) => self.choices.as_ref()?.selected()?.spot(),
            (_, Results::Matches(matches)) => matches
                .selected_hit()
                .map(|(file, hit)| Spot::of_hit(&file.path, hit)),
            (_, Results::Tree(tree)) => tree.selected()?.spot.clone(),
            (_, Results::None) => None,
        }
    }
}
