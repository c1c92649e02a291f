//! What unsaved texts can have changed of that which a catalogue remembers. All else it can take over
//! from the catalogue before, which is what makes a jump quick straight after a keystroke.

use hashbrown::HashSet;

use crate::index::{File, RowId, Snapshot, Term, Vocabulary};
use crate::lang::Kind;

#[derive(Default)]
pub struct Edited {
    pub rows: Vec<RowId>,
    /// The names that those files declare, as they are saved or as they are now.
    names: HashSet<Term>,
}

impl Edited {
    /// `None` if the texts can change what another file's includes mean, so that nothing holds.
    pub fn in_snapshot(snapshot: &Snapshot) -> Option<Edited> {
        let sort = |file: File| (file.language().id(), file.provenance(), file.has_text());
        let mut edited = Edited::default();

        for (saved, now) in snapshot.edited_files() {
            // `import shapes;` finds its file by a name.
            let mut is_module = false;
            for file in [saved, now] {
                file.each_entry(|entry| {
                    is_module |= entry.kind == Kind::Module && file.language().is_c_family();
                    edited.names.insert(Term::new(Vocabulary::Code, entry.name));
                });
            }

            if is_module || sort(saved) != sort(now) {
                return None;
            }
            edited.rows.push(now.id);
        }

        edited.rows.sort_unstable();
        Some(edited)
    }

    /// Its position among the rows.
    #[inline]
    pub fn position_of(&self, row: RowId) -> Option<usize> {
        self.rows.binary_search(&row).ok()
    }

    #[inline]
    pub fn has_name(&self, name: &str) -> bool {
        !self.names.is_empty()
            && self
                .names
                .contains(&Term::new(Vocabulary::Code, name.as_bytes()))
    }
}
