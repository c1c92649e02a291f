//! Finds the string literals that can have printed a line of a log.
//!
//! A literal is cut at its holes (`%s`, `%0`, `{}`) into fixed pieces. It can have printed the line if its pieces stand
//! in the line in order, and the more of the line they explain, the likelier it did.

use std::cmp::Reverse;

use bstr::ByteSlice;
use hashbrown::HashMap;

use super::query::Query;
use super::{Cancel, Corpus, FileHits, Hit, parallel};
use crate::index::RowId;
use crate::lang::words::ascii_words;
use crate::lang::{Region, Span};
use crate::source::Source;

const MOST_FILES: usize = 400;
const MOST_ANSWERS: usize = 20;
/// A literal that explains fewer of the line's characters than this proves nothing.
const LEAST_EXPLAINED: usize = 6;

/// One hit to a group, best first. The query's other terms filter files.
pub fn search(corpus: &Corpus, message: &str, query: &Query, cancel: &Cancel) -> Vec<FileHits> {
    let message = crate::lang::words::condensed(message.as_bytes());
    let read = |(): &mut (), files: &[RowId]| {
        let sources = files
            .iter()
            .filter_map(|&file| corpus.glance(corpus.snapshot.file(file)));
        sources
            .flat_map(|source| printers(&source, &message))
            .collect::<Vec<_>>()
    };
    let mut found = Vec::new();
    parallel::in_order(
        &candidates(corpus, &message, query),
        cancel,
        || (),
        read,
        |more, _| found.extend(more),
    );
    found.sort_by_cached_key(|(explained, file): &(usize, FileHits)| {
        (
            Reverse(*explained as i32 - 3 * file.provenance.distance()),
            file.path.clone(),
        )
    });
    let best = found
        .iter()
        .map(|&(explained, _)| explained)
        .max()
        .unwrap_or(0);
    found
        .into_iter()
        .filter(|&(explained, _)| 3 * explained >= best)
        .take(MOST_ANSWERS)
        .map(|(_, file)| file)
        .collect()
}

/// The files whose literals share the most with the message, a rare word counting for more than a common one.
fn candidates(corpus: &Corpus, message: &str, query: &Query) -> Vec<RowId> {
    let mut words: Vec<&[u8]> = ascii_words(message.as_bytes()).collect();
    words.sort_unstable();
    words.dedup();
    let mut weights: HashMap<RowId, u32> = HashMap::new();
    for files in words
        .into_iter()
        .filter_map(|word| corpus.snapshot.files_quoting(word))
    {
        let weight = 20u32.saturating_sub(files.len().max(1).ilog2());
        files
            .into_iter()
            .for_each(|file| *weights.entry(file).or_default() += weight);
    }
    let mut files: Vec<_> = weights
        .into_iter()
        .map(|(id, weight)| (Reverse(weight), corpus.snapshot.file(id)))
        .collect();
    if files.is_empty() {
        files.extend(corpus.snapshot.files().map(|file| (Reverse(0), file)));
    }
    files.retain(|(_, file)| {
        !file.language().is_plain()
            && query.allows(|term| term.of_file(file.path(), file.language()))
    });
    files.sort_by_cached_key(|&(weight, file)| (weight, file.provenance().distance(), file.path()));
    files
        .into_iter()
        .take(MOST_FILES)
        .map(|(_, file)| file.id)
        .collect()
}

/// Each run of literals that fits the message, with how many of its characters they explain.
fn printers(source: &Source, message: &str) -> Vec<(usize, FileHits)> {
    let literals: Vec<Region> = source
        .regions()
        .iter()
        .filter(|region| !region.is_comment)
        .copied()
        .collect();
    // The compiler joins `"a" "b"` and `"a" PRIu64 "b"`, and a stream or a sum prints `"a" << x << "b"` as one.
    let is_joined = |a: &Region, b: &Region| {
        let between = Span {
            start: a.span.end,
            end: b.span.start,
        }
        .of(&source.text);
        let code = between.trim_ascii();
        let is_chain = ["<<", "+"]
            .iter()
            .any(|sign| code.starts_with(sign.as_bytes()) && code.ends_with(sign.as_bytes()));
        between.len() < 200
            && (code
                .iter()
                .all(|&byte| byte.is_ascii_alphanumeric() || b"_\\ \t\r\n".contains(&byte))
                || is_chain && !code.contains(&b';'))
    };
    let mut found = Vec::new();
    for run in literals
        .chunk_by(is_joined)
        .flat_map(|run| printed_lines(source, run))
    {
        if let Some(explained) = explained(&run.pieces, message)
            .filter(|&explained| explained >= LEAST_EXPLAINED.min(message.len()))
        {
            let mut hit = Hit::bare(source, source.line_of(run.at.start), run.at, None);
            hit.meaning = Some(source.surroundings(run.at.start).into());
            found.push((explained, FileHits::new(source, vec![hit])));
        }
    }
    found
}

/// One line of what a run of literals prints.
struct Printed {
    /// The literal in which the run starts.
    at: Span,
    pieces: Vec<Vec<u8>>,
}

