//! Devicetree, with the C preprocessor. It finds nodes, their labels and includes, and no properties.

use bstr::ByteSlice;

use super::{File, Small};
use crate::lang::regions::{self, code_spans};
use crate::lang::words::{is_word_byte, line_end};
use crate::lang::{Include, IncludeForm, Kind, Outline, Region, Span, Traits};

pub static DEVICETREE: Small = Small {
    regions: |text| regions::find(text, *b"/\"", |at| region(text, at)),
    outline,
    keywords: "compatible reg status include define interrupts clocks ranges",
};

/// Nodes that nest deeper are left out.
const DEEPEST: usize = 128;

fn region(text: &[u8], at: usize) -> Option<Region> {
    match text[at..] {
        [b'"', ..] => regions::quoted(text, at),
        [b'/', b'*', ..] => Some(regions::block_comment(text, at)),
        [b'/', b'/', ..] => Some(regions::line_comment(text, at)),
        _ => None,
    }
}

struct Scanner<'a> {
    file: &'a File<'a>,
    outline: Outline,
    /// For each open node, the indices of its declarations.
    open: Vec<std::ops::Range<usize>>,
}

fn outline(file: &File) -> Outline {
    let mut scanner = Scanner {
        file,
        outline: Outline::default(),
        open: Vec::new(),
    };

    for code in code_spans(file.regions, Span::new(0, file.text.len())) {
        for offset in memchr::memchr3_iter(b'{', b'}', b'#', code.of(file.text)) {
            let at = code.start as usize + offset;
            match file.text[at] {
                b'{' => scanner.open_node(code.start as usize, at),
                b'}' => scanner.close_node(at),
                _ => scanner.directive(at + 1),
            }
        }
    }

    for at in file.text.find_iter("/include/") {
        if regions::region_at(file.regions, at as u32).is_none() {
            scanner.directive(at + 1);
        }
    }
    scanner
        .outline
        .includes
        .sort_by_key(|include| include.at.start);
    scanner.outline
}

impl Scanner<'_> {
    /// `#include "a.dtsi"`, `/include/ "a.dtsi"` and `#define PINS 4`, from after their first sign.
    fn directive(&mut self, start: usize) {
        let text = self.file.text;
        if !text[start..].starts_with(b"include") && !text[start..].starts_with(b"define") {
            return;
        }
        let end = line_end(text, start);
        let line = &text[start..end];

        if let Some(rest) = line.strip_prefix(b"define") {
            let name = end - rest.trim_ascii_start().len();
            let length = text[name..end]
                .iter()
                .take_while(|&&byte| is_word_byte(byte))
                .count();
            if length > 0 && name > start + "define".len() {
                let index =
                    self.outline
                        .declare(text, Span::new(name, name + length), Kind::Macro, None);
                self.outline.declarations[index as usize].extent = Span::new(start - 1, end);
            }
        } else if let Some(opener) = line.find_byteset(b"\"<")
            && let Some(length) = line[opener + 1..].find_byteset(b"\">")
        {
            let name = Span::new(start + opener + 1, start + opener + 1 + length);
            let form = IncludeForm::opening_with(Some(line[opener]));
            self.outline.includes.push(Include::new(name, form));
        }
    }

    /// `uart0: serial@1000 {` declares `uart0`. A node with no label is known by its name to its own
    /// file's outline alone, and `&uart0 {` only lends that name to what it holds.
    fn open_node(&mut self, code_start: usize, brace: usize) {
        let text = self.file.text;
        let start = text[code_start..brace]
            .rfind_byteset(b";{}\n")
            .map_or(code_start, |end| code_start + end + 1);
        let first = self.outline.declarations.len();

        let mut at = start;
        for word in text[start..brace].split_inclusive(|&byte| byte == b':') {
            let name = word.strip_suffix(b":").unwrap_or(word).trim_ascii();
            let from = at + word.len() - word.trim_ascii_start().len();
            let span = Span::new(from, from + name.len());
            at += word.len();

            let is_unlabelled =
                self.outline.declarations.len() == first && self.file.wants_locals();
            match name {
                _ if self.open.len() >= DEEPEST || name.is_empty() || name.contains(&b' ') => {}
                _ if word.ends_with(b":") => self.declare(span, Kind::Label, Traits::SCOPE),
                [b'&', _, ..] if is_unlabelled => self.declare(
                    Span::new(from + 1, from + name.len()),
                    Kind::Extension,
                    Traits::SCOPE,
                ),
                [letter, ..] if is_unlabelled && is_word_byte(*letter) => {
                    self.declare(span, Kind::Label, Traits::SCOPE | Traits::TITLE)
                }
                _ => {}
            }
        }
        self.open.push(first..self.outline.declarations.len());
    }

    /// A label can be named from anywhere, so it has a parent and no container.
    fn declare(&mut self, name: Span, kind: Kind, traits: Traits) {
        let parent = self
            .open
            .iter()
            .rfind(|declared| !declared.is_empty())
            .map(|declared| declared.start as u32);
        let index = self.outline.declare(self.file.text, name, kind, None);

        let added = &mut self.outline.declarations[index as usize];
        added.parent = parent;
        added.traits = traits;
        added.extent = Span::new(name.start as usize, self.file.text.len());
        added.body = added.extent;
    }

    fn close_node(&mut self, brace: usize) {
        for node in &mut self.outline.declarations[self.open.pop().unwrap_or_default()] {
            node.extent.end = brace as u32 + 1;
            node.body = node.extent;
        }
    }
}
