//! Which file an `#include` means in one unit's build: where its flags lead, or else the likeliest.

use bstr::ByteSlice;

use super::Preprocessor;
use super::build::Build;
use super::includes::{self, Included, Written};
use super::locating::{file_in, row_for};
use crate::checkout::{folder_of, is_outside};
use crate::files::FileId;
use crate::index::RowId;
use crate::lang::IncludeForm;
use crate::lang::cpp::conditions::Truth;
use crate::search::ranking::nearness;

impl<'p> Preprocessor<'p> {
    pub(super) fn forced_by_habit(&self) -> &'p [RowId] {
        let Preprocessor { resolver, context } = *self;
        context
            .forced
            .get_or_init(|| includes::forced_by_habit(resolver, &context.root().path).collect())
    }

    /// Whether the system's headers can be meant at all. A kernel has its own of everything.
    pub fn is_hosted(&self) -> bool {
        self.context.build.flags.is_some() || self.forced_by_habit().is_empty()
    }

    /// The file that the flags lead an include to. With none, the disk is asked only for what the
    /// index cannot serve.
    pub(super) fn on_disk(
        &self,
        includer: &[u8],
        written: Written,
        guess: &Included,
    ) -> Option<FileId> {
        let Preprocessor { resolver, context } = *self;
        if context.build.flags.is_some() {
            return context.locator(resolver).find(includer, written);
        }

        let is_unserved = match guess {
            Included::Outside | Included::Unbuilt => true,
            Included::ByArchitecture(ports) => ports.own.is_empty(),
            _ => false,
        };
        let generated = || {
            let folders = context.build.generated_folders(resolver.conventions());
            let beside = (written.form == IncludeForm::Quoted && !folders.is_empty())
                .then(|| folder_of(includer));
            let mut folders = beside
                .into_iter()
                .chain(folders.iter().map(String::as_bytes));
            folders
                .find_map(|folder| file_in(resolver, folder, written.name))
                .filter(|file| !is_outside(file.path()))
        };

        let may_be_the_systems =
            context.sees_system && matches!(guess, Included::Outside | Included::Namesake(_));
        let of_system = || {
            // With no flags, a checkout's own includes lead no further than the system's folders.
            let locator = context.locator(resolver);
            let stays_inside = !is_outside(written.name) && !written.name.contains_str("..");
            let found = if resolver.is_system_path(includer) {
                locator.find(includer, written)
            } else {
                stays_inside.then(|| {
                    locator.find(
                        includer,
                        Written {
                            form: IncludeForm::Angled,
                            ..written
                        },
                    )
                })?
            };
            found.filter(|&file| resolver.is_system_file(file))
        };
        is_unserved
            .then(generated)
            .flatten()
            .or_else(|| may_be_the_systems.then(of_system)?)
    }

    /// Of files that an `#include` may equally mean, the one that is preferred, nearest to the
    /// asking file, or for its system, if one is.
    pub fn likeliest(&self, rows: &[RowId]) -> Option<RowId> {
        let merit = |row: &RowId| {
            let path = self.resolver.path(*row);
            let shared_folders = nearness(&self.context.origin.path, path) / 2;
            (
                Build::prefers(self.resolver, path),
                shared_folders,
                self.context.build.liking(self.resolver, path),
            )
        };

        let best = rows.iter().map(merit).max()?;
        let mut winners = rows.iter().filter(|row| merit(row) == best);
        winners.next().copied().filter(|_| winners.next().is_none())
    }

    /// The files that an `#include` may mean in this build, the likeliest first, and whether that
    /// one is read.
    pub fn meant_by(&self, includer: &[u8], written: Written) -> (Vec<RowId>, Truth) {
        let included = includes::included(self.resolver, includer, written);
        let build = &self.context.build;
        let on_disk = self.on_disk(includer, written, &included);
        if let Some(row) = on_disk.and_then(|file| row_for(self.resolver, file)) {
            let is_sure = build
                .flags
                .as_ref()
                .map_or(included.files().is_empty(), |flags| {
                    !flags.has_disputed_folders
                });
            let others = included
                .files()
                .into_iter()
                .filter(|&other| !is_sure && other != row);
            let is_read = if is_sure { Truth::On } else { Truth::LikelyOn };
            return ([row].into_iter().chain(others).collect(), is_read);
        }

        let likeliest = match &included {
            Included::Outside | Included::Unbuilt => None,
            Included::One(row) => Some((*row, Truth::On)),
            Included::Namesake(row) => Some((*row, Truth::LikelyOff)),
            Included::Bundled(row) => Some((*row, Truth::LikelyOn)),
            Included::Several(rows) => self.likeliest(rows).map(|row| (row, Truth::LikelyOn)),
            Included::ByArchitecture(ports) => {
                let mut own = ports
                    .own
                    .iter()
                    .map(|&(own, row)| (row, build.reads_architecture(own)));
                let generic = ports.generic.map(|row| (row, build.reads_generic()));
                own.find(|(_, is_read)| is_read.is_likely()).or(generic)
            }
        };

        let mut rows = included.files();
        let first = likeliest.map(|(row, _)| row);
        rows.sort_by_cached_key(|&row| (Some(row) != first, self.resolver.rank(row, includer)));
        (
            rows,
            likeliest.map_or(Truth::LikelyOff, |(_, is_read)| is_read),
        )
    }
}
