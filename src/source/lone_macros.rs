//! Finds the macro calls that have a line to themselves, as `LIB_BEGIN` and `LIST_HEAD;` do. Only
//! another file can say whether they open a namespace or give a struct members.

use bstr::ByteSlice;

use super::Source;
use crate::lang::cpp::keywords::is_shouted;
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Span};

impl Source {
    /// The lines that hold one shouted word, with arguments or without, and nothing else.
    pub fn lone_macros(&self, span: Span) -> impl Iterator<Item = Span> {
        let mut start = span.start as usize;
        let lines = span.of(&self.text).lines_with_terminator();

        lines.filter_map(move |line| {
            let code = line.trim_ascii_start();
            let call_start = start + line.len() - code.len();
            start += line.len();

            let call = Span::new(call_start, call_start + lone_call_length(code)?);
            self.is_code(call.start).then_some(call)
        })
    }

    /// Those that stand in no class, function or macro.
    pub fn outer_lone_macros(&self) -> &[Span] {
        let is_at_namespace_level = |call: &Span| {
            self.around(call.start).all(|(_, found)| {
                found.kind == Kind::Namespace
                    || found.kind != Kind::Macro && call.start < found.at.start
            })
        };

        self.outer_lone_macros.get_or_init(|| {
            let calls = self.lone_macros(self.all());
            calls.filter(is_at_namespace_level).collect()
        })
    }
}

/// The length of the call that a line's code starts with, if no other code follows it.
fn lone_call_length(code: &[u8]) -> Option<usize> {
    // Most lines are ruled out by their first byte.
    if !matches!(code.first()?, b'A'..=b'Z' | b'_') {
        return None;
    }

    let word = ascii_words(code).next().filter(|word| is_shouted(word))?;
    let has_arguments = code.get(word.len()) == Some(&b'(');
    let length = if has_arguments {
        code.find_byte(b')')? + 1
    } else {
        word.len()
    };

    let rest = &code[length..];
    let rest = rest.strip_prefix(b";").unwrap_or(rest).trim_ascii();
    matches!(rest, [] | [b'\\'] | [b'/', b'/' | b'*', ..]).then_some(length)
}
