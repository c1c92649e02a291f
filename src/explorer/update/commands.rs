//! What each command of the keymap does. It knows no keys, and leaves all but the smallest steps
//! to the files beside it.

use crate::engine::{Provenance, Relation, Slot};
use crate::explorer::keymap::Command;
use crate::explorer::state::Direction::{Backward, Forward};
use crate::explorer::state::{
    Among, AtDefinition, Choices, Destination, Effect, Finds, Focus, Purpose, Results, Row, State,
};

impl State {
    pub(super) fn run(&mut self, command: Command) {
        let pane = self.view.active();
        let is_in_change =
            pane == Focus::Choices && self.view.stream().is_some_and(Choices::is_change);
        let is_in_folders = pane == Focus::Choices && self.view.is_start();

        match command {
            // Moving.
            Command::Down => self.step(pane, 1),
            Command::Up => self.step(pane, -1),
            Command::PageDown => self.scroll(pane, self.page_rows()),
            Command::PageUp => self.scroll(pane, -self.page_rows()),
            Command::HalfDown => self.scroll(pane, self.half_page_rows()),
            Command::HalfUp => self.scroll(pane, -self.half_page_rows()),
            Command::First => self.step(pane, isize::MIN),
            Command::Last => self.step(pane, isize::MAX),
            Command::Right => self.step_sideways(Forward),
            Command::Left => self.step_sideways(Backward),
            Command::NextPane => self.change_pane(Forward),
            Command::PreviousPane => self.change_pane(Backward),
            Command::NextHit => self.next_hit(Forward),
            Command::PreviousHit => self.next_hit(Backward),
            Command::NextFile if is_in_change => self.leap_in_change(Forward),
            Command::PreviousFile if is_in_change => self.leap_in_change(Backward),
            Command::NextFile => self.leap(Forward, Row::is_file),
            Command::PreviousFile => self.leap(Backward, Row::is_file),
            Command::NextSection => self.leap(Forward, Row::is_section),
            Command::PreviousSection => self.leap(Backward, Row::is_section),
            Command::Forward => self.go_forward(),
            Command::Back => self.go_back(),
            Command::Accept => self.accept(),
            Command::Escape => self.escape(),
            Command::Interrupt => self.interrupt(),

            // Reading.
            Command::NextOccurrence => self.step_occurrence(Forward, Among::Occurrences),
            Command::PreviousOccurrence => self.step_occurrence(Backward, Among::Occurrences),
            Command::NextWrite => self.step_occurrence(Forward, Among::Writes),
            Command::PreviousWrite => self.step_occurrence(Backward, Among::Writes),
            Command::NextFunction => self.step_function(Forward),
            Command::PreviousFunction => self.step_function(Backward),
            Command::NextParagraph => self.step_paragraph(Forward),
            Command::PreviousParagraph => self.step_paragraph(Backward),
            Command::Partner => self.go_to_partner(),
            Command::LineStart => self.go_along_line(Backward),
            Command::LineEnd => self.go_along_line(Forward),
            Command::ScrollDown => self.scroll_line(Forward),
            Command::ScrollUp => self.scroll_line(Backward),
            Command::ScrollRight => self.scroll_sideways(Forward),
            Command::ScrollLeft => self.scroll_sideways(Backward),
            Command::Centre => self.centre(),
            Command::Wrap => self.toggle_wrap(),
            Command::Fold if pane == Focus::Preview => self.fold_block(),
            Command::FoldAll if pane == Focus::Preview => self.fold_file(),
            Command::Pin => self.toggle_pin(),
            Command::OtherPreview => self.go_to_other_preview(),

            // Asking for text.
            Command::Symbols => self.new_prompt(Finds::Anything, ""),
            Command::Places => self.open_places(),
            Command::Reveal => self.reveal(),
            Command::SearchHere => self.search_here(),
            Command::Files => self.new_prompt(Finds::Files, ""),
            Command::Text => self.new_prompt_in_quotes(""),
            Command::Message => self.new_prompt_in_quotes("message:"),
            Command::Palette => self.open_input(Purpose::Palette, ""),
            Command::History => self.open_input(Purpose::History, ""),
            Command::Find => self.start_finding(),
            Command::Reach => self.start_reaching(),
            Command::Prefer => self.start_preferring(),

            // Following the selected name or file.
            Command::Definition => self.jump_to(Relation::Definitions, AtDefinition::Jump),
            Command::Type => self.jump_to(Relation::Type, AtDefinition::Jump),
            Command::Companion => self.with_selection(State::jump_to_companion),
            Command::Expand => self.with_selection(|state, spot| state.expand(spot, 1)),
            Command::Candidates => self.open_candidates(),
            Command::References => self.open_page(),
            Command::SameName => self.toggle_same_name(),
            Command::Writes => self.open_relation(Relation::Writes),
            Command::Family => self.open_relation(Relation::Family),
            Command::Overrides => self.open_relation(Relation::Overrides),
            Command::Members => self.open_relation(Relation::Members),
            Command::Callers => self.open_calls(Relation::Callers),
            Command::Callees => self.open_calls(Relation::Callees),
            Command::Includers => self.open_includers(),
            Command::ClassTree => self.open_class_tree(),
            Command::Outline => self.open_outline(),
            Command::Includes => self.with_selection(State::open_includes),
            Command::Conditions => self.with_selection(State::open_conditions),
            Command::Unused => self.with_selection(State::open_unused),

            // Git's history.
            Command::Changes => self.open_change("."),
            Command::Commit => self.ask_for_commit(),
            Command::BlameBefore => self.with_selection(State::ask_for_line_before),
            Command::Log => self.open_log(),
            Command::Link => self.with_selection(State::ask_for_link),
            Command::Revision => self.open_input(Purpose::Revision, ""),
            Command::NextChange => self.next_change(Forward),
            Command::PreviousChange => self.next_change(Backward),
            Command::Tick => self.toggle_tick(),
            Command::Mark | Command::Fold if is_in_change => self.toggle_tick(),

            // Changing what a list shows.
            Command::HideTests => self.toggle_hidden(Provenance::TEST),
            Command::HideGenerated => self.toggle_hidden(Provenance::GENERATED),
            Command::ShowHidden => self.show_hidden(),
            Command::Context => self.cycle_context(),
            Command::Fold if is_in_folders => self.toggle_folder(),
            Command::FoldAll if is_in_folders => self.close_folders(),
            Command::Fold => self.fold(),
            Command::FoldAll => self.fold_all(),
            Command::Folders if self.view.tree().is_some() => self.toggle_folders(),
            Command::Sort | Command::Folders | Command::Drop | Command::Mark
                if self.view.matches().is_none() =>
            {
                self.say("that key works in a list of hits")
            }
            Command::Sort => self.cycle_order(),
            Command::Folders => self.toggle_folders(),
            Command::Drop => self.drop_file(),
            Command::Mark => self.toggle_mark(),

            // Taking the selection elsewhere.
            Command::Edit => self.with_selection(State::edit),
            Command::Quickfix => self.edit_all(),
            Command::Copy => self.with_selection(State::copy),
            Command::Bookmark => self.with_selection(State::toggle_bookmark),
            Command::Note => self.with_selection(State::start_noting),
            Command::CopyMarkdown => self.export(Destination::Clipboard),
            Command::SaveMarkdown => self.start_saving(),

            // The screen and the process.
            Command::Help => self.open_help(""),
            Command::Gaps => self.open_gaps(),
            Command::Zoom => self.toggle_zoom(),
            Command::Blame => self.view.shows_blame = !self.view.shows_blame,
            Command::Mouse => self.toggle_mouse(),
            Command::Redraw => self.effects.push(Effect::Redraw),
            Command::Suspend => self.effects.push(Effect::Suspend),
            Command::Quit => self.effects.push(Effect::Quit),
        }
    }

