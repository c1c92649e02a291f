//! One function's locals, found by place or by name without a pass over them all.

use crate::lang::cpp::locals::Local;

pub struct Locals {
    /// In the order of the text.
    list: Vec<Local>,
    /// In the order of their names, and then of the text.
    by_name: Vec<Named>,
}

struct Named {
    index: usize,
    /// The position in `by_name` of the nearest namesake that is still visible where this one is
    /// declared.
    hidden: Option<usize>,
}

impl Locals {
    pub fn new(list: Vec<Local>, text: &[u8]) -> Locals {
        let mut order: Vec<usize> = (0..list.len()).collect();
        order.sort_by_key(|&index| list[index].at.of(text));

        let mut by_name: Vec<Named> = Vec::with_capacity(list.len());
        for index in order {
            let local = &list[index];
            let local_at = |position: usize| &list[by_name[position].index];
            let is_namesake =
                |&position: &usize| local_at(position).at.of(text) == local.at.of(text);

            let previous = by_name.len().checked_sub(1).filter(is_namesake);
            let mut outwards =
                std::iter::successors(previous, |&position| by_name[position].hidden);
            let hidden = outwards.find(|&position| local_at(position).visible.end > local.at.start);
            by_name.push(Named { index, hidden });
        }
        Locals { list, by_name }
    }

    pub fn declared_at(&self, offset: u32) -> Option<&Local> {
        let index = self
            .list
            .binary_search_by_key(&offset, |local| local.at.start);
        Some(&self.list[index.ok()?])
    }

    /// In the order of the text. A `using namespace` has the empty name.
    pub fn named<'l>(&'l self, name: &'l [u8], text: &'l [u8]) -> impl Iterator<Item = &'l Local> {
        let first = self
            .by_name
            .partition_point(|named| self.list[named.index].at.of(text) < name);
        let rest = self.by_name[first..]
            .iter()
            .map(|named| &self.list[named.index]);
        rest.take_while(move |local| local.at.of(text) == name)
    }

    /// Those of a name that are visible at an offset, the innermost first.
    pub fn visible_at(
        &self,
        offset: u32,
        name: &[u8],
        text: &[u8],
    ) -> impl Iterator<Item = &Local> {
        let local_at = |position: usize| &self.list[self.by_name[position].index];
        let is_earlier = |named: &Named| {
            let at = self.list[named.index].at;
            (at.of(text), at.start) <= (name, offset)
        };

        let last = self.by_name.partition_point(is_earlier).checked_sub(1);
        let last = last.filter(|&position| local_at(position).at.of(text) == name);
        std::iter::successors(last, |&position| self.by_name[position].hidden)
            .map(local_at)
            .filter(move |local| local.visible.contains(offset))
    }
}
