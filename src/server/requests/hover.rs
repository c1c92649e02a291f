//! The hover: what a name is, and when and why that is in doubt.

use lsp_types::{Hover, MarkupContent, MarkupKind, TextDocumentPositionParams as Cursor};

use super::{Context, Outcome};
use crate::display::hover::{Markup, text_of};
use crate::engine::{Answered, Wait};

pub fn hover(context: &Context, cursor: Cursor) -> Outcome<Hover> {
    let (kind, markup) = if context.agreement.has_markdown {
        (MarkupKind::Markdown, Markup::Markdown)
    } else {
        (MarkupKind::PlainText, Markup::Plain)
    };

    context.about(&cursor.text_document.uri, |here| {
        let answered = here.answer(Wait::Briefly, |navigator| {
            navigator.describe(&here.place(navigator, cursor.position)?)
        });

        // It has room for its gaps itself.
        let with_gaps = answered.map(|Answered { value, gaps }| Answered {
            value: value.map(|found| (found, gaps)),
            gaps: Vec::new(),
        });
        let Some(((at, description), gaps)) = here.outcome(with_gaps)?.flatten() else {
            return Ok(None);
        };

        let value = text_of(&description, &gaps, markup);
        Ok(Some(Hover {
            contents: MarkupContent { kind, value }.into(),
            range: Some(here.range(&at)),
        }))
    })
}
