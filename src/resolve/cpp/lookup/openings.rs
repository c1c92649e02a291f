//! Namespaces that macros open and name, as in `LIB_BEGIN … LIB_END` and `namespace LIB_NAME {`.
//!
//! The scanner sees one file, and so none of this. A declaration's full scope is put together here.

use std::sync::Arc;

use bstr::ByteSlice;

use crate::files::Root;
use crate::lang::cpp::expand::{ALL_LEVELS, Piece};
use crate::lang::cpp::keywords::is_shouted;
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Span, Traits, qualify};
use crate::resolve::Decl;
use crate::resolve::catalogue::Brief;
use crate::resolve::cpp::preprocessor::Point;
use crate::resolve::cpp::unit::Unit;
use crate::source::Source;

/// A macro whose body is longer than this does more than open or close a namespace.
const LONGEST_BODY: usize = 600;

/// A stretch of a file that a macro puts into a namespace.
pub struct Opening {
    span: Span,
    name: String,
}

impl Unit<'_> {
    /// The full name of the namespace around a place.
    pub fn namespace_at(&self, point: Point) -> String {
        let written = written_namespaces(point)
            .map(|namespace| (namespace.at.start, self.spelled_out(namespace.name())));
        let openings = self.openings(point.source);
        let opened = openings
            .iter()
            .filter(|opening| opening.span.contains(point.offset));

        let mut parts: Vec<(u32, String)> = opened
            .map(|opening| (opening.span.start, opening.name.clone()))
            .chain(written)
            .collect();
        parts.sort_by_key(|(start, _)| *start);
        parts
            .iter()
            .fold(String::new(), |outer, (_, name)| qualify(&outer, name))
    }

    /// The full name of what holds a declaration.
    pub fn scope_name(&self, decl: &Decl) -> String {
        let container = decl.container();
        let has_macro_name = container.split(':').any(|part| is_shouted(part.as_bytes()));
        if !has_macro_name && self.openings(&decl.source).is_empty() {
            return container.to_owned();
        }

        let point = Point {
            source: &decl.source,
            offset: decl.at.start,
        };
        let mut written: Vec<Decl> = written_namespaces(point).collect();
        written.sort_by_key(|namespace| namespace.at.start);
        let written = written.iter().fold(String::new(), |outer, namespace| {
            qualify(&outer, namespace.name())
        });

        match container.strip_prefix(&written) {
            Some(inner) => qualify(&self.namespace_at(point), inner.trim_start_matches("::")),
            // It is written as `::other::name`.
            None => container.to_owned(),
        }
    }

    /// A namespace's name, or what it stands for if it is a macro's.
    pub(super) fn spelled_out(&self, name: &str) -> String {
        if !is_shouted(name.as_bytes()) {
            return name.to_owned();
        }

        let spelled = self.resolver.cpp.namespace_names.get(name, || {
            let pieces = self.expanded_at_home(name, name.as_bytes());
            let words = pieces.iter().take_while(|piece| {
                piece.is("::") || piece.is_word() && !piece.text.starts_with("__")
            });
            words.map(|piece| &*piece.text).collect()
        });
        if spelled.is_empty() {
            name.to_owned()
        } else {
            spelled
        }
    }

    fn openings(&self, source: &Arc<Source>) -> Arc<[Opening]> {
        let is_c = !source.is_cpp() && !source.language.is_header();
        if is_c || source.file.root() != Root::Checkout || source.outer_lone_macros().is_empty() {
            return Arc::default();
        }

        self.resolver.cpp.openings.get(&source.file, || {
            let mut reader = OpeningReader::default();
            for &call in source.outer_lone_macros() {
                let text = call.of(&source.text);
                let name = ascii_words(text).next().unwrap_or_default().to_str_lossy();
                if self.resolver.is_system_file(source.file) {
                    reader.read(&self.expanded_in_system(source, &name, text), call.end);
                } else if self.opens_or_closes(&name) {
                    reader.read(&self.expanded_at_home(&name, text), call.end);
                }
            }
            reader.finish().into()
        })
    }

    /// The likeliest definitions of a macro, with no place to look from. A namespace must get the
    /// same name in every file, so this cannot depend on which one asks.
    fn home_of_macro(&self, name: &str) -> Vec<Decl> {
        let is_macro = |_, found: Brief| found.kind == Kind::Macro;
        let rows = self.resolver.files_declaring(name, is_macro);
        let is_source = |row| !self.resolver.indexed(row).language().is_header();

        let home = rows
            .into_iter()
            .min_by_key(|&row| (is_source(row), self.resolver.rank(row, b"")));
        self.resolver
            .declarations_in(home.as_slice(), name, is_macro)
    }

    fn expanded_at_home(&self, name: &str, call: &[u8]) -> Vec<Piece> {
        let last = self.home_of_macro(name).pop();
        last.map(|last| self.expanded_after(&last, call))
            .unwrap_or_default()
    }

    /// The same for a header of the system, whose macros are among those that it includes.
    fn expanded_in_system(&self, header: &Arc<Source>, name: &str, call: &[u8]) -> Vec<Piece> {
        let has_brace = |decl: &Decl| decl.text(decl.body).iter().any(|byte| b"{}".contains(byte));
        let is_macro = |_, found: Brief| found.kind == Kind::Macro;

        let home = Unit::of(self.resolver, header)
            .preprocessor()
            .system_home_of(header, name);
        let definitions = self
            .resolver
            .declarations_in(home.as_slice(), name, is_macro);
        let Some(last) = definitions
            .last()
            .filter(|_| definitions.iter().any(has_brace))
        else {
            return Vec::new();
        };

        // `namespace __cxx11 {` is inline, as an earlier opening has said.
        let mut pieces = self.expanded_after(last, call);
        pieces.retain(|piece| !piece.text.starts_with("__"));
        pieces
    }

    fn expanded_after(&self, last: &Decl, call: &[u8]) -> Vec<Piece> {
        let source = &last.source;

        let unit = Unit::of(self.resolver, source);
        let after = |offset: u32| Point { source, offset };
        let next_line = (last.extent.end + 1).min(source.text.len() as u32);
        let points = [after(source.text.len() as u32), after(next_line)];
        unit.preprocessor()
            .expand(call, &points, ALL_LEVELS)
            .0
            .pieces
    }

    /// Whether a macro has a brace that it does not match, or calls one that does.
    fn opens_or_closes(&self, name: &str) -> bool {
        self.resolver.cpp.scope_macros.get(name, || {
            self.home_of_macro(name).iter().any(|definition| {
                let body = definition.text(definition.body);
                let count = |brace: u8| body.iter().filter(|&&byte| byte == brace).count();
                let is_scope_macro =
                    |word: &[u8]| is_shouted(word) && self.opens_or_closes(&word.to_str_lossy());

                let is_plain = body.len() < LONGEST_BODY && !body.contains(&b';');
                count(b'{') != count(b'}') || is_plain && ascii_words(body).any(is_scope_macro)
            })
        })
    }
}

