//! Makes an outline of some definitions, from which of them lie inside which. It never sees the
//! syntax.

use std::cmp::Reverse;

use hashbrown::HashSet;

use crate::lang::{Declaration, Kind, Limit, Outline, Span, Traits};

/// Definitions nested deeper than this are left out.
const DEEPEST: usize = 128;

/// A part that it does not have is empty.
pub struct Definition {
    pub kind: Kind,
    pub extent: Span,
    pub name: Span,
    pub container: Span,
    pub bases: Span,
    pub written_type: Span,
    /// It is a member that an assignment declares, as Python's `self.size = 1` does.
    pub is_assigned: bool,
}

pub fn outline(text: &[u8], mut definitions: Vec<Definition>) -> Outline {
    // Each comes before those that it holds.
    definitions.sort_by_key(|found| {
        let Span { start, end } = found.extent;
        (start, Reverse(end), found.name.start)
    });

    let mut nester = Nester {
        text,
        outline: Outline::default(),
        open: Vec::new(),
        members: HashSet::new(),
    };
    for found in &definitions {
        nester.visit(found);
    }
    nester.outline
}

struct Nester<'a> {
    text: &'a [u8],
    outline: Outline,
    /// The declarations around the place, the innermost last.
    open: Vec<u32>,
    /// Each assigned member so far, by its parent and its name.
    members: HashSet<(Option<u32>, &'a [u8])>,
}

impl Nester<'_> {
    fn visit(&mut self, found: &Definition) {
        self.close_those_before(found);
        if self.open.len() >= DEEPEST {
            self.outline.limit = Some(Limit::Nesting);
            return;
        }

        // A member may be assigned many times, and the first declares it.
        let parent = self.parent_of(found);
        if found.is_assigned && !self.members.insert((parent, found.name.of(self.text))) {
            return;
        }

        let index = self.declare(found, parent);
        if holds_others(found.kind) {
            self.open.push(index);
        }
    }

    fn close_those_before(&mut self, found: &Definition) {
        let end = found.extent.end.max(found.name.end);
        while let Some(&innermost) = self.open.last()
            && self.declaration(innermost).extent.end < end
        {
            self.open.pop();
        }
    }

    fn parent_of(&self, found: &Definition) -> Option<u32> {
        let mut outwards = self.open.iter().rev().copied();
        if found.is_assigned {
            // It belongs to the class, and not to the method that assigns it.
            return outwards.find(|&index| self.declaration(index).kind != Kind::Function);
        }
        outwards.next()
    }

    fn declare(&mut self, found: &Definition, parent: Option<u32>) -> u32 {
        let outline = &mut self.outline;
        let index = outline.declare(self.text, found.name, found.kind, parent);

        let around = outline.declarations[index as usize].container;
        let written = outline.spell(found.container.of(self.text));
        let container = outline.nest(around, written);

        let added = &mut outline.declarations[index as usize];
        added.container = container;
        added
            .traits
            .set(Traits::DECLARATION, found.kind == Kind::Prototype);
        added.extent = found.extent;
        added.body = found.extent;
        added.value = found.bases;
        added.specifiers = found.written_type;
        index
    }

    fn declaration(&self, index: u32) -> &Declaration {
        &self.outline.declarations[index as usize]
    }
}

fn holds_others(kind: Kind) -> bool {
    kind.is_type()
        || kind.is_callable()
        || matches!(
            kind,
            Kind::Enumerator | Kind::Module | Kind::Namespace | Kind::Extension
        )
}
