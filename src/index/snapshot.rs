//! The whole index at one moment: a list of segments, and which of their files are out of date.
//! Once handed out it never changes, and it never reads a file of the checkout.

use std::sync::Arc;

use bstr::{BStr, ByteSlice};

use super::encoding::{Entry, each_entry};
use super::links::{Link, each_link};
use super::row::{Row, Trouble};
use super::segment::{Bytes, MOST_FILES, Section, Segment};
use super::stand_ins::StandIns;
use super::terms::{NOT_ASCII, Presence, SHORTEST_LITERAL, Vocabulary, hash, start_of};
use super::{Inquiries, Provenance, Term};
use crate::checkout::{Listed, Skip, Stamp, file_name, is_within};
use crate::lang::Language;
use crate::lang::words::ascii_words;

/// Names a file's row within one snapshot. An edit gives the file a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RowId(u32);

/// Marks a row of the annex, which no snapshot has.
const ANNEXED: u32 = 1 << 31;

impl RowId {
    pub(super) fn annexed(index: usize) -> RowId {
        RowId(ANNEXED | index as u32)
    }

    pub fn is_annexed(self) -> bool {
        self.0 & ANNEXED != 0
    }

    pub(super) fn new(part: usize, row: usize) -> RowId {
        RowId((part * MOST_FILES + row) as u32)
    }

    /// A place in a table that has one for each file. Not every place is used, and the annex
    /// needs a table of its own.
    pub fn index(self) -> usize {
        (self.0 & !ANNEXED) as usize
    }

    pub(super) fn part(self) -> usize {
        self.0 as usize / MOST_FILES
    }

    pub(super) fn row(self) -> usize {
        if self.is_annexed() {
            0
        } else {
            self.0 as usize % MOST_FILES
        }
    }
}

/// A bit for each file of a segment that has changed or gone since.
pub type DeadFiles = [u8; MOST_FILES / 8];

/// A segment, as one snapshot has it.
#[derive(Clone)]
pub struct Part {
    pub segment: Arc<Segment>,
    pub dead: DeadFiles,
}

impl Part {
    pub fn new(segment: Arc<Segment>) -> Part {
        Part {
            segment,
            dead: [0; _],
        }
    }

    pub fn is_live(&self, row: usize) -> bool {
        self.dead[row / 8] & (1 << (row % 8)) == 0
    }

    fn bury(&mut self, row: usize) {
        self.dead[row / 8] |= 1 << (row % 8);
    }

    pub fn live_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.segment.files()).filter(|&row| self.is_live(row))
    }
}

#[derive(Clone, Default)]
pub struct Snapshot {
    pub(super) parts: Vec<Part>,
    /// An editor's unsaved texts. A snapshot that has them is only read, and never updated or stored.
    pub(super) stand_ins: Option<Arc<StandIns>>,
    /// Set in the copy of a request whose answer is to be kept.
    pub inquiries: Option<Arc<Inquiries>>,
}

/// What the index holds of one file.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub id: RowId,
    segment: &'a Segment,
    /// In that segment.
    position: u32,
    row: Row,
}

impl Snapshot {
    /// One more than the greatest [`RowId::index`].
    pub fn row_limit(&self) -> usize {
        self.parts.len() * MOST_FILES
    }

