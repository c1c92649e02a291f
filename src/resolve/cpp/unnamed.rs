//! What runs, or is needed, without its name being written.

use super::lookup::Want;
use super::preprocessor::Point;
use super::unit::{Site, Unit};
use crate::evidence::Unnamed;
use crate::lang::cpp::conditions;
use crate::lang::words::ascii_words;
use crate::lang::{Arm, Kind, Span, Traits};
use crate::resolve::Decl;

/// How a function can run without being named.
pub fn runs_unnamed(function: &Decl) -> Option<Unnamed> {
    let name = function.name();
    let is_operator = name
        .strip_prefix("operator")
        .is_some_and(|rest| !rest.starts_with(|next: char| next == '_' || next.is_alphanumeric()));

    if !function.kind.is_callable() || !function.source.is_cpp() {
        None
    } else if name.starts_with('~') {
        Some(Unnamed::Destructor)
    } else if function.is_conversion() {
        Some(Unnamed::Conversion)
    } else if is_operator {
        Some(Unnamed::Operator)
    } else if matches!(name, "begin" | "end") && !function.container().is_empty() {
        Some(Unnamed::RangeFor)
    } else {
        function.is_constructor().then_some(Unnamed::Constructor)
    }
}

/// Whether using a class's objects may run code that is not named: an operator, a destructor, the
/// call in `int id = next_id();`, or any of a base's.
fn has_implicit_code(class: &Decl) -> bool {
    let is_implicit = |member: Decl| {
        runs_unnamed(&member).is_some_and(|how| how != Unnamed::Constructor)
            || member.kind == Kind::Member && member.text(member.value).contains(&b'(')
    };
    !class.value.is_empty() || class.children().any(is_implicit)
}

/// Whether Qt's tools read a class: it has `Q_OBJECT`, or a section of slots.
pub fn is_qt_object(class: &Decl) -> bool {
    ascii_words(class.text(class.body))
        .any(|word| matches!(word, b"Q_OBJECT" | b"slots" | b"Q_SLOTS"))
}

impl Unit<'_> {
    /// Whether a definition is needed though no line names it.
    pub fn is_needed_unnamed(&self, decl: &Decl) -> bool {
        let entry_points = &self.resolver.conventions().entry_points;
        let outline = decl.source.outline();

        let is_entry_point = entry_points.names.has(decl.name());
        let is_kept = self.has_attribute(decl, |word| {
            let mut parts = word.split(|&byte| byte == b'_');
            parts.any(|part| {
                entry_points
                    .attributes
                    .iter()
                    .any(|name| part == name.as_bytes())
            })
        });

        // In `struct row { … } rows[8];`, only the tag is idle.
        let after_body = decl
            .source
            .text
            .get(decl.body.end as usize..)
            .unwrap_or_default();
        let has_objects = (decl.kind.is_class() || decl.kind == Kind::Enum)
            && !after_body.trim_ascii_start().starts_with(b";");

        // `define_machine(board) { … }` reads as a function, but is a macro's call.
        let is_macro_call = decl.kind == Kind::Function
            && decl.specifiers.is_empty()
            && self.resolver.has_macro(decl.name());

        // An enum of an X-macro's rows has enumerators that cannot be looked for one by one.
        let rows = outline.rows.iter().map(|row| row.name);
        let includes = outline.includes.iter().map(|include| include.at);
        let has_rows =
            decl.kind == Kind::Enum && rows.chain(includes).any(|at| decl.body.contains(at.start));
        let is_guard = decl.kind == Kind::Macro
            && decl.body.len() <= 1
            && outline.arm_at(decl.at.start).is_some_and(|arm| {
                arm.is_guard
                    && ascii_words(decl.text(arm.directive))
                        .any(|word| word == decl.name().as_bytes())
            });

        is_entry_point
            || is_kept
            || self.is_connected_by_name(decl)
            || has_objects
            || is_macro_call
            || has_rows
            || is_guard
            || runs_unnamed(decl).is_some()
            || decl.is(Traits::BY_MACRO | Traits::SPECIALISATION | Traits::VIRTUAL)
    }

    /// Whether Qt connects a slot by its name, as it does `on_saveButton_clicked`.
    pub fn is_connected_by_name(&self, method: &Decl) -> bool {
        method.kind.is_callable()
            && self
                .resolver
                .conventions()
                .entry_points
                .slots
                .has(method.name())
            && self
                .class_of(method)
                .is_some_and(|class| is_qt_object(&class))
    }

    /// The arms of the asking file that the build is known to leave out.
    pub fn arms_that_are_off(&self) -> Vec<Span> {
        let source = self.origin();
        let is_off = |arm: &&Arm| {
            let inside = Point {
                source,
                offset: arm.body.start,
            };

            let group = &source.outline().arms[arm.group as usize];
            let outside = Point {
                source,
                offset: group.directive.start,
            };
            !arm.body.is_empty()
                && self.preprocessor().keeps(inside, outside) == conditions::Truth::Off
        };

        let arms = source
            .outline()
            .arms
            .iter()
            .take_while(|_| !self.resolver.cancel.is_cancelled());
        arms.filter(is_off).map(|arm| arm.body).collect()
    }

    /// Whether a function names a variable of a class with code that it may then run unnamed.
    pub fn handles_objects(&self, function: &Decl) -> bool {
        let source = &function.source;
        if !source.is_cpp() {
            return false;
        }

        let has_unnamed = |word: Span| {
            let site = Site::new(source, word.start);
            let found = self.lookup(&source.string(word), Want::Any, site);
            let of = found
                .candidates
                .first()
                .map(|first| self.type_of_candidate(first).core());

            let class = of
                .as_ref()
                .and_then(|of| of.class())
                .filter(|class| !class.decl.is_sketch());
            let known = &self.resolver.cpp.has_implicit_code;
            class.is_some_and(|class| known.read(&class.decl, || has_implicit_code(&class.decl)))
        };
        source
            .identifiers(function.body)
            .filter(|word| source.is_code(word.start))
            .filter(|&word| {
                !self
                    .resolver
                    .census(&source.string(word))
                    .is_crowd_of_functions()
            })
            .any(has_unnamed)
    }
}
