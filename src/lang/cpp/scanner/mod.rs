//! Finds the declarations of a C or C++ file from their shape alone. It knows no types and reads no expressions, and
//! what it cannot read costs one declaration.

mod declarations;
mod declarator;
mod functions;
mod objective_c;
mod records;
mod rows;

use std::ops::Range;

use super::brackets;
use super::directives;
use super::forks::{self, Choice};
use super::keywords::{Keyword, is_shouted};
use super::lexer::lex;
use super::tokens::{SCOPE, STRING, Token, Tokens, WORD};
use crate::lang::{
    Conventions, Declaration, Kind, Limit, Outline, Region, Span, Spelling, Traits, Using,
};

/// How deeply namespaces and classes may nest.
pub const DEEPEST: u32 = 128;
/// How many arms of one fork are read.
const MOST_READINGS: usize = 8;

pub fn scan(text: &[u8], regions: &[Region], conventions: &Conventions) -> Outline {
    let lexed = lex(text, regions, Span::new(0, text.len()));
    let mut outline = Outline::default();
    directives::read(text, &lexed, conventions, &mut outline);
    let mut forks = forks::find(text, &lexed, Choice::FirstArm, &mut outline);
    let mut list = forks::reading(&lexed, &forks, 0);
    if !brackets::pair_by_count(&mut list) {
        forks = forks::find(text, &lexed, Choice::Consistent, &mut outline);
        list = forks::reading(&lexed, &forks, 0);
        brackets::pair(text, &mut list);
    }
    read_tokens(text, &list, conventions, &mut outline);
    let readings = forks
        .iter()
        .map(|fork| fork.arms.len())
        .max()
        .unwrap_or(1)
        .min(MOST_READINGS);
    if readings > 1 && has_rival_outside_functions(&outline) {
        for reading in 1..readings {
            let known = (
                outline.declarations.len(),
                outline.rows.len(),
                outline.usings.len(),
            );
            let mut list = forks::reading(&lexed, &forks, reading);
            brackets::pair(text, &mut list);
            read_tokens(text, &list, conventions, &mut outline);
            keep_new(text, &mut outline, known);
        }
    }
    outline
}

fn read_tokens(text: &[u8], list: &[Token], conventions: &Conventions, outline: &mut Outline) {
    let mut scanner = Scanner {
        tokens: Tokens { text, list },
        conventions,
        outline,
        items: Vec::new(),
    };
    scanner.block(0..list.len(), Scope::default());
}

fn has_rival_outside_functions(outline: &Outline) -> bool {
    let functions = outline
        .declarations
        .iter()
        .filter(|found| found.kind == Kind::Function);
    let bodies: Vec<Span> = functions.map(|function| function.body).collect();
    outline.rival_arms.iter().any(|rival| {
        let earlier = std::iter::successors(outline.arm_at(rival.start), |arm| {
            arm.previous
                .map(|previous| &outline.arms[previous as usize])
        });
        let group_start = earlier
            .take(MOST_READINGS)
            .last()
            .map_or(rival.start, |first| first.directive.start);
        let before = bodies
            .partition_point(|body| body.start <= group_start)
            .checked_sub(1);
        !before.is_some_and(|index| bodies[index].contains(rival.end))
    })
}

/// Of what a later reading added, keeps what is named inside a rival arm: the first reading has the rest.
fn keep_new(
    text: &[u8],
    outline: &mut Outline,
    (declarations, rows, usings): (usize, usize, usize),
) {
    let mut rivals = outline.rival_arms.clone();
    rivals.sort();
    let rival_at = |offset: u32| {
        let before = &rivals[..rivals.partition_point(|arm| arm.start <= offset)];
        before
            .iter()
            .rev()
            .take(16)
            .find(|arm| arm.contains(offset))
            .copied()
    };
    let added = outline.declarations.split_off(declarations);
    let mut known: hashbrown::HashMap<u32, u32> = outline
        .declarations
        .iter()
        .zip(0..)
        .map(|(found, index)| (found.at.start, index))
        .collect();
    let mut moved: Vec<Option<u32>> = Vec::with_capacity(added.len());
    for mut found in added {
        if let Some(arm) = rival_at(found.at.start).filter(|_| !known.contains_key(&found.at.start))
        {
            found.parent = found
                .parent
                .and_then(|parent| moved[parent as usize - declarations]);
            // A body that opens in a rival arm and never closes is a draft, not the rest of the file.
            if arm.contains(found.body.start)
                && text.get(found.body.end as usize - 1) != Some(&b'}')
            {
                (found.body.end, found.extent.end) =
                    (found.body.end.min(arm.end), found.extent.end.min(arm.end));
            }
            known.insert(found.at.start, outline.push(found.clone()));
        }
        moved.push(known.get(&found.at.start).copied());
    }
    let added = outline.rows.split_off(rows);
    let seen: hashbrown::HashSet<Span> = outline.rows.iter().map(|row| row.name).collect();
    outline.rows.extend(
        added
            .into_iter()
            .filter(|row| rival_at(row.name.start).is_some() && !seen.contains(&row.name)),
    );
    outline.rows.sort_by_key(|row| row.name.start);
    outline.usings.truncate(usings);
}

