//! Reads files and makes a segment of them. What it stores for a file never depends on another.

use super::Provenance;
use super::encoding::put_entries;
use super::links::put_links;
use super::postings::Postings;
use super::row::{Row, Trouble};
use super::segment::Segment;
use super::terms::{
    ANY_HOST, NOT_ASCII, Presence, SHORTEST_LITERAL, Vocabulary, hash, hash_in, is_posted_as_macro,
    start_of,
};
use crate::checkout::{Checkout, Listed, Skip, Stamp, file_name};
use crate::files;
use crate::lang::cpp::expand::pasted_words;
use crate::lang::cpp::macro_bases::bases_in_macro;
use crate::lang::cpp::macro_functions::functions_in_macro;
use crate::lang::regions::code_spans;
use crate::lang::words::{ascii_words, each_word};
use crate::lang::{Declaration, Depth, Kind, Language, Outline, Reading, Span, Traits};

/// A typedef whose type is longer than this defines a class, and is no alias of one.
const LONGEST_ALIAS: usize = 200;

/// One thread's workspace, used for one segment after another.
#[derive(Default)]
pub struct Builder {
    rows: Vec<u8>,
    paths: Vec<u8>,
    entries: Vec<u8>,
    links: Vec<u8>,
    postings: Postings,
}

impl Builder {
    /// Adds a file to the segment. One that has no text still gets a row, which says why.
    pub fn add(&mut self, checkout: &Checkout, file: &Listed, depth: Depth) {
        self.add_with(checkout, file, depth, |builder, text, language, reading| {
            builder.add_contents(text, reading);
            builder.add_caseless_commands(text, language, reading);
        });
    }

    /// Adds a file that will have a segment to itself, and needs no postings there. Returns the
    /// hashes of the names that it undefines.
    pub fn add_alone(&mut self, checkout: &Checkout, file: &Listed) -> Vec<u32> {
        let mut undefined = Vec::new();
        self.add_with(
            checkout,
            file,
            Depth::Symbols,
            |builder, text, _, reading| {
                let outline = &reading.outline;
                put_entries(&mut builder.entries, text, outline);
                put_links(&mut builder.links, text, outline);

                let names = outline.undefs.iter().map(|name| name.of(text));
                undefined.extend(names.map(|name| hash(Vocabulary::Undefined, name)));
            },
        );
        undefined
    }

    fn add_with(
        &mut self,
        checkout: &Checkout,
        file: &Listed,
        depth: Depth,
        add_reading: impl FnOnce(&mut Builder, &[u8], &Language, &Reading),
    ) {
        let read = match file.skip {
            Some(skip) => Err(skip),
            None => files::text_at(checkout, &file.path, file.size),
        };
        let text = read.as_deref().unwrap_or_default();
        let language = Language::of(file_name(&file.path), text);

        let trouble = match read {
            Ok(_) => {
                let reading = language.read(text, &checkout.conventions, depth);
                add_reading(self, text, language, &reading);
                reading.outline.limit.map(Trouble::Limited)
            }
            Err(skip) => Some(Trouble::Skipped(skip)),
        };

        self.post(hash(Vocabulary::FileName, file_name(&file.path)));
        self.paths.extend_from_slice(&file.path);

        let row = Row {
            // A row with no outline is replaced, if not by this run then by the next.
            stamp: if depth == Depth::Words {
                Stamp::UNSETTLED
            } else {
                stamp_to_keep(file, trouble)
            },
            size: u32::try_from(file.size).unwrap_or(u32::MAX),
            modified: file.modified,
            ends: [&self.paths, &self.entries, &self.links].map(|section| section.len() as u32),
            language: language.id(),
            provenance: Provenance::of(&file.path, text),
            trouble,
        };
        row.put(&mut self.rows);
        self.postings.turn_to_next_file();
    }

    /// The segment's bytes. The builder is then empty again.
    pub fn finish(&mut self) -> Vec<u8> {
        let encoded = self.postings.finish();
        let bytes = Segment::assemble([
            &self.rows,
            &self.paths,
            &self.entries,
            &self.links,
            &encoded.buckets,
            &encoded.postings,
        ]);

        self.rows.clear();
        self.paths.clear();
        self.entries.clear();
        self.links.clear();
        bytes
    }

    fn add_contents(&mut self, text: &[u8], reading: &Reading) {
        let outline = &reading.outline;
        self.add_declarations(text, outline);
        self.add_words(text, reading);
        self.add_structure(text, outline);

        put_entries(&mut self.entries, text, outline);
        put_links(&mut self.links, text, outline);
    }

