//! All that the explorer knows. Nothing here draws or does I/O.

mod choices;
mod counts;
mod cursor;
mod effect;
mod facts;
mod folds;
mod functions;
mod gaps;
mod help;
mod matches;
mod node;
mod outline;
mod overlay;
mod pages;
mod preview;
mod rows;
mod seeking;
mod selection;
mod spot;
mod stage;
mod start;
mod stored;
mod stream;
mod tree;
mod view;
mod viewport;
mod windows;

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::path::Path;
use std::sync::Arc;

pub use choices::{Choice, Choices, Completeness, Offer};
pub use counts::FolderCount;
pub use cursor::{Cursor, Direction};
pub use effect::Effect;
pub use facts::{Fact, Facts};
pub use folds::Folds;
pub use gaps::gap_sentence;
pub use matches::{Explaining, HitIndex, MOST_CONTEXT, Matches, Sifting, Space};
pub use node::{Branch, Node, Root};
pub use outline::depth_of;
pub use overlay::{Overlay, Pick, Purpose};
pub use pages::{Page, page};
pub use preview::{DocumentKey, Preview};
use ratatui::layout::Rect;
pub use rows::Row;
pub use seeking::Among;
pub use selection::Anchor;
pub use spot::Spot;
pub use stage::Stage;
pub use start::{Entry, Opening, Overview};
pub use stored::{Lower, Sitting, StoredView, Upper};
pub use tree::Tree;
pub use view::{Finds, Focus, Listed, Results, View};
pub use viewport::{Strip, Viewport};
pub use windows::{Aside, Window};

use super::key::Key;
use super::keymap::Keymap;
use super::theme::Theme;
use crate::display::markdown::Notes;
use crate::engine::{
    ChangeName, Frame, Freshness, Gap, Order, Place, Provenance, Revision, Ticket, Vantage, Warning,
};
use crate::user::{Memory, Settings, StoredPlace};

/// What the command line asks of the explorer.
pub struct Launch {
    pub start: Start,
    pub revision: Revision,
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
    Change(ChangeName),
    /// The frames, and the text that they were read from.
    Trace(Arc<[Frame]>, Arc<str>),
}

/// A message that stays until the next key.
pub struct Notice {
    pub text: String,
    pub is_warning: bool,
    /// What the answer that it tells of left out.
    pub gaps: Vec<Gap>,
}

/// What the indexer last said.
#[derive(Clone)]
pub struct IndexState {
    pub files: usize,
    /// The files of the build that are in force.
    pub build_files: Vec<bstr::BString>,
    pub freshness: Freshness,
    pub warning: Option<Warning>,
    /// Counts its changes. Whatever was asked at an earlier count is asked again.
    pub generation: u64,
}

/// A question whose answer decides where to go next. Keys wait for it.
pub struct Jump {
    pub ticket: Ticket,
    pub awaits: Awaited,
}

/// What a jump waits for.
pub enum Awaited {
    /// The lines that define a name or its type, which gather in `matches`.
    Definitions {
        matches: Box<Matches>,
        if_there: AtDefinition,
    },
    /// A place, a revision or a commit to show, or an address to copy.
    Place,
    /// What the macro call at a spot becomes after so many levels.
    Expansion { spot: Box<Spot>, levels: usize },
    /// The web addresses of some notes' lines.
    Links(Box<Notes>, Destination),
}

pub enum Destination {
    Clipboard,
    /// As the user typed it.
    File(String),
}

/// What a jump does when the name that it starts from is a definition itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AtDefinition {
    /// It goes to the definition, as from any other place.
    Jump,
    /// It opens the symbol's page, so that one key leads from a use to a definition and back.
    OpenPage,
}

pub struct State {
    pub view: View,
    pub back: Vec<View>,
    pub forward: Vec<View>,
    /// The other window, while a place is pinned.
    pub aside: Option<Aside>,
    pub overlay: Option<Overlay>,
    pub notice: Option<Notice>,
    pub jump: Option<Jump>,
    /// Keys that were pressed before the answer that they act on had come.
    pub early_keys: VecDeque<Key>,
    /// The line of input has changed, and the lists do not know yet.
    pub has_unread_typing: bool,

