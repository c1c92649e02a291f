//! The table of languages, and the reading of a file in any of them.

use bstr::ByteSlice;

use super::grammar::Grammar;
use super::small::{self, Small};
use super::words::wildcard_match;
use super::{Alphabet, Colour, Conventions, Limit, Outline, Region, Span, cpp, regions};

/// A larger file is indexed as plain words.
pub const LARGEST_READING: usize = 32 << 20;

pub struct Language {
    /// What `type:` calls it. The first is its own name.
    pub names: &'static [&'static str],
    extensions: &'static [&'static str],
    /// Whole file names, with wildcards.
    file_names: &'static [&'static str],
    /// What a `#!` line may name.
    interpreters: &'static [&'static str],
    pub alphabet: Alphabet,
    /// The case of a command's name does not matter.
    pub has_caseless_commands: bool,
    /// What starts a decorator or an attribute on a line above a definition.
    pub attribute_mark: Option<&'static str>,
    reader: Reader,
}

enum Reader {
    Plain,
    Cpp,
    Small(&'static Small),
    Grammar(&'static Grammar),
}

/// A row's reader: a tree-sitter grammar and its query files in `assets/queries/`.
macro_rules! grammar {
    ($language:expr, $($queries:literal),+ $(; $option:ident)?) => {{
        static GRAMMAR: Grammar = Grammar::new(
            || $language.into(),
            concat!($(include_str!(concat!("../../assets/queries/", $queries, ".scm"))),+),
        )$(.$option())?;
        Reader::Grammar(&GRAMMAR)
    }};
}

/// A row of the table. The `with_` methods fill in the rest.
const fn row(names: &'static [&'static str], reader: Reader) -> Language {
    Language {
        names,
        extensions: &[],
        file_names: &[],
        interpreters: &[],
        alphabet: Alphabet::PLAIN,
        has_caseless_commands: false,
        attribute_mark: None,
        reader,
    }
}

impl Language {
    const fn with_extensions(self, extensions: &'static [&'static str]) -> Language {
        Language { extensions, ..self }
    }

    const fn with_attributes(self, mark: &'static str) -> Language {
        Language {
            attribute_mark: Some(mark),
            ..self
        }
    }

    const fn with_file_names(self, file_names: &'static [&'static str]) -> Language {
        Language { file_names, ..self }
    }

    const fn with_interpreters(self, interpreters: &'static [&'static str]) -> Language {
        Language {
            interpreters,
            ..self
        }
    }

    const fn with_alphabet(self, alphabet: Alphabet) -> Language {
        Language { alphabet, ..self }
    }

    const fn with_caseless_commands(self) -> Language {
        Language {
            has_caseless_commands: true,
            ..self
        }
    }
}

const PLAIN: usize = 0;
const HEADER: usize = 1;

