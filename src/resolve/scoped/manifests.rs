//! Reads `Cargo.toml`, `go.mod`, `tsconfig.json` and their like, all into one shape. None is run.

use std::sync::Arc;

use bstr::{BString, ByteSlice};
use serde_json::{Value, json};

use super::checker::Checker;
use super::layout::upwards;
use crate::checkout::{folder_of, joined};
use crate::evidence::Gap;
use crate::files::FileId;
use crate::resolve::Memo;

pub struct Manifest {
    pub path: BString,
    /// Null if it is broken.
    pub value: Value,
    trouble: Option<String>,
}

/// By path.
pub type Manifests = Memo<BString, Option<Arc<Manifest>>>;

impl Manifest {
    pub fn folder(&self) -> &[u8] {
        folder_of(&self.path)
    }

    pub fn is_broken(&self) -> bool {
        self.trouble.is_some()
    }

    fn parse(path: &[u8], text: &str) -> Manifest {
        let parsed = if path.ends_with(b".json") {
            let options = jsonc_parser::ParseOptions::default();
            jsonc_parser::parse_to_serde_value(text, &options).map_err(|error| error.to_string())
        } else if path.ends_with(b"go.mod") {
            go_module(text)
        } else {
            toml::from_str(text).map_err(|error| error.message().to_owned())
        };

        Manifest {
            path: path.into(),
            trouble: parsed.as_ref().err().cloned(),
            value: parsed.unwrap_or_default(),
        }
    }
}

/// `module`, and each `require` and `replace` by the path of its module.
fn go_module(text: &str) -> Result<Value, String> {
    let mut value = json!({ "require": {}, "replace": {} });
    let mut block = None;

    for line in text.lines() {
        let code = line.split("//").next().unwrap_or_default();
        let words: Vec<&str> = block
            .into_iter()
            .chain(code.split_whitespace())
            .map(|word| word.trim_matches('"'))
            .collect();

        match words[..] {
            [verb, "("] => block = Some(verb),
            [_, ")"] => block = None,
            ["module", path] => value["module"] = path.into(),
            ["require", path, version] => value["require"][path] = version.into(),
            ["replace", path, .., "=>", folder] => value["replace"][path] = folder.into(),
            _ => {}
        }
    }

    if value["module"].is_null() {
        return Err("it names no module".to_owned());
    }
    Ok(value)
}

impl Checker<'_> {
    /// The manifest at a path, where it is one of many that only may bear on a name.
    pub fn manifest_quietly(&self, path: &[u8]) -> Option<Arc<Manifest>> {
        let read = || {
            let source = self.resolver.corpus.source(path)?;
            Some(Arc::new(Manifest::parse(path, &source.text.to_str_lossy())))
        };
        let indexed = self.lasting().manifests.read(path.as_bstr(), || {
            self.resolver.indexed_row_of(FileId::in_checkout(path))?;
            read()
        });
        if indexed.is_some() || !self.reads_libraries() {
            return indexed;
        }

        // Nothing tells of a change to a library's, so it is kept for one request.
        let on_disk = || self.on_disk(path).and_then(|_| read());
        self.memos().manifests.read(path.as_bstr(), on_disk)
    }

    /// The manifest at a path. One that is broken is there all the same, and leaves a gap.
    pub fn manifest(&self, path: &[u8]) -> Option<Arc<Manifest>> {
        let manifest = self.manifest_quietly(path)?;
        if let Some(cause) = manifest.trouble.clone() {
            self.resolver.note(Gap::BrokenManifest {
                path: manifest.path.to_string(),
                cause,
            });
        }
        Some(manifest)
    }

    /// The manifests of a name in the folders that hold a file, the nearest first.
    pub fn manifests_above(&self, path: &[u8], name: &str) -> impl Iterator<Item = Arc<Manifest>> {
        upwards(folder_of(path))
            .filter_map(move |folder| self.manifest(&joined(folder, name.as_bytes())))
    }
}
