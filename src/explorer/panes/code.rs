//! Turns a line of the preview into styled text: its gutter, colours and marks. It parses nothing,
//! and paints only what the engine has worked out.

use ratatui::style::Style;
use ratatui::text::Span as Text;

use super::canvas::{Canvas, Spans, marker};
use crate::display::{fit, glyphs, past::date, visible};
use crate::engine::{Decoration, Document, Emphasis, Question, Side, Span};
use crate::explorer::layout::{
    NARROW_BLAME, blame_width, gutter_width, margin_width, number_width,
};
use crate::explorer::state::{Focus, Preview, Row, State};

/// How far into a line is ever shown before or after the cursor.
const REACH: u32 = 2000;
/// How many of the list's files, on each side of the selected one, are looked through for hits to
/// mark.
const NEAR_GROUPS: usize = 300;

/// The widths of a commit's id and author in the gutter.
const ID_WIDTH: usize = 7;
const AUTHOR_WIDTH: usize = 9;

/// The names of a glyph's styles. Each lies over those before it.
type Layers = [Option<&'static str>; 4];

pub struct Painter<'a> {
    state: &'a State,
    preview: &'a Preview,
    document: &'a Document,
    /// The columns beside the gutter.
    room: usize,
    /// The name under the cursor, while the preview has the focus.
    cursor: Option<Span>,
    /// How many columns are scrolled off to the left, so that the cursor shows.
    scroll: usize,
}

impl<'a> Painter<'a> {
    pub fn new(state: &'a State, document: &'a Document, columns: usize) -> Painter<'a> {
        let preview = &state.view.preview;
        let name = preview.name();
        let mut painter = Painter {
            state,
            preview,
            document,
            room: columns.saturating_sub(gutter_width(state, document)),
            cursor: name.filter(|_| state.view.focus == Focus::Preview),
            scroll: 0,
        };

