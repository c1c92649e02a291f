//! What is selected, and the commands that take it out of the explorer: to the editor, the
//! clipboard or the bookmarks. None of them moves it.

use crate::display::visible;
use crate::engine::{Document, FileHits, Side, Target, is_same_line};
use crate::explorer::keymap::{Command, Context};
use crate::explorer::state::{Choice, Effect, Fact, Facts, Focus, Results, Spot, State};
use crate::user::{Change, StoredPlace};

/// The selected name.
pub(super) struct Subject {
    /// What to ask about.
    pub target: Target,
    /// What to call it.
    pub name: String,
    pub spot: Spot,
}

impl Subject {
    fn at(spot: Spot) -> Option<Subject> {
        Some(Subject {
            target: spot.target(),
            name: spot.name.clone()?,
            spot,
        })
    }
}

impl State {
    /// The selected name. The user is told if there is none.
    pub(super) fn subject(&mut self) -> Option<Subject> {
        let subject = self.find_subject();
        if subject.is_none() {
            self.say("no name is selected");
        }
        subject
    }

    fn find_subject(&self) -> Option<Subject> {
        let view = &self.view;
        let spot = view.selection()?;

        let fact = view
            .facts()
            .filter(|_| view.focus == Focus::Results)
            .and_then(Facts::selected);
        if let Some(symbol) = view
            .active_choice()
            .and_then(Choice::symbol)
            .or(fact.and_then(Fact::symbol))
        {
            return Some(Subject {
                target: Target::Symbol(symbol.clone()),
                name: symbol.name.clone(),
                spot,
            });
        }

        // A caller's row stands for the function that calls, and not for the name that it calls.
        if view.focus == Focus::Results
            && let Some(tree) = view.tree()
        {
            let node = tree.selected()?;
            return Some(Subject {
                target: node.target.clone(),
                name: node.label.clone(),
                spot,
            });
        }

        // A match of text is on no name, so the one that the preview has found there stands in.
        Subject::at(spot).or_else(|| Subject::at(view.preview.spot()?))
    }

    /// Acts on the selected place. The user is told if there is none.
    pub(super) fn with_selection(&mut self, act: impl FnOnce(&mut State, Spot)) {
        match self.exact_selection() {
            Some(spot) if spot.prose.is_some() => self.say("that key works on a line of a file"),
            Some(spot) => act(self, spot),
            None => self.say("nothing is selected"),
        }
    }

    /// The upper list knows only roughly where things are, and the preview has found them.
    fn exact_selection(&self) -> Option<Spot> {
        let view = &self.view;
        let selection = view.selection()?;

        let is_rough = view.active() == Focus::Choices
            || view.focus == Focus::Results && view.facts().is_some();
        if !is_rough || !view.has_previewed(&selection) {
            return Some(selection);
        }

        // A change that starts by removing lines is still edited where it has left the file.
        let is_still_there = view
            .selected_choice()?
            .first_change(view.vantage())
            .is_some()
            && selection.side == Side::After;
        let newer = view.preview.newer_spot().filter(|_| is_still_there);
        newer.or_else(|| view.preview.wanted_as_found())
    }

    pub(super) fn edit(&mut self, spot: Spot) {
        // The callers of what a change removed are found before it, and are mended after it.
        let is_previewed = self.view.has_previewed(&spot);
        let kept = self
            .view
            .preview
            .spot()
            .filter(|own| is_previewed && (spot.side, own.side) == (Side::Before, Side::After));
        let is_as_listed = kept.is_none();
        let spot = kept.unwrap_or(spot);

        let mut file = spot.file_hits();
        // The list's own hit says more, which shows when the choice is printed.
        if self.view.active() == Focus::Results
            && is_as_listed
            && let Some(matches) = self.view.matches()
            && let Some((_, hit)) = matches.selected_hit()
        {
            file.hits = vec![hit.clone()];
        }

        self.remember_query();
        self.remember_visit(&spot);
        self.effects
            .push(Effect::Edit(file, spot.own_vantage().revision));
    }

