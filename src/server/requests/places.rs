//! The requests whose answers are places.

use lsp_types::{
    DocumentHighlight, DocumentHighlightKind, Location, ReferenceParams,
    TextDocumentPositionParams as Cursor,
};

use super::context::InFolder;
use super::{Context, Outcome};
use crate::display;
use crate::engine::{Doubt, Jump, Navigator, Occurrence, Reason, Spot, Stretch, Wait};

pub fn definition(context: &Context, cursor: Cursor) -> Outcome<Vec<Location>> {
    jump(context, &cursor, Jump::Definition)
}

pub fn declaration(context: &Context, cursor: Cursor) -> Outcome<Vec<Location>> {
    jump(context, &cursor, Jump::Declaration)
}

pub fn type_definition(context: &Context, cursor: Cursor) -> Outcome<Vec<Location>> {
    jump(context, &cursor, Jump::Type)
}

fn jump(context: &Context, cursor: &Cursor, jump: Jump) -> Outcome<Vec<Location>> {
    context.about(&cursor.text_document.uri, |here| {
        let place = |navigator: &Navigator| here.place(navigator, cursor.position);
        let answered = here
            .folder
            .desk
            .jump(&here.folder.texts, &context.cancel, jump, place);
        Ok(here.outcome(answered)?.map(|spots| locations(here, spots)))
    })
}

pub fn implementation(context: &Context, cursor: Cursor) -> Outcome<Vec<Location>> {
    let ask = |navigator: &Navigator, place| navigator.implementations(place);
    context.at_cursor(&cursor, Wait::ForChanges, ask, locations)
}

pub fn references(context: &Context, params: ReferenceParams) -> Outcome<Vec<Location>> {
    let ask = |navigator: &Navigator, place| {
        if params.context.include_declaration {
            navigator.mentions(place)
        } else {
            navigator.uses(place)
        }
    };
    let cursor = &params.text_document_position_params;
    context.at_cursor(cursor, Wait::ForChanges, ask, locations)
}

/// A location cannot say that it is only a guess, and an editor goes straight to one that is alone.
fn locations(here: &InFolder, spots: Vec<Spot>) -> Vec<Location> {
    if !spots.is_empty() && spots.iter().all(Spot::is_guess) {
        here.context
            .remark(&display::not_certain(&Reason::Doubted(Doubt::ByName)));
    }

    let location = |spot: Spot| here.location(&spot.path, &spot.stretch);
    spots.into_iter().map(location).collect()
}

pub fn highlights(context: &Context, cursor: Cursor) -> Outcome<Vec<DocumentHighlight>> {
    let translate = |here: &InFolder, found: Vec<(Stretch, Occurrence)>| {
        let highlight = |(stretch, occurrence)| {
            DocumentHighlight::new(here.range(&stretch), Some(kind_of(occurrence)))
        };
        found.into_iter().map(highlight).collect()
    };
    let ask = |navigator: &Navigator, place| navigator.occurrences(&place);
    context.at_cursor(&cursor, Wait::Briefly, ask, translate)
}

fn kind_of(occurrence: Occurrence) -> DocumentHighlightKind {
    if occurrence.is_write {
        DocumentHighlightKind::Write
    } else if occurrence.is_declaration {
        DocumentHighlightKind::Text
    } else {
        DocumentHighlightKind::Read
    }
}
