//! What every search and every navigation gives: lines, grouped by file.

use std::sync::Arc;

use bstr::{BStr, BString};

use crate::evidence::{Confidence, Reason};
use crate::index::Provenance;
use crate::lang::{Declaration, Include, Span};
use crate::source::{Head, Meaning, Source};

/// A place in the checkout. Lines and columns start at 1, and columns count bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub path: BString,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub line: u32,
    /// The whole line, without its line end.
    pub text: Arc<[u8]>,
    /// The matches, as ranges of `text`, in order.
    pub marks: Vec<Span>,
    /// The identifier matched. `None` for a match of text.
    pub name: Option<Arc<str>>,
    /// Left out until someone looks, where a search has many hits.
    pub meaning: Option<Box<Meaning>>,
    /// For navigation: whether scopes and types prove it.
    pub confidence: Option<Confidence>,
    /// Why it is an answer, or what sets it apart from its twins.
    pub reason: Option<Arc<Reason>>,
    pub leads_to: Option<Box<Lead>>,
}

/// What a line leads to: the function that it calls or assigns, or the file that it includes.
#[derive(Clone, Debug)]
pub struct Lead {
    pub place: Place,
    /// Its qualified name.
    pub name: String,
    /// The line at that place, by which it is found after an edit. A file has none.
    pub text: Arc<[u8]>,
}

#[derive(Clone, Debug)]
pub struct FileHits {
    pub path: BString,
    pub provenance: Provenance,
    pub hits: Vec<Hit>,
}

impl Lead {
    pub fn to_file(path: &BStr) -> Box<Lead> {
        Box::new(Lead {
            place: Place::start_of(path),
            name: path.to_string(),
            text: Arc::default(),
        })
    }
}

impl Place {
    pub fn start_of(path: &[u8]) -> Place {
        Place {
            path: path.into(),
            line: 1,
            column: 1,
        }
    }
}

impl Hit {
    /// A hit on a span of a file, with no meaning yet.
    pub fn bare(source: &Source, line_number: u32, at: Span, name: Option<Arc<str>>) -> Hit {
        let line = source.line_around(at.start);
        let mark = Span {
            start: at.start.min(line.end) - line.start,
            end: at.end.clamp(line.start, line.end) - line.start,
        };
        Hit {
            line: line_number,
            text: source.copy_of(line),
            marks: vec![mark],
            name,
            meaning: None,
            confidence: None,
            reason: None,
            leads_to: None,
        }
    }

    /// A hit on the name at a span.
    pub fn on_name(source: &Source, at: Span) -> Hit {
        let name = Some(source.string(at).into());
        Hit {
            meaning: Some(source.meaning(at).into()),
            ..Hit::bare(source, source.line_of(at.start), at, name)
        }
    }

    pub fn on_include(source: &Source, include: &Include) -> Hit {
        let name = Some(source.string(include.at).into());
        Hit {
            meaning: Some(source.surroundings(include.at.start).into()),
            ..Hit::bare(source, source.line_of(include.at.start), include.at, name)
        }
    }

    pub fn on_declaration(source: &Source, found: &Declaration) -> Hit {
        let hit = Hit::bare(
            source,
            source.line_of(found.at.start),
            found.at,
            Some(source.name_of(found).into()),
        );
        Hit {
            meaning: Some(source.meaning_of_declaration(found).into()),
            ..hit
        }
    }

    /// Works out how an outline shows it.
    pub fn add_head(&mut self, source: &Source) {
        let (Some(line), Some(mark)) = (source.line(self.line), self.marks.first()) else {
            return;
        };
        if let Some(meaning) = self
            .meaning
            .as_mut()
            .filter(|_| line.len() == self.text.len())
        {
            meaning.head = Some(source.head_at(in_file(*mark, line)).into());
        }
    }

    /// Its line as a span of its file, if that still has it.
    fn line_in(&self, source: &Source) -> Option<Span> {
        let line = source.line(self.line)?;
        (*line.of(&source.text) == *self.text).then_some(line)
    }

    /// Its matches as spans of its file, if that still has its line.
    pub fn spans_in(&self, source: &Source) -> Option<Vec<Span>> {
        let line = self.line_in(source)?;
        Some(self.marks.iter().map(|mark| in_file(*mark, line)).collect())
    }

    pub fn head(&self) -> Option<&Head> {
        self.meaning.as_ref()?.head.as_deref()
    }

    /// For navigation, whether it is proved.
    pub fn is_certain(&self) -> Option<bool> {
        self.confidence.map(Confidence::is_proved)
    }

    /// Whether it is only a candidate. A hit of a search is not.
    pub fn is_doubted(&self) -> bool {
        self.is_certain() == Some(false)
    }

    /// Its own reason, or else why it is doubted.
    pub fn explanation(&self) -> Option<Reason> {
        let doubt = self.confidence.and_then(Confidence::doubt);
        self.reason
            .as_deref()
            .cloned()
            .or(doubt.map(Reason::Doubted))
    }

    /// The column of the first match.
    pub fn column(&self) -> u32 {
        self.marks.first().map_or(0, |mark| mark.start) + 1
    }

    /// Works out the meaning, if the file still has this line. A line says the most that any match
    /// on it does, so `int x = x` defines `x`.
    pub fn explain(&mut self, source: &Source) {
        if self.meaning.is_some() {
            return;
        }
        let Some(line) = self.line_in(source) else {
            return;
        };

        let mut spans = self.marks.iter().map(|mark| in_file(*mark, line));
        let telling = |at: &Span| source.kind_and_role(*at).1;
        let best = match self.marks.len() {
            1 => spans.next(),
            _ => spans.take(64).min_by_key(telling),
        };
        let best = best.unwrap_or(line);
        self.meaning = Some(Box::new(if self.name.is_some() {
            source.meaning(best)
        } else {
            source.surroundings(best.start)
        }));
    }
}

/// A range of a line's text, as a span of its file.
fn in_file(mark: Span, line: Span) -> Span {
    Span {
        start: line.start + mark.start,
        end: line.start + mark.end,
    }
}

impl FileHits {
    pub fn new(source: &Source, hits: Vec<Hit>) -> FileHits {
        FileHits {
            path: source.path.clone(),
            provenance: Provenance::of(&source.path, &source.text),
            hits,
        }
    }

    /// The same file with other hits.
    pub fn with(&self, hits: Vec<Hit>) -> FileHits {
        FileHits {
            path: self.path.clone(),
            provenance: self.provenance,
            hits,
        }
    }

    pub fn place(&self, hit: &Hit) -> Place {
        Place {
            path: self.path.clone(),
            line: hit.line,
            column: hit.column(),
        }
    }
}
