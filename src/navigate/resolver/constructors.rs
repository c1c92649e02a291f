//! Calls of constructors, which are never written as calls.

use std::ops::Range;

use super::lookup::Want;
use super::names::Answer;
use super::types::{Type, UNBOUND};
use super::{Resolver, Site};
use crate::lang::cpp::expression::{operand_start, path_start};
use crate::lang::cpp::tokens::{ARROW, Tokens, WORD};
use crate::lang::cpp::type_syntax::{self, Part};
use crate::lang::{Role, Span};

/// Methods of containers that pass their arguments on to the element's constructor.
pub const EMPLACERS: [&str; 3] = ["emplace_back", "emplace_front", "emplace"];

impl Resolver<'_> {
    /// The constructor that is called where this name stands: the class's name in `A a(1)`, `new A`, `A{1}` and
    /// `make_unique<A>(1)`, a member's in an initialiser list, or `emplace_back`.
    pub fn constructed_at(&self, at: Span) -> Option<Answer> {
        let source = Some(&self.origin).filter(|source| {
            source.language.is_c_family()
                && source.is_cpp()
                && source.declared_at(at.start).is_none()
        })?;
        let (passage, index) = source.passage_at(at.start)?;
        let (tokens, site) = (
            passage.tokens(source),
            Site {
                source,
                offset: at.start,
                bindings: &UNBOUND,
            },
        );
        let (made, arguments) = self.construction(index, tokens, site)?;
        let name = Part {
            name: String::new(),
            at,
            arguments: Vec::new(),
        };
        let (chosen, is_sure) = self.call_with(
            self.constructors(made.class()?),
            &Type::default(),
            &name,
            &arguments,
            tokens,
            site,
        );
        let (settled, is_alone) = self.settle(&chosen);
        let entities: Vec<_> = settled
            .into_iter()
            .map(|candidate| candidate.entity)
            .collect();
        (!entities.is_empty()).then(|| Answer {
            entities,
            is_certain: is_sure && is_alone && !made.is_doubtful,
            reason: format!("constructs {made}"),
        })
    }

    fn construction(
        &self,
        index: usize,
        tokens: Tokens,
        site: Site,
    ) -> Option<(Type, Vec<Range<usize>>)> {
        let arguments = |open: usize| {
            matches!(tokens.tag(open), b'(' | b'{')
                .then(|| tokens.split(tokens.inside(open), Tokens::after_expression_angles))
        };
        if matches!(tokens.before(index), b'.' | ARROW) {
            EMPLACERS.iter().find(|name| tokens.is(index, name))?;
            let receiver =
                self.type_of_range(operand_start(tokens, index - 1)?..index - 1, tokens, site);
            return Some((
                self.element_of(&self.object_of(receiver, tokens.before(index) == ARROW)),
                arguments(index + 1)?,
            ));
        }
        let start = path_start(tokens, index);
        let (path, after) = type_syntax::path(tokens, start, Tokens::after_angles);
        let last = path
            .parts
            .last()
            .filter(|last| last.at == tokens.at(index))?;
        let is_made_by_helper = tokens.before(start) == b'<'
            && tokens.word(start.wrapping_sub(2)).starts_with(b"make_")
            && tokens.tag(after) == b'>';
        let declared = || {
            site.source
                .kind_and_role(tokens.at(after))
                .0
                .filter(|kind| {
                    matches!(kind, crate::lang::Kind::Local | crate::lang::Kind::Variable)
                })
        };
        let arguments = match tokens.tag(after) {
            _ if is_made_by_helper => arguments(after + 1)?,
            WORD if declared().is_some()
                && tokens.tag(after + 1) == b';'
                && !tokens.is(start.wrapping_sub(1), "extern") =>
            {
                Vec::new()
            }
            WORD if declared().is_some() => arguments(
                after
                    + 1
                    + usize::from(tokens.tag(after + 1) == b'=' && tokens.tag(after + 2) == b'{'),
            )?,
            _ if tokens.is(start.wrapping_sub(1), "new") => arguments(after).unwrap_or_default(),
            _ => arguments(after)?,
        };
        if site.source.kind_and_role(tokens.at(index)).1 == Role::Write {
            let found = self.members_named(&self.this_object(site), &path, site);
            if let Some(member) = found.first() {
                return Some((self.type_of_candidate(member), arguments));
            }
        }
        let found = self
            .lookup_path(&path, Want::Any, site)
            .ok()
            .filter(|found| {
                found
                    .first()
                    .is_some_and(|first| first.entity.kind().is_type())
            })?;
        Some((self.named_type(&found, last, site), arguments))
    }
}
