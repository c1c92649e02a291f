//! Reads files and makes a segment of them.

use super::Provenance;
use super::encoding::{put_entries, put_links, put_number};
use super::segment::{Row, Segment, Trouble};
use super::terms::{
    HASH_BITS, NOT_ASCII, Presence, SHORTEST_LITERAL, Vocabulary, hash, hash_in, start_of,
};
use crate::checkout::{Checkout, Listed, Skip, Stamp, file_name};
use crate::files;
use crate::lang::regions::code_spans;
use crate::lang::words::{ascii_words, each_word};
use crate::lang::{Declaration, Depth, Kind, Language, Outline, Reading, Span, Traits};

/// The size of the table that catches a file's repeated words. It stays in the processor's cache.
const RECENT: usize = 1 << 12;
/// A typedef whose type is longer than this defines a class, and is no alias of one.
const LONGEST_ALIAS: usize = 200;
const RADIX_BITS: u32 = HASH_BITS / 2;

/// One thread's workspace, used for one segment after another.
pub struct Builder {
    rows: Vec<u8>,
    paths: Vec<u8>,
    entries: Vec<u8>,
    links: Vec<u8>,
    files: u64,
    /// A term's hash in the top half; the file and its [`Presence`] in the bottom. The first `count` are in use.
    postings: Vec<u64>,
    count: usize,
    spare: Vec<u64>,
    recent: Box<[u64; RECENT]>,
}

impl Builder {
    pub fn new() -> Builder {
        let (rows, paths, entries, links) = Default::default();
        Builder {
            rows,
            paths,
            entries,
            links,
            files: 0,
            postings: vec![0; 1 << 12],
            count: 0,
            spare: Vec::new(),
            recent: Box::new([u64::MAX; RECENT]),
        }
    }

    pub fn add(&mut self, checkout: &Checkout, file: &Listed) {
        let text = file
            .skip
            .map_or_else(|| files::text_at(checkout, &file.path, file.size), Err);
        let mut trouble = text.as_ref().err().map(|&skip| Trouble::Skipped(skip));
        let text = text.unwrap_or_default();
        let language = Language::of(file_name(&file.path), &text);
        if trouble.is_none() {
            let reading = language.read(&text, &checkout.conventions, Depth::Symbols);
            trouble = reading.outline.limit.map(Trouble::Limited);
            self.add_declarations(&text, &reading.outline);
            self.add_words(&text, &reading);
            self.add_structure(&text, &reading.outline);
            put_entries(&mut self.entries, &text, &reading.outline);
            put_links(&mut self.links, &text, &reading.outline);
        }
        self.post(hash(Vocabulary::FileName, file_name(&file.path)));
        self.paths.extend_from_slice(&file.path);
        let ends = [&self.paths, &self.entries, &self.links].map(|section| section.len() as u32);
        let (size, provenance) = (
            file.size.min(u32::MAX.into()) as u32,
            Provenance::of(&file.path, &text),
        );
        // A read can fail for a reason that passes without the file changing, so it is tried again by the next sweep.
        let may_pass = file.skip.is_none()
            && matches!(
                trouble,
                Some(Trouble::Skipped(Skip::Vanished | Skip::Failed))
            );
        Row {
            stamp: if may_pass {
                Stamp::UNSETTLED
            } else {
                file.stamp
            },
            size,
            modified: file.modified,
            ends,
            language: language.id(),
            provenance,
            trouble,
        }
        .put(&mut self.rows);
        self.files += 1;
    }

    /// Notes that the file has a term. Most repeats are dropped here, without a branch; the rest go when sorted.
    #[inline(always)]
    fn post(&mut self, hash: u32) {
        let posting = u64::from(hash) << 32 | self.files << 2;
        let is_new =
            std::mem::replace(&mut self.recent[hash as usize % RECENT], posting) != posting;
        self.postings[self.count] = posting;
        self.count += usize::from(is_new);
        if self.count == self.postings.len() {
            self.postings.resize(2 * self.count, 0);
        }
    }

    fn add_declarations(&mut self, text: &[u8], outline: &Outline) {
        let mut last_start = &[][..];
        for found in outline
            .declarations
            .iter()
            .filter(|found| found.is_listed() || found.kind == Kind::Import)
        {
            let presence = match found.kind {
                _ if found.is(Traits::DECLARATION) || found.kind == Kind::Import => {
                    Presence::Declares
                }
                kind if kind.is_class() || kind == Kind::Enum => Presence::DefinesType,
                _ => Presence::Defines,
            };
            let name = outline.text(found.name).as_bytes();
            if let Some(start) = start_of(name).filter(|start| name[..start.len()] != *last_start) {
                last_start = &name[..start.len()];
                self.post(hash(Vocabulary::Start, &start));
            }
            let written = found.at.range();
            let hash = if found.at.of(text) == name {
                hash_in(Vocabulary::Code, text, written.start, written.end)
            } else {
                hash(Vocabulary::Code, name)
            };
            self.recent[hash as usize % RECENT] = u64::MAX;
            self.post(hash);
            self.postings[self.count - 1] |= presence as u64;
        }
    }

    fn add_words(&mut self, text: &[u8], reading: &Reading) {
        let is_ascii = text.is_ascii();
        for code in code_spans(&reading.regions, Span::new(0, text.len())) {
            self.add_words_in(text, code, Vocabulary::Code, 1, is_ascii);
        }
        for literal in reading.regions.iter().filter(|region| !region.is_comment) {
            self.add_words_in(
                text,
                literal.span,
                Vocabulary::Literal,
                SHORTEST_LITERAL,
                is_ascii,
            );
        }
    }

