//! What the answer on show left out, as lines of text. Both the layout and the drawing need them,
//! and this does neither.

use super::{Results, State, View};
use crate::display::{self, cut_end, visible, width, wrap};
use crate::engine::Gap;
use crate::explorer::keymap::{Command, Context};

impl View {
    /// What the lower list's answer left out. In a tree, that is the selected row's answer.
    pub fn gaps(&self) -> &[Gap] {
        match &self.results {
            Results::Matches(matches) => matches.gaps(),
            Results::Tree(tree) => tree.selected().map_or(&[], |node| node.gaps()),
            Results::Facts(facts) => facts
                .survey
                .answer
                .as_ref()
                .map_or(&[], |survey| &survey.gaps),
            Results::None => &[],
        }
    }
}

impl State {
    /// The view's gaps in at most so many rows. If they need more, the last row says so.
    pub fn gap_rows(&self, room: usize, most_rows: usize) -> Vec<String> {
        let mut lines = gap_lines(self.view.gaps(), room);
        let mut rows: Vec<String> = lines.by_ref().take(most_rows).collect();

        if lines.next().is_some()
            && let Some(last) = rows.last_mut()
        {
            let hint = self.gaps_hint(self.view.context());
            let text = format!("{}…", last.trim_end());
            *last = cut_end(&text, room.saturating_sub(width(&hint))) + &hint;
        }
        rows
    }

    /// ` · ! shows all`, or nothing where no key does.
    pub fn gaps_hint(&self, here: Context) -> String {
        let key = self.keymap.hint(Command::Gaps, here);
        key.map_or_else(String::new, |key| format!(" · {key} shows all"))
    }
}

/// A gap in the words of the command line.
pub fn gap_sentence(gap: &Gap) -> String {
    format!("incomplete: {}", display::gap(gap))
}

/// Each gap from a new line, and no line wider than the room.
pub(super) fn gap_lines(gaps: &[Gap], room: usize) -> impl Iterator<Item = String> {
    gaps.iter()
        .flat_map(move |gap| wrap(&visible(gap_sentence(gap).as_bytes()), room))
        .flat_map(move |line| break_word(line.trim_end(), room))
}

/// A path or a qualified name can be wider than the screen.
fn break_word(line: &str, room: usize) -> Vec<String> {
    let mut parts = Vec::new();
    let mut part = String::new();
    let mut used = 0;
    for letter in line.chars() {
        let columns = width(letter.encode_utf8(&mut [0; 4]));
        if used > 0 && used + columns > room {
            parts.push(std::mem::take(&mut part));
            used = 0;
        }
        part.push(letter);
        used += columns;
    }

    parts.push(part);
    parts
}
