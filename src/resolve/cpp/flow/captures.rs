//! Where a macro's call does more with a name than the text shows, so that no list of words has it all.

use std::sync::Arc;

use super::scene::Scene;
use super::unfolding::{Choice, Extent};
use crate::lang::cpp::expression::Access;
use crate::lang::{Kind, Span};
use crate::resolve::cpp::macro_arguments::is_offsetof;
use crate::resolve::cpp::semantics::Cpp;
use crate::resolve::{Decl, Semantics, Symbol};
use crate::source::Source;

impl Cpp<'_> {
    /// The macro or the included file that names a local of this file, or one of its private names.
    ///
    /// After `#define BUMP() (count++)`, `BUMP();` means the `count` of the function that it stands in.
    pub(super) fn capturer_of(&self, symbol: &Symbol) -> Option<String> {
        let source = &self.source;
        let name = symbol.name();
        let scope = if symbol.is_local() {
            Decl::around(source, symbol.at().start)
                .filter(|around| around.is_scope())
                .last()?
                .extent
        } else {
            source.all()
        };

        // Most names stand in no other file, and in no macro of their own.
        let is_in_macro =
            |at: &Span| Decl::around(source, at.start).any(|around| around.kind == Kind::Macro);
        let naming = self.resolver.corpus.snapshot.files_naming(name.as_bytes());
        if naming.is_some_and(|rows| rows.len() <= 1)
            && !source.occurrences(&name).iter().any(is_in_macro)
        {
            return None;
        }

        let is_macro_call = |at: &Span| {
            source.is_code(at.start)
                && !is_in_macro(at)
                && self.resolver.has_macro(&source.string(*at))
        };
        let mut calls = source.identifiers(scope).filter(is_macro_call);
        let capturing = calls
            .find(|&at| self.in_any_unfolding(at, Extent::All, |inner| has_free(inner, &name)));

        let by_macro = capturing.map(|at| source.string(at).into_owned());
        by_macro.or_else(|| {
            symbol
                .is_local()
                .then(|| self.fragment_naming(scope, &name))?
        })
    }

    fn fragment_naming(&self, scope: Span, name: &str) -> Option<String> {
        let includes = self.source.outline().includes.iter();
        let mut within = includes.filter(|include| scope.contains(include.at.start));

        // One that a build makes can name anything.
        let naming = within.find(|include| {
            let (rows, _) = self.imports(include);
            let has_name = |fragment: Arc<Source>| !fragment.occurrences(name).is_empty();
            rows.is_empty()
                || rows
                    .iter()
                    .filter_map(|&row| self.resolver.source(row))
                    .any(has_name)
        });
        naming.map(|include| self.source.string(include.at).into_owned())
    }

    /// Whether a macro takes the word at a span both as a member and as a value.
    ///
    /// After `#define SET(box, n) ((box)->n = n)`, the `size` of `SET(box, size)` is both.
    pub(in crate::resolve::cpp) fn is_member_and_value(&self, at: Span) -> bool {
        let has_both = |inner: &Scene| {
            let is_copy = |&index: &usize| {
                inner.origin(index) == Some(at)
                    && inner.tokens.word(index) == at.of(&self.source.text)
            };
            let copies = || (0..inner.tokens.len()).filter(is_copy);
            copies().any(|index| is_member(inner, index))
                && copies().any(|index| !is_member(inner, index))
        };

        let is_whole_argument = self
            .source
            .passage_at(at.start)
            .is_some_and(|(passage, index)| {
                let tokens = passage.tokens(&self.source);
                matches!(tokens.before(index), b'(' | b',')
                    && matches!(tokens.tag(index + 1), b')' | b',')
            });
        is_whole_argument && self.in_any_unfolding(at, Extent::Around(at), has_both)
    }

    /// Whether the statement at a span passes a test in any build.
    fn in_any_unfolding(&self, at: Span, extent: Extent, test: impl Fn(&Scene) -> bool) -> bool {
        let mut has_passed = false;
        self.in_scenes(at, |scene, index| {
            let first = scene.unfold(index, extent, Choice::Fullest);
            let mut rivals = first
                .rivals()
                .map(|choice| scene.unfold(index, extent, choice));
            has_passed |=
                test(&scene.inside(&first)) || rivals.any(|rival| test(&scene.inside(&rival)));
        });
        has_passed
    }
}

/// `offsetof(struct box, size)` names a member too.
fn is_member(scene: &Scene, index: usize) -> bool {
    let tokens = scene.tokens;
    let caller = tokens
        .enclosing(index)
        .map(|open| tokens.word(open.wrapping_sub(1)));
    Access::of(tokens.before(index)).is_some() || caller.is_some_and(is_offsetof)
}

/// Whether a macro's body has a name that is no member, no tag and none of its own variables.
fn has_free(inner: &Scene, name: &str) -> bool {
    let is_tag = |index: usize| {
        ["struct", "union", "enum"]
            .iter()
            .any(|word| inner.tokens.follows(index, word))
    };

    (0..inner.tokens.len()).any(|index| {
        inner.tokens.word(index) == name.as_bytes()
            && inner.origin(index).is_none()
            && !is_member(inner, index)
            && !is_tag(index)
            && inner
                .temporary(index)
                .is_none_or(|own| own.symbol.is_some())
    })
}
