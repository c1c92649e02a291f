//! Whether a symbol's family can be renamed by putting one word in place of another, and where. It
//! changes no file.

use anyhow::Result;
use bstr::{BString, ByteSlice};

use super::{Navigator, Stretch};
use crate::checkout::is_outside;
use crate::evidence::{Gap, Reason};
use crate::lang::Span;
use crate::relations::Naming;
use crate::resolve::{Subject, Symbol, Target};
use crate::search::Place;
use crate::source::Source;

pub struct Renaming {
    pub old_name: String,
    /// Where it was asked about.
    pub origin: Stretch,
    /// By file, and in order.
    pub places: Vec<(BString, Vec<Stretch>)>,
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
    Outside(Place),
    SpelledOtherwise(Place),
    /// One word names two things, as in `Box { size }`.
    Shorthand(Place),
    /// Editors count the columns of such a line in different ways.
    NotUtf8(Place),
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

        let namings = self.relations.namings(subject);
        let mut places: Vec<(BString, Vec<Stretch>)> = Vec::new();
        check_certainty(&namings)?;
        for naming in &namings {
            let stretch = Stretch::of(&naming.source, self.word_of(naming, &old_name)?);
            match places
                .last_mut()
                .filter(|(path, _)| *path == naming.source.path)
            {
                Some((_, stretches)) => stretches.push(stretch),
                None => places.push((naming.source.path.clone(), vec![stretch])),
            }
        }

        let mut gaps = self
            .engine
            .gaps
            .iter()
            .cloned()
            .chain(self.resolver.take_gaps());
        if let Some(gap) = gaps.next() {
            return Err(Refusal::Incomplete(gap));
        }
        Ok(Renaming {
            origin: Stretch::of(source, origin),
            old_name,
            places,
        })
    }

    /// The word to replace at one place.
    fn word_of(&self, naming: &Naming, old_name: &str) -> Result<Span, Refusal> {
        let Naming { source, at, .. } = naming;
        let place = || place_of(naming);

        if is_outside(&source.path) {
            return Err(Refusal::Outside(place()));
        }
        let word =
            word_in(source, *at, old_name).ok_or_else(|| Refusal::SpelledOtherwise(place()))?;
        if self.resolver.semantics(source).is_shorthand(word) {
            return Err(Refusal::Shorthand(place()));
        }
        if !Stretch::of(source, word).end.before().is_utf8() {
            return Err(Refusal::NotUtf8(place()));
        }
        Ok(word)
    }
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

fn check_certainty(namings: &[Naming]) -> Result<(), Refusal> {
    let doubted = || {
        namings
            .iter()
            .filter(|naming| !naming.confidence.is_proved())
    };
    let Some(first) = doubted().next() else {
        return Ok(());
    };

    let doubt = first.confidence.doubt().map(Reason::Doubted);
    Err(Refusal::Doubted {
        count: doubted().count(),
        of: namings.len(),
        first: place_of(first),
        reason: first.hit.reason.as_deref().cloned().or(doubt),
    })
}

fn place_of(naming: &Naming) -> Place {
    Place {
        path: naming.source.path.clone(),
        line: naming.hit.line,
        column: naming.hit.column(),
    }
}
