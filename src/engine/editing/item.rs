//! A definition as an editor lists it: in an outline, among symbols, or as a row of a hierarchy.

use std::sync::Arc;

use bstr::BString;

use super::Stretch;
use crate::evidence::{Confidence, Reason};
use crate::lang::{Kind, Span, Traits};
use crate::resolve::{Decl, Symbol};
use crate::search::{Hit, symbols};
use crate::source::Source;

#[derive(Clone)]
pub struct Item {
    pub name: String,
    /// The qualified name of what holds it.
    pub container: String,
    /// A file has none. It stands for those of its lines that are in no definition.
    pub kind: Option<Kind>,
    pub is_method: bool,
    pub is_constructor: bool,
    /// All that stands before its body, on one line.
    pub signature: String,
    pub path: BString,
    pub at: Stretch,
    /// All of it, which holds `at`.
    pub extent: Stretch,
    /// What finds it again after an edit. A local has only its place.
    pub listed: Option<symbols::Symbol>,
    /// Why it is not certain to belong in its list.
    pub doubt: Option<Reason>,
}

impl Item {
    pub(super) fn of(symbol: &Symbol) -> Item {
        let source = symbol.source();
        let listed = symbol.listed();
        let is_listed = match symbol {
            Symbol::Declared(decl) => decl.is_listed(),
            _ => symbol.is_made() && !symbol.is_undeclared(),
        };

        let mut item = Item {
            name: listed.name.clone(),
            container: listed.container.clone(),
            kind: Some(listed.kind),
            signature: source.head_at(symbol.at()).signature,
            listed: is_listed.then_some(listed),
            ..Item::bare(source, symbol.at())
        };
        if let Some(decl) = symbol.decl() {
            item.extent = Stretch::of(source, extent_of(decl));
            item.is_method = is_method(decl);
            item.is_constructor = decl.is_constructor();
        }
        item
    }

    /// What a hit on a definition is on.
    pub(super) fn of_hit(source: &Arc<Source>, hit: &Hit, at: Span) -> Item {
        let name = hit.name.as_deref().unwrap_or_default();
        let meaning = hit.meaning.as_deref();

        // A name that a macro makes stands on a word that may declare another.
        let item = match Decl::written_at(source, at.start).filter(|decl| decl.name() == name) {
            Some(decl) => Item::of(&decl.into()),
            None => Item {
                name: name.to_owned(),
                container: meaning
                    .and_then(|meaning| meaning.container.clone())
                    .unwrap_or_default(),
                kind: meaning.and_then(|meaning| meaning.kind),
                ..Item::bare(source, at)
            },
        };
        item.doubted_as(hit)
    }

    pub(super) fn of_file(source: &Source) -> Item {
        Item {
            name: source.path.to_string(),
            extent: Stretch::of(source, source.all()),
            ..Item::bare(source, Span::EMPTY)
        }
    }

    fn bare(source: &Source, at: Span) -> Item {
        let at = Stretch::of(source, at);
        Item {
            name: String::new(),
            container: String::new(),
            kind: None,
            is_method: false,
            is_constructor: false,
            signature: String::new(),
            path: source.path.clone(),
            extent: at.clone(),
            at,
            listed: None,
            doubt: None,
        }
    }

    #[must_use]
    pub(super) fn doubted_as(self, hit: &Hit) -> Item {
        Item {
            doubt: hit.explanation().filter(|_| hit.is_doubted()),
            ..self
        }
    }

    /// `reason` says more than the doubt does, if there is one.
    #[must_use]
    pub(super) fn trusted_as(self, confidence: Confidence, reason: Option<Reason>) -> Item {
        let doubt = confidence.doubt();
        Item {
            doubt: doubt.map(|doubt| reason.unwrap_or(Reason::Doubted(doubt))),
            ..self
        }
    }
}

/// A declaration's text, without the blanks at its end, and with its name wherever that stands.
fn extent_of(decl: &Decl) -> Span {
    let length = decl.text(decl.extent).trim_ascii_end().len() as u32;
    Span {
        start: decl.extent.start.min(decl.at.start),
        end: (decl.extent.start + length).max(decl.at.end),
    }
}

fn is_method(decl: &Decl) -> bool {
    let is_in_impl = || {
        decl.parent()
            .is_some_and(|outer| outer.kind == Kind::Extension)
    };

    // Go's stands beside its type, which is all that can hold a function there.
    let has_receiver = decl.source.language.habits().structural && !decl.container().is_empty();

    decl.kind.is_callable()
        && (decl.is(Traits::OUT_OF_LINE) || has_receiver || decl.class().is_some() || is_in_impl())
}
