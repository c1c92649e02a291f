//! Puts each frame on a line of the checkout. A trace may be of another version of the code, so a
//! line is believed only if it lies in the function that its frame names.

use std::sync::Arc;

use bstr::{BString, ByteSlice};

use super::files::{Fit, fits, former_root, was_in_checkout};
use super::frame::{Frame, Function, Sort};
use crate::checkout::{file_name, is_outside};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::index::Provenance;
use crate::lang::{Kind, Role, Span, Traits};
use crate::relations::{Relations, Towards};
use crate::resolve::{Decl, LINKERS, Resolver, Symbol};
use crate::search::{FileHits, Hit, Place};
use crate::source::Source;

/// How many files of one name, and how many functions, are tried for a frame.
const MOST_CANDIDATES: usize = 40;

#[derive(Clone, Debug)]
pub struct Located {
    pub frame: Frame,
    /// It has one hit. `None` for a frame from outside.
    pub file: Option<FileHits>,
}

/// What a frame says of itself, before its neighbours are looked at.
#[derive(Clone)]
enum Found {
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
        /// Why the line that it has is not believed.
        doubt: Option<Reason>,
    },
}

impl Found {
    fn functions(&self) -> &[Symbol] {
        match self {
            Found::Outside => &[],
            Found::Line { function, .. } => function.as_slice(),
            Found::Function { candidates, .. } => candidates,
        }
    }
}

struct Locating<'a> {
    resolver: &'a Resolver<'a>,
    relations: Relations<'a>,
    /// Where the checkout was on the machine that the trace is from.
    roots: Vec<BString>,
}

/// Hands over each frame, in order.
pub fn locate<'a>(resolver: &'a Resolver<'a>, frames: &[Frame], take: &mut dyn FnMut(Located)) {
    let locating = Locating {
        resolver,
        relations: Relations::new(resolver),
        roots: former_roots(resolver, frames),
    };
    let wanted = frames
        .iter()
        .take_while(|_| !resolver.cancel.is_cancelled());
    let mut found: Vec<Found> = wanted.map(|frame| locating.find(frame)).collect();

    for index in (0..found.len()).take_while(|_| !resolver.cancel.is_cancelled()) {
        let callee = callee_of(frames, index).filter(|&callee| callee < found.len());
        let call =
            callee.and_then(|callee| locating.call(&found[index], &frames[callee], &found[callee]));

        match (
            &call,
            caller_of(frames, index).and_then(|caller| found.get(caller)),
        ) {
            (Some(call), _) => narrow(&mut found[index], &call.caller),
            (None, Some(caller)) if found[index].functions().len() > 1 => {
                let call = locating
                    .relations
                    .call_towards(caller.functions(), found[index].functions());
                call.inspect(|call| narrow(&mut found[index], &call.callee));
            }
            _ => {}
        }

        let frame = frames[index].clone();
        let callee = callee.and_then(|callee| frames[callee].function.as_ref());
        take(Located {
            file: hit_of(&frame, &found[index], call, callee),
            frame,
        });
    }
}

fn former_roots(resolver: &Resolver, frames: &[Frame]) -> Vec<BString> {
    let root_of = |place: &Place| {
        let best = fits(&resolver.corpus.snapshot, &place.path)
            .into_iter()
            .next()?;
        former_root(&place.path, &best)
    };

    let mut roots: Vec<BString> = frames
        .iter()
        .filter_map(|frame| root_of(frame.place.as_ref()?))
        .collect();
    roots.sort();
    roots.dedup();
    roots
}

/// The frame that one called. The kernel's guesses stand between the real ones.
fn callee_of(frames: &[Frame], index: usize) -> Option<usize> {
    let callee = match frames[index].sort {
        Sort::Caller | Sort::Unreliable => frames[..index]
            .iter()
            .rposition(|frame| frame.sort != Sort::Unreliable)?,
        Sort::CallerOfNext => index + 1,
        Sort::Innermost | Sort::Message => return None,
    };
    (frames.get(callee)?.sort != Sort::Message).then_some(callee)
}

fn caller_of(frames: &[Frame], index: usize) -> Option<usize> {
    let next = (index + 1..frames.len()).find(|&next| frames[next].sort != Sort::Unreliable)?;
    (callee_of(frames, next) == Some(index)).then_some(next)
}

/// Of namesakes, a call between two frames says which is meant.
fn narrow(found: &mut Found, meant: &Symbol) {
    if let Found::Function { candidates, .. } = found {
        *candidates = vec![meant.clone()];
    }
}

