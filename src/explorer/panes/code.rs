//! Turns a line of the preview into styled text: its gutter, colours and marks. It parses nothing,
//! and paints only what the engine has worked out.

use ratatui::style::Style;
use ratatui::text::Span as Text;

use super::canvas::{Canvas, Spans, marker, spans_width};
use crate::display::{fit, glyphs, past::date, visible, width};
use crate::engine::{Decoration, Document, Emphasis, Question, Side, Span};
use crate::explorer::layout::{NARROW_BLAME, blame_width, margin_width, number_width};
use crate::explorer::state::{Focus, Preview, State, Strip, View, Viewport, Window};

/// The widths of a commit's id and author in the gutter.
const ID_WIDTH: usize = 7;
const AUTHOR_WIDTH: usize = 9;

/// The names of a glyph's styles. Each lies over those before it.
type Layers = [Option<&'static str>; 5];

pub struct Painter<'a> {
    view: &'a View,
    preview: &'a Preview,
    document: &'a Document,
    viewport: &'a Viewport<'a>,
    blame_width: usize,
    /// What the cursor is on, while the preview has the focus.
    cursor: Option<Span>,
}

impl<'a> Painter<'a> {
    pub fn new(state: &'a State, window: Window, viewport: &'a Viewport) -> Painter<'a> {
        let has_focus = window == Window::Front && state.view.focus == Focus::Preview;
        Painter {
            view: state.view_in(window),
            preview: viewport.preview,
            document: viewport.document,
            viewport,
            blame_width: blame_width(state, window),
            cursor: viewport.preview.cursor_span().filter(|_| has_focus),
        }
    }

    pub fn row(&self, canvas: &Canvas, strip: Strip) -> Spans {
        let number = strip.line;
        let mut spans = self.gutter(canvas, number);
        let mut room = self.viewport.room;
        if strip.is_continued() {
            let blanks = spans_width(&spans) + strip.indent - 2;
            spans = vec![canvas.span(" ".repeat(blanks) + "› ", "border")];
            room = room.saturating_sub(strip.indent);
        }

        let is_last_row = !self.viewport.wraps || strip.text.end == self.document.line(number).end;
        let hidden = self.preview.folds.hidden_by(number).filter(|_| is_last_row);
        let fold = hidden
            .map(|lines| format!(" … {lines} more"))
            .unwrap_or_default();
        let mut code = self.code(canvas, strip, room.saturating_sub(width(&fold)));

        // A theme with no background for such a line has only its letters to colour.
        let tint = canvas.style(self.tint(number));
        if tint.bg.is_none() {
            code.iter_mut()
                .for_each(|span| span.style = span.style.patch(tint));
        }
        spans.extend(code);
        spans.push(canvas.span(if strip.is_cut { "…" } else { &fold }, "label"));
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
            canvas.span(fit(&blame, self.blame_width), "quiet"),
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
        if self.blame_width == NARROW_BLAME {
            return Some(id);
        }
        let author = fit(&visible(commit.author.as_bytes()), AUTHOR_WIDTH);
        Some(format!("{id} {author} {}", date(commit.time)))
    }

    fn code(&self, canvas: &Canvas, strip: Strip, room: usize) -> Spans {
        let text = strip.text.of(self.document.text()).trim_ascii_end();
        let mut marks = self.sought_in(strip.text);
        marks.extend(self.hits_on(strip.line));

        let mut spans = Spans::new();
        let last_column = strip.skipped + room.saturating_sub(1);
        let mut last_layers = Layers::default();
        let mut end = 0;
        for (offset, glyph, width) in glyphs(text, self.viewport.tab_width) {
            let start = end;
            end += width;
            if end > last_column {
                spans.push(canvas.span("…", "quiet"));
                break;
            }

            if end <= strip.skipped {
                continue;
            }

            // A glyph that is partly scrolled off leaves blanks for what would show.
            let shown = if start < strip.skipped {
                " ".repeat(end - strip.skipped).into()
            } else {
                glyph
            };
            let layers = self.layers_at(strip.text.start + offset as u32, &marks);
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
        let Some(matches) = self.view.matches() else {
            return Vec::new();
        };
        // An outline's hits are every definition, and those stand out already.
        if matches.stage().is_outdated() || matches!(matches.question, Question::Outline(_)) {
            return Vec::new();
        }

        let line = self.document.line(number);
        let text = line.of(self.document.text());
        let origin = self.document.origin(number);
        matches
            .near_groups()
            .iter()
            .filter(|group| group.file.path == origin.path)
            .flat_map(|group| &group.file.hits)
            // The file may have changed since the hit was found.
            .filter(|hit| hit.line == origin.line && *hit.text == *text)
            .flat_map(|hit| hit.marks.iter().map(|&mark| in_file(mark, line)))
            .collect()
    }

    /// The style of a place that means what the name under the cursor does.
    fn lit_at(&self, offset: u32) -> Option<&'static str> {
        let occurrence = self
            .preview
            .lit()
            .filter(|_| self.cursor.is_some())?
            .at(offset)?;
        Some(match (occurrence.is_certain, occurrence.is_write) {
            (false, _) => "possible-occurrence",
            (true, true) => "write",
            (true, false) => "occurrence",
        })
    }

    fn layers_at(&self, offset: u32, marks: &[Span]) -> Layers {
        let decoration = self.preview.decoration.answer.as_ref();
        let is_marked = marks.iter().any(|mark| mark.contains(offset));
        let is_cursor = self.cursor.is_some_and(|name| name.contains(offset));
        [
            decoration.and_then(|decoration| colour_at(decoration, offset)),
            decoration.and_then(|decoration| emphasis_at(decoration, offset)),
            is_marked.then_some("match"),
            self.lit_at(offset).filter(|_| !is_cursor),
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
