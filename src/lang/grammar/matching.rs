//! Finds the rule that fits a node of a parsed text, and what that rule captures.

use std::num::NonZeroU16;

use tree_sitter::Tree;

use super::query::{Capture, Pattern, Predicate, Rules, Test};
use crate::lang::Span;

/// What nests deeper is left out, and its names go by their spelling.
const DEEPEST: usize = 600;

/// A node as the grammar has it. Tree-sitter's own take several times as long to move between.
pub struct Parsed {
    pub span: Span,
    pub parent: Option<u32>,
    /// The index just past all that it holds.
    end: u32,
    kind: u16,
    field: Option<NonZeroU16>,
    /// Neither a sign, a keyword nor a comment.
    pub is_named: bool,
}

/// The nodes of a tree that some rule could look at, each before those that it holds.
pub fn flatten(tree: &Tree, rules: &Rules) -> Vec<Parsed> {
    let mut nodes: Vec<Parsed> = Vec::with_capacity(tree.root_node().descendant_count());
    let mut parent: Option<u32> = None;
    let mut depth = 0;
    let mut cursor = tree.walk();

    loop {
        let node = cursor.node();
        let kind = node.kind_id();
        let is_named = node.is_named() && (!node.is_extra() || node.is_error());
        let is_mentioned = rules.is_mentioned.get(usize::from(kind)) == Some(&true);

        if (is_named || is_mentioned) && !node.is_missing() {
            let index = nodes.len() as u32;
            nodes.push(Parsed {
                span: node.byte_range().into(),
                parent,
                end: index + 1,
                kind,
                field: cursor.field_id(),
                is_named,
            });
            if is_named && depth < DEEPEST && cursor.goto_first_child() {
                depth += 1;
                parent = Some(index);
                continue;
            }
        }

        // Climb until there is a node to the right.
        while !cursor.goto_next_sibling() {
            let Some(closed) = parent.filter(|_| cursor.goto_parent()) else {
                return nodes;
            };
            depth -= 1;
            nodes[closed as usize].end = nodes.len() as u32;
            parent = nodes[closed as usize].parent;
        }
    }
}

pub struct Matcher<'a> {
    rules: &'a Rules,
    nodes: &'a [Parsed],
    text: &'a [u8],
    captured: Vec<(Capture, u32)>,
}

impl<'a> Matcher<'a> {
    pub fn new(rules: &'a Rules, nodes: &'a [Parsed], text: &'a [u8]) -> Matcher<'a> {
        Matcher {
            rules,
            nodes,
            text,
            captured: Vec::new(),
        }
    }

    /// What the first rule that fits a node captures.
    pub fn captures(&mut self, index: u32) -> &[(Capture, u32)] {
        let kind = usize::from(self.nodes[index as usize].kind);
        let rules = self.rules;

        for &rule in rules.by_kind.get(kind).into_iter().flatten() {
            let rule = &rules.all[rule];
            self.captured.clear();
            if self.fits(&rule.pattern, index) && rule.predicates.iter().all(|it| self.holds(it)) {
                return &self.captured;
            }
        }
        &[]
    }

    fn holds(&self, predicate: &Predicate) -> bool {
        let (Predicate::AnyOf(tested, _) | Predicate::Matches(tested, _)) = predicate;
        let mut captured = self.captured.iter();

        captured.any(|(capture, index)| {
            let text = self.nodes[*index as usize].span.of(self.text);
            capture == tested
                && match predicate {
                    Predicate::AnyOf(_, words) => words.iter().any(|word| word.as_bytes() == text),
                    Predicate::Matches(_, regex) => regex.is_match(text),
                }
        })
    }

    /// It leaves no capture behind if it does not fit.
    fn fits(&mut self, pattern: &Pattern, index: u32) -> bool {
        let node = &self.nodes[index as usize];
        if pattern.field.is_some() && pattern.field != node.field {
            return false;
        }

        let earlier = self.captured.len();
        let fits = match &pattern.test {
            Test::OneOf(choices) => choices.iter().any(|choice| self.fits(choice, index)),
            Test::Node {
                kind,
                children,
                absent_fields,
            } => {
                let has_field = |&field: &NonZeroU16| {
                    let mut all = children_of(self.nodes, index);
                    all.any(|child| self.nodes[child as usize].field == Some(field))
                };
                kind.map_or(node.is_named, |kind| kind == node.kind)
                    && !absent_fields.iter().any(has_field)
                    && (children.is_empty() || self.children_fit(children, index))
            }
        };

        if fits {
            let captures = pattern.captures.iter();
            self.captured
                .extend(captures.map(|&capture| (capture, index)));
        } else {
            self.captured.truncate(earlier);
        }
        fits
    }

    fn children_fit(&mut self, patterns: &[Pattern], parent: u32) -> bool {
        let nodes = self.nodes;
        let named = || children_of(nodes, parent).filter(|&child| nodes[child as usize].is_named);
        let first = named().next();
        let has_last = patterns.iter().any(|pattern| pattern.is_last);
        let last = has_last.then(|| named().last()).flatten();

        // One bit for each pattern that has taken a child.
        let mut taken = 0u64;
        for child in children_of(nodes, parent) {
            for (position, pattern) in patterns.iter().enumerate() {
                let is_free = pattern.repeats || taken & 1 << position == 0;
                let is_in_place = (!pattern.is_first || first == Some(child))
                    && (!pattern.is_last || last == Some(child));

                if is_free && is_in_place && self.fits(pattern, child) {
                    taken |= 1 << position;
                    break;
                }
            }
        }

        let mut all = patterns.iter().enumerate();
        all.all(|(position, pattern)| pattern.is_optional || taken & 1 << position != 0)
    }
}

fn children_of(nodes: &[Parsed], parent: u32) -> impl Iterator<Item = u32> {
    let end = nodes[parent as usize].end;
    let within = move |index: u32| (index < end).then_some(index);
    std::iter::successors(within(parent + 1), move |&child| {
        within(nodes[child as usize].end)
    })
}