impl<'a> Locating<'a> {
    fn find(&self, frame: &Frame) -> Found {
        let by_name = || {
            frame
                .function
                .as_ref()
                .and_then(|function| self.by_name(frame, function))
        };
        let by_place = || {
            frame
                .place
                .as_ref()
                .and_then(|place| self.by_place(frame, place))
        };

        let found = match (frame.sort, &frame.place) {
            (Sort::Message, _) => by_name().or_else(by_place),
            (_, None) => by_name(),
            (_, Some(place)) => {
                let has_moved =
                    || was_in_checkout(&self.resolver.corpus.snapshot, &place.path, &self.roots);
                let elsewhere = || {
                    by_name()
                        .filter(|_| has_moved())
                        .map(|found| having_left(found, place.line))
                };
                match by_place() {
                    Some(Found::Line {
                        doubt: Some(Reason::NotInFile(_)),
                        ..
                    })
                    | None
                        if let Some(found) = elsewhere() =>
                    {
                        Some(found)
                    }
                    found => found,
                }
            }
        };
        found.unwrap_or(Found::Outside)
    }

    fn by_place(&self, frame: &Frame, place: &Place) -> Option<Found> {
        let fits = fits(&self.resolver.corpus.snapshot, &place.path);
        let function = frame
            .function
            .as_ref()
            .filter(|_| frame.sort != Sort::Message);
        let read = |fit: &Fit| self.resolver.read(&fit.path).ok();

        // The function tells which of several files is meant, and bears out one that has moved.
        if let Some(function) = function {
            let with_function = fits.iter().take(MOST_CANDIDATES).filter_map(|fit| {
                let namesakes = namesakes_in(&read(fit)?, function, place.line);
                let is_borne_out = fit.shared > 1
                    || fit.is_whole
                    || namesakes.iter().any(|decl| holds(decl, place.line));
                (!namesakes.is_empty() && is_borne_out).then_some((fit, namesakes))
            });
            let mut all: Vec<_> = with_function.collect();
            let best = all.first().map(|(fit, _)| (fit.is_whole, fit.shared));
            all.retain(|(fit, _)| Some((fit.is_whole, fit.shared)) == best);

            if !all.is_empty() {
                return Some(
                    self.among(
                        all.into_iter()
                            .flat_map(|(_, namesakes)| namesakes)
                            .collect(),
                        function,
                        place.line,
                    ),
                );
            }
        }

        let best = fits
            .first()
            .filter(|fit| fit.is_whole || fit.shared > 1 && function.is_none())?;
        if function.is_some() && is_of_system(self.resolver, frame) {
            return None;
        }

        let source = read(best)?;
        let has_rival = fits
            .get(1)
            .is_some_and(|next| (next.is_whole, next.shared) == (best.is_whole, best.shared));
        let doubt = match function {
            Some(function) => Some(Reason::NotInFile(function.name().to_owned())),
            None if place.line > source.line_count() => Some(Reason::LineMoved(place.line)),
            None => (has_rival || !best.is_whole).then_some(Reason::AmbiguousPath),
        };
        let line = place.line.clamp(1, source.line_count());
        let around =
            Decl::around(&source, code_on(&source, line).start).find(|decl| decl.is_scope());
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

        let is_on_code =
            |decl: &&Decl| holds(decl, line) && !code_on(&decl.source, line).is_empty();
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
        let is_only_one =
            candidates.len() == 1 && matches!(answer.explanation(), Some(Reason::Namesakes(_)));
        let confidence = if is_only_one {
            Confidence::Proved
        } else {
            answer.confidence()
        };
        candidates.truncate(MOST_CANDIDATES);

        (!candidates.is_empty()).then_some(Found::Function {
            candidates,
            confidence,
            doubt: None,
        })
    }

