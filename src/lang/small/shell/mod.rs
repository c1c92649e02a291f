//! Shell scripts: their functions and variables. It goes by lines and indents, and pairs only the
//! braces of one line.

mod quoting;

use super::{Builder, File, Line, Small};
use crate::lang::{Kind, Outline, Span, regions};

pub static SHELL: Small = Small {
    regions: quoting::regions,
    outline,
    keywords: "if then elif else fi for while until do done case esac in function local export \
        readonly return exit",
};

const IN_NAMES: &[u8] = b"-:.";
/// The commands that can stand before an assignment, and take a flag, as in `declare -a rows=()`.
const DECLARING: &[&str] = &["export ", "readonly ", "declare ", "typeset "];
/// The words that can stand before any command.
const LEADING: &[&str] = &["then ", "do ", "else "];

fn outline(file: &File) -> Outline {
    let mut reader = Reader {
        file,
        builder: Builder::new(file),
        function_indent: 0,
    };
    for mut line in file.lines() {
        // A function ends at a bracket that is indented no more than its first line.
        if matches!(line.peek(), Some(b'}' | b')')) && line.indent() <= reader.function_indent {
            reader.builder.close(line.end);
        }

        while line.peek().is_some() {
            reader.command(&mut line);
            reader.skip_past(&mut line, b";&|");
        }
    }
    reader.builder.finish()
}

struct Reader<'a> {
    file: &'a File<'a>,
    builder: Builder<'a>,
    function_indent: usize,
}

impl Reader<'_> {
    fn command(&mut self, line: &mut Line) {
        line.eat_any(LEADING);
        let start = line.at;
        let has_function_keyword = line.eat("function ");
        let is_local = line.eat("local ");
        let is_declaring = line.eat_any(DECLARING) || is_local;
        if is_declaring && line.eat("-") {
            line.word();
        }

        while let Some(name) = line.name(IN_NAMES) {
            if has_function_keyword || (line.eat("(") && line.eat(")")) {
                return self.function(name, start, line);
            }

            let is_assigned = line.text.get(name.end as usize) == Some(&b'=');
            if is_local && self.file.wants_locals() {
                self.builder.add(name, Kind::Local, line.span());
            } else if is_assigned && !is_local && !self.builder.is_in_scope() {
                self.builder.add(name, Kind::Variable, line.span());
            }

            // `export A=1 B=2` has more.
            if !is_declaring {
                return;
            }
            if is_assigned {
                self.skip_to(line, b" \t;&|");
                line.skip_blanks();
            }
        }
    }

    fn function(&mut self, name: Span, start: usize, line: &mut Line) {
        self.builder
            .open(name, Kind::Function, Span::new(start, line.end));
        self.function_indent = line.indent();

        // A body on one line has its own commands.
        line.eat("()");
        if line.peek() == Some(b'{') && self.skip_brackets(line) {
            self.builder.close(line.at);
        }
    }

    /// Moves to the next of some signs that is in no string, comment or brackets.
    fn skip_to(&self, line: &mut Line, signs: &[u8]) {
        while let Some(byte) = self.next_code(line) {
            if signs.contains(&byte) {
                return;
            }
            if b"({".contains(&byte) {
                self.skip_brackets(line);
            } else {
                line.at += 1;
            }
        }
    }

    fn skip_past(&self, line: &mut Line, signs: &[u8]) {
        self.skip_to(line, signs);
        line.at = line.end.min(line.at + 1);
        line.skip_blanks();
    }

    /// Moves past the bracket that is next, and says whether the line closes it.
    fn skip_brackets(&self, line: &mut Line) -> bool {
        let mut depth = 0;
        let opener = line.peek();
        let closer = if opener == Some(b'{') { b'}' } else { b')' };

        while let Some(byte) = self.next_code(line) {
            line.at += 1;
            depth += i32::from(Some(byte) == opener) - i32::from(byte == closer);
            if depth == 0 {
                return true;
            }
        }
        false
    }

    /// Moves past any strings and comments, and gives the byte after them.
    fn next_code(&self, line: &mut Line) -> Option<u8> {
        while line.at < line.end
            && let Some(region) = regions::region_at(self.file.regions, line.at as u32)
        {
            line.at = line.end.min(region.span.end as usize);
        }
        line.peek()
    }
}
