//! The imports between files, from the index alone.

use bstr::ByteSlice;

use super::checker::{Checker, Libraries};
use crate::evidence::Confidence;
use crate::index::{Link, RowId};
use crate::lang::Language;
use crate::resolve::Resolver;

impl Checker<'_> {
    /// The files that an import leads to.
    pub fn imported_files(&self, from: &[u8], spelled: &[u8]) -> (Vec<RowId>, Confidence) {
        let located = self.dialect.locate(self, from, &spelled.to_str_lossy());
        let rows = located.paths.iter().filter_map(|path| self.row_for(path));
        (rows.collect(), located.confidence)
    }
}

impl Resolver<'_> {
    /// The checkout's files that an import in a file leads to.
    pub(in crate::resolve) fn imported(
        &self,
        language: &'static Language,
        from: &[u8],
        spelled: &[u8],
    ) -> (Vec<RowId>, Confidence) {
        Checker::new(self, language, Libraries::Unread).imported_files(from, spelled)
    }

    /// The files with an import that leads to this one, the nearest first.
    pub(in crate::resolve) fn importers(&self, target: RowId) -> Vec<RowId> {
        let home = self.indexed(target);
        let files = self
            .corpus
            .snapshot
            .files()
            .filter(|file| file.language().links_with(home.language()));
        let libraries = if target.is_annexed() {
            Libraries::Read
        } else {
            Libraries::Unread
        };

        let mut rows = Vec::new();
        for file in files.take_while(|_| !self.cancel.is_cancelled()) {
            let checker = Checker::new(self, file.language(), libraries);
            let mut imports_it = false;
            file.each_link(|link| {
                if let Link::Include { name, .. } = link
                    && !imports_it
                {
                    imports_it = checker
                        .imported_files(file.path(), name)
                        .0
                        .contains(&target);
                }
            });
            rows.extend((imports_it && file.id != target).then_some(file.id));
        }

        rows.sort_by_cached_key(|&row| self.rank(row, home.path()));
        rows
    }
}