    /// Where a frame with no line calls the frame before it.
    fn call(&self, caller: &Found, callee_frame: &Frame, callee: &Found) -> Option<Towards> {
        let Found::Function { candidates, .. } = caller else {
            return None;
        };

        let function = callee_frame.function.as_ref();
        if function.is_some_and(|function| function.is_lambda) {
            return None;
        }

        let relations = &self.relations;
        relations
            .direct_call(candidates, callee.functions())
            .or_else(|| relations.call_by_name(candidates, function?.name(), callee.functions()))
            .or_else(|| relations.call_towards(candidates, callee.functions()))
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

fn is_of_system(resolver: &Resolver, frame: &Frame) -> bool {
    is_in_library(resolver, frame) || frame.function.as_ref().is_some_and(is_of_runtime)
}

/// `libc.so.6` and `libc-2.31.so` are `libc`, and `libcurl.so` is not.
fn is_in_library(resolver: &Resolver, frame: &Frame) -> bool {
    let name = frame
        .module
        .as_deref()
        .map(|module| file_name(module.as_bytes()))
        .unwrap_or_default();
    let is_named = |library: &&String| {
        matches!(
            name.strip_prefix(library.as_bytes()),
            Some([] | [b'.' | b'-' | b'_', ..])
        )
    };

    let checkout = resolver
        .corpus
        .checkout
        .root
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    LINKERS
        .libraries
        .iter()
        .find(is_named)
        .is_some_and(|library| !checkout.ends_with(library))
}

fn is_of_runtime(function: &Function) -> bool {
    let first = function.qualified.split("::").next().unwrap_or_default();
    LINKERS.runtimes.iter().any(|runtime| runtime == first)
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
    let around = Decl::around(source, code_on(source, line).start);
    found.extend(around.filter(|decl| is_made_for_it(decl) || is_named_so(decl)));
    found.dedup();
    found
}

fn holds(decl: &Decl, line: u32) -> bool {
    let source = &decl.source;
    (source.line_of(decl.extent.start)..=source.line_of(decl.extent.end.saturating_sub(1)))
        .contains(&line)
}

/// A line without its indentation. It is empty for one that has no code, and so cannot have run.
fn code_on(source: &Source, line: u32) -> Span {
    let span = source.line(line).unwrap_or(Span::EMPTY);
    let text = span.of(&source.text);
    let start = span.start + (text.len() - text.trim_start().len()) as u32;

    let is_comment = |offset: u32| {
        crate::lang::regions::region_at(source.regions(), offset)
            .is_some_and(|region| region.is_comment)
    };
    let end = if is_comment(start) && is_comment(span.end.saturating_sub(1)) {
        start
    } else {
        span.end
    };
    Span { start, end }
}

fn hit_of(
    frame: &Frame,
    found: &Found,
    call: Option<Towards>,
    callee: Option<&Function>,
) -> Option<FileHits> {
    let (source, mut hit, mut confidence, doubt) = match (found, call) {
        (Found::Outside, _) => return None,
        (
            Found::Line {
                source,
                line,
                doubt,
                ..
            },
            _,
        ) => {
            let column = frame.place.as_ref().map_or(0, |place| place.column);
            (
                source.clone(),
                hit_on_line(source, *line, column, callee),
                Confidence::Proved,
                doubt.clone(),
            )
        }
        (
            Found::Function {
                confidence, doubt, ..
            },
            Some(call),
        ) => {
            let source = call.caller.source().clone();
            let mut hit = Hit::on_name(&source, call.at);
            hit.reason = Some(Arc::new(call.reason));
            (source, hit, confidence.and(call.confidence), doubt.clone())
        }
        (
            Found::Function {
                candidates,
                confidence,
                doubt,
            },
            None,
        ) => {
            let first = candidates.first()?;
            let mut hit = first.hit();
            hit.reason = (frame.sort != Sort::Message).then(|| Arc::new(Reason::NoLine));
            (first.source().clone(), hit, *confidence, doubt.clone())
        }
    };

    if let Some(doubt) =
        doubt.or((frame.sort == Sort::Unreliable).then_some(Reason::UnreliableFrame))
    {
        confidence = confidence.doubting(Doubt::ByName);
        hit.reason = Some(Arc::new(doubt));
    }
    hit.confidence = Some(confidence);
    Some(FileHits::new(&source, vec![hit]))
}

/// It is on the name of the frame before it, else on the trace's column, else on the line's first call.
fn hit_on_line(source: &Source, line: u32, column: u32, callee: Option<&Function>) -> Hit {
    let code = code_on(source, line);
    let words = || {
        source
            .identifiers(code)
            .filter(|word| source.is_code(word.start))
    };
    let line_start = source.line_around(code.start).start;

    let of_callee = || {
        words().find(|word| {
            callee.is_some_and(|callee| word.of(&source.text) == callee.name().as_bytes())
        })
    };
    let offset = column
        .checked_sub(1)
        .map(|column| line_start.saturating_add(column))
        .filter(|&offset| code.contains(offset));
    let name = match offset {
        Some(offset) => source.identifier_at(offset),
        None => {
            of_callee().or_else(|| words().find(|&word| source.kind_and_role(word).1 == Role::Call))
        }
    };

    match name {
        Some(name) => Hit::on_name(source, name),
        None => {
            let start = offset.unwrap_or(code.start);
            Hit {
                meaning: Some(source.surroundings(start).into()),
                ..Hit::bare(source, line, Span { start, end: start }, None)
            }
        }
    }
}
