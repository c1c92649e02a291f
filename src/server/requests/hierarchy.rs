//! The hierarchies of calls and of types, one step for each request.

use anyhow::Result;
use lsp_types::{
    CallHierarchyIncomingCall, CallHierarchyIncomingCallsParams, CallHierarchyItem as Row,
    CallHierarchyOutgoingCall, CallHierarchyOutgoingCallsParams, Range, SymbolKind,
    TextDocumentPositionParams as Cursor,
};
use serde::Deserialize;

use super::context::InFolder;
use super::{Context, Outcome, items};
use crate::engine::{Calls, Item, Navigator, Relation, Target, Wait};

/// The items of the two hierarchies have the same fields, so one type serves for both.
#[derive(Deserialize)]
pub struct TypeStep {
    item: Row,
}

fn row(here: &InFolder, item: &Item) -> Row {
    Row {
        name: items::name_of(item),
        kind: items::kind_of(item),
        tags: None,
        detail: items::detail_of(item),
        uri: here.uri(&item.path),
        range: here.range(&item.extent),
        selection_range: here.range(&item.at),
        data: items::data_of(item),
    }
}

fn rows(here: &InFolder, items: Vec<Item>) -> Vec<Row> {
    items.into_iter().map(|item| row(here, &item)).collect()
}

fn ranges(here: &InFolder, calls: &Calls) -> Vec<Range> {
    let mut ranges: Vec<Range> = calls.at.iter().map(|at| here.range(at)).collect();
    ranges.sort();
    ranges.dedup();
    ranges
}

pub fn call_roots(context: &Context, cursor: Cursor) -> Outcome<Vec<Row>> {
    let ask = |navigator: &Navigator, place| navigator.call_roots(place);
    roots(context.at_cursor(&cursor, Wait::ForChanges, ask, rows))
}

pub fn type_roots(context: &Context, cursor: Cursor) -> Outcome<Vec<Row>> {
    let ask = |navigator: &Navigator, place| navigator.type_roots(place);
    roots(context.at_cursor(&cursor, Wait::ForChanges, ask, rows))
}

/// Editors take the first of a list without a look at its length.
fn roots(found: Outcome<Vec<Row>>) -> Outcome<Vec<Row>> {
    Ok(found?.filter(|rows| !rows.is_empty()))
}

/// Takes one step from a row, and puts each thing that it finds into the protocol's terms.
fn step<T, R>(
    context: &Context,
    from: &Row,
    ask: impl Fn(&Navigator, &Target, &[u8]) -> Result<Vec<T>>,
    translate: impl Fn(&InFolder, T) -> R,
) -> Outcome<Vec<R>> {
    // Such a row stands for the lines of a file that are in no definition, which nothing calls.
    if from.kind == SymbolKind::File {
        return Ok(Some(Vec::new()));
    }

    context.about(&from.uri, |here| {
        let answered = here.answer(Wait::ForChanges, |navigator| {
            let position = from.selection_range.start;
            let target = items::target_of(here, navigator, from.data.as_ref(), position)?;
            ask(navigator, &target, &here.path)
        });

        // A definition that is gone must not look like one that nothing calls.
        if let Err(error) = &answered {
            context.remark(&format!("{error:#}"));
        }
        let found = here.outcome(answered)?;
        Ok(found.map(|all| all.into_iter().map(|one| translate(here, one)).collect()))
    })
}

pub fn callers(
    context: &Context,
    params: CallHierarchyIncomingCallsParams,
) -> Outcome<Vec<CallHierarchyIncomingCall>> {
    step(
        context,
        &params.item,
        |navigator, function, _| navigator.callers(function),
        |here, calls| CallHierarchyIncomingCall::new(row(here, &calls.item), ranges(here, &calls)),
    )
}

pub fn callees(
    context: &Context,
    params: CallHierarchyOutgoingCallsParams,
) -> Outcome<Vec<CallHierarchyOutgoingCall>> {
    step(
        context,
        &params.item,
        |navigator, function, path| navigator.callees(function, path),
        |here, calls| CallHierarchyOutgoingCall::new(row(here, &calls.item), ranges(here, &calls)),
    )
}

pub fn bases(context: &Context, params: TypeStep) -> Outcome<Vec<Row>> {
    related_types(context, &params.item, Relation::DirectBases)
}

pub fn heirs(context: &Context, params: TypeStep) -> Outcome<Vec<Row>> {
    related_types(context, &params.item, Relation::DirectDerived)
}

fn related_types(context: &Context, from: &Row, relation: Relation) -> Outcome<Vec<Row>> {
    step(
        context,
        from,
        |navigator, class, _| navigator.related_types(relation, class),
        |here, item| row(here, &item),
    )
}
