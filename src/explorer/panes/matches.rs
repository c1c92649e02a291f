//! Draws the list of hits. The state has made its rows, and `heading` words its title.

use ratatui::text::Span;

use super::bars;
use super::canvas::{Canvas, Cells, Spans, list_room, on_show, spans_width, title_room};
use super::heading::{self, Heading, why_empty};
use crate::display::{
    self, EXCERPT_TAB_WIDTH, Excerpt, ListedPath, as_call, cut_end, cut_middle, cut_start, fit,
    function_of, glyphs, grouped, lines_in_files, visible, width,
};
use crate::engine::{Access, FileHits, Head, Hit, Question, Reason, Relation, Section};
use crate::explorer::state::{Focus, FolderCount, MOST_CONTEXT, Matches, Row, depth_of};

/// How far each level of an outline is indented.
const OUTLINE_INDENT: usize = 2;
/// How much of a line's indentation is kept, at the most.
const DEEPEST_IN_BLANKS: usize = 8;
const DEEPEST_IN_TABS: usize = 2;
/// How many of a file's hits are looked at for the indentation that they share.
const INDENT_SAMPLE: usize = 200;
/// The least width of a line's number, so that the code of most files lines up.
const LEAST_DIGITS: usize = 3;

/// A label is left out where it would have fewer columns than this.
const LEAST_LABEL: usize = 8;
/// What stands before each label.
const LABEL_GAP: &str = "  ";
/// The columns that labels leave around a match.
const AROUND_MATCH: usize = 4;

/// The width of `left alone`, and a blank.
const SECTION_WIDTH: usize = 11;

pub fn draw(canvas: &mut Canvas, matches: &Matches) {
    let state = canvas.state;
    let pane = canvas.layout.results;
    let heading = Heading::of(state, matches, title_room(pane));
    canvas.frame(Focus::Results, &heading.title, &heading.note);

    if matches.has_ended_empty() {
        let rest = canvas.explain(pane.inner, &why_empty(state, matches));
        bars::gaps(canvas, rest);
        return;
    }

    let shown = || on_show(&matches.rows, matches.cursor, pane);
    let digits = number_width(matches, shown().map(|(_, row)| row));
    for (index, row) in shown() {
        let painter = Painter {
            canvas,
            matches,
            room: list_room(pane),
            digits,
        };
        let cells = match pinned_heading(matches, index) {
            Some(heading) => painter.pinned(heading, index),
            None => painter.cells(row, index),
        };
        canvas.list_row(Focus::Results, matches.cursor, index, cells);
    }
}

/// The width of the largest line number among some rows, or in their context.
fn number_width<'a>(matches: &Matches, rows: impl Iterator<Item = &'a Row>) -> usize {
    let hits = rows.filter_map(|row| matches.hit_of(row));
    let last = hits.map(|(_, hit)| hit.line).max().unwrap_or(0) + MOST_CONTEXT;
    last.to_string().len().max(LEAST_DIGITS)
}

/// A file's heading stays in view for as long as its lines do, over the first row on show.
fn pinned_heading(matches: &Matches, index: usize) -> Option<&Row> {
    let row = &matches.rows[index];
    let is_under_heading = row.index().is_some() && !row.is_file() && !matches.is_outline();
    let can_be_covered = index == matches.cursor.top && index != matches.cursor.row;
    if !is_under_heading || !can_be_covered {
        return None;
    }
    matches.rows[..index].iter().rfind(|row| row.is_file())
}

/// Turns the rows of a list into styled text.
struct Painter<'a> {
    canvas: &'a Canvas<'a>,
    matches: &'a Matches,
    room: usize,
    /// The width of a line's number.
    digits: usize,
}