    /// Notes that the file has a term.
    #[inline(always)]
    fn post(&mut self, hash: u32) {
        self.postings.post(hash);
    }

    /// Posts each declared name with what the file does with it, and the name's first letters.
    fn add_declarations(&mut self, text: &[u8], outline: &Outline) {
        let mut last_start: &[u8] = &[];
        for found in &outline.declarations {
            if !found.is_listed() && found.kind != Kind::Import {
                continue;
            }
            let name = outline.text(found.name).as_bytes();

            // Neighbours often start alike, and comparing them is quicker than hashing.
            if let Some(start) = start_of(name)
                && name[..start.len()] != *last_start
            {
                last_start = &name[..start.len()];
                self.post(hash(Vocabulary::Start, &start));
            }

            // Both give the same hash, but it is quicker with the text around the name.
            let name_hash = if found.at.of(text) == name {
                let written = found.at.range();
                hash_in(Vocabulary::Code, text, written.start, written.end)
            } else {
                hash(Vocabulary::Code, name)
            };
            self.postings.post_with(name_hash, presence_of(found));

            if found.kind == Kind::Macro && is_posted_as_macro(name) {
                self.post(hash(Vocabulary::Macro, name));
            }
        }
    }

    /// CMake's `Add_Part` is also posted as `add_part`, where it is called and where it is defined.
    fn add_caseless_commands(&mut self, text: &[u8], language: &Language, reading: &Reading) {
        if !language.has_caseless_commands {
            return;
        }
        let in_lower_case =
            |name: Span| hash(Vocabulary::Code, &name.of(text).to_ascii_lowercase());

        for found in reading
            .outline
            .declarations
            .iter()
            .filter(|found| found.is_scope())
        {
            self.postings
                .post_with(in_lower_case(found.at), Presence::Defines);
        }
        for name in language.caseless_commands(text, &reading.regions) {
            self.post(in_lower_case(name));
        }
    }

    /// Posts the words of the code and of the string literals. Those of comments are left out.
    fn add_words(&mut self, text: &[u8], reading: &Reading) {
        let in_code = Words {
            text,
            is_ascii: text.is_ascii(),
            vocabulary: Vocabulary::Code,
            shortest: 1,
        };
        for code in code_spans(&reading.regions, Span::new(0, text.len())) {
            self.add_words_in(code, in_code);
        }

        let in_literals = Words {
            vocabulary: Vocabulary::Literal,
            shortest: SHORTEST_LITERAL,
            ..in_code
        };
        for literal in reading.regions.iter().filter(|region| !region.is_comment) {
            self.add_words_in(literal.span, in_literals);
        }
    }

    /// The indexer's innermost loop. It is inlined so that the vocabulary's seed is a constant.
    #[inline(always)]
    fn add_words_in(&mut self, span: Span, words: Words) {
        let Words {
            text,
            is_ascii,
            vocabulary,
            shortest,
        } = words;
        each_word(
            text,
            span,
            #[inline(always)]
            |word| {
                if !is_ascii && !word.of(text).is_ascii() {
                    self.add_ascii_parts(word.of(text), vocabulary);
                    return;
                }

                let start = word.start as usize;
                let is_number = text[start].is_ascii_digit();
                if !is_number && word.len() >= shortest {
                    self.post(hash_in(vocabulary, text, start, word.end as usize));
                }
            },
        );
    }

    /// Whether `é` or `—` is part of a word takes decoding, so only the ASCII parts are posted.
    #[cold]
    fn add_ascii_parts(&mut self, word: &[u8], vocabulary: Vocabulary) {
        for part in ascii_words(word) {
            self.post(hash(vocabulary, part));
        }
        self.post(hash(vocabulary, NOT_ASCII));
    }

    /// Posts the terms by which one file is found from a fact about another.
    fn add_structure(&mut self, text: &[u8], outline: &Outline) {
        self.add_included_names(text, outline);
        self.add_row_arguments(text, outline);
        self.add_bases(text, outline);
        self.add_enum_hosts(outline);
        self.add_spans(Vocabulary::Undefined, text, &outline.undefs);
        self.add_pasted(text, outline);
        self.add_spans(Vocabulary::Renamed, text, &outline.renamed);
        self.add_spans(Vocabulary::Extended, text, &outline.extended);
    }

    fn add_spans(&mut self, vocabulary: Vocabulary, text: &[u8], words: &[Span]) {
        for word in words {
            self.post(hash(vocabulary, word.of(text)));
        }
    }

