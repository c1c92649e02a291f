//! Gathers what happens at each mention of some symbols: at their names, where macros paste those
//! together, and at the calls of the macros that have them in their bodies.

use std::sync::Arc;

use hashbrown::HashSet;

use super::Relations;
use super::uses::Sought;
use crate::evidence::{Confidence, Doubt, Gap};
use crate::index::Progress;
use crate::lang::Span;
use crate::resolve::{Decl, Flow, Mention, Semantics, Sighted, Sighting, Symbol};
use crate::search::parallel;
use crate::source::Source;

/// How many macros deep the calls of a macro are followed.
const DEEPEST_MACRO: usize = 6;
/// The most files that are read for the calls of one macro, and of the macros that call it.
const MOST_CALLING_FILES: usize = 6000;
/// Namesakes are pasted alike, so the first few stand for all.
const MOST_PASTED: usize = 16;

/// The way from a mention in a macro's body, through the macros that call that one.
struct Descent {
    within: Vec<Decl>,
    files_left: usize,
}

/// Asks one question about a mention.
pub type Look<'l, T> = &'l (dyn Fn(&dyn Flow, Mention) -> Sighted<T> + Sync);

/// What each of some places in one file comes to, where that is anything.
pub fn look_at<T>(
    semantics: &dyn Semantics,
    sought: &Sought,
    places: impl IntoIterator<Item = Span>,
    look: Look<T>,
) -> Vec<Sighted<T>> {
    let Some(flow) = semantics.flow() else {
        return Vec::new();
    };

    let places = places
        .into_iter()
        .take_while(|_| !semantics.resolver().cancel.is_cancelled());
    let each = places.map(|at| look(flow, sought.mention(at)));
    each.filter(|sighted| !sighted.found.is_empty() || sighted.open_in.is_some())
        .collect()
}

