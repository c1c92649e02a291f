//! Turns a list's groups into the rows that are shown: hidden, narrowed, folded and sorted. It
//! never changes the groups.

use super::counts::{FolderCount, by_folder};
use super::matches::{Group, HitIndex, Matches, Sifting, Space, Totals, count_hits};
use crate::display::LINES_PER_FILE;
use crate::engine::{FileHits, Hit, Order, Question, Relation, Section, contains_smart_case};

/// A section of declarations in more files than this starts out folded.
const MOST_DECLARING_FILES: usize = 4;

/// `group` is an index into the list's groups, and `hit` and `first` into that group's hits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Row {
    Section {
        section: Section,
        lines: usize,
        is_folded: bool,
    },
    File {
        group: usize,
        first: usize,
        lines: usize,
        is_folded: bool,
        /// It also stands for its section's heading, which has no row to itself.
        leads_section: bool,
    },
    /// The function that a hit is in, and those after it.
    Function {
        group: usize,
        hit: usize,
    },
    Hit {
        group: usize,
        hit: usize,
    },
    /// A line near a hit.
    Context {
        group: usize,
        hit: usize,
        line: u32,
    },
    /// `[all N …]`.
    More {
        group: usize,
        hit: usize,
        lines: usize,
    },
    /// Boxed, because a list can have a million rows and all are the size of the largest.
    Folder(Box<FolderCount>),
}

/// A group that is listed, and which of its hits are. There is at least one.
struct Shown<'a> {
    index: usize,
    group: &'a Group,
    hits: Vec<usize>,
}

impl Row {
    /// The hit that it shows or belongs to.
    pub fn index(&self) -> Option<HitIndex> {
        match *self {
            Row::File {
                group, first: hit, ..
            }
            | Row::Function { group, hit }
            | Row::Hit { group, hit }
            | Row::Context { group, hit, .. }
            | Row::More { group, hit, .. } => Some(HitIndex { group, hit }),
            Row::Section { .. } | Row::Folder(_) => None,
        }
    }

    pub fn is_file(&self) -> bool {
        matches!(self, Row::File { .. })
    }

    pub fn is_section(&self) -> bool {
        matches!(
            self,
            Row::Section { .. }
                | Row::File {
                    leads_section: true,
                    ..
                }
        )
    }

    /// Whether the selection can rest on it. A heading can be selected only while it is folded.
    pub fn is_stop(&self) -> bool {
        match *self {
            Row::Section { is_folded, .. } | Row::File { is_folded, .. } => is_folded,
            Row::Context { .. } | Row::Function { .. } => false,
            Row::Hit { .. } | Row::More { .. } | Row::Folder(_) => true,
        }
    }
}

impl Matches {
    /// Has the rows made again before the next frame.
    pub fn invalidate_rows(&mut self) {
        self.sifted = None;
    }

    /// Makes the rows again if anything that they depend on has changed, and finds the selection
    /// among them.
    pub fn arrange(&mut self, sifting: Sifting, space: Space) {
        if self.sifted == Some(sifting) && self.space == space {
            return;
        }
        self.space = space;

        let shown = self.shown_groups(sifting);
        let totals = self.totals_of(&shown);
        let rows = if self.counts_folders {
            let files = shown
                .iter()
                .map(|shown| (shown.group.file.path.as_slice(), shown.hits.len()));
            by_folder(files)
                .into_iter()
                .map(|count| Row::Folder(count.into()))
                .collect()
        } else {
            let most_lines = if totals.files == 1 || self.lists_everything() {
                usize::MAX
            } else {
                LINES_PER_FILE
            };
            self.with_functions(self.hit_rows(&shown, sifting.context, most_lines))
        };

        self.rows = rows;
        self.totals = totals;
        self.sifted = Some(sifting);
        self.restore_selection();
    }

    /// The groups that are listed, in the order in which they are.
    fn shown_groups(&self, sifting: Sifting) -> Vec<Shown<'_>> {
        let mut shown = Vec::new();
        for (index, group) in self.groups.iter().enumerate() {
            let hits = self.shown_hits(group, sifting);
            if !hits.is_empty() {
                shown.push(Shown { index, group, hits });
            }
        }

