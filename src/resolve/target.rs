//! What a request is about: a place or a name, and the symbols that it stands for.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use super::PastedName;
use super::{Answer, Decl, Resolver, Symbol};
use crate::evidence::{Gap, Reason};
use crate::index::Provenance;
use crate::lang::{Kind, Span};
use crate::search::{Place, symbols};
use crate::source::Source;

/// How many of a line's words are tried for one that is known.
const MOST_TRIED: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// A column of 0 means the name that the line declares, or else its first.
    Place(Place),
    Name(String),
    /// A place, with its line as it was, so that it is found again after an edit has moved it.
    Remembered(Place, Arc<[u8]>),
    /// The function that a place lies in.
    Around(Place, Arc<[u8]>),
    Symbol(symbols::Symbol),
}

/// The symbols that a target stands for.
pub struct Subject {
    pub answer: Answer,
    /// Where it was named, for a target that is a place.
    pub origin: Option<(Arc<Source>, Span)>,
    /// If the answer has no symbol, one that stands for the name from outside.
    pub undeclared: Option<Symbol>,
}

impl Subject {
    /// The device's name in a driver, if that is the very place that was asked about.
    pub fn driver_at_origin(&self) -> Option<&Symbol> {
        let (source, at) = self
            .origin
            .as_ref()
            .filter(|(source, _)| source.language.is_c_family())?;
        let mut symbols = self.answer.symbols.iter();
        symbols.find(|symbol| symbol.is_compatible() && symbol.stands_at(source, *at))
    }

    /// Where a class's name is written as a call, takes the constructor for what is meant.
    pub fn prefer_constructor(&mut self, resolver: &Resolver) {
        if let Some((source, at)) = self
            .origin
            .as_ref()
            .filter(|_| self.is_construction(resolver))
        {
            self.answer = resolver.semantics(source).called_at(*at);
        }
    }

    /// Whether it is a type whose name is written as a call.
    pub fn is_construction(&self, resolver: &Resolver) -> bool {
        let is_type = self
            .answer
            .symbols
            .first()
            .is_some_and(|first| first.kind().is_type());
        is_type
            && self
                .origin
                .as_ref()
                .is_some_and(|(source, at)| resolver.semantics(source).is_written_as_call(*at))
    }
}

impl<'a> Resolver<'a> {
    /// The name at a place. The error says why there is none.
    pub fn name_at(&'a self, place: &Place) -> Result<(Arc<Source>, Span)> {
        let Place {
            path,
            line: number,
            column,
        } = place;
        let (source, line) = self.line_at(place)?;
        if *column as usize > line.len().max(1) {
            bail!(
                "line {number} of {path} has no column {column}: it has {}",
                line.len()
            );
        }

        let at = match column.checked_sub(1) {
            Some(column) => {
                let offset = line.start + column;
                name_covering(&source, offset).or_else(|| self.semantics(&source).sign_at(offset))
            }
            None => self.chief_name(&source, line),
        };
        let Some(at) = at else {
            bail!(
                "there is no identifier at {path}:{number}:{}",
                column.max(&1)
            )
        };
        Ok((source, at))
    }

    /// The name that a line declares, or else its first that is known. That passes over the keyword
    /// of `return area()` in any language.
    fn chief_name(&'a self, source: &Arc<Source>, line: Span) -> Option<Span> {
        let words = || {
            source
                .identifiers(line)
                .filter(|word| source.is_code(word.start))
        };
        let is_known = |word: &Span| {
            !source
                .language
                .is_reserved(word.of(&source.text), source.outline())
                && !self
                    .semantics(source)
                    .own_definitions_at(*word)
                    .symbols
                    .is_empty()
        };

        words()
            .find_map(|word| declared_name(source, word.start))
            .or_else(|| words().take(MOST_TRIED).find(is_known))
            .or_else(|| words().next())
    }

