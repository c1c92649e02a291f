//! How the macros that may be in force bear on what a name means.

use super::{Meaning, Meant};
use crate::evidence::{Confidence, Doubt};
use crate::files::Root;
use crate::lang::Kind;
use crate::lang::cpp::conditions::{self, Truth};
use crate::lang::words::ascii_words;
use crate::resolve::catalogue::Listing;
use crate::resolve::cpp::lookup::{Candidate, Found};
use crate::resolve::cpp::preprocessor::InForce;
use crate::resolve::cpp::unit::{Site, Unit, point_of};
use crate::resolve::{Decl, Symbol};

impl Unit<'_> {
    /// The definitions of a macro that a name can call.
    pub fn macros_for(&self, name: &str, is_called: bool, site: Site) -> Vec<InForce> {
        if !site.may_expand() || site.source.file.root() == Root::BuiltIn {
            return Vec::new();
        }

        let mut macros = self
            .reading(site.point())
            .preprocessor()
            .macros_at(name, site.point());
        macros.retain(|definition| {
            let decl = &definition.decl;
            let is_own_body =
                decl.source.file == site.source.file && decl.extent.contains(site.offset);

            // `#define f f` only tells other headers that `f` exists. In the system's, the standard
            // asks for that macro, as for `stderr`, and so it is shown.
            let is_notice = decl.text(decl.body) == name.as_bytes()
                && !(self.shows(name) && self.resolver.is_system_file(decl.source.file));
            (is_called || decl.parameters.is_empty()) && !is_notice && !is_own_body
        });
        macros
    }

    /// Puts the macros that may be in force before what the name means without them.
    pub(super) fn with_macros(&self, meant: Meant, mut macros: Vec<InForce>) -> Meant {
        let declared = match meant {
            _ if macros.is_empty() => return meant,
            Meant::Found(meaning) => meaning,
            _ => Meaning::of(Found::default()),
        };
        if let Some(first) = declared.found.first() {
            macros.retain(|renaming| !self.only_adds_prefix(renaming, first));
        }

        let is_renamed_too = declared.found.first().is_some_and(|first| {
            let renamings = self.renamings_of(first);
            macros
                .iter()
                .any(|own| renamings.iter().any(|renaming| renaming.decl == own.decl))
        });

        let as_candidate = |definition: InForce| Candidate::new(definition.decl, definition.truth);
        let mut found = Found::of(macros.into_iter().map(as_candidate).collect());
        let is_hidden = found.presence() == Truth::On && !is_renamed_too;
        if is_renamed_too {
            found.ambiguity = Doubt::Made;
        }

        // What is out of sight is no rival to a macro in sight, unless it can be linked with.
        let is_linked = declared
            .found
            .first()
            .is_some_and(|first| first.kind().is_callable());
        let is_remote = !declared.found.is_in_sight()
            && (found.presence().is_likely() || !is_linked && !declared.found.is_empty());
        if is_hidden || is_remote {
            return Meant::Found(Meaning::of(found));
        }

        found.add(declared.found);
        Meant::Found(Meaning { found, ..declared })
    }

    /// The macros that likely rename a function or a variable where it is declared. After
    /// `#define scan lib_scan`, `scan()` calls the macro, and through it the `scan` that follows.
    pub fn renamings_of(&self, declared: &Symbol) -> Vec<InForce> {
        let Some(decl) = declared.decl().filter(|decl| decl.kind.is_linked()) else {
            return Vec::new();
        };

        let mut macros = self.macros_for(decl.name(), false, Site::of(decl));
        macros.retain(|renaming| renaming.truth.is_likely() && !renaming.decl.body.is_empty());
        macros
    }

    /// `#define open lib_open`, for a build that asks for prefixes, renames the definition as well.
    fn only_adds_prefix(&self, renaming: &InForce, declared: &Symbol) -> bool {
        let decl = &renaming.decl;
        let body = decl.source.string(decl.body);
        let is_one_word = decl.source.identifier_at(decl.body.start) == Some(decl.body);

        !renaming.truth.is_likely()
            && decl.parameters.is_empty()
            && is_one_word
            && body.contains(decl.name())
            && self.resolver.listings(&body).is_empty()
            && self
                .preprocessor()
                .presence(point_of(declared), Site::of(decl).point())
                > Truth::Off
    }

    /// What only some builds have is doubted, where the others may get the name from elsewhere.
    ///
    /// `#ifndef HAVE_POLL`, `struct pollfd {…};` stands in for the system's, and `#ifndef LIMIT`,
    /// `#define LIMIT 9` for the build's. A member can come from nowhere else, so it is proved.
    pub(super) fn with_stand_in_doubt(&self, mut meaning: Meaning) -> Meaning {
        let Some(first) = meaning.found.first() else {
            return meaning;
        };
        let Some(decl) = first.decl().filter(|decl| decl.class().is_none()) else {
            return meaning;
        };

        let is_global = || self.scope_name(decl).is_empty() || !decl.source.is_cpp();
        let may_be_outside = || is_global() && self.preprocessor().sight().has_outside_headers;
        let is_stand_in = match meaning.found.presence() {
            Truth::On => false,
            Truth::LikelyOn => is_default(decl) || may_be_outside(),
            _ => true,
        };

        meaning.found = meaning
            .found
            .resting_on(Confidence::proved_if(!is_stand_in, Doubt::Condition));
        meaning
    }

    /// In a macro's body, `count` may be a local of whoever calls it, and in C++ `size()` a member.
    pub(super) fn doubted_in_macro(&self, found: Found, name: &str) -> Found {
        let Some(decl) = found.first().and_then(Symbol::decl) else {
            return found;
        };
        let is_elsewhere = |listing: &Listing| {
            listing.brief().container != decl.container() && listing.kind != Kind::Macro
        };

        let may_be_captured = decl.kind == Kind::Variable
            || self.origin().is_cpp() && self.resolver.listings(name).iter().any(is_elsewhere);
        found.resting_on(Confidence::proved_if(!may_be_captured, Doubt::InMacro))
    }
}

/// Whether a macro is defined under a test of its own name, and so only if the build does not.
fn is_default(decl: &Decl) -> bool {
    let requirements = conditions::requirements(decl.source.outline(), decl.at.start, None).list;
    let names_it = |requirement: &conditions::Requirement| {
        ascii_words(decl.text(requirement.directive)).any(|word| word == decl.name().as_bytes())
    };
    requirements.iter().any(names_it)
}

/// Whether the asking file defines a macro of a symbol's name between the symbol and a place.
pub(super) fn is_redefined_before(symbol: &Symbol, site: Site) -> bool {
    let is_same_file = symbol.source().file == site.source.file;
    let start = if is_same_file { symbol.at().start } else { 0 };
    let name = symbol.name();
    site.source.defines_macro(&name)
        && Decl::named(site.source, &name)
            .any(|decl| decl.kind == Kind::Macro && (start..site.offset).contains(&decl.at.start))
}
