//! What one frame says of itself: its file, its line and its function. A trace may be of another
//! version of the code, so a line is believed only if it lies in the function that its frame names.

use std::sync::Arc;

use super::files::{Fit, FormerRoots, fits};
use super::frame::{Frame, Function, Sort};
use super::modules::is_in_module;
use super::system::{is_in_library, is_of_runtime, is_of_system, may_be_foreign};
use crate::checkout::is_outside;
use crate::evidence::{Confidence, Doubt, Reason};
use crate::index::Provenance;
use crate::lang::cpp::keywords::is_shouted;
use crate::lang::{Kind, Traits, split_qualified};
use crate::resolve::{Decl, LINKERS, Resolver, Symbol};
use crate::search::Place;
use crate::source::Source;

/// How many files of one name, and how many functions, are tried for a frame.
const MOST_CANDIDATES: usize = 40;

/// What a frame says of itself, before its neighbours are looked at.
#[derive(Clone)]
pub enum Found {
    Outside,
    Line {
        source: Arc<Source>,
        line: u32,
        /// The function that it lies in.
        function: Option<Symbol>,
        doubt: Option<Reason>,
    },
    /// Its function is one of these, the likeliest first, and its line is not known.
    Function {
        candidates: Vec<Symbol>,
        confidence: Confidence,
        /// Why its line, or its name, is not believed.
        doubt: Option<Reason>,
    },
}

impl Found {
    /// Its function, if that has no rival.
    pub fn only_function(&self) -> Option<&Symbol> {
        match self.functions() {
            [only] => Some(only),
            _ => None,
        }
    }

    pub fn functions(&self) -> &[Symbol] {
        match self {
            Found::Outside => &[],
            Found::Line { function, .. } => function.as_slice(),
            Found::Function { candidates, .. } => candidates,
        }
    }
}

pub struct Finder<'a> {
    resolver: &'a Resolver<'a>,
    roots: FormerRoots,
}