pub static LANGUAGES: &[Language] = &[
    row(&["text", "plain"], Reader::Plain),
    row(&["header", "c", "cxx", "cpp", "c++"], Reader::Cpp)
        .with_alphabet(Alphabet::C)
        .with_extensions(&["h", "inc", "def", "inl"]),
    row(&["c"], Reader::Cpp)
        .with_alphabet(Alphabet::C)
        .with_extensions(&["c", "m", "cl"]),
    row(&["cxx", "cpp", "c++"], Reader::Cpp)
        .with_alphabet(Alphabet::C)
        .with_extensions(&[
            "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "ipp", "tcc", "tpp", "cppm",
            "ixx", "mm", "cu", "cuh", "hip",
        ]),
    row(&["llvm", "ir"], Reader::Small(&small::ir::IR))
        .with_extensions(&["ll"])
        .with_alphabet(Alphabet::joined_by(b".$-").with_quoted_names()),
    row(&["mir", "llvm"], Reader::Small(&small::ir::MIR))
        .with_extensions(&["mir"])
        .with_alphabet(Alphabet::joined_by(b".$-").with_quoted_names()),
    row(
        &["tablegen", "td"],
        Reader::Small(&small::tablegen::TABLEGEN),
    )
    .with_extensions(&["td"]),
    row(
        &["asm", "assembly"],
        Reader::Small(&small::assembly::ASSEMBLY),
    )
    .with_extensions(&["s", "asm"]),
    row(&["kconfig"], Reader::Small(&small::kconfig::KCONFIG)).with_file_names(&[
        "Kconfig",
        "Kconfig.*",
        "Kconfig-*",
    ]),
    row(&["make"], Reader::Small(&small::make::MAKE))
        .with_extensions(&["mk", "mak"])
        .with_file_names(&[
            "Makefile",
            "Makefile.*",
            "makefile",
            "GNUmakefile",
            "Kbuild",
            "Kbuild.*",
        ])
        .with_alphabet(Alphabet::joined_by(b"-")),
    row(&["cmake"], Reader::Small(&small::cmake::CMAKE))
        .with_extensions(&["cmake"])
        .with_file_names(&["CMakeLists.txt"])
        .with_caseless_commands(),
    row(&["shell", "sh"], Reader::Small(&small::shell::SHELL))
        .with_extensions(&["sh", "bash", "zsh"])
        .with_interpreters(&["sh", "bash", "dash", "zsh", "ksh"]),
    row(&["rust"], grammar!(tree_sitter_rust::LANGUAGE, "rust"))
        .with_extensions(&["rs"])
        .with_attributes("#["),
    row(
        &["python"],
        grammar!(tree_sitter_python::LANGUAGE, "python"; stacking_indents),
    )
    .with_extensions(&["py", "pyi"])
    .with_attributes("@")
    .with_interpreters(&["python*"]),
    row(&["go"], grammar!(tree_sitter_go::LANGUAGE, "go")).with_extensions(&["go"]),
    row(&["java"], grammar!(tree_sitter_java::LANGUAGE, "java"))
        .with_extensions(&["java"])
        .with_attributes("@")
        .with_alphabet(Alphabet::PLAIN.with_dollar()),
    row(
        &["javascript", "js"],
        grammar!(tree_sitter_javascript::LANGUAGE, "ecmascript", "javascript"),
    )
    .with_extensions(&["js", "jsx", "mjs", "cjs"])
    .with_attributes("@")
    .with_interpreters(&["node"])
    .with_alphabet(Alphabet::PLAIN.with_dollar()),
    row(
        &["typescript", "ts"],
        grammar!(
            tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            "ecmascript",
            "typescript"
        ),
    )
    .with_extensions(&["ts", "mts", "cts"])
    .with_attributes("@")
    .with_alphabet(Alphabet::PLAIN.with_dollar()),
    row(
        &["typescript", "ts", "tsx"],
        grammar!(
            tree_sitter_typescript::LANGUAGE_TSX,
            "ecmascript",
            "typescript"
        ),
    )
    .with_extensions(&["tsx"])
    .with_attributes("@")
    .with_alphabet(Alphabet::PLAIN.with_dollar()),
];

/// How much of a file to read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// What other files can name.
    Symbols,
    /// Locals too, in the languages that do not find them a function at a time.
    Locals,
}

#[derive(Default)]
pub struct Reading {
    pub regions: Vec<Region>,
    pub outline: Outline,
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

    /// Whether its files ask for each other by imports, which are not read as includes are.
    pub fn has_imports(&self) -> bool {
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
            Reader::Grammar(_) => None,
        }
    }

    pub fn read(&self, text: &[u8], conventions: &Conventions, depth: Depth) -> Reading {
        let regions = self.quick_regions(text).unwrap_or_default();
        let outline = match self.reader {
            Reader::Plain => Outline::default(),
            _ if text.len() > LARGEST_READING => Outline::limited(Limit::Size),
            Reader::Cpp => cpp::scanner::scan(text, &regions, conventions),
            Reader::Small(small) => (small.outline)(&small::File {
                text,
                regions: &regions,
                conventions,
                depth,
            }),
            Reader::Grammar(grammar) => return grammar.read(text, depth),
        };
        Reading { regions, outline }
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
