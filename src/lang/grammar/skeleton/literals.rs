//! Finds the comments and strings of each language, without parsing it.

use crate::lang::Region;
use crate::lang::regions::{block_comment, find, line_comment, past, quoted};
use crate::lang::words::is_word_byte;

/// `//` and `/* */`.
fn c_comment(text: &[u8], at: usize) -> Option<Region> {
    match text.get(at + 1)? {
        b'/' => Some(line_comment(text, at)),
        b'*' => Some(block_comment(text, at)),
        _ => None,
    }
}

/// The offset just past the first `closer` that has no backslash before it.
fn past_unescaped(text: &[u8], mut from: usize, closer: &[u8]) -> Option<usize> {
    loop {
        from += memchr::memchr2(closer[0], b'\\', text.get(from..)?)?;
        if text[from..].starts_with(closer) {
            return Some(from + closer.len());
        }
        from += if text[from] == b'\\' { 2 } else { 1 };
    }
}

/// The word that ends at an offset.
fn word_before(text: &[u8], offset: usize) -> &[u8] {
    let letters = text[..offset]
        .iter()
        .rev()
        .take_while(|&&byte| is_word_byte(byte));
    &text[offset - letters.count()..offset]
}

pub fn go(text: &[u8]) -> Vec<Region> {
    find(text, *b"/\"'`", |at| match text[at] {
        b'/' => c_comment(text, at),
        b'`' => Some(Region::literal(at, past(text, at + 1, b"`"))),
        _ => quoted(text, at),
    })
}

pub fn java(text: &[u8]) -> Vec<Region> {
    const BLOCK: &[u8] = b"\"\"\"";

    find(text, *b"/\"'", |at| match text[at] {
        b'/' => c_comment(text, at),
        _ if text[at..].starts_with(BLOCK) => Some(Region::literal(
            at,
            past_unescaped(text, at + BLOCK.len(), BLOCK)?,
        )),
        _ => quoted(text, at),
    })
}

pub fn rust(text: &[u8]) -> Vec<Region> {
    find(text, *b"/\"'", |at| match text[at..] {
        [b'/', b'*', ..] => Some(nested_comment(text, at)),
        [b'/', ..] => c_comment(text, at),
        [b'\'', ..] => rust_character(text, at),
        _ => rust_string(text, at),
    })
}

fn nested_comment(text: &[u8], start: usize) -> Region {
    let mut depth = 0;
    let mut at = start;
    while at < text.len() {
        let step = match text[at..] {
            [b'/', b'*', ..] => 1,
            [b'*', b'/', ..] => -1,
            _ => 0,
        };
        depth += step;
        at += if step == 0 { 1 } else { 2 };
        if depth == 0 {
            break;
        }
    }
    Region::comment(start, at)
}

/// `'a'` and `'\n'`, but not the lifetime of `&'a str`.
fn rust_character(text: &[u8], at: usize) -> Option<Region> {
    let (character, length) = bstr::decode_utf8(&text[at + 1..]);
    let is_closed = text.get(at + 1 + length) == Some(&b'\'');
    (is_closed || character == Some('\\')).then(|| quoted(text, at))?
}

/// `"…"`, `b"…"` and `r#"…"#`.
fn rust_string(text: &[u8], quote: usize) -> Option<Region> {
    let hashes = text[..quote]
        .iter()
        .rev()
        .take_while(|&&byte| byte == b'#')
        .count();
    let prefix = word_before(text, quote - hashes);

    if matches!(prefix, b"r" | b"br" | b"cr") {
        let closer = [&b"\""[..], &text[quote - hashes..quote]].concat();
        let start = quote - hashes - prefix.len();
        return Some(Region::literal(start, past(text, quote + 1, &closer)));
    }

    let has_prefix = hashes == 0 && matches!(prefix, b"b" | b"c");
    let end = past_unescaped(text, quote + 1, b"\"")?;
    Some(Region::literal(quote - usize::from(has_prefix), end))
}

/// A string that has been left for one of its holes.
struct Interrupted {
    closer: &'static [u8],
    /// How many braces are open in the hole.
    braces: usize,
}

/// The strings whose holes the place lies in, the innermost last.
#[derive(Default)]
struct Holes(Vec<Interrupted>);

impl Holes {
    /// The piece of a string from `start` to its end or its next hole, whose `opener` it takes in.
    fn piece(
        &mut self,
        text: &[u8],
        start: usize,
        mut from: usize,
        closer: &'static [u8],
        opener: &[u8],
    ) -> Option<Region> {
        loop {
            from += memchr::memchr3(closer[0], opener[0], b'\\', text.get(from..)?)?;
            let rest = &text[from..];

            if rest.starts_with(closer) {
                return Some(Region::literal(start, from + closer.len()));
            }
            // In Python, `{{` is a brace, and a backslash does not make one.
            let is_doubled = opener == b"{" && rest.starts_with(b"{{");
            if rest.starts_with(opener) && !is_doubled {
                self.0.push(Interrupted { closer, braces: 0 });
                return Some(Region::literal(start, from + opener.len()));
            }

            let escapes = rest[0] == b'\\' && !(opener == b"{" && rest.starts_with(b"\\{"));
            from += if is_doubled || escapes { 2 } else { 1 };
        }
    }

