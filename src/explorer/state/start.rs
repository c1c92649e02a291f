//! The first screen's list: what is remembered, uncommitted work, and the tree of folders. It asks for
//! nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use bstr::BString;

use super::preview::Asked;
use super::{Choice, Choices, Offer, Spot, State};
use crate::engine::{Folders, Revision, Uncommitted, Whereabouts, folders_above};
use crate::user::StoredPlace;

/// Queries that are suggested below the tree, with what each shows.
#[rustfmt::skip]
const EXAMPLES: [(&str, &str); 8] = [
    ("main", "a symbol, by a few letters or as A::b"),
    ("init path:src kind:function", "filter symbols by path, kind or type"),
    ("src/main", "a file; add :12 for a line"),
    ("refs:main", "every line with a name in code"),
    ("defs:main", "the lines that define it"),
    ("\"out of memory\"", "any text; or /a regular expression/"),
    ("message:\"cannot open x: error 2\"", "what printed a log line; or paste it"),
    ("HEAD~1", "a commit or a range; . is uncommitted work"),
];

/// So few bookmarks and recent places stand above the tree, that it is on show at any size.
const FEW_BOOKMARKS: usize = 3;
const FEW_RECENT: usize = 2;

/// What the first screen knows of the checkout. It outlasts the views.
#[derive(Default)]
pub struct Overview {
    /// Each is asked for by the index's generation.
    pub folders: Asked<(Revision, u64), Arc<Folders>>,
    pub uncommitted: Asked<u64, Uncommitted>,
    /// Git is still being asked, and is left to end.
    pub is_comparing: bool,
    /// Where the lines of these bookmarks are now.
    pub whereabouts: Asked<(Vec<StoredPlace>, u64), Vec<Whereabouts>>,
    /// They are being looked for.
    pub is_seeking: bool,
    pub opened: BTreeSet<BString>,
    /// The place that was last shown in the tree, which its file's row leads back to.
    pub revealed: Option<Spot>,
}

/// A file or a folder of the tree.
#[derive(Clone)]
pub struct Entry {
    pub path: BString,
    /// How many bytes of its path the rows above it have said.
    pub said: usize,
    pub depth: usize,
    pub folder: Option<Folder>,
    /// Where a file opens, if not at its start.
    pub spot: Option<Box<Spot>>,
}

#[derive(Clone)]
pub struct Folder {
    pub files: usize,
    pub is_open: bool,
    pub readme: Option<BString>,
}

/// What the list is opened on.
#[derive(Clone, Default, PartialEq, Eq)]
pub enum Opening {
    #[default]
    Top,
    /// All bookmarks and recent places.
    Places,
    /// A file or a folder, until it has been found.
    Path(BString),
}

impl Overview {
    /// Opens the folders that lead to a path.
    pub fn open_down_to(&mut self, path: &[u8]) {
        self.opened.extend(folders_above(path).map(BString::from));
    }

    /// `None` until it is known.
    pub fn whereabouts_of(&self, bookmark: &StoredPlace) -> Option<Whereabouts> {
        let (asked, _) = self.whereabouts.key.as_ref()?;
        let position = asked.iter().position(|other| other == bookmark)?;
        self.whereabouts.answer.as_ref()?.get(position).copied()
    }

    fn add_folder(&self, folders: &Folders, mut entry: Entry, items: &mut Vec<Choice>) {
        let path = entry.path.clone();
        let depth = entry.depth;
        let is_open = path.is_empty() || self.opened.contains(&path);
        entry.folder = Some(Folder {
            files: folders.count(&path),
            is_open,
            readme: folders.readme(&path).cloned(),
        });
        items.push(Choice::Entry(entry));
        if !is_open {
            return;
        }

        for child in folders.children(&path) {
            let entry = Entry {
                spot: self
                    .revealed
                    .as_ref()
                    .filter(|spot| spot.place.path == child.path)
                    .cloned()
                    .map(Box::new),
                path: child.path,
                said: path.len() + usize::from(!path.is_empty()),
                depth: depth + 1,
                folder: None,
            };
            if child.is_folder {
                self.add_folder(folders, entry, items);
            } else {
                items.push(Choice::Entry(entry));
            }
        }
    }
}

impl Choices {
    pub fn is_start(&self) -> bool {
        matches!(self.offer, Offer::Start(_))
    }
}

impl State {
    /// Whether the first screen is on show, and its folders have yet to come.
    pub fn lacks_tree(&self) -> bool {
        self.view.is_start() && self.overview.folders.answer.is_none()
    }

    pub fn start_items(&self, opening: &Opening) -> Vec<Choice> {
        let mut items = self.remembered(opening);

        let uncommitted = self
            .overview
            .uncommitted
            .answer
            .filter(|work| work.files > 0);
        items.extend(
            uncommitted
                .filter(|_| self.view.home.revision.is_working())
                .map(Choice::Uncommitted),
        );

        let no_folders = Arc::default();
        let folders = self.overview.folders.answer.as_ref().unwrap_or(&no_folders);
        let root = Entry {
            path: BString::default(),
            said: 0,
            depth: 0,
            spot: None,
            folder: None,
        };
        self.overview.add_folder(folders, root, &mut items);

        items.extend(EXAMPLES.map(|(query, meaning)| Choice::Query(query.to_owned(), meaning)));
        items
    }

    fn remembered(&self, opening: &Opening) -> Vec<Choice> {
        let memory = &self.memory;
        let is_marked = |place: &&StoredPlace| {
            let mut bookmarks = memory.bookmarks.iter();
            bookmarks.any(|marked| marked.is_on_line_of(place) && marked.text == place.text)
        };
        let recent = memory.places.iter().filter(|place| !is_marked(place));

        let (most_bookmarks, most_recent) = match opening {
            Opening::Places => (usize::MAX, usize::MAX),
            _ => (FEW_BOOKMARKS, FEW_RECENT),
        };
        let place = |label: &'static str| {
            move |stored: &StoredPlace| Choice::Place {
                spot: Spot::of_stored(stored).into(),
                label,
                note: stored.note.clone(),
                whereabouts: self.overview.whereabouts_of(stored),
            }
        };

        let mut items: Vec<Choice> = memory
            .bookmarks
            .iter()
            .take(most_bookmarks)
            .map(place("bookmark"))
            .collect();
        if memory.bookmarks.len() > most_bookmarks {
            items.push(Choice::MorePlaces(memory.bookmarks.len()));
        }
        items.extend(recent.take(most_recent).map(place("recent")));

        let last = memory
            .last_view
            .as_ref()
            .map(|view| view.title().to_owned());
        items.extend(last.filter(|title| !title.is_empty()).map(Choice::Resume));
        items
    }
}
