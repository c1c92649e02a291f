//! Finds a file's declarations by place and by name. Each order of them is made when it is first
//! needed.

use std::cmp::Reverse;
use std::sync::OnceLock;

use super::Source;
use super::by_name::{ByName, NameHash};
use crate::lang::{Declaration, Kind, Row, Span};

#[derive(Default)]
pub struct Structure {
    /// The declarations in the order of their extents, the outer before the inner.
    nesting: OnceLock<Vec<Nested>>,
    by_place: OnceLock<Vec<u32>>,
    by_name: OnceLock<ByName<u32>>,
    by_parent: OnceLock<Vec<u32>>,
    macros_by_name: OnceLock<ByName<u32>>,
    undefs_by_name: OnceLock<ByName<Span>>,
}

#[derive(Clone, Copy)]
struct Nested {
    /// Its index in the outline.
    index: u32,
    /// The position in the nesting of the declaration whose extent it starts in.
    outer: Option<u32>,
}

impl Source {
    /// The indices of all declarations.
    fn sorted_by<K: Ord>(&self, key: impl Fn(u32) -> K) -> Vec<u32> {
        let mut order: Vec<u32> = (0..self.outline().declarations.len() as u32).collect();
        order.sort_by_key(|&index| key(index));
        order
    }

    fn nesting(&self) -> &[Nested] {
        self.structure.nesting.get_or_init(|| self.nest_by_extent())
    }

    fn nest_by_extent(&self) -> Vec<Nested> {
        let extent = |index: u32| self.declaration(index).extent;
        let order = self.sorted_by(|index| (extent(index).start, Reverse(extent(index).end)));

        let mut nesting: Vec<Nested> = Vec::with_capacity(order.len());
        for index in order {
            // It starts in the one before it, or in one of those around that.
            let mut outer = (nesting.len() as u32).checked_sub(1);
            while let Some(position) = outer {
                let candidate = nesting[position as usize];
                if extent(candidate.index).end > extent(index).start {
                    break;
                }
                outer = candidate.outer;
            }
            nesting.push(Nested { index, outer });
        }
        nesting
    }

    /// The declarations whose extents hold an offset, innermost first.
    pub fn around(&self, offset: u32) -> impl Iterator<Item = (u32, &Declaration)> {
        let nesting = self.nesting();
        let has_started = |nested: &Nested| self.declaration(nested.index).extent.start <= offset;
        let last_started = nesting[..nesting.partition_point(has_started)].last();

        std::iter::successors(last_started, |nested| nesting.get(nested.outer? as usize))
            .map(|nested| (nested.index, self.declaration(nested.index)))
            .filter(move |(_, found)| found.extent.contains(offset))
    }

    pub(super) fn innermost(&self, offset: u32) -> Option<&Declaration> {
        self.around(offset).next().map(|(_, found)| found)
    }

    /// The function, or its like, that an offset lies in.
    pub fn scope_at(&self, offset: u32) -> Option<(u32, &Declaration)> {
        self.around(offset).find(|(_, found)| found.is_scope())
    }

    /// Where a declaration's name starts.
    fn place_of(&self, index: u32) -> u32 {
        self.declaration(index).at.start
    }

    /// The declarations in the order of their names' places.
    pub fn in_order(&self) -> &[u32] {
        let sort = || self.sorted_by(|index| self.place_of(index));
        self.structure.by_place.get_or_init(sort)
    }

    /// The declaration whose name is written at an offset.
    pub fn declared_at(&self, offset: u32) -> Option<u32> {
        let order = self.in_order();
        let started = order.partition_point(|&index| self.place_of(index) <= offset);
        let &index = order[..started].last()?;

        let found = self.declaration(index);
        (found.at.contains(offset) && !found.name.is_empty()).then_some(index)
    }

    fn name_at_index(&self, index: u32) -> &[u8] {
        self.name_of(self.declaration(index)).as_bytes()
    }

    fn by_name(&self) -> &ByName<u32> {
        let sort = || {
            ByName::new(self.in_order().iter().copied(), |index| {
                self.name_at_index(index)
            })
        };
        self.structure.by_name.get_or_init(sort)
    }

    /// The declarations of a name, in the order of the text.
    pub fn named(&self, name: &str) -> &[u32] {
        self.by_name().get(name, |index| self.name_at_index(index))
    }

    /// Whether the file may declare a name, or undefine it.
    pub fn may_touch(&self, name: NameHash) -> bool {
        self.by_name().may_have(name) || self.undefs_by_name().may_have(name)
    }

