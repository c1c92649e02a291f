//! Tells a file's language, and reads it in that one.

use std::sync::Arc;

use bstr::ByteSlice;

use super::grammar::{Extent, Grammar, Syntax};
use super::small::{self, Small};
use super::table::{HEADER, LANGUAGES, PLAIN};
use super::words::wildcard_match;
use super::{Alphabet, Colour, Conventions, Habits, Limit, Outline, Region, Span, cpp, regions};

/// A larger file is indexed as plain words.
pub const LARGEST_READING: usize = 32 << 20;

pub struct Language {
    /// What `type:` calls it. The first is its own name.
    pub names: &'static [&'static str],
    pub(super) extensions: &'static [&'static str],
    /// Whole file names, with wildcards.
    pub(super) file_names: &'static [&'static str],
    /// What a `#!` line may name.
    pub(super) interpreters: &'static [&'static str],
    pub alphabet: Alphabet,
    /// The case of a command's name does not matter.
    pub has_caseless_commands: bool,
    /// What starts a decorator or an attribute on a line above a definition.
    pub attribute_mark: Option<&'static str>,
    pub(super) reader: Reader,
}

pub(super) enum Reader {
    Plain,
    Cpp,
    Small(&'static Small),
    Grammar(&'static Grammar),
}

/// How much of a file to read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// No outline.
    Words,
    /// What other files can name.
    Symbols,
    /// Locals too, in the small languages. The others find them a function at a time.
    Locals,
}

#[derive(Default)]
pub struct Reading {
    pub regions: Vec<Region>,
    pub outline: Outline,
    /// That of the skeleton, in a language that a grammar reads.
    pub syntax: Option<Arc<Syntax>>,
}

impl Language {
    /// The language of a file, by its name, else by how it starts.
    pub fn of(file_name: &[u8], text: &[u8]) -> &'static Language {
        let extension = file_name
            .rsplit_once_str(".")
            .filter(|(stem, _)| !stem.is_empty())
            .map(|(_, extension)| extension);
        let by_extension = |language: &&Language| {
            extension.is_some_and(|extension| {
                language
                    .extensions
                    .iter()
                    .any(|known| extension.eq_ignore_ascii_case(known.as_bytes()))
            })
        };
        let by_name = |language: &&Language| {
            language
                .file_names
                .iter()
                .any(|pattern| wildcard_match(pattern.as_bytes(), file_name))
        };
        let found = LANGUAGES.iter().find(by_extension);
        let is_fragment = matches!(extension, Some(b"inc" | b"def"));
        let found = found
            .filter(|_| !is_fragment)
            .or_else(|| LANGUAGES.iter().find(by_name))
            .or(found);
        found
            .or_else(|| {
                Language::by_start(text, extension.is_none() || file_name.ends_with(b".h.in"))
            })
            .unwrap_or(&LANGUAGES[PLAIN])
    }

