//! The keywords that stand for something that is written elsewhere: `auto`, `override` and `import`.

use crate::evidence::{Confidence, Reason};
use crate::lang::cpp::tokens::{Tokens, WORD};
use crate::lang::{Kind, Span, Traits};
use crate::resolve::cpp::initialisers::declared_at;
use crate::resolve::cpp::preprocessor::includes::Written;
use crate::resolve::cpp::types::{Instance, UNBOUND};
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::semantics::Resolution;
use crate::resolve::{Answer, Decl, Symbol};

/// The most tokens between `auto` and the name that it declares.
const LONGEST_DECLARATOR: usize = 8;

impl Unit<'_> {
    /// `None` for any other word, and for one of these that is used as a name.
    pub(super) fn resolve_keyword(
        &self,
        tokens: Tokens,
        index: usize,
        site: Site,
    ) -> Option<Resolution> {
        match tokens.word(index) {
            b"auto" | b"__auto_type" => self.resolve_auto(tokens, index, site),
            b"override" | b"final" => self.resolve_override(site),
            _ => None,
        }
    }

    /// What the name in `import shapes;` means, if a span lies in one.
    pub(super) fn module_imported_at(&self, at: Span) -> Option<Resolution> {
        let source = self.origin();
        let mut includes = source.outline().includes.iter();
        let import =
            includes.find(|include| include.form.is_module() && include.at.contains(at.start))?;

        let (rows, _) = self
            .preprocessor()
            .meant_by(&source.path, Written::of(source, import));
        let name = source.outline().text(import.module);
        let modules = self
            .resolver
            .declarations_in(&rows, name, |_, found| found.kind == Kind::Module);

        Some(if modules.is_empty() {
            Resolution::Outside(Reason::NotInCheckout)
        } else {
            let symbols = modules.into_iter().map(Symbol::from).collect();
            Resolution::Found(Answer::new(
                symbols,
                Confidence::Proved,
                Reason::OnlyOfItsName,
            ))
        })
    }

    fn resolve_auto(&self, tokens: Tokens, keyword: usize, site: Site) -> Option<Resolution> {
        // The names of `auto [a, b]` have the types of its parts.
        let following = (keyword + 1..tokens.len()).take(LONGEST_DECLARATOR);
        let mut words = following
            .take_while(|&index| tokens.tag(index) != b'[')
            .filter(|&index| tokens.tag(index) == WORD);
        let declared = words.find_map(|index| declared_at(site.source, tokens.at(index).start))?;

        let deduced = self.type_of_symbol(&declared, &UNBOUND);
        let is_function = declared.kind().is_callable();
        let deduced = if is_function {
            deduced.result()
        } else {
            deduced
        };

        let reason = Reason::Deduced(deduced.to_string());
        Some(
            match self.declaration_of(&self.contents_of(deduced).core()) {
                Some(class) => {
                    Resolution::Found(Answer::new(vec![class.symbol], class.confidence, reason))
                }
                None => Resolution::Outside(reason),
            },
        )
    }

    fn resolve_override(&self, site: Site) -> Option<Resolution> {
        let method = Decl::around(site.source, site.offset)
            .next()
            .filter(|method| {
                method.kind.is_callable()
                    && site.offset >= method.parameters.end
                    && !method.body.contains(site.offset)
            })?;
        let class = Instance::body(&method.class()?, &UNBOUND);

        for base in self.ancestors(&class) {
            let Some(base) = self.declaration_of(&base.class) else {
                continue;
            };
            let overridden = base
                .symbol
                .decl()
                .and_then(|base| self.counterpart(base, &method));
            let Some(overridden) = overridden.filter(|found| !found.symbol.is(Traits::STATIC))
            else {
                continue;
            };

            let definitions = self.definitions(&overridden.symbol);
            let confidence = base
                .confidence
                .and(overridden.confidence)
                .and(definitions.confidence());
            return Some(Resolution::Found(Answer::new(
                definitions.symbols,
                confidence,
                Reason::Overridden,
            )));
        }
        Some(Resolution::Outside(Reason::NotInCheckout))
    }
}