        if let Some(name) = name {
            painter.scroll = painter.scroll_to(name);
        }
        painter
    }

    /// How far to scroll to show a name on the cursor's line, with a quarter of the room after it.
    fn scroll_to(&self, name: Span) -> usize {
        let up_to_name = Span {
            start: self.reachable(self.preview.line()).start,
            end: name.end,
        };
        let text = up_to_name.of(self.document.text());
        let end: usize = glyphs(text, self.tab_width())
            .map(|(.., width)| width)
            .sum();

        if end < self.room {
            return 0;
        }
        end + self.room / 4 - self.room
    }

    fn tab_width(&self) -> usize {
        self.state.settings.tab_width.into()
    }

    /// The part of a line that can come into view.
    fn reachable(&self, number: u32) -> Span {
        let line = self.document.line(number);
        let mut start = line.start;
        if number == self.preview.line() {
            let column = self.preview.column.min(line.len() as u32);
            start += column.saturating_sub(REACH);
        }

        let end = line.end.min(start + 2 * REACH);
        Span { start, end }
    }

    pub fn line(&self, canvas: &Canvas, number: u32) -> Spans {
        let mut spans = self.gutter(canvas, number);
        let mut code = self.code(canvas, number);

        // A theme with no background for such a line has only its letters to colour.
        let tint = canvas.style(self.tint(number));
        if tint.bg.is_none() {
            code.iter_mut()
                .for_each(|span| span.style = span.style.patch(tint));
        }
        spans.extend(code);
        spans
    }

    /// The name of the style of a whole line that a change adds or removes.
    pub fn tint(&self, number: u32) -> &'static str {
        let origin = self.document.origin(number);
        match origin.side {
            _ if !origin.is_changed => "",
            Side::Before => "removed-line",
            Side::After => "added-line",
        }
    }

    /// What a change, or uncommitted work, has done to a line, and the style for that.
    fn sign(&self, number: u32) -> (&'static str, &'static str) {
        let origin = self.document.origin(number);
        if origin.is_changed {
            return if origin.side == Side::Before {
                ("-", "removed")
            } else {
                ("+", "added")
            };
        }

        let hunks = self
            .preview
            .decoration
            .answer
            .as_ref()
            .map_or(&[][..], |decoration| &decoration.uncommitted.hunks);
        let next = hunks.get(hunks.partition_point(|hunk| hunk.after.end <= number));
        match next {
            Some(hunk) if hunk.after.contains(&number) && hunk.before.is_empty() => ("+", "added"),
            Some(hunk) if hunk.after.contains(&number) => ("~", "label"),

            // Lines were removed below this one, or above the first.
            Some(hunk) if hunk.after == (number + 1..number + 1) => ("-", "removed"),
            _ if number == 1 && hunks.first().is_some_and(|hunk| hunk.after == (1..1)) => {
                ("-", "removed")
            }
            _ => ("", ""),
        }
    }

    fn gutter(&self, canvas: &Canvas, number: u32) -> Spans {
        let is_current = number == self.preview.line();
        let digits = number_width(self.document);
        let style = if is_current { "current" } else { "quiet" };
        let blame = self.blame(number).unwrap_or_default();
        let (sign, sign_style) = self.sign(number);
        let margin = margin_width(self.document);

        vec![
            canvas.span(marker(is_current), "current"),
            canvas.span(fit(&blame, blame_width(self.state)), "quiet"),
            canvas.span(
                format!("{:>digits$}", self.document.origin(number).line),
                style,
            ),
            canvas.span(format!("{sign:^margin$}"), sign_style),
        ]
    }

    /// Who last changed a line, as far as the gutter has room to say.
    fn blame(&self, number: u32) -> Option<String> {
        let blame = self.preview.blame.answer.as_ref()?;
        let commit = &blame.get(number as usize - 1)?.as_ref()?.commit;

        let id = format!("{:.ID_WIDTH$}", commit.id.short());
        if blame_width(self.state) == NARROW_BLAME {
            return Some(id);
        }
        let author = fit(&visible(commit.author.as_bytes()), AUTHOR_WIDTH);
        Some(format!("{id} {author} {}", date(commit.time)))
    }

    fn code(&self, canvas: &Canvas, number: u32) -> Spans {
        let reachable = self.reachable(number);
        let text = reachable.of(self.document.text()).trim_ascii_end();
        let mut marks = self.sought_in(reachable);
        marks.extend(self.hits_on(number));

        let mut spans = Spans::new();
        let last_column = self.scroll + self.room.saturating_sub(1);
        let mut last_layers = Layers::default();
        let mut end = 0;
        for (offset, glyph, width) in glyphs(text, self.tab_width()) {
            let start = end;
            end += width;
            if end > last_column {
                spans.push(canvas.span("…", "quiet"));
                break;
            }

            // A glyph that is scrolled off, wholly or in part, leaves blanks for what would show.
            let shown = if start < self.scroll {
                " ".repeat(end.saturating_sub(self.scroll)).into()
            } else {
                glyph
            };
            let layers = self.layers_at(reachable.start + offset as u32, &marks);
            match spans.last_mut() {
                Some(last) if layers == last_layers => *last.content.to_mut() += &shown,
                _ => spans.push(Text::styled(shown.into_owned(), style_of(canvas, layers))),
            }
            last_layers = layers;
        }
        spans
    }

    /// Where a part of the file has the text that `/` looks for.
    fn sought_in(&self, part: Span) -> Vec<Span> {
        let found = self.preview.found_on(part.of(self.document.text()));
        found.into_iter().map(|at| in_file(at, part)).collect()
    }

    /// Where the list's hits are on a line.
    fn hits_on(&self, number: u32) -> Vec<Span> {
        let Some(matches) = self.state.view.matches() else {
            return Vec::new();
        };
        // An outline's hits are every definition, and those stand out already.
        if matches.stage().is_outdated() || matches!(matches.question, Question::Outline(_)) {
            return Vec::new();
        }

        let selected = matches.selected_row().and_then(Row::index);
        let first = selected.map_or(0, |index| index.group.saturating_sub(NEAR_GROUPS));
        let near = matches.groups.iter().skip(first).take(2 * NEAR_GROUPS);

        let line = self.document.line(number);
        let text = line.of(self.document.text());
        let origin = self.document.origin(number);
        near.filter(|group| group.file.path == origin.path)
            .flat_map(|group| &group.file.hits)
            // The file may have changed since the hit was found.
            .filter(|hit| hit.line == origin.line && *hit.text == *text)
            .flat_map(|hit| hit.marks.iter().map(|&mark| in_file(mark, line)))
            .collect()
    }

    fn layers_at(&self, offset: u32, marks: &[Span]) -> Layers {
        let decoration = self.preview.decoration.answer.as_ref();
        let is_marked = marks.iter().any(|mark| mark.contains(offset));
        let is_cursor = self.cursor.is_some_and(|name| name.contains(offset));
        [
            decoration.and_then(|decoration| colour_at(decoration, offset)),
            decoration.and_then(|decoration| emphasis_at(decoration, offset)),
            is_marked.then_some("match"),
            is_cursor.then_some("cursor"),
        ]
    }
}

fn style_of(canvas: &Canvas, layers: Layers) -> Style {
    let styles = layers.into_iter().flatten().map(|name| canvas.style(name));
    styles.fold(Style::new(), Style::patch)
}

/// The name of the style of the syntax at an offset. An arm that is off has no colours.
fn colour_at(decoration: &Decoration, offset: u32) -> Option<&'static str> {
    if decoration.off.iter().any(|arm| arm.contains(offset)) {
        return Some("off");
    }
    Some(covering(&decoration.colours, offset)?.name())
}

fn emphasis_at(decoration: &Decoration, offset: u32) -> Option<&'static str> {
    match covering(&decoration.emphases, offset)? {
        Emphasis::Definition => Some("definition"),
        Emphasis::Unreferenced => Some("unreferenced"),
    }
}

/// The value at an offset, among spans that are in order.
fn covering<T: Copy>(spans: &[(Span, T)], offset: u32) -> Option<T> {
    let started = spans.partition_point(|(span, _)| span.start <= offset);
    let &(span, value) = spans[..started].last()?;
    span.contains(offset).then_some(value)
}

/// A span that counts from the start of a part of the file, as one that counts from the file's.
fn in_file(span: Span, part: Span) -> Span {
    Span {
        start: part.start + span.start,
        end: part.start + span.end,
    }
}