    fn by_start(text: &[u8], may_be_header: bool) -> Option<&'static Language> {
        let start = &text[..text.len().min(4096)];
        if let Some(command) = start.lines().next()?.strip_prefix(b"#!") {
            let programs = || {
                command
                    .fields()
                    .filter_map(|word| word.rsplit_str("/").next())
            };
            let runs = |pattern: &&str| {
                programs().any(|program| wildcard_match(pattern.as_bytes(), program))
            };
            return LANGUAGES
                .iter()
                .find(|language| language.interpreters.iter().any(runs));
        }
        // A header with no extension, like the standard library's, opens as C does and has a
        // directive early on.
        let opens_as_c = [&b"//"[..], b"/*", b"#"]
            .iter()
            .any(|opener| start.trim_ascii_start().starts_with(opener));
        let is_directive = |line: &[u8]| {
            [
                &b"#ifndef "[..],
                b"#pragma once",
                b"#include <",
                b"#include \"",
                b"#define ",
            ]
            .iter()
            .any(|directive| line.starts_with(directive))
        };
        let is_header = || {
            opens_as_c && start.lines().any(is_directive)
                || start
                    .lines()
                    .next()
                    .is_some_and(|line| line.contains_str("-*- C++ -*-"))
        };
        (may_be_header && is_header()).then_some(&LANGUAGES[HEADER])
    }

    pub fn id(&self) -> u8 {
        LANGUAGES
            .iter()
            .position(|row| std::ptr::eq(row, self))
            .unwrap_or(PLAIN) as u8
    }

    pub fn with_id(id: u8) -> &'static Language {
        LANGUAGES.get(usize::from(id)).unwrap_or(&LANGUAGES[PLAIN])
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// The one of its names that people would say.
    pub fn usual_name(&self) -> &'static str {
        if self.name() == "cxx" {
            "c++"
        } else {
            self.name()
        }
    }

    /// Whether it is C, C++ or a dialect of them.
    pub fn is_c_family(&self) -> bool {
        matches!(self.reader, Reader::Cpp)
    }

    /// Whether it is that of `.h` files, which can be C or C++ and which others include.
    pub fn is_header(&self) -> bool {
        std::ptr::eq(self, &LANGUAGES[HEADER])
    }

    /// Whether a file in it is one that others include, and so may rely on what they included first.
    pub fn is_included_by_habit(&self, path: &[u8]) -> bool {
        let (_, extension) = path.rsplit_once_str(".").unwrap_or_default();
        let extension = extension.to_ascii_lowercase();

        let is_like_header = extension.starts_with(b"h") && extension != b"hip"
            || matches!(&extension[..], b"ipp" | b"tpp" | b"tcc" | b"cuh");
        self.is_header() || is_like_header
    }

    /// Whether a word is one of the language's own, in a file with this outline.
    pub fn is_reserved(&self, word: &[u8], outline: &Outline) -> bool {
        self.is_c_family() && cpp::keywords::is_reserved(word, self.is_cpp(outline))
    }

    pub fn is_plain(&self) -> bool {
        matches!(self.reader, Reader::Plain)
    }

    /// Whether a tree-sitter grammar reads it.
    pub fn has_grammar(&self) -> bool {
        matches!(self.reader, Reader::Grammar(_))
    }

    /// Whether code in the two languages can name each other's symbols.
    pub fn links_with(&self, other: &Language) -> bool {
        let family = |language: &Language| match language.name() {
            _ if language.is_c_family() => "c",
            "asm" => "c",
            "mir" => "llvm",
            "typescript" => "javascript",
            name => name,
        };
        family(self) == family(other)
    }

    /// Whether C++'s keywords are keywords in a file with this outline.
    pub fn is_cpp(&self, outline: &Outline) -> bool {
        self.name() == "cxx" || self.name() == "header" && outline.has_cpp_syntax
    }

    /// The comments and literals alone, where that is quicker than [`Self::read`].
    pub fn quick_regions(&self, text: &[u8]) -> Option<Vec<Region>> {
        match self.reader {
            _ if text.len() > LARGEST_READING => Some(Vec::new()),
            Reader::Plain => Some(Vec::new()),
            Reader::Cpp => Some(cpp::literals::regions(text)),
            Reader::Small(small) => Some((small.regions)(text)),
            Reader::Grammar(grammar) => grammar.quick_regions(text),
        }
    }

    pub fn read(&self, text: &[u8], conventions: &Conventions, depth: Depth) -> Reading {
        let regions = self.quick_regions(text).unwrap_or_default();
        let outline = match self.reader {
            Reader::Plain => Outline::default(),
            _ if depth == Depth::Words => Outline::default(),
            _ if text.len() > LARGEST_READING => Outline::limited(Limit::Size),
            Reader::Cpp => cpp::scanner::scan(text, &regions, conventions),
            Reader::Small(small) => (small.outline)(&small::File {
                text,
                regions: &regions,
                conventions,
                depth,
            }),
            Reader::Grammar(grammar) => return grammar.read(text, regions, self.habits(), depth),
        };
        Reading {
            regions,
            outline,
            syntax: None,
        }
    }

    /// More of a text's syntax than its reading has.
    pub fn syntax(&self, text: &[u8], regions: &[Region], extent: Extent) -> Option<Syntax> {
        let Reader::Grammar(grammar) = self.reader else {
            return None;
        };
        grammar.syntax(text, regions, self.habits(), extent).ok()
    }

    pub fn habits(&self) -> &'static Habits {
        Habits::of(self.name())
    }

    /// The names that are called as commands, where their case does not matter.
    pub fn caseless_commands(&self, text: &[u8], regions: &[Region]) -> Vec<Span> {
        if !self.has_caseless_commands {
            return Vec::new();
        }
        let code = regions::code_spans(regions, Span::new(0, text.len()));
        let names = code.flat_map(|code| self.alphabet.identifiers(text, code));
        names
            .filter(|&name| small::cmake::is_command(text, name))
            .collect()
    }

    /// The coloured pieces of a span, in order.
    pub fn colours(&self, text: &[u8], reading: &Reading, span: Span) -> Vec<(Span, Colour)> {
        let mut colours = match self.reader {
            _ if reading.outline.limit.is_some() => Vec::new(),
            Reader::Plain => Vec::new(),
            Reader::Cpp => {
                cpp::colours::colours(text, &reading.regions, span, self.is_cpp(&reading.outline))
            }
            Reader::Small(small) => small.colours(text, reading, span, self.alphabet),
            Reader::Grammar(grammar) => grammar.colours(text, span),
        };
        colours.retain(|(piece, _)| regions::region_at(&reading.regions, piece.start).is_none());
        let inert = regions::within(&reading.regions, span).iter();
        colours.extend(inert.map(|region| {
            (
                region.span,
                if region.is_comment {
                    Colour::Comment
                } else {
                    Colour::String
                },
            )
        }));
        colours.sort();
        colours
    }
}
