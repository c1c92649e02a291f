//! A file's syntax in [forms and parts](super::forms), and the ways to move in it. It holds no text.

use std::sync::OnceLock;

use super::bindings::Bindings;
use super::forms::{Form, Part};
use super::query::Labelled;
use crate::lang::{Habits, Kind, Span};

/// The root is its own parent and owner.
pub(super) const ROOT: u32 = 0;

#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub span: Span,
    pub parent: u32,
    /// The node that it is a part of.
    pub owner: u32,
    /// The nearest node above it that names are bound in.
    pub scope: u32,
    /// Its own parts, as a range of [`Syntax::parts`].
    pub parts: Span,
    pub part: Part,
    /// An index in [`Syntax::forms`].
    pub form: u8,
    pub is_block: bool,
}

pub struct Syntax {
    /// Each comes after its parent.
    pub(super) nodes: Vec<Stored>,
    pub(super) parts: Vec<(Part, u32)>,
    pub(super) forms: &'static [Labelled],
    /// What was left out of the text, in order.
    pub(super) cuts: Vec<Span>,
    /// Where what could not be parsed starts, in order.
    pub(super) errors: Vec<u32>,
    pub(super) habits: &'static Habits,
    pub(super) bindings: OnceLock<Bindings>,
    /// The words, in the order of the text.
    pub(super) words: OnceLock<Vec<u32>>,
}

impl Syntax {
    pub(super) fn form(&self, index: u32) -> Form {
        self.forms[usize::from(self.nodes[index as usize].form)].form
    }

    pub(super) fn is_scope(&self, index: u32) -> bool {
        let form = self.form(index);
        let is_alias = form == Form::Declares(Kind::Typedef);
        let holds_names = form.is_function() || form.has_members() || form.is_module() || is_alias;

        // A function's parameters and the top of its body are one scope.
        let node = self.nodes[index as usize];
        let is_body = node.part == Part::Body && self.is_scope(node.owner);
        index == ROOT || holds_names || node.is_block && !is_body
    }

    /// Whether it has an error that another syntax of its file does not have.
    pub fn adds_errors_to(&self, other: &Syntax) -> bool {
        self.errors
            .iter()
            .any(|start| other.errors.binary_search(start).is_err())
    }

    /// Whether all the text of a span was read.
    pub fn is_whole_in(&self, span: Span) -> bool {
        let later = &self.cuts[self.cuts.partition_point(|cut| cut.end <= span.start)..];
        later.first().is_none_or(|cut| cut.start >= span.end)
    }
}

/// Gives a node its syntax and the text that this was read from, whether it borrows or owns them.
pub trait Holder: Clone {
    fn syntax(&self) -> &Syntax;
    fn text(&self) -> &[u8];
}

impl Holder for (&Syntax, &[u8]) {
    fn syntax(&self) -> &Syntax {
        self.0
    }

    fn text(&self) -> &[u8] {
        self.1
    }
}

#[derive(Clone, Copy)]
pub struct Node<H> {
    pub holder: H,
    pub(super) index: u32,
}

impl<H: Holder> Node<H> {
    pub fn root_of(holder: H) -> Node<H> {
        Node {
            holder,
            index: ROOT,
        }
    }

    pub(super) fn to(&self, index: u32) -> Node<H> {
        Node {
            holder: self.holder.clone(),
            index,
        }
    }

    pub(super) fn stored(&self) -> &Stored {
        &self.holder.syntax().nodes[self.index as usize]
    }

    pub fn root(&self) -> Node<H> {
        self.to(ROOT)
    }

    pub fn is_root(&self) -> bool {
        self.index == ROOT
    }

    /// Whether it is another node of the same syntax.
    pub fn is(&self, other: &Node<H>) -> bool {
        self.index == other.index
    }