impl<'a> Finder<'a> {
    pub fn new(resolver: &'a Resolver<'a>, frames: &[Frame]) -> Finder<'a> {
        let paths = frames
            .iter()
            .filter_map(|frame| Some(&frame.place.as_ref()?.path[..]));
        Finder {
            resolver,
            roots: FormerRoots::of(resolver.corpus, paths),
        }
    }

    pub fn find(&self, frame: &Frame) -> Found {
        let by_name = || self.by_name(frame, frame.function.as_ref()?);
        let found = match (&frame.place, &frame.function) {
            (None, _) => by_name(),
            (Some(place), Some(function)) if frame.sort != Sort::Message => {
                self.by_both(frame, place, function)
            }
            (Some(place), _) => by_name().or_else(|| self.by_place(place, None)),
        };
        found.unwrap_or(Found::Outside)
    }

    /// The function in the file; else in another, to which it has moved; else the line as it is.
    fn by_both(&self, frame: &Frame, place: &Place, function: &Function) -> Option<Found> {
        let namesakes = self.namesakes_at(place, function);
        if !namesakes.is_empty() {
            return Some(self.among(namesakes, function, place.line));
        }

        let was_here = |_: &Found| self.roots.had(&self.resolver.corpus.snapshot, &place.path);
        let moved = self
            .by_name(frame, function)
            .filter(was_here)
            .map(|found| having_left(found, place.line));
        moved.or_else(|| {
            self.by_place(place, Some(function))
                .filter(|_| !is_of_system(self.resolver, frame))
        })
    }

    /// The function tells which of several files is meant, and bears out one whose folder differs.
    fn namesakes_at(&self, place: &Place, function: &Function) -> Vec<Decl> {
        let with_function = |fit: &Fit| {
            let namesakes =
                namesakes_in(&self.resolver.read(&fit.path).ok()?, function, place.line);
            let is_borne_out = fit.shared > 1
                || fit.is_whole
                || namesakes.iter().any(|decl| holds(decl, place.line));
            (!namesakes.is_empty() && is_borne_out).then_some((fit.rank(), namesakes))
        };

        let fits = fits(&self.resolver.corpus.snapshot, &place.path);
        let all: Vec<_> = fits
            .iter()
            .take(MOST_CANDIDATES)
            .filter_map(with_function)
            .collect();
        let best = all.first().map(|(rank, _)| *rank);
        all.into_iter()
            .filter(|(rank, _)| Some(*rank) == best)
            .flat_map(|(_, namesakes)| namesakes)
            .collect()
    }

    /// `missing` is the frame's function, which the file does not have.
    fn by_place(&self, place: &Place, missing: Option<&Function>) -> Option<Found> {
        let fits = fits(&self.resolver.corpus.snapshot, &place.path);
        let best = fits
            .first()
            .filter(|fit| fit.is_whole || fit.shared > 1 && missing.is_none())?;
        let source = self.resolver.read(&best.path).ok()?;

        let has_rival = fits.get(1).is_some_and(|next| next.rank() == best.rank());
        let doubt = match missing {
            Some(function) => Some(Reason::NotInFile(function.qualified.clone())),
            None if place.line > source.line_count() => Some(Reason::LineMoved(place.line)),
            None => (has_rival || !self.roots.bear_out(&place.path, best))
                .then_some(Reason::AmbiguousPath),
        };

        let line = place.line.clamp(1, source.line_count());
        let around = Decl::around(&source, source.code_on(line).start).find(|decl| decl.is_scope());
        Some(Found::Line {
            function: around.map(Symbol::from),
            source,
            line,
            doubt,
        })
    }

    /// `namesakes` are the functions of a frame's name in the files that it can mean.
    fn among(&self, namesakes: Vec<Decl>, function: &Function, line: u32) -> Found {
        // Parameters tell overloads apart, where the trace has them.
        let mut candidates: Vec<Symbol> = namesakes.into_iter().map(Symbol::from).collect();
        if candidates.len() > 1 {
            let meant = self.resolver.pasted(&function.target).symbols;
            let is_meant = |symbol: &Symbol| meant.iter().any(|meant| meant.id() == symbol.id());
            if candidates.iter().any(is_meant) {
                candidates.retain(is_meant);
            }
        }

        let is_on_code = |decl: &&Decl| holds(decl, line) && !decl.source.code_on(line).is_empty();
        let holders: Vec<&Decl> = candidates
            .iter()
            .filter_map(Symbol::decl)
            .filter(is_on_code)
            .collect();
        if let Some(&holder) = holders.first() {
            let has_rival = holders
                .iter()
                .any(|other| other.source.file != holder.source.file);
            return Found::Line {
                source: holder.source.clone(),
                line,
                function: Some(holder.clone().into()),
                doubt: has_rival.then_some(Reason::AmbiguousPath),
            };
        }

        candidates.sort_by_key(|symbol| symbol.place().line.abs_diff(line));
        Found::Function {
            confidence: Confidence::proved_if(candidates.len() == 1, Doubt::ByName),
            doubt: (line > 0).then_some(Reason::LineMoved(line)),
            candidates,
        }
    }

    fn by_name(&self, frame: &Frame, function: &Function) -> Option<Found> {
        if is_in_library(self.resolver, frame) {
            return None;
        }

        // A linker may complain of what is only declared. What ran was defined.
        let can_be_meant = |symbol: &Symbol| {
            let path = &symbol.source().path;
            let can_run = symbol
                .decl()
                .map_or(symbol.kind().is_callable(), |decl| decl.is_scope());
            let is_stand_in = is_of_runtime(function) && Provenance::of(path, b"").distance() > 0;
            (can_run || frame.sort == Sort::Message)
                && !symbol.is_built_in()
                && !is_outside(path)
                && !is_stand_in
                && is_in_language(frame, symbol.source())
        };
        let mut answer = self.resolver.pasted(&function.target);
        if !answer.symbols.iter().any(can_be_meant) && !is_of_runtime(function) {
            answer = self.resolver.by_path_of_modules(&function.qualified);
        }

        // Namesakes that cannot be meant are no cause for doubt.
        let mut candidates = answer.symbols.clone();
        candidates.retain(can_be_meant);
        self.drop_other_architectures(&mut candidates);
        let is_in_other_module =
            frame.is_in_kernel_module && !self.keep_those_of_module(frame, &mut candidates);
        let is_only_one =
            candidates.len() == 1 && matches!(answer.explanation(), Some(Reason::Namesakes(_)));
        let confidence = if is_only_one {
            Confidence::Proved
        } else {
            answer.confidence()
        };
        candidates.truncate(MOST_CANDIDATES);

        // A library that has no debugging data shows only what it exports.
        let is_foreign = may_be_foreign(self.resolver, frame) && !function.qualified.contains("::");
        candidates.retain(|symbol| {
            !is_foreign
                || symbol
                    .decl()
                    .is_none_or(|decl| !decl.is(Traits::FILE_LOCAL))
        });

        let doubt = frame
            .module
            .clone()
            .filter(|_| is_foreign || is_in_other_module)
            .map(Reason::InLibrary);
        (!candidates.is_empty()).then_some(Found::Function {
            candidates,
            confidence,
            doubt,
        })
    }

    fn drop_other_architectures(&self, candidates: &mut Vec<Symbol>) {
        let conventions = &self.resolver.corpus.checkout.conventions;
        let Some(own) = self.resolver.preferred_architecture() else {
            return;
        };

        let can_run = |symbol: &Symbol| {
            conventions
                .architecture_of(&symbol.source().path)
                .is_none_or(|other| other == own)
        };
        if candidates.iter().any(can_run) {
            candidates.retain(can_run);
        }
    }

    /// Whether any is of the frame's module. If none is, a name that the checkout has only once
    /// stays, since a makefile can hide a module's name in a variable.
    fn keep_those_of_module(&self, frame: &Frame, candidates: &mut Vec<Symbol>) -> bool {
        let module = frame.module.as_deref().unwrap_or_default();
        let is_own = |symbol: &Symbol| is_in_module(self.resolver, symbol.source(), module);

        let has_own = candidates.iter().any(is_own);
        if has_own || candidates.len() > 1 {
            candidates.retain(is_own);
        }
        has_own
    }
}

