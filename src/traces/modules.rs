//! Which files a module of the kernel is built from. Drivers are copied from each other, so many
//! have functions of one name.

use std::borrow::Cow;

use bstr::ByteSlice;

use crate::checkout::{file_name, folders_above, joined};
use crate::resolve::Resolver;
use crate::source::Source;

const MAKEFILES: [&str; 2] = ["Kbuild", "Makefile"];

/// How many folders above a file the module's makefile may stand.
const MOST_FOLDERS: usize = 5;

/// Whether the file has the module's name, or a makefile above it builds `NAME.o`. A header can be
/// a part of any. The kernel prints a `-` in a name as `_`.
pub fn is_in_module(resolver: &Resolver, source: &Source, module: &str) -> bool {
    let is_named = |file: &[u8], ending: &str| {
        file.replace("-", "_") == format!("{module}{ending}").as_bytes()
    };
    let builds_it = |makefile: Cow<[u8]>| {
        resolver.read(&makefile).is_ok_and(|makefile| {
            let mut words = makefile
                .text
                .fields_with(|sign| sign.is_whitespace() || sign == '=');
            words.any(|word| is_named(word, ".o"))
        })
    };

    let folders = folders_above(&source.path);
    let mut makefiles = folders
        .take(MOST_FOLDERS)
        .flat_map(|folder| MAKEFILES.map(|name| joined(folder, name.as_bytes())));
    source.language.is_header()
        || is_named(file_name(&source.path), ".c")
        || makefiles.any(builds_it)
}
