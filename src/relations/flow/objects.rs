//! Narrows a trail by its object. Thousands of functions are put into `job::run`, but only one into
//! the job that is `disk::reset`. Whoever hands that job to something that runs it, starts that one.

use std::collections::VecDeque;
use std::sync::Arc;

use hashbrown::HashSet;

use super::onward::{Link, Linking, Trail};
use crate::evidence::Reason;
use crate::lang::{Kind, Span};
use crate::relations::Relations;
use crate::resolve::{
    Carrier, Decl, Effect, Flow, Indirection, Mention, Sighted, Sighting, Step, Symbol, Touch,
    Value,
};
use crate::source::Source;

/// A function that is put into more objects than this is too general to be told by them. It still
/// has the calls through its slot, as it has past the next two limits.
const MOST_OBJECTS: usize = 16;
/// The same, for an object with several slots that is given this many more functions than slots.
const MOST_TURNS: usize = 3;
/// The same, for one whose name is in more files than this.
const MOST_NAMING_FILES: usize = 1500;
/// An address that goes through more parameters and locals than this is taken to be kept.
const MOST_BORROWERS: usize = 48;

fn touches_of(indirection: Indirection) -> impl Fn(&dyn Flow, Mention) -> Sighted<Touch> + Sync {
    move |flow, mention| flow.touches(mention, indirection)
}

