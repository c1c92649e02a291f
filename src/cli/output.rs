//! The three formats of hits.

use std::borrow::Cow;
use std::io::{self, BufWriter, IsTerminal, Write};

use bstr::ByteSlice;
use serde::Serialize;

use super::arguments::Format;
use super::paths::Paths;
use super::stream::{self, Stream};
use crate::display::{self, Excerpt, LINES_PER_FILE, visible};
use crate::engine::{Access, FileHits, Hit, Role};
use crate::platform;

const LONGEST_LINE: usize = 100;

/// What is being printed.
#[derive(Clone, Copy)]
pub struct Heading<'a> {
    /// What text starts with, before its count.
    pub title: &'a str,
    pub order: Option<&'a str>,
    /// For navigation, the target as it was given.
    pub from: Option<&'a str>,
    pub length: Length,
}

/// How many of a file's lines text shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Capped,
    Whole,
}

impl<'a> Heading<'a> {
    pub fn new(title: &'a str, length: Length) -> Heading<'a> {
        Heading {
            title,
            order: None,
            from: None,
            length,
        }
    }
}

pub struct Printer {
    out: BufWriter<Stream>,
    format: Format,
    paths: Paths,
    is_terminal: bool,
    is_styled: bool,
    /// Text starts with a count, so its files wait here until all are known.
    waiting: Vec<FileHits>,
    has_printed_text: bool,
}

#[derive(Serialize)]
struct Record<'a, More> {
    path: &'a str,
    line: u32,
    column: u32,
    text: Cow<'a, str>,
    name: Option<&'a str>,
    scope: Option<&'a str>,
    container: Option<&'a str>,
    kind: Option<&'static str>,
    role: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    certain: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    leads_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    signature: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    access: Option<&'static str>,
    /// What only one command says of a hit.
    #[serde(flatten)]
    more: &'a More,
}

/// JSON, with the characters that a terminal would act on escaped too if it is going to one.
pub fn write_json(
    out: &mut impl Write,
    value: &impl Serialize,
    is_terminal: bool,
) -> io::Result<()> {
    if !is_terminal {
        serde_json::to_writer(&mut *out, value)?;
        return writeln!(out);
    }

    for letter in serde_json::to_string(value)?.chars().map(String::from) {
        let can_be_read = letter.is_ascii() || !platform::is_terminal_ascii();
        if can_be_read && visible(letter.as_bytes()) == letter {
            out.write_all(letter.as_bytes())?;
            continue;
        }
        for unit in letter.encode_utf16() {
            write!(out, "\\u{unit:04x}")?;
        }
    }
    writeln!(out)
}

impl Printer {
    pub fn new(format: Format, paths: Paths) -> Printer {
        let is_terminal = io::stdout().is_terminal();
        let is_styled = is_terminal && !platform::is_terminal_dumb();
        Printer {
            out: BufWriter::with_capacity(64 << 10, stream::stdout()),
            format,
            paths,
            is_terminal,
            is_styled,
            waiting: Vec::new(),
            has_printed_text: false,
        }
    }

    pub fn print(&mut self, files: Vec<FileHits>, heading: Heading) -> io::Result<()> {
        match self.format {
            Format::Text => self.waiting.extend(files),
            Format::Vimgrep => files.iter().try_for_each(|file| self.vimgrep(file))?,
            Format::Json => files
                .iter()
                .try_for_each(|file| self.json(file, heading.from, &()))?,
        }
        Ok(())
    }

    /// Prints hits as JSON or for vimgrep, for a command whose text is its own. `more` has the
    /// fields that it adds.
    pub fn print_hit(
        &mut self,
        file: &FileHits,
        from: &str,
        more: &impl Serialize,
    ) -> io::Result<()> {
        match self.format {
            Format::Json => self.json(file, Some(from), more),
            _ => self.vimgrep(file),
        }
    }

    pub fn print_row(&mut self, hit: &Hit) -> io::Result<()> {
        writeln!(self.out, "{}", self.row(hit))
    }

    /// Prints a line of any text, each piece in the style that this parameter of SGR gives.
    pub fn line(&mut self, pieces: &[(&str, &str)]) -> io::Result<()> {
        for (style, text) in pieces {
            let text = visible(text.as_bytes());
            let styled = if style.is_empty() {
                text
            } else {
                self.styled(style, &text)
            };
            self.out.write_all(styled.as_bytes())?;
        }
        writeln!(self.out)
    }