    /// Counts a brace. If it ends a hole, the string goes on.
    fn brace(&mut self, text: &[u8], at: usize, opener: &[u8]) -> Option<Region> {
        let innermost = self.0.last_mut()?;
        if text[at] == b'{' {
            innermost.braces += 1;
            return None;
        }
        if innermost.braces > 0 {
            innermost.braces -= 1;
            return None;
        }

        let closer = self.0.pop()?.closer;
        self.piece(text, at, at + 1, closer, opener)
    }
}

pub fn python(text: &[u8]) -> Vec<Region> {
    let mut holes = Holes::default();
    find(text, *b"#\"'{}", |at| match text[at] {
        // In a hole, it is a part of a format: `{value:#x}`.
        b'#' => holes.0.is_empty().then(|| line_comment(text, at)),
        b'{' | b'}' => holes.brace(text, at, b"{"),
        _ => python_string(text, at, &mut holes),
    })
}

fn python_string(text: &[u8], quote: usize, holes: &mut Holes) -> Option<Region> {
    let closers: [&'static [u8]; 4] = [b"\"\"\"", b"'''", b"\"", b"'"];
    let closer = closers
        .into_iter()
        .find(|closer| text[quote..].starts_with(closer))?;

    let word = word_before(text, quote);
    let is_prefix = word.len() <= 2 && word.iter().all(|letter| b"rbuftRBUFT".contains(letter));
    let prefix = if is_prefix { word } else { b"" };
    let start = quote - prefix.len();

    // A quote that is left open must not take the rest of the file.
    let end = match closer.len() {
        1 => quoted(text, quote)?.span.end as usize,
        length => past_unescaped(text, quote + length, closer).unwrap_or(text.len()),
    };
    let has_holes = prefix.iter().any(|letter| b"ftFT".contains(letter));
    if has_holes && text[quote..end].contains(&b'}') {
        return holes.piece(text, start, quote + closer.len(), closer, b"{");
    }
    Some(Region::literal(start, end))
}

/// The words that an expression can follow.
const BEFORE_EXPRESSION: [&[u8]; 14] = [
    b"return",
    b"typeof",
    b"case",
    b"in",
    b"of",
    b"from",
    b"import",
    b"void",
    b"yield",
    b"await",
    b"else",
    b"throw",
    b"default",
    b"instanceof",
];

pub fn ecmascript(text: &[u8]) -> Vec<Region> {
    let mut holes = Holes::default();
    let mut last_comment = Region::comment(0, 0);

    find(text, *b"/\"'`{}", |at| match text[at] {
        b'{' | b'}' => holes.brace(text, at, b"${"),
        b'`' => holes.piece(text, at, at + 1, b"`", b"${"),
        b'/' if is_in_address(text, at) => None,
        b'/' => {
            let comment = c_comment(text, at);
            last_comment = comment.unwrap_or(last_comment);
            comment.or_else(|| regex(text, at, last_comment))
        }
        _ => {
            // JSX has prose, with words such as `don't`.
            let word = word_before(text, at);
            (word.is_empty() || BEFORE_EXPRESSION.contains(&word)).then(|| quoted(text, at))?
        }
    })
}

/// Either slash of an `https://` in the prose of JSX.
fn is_in_address(text: &[u8], slash: usize) -> bool {
    let before = text[..slash].strip_suffix(b"/").unwrap_or(&text[..slash]);
    before.ends_with(b"http:") || before.ends_with(b"https:")
}

/// A slash opens a regular expression where no operand stands before it.
fn regex(text: &[u8], start: usize, last_comment: Region) -> Option<Region> {
    let mut before = text[..start].trim_ascii_end();
    if before.len() > last_comment.span.start as usize
        && before.len() <= last_comment.span.end as usize
    {
        before = text[..last_comment.span.start as usize].trim_ascii_end();
    }

    let opens = match before {
        // The ends of JSX's tags, and TypeScript's `size! / 2`.
        [.., b'<' | b'}' | b')' | b']' | b'"' | b'\'' | b'`']
        | [.., b'+', b'+']
        | [.., b'-', b'-'] => false,
        [.., letter, b'!'] if is_word_byte(*letter) || b")]".contains(letter) => false,
        [.., letter] if is_word_byte(*letter) || *letter == b'$' => {
            BEFORE_EXPRESSION.contains(&word_before(text, before.len()))
        }
        _ => true,
    };
    if !opens {
        return None;
    }

    let mut is_in_class = false;
    let mut at = start + 1;
    loop {
        match text.get(at)? {
            b'\n' => return None,
            b'\\' => at += 1,
            b'[' => is_in_class = true,
            b']' => is_in_class = false,
            b'/' if !is_in_class => break,
            _ => {}
        }
        at += 1;
    }
    let flags = text[at + 1..]
        .iter()
        .take_while(|byte| byte.is_ascii_lowercase());
    Some(Region::literal(start, at + 1 + flags.count()))
}
