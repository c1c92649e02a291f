//! Which `#if` arms are on, and so which conditional includes are read, going by the macros in sight.

use std::sync::Arc;

use bstr::ByteSlice;

use super::Resolver;
use super::macros::defined_before;
use crate::checkout::file_name;
use crate::index::{RowId, Vocabulary};
use crate::lang::cpp::conditions;
use crate::lang::{Arm, Include, Kind, Span};
use crate::navigate::Decl;
use crate::navigate::includes::Reach;
use crate::source::Source;

/// Whether a file that is included under an `#if` is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Switch {
    /// It is being worked out.
    Pending,
    /// And meanwhile a condition that led back to it was told that it is not.
    Assumed,
    Known(bool),
}

impl Resolver<'_> {
    /// Whether the preprocessor keeps the text at an offset, going by the settings and the macros in sight.
    pub fn is_on(&self, source: &Arc<Source>, offset: u32) -> bool {
        conditions::is_on(source.outline(), offset, &|arm| self.holds(source, arm))
    }

    /// The index judges the `#if` around an `#include` by the includer alone. This asks again, with the macros in sight.
    pub(super) fn is_switched_in(&self, file: RowId) -> bool {
        if let Err(mut known) = self
            .switched_in
            .borrow_mut()
            .try_insert(file, Switch::Pending)
        {
            let Switch::Known(is_in) = *known.entry.get() else {
                known.entry.insert(Switch::Assumed);
                return false;
            };
            return is_in;
        }
        let navigator = self.navigator;
        let includes_it = |includer: Arc<Source>| {
            includer.outline().includes.iter().any(|include| {
                let name = include.at.of(&includer.text);
                file_name(name) == file_name(navigator.path(file))
                    && navigator.included(&includer.path, name, include.angled)
                        == (vec![file], Reach::Sure)
                    && self.is_read(&includer, include.at.start)
            })
        };
        let is_in = self.guarded(|| {
            navigator
                .files_with(Vocabulary::Included, file_name(navigator.path(file)))
                .iter()
                .any(|&includer| {
                    self.may_reach(includer)
                        && navigator.names_alone(includer, file)
                        && self.reach(includer) == Reach::Sure
                        && navigator.source(includer).is_some_and(includes_it)
                })
        });
        let mut switches = self.switched_in.borrow_mut();
        if switches.remove(&file) == Some(Switch::Assumed) && is_in {
            // Or else later answers would depend on which question came first.
            switches.retain(|_, switch| *switch != Switch::Known(false));
            self.macros.borrow_mut().clear();
        }
        if is_in || !self.is_spent() {
            switches.insert(file, Switch::Known(is_in));
        }
        is_in
    }

    /// An `#if` around all of the asking file's functions counts as on: whoever reads them takes it to be.
    fn is_read(&self, source: &Arc<Source>, offset: u32) -> bool {
        let functions = || {
            source
                .outline()
                .declarations
                .iter()
                .filter(|found| found.kind == Kind::Function)
        };
        let is_wrapper = |arm: &Arm| {
            source.path == self.origin.path
                && 2 * arm.body.len() > source.text.len()
                && functions().all(|function| arm.body.contains(function.at.start))
        };
        conditions::is_on(source.outline(), offset, &|arm| {
            is_wrapper(arm) && arm.body.contains(offset) || self.holds(source, arm)
        })
    }

    fn holds(&self, source: &Arc<Source>, arm: &Arm) -> bool {
        let value =
            |name: &str| self.guarded(|| self.value_of_macro(name, source, arm.directive.start));
        conditions::is_include_guard(&source.text, arm)
            || conditions::holds(arm.directive.of(&source.text), &value)
    }

    fn value_of_macro(&self, name: &str, source: &Arc<Source>, offset: u32) -> Option<i64> {
        let config = self.navigator.kernel_config();
        if name == "__cplusplus" && self.origin.language.name() == "c" {
            return None;
        }
        if let Some(value) = config
            .get(name)
            .copied()
            .or_else(|| self.navigator.corpus.checkout.conventions.predefined(name))
        {
            return Some(value);
        }
        let elsewhere = self
            .included_macros(name)
            .into_iter()
            .filter(|found| found.reach > Reach::Possible)
            .filter_map(|found| found.entity.decl().cloned());
        let mut definitions = defined_before(source, name, offset)
            .into_iter()
            .chain(self.defined_for(name, source))
            .chain(elsewhere.filter(|decl| decl.source.path != source.path));
        let definition = definitions.find(|decl| self.is_on(&decl.source, decl.at.start))?;
        let macros = |name: &str| self.guarded(|| self.value_of_macro(name, source, offset));
        let body = definition.body.of(&definition.source.text);
        Some(if body.is_empty() || body == name.as_bytes() {
            1
        } else {
            conditions::value(body, &macros)
        })
    }

    /// The asking file's definitions of a macro that are in force where it first includes a header.
    fn defined_for(&self, name: &str, header: &Source) -> Vec<Decl> {
        let (origin, navigator) = (&self.origin, self.navigator);
        if header.path == origin.path || origin.named(name).is_empty() {
            return Vec::new();
        }
        let header = navigator.file_at(&header.path);
        let leads_there = |include: &&Include| {
            let (files, _) =
                navigator.included(&origin.path, include.at.of(&origin.text), include.angled);
            header.is_some_and(|header| {
                files
                    .iter()
                    .any(|&file| navigator.sight(file).reach(header) > Reach::None)
            })
        };
        let first = origin.outline().includes.iter().find(leads_there);
        first
            .map(|include| defined_before(origin, name, include.at.start))
            .unwrap_or_default()
    }

    /// The arms of the asking file that are off. Without macro values from the user, only `#if 0` is known to be.
    pub fn arms_that_are_off(&self) -> Vec<Span> {
        let (source, navigator) = (&self.origin, self.navigator);
        let has_values =
            navigator.corpus.checkout.has_own_defines || !navigator.kernel_config().is_empty();
        let is_off = |arm: &&Arm| match has_values {
            true => !conditions::is_taken(source.outline(), arm, &|arm| self.holds(source, arm)),
            false => arm
                .directive
                .of(&source.text)
                .fields()
                .take(2)
                .eq([&b"#if"[..], b"0"]),
        };
        source
            .outline()
            .arms
            .iter()
            .take(2000)
            .filter(is_off)
            .map(|arm| arm.body)
            .collect()
    }
}
