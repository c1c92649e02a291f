//! Tells other programs' indexes from source. Each has a line for every definition, and would turn
//! up in every search.

use bstr::ByteSlice;

/// How much of a file's start is enough to tell.
const TELLING: usize = 1024;

pub fn is_tags_file(name: &[u8], text: &[u8]) -> bool {
    let start = &text[..text.len().min(TELLING)];
    is_of_ctags(name, start) || is_of_etags(start) || is_of_cscope(name, start)
}

/// It starts with `!_TAG_FILE_FORMAT`. One that has no such header goes by its name, and by a first
/// line of a name, a file and a line's number or pattern, with tabs between.
fn is_of_ctags(name: &[u8], start: &[u8]) -> bool {
    let is_tag = |line: &[u8]| {
        let place = line.split_str("\t").nth(2).unwrap_or_default();
        matches!(place, [b'/' | b'?' | b'1'..=b'9', ..])
    };
    let has_usual_name = name == b"tags" || name.ends_with(b".tags");
    start.starts_with(b"!_TAG_") || has_usual_name && start.lines().next().is_some_and(is_tag)
}

/// Each file's part starts with a form feed on a line of its own, and then `path,size`.
fn is_of_etags(start: &[u8]) -> bool {
    if !start.starts_with(b"\x0c") {
        return false;
    }
    let heading = start.lines().nth(1).unwrap_or_default();
    let (_, size) = heading.rsplit_once_str(",").unwrap_or_default();
    size == b"include" || !size.is_empty() && size.iter().all(u8::is_ascii_digit)
}

fn is_of_cscope(name: &[u8], start: &[u8]) -> bool {
    name.ends_with(b".out") && start.starts_with(b"cscope ")
}
