//! The places in one file that mean what a given place does.

use super::Relations;
use crate::evidence::{Confidence, Doubt};
use crate::lang::Span;
use crate::resolve::{Semantics, Wanted};

impl Relations<'_> {
    /// `places` have the spelling of `own`. Where that means nothing known, each is a guess.
    pub fn meaning_the_same(
        &self,
        semantics: &dyn Semantics,
        own: Span,
        places: Vec<Span>,
    ) -> Vec<(Span, Confidence)> {
        let source = semantics.source();
        let answer = semantics.own_definitions_at(own);
        let wanted = Wanted::new(&answer.symbols);

        // Of rivals, only some may be meant. Twins are one thing.
        let own_confidence = match answer.confidence().doubt() {
            Some(doubt) if doubt > Doubt::Made => answer.confidence(),
            _ => Confidence::Proved,
        };

        let confidence = |at: Span| {
            if at == own {
                return Some(Confidence::Proved);
            }
            if answer.symbols.is_empty() {
                let is_unknown_too = semantics
                    .found_at(at)
                    .is_none_or(|found| found.symbols.is_empty());
                return is_unknown_too.then_some(Confidence::Doubted(Doubt::ByName));
            }
            if answer
                .symbols
                .iter()
                .any(|symbol| symbol.stands_at(source, at))
            {
                return Some(own_confidence);
            }
            Some(semantics.refers(at, &wanted)?.and(own_confidence))
        };

        places
            .into_iter()
            .take_while(|_| !self.resolver.cancel.is_cancelled())
            .filter_map(|at| Some((at, confidence(at)?)))
            .collect()
    }
}
