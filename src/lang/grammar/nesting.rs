//! Makes an outline of the definitions that a query has captured, from which of them lie inside
//! which. It never sees the tree.

use std::cmp::Reverse;

use hashbrown::HashSet;

use super::DEEPEST;
use super::captures::Definition;
use crate::lang::{Declaration, Depth, Kind, Limit, Outline, Span, Traits};

/// `outer_names` are those that their functions disown, as Python's `global total` does.
pub fn outline(
    text: &[u8],
    mut definitions: Vec<Definition>,
    outer_names: &[Span],
    depth: Depth,
) -> Outline {
    // Where two patterns capture one name, the earlier pattern wins.
    definitions.sort_by_key(|found| (found.name.start, found.pattern));
    definitions.dedup_by_key(|found| found.name.start);

    // Each comes before those that it holds.
    definitions.sort_by_key(|found| {
        let Span { start, end } = found.extent;
        (start, Reverse(end), found.name.start)
    });

    let mut nester = Nester {
        text,
        outer_names,
        depth,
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
    outer_names: &'a [Span],
    depth: Depth,
    outline: Outline,
    /// The declarations around the place, the innermost last.
    open: Vec<u32>,
    /// Each member so far, by its parent and its name.
    members: HashSet<(Option<u32>, &'a [u8])>,
}

impl Nester<'_> {
    fn visit(&mut self, found: &Definition) {
        self.close_those_before(found);
        if self.open.len() >= DEEPEST {
            self.outline.limit = Some(Limit::Nesting);
            return;
        }

        let parent = self.parent_of(found);
        let kind = self.kind_in_place(found, parent);
        let name = found.name.of(self.text);
        let is_wanted = match kind {
            // A member may be assigned many times, and the first declares it.
            Kind::Member => self.members.insert((parent, name)),
            Kind::Local => self.depth == Depth::Locals && !self.is_disowned(name, parent),
            Kind::Argument => self.depth == Depth::Locals,
            _ => true,
        };
        if !is_wanted {
            return;
        }

        let index = self.declare(found, kind, parent);
        if holds_others(kind) {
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
        if found.kind == Kind::Member {
            // A member that a method assigns, like Python's `self.x`, belongs to the class.
            return outwards.find(|&index| self.declaration(index).kind != Kind::Function);
        }
        outwards.next()
    }

    /// A query captures `x = 1` as a variable wherever it stands. In a function it is a local, and
    /// in a class a member.
    fn kind_in_place(&self, found: &Definition, parent: Option<u32>) -> Kind {
        let Some(parent) = parent else {
            return found.kind;
        };
        match (found.kind, self.declaration(parent).kind) {
            (Kind::Variable | Kind::Constant, Kind::Function) => Kind::Local,
            (Kind::Variable, around) if around.is_class() => Kind::Member,
            (kind, _) => kind,
        }
    }

    /// Whether a function says that a name which it assigns is not its own.
    fn is_disowned(&self, name: &[u8], function: Option<u32>) -> bool {
        let Some(function) = function else {
            return false;
        };
        let extent = self.declaration(function).extent;
        self.outer_names
            .iter()
            .any(|outer| extent.contains(outer.start) && outer.of(self.text) == name)
    }

    fn declare(&mut self, found: &Definition, kind: Kind, parent: Option<u32>) -> u32 {
        let outline = &mut self.outline;
        let index = outline.declare(self.text, found.name, kind, parent);

        // Go's `func (s Stack) Push()` names its container, and does not lie inside it.
        let around = outline.declarations[index as usize].container;
        let written = outline.spell(found.container.of(self.text));
        let container = outline.nest(around, written);

        let added = &mut outline.declarations[index as usize];
        added.container = container;
        added
            .traits
            .set(Traits::DECLARATION, kind == Kind::Prototype);
        added.extent = found.extent;
        added.body = found.extent;
        added.value = found.bases;
        added.specifiers = found.written_type;
        added.declarator = found.within;
        index
    }

    fn declaration(&self, index: u32) -> &Declaration {
        &self.outline.declarations[index as usize]
    }
}

fn holds_others(kind: Kind) -> bool {
    kind.is_class()
        || kind.is_callable()
        || matches!(
            kind,
            Kind::Enum | Kind::Module | Kind::Namespace | Kind::Extension
        )
}
