//! Devicetree's `compatible = "vendor,device"`, which names the driver that has the same string. The
//! driver's line is its definition, and each node's is a use.

use std::sync::Arc;

use bstr::ByteSlice;

use super::symbol::Made;
use super::{Answer, Resolver, Symbol};
use crate::evidence::{Confidence, Reason};
use crate::index::RowId;
use crate::lang::regions::region_at;
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Role, Span};
use crate::source::Source;

/// A statement is looked at for so many bytes before its string.
const LONGEST_STATEMENT: usize = 1000;

fn is_devicetree(source: &Source) -> bool {
    source.language.habits().follows_includes
}

/// What a string does with a device's name, if it has one. `string` is inside the quotes.
fn role_of(resolver: &Resolver, source: &Source, string: Span) -> Option<Role> {
    let start = string.start as usize;
    let before = &source.text[start.saturating_sub(LONGEST_STATEMENT)..start.checked_sub(1)?];
    let statement = before.rsplit(|byte| b";{}".contains(byte)).next()?;

    if is_devicetree(source) {
        let property = statement.split_str("=").next()?.trim_ascii_end();
        return property.ends_with(b"compatible").then_some(Role::Use);
    }
    if !source.language.is_c_family() {
        return None;
    }

    // `.compatible = "…"` and `IRQCHIP_DECLARE(gic, "…", start)` match a node, and a call only tests one.
    let own = statement
        .rfind_byte(b'(')
        .map_or(statement, |open| &statement[..open]);
    let word = ascii_words(own).last()?;
    let conventions = &resolver.conventions().devicetree;

    if conventions.matchers.has(word) {
        Some(Role::Definition)
    } else {
        conventions.testers.has(word).then_some(Role::Use)
    }
}

/// The inside of the string at an offset.
fn string_at(source: &Source, offset: u32) -> Option<Span> {
    let region = region_at(source.regions(), offset).filter(|region| !region.is_comment)?;
    let inside = Span::new(
        region.span.start as usize + 1,
        (region.span.end as usize).checked_sub(1)?,
    );
    (!inside.is_empty()).then_some(inside)
}

fn symbol_at(source: &Arc<Source>, at: Span, role: Role) -> Symbol {
    Symbol::Made(Arc::new(Made {
        source: source.clone(),
        at,
        name: source.string(at).into_owned(),
        container: String::new(),
        kind: Kind::Constant,
        role: if role == Role::Definition {
            role
        } else {
            Role::Declaration
        },
        how: Reason::Compatible,
        expanded: None,
    }))
}

impl Symbol {
    pub fn is_compatible(&self) -> bool {
        matches!(self, Symbol::Made(made) if made.how == Reason::Compatible)
    }
}

impl Resolver<'_> {
    /// Each place in a node or a driver with a device's name, and what it does with it.
    pub fn compatible_places(&self, name: &str) -> Vec<(Arc<Source>, Span, Role)> {
        let snapshot = &self.corpus.snapshot;
        let quoting = ascii_words(name.as_bytes()).filter_map(|word| snapshot.files_quoting(word));

        // A name of short words alone is not in the index.
        let mut rows: Vec<RowId> = quoting
            .reduce(|some, others| {
                some.into_iter()
                    .filter(|row| others.binary_search(row).is_ok())
                    .collect()
            })
            .unwrap_or_else(|| snapshot.files_naming(b"compatible").unwrap_or_default());
        rows.retain(|&row| {
            let language = self.indexed(row).language();
            language.is_c_family() || language.habits().follows_includes
        });
        rows.sort_by_key(|&row| self.path(row));

        let quoted = format!("\"{name}\"");
        let mut places = Vec::new();
        for source in rows
            .iter()
            .take_while(|_| !self.cancel.is_cancelled())
            .filter_map(|&row| self.source_among(row, rows.len()))
        {
            let strings = source
                .text
                .find_iter(&quoted)
                .filter_map(|start| string_at(&source, start as u32));
            places.extend(
                strings.filter_map(|at| Some((source.clone(), at, role_of(self, &source, at)?))),
            );
        }
        places
    }

    /// The drivers for a device's name. `None` if no node and no driver has it.
    pub(super) fn drivers_of(&self, name: &str) -> Option<Answer> {
        let places = self.compatible_places(name);
        let drivers = places
            .iter()
            .filter(|(_, _, role)| *role == Role::Definition);
        let mut symbols: Vec<Symbol> = drivers
            .map(|(source, at, role)| symbol_at(source, *at, *role))
            .collect();

        // A board's own code only lists the devices that it starts.
        symbols.sort_by_key(|symbol| {
            self.conventions()
                .architecture_of(&symbol.source().path)
                .is_some()
        });

        // With no driver, the name still has its other nodes.
        if symbols.is_empty() {
            let (source, at, role) = places.first()?;
            symbols.push(symbol_at(source, *at, *role));
        }
        Some(Answer::new(symbols, Confidence::Proved, Reason::Compatible))
    }

    /// The device's name at an offset of a line, or with none, the first on the line.
    pub(super) fn compatible_at(
        &self,
        source: &Source,
        line: Span,
        offset: Option<u32>,
    ) -> Option<Span> {
        let first_quote = || Some(line.start + line.of(&source.text).find_byte(b'"')? as u32);
        let string = string_at(
            source,
            offset.or_else(|| first_quote().filter(|_| is_devicetree(source)))?,
        )?;
        role_of(self, source, string).map(|_| string)
    }
}
