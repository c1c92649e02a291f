//! Makefiles.

use super::{Builder, File, Small, hash_comment};
use crate::lang::{Kind, Outline, regions};

pub static MAKE: Small = Small {
    regions: |text| regions::find(text, *b"#", |at| hash_comment(text, at)),
    outline,
    keywords: "ifeq ifneq ifdef ifndef else endif define endef include export override",
};

const IN_NAMES: &[u8] = b"-./";

fn outline(file: &File) -> Outline {
    let mut builder = Builder::new(file);
    let mut is_in_define = false;
    for mut line in file.lines() {
        let span = line.span();
        let is_continued = file.text[..line.start].trim_ascii_end().ends_with(b"\\");
        if is_in_define && line.eat("endef") {
            builder.close(line.end);
            is_in_define = false;
        }
        if is_in_define || is_continued || file.text[line.start] == b'\t' && builder.open.is_some()
        {
            continue;
        }
        let _ = line.eat("export ") || line.eat("override ");
        if line.eat("define ") {
            line.name(IN_NAMES)
                .into_iter()
                .for_each(|name| builder.open(name, Kind::Macro, span));
            is_in_define = true;
            continue;
        }
        let names: Vec<_> = std::iter::from_fn(|| line.name(IN_NAMES)).collect();
        if names.first().is_some_and(|name| {
            matches!(
                name.of(file.text),
                b"ifeq" | b"ifneq" | b"ifdef" | b"ifndef" | b"else" | b"endif"
            )
        }) {
            continue;
        }
        builder.close(line.start.saturating_sub(1));
        if ["=", ":=", "::=", "?=", "!="]
            .iter()
            .any(|operator| line.eat(operator))
        {
            names
                .last()
                .into_iter()
                .for_each(|&name| _ = builder.add(name, Kind::Variable, span));
        } else if line.eat(":") {
            names
                .into_iter()
                .filter(|name| file.text[name.start as usize] != b'.')
                .for_each(|name| builder.open(name, Kind::Target, span));
        }
    }
    builder.outline
}