    pub fn record(&mut self, record: &impl Serialize) -> io::Result<()> {
        write_json(&mut self.out, record, self.is_terminal)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Ends one answer.
    pub fn finish(&mut self, heading: Heading) -> io::Result<()> {
        let files = std::mem::take(&mut self.waiting);
        if !files.is_empty() {
            let count = files
                .iter()
                .map(|file| &file.path)
                .collect::<hashbrown::HashSet<_>>()
                .len();
            let gap = if std::mem::replace(&mut self.has_printed_text, true) {
                "\n"
            } else {
                ""
            };
            let order = heading
                .order
                .map(|order| format!(" sorted by {order}"))
                .unwrap_or_default();
            writeln!(
                self.out,
                "{gap}{} {}{order}",
                visible(heading.title.as_bytes()),
                display::results(count)
            )?;
            files.iter().try_for_each(|file| self.text(file, heading))?;
        }
        self.out.flush()
    }

    fn vimgrep(&mut self, file: &FileHits) -> io::Result<()> {
        let path = self.paths.shown(&file.path);
        let path = if self.is_terminal {
            visible(&path).into()
        } else {
            path
        };
        for hit in &file.hits {
            self.out.write_all(&path)?;
            write!(self.out, ":{}:{}:", hit.line, hit.column())?;
            if self.is_terminal {
                for (_, shown, _) in display::glyphs(&hit.text, 8) {
                    self.out.write_all(shown.as_bytes())?;
                }
            } else {
                self.out.write_all(&hit.text)?;
            }
            self.out.write_all(b"\n")?;
        }
        Ok(())
    }

    fn json(
        &mut self,
        file: &FileHits,
        from: Option<&str>,
        more: &impl Serialize,
    ) -> io::Result<()> {
        let path = self.paths.shown(&file.path).to_string();
        for hit in &file.hits {
            let meaning = hit.meaning.as_deref();
            let record = Record {
                path: &path,
                line: hit.line,
                column: hit.column(),
                text: hit.text.to_str_lossy(),
                name: hit.name.as_deref(),
                scope: meaning.and_then(|meaning| meaning.scope.as_deref()),
                container: meaning.and_then(|meaning| meaning.container.as_deref()),
                kind: display::kind_label(hit),
                role: meaning.map_or(Role::Use, |meaning| meaning.role).name(),
                from,
                more,
                signature: hit.head().map(|head| head.signature.as_str()),
                access: hit.head().and_then(|head| head.access).map(Access::name),
                certain: hit.is_certain(),
                reason: hit.explanation().as_ref().map(display::reason),
                leads_to: hit.leads_to.as_ref().map(|lead| &lead.place).map(|place| {
                    format!(
                        "{}:{}:{}",
                        self.paths.shown(&place.path),
                        place.line,
                        place.column
                    )
                }),
            };
            write_json(&mut self.out, &record, self.is_terminal)?;
        }
        Ok(())
    }

    fn styled(&self, style: &str, text: &str) -> String {
        if self.is_styled {
            format!("\x1b[{style}m{text}\x1b[0m")
        } else {
            text.to_owned()
        }
    }

    fn text(&mut self, file: &FileHits, heading: Heading) -> io::Result<()> {
        writeln!(
            self.out,
            "\n{}",
            self.styled("4", &visible(&self.paths.shown(&file.path)))
        )?;
        let shown = if heading.length == Length::Whole {
            file.hits.len()
        } else {
            file.hits.len().min(LINES_PER_FILE)
        };
        for hit in &file.hits[..shown] {
            self.print_row(hit)?;
        }
        if shown < file.hits.len() {
            writeln!(self.out, "      [all {} …]", file.hits.len())?;
        }
        Ok(())
    }

    fn row(&self, hit: &Hit) -> String {
        let pieces = Excerpt {
            text: &hit.text,
            marks: &hit.marks,
            room: LONGEST_LINE,
            unindent: usize::MAX,
        }
        .pieces();
        let text: String = pieces
            .into_iter()
            .map(|piece| {
                if piece.is_match {
                    self.styled("1", &piece.text)
                } else {
                    piece.text
                }
            })
            .collect();
        let doubt = hit.is_doubted().then(|| "?".to_owned());
        let reason = hit
            .reason
            .as_ref()
            .map(|reason| format!("({})", visible(display::reason(reason).as_bytes())));
        let labels = [
            display::scope_label(hit),
            display::kind_label(hit).map(str::to_owned),
            doubt,
            reason,
        ];
        let labels: String = labels
            .into_iter()
            .flatten()
            .map(|label| ["  ", &self.styled("2", &label)].concat())
            .collect();
        format!("{:>5} {text}{labels}", hit.line)
    }
}
