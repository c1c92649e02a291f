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
            .map(<[u8]>::trim_ascii)
            .collect();

        let first = (0..lines.len()).find(|&index| starts_prose(&lines[index..]));
        let paragraph = lines[first.unwrap_or(lines.len())..]
            .iter()
            .take_while(|line| !line.is_empty());
        let kept: Vec<u8> = paragraph
            .flat_map(|line| line.iter().chain(b" "))
            .take(LONGEST_SUMMARY)
            .copied()
            .collect();

        Some(Readme {
            path: path.clone(),
            summary: condensed(&kept).replace("**", ""),
            line: first.unwrap_or(0) as u32 + 1,
        })
    }
}

/// Neither a badge, a tag, a list, a licence nor a title, which a rule may underline.
fn starts_prose(lines: &[&[u8]]) -> bool {
    let line = lines[0].strip_prefix(b"**").unwrap_or(lines[0]);
    let is_underlined = lines
        .get(1)
        .is_some_and(|next| next.len() > 2 && next.iter().all(u8::is_ascii_punctuation));
    let is_licence = line.starts_with(b"Copyright") || line.starts_with(b"SPDX");

    let starts_with_word = line.chars().next().is_some_and(char::is_alphabetic);
    let words = lines
        .iter()
        .take_while(|line| !line.is_empty())
        .flat_map(|line| line.fields());
    starts_with_word
        && words.take(FEWEST_WORDS).count() == FEWEST_WORDS
        && !is_underlined
        && !is_licence
}