/// A function that was found by its name, since its file no longer has it.
fn having_left(found: Found, line: u32) -> Found {
    match found {
        Found::Function {
            candidates,
            confidence,
            ..
        } => Found::Function {
            candidates,
            confidence,
            doubt: Some(Reason::LineMoved(line)),
        },
        other => other,
    }
}

/// A frame that has only a name is of machine code, unless its tool says otherwise.
fn is_in_language(frame: &Frame, source: &Source) -> bool {
    let is_named = |name: &str| source.language.names.contains(&name);
    match frame.language {
        Some(language) => is_named(language),
        None => {
            source.language.is_c_family() || LINKERS.languages.iter().any(|name| is_named(name))
        }
    }
}

/// A file's functions that a frame can mean. `TEST(Books, Add)` runs as `Books_Add_Test::TestBody`,
/// and a lambda by the name of what it is assigned to.
fn namesakes_in(source: &Arc<Source>, function: &Function, line: u32) -> Vec<Decl> {
    let can_run = |decl: &Decl| {
        decl.is_scope()
            || decl.kind == Kind::Macro
            || !source.language.is_c_family() && decl.kind.is_class()
    };
    let mut found: Vec<Decl> = Decl::named_or_titled(source, function.name())
        .filter(can_run)
        .collect();

    found.retain(|decl| !is_of_other_class(decl, function));

    let is_made_for_it = |decl: &Decl| {
        let mut words = decl
            .name()
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        decl.is(Traits::BY_MACRO | Traits::TITLE)
            && words
                .rfind(|word| !word.is_empty())
                .is_some_and(|word| function.qualified.contains(word))
    };
    let is_named_so =
        |decl: &Decl| !source.language.is_c_family() && decl.name() == function.name();
    let around = Decl::around(source, source.code_on(line).start);
    found.extend(around.filter(|decl| is_made_for_it(decl) || is_named_so(decl)));
    found.dedup();
    found
}

/// `B::run()` is no `A::run`, and `other::A::run()` no `own::A::run`. A compiler may leave out the
/// class, and a macro may name a namespace.
fn is_of_other_class(decl: &Decl, function: &Function) -> bool {
    let (scope, _) = split_qualified(&function.qualified);
    if scope.is_empty() || !decl.source.language.is_c_family() {
        return false;
    }

    let written: Vec<&str> = scope.split("::").collect();
    let own: Vec<&str> = decl.container().split("::").collect();
    let is_unwritten =
        |part: &&str| !part.is_empty() && !is_shouted(part.as_bytes()) && !written.contains(part);
    let is_in_other_namespace = own.first().is_some_and(is_unwritten) && !own.contains(&written[0]);
    own.last().is_some_and(is_unwritten) || is_in_other_namespace
}

fn holds(decl: &Decl, line: u32) -> bool {
    decl.source.lines_of(decl.extent).contains(&line)
}
