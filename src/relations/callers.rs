//! The calls that can run a function: those that name it, those of the methods that it overrides,
//! and those at the end of its trail.

use std::sync::Arc;

use hashbrown::HashSet;

use super::calls::{Call, caller_at, is_worth_following, may_be_signal};
use super::flow::{Link, Linking};
use super::groups::Groups;
use super::reach::{Breadth, Neighbours};
use super::sightings::look_at;
use super::uses::{self, Doubted, Reference, Sought};
use super::{LONG_ANSWER, Relations, Take};
use crate::evidence::{Confidence, Doubt, Gap, Reason, Use};
use crate::index::Progress;
use crate::lang::{Kind, Role};
use crate::resolve::{
    Carrier, Decl, Flow, Holding, Mention, Semantics, Sighted, Sighting, Step, Symbol,
};
use crate::search::{FileHits, Hit};

/// A list is mostly doubted once so many more of its files have likely calls than certain ones.
const FEW_DOUBTED: usize = 16;

fn is_call(semantics: &dyn Semantics, reference: &Reference) -> bool {
    let (_, role) = semantics.source().kind_and_role(reference.at);
    reference.is_call || role == Role::Call || !semantics.has_call_syntax()
}

fn steps(flow: &dyn Flow, mention: Mention) -> Sighted<Step> {
    flow.steps(mention, Carrier::Name)
}

/// The references in one file that are no plain calls.
#[derive(Default)]
struct Values {
    sighted: Vec<Sighted<Step>>,
    /// Some are in a language whose values are not followed.
    has_unfollowed: bool,
}

impl Values {
    fn among(semantics: &dyn Semantics, sought: &Sought, references: &[Reference]) -> Values {
        let is_guess = |reference: &Reference| reference.confidence.is_guess();
        let is_holder = sought
            .symbols()
            .iter()
            .any(|symbol| symbol.kind().is_object());

        // In a macro's body, only the macro's calls tell whose member `object->run()` calls.
        let is_value = |reference: &&Reference| {
            !is_call(semantics, reference) || is_holder && is_guess(reference)
        };
        let values = || {
            references
                .iter()
                .filter(is_value)
                .filter(|value| !semantics.is_import(value.at))
        };
        Values {
            sighted: look_at(semantics, sought, values().map(|value| value.at), &steps),
            has_unfollowed: semantics.flow().is_none() && !values().all(is_guess),
        }
    }

    fn add(&mut self, more: Values) {
        self.sighted.extend(more.sighted);
        self.has_unfollowed |= more.has_unfollowed;
    }
}

/// Hands over lines, each once.
struct Listing<'t> {
    take: Take<'t>,
    listed: HashSet<(bstr::BString, u32)>,
}

impl Listing<'_> {
    fn give(&mut self, mut files: Vec<FileHits>, progress: Progress) {
        for file in &mut files {
            let lines: Vec<u32> = file.hits.iter().map(|hit| hit.line).collect();
            file.hits
                .retain(|hit| !self.listed.contains(&(file.path.clone(), hit.line)));
            self.listed
                .extend(lines.into_iter().map(|line| (file.path.clone(), line)));
        }
        files.retain(|file| !file.hits.is_empty());
        (self.take)(files, progress);
    }

    fn give_links(&mut self, links: &[Link]) {
        let mut seen = HashSet::new();
        let mut groups = Groups::default();
        for link in links
            .iter()
            .filter(|link| seen.insert((link.source.file, link.source.line_of(link.at.start))))
        {
            groups.add(&link.source, hit_of(link), link.confidence);
        }
        self.give(groups.0, Progress::default());
    }
}

fn hit_of(link: &Link) -> Hit {
    let mut hit = Hit::on_name(&link.source, link.at);
    hit.reason = (!link.confidence.is_guess()).then(|| Arc::new(link.reason.clone()));

    if let Some(meaning) = &mut hit.meaning {
        meaning.kind = None;
        meaning.role = match link.linking {
            Linking::Calls | Linking::Through(_) => Role::Call,
            Linking::Causes | Linking::HandsOver => Role::Use,
        };
    }
    hit
}

