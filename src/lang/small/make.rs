//! Makefiles: their variables, `define`s and targets. No variable is ever expanded.

use hashbrown::HashSet;

use super::{Builder, File, Line, Small};
use crate::lang::words::line_end;
use crate::lang::{Declaration, Kind, Outline, Region, Span, Traits, regions};

pub static MAKE: Small = Small {
    regions: |text| regions::find(text, *b"#", |at| hash_comment(text, at)),
    outline,
    keywords: "ifeq ifneq ifdef ifndef else endif define endef include export override",
};

const IN_NAMES: &[u8] = b"-./+";
const ASSIGNMENTS: &[&str] = &["=", ":=", "::=", ":::=", "?=", "!="];
/// The words that can stand before an assignment.
const MODIFIERS: &[&str] = &["export ", "override ", "private "];

/// `$#` and `a#b` start none.
fn hash_comment(text: &[u8], at: usize) -> Option<Region> {
    let before = text[..at].last();
    let starts_word = before.is_none_or(|&byte| byte.is_ascii_whitespace() || byte == b';');
    starts_word.then(|| regions::line_comment(text, at))
}

fn outline(file: &File) -> Outline {
    let mut builder = Builder::new(file);
    let mut open_defines = 0;
    for mut line in file.lines() {
        if open_defines > 0 {
            open_defines += i32::from(line.eat("define ")) - i32::from(line.eat("endef"));
            if open_defines == 0 {
                builder.close(line.end);
            }
            continue;
        }

        let is_continued = file.text[..line.start].trim_ascii_end().ends_with(b"\\");
        let is_recipe = file.text[line.start] == b'\t' && builder.is_in_scope();
        if is_continued || is_recipe {
            continue;
        }

        while line.eat_any(MODIFIERS) {}
        if line.eat("define ") {
            if let Some(name) = line.name(IN_NAMES) {
                builder.open(name, Kind::Macro, line.span());
            }
            open_defines = 1;
        } else {
            statement(&mut builder, line);
        }
    }
    without_later_appends(file.text, builder.finish())
}

/// `LIBS += -lm` defines a variable only in a file that has nothing else to, and only once.
fn without_later_appends(text: &[u8], mut outline: Outline) -> Outline {
    let is_assigned =
        |found: &&Declaration| found.kind != Kind::Target && !found.is(Traits::APPENDS);
    let assigned = outline.declarations.iter().filter(is_assigned);
    let mut defined: HashSet<&[u8]> = assigned.map(|found| found.at.of(text)).collect();

    outline
        .declarations
        .retain(|found| !found.is(Traits::APPENDS) || defined.insert(found.at.of(text)));
    outline
}

/// `FLAGS := -O2`, or a rule such as `all check: build`.
fn statement(builder: &mut Builder, mut line: Line) {
    let text = line.text;
    let names: Vec<Span> = std::iter::from_fn(|| next_name(&mut line)).collect();

    // A recipe goes on across a conditional. Any other statement ends it.
    if names
        .first()
        .is_some_and(|name| is_conditional(name.of(text)))
    {
        return;
    }
    builder.close(line.end_of_previous());

    if line.eat_any(ASSIGNMENTS) {
        if let Some(&name) = names.last() {
            builder.add(name, Kind::Variable, line.span());
        }
    } else if line.eat("+=") {
        if let Some(&name) = names.last() {
            builder.add(name, Kind::Variable, line.span()).traits = Traits::APPENDS;
        }
    } else if line.eat_any(&[":", "&:"]) {
        // `.PHONY` and its like are Make's own.
        for name in names {
            if !name.of(text).starts_with(b".") {
                builder.open(name, Kind::Target, line.span());
            }
        }
    }
}

/// The `+` of `libc++.a` is in the name, and that of `LIBS+=` is not.
fn next_name(line: &mut Line) -> Option<Span> {
    // The targets of a rule may take several lines.
    if line.rest().trim_ascii_end() == b"\\" {
        line.at = line.end;
        line.end = line_end(line.text, line.text.len().min(line.end + 1));
        line.skip_blanks();
    }

    let mut name = line.name(IN_NAMES)?;
    if line.text[name.end as usize - 1..].starts_with(b"+=") {
        name.end -= 1;
        line.at = name.end as usize;
    }
    (!name.is_empty()).then_some(name)
}

fn is_conditional(word: &[u8]) -> bool {
    matches!(
        word,
        b"ifeq" | b"ifneq" | b"ifdef" | b"ifndef" | b"else" | b"endif"
    )
}
