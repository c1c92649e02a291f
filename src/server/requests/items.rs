//! A definition in the protocol's terms, and the way back from a hierarchy's item to it.

use anyhow::Result;
use lsp_types::{Position, SymbolKind};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::context::InFolder;
use crate::display::{self, visible};
use crate::engine::{Item, Kind, Navigator, Role, Symbol, Target};

/// An item's `data`. It finds the definition after edits have moved it.
#[derive(Serialize, Deserialize)]
struct Anchor {
    name: String,
    container: String,
    kind: String,
    role: String,
    line: u32,
}

pub fn name_of(item: &Item) -> String {
    // Some editors refuse a whole list for one empty name.
    match visible(item.name.trim().as_bytes()) {
        name if name.is_empty() => "(unnamed)".to_owned(),
        name => name,
    }
}

/// An item's signature, after any doubt, since a row is cut at its end.
pub fn detail_of(item: &Item) -> Option<String> {
    let doubt = item.doubt.as_ref().map(display::not_certain);
    let signature = Some(item.signature.clone()).filter(|signature| !signature.is_empty());

    let parts: Vec<String> = doubt.into_iter().chain(signature).collect();
    (!parts.is_empty()).then(|| visible(parts.join(" · ").as_bytes()))
}

pub fn kind_of(item: &Item) -> SymbolKind {
    let Some(kind) = item.kind else {
        return SymbolKind::File;
    };

    match kind {
        _ if item.is_constructor => SymbolKind::Constructor,
        _ if item.is_method => SymbolKind::Method,
        Kind::Function | Kind::Prototype | Kind::Target => SymbolKind::Function,
        Kind::Class | Kind::Typedef | Kind::Multiclass => SymbolKind::Class,
        Kind::Struct | Kind::Union => SymbolKind::Struct,
        Kind::Interface | Kind::Trait | Kind::Concept => SymbolKind::Interface,
        Kind::Enum => SymbolKind::Enum,
        Kind::Enumerator => SymbolKind::EnumMember,
        Kind::Namespace => SymbolKind::Namespace,
        Kind::Module | Kind::Import => SymbolKind::Module,
        Kind::Macro | Kind::Constant | Kind::Config => SymbolKind::Constant,
        Kind::Member => SymbolKind::Field,
        Kind::Variable | Kind::Argument | Kind::Local => SymbolKind::Variable,
        Kind::Label => SymbolKind::Key,
        Kind::Def | Kind::Defm | Kind::Extension => SymbolKind::Object,
    }
}

pub fn data_of(item: &Item) -> Option<Value> {
    let symbol = item.listed.clone()?;
    let anchor = Anchor {
        name: symbol.name,
        container: symbol.container,
        kind: symbol.kind.name().to_owned(),
        role: symbol.role.name().to_owned(),
        line: symbol.line,
    };
    serde_json::to_value(anchor).ok()
}

/// What an item that comes back stands for. With no `data`, that is the name at its position.
pub fn target_of(
    here: &InFolder,
    navigator: &Navigator,
    data: Option<&Value>,
    position: Position,
) -> Result<Target> {
    let listed = data.and_then(|data| {
        let anchor = Anchor::deserialize(data).ok()?;
        Some(Symbol {
            kind: Kind::named(&anchor.kind)?,
            role: Role::named(&anchor.role)?,
            name: anchor.name,
            container: anchor.container,
            path: here.path.clone(),
            line: anchor.line,
        })
    });

    match listed {
        Some(symbol) => Ok(Target::Symbol(symbol)),
        None => here.place(navigator, position).map(Target::Place),
    }
}
