//! What an editor's hover says of a name. In Markdown, all that comes from the checkout is code, so
//! none of it can become a link or an image.

use super::{evidence, markdown, visible};
use crate::engine::{Description, Gap, Meant};

#[derive(Clone, Copy)]
pub enum Markup {
    Markdown,
    Plain,
}

impl Markup {
    fn block(self, language: &str, lines: &[String]) -> String {
        let lines: Vec<String> = lines.iter().map(|line| visible(line.as_bytes())).collect();
        let text = lines.join("\n");
        match self {
            Markup::Markdown => markdown::block(language, text.trim()),
            Markup::Plain => text.trim().to_owned(),
        }
    }

    fn code(self, text: &str) -> String {
        match self {
            Markup::Markdown => markdown::code(text),
            Markup::Plain => visible(text.as_bytes()),
        }
    }

    /// `**Not certain:** by name alone`
    fn labelled(self, label: &str, text: &str) -> String {
        match self {
            Markup::Markdown => format!("**{label}:** {}", self.code(text)),
            Markup::Plain => format!("{label}: {}", self.code(text)),
        }
    }
}

/// A doubt comes before the comment, which can be longer than the editor's window.
pub fn text_of(description: &Description, gaps: &[Gap], markup: Markup) -> String {
    let reason = description.reason.as_ref().map(evidence::reason);
    let mut parts = Vec::new();

    match description.meanings.first() {
        None => {
            let reason = reason.as_deref().unwrap_or("none was found");
            parts.push(markup.labelled("No definition", reason));
        }
        Some(first) => {
            parts.push(markup.block(first.language, std::slice::from_ref(&first.signature)));
            parts.push(whereabouts(first, markup));
            let doubt = reason.filter(|_| !description.is_certain);
            parts.extend(doubt.map(|doubt| markup.labelled("Not certain", &doubt)));
        }
    }

    parts.extend(rivals(description, markup));
    parts.extend(
        gaps.iter()
            .map(|gap| markup.labelled("Incomplete", &evidence::gap(gap))),
    );
    if !description.comment.is_empty() {
        parts.push(markup.block("text", &description.comment));
    }
    parts.join("\n\n")
}

/// `lib/queue.c:12, #ifdef THREADS`
fn whereabouts(meant: &Meant, markup: Markup) -> String {
    let place = markup.code(&format!("{}:{}", meant.place.path, meant.place.line));
    match &meant.condition {
        Some(condition) => format!("{place}, {}", markup.code(&evidence::reason(condition))),
        None => place,
    }
}

fn rivals(description: &Description, markup: Markup) -> Option<String> {
    let others = description
        .meanings
        .get(1..)
        .filter(|others| !others.is_empty())?;

    let mut lines = vec!["It may also be:".to_owned()];
    lines.extend(
        others
            .iter()
            .map(|other| format!("- {}", whereabouts(other, markup))),
    );
    if description.unlisted > 0 {
        lines.push(format!("- one of {} more", description.unlisted));
    }
    Some(lines.join("\n"))
}
