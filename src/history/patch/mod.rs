//! Applies a patch in memory, to find the two trees that it lies between.

mod applying;
mod paths;

use std::borrow::Cow;
use std::sync::LazyLock;

use anyhow::{Result, anyhow, ensure};
use applying::apply;
use bstr::ByteSlice;
use diffy::patch_set::{FilePatch, ParseOptions, PatchSet};
use regex::bytes::Regex;

use super::{Change, Making, Revision, Vantage};
use crate::checkout::{Checkout, text_from};
use crate::lang::diff::Side;

static FIRST_FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m-u)^(diff --git |--- .*\r?\n\+\+\+ )").expect("the pattern is valid")
});

/// The first line of each patch in a mailbox.
static NEXT_MAIL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m-u)^From [0-9a-f]{40,} ").expect("the pattern is valid"));

pub fn looks_like_patch(text: &[u8]) -> bool {
    FIRST_FILE.is_match(&undressed(text))
}

/// A patch that the tree already has, as one from `git diff`, is taken back to find what came
/// before it. One that fits in neither way may name the commit that it was made of.
pub fn change(checkout: &Checkout, text: &[u8], within: &Revision) -> Result<Change> {
    let text = as_clean(text)?;
    ensure!(
        FIRST_FILE.is_match(&text),
        "this is no patch: it has no `diff --git` line, and no `---` and `+++` lines"
    );
    let files = parse(&text)?;
    let apply = |beneath: &Revision, side| apply(checkout, beneath, side, &files);

    let vantage = match (apply(within, Side::After), apply(within, Side::Before)) {
        // Lines at the end of a file can be added twice. Finding them there is the better evidence.
        (Ok(forward), Ok(_)) if !mostly_adds(&files) => Vantage::between(within.clone(), forward),
        (_, Ok(backward)) => Vantage::between(backward, within.clone()),
        (Ok(forward), Err(_)) => Vantage::between(within.clone(), forward),
        (Err(why), Err(_)) => {
            let on_parent = |parent: Revision| {
                Some(Vantage::between(
                    parent.clone(),
                    apply(&parent, Side::After).ok()?,
                ))
            };
            parent_named(checkout, &text)
                .and_then(on_parent)
                .ok_or(why)?
        }
    };

    Ok(Change {
        vantage,
        title: "Patch".to_owned(),
        making: Making::Patch(messages_in(&text)),
    })
}

/// What stands before the first file of each patch in a series.
fn messages_in(text: &[u8]) -> Vec<String> {
    let later = NEXT_MAIL
        .find_iter(text)
        .map(|mail| mail.start())
        .filter(|&start| start > 0);
    let message = |start: usize| {
        let end = FIRST_FILE.find_at(text, start)?.start();
        Some(text[start..end].trim().to_str_lossy().into_owned())
    };
    [0].into_iter().chain(later).filter_map(message).collect()
}

/// A patch that was printed in colour, or quoted in a mail, as it was before.
fn undressed(text: &[u8]) -> Cow<'_, [u8]> {
    static DRESS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m-u)\x1b\[[0-9;]*m|^> ?").expect("the pattern is valid"));

    if FIRST_FILE.is_match(text) {
        text.into()
    } else {
        DRESS.replace_all(text, b"")
    }
}

/// Line ends and byte order marks do not count, in a patch or in the files.
fn as_clean(text: &[u8]) -> Result<Vec<u8>> {
    let text = text_from(text, text.len() as u64)
        .map_err(|skip| anyhow!("this is no patch: {}", skip.reason()))?;
    let mut text = undressed(&text)
        .replace("\r\n", "\n")
        .replace("\u{feff}", "");
    if !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    Ok(text)
}

fn parse(text: &[u8]) -> Result<Vec<FilePatch<'_, [u8]>>> {
    let is_of_git = text.lines().any(|line| line.starts_with(b"diff --git "));
    let options = if is_of_git {
        ParseOptions::gitdiff()
    } else {
        ParseOptions::unidiff()
    };

    let files: Result<Vec<_>, _> = PatchSet::parse_bytes(text, options).collect();
    files.map_err(|error| anyhow!("cannot read the patch: {error}"))
}

fn mostly_adds(files: &[FilePatch<[u8]>]) -> bool {
    let hunks = files
        .iter()
        .filter_map(|file| file.patch().as_text())
        .flat_map(diffy::Patch::hunks);
    let growth = hunks.map(|hunk| hunk.new_range().len() as i64 - hunk.old_range().len() as i64);
    growth.sum::<i64>() > 0
}

/// The parent of the commit in the first line of `git show` or `git format-patch`.
fn parent_named(checkout: &Checkout, text: &[u8]) -> Option<Revision> {
    let rest = text
        .strip_prefix(b"From ")
        .or(text.strip_prefix(b"commit "))?;
    let id = rest.fields().next()?.to_str().ok()?;
    Revision::named(checkout, &format!("{id}^")).ok()
}
