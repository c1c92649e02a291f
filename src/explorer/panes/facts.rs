//! Draws a folder's summary: a row for each fact, or where there is no room, one for each section.

use ratatui::text::Span;

use super::canvas::{Canvas, Cells, SEPARATOR, Spans, list_room, on_show, title_room};
use crate::display::{
    ListedPath, counted, cut_end, cut_middle, fit, grouped, map, visible, width, wrap_after,
};
use crate::engine::{Area, Neighbour, Survey, Symbol};
use crate::explorer::state::{Fact, Facts, Focus};

/// The width of `Most called`, and a gap.
const TITLE_WIDTH: usize = 13;
/// In brief, a section takes no more rows than this after its first.
const MOST_MORE_ROWS: usize = 1;
const LONGEST_BAR: usize = 10;
/// The width of a name or a folder, where more follows it.
const NAME_WIDTH: usize = 28;

pub fn draw(canvas: &mut Canvas, facts: &Facts) {
    let state = canvas.state;
    let pane = canvas.layout.results;
    let title = match &facts.folder[..] {
        [] => state.checkout_name.clone(),
        folder => cut_middle(&visible(folder), title_room(pane) / 2),
    };

    let note = match &facts.survey.answer {
        _ if !facts.is_whole() || state.is_partial() => "partial",
        Some(survey) if !survey.gaps.is_empty() => "incomplete",
        _ => "",
    };
    canvas.frame(Focus::Results, &format!("{title}/"), note);
    let Some(survey) = &facts.survey.answer else {
        return;
    };

    let painter = Painter {
        survey,
        room: list_room(pane).saturating_sub(TITLE_WIDTH),
    };
    if state.view.focus != Focus::Results
        && (facts.rows.len() > pane.rows() || !canvas.layout.is_wide)
    {
        for (row, cells) in painter
            .briefly(canvas, facts, pane.rows())
            .into_iter()
            .enumerate()
        {
            canvas.row(pane.inner, row, cells);
        }
        return;
    }

    for (index, fact) in on_show(&facts.rows, facts.cursor, pane) {
        let is_first = index == facts.cursor.top || facts.rows[index - 1].title() != fact.title();
        let mut cells = painter.cells(canvas, fact);
        cells.left.insert(
            0,
            title_span(canvas, if is_first { fact.title() } else { "" }),
        );
        canvas.list_row(Focus::Results, facts.cursor, index, cells);
    }
}

fn title_span(canvas: &Canvas, title: &str) -> Span<'static> {
    canvas.span(fit(title, TITLE_WIDTH), "label")
}

/// `ADT/` for `llvm/include/llvm/ADT/`, unless the whole of it is short.
fn last_folders(other: &Neighbour, all: &[Neighbour]) -> String {
    let whole = map::area(&other.area);
    if width(&whole) <= NAME_WIDTH * 2 / 3 {
        return whole;
    }
    let listed = all.iter().map(|other| other.area.folder.as_slice());
    ListedPath::new(&other.area.folder, "/", listed).shortest()
}

struct Painter<'a> {
    survey: &'a Survey,
    /// The columns after a section's title.
    room: usize,
}

