//! Works out from the state what still has to be asked for. No other place has to remember to ask,
//! and nothing here knows which key led to the state.

use crate::engine::{FileHits, Question, Request, Symbol, Target, Undetailed};
use crate::explorer::layout::{Layout, list_space};
use crate::explorer::state::{
    Choice, Explaining, Focus, HitIndex, Listed, Matches, Offer, Results, Row, Spot, State,
};

/// How many screens of rows get their meanings, from the top of the one on show.
const SCREENS_EXPLAINED: usize = 3;
/// How many symbols below those on show get their details.
const SYMBOLS_DETAILED_AHEAD: usize = 3;

impl State {
    /// Each step can change what the later ones need.
    pub(super) fn settle(&mut self) {
        self.settle_start();
        self.settle_choices();
        self.list_selected_symbol();
        self.settle_resuming();
        self.settle_matches();
        self.settle_tree();
        self.follow_selection();
        self.settle_previews();
        self.scroll_lists();
    }

    fn settle_choices(&mut self) {
        let generation = self.index.generation;
        let Some(choices) = &self.view.choices else {
            return;
        };
        if !choices.needs_asking(generation) {
            return;
        }

        let request = match &choices.offer {
            Offer::Start(_) => return,
            Offer::Symbols { query, typed } => Request::Symbols {
                query: query.clone().within(&self.view.within),
                typed: typed.clone(),
                hidden: self.sifting.hidden,
            },
            Offer::Files(pattern) => Request::Files(pattern.clone(), self.view.within.clone()),
            Offer::Located(place) => Request::Locate(place.clone()),
            Offer::Change(name) => Request::Change(name.clone()),
            Offer::History(target) => Request::History(target.clone()),
            Offer::Trace(frames, _) => Request::Trace(frames.clone()),
        };
        let ticket = self.ask_at(self.view.home.clone(), request);
        let is_whole = !self.is_partial();
        if let Some(choices) = &mut self.view.choices {
            // Once the whole index has answered, a change to a file must not move the selection.
            choices.is_held |= choices.is_current && choices.was_whole;
            choices.ticket = Some(ticket);
            choices.detailing.clear();
            choices.generation = generation;
            choices.was_whole = is_whole;
            if choices.is_stream() {
                choices.begin_stream();
            }
        }
    }

    /// The lower list follows the symbol that is selected in the upper one.
    pub(super) fn list_selected_symbol(&mut self) {
        let Some(choices) = &self.view.choices else {
            return;
        };
        if choices.is_change() {
            return self.list_selected_part();
        }
        if !choices.is_complete || !choices.is_current || choices.is_start() {
            return;
        }
        if choices.is_without_symbols() {
            return self.try_as_text();
        }
        let Some(symbol) = choices.selected().and_then(Choice::symbol).cloned() else {
            self.view.results = Results::None;
            return;
        };

        // Overloads are alike. One on another line is the same only if the user has not moved, for
        // then an edit has.
        let row = Some(choices.cursor.row);
        let is_same = self.view.listed.as_ref().is_some_and(|old| {
            let is_in_place = old.symbol.line == symbol.line || old.row == row;
            is_in_place && old.symbol.is_like(&symbol)
        });

        let question = Question::Page(Target::Symbol(symbol.clone()));
        match self.view.matches_mut() {
            Some(matches) if is_same && matches.is_page() => matches.question = question,
            // The user has switched to all lines with its name.
            Some(_) if is_same => {}
            _ => self.replace_matches(Matches::new(symbol.name.clone(), question)),
        }
        self.view.listed = Some(Listed { symbol, row });
    }

    /// Whether the upper list is still being found. Other costly work leaves it the cores.
    pub(super) fn is_choosing(&self) -> bool {
        let choices = self.view.choices.as_ref();
        choices.is_some_and(|choices| !choices.is_complete && !choices.is_stream())
    }

    fn settle_matches(&mut self) {
        let generation = self.index.generation;
        let is_choosing = self.is_choosing();
        let space = list_space(self);
        let Some(matches) = self.view.matches_mut() else {
            return;
        };

        matches.arrange(self.sifting, space);
        if is_choosing || !matches.stage().needs_asking(generation) {
            return;
        }

        let request = Request::Hits(matches.question.clone());
        let ticket = self.ask_at(self.view.vantage_of_results(), request);
        if let Some(matches) = self.view.matches_mut() {
            matches.begin(ticket, generation);
        }
    }

    fn settle_tree(&mut self) {
        // Keys wait for a reload, so they go first: files may never stop changing.
        let is_user_busy = !self.early_keys.is_empty() || self.has_input_open();
        let Some(tree) = self.view.tree_mut() else {
            return;
        };

        let is_stale = tree.generation < self.index.generation;
        if is_stale && tree.is_at_rest() && !is_user_busy {
            tree.generation = self.index.generation;
            tree.reload();
        }

        let Some(row) = tree.next_to_load() else {
            return;
        };
        let request = Request::Hits(tree.nodes[row].question());
        let ticket = self.ask(request);
        if let Some(tree) = self.view.tree_mut() {
            tree.begin(ticket, row);
        }
    }