        // The engine sorts a search itself.
        if self.order == Order::Path && !self.is_search() {
            shown.sort_by_key(|shown| (shown.group.section, &shown.group.file.path));
        }
        shown
    }

    /// Which of a group's hits are listed.
    pub(super) fn shown_hits(&self, group: &Group, sifting: Sifting) -> Vec<usize> {
        let file = &group.file;
        let is_hidden = file.provenance.intersects(sifting.hidden)
            || self.dropped.contains(&file.path)
            || !file.path.starts_with(&self.folder);
        if is_hidden {
            return Vec::new();
        }

        let all = 0..file.hits.len();
        if self.narrowing.is_empty() {
            return all.collect();
        }
        all.filter(|&index| self.passes_narrowing(file, &file.hits[index]))
            .collect()
    }

    /// `lock !test` keeps the lines that have `lock` and lack `test`, in their text or their path.
    fn passes_narrowing(&self, file: &FileHits, hit: &Hit) -> bool {
        let has = |word: &str| {
            contains_smart_case(&hit.text, word) || contains_smart_case(&file.path, word)
        };
        let mut words = self.narrowing.split_whitespace();
        words.all(|word| match word.strip_prefix('!') {
            Some("") => true,
            Some(unwanted) => !has(unwanted),
            None => has(word),
        })
    }

    fn totals_of(&self, shown: &[Shown]) -> Totals {
        // Only in a search does each file have one group, which saves hashing a long list's paths.
        let files = if self.is_search() {
            shown.len()
        } else {
            let paths = shown.iter().map(|shown| &shown.group.file.path);
            paths.collect::<hashbrown::HashSet<_>>().len()
        };

        let lines = count_lines(shown);
        Totals {
            files,
            lines,
            hidden_lines: count_hits(&self.groups) - lines,
        }
    }

    /// A file shows no more than `most_lines`, until it is expanded.
    fn hit_rows(&self, shown: &[Shown], context: u32, most_lines: usize) -> Vec<Row> {
        if let [file] = shown
            && self.is_outline()
        {
            return self.outline_rows(file.index, &file.hits);
        }

        let mut rows = Vec::new();
        if self.is_flat() {
            shown
                .iter()
                .for_each(|file| add_hits(&mut rows, file, file.hits.len(), context));
            return rows;
        }

        for files in shown.chunk_by(|a, b| a.group.section == b.group.section) {
            let section = files[0].group.section;
            let starts_folded =
                section == Section::Declarations && files.len() > MOST_DECLARING_FILES;
            let is_folded = starts_folded != self.toggled_sections.contains(&section);

            let shares_row = section != Section::Whole && self.space.is_cramped && !is_folded;
            if section != Section::Whole && !shares_row {
                rows.push(Row::Section {
                    section,
                    lines: count_lines(files),
                    is_folded,
                });
            }
            if !is_folded {
                for (position, file) in files.iter().enumerate() {
                    rows.push(self.file_row(file, shares_row && position == 0));
                    self.add_lines(&mut rows, file, context, most_lines);
                }
            }
        }
        rows
    }

    fn is_folded(&self, shown: &Shown) -> bool {
        self.folded.contains(&shown.group.file.path) != self.folds_all
    }

    fn file_row(&self, shown: &Shown, leads_section: bool) -> Row {
        Row::File {
            group: shown.index,
            first: shown.hits[0],
            lines: shown.hits.len(),
            is_folded: self.is_folded(shown),
            leads_section,
        }
    }

    fn add_lines(&self, rows: &mut Vec<Row>, shown: &Shown, context: u32, most_lines: usize) {
        if self.is_folded(shown) {
            return;
        }

        let lines = shown.hits.len();
        let is_expanded = self.expanded.contains(&shown.group.file.path);
        let count = if is_expanded {
            lines
        } else {
            lines.min(most_lines)
        };
        add_hits(rows, shown, count, context);

        if let Some(&hit) = shown.hits.get(count) {
            let group = shown.index;
            rows.push(Row::More { group, hit, lines });
        }
    }

    /// Whether the first few lines of a file would be no use without the rest.
    fn lists_everything(&self) -> bool {
        match &self.question {
            Question::Outline(_) | Question::Unused(_) | Question::Reach { .. } => true,
            Question::Follow { relation, .. } => {
                matches!(
                    relation,
                    Relation::Members | Relation::Includes | Relation::Family
                )
            }
            _ => false,
        }
    }
}

fn count_lines(shown: &[Shown]) -> usize {
    shown.iter().map(|shown| shown.hits.len()).sum()
}

/// Adds a file's first `count` hits, and the lines around them. No line is added twice.
fn add_hits(rows: &mut Vec<Row>, shown: &Shown, count: usize, context: u32) {
    let group = shown.index;
    let line_of = |hit: usize| shown.group.file.hits[hit].line;

    let mut first_unshown = 1;
    for (position, &hit) in shown.hits[..count].iter().enumerate() {
        let line = line_of(hit);
        let context_row = |line| Row::Context { group, hit, line };

        let start = line.saturating_sub(context).max(first_unshown);
        rows.extend((start..line).map(context_row));
        rows.push(Row::Hit { group, hit });

        // The lines after it stop at the next hit, if that is further down the file.
        first_unshown = line + context + 1;
        if let Some(&next) = shown.hits.get(position + 1)
            && line_of(next) >= line
        {
            first_unshown = first_unshown.min(line_of(next));
        }
        rows.extend((line + 1..first_unshown).map(context_row));
    }
}
