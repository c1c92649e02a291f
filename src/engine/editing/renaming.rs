//! Whether a symbol's family can be renamed by putting one word in place of another, and where. It
//! changes no file.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use bstr::{BString, ByteSlice};

use super::{Navigator, Stretch};
use crate::checkout::is_outside;
use crate::evidence::{Confidence, Gap, Reason};
use crate::lang::Span;
use crate::relations::Naming;
use crate::resolve::{Decl, Semantics, Subject, Symbol, Target};
use crate::search::Place;
use crate::source::Source;

pub struct Renaming {
    pub old_name: String,
    /// Where it was asked about.
    pub origin: Stretch,
    /// By file, and in order.
    pub places: BTreeMap<BString, Vec<Stretch>>,
}

/// Why a rename is not offered.
pub enum Refusal {
    /// No definition of the name is known.
    Unknown(Option<Reason>),
    /// An operator, a lambda or a name that a macro makes is no word to replace.
    NoWord,
    /// The name at the cursor is not the definition's own, which this is.
    Alias(String),
    /// The new name is no identifier of the language.
    BadName(String),
    Incomplete(Gap),
    Doubted {
        count: usize,
        of: usize,
        first: Place,
        reason: Option<Reason>,
    },
    At(Place, Obstacle),
}

/// Why a place that is certain cannot simply be given the new name.
pub enum Obstacle {
    Outside,
    SpelledOtherwise,
    /// One word names two things, as in `Box { size }`.
    Shorthand,
    /// Editors count the columns of such a line in different ways.
    NotUtf8,
    /// And the lines after a lone CR.
    MixedLineEnds,
    NamesFile,
}

impl Navigator<'_> {
    /// With no new name, it only tells whether there can be a rename.
    pub fn rename(
        &self,
        place: Place,
        new_name: Option<&str>,
    ) -> Result<Result<Renaming, Refusal>> {
        let (source, at) = self.resolver.name_at(&place)?;
        let subject = self.resolver.subject(&Target::Place(place))?;
        Ok(self.renaming(&subject, &source, at, new_name))
    }

    fn renaming(
        &self,
        subject: &Subject,
        source: &Source,
        at: Span,
        new_name: Option<&str>,
    ) -> Result<Renaming, Refusal> {
        let old_name = word_to_replace(subject)?;
        let origin =
            word_in(source, at, &old_name).ok_or_else(|| Refusal::Alias(old_name.clone()))?;
        if let Some(bad) = new_name.filter(|name| !source.is_free_identifier(name)) {
            return Err(Refusal::BadName(bad.to_owned()));
        }

        let judge = |semantics: &dyn Semantics, naming| Judged::of(semantics, naming, &old_name);
        let mut all = self.relations.namings(subject, judge);
        all.sort_by(|one, other| (one.end(), one.confidence).cmp(&(other.end(), other.confidence)));
        all.dedup_by(|next, kept| next.end() == kept.end());

        // What the index lacks may be why a place is doubted.
        let first_gap = |gaps: &[Gap]| gaps.first().cloned().map(Refusal::Incomplete);
        let refusal = first_gap(&self.engine.gaps)
            .or_else(|| doubt_among(&all))
            .or_else(|| first_gap(&self.resolver.take_gaps()));
        if let Some(refusal) = refusal {
            return Err(refusal);
        }

        let mut places: BTreeMap<BString, Vec<Stretch>> = BTreeMap::new();
        for judged in all {
            places
                .entry(judged.place.path)
                .or_default()
                .push(judged.word?);
        }
        Ok(Renaming {
            origin: Stretch::of(source, origin),
            old_name,
            places,
        })
    }
}

/// One place of a family. It does not hold its file, since there can be thousands.
struct Judged {
    place: Place,
    end: u32,
    confidence: Confidence,
    reason: Option<Arc<Reason>>,
    word: Result<Stretch, Refusal>,
}

impl Judged {
    fn of(semantics: &dyn Semantics, naming: Naming, old_name: &str) -> Judged {
        let place = Place {
            path: naming.source.path.clone(),
            line: naming.hit.line,
            column: naming.hit.column(),
        };

        let word = replaceable_word(semantics, naming.at, old_name);
        Judged {
            word: word.map_err(|obstacle| Refusal::At(place.clone(), obstacle)),
            place,
            end: naming.at.end,
            confidence: naming.confidence,
            reason: naming.hit.reason,
        }
    }

    /// `~Box` and its `Box` are one place.
    fn end(&self) -> (&BString, u32) {
        (&self.place.path, self.end)
    }
}

fn replaceable_word(semantics: &dyn Semantics, at: Span, name: &str) -> Result<Stretch, Obstacle> {
    let source = semantics.source();
    if is_outside(&source.path) {
        return Err(Obstacle::Outside);
    }

    let word = word_in(source, at, name).ok_or(Obstacle::SpelledOtherwise)?;
    if semantics.is_shorthand(word) {
        return Err(Obstacle::Shorthand);
    }
    if Decl::written_at(source, word.start).is_some_and(|decl| semantics.is_named_after_file(&decl))
    {
        return Err(Obstacle::NamesFile);
    }

    let mut returns = memchr::memchr_iter(b'\r', &source.text[..word.start as usize]);
    if returns.any(|offset| source.text[offset + 1] != b'\n') {
        return Err(Obstacle::MixedLineEnds);
    }

    let stretch = Stretch::of(source, word);
    stretch
        .end
        .before()
        .is_utf8()
        .then_some(stretch)
        .ok_or(Obstacle::NotUtf8)
}

/// The word that a subject's definition is named by. That of `~Box` is `Box`.
fn word_to_replace(subject: &Subject) -> Result<String, Refusal> {
    let Some(symbol) = subject.answer.symbols.first() else {
        return Err(Refusal::Unknown(subject.answer.explanation()));
    };

    let name = symbol.name();
    let word = name.trim_start_matches('~');
    let is_written = !matches!(symbol, Symbol::Made(_) | Symbol::Lambda(..))
        && word_in(symbol.source(), symbol.at(), word).is_some();
    is_written.then(|| word.to_owned()).ok_or(Refusal::NoWord)
}

/// The one identifier in a span, if it is this word.
fn word_in(source: &Source, at: Span, word: &str) -> Option<Span> {
    let found = source.identifiers(at).next()?;
    (found.end == at.end && found.of(&source.text) == word.as_bytes()).then_some(found)
}

fn doubt_among(all: &[Judged]) -> Option<Refusal> {
    let doubted = || all.iter().filter(|judged| !judged.confidence.is_proved());
    let first = doubted().next()?;

    let doubt = first.confidence.doubt().map(Reason::Doubted);
    Some(Refusal::Doubted {
        count: doubted().count(),
        of: all.len(),
        first: first.place.clone(),
        reason: first.reason.as_deref().cloned().or(doubt),
    })
}