    /// Those of them whose names stand within a span.
    pub fn named_within(&self, name: &str, span: Span) -> &[u32] {
        let all = self.named(name);
        let rest = &all[all.partition_point(|&index| self.place_of(index) < span.start)..];
        &rest[..rest.partition_point(|&index| self.place_of(index) < span.end)]
    }

    /// Those of them that have this parent, or none.
    pub fn named_in(&self, parent: Option<u32>, name: &str) -> &[u32] {
        let key = |index: u32| {
            let found = self.declaration(index);
            (found.parent, self.name_of(found))
        };
        let sort = || self.sorted_by(|index| (key(index), self.place_of(index)));
        let order = self.structure.by_parent.get_or_init(sort);

        let rest = &order[order.partition_point(|&index| key(index) < (parent, name))..];
        &rest[..rest.partition_point(|&index| key(index) == (parent, name))]
    }

    pub fn defines_macro(&self, name: &str) -> bool {
        let name_of = |index: u32| self.name_at_index(index);
        let macros = self.structure.macros_by_name.get_or_init(|| {
            let all = 0..self.outline().declarations.len() as u32;
            ByName::new(
                all.filter(|&index| self.declaration(index).kind == Kind::Macro),
                name_of,
            )
        });
        !macros.get(name, name_of).is_empty()
    }

    fn undefs_by_name(&self) -> &ByName<Span> {
        let sort = || {
            ByName::new(self.outline().undefs.iter().copied(), |at| {
                at.of(&self.text)
            })
        };
        self.structure.undefs_by_name.get_or_init(sort)
    }

    /// Where a name follows `#undef`, in the order of the text.
    pub fn undefs(&self, name: &str) -> &[Span] {
        self.undefs_by_name().get(name, |at| at.of(&self.text))
    }

    /// The declaration that the index had on `line`, which may have moved since.
    pub fn nearest_declaration(
        &self,
        name: &str,
        container: &str,
        kind: Kind,
        line: u32,
    ) -> Option<u32> {
        let is_alike = |&index: &u32| {
            let found = self.declaration(index);
            found.kind == kind && self.outline().text(found.container) == container
        };
        let distance = |&index: &u32| self.line_of(self.place_of(index)).abs_diff(line);

        let namesakes = self.named(name).iter().copied();
        namesakes.filter(is_alike).min_by_key(distance)
    }

    /// What is declared directly inside a declaration.
    pub fn children(&self, parent: u32) -> impl Iterator<Item = u32> {
        let order = self.in_order();
        let extent = self.declaration(parent).extent;
        let position = |offset: u32| order.partition_point(|&index| self.place_of(index) < offset);

        let inside = &order[position(extent.start)..position(extent.end.max(extent.start))];
        let is_child = move |&index: &u32| self.declaration(index).parent == Some(parent);
        inside.iter().copied().filter(is_child)
    }

    /// The macro call outside functions that holds an offset.
    pub fn row_at(&self, offset: u32) -> Option<Row> {
        let rows = &self.outline().rows;
        let started = rows.partition_point(|row| row.name.start <= offset);
        let row = *rows[..started].last()?;
        (row.name.start..row.arguments.end)
            .contains(&offset)
            .then_some(row)
    }

    /// The macro calls outside functions that start within a span.
    pub fn rows_within(&self, span: Span) -> &[Row] {
        let rows = &self.outline().rows;
        let rest = &rows[rows.partition_point(|row| row.name.start < span.start)..];
        &rest[..rest.partition_point(|row| row.name.start < span.end)]
    }

    /// The qualified name of the function, class or namespace around an offset. What is declared
    /// there does not count, unless it is a function.
    pub fn container_at(&self, offset: u32) -> String {
        let outline = self.outline();
        let mut around = self.around(offset).map(|(_, found)| found);
        let Some(found) = around.find(|found| has_container(found)) else {
            return String::new();
        };

        let is_in_body = found.body.contains(offset) && offset >= found.at.end;
        if found.is_scope() || holds_names(found.kind) && is_in_body {
            outline.qualified(found)
        } else {
            outline.text(found.container).to_owned()
        }
    }
}

/// A macro or a local does not say what it is written in.
fn has_container(found: &Declaration) -> bool {
    found.is_scope() || found.kind != Kind::Macro && !found.is_local()
}

fn holds_names(kind: Kind) -> bool {
    kind.is_class() || matches!(kind, Kind::Namespace | Kind::Module | Kind::Extension)
}
