//! A file's syntax, in a language that a grammar reads. Its skeleton comes with the outline, and a
//! function's body is parsed when somebody first looks into it.

use std::sync::{Arc, Mutex, OnceLock};

use super::{Source, lock};
use crate::lang::grammar::{Extent, Form, Node, Part, Syntax, Way};
use crate::lang::{Kind, Role, Span};

/// A smaller file is parsed whole at the first look into it.
const SMALLEST_IN_PARTS: usize = 12 << 10;
/// After looks into so many functions, parsing them all is quicker than parsing the skeleton again
/// with each.
const MOST_PARTS: usize = 3;
/// A file with an error in some function is only ever parsed in parts, of which so many are kept.
const MOST_KEPT: usize = 32;

#[derive(Default)]
pub struct Parses {
    whole: OnceLock<Option<Arc<Syntax>>>,
    /// Skeletons with one passage more, the latest last.
    partial: Mutex<Vec<Arc<Syntax>>>,
}

impl Source {
    /// The syntax of what the file declares.
    pub fn skeleton(&self) -> Option<&Arc<Syntax>> {
        self.reading().syntax.as_ref()
    }

    /// A syntax that has all that bears on the meaning of a span.
    pub fn syntax_around(&self, span: Span) -> Option<Arc<Syntax>> {
        let skeleton = self.skeleton()?;
        let passage = self.passage_around(skeleton, span);
        if skeleton.is_whole_in(passage) {
            return Some(skeleton.clone());
        }

        let partial = lock(&self.parses.partial).clone();
        if let Some(known) = partial.iter().find(|known| known.is_whole_in(passage)) {
            return Some(known.clone());
        }

        // An error in one function can spread to others, unless those are parsed without it.
        let is_worth_whole = self.text.len() < SMALLEST_IN_PARTS || partial.len() >= MOST_PARTS;
        if is_worth_whole && let Some(whole) = self.sound_whole(skeleton) {
            return Some(whole);
        }

        let syntax = self.parse(Extent::Around(passage))?;
        let mut partial = lock(&self.parses.partial);
        if partial.len() >= MOST_KEPT {
            partial.remove(0);
        }
        partial.push(syntax.clone());
        Some(syntax)
    }

    fn passage_around(&self, skeleton: &Syntax, span: Span) -> Span {
        if skeleton.is_whole_in(self.all()) {
            return span;
        }
        let root = Node::root_of((skeleton, &self.text[..]));
        let passage = root.node_at(span.start).passage();
        if passage.is_empty() {
            return span;
        }
        Span {
            start: passage.start.min(span.start),
            end: passage.end.max(span.end),
        }
    }

    fn sound_whole(&self, skeleton: &Syntax) -> Option<Arc<Syntax>> {
        let parse = || {
            self.parse(Extent::Whole)
                .filter(|whole| !whole.adds_errors_to(skeleton))
        };
        self.parses.whole.get_or_init(parse).clone()
    }

    fn parse(&self, extent: Extent) -> Option<Arc<Syntax>> {
        let syntax = self.language.syntax(&self.text, self.regions(), extent);
        syntax.map(Arc::new)
    }

    /// What the word at a span does, if the syntax has one there.
    pub(super) fn role_in_syntax(&self, at: Span) -> Option<(Option<Kind>, Role)> {
        let syntax = self.syntax_around(at)?;
        let word = Node::root_of((&*syntax, &self.text[..])).word_at(at.start)?;

        if let Some(binder) = word.binder()
            && !matches!(binder.way, Way::Imported | Way::Exported)
            && !binder.is_repeat()
        {
            return Some((Some(binder.kind()), Role::Definition));
        }

        // `sizes[0] = 1` changes `sizes`.
        let mut target = word.whole();
        while let Some(element) = target.owner_as(Part::Object, Form::Index) {
            target = element;
        }
        let is_assigned = target.whole_pattern().is_some_and(|whole| {
            let site = whole.owner().form();
            site == Form::Assign
                || whole.owner().label() == "unless_bound"
                || word.binder().is_some()
                || site == Form::Var && !target.is(&word)
        });

        let role = if word.call().is_some() {
            Role::Call
        } else if is_assigned || word.is_key_of_construct() {
            Role::Write
        } else {
            Role::Use
        };
        Some((None, role))
    }
}
