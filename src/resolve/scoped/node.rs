//! A node of a file's syntax that keeps its file alive, and so can be remembered and passed on.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::files::{FileId, Root};
use crate::lang::Span;
use crate::lang::grammar::{self, Form, Holder, Syntax};
use crate::resolve::{Decl, Symbol};
use crate::source::Source;

#[derive(Clone)]
pub struct Parsed(Arc<(Arc<Source>, Arc<Syntax>)>);

impl Holder for Parsed {
    fn syntax(&self) -> &Syntax {
        &self.0.1
    }

    fn text(&self) -> &[u8] {
        &self.0.0.text
    }
}

pub type Node = grammar::Node<Parsed>;
pub type Binder = grammar::Binder<Parsed>;

/// A node's identity, which is the same whichever parts of its file have been parsed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(FileId, Span, Form);

impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl Node {
    fn of(source: &Arc<Source>, syntax: Arc<Syntax>) -> Node {
        Node::root_of(Parsed(Arc::new((source.clone(), syntax))))
    }

    /// The root of what a file declares.
    pub fn of_file(source: &Arc<Source>) -> Option<Node> {
        Some(Node::of(source, source.skeleton()?.clone()))
    }

    /// The root of a file, with the code around a span read.
    pub fn around(source: &Arc<Source>, span: Span) -> Option<Node> {
        Some(Node::of(source, source.syntax_around(span)?))
    }

    /// The word that names a declaration of the outline.
    pub fn naming(decl: &Decl) -> Option<Node> {
        Node::of_file(&decl.source)?.word_at(decl.at.start)
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.holder.0.0
    }

    pub fn path(&self) -> &[u8] {
        &self.source().path
    }

    pub fn key(&self) -> Key {
        // A root's span depends on what was left out of it.
        let span = if self.is_root() {
            Span::EMPTY
        } else {
            self.span()
        };
        Key(self.source().file, span, self.form())
    }

    pub fn is_in_sketch(&self) -> bool {
        self.source().file.root() == Root::BuiltIn
    }

    /// The same node with all the code around it read. Only that can tell its value.
    pub fn opened(&self) -> Node {
        let syntax = self.holder.syntax();
        if syntax.is_whole_in(self.source().all()) || syntax.is_whole_in(self.passage()) {
            return self.clone();
        }

        let root = Node::around(self.source(), self.span());
        let opened = root.and_then(|root| root.counterpart(self));
        opened.unwrap_or_else(|| self.clone())
    }

    /// The outline's declaration that this word is the name of.
    pub fn decl(&self) -> Option<Decl> {
        Decl::written_at(self.source(), self.span().start)
    }
}

impl Binder {
    pub fn symbol(&self) -> Symbol {
        let word = &self.word;
        match word.decl() {
            Some(decl) => decl.into(),
            None => Symbol::Local(word.source().clone(), word.span(), self.kind()),
        }
    }
}
