//! A symbol's definitions, declarations, type and members.

use std::sync::Arc;

use super::Relations;
use super::groups::Groups;
use crate::evidence::{Confidence, Doubt, Reason};
use crate::resolve::{Answer, Related, Symbol};
use crate::search::FileHits;
use crate::search::Hit;

/// The lines of an answer's definitions, each with what sets it apart or else why it is one.
pub fn hits(answer: &Answer) -> Vec<FileHits> {
    let mut groups = Groups::default();

    for symbol in &answer.symbols {
        let doubt = answer.confidence().doubt();
        let arm = || {
            symbol
                .condition()
                .filter(|_| doubt == Some(Doubt::Condition) || answer.symbols.len() > 1)
        };

        let mut hit = symbol.hit();
        hit.reason = hit.reason.or_else(|| {
            arm()
                .or_else(|| answer.explanation())
                .map(Arc::<Reason>::new)
        });
        groups.add(symbol.source(), hit, answer.confidence());
    }

    for record in &answer.records {
        let hit = Hit {
            reason: Some(Arc::new(Reason::Record)),
            ..record.hit()
        };
        groups.add(
            record.source(),
            hit,
            answer.confidence().doubting(Doubt::Made),
        );
    }
    groups.0
}

/// What is related to one of several symbols is as unsure as which of them is meant.
fn among(symbols: &[Symbol]) -> Confidence {
    Confidence::proved_if(symbols.len() == 1, Doubt::ByName)
}

impl Relations<'_> {
    pub(super) fn declarations(&self, symbols: &[Symbol]) -> Vec<FileHits> {
        let mut found = Vec::new();
        for definition in symbols.iter().filter_map(Symbol::decl) {
            let declarations = self.resolver.declarations_of(definition);
            found.extend(
                declarations
                    .iter()
                    .map(|decl| Related::new(decl.clone(), Confidence::Proved)),
            );
        }
        Groups::sorted(found)
    }

    pub(super) fn types(&self, symbols: &[Symbol]) -> Vec<FileHits> {
        let types = symbols
            .iter()
            .flat_map(|symbol| self.of(symbol).types(symbol));
        Groups::in_order(types.map(|found| found.resting_on(among(symbols))))
    }

    pub(super) fn members(&self, symbols: &[Symbol]) -> Vec<FileHits> {
        let mut found = Vec::new();

        for class in symbols
            .iter()
            .filter_map(|symbol| self.of(symbol).class_meant(symbol))
        {
            let Some(decl) = class.symbol.decl() else {
                continue;
            };
            let semantics = self.of_decl(decl);
            let mut members = semantics.members(decl);

            for base in semantics.ancestors(decl) {
                let of_base = base
                    .symbol
                    .decl()
                    .map(|decl| self.of_decl(decl).members(decl))
                    .unwrap_or_default();
                let inherited = of_base
                    .into_iter()
                    .filter(|member| is_inherited(&member.symbol));
                members.extend(inherited.map(|member| member.resting_on(base.confidence)));
            }
            found.extend(
                members
                    .into_iter()
                    .map(|member| member.resting_on(class.confidence)),
            );
        }

        let mut files = Groups::in_order(found);
        for file in &mut files {
            if let Ok(source) = self.resolver.read(&file.path) {
                file.hits.iter_mut().for_each(|hit| hit.add_head(&source));
            }
        }
        files
    }
}

fn is_inherited(member: &Symbol) -> bool {
    member
        .decl()
        .is_none_or(|decl| !decl.is_constructor() && !decl.name().starts_with('~'))
}
