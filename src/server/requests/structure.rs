//! The requests with no cursor: a file's outline, links and folds, and symbols by name.

use lsp_types::{
    BaseSymbolInformation, DocumentLink, DocumentLinkParams, DocumentSymbol, DocumentSymbolParams,
    DocumentSymbolResponse, FoldingRange, FoldingRangeKind, FoldingRangeParams, SymbolInformation,
    WorkspaceSymbolParams,
};

use super::context::InFolder;
use super::{Context, Outcome, items};
use crate::display::{not_certain, visible};
use crate::engine::{Branch, Fold, Folded, IncludeLink, Item, Reason, Stretch, Wait};

pub fn outline(context: &Context, params: DocumentSymbolParams) -> Outcome<DocumentSymbolResponse> {
    context.about(&params.text_document.uri, |here| {
        let branches = here.ask(Wait::Briefly, |navigator| navigator.outline(&here.path))?;

        Ok(branches.map(|branches| {
            if context.agreement.has_nested_symbols {
                nested(here, &branches).into()
            } else {
                flat(here, &branches).into()
            }
        }))
    })
}

#[expect(deprecated, reason = "the field must be given, and is left empty")]
fn nested(here: &InFolder, branches: &[Branch]) -> Vec<DocumentSymbol> {
    let symbol = |Branch { item, children }: &Branch| DocumentSymbol {
        name: items::name_of(item),
        detail: items::detail_of(item),
        kind: items::kind_of(item),
        tags: None,
        deprecated: None,
        range: here.range(&item.extent),
        selection_range: here.range(&item.at),
        children: (!children.is_empty()).then(|| nested(here, children)),
    };
    branches.iter().map(symbol).collect()
}

/// Editors tell what holds what by the ranges.
fn flat(here: &InFolder, branches: &[Branch]) -> Vec<SymbolInformation> {
    let mut all = Vec::new();
    for Branch { item, children } in branches {
        all.push(information(here, item, &item.extent));
        all.extend(flat(here, children));
    }
    all
}

#[expect(deprecated, reason = "the field must be given, and is left empty")]
fn information(here: &InFolder, item: &Item, at: &Stretch) -> SymbolInformation {
    let container = visible(item.container.as_bytes());
    SymbolInformation {
        deprecated: None,
        location: here.location(&item.path, at),
        base_symbol_information: BaseSymbolInformation {
            name: items::name_of(item),
            kind: items::kind_of(item),
            tags: None,
            container_name: Some(container).filter(|name| !name.is_empty()),
        },
    }
}

/// The best of each folder, then the second best of each, and so on.
pub fn symbols(
    context: &Context,
    params: WorkspaceSymbolParams,
) -> Outcome<Vec<SymbolInformation>> {
    let mut ranked = Vec::new();
    for folder in &context.workbench.folders {
        let here = InFolder {
            context,
            folder,
            path: Default::default(),
        };
        let found = here.ask(Wait::ForChanges, |navigator| {
            navigator.symbols(&params.query)
        })?;

        let symbols = found
            .iter()
            .flatten()
            .map(|item| information(&here, item, &item.at));
        ranked.extend(symbols.enumerate());
    }

    ranked.sort_by_key(|(rank, _)| *rank);
    Ok(Some(ranked.into_iter().map(|(_, symbol)| symbol).collect()))
}

pub fn links(context: &Context, params: DocumentLinkParams) -> Outcome<Vec<DocumentLink>> {
    context.about(&params.text_document.uri, |here| {
        let link = |found: IncludeLink| DocumentLink {
            range: here.range(&found.at),
            target: Some(here.uri(&found.target)),
            tooltip: found
                .doubt
                .map(|doubt| not_certain(&Reason::Doubted(doubt))),
            data: None,
        };

        // An editor asks once for each version, and would keep a list from a partial index.
        let found = here.ask(Wait::ForChanges, |navigator| navigator.links(&here.path))?;
        Ok(found.map(|links| links.into_iter().map(link).collect()))
    })
}

pub fn folds(context: &Context, params: FoldingRangeParams) -> Outcome<Vec<FoldingRange>> {
    let range = |fold: Fold| FoldingRange {
        start_line: fold.first - 1,
        end_line: fold.last - 1,
        kind: match fold.of {
            Folded::Code => None,
            Folded::Comment => Some(FoldingRangeKind::Comment),
            Folded::Imports => Some(FoldingRangeKind::Imports),
        },
        ..FoldingRange::default()
    };

    context.about(&params.text_document.uri, |here| {
        let found = here.ask(Wait::Briefly, |navigator| navigator.folds(&here.path))?;
        Ok(found.map(|folds| folds.into_iter().map(range).collect()))
    })
}
