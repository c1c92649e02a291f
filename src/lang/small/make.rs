//! Makefiles: their variables, `define`s and targets. No variable is ever expanded.

use super::quoting::hash_comment;
use super::{Builder, File, Line, Small};
use crate::lang::{Kind, Outline, Span, regions};

pub static MAKE: Small = Small {
    regions: |text| regions::find(text, *b"#", |at| hash_comment(text, at)),
    outline,
    keywords: "ifeq ifneq ifdef ifndef else endif define endef include export override",
};

const IN_NAMES: &[u8] = b"-./";
/// `+=` is not among them, since it adds to a variable that is defined elsewhere.
const ASSIGNMENTS: &[&str] = &["=", ":=", "::=", "?=", "!="];

fn outline(file: &File) -> Outline {
    let mut builder = Builder::new(file);
    let mut is_in_define = false;
    for mut line in file.lines() {
        if is_in_define && line.eat("endef") {
            builder.close(line.end);
            is_in_define = false;
        }

        let is_continued = file.text[..line.start].trim_ascii_end().ends_with(b"\\");
        let is_recipe = file.text[line.start] == b'\t' && builder.is_in_scope();
        if is_in_define || is_continued || is_recipe {
            continue;
        }

        line.eat_any(&["export ", "override "]);
        if line.eat("define ") {
            if let Some(name) = line.name(IN_NAMES) {
                builder.open(name, Kind::Macro, line.span());
            }
            is_in_define = true;
        } else {
            statement(&mut builder, line);
        }
    }
    builder.finish()
}

/// `FLAGS := -O2`, or a rule such as `all check: build`.
fn statement(builder: &mut Builder, mut line: Line) {
    let text = line.text;
    let names: Vec<Span> = std::iter::from_fn(|| line.name(IN_NAMES)).collect();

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
    } else if line.eat(":") {
        // `.PHONY` and its like are Make's own.
        for name in names {
            if !name.of(text).starts_with(b".") {
                builder.open(name, Kind::Target, line.span());
            }
        }
    }
}

fn is_conditional(word: &[u8]) -> bool {
    matches!(
        word,
        b"ifeq" | b"ifneq" | b"ifdef" | b"ifndef" | b"else" | b"endif"
    )
}
