//! Tells the frames of the system and of a language's runtime from those that may be the checkout's.

use super::frame::{Frame, Function};
use crate::checkout::file_name;
use crate::resolve::{LINKERS, Resolver};

/// Where a system keeps its libraries, among which the checkout's own may be installed.
const LIBRARY_FOLDERS: [&str; 3] = ["/usr/lib", "/lib", "/System/"];

pub fn is_of_system(resolver: &Resolver, frame: &Frame) -> bool {
    is_in_library(resolver, frame) || frame.function.as_ref().is_some_and(is_of_runtime)
}

/// `libc.so.6` and `libc-2.31.so` are `libc`, and `libcurl.so` is not.
pub fn is_in_library(resolver: &Resolver, frame: &Frame) -> bool {
    let name = frame
        .module
        .as_deref()
        .map(|module| file_name(module.as_bytes()))
        .unwrap_or_default();
    let is_named = |library: &&String| {
        matches!(
            name.strip_prefix(library.as_bytes()),
            Some([] | [b'.' | b'-' | b'_', ..])
        )
    };

    let checkout = resolver.corpus.checkout.name();
    LINKERS
        .libraries
        .iter()
        .find(is_named)
        .is_some_and(|library| !checkout.ends_with(library))
}

pub fn is_of_runtime(function: &Function) -> bool {
    let first = function.qualified.split("::").next().unwrap_or_default();
    LINKERS.runtimes.iter().any(|runtime| runtime == first)
}

/// Whether a frame is in an installed library whose name is not like the checkout's.
pub fn may_be_foreign(resolver: &Resolver, frame: &Frame) -> bool {
    let checkout = resolver.corpus.checkout.name().to_lowercase();
    let project = checkout.split(['-', '_', '.']).next().unwrap_or_default();

    frame.module.as_ref().is_some_and(|module| {
        let name = module.rsplit('/').next().unwrap_or_default().to_lowercase();
        LIBRARY_FOLDERS
            .iter()
            .any(|folder| module.starts_with(folder))
            && !name.contains(project)
    })
}
