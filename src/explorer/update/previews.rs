//! Works out what each preview still has to ask for, and keeps its cursor in view. As in `requests`,
//! nothing here knows which key led to the state.

use crate::engine::{Document, Request, Slot, Ticket, Vantage};
use crate::explorer::layout::Layout;
use crate::explorer::state::{DocumentKey, Effect, Focus, Spot, State, Window};

/// How many lines beyond those on show are coloured, so that scrolling finds them ready.
const COLOURED_AHEAD: u32 = 120;

impl State {
    pub(super) fn settle_previews(&mut self) {
        if self.aside.is_some() {
            self.settle_preview(Window::Aside);
        }

        if let Some(document) = self.settle_preview(Window::Front) {
            let has_focus = self.view.focus == Focus::Preview;
            let name = self
                .view
                .preview
                .spot()
                .filter(|spot| has_focus && spot.name.is_some() && spot.prose.is_none());

            self.settle_hover(name.as_ref());
            self.settle_occurrences(&document, name.as_ref());
            self.settle_blame(document);
        }
    }

    /// Returns the document, once the cursor has arrived in it.
    fn settle_preview(&mut self, window: Window) -> Option<Document> {
        let layout = Layout::of(self);
        self.settle_document(window);

        let preview = &mut self.view_in_mut(window).preview;
        preview.arrive(layout.code_of(window).height.into());
        let document = preview.shown().filter(|_| preview.has_arrived)?.clone();
        preview.cursor.row = preview.cursor.row.min(preview.line_count() - 1);
        preview.folds.open_over(preview.line());

        let top = layout.viewport(self, window)?.settled_top();
        self.view_in_mut(window).preview.cursor.top = top as usize - 1;

        self.settle_decoration(window, &document, layout.code_of(window).height);
        Some(document)
    }

    fn ask_for(&mut self, window: Window, vantage: Vantage, request: Request) -> Ticket {
        match window {
            Window::Front => self.ask_at(vantage, request),
            Window::Aside => self.ask_at(vantage, Request::Aside(request.into())),
        }
    }

    fn settle_document(&mut self, window: Window) {
        let preview = &self.view_in(window).preview;
        let Some(wanted) = &preview.wanted else {
            return;
        };
        let key = DocumentKey {
            path: wanted.place.path.clone(),
            side: wanted.side,
            vantage: wanted.vantage.clone(),
            generation: self.index.generation,
        };
        if preview.document.key.as_ref() == Some(&key) {
            return;
        }

        let request = match &wanted.prose {
            Some(text) => Request::Prose(text.clone()),
            None => Request::Document(key.side, key.path.clone()),
        };
        let ticket = self.ask_for(window, key.vantage.clone(), request);

        let preview = &mut self.view_in_mut(window).preview;
        preview.document.begin(key, ticket);
        preview.problem = None;
    }

    fn settle_decoration(&mut self, window: Window, document: &Document, height: u16) {
        // Finding what is unreferenced takes every core, and the user is waiting for the jump.
        if self.jump.is_some() {
            if window == Window::Front && self.view.preview.put_off_decoration() {
                self.effects.push(Effect::Cancel(Slot::Decorate));
            }
            return;
        }

        let preview = &self.view_in(window).preview;
        let first = preview.top_line();
        let last = preview.line_from(first, height.saturating_sub(1) as isize);

        let asked = preview.decoration.key.as_ref();
        let is_covered = asked.is_some_and(|lines| lines.start <= first && last < lines.end);
        if is_covered || self.is_choosing() {
            return;
        }

        let lines = first.saturating_sub(COLOURED_AHEAD)..last + COLOURED_AHEAD;
        let request = Request::Decorate {
            document: document.clone(),
            lines: lines.clone(),
        };
        let ticket = self.ask_for(window, self.view_in(window).vantage().clone(), request);
        self.view_in_mut(window)
            .preview
            .decoration
            .begin(lines, ticket);
    }

    fn settle_blame(&mut self, document: Document) {
        if self.view.shows_blame && !document.is_prose() && self.view.preview.blame.key.is_none() {
            let ticket = self.ask(Request::Blame(document));
            self.view.preview.blame.begin((), ticket);
        }
    }

    fn settle_hover(&mut self, name: Option<&Spot>) {
        let place = name.map(|spot| spot.place.clone());
        if self.view.preview.hover.key == place {
            return;
        }

        let ticket = match &place {
            Some(place) => self.ask_of_selection(Request::Hover(place.clone())),
            None => Ticket::default(),
        };
        let hover = &mut self.view.preview.hover;
        hover.key = place;
        hover.ticket = ticket;
        hover.answer = None;
    }

    fn settle_occurrences(&mut self, document: &Document, name: Option<&Spot>) {
        let preview = &mut self.view.preview;
        let Some(spot) = name else {
            preview.occurrences = Default::default();
            return;
        };

        // From one of a name's places, the others are the same.
        let is_lit = preview.is_among_lit();
        let asked = preview.occurrences.key.as_ref();
        if asked.is_some_and(|place| is_lit || *place == spot.place) {
            return;
        }

        preview.occurrences.answer.take_if(|_| !is_lit);
        let request = Request::Occurrences(document.clone(), spot.side, spot.place.clone());
        let ticket = self.ask_of_selection(request);
        self.view
            .preview
            .occurrences
            .begin(spot.place.clone(), ticket);
    }
}
