//! The tokens around a place, and the locals that it can see. What cannot be read costs one passage
//! and no more.

use std::sync::{Arc, OnceLock};

use super::locals::Locals;
use super::{Source, lock};
use crate::lang::cpp::forks;
use crate::lang::cpp::locals::{self, Local};
use crate::lang::cpp::tokens::{self, Token, Tokens};
use crate::lang::words::continued_line_end;
use crate::lang::{Declaration, Kind, Span};

/// The most rival arms of one function that are read for their locals. Each takes a pass over it.
const MOST_RIVALS: usize = 16;
/// From this many tokens on, each is told its enclosing bracket.
const LONG_PASSAGE: usize = 1024;

/// Most often one whole declaration.
pub struct Passage {
    list: Vec<Token>,
    locals: OnceLock<Locals>,
}

impl Passage {
    pub fn tokens<'a>(&'a self, source: &'a Source) -> Tokens<'a> {
        Tokens {
            text: &source.text,
            list: &self.list,
        }
    }
}

impl Source {
    /// The tokens of a span, which are kept for the next time.
    pub fn passage(&self, span: Span) -> Arc<Passage> {
        if let Some(known) = lock(&self.passages).get(&span) {
            return known.clone();
        }

        let left_out = self.rival_arms_in(span);
        let mut list = tokens::read(&self.text, self.regions(), span, &left_out);
        if list.len() >= LONG_PASSAGE {
            tokens::note_enclosing(&mut list);
        }

        let passage = Arc::new(Passage {
            list,
            locals: OnceLock::new(),
        });
        lock(&self.passages).entry(span).or_insert(passage).clone()
    }

    fn rival_arms_in(&self, span: Span) -> Vec<Span> {
        let starts_inside = |arm: &Span| span.start < arm.start && arm.start < span.end;
        let rivals = self.outline().rival_arms.iter().copied();
        rivals.filter(starts_inside).collect()
    }

    /// A passage that has the token at an offset, and that token's index.
    pub fn passage_at(&self, offset: u32) -> Option<(Arc<Passage>, usize)> {
        let with_index = |span: Span| {
            let passage = self.passage(span);
            let index = passage.tokens(self).index_at(offset)?;
            Some((passage, index))
        };

        // For a directive, a rival arm or a stray statement, a line has to do.
        self.declaration_or_row_at(offset)
            .and_then(with_index)
            .or_else(|| with_index(self.logical_line_at(offset)))
    }

    /// The span of the innermost declaration, less the body if that holds more declarations.
    fn declaration_or_row_at(&self, offset: u32) -> Option<Span> {
        let innermost = self.innermost(offset);
        let Some(found) = innermost.filter(|_| self.language.is_c_family()) else {
            return self.row_span_at(offset);
        };

        let mut span = found.extent;
        if found.kind == Kind::Macro {
            span.start = found.at.start;
        } else if holds_declarations(found) {
            if offset >= found.body.start {
                return self.row_span_at(offset);
            }
            span.end = found.body.start;
        }
        Some(span)
    }

    fn row_span_at(&self, offset: u32) -> Option<Span> {
        let row = self.row_at(offset)?;
        Some(Span {
            start: row.name.start,
            end: row.arguments.end,
        })
    }

    /// The line at an offset with its continuations. A directive's `#` is left out, so that its
    /// words are read as code.
    fn logical_line_at(&self, offset: u32) -> Span {
        let line = self.line_around(offset);
        let text = line.of(&self.text);

        let after_hash = text.trim_ascii_start().strip_prefix(b"#").unwrap_or(text);
        let start = line.end as usize - after_hash.len();
        let end = if text.trim_ascii_end().ends_with(b"\\") {
            continued_line_end(&self.text, line.start as usize)
        } else {
            line.end as usize
        };
        Span::new(start, end)
    }

    /// Calls `visit` with the locals of each function around an offset, innermost first, until it
    /// gives an answer. An initialiser or a row counts as a function, for the lambdas in it.
    pub fn find_in_locals<T>(
        &self,
        offset: u32,
        mut visit: impl FnMut(&Locals) -> Option<T>,
    ) -> Option<T> {
        if !self.language.is_c_family() {
            return None;
        }

        for (_, found) in self.around(offset) {
            let answer = match found.kind {
                Kind::Function | Kind::Prototype => self.visit_function(found, &mut visit),
                Kind::Variable | Kind::Member if found.value.contains(offset) => {
                    self.visit_expression(found.extent, found.value, &mut visit)
                }
                Kind::Concept => self.visit_expression(found.extent, found.extent, &mut visit),
                _ => None,
            };
            if answer.is_some() {
                return answer;
            }
        }

        let row = self.row_span_at(offset)?;
        self.visit_expression(row, row, &mut visit)
    }

    fn visit_function<T>(&self, function: &Declaration, visit: impl FnOnce(&Locals) -> T) -> T {
        let passage = self.passage(function.extent);
        visit(passage.locals.get_or_init(|| {
            let mut found = self.read_locals(passage.tokens(self), function);
            self.add_locals_of_rival_arms(function, &mut found);
            Locals::new(found, &self.text)
        }))
    }

    /// `whole` is the span of the passage that holds the expression.
    fn visit_expression<T>(
        &self,
        whole: Span,
        expression: Span,
        visit: impl FnOnce(&Locals) -> T,
    ) -> T {
        let passage = self.passage(whole);
        visit(passage.locals.get_or_init(|| {
            let tokens = passage.tokens(self);
            let found = locals::in_expression(tokens, expression, self.is_cpp(), &self.conventions);
            Locals::new(found, &self.text)
        }))
    }

    fn read_locals(&self, tokens: Tokens, function: &Declaration) -> Vec<Local> {
        locals::locals(tokens, function, self.is_cpp(), &self.conventions)
    }

    /// A passage has one arm of each fork. For the locals of another, the function is read again
    /// with that arm in place of its siblings.
    fn add_locals_of_rival_arms(&self, function: &Declaration, found: &mut Vec<Local>) {
        let rivals = self.rival_arms_in(function.extent);
        for &rival in rivals.iter().take(MOST_RIVALS) {
            let mut left_out = forks::arms_excluded_by(self.outline(), rival.start);
            left_out.retain(|arm| arm.end > function.extent.start);

            // An arm that repeats the function's head declares another function.
            if left_out
                .iter()
                .any(|arm| arm.contains(function.parameters.start))
            {
                continue;
            }
            left_out.extend(rivals.iter().filter(|other| !other.contains(rival.start)));

            let list = tokens::read(&self.text, self.regions(), function.extent, &left_out);
            let tokens = Tokens {
                text: &self.text,
                list: &list,
            };
            let all = self.read_locals(tokens, function).into_iter();
            found.extend(all.filter(|local| rival.contains(local.at.start)));
        }

        found.sort_by_key(|local| local.at.start);
        found.dedup_by_key(|local| local.at);
    }

    /// The local whose name starts at an offset.
    pub fn local_declared_at(&self, offset: u32) -> Option<Local> {
        self.find_in_locals(offset, |locals| {
            let local = locals.declared_at(offset)?;
            (local.kind != Kind::Import).then(|| local.clone())
        })
    }
}

fn holds_declarations(found: &Declaration) -> bool {
    found.kind.is_class() || matches!(found.kind, Kind::Enum | Kind::Namespace)
}
