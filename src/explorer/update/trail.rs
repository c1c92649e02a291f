//! What the user keeps of a sitting: a bookmark's note, and lists as Markdown.

use crate::display::markdown::{Item, Notes};
use crate::display::{as_call, counted, function_of, past};
use crate::engine::{Hit, Link, Request, Vantage, Whereabouts};
use crate::explorer::state::{
    Awaited, Branch, Choice, Destination, Effect, Focus, Jump, Matches, Purpose, Results, Spot,
    State, Tree, gap_sentence,
};
use crate::user::{Change, StoredPlace};

/// More rows than this are no notes, and would take minutes to link.
const MOST_ITEMS: usize = 5000;

impl State {
    pub(super) fn start_noting(&mut self, spot: Spot) {
        let (new, existing) = self.bookmark_of(spot);
        let bookmark = existing.unwrap_or(new);
        let note = bookmark.note.clone();
        self.open_input(Purpose::Note(bookmark.into()), &note);
    }

    pub(super) fn accept_note(&mut self, bookmark: StoredPlace, note: &str) {
        self.say(format!("bookmarked {}:{}", bookmark.path, bookmark.line));
        self.remember(Change::Bookmark(StoredPlace {
            note: note.to_owned(),
            ..bookmark
        }));
        self.renew_start();
    }

    pub(super) fn start_saving(&mut self) {
        if self.notes().is_some() {
            let offered = self.notes_file.clone();
            self.open_input(Purpose::Save, &offered);
        }
    }

    /// Asks for the links, and goes on when they have come.
    pub(super) fn export(&mut self, destination: Destination) {
        let Some((mut notes, vantage)) = self.notes() else {
            return;
        };
        if notes.items.len() > MOST_ITEMS {
            notes.remarks.push(format!(
                "Only the first {} of {} are listed.",
                counted(MOST_ITEMS, "row"),
                notes.items.len()
            ));
            notes.items.truncate(MOST_ITEMS);
        }

        let places = notes.items.iter().map(|item| item.place.clone()).collect();
        let ticket = self.ask_at(vantage, Request::Links(places, self.settings.links.clone()));
        self.jump = Some(Jump {
            ticket,
            awaits: Awaited::Links(notes.into(), destination),
        });
    }

    pub(super) fn finish_export(
        &mut self,
        notes: &Notes,
        links: &[Option<Link>],
        destination: Destination,
    ) {
        let text = notes.as_markdown(links);
        let rows = counted(notes.items.len(), "row");
        let mut said = match &destination {
            Destination::Clipboard => format!("copied {rows} as Markdown"),
            Destination::File(path) => format!("added {rows} to {path}"),
        };

        let linked: Vec<&Link> = links.iter().flatten().collect();
        if (1..links.len()).contains(&linked.len()) {
            said += &format!(", {} with links", linked.len());
        }
        match linked
            .iter()
            .flat_map(|link| past::link_warnings(link))
            .next()
        {
            Some(warning) => self.warn(format!("{warning} · {said}")),
            None => self.say(said),
        }

        self.effects.push(match destination {
            Destination::Clipboard => Effect::Copy(text.into()),
            Destination::File(path) => Effect::Save { path, text },
        });
    }

    /// What is on show as notes, and the revision that their lines are of. The user is told if there is
    /// nothing.
    fn notes(&mut self) -> Option<(Notes, Vantage)> {
        let view = &self.view;
        let is_in_stream = view.stream().is_some() && view.focus != Focus::Results;
        let (mut notes, vantage) = match &view.results {
            _ if view.is_start() => (self.notes_of_bookmarks(), Vantage::default()),
            _ if is_in_stream => (self.notes_of_stream(), view.vantage().clone()),
            Results::Matches(matches) => (self.notes_of_hits(matches), view.vantage_of_results()),
            Results::Tree(tree) => (notes_of_tree(tree), view.vantage().clone()),
            Results::Facts(_) | Results::None => (self.notes_of_line(), view.selected_vantage()),
        };

        if notes.items.is_empty() {
            self.say(if view.is_start() {
                "there are no bookmarks"
            } else {
                "there is nothing here to copy"
            });
            return None;
        }
        if !view.is_start() && (view.is_partial() || self.is_partial()) {
            notes
                .remarks
                .push("The search or the index was not finished.".to_owned());
        }
        Some((notes, vantage))
    }

