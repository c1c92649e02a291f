//! The index of a checkout under an editor's texts. It stays in memory, and a keystroke costs the one
//! file that it changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use bstr::BString;
use hashbrown::HashMap;

use super::cache::Stored;
use super::stand_ins::StandIns;
use super::{Snapshot, update};
use crate::checkout::{Checkout, Listed, Reach, Stamp};
use crate::lang::Conventions;
use crate::platform::Urgency;

#[derive(Default)]
pub struct Unsaved {
    /// The rows of the texts whose files the disk's index has, and of the others, as they last were.
    stand_ins: Snapshot,
    additions: Snapshot,
    /// Those were read by these.
    conventions: Option<Arc<Conventions>>,
    /// Whether each of the others is to have a row, by its path and its being on the disk.
    is_taken: HashMap<(BString, bool), bool>,
}

/// The versions of the texts whose files the disk's index does not have: new ones, ignored ones, and
/// those from outside. With each, whether it has been given a row.
pub type Strangers = BTreeMap<BString, (Stamp, bool)>;

impl Unsaved {
    /// The disk's index, with the texts of the checkout's overlay in place of their files. Two that
    /// have the same strangers give each file the same id.
    pub fn over(&mut self, beneath: &Snapshot, checkout: &Checkout) -> (Snapshot, Strangers) {
        let is_other = |own: &Arc<Conventions>| !Arc::ptr_eq(own, &checkout.conventions);
        if self.conventions.as_ref().is_none_or(is_other) {
            *self = Unsaved {
                conventions: Some(checkout.conventions.clone()),
                ..Unsaved::default()
            };
        }

        let texts = checkout
            .overlay
            .iter()
            .flat_map(|overlay| overlay.list().into_values());
        let (known, mut others): (Vec<Listed>, Vec<Listed>) =
            texts.partition(|text| beneath.file_at(&text.path).is_some());

        // To open an ignored copy of a file must not give each of its functions a twin.
        let mut strangers = Strangers::new();
        others.retain(|text| {
            let is_saved = checkout.absolute(&text.path).exists();
            let verdict = self.is_taken.entry((text.path.clone(), is_saved));
            let has_row = *verdict.or_insert_with(|| checkout.would_list(&text.path));
            strangers.insert(text.path.clone(), (text.stamp, has_row));
            has_row
        });
        self.is_taken
            .retain(|(path, _), _| strangers.contains_key(path));

        bring_up_to_date(&mut self.stand_ins, known, checkout);
        bring_up_to_date(&mut self.additions, others, checkout);

        let mut snapshot = beneath.clone();
        snapshot.append(&self.additions);
        let stand_ins = StandIns::new(self.stand_ins.clone(), |path| {
            Some(beneath.file_at(path)?.id)
        });
        snapshot.stand_ins = Some(Arc::new(stand_ins));
        (snapshot, strangers)
    }
}

fn bring_up_to_date(rows: &mut Snapshot, texts: Vec<Listed>, checkout: &Checkout) {
    let last = Stored {
        snapshot: std::mem::take(rows),
        is_whole: true,
    };
    let report = &mut |_: &Snapshot, _| {};
    let everything = Reach::everything();
    *rows = update(
        checkout,
        None,
        &last,
        &everything,
        texts,
        Urgency::Awaited,
        report,
    )
    .snapshot;
}
