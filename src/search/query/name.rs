//! The value of `refs:`, `defs:` and `in:`. It matches whole names, in their case.

use bstr::ByteSlice;
use regex::bytes::{Regex, RegexBuilder};

use super::text::LARGEST_REGEX;
use crate::lang::words::wildcard_match;

const WILDCARDS: [char; 2] = ['*', '?'];

#[derive(Clone, Debug)]
pub enum NamePattern {
    /// A name, which may hold `*` and `?`.
    Written(String),
    Regex {
        whole: Regex,
        /// It finds the same within a longer text. A pattern with anchors of its own has none.
        within: Option<Regex>,
    },
}

impl NamePattern {
    pub fn regex(pattern: &str) -> Result<NamePattern, regex::Error> {
        let build = |pattern: &str| RegexBuilder::new(pattern).size_limit(LARGEST_REGEX).build();

        // By itself first, so that `a)(b` is refused.
        let within = build(pattern)?;
        let has_anchor = regex_syntax::parse(pattern)
            .is_ok_and(|parsed| !parsed.properties().look_set().is_empty());
        Ok(NamePattern::Regex {
            whole: build(&format!("^(?:{pattern})$"))?,
            within: (!has_anchor).then_some(within),
        })
    }

    /// The name, if it has no wildcards. The star of `operator*=` is none.
    pub fn exact(&self) -> Option<&str> {
        let NamePattern::Written(name) = self else {
            return None;
        };
        let is_operator = matches!(name.as_str(), "operator*=" | "operator->*");
        (is_operator || !name.contains(WILDCARDS)).then_some(name)
    }

    pub fn is_qualified(&self) -> bool {
        match self {
            NamePattern::Written(name) => name.contains("::"),
            NamePattern::Regex { whole, .. } => whole.as_str().contains("::"),
        }
    }

    /// Whether a text may hold such a name. This is far quicker than cutting it into words.
    pub fn may_be_in(&self, text: &[u8]) -> bool {
        match self {
            NamePattern::Written(name) => {
                let fixed = name.split(WILDCARDS).max_by_key(|part| part.len());
                text.contains_str(fixed.unwrap_or_default())
            }
            NamePattern::Regex { within, .. } => {
                within.as_ref().is_none_or(|regex| regex.is_match(text))
            }
        }
    }

    pub fn matches(&self, name: &[u8]) -> bool {
        match self {
            NamePattern::Written(pattern) => wildcard_match(pattern.as_bytes(), name),
            NamePattern::Regex { whole, .. } => whole.is_match(name),
        }
    }

    /// Whether it matches a run of the parts of `a::b::c`, such as `b` or `a::b`.
    pub(super) fn matches_within(&self, qualified: &str) -> bool {
        let seams = || qualified.match_indices("::").map(|(at, _)| at);
        let starts = std::iter::once(0).chain(seams().map(|at| at + "::".len()));

        for start in starts {
            for end in seams().chain([qualified.len()]) {
                if start < end && self.matches(&qualified.as_bytes()[start..end]) {
                    return true;
                }
            }
        }
        false
    }
}
