//! A file as it is now: its text, and all that is worked out from it, each part when it is first needed.
//!
//! Nothing here knows of the index.

mod cache;
mod meaning;
mod passage;
mod structure;

use std::sync::{Arc, Mutex, OnceLock};

use bstr::BString;
use hashbrown::HashMap;

pub use cache::{Sources, lock};
pub use meaning::Meaning;
pub use passage::Passage;

use crate::checkout::{Checkout, Skip, Stamp, file_name};
use crate::files::{self, FileId, Root, Version};
use crate::lang::words::{identifier_at, line_around};
use crate::lang::{
    Colour, Conventions, Declaration, Depth, Language, Outline, Reading, Region, Span, regions,
};

const LONG_LINE: usize = 1024;

pub struct Source {
    pub file: FileId,
    pub path: BString,
    pub text: Vec<u8>,
    pub language: &'static Language,
    pub stamp: Stamp,
    conventions: Arc<Conventions>,
    regions: OnceLock<Option<Vec<Region>>>,
    reading: OnceLock<Reading>,
    line_starts: OnceLock<Vec<u32>>,
    structure: structure::Structure,
    /// The last long line that was copied, and where it starts.
    long_line: Mutex<Option<(u32, Arc<[u8]>)>>,
    passages: Mutex<HashMap<Span, Arc<Passage>>>,
}

impl Source {
    /// Reads a file. `version` must have been taken before this call, or be unknown.
    pub fn load(checkout: &Checkout, file: FileId, version: Version) -> Result<Source, Skip> {
        let text = files::text(checkout, file, version.size)?;
        Ok(Source::new(
            file,
            text,
            version.stamp,
            checkout.conventions.clone(),
        ))
    }

    /// A text that no file holds. `name` gives it its language.
    pub fn in_memory(name: &[u8], text: Vec<u8>, conventions: Arc<Conventions>) -> Source {
        Source::new(
            FileId::new(Root::Memory, name),
            text,
            Stamp::UNSETTLED,
            conventions,
        )
    }

    fn new(file: FileId, text: Vec<u8>, stamp: Stamp, conventions: Arc<Conventions>) -> Source {
        let path = file.path();
        let language = Language::of(file_name(path), &text);
        let (regions, reading, line_starts, structure, long_line, passages) = Default::default();
        Source {
            file,
            path: path.into(),
            text,
            language,
            stamp,
            conventions,
            regions,
            reading,
            line_starts,
            structure,
            long_line,
            passages,
        }
    }

    fn reading(&self) -> &Reading {
        self.reading.get_or_init(|| {
            self.language
                .read(&self.text, &self.conventions, Depth::Locals)
        })
    }

    pub fn outline(&self) -> &Outline {
        &self.reading().outline
    }

    pub fn regions(&self) -> &[Region] {
        let quick = || {
            self.regions
                .get_or_init(|| self.language.quick_regions(&self.text))
                .as_deref()
        };
        self.reading
            .get()
            .map(|reading| &reading.regions[..])
            .or_else(quick)
            .unwrap_or_else(|| &self.reading().regions)
    }

    /// Whether an offset lies outside comments and strings.
    pub fn is_code(&self, offset: u32) -> bool {
        regions::region_at(self.regions(), offset).is_none()
    }

    /// Whether a macro can define this name here without the name being written.
    pub fn may_be_made_by_macro(&self, name: &str) -> bool {
        let has_affix = |template: &str| {
            template.split_once('$').is_some_and(|(prefix, rest)| {
                name.starts_with(prefix)
                    && name.ends_with(rest.get(1..).unwrap_or("$"))
                    && template.len() > 2
            })
        };
        self.language.is_c_family()
            && self
                .conventions
                .macros
                .values()
                .any(|convention| has_affix(&convention.name))
    }

    pub fn is_cpp(&self) -> bool {
        self.language.is_cpp(self.outline())
    }

    pub fn declaration(&self, index: u32) -> &Declaration {
        &self.outline().declarations[index as usize]
    }

    pub fn name_of(&self, declaration: &Declaration) -> &str {
        self.outline().text(declaration.name)
    }

    pub fn all(&self) -> Span {
        Span::new(0, self.text.len())
    }

    pub fn string(&self, span: Span) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(span.of(&self.text))
    }

    pub fn colours(&self, span: Span) -> Vec<(Span, Colour)> {
        self.language.colours(&self.text, self.reading(), span)
    }

    pub fn identifier_at(&self, offset: u32) -> Option<Span> {
        identifier_at(&self.text, offset as usize, self.language.joiners)
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_line_feeds = memchr::memchr_iter(b'\n', &self.text).map(|at| at as u32 + 1);
            std::iter::once(0)
                .chain(after_line_feeds.filter(|&start| (start as usize) < self.text.len()))
                .collect()
        })
    }

    /// An empty file has one line.
    pub fn line_count(&self) -> u32 {
        self.line_starts().len() as u32
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// A line, counted from 1, without its line end.
    pub fn line(&self, number: u32) -> Option<Span> {
        Some(self.line_around(*self.line_starts().get(number.checked_sub(1)? as usize)?))
    }

    /// A copy of a line. The thousands of hits on one line of a minified file share theirs.
    pub fn copy_of(&self, line: Span) -> Arc<[u8]> {
        let copy = || Arc::from(line.of(&self.text));
        if line.len() < LONG_LINE {
            return copy();
        }
        let mut last = lock(&self.long_line);
        last.take_if(|(start, _)| *start != line.start);
        last.get_or_insert_with(|| (line.start, copy())).1.clone()
    }

    /// Where a line has moved to: the nearest that has this text, or else the same number.
    pub fn line_like(&self, number: u32, text: &[u8]) -> u32 {
        let nearby = (0..5000).flat_map(|distance| {
            [
                number.saturating_add(distance),
                number.saturating_sub(distance),
            ]
        });
        let mut same = nearby.filter(|&other| {
            self.line(other)
                .is_some_and(|line| line.of(&self.text).trim_ascii() == text.trim_ascii())
        });
        same.next().unwrap_or(number)
    }

    /// The line that holds an offset, without its line end.
    pub fn line_around(&self, offset: u32) -> Span {
        // In a very long line, the table is quicker than a search.
        let near = (offset as usize)
            .saturating_sub(LONG_LINE)
            .min(self.text.len())
            ..self.text.len().min(offset as usize + LONG_LINE);
        let found = line_around(&self.text[near.clone()], offset as usize - near.start);
        let line = if found.len() < LONG_LINE {
            Span::new(
                near.start + found.start as usize,
                near.start + found.end as usize,
            )
        } else {
            let (starts, next) = (self.line_starts(), self.line_of(offset) as usize);
            let last_end = self.text.len() as u32 - u32::from(self.text.ends_with(b"\n"));
            Span {
                start: starts[next - 1],
                end: starts.get(next).map_or(last_end, |start| start - 1),
            }
        };
        Span {
            end: line.end - u32::from(line.of(&self.text).ends_with(b"\r")),
            ..line
        }
    }
}