    pub fn subject(&'a self, target: &Target) -> Result<Subject> {
        let (source, at) = match target {
            Target::Name(name) => {
                return Ok(Subject {
                    undeclared: None,
                    answer: self.pasted_or_outside(name),
                    origin: None,
                });
            }
            Target::Symbol(symbol) if let Some(answer) = self.made_symbol(symbol) => {
                return Ok(Subject {
                    undeclared: None,
                    answer,
                    origin: None,
                });
            }
            Target::Place(place) | Target::Remembered(place, _)
                if let Some(lambda) = self.lambda_at(place) =>
            {
                return Ok(Subject {
                    undeclared: None,
                    origin: Some((lambda.source().clone(), lambda.at())),
                    answer: Answer::proved(lambda, Reason::DeclaredHere),
                });
            }
            Target::Place(place) | Target::Remembered(place, _)
                if let Some(device) = self.device_at(place) =>
            {
                return Ok(device);
            }
            Target::Place(place) => self.name_at(place)?,
            Target::Remembered(place, text) => self.name_at(&self.moved(place, text))?,
            Target::Around(place, text) => self.function_around(&self.moved(place, text))?,
            Target::Symbol(symbol) => self.listed_symbol(symbol)?,
        };

        // With no column to point at the macro of `HANDLER(open) {`, the function is meant.
        let has_column = match target {
            Target::Place(place) | Target::Remembered(place, _) => place.column > 0,
            _ => false,
        };
        let is_meant =
            |decl: &Decl| !has_column && (decl.kind == Kind::Namespace || decl.is_named_by_call());

        let answer = match Decl::written_at(&source, at.start).filter(is_meant) {
            Some(decl) => Answer::proved(decl.into(), Reason::DeclaredHere),
            None => self.semantics(&source).definitions_at(at),
        };
        Ok(Subject {
            undeclared: None,
            answer,
            origin: Some((source, at)),
        })
    }

    /// A place's file and its line. The error says which of them is not there.
    pub fn line_at(&self, place: &Place) -> Result<(Arc<Source>, Span)> {
        let source = self.read(&place.path)?;
        let Some(line) = source.line(place.line) else {
            bail!(
                "{} has no line {}: it has {}",
                place.path,
                place.line,
                source.line_count()
            )
        };
        Ok((source, line))
    }

    fn pasted_or_outside(&'a self, name: &str) -> Answer {
        let device = Some(name.trim().trim_matches('"'))
            .filter(|name| name.contains(',') && !name.contains([' ', '(', '<']));
        if let Some(drivers) = device.and_then(|name| self.drivers_of(name)) {
            return drivers;
        }

        let own = self.pasted(name);
        let outside = own
            .symbols
            .is_empty()
            .then(|| self.outside_named(&PastedName::plain(name)));
        outside.flatten().unwrap_or(own)
    }

    /// As [`Self::subject`], for a question that a name from outside has answers to as well.
    pub fn subject_or_name(&'a self, target: &Target) -> Result<Subject> {
        let mut subject = self.subject(target)?;
        subject.undeclared = match (&subject.origin, target) {
            _ if !subject.answer.symbols.is_empty() => None,
            (Some((source, at)), _) => self.semantics(source).undeclared_at(*at),
            (None, Target::Name(name)) => self.undeclared_named(&PastedName::plain(name)),
            (None, _) => None,
        };

        if let Some(member) = subject
            .undeclared
            .as_ref()
            .filter(|symbol| symbol.qualified() != symbol.name())
        {
            self.note(Gap::MissingHeader {
                name: member.qualified(),
            });
        }
        Ok(subject)
    }

    /// The device that a `compatible` string at a place names.
    fn device_at(&self, place: &Place) -> Option<Subject> {
        let (source, line) = self.line_at(place).ok()?;
        let offset = place
            .column
            .checked_sub(1)
            .map(|column| line.start.saturating_add(column));
        let at = self.compatible_at(&source, line, offset)?;

        Some(Subject {
            undeclared: None,
            answer: self.drivers_of(&source.string(at))?,
            origin: Some((source, at)),
        })
    }

    /// The lambda whose `[` stands at a place.
    fn lambda_at(&'a self, place: &Place) -> Option<Symbol> {
        let source = self.read(&place.path).ok()?;
        let start = source
            .line(place.line)?
            .start
            .checked_add(place.column.checked_sub(1)?)?;
        if source.text.get(start as usize) != Some(&b'[') {
            return None;
        }
        self.semantics(&source)
            .flow()?
            .lambdas_in(Span {
                start,
                end: start + 1,
            })
            .pop()
    }

