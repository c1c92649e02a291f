//! From a holder to the functions that it can hold.

use std::collections::VecDeque;
use std::sync::Arc;

use hashbrown::HashSet;

use super::{Allowance, Holder};
use crate::evidence::{Confidence, Doubt, Gap, Reason};
use crate::index::{Progress, RowId};
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Role, Span, split_qualified};
use crate::relations::groups::Groups;
use crate::relations::sightings::look_at;
use crate::relations::uses::Reference;
use crate::relations::{LONG_ANSWER, Relations, Take};
use crate::resolve::{
    Accepts, Carrier, Decl, Flow, Holding, Mention, Related, Semantics, Sighting, Step, Symbol,
    Value,
};
use crate::search::{FileHits, Hit, parallel};
use crate::source::Source;

/// A function on its way into a holder.
#[derive(Clone)]
pub struct Filling {
    source: Arc<Source>,
    /// Where the function is named.
    at: Span,
    /// It is as sure as both that it gets there and that the name means this function.
    pub function: Related,
    /// How it gets there, unless it is simply assigned.
    reason: Option<Reason>,
}

type Tell<'t> = &'t mut dyn FnMut(&[Sighting<Value>], Progress);

fn is_function(value: &Value) -> bool {
    value.carrier == Carrier::Name && value.symbol.kind().is_callable()
}

fn values_at(
    semantics: &dyn Semantics,
    places: impl IntoIterator<Item = Span>,
    accepts: Accepts,
) -> Vec<Sighting<Value>> {
    let Some(flow) = semantics.flow() else {
        return Vec::new();
    };
    let places = places
        .into_iter()
        .take_while(|_| !semantics.resolver().cancel.is_cancelled());
    places.flat_map(|at| flow.values_at(at, accepts)).collect()
}

/// `is_direct` says that the value goes straight into the holder that was asked about.
fn filling(value: Sighting<Value>, is_direct: bool) -> Filling {
    let reason = match &value.what.step {
        Step::Stored(_) if is_direct && value.by.is_none() => None,
        Step::Stored(holder) => Some(Reason::Stored(holder.qualified())),
        Step::Connected(signal) => Some(Reason::Connected(signal.qualified())),
        Step::Passed { callee, .. } => Some(Reason::Passed {
            to: callee.name(),
            stored_in: None,
        }),
        _ => Some(Reason::Returned),
    };
    let confidence = value
        .confidence
        .and(Confidence::proved_if(is_direct, Doubt::Indirect));

    Filling {
        reason: reason.map(|reason| reason.by(value.by.as_deref())),
        source: value.source,
        at: value.at,
        function: Related::new(value.what.symbol, confidence),
    }
}

