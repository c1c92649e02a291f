//! What depends on a symbol's name, and is in no list of its places. Each of these is told as a gap.

use super::Relations;
use super::unused::in_strings;
use crate::checkout::is_outside;
use crate::evidence::Gap;
use crate::lang::Kind;
use crate::resolve::{Decl, Related, Subject, Symbol};

impl Relations<'_> {
    /// `members` are the family of `symbols`.
    pub(super) fn note_unlisted(&self, symbols: &[Symbol], members: &[Related]) {
        let decls = || symbols.iter().filter_map(Symbol::decl);
        if decls().any(|decl| self.is_quoted_member(decl)) {
            self.resolver.note(Gap::QuotedMember);
        }
        if decls().take(1).any(|decl| self.has_naming_string(decl)) {
            self.resolver.note(Gap::NamingString);
        }

        let mut kin = members.iter().map(|member| &member.symbol);
        if let Some(method) = kin.find(|member| self.may_override_outside(member)) {
            let method = method.qualified();
            self.resolver.note(Gap::OutsideOverridden { method });
        }
        self.note_captures(symbols);
    }

    /// `options["size"]` and `getattr(shape, "size")` would have to change too.
    fn is_quoted_member(&self, member: &Decl) -> bool {
        let semantics = self.of_decl(member);
        member.parent().is_some_and(|holder| holder.kind.is_type())
            && semantics.has_open_members()
            && self.is_in_strings(member, semantics.is_confined(&member.clone().into()))
    }

    /// So would `alias("halt")`, and `__all__ = ["halt"]`.
    fn has_naming_string(&self, decl: &Decl) -> bool {
        if decl.is_local() || decl.holder().is_some_and(|holder| holder.kind.is_type()) {
            return false;
        }

        let is_confined = self.of_decl(decl).is_confined(&decl.clone().into());
        self.sources_quoting(decl, is_confined).any(|source| {
            let semantics = self.resolver.semantics(&source);
            in_strings(&source, decl.name()).any(|(at, literal)| {
                source.identifier_at(at.start) == Some(at) && semantics.is_naming_string(literal)
            })
        })
    }

    /// One that overrides a method of the checkout has its name from that.
    fn may_override_outside(&self, symbol: &Symbol) -> bool {
        // No outline has the `size` of `{ size: 1 }`, which whatever the object is given to may ask for.
        let Some(member) = symbol.decl() else {
            return matches!(symbol, Symbol::Local(_, _, Kind::Member));
        };

        let semantics = self.of_decl(member);
        let may_override =
            semantics.declares_override(member) || semantics.may_override_outside(member);
        may_override && self.overridden(member).is_empty()
    }

    /// Only its own text is searched for a symbol that no other file can see.
    pub(super) fn note_captures(&self, symbols: &[Symbol]) {
        let Some(symbol) = symbols.first() else {
            return;
        };

        let semantics = self.of(symbol);
        let flow = semantics.flow().filter(|_| semantics.is_confined(symbol));
        if let Some(by) = flow.and_then(|flow| flow.capturer(symbol)) {
            let name = symbol.name();
            self.resolver.note(Gap::Captured { name, by });
        }
    }

    /// An ignored file can be asked about, and is not searched.
    pub(super) fn note_ignored_origin(&self, subject: &Subject) {
        let Some((source, _)) = subject
            .origin
            .as_ref()
            .filter(|(source, _)| !is_outside(&source.path))
        else {
            return;
        };
        if self
            .resolver
            .row_of(source.file)
            .is_none_or(|row| row.is_annexed())
        {
            let path = source.path.to_string();
            self.resolver.note(Gap::IgnoredFile { path });
        }
    }
}
