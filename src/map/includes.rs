//! Every `#include` of the checkout as a pair of files. One that can mean several counts for the
//! likeliest.

use std::ops::Range;

use super::folders::Folders;
use crate::index::RowId;
use crate::resolve::{Likeliest, Resolver};
use crate::search::parallel;

/// One `#include`, by two positions among the [`Folders`]' files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pair {
    /// The end that it is looked up by.
    own: u32,
    other: u32,
    pub is_certain: bool,
}

impl Pair {
    pub fn own(self) -> usize {
        self.own as usize
    }

    pub fn other(self) -> usize {
        self.other as usize
    }
}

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
            let pair = |include: Likeliest| {
                let other = position_in(&positions, include.file)?;
                Some(Pair {
                    own: from,
                    other,
                    is_certain: include.is_certain,
                })
            };
            included.into_iter().filter_map(pair).collect::<Vec<Pair>>()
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

        let mut backward: Vec<Pair> = forward
            .iter()
            .map(|&pair| Pair {
                own: pair.other,
                other: pair.own,
                ..pair
            })
            .collect();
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

    /// The includes that some files have.
    pub(super) fn of_files(&self, files: Range<usize>) -> &[Pair] {
        starting_in(&self.forward, files)
    }

    /// The includes that lead to some files.
    pub(super) fn to_files(&self, files: Range<usize>) -> &[Pair] {
        starting_in(&self.backward, files)
    }

    pub(super) fn includers(&self, file: usize) -> &[Pair] {
        self.to_files(file..file + 1)
    }

    /// For each file, whether it is one of some, or includes one, directly or not.
    pub(super) fn seeing(&self, mut waiting: Vec<usize>) -> Vec<bool> {
        let mut sees = vec![false; self.positions.len()];
        while let Some(file) = waiting.pop() {
            if !std::mem::replace(&mut sees[file], true) {
                let includers = self.includers(file).iter().map(|pair| pair.other());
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
    let before = |file: usize| pairs.partition_point(|pair| pair.own() < file);
    &pairs[before(files.start)..before(files.end)]
}
