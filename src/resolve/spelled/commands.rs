//! Commands whose case does not matter. In CMake, `add_part()` calls `function(Add_Part)`.

use super::Spelled;
use crate::evidence::{Confidence, Doubt, Reason};
use crate::index::RowId;
use crate::lang::Span;
use crate::lang::small::cmake::is_command;
use crate::resolve::semantics::Resolution;
use crate::resolve::{Answer, Decl, Symbol};

impl Spelled<'_> {
    /// `None` unless such a command is called at the span.
    pub(super) fn caseless_command(&self, at: Span) -> Option<Resolution> {
        let source = &self.source;
        if !source.language.has_caseless_commands
            || !is_command(&source.text, at)
            || !source.is_code(at.start)
        {
            return None;
        }

        let mut found = self.commands_named(&source.string(at).to_ascii_lowercase());
        let is_own = |command: &Symbol| command.source().file == source.file;
        if found.iter().any(is_own) {
            found.retain(is_own);
        }

        Some(match found.len() {
            0 => Resolution::Outside(Reason::NotInCheckout),
            1 => Resolution::Found(Answer::new(
                found,
                Confidence::Proved,
                Reason::InScope(None),
            )),
            _ => Resolution::Found(Answer::doubted(found, Doubt::ByName)),
        })
    }

    /// The functions and macros with a name, given in lower case. The nearest come first.
    fn commands_named(&self, name: &str) -> Vec<Symbol> {
        let resolver = self.resolver;
        let files = resolver
            .corpus
            .snapshot
            .files_that_may_declare(name.as_bytes());
        let files = files.filter(|file| file.language().has_caseless_commands);
        let mut rows: Vec<RowId> = files.map(|file| file.id).collect();
        rows.sort_by_cached_key(|&row| resolver.rank(row, &self.source.path));

        let mut found = Vec::new();
        for source in rows.into_iter().filter_map(|row| resolver.source(row)) {
            let is_it = |decl: &Decl| decl.is_scope() && decl.name().eq_ignore_ascii_case(name);
            found.extend(Decl::all(&source).filter(is_it).map(Symbol::from));
        }
        found
    }

    /// The calls in this file of a command with a name, in any case.
    pub(super) fn commands_like(&self, name: &str) -> Vec<Span> {
        let source = &self.source;
        if !source.language.has_caseless_commands {
            return Vec::new();
        }

        let mut called = source
            .language
            .caseless_commands(&source.text, source.regions());
        called.retain(|at| at.of(&source.text).eq_ignore_ascii_case(name.as_bytes()));
        called
    }
}