    /// The lambda that a place lies in.
    pub fn lambda_around(&'a self, place: &Place) -> Option<Symbol> {
        let (source, at) = self.name_at(place).ok()?;
        self.semantics(&source).flow()?.lambda_around(at.start)
    }

    fn function_around(&'a self, place: &Place) -> Result<(Arc<Source>, Span)> {
        let (source, at) = match self.lambda_at(place) {
            Some(lambda) => (lambda.source().clone(), lambda.at()),
            None => self.name_at(place)?,
        };
        let around = Decl::around(&source, at.start).find(|decl| decl.is_listed());
        let around = around.ok_or_else(|| anyhow!("this line is in no function"))?;
        Ok((source, around.at))
    }

    /// A listed symbol that its file does not declare, since a macro makes it.
    fn made_symbol(&'a self, symbol: &symbols::Symbol) -> Option<Answer> {
        let source = self.read(&symbol.path).ok()?;
        if symbol.locate(&source).is_some() {
            return None;
        }

        if let Some(made) = self.made_listed_as(symbol) {
            return Some(Answer::proved(made, Reason::DeclaredHere));
        }

        let mut answer = self.named(&symbol.name);
        answer
            .symbols
            .retain(|made| made.is_made() && made.source().file == source.file);
        (!answer.symbols.is_empty()).then_some(answer)
    }

    fn listed_symbol(&self, symbol: &symbols::Symbol) -> Result<(Arc<Source>, Span)> {
        let source = self.read(&symbol.path)?;
        let Some(index) = symbol.locate(&source) else {
            bail!("{} is no longer in {}", symbol.name, symbol.path)
        };

        let at = source.declaration(index).at;
        Ok((source, at))
    }

    /// Where a place is now, given the text that its line had. With none, it is where it was.
    pub fn moved(&self, place: &Place, text: &[u8]) -> Place {
        if text.is_empty() {
            return place.clone();
        }

        let source = self.read(&place.path);
        let line = source.map_or(place.line, |source| source.line_like(place.line, text));
        Place {
            line,
            ..place.clone()
        }
    }

    /// The symbols whose links are followed.
    pub fn followed(&self, subject: &Subject) -> Vec<Symbol> {
        let all = &subject.answer.symbols;
        let Some(best) = all.first() else {
            return Vec::from_iter(subject.undeclared.clone());
        };

        // Of a place's candidates by name, only the best and its twins are likely to be meant.
        if subject.origin.is_some() {
            let is_guess = subject.answer.confidence().is_guess();
            let is_kept = |symbol: &&Symbol| !is_guess || symbol.qualified() == best.qualified();
            let kept: Vec<Symbol> = all.iter().filter(is_kept).cloned().collect();

            self.note_limit(&best.name(), kept.len(), all.len());
            return kept;
        }

        // Where the project has its own, a bare name does not mean a test's or a tool's stand-in.
        let distance = |symbol: &Symbol| Provenance::of(&symbol.source().path, b"").distance();
        let is_own = |symbol: &&Symbol| distance(symbol) <= distance(best);
        let own: Vec<Symbol> = all.iter().filter(is_own).cloned().collect();

        if own.len() < all.len() {
            self.note(Gap::DistantNamesakes {
                count: all.len() - own.len(),
            });
        }
        own
    }
}

fn declared_name(source: &Source, offset: u32) -> Option<Span> {
    source
        .declared_at(offset)
        .map(|index| source.declaration(index).at)
}

fn name_covering(source: &Source, offset: u32) -> Option<Span> {
    let is_name = |word: &Span| !source.text[word.start as usize].is_ascii_digit();
    let word = source.identifier_at(offset).filter(is_name);
    let Some(declared) = declared_name(source, offset) else {
        return word;
    };

    // In a name of several words, as `operator View` is, a later word stands for itself.
    let follows_blank = |word: &Span| {
        let before = Span {
            start: declared.start,
            end: word.start,
        };
        before.of(&source.text).contains(&b' ') && source.is_code(word.start)
    };
    word.filter(follows_blank).or(Some(declared))
}
