//! Finds a file's declarations by place and by name.

use std::sync::OnceLock;

use super::Source;
use crate::lang::{Declaration, Kind, Row};

#[derive(Default)]
pub struct Structure {
    /// The declarations in the order of their extents, each with the position here of the one around it.
    nesting: OnceLock<Vec<(u32, Option<u32>)>>,
    by_place: OnceLock<Vec<u32>>,
    by_name: OnceLock<Vec<u32>>,
}

impl Source {
    fn sorted_by<K: Ord>(&self, key: impl Fn(u32) -> K) -> Vec<u32> {
        let mut order: Vec<u32> = (0..self.outline().declarations.len() as u32).collect();
        order.sort_by_key(|&index| key(index));
        order
    }

    fn nesting(&self) -> &[(u32, Option<u32>)] {
        self.structure.nesting.get_or_init(|| {
            let extent = |index: u32| self.declaration(index).extent;
            let order =
                self.sorted_by(|index| (extent(index).start, std::cmp::Reverse(extent(index).end)));
            let mut open: Vec<u32> = Vec::new();
            let nest = |(&index, position): (&u32, u32)| {
                while open
                    .pop_if(|last| extent(order[*last as usize]).end <= extent(index).start)
                    .is_some()
                {}
                let around = open.last().copied();
                open.push(position);
                (index, around)
            };
            order.iter().zip(0..).map(nest).collect()
        })
    }

    /// The declarations whose extents hold an offset, innermost first.
    pub fn around(&self, offset: u32) -> impl Iterator<Item = (u32, &Declaration)> {
        let nesting = self.nesting();
        let last = nesting
            .partition_point(|&(index, _)| self.declaration(index).extent.start <= offset)
            .checked_sub(1);
        let outwards = std::iter::successors(last, |&position| {
            nesting[position].1.map(|around| around as usize)
        });
        outwards
            .map(|position| (nesting[position].0, self.declaration(nesting[position].0)))
            .filter(move |(_, found)| found.extent.contains(offset))
    }

    /// The function, or its like, that an offset lies in.
    pub fn scope_at(&self, offset: u32) -> Option<(u32, &Declaration)> {
        self.around(offset).find(|(_, found)| found.is_scope())
    }

    /// The declarations in the order of their names' places.
    pub fn in_order(&self) -> &[u32] {
        self.structure
            .by_place
            .get_or_init(|| self.sorted_by(|index| self.declaration(index).at.start))
    }

    /// The declaration whose name is written at an offset.
    pub fn declared_at(&self, offset: u32) -> Option<u32> {
        let order = self.in_order();
        let last = order
            .partition_point(|&index| self.declaration(index).at.start <= offset)
            .checked_sub(1)?;
        Some(order[last]).filter(|&index| {
            self.declaration(index).at.contains(offset) && !self.declaration(index).name.is_empty()
        })
    }

    /// The declarations of a name, in the order of the text.
    pub fn named(&self, name: &str) -> &[u32] {
        let name_of = |index: u32| self.name_of(self.declaration(index));
        let order = self.structure.by_name.get_or_init(|| {
            self.sorted_by(|index| (name_of(index), self.declaration(index).at.start))
        });
        let rest = &order[order.partition_point(|&index| name_of(index) < name)..];
        &rest[..rest.partition_point(|&index| name_of(index) == name)]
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
            self.declaration(index).kind == kind
                && self.outline().text(self.declaration(index).container) == container
        };
        self.named(name)
            .iter()
            .copied()
            .filter(is_alike)
            .min_by_key(|&index| {
                self.line_of(self.declaration(index).at.start)
                    .abs_diff(line)
            })
    }

    /// What is declared directly inside a declaration.
    pub fn children(&self, parent: u32) -> impl Iterator<Item = u32> {
        let (order, extent) = (self.in_order(), self.declaration(parent).extent);
        let position =
            |offset: u32| order.partition_point(|&index| self.declaration(index).at.start < offset);
        let inside = &order[position(extent.start)..position(extent.end.max(extent.start))];
        inside
            .iter()
            .copied()
            .filter(move |&index| self.declaration(index).parent == Some(parent))
    }

    /// The macro call outside functions that holds an offset.
    pub fn row_at(&self, offset: u32) -> Option<Row> {
        let rows = &self.outline().rows;
        let holds = |row: &&Row| row.name.start <= offset && offset < row.arguments.end;
        let nearest = rows
            .partition_point(|row| row.name.start <= offset)
            .checked_sub(1);
        nearest.map(|index| &rows[index]).filter(holds).copied()
    }

    /// The qualified name of the function, class or namespace around an offset. What is declared there does not count,
    /// unless it is a function.
    pub fn container_at(&self, offset: u32) -> String {
        let outline = self.outline();
        let Some((_, found)) = self
            .around(offset)
            .find(|(_, found)| found.kind != Kind::Macro && !found.is_local() || found.is_scope())
        else {
            return String::new();
        };
        let holds_names = found.kind.is_class()
            || matches!(found.kind, Kind::Namespace | Kind::Module | Kind::Extension);
        let is_inside = found.is_scope()
            || holds_names && found.body.contains(offset) && offset >= found.at.end;
        if is_inside {
            outline.qualified(found)
        } else {
            outline.text(found.container).to_owned()
        }
    }
}
