//! Between the paths that users type and see, which are relative to the current folder, and the
//! checkout's own. It reads no file.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail, ensure};
use bstr::{BString, ByteSlice};

use crate::engine::{
    Lying, PastedPlace, Place, Revision, Target, Workspace, is_outside, is_source_name, places_in,
};
use crate::platform;

#[derive(Clone)]
pub struct Paths {
    root: PathBuf,
    here: PathBuf,
    workspace: Workspace,
    /// A path need not be on the disk, as in a revision.
    is_of_past: bool,
}

impl Paths {
    pub fn new(workspace: &Workspace, here: &Path, revision: &Revision) -> Paths {
        Paths {
            is_of_past: !revision.is_working(),
            root: workspace.root().to_owned(),
            workspace: workspace.clone(),
            here: here.to_owned(),
        }
    }

    /// A path of the checkout as it is from here: from `lib`, `src/a.c` is `../src/a.c`.
    pub fn shown(&self, path: &[u8]) -> BString {
        if self.here == self.root || is_outside(path) {
            return path.into();
        }

        let absolute = self.root.join(platform::path_of(path));
        let pairs = absolute.components().zip(self.here.components());
        let shared = pairs.take_while(|(a, b)| a == b).count();

        let up = self
            .here
            .components()
            .skip(shared)
            .map(|_| Component::ParentDir);
        let down = absolute.components().skip(shared);
        let relative: PathBuf = up.chain(down).collect();
        platform::bytes_of(&relative).to_owned()
    }

    pub fn on_disk(&self, typed: &OsStr) -> PathBuf {
        self.here.join(typed)
    }

    /// The checkout's path for one that was typed, by its text alone.
    fn as_written(&self, typed: &[u8]) -> Option<BString> {
        let absolute = platform::tidied(&self.here.join(platform::path_of(typed)));
        Some(platform::bytes_of(absolute.strip_prefix(&self.root).ok()?).to_owned())
    }

    /// The checkout's path for one that was typed. On the disk, it must exist.
    pub fn in_checkout(&self, typed: &[u8]) -> Result<BString> {
        if let Some(path) = self.is_of_past.then(|| self.as_written(typed)).flatten() {
            return Ok(path);
        }

        let typed = typed.as_bstr();
        let written = self.here.join(platform::path_of(typed));
        let real = match written.canonicalize() {
            Ok(real) => real,
            Err(error) if error.kind() == ErrorKind::NotFound => bail!("there is no file {typed}"),
            Err(error) => bail!("cannot open {typed}: {error}"),
        };

        match self.workspace.where_lies(&written, &real) {
            Lying::Inside(path) => Ok(path),
            Lying::BehindLink => bail!("{typed} lies behind a symbolic link; try --follow"),
            Lying::Outside if self.workspace.may_lead_to(&real) => {
                Ok(platform::bytes_of(&real).to_owned())
            }
            Lying::Outside => bail!("{typed} is outside {}", self.root.display()),
        }
    }

    /// `--prefer` takes a folder from here, from the root, or just its name.
    pub fn folder_in_checkout(&self, typed: &str) -> String {
        match self.in_checkout(typed.as_bytes()) {
            Ok(path) if self.here.join(typed).exists() => path.to_string(),
            _ => typed.to_owned(),
        }
    }

    /// Reads a place in any form that people paste, and anything else as a name.
    pub fn target(&self, typed: &OsStr) -> Result<Target> {
        let typed = platform::bytes_of(typed);
        ensure!(!typed.trim().is_empty(), "the target is empty");

        // `poll+0x1c/0x90 net/a.c:7`, from a stack trace, stands for its function and is no place.

        let Some(pasted) =
            likeliest_place(typed, &self.here, &self.root).filter(|pasted| !pasted.follows_frame)
        else {
            return Ok(Target::Name(typed.to_string()));
        };

        ensure!(
            !pasted.has_zero,
            "lines and columns start at 1, unlike in {typed}"
        );
        let path = self.in_checkout(&pasted.place.path)?;
        Ok(Target::Place(Place {
            path,
            ..pasted.place
        }))
    }
}

/// The first reading of a text that names a file. Else one whose file is missing, if it is surely
/// meant as a place: `gone.c(2)` is, and `helper(2)` is not.
pub fn likeliest_place(typed: &[u8], here: &Path, root: &Path) -> Option<PastedPlace> {
    let mut readings = places_in(typed);
    for pasted in readings.iter_mut().filter(|pasted| pasted.is_from_root) {
        let absolute = root.join(platform::path_of(&pasted.place.path));
        pasted.place.path = platform::bytes_of(&absolute).to_owned();
    }

    let names_file =
        |pasted: &PastedPlace| here.join(platform::path_of(&pasted.place.path)).is_file();
    if let Some(found) = readings.iter().position(names_file) {
        return Some(readings.swap_remove(found));
    }

    readings.into_iter().find(|pasted| {
        let is_meant = !pasted.is_like_call || is_source_name(&pasted.place.path.to_str_lossy());
        is_meant && pasted.is_one_word()
    })
}