impl Relations<'_> {
    pub(super) fn sightings<T: Send>(&self, symbols: &[Symbol], look: Look<T>) -> Vec<Sighting<T>> {
        self.sightings_of(&self.sought(symbols), look)
    }

    pub(super) fn sightings_of<T: Send>(&self, sought: &Sought, look: Look<T>) -> Vec<Sighting<T>> {
        let mut all = Vec::new();
        self.each_sighting(sought, look, &mut |more, _| all.extend(more));
        all
    }

    /// Hands over the sightings as they are found.
    pub(super) fn each_sighting<T: Send>(
        &self,
        sought: &Sought,
        look: Look<T>,
        take: &mut dyn FnMut(Vec<Sighting<T>>, Progress),
    ) {
        let read =
            |semantics: &dyn Semantics| look_at(semantics, sought, sought.uses_in(semantics), look);

        let mut open = Vec::new();
        self.each_file(sought, read, |files, progress| {
            let (unsettled, settled): (Vec<_>, Vec<_>) = files
                .into_iter()
                .flatten()
                .partition(|sighted| sighted.open_in.is_some());
            open.extend(unsettled);
            take(
                settled
                    .into_iter()
                    .flat_map(|sighted| sighted.found)
                    .collect(),
                progress,
            );
        });
        take(self.completed(sought, open, look), Progress::default());
    }

    /// What was sighted at the names, with all that is sighted where no name is written.
    pub(super) fn completed<T: Send>(
        &self,
        sought: &Sought,
        mut each: Vec<Sighted<T>>,
        look: Look<T>,
    ) -> Vec<Sighting<T>> {
        let symbols = sought.symbols();
        for lambda in symbols.iter().filter(|symbol| symbol.is_lambda()) {
            each.extend(look_at(&*self.of(lambda), sought, [lambda.at()], look));
        }

        let mut seen = HashSet::new();
        let definitions = symbols
            .iter()
            .filter_map(Symbol::decl)
            .filter(|decl| !decl.is_local());
        for (source, word) in definitions
            .take(MOST_PASTED)
            .flat_map(|decl| self.pasted_from(decl))
        {
            if seen.insert((source.file, word)) {
                each.extend(look_at(
                    &*self.resolver.semantics(&source),
                    sought,
                    [word],
                    look,
                ));
            }
        }

        self.through_macros(sought, each, look)
    }

    pub(super) fn pasted_from(&self, decl: &Decl) -> Vec<(Arc<Source>, Span)> {
        let semantics = self.of_decl(decl);
        semantics
            .flow()
            .map(|flow| flow.pasted_from(decl))
            .unwrap_or_default()
    }

    /// Settles what is sighted in macros' bodies by reading their calls.
    pub(super) fn through_macros<T: Send>(
        &self,
        sought: &Sought,
        each: Vec<Sighted<T>>,
        look: Look<T>,
    ) -> Vec<Sighting<T>> {
        let (mut found, bodies) = by_macro(each);
        let macros: Vec<Decl> = bodies.iter().map(|(called, _)| called.clone()).collect();

        // Most macros are called in a file or two, so the threads share out the macros.
        let at_calls = parallel::map(&macros, self.resolver.cancel, |called| {
            let mut descent = Descent {
                within: Vec::new(),
                files_left: MOST_CALLING_FILES,
            };
            self.sighted_at_calls(sought, called, look, &mut descent)
        });

        for ((_, body), at_calls) in bodies.into_iter().zip(at_calls) {
            found.extend(settled(body, at_calls));
        }
        found
    }

    /// `None` if the calls were not read.
    fn sighted_at_calls<T: Send>(
        &self,
        sought: &Sought,
        called: &Decl,
        look: Look<T>,
        descent: &mut Descent,
    ) -> Option<Vec<Sighting<T>>> {
        if descent.within.contains(called) {
            return Some(Vec::new());
        }

        let symbols = [called.clone().into()];
        let mut calls = self.sought(&symbols);
        calls.within.clone_from(&sought.within);
        let files = self.files_to_read(&calls).len();
        if descent.within.len() >= DEEPEST_MACRO || files > descent.files_left {
            let outermost = descent.within.first().unwrap_or(called);
            self.resolver.note(Gap::UnreadCalls {
                of: outermost.name().to_owned(),
            });
            return None;
        }
        descent.files_left -= files;

        let read = |semantics: &dyn Semantics| {
            let places = self
                .references_in(semantics, &calls)
                .map(|reference| reference.at);
            look_at(semantics, sought, places, look)
        };
        let mut each = Vec::new();
        self.each_file(&calls, read, |files, _| {
            each.extend(files.into_iter().flatten())
        });

        descent.within.push(called.clone());
        let (mut found, bodies) = by_macro(each);
        for (outer, body) in bodies {
            let at_calls = self.sighted_at_calls(sought, &outer, look, descent);
            found.extend(settled(body, at_calls));
        }
        descent.within.pop();
        Some(found)
    }
}

/// All that is sighted in the body of one macro.
type Body<T> = (Decl, Sighted<T>);

/// Parts what is settled from what is open.
fn by_macro<T>(each: Vec<Sighted<T>>) -> (Vec<Sighting<T>>, Vec<Body<T>>) {
    let mut found = Vec::new();
    let mut bodies: Vec<Body<T>> = Vec::new();
    for mut sighted in each {
        match (sighted.open_in.take(), bodies.last_mut()) {
            (None, _) => found.extend(sighted.found),
            (Some(called), Some((last, body))) if called == *last => {
                body.found.extend(sighted.found);
                body.fallback.extend(sighted.fallback);
            }
            (Some(called), _) => bodies.push((called, sighted)),
        }
    }
    (found, bodies)
}

/// What a macro's body comes to, given what was sighted at its calls.
fn settled<T>(mut body: Sighted<T>, at_calls: Option<Vec<Sighting<T>>>) -> Vec<Sighting<T>> {
    let is_guess = |sighting: &Sighting<T>| sighting.confidence.is_guess();
    let Some(at_calls) = at_calls else {
        return body.found.into_iter().chain(body.fallback).collect();
    };

    if at_calls.is_empty() {
        let all = body.found.into_iter().chain(body.fallback);
        return all.filter(|sighting| !is_guess(sighting)).collect();
    }

    // Some call bears out what only the name spoke for.
    if !at_calls.iter().all(is_guess) {
        for sighting in &mut body.found {
            sighting.confidence = sighting.confidence.min(Confidence::Doubted(Doubt::InMacro));
        }
    }
    body.found.into_iter().chain(at_calls).collect()
}