    pub fn file(&self, id: RowId) -> File<'_> {
        let stand_in = self.stand_ins.as_ref().and_then(|all| all.file(id));
        stand_in.unwrap_or_else(|| self.saved_file(id))
    }

    /// Each file that an unsaved text stands in for: as it is saved, and as it is now.
    pub fn edited_files(&self) -> impl Iterator<Item = (File<'_>, File<'_>)> {
        let rows = self.stand_ins.iter().flat_map(|all| all.replaced());
        rows.map(|row| (self.saved_file(row), self.file(row)))
    }

    #[inline]
    fn saved_file(&self, id: RowId) -> File<'_> {
        let segment = &*self.parts[id.part()].segment;
        File {
            id,
            segment,
            position: id.row() as u32,
            row: segment.row(id.row()),
        }
    }

    /// The ids of all the files, in order.
    pub fn file_ids(&self) -> impl Iterator<Item = RowId> {
        self.parts
            .iter()
            .enumerate()
            .flat_map(|(index, part)| part.live_rows().map(move |row| RowId::new(index, row)))
    }

    /// Every file that was found, whether or not it could be read.
    pub fn all_files(&self) -> impl Iterator<Item = File<'_>> {
        self.file_ids().map(|id| self.file(id))
    }

    /// The files that have text.
    pub fn files(&self) -> impl Iterator<Item = File<'_>> {
        self.all_files().filter(File::has_text)
    }

    /// The files that may have a term, in the order of their ids.
    pub fn postings(&self, vocabulary: Vocabulary, term: &[u8]) -> Vec<(RowId, Presence)> {
        let hash = hash(vocabulary, term);
        self.note_term(Term(hash));

        let mut found = self.postings_of(hash);
        if let Some(stand_ins) = &self.stand_ins {
            stand_ins.amend(&mut found, hash);
        }
        found
    }

    /// Those of its own segments.
    pub(super) fn postings_of(&self, hash: u32) -> Vec<(RowId, Presence)> {
        // Memory is slow, and serves many reads at once. So every bucket is sent for before any is
        // decoded.
        let buckets = self.parts.iter().map(|part| part.segment.bucket(hash));
        let buckets: Vec<_> = buckets.collect();
        for (_, bytes) in &buckets {
            std::hint::black_box((bytes.first().copied(), bytes.last().copied()));
        }

        let mut found = Vec::new();
        for (index, (part, (bucket, bytes))) in self.parts.iter().zip(buckets).enumerate() {
            bucket.each_file(bytes, hash, |row, presence| {
                if row < part.segment.files() && part.is_live(row) {
                    found.push((RowId::new(index, row), presence));
                }
            });
        }
        found
    }

    pub fn files_with(&self, vocabulary: Vocabulary, term: &[u8]) -> Vec<RowId> {
        self.postings(vocabulary, term)
            .into_iter()
            .map(|(file, _)| file)
            .collect()
    }

    /// The files whose code may hold a name, which can be several words, as `llvm.memcpy` is.
    /// `None` means any file.
    pub fn files_naming(&self, name: &[u8]) -> Option<Vec<RowId>> {
        let mut words = ascii_words(name)
            .filter(|word| !is_number(word))
            .chain((!name.is_ascii()).then_some(NOT_ASCII));

        // A file that writes the name has each of its words.
        let mut files = self.files_with(Vocabulary::Code, words.next()?);
        for word in words {
            let with_word = self.files_with(Vocabulary::Code, word);
            files.retain(|file| with_word.binary_search(file).is_ok());
        }

        // A declared name is also posted whole, and its file need not spell it so.
        let is_one_word = ascii_words(name).next() == Some(name);
        if !is_one_word {
            files.extend(self.files_with(Vocabulary::Code, name));
            files.sort_unstable();
            files.dedup();
        }
        Some(files)
    }

    /// The files that may declare a name that starts as this one does. There are none for a name
    /// too short to tell by.
    pub fn files_starting(&self, name: &[u8]) -> Vec<RowId> {
        match start_of(name) {
            Some(start) => self.files_with(Vocabulary::Start, &start),
            None => Vec::new(),
        }
    }

    /// The files with a word in a string literal. `None` for a word of a sort that is not indexed.
    pub fn files_quoting(&self, word: &[u8]) -> Option<Vec<RowId>> {
        let is_indexed = word.len() >= SHORTEST_LITERAL && !is_number(word);
        is_indexed.then(|| self.files_with(Vocabulary::Literal, word))
    }

    /// The files whose paths have this as their last part.
    pub fn files_named<'a>(&'a self, name: &'a [u8]) -> impl Iterator<Item = File<'a>> {
        // Another name may have the same hash.
        self.files_with(Vocabulary::FileName, name)
            .into_iter()
            .map(|id| self.file(id))
            .filter(move |file| file_name(file.path()) == name)
    }

    pub fn file_at<'a>(&'a self, path: &'a [u8]) -> Option<File<'a>> {
        let mut namesakes = self.files_named(file_name(path));
        namesakes.find(|file| file.path() == path)
    }

    /// A collision of hashes can add a file that does not.
    pub fn files_that_may_declare(&self, name: &[u8]) -> impl Iterator<Item = File<'_>> {
        let postings = self.postings(Vocabulary::Code, name).into_iter();
        let declaring = postings.filter(|&(_, presence)| presence != Presence::Mentions);
        declaring.map(|(id, _)| self.file(id))
    }

    /// Whether a read has met a block that fails its checksum, so that answers since may be
    /// incomplete.
    pub fn is_damaged(&self) -> bool {
        self.parts.iter().any(|part| part.segment.is_damaged())
    }

    /// Reads the whole index, so that all of its damage is known.
    pub fn verify(&self) {
        for part in &self.parts {
            part.segment.verify();
        }
    }

    /// Gives back the memory of what has been read. It is read again as it is needed.
    pub fn release_pages(&self) {
        for part in &self.parts {
            if let Bytes::Mapped(mapping) = &part.segment.bytes {
                mapping.release_pages();
            }
        }
    }

    /// Adds another root's files. The rows that it had stay as they are.
    pub fn append(&mut self, other: &Snapshot) {
        self.parts.extend_from_slice(&other.parts);
    }

    /// Whether two have the same files, each in the same version.
    pub(super) fn is_same(&self, other: &Snapshot) -> bool {
        let contents = |part: &Part| (part.segment.name, part.dead);
        self.parts
            .iter()
            .map(contents)
            .eq(other.parts.iter().map(contents))
    }

    pub(super) fn bury_folder(&mut self, folder: &[u8]) {
        let inside = self
            .all_files()
            .filter(|file| is_within(file.path(), folder));
        for file in inside.map(|file| file.id).collect::<Vec<_>>() {
            self.bury(file);
        }
    }

    /// Marks a file as changed or gone.
    pub(super) fn bury(&mut self, file: RowId) {
        self.parts[file.part()].bury(file.row());
    }

    /// Drops the segments with known damage, or with any in their lists of files. Ids change.
    pub(super) fn drop_damaged_parts(&mut self) {
        self.parts.retain(|part| {
            part.segment.verify_paths();
            !part.segment.is_damaged()
        });
    }

    /// Drops the segments whose files are all dead. Ids change.
    pub(super) fn drop_dead_parts(&mut self) {
        self.parts.retain(|part| part.live_rows().next().is_some());
    }
}