impl Relations<'_> {
    /// Whether a symbol is something that is called. The callers of any other are its users.
    fn is_called(&self, symbol: &Symbol) -> bool {
        let is_called = |decl: &Decl| {
            let takes_arguments = decl.kind == Kind::Macro && !decl.parameters.is_empty();
            takes_arguments || decl.kind == Kind::Label && decl.is_scope()
        };
        symbol.kind().is_callable()
            || symbol.decl().is_some_and(is_called)
            || self.holds_function(symbol)
    }

    pub(super) fn callers(&self, symbols: &[Symbol], take: Take) {
        if !symbols.iter().any(|symbol| self.is_called(symbol)) {
            return self.uses(symbols, take);
        }

        let mut listing = Listing {
            take,
            listed: HashSet::new(),
        };
        let mut guesses = Vec::new();
        let mut values = self.list_calls(symbols, None, &mut listing, &mut guesses);
        let mut steps = self.completed(
            &self.sought(symbols),
            std::mem::take(&mut values.sighted),
            &steps,
        );

        for base in self.virtual_stand_ins(symbols) {
            let reason = Arc::new(Reason::ThroughVirtual(base.qualified()));
            let base = [base];
            let of_base = self.list_calls(&base, Some(&reason), &mut listing, &mut guesses);
            steps.extend(self.completed(&self.sought(&base), of_base.sighted, &self::steps));
        }

        let is_lost = self.summing_up_gaps(|| self.list_trail(symbols, steps, &mut listing));
        if let Some(function) = symbols.first().filter(|_| is_lost || values.has_unfollowed) {
            self.resolver.note(Gap::AddressTaken {
                function: function.qualified(),
            });
        }
        self.note_unseen_callers(symbols, listing.listed.is_empty());
        listing.give(guesses, Progress::default());
        self.note_unnamed_uses(symbols);
    }

    /// An override is called by its library whoever else calls it. The other ways are worth telling
    /// only of a function that seems to have no callers.
    fn note_unseen_callers(&self, symbols: &[Symbol], has_none: bool) {
        let Some(function) = symbols.first().and_then(Symbol::decl) else {
            return;
        };
        let is_override = || {
            let says_so = self.is_virtual_in_class(function)
                || self.of_decl(function).declares_override(function);
            says_so && self.overridden(function).is_empty()
        };

        let how = if has_none {
            self.unseen_use(function)
        } else {
            let by_language = is_override().then(|| self.of_decl(function).unseen_use(function));
            by_language.flatten().filter(|how| *how == Use::OutsideBase)
        };
        if let Some(how) = how {
            self.resolver.note(Gap::UnseenUse(how));
        }
    }

    /// A trail passes many names that nobody asked about. That one of them has too many namesakes
    /// is told as the trail's being lost.
    fn summing_up_gaps(&self, follow: impl FnOnce() -> bool) -> bool {
        let earlier = self.resolver.take_gaps();
        let is_lost = follow();

        let (crowds, others): (Vec<Gap>, Vec<Gap>) = self
            .resolver
            .take_gaps()
            .into_iter()
            .partition(|gap| matches!(gap, Gap::TooMany { .. }));
        for gap in earlier.into_iter().chain(others) {
            self.resolver.note(gap);
        }
        is_lost || !crowds.is_empty()
    }

    /// Lists the calls that name some symbols, the certain ones first. Those that only the name
    /// speaks for are left in `guesses`.
    fn list_calls(
        &self,
        symbols: &[Symbol],
        through: Option<&Arc<Reason>>,
        listing: &mut Listing,
        guesses: &mut Vec<FileHits>,
    ) -> Values {
        let sought = self.sought_in_full(symbols);
        let digest = |semantics: &dyn Semantics, mut references: Vec<Reference>| {
            let values = Values::among(semantics, &sought, &references);
            references.retain(|reference| is_call(semantics, reference));

            let mut files = uses::lines(semantics.source(), &references);
            for hit in files
                .iter_mut()
                .flat_map(|file| &mut file.hits)
                .filter(|_| through.is_some())
            {
                hit.confidence = hit.confidence.map(|own| own.doubting(Doubt::Indirect));
                hit.reason = through.cloned();
            }
            (files, values)
        };

        let mut all = Values::default();
        let mut doubted = Doubted::default();
        let mut certain_files = 0;
        let mut is_mostly_doubted = false;
        self.each_referrer(&sought, digest, |results, progress| {
            let (files, values): (Vec<_>, Vec<_>) = results.into_iter().unzip();
            values.into_iter().for_each(|more| all.add(more));
            let certain = doubted.hold_back(files.into_iter().flatten());
            certain_files += certain.len();
            listing.give(certain, progress);

            // Hardly a call of a function with twins is certain, so nothing would show until the end.
            is_mostly_doubted |= doubted.likely.len() > certain_files + FEW_DOUBTED;
            if self.is_watched && is_mostly_doubted && progress.total >= LONG_ANSWER {
                listing.give(std::mem::take(&mut doubted.likely), progress);
            }
        });

        listing.give(doubted.likely, Progress::default());
        guesses.extend(doubted.by_name);
        all
    }

    /// Lists where some functions are handed over, who starts them, and the calls that run them.
    /// Returns whether the trail is lost anywhere.
    fn list_trail(
        &self,
        symbols: &[Symbol],
        steps: Vec<Sighting<Step>>,
        listing: &mut Listing,
    ) -> bool {
        let mut trail = self.trail(&steps);
        if steps.is_empty() {
            trail.links.extend(
                symbols
                    .iter()
                    .flat_map(|symbol| self.dispatch_links(symbol)),
            );
        }

        let mut guesses = Vec::new();
        let mut give = |mut links: Vec<Link>| {
            links.retain(|link| !is_within_own_function(link, symbols));
            guesses.extend(links.extract_if(.., |link| link.confidence.is_guess()));
            listing.give_links(&links);
        };

        give(trail.links.clone());
        give(self.starters(&trail));
        let is_lost = self.follow_stores(&trail, |_| true, &mut give);
        listing.give_links(&guesses);
        is_lost || trail.is_lost
    }

    /// Where a method may be called by the pattern of its name.
    fn dispatch_links(&self, method: &Symbol) -> Vec<Link> {
        let semantics = self.of(method);
        let places = semantics
            .flow()
            .zip(method.decl())
            .map(|(flow, method)| flow.dispatchers(method));

        let link = |(source, at, reason)| Link {
            source,
            at,
            reason,
            confidence: Confidence::Doubted(Doubt::Made),
            linking: Linking::Calls,
        };
        places.unwrap_or_default().into_iter().map(link).collect()
    }

    /// The calls of one breadth that can run a function.
    pub(super) fn calls_to(&self, callee: &Symbol, breadth: Breadth) -> Neighbours {
        let symbols = std::slice::from_ref(callee);
        if breadth == Breadth::Direct {
            return self.calls_naming(callee, callee);
        }

        let mut found = Neighbours::default();
        let bases = self.virtual_stand_ins(symbols);
        let trail = self.trails.read(&callee.id(), || {
            let mut all = self.sightings(symbols, &steps);
            all.extend(self.sightings(&bases, &steps));
            all.retain(|step| !is_plain_call(step));
            Arc::new(self.trail(&all))
        });

        let mut links = Vec::new();
        if breadth == Breadth::Narrow {
            links.extend(
                trail
                    .links
                    .iter()
                    .filter(|link| matches!(link.linking, Linking::Calls | Linking::Causes))
                    .cloned(),
            );
            links.extend(
                self.dispatch_links(callee)
                    .into_iter()
                    .filter(|_| trail.links.is_empty()),
            );
            links.extend(self.starters(&trail));
            self.follow_stores(&trail, may_be_signal, &mut |more| links.extend(more));
            found.calls.extend(self.calls_from_lambdas(callee));
        } else {
            links.extend(
                trail
                    .links
                    .iter()
                    .filter(|link| matches!(link.linking, Linking::Through(_)))
                    .cloned(),
            );
            // A call through a `void *` member could be of anything, and is slow to find.
            let is_typed =
                |holder: &Symbol| self.holding(holder, Carrier::Name) != Holding::Address;
            let is_lost = self.follow_stores(&trail, is_typed, &mut |more| links.extend(more))
                || !trail.is_stored_only_in(is_typed);
            found
                .gaps
                .extend((is_lost || trail.is_lost).then_some(Gap::PointerCalls));
            bases
                .iter()
                .for_each(|base| found.add(self.calls_naming(base, callee)));
        }

        for link in links {
            if link.confidence.is_guess() {
                found.gaps.insert(Gap::UntypedCalls);
            } else {
                found.calls.extend(
                    self.callers_at(&link)
                        .into_iter()
                        .map(|caller| Call::along(&link, caller, callee)),
                );
            }
        }
        found
    }

    /// A macro that is defined inside a function pastes its calls there, so both can be the caller.
    fn callers_at(&self, link: &Link) -> Vec<Symbol> {
        let around = Decl::around(&link.source, link.at.start).filter(super::calls::can_call);
        let semantics = self.resolver.semantics(&link.source);
        let lambda = semantics
            .flow()
            .and_then(|flow| flow.lambda_around(link.at.start));
        around.map(Symbol::from).chain(lambda).collect()
    }

    /// A call in a lambda is its function's, and also that of whatever runs the lambda.
    fn calls_from_lambdas(&self, callee: &Symbol) -> Vec<Call> {
        let direct = self.neighbours(callee, super::reach::Direction::Backward, Breadth::Direct);
        let from_lambda = |call: &Call| {
            let lambda = self.of(&call.caller).flow()?.lambda_around(call.at.start)?;
            Some(Call {
                caller: lambda,
                ..call.clone()
            })
        };
        direct.calls.iter().filter_map(from_lambda).collect()
    }

    /// The calls that are written as `called`, as calls of `callee`.
    fn calls_naming(&self, called: &Symbol, callee: &Symbol) -> Neighbours {
        let through = (called.id() != callee.id()).then(|| called.clone());
        let how = through
            .as_ref()
            .map(|base| Arc::new(Reason::ThroughVirtual(base.qualified())));
        let directness = Confidence::proved_if(through.is_none(), Doubt::Indirect);

        let digest = |semantics: &dyn Semantics, references: Vec<Reference>| {
            let source = semantics.source();
            let mut found = Neighbours::default();

            for reference in references {
                let offset = reference.at.start;
                if !is_call(semantics, &reference) {
                    found
                        .gaps
                        .extend(semantics.flow().is_none().then_some(Gap::PointerCalls));
                } else if !is_worth_following(called, reference.confidence) {
                    found.gaps.insert(Gap::UntypedCalls);
                } else if let Some(caller) = caller_at(source, offset) {
                    found.calls.push(Call {
                        caller: caller.into(),
                        at: reference.at,
                        callee: callee.clone(),
                        confidence: reference.confidence.and(directness),
                        how: how.clone(),
                        through: through.clone(),
                    });
                } else if Decl::around(source, offset).any(|decl| decl.kind == Kind::Member) {
                    found.gaps.insert(Gap::InitialiserCalls);
                }
            }
            found
        };

        let mut all = Neighbours::default();
        let sought = self.sought_in_full(std::slice::from_ref(called));
        self.each_referrer(&sought, digest, |results, _| {
            results.into_iter().for_each(|more| all.add(more));
        });
        all
    }
}

fn is_plain_call(step: &Sighting<Step>) -> bool {
    matches!(step.what, Step::Called)
        && step.by.is_none()
        && step.source.kind_and_role(step.at).1 == Role::Call
}

/// Asked about with the function that it is written in, a lambda adds only what lies outside that.
fn is_within_own_function(link: &Link, symbols: &[Symbol]) -> bool {
    let holds_it = |function: &Decl| {
        function.source.file == link.source.file && function.extent.contains(link.at.start)
    };
    symbols.iter().any(Symbol::is_lambda) && symbols.iter().filter_map(Symbol::decl).any(holds_it)
}
