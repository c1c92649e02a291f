//! Between `file:` URIs and paths. Clients differ in what they escape, so any spelling is read.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use crate::platform;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// A file that a client names.
#[derive(Clone)]
pub struct NamedFile {
    /// As the client spells it.
    pub written: PathBuf,
    /// With no links in it. The file need not exist.
    pub real: PathBuf,
}

/// `None` for another scheme, and for a file of another machine.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let (scheme, rest) = uri.split_once(':')?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", rest),
    };

    let is_local = host.is_empty() || host.eq_ignore_ascii_case("localhost");
    let bytes: Vec<u8> = percent_decode_str(path).collect();
    let is_file = scheme.eq_ignore_ascii_case("file") && is_local && bytes.starts_with(b"/");
    is_file.then(|| platform::tidied(platform::path_of(&bytes)))
}

pub fn uri_of(path: &Path) -> Uri {
    Uri(format!(
        "file://{}",
        percent_encode(platform::bytes_of(path), ESCAPED)
    ))
}

impl NamedFile {
    pub fn at(uri: &Uri) -> Option<NamedFile> {
        let written = path_of(&uri.0)?;

        // A file that has never been saved is in a folder that exists, or under one.
        let real = written.ancestors().find_map(|above| {
            let rest = written.strip_prefix(above).ok()?;
            Some(above.canonicalize().ok()?.iter().chain(rest).collect())
        })?;
        Some(NamedFile { written, real })
    }
}