    /// `#define CALL(name) handle_##name()` posts `handle_`. A macro that defines a function posts its name.
    fn add_pasted(&mut self, text: &[u8], outline: &Outline) {
        for found in &outline.declarations {
            for word in pasted_words(text, found) {
                self.post(hash(Vocabulary::Pasted, word));
            }
            for name in functions_in_macro(text, found) {
                self.post(hash(Vocabulary::Made, name));
            }
        }
    }

    /// `#include <net/route.h>` posts `route.h`.
    fn add_included_names(&mut self, text: &[u8], outline: &Outline) {
        for include in &outline.includes {
            self.post(hash(
                Vocabulary::Included,
                file_name(include.name(text, outline)),
            ));
        }
    }

    /// `COLOUR(Red, 1 + 2)` outside any function posts `Red`, the one argument that is a word.
    fn add_row_arguments(&mut self, text: &[u8], outline: &Outline) {
        for row in &outline.rows {
            for argument in row.arguments.of(text).split(|byte| b"(,)".contains(byte)) {
                let argument = argument.trim_ascii();
                let is_one_word = ascii_words(argument).next() == Some(argument);
                if is_one_word {
                    self.post(hash(Vocabulary::Row, argument));
                }
            }
        }
    }

    /// `class Oak : Tree` posts `Tree`. So does `typedef Tree Plant`, which can be a base too,
    /// and a macro that has such a class in its body.
    fn add_bases(&mut self, text: &[u8], outline: &Outline) {
        for found in &outline.declarations {
            let is_alias = found.kind == Kind::Typedef
                && outline.has_cpp_syntax
                && found.specifiers.len() < LONGEST_ALIAS;
            let bases = if is_alias {
                found.specifiers
            } else if can_have_bases(found.kind) {
                found.value
            } else if found.kind == Kind::Macro {
                bases_in_macro(text, found.body)
            } else {
                continue;
            };
            each_word(text, bases, |base| {
                self.post(hash(Vocabulary::Base, base.of(text)));
            });
        }
    }

    /// Posts the scope of each enum whose enumerators come from an `#include` or a macro call.
    ///
    /// `namespace paint { enum Colour { COLOURS(X) }; }` posts `paint`.
    fn add_enum_hosts(&mut self, outline: &Outline) {
        let includes = outline.includes.iter().map(|include| include.at.start);
        let rows = outline.rows.iter().map(|row| row.name.start);
        let mut inserts: Vec<u32> = includes.chain(rows).collect();
        inserts.sort_unstable();

        let holds_insert = |body: Span| {
            let first_inside = inserts.partition_point(|&at| at < body.start);
            inserts.get(first_inside).is_some_and(|&at| at < body.end)
        };
        for found in &outline.declarations {
            if (found.kind == Kind::Enum || found.kind.is_class()) && holds_insert(found.body) {
                self.post(hash(Vocabulary::Host, ANY_HOST));
            }
            if found.kind == Kind::Enum && holds_insert(found.body) {
                let scope = outline.text(found.container);
                self.post(hash(Vocabulary::Host, scope.as_bytes()));
            }
        }
    }
}

/// Which words of a text are posted, and as what.
#[derive(Clone, Copy)]
struct Words<'a> {
    text: &'a [u8],
    /// The whole text is ASCII, so no word needs to be checked.
    is_ascii: bool,
    vocabulary: Vocabulary,
    shortest: usize,
}

fn presence_of(found: &Declaration) -> Presence {
    if found.is(Traits::DECLARATION) || found.kind == Kind::Import {
        Presence::Declares
    } else if found.kind.is_class() || found.kind == Kind::Enum {
        Presence::DefinesType
    } else {
        Presence::Defines
    }
}

fn can_have_bases(kind: Kind) -> bool {
    kind.is_class()
        || matches!(
            kind,
            Kind::Extension | Kind::Def | Kind::Defm | Kind::Multiclass
        )
}

/// A read can fail for a reason that passes without the file changing. Such a file is left
/// unsettled, so that the next sweep tries it again.
fn stamp_to_keep(file: &Listed, trouble: Option<Trouble>) -> Stamp {
    let was_tried = file.skip.is_none();
    let may_pass = matches!(
        trouble,
        Some(Trouble::Skipped(
            Skip::Vanished | Skip::Failed | Skip::Unfetched
        ))
    );
    if was_tried && may_pass {
        Stamp::UNSETTLED
    } else {
        file.stamp
    }
}
