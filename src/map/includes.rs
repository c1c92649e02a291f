//! Every `#include` of the checkout as a pair of files. One that can mean several counts for the
//! likeliest.

use std::ops::Range;

use super::folders::Folders;
use crate::index::RowId;
use crate::resolve::Resolver;
use crate::search::parallel;

/// Two positions among the [`Folders`]' files.
type Pair = (u32, u32);

pub struct Includes {
    /// The includer first, in order.
    forward: Vec<Pair>,
    /// The included file first, in order.
    backward: Vec<Pair>,
    /// Each row's position.
    positions: Vec<Option<u32>>,
}

impl Includes {
    /// `None` if it is cancelled.
    pub fn of(resolver: &Resolver, folders: &Folders) -> Option<Includes> {
        let mut positions = vec![None; resolver.corpus.snapshot.row_limit()];
        for (position, file) in folders.files.iter().enumerate() {
            positions[file.row.index()] = Some(position as u32);
        }

        let pairs_of = |&from: &u32| {
            let included = resolver.likeliest_includes(folders.files[from as usize].row);
            let inside = included
                .into_iter()
                .filter_map(|include| position_in(&positions, include.file));
            inside.map(move |to| (from, to))
        };
        let all: Vec<u32> = (0..folders.files.len() as u32).collect();
        let work =
            |(): &mut (), some: &[u32]| some.iter().flat_map(pairs_of).collect::<Vec<Pair>>();

        let mut forward = Vec::new();
        parallel::in_order(
            &all,
            resolver.cancel,
            || (),
            work,
            |pairs, _| forward.extend(pairs),
        );
        if resolver.cancel.is_cancelled() {
            return None;
        }

        let mut backward: Vec<Pair> = forward.iter().map(|&(from, to)| (to, from)).collect();
        backward.sort_unstable();
        Some(Includes {
            forward,
            backward,
            positions,
        })
    }

    pub(super) fn position_of(&self, row: RowId) -> Option<usize> {
        Some(position_in(&self.positions, row)? as usize)
    }

    /// Each include that some files have: the file, and what it includes.
    pub(super) fn of_files(&self, files: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
        starting_in(&self.forward, files).iter().map(widened)
    }

    /// Each include of some files: the file, and its includer.
    pub(super) fn to_files(
        &self,
        files: Range<usize>,
    ) -> impl ExactSizeIterator<Item = (usize, usize)> {
        starting_in(&self.backward, files).iter().map(widened)
    }

    /// For each file, whether it is one of some, or includes one, directly or not.
    pub(super) fn seeing(&self, mut waiting: Vec<usize>) -> Vec<bool> {
        let mut sees = vec![false; self.positions.len()];
        while let Some(file) = waiting.pop() {
            if !std::mem::replace(&mut sees[file], true) {
                let includers = self.to_files(file..file + 1).map(|(_, includer)| includer);
                waiting.extend(includers.filter(|&includer| !sees[includer]));
            }
        }
        sees
    }
}

fn position_in(positions: &[Option<u32>], row: RowId) -> Option<u32> {
    *positions.get(row.index()).filter(|_| !row.is_annexed())?
}

fn starting_in(pairs: &[Pair], files: Range<usize>) -> &[Pair] {
    let before = |file: usize| pairs.partition_point(|&(first, _)| (first as usize) < file);
    &pairs[before(files.start)..before(files.end)]
}

fn widened(&(first, second): &Pair) -> (usize, usize) {
    (first as usize, second as usize)
}
