//! A script's comments, strings and here-documents. Quotes and commands nest in one another, as in
//! `"$(basename "$file")"`, and a command is code wherever it stands.

use std::cell::OnceCell;

use hashbrown::HashMap;

use crate::lang::blocks::is_word_byte;
use crate::lang::words::line_end;
use crate::lang::{Region, regions};

/// The signs that end a word.
const SEPARATORS: &[u8] = b" \t\r\n;&|<>()";

/// What a place lies in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    /// `( … )` or `$( … )`
    Commands,
    /// A `)` there ends a pattern, and closes nothing.
    Case,
    Backticks,
    /// Each parenthesis of `$(( … ))`, where `<<` shifts and `#` gives a base.
    Arithmetic,
    DoubleQuotes,
    /// `${ … }` in double quotes. A quote there opens another string.
    Parameter,
}

struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    open: Vec<Open>,
    /// Those of the here-documents that start on the next line.
    delimiters: Vec<Vec<u8>>,
    /// Where each line last stands, without its blanks. It is made when it is first needed.
    last_lines: OnceCell<HashMap<&'a [u8], usize>>,
    regions: Vec<Region>,
}

pub fn regions(text: &[u8]) -> Vec<Region> {
    let mut scanner = Scanner {
        text,
        at: 0,
        open: Vec::new(),
        delimiters: Vec::new(),
        last_lines: OnceCell::new(),
        regions: Vec::new(),
    };

    while scanner.at < text.len() {
        match scanner.open.last() {
            Some(Open::DoubleQuotes | Open::Parameter) => scanner.step_in_string(),
            _ => scanner.step_in_code(),
        }
    }
    scanner.regions
}

