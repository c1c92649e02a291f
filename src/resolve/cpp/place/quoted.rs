//! The methods that Qt's `SIGNAL` and `SLOT` name. In `connect(dial, SIGNAL(moved(int)), …)`,
//! `moved` is a method of the argument before it.

use super::Use;
use crate::evidence::Reason;
use crate::lang::cpp::destination::position_in;
use crate::lang::cpp::expression::{self, Access};
use crate::lang::cpp::tokens::Tokens;
use crate::lang::cpp::type_syntax::Path;
use crate::resolve::cpp::expression::Meant;
use crate::resolve::cpp::lookup::Candidate;
use crate::resolve::cpp::types::Type;
use crate::resolve::cpp::unit::Unit;
use crate::resolve::semantics::{Likeness, Resolution};

impl Unit<'_> {
    pub(super) fn resolve_quoted(&self, used: Use) -> Resolution {
        let Use {
            tokens,
            index,
            name,
            site,
        } = used;
        let object = self.owner_of_quoted(used).unwrap_or_default();
        let reason = Reason::MemberOf(object.clone().referred().to_string());

        let mut meant = self.member_of(object, &Path::of(name), None, site);
        if let Meant::Found(meaning) = &mut meant
            && meaning.found.candidates.len() > 1
        {
            let parameters = String::from_utf8_lossy(
                tokens
                    .span(index + 1..tokens.skip(index + 1))
                    .of(tokens.text),
            );
            let likeness = |method: &Candidate| {
                method.symbol.decl().map_or(Likeness::Possible, |decl| {
                    self.compare_with_pasted(decl, &parameters)
                })
            };

            let overloads = &mut meaning.found.candidates;
            if overloads
                .iter()
                .any(|method| likeness(method) == Likeness::Same)
            {
                overloads.retain(|method| likeness(method) == Likeness::Same);
            }
        }
        self.conclude(meant, Some(reason), site)
    }

    /// With no argument for it, as in `connect(dial, SIGNAL(…), SLOT(…))`, the owner is `*this`.
    fn owner_of_quoted(
        &self,
        Use {
            tokens,
            index,
            site,
            ..
        }: Use,
    ) -> Option<Type> {
        let quoter = index - 2;
        let open = tokens.enclosing(quoter)?;
        let arguments = tokens.split(tokens.inside(open), Tokens::after_expression_angles);
        let before = arguments
            .get(position_in(tokens, open, quoter).checked_sub(1)?)?
            .clone();

        if site.source.is_quoted_method(tokens, before.start + 2) {
            return self.this_object(site);
        }
        Some(self.object_reached(&expression::parse(tokens, before), Access::Arrow, site))
    }
}