    /// The preview shows what is selected in the lists.
    fn follow_selection(&mut self) {
        if self.view.focus == Focus::Prompt && self.has_found_nothing() {
            self.view.clear_preview();
        }

        let view = &mut self.view;
        let stage = view.matches().map(Matches::stage);
        let is_outdated =
            view.active() == Focus::Results && stage.is_some_and(|stage| stage.is_outdated());
        if view.focus == Focus::Preview || is_outdated {
            return;
        }
        let Some(selection) = view.selection() else {
            // A frame from outside has nothing to show, and the last one's code would pass for its.
            let is_in_stream = view.active() == Focus::Choices
                && view.stream().is_some_and(|stream| stream.is_current);
            if is_in_stream || view.is_start() {
                view.clear_preview();
            }
            return;
        };
        if view.followed.as_ref() == Some(&selection) {
            return;
        }

        // A tree shows the call itself, since its branch opens on what the call leads to.
        let spot = match &selection.leads_to {
            Some(place)
                if view.tree().is_none() && !view.matches().is_some_and(Matches::is_dependency) =>
            {
                Spot {
                    side: selection.side,
                    ..Spot::at(place.clone()).seen_from(&selection.vantage)
                }
            }
            _ => selection.clone(),
        };
        let spot = view
            .active_choice()
            .and_then(|choice| choice.first_change(view.vantage()))
            .unwrap_or(spot);
        view.preview.show(spot);
        view.followed = Some(selection);
    }

    /// Whether the answer to the prompt is whole, and empty.
    fn has_found_nothing(&self) -> bool {
        if let Some(choices) = &self.view.choices
            && !self.view.is_text_in_place_of_symbols()
        {
            return choices.is_complete && choices.total == 0;
        }
        let matches = self.view.matches();
        matches.is_some_and(|matches| matches.stage().is_at_rest() && matches.groups.is_empty())
    }

    fn scroll_lists(&mut self) {
        let layout = Layout::of(self);
        if let Some(choices) = &mut self.view.choices {
            let height = layout.choices.rows();
            choices.cursor.keep_in_view(choices.items.len(), height);
            self.detail_symbols(height);
        }

        let height = layout.results.rows();
        match &mut self.view.results {
            Results::Tree(tree) => {
                tree.cursor.keep_in_view(tree.nodes.len(), height);
                if let Some(mut cursor) = tree.counts {
                    cursor.keep_in_view(tree.folder_counts().len(), height);
                    tree.counts = Some(cursor);
                }
            }
            Results::Matches(matches) => {
                matches.cursor.keep_in_view(matches.rows.len(), height);
                self.explain_rows(height);
            }
            Results::Facts(facts) => facts.cursor.keep_in_view(facts.rows.len(), height),
            Results::None => {}
        }
    }

    /// Asks for the parameters and the counts that the symbols on show, and those just below, lack.
    fn detail_symbols(&mut self, height: usize) {
        let Some(choices) = self
            .view
            .choices
            .as_mut()
            .filter(|choices| choices.is_complete && choices.is_current)
        else {
            return;
        };
        if !matches!(choices.offer, Offer::Symbols { .. }) {
            return;
        }

        let near = choices
            .symbols()
            .skip(choices.cursor.top)
            .take(height + SYMBOLS_DETAILED_AHEAD);
        let lacking: Vec<Symbol> = near
            .filter(|symbol| !choices.details.contains_key(*symbol))
            .cloned()
            .collect();
        if lacking
            .iter()
            .all(|symbol| choices.detailing.contains(symbol))
        {
            return;
        }

        let symbols = lacking
            .iter()
            .map(|symbol| Undetailed {
                symbol: symbol.clone(),
                is_overloaded: choices.is_overloaded(symbol),
            })
            .collect();
        choices.detailing = lacking;
        self.ask(Request::Details(symbols));
    }

    /// Asks for the meanings and the context that the rows on show, and those just beyond, lack.
    fn explain_rows(&mut self, height: usize) {
        let Some(matches) = self.view.matches() else {
            return;
        };
        if matches.stage().is_outdated() {
            return;
        }

        let hits = unexplained(matches, height);
        let context = self.sifting.context;
        // What is still lacking after it was asked for, such as a line past a file's end, is not
        // asked for again.
        let is_asked = matches.explaining.as_ref().is_some_and(|asked| {
            asked.context == context && hits.iter().all(|hit| asked.hits.contains(hit))
        });
        if hits.is_empty() || is_asked {
            return;
        }

        let files = by_file(matches, &hits);
        let ticket = self.ask_at(
            self.view.vantage_of_results(),
            Request::Explain { files, context },
        );
        if let Some(matches) = self.view.matches_mut() {
            matches.explaining = Some(Explaining {
                ticket,
                hits,
                context,
            });
        }
    }
}

/// The hits in and around the window that lack their meaning or a line of their context.
fn unexplained(matches: &Matches, height: usize) -> Vec<HitIndex> {
    let top = matches.cursor.top;
    let start = top.saturating_sub(height);
    let end = matches.rows.len().min(top + SCREENS_EXPLAINED * height);
    let rows = matches.rows.get(start..end).unwrap_or_default();

    let is_lacking = |row: &&Row| match (row, matches.hit_of(row)) {
        (Row::Hit { .. }, Some((_, hit))) => hit.meaning.is_none(),
        (Row::Context { line, .. }, Some((group, _))) => !group.context.contains_key(line),
        _ => false,
    };
    let lacking = rows.iter().filter(is_lacking);
    let mut hits: Vec<HitIndex> = lacking.filter_map(Row::index).collect();
    hits.dedup();
    hits
}

/// Copies of some of a list's hits, as the engine takes them.
fn by_file(matches: &Matches, indices: &[HitIndex]) -> Vec<FileHits> {
    let mut files = Vec::new();
    for run in indices.chunk_by(|a, b| a.group == b.group) {
        let file = &matches.groups[run[0].group].file;
        let hits = run.iter().map(|index| file.hits[index.hit].clone());
        files.push(file.with(hits.collect()));
    }
    files
}