    pub fn habits(&self) -> &'static Habits {
        self.holder.syntax().habits
    }

    pub fn span(&self) -> Span {
        self.stored().span
    }

    pub fn holds(&self, other: &Node<H>) -> bool {
        self.span().start <= other.span().start && other.span().end <= self.span().end
    }

    /// It is empty where that is not UTF-8.
    pub fn text(&self) -> &str {
        str::from_utf8(self.span().of(self.holder.text())).unwrap_or_default()
    }

    /// Its text without any quotes.
    pub fn specified(&self) -> &str {
        self.text().trim_matches(['"', '\'', '`'])
    }

    pub fn form(&self) -> Form {
        self.holder.syntax().form(self.index)
    }

    /// The `list` of `@literal.list`.
    pub fn label(&self) -> &'static str {
        self.holder.syntax().forms[usize::from(self.stored().form)].label
    }

    /// What it is to its owner.
    pub fn role(&self) -> Part {
        self.stored().part
    }

    /// The node that it is a part of, or else the root.
    pub fn owner(&self) -> Node<H> {
        self.to(self.stored().owner)
    }

    /// Its owner, if it is this part of something with this form.
    pub fn owner_as(&self, part: Part, form: Form) -> Option<Node<H>> {
        let owner = self.stored().owner;
        (self.role() == part && self.holder.syntax().form(owner) == form).then(|| self.to(owner))
    }

    pub fn parent(&self) -> Option<Node<H>> {
        (!self.is_root()).then(|| self.to(self.stored().parent))
    }

    /// The nodes that it lies in, the nearest first.
    pub fn ancestors(&self) -> impl Iterator<Item = Node<H>> + use<H> {
        std::iter::successors(self.parent(), Node::parent)
    }

    /// The scopes that it lies in, the nearest first.
    pub fn scopes(&self) -> impl Iterator<Item = Node<H>> + use<H> {
        let outer = |node: &Node<H>| (!node.is_root()).then(|| node.to(node.stored().scope));
        std::iter::successors(outer(self), outer)
    }

    /// The nearest scope that it lies in, or else the root.
    pub fn scope(&self) -> Node<H> {
        self.to(self.stored().scope)
    }

    pub fn parts(&self, wanted: Part) -> impl DoubleEndedIterator<Item = Node<H>> {
        let all = &self.holder.syntax().parts[self.stored().parts.range()];
        let kept = all.iter().filter(move |(part, _)| *part == wanted);
        kept.map(|&(_, index)| self.to(index))
    }

    pub fn part(&self, wanted: Part) -> Option<Node<H>> {
        self.parts(wanted).next()
    }

    pub fn has(&self, wanted: Part) -> bool {
        self.part(wanted).is_some()
    }

    /// How many of its owner's parts of the same sort come before it.
    pub fn position(&self) -> usize {
        let owner = self.owner();
        let earlier = owner.parts(self.role()).take_while(|part| !part.is(self));
        earlier.count()
    }

    /// Whether it has a modifier with this text, or a decorator that ends in it.
    pub fn is_marked(&self, word: &str) -> bool {
        self.parts(Part::Mark).any(|mark| {
            let mut words = mark.text().rsplit(['@', '.']);
            words.next().map(str::trim) == Some(word)
        })
    }

    /// Those before it that have its parent, the nearest first.
    pub fn earlier_siblings(&self) -> impl Iterator<Item = Node<H>> + use<H> {
        let previous = |node: &Node<H>| {
            let nodes = &node.holder.syntax().nodes;
            let parent = node.stored().parent;

            let mut index = node.index.checked_sub(1)?;
            while index > parent && nodes[index as usize].parent != parent {
                index = nodes[index as usize].parent;
            }
            (index > parent).then(|| node.to(index))
        };
        std::iter::successors(previous(self), previous)
    }

    /// All that it holds, but for embedded code, in the order of the text.
    pub fn descendants(&self) -> impl Iterator<Item = Node<H>> {
        let nodes = &self.holder.syntax().nodes;
        let later = self.index + 1..nodes.len() as u32;
        let is_inside = |&index: &u32| {
            let parent = nodes[index as usize].parent;
            parent >= self.index && self.span().contains(nodes[index as usize].span.start)
        };
        later.take_while(is_inside).map(|index| self.to(index))
    }

    /// Every node of its file.
    pub fn everything(&self) -> impl Iterator<Item = Node<H>> {
        let count = self.holder.syntax().nodes.len() as u32;
        (0..count).map(|index| self.to(index))
    }

    /// The word of its file that has an offset.
    pub fn word_at(&self, offset: u32) -> Option<Node<H>> {
        let syntax = self.holder.syntax();
        let span = |index: u32| syntax.nodes[index as usize].span;
        let words = syntax.words.get_or_init(|| {
            let is_name = |&index: &u32| {
                let form = syntax.form(index);
                form.is_word() || matches!(form, Form::Own | Form::OwnType | Form::Super)
            };
            let mut words: Vec<u32> = (0..syntax.nodes.len() as u32).filter(is_name).collect();
            words.sort_by_key(|&index| span(index).start);
            words
        });

        let &found = words[..words.partition_point(|&index| span(index).start <= offset)].last()?;
        span(found).contains(offset).then(|| self.to(found))
    }

    /// The innermost node of its file that has an offset, or else the root.
    pub fn node_at(&self, offset: u32) -> Node<H> {
        self.word_at(offset).unwrap_or_else(|| {
            let mut nodes = self.holder.syntax().nodes.iter();
            let found = nodes.rposition(|node| node.span.contains(offset));
            self.to(found.map_or(ROOT, |index| index as u32))
        })
    }

    /// The node of its file that stands where a node of another reading of the text does.
    pub fn counterpart<O: Holder>(&self, other: &Node<O>) -> Option<Node<H>> {
        let syntax = self.holder.syntax();
        let is_it = |&index: &u32| {
            syntax.nodes[index as usize].span == other.span() && syntax.form(index) == other.form()
        };
        let found = (0..syntax.nodes.len() as u32).find(is_it)?;
        Some(self.to(found))
    }

    /// The word that says what a type or a callee is: the `c` of `&a::b::c<T>`.
    pub fn last_word(&self) -> Option<Node<H>> {
        let inner = |node: &Node<H>| match node.form() {
            Form::Select | Form::Path => node.part(Part::Name),
            Form::Apply | Form::Index => node.part(Part::Object),
            Form::Dotted => node.parts(Part::Item).next_back(),
            Form::Same | Form::Embedded => node.part(Part::Value),
            _ => None,
        };
        let last = std::iter::successors(Some(self.clone()), inner).last()?;
        last.form().is_word().then_some(last)
    }

    /// What stands before a word's dot.
    pub fn qualifier(&self) -> Option<Node<H>> {
        let owner = self.owner();
        match (self.role(), owner.form()) {
            (Part::Name, Form::Select | Form::Path | Form::Declares(_))
            | (Part::Callee, Form::Call) => owner.part(Part::Object),
            (Part::Item, Form::Dotted) => {
                owner.parts(Part::Item).nth(self.position().checked_sub(1)?)
            }
            _ => None,
        }
    }

    /// All of what a word is the last of: `a.b::<T>` for its `b`.
    pub fn whole(&self) -> Node<H> {
        let outer = |node: &Node<H>| match (node.role(), node.owner().form()) {
            (Part::Name, Form::Select | Form::Path) | (Part::Object, Form::Apply) => {
                Some(node.owner())
            }
            _ => None,
        };
        let all = std::iter::successors(Some(self.clone()), outer);
        all.last().unwrap_or_else(|| self.clone())
    }

    /// The call that a word names the callee of.
    pub fn call(&self) -> Option<Node<H>> {
        let whole = self.whole();
        let call = whole.owner_as(Part::Callee, Form::Call);
        call.or_else(|| whole.owner_as(Part::Type, Form::New))
    }

    /// Whether something before it in its passage could not be parsed, and so may bind it unseen.
    pub fn follows_error(&self) -> bool {
        let errors = &self.holder.syntax().errors;
        let last = errors[..errors.partition_point(|&start| start <= self.span().start)].last();
        last.is_some_and(|&start| self.passage().contains(start))
    }

    /// The outermost function or statement that it lies in or is. Nothing outside that can bind a
    /// local that it sees.
    pub fn passage(&self) -> Span {
        let is_code = |node: &Node<H>| match node.form() {
            Form::Declares(kind) => {
                !node.form().has_members() && !node.form().is_module() || kind == Kind::Enumerator
            }
            Form::Plain | Form::Export | Form::Embedded | Form::If | Form::Same => {
                node.stored().is_block
            }
            _ => true,
        };
        let all = std::iter::once(self.clone()).chain(self.ancestors());
        let outermost = all.filter(|node| !node.is_root() && is_code(node)).last();
        outermost.map_or(Span::EMPTY, |node| node.span())
    }
}