fn printed_lines(source: &Source, run: &[Region]) -> Vec<Printed> {
    let start = || Printed {
        at: run[0].span,
        pieces: vec![Vec::new()],
    };
    let (mut lines, mut line, mut previous_end) = (Vec::new(), start(), run[0].span.start);
    for literal in run {
        let between = Span {
            start: previous_end,
            end: literal.span.start,
        }
        .of(&source.text);
        line.pieces.extend(
            between
                .iter()
                .any(|&byte| byte.is_ascii_graphic() && byte != b'\\')
                .then(Vec::new),
        );
        previous_end = literal.span.end;
        let mut rest = unquoted(literal.span.of(&source.text));
        while let Some((&byte, after)) = rest.split_first() {
            let (length, printed) = match (byte, after.first()) {
                (b'\\', Some(b'n')) => (2, Some(b'\n')),
                (b'\\', Some(b't' | b'r')) => (2, Some(b' ')),
                (b'\\', Some(b'\n')) => (2, None),
                (b'\\', Some(&escaped)) | (b'%', Some(&escaped @ b'%')) => (2, Some(escaped)),
                _ => hole_length(rest).map_or((1, Some(byte)), |length| (length, None)),
            };
            rest = &rest[length.min(rest.len())..];
            match (printed, line.pieces.last_mut()) {
                (Some(b'\n'), _) => lines.push(std::mem::replace(&mut line, start())),
                (Some(byte), Some(piece)) if byte.is_ascii_whitespace() => {
                    piece.extend((!piece.ends_with(b" ")).then_some(b' '))
                }
                (Some(byte), Some(piece)) => piece.push(byte),
                _ if byte == b'\\' => {}
                _ => line.pieces.push(Vec::new()),
            }
        }
    }
    lines.push(line);
    lines
}

fn unquoted(literal: &[u8]) -> &[u8] {
    let is_quote = |byte: &u8| b"\"'`".contains(byte);
    let start = literal
        .iter()
        .take(4)
        .position(is_quote)
        .map_or(0, |quote| quote + 1);
    let inside = &literal[start..];
    inside
        .split_last()
        .filter(|(last, _)| is_quote(last))
        .map_or(inside, |(_, rest)| rest)
}

/// The length of the hole that the text starts with: `%-8.3lu`, `%pS`, `%0`, `%select{a|b}1`, `%(name)s` or `{name:x}`.
fn hole_length(text: &[u8]) -> Option<usize> {
    let run = |from: usize, test: &dyn Fn(&u8) -> bool| {
        from + text.iter().skip(from).take_while(|byte| test(byte)).count()
    };
    if text[0] == b'{' {
        let close = run(1, &|byte| byte.is_ascii_graphic() && !b"{}".contains(byte));
        return (text.get(close) == Some(&b'}')).then_some(close + 1);
    }
    let after_word = run(1, &u8::is_ascii_lowercase);
    match (text[0], text.get(after_word)) {
        (b'%', Some(b'{')) => {
            let mut depth = 0;
            let close = text.iter().position(|&byte| {
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                byte == b'}' && depth == 0
            })?;
            Some(run(close + 1, &u8::is_ascii_digit))
        }
        (b'%', Some(b'0'..=b'9')) if matches!(&text[1..after_word], b"s" | b"q" | b"ordinal") => {
            Some(after_word + 1)
        }
        (b'%', Some(b'(')) if after_word == 1 => Some(text.find_byte(b')')? + 2),
        (b'%', _) => {
            let after_length = run(
                run(1, &|byte| b"0123456789#-+.*$".contains(byte)),
                &|byte| b"hlzjtL".contains(byte),
            );
            Some(match text.get(after_length) {
                Some(b'p') => run(after_length, &u8::is_ascii_alphanumeric),
                Some(letter) if letter.is_ascii_alphabetic() => after_length + 1,
                _ => after_length,
            })
        }
        _ => None,
    }
}

/// How many of the message's characters the pieces explain, if it has them in order. A message that was cut short
/// still fits, and so does a literal whose start was left out of it.
fn explained(pieces: &[Vec<u8>], message: &str) -> Option<usize> {
    let (mut rest, mut explained) = (message.as_bytes(), 0);
    for piece in pieces
        .iter()
        .map(|piece| piece.trim_ascii())
        .filter(|piece| !piece.is_empty())
    {
        match rest.find(piece) {
            Some(at) => (rest, explained) = (&rest[at + piece.len()..], explained + piece.len()),
            None if explained == 0 && piece.contains_str(message) => {
                return Some(message.len().saturating_sub(1));
            }
            None => {
                let cut = (1..piece.len().min(rest.len() + 1))
                    .rev()
                    .find(|&length| rest.ends_with(&piece[..length]))
                    .unwrap_or(0);
                return (2 * (explained + cut) > message.len()
                    && (cut > 3 || rest.trim_ascii().is_empty()))
                .then_some((explained + cut).saturating_sub(1));
            }
        }
    }
    Some(explained)
}
