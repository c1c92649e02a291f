//! Works out from the state what still has to be asked for. No other place has to remember to ask.

use crate::engine::{Question, Request, Target};
use crate::explorer::layout::Layout;
use crate::explorer::state::{Choice, Focus, Matches, Offer, Overlay, Results, Row, Spot, State};

/// How many lines beyond those on show are coloured, so that scrolling finds them ready.
const COLOURED_AHEAD: u32 = 120;

impl State {
    pub(super) fn settle(&mut self) {
        self.settle_choices();
        self.list_selected_symbol();
        self.settle_matches();
        self.settle_tree();
        self.follow_selection();
        self.settle_preview();
        self.scroll_lists();
    }

    fn settle_choices(&mut self) {
        let (generation, hidden) = (self.index.generation, self.sifting.hidden);
        let Some(choices) = self.view.choices.as_ref().filter(|choices| {
            choices.ticket.is_none() || choices.generation < generation && choices.is_complete
        }) else {
            return;
        };
        let request = match &choices.offer {
            Offer::Start => return,
            Offer::Symbols(query) => Request::Symbols {
                query: query.clone(),
                hidden,
            },
            Offer::Files(pattern) => Request::Files(pattern.clone()),
            Offer::Located(place) => Request::Locate(place.clone()),
        };
        let (ticket, is_settled) = (self.ask(request), !self.is_partial());
        if let Some(choices) = &mut self.view.choices {
            // Once the whole index has answered, a change to a file must not move the selection.
            choices.is_held |= choices.is_current && choices.was_whole;
            (choices.ticket, choices.generation, choices.was_whole) =
                (Some(ticket), generation, is_settled);
        }
    }

    /// The lower list follows the symbol that is selected in the upper one.
    fn list_selected_symbol(&mut self) {
        let Some(choices) = self
            .view
            .choices
            .as_ref()
            .filter(|choices| choices.is_complete && choices.is_current)
        else {
            return;
        };
        let Some(Choice::Symbol(symbol)) = choices.selected() else {
            return self.view.results = Results::None;
        };
        let is_same = self.view.listed.as_ref().is_some_and(|(old, row)| {
            old.is_like(symbol) && (old.line == symbol.line || *row == choices.cursor.row)
        });
        let (symbol, row) = (symbol.clone(), choices.cursor.row);
        let question = Question::Page(Target::Symbol(symbol.clone()));
        match self.view.matches_mut() {
            Some(matches) if is_same => {
                if matches!(matches.question, Question::Page(_)) {
                    matches.question = question;
                }
            }
            _ => self.replace_matches(Matches::new(symbol.name.clone(), question)),
        }
        self.view.listed = Some((symbol, row));
    }

    /// Whether the upper list is still being found. Other costly work leaves it the cores.
    fn is_choosing(&self) -> bool {
        self.view
            .choices
            .as_ref()
            .is_some_and(|choices| !choices.is_complete)
    }

    fn settle_matches(&mut self) {
        let (generation, sifting) = (self.index.generation, self.sifting);
        let is_choosing = self.is_choosing();
        let Some(matches) = self.view.matches_mut() else {
            return;
        };
        matches.arrange(sifting);
        if !is_choosing && matches.stage().needs_asking(generation) {
            let request = Request::Hits(matches.question.clone());
            let ticket = self.ask(request);
            self.view
                .matches_mut()
                .into_iter()
                .for_each(|matches| matches.begin(ticket, generation));
        }
    }

    fn settle_tree(&mut self) {
        let Results::Tree(tree) = &mut self.view.results else {
            return;
        };
        // Keys wait for a reload, so they go first: files may never stop changing.
        if tree.generation < self.index.generation
            && tree.next_question().is_none()
            && tree.loading.is_none()
            && self.early_keys.is_empty()
            && !matches!(self.overlay, Some(Overlay::Input { .. }))
        {
            tree.generation = self.index.generation;
            tree.reload();
        }
        if let Some((node, question)) = tree.next_question() {
            let ticket = self.ask(Request::Hits(question));
            if let Results::Tree(tree) = &mut self.view.results {
                tree.loading = Some((ticket, node, Vec::new()));
            }
        }
    }

    fn follow_selection(&mut self) {
        let view = &mut self.view;
        let has_no_choices = view
            .choices
            .as_ref()
            .map(|choices| choices.is_complete && choices.total == 0);
        let has_no_hits = view
            .matches()
            .is_some_and(|matches| matches.stage().is_at_rest() && matches.groups.is_empty());
        if view.focus == Focus::Prompt && has_no_choices.unwrap_or(has_no_hits) {
            (view.preview, view.followed) = Default::default();
        }
        let is_outdated = view.active() == Focus::Results
            && view
                .matches()
                .is_some_and(|matches| matches.stage().is_outdated());
        let Some(selection) = view
            .selection()
            .filter(|_| view.focus != Focus::Preview && !is_outdated)
        else {
            return;
        };
        if view.followed.as_ref() != Some(&selection) {
            let is_tree = matches!(view.results, Results::Tree(_));
            view.preview.show(
                selection
                    .leads_to
                    .clone()
                    .filter(|_| !is_tree)
                    .map_or_else(|| selection.clone(), Spot::at),
            );
            view.followed = Some(selection);
        }
    }

