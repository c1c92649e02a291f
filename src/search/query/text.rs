//! A phrase or a regular expression, and the lines that it matches.

use grep_matcher::{LineMatchKind, Matcher};
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use regex::bytes::{Regex, RegexBuilder};

/// The memory that one compiled regular expression may take, and as much again on each thread while it searches.
const LARGEST_REGEX: usize = 8 << 20;
/// How much is searched at a time. Where a shortcut fails, the engine goes the slow way to the end of what it was given.
const WINDOW: usize = 8 << 10;

/// A match lies within one line.
#[derive(Clone, Debug)]
pub struct TextPattern {
    pub regex: Regex,
    /// Skips to a line that may match, by the fixed text that the pattern holds. With `\n`, `\A` or `\z` there is none.
    finder: Option<Box<RegexMatcher>>,
}

impl TextPattern {
    pub fn new(pattern: &str, ignores_case: bool) -> Result<TextPattern, regex::Error> {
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
            .build(pattern);
        let finder = finder
            .ok()
            .filter(|finder| finder.line_terminator().is_some());
        Ok(TextPattern {
            regex,
            finder: finder.map(Box::new),
        })
    }

    /// An offset in the first line that may match. `text` starts with a line.
    pub fn next_candidate(&self, text: &[u8]) -> Option<usize> {
        let Some(finder) = &self.finder else {
            return Some(0);
        };
        let mut start = 0;
        while start < text.len() {
            let least = text.len().min(start + WINDOW);
            let end =
                memchr::memchr(b'\n', &text[least..]).map_or(text.len(), |rest| least + rest + 1);
            if let Some(LineMatchKind::Candidate(offset) | LineMatchKind::Confirmed(offset)) =
                finder.find_candidate_line(&text[start..end]).ok()?
            {
                return Some(start + offset);
            }
            start = end;
        }
        None
    }
}
