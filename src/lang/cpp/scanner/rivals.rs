//! Reads a file again for the arms of `#if` that the first reading left out, and keeps what is new.

use hashbrown::{HashMap, HashSet};

use super::read_tokens;
use crate::lang::cpp::brackets;
use crate::lang::cpp::forks::{self, Fork};
use crate::lang::cpp::lexer::Lexed;
use crate::lang::{Conventions, Declaration, Kind, Outline, Row, Span};

/// How many arms of one fork are read.
const MOST_READINGS: usize = 8;
/// How many rival arms before an offset are asked whether they hold it.
const MOST_NESTED_RIVALS: usize = 16;

pub fn read(
    text: &[u8],
    lexed: &Lexed,
    forks: &[Fork],
    conventions: &Conventions,
    outline: &mut Outline,
) {
    let most_arms = forks.iter().map(|fork| fork.arms.len()).max().unwrap_or(1);
    if most_arms <= 1 || !has_rival_outside_functions(outline) {
        return;
    }

    let rivals = Rivals::of(outline);
    for number in 1..most_arms.min(MOST_READINGS) {
        let known_declarations = outline.declarations.len();
        let known_rows = outline.rows.len();
        let known_usings = outline.usings.len();

        let mut list = forks::reading(lexed, forks, number);
        brackets::pair(text, &mut list);
        read_tokens(text, &list, conventions, outline);

        rivals.keep_new_declarations(text, outline, known_declarations);
        rivals.keep_new_rows(outline, known_rows);
        outline.usings.truncate(known_usings);
    }
}

/// A fork that lies wholly inside a function hides no declaration of the outline.
fn has_rival_outside_functions(outline: &Outline) -> bool {
    let all = outline.declarations.iter();
    let functions = all.filter(|found| found.kind == Kind::Function);
    let bodies: Vec<Span> = functions.map(|function| function.body).collect();

    let is_in_function = |rival: &Span| {
        let start = start_of_group(outline, rival.start);
        let earlier = &bodies[..bodies.partition_point(|body| body.start <= start)];
        earlier.last().is_some_and(|body| body.contains(rival.end))
    };
    !outline.rival_arms.iter().all(is_in_function)
}

/// Where the `#if` starts whose group has the arm at an offset.
fn start_of_group(outline: &Outline, offset: u32) -> u32 {
    let first_arm = outline.arm_at(offset).and_then(|arm| {
        let backwards = forks::arms_back_from(outline, arm);
        backwards.take(MOST_READINGS).last()
    });
    first_arm.map_or(offset, |arm| arm.directive.start)
}

/// The rival arms, in the order of the text.
struct Rivals(Vec<Span>);

impl Rivals {
    fn of(outline: &Outline) -> Rivals {
        let mut arms = outline.rival_arms.clone();
        arms.sort();
        Rivals(arms)
    }

    fn at(&self, offset: u32) -> Option<Span> {
        let earlier = &self.0[..self.0.partition_point(|arm| arm.start <= offset)];
        let mut nearest = earlier.iter().rev().take(MOST_NESTED_RIVALS);
        nearest.find(|arm| arm.contains(offset)).copied()
    }

    /// Of the declarations from `first_new` on, keeps those that are named inside a rival arm. The
    /// first reading has the rest.
    fn keep_new_declarations(&self, text: &[u8], outline: &mut Outline, first_new: usize) {
        let added = outline.declarations.split_off(first_new);
        let places = outline.declarations.iter().map(|found| found.at.start);
        let mut index_by_place: HashMap<u32, u32> = places.zip(0..).collect();

        // For each that was added, the index that it or its twin from an earlier reading has now.
        let mut new_indices: Vec<Option<u32>> = Vec::with_capacity(added.len());
        for mut found in added {
            let place = found.at.start;
            if let Some(arm) = self.at(place)
                && !index_by_place.contains_key(&place)
            {
                let renumbered = |parent: u32| new_indices[parent as usize - first_new];
                found.parent = found.parent.and_then(renumbered);
                end_draft_with_arm(text, &mut found, arm);
                index_by_place.insert(place, outline.push(found));
            }
            new_indices.push(index_by_place.get(&place).copied());
        }
    }

    fn keep_new_rows(&self, outline: &mut Outline, first_new: usize) {
        let added = outline.rows.split_off(first_new);
        let known: HashSet<Span> = outline.rows.iter().map(|row| row.name).collect();
        let is_new = |row: &Row| self.at(row.name.start).is_some() && !known.contains(&row.name);

        outline.rows.extend(added.into_iter().filter(is_new));
        outline.rows.sort_by_key(|row| row.name.start);
    }
}

/// A body that opens in a rival arm and never closes is a draft, and not the rest of the file:
///
/// ```c
/// #if 0
/// void unfinished(void) {
/// #endif
/// ```
fn end_draft_with_arm(text: &[u8], found: &mut Declaration, arm: Span) {
    if arm.contains(found.body.start) && !found.body.of(text).ends_with(b"}") {
        found.body.end = found.body.end.min(arm.end);
        found.extent.end = found.extent.end.min(arm.end);
    }
}
