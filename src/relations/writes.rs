//! The lines that change an object, and then those that may.

use std::sync::Arc;

use hashbrown::HashSet;

use super::groups::Groups;
use super::uses::{self, Doubted, Reference};
use super::{Relations, Take};
use crate::evidence::{Doubt, Gap, Reason};
use crate::index::Progress;
use crate::lang::Role;
use crate::resolve::{Flow, Indirection, Mention, Semantics, Sighting, Symbol, Touch};
use crate::search::{FileHits, Hit};

fn is_assignment(touch: &Sighting<Touch>) -> bool {
    touch.what.is_assignment()
}

/// Whether the line has only the call of a macro, whose body names the object.
fn is_hidden(touch: &Sighting<Touch>) -> bool {
    touch.by.is_some() && touch.source.kind_and_role(touch.at).1 == Role::Call
}

fn lines_of(touches: &[Sighting<Touch>]) -> Vec<FileHits> {
    let mut groups = Groups::default();
    for touch in touches {
        let mut hit = Hit::on_name(&touch.source, touch.at);
        let mut confidence = touch.confidence;

        let reason = match touch.what.effect.why() {
            Some(why) => {
                confidence = confidence.doubting(Doubt::MayWrite);
                Some(why.clone())
            }
            None => (is_hidden(touch) && confidence.is_proved()).then_some(Reason::Assigned),
        };
        hit.reason = reason.map(|reason| Arc::new(reason.by(touch.by.as_deref())));

        if let Some(meaning) = &mut hit.meaning {
            meaning.kind = None;
            meaning.role = if is_assignment(touch) {
                Role::Write
            } else {
                Role::Use
            };
        }
        groups.add(&touch.source, hit, confidence);
    }
    groups.0
}

impl Relations<'_> {
    pub(super) fn writes(&self, symbols: &[Symbol], take: Take) {
        let objects: Vec<Symbol> = symbols
            .iter()
            .filter(|symbol| !symbol.kind().is_callable())
            .cloned()
            .collect();
        let (followed, others): (Vec<Symbol>, Vec<Symbol>) = objects
            .into_iter()
            .partition(|symbol| self.of(symbol).flow().is_some());

        if !followed.is_empty() {
            self.touches(&followed, take);
        }
        if !others.is_empty() {
            self.assignments(&others, take);
        }
    }

    fn touches(&self, symbols: &[Symbol], take: Take) {
        let line =
            |touch: &Sighting<Touch>| (touch.source.file, touch.source.line_of(touch.at.start));
        let mut assigning = HashSet::new();
        let mut doubted = Doubted::default();
        let mut possible = Vec::new();

        let look = |flow: &dyn Flow, mention: Mention| flow.touches(mention, Indirection::None);
        self.each_sighting(&self.sought(symbols), &look, &mut |touches, progress| {
            let (sure, others): (Vec<_>, Vec<_>) = touches.into_iter().partition(is_assignment);
            assigning.extend(sure.iter().map(line));
            possible.extend(
                others
                    .into_iter()
                    .filter(|touch| touch.what.effect.why().is_some()),
            );
            take(doubted.hold_back(lines_of(&sure)), progress);
        });

        // A line that surely writes is not listed again as one that may.
        possible.retain(|touch| !assigning.contains(&line(touch)));
        let guesses: Vec<_> = possible
            .extract_if(.., |touch| touch.confidence.is_guess())
            .collect();

        for files in [
            doubted.likely,
            lines_of(&possible),
            doubted.by_name,
            lines_of(&guesses),
        ] {
            take(files, Progress::default());
        }
    }

    /// In a language whose values are not followed, a write is what is written as one.
    fn assignments(&self, symbols: &[Symbol], take: Take) {
        let digest = |semantics: &dyn Semantics, mut references: Vec<Reference>| {
            let source = semantics.source();
            references.retain(|reference| source.kind_and_role(reference.at).1 == Role::Write);
            uses::lines(source, &references)
        };

        let mut doubted = Doubted::default();
        self.each_referrer(&self.sought(symbols), digest, |files, progress| {
            take(doubted.hold_back(files.into_iter().flatten()), progress)
        });
        doubted.hand_over(take);
        self.resolver.note(Gap::OnlyAssignments);
    }
}
