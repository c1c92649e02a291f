//! Calls of constructors, which are never written as calls of them.

use super::expression::Meant;
use super::lookup::{Found, Want};
use super::overloads::Call;
use super::types::{Shape, Type};
use super::unit::{Site, Unit};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::index::RowId;
use crate::lang::cpp::expression::{self, Access, Arguments};
use crate::lang::cpp::operands::{operand_start, path_start};
use crate::lang::cpp::tokens::{Tokens, WORD};
use crate::lang::cpp::type_syntax::{self, Part};
use crate::lang::{Kind, Role, Span};
use crate::resolve::{Answer, Decl};
use crate::search::parallel;
use crate::source::Source;

/// An object that is being made.
struct Construction {
    class: Type,
    arguments: Arguments,
}

fn arguments_at(tokens: Tokens, open: usize) -> Option<Arguments> {
    matches!(tokens.tag(open), b'(' | b'{').then(|| expression::arguments(tokens, open))
}

/// Whether the name at a span is written as a call of the class: `A(1)` or `A{1}`.
pub fn is_written_as_call(source: &Source, at: Span) -> bool {
    source.passage_at(at.start).is_some_and(|(passage, index)| {
        let tokens = passage.tokens(source);
        let after = tokens.after_angles(index + 1).unwrap_or(index + 1);
        matches!(tokens.tag(after), b'(' | b'{') && source.declared_at(at.start).is_none()
    })
}