/// A word such as `0x1f`, which the index leaves out.
fn is_number(word: &[u8]) -> bool {
    word.first().is_some_and(u8::is_ascii_digit)
}

impl<'a> File<'a> {
    /// The one file of a segment.
    pub(super) fn alone(id: RowId, segment: &'a Segment) -> File<'a> {
        File {
            id,
            segment,
            position: 0,
            row: segment.row(0),
        }
    }

    pub fn path(&self) -> &'a BStr {
        self.segment
            .of_file(Section::Paths, self.position as usize)
            .as_bstr()
    }

    pub fn language(&self) -> &'static Language {
        Language::with_id(self.row.language)
    }

    pub fn provenance(&self) -> Provenance {
        self.row.provenance
    }

    pub fn stamp(&self) -> Stamp {
        self.row.stamp
    }

    pub fn size(&self) -> u64 {
        self.row.size.into()
    }

    pub fn modified(&self) -> u32 {
        self.row.modified
    }

    /// The file as it was listed when it was indexed.
    pub(super) fn listed(&self) -> Listed {
        let skip = match self.row.trouble {
            Some(Trouble::Skipped(skip)) => Some(skip),
            _ => None,
        };
        Listed {
            path: self.path().to_owned(),
            stamp: self.stamp(),
            size: self.size(),
            modified: self.modified(),
            skip,
        }
    }

    pub fn has_text(&self) -> bool {
        self.row.has_text()
    }

    /// Why the file was skipped, or read only in part.
    pub fn trouble(&self) -> Option<&'static str> {
        self.row.trouble.map(Trouble::reason)
    }

    pub fn was_skipped_as(&self, skip: Skip) -> bool {
        self.row.trouble == Some(Trouble::Skipped(skip))
    }

    /// What the file does with a term, if it has it.
    pub(super) fn presence_of(&self, Term(hash): Term) -> Option<Presence> {
        let (bucket, bytes) = self.segment.bucket(hash);
        let mut found = None;
        bucket.each_file(bytes, hash, |row, presence| {
            found = found.or((row == self.position as usize).then_some(presence));
        });
        found
    }

    #[inline(always)]
    pub fn each_entry(&self, visit: impl FnMut(Entry)) {
        each_entry(
            self.segment
                .of_file(Section::Entries, self.position as usize),
            visit,
        );
    }

    pub fn each_link(&self, visit: impl FnMut(Link)) {
        each_link(
            self.segment.of_file(Section::Links, self.position as usize),
            visit,
        );
    }
}