    pub(super) fn edit_all(&mut self) {
        let view = &self.view;
        let stream = view.stream().filter(|_| view.focus != Focus::Results);
        let vantage = if stream.is_some() {
            view.vantage().clone()
        } else {
            view.vantage_of_results()
        };

        let files: Vec<FileHits> = match &view.results {
            _ if let Some(stream) = stream => {
                let spots = stream
                    .items
                    .iter()
                    .filter_map(|choice| choice.spot(&vantage));
                let own =
                    spots.filter(|spot| spot.prose.is_none() && spot.own_vantage() == vantage);
                own.map(|spot| spot.file_hits()).collect()
            }
            Results::Matches(matches) => matches.chosen(self.sifting),
            Results::Tree(tree) => {
                let found = tree.nodes.iter().filter(|node| !node.is_root());
                found.map(|node| node.spot.file_hits()).collect()
            }
            Results::Facts(_) | Results::None => Vec::new(),
        };

        if files.is_empty() {
            self.say("there are no hits");
        } else {
            self.effects.push(Effect::EditAll(files, vantage.revision));
        }
    }

    pub(super) fn copy(&mut self, spot: Spot) {
        let text = format!("{}:{}", visible(&spot.place.path), spot.place.line);
        self.say(format!("copied {text}"));
        self.effects.push(Effect::Copy(text.into()));
    }

    /// The same key brings back a bookmark that it has just removed, with its note.
    pub(super) fn toggle_bookmark(&mut self, spot: Spot) {
        let (mut new, existing) = self.bookmark_of(spot);
        let spelled = format!("{}:{}", new.path, new.line);

        if let Some(bookmark) = existing {
            let note = if bookmark.note.is_empty() {
                String::new()
            } else {
                format!(", and its note: {}", bookmark.note)
            };
            self.say(format!("removed the bookmark at {spelled}{note}"));
            self.mark_row_as_removed();
            self.removed_bookmark = Some(StoredPlace {
                note: bookmark.note.clone(),
                ..new
            });
            return self.remember(Change::Unbookmark(bookmark));
        }

        if let Some(removed) = self
            .removed_bookmark
            .take_if(|removed| removed.is_on_line_of(&new))
        {
            new.note = removed.note;
        }
        let key = self.keymap.hint(Command::Note, Context::Lists);
        let hint = key
            .map(|key| format!(" · {key} adds a note"))
            .unwrap_or_default();
        self.say(format!("bookmarked {spelled}{hint}"));
        self.remember(Change::Bookmark(new));
        self.renew_start();
    }

    /// Its row stays for now, or the next key would act on another bookmark.
    fn mark_row_as_removed(&mut self) {
        let is_in_list = self.view.active() == Focus::Choices;
        if let Some(choices) = self
            .view
            .choices
            .as_mut()
            .filter(|choices| is_in_list && choices.is_start())
            && let Some(Choice::Place {
                label, whereabouts, ..
            }) = choices.items.get_mut(choices.cursor.row)
        {
            *label = "removed";
            *whereabouts = None;
        }
    }

    /// The bookmark that a spot would make, and the one that it has.
    pub(super) fn bookmark_of(&self, spot: Spot) -> (StoredPlace, Option<StoredPlace>) {
        let shown = self.view.preview.shown();
        let document = shown.filter(|document| spot.is_in(document));
        let landmarks = document.map(|document| document.landmarks(spot.line_in(document)));
        let place = Spot { landmarks, ..spot }.stored();

        let existing = self
            .selected_bookmark()
            .or_else(|| self.bookmark_at(&place, document))
            .cloned();
        (place, existing)
    }

    /// The one that is selected in the list of bookmarks, whatever has become of its line.
    fn selected_bookmark(&self) -> Option<&StoredPlace> {
        if self.view.active() != Focus::Choices {
            return None;
        }
        let selected = self.view.selection()?;
        let mut bookmarks = self.memory.bookmarks.iter();
        bookmarks
            .find(|bookmark| Spot::of_stored(bookmark).seen_from(&selected.vantage) == selected)
    }

    /// The bookmark on a place's line, which an edit may have moved. A number alone proves nothing.
    fn bookmark_at(
        &self,
        place: &StoredPlace,
        document: Option<&Document>,
    ) -> Option<&StoredPlace> {
        let line_now = |bookmark: &StoredPlace| match document {
            Some(document) => {
                document
                    .origin(Spot::of_stored(bookmark).line_in(document))
                    .line
            }
            None => bookmark.line,
        };

        // If its function is gone, it leads to the `return 0;` of another, and is not that one's.
        let is_elsewhere = |bookmark: &StoredPlace| match (&bookmark.around, &place.around) {
            (Some(then), Some(now)) => then.scope != now.scope,
            _ => false,
        };

        self.memory.bookmarks.iter().find(|bookmark| {
            bookmark.path == place.path
                && is_same_line(bookmark.text.as_bytes(), place.text.as_bytes())
                && !is_elsewhere(bookmark)
                && line_now(bookmark) == place.line
        })
    }
}