impl Relations<'_> {
    fn objects_beside(&self, source: &Arc<Source>, at: Span) -> Vec<Symbol> {
        let semantics = self.resolver.semantics(source);
        let objects = semantics
            .flow()
            .map(|flow| flow.objects_beside(at))
            .unwrap_or_default();
        objects.into_iter().map(|object| object.symbol).collect()
    }

    fn slots_in(&self, object: &Symbol) -> Vec<Decl> {
        let semantics = self.of(object);
        semantics
            .flow()
            .map(|flow| flow.slots_in(object))
            .unwrap_or_default()
    }

    /// None, if the object is named so widely that it cannot be one function's own.
    fn touches_of_object(&self, object: &Symbol) -> Arc<[Sighting<Touch>]> {
        self.flow.touches.read(&object.id(), || {
            let sought = self.sought_in_sight(object);
            if self.files_to_read(&sought).len() > MOST_NAMING_FILES {
                return Arc::default();
            }
            self.sightings_of(&sought, &touches_of(Indirection::None))
                .into()
        })
    }

    /// Whether an object tells which function runs. Each driver may give a job its own, but one
    /// whose several slots are given many in turn is handed about for other reasons.
    fn is_dedicated(&self, object: &Symbol) -> bool {
        let slots = self.slots_in(object).len();
        slots == 1 || self.functions_in(object).len() <= slots + MOST_TURNS
    }

    /// The named objects whose member is given the function where a line hands it over.
    fn objects_at(&self, link: &Link, slot: &Symbol) -> Vec<Symbol> {
        let Some(slot) = slot.decl().filter(|slot| slot.kind == Kind::Member) else {
            return Vec::new();
        };
        let mut objects = self.objects_beside(&link.source, link.at);
        objects.retain(|object| self.slots_in(object).contains(slot));
        objects
    }

    /// The lines that hand one of a trail's objects to something that runs it.
    pub(in crate::relations) fn starters(&self, trail: &Trail) -> Vec<Link> {
        let mut seen = HashSet::new();
        let each = trail
            .stores
            .iter()
            .flat_map(|(holder, link)| self.objects_at(link, &holder.symbol));
        let objects: Vec<Symbol> = each
            .filter(|object| seen.insert(object.id()))
            .take(MOST_OBJECTS + 1)
            .collect();
        if objects.len() > MOST_OBJECTS {
            return Vec::new();
        }

        let mut links = Vec::new();
        for object in objects.iter().filter(|object| self.is_dedicated(object)) {
            let touches = self.touches_of_object(object);
            links.extend(
                touches
                    .iter()
                    .filter_map(|touch| self.start_by(touch, object)),
            );
        }
        links
    }

    fn start_by(&self, touch: &Sighting<Touch>, object: &Symbol) -> Option<Link> {
        let given_to = match &touch.what.effect {
            _ if touch.what.is_partial || touch.confidence.is_guess() => {
                return None;
            }
            Effect::Lent { callee, .. } | Effect::Shown { callee, .. } => callee.name(),
            Effect::LentOutside { callee, .. } => callee.clone(),
            Effect::Kept { holder, .. } if holder.is_local() => holder.name(),
            _ => return None,
        };

        let stoppers = &self.resolver.conventions().callbacks.stoppers;
        let is_stop =
            stoppers.has(&given_to) || touch.by.as_ref().is_some_and(|by| stoppers.has(by));
        let is_start = !is_stop
            && self.is_taken(&touch.what.effect)
            && self.set_up_at(&touch.source, touch.at).is_empty();

        let reason = Reason::Starts {
            object: object.qualified(),
            given_to,
        };
        is_start.then(|| Link::at(touch, reason, Linking::Causes))
    }

    /// Whether the one who gets an object runs it, or keeps it to run later.
    fn is_taken(&self, effect: &Effect) -> bool {
        match self.borrowers(effect) {
            Some(borrowers) => borrowers
                .iter()
                .any(|borrower| self.takes_custody(borrower)),
            None => true,
        }
    }

    /// The parameters or the local that get an object's address. `None` if it leaves for good.
    fn borrowers(&self, effect: &Effect) -> Option<Vec<Symbol>> {
        let non_keepers = &self.resolver.conventions().callbacks.non_keepers;
        match effect {
            Effect::Lent { callee, .. } if callee.kind() == Kind::Prototype => None,
            Effect::Lent {
                callee, position, ..
            }
            | Effect::Shown { callee, position }
                if callee.kind().is_callable() =>
            {
                Some(self.parameters_taking(callee, *position))
            }
            Effect::Kept { holder, .. } if holder.is_local() => Some(vec![holder.clone()]),
            Effect::Kept { .. } | Effect::CallsMember => None,
            Effect::LentOutside { callee, .. } if !non_keepers.has(callee) => None,
            _ => Some(Vec::new()),
        }
    }

    fn takes_custody(&self, pointer: &Symbol) -> bool {
        self.flow.custody.read(&pointer.id(), || {
            let mut seen: HashSet<_> = HashSet::from([pointer.id()]);
            let mut queue = VecDeque::from([pointer.clone()]);

            while let Some(pointer) = queue.pop_front() {
                if seen.len() > MOST_BORROWERS {
                    return true;
                }
                for touch in self.sightings(&[pointer], &touches_of(Indirection::Pointer)) {
                    let Some(borrowers) = self.borrowers(&touch.what.effect) else {
                        return true;
                    };
                    queue.extend(
                        borrowers
                            .into_iter()
                            .filter(|borrower| seen.insert(borrower.id())),
                    );
                }
            }
            false
        })
    }

    /// The functions that the statement at a place hands over.
    fn set_up_at(&self, source: &Arc<Source>, at: Span) -> Vec<Sighting<Value>> {
        let semantics = self.resolver.semantics(source);
        let is_put = |step: &Step| matches!(step, Step::Stored(_) | Step::Passed { .. });
        let mut values = semantics
            .flow()
            .map(|flow| flow.values_at(at, &is_put))
            .unwrap_or_default();

        values.retain(|value| {
            value.what.carrier == Carrier::Name && value.what.symbol.kind().is_callable()
        });
        values
    }

    /// The functions that are put into a named object.
    fn functions_in(&self, object: &Symbol) -> Arc<[Symbol]> {
        self.flow.set_up.read(&object.id(), || {
            let touches = self.touches_of_object(object);
            let touched = touches.iter().map(|touch| (touch.source.clone(), touch.at));
            let mut places: Vec<_> = std::iter::once((object.source().clone(), object.at()))
                .chain(touched)
                .collect();
            places.dedup_by_key(|(source, at)| (source.file, *at));

            let is_put_there = |value: &Sighting<Value>| {
                let objects = self.objects_beside(&value.source, value.at);
                objects.iter().any(|other| other.id() == object.id())
            };
            let values = places
                .iter()
                .flat_map(|(source, at)| self.set_up_at(source, *at));
            values
                .filter(is_put_there)
                .map(|value| value.what.symbol)
                .collect()
        })
    }

    /// The functions that a line starts by handing over the object that is named at a span.
    pub(in crate::relations) fn started_at(
        &self,
        source: &Arc<Source>,
        at: Span,
        object: &Symbol,
    ) -> Vec<(Link, Symbol)> {
        let semantics = self.resolver.semantics(source);
        let Some(flow) = semantics
            .flow()
            .filter(|_| !self.slots_in(object).is_empty())
        else {
            return Vec::new();
        };

        let sought = self.sought(std::slice::from_ref(object));
        let touches = flow.touches(sought.mention(at), Indirection::None).found;
        let Some(link) = touches
            .iter()
            .find_map(|touch| self.start_by(touch, object))
            .filter(|_| self.is_dedicated(object))
        else {
            return Vec::new();
        };
        self.functions_in(object)
            .iter()
            .map(|function| (link.clone(), function.clone()))
            .collect()
    }

    /// `disk->scan.run()` does not run what is put into `disk->reset`, and `disk->reset.run()` runs
    /// nothing else.
    pub(super) fn narrow_by_objects(&self, calls: &mut Vec<Link>, slot: &Symbol, trail: &Trail) {
        let stores = trail
            .stores
            .iter()
            .filter(|(holder, _)| holder.symbol.id() == slot.id());
        let each: Vec<Vec<Symbol>> = stores
            .take(MOST_OBJECTS + 1)
            .map(|(_, link)| self.objects_at(link, slot))
            .collect();
        if each.len() > MOST_OBJECTS || each.iter().any(Vec::is_empty) {
            return;
        }
        let own = each.concat();

        calls.retain_mut(|call| {
            let Some(called) = self.objects_at(call, slot).pop() else {
                return true;
            };
            if own.iter().any(|object| object.id() == called.id()) {
                call.linking = Linking::Causes;
                return true;
            }

            // A variable or a table of functions is often a copy of another. A member with one
            // function hardly ever is, nor is one a copy of its sibling.
            let class = |object: &Symbol| object.decl().and_then(Decl::class);
            let is_single = self.slots_in(&called).len() == 1;
            let is_apart = |object: &Symbol| {
                class(object).is_some() && (is_single || class(object) == class(&called))
            };
            class(&called).is_none() || !own.iter().all(is_apart) || self.is_overwritten(&called)
        });
    }

    /// After `disk->scan = disk->reset`, one holds what the other does.
    fn is_overwritten(&self, object: &Symbol) -> bool {
        let touches = self.touches_of_object(object);
        touches.iter().any(|touch| {
            let is_whole = touch.what.is_assignment() && !touch.what.is_partial;
            is_whole && self.set_up_at(&touch.source, touch.at).is_empty()
        })
    }
}
