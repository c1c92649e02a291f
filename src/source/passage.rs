//! The tokens around a place, and the locals that it can see. A parse error costs one passage and no more.

use std::sync::{Arc, OnceLock};

use super::{Source, lock};
use crate::lang::cpp::locals::{Local, locals};
use crate::lang::cpp::tokens::{self, Token, Tokens};
use crate::lang::words::continued_line_end;
use crate::lang::{Declaration, Kind, Span};

/// Most often one whole declaration.
pub struct Passage {
    list: Vec<Token>,
    locals: OnceLock<Vec<Local>>,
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
        let is_rival = |arm: &&Span| span.start < arm.start && arm.start < span.end;
        let left_out: Vec<Span> = self
            .outline()
            .rival_arms
            .iter()
            .filter(is_rival)
            .copied()
            .collect();
        let list = tokens::read(&self.text, self.regions(), span, &left_out);
        lock(&self.passages)
            .entry(span)
            .or_insert_with(|| {
                Arc::new(Passage {
                    list,
                    locals: OnceLock::new(),
                })
            })
            .clone()
    }

    /// A passage that has the token at an offset, and that token's index.
    pub fn passage_at(&self, offset: u32) -> Option<(Arc<Passage>, usize)> {
        let innermost = self
            .around(offset)
            .next()
            .map(|(_, found)| found)
            .filter(|_| self.language.is_c_family());
        let row = || {
            self.row_at(offset).map(|row| Span {
                start: row.name.start,
                end: row.arguments.end,
            })
        };
        let span = match innermost {
            Some(found) if found.kind == Kind::Macro => Some(Span {
                start: found.at.start,
                end: found.extent.end,
            }),
            Some(found)
                if !found.kind.is_class()
                    && !matches!(found.kind, Kind::Enum | Kind::Namespace) =>
            {
                Some(found.extent)
            }
            Some(found) if offset < found.body.start => Some(Span {
                start: found.extent.start,
                end: found.body.start,
            }),
            _ => row(),
        };
        // What is left is a directive, a rival arm or a stray statement, and there a line has to do.
        let rest_of_line = || {
            let line = self.line_around(offset);
            let after_hash = line
                .of(&self.text)
                .trim_ascii_start()
                .strip_prefix(b"#")
                .map_or(line.len(), <[u8]>::len);
            let goes_on = line.of(&self.text).trim_ascii_end().ends_with(b"\\");
            Span::new(
                line.end as usize - after_hash,
                if goes_on {
                    continued_line_end(&self.text, line.start as usize)
                } else {
                    line.end as usize
                },
            )
        };
        span.into_iter()
            .chain(std::iter::once_with(rest_of_line))
            .find_map(|span| {
                let passage = self.passage(span);
                let index = passage.tokens(self).index_at(offset)?;
                Some((passage, index))
            })
    }

    /// Calls `visit` with the locals of each function around an offset, innermost first, until it gives an answer.
    pub fn find_in_locals<T>(
        &self,
        offset: u32,
        mut visit: impl FnMut(&[Local]) -> Option<T>,
    ) -> Option<T> {
        self.around(offset)
            .filter(|_| self.language.is_c_family())
            .find_map(|(_, found)| {
                let has_lambda = || {
                    matches!(found.kind, Kind::Variable | Kind::Member)
                        && found.value.contains(offset)
                        && found.value.of(&self.text).starts_with(b"[")
                };
                let function = match () {
                    () if found.kind.is_callable() => std::borrow::Cow::Borrowed(found),
                    () if has_lambda() => std::borrow::Cow::Owned(Declaration {
                        body: found.value,
                        ..found.clone()
                    }),
                    () => return None,
                };
                let passage = self.passage(found.extent);
                visit(passage.locals.get_or_init(|| {
                    locals(
                        passage.tokens(self),
                        &function,
                        self.is_cpp(),
                        &self.conventions,
                    )
                }))
            })
    }

    /// The local whose name starts at an offset.
    pub fn local_declared_at(&self, offset: u32) -> Option<Local> {
        self.find_in_locals(offset, |locals| {
            let index = locals
                .binary_search_by_key(&offset, |local| local.at.start)
                .ok()?;
            Some(locals[index].clone()).filter(|local| local.kind != Kind::Import)
        })
    }
}