/// The namespaces that are written around a place, inline and unnamed ones apart.
fn written_namespaces(point: Point) -> impl Iterator<Item = Decl> {
    Decl::around(point.source, point.offset).filter(move |around| {
        around.kind == Kind::Namespace
            && around.body.contains(point.offset)
            && !around.is(Traits::TRANSPARENT)
    })
}

/// Follows the braces that macros bring into a file.
#[derive(Default)]
struct OpeningReader {
    /// Each brace that is open. One with no name is an inline namespace's, or no namespace's.
    open: Vec<Opening>,
    closed: Vec<Opening>,
}

impl OpeningReader {
    fn read(&mut self, pieces: &[Piece], offset: u32) {
        let mut head_start = 0;
        for (index, piece) in pieces.iter().enumerate() {
            match &*piece.text {
                "{" => {
                    let span = Span {
                        start: offset,
                        end: u32::MAX,
                    };
                    self.open.push(Opening {
                        span,
                        name: namespace_name(&pieces[head_start..index]),
                    });
                }
                "}" => {
                    let ended = self.open.pop().map(|opening| Opening {
                        span: Span {
                            end: offset,
                            ..opening.span
                        },
                        ..opening
                    });
                    self.closed.extend(ended);
                }
                ";" => {}
                _ => continue,
            }
            head_start = index + 1;
        }
    }

    /// The outer of two that start together comes first.
    fn finish(mut self) -> Vec<Opening> {
        self.open.extend(self.closed.into_iter().rev());
        self.open.retain(|opening| !opening.name.is_empty());
        self.open
    }
}

/// The `a::b` of `namespace a::b`.
fn namespace_name(head: &[Piece]) -> String {
    let Some(keyword) = head.iter().position(|piece| piece.is("namespace")) else {
        return String::new();
    };
    if head[..keyword]
        .last()
        .is_some_and(|piece| piece.is("inline"))
    {
        return String::new();
    }

    let is_part = |piece: &&Piece| {
        piece.is("::") || piece.is_word() && !piece.is("inline") && !piece.is("__attribute__")
    };
    let name: String = head[keyword + 1..]
        .iter()
        .take_while(is_part)
        .map(|piece| &*piece.text)
        .collect();
    name.trim_end_matches("::").to_owned()
}
