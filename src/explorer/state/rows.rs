//! Turns a list's groups into the rows that are shown: hidden, narrowed, folded and sorted.

use std::collections::BTreeMap;

use bstr::{BString, ByteSlice};

use super::matches::{Group, Matches, Sifting};
use crate::display::LINES_PER_FILE;
use crate::engine::{Hit, Order, Question, Section, contains_smart_case};

/// A section of declarations in more files than this starts out folded.
const MOST_DECLARING_FILES: usize = 4;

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
    Folder {
        path: Box<BString>,
        files: usize,
        lines: usize,
    },
}

impl Row {
    pub fn group(&self) -> Option<usize> {
        match *self {
            Row::File { group, .. }
            | Row::Hit { group, .. }
            | Row::Context { group, .. }
            | Row::More { group, .. } => Some(group),
            Row::Section { .. } | Row::Folder { .. } => None,
        }
    }

    pub fn hit(&self) -> usize {
        match *self {
            Row::File { first: hit, .. }
            | Row::Hit { hit, .. }
            | Row::Context { hit, .. }
            | Row::More { hit, .. } => hit,
            Row::Section { .. } | Row::Folder { .. } => 0,
        }
    }

    /// Whether the selection can rest on it. A heading can be selected only while it is folded.
    pub fn is_stop(&self) -> bool {
        match *self {
            Row::Section { is_folded, .. } | Row::File { is_folded, .. } => is_folded,
            Row::Context { .. } => false,
            _ => true,
        }
    }
}

impl Matches {
    /// Which of a group's hits are listed.
    pub fn shown_hits(&self, group: &Group, sifting: Sifting) -> Vec<usize> {
        let file = &group.file;
        if file.provenance.intersects(sifting.hidden)
            || self.dropped.contains(&file.path)
            || !file.path.starts_with(&self.folder)
        {
            return Vec::new();
        }
        let passes = |hit: &Hit| {
            let has = |word: &str| {
                contains_smart_case(&hit.text, word) || contains_smart_case(&file.path, word)
            };
            self.narrowing.split_whitespace().all(|word| {
                word.strip_prefix('!')
                    .map_or_else(|| has(word), |word| word.is_empty() || !has(word))
            })
        };
        (0..file.hits.len())
            .filter(|&index| self.narrowing.is_empty() || passes(&file.hits[index]))
            .collect()
    }

    /// Makes the rows again if anything that they depend on has changed, and finds the selection among them.
    pub fn arrange(&mut self, sifting: Sifting) {
        if self.sifted.replace(sifting) == Some(sifting) {
            return;
        }
        let mut shown: Vec<(usize, Vec<usize>)> = self
            .groups
            .iter()
            .map(|group| self.shown_hits(group, sifting))
            .enumerate()
            .filter(|(_, hits)| !hits.is_empty())
            .collect();
        if self.order == Order::Path && !matches!(self.question, Question::Search { .. }) {
            shown.sort_by_key(|&(group, _)| {
                (self.groups[group].section, &self.groups[group].file.path)
            });
        }
        let lines: usize = shown.iter().map(|(_, hits)| hits.len()).sum();
        let files = match self.question {
            Question::Search { .. } => shown.len(),
            _ => shown
                .iter()
                .map(|&(group, _)| &self.groups[group].file.path)
                .collect::<hashbrown::HashSet<_>>()
                .len(),
        };
        self.totals = (
            files,
            lines,
            self.groups
                .iter()
                .map(|group| group.file.hits.len())
                .sum::<usize>()
                - lines,
        );
        self.rows = if self.counts_folders {
            self.folder_rows(&shown)
        } else {
            self.hit_rows(&shown, sifting)
        };
        match self.anchored_row() {
            Some(row) => self.cursor.follow(row),
            None => {
                let anchor = self.anchor.take();
                self.step(0);
                // An anchor that is not there yet may still come.
                self.anchor = anchor
                    .filter(|_| !self.stage().is_at_rest())
                    .or(self.anchor.take());
            }
        }
    }

