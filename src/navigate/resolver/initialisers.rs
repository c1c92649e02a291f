//! Braced initialisers: which member a designator names, and which one an item fills.

use super::lookup::Want;
use super::types::{Type, UNBOUND};
use super::{Resolver, Site};
use crate::lang::Span;
use crate::lang::cpp::expression::operand_start;
use crate::lang::cpp::tokens::{Tokens, WORD};
use crate::lang::cpp::type_syntax;
use crate::navigate::{Decl, Entity};

impl Resolver<'_> {
    /// If the `.` or `[` at a token is part of a designator, the type whose member or element it picks.
    pub(super) fn designated(&self, sign: usize, tokens: Tokens, site: Site) -> Option<Type> {
        match tokens.before(sign) {
            b'{' | b',' => Some(
                self.type_of_braces(
                    tokens
                        .enclosing(sign)
                        .filter(|&open| tokens.tag(open) == b'{')?,
                    tokens,
                    site,
                ),
            ),
            b']' | WORD => self.guarded(|| self.picked_by(sign - 1, tokens, site)),
            _ => None,
        }
    }

    /// The type that the designator ending at a token picks.
    fn picked_by(&self, last: usize, tokens: Tokens, site: Site) -> Option<Type> {
        if tokens.tag(last) == b']' {
            return Some(
                self.designated(tokens.partner(last)?, tokens, site)?
                    .pointee()
                    .unwrap_or_default(),
            );
        }
        let holder =
            (tokens.before(last) == b'.').then(|| self.designated(last - 1, tokens, site))??;
        let members = holder
            .class()
            .map(|class| self.member(class, &site.source.string(tokens.at(last)), Want::Any))
            .unwrap_or_default();
        Some(
            members
                .first()
                .map_or_else(Type::default, |member| self.type_of_candidate(member))
                .doubted_if(holder.is_doubtful),
        )
    }

    /// The type that the braces opening at a token initialise.
    fn type_of_braces(&self, open: usize, tokens: Tokens, site: Site) -> Type {
        self.guarded(|| match tokens.before(open) {
            b'=' => self
                .picked_by(open.wrapping_sub(2), tokens, site)
                .unwrap_or_else(|| self.type_assigned(open - 1, tokens, site)),
            b')' => tokens.partner(open - 1).map_or_else(Type::default, |cast| {
                self.resolve_type(&type_syntax::type_id(tokens, tokens.inside(cast)), site)
            }),
            b'{' | b',' => self
                .filled(open, tokens, site)
                .map_or_else(Type::default, |(whole, position)| {
                    self.type_of_field(&whole, position)
                }),
            WORD if tokens.is(open - 1, "return") => {
                let function = site
                    .source
                    .scope_at(site.offset)
                    .map(|(index, _)| Decl::new(site.source, index));
                function.map_or_else(Type::default, |function| {
                    self.type_of_decl(&function, &UNBOUND).core().clone()
                })
            }
            _ => self.type_assigned(open, tokens, site),
        })
    }

    /// The type of the variable, declared or not, whose last token is just before `end`.
    fn type_assigned(&self, end: usize, tokens: Tokens, site: Site) -> Type {
        let source = site.source;
        // Attributes and array bounds can stand between a declared name and its initialiser.
        let mut words = (end.saturating_sub(24)..end)
            .rev()
            .take_while(|&index| !matches!(tokens.tag(index), b';' | b'{' | b'}' | b'='));
        let declared = |index: usize| {
            let start = tokens.at(index).start;
            let decl = source
                .declared_at(start)
                .map(|index| Entity::Declared(Decl::new(source, index)));
            decl.or_else(|| {
                source
                    .local_declared_at(start)
                    .map(|local| Entity::Local(source.clone(), local))
            })
        };
        match words.find_map(|index| {
            (tokens.tag(index) == WORD)
                .then(|| declared(index))
                .flatten()
        }) {
            Some(entity) => self.type_of_entity(&entity),
            None => operand_start(tokens, end).map_or_else(Type::default, |start| {
                self.type_of_range(start..end, tokens, site)
            }),
        }
    }

    /// For the item of an initialiser list that holds a token: the list's type, and the item's position in it.
    fn filled(&self, item: usize, tokens: Tokens, site: Site) -> Option<(Type, usize)> {
        let open = tokens
            .enclosing(item)
            .filter(|&open| tokens.tag(open) == b'{')?;
        let whole = self.type_of_braces(open, tokens, site);
        let fields = whole
            .class()
            .map(|class| class.fields())
            .unwrap_or_default();
        // The offset of the member that the count starts from.
        let (mut position, mut counted_from) = (0, 0);
        for range in tokens
            .split(tokens.inside(open), Tokens::after_expression_angles)
            .into_iter()
            .take_while(|_| !fields.is_empty())
        {
            if tokens.tag(range.start) == b'.' {
                let named = fields
                    .iter()
                    .position(|field| field.name().as_bytes() == tokens.word(range.start + 1));
                (position, counted_from) =
                    named.map_or((position, 0), |named| (named, fields[named].at.start));
            }
            if range.contains(&item) {
                break;
            }
            position += 1;
        }
        let mixin = whole
            .class()
            .and_then(|class| self.first_mixin(&class.decl));
        let crosses = |mixin: u32| {
            counted_from < mixin
                && fields
                    .get(position)
                    .is_none_or(|field| mixin < field.at.start)
        };
        (!mixin.is_some_and(crosses)).then_some((whole, position))
    }

    /// The member that the function named at a span is put into, and whether that is certain.
    pub fn slot_filled_at(&self, at: Span) -> Option<(Decl, bool)> {
        let source = &self.origin;
        let (passage, index) = source.passage_at(at.start)?;
        let (tokens, site) = (
            passage.tokens(source),
            Site {
                source,
                offset: at.start,
                bindings: &UNBOUND,
            },
        );
        if !matches!(tokens.tag(index + 1), b',' | b';' | b'}' | b':' | 0) {
            return None;
        }
        let mut start = crate::lang::cpp::expression::path_start(tokens, index);
        start -= usize::from(tokens.before(start) == b'&');
        start = if tokens.before(start) == b')' {
            tokens.partner(start - 1)?
        } else {
            start
        };
        // In `a.f = x ? g : h`, both are put there.
        let mut earlier = (start.saturating_sub(32)..start)
            .rev()
            .take_while(|&index| !matches!(tokens.tag(index), b';' | b'{' | b'}' | b','));
        let equals = match tokens.before(start) {
            b'=' => start - 1,
            b'?' | b':' => earlier.find(|&index| {
                tokens.tag(index) == b'='
                    && tokens.before(index) == WORD
                    && tokens.tag(index + 1) != b'='
            })?,
            b'{' | b',' => {
                let (whole, position) = self.filled(start, tokens, site)?;
                return Some((
                    whole.class()?.fields().into_iter().nth(position)?,
                    !whole.is_doubtful,
                ));
            }
            _ => return None,
        };
        let answer =
            (tokens.before(equals) == WORD).then(|| self.definitions_at(tokens.at(equals - 1)))?;
        let slot = answer
            .entities
            .first()?
            .decl()
            .filter(|decl| decl.kind == crate::lang::Kind::Member)?;
        Some((slot.clone(), answer.is_certain))
    }
}
