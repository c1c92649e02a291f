//! Makes a [`Syntax`] of a parsed text, by a language's rules.

use std::sync::OnceLock;

use tree_sitter::Tree;

use super::forms::{Form, Part};
use super::matching::{Matcher, Parsed, flatten};
use super::query::{Capture, OPAQUE, PLAIN, Rules};
use super::skeleton::Abridged;
use super::syntax::{ROOT, Stored, Syntax};
use crate::lang::{Habits, Span, parser};

/// Code that is embedded deeper than this in other such code is left unread.
const DEEPEST_EMBEDDING: usize = 6;

/// Embedded code, parsed.
pub struct Fragment {
    /// After its lead, each byte stands for that of the embedded text, as far as that goes.
    pub text: Vec<u8>,
    /// How many bytes were put before it.
    pub lead: u32,
    pub tree: Tree,
}

pub struct Lowering<'a> {
    pub rules: &'static Rules,
    pub habits: &'static Habits,
    pub abridged: &'a Abridged<'a>,
    pub parse_fragment: &'a dyn Fn(&[u8], &str) -> Option<Fragment>,
}

impl Lowering<'_> {
    pub fn syntax(&self, tree: &Tree) -> Syntax {
        let mut syntax = Syntax {
            nodes: Vec::new(),
            parts: Vec::new(),
            forms: &self.rules.forms,
            cuts: self.abridged.cuts.clone(),
            errors: self.errors_in(tree),
            habits: self.habits,
            bindings: OnceLock::new(),
            words: OnceLock::new(),
        };
        self.add(&mut syntax, tree, &self.abridged.text, ROOT, |span| span);

        let mut unseen = 0..syntax.nodes.len() as u32;
        for _ in 0..DEEPEST_EMBEDDING {
            for index in unseen.clone() {
                if syntax.form(index) == Form::Embedded {
                    self.embed(&mut syntax, index);
                }
            }
            unseen = unseen.end..syntax.nodes.len() as u32;
        }

        self.finish(&mut syntax);
        syntax
    }

    fn errors_in(&self, tree: &Tree) -> Vec<u32> {
        let mut errors = Vec::new();
        parser::walk(tree, |node| {
            if node.is_error() || node.is_missing() {
                errors.push(self.abridged.original(node.byte_range().into()).start);
            }
            node.has_error()
        });
        errors
    }

    /// Gives each node its scope, and its place in the whole text.
    fn finish(&self, syntax: &mut Syntax) {
        for index in 0..syntax.nodes.len() {
            let Stored { parent, span, .. } = syntax.nodes[index];
            syntax.nodes[index].span = self.abridged.original(span);
            syntax.nodes[index].scope = if syntax.is_scope(parent) {
                parent
            } else {
                syntax.nodes[parent as usize].scope
            };
        }
        syntax.nodes.shrink_to_fit();
    }

    fn embed(&self, syntax: &mut Syntax, host: u32) {
        let span = syntax.nodes[host as usize].span;
        let label = syntax.forms[usize::from(syntax.nodes[host as usize].form)].label;
        let Some(fragment) = (self.parse_fragment)(span.of(&self.abridged.text), label) else {
            return;
        };

        let into_host =
            |offset: u32| (span.start + offset.saturating_sub(fragment.lead)).min(span.end);
        let placed = |own: Span| Span {
            start: into_host(own.start),
            end: into_host(own.end),
        };
        let added = self.add(syntax, &fragment.tree, &fragment.text, host, placed);

        // The innermost of the nodes that have all of the text is what it says.
        let has_all = |&index: &u32| {
            let own = syntax.nodes[index as usize].span;
            own.start <= span.start && own.end >= span.end
        };
        let Some(value) = added.take_while(has_all).last() else {
            return;
        };

        let first_part = syntax.parts.len();
        syntax.parts.push((Part::Value, value));
        syntax.nodes[host as usize].parts = Span::new(first_part, syntax.parts.len());

        let node = &mut syntax.nodes[value as usize];
        (node.owner, node.part) = (host, Part::Value);
        // What a macro's call declares is there for the code around it.
        node.is_block = false;
    }

    /// Adds the nodes of a tree, and returns their indices.
    fn add(
        &self,
        syntax: &mut Syntax,
        tree: &Tree,
        text: &[u8],
        host: u32,
        placed: impl Fn(Span) -> Span,
    ) -> std::ops::Range<u32> {
        let parsed = flatten(tree, self.rules);
        let base = syntax.nodes.len() as u32;

        syntax.nodes.extend(parsed.iter().map(|node| Stored {
            span: placed(node.span),
            parent: node.parent.map_or(host, |parent| parent + base),
            owner: ROOT,
            scope: ROOT,
            parts: Span::EMPTY,
            part: Part::None,
            form: PLAIN,
            is_block: false,
        }));
        self.describe(syntax, &parsed, text, base);
        base..syntax.nodes.len() as u32
    }

    /// Gives the nodes from `base` on their forms and their parts.
    fn describe(&self, syntax: &mut Syntax, parsed: &[Parsed], text: &[u8], base: u32) {
        let mut matcher = Matcher::new(self.rules, parsed, text);
        let mut has_form = vec![false; parsed.len()];
        let mut attributes: Vec<u32> = Vec::new();

        for own in 0..parsed.len() as u32 {
            let index = base + own;
            let first_part = syntax.parts.len();

            let is_unread = |form: Form| matches!(form, Form::Opaque | Form::Embedded);
            if own > 0 && is_unread(syntax.form(syntax.nodes[index as usize].parent)) {
                syntax.nodes[index as usize].form = OPAQUE;
                continue;
            }
            if syntax.form(index) == Form::Skipped {
                continue;
            }

            for &(capture, captured) in matcher.captures(own) {
                let node = &mut syntax.nodes[(base + captured) as usize];
                match capture {
                    Capture::Form(form) if !has_form[captured as usize] => {
                        node.form = form;
                        has_form[captured as usize] = true;
                    }
                    Capture::Part(part) => {
                        if captured != own {
                            (node.owner, node.part) = (index, part);
                        }
                        syntax.parts.push((part, base + captured));
                    }
                    Capture::Block => node.is_block = true,
                    Capture::Form(_) | Capture::Tested(_) => {}
                }
            }

            if syntax.form(index) == Form::Attribute {
                attributes.push(index);
            } else if parsed[own as usize].is_named {
                take_attributes(syntax, index, &mut attributes);
            }
            syntax.nodes[index as usize].parts = Span::new(first_part, syntax.parts.len());
        }
    }
}

/// Makes the attributes that stand before a node its marks.
fn take_attributes(syntax: &mut Syntax, index: u32, waiting: &mut Vec<u32>) {
    let parent = syntax.nodes[index as usize].parent;
    while let Some(&attribute) = waiting.last()
        && syntax.nodes[attribute as usize].parent >= parent
    {
        if syntax.nodes[attribute as usize].parent == parent {
            syntax.parts.push((Part::Mark, attribute));
        }
        waiting.pop();
    }
}
