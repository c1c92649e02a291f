//! What a name means in a language whose files are put together by includes, as Devicetree's are.
//! Thousands of boards have a `uart0`, and each means the one that it includes.

use std::sync::Arc;

use super::Spelled;
use crate::evidence::{Confidence, Doubt, Reason};
use crate::lang::Span;
use crate::resolve::{Answer, Decl, Symbol};
use crate::source::Source;

/// A file reads no more files than this.
const MOST_FILES: usize = 500;

impl Spelled<'_> {
    pub(super) fn in_included(&self, at: Span) -> Option<Answer> {
        let name = self.source.string(at);

        let mut files: Vec<(Arc<Source>, Confidence)> =
            vec![(self.source.clone(), Confidence::Proved)];
        let mut next = 0;
        while let Some((source, confidence)) =
            files.get(next).cloned().filter(|_| next < MOST_FILES)
        {
            let declared = Decl::named(&source, &name).filter(|decl| decl.is_listed());
            let symbols: Vec<Symbol> = declared.map(Symbol::from).collect();
            if !symbols.is_empty() {
                return Some(Answer::new(symbols, confidence, Reason::InScope(None)));
            }

            for include in &source.outline().includes {
                let Some(meant) = self.resolver.likeliest_include(&source, include) else {
                    continue;
                };
                let new = self
                    .resolver
                    .source(meant.file)
                    .filter(|new| files.iter().all(|(known, _)| known.file != new.file));
                let sureness = Confidence::proved_if(meant.is_certain, Doubt::Condition);
                files.extend(new.map(|new| (new, confidence.and(sureness))));
            }
            next += 1;
        }
        None
    }
}