#[derive(Clone, Copy, Default)]
struct Scope {
    parent: Option<u32>,
    container: Spelling,
    /// Directly inside a class, its name in the text.
    class: Option<Span>,
    file_local: bool,
    depth: u32,
}

struct Scanner<'a> {
    tokens: Tokens<'a>,
    conventions: &'a Conventions,
    outline: &'a mut Outline,
    /// Room for the parts of the declaration being read.
    items: Vec<declarator::Item>,
}

impl Scanner<'_> {
    fn block(&mut self, range: Range<usize>, scope: Scope) {
        if scope.depth > DEEPEST {
            self.outline.limit = Some(Limit::Nesting);
            return;
        }
        // No reader below may look past the block, so it is given no tokens there.
        let all = self.tokens.list;
        self.tokens.list = &all[..range.end.min(all.len())];
        let mut at = range.start;
        while at < self.tokens.len() {
            at = self
                .statement(
                    at,
                    Scope {
                        depth: scope.depth + 1,
                        ..scope
                    },
                )
                .max(at + 1);
        }
        self.tokens.list = all;
    }

    /// Reads what starts at a token, and returns the index after it.
    fn statement(&mut self, start: usize, scope: Scope) -> usize {
        let tokens = self.tokens;
        match tokens.tag(start) {
            WORD | SCOPE | b'~' => {}
            b'[' if tokens.tag(start + 1) == b'[' => return tokens.skip(start),
            b'@' | b'-' | b'+' => return self.objective_c(start, scope),
            // A block with no head that could be read may still hold declarations.
            b'{' if tokens.before(start) != b',' && tokens.tag(tokens.skip(start)) != b',' => {
                self.local_types(tokens.inside(start), scope);
                return tokens.skip(start);
            }
            _ => return tokens.skip(start),
        }
        if let Some(after) = self.access_label(start).filter(|_| scope.class.is_some()) {
            return after;
        }
        let (at, template) = self.template_head(start);
        let is_word_next = tokens.tag(at + 1) == WORD;
        match tokens.word(at) {
            b"namespace" if is_word_next || matches!(tokens.tag(at + 1), b'{' | b'[') => {
                self.namespace(at, scope)
            }
            b"inline" if tokens.is(at + 1, "namespace") => self.namespace(at + 1, scope),
            b"extern" if tokens.tag(at + 1) == STRING && tokens.tag(at + 2) == b'{' => {
                self.open_block(at + 2, scope)
            }
            b"export" if tokens.tag(at + 1) == b'{' => self.open_block(at + 1, scope),
            b"export" if is_word_next => at + 1,
            b"module" | b"import" if self.is_module_line(at) => self.statement_end(at),
            b"using" if is_word_next || tokens.tag(at + 1) == SCOPE => {
                self.using(start, at, template, scope)
            }
            b"concept" if is_word_next && tokens.tag(at + 2) == b'=' => {
                let end = self.statement_end(at);
                let found = self.named(at + 1, Kind::Concept, scope);
                self.outline.push(Declaration {
                    extent: tokens.span(start..end),
                    template,
                    ..found
                });
                end
            }
            // An explicit instantiation declares nothing new.
            b"template" if is_word_next => self.statement_end(at),
            b"extern" if tokens.is(at + 1, "template") => self.statement_end(at),
            _ if tokens.keyword(at) == Some(Keyword::Statement) => self.stray_statement(at),
            _ => self.declaration(start, at, template, scope),
        }
    }

    fn is_module_line(&self, at: usize) -> bool {
        let end = self.statement_end(at);
        end - at < 16
            && (at + 1..end).all(|index| {
                self.tokens.is_name(index) || b".:;<>\x03".contains(&self.tokens.tag(index))
            })
    }

    /// Reads the inside of a brace as more of the same scope.
    fn open_block(&mut self, open: usize, scope: Scope) -> usize {
        let end = self.tokens.partner(open).unwrap_or(self.tokens.len());
        self.block(open + 1..end, scope);
        end + 1
    }

    /// `public:`, and Qt's `signals:` and `public slots:`.
    fn access_label(&self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        let is_access = matches!(tokens.word(at), b"public" | b"protected" | b"private");
        let colon = at + 1 + usize::from(is_access && tokens.tag(at + 1) == WORD);
        let is_bit_field = || {
            tokens.tag(colon + 1) != WORD && tokens.tag(colon + 1) != b'~'
                || tokens.tag(colon + 2) == b';'
        };
        (tokens.tag(colon) == b':' && (is_access || tokens.is_name(at) && !is_bit_field()))
            .then_some(colon + 1)
    }

    /// Skips `template <…>` and its `requires` clause. Returns the index after them, and the parameters.
    fn template_head(&mut self, mut at: usize) -> (usize, Span) {
        let (tokens, mut parameters) = (self.tokens, Span::EMPTY);
        while tokens.tag(at + 1) == b'<' && tokens.is(at, "template") {
            let after = tokens.after_angles(at + 1).unwrap_or(at + 2);
            let start = if parameters.is_empty() {
                tokens.at(at + 1).end
            } else {
                parameters.start
            };
            parameters = Span {
                start,
                end: tokens.at(after - 1).start,
            };
            self.outline.has_cpp_syntax = true;
            at = self.after_requires(after);
        }
        (at, parameters)
    }

    /// Skips `requires A<T> && (b)`, if it is there.
    fn after_requires(&self, mut at: usize) -> usize {
        let tokens = self.tokens;
        if !tokens.is(at, "requires") {
            return at;
        }
        loop {
            at += 1 + usize::from(tokens.tag(at + 1) == b'!');
            at = match tokens.tag(at) {
                WORD if tokens.is(at, "requires") => tokens.skip(if tokens.tag(at + 1) == b'(' {
                    tokens.skip(at + 1)
                } else {
                    at + 1
                }),
                WORD | SCOPE => self.name_at(at).end,
                _ => tokens.skip(at),
            };
            if !tokens.is_pair(at, b"&&") && !tokens.is_pair(at, b"||") {
                return at;
            }
            at += 1;
        }
    }

    fn namespace(&mut self, keyword: usize, mut scope: Scope) -> usize {
        let tokens = self.tokens;
        self.outline.has_cpp_syntax = true;
        let is_end = |&index: &usize| matches!(tokens.tag(index), b'{' | b';' | b'=');
        let Some(open) = tokens.outer(keyword..tokens.len()).take(64).find(is_end) else {
            return keyword + 1;
        };
        if tokens.tag(open) != b'{' {
            let end = self.statement_end(open);
            if tokens.tag(open) == b'=' {
                let alias = self.named(open - 1, Kind::Namespace, scope);
                self.outline.push(Declaration {
                    value: tokens.span(open + 1..end - 1),
                    ..alias
                });
            }
            return end;
        }
        let end = tokens.partner(open).map_or(tokens.len(), |close| close + 1);
        let mut words = tokens
            .outer(keyword + 1..open)
            .filter(|&index| tokens.is_name(index) && tokens.tag(index + 1) != b'(');
        let first = words.next();
        scope.file_local |= first.is_none();
        for name in first.into_iter().chain(
            words.filter(|&index| tokens.before(index) != WORD || tokens.is(index - 1, "inline")),
        ) {
            let mut found = self.named(name, Kind::Namespace, scope);
            // What an inline namespace holds is known by the name of the namespace around it.
            let is_inline = tokens.follows(name, "inline")
                || Some(name) == first && tokens.follows(keyword, "inline");
            if is_inline {
                found.traits |= Traits::TRANSPARENT;
                self.outline.usings.push(Using {
                    container: scope.container,
                    target: found.at,
                });
            } else {
                scope.container = self.outline.nest(scope.container, found.name);
            }
            let (extent, body) = (tokens.span(keyword..end), tokens.span(open..end));
            scope.parent = Some(self.outline.push(Declaration {
                extent,
                body,
                ..found
            }));
        }
        self.open_block(
            open,
            Scope {
                class: None,
                ..scope
            },
        )
    }

    fn using(&mut self, start: usize, keyword: usize, template: Span, scope: Scope) -> usize {
        let (tokens, end) = (self.tokens, self.statement_end(keyword));
        let extent = tokens.span(start..end);
        self.outline.has_cpp_syntax = true;
        if tokens.is(keyword + 1, "namespace") || tokens.is(keyword + 1, "enum") {
            self.outline.usings.push(Using {
                container: scope.container,
                target: tokens.span(keyword + 2..end - 1),
            });
        } else if let Some(equals) = tokens
            .outer(keyword..end)
            .take_while(|&index| !tokens.is(index, "operator"))
            .find(|&index| tokens.tag(index) == b'=')
        {
            let alias = self.named(keyword + 1, Kind::Typedef, scope);
            self.outline.push(Declaration {
                extent,
                template,
                specifiers: tokens.span(equals + 1..end - 1),
                ..alias
            });
        } else {
            for path in tokens.split(keyword + 1..end - 1, Tokens::after_angles) {
                self.import(path, extent, scope);
            }
        }
        end
    }

    /// Adds one path of `using a::b, Base::operator=;`.
    fn import(&mut self, path: Range<usize>, extent: Span, scope: Scope) {
        let tokens = self.tokens;
        let start = path.start + usize::from(tokens.is(path.start, "typename"));
        let operator = path.clone().find(|&index| tokens.is(index, "operator"));
        let name = match operator {
            Some(last) => declarator::Name {
                start: last,
                last,
                end: path.end,
                is_special: true,
            },
            None => {
                // The last part of `decltype(a)::b` follows no name.
                let last_scope = tokens
                    .outer(start..path.end)
                    .filter(|&index| tokens.tag(index) == SCOPE)
                    .last();
                let Some(last) = last_scope
                    .map(|scope| scope + 1)
                    .filter(|&last| tokens.tag(last) == WORD)
                else {
                    return;
                };
                declarator::Name::word(last)
            }
        };

        let found = self.declared_name(name, scope);
        self.outline.push(Declaration {
            kind: Kind::Import,
            extent,
            specifiers: tokens.span(path.start..name.end),
            ..found
        });
    }

    /// A statement outside any function, as in a generated fragment of one.
    fn stray_statement(&self, at: usize) -> usize {
        let tokens = self.tokens;
        let is_end = |&index: &usize| matches!(tokens.tag(index), b';' | b'{');
        tokens
            .outer(at..tokens.len())
            .find(is_end)
            .map_or(tokens.len(), |index| tokens.skip(index))
    }

    /// The index after the next semicolon.
    fn statement_end(&self, at: usize) -> usize {
        let tokens = self.tokens;
        tokens
            .outer(at..tokens.len())
            .find(|&index| tokens.tag(index) == b';')
            .map_or(tokens.len(), |index| index + 1)
    }

    /// The index after the body that opens at `open`. One that is never closed ends before the next word at the margin.
    fn body_end(&self, open: usize) -> usize {
        let tokens = self.tokens;
        let at_margin = |&index: &usize| {
            let after_newline = tokens.text[tokens.at(index).start as usize - 1] == b'\n';
            after_newline && tokens.tag(index) == WORD && tokens.tag(index + 1) != b':'
        };
        match tokens.partner(open) {
            Some(close) => close + 1,
            None => tokens
                .outer(open + 1..tokens.len())
                .find(at_margin)
                .unwrap_or(tokens.len()),
        }
    }

    /// A declaration of the word at a token, not yet added.
    fn named(&mut self, token: usize, kind: Kind, scope: Scope) -> Declaration {
        let name = self.outline.spell(self.tokens.word(token));
        Self::placed(Declaration::new(name, kind, self.tokens.at(token)), scope)
    }

    fn placed(found: Declaration, scope: Scope) -> Declaration {
        let traits = if scope.file_local {
            Traits::FILE_LOCAL
        } else {
            Traits::empty()
        };
        Declaration {
            container: scope.container,
            parent: scope.parent,
            traits,
            ..found
        }
    }

    /// Whether a word stands for whole declarations, as `Q_OBJECT` and `BEGIN_NAMESPACE` do, and is not the type of
    /// what follows.
    fn is_lone_macro(&self, at: usize) -> bool {
        let tokens = self.tokens;
        if !matches!(tokens.tag(at + 1), WORD | b'~' | b'@') || !is_shouted(tokens.word(at)) {
            return false;
        }
        let starts_anew = || {
            matches!(
                tokens.keyword(at + 1),
                Some(Keyword::Builtin | Keyword::Specifier | Keyword::Tag)
            ) || tokens.is(at + 1, "class")
                || is_shouted(tokens.word(at + 1))
                    && tokens.tag(at + 2) == b'('
                    && tokens.tag(tokens.skip(at + 2)) == WORD
        };
        let ends_block = || {
            let is_alone =
                |&next: &usize| is_shouted(tokens.word(next)) && tokens.lines_before(next) > 0;
            matches!(
                tokens.tag(at + 1 + (at + 1..at + 9).take_while(is_alone).count()),
                b'}' | 0
            )
        };
        let lines = tokens.lines_before(at + 1);
        lines > 1 && tokens.tag(at + 2) != b'(' || lines > 0 && (starts_anew() || ends_block())
    }
}