    /// Undoes the nearest thing that there is to undo.
    fn escape(&mut self) {
        let focus = self.view.focus;
        if self.is_searching() {
            self.stop();
        } else if focus == Focus::Preview && !self.view.preview.sought.is_empty() {
            self.view.preview.sought.clear();
        } else if focus == Focus::Preview && self.view.preview.repeated.is_some() {
            self.view.preview.repeated = None;
        } else if self.is_zoomed {
            self.is_zoomed = false;
        } else if focus == Focus::Prompt && self.view.finds != Finds::Anything {
            self.go_back();
        } else if self.has_only_limit() {
            self.lift_limit();
        } else {
            self.step_out();
        }
    }

    fn interrupt(&mut self) {
        if !self.view.prompt.value().is_empty() || !self.view.within.is_empty() {
            // A change that the text named goes with it.
            let home = self.view.home.clone();
            self.new_prompt(Finds::Anything, "");
            self.view.home = home;
        } else if self.is_searching() {
            self.stop();
        } else {
            self.effects.push(Effect::Quit);
        }
    }

    /// Whether the user is waiting for an answer that they asked for.
    fn is_searching(&self) -> bool {
        let is_list_loading = match &self.view.results {
            // Under the upper list, the hits only follow its selection.
            Results::Matches(_) if self.view.choices.is_some() => false,
            Results::Matches(matches) => matches.stage().is_unfinished(),
            Results::Tree(tree) => tree.loading.is_some(),
            Results::Facts(_) | Results::None => false,
        };
        self.jump.is_some()
            || is_list_loading
            || self.view.stream().is_some_and(Choices::is_streaming)
    }

    /// Stops the jump, or else the list's search.
    fn stop(&mut self) {
        self.say("stopped");

        if self.jump.take().is_some() {
            self.effects.push(Effect::Cancel(Slot::Lookup));
            return;
        }

        if let Some(choices) = self
            .view
            .choices
            .as_mut()
            .filter(|choices| choices.is_streaming())
        {
            choices.stop_stream();
            self.effects.push(Effect::Cancel(Slot::Choices));
            return;
        }

        match &mut self.view.results {
            Results::Matches(matches) => matches.stop(),
            Results::Tree(tree) => tree.stop(),
            Results::Facts(_) | Results::None => {}
        }
        self.effects.push(Effect::Cancel(Slot::Hits));
    }
}
