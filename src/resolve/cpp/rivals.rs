//! The definitions that other builds have in place of one, where no prototype joins them.

use super::declarations::{exclude_each_other, is_weak};
use super::unit::Unit;
use crate::checkout::file_name;
use crate::index::RowId;
use crate::lang::cpp::conditions::Truth;
use crate::lang::{Kind, Traits};
use crate::resolve::Decl;
use crate::resolve::catalogue::Brief;

impl Unit<'_> {
    pub fn rivals_of(&self, own: &Decl) -> Vec<Decl> {
        let resolver = self.resolver;
        let is_namesake = |row: RowId, found: Brief| {
            let is_beside = found.container == own.container()
                || found.kind == Kind::Macro
                || own.kind == Kind::Macro;
            resolver.indexed(row).language().is_c_family() && found.kind.is_listed() && is_beside
        };

        let rows = resolver.files_declaring(own.name(), is_namesake);
        let mut namesakes = resolver.declarations_in(&rows, own.name(), is_namesake);
        namesakes.retain(|other| {
            other != own && self.is_in_other_build(own, other) && self.can_replace(own, other)
        });
        namesakes
    }

    /// They stand in rival arms of an `#if`, or in one header of two architectures or systems, or
    /// one is there for want of the other.
    fn is_in_other_build(&self, one: &Decl, other: &Decl) -> bool {
        let conventions = self.resolver.conventions();
        let (path, other_path) = (&one.source.path, &other.source.path);
        if path == other_path {
            return exclude_each_other(&one.clone().into(), &other.clone().into());
        }

        let build = |path| {
            (
                conventions.architecture_of(path),
                conventions.other_system(path),
                conventions.is_generic(path),
            )
        };
        let are_alternatives = one.source.language.is_header()
            && file_name(path) == file_name(other_path)
            && build(path) != build(other_path);

        let are_linked =
            !one.is(Traits::FILE_LOCAL) && !other.is(Traits::FILE_LOCAL) && one.kind == other.kind;
        are_alternatives || are_linked && (is_weak(one) || is_weak(other))
    }

    /// A macro can stand in for anything. An overload is another function.
    fn can_replace(&self, one: &Decl, other: &Decl) -> bool {
        let are_functions = one.kind.is_callable() && other.kind.is_callable();
        if are_functions && one.source.is_cpp() {
            return self.have_same_parameters(&one.clone().into(), &other.clone().into())
                > Truth::Off;
        }

        let has_macro = one.kind == Kind::Macro || other.kind == Kind::Macro;
        let is_member = |decl: &Decl| decl.class().is_some();
        are_functions
            || has_macro && !is_member(one) && !is_member(other)
            || one.kind.is_type() == other.kind.is_type() && !has_macro
    }
}
