//! The commands that change what a list shows of its answer: hiding, folding, sorting and marking.
//! None of them leaves the view.

use crate::engine::{Order, Provenance, Question};
use crate::explorer::state::{Cursor, MOST_CONTEXT, Matches, Results, State};

/// The amounts of context that its key goes through.
const CONTEXTS: [u32; 3] = [0, 1, MOST_CONTEXT];

impl State {
    pub(super) fn toggle_hidden(&mut self, files: Provenance) {
        self.sifting.hidden.toggle(files);
        // The engine sifts the symbols itself, since it sends only the best.
        self.view.renew_choices();
    }

    pub(super) fn show_hidden(&mut self) {
        self.sifting.hidden = Provenance::empty();
        self.view.renew_choices();
        if let Some(tree) = self.view.tree_mut() {
            tree.leave_folder();
        }
        self.rearrange(|matches| {
            matches.narrowing.clear();
            matches.dropped.clear();
            matches.folder.clear();
        });
    }

    pub(super) fn cycle_context(&mut self) {
        let present = self.sifting.context;
        let more = CONTEXTS.into_iter().find(|&lines| lines > present);
        self.sifting.context = more.unwrap_or(0);
    }

    pub(super) fn fold(&mut self) {
        match &mut self.view.results {
            Results::Tree(tree) => tree.toggle(),
            Results::Matches(matches) if matches.is_outline() => matches.toggle_branch(),
            Results::Matches(matches) => matches.toggle_fold(),
            Results::Facts(_) | Results::None => self.say("there is nothing here to fold"),
        }
    }

    pub(super) fn fold_all(&mut self) {
        match &mut self.view.results {
            Results::Tree(tree) => tree.open_level(),
            Results::Matches(matches) if matches.is_outline() => matches.toggle_all_branches(),
            Results::Matches(_) => self.rearrange(|matches| {
                matches.folds_all = !matches.folds_all;
                matches.folded.clear();
            }),
            Results::Facts(_) | Results::None => self.say("there is nothing here to fold"),
        }
    }

    pub(super) fn toggle_folders(&mut self) {
        if let Some(tree) = self.view.tree_mut() {
            return tree.toggle_counts();
        }
        self.rearrange(|matches| {
            matches.counts_folders = !matches.counts_folders;
            matches.cursor = Cursor::default();
        });
    }

    pub(super) fn drop_file(&mut self) {
        self.rearrange(Matches::drop_file);
    }

    pub(super) fn toggle_mark(&mut self) {
        if let Some(matches) = self.view.matches_mut() {
            matches.toggle_mark();
        }
    }

    pub(super) fn cycle_order(&mut self) {
        let Some(matches) = self.view.matches_mut() else {
            return;
        };

        let next = match matches.order {
            Order::Relevance => Order::Path,
            Order::Path if matches.is_search() => Order::Modified,
            _ => Order::Relevance,
        };
        matches.order = next;
        matches.select_start();
        matches.invalidate_rows();

        // A search reads its files in order, so it starts again. Later ones keep the order.
        if let Question::Search { order, .. } = &mut matches.question {
            *order = next;
            matches.supersede();
            self.order = next;
        }
    }

    /// Changes what the rows are made from, and keeps the selection on its hit.
    fn rearrange(&mut self, change: impl FnOnce(&mut Matches)) {
        if let Some(matches) = self.view.matches_mut() {
            matches.hold_selection();
            change(matches);
            matches.invalidate_rows();
        }
    }
}
