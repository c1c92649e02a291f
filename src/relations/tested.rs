//! The tests that reach a symbol: those among its users, and among the callers of those.

use std::sync::Arc;

use hashbrown::HashSet;

use super::Relations;
use super::calls::Call;
use super::groups::Groups;
use super::reach::{Breadth, Direction};
use crate::evidence::{Confidence, Doubt, Gap, Reason};
use crate::index::Provenance;
use crate::lang::Traits;
use crate::resolve::{Decl, Symbol};
use crate::search::{FileHits, Hit};
use crate::source::Source;

/// Further up, every test of a program reaches nearly all of it.
const MOST_CALLS: usize = 4;

/// How many files may be read for the callers on the way.
const MOST_FILES: usize = 600;

/// A function on the way up, with those between it and the symbol, itself first.
struct Reached {
    function: Symbol,
    chain: Vec<String>,
    confidence: Confidence,
}

/// Whether a place is in a test's file, in a test that a macro opens, or in Rust's `mod tests`.
fn is_in_test(source: &Arc<Source>, offset: u32) -> bool {
    let is_test = |decl: Decl| {
        decl.is(Traits::TITLE) || decl.container().split("::").any(|part| part == "tests")
    };
    Provenance::of(&source.path, b"").contains(Provenance::TEST)
        || Decl::around(source, offset).any(is_test)
}

impl Relations<'_> {
    /// `uses` are the lines that call or use the symbol. Those that are in tests are taken out of it
    /// and returned, with the functions that any of them are in.
    pub fn tests_among(&self, uses: &mut Vec<FileHits>) -> (Vec<FileHits>, Vec<Symbol>) {
        let mut tests = Vec::new();
        let mut users = Vec::new();
        for file in uses.iter_mut() {
            let Ok(source) = self.resolver.read(&file.path) else {
                continue;
            };
            let offset_of =
                |hit: &Hit| source.line(hit.line).unwrap_or_default().start + hit.column() - 1;

            let sure = file
                .hits
                .iter()
                .filter(|hit| hit.confidence.is_some_and(Confidence::is_in_sight));
            let around = sure.filter_map(|hit| super::calls::caller_at(&source, offset_of(hit)));
            users.extend(around.map(Symbol::from));

            let own: Vec<Hit> = file
                .hits
                .extract_if(.., |hit| is_in_test(&source, offset_of(hit)))
                .collect();
            tests.extend((!own.is_empty()).then(|| file.with(own)));
        }

        uses.retain(|file| !file.hits.is_empty());
        (tests, users)
    }

    /// The calls in tests that lead to some functions, the shortest ways first.
    pub fn tests_above(&self, users: Vec<Symbol>) -> Vec<FileHits> {
        if users.is_empty() {
            return Vec::new();
        }

        let mut seen = HashSet::new();
        let reached = |function: Symbol| Reached {
            chain: vec![function.name()],
            function,
            confidence: Confidence::Proved,
        };
        let mut layer: Vec<Reached> = users
            .into_iter()
            .filter(|user| seen.insert(user.id()))
            .map(reached)
            .collect();

        let mut groups = Groups::default();
        let mut files_left = MOST_FILES;
        let cost = |reached: &Reached| {
            self.files_to_read(&self.sought(std::slice::from_ref(&reached.function)))
                .len()
        };

        // The first call is that of the symbol itself. A level that is cut short does not count.
        let mut calls = 1;
        let mut is_cut = false;
        while calls < MOST_CALLS && !is_cut {
            let mut next = Vec::new();
            for below in layer
                .iter()
                .take_while(|_| !self.resolver.cancel.is_cancelled())
            {
                let Some(left) = files_left.checked_sub(cost(below)) else {
                    is_cut = true;
                    continue;
                };
                files_left = left;

                for call in &self
                    .neighbours(&below.function, Direction::Backward, Breadth::Direct)
                    .calls
                {
                    let confidence = below.confidence.and(call.confidence);
                    if !seen.insert(call.caller.id()) {
                        continue;
                    }

                    if is_in_test(call.caller.source(), call.at.start) {
                        groups.add(
                            call.caller.source(),
                            hit_through(call, &below.chain),
                            confidence.doubting(Doubt::Indirect),
                        );
                    }
                    let chain = [vec![call.caller.name()], below.chain.clone()].concat();
                    next.push(Reached {
                        function: call.caller.clone(),
                        chain,
                        confidence,
                    });
                }
            }

            layer = next;
            calls += usize::from(!is_cut);
        }

        if is_cut || !layer.is_empty() || groups.0.is_empty() {
            self.resolver.note(Gap::TestsWithin { calls });
        }
        groups.0
    }
}

fn hit_through(call: &Call, chain: &[String]) -> Hit {
    Hit {
        reason: Some(Arc::new(Reason::ThroughCalls(chain.to_vec()))),
        leads_to: None,
        ..call.hit()
    }
}
