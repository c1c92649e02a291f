//! Between the paths that users type and see, which are relative to the current folder, and the
//! checkout's own. It reads no file.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail, ensure};
use bstr::{BString, ByteSlice};

use crate::engine::{Place, Target, place_of_frame};
use crate::platform;

#[derive(Clone)]
pub struct Paths {
    root: PathBuf,
    here: PathBuf,
}

impl Paths {
    pub fn new(root: &Path, here: &Path) -> Paths {
        Paths {
            root: root.to_owned(),
            here: here.to_owned(),
        }
    }

    /// A path of the checkout as it is from here: from `lib`, `src/a.c` is `../src/a.c`.
    pub fn shown(&self, path: &[u8]) -> BString {
        if self.here == self.root {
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

    /// The checkout's path for one that was typed. It must exist.
    pub fn in_checkout(&self, typed: &[u8]) -> Result<BString> {
        let typed = typed.as_bstr();
        let absolute = match self.here.join(platform::path_of(typed)).canonicalize() {
            Ok(absolute) => absolute,
            Err(error) if error.kind() == ErrorKind::NotFound => bail!("there is no file {typed}"),
            Err(error) => bail!("cannot open {typed}: {error}"),
        };

        let Ok(inside) = absolute.strip_prefix(&self.root) else {
            bail!("{typed} is outside {}", self.root.display());
        };
        Ok(platform::bytes_of(inside).to_owned())
    }

    /// `--prefer` takes a folder from here, from the root, or just its name.
    pub fn folder_in_checkout(&self, typed: &str) -> String {
        match self.in_checkout(typed.as_bytes()) {
            Ok(path) => path.to_string(),
            Err(_) => typed.to_owned(),
        }
    }

    /// Reads `path:line:column` as a place, and anything else as a name.
    pub fn target(&self, typed: &OsStr) -> Result<Target> {
        let typed = platform::bytes_of(typed);
        ensure!(!typed.trim_ascii().is_empty(), "the target is empty");

        // `poll+0x1c/0x90 net/a.c:7`, from a stack trace, stands for its function and is no place.
        let is_frame = place_of_frame(&typed.to_str_lossy()).is_some();
        let Some(place) = Place::parse(typed).filter(|_| !is_frame) else {
            return Ok(Target::Name(typed.to_string()));
        };

        ensure!(
            !typed.ends_with(b":0"),
            "lines and columns start at 1, unlike in {typed}"
        );
        let path = self.in_checkout(&place.path)?;
        Ok(Target::Place(Place { path, ..place }))
    }
}
