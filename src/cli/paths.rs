//! Between the paths that users type and see, which are relative to the current folder, and the checkout's own.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use bstr::{BString, ByteSlice};

use crate::engine::{Place, Target};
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

    pub fn shown(&self, path: &[u8]) -> BString {
        if self.here == self.root {
            return path.into();
        }
        let absolute = self.root.join(platform::path_of(path));
        let shared = absolute
            .components()
            .zip(self.here.components())
            .take_while(|(a, b)| a == b)
            .count();
        let up = self
            .here
            .components()
            .skip(shared)
            .map(|_| Component::ParentDir);
        platform::bytes_of(
            &up.chain(absolute.components().skip(shared))
                .collect::<PathBuf>(),
        )
        .to_owned()
    }

    pub fn in_checkout(&self, typed: &[u8]) -> Result<BString> {
        let absolute = self
            .here
            .join(platform::path_of(typed))
            .canonicalize()
            .map_err(|error| match error.kind() {
                std::io::ErrorKind::NotFound => anyhow!("there is no file {}", typed.as_bstr()),
                _ => anyhow!("cannot open {}: {error}", typed.as_bstr()),
            })?;
        let inside = absolute
            .strip_prefix(&self.root)
            .map_err(|_| anyhow!("{} is outside {}", typed.as_bstr(), self.root.display()))?;
        Ok(platform::bytes_of(inside).to_owned())
    }

    /// `--prefer` takes a folder from here, from the root, or just its name.
    pub fn folder_in_checkout(&self, typed: &str) -> String {
        self.in_checkout(typed.as_bytes())
            .map_or_else(|_| typed.to_owned(), |path| path.to_string())
    }

    pub fn target(&self, typed: &OsStr) -> Result<Target> {
        let typed = platform::bytes_of(typed);
        ensure!(!typed.trim_ascii().is_empty(), "the target is empty");
        Ok(
            match Place::parse(typed)
                .filter(|_| crate::engine::place_of_frame(&typed.to_str_lossy()).is_none())
            {
                Some(place) => {
                    ensure!(
                        !typed.ends_with(b":0"),
                        "lines and columns start at 1, unlike in {typed}"
                    );
                    Target::Place(Place {
                        path: self.in_checkout(&place.path)?,
                        ..place
                    })
                }
                None => Target::Name(typed.to_string()),
            },
        )
    }
}