impl Unit<'_> {
    /// The constructor that is called where a name stands: the class's name in `A a(1)`, `new A`,
    /// `A{1}` and `make_unique<A>(1)`, a member's in an initialiser list, or `emplace_back`.
    pub fn constructed_at(&self, at: Span) -> Option<Answer> {
        let source = self.origin();
        if !source.is_cpp() || source.declared_at(at.start).is_some() {
            return None;
        }

        let (passage, index) = source.passage_at(at.start)?;
        let site = Site::new(source, at.start);
        let Construction { class, arguments } =
            self.construction(index, passage.tokens(source), site)?;

        let mut found = self.constructor_for(&class, &arguments, site)?;
        found
            .candidates
            .retain(|constructor| !constructor.symbol.is_built_in());
        let reason = Reason::Constructs(class.clone().referred().to_string());
        (!found.is_empty())
            .then(|| self.settle(&found.resting_on(class.confidence()), reason, site))
    }

    /// `None` if no constructor is written for it, as for a copy or for an aggregate.
    fn constructor_for(&self, class: &Type, arguments: &Arguments, site: Site) -> Option<Found> {
        let class = class.class()?;
        let name = Part::plain("");
        let call = self.call(None, &name, arguments, site);

        let look = |unit: &Unit| unit.constructors(class);
        let constructors = if arguments.is_braced() {
            look(self)
        } else {
            look(&self.sieved_for(class.decl.name(), &call, look))
        };

        // With braces, a constructor that takes a list wins whenever it can.
        let mut from_list = constructors.clone();
        from_list.candidates.retain(|constructor| {
            arguments.is_braced() && !arguments.list.is_empty() && self.takes_list(constructor)
        });
        if !from_list.is_empty() {
            let list = [Type::from(Shape::List(call.types().into()))];
            let as_list = Call::of_types(None, &list);
            from_list
                .candidates
                .retain(|constructor| self.rate(constructor, &as_list).is_some());

            if !from_list.is_empty() {
                let is_sure = |constructor| {
                    self.rate(constructor, &as_list)
                        .is_some_and(|rated| rated.fits.iter().all(|fit| fit.is_sure()))
                };
                let has_sure = from_list.candidates.iter().any(is_sure);
                let mut chosen = self.choose_overload(from_list, &as_list);
                if !has_sure {
                    chosen.add(self.viable(constructors, &call));
                }
                return Some(chosen);
            }
        }
        Some(self.viable(constructors, &call))
    }

    /// The constructors that a call can mean. One that none fits is the compiler's own.
    fn viable(&self, mut constructors: Found, call: &Call) -> Found {
        constructors
            .candidates
            .retain(|constructor| self.rate(constructor, call).is_some());

        // With an argument of unknown type, a copy that is not written may be meant.
        let may_copy = matches!(call.types(), [only] if !only.is_known());
        let chosen = self.choose_overload(constructors, call);
        chosen.resting_on(Confidence::proved_if(!may_copy, Doubt::Overload))
    }

    fn construction(&self, index: usize, tokens: Tokens, site: Site) -> Option<Construction> {
        if let Some(access) = Access::of(tokens.before(index)) {
            return self.emplaced(index, access, tokens, site);
        }

        let start = path_start(tokens, index);
        let (path, after) = type_syntax::path(tokens, start, Tokens::after_angles);
        let name = path
            .parts
            .last()
            .filter(|last| last.at == tokens.at(index))?;
        let arguments = self.arguments_of_construction(start, after, tokens, site)?;

        // `Holder() : part(1)`.
        let (_, role) = site.source.kind_and_role(tokens.at(index));
        if role == Role::Write
            && let Some(object) = self.this_object(site)
            && let Meant::Found(member) = self.member_of(object, &path, None, site)
        {
            let class =
                self.agreed_type(&member.found, site, |member| self.type_of_candidate(member));
            return (class.reference == Default::default())
                .then_some(Construction { class, arguments });
        }

        // With no arguments to go by, a crowd of overloads would be sorted out to no end.
        if self.resolver.census(&name.name).is_crowd_of_functions() {
            return None;
        }

        let Meant::Found(meaning) = self.name(&path, None, Want::Any, site) else {
            return None;
        };
        let is_type = meaning.found.first()?.kind().is_type();
        is_type.then(|| Construction {
            class: self.named_type(&meaning.found, name, site),
            arguments,
        })
    }

    /// `items.emplace_back(1)` makes an element.
    fn emplaced(
        &self,
        index: usize,
        access: Access,
        tokens: Tokens,
        site: Site,
    ) -> Option<Construction> {
        let emplacers = &self.resolver.conventions().entry_points.emplacers;
        emplacers.iter().find(|name| tokens.is(index, name))?;

        let receiver = expression::parse(tokens, operand_start(tokens, index - 1)?..index - 1);
        let class = self.element_of(&self.object_reached(&receiver, access, site));
        Some(Construction {
            class,
            arguments: arguments_at(tokens, index + 1)?,
        })
    }

    /// The arguments that the class named from `start` up to `after` is made with, if it is made.
    fn arguments_of_construction(
        &self,
        start: usize,
        after: usize,
        tokens: Tokens,
        site: Site,
    ) -> Option<Arguments> {
        let previous = start.wrapping_sub(1);
        let factories = &self.resolver.conventions().entry_points.factories;
        if tokens.tag(previous) == b'<'
            && tokens.tag(after) == b'>'
            && factories.has(tokens.word(previous.wrapping_sub(1)))
        {
            return arguments_at(tokens, after + 1);
        }

        if tokens.tag(after) == WORD {
            let (kind, _) = site.source.kind_and_role(tokens.at(after));
            let is_made = matches!(kind, Some(Kind::Local | Kind::Variable))
                && !tokens.is(previous, "extern");
            return match (tokens.tag(after + 1), tokens.tag(after + 2)) {
                _ if !is_made => None,
                (b';', _) => Some(Arguments::default()),
                (b'=', b'{') => arguments_at(tokens, after + 2),
                _ => arguments_at(tokens, after + 1),
            };
        }

        // The `Base` of `struct A : Base {`, a trailing result, and `function<Result(int)>` make
        // none.
        let around = Decl::around(site.source, site.offset).next();
        let is_in_head = around.is_some_and(|around| {
            let is_in_list = around.kind == Kind::Function
                && site.offset > around.parameters.end
                && !around.value.contains(site.offset);
            (around.kind.is_type() || around.kind.is_callable())
                && !is_in_list
                && !around.parameters.contains(site.offset)
                && !around.body.contains(site.offset)
        });
        if is_in_head || tokens.tag(previous) == b'<' && tokens.tag(tokens.skip(after)) == b'>' {
            return None;
        }

        let is_allocated = tokens.is(previous, "new");
        arguments_at(tokens, after)
            .or_else(|| (is_allocated && tokens.tag(after) != b'*').then(Arguments::default))
    }

    /// The other words at which a class's constructor can be called.
    pub fn constructor_aliases(&self, class: &str) -> Vec<String> {
        let resolver = self.resolver;
        let mut aliases = resolver.conventions().entry_points.emplacers.clone();

        // An initialiser list constructs a member by the member's name.
        let rows = resolver
            .corpus
            .snapshot
            .files_naming(class.as_bytes())
            .unwrap_or_default();
        let is_of_class = |decl: &Decl| {
            let is_plain = decl.declarator.start == decl.at.start;
            decl.kind == Kind::Member
                && is_plain
                && decl.text(decl.specifiers).ends_with(class.as_bytes())
        };
        let members = |(): &mut (), some: &[RowId]| {
            let sources = some
                .iter()
                .filter_map(|&row| resolver.source_among(row, rows.len()));
            let names = |source| {
                Decl::all(&source)
                    .filter(is_of_class)
                    .map(|member| member.name().to_owned())
                    .collect::<Vec<_>>()
            };
            sources.flat_map(names).collect::<Vec<_>>()
        };

        parallel::in_order(
            &rows,
            resolver.cancel,
            || (),
            members,
            |more, _| aliases.extend(more),
        );
        aliases
    }
}