    fn settle_preview(&mut self) {
        let height = Layout::of(self).code(self).height;
        let Some(key) = self
            .view
            .preview
            .wanted
            .as_ref()
            .map(|spot| (spot.place.path.clone(), self.index.generation))
        else {
            return;
        };
        if self.view.preview.document.key.as_ref() != Some(&key) {
            self.view.preview.document.ticket = self.ask(Request::Document(key.0.clone()));
            (self.view.preview.document.key, self.view.preview.problem) = (Some(key), None);
        }
        let (is_choosing, preview) = (self.is_choosing(), &mut self.view.preview);
        preview.arrive(height.into());
        let Some(document) = preview.shown().filter(|_| preview.has_arrived).cloned() else {
            return;
        };
        preview
            .cursor
            .keep_in_view(document.line_count() as usize, height.into());
        let (first, last) = (
            preview.cursor.top as u32 + 1,
            preview.cursor.top as u32 + u32::from(height),
        );
        if !is_choosing
            && preview
                .decoration
                .key
                .as_ref()
                .is_none_or(|lines| first < lines.start || last >= lines.end)
        {
            let lines = first.saturating_sub(COLOURED_AHEAD)..last + COLOURED_AHEAD;
            self.view.preview.decoration.ticket =
                self.ask(Request::Decorate(document.clone(), lines.clone()));
            self.view.preview.decoration.key = Some(lines);
        }
        if self.shows_blame && self.view.preview.blame.key.is_none() {
            self.view.preview.blame.ticket = self.ask(Request::Blame(document));
            self.view.preview.blame.key = Some(());
        }
        let place = self
            .view
            .preview
            .spot()
            .filter(|spot| spot.name.is_some() && self.view.focus == Focus::Preview)
            .map(|spot| spot.place);
        if self.view.preview.hover.key != place {
            self.view.preview.hover.ticket = place
                .clone()
                .map(|place| self.ask(Request::Hover(place)))
                .unwrap_or_default();
            (self.view.preview.hover.key, self.view.preview.hover.answer) = (place, None);
        }
    }

    fn scroll_lists(&mut self) {
        let layout = Layout::of(self);
        if let Some(choices) = &mut self.view.choices {
            choices
                .cursor
                .keep_in_view(choices.items.len(), layout.choices.rows());
        }
        match &mut self.view.results {
            Results::Tree(tree) => tree
                .cursor
                .keep_in_view(tree.nodes.len(), layout.results.rows()),
            Results::Matches(matches) => {
                matches
                    .cursor
                    .keep_in_view(matches.rows.len(), layout.results.rows());
                self.explain_rows(layout.results.rows());
            }
            Results::None => {}
        }
    }

    /// Asks for the meanings and the context that the rows on show, and those just beyond, still lack.
    fn explain_rows(&mut self, height: usize) {
        let Some(matches) = self
            .view
            .matches()
            .filter(|matches| !matches.stage().is_outdated())
        else {
            return;
        };
        let window = matches.cursor.top.saturating_sub(height)
            ..matches.rows.len().min(matches.cursor.top + 3 * height);
        let lacking = |row: &Row| {
            let index = row.group()?;
            let group = &matches.groups[index];
            let lacks = match row {
                Row::Hit { hit, .. } => group.file.hits[*hit].meaning.is_none(),
                Row::Context { line, .. } => !group.context.contains_key(line),
                _ => false,
            };
            lacks.then(|| (index, row.hit()))
        };
        let mut wanted: Vec<(usize, usize)> = matches
            .rows
            .get(window)
            .unwrap_or_default()
            .iter()
            .filter_map(lacking)
            .collect();
        wanted.dedup();
        let context = self.sifting.context;
        // What is still lacking after it was asked for, such as a line past a file's end, is not asked for again.
        let is_asked = matches
            .explaining
            .as_ref()
            .is_some_and(|(_, (asked, lines))| {
                *lines == context && wanted.iter().all(|hit| asked.contains(hit))
            });
        if wanted.is_empty() || is_asked {
            return;
        }
        let of_file = |hits: &[(usize, usize)]| {
            let file = &matches.groups[hits[0].0].file;
            file.with(
                hits.iter()
                    .map(|&(_, hit)| file.hits[hit].clone())
                    .collect(),
            )
        };
        let files = wanted.chunk_by(|a, b| a.0 == b.0).map(of_file).collect();
        let ticket = self.ask(Request::Explain { files, context });
        if let Some(matches) = self.view.matches_mut() {
            matches.explaining = Some((ticket, (wanted, context)));
        }
    }
}