    /// Whether `é` or `—` is part of a word takes decoding, so only the ASCII around them is indexed.
    #[inline(always)]
    fn add_words_in(
        &mut self,
        text: &[u8],
        span: Span,
        vocabulary: Vocabulary,
        shortest: usize,
        is_ascii: bool,
    ) {
        each_word(
            text,
            span,
            #[inline(always)]
            |word| {
                if !is_ascii && !word.of(text).is_ascii() {
                    self.add_ascii_parts(word.of(text), vocabulary);
                } else if !text[word.start as usize].is_ascii_digit() && word.len() >= shortest {
                    self.post(hash_in(
                        vocabulary,
                        text,
                        word.start as usize,
                        word.end as usize,
                    ));
                }
            },
        );
    }

    #[cold]
    fn add_ascii_parts(&mut self, word: &[u8], vocabulary: Vocabulary) {
        ascii_words(word)
            .chain([NOT_ASCII])
            .for_each(|part| self.post(hash(vocabulary, part)));
    }

    fn add_structure(&mut self, text: &[u8], outline: &Outline) {
        for include in &outline.includes {
            self.post(hash(Vocabulary::Included, file_name(include.at.of(text))));
        }
        for row in &outline.rows {
            let arguments = row
                .arguments
                .of(text)
                .split(|byte| b"(,)".contains(byte))
                .map(<[u8]>::trim_ascii);
            arguments
                .filter(|argument| ascii_words(argument).next() == Some(argument))
                .for_each(|argument| self.post(hash(Vocabulary::Row, argument)));
        }
        let mut inserts: Vec<u32> = outline
            .includes
            .iter()
            .map(|include| include.at.start)
            .chain(outline.rows.iter().map(|row| row.name.start))
            .collect();
        inserts.sort_unstable();
        let is_host = |found: &Declaration| {
            inserts
                .get(inserts.partition_point(|&at| at < found.body.start))
                .is_some_and(|&at| at < found.body.end)
        };
        for found in outline
            .declarations
            .iter()
            .filter(|found| found.kind != Kind::Macro)
        {
            if found.kind.is_class()
                || matches!(
                    found.kind,
                    Kind::Extension | Kind::Def | Kind::Defm | Kind::Multiclass
                )
            {
                each_word(text, found.value, |base| {
                    self.post(hash(Vocabulary::Base, base.of(text)))
                });
            }
            if found.kind == Kind::Typedef
                && outline.has_cpp_syntax
                && found.specifiers.len() < LONGEST_ALIAS
            {
                each_word(text, found.specifiers, |aliased| {
                    self.post(hash(Vocabulary::Base, aliased.of(text)))
                });
            }
            if found.kind == Kind::Enum && is_host(found) {
                self.post(hash(
                    Vocabulary::Host,
                    outline.text(found.container).as_bytes(),
                ));
            }
        }
    }

    /// The segment's bytes. The builder is then empty again.
    pub fn finish(&mut self) -> Vec<u8> {
        self.sort();
        let (buckets, postings) = encode_postings(&self.postings[..self.count]);
        let bytes = Segment::assemble([
            &self.rows,
            &self.paths,
            &self.entries,
            &self.links,
            &buckets,
            &postings,
        ]);
        [
            &mut self.rows,
            &mut self.paths,
            &mut self.entries,
            &mut self.links,
        ]
        .into_iter()
        .for_each(Vec::clear);
        (self.files, self.count) = (0, 0);
        self.recent.fill(u64::MAX);
        bytes
    }

    /// Sorts by hash. The sort is stable, so each hash's files stay in order.
    fn sort(&mut self) {
        self.spare.resize(self.postings.len(), 0);
        for shift in [32, 32 + RADIX_BITS] {
            let digit = |posting: u64| (posting >> shift) as usize % (1 << RADIX_BITS);
            let mut next = vec![0u32; 1 << RADIX_BITS];
            self.postings[..self.count]
                .iter()
                .for_each(|&posting| next[digit(posting)] += 1);
            next.iter_mut()
                .fold(0, |start, count| start + std::mem::replace(count, start));
            for &posting in &self.postings[..self.count] {
                let slot = &mut next[digit(posting)];
                self.spare[*slot as usize] = posting;
                *slot += 1;
            }
            std::mem::swap(&mut self.postings, &mut self.spare);
        }
    }
}

fn encode_postings(sorted: &[u64]) -> (Vec<u8>, Vec<u8>) {
    let bucket_bits = (sorted.len() / 64).max(1).ilog2();
    let shift = HASH_BITS - bucket_bits;
    let (mut starts, mut out) = (
        Vec::with_capacity((1 << bucket_bits) + 1),
        Vec::with_capacity(3 * sorted.len()),
    );
    let (mut last_hash, mut last_file, mut presence, mut is_first) = (0, 0, 0, true);
    for (index, &posting) in sorted.iter().enumerate() {
        let next = sorted.get(index + 1).copied().unwrap_or(u64::MAX);
        presence = presence.max(posting as u32 & 3);
        if next >> 2 == posting >> 2 {
            continue;
        }
        let (hash, file) = ((posting >> 32) as u32, posting as u32 >> 2);
        if is_first {
            while starts.len() <= (hash >> shift) as usize {
                starts.push(out.len() as u32);
                last_hash = hash >> shift << shift;
            }
            put_number(&mut out, hash - last_hash);
            (last_hash, last_file) = (hash, 0);
        }
        is_first = next >> 32 != posting >> 32;
        put_number(
            &mut out,
            (file - last_file) << 3 | presence << 1 | u32::from(!is_first),
        );
        (last_file, presence) = (file, 0);
    }
    starts.resize((1 << bucket_bits) + 1, out.len() as u32);
    (starts.into_iter().flat_map(u32::to_le_bytes).collect(), out)
}
