//! What a file's string literals print: lines of fixed pieces with holes between them. It looks at
//! one text, and knows nothing of the index.

use bstr::ByteSlice;

use super::holes::hole_length;
use super::line::Line;
use crate::lang::{Region, Span};

/// Literals with so many bytes between them are never printed as one.
const WIDEST_JOIN: usize = 200;
/// The longest that a literal's prefix and opening quote are together, as in `u8R"`.
const LONGEST_OPENING: usize = 4;
/// A message that ends in less of a piece than this may do so by chance.
const SHORTEST_STUMP: usize = 4;
/// What follows the prefixes may be a part of any literal by chance, if it is shorter than this.
const SHORTEST_BODY: usize = 12;

/// One line of what a run of literals prints.
///
/// `"disk %d is %s\n"` has the pieces `disk `, ` is ` and an empty one.
pub struct Template {
    /// The literal in which the run starts.
    pub at: Span,
    /// There is a hole between each two.
    pieces: Vec<Vec<u8>>,
}

/// What the next few bytes of a literal stand for.
enum Printed {
    Byte(u8),
    Blank,
    LineEnd,
    Hole,
    Nothing,
}

/// Every line that the literals of a text can print.
pub fn all_in(text: &[u8], regions: &[Region]) -> Vec<Template> {
    let literals: Vec<Span> = regions
        .iter()
        .filter(|region| !region.is_comment)
        .map(|region| region.span)
        .collect();

    let mut templates = Vec::new();
    for run in literals.chunk_by(|&a, &b| joins(between(text, a, b))) {
        read_run(text, run, &mut templates);
    }
    templates
}

fn between(text: &[u8], before: Span, after: Span) -> &[u8] {
    Span::new(before.end as usize, after.start as usize).of(text)
}

/// Whether two literals with this code between them are printed as one.
///
/// The compiler joins `"a" "b"` and `"a" PRIu64 "b"`, and a stream or a sum prints
/// `"a" << x << "b"` as one.
fn joins(code: &[u8]) -> bool {
    if code.len() >= WIDEST_JOIN {
        return false;
    }
    let code = code.trim_ascii();

    let is_only_names = code
        .iter()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_\\ \t\r\n".contains(byte));
    let is_chained_by = |sign: &[u8]| code.starts_with(sign) && code.ends_with(sign);
    let is_chain = is_chained_by(b"<<") || is_chained_by(b"+");
    is_only_names || (is_chain && !code.contains(&b';'))
}

/// Adds a template for each line that a run of joined literals prints.
fn read_run(text: &[u8], run: &[Span], templates: &mut Vec<Template>) {
    let Some(&first) = run.first() else {
        return;
    };
    let mut line = Template::new(first);
    let mut previous = first;

    for &literal in run {
        // What code between two literals prints is not known.
        let is_code = |&byte: &u8| byte.is_ascii_graphic() && byte != b'\\';
        if between(text, previous, literal).iter().any(is_code) {
            line.add_hole();
        }
        previous = literal;

        let mut rest = unquoted(literal.of(text));
        while let Some(printed) = next_printed(&mut rest) {
            match printed {
                Printed::Byte(byte) => line.add_byte(byte),
                Printed::Blank => line.add_blank(),
                Printed::Hole => line.add_hole(),
                Printed::LineEnd => {
                    templates.push(line);
                    line = Template::new(first);
                }
                Printed::Nothing => {}
            }
        }
    }
    templates.push(line);
}

/// A literal without its prefix and quotes. A piece of one, cut at a substitution, may lack either.
fn unquoted(literal: &[u8]) -> &[u8] {
    let is_quote = |byte: &u8| b"\"'`".contains(byte);
    let opening = literal.iter().take(LONGEST_OPENING).position(is_quote);
    let inside = &literal[opening.map_or(0, |quote| quote + 1)..];

    match inside.split_last() {
        Some((last, rest)) if is_quote(last) => rest,
        _ => inside,
    }
}

