//! The names that are code though they stand in a string.

use super::checker::Checker;
use super::lookup::Sought;
use super::meaning::Want;
use super::node::Node;
use super::semantics::Scoped;
use crate::lang::Span;
use crate::lang::regions::region_at;
use crate::resolve::semantics::Resolution;

impl Scoped<'_> {
    /// The `size` of Rust's `format!("{size}")`.
    pub(super) fn in_format(&self, checker: &Checker, at: Span) -> Option<Resolution> {
        let text = &self.source.text;
        let (before, after) = (&text[..at.start as usize], &text[at.end as usize..]);
        let is_hole = before.ends_with(b"{")
            && !before.ends_with(b"{{")
            && matches!(after.first(), Some(b'}' | b':'));
        let is_width = after.starts_with(b"$}") || after.starts_with(b"$.");
        if !is_hole && !is_width || !checker.habits.format_strings {
            return None;
        }

        let string = Node::around(&self.source, at)?.node_at(at.start);
        let call = string.ancestors().find(|node| node.label() == "macro")?;
        let name = self.source.string(at);

        // In `format!("{size}", size = 1)`, it is no variable.
        if call.text().contains(&format!(", {name} = ")) {
            return None;
        }
        let meaning = checker.lookup(Sought {
            name: &name,
            want: Want::Value,
            place: &string,
        });
        meaning
            .is_found()
            .then(|| checker.resolution(&string, &meaning))
    }

    /// Where a name is code in a string: in a type's annotation, or in a format.
    pub(super) fn places_in_strings(&self, name: &str) -> Vec<Span> {
        let source = &self.source;
        let habits = self.checker.habits;
        if !habits.quoted_types && !habits.format_strings {
            return Vec::new();
        }

        let is_code = |at: &Span| {
            let string = region_at(source.regions(), at.start).filter(|region| !region.is_comment);
            let is_whole = string.is_some() && source.identifier_at(at.start) == Some(*at);
            is_whole
                && (self.word_at(*at).is_some()
                    || self.ask(|checker| Some(self.in_format(checker, *at).is_some())))
        };
        let starts = memchr::memmem::find_iter(&source.text, name);
        starts
            .map(|start| Span::new(start, start + name.len()))
            .filter(is_code)
            .collect()
    }
}
