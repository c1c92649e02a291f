//! Walks statements, and opens a scope wherever the language does.
//!
//! Each reader takes the tokens that are left of its block, and returns the index after what it has
//! read.

use std::ops::Range;

use super::shape::Place;
use super::{Local, Reader};
use crate::lang::Kind;
use crate::lang::cpp::keywords::Keyword;
use crate::lang::cpp::tokens::{SCOPE, WORD};

impl Reader<'_> {
    pub(super) fn statements(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            at = self.statement(at..range.end).max(at + 1);
        }
    }

    pub(super) fn statement(&mut self, rest: Range<usize>) -> usize {
        let start = self.after_labels(rest.clone());
        if start >= rest.end {
            return rest.end;
        }
        self.deeper(|reader| reader.unlabelled_statement(start..rest.end))
            .unwrap_or_else(|| self.tokens.skip(start))
    }

    /// Reads what is inside a bracket as statements with a scope of their own.
    pub(super) fn block(&mut self, open: usize) -> usize {
        self.in_scope(|reader| {
            reader.statements(reader.tokens.inside(open));
            reader.tokens.skip(open)
        })
    }

    /// Steps over `[[likely]]`, `case 1:` and `out:`, and adds the labels.
    fn after_labels(&mut self, rest: Range<usize>) -> usize {
        let tokens = self.tokens;
        let mut at = rest.start;
        while at < rest.end {
            if tokens.opens_attribute(at) {
                at = tokens.skip(at);
            } else if tokens.is(at, "case") || tokens.is(at, "default") {
                at = tokens.find(at..rest.end, b":;").unwrap_or(rest.end) + 1;
            } else if tokens.tag(at + 1) == b':' && tokens.is_name(at) {
                self.closed.push(Local {
                    visible: self.extent,
                    ..Local::new(tokens.at(at), Kind::Label)
                });
                at += 2;
            } else {
                break;
            }
        }
        at
    }

    fn unlabelled_statement(&mut self, rest: Range<usize>) -> usize {
        let tokens = self.tokens;
        let start = rest.start;
        match tokens.tag(start) {
            b'{' => return self.block(start),
            // The `@` is that of Objective-C's `@try`.
            b';' | b'}' | b')' | b']' | b'@' => return start + 1,
            WORD | SCOPE => {}
            _ => return self.expression_statement(rest),
        }

        match tokens.word(start) {
            b"if" => self.in_scope(|reader| reader.if_statement(rest)),
            b"for" | b"while" | b"switch" => self.in_scope(|reader| reader.controlled(rest)),
            b"do" => self.do_statement(rest),
            // A macro has hidden its `if`.
            b"else" => start + 1,
            b"using" if self.is_cpp => self.using(rest),
            b"namespace" if self.is_cpp => self.namespace_alias(rest),
            _ => self
                .macro_statement(rest.clone())
                .or_else(|| self.declaration(rest.clone(), Place::Statement))
                .unwrap_or_else(|| self.expression_statement(rest)),
        }
    }

    /// A chain of `else if` is read in a loop, since generated code has very long ones.
    fn if_statement(&mut self, rest: Range<usize>) -> usize {
        let tokens = self.tokens;
        let mut at = rest.start;
        loop {
            at = self.controlled(at..rest.end);
            if at >= rest.end || !tokens.is(at, "else") {
                return at;
            }
            at += 1;
            if !tokens.is(at, "if") {
                return self.substatement(at..rest.end);
            }
        }
    }

    /// Reads a keyword, the parentheses after it, and the statement that they control.
    fn controlled(&mut self, rest: Range<usize>) -> usize {
        let tokens = self.tokens;

        // `if constexpr (a)`, the same spelled by a macro, `if UNLIKELY(a)` and `if !consteval`.
        let mut at = rest.start + 1;
        while at < rest.end && matches!(tokens.tag(at), WORD | b'!') {
            at += 1;
        }

        if tokens.tag(at) == b'(' {
            self.control_clauses(tokens.inside(at));
            at = tokens.skip(at);
        }
        self.substatement(at..rest.end)
    }

    /// `int i = 0; i < n; ++i`, `auto *p = find(); p` or `Item &item : items`.
    fn control_clauses(&mut self, inside: Range<usize>) {
        let mut start = inside.start;
        while start < inside.end {
            let semicolon = self.tokens.find(start..inside.end, b";");
            let clause = start..semicolon.unwrap_or(inside.end);
            let place = if semicolon.is_some() && start == inside.start {
                Place::Statement
            } else {
                Place::Condition
            };

            if self.declaration(clause.clone(), place).is_none() {
                self.expression(clause.clone());
            }
            start = clause.end + 1;
        }
    }

    fn do_statement(&mut self, rest: Range<usize>) -> usize {
        let after_body = self.substatement(rest.start + 1..rest.end);
        if self.tokens.is(after_body, "while") {
            self.expression_statement(after_body..rest.end)
        } else {
            after_body
        }
    }

    /// The body of an `if` or a loop is a scope even with no braces.
    fn substatement(&mut self, rest: Range<usize>) -> usize {
        self.in_scope(|reader| reader.statement(rest))
    }

    pub(super) fn expression_statement(&mut self, rest: Range<usize>) -> usize {
        let tokens = self.tokens;
        let is_end = |&index: &usize| {
            // A keyword such as `for` shows that a semicolon is missing.
            let starts_next = index > rest.start && self.is_statement_keyword(index);
            tokens.tag(index) == b';' || starts_next
        };
        let end = tokens.outer(rest.clone()).find(is_end).unwrap_or(rest.end);

        self.expression(rest.start..end);
        self.past_semicolon(end)
    }

    pub(super) fn is_statement_keyword(&self, index: usize) -> bool {
        self.tokens.keyword(index) == Some(Keyword::Statement)
    }

    pub(super) fn past_semicolon(&self, at: usize) -> usize {
        at + usize::from(self.tokens.tag(at) == b';')
    }
}