/// Moves past the next byte, escape or hole of a literal.
fn next_printed(rest: &mut &[u8]) -> Option<Printed> {
    let as_itself = |byte: u8| match byte {
        b'\n' => Printed::LineEnd,
        _ if byte.is_ascii_whitespace() => Printed::Blank,
        _ => Printed::Byte(byte),
    };
    let (length, printed) = match **rest {
        [] => return None,
        [b'\\', b'n', ..] => (2, Printed::LineEnd),
        [b'\\', b't' | b'r', ..] => (2, Printed::Blank),
        [b'\\', b'\n', ..] => (2, Printed::Nothing),
        [b'\\', escaped, ..] | [b'%', escaped @ b'%', ..] => (2, as_itself(escaped)),
        [byte, ..] => match hole_length(rest) {
            Some(length) => (length, Printed::Hole),
            None => (1, as_itself(byte)),
        },
    };

    *rest = rest.get(length..).unwrap_or_default();
    Some(printed)
}

impl Template {
    fn new(at: Span) -> Template {
        Template {
            at,
            pieces: vec![Vec::new()],
        }
    }

    fn add_byte(&mut self, byte: u8) {
        if let Some(piece) = self.pieces.last_mut() {
            piece.push(byte);
        }
    }

    /// A run of blanks is one space, as it is in the message.
    fn add_blank(&mut self) {
        if !self
            .pieces
            .last()
            .is_some_and(|piece| piece.ends_with(b" "))
        {
            self.add_byte(b' ');
        }
    }

    fn add_hole(&mut self) {
        self.pieces.push(Vec::new());
    }

    /// How many of the line's characters the pieces explain, if it has them in order. To explain
    /// only its timestamp is no use, since every line has one.
    ///
    /// A line that was cut short still fits, and so does one whose body is only a part of the first
    /// piece. Both count for less, so that a whole match comes first.
    pub fn explains(&self, line: &Line) -> Option<usize> {
        let pieces = self.pieces.iter().map(|piece| piece.trim_ascii());
        let mut rest = line.text.as_bytes();
        let mut explained = 0;
        let mut body = None;

        for piece in pieces.filter(|piece| !piece.is_empty()) {
            if let Some(at) = rest.find(piece) {
                let start = line.text.len() - rest.len() + at;
                rest = &rest[at + piece.len()..];
                explained += piece.len();
                body = body.or((piece.len() >= SHORTEST_STUMP).then(|| line.body_around(start)));
                continue;
            }

            // `is read-only`, from `the volume is read-only now`.
            let is_part = |body: &&str| {
                (body.len() == line.text.len() || body.len() >= SHORTEST_BODY)
                    && piece.contains_str(body)
            };
            if explained == 0
                && let Some(part) = line.bodies().find(is_part)
            {
                // A line that has its prefixes is likelier whole than a part of anything.
                let is_bare = part.len() == line.text.len();
                return Some(if is_bare {
                    part.len().saturating_sub(1)
                } else {
                    part.len() / 2
                });
            }

            // `disk 3 has no spa`, from `disk %d has no space left`.
            let stump = stump_length(rest, piece);
            let body = body
                .filter(|body| body.len() >= SHORTEST_BODY)
                .unwrap_or(&line.text);
            let explains_most = 2 * (explained + stump) > body.len();
            let ends_in_value = stump > 0 && !rest.trim_ascii().contains(&b' ');
            let was_cut_here =
                stump >= SHORTEST_STUMP || ends_in_value || rest.trim_ascii().is_empty();
            return (explains_most && was_cut_here).then(|| explained + stump - 1);
        }
        let end = line.text.len() - rest.len();
        (end > line.timestamp_end).then_some(explained)
    }
}

/// The length of the longest start of a piece, short of all of it, that the text ends with.
fn stump_length(text: &[u8], piece: &[u8]) -> usize {
    (1..piece.len().min(text.len() + 1))
        .rev()
        .find(|&length| text.ends_with(&piece[..length]))
        .unwrap_or(0)
}