impl Scanner<'_> {
    fn is_in(&self, what: Open) -> bool {
        self.open.last() == Some(&what)
    }

    fn step_in_code(&mut self) {
        let is_arithmetic = self.is_in(Open::Arithmetic);
        match &self.text[self.at..] {
            [b'\\', ..] => self.at += 2,
            [b'\n', ..] if !self.delimiters.is_empty() => self.here_documents(),
            [b'#', ..] if self.starts_word() && !is_arithmetic => self.comment(),
            [b'\'', ..] => self.single_quoted(),
            [b'"', ..] => self.enter(Open::DoubleQuotes, 1),

            [b'`', ..] if self.is_in(Open::Backticks) => self.leave(),
            [b'`', ..] => self.enter(Open::Backticks, 1),
            [b'(', ..] => self.enter_parenthesis(),
            [b')', ..] if self.is_in(Open::Commands) || is_arithmetic => self.leave(),

            [b'<', b'<', b'<', ..] => self.at += 3,
            [b'<', b'<', ..] if !is_arithmetic => self.announce_here_document(),
            [first, ..] if is_word_byte(*first) => self.word(),
            _ => self.at += 1,
        }
    }

    fn step_in_string(&mut self) {
        let is_in_parameter = self.is_in(Open::Parameter);
        match &self.text[self.at..] {
            [b'\\', ..] => self.literal(2),
            [b'"', ..] if is_in_parameter => self.enter(Open::DoubleQuotes, 1),
            [b'"', ..] => self.leave(),
            [b'}', ..] if is_in_parameter => self.leave(),
            // `"${name#'"'}"`
            [b'\'', b'"' | b'}', b'\'', ..] if is_in_parameter => self.literal(3),
            [b'`', ..] => self.enter(Open::Backticks, 1),

            // The name after a `$` is a reference.
            [b'$', b'(', ..] => {
                self.literal(1);
                self.enter_parenthesis();
            }
            [b'$', b'{', ..] => {
                self.enter(Open::Parameter, 2);
                self.at += self.word_length();
            }
            [b'$', ..] => {
                self.literal(1);
                self.at += self.word_length();
            }
            _ => self.literal(1),
        }
    }

    /// Moves past a sign of some length that opens something.
    fn enter(&mut self, what: Open, length: usize) {
        self.open.push(what);
        self.pass_sign(length);
    }

    fn leave(&mut self) {
        self.pass_sign(1);
        self.open.pop();
    }

    fn pass_sign(&mut self, length: usize) {
        if self.is_in(Open::DoubleQuotes) || self.is_in(Open::Parameter) {
            self.literal(length);
        } else {
            self.at += length;
        }
    }

    fn enter_parenthesis(&mut self) {
        let is_arithmetic = self.is_in(Open::Arithmetic) || self.text[self.at..].starts_with(b"((");
        self.enter(
            if is_arithmetic {
                Open::Arithmetic
            } else {
                Open::Commands
            },
            1,
        );
    }

    /// Moves past some bytes of a string.
    fn literal(&mut self, length: usize) {
        let end = self.text.len().min(self.at + length);
        match self.regions.last_mut() {
            Some(last) if !last.is_comment && last.span.end as usize == self.at => {
                last.span.end = end as u32
            }
            _ => self.regions.push(Region::literal(self.at, end)),
        }
        self.at = end;
    }

    /// `$#` and `a#b` start no comment.
    fn starts_word(&self) -> bool {
        match self.text[..self.at] {
            // Zsh's patterns have `(#i)`.
            [.., b'('] => self.text[self.at..].starts_with(b"# "),
            [.., before] => b" \t\n;&|".contains(&before),
            [] => true,
        }
    }

    fn comment(&mut self) {
        let comment = regions::line_comment(self.text, self.at);
        self.at = comment.span.end as usize;
        self.regions.push(comment);
    }

    /// It may span lines. Only `$'…'` has escapes.
    fn single_quoted(&mut self) {
        let has_escapes = self.text[..self.at].ends_with(b"$");
        let mut length = 1;
        while let Some(&byte) = self.text.get(self.at + length) {
            if byte == b'\'' {
                return self.literal(length + 1);
            }
            length += if byte == b'\\' && has_escapes { 2 } else { 1 };
        }

        // One that is never closed opens nothing.
        self.at += 1;
    }

    fn word_length(&self) -> usize {
        let rest = self.text[self.at..].iter();
        rest.take_while(|&&byte| is_word_byte(byte)).count()
    }

    fn word(&mut self) {
        let start = self.at;
        let word = &self.text[self.at..self.at + self.word_length()];
        self.at += word.len();

        let is_alone = self
            .text
            .get(self.at)
            .is_none_or(|byte| SEPARATORS.contains(byte));
        if word == b"case" && is_alone && starts_command(&self.text[..start]) {
            self.open.push(Open::Case);
        } else if word == b"esac" && self.is_in(Open::Case) {
            self.open.pop();
        }
    }

    /// Reads `<<END-OF` or `<<- 'the end'`.
    fn announce_here_document(&mut self) {
        let is_filler = |byte: &&u8| b" \t".contains(byte);
        self.at += "<<".len();
        self.at += usize::from(self.text[self.at..].starts_with(b"-"));
        self.at += self.text[self.at..].iter().take_while(is_filler).count();

        let mut delimiter = Vec::new();
        let mut quote = None;
        while let Some(&byte) = self.text.get(self.at) {
            match (byte, quote) {
                (b'\n', _) => break,
                (_, None) if SEPARATORS.contains(&byte) => break,
                (b'\'' | b'"', None) => quote = Some(byte),
                (b'\\', None) => {}
                _ if quote == Some(byte) => quote = None,
                _ => delimiter.push(byte),
            }
            self.at += 1;
        }

        // No line would end the `<<` of `bits[1<<n]=on` or `${text//<</>}`.
        let delimiter = delimiter.trim_ascii();
        let last_lines = self.last_lines.get_or_init(|| last_lines(self.text));
        if !delimiter.is_empty()
            && last_lines
                .get(delimiter)
                .is_some_and(|&last| last > self.at)
        {
            self.delimiters.push(delimiter.to_vec());
        }
    }

    /// Each runs to the end of its delimiter's line, or else of the text.
    fn here_documents(&mut self) {
        for delimiter in std::mem::take(&mut self.delimiters) {
            while self.at < self.text.len() {
                let line = &self.text[self.at..line_end(self.text, self.at + 1)];
                self.literal(line.len());
                if line.trim_ascii() == delimiter {
                    break;
                }
            }
        }
    }
}

fn last_lines(text: &[u8]) -> HashMap<&[u8], usize> {
    let starts = memchr::memchr_iter(b'\n', text).map(|line_feed| line_feed + 1);
    starts
        .map(|start| (text[start..line_end(text, start)].trim_ascii(), start))
        .collect()
}

/// Whether a command can start after some text.
fn starts_command(before: &[u8]) -> bool {
    let code = before.trim_ascii_end();
    let follows_keyword = ["then", "do", "else"]
        .iter()
        .any(|keyword| code.ends_with(keyword.as_bytes()));
    let starts_line = before[code.len()..].contains(&b'\n');
    follows_keyword || starts_line || code.last().is_none_or(|sign| b";&|({".contains(sign))
}