impl Painter<'_> {
    /// Each section on one row, and on more for as long as there are any to spare.
    fn briefly(&self, canvas: &Canvas, facts: &Facts, height: usize) -> Vec<Spans> {
        let mut spare = height.saturating_sub(facts.sections().count());
        let mut rows = Vec::new();

        for section in facts.sections() {
            let words: Vec<String> = section.iter().map(|fact| self.in_brief(fact)).collect();
            let separator = if words.len() > 1 { ", " } else { " " };
            let mut lines = wrap_after(&words.join(", "), separator, self.room);

            let more = (lines.len() - 1).min(spare).min(MOST_MORE_ROWS);
            spare -= more;
            let rest = lines.split_off(more).concat();
            lines.push(cut_end(&rest, self.room));

            let titles = std::iter::once(section[0].title()).chain(std::iter::repeat(""));
            let row =
                |(line, title)| vec![Span::raw(" "), title_span(canvas, title), Span::raw(line)];
            rows.extend(lines.into_iter().zip(titles).map(row));
        }
        rows
    }

    fn in_brief(&self, fact: &Fact) -> String {
        match fact {
            Fact::Size => map::extent(self.survey.files, self.survey.bytes),
            Fact::Language(_, words) => words.clone(),
            Fact::Readme(readme) if readme.summary.is_empty() => self.inside(&readme.path),
            Fact::Readme(readme) => visible(readme.summary.as_bytes()),
            Fact::Entry(symbol) => format!(
                "{} ({})",
                visible(symbol.name.as_bytes()),
                self.inside(&symbol.path)
            ),
            Fact::Part(part) => self.area(&part.area),
            Fact::File(file) => self.inside(&file.path),
            Fact::More { count, .. } => format!("{} more", grouped(*count)),
            Fact::DependsOn(other) => {
                last_folders(other, &self.survey.depends_on) + map::doubt(other)
            }
            Fact::UsedBy(other) => last_folders(other, &self.survey.used_by) + map::doubt(other),
            Fact::MostUsed(popular) => visible(popular.symbol.name.as_bytes()),
        }
    }

    /// A path, from the folder on if it lies inside.
    fn inside(&self, path: &[u8]) -> String {
        let below = path
            .strip_prefix(&self.survey.area.folder[..])
            .and_then(|rest| rest.strip_prefix(b"/"));
        visible(below.unwrap_or(path))
    }

    fn area(&self, area: &Area) -> String {
        match self.inside(map::area(area).as_bytes()) {
            own if own == "*" => "./*".to_owned(),
            other => other,
        }
    }

    fn cells(&self, canvas: &Canvas, fact: &Fact) -> Cells {
        let survey = self.survey;
        match fact {
            Fact::Size | Fact::Readme(_) => {
                vec![Span::raw(cut_end(&self.in_brief(fact), self.room))].into()
            }
            Fact::Language(share, words) => self.counted(
                canvas,
                vec![Span::raw(words.clone())],
                counted(share.files, "file"),
            ),
            Fact::File(file) => {
                let name = cut_end(&self.inside(&file.path), self.room * 3 / 4);
                self.counted(canvas, vec![Span::raw(name)], map::size(file.bytes))
            }
            Fact::More { .. } => {
                vec![canvas.span(format!("[{} …]", self.in_brief(fact)), "label")].into()
            }
            Fact::Entry(symbol) => {
                let is_last = survey.entries.last() == Some(symbol)
                    && survey.entry_files > survey.entries.len();
                let more = if is_last {
                    format!("of {}", grouped(survey.entry_files))
                } else {
                    String::new()
                };
                self.symbol(canvas, symbol, more)
            }
            Fact::MostUsed(popular) => self.symbol(
                canvas,
                &popular.symbol,
                format!("in {}", counted(popular.files, "file")),
            ),
            Fact::DependsOn(other) => self.neighbour(canvas, other, &survey.depends_on),
            Fact::UsedBy(other) => self.neighbour(canvas, other, &survey.used_by),
            Fact::Part(part) => {
                let count = counted(part.files, "file");
                let name = fit(
                    &self.area(&part.area),
                    self.name_width().min(self.widest_part() + 2),
                );
                let others: Vec<String> = part
                    .depends_on
                    .iter()
                    .map(|other| self.area(&other.area) + map::doubt(other))
                    .collect();
                let uses = if others.is_empty() {
                    String::new()
                } else {
                    format!("uses {}", others.join(" "))
                };

                let uses = cut_end(
                    &uses,
                    self.room
                        .saturating_sub(width(&name) + width(&count) + width(SEPARATOR)),
                );
                self.counted(
                    canvas,
                    vec![canvas.span(name, "path"), canvas.span(uses, "quiet")],
                    count,
                )
            }
        }
    }

    fn name_width(&self) -> usize {
        NAME_WIDTH.min(self.room / 2)
    }

    fn widest_part(&self) -> usize {
        self.survey
            .parts
            .iter()
            .map(|part| width(&self.area(&part.area)))
            .max()
            .unwrap_or(0)
    }

    fn counted(&self, canvas: &Canvas, left: Spans, count: String) -> Cells {
        Cells {
            left,
            right: vec![canvas.span(format!(" {count}"), "quiet")],
        }
    }

    fn symbol(&self, canvas: &Canvas, symbol: &Symbol, count: String) -> Cells {
        let name = fit(
            &visible(symbol.name.as_bytes()),
            self.name_width().saturating_sub(1),
        ) + " ";
        let place = cut_middle(
            &self.inside(&symbol.path),
            self.room.saturating_sub(width(&name) + width(&count) + 1),
        );
        self.counted(
            canvas,
            vec![canvas.span(name, "current"), canvas.span(place, "quiet")],
            count,
        )
    }

    /// Its bar is measured against the first of its list.
    fn neighbour(&self, canvas: &Canvas, other: &Neighbour, all: &[Neighbour]) -> Cells {
        let most = all.first().map_or(1, |first| first.lines);
        let bar = match LONGEST_BAR * other.lines / most {
            0 => "▏".to_owned(),
            length => "█".repeat(length),
        };

        let digits = width(&counted(most, "include"));
        let count = format!(" {:>digits$}", counted(other.lines, "include"));
        let folder = cut_middle(
            &map::area(&other.area),
            self.room.saturating_sub(LONGEST_BAR + 2 + width(&count)),
        );
        Cells {
            left: vec![
                canvas.span(folder, "path"),
                canvas.span(map::doubt(other), "warning"),
            ],
            right: vec![
                canvas.span(fit(&bar, LONGEST_BAR), "border"),
                canvas.span(count, "quiet"),
            ],
        }
    }
}
