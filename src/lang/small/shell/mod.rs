//! Shell scripts: their functions and variables. It goes by lines and indents, and pairs no braces.

mod quoting;

use super::{Builder, File, Small};
use crate::lang::{Kind, Outline};

pub static SHELL: Small = Small {
    regions: quoting::regions,
    outline,
    keywords: "if then elif else fi for while until do done case esac in function local export \
        readonly return exit",
};

const IN_NAMES: &[u8] = b"-:.";
/// The commands that can stand before an assignment, and take a flag, as in `declare -a rows=()`.
const DECLARING: &[&str] = &["export ", "readonly ", "declare ", "typeset "];

fn outline(file: &File) -> Outline {
    let mut builder = Builder::new(file);
    let mut function_indent = 0;
    for mut line in file.lines() {
        // A function ends at a bracket that is indented no more than its first line.
        if matches!(line.peek(), Some(b'}' | b')')) && line.indent() <= function_indent {
            builder.close(line.end);
        }

        let has_function_keyword = line.eat("function ");
        let is_local = line.eat("local ");
        if line.eat_any(DECLARING) && line.eat("-") {
            line.word();
        }
        let Some(name) = line.name(IN_NAMES) else {
            continue;
        };

        let is_assigned = file.text.get(name.end as usize) == Some(&b'=');
        let is_function = has_function_keyword || (line.eat("(") && line.eat(")"));
        if is_function {
            builder.open(name, Kind::Function, line.span());
            function_indent = line.indent();
            if line.ends_with("}") {
                builder.close(line.end);
            }
        } else if is_local {
            if file.wants_locals() {
                builder.add(name, Kind::Local, line.span());
            }
        } else if is_assigned && !builder.is_in_scope() {
            builder.add(name, Kind::Variable, line.span());
        }
    }
    builder.finish()
}