    /// The oldest first, as they were met.
    fn notes_of_bookmarks(&self) -> Notes {
        let item = |bookmark: &StoredPlace| {
            let scope = bookmark.around.as_ref().map(|around| around.scope.clone());
            let mut item = Item {
                name: scope.filter(|scope| !scope.is_empty()),
                note: bookmark.note.clone(),
                ..item_at(&Spot::of_stored(bookmark))
            };

            match self.overview.whereabouts_of(bookmark) {
                Some(Whereabouts::Line(line)) => item.place.line = line,
                _ => item.is_lost = true,
            }
            item
        };
        Notes {
            title: format!("Bookmarks in {}", self.checkout_name),
            items: self.memory.bookmarks.iter().rev().map(item).collect(),
            remarks: Vec::new(),
        }
    }

    fn notes_of_hits(&self, matches: &Matches) -> Notes {
        let mut items = Vec::new();
        for file in matches.chosen(self.sifting) {
            items.extend(file.hits.iter().map(|hit| Item {
                name: function_of(hit).map(as_call),
                is_doubted: hit.is_doubted(),
                ..item_at(&Spot::of_hit(&file.path, hit))
            }));
        }

        let mut remarks: Vec<String> = matches.gaps().iter().map(gap_sentence).collect();
        if matches.marked.is_empty() && matches.totals.hidden_lines > 0 {
            remarks.push(format!(
                "{} hidden.",
                counted(matches.totals.hidden_lines, "line")
            ));
        }
        Notes {
            title: matches.title.clone(),
            items,
            remarks,
        }
    }

    fn notes_of_stream(&self) -> Notes {
        let vantage = self.view.vantage();
        let item = |choice: &Choice| {
            let spot = choice
                .spot(vantage)
                .filter(|spot| spot.prose.is_none() && spot.own_vantage() == *vantage)?;
            let item = item_at(&spot);
            Some(match choice {
                Choice::Part(part) => Item {
                    name: part.name().map(str::to_owned),
                    note: part.how.name().to_owned(),
                    ..item
                },
                Choice::Frame(located) => Item {
                    name: Some(located.frame.label().to_owned()),
                    is_doubted: located
                        .file
                        .iter()
                        .flat_map(|file| &file.hits)
                        .any(Hit::is_doubted),
                    ..item
                },
                _ => item,
            })
        };

        let rows = self.view.choices.iter().flat_map(|choices| &choices.items);
        let rows = rows.filter(|choice| !matches!(choice, Choice::Message(..)));
        let items: Vec<Item> = rows.clone().filter_map(item).collect();
        let left_out = rows.count() - items.len();
        Notes {
            title: self.view.title(),
            remarks: Vec::from_iter((left_out > 0).then(|| {
                format!(
                    "{} with no line in this tree left out.",
                    counted(left_out, "row")
                )
            })),
            items,
        }
    }

    fn notes_of_line(&self) -> Notes {
        let spot = self.view.preview.spot().filter(|spot| spot.prose.is_none());
        Notes {
            title: self.view.title(),
            items: spot.iter().map(item_at).collect(),
            remarks: Vec::new(),
        }
    }
}

fn item_at(spot: &Spot) -> Item {
    Item {
        place: spot.place.clone(),
        code: spot.text.clone().unwrap_or_default(),
        ..Item::default()
    }
}

fn notes_of_tree(tree: &Tree) -> Notes {
    let (nodes, _) = tree.shown();
    let items = nodes.iter().map(|node| Item {
        depth: node.depth,
        name: Some(node.label.clone()).filter(|label| node.spot.place.path != *label),
        is_doubted: node.hit.as_ref().is_some_and(Hit::is_doubted),
        note: match node.branch {
            Branch::Closed | Branch::Loading => "not opened",
            Branch::Failed => "could not be followed",
            Branch::Cycle => "a cycle",
            Branch::Open | Branch::Leaf => "",
        }
        .to_owned(),
        ..item_at(&node.spot)
    });

    Notes {
        title: tree.heading(),
        items: items.collect(),
        remarks: tree.gaps().iter().map(gap_sentence).collect(),
    }
}
