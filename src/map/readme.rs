//! A folder's README, and the first thing that it says.

use bstr::{BString, ByteSlice};

use super::Surveyor;
use super::folders::{Folders, prefix_of};
use crate::lang::words::condensed;

/// How many lines are looked through for a sentence, and the most bytes that are kept of it.
const FURTHEST_LINE: usize = 200;
const LONGEST_SUMMARY: usize = 300;
/// A title has fewer words than this.
const FEWEST_WORDS: usize = 5;

/// The words of a later title under which a README may still say what its folder is.
const INTRODUCTIONS: [&str; 4] = ["about", "introduction", "overview", "what is"];

#[derive(Clone)]
pub struct Readme {
    pub path: BString,
    /// Its first paragraph of prose, and the line that this starts on.
    pub summary: String,
    pub line: u32,
}

impl Folders {
    /// `README.md` before `README.de.md`.
    pub fn readme(&self, folder: &[u8]) -> Option<&BString> {
        let prefix = prefix_of(folder);
        let spelled = |name: &'static str| {
            let start = [&prefix, name.as_bytes()].concat();
            let rest = &self.files[self.files.partition_point(|file| file.path < start)..];
            rest.iter()
                .map(|file| &file.path)
                .take_while(move |path| path.starts_with(&start))
        };

        let all = ["README", "Readme", "ReadMe", "readme"]
            .into_iter()
            .flat_map(spelled);
        let is_text = |path: &&BString| {
            let name = &path[prefix.len()..];
            !name.contains(&b'/') && matches!(name.get("readme".len()), None | Some(b'.'))
        };
        all.filter(is_text).min_by_key(|path| path.len())
    }
}

impl Surveyor<'_> {
    pub(super) fn readme(&self, folder: &[u8]) -> Option<Readme> {
        let path = self.folders.readme(folder)?;
        let source = self.resolver.read(path).ok()?;
        let lines: Vec<&[u8]> = source
            .text
            .lines()
            .take(FURTHEST_LINE)
            .map(<[u8]>::trim_ascii_end)
            .collect();

        let first = first_prose(&lines);
        let words = paragraph(&lines[first.unwrap_or(lines.len())..])
            .flat_map(|line| line.iter().chain(b" "));
        let kept: Vec<u8> = words.take(LONGEST_SUMMARY).copied().collect();

        Some(Readme {
            path: path.clone(),
            summary: condensed(&kept).replace("**", ""),
            line: first.unwrap_or(0) as u32 + 1,
        })
    }
}

/// Where the first paragraph of prose starts. What stands under a later title, such as `Building`, does not
/// say what a folder is.
fn first_prose(lines: &[&[u8]]) -> Option<usize> {
    let mut titles = 0;
    let mut is_in_code = false;
    let mut may_start = true;

    for (index, line) in lines.iter().enumerate() {
        let is_fence = line.starts_with(b"```");
        let is_title = !is_in_code
            && !line.is_empty()
            && (line.starts_with(b"#") || lines.get(index + 1).is_some_and(|next| is_rule(next)));
        is_in_code ^= is_fence;

        if is_title {
            titles += 1;
            let title = line.to_ascii_lowercase();
            if titles > 1 && !INTRODUCTIONS.iter().any(|word| title.contains_str(word)) {
                return None;
            }
        } else if may_start && !is_in_code && !is_fence && is_prose(&lines[index..]) {
            return Some(index);
        }
        may_start = line.is_empty() || is_title || is_rule(line);
    }
    None
}

/// `=====`, which underlines a title.
fn is_rule(line: &[u8]) -> bool {
    line.len() > 2 && b"=-~*".contains(&line[0]) && line.iter().all(|&byte| byte == line[0])
}

fn paragraph<'l>(lines: &'l [&'l [u8]]) -> impl Iterator<Item = &'l [u8]> {
    lines
        .iter()
        .copied()
        .take_while(|line| !line.is_empty() && !line.starts_with(b"```"))
}

/// Neither a badge, a tag, a list, a licence nor indented code.
fn is_prose(lines: &[&[u8]]) -> bool {
    let line = lines[0]
        .strip_prefix(b"**")
        .or(lines[0].strip_prefix(b"`"))
        .unwrap_or(lines[0]);
    let is_licence = line.starts_with(b"Copyright") || line.starts_with(b"SPDX");
    let starts_with_word = line.chars().next().is_some_and(char::is_alphabetic);

    let words = paragraph(lines)
        .flat_map(ByteSlice::fields)
        .take(FEWEST_WORDS)
        .count();
    starts_with_word && words == FEWEST_WORDS && !is_licence
}