impl Painter<'_> {
    /// A file's heading over a row, with the function of the lines below that.
    fn pinned(&self, heading: &Row, index: usize) -> Cells {
        let rows = &self.matches.rows;
        let below = rows
            .get(index + 1)
            .filter(|row| matches!(row, Row::Hit { .. } | Row::Context { .. }));
        let hit = below
            .filter(|_| self.has_name_above(index + 1))
            .and_then(|row| self.matches.hit_of(row));

        match (heading, hit.and_then(|(_, hit)| function_of(hit))) {
            (&Row::File { group, lines, .. }, Some(function)) => {
                let function = cut_end(&format!(" › {}", as_call(function)), self.room / 2);
                self.path(None, &self.matches.groups[group].file.path, function, lines)
            }
            _ => self.cells(heading, index),
        }
    }

    /// Whether a line's function has a row of its own, as it has wherever it has two lines.
    fn has_name_above(&self, index: usize) -> bool {
        let function_at = |row: &Row| {
            self.matches
                .hit_of(row)
                .and_then(|(_, hit)| function_of(hit))
        };
        let own = function_at(&self.matches.rows[index]);

        let above = self.matches.rows[..index].iter().rev();
        let mut run = above.take_while(|row| !row.is_file() && function_at(row) == own);
        own.is_some()
            && self.matches.groups_by_function()
            && run.any(|row| !matches!(row, Row::Context { .. }))
    }

    fn cells(&self, row: &Row, index: usize) -> Cells {
        let groups = &self.matches.groups;
        let ellipsis = |is_folded: bool| if is_folded { " …" } else { "" };

        match *row {
            Row::Section {
                section,
                lines,
                is_folded,
            } => {
                let title = format!("{}{}", section.title(), ellipsis(is_folded));
                Cells {
                    left: vec![self.canvas.span(title, "current")],
                    right: self.count(&grouped(lines)),
                }
            }
            Row::File {
                group,
                lines,
                is_folded,
                leads_section,
                ..
            } => {
                let section = leads_section.then_some(groups[group].section);
                self.path(
                    section,
                    &groups[group].file.path,
                    ellipsis(is_folded).to_owned(),
                    lines,
                )
            }
            Row::Folder(ref count) => count_cells(self.canvas, count, self.room),
            Row::Function { group, hit } => {
                let name = function_of(&groups[group].file.hits[hit]).map(as_call);
                let name = name.unwrap_or_else(|| "outside functions".to_owned());
                vec![
                    self.canvas
                        .span(cut_end(&format!(" {name}"), self.room), "function"),
                ]
                .into()
            }
            Row::More { lines, .. } => {
                let text = format!("{}  [all {lines} …]", " ".repeat(self.digits));
                vec![self.canvas.span(text, "label")].into()
            }
            Row::Context { group, line, .. } => match groups[group].context.get(&line) {
                Some(text) => self.context(&groups[group].file, line, text),
                None => Cells::default(),
            },
            Row::Hit { group, hit } if self.matches.is_flat() => {
                let group = &groups[group];
                self.flat_hit(group.section, &group.file, &group.file.hits[hit])
            }
            Row::Hit { group, hit } => {
                let file = &groups[group].file;
                match file.hits[hit].head() {
                    Some(head) => self.head(file, hit, head),
                    None => self.hit(file, &file.hits[hit], index),
                }
            }
        }
    }

    fn count(&self, text: &str) -> Spans {
        vec![self.canvas.span(format!(" {text}"), "quiet")]
    }

    /// A file's row.
    fn path(&self, section: Option<Section>, path: &[u8], suffix: String, lines: usize) -> Cells {
        let title = section
            .map(|section| format!("{}  ", section.title()))
            .unwrap_or_default();
        let right = self.count(&grouped(lines));
        let taken = width(&title) + width(&suffix) + spans_width(&right);

        let path = ListedPath::new(path, "", self.canvas.state.view.listed_paths());

        let left = vec![
            self.canvas.span(title, "current"),
            self.canvas
                .span(path.cut(self.room.saturating_sub(taken)), "path"),
            self.canvas.span(suffix, "function"),
        ];
        Cells { left, right }
    }

    /// The columns after a line's sign, its number and a blank.
    fn code_room(&self) -> usize {
        self.room.saturating_sub(self.digits + 2)
    }

    fn context(&self, file: &FileHits, line: u32, text: &[u8]) -> Cells {
        let excerpt = Excerpt {
            text,
            marks: &[],
            room: self.code_room(),
            unindent: self.unindent(file, text, self.code_room()),
        };

        let row = format!(" {line:>digits$} {}", excerpt.plain(), digits = self.digits);
        vec![self.canvas.span(row, "quiet")].into()
    }

    fn sign(&self, file: &FileHits, hit: &Hit) -> Span<'static> {
        let sign = if self.matches.is_marked(file, hit) {
            "*"
        } else if hit.is_doubted() {
            "?"
        } else {
            " "
        };
        self.canvas.span(sign, "warning")
    }

    fn gutter(&self, file: &FileHits, hit: &Hit) -> Spans {
        let number = format!("{:>digits$} ", hit.line, digits = self.digits);
        vec![self.sign(file, hit), self.canvas.span(number, "quiet")]
    }

    fn hit(&self, file: &FileHits, hit: &Hit, index: usize) -> Cells {
        let mut left = self.gutter(file, hit);
        let right = self.labels(hit, index);
        let room = self.code_room().saturating_sub(spans_width(&right));

        left.extend(self.canvas.excerpt(&Excerpt {
            text: &hit.text,
            marks: &hit.marks,
            room,
            unindent: self.unindent(file, &hit.text, room),
        }));
        Cells { left, right }
    }

    /// A row of an outline, or a member: `12   - int area() const      public function`.
    fn head(&self, file: &FileHits, index: usize, head: &Head) -> Cells {
        let hit = &file.hits[index];
        let mut left = self.gutter(file, hit);
        if self.matches.is_outline() {
            let sign = match self.matches.is_closed(index) {
                Some(true) => "+",
                Some(false) => "-",
                None => " ",
            };
            let indent = " ".repeat((OUTLINE_INDENT * depth_of(hit)).min(self.room / 4));
            left.push(self.canvas.span(format!("{indent}{sign} "), "quiet"));
        }

        // A signature mostly shows its own kind, so that is the first to go.
        let room = self.room.saturating_sub(spans_width(&left));
        let access = head.access.map(Access::name).or(head.owner.as_deref());
        let mut right =
            Vec::from_iter(access.map(|text| self.canvas.span(format!(" {text}"), "quiet")));
        let kind =
            display::kind_label(hit).map(|kind| self.canvas.span(format!(" {kind}"), "label"));
        let spare = room.saturating_sub(spans_width(&right) + width(&head.signature));
        right.splice(..0, kind.filter(|kind| kind.width() < spare));

        // What follows the name says more than the type before it.
        let room = room.saturating_sub(spans_width(&right));
        let (before, rest) = head.signature.split_at(head.name.start as usize);
        let (name, after) = rest.split_at(head.name.len());
        let [before, name, after] = [before, name, after].map(|part| visible(part.as_bytes()));
        let before = cut_start(
            &before,
            room.saturating_sub(width(&name) + width(&after))
                .max(room / 5),
        );
        let name = cut_end(&name, room.saturating_sub(width(&before)));
        let after = cut_end(&after, room.saturating_sub(width(&before) + width(&name)));

        left.extend([
            self.canvas.span(before, "quiet"),
            self.canvas.span(name, "current"),
            Span::raw(after),
        ]);
        Cells { left, right }
    }

    /// A hit with no heading above it: `left alone  open_door  door.c:12  lock(door);`.
    fn flat_hit(&self, section: Section, file: &FileHits, hit: &Hit) -> Cells {
        let label = heading::short_title(section);
        let mut left = vec![
            self.sign(file, hit),
            self.canvas.span(fit(label, SECTION_WIDTH), "label"),
        ];
        let room = self.room.saturating_sub(spans_width(&left));

        let place = cut_middle(
            &format!("{}:{}", visible(&file.path), hit.line),
            room * 2 / 5,
        );
        let right = self.count(&place);
        let function = hit
            .meaning
            .as_ref()
            .and_then(|meaning| meaning.scope.as_deref())
            .map(|scope| format!("{} ", visible(scope.as_bytes())));
        let room = room.saturating_sub(spans_width(&right));
        let function = cut_end(&function.unwrap_or_default(), room);

        let room = room.saturating_sub(width(&function) + 1);
        left.extend([self.canvas.span(function, "current"), Span::raw(" ")]);
        match self.reason(hit) {
            _ if room < 2 * LEAST_LABEL => {}
            Some(reason) => left.push(self.canvas.span(cut_end(&reason, room), "quiet")),
            None => left.extend(self.canvas.excerpt(&Excerpt {
                text: &hit.text,
                marks: &hit.marks,
                room,
                unindent: usize::MAX,
            })),
        }
        Cells { left, right }
    }

    /// A hit's kind, function and reason. They take their room in that order, from the right.
    fn labels(&self, hit: &Hit, index: usize) -> Spans {
        let scope = display::scope_label(hit).filter(|_| !self.has_name_above(index));
        let labels = [
            (display::kind_label(hit).map(str::to_owned), "label"),
            (scope, "quiet"),
            (self.reason(hit), "quiet"),
        ];

        let mut room = self.code_room().saturating_sub(self.kept_for_code(hit));
        let mut spans = Vec::new();
        for (label, style) in labels {
            if let Some(label) = label
                && room >= LEAST_LABEL
            {
                let label = format!("{LABEL_GAP}{}", cut_end(&label, room - LABEL_GAP.len()));
                room = room.saturating_sub(width(&label));
                spans.insert(0, self.canvas.span(label, style));
            }
        }
        spans
    }

    /// A symbol's page gives no reason but the `#if` that sets a line apart from its twins.
    fn reason(&self, hit: &Hit) -> Option<String> {
        let reason = hit.reason.as_ref()?;
        let is_condition = matches!(**reason, Reason::Arm { .. });
        (is_condition || !self.matches.is_page())
            .then(|| visible(display::reason(reason).as_bytes()))
    }

    /// The columns that labels leave to the code: room for the match, and two fifths of the row if
    /// the line can fill them.
    fn kept_for_code(&self, hit: &Hit) -> usize {
        let room = self.code_room();
        let for_match = hit
            .marks
            .first()
            .map_or(0, |mark| mark.len() + AROUND_MATCH);

        // A column takes four bytes at most, and a line can be very long.
        let code = hit.text.trim_ascii();
        let code_width = width(&visible(&code[..code.len().min(4 * room)]));
        for_match.max(room * 2 / 5).min(code_width)
    }

    /// How much of a line's indentation to leave out. It is all, where any would cut the line.
    fn unindent(&self, file: &FileHits, text: &[u8], room: usize) -> usize {
        if !self.shows_nesting() {
            return usize::MAX;
        }

        let sample = file.hits.iter().take(INDENT_SAMPLE);
        let shared = sample.map(|hit| indent_of(&hit.text)).min().unwrap_or(0);
        let deepest = if text.starts_with(b"\t") {
            DEEPEST_IN_TABS
        } else {
            DEEPEST_IN_BLANKS
        };
        let left_out = shared.max(indent_of(text).saturating_sub(deepest));

        let rest = text[left_out.min(indent_of(text))..].trim_ascii_end();
        let mut widths = glyphs(rest, EXCERPT_TAB_WIDTH).map(|(.., width)| width);
        let fits = widths.try_fold(room, usize::checked_sub).is_some();
        if fits { left_out } else { usize::MAX }
    }

    /// Whether the lines of a file are read together, so that their indentation says something.
    fn shows_nesting(&self) -> bool {
        let lists_structure = match &self.matches.question {
            Question::Page(_) => true,
            Question::Follow { relation, .. } => *relation == Relation::Uses,
            _ => false,
        };
        lists_structure || self.canvas.state.sifting.context > 0
    }
}

/// A folder's row, in a list or a tree.
pub fn count_cells(canvas: &Canvas, count: &FolderCount, room: usize) -> Cells {
    let counts = format!(" {}", lines_in_files(count.lines, count.files));
    let path = if count.path.is_empty() {
        "./".to_owned()
    } else {
        visible(&count.path)
    };
    Cells {
        left: vec![canvas.span(
            cut_middle(&path, room.saturating_sub(width(&counts))),
            "path",
        )],
        right: vec![canvas.span(counts, "quiet")],
    }
}

fn indent_of(text: &[u8]) -> usize {
    text.len() - text.trim_ascii_start().len()
}