impl Relations<'_> {
    /// The functions that a holder can hold, the certain ones first.
    pub(in crate::relations) fn held_by(&self, symbol: &Symbol) -> Arc<[Filling]> {
        self.held_by_telling(symbol, &mut |_, _| {})
    }

    /// `tell` hears of the values that are put straight into it, as they are found.
    fn held_by_telling(&self, symbol: &Symbol, tell: Tell) -> Arc<[Filling]> {
        self.flow.held.read(&symbol.id(), || {
            let first = Holder::named(symbol.clone());
            let mut found = Vec::new();
            let mut seen: HashSet<_> = HashSet::from([first.id()]);
            let mut queue = VecDeque::from([first]);
            let mut allowance = Allowance::default();

            while let Some(holder) = queue.pop_front() {
                let is_direct = allowance.holders_followed == 0;
                if !self.allows(&mut allowance, &holder) {
                    continue;
                }

                let tell_if_direct: Tell = &mut |values, progress| {
                    if is_direct {
                        tell(values, progress);
                    }
                };
                for value in self.values_into(&holder, tell_if_direct) {
                    let Value {
                        symbol, carrier, ..
                    } = &value.what;
                    let earlier = Holder {
                        symbol: symbol.clone(),
                        carrier: *carrier,
                    };
                    if is_function(&value.what) {
                        found.push(filling(value, is_direct));
                    } else if self.is_followed_back(&earlier) && seen.insert(earlier.id()) {
                        queue.push_back(earlier);
                    }
                }
            }

            let place = |filling: &Filling| (filling.source.file.path(), filling.at);
            found.sort_by_key(|filling| (!filling.function.confidence.is_proved(), place(filling)));
            let mut seen = HashSet::new();
            found.retain(|filling| seen.insert((place(filling), filling.function.symbol.id())));
            found.into()
        })
    }

    /// A `void *` member holds all sorts of things, and would bring them all.
    fn is_followed_back(&self, holder: &Holder) -> bool {
        let loosest = if holder.is_local() {
            Holding::Address
        } else {
            Holding::Perhaps
        };
        let is_followed = self.holding(&holder.symbol, holder.carrier) <= loosest;
        if !is_followed {
            self.resolver.note(Gap::PointerCalls);
        }
        is_followed
    }

    fn values_into(&self, holder: &Holder, tell: Tell) -> Vec<Sighting<Value>> {
        let symbol = &holder.symbol;
        if holder.carrier == Carrier::Result {
            if symbol.kind() == Kind::Prototype {
                self.resolver.note(Gap::UnknownValue {
                    name: symbol.name(),
                });
            }
            return symbol
                .decl()
                .map(|function| self.values_returned(function))
                .unwrap_or_default();
        }

        let id = symbol.id();
        let is_put_there = |step: &Step| matches!(step, Step::Stored(own) | Step::Connected(own) if own.id() == id);

        let mut values = Vec::new();
        let look = |flow: &dyn Flow, mention: Mention| flow.fillings(mention, &is_put_there);
        let mut sought = self.sought_in_sight(symbol);
        if self.is_watched {
            sought.likeliest = self.sources_naming_class(symbol);
        }
        self.each_sighting(&sought, &look, &mut |more, progress| {
            tell(&more, progress);
            values.extend(more);
        });
        if symbol.kind().is_object() {
            values.extend(values_at(&*self.of(symbol), [symbol.at()], &is_put_there));
        }
        match symbol {
            Symbol::Declared(member) if member.kind == Kind::Member => {
                let classes = self.names_of_class(member);
                values.extend(
                    classes
                        .iter()
                        .flat_map(|class| self.values_listed(member, class, &is_put_there)),
                );
            }
            Symbol::Local(_, _, Kind::Argument) => values.extend(self.values_passed(symbol)),
            _ => {}
        }
        values
    }

    /// A member is mostly filled in a source file that names its class, and seldom in the headers that
    /// lie nearer to it.
    fn sources_naming_class(&self, member: &Symbol) -> Vec<RowId> {
        let class = member
            .decl()
            .map(|member| split_qualified(member.container()).1);
        let naming =
            class.and_then(|class| self.resolver.corpus.snapshot.files_naming(class.as_bytes()));

        let mut rows = naming.unwrap_or_default();
        rows.retain(|&row| !self.resolver.indexed(row).language().is_header());
        rows
    }

    fn values_returned(&self, function: &Decl) -> Vec<Sighting<Value>> {
        let mut returns = function.source.occurrences("return");
        returns.retain(|at| function.body.contains(at.start));
        values_at(&*self.of_decl(function), returns, &|step| {
            matches!(step, Step::Returned(_))
        })
    }

    /// What the calls of a parameter's function give it.
    fn values_passed(&self, parameter: &Symbol) -> Vec<Sighting<Value>> {
        let Some(function) =
            Decl::around(parameter.source(), parameter.at().start).find(|around| around.is_scope())
        else {
            return Vec::new();
        };
        let is_it =
            |own: &Option<Symbol>| own.as_ref().is_some_and(|own| own.id() == parameter.id());
        let Some(own_position) = self.parameters(&function).iter().position(is_it) else {
            return Vec::new();
        };

        let mut callees = vec![Symbol::from(function)];
        callees.extend(self.virtual_stand_ins(&callees));
        let is_passed = |step: &Step| match step {
            Step::Passed { callee, position } => {
                *position == own_position && callees.iter().any(|own| own.id() == callee.id())
            }
            _ => false,
        };

        // A constructor's calls are found by its class's name, and no other's are in a macro's body.
        if callees[0].decl().is_some_and(Decl::is_constructor) {
            let digest = |semantics: &dyn Semantics, references: Vec<Reference>| {
                values_at(
                    semantics,
                    references.iter().map(|reference| reference.at),
                    &is_passed,
                )
            };
            let mut values = Vec::new();
            self.each_referrer(&self.sought(&callees), digest, |more, _| {
                values.extend(more.into_iter().flatten())
            });
            return values;
        }
        self.sightings(&callees, &|flow, mention| {
            // A call through a pointer to the function gives it arguments too.
            let steps = flow.steps(mention, Carrier::Name).found;
            if steps
                .iter()
                .any(|step| !matches!(step.what, Step::Called | Step::Lost(_)))
            {
                self.resolver.note(Gap::PointerCalls);
            }
            flow.values_beside(mention, &is_passed)
        })
    }

    /// The name of a member's class, and those of its typedefs.
    fn names_of_class(&self, member: &Decl) -> Vec<String> {
        let resolver = self.resolver;
        let (_, class) = split_qualified(member.container());
        let is_alias = |decl: &Decl| {
            decl.kind == Kind::Typedef
                && ascii_words(decl.text(decl.specifiers)).any(|word| word == class.as_bytes())
        };

        let mut rows = resolver
            .corpus
            .snapshot
            .files_naming(class.as_bytes())
            .unwrap_or_default();
        rows.retain(|&row| resolver.indexed(row).language().is_header());
        let headers = rows.iter().filter_map(|&row| resolver.source(row));

        let mut names = vec![class.to_owned()];
        for source in headers.chain([member.source.clone()]) {
            names.extend(
                Decl::all(&source)
                    .filter(is_alias)
                    .map(|alias| alias.name().to_owned()),
            );
        }
        names.sort();
        names.dedup();
        names
    }

    /// `struct ops disk = { 1, disk_read }` names the struct, and not the member.
    fn values_listed(&self, member: &Decl, class: &str, accepts: Accepts) -> Vec<Sighting<Value>> {
        let resolver = self.resolver;
        let mut rows = resolver
            .corpus
            .snapshot
            .files_naming(class.as_bytes())
            .unwrap_or_default();
        rows.retain(|&row| {
            resolver
                .indexed(row)
                .language()
                .links_with(member.source.language)
        });

        let symbols = [member.clone().into()];
        let sought = self.sought(&symbols);
        let look = |flow: &dyn Flow, mention: Mention| flow.values_beside(mention, accepts);

        let read = |source: Arc<Source>| {
            let semantics = resolver.semantics(&source);
            let items = semantics.flow().map(|flow| flow.listed_items(class));
            look_at(&*semantics, &sought, items.unwrap_or_default(), &look)
        };
        let work = |(): &mut (), some: &[RowId]| {
            let sources = some
                .iter()
                .filter_map(|&row| resolver.source_among(row, rows.len()));
            sources.flat_map(read).collect::<Vec<_>>()
        };

        let mut values = Vec::new();
        parallel::in_order(
            &rows,
            resolver.cancel,
            || (),
            work,
            |more, _| values.extend(more),
        );
        self.through_macros(&sought, values, &look)
    }

    /// The lines that put a function into a holder, the certain ones first.
    pub(in crate::relations) fn list_fillings(&self, holder: &Symbol, take: Take) {
        let mut listed = HashSet::new();
        let mut list = |fillings: &[Filling], progress: Progress| {
            let is_new = |filling: &&Filling| {
                listed.insert((
                    filling.source.file,
                    filling.at,
                    filling.function.symbol.id(),
                ))
            };
            take(lines_of(fillings.iter().filter(is_new)), progress);
        };

        let all = self.held_by_telling(holder, &mut |values, progress| {
            if self.is_watched && progress.total >= LONG_ANSWER {
                let is_certain = |value: &&Sighting<Value>| {
                    is_function(&value.what) && value.confidence.is_proved()
                };
                let certain = values
                    .iter()
                    .filter(is_certain)
                    .map(|value| filling(value.clone(), true));
                list(&certain.collect::<Vec<_>>(), progress);
            }
        });
        list(&all, Progress::default());
    }
}

fn lines_of<'f>(fillings: impl Iterator<Item = &'f Filling>) -> Vec<FileHits> {
    let mut groups = Groups::default();
    for filling in fillings {
        let function = &filling.function.symbol;
        let mut hit = Hit {
            leads_to: Some(function.lead()),
            reason: filling.reason.clone().map(Arc::new),
            name: Some(function.name().into()),
            ..Hit::on_name(&filling.source, filling.at)
        };
        if let Some(meaning) = &mut hit.meaning {
            meaning.role = Role::Use;
            meaning.kind = None;
        }
        groups.add(&filling.source, hit, filling.function.confidence);
    }
    groups.0
}