    pub index: IndexState,
    pub overview: Overview,
    pub checkout_name: String,
    pub area: Rect,

    // What the user has chosen for all views.
    pub is_zoomed: bool,
    pub wraps: bool,
    pub has_mouse: bool,
    pub prints: bool,
    pub sifting: Sifting,
    pub order: Order,
    pub prefer: Option<String>,
    /// Its last view stays that of the explorer before this one.
    pub memory: Memory,
    /// What was last handed over to be resumed.
    pub saved: Option<Sitting>,
    pub removed_bookmark: Option<StoredPlace>,
    /// Where Markdown was last saved.
    pub notes_file: String,
    /// The fingerprints of the parts of changes that the user has read.
    pub ticks: HashSet<u64>,
    pub settings: Settings,
    pub keymap: Keymap,
    pub theme: Theme,

    /// What the update under way has called for so far.
    pub effects: Vec<Effect>,
    pub last_ticket: Ticket,
}

impl State {
    /// `mistake` is what was wrong with the file of settings.
    pub fn new(
        root: &Path,
        settings: Settings,
        mistake: Option<String>,
        memory: anyhow::Result<Memory>,
        launch: &Launch,
    ) -> State {
        let mut mistakes = Vec::from_iter(mistake);
        let keymap = Keymap::new(&settings, &mut mistakes);
        let theme = Theme::new(&settings, &mut mistakes);
        let notice = opening_warning(&mistakes, memory.as_ref().err());

        let memory = memory.unwrap_or_default();
        let prefer = [&launch.prefer, &memory.prefer, &settings.prefer]
            .into_iter()
            .find_map(Option::clone);
        let folder = root.file_name().unwrap_or(root.as_os_str());

        State {
            view: View {
                home: Vantage::at(launch.revision.clone()),
                ..View::default()
            },
            back: Vec::new(),
            forward: Vec::new(),
            aside: None,
            overlay: None,
            notice,
            jump: None,
            early_keys: VecDeque::new(),
            has_unread_typing: false,
            index: IndexState {
                files: 0,
                build_files: Vec::new(),
                freshness: Freshness::Checking,
                warning: None,
                generation: 0,
            },
            overview: Overview::default(),
            checkout_name: folder.to_string_lossy().into_owned(),
            area: Rect::default(),
            is_zoomed: false,
            wraps: false,
            has_mouse: launch.mouse || settings.mouse,
            prints: launch.prints,
            sifting: Sifting {
                hidden: Provenance::empty(),
                context: 0,
            },
            order: Order::default(),
            prefer,
            ticks: memory.ticks().collect(),
            memory,
            saved: None,
            removed_bookmark: None,
            notes_file: format!("~/{}-notes.md", folder.display()),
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
            gaps: Vec::new(),
        });
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice {
            text: text.into(),
            is_warning: false,
            gaps: Vec::new(),
        });
    }

    /// Whether the index does not cover the checkout yet.
    pub fn is_partial(&self) -> bool {
        match self.index.freshness {
            Freshness::Indexing(_) => true,
            Freshness::Checking => self.index.files == 0,
            Freshness::Fresh => false,
        }
    }
}

/// There is room for one warning: the first mistake in the settings, or else why there is no
/// history.
fn opening_warning(mistakes: &[String], history: Option<&anyhow::Error>) -> Option<Notice> {
    let text = match mistakes.first() {
        Some(mistake) => format!("{mistake}; using the default"),
        None => format!("{:#}", history?),
    };
    Some(Notice {
        text,
        is_warning: true,
        gaps: Vec::new(),
    })
}

/// Takes an item out of a set that has it, and puts it into one that has not.
pub fn toggle<T: Ord>(set: &mut BTreeSet<T>, item: T) {
    if !set.remove(&item) {
        set.insert(item);
    }
}