    fn anchored_row(&self) -> Option<usize> {
        let anchor = self.anchor.as_ref()?;
        let distance = |(index, row): (usize, &Row)| {
            let group = self
                .groups
                .get(row.group()?)
                .filter(|group| row.is_stop() && group.file.path == anchor.path)?;
            let hit = &group.file.hits[row.hit()];
            Some((
                group.section != anchor.section,
                hit.text != anchor.text,
                hit.line.abs_diff(anchor.line),
                index,
            ))
        };
        self.rows
            .iter()
            .enumerate()
            .filter_map(distance)
            .min()
            .map(|(.., row)| row)
    }

    fn hit_rows(&self, shown: &[(usize, Vec<usize>)], sifting: Sifting) -> Vec<Row> {
        let mut rows = Vec::new();
        for part in shown.chunk_by(|a, b| self.groups[a.0].section == self.groups[b.0].section) {
            let section = self.groups[part[0].0].section;
            let is_folded = self.toggled_sections.contains(&section)
                != (section == Section::Declarations && part.len() > MOST_DECLARING_FILES);
            if section != Section::Whole {
                rows.push(Row::Section {
                    section,
                    lines: part.iter().map(|(_, hits)| hits.len()).sum(),
                    is_folded,
                });
            }
            for (group, hits) in part.iter().filter(|_| !is_folded) {
                self.add_file(&mut rows, *group, hits, sifting.context);
            }
        }
        rows
    }

    fn add_file(&self, rows: &mut Vec<Row>, group: usize, hits: &[usize], context: u32) {
        let file = &self.groups[group].file;
        let is_folded = self.folded.contains(&file.path) != self.folds_all;
        rows.push(Row::File {
            group,
            first: hits[0],
            lines: hits.len(),
            is_folded,
        });
        let count = match () {
            () if is_folded => return,
            () if self.expanded.contains(&file.path) || self.lists_everything() => hits.len(),
            () => hits.len().min(LINES_PER_FILE),
        };
        let mut next_line = 1;
        for (position, &hit) in hits[..count].iter().enumerate() {
            let line = file.hits[hit].line;
            let following = hits
                .get(position + 1)
                .map(|&next| file.hits[next].line)
                .filter(|&next| next >= line)
                .unwrap_or(u32::MAX);
            rows.extend(
                (line.saturating_sub(context).max(next_line)..line).map(|line| Row::Context {
                    group,
                    hit,
                    line,
                }),
            );
            rows.push(Row::Hit { group, hit });
            next_line = (line + context + 1).min(following);
            rows.extend((line + 1..next_line).map(|line| Row::Context { group, hit, line }));
        }
        rows.extend(hits.get(count).map(|&hit| Row::More {
            group,
            hit,
            lines: hits.len(),
        }));
    }

    fn lists_everything(&self) -> bool {
        use crate::engine::Relation::{Includes, Members};
        matches!(
            self.question,
            Question::Outline(_)
                | Question::Unused(_)
                | Question::Reach { .. }
                | Question::Follow {
                    relation: Members | Includes,
                    ..
                }
        )
    }

    /// The folders just below the deepest one that holds every file, the fullest first.
    fn folder_rows(&self, shown: &[(usize, Vec<usize>)]) -> Vec<Row> {
        let path = |&(group, _): &(usize, Vec<usize>)| &self.groups[group].file.path[..];
        let shared = shown
            .iter()
            .map(path)
            .reduce(|a, b| &a[..a.iter().zip(b).take_while(|(a, b)| a == b).count()])
            .unwrap_or_default();
        let depth = shared.rfind_byte(b'/').map_or(0, |slash| slash + 1);
        let mut counts: BTreeMap<&[u8], (usize, usize)> = BTreeMap::new();
        for file in shown {
            let end = path(file)[depth..]
                .find_byte(b'/')
                .map_or(depth, |slash| depth + slash + 1);
            let (files, lines) = counts.entry(&path(file)[..end]).or_default();
            (*files, *lines) = (*files + 1, *lines + file.1.len());
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, (_, lines))| std::cmp::Reverse(lines));
        counts
            .into_iter()
            .map(|(path, (files, lines))| Row::Folder {
                path: Box::new(path.into()),
                files,
                lines,
            })
            .collect()
    }
}
