//! Places as a Markdown list. No name, line or note can be more than text in it.

use std::sync::Arc;

use super::{Excerpt, visible};
use crate::engine::{Link, Place, Span};

/// The most columns of a line of code.
const LONGEST_CODE: usize = 160;

#[derive(Clone, Default)]
pub struct Item {
    /// How deep it is in a tree.
    pub depth: usize,
    pub place: Place,
    /// The function or the class that it stands for, or is in.
    pub name: Option<String>,
    pub code: Arc<[u8]>,
    pub note: String,
    pub is_doubted: bool,
    /// Its line is no longer there, so a link would lead to another.
    pub is_lost: bool,
}

#[derive(Clone, Default)]
pub struct Notes {
    pub title: String,
    pub items: Vec<Item>,
    /// What the list leaves out.
    pub remarks: Vec<String>,
}

impl Notes {
    /// `links` has one entry for each item.
    pub fn as_markdown(&self, links: &[Option<Link>]) -> String {
        let mut lines = vec![format!("## {}", prose(&self.title)), String::new()];
        let items = self.items.iter().zip(links);
        lines.extend(items.map(|(item, link)| item.as_markdown(link.as_ref())));

        for remark in &self.remarks {
            lines.extend([String::new(), prose(remark)]);
        }
        lines.join("\n") + "\n"
    }
}

impl Item {
    /// ``- `push` [`lib/queue.c:12`](…): `grow(queue);` (not certain) - the note``
    fn as_markdown(&self, link: Option<&Link>) -> String {
        let mut text = "  ".repeat(self.depth) + "- ";
        if let Some(name) = &self.name {
            text += &(code(name) + " ");
        }

        let place = code(&format!(
            "{}:{}",
            visible(&self.place.path),
            self.place.line
        ));
        text += &match link.filter(|_| !self.is_lost) {
            Some(link) => format!("[{place}]({})", destination(&link.address)),
            None => place,
        };

        let at = self.place.column.saturating_sub(1);
        let excerpt = Excerpt {
            text: &self.code,
            marks: &[Span { start: at, end: at }],
            room: LONGEST_CODE,
            unindent: usize::MAX,
        };
        let line = excerpt.plain();
        if !line.is_empty() {
            text += &format!(": {}", code(&line));
        }

        if self.is_lost {
            text += " (no longer there)";
        }
        if self.is_doubted {
            text += " (not certain)";
        }
        if !self.note.is_empty() {
            text += &format!(" - {}", prose(&self.note));
        }
        text
    }
}

/// A span of code, between more backticks than it has itself.
pub(super) fn code(text: &str) -> String {
    let text = visible(text.as_bytes());
    let longest_run = most_backticks(&text);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// The same, for lines of visible text.
pub(super) fn block(language: &str, text: &str) -> String {
    let fence = "`".repeat(most_backticks(text).max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// How many stand together at most.
fn most_backticks(text: &str) -> usize {
    let runs = text.split(|letter| letter != '`');
    runs.map(str::len).max().unwrap_or(0)
}

/// Escapes each sign that can start markup inside a line, a forge's `@name` and `$x$` too.
fn prose(text: &str) -> String {
    let mut escaped = String::new();
    for letter in visible(text.as_bytes()).chars() {
        if "\\`*_[]<>&#|~!@$".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

/// A user's template can hold what would end a link.
fn destination(address: &str) -> String {
    let escapes = [
        (' ', "%20"),
        ('(', "%28"),
        (')', "%29"),
        ('<', "%3C"),
        ('>', "%3E"),
        ('\\', "%5C"),
    ];
    let escape = |address: String, (sign, escaped): (char, &str)| address.replace(sign, escaped);
    escapes
        .into_iter()
        .fold(visible(address.as_bytes()), escape)
}
