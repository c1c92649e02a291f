//! A phrase or a regular expression, and the lines that it may match. It knows no language, so a
//! comment is text like any other.

use grep_matcher::{LineMatchKind, Matcher};
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::ast::{self, Ast, ClassSetItem, Literal, LiteralKind};

use super::needs::needs_of;
use crate::index::Needs;

/// The memory that one compiled regular expression may take, and as much again on each thread
/// while it searches.
pub(super) const LARGEST_REGEX: usize = 8 << 20;
/// How much is searched at a time. Where a shortcut fails, the engine goes the slow way to the end
/// of what it was given.
const WINDOW: usize = 8 << 10;

/// A match lies within one line.
#[derive(Clone, Debug)]
pub struct TextPattern {
    pub regex: Regex,
    /// The fixed text of every match.
    pub needs: Needs,
    /// Skips to a line that may match, by the fixed text that the pattern holds. With `\n`, `\A` or
    /// `\z` there is none.
    finder: Option<Box<RegexMatcher>>,
}

impl TextPattern {
    /// Case matters only if the pattern has a capital.
    pub fn new(pattern: &str) -> Result<TextPattern, regex::Error> {
        let ignores_case = !has_capital(pattern);
        let regex = RegexBuilder::new(pattern)
            .case_insensitive(ignores_case)
            .multi_line(true)
            .crlf(true)
            .size_limit(LARGEST_REGEX)
            .build()?;

        let finder = RegexMatcherBuilder::new()
            .case_insensitive(ignores_case)
            .multi_line(true)
            .crlf(true)
            .line_terminator(Some(b'\n'))
            .size_limit(LARGEST_REGEX)
            .dfa_size_limit(LARGEST_REGEX)
            .build(pattern)
            .ok()
            .filter(|finder| finder.line_terminator().is_some())
            .map(Box::new);
        Ok(TextPattern {
            regex,
            needs: needs_of(pattern, ignores_case),
            finder,
        })
    }

    /// An offset in the first line that may match. `text` starts with a line.
    pub fn next_candidate(&self, text: &[u8]) -> Option<usize> {
        let Some(finder) = &self.finder else {
            return Some(0);
        };

        let mut start = 0;
        while start < text.len() {
            let end = window_end(text, start);
            if let Some(line) = finder.find_candidate_line(&text[start..end]).ok()? {
                let (LineMatchKind::Candidate(offset) | LineMatchKind::Confirmed(offset)) = line;
                return Some(start + offset);
            }
            start = end;
        }
        None
    }
}

/// A window holds whole lines, so that no match is cut in two.
fn window_end(text: &[u8], start: usize) -> usize {
    let least = text.len().min(start + WINDOW);
    match memchr::memchr(b'\n', &text[least..]) {
        Some(line_feed) => least + line_feed + 1,
        None => text.len(),
    }
}

/// Only a capital that stands for itself counts. Those of `\W`, `\p{L}`, `\xFF` and `(?P<a>…)` do
/// not.
fn has_capital(pattern: &str) -> bool {
    let parsed = ast::parse::Parser::new().parse(pattern);
    parsed.is_ok_and(|parsed| ast::visit(&parsed, StopAtCapital).is_err())
}

struct StopAtCapital;

impl StopAtCapital {
    fn check(literal: &Literal) -> Result<(), ()> {
        let is_capital = literal.kind == LiteralKind::Verbatim && literal.c.is_uppercase();
        if is_capital { Err(()) } else { Ok(()) }
    }
}

impl ast::Visitor for StopAtCapital {
    type Output = ();
    type Err = ();

    fn finish(self) -> Result<(), ()> {
        Ok(())
    }

    fn visit_pre(&mut self, node: &Ast) -> Result<(), ()> {
        match node {
            Ast::Literal(literal) => StopAtCapital::check(literal),
            _ => Ok(()),
        }
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), ()> {
        match item {
            ClassSetItem::Literal(literal) => StopAtCapital::check(literal),
            ClassSetItem::Range(range) => StopAtCapital::check(&range.start),
            _ => Ok(()),
        }
    }
}
