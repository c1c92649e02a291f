//! The disk's engine under an editor's texts. The requests between two edits share one engine, and one
//! engine after another shares all that the edits leave as it is.

use std::sync::Arc;

use bstr::BString;

use crate::checkout::{Edits, text_from};
use crate::engine::{Engine, Lasting};
use crate::index::{Indexed, Strangers, Unsaved};
use crate::resolve::{Catalogue, Ground};

/// The texts of an editor's open files at one moment. A copy costs nothing, and never changes.
#[derive(Clone, Default)]
pub struct Texts(Arc<Edits>);

#[derive(Default)]
pub(super) struct EditedEngines {
    rows: Unsaved,
    last: Option<Made>,
}

/// An engine, and what it was made from.
struct Made {
    engine: Engine,
    disk: Arc<Engine>,
    texts: Texts,
    strangers: Strangers,
    ground: Arc<Ground>,
}

impl Texts {
    /// With no text, the file is the disk's again.
    pub fn set(&mut self, path: BString, text: Option<&[u8]>) {
        let edits = Arc::make_mut(&mut self.0);
        match text {
            Some(text) => {
                // A binary file has no rows or answers on the disk either.
                let read = text_from(text, text.len() as u64).unwrap_or_default();
                edits.insert(path, Some(read.into()))
            }
            None => edits.remove(&path),
        };
    }
}

impl EditedEngines {
    /// Lets go of an index that has been replaced.
    pub fn forget_disk(&mut self) {
        self.last = None;
    }

    pub fn engine(&mut self, texts: &Texts, disk: &Arc<Engine>, lasting: &Lasting) -> Engine {
        self.last.take_if(|last| !Arc::ptr_eq(&last.disk, disk));
        if let Some(last) = self
            .last
            .as_ref()
            .filter(|last| Arc::ptr_eq(&last.texts.0, &texts.0))
        {
            return last.engine.clone();
        }

        let checkout = Arc::new(disk.corpus.checkout.edited(&texts.0));
        let (snapshot, strangers) = self.rows.over(&disk.corpus.snapshot, &checkout);
        let alike = self.last.take().filter(|last| last.strangers == strangers);
        let ground = alike.map(|last| last.ground).unwrap_or_default();

        let catalogue = Arc::new(Catalogue::under_edits(&ground, &snapshot));
        let indexed = Indexed {
            snapshot,
            checkout,
            ..disk.indexed()
        };
        let engine = Engine {
            catalogue,
            ..Engine::new(indexed, lasting)
        };

        self.last = Some(Made {
            engine: engine.clone(),
            disk: disk.clone(),
            texts: texts.clone(),
            strangers,
            ground,
        });
        engine
    }
}
