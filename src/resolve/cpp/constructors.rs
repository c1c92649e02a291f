//! Calls of constructors, which are never written as calls of them.

use super::expression::Meant;
use super::lookup::{Found, Want};
use super::overloads::Call;
use super::types::template_parameters;
use super::types::{Shape, Type};
use super::unit::{Site, Unit};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::index::RowId;
use crate::lang::cpp::expression::Expression;
use crate::lang::cpp::expression::{self, Access, Arguments};
use crate::lang::cpp::operands::{operand_start, path_start};
use crate::lang::cpp::tokens::SCOPE;
use crate::lang::cpp::tokens::{Tokens, WORD};
use crate::lang::cpp::type_syntax::{self, Part};
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Role, Span};
use crate::resolve::memo;
use crate::resolve::{Answer, Decl};
use crate::search::parallel;
use crate::source::Source;

/// An object that is being made.
struct Construction {
    class: Type,
    arguments: Arguments,
}

/// The most names of classes and typedefs that are followed from one constructor.
const MOST_NAMES: usize = 16;

/// How a function hands its arguments on to a constructor.
#[derive(Default)]
struct Factory {
    /// How many of the first it keeps for itself.
    kept: usize,
    /// The rest as it writes them. Braces choose another constructor than parentheses do.
    brackets: String,
}

/// Another word at which a class's constructor can be called.
enum Alias {
    /// An initialiser list constructs a member by the member's name.
    Member(String),
    /// A typedef, or a class that inherits the constructors.
    Class(String),
}

impl Alias {
    fn of(decl: &Decl, class: &str) -> Option<Alias> {
        let is_plain = decl.declarator.is_empty() || decl.declarator.start == decl.at.start;
        let is_of_class = is_plain && decl.text(decl.specifiers).ends_with(class.as_bytes());

        match decl.kind {
            Kind::Member if is_of_class => Some(Alias::Member(decl.name().to_owned())),
            // Those inside classes are called `type` or `Base`, as thousands of others are.
            Kind::Typedef if is_of_class && decl.class().is_none() => {
                Some(Alias::Class(decl.name().to_owned()))
            }
            Kind::Import if decl.imports_constructors() => {
                let heir = decl.class()?;
                let is_heir =
                    ascii_words(heir.text(heir.value)).any(|base| base == class.as_bytes());
                is_heir.then(|| Alias::Class(heir.name().to_owned()))
            }
            _ => None,
        }
    }
}

fn arguments_at(tokens: Tokens, open: usize) -> Option<Arguments> {
    matches!(tokens.tag(open), b'(' | b'{').then(|| expression::arguments(tokens, open))
}

/// Whether the name at a span is written as a call of the class: `A(1)`, `A{1}` or `new A`.
pub fn is_written_as_call(source: &Source, at: Span) -> bool {
    source.passage_at(at.start).is_some_and(|(passage, index)| {
        let tokens = passage.tokens(source);
        let after = tokens.after_angles(index + 1).unwrap_or(index + 1);
        let is_allocated = tokens.follows(path_start(tokens, index), "new")
            && !matches!(tokens.tag(after), b'*' | SCOPE);
        (is_allocated || matches!(tokens.tag(after), b'(' | b'{'))
            && source.declared_at(at.start).is_none()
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
    pub(super) fn constructor_for(
        &self,
        class: &Type,
        arguments: &Arguments,
        site: Site,
    ) -> Option<Found> {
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
    pub(super) fn viable(&self, mut constructors: Found, call: &Call) -> Found {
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
        let is_first_argument = tokens.tag(previous) == b'<'
            && tokens.tag(after) == b'>'
            && tokens.tag(after + 1) == b'(';
        if is_first_argument {
            return self.forwarded_arguments(previous.wrapping_sub(1), after + 1, tokens, site);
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

    /// If the call of `name<T>` that opens at a token makes a `T`, the arguments that it hands on.
    fn forwarded_arguments(
        &self,
        name: usize,
        open: usize,
        tokens: Tokens,
        site: Site,
    ) -> Option<Arguments> {
        let mut arguments = arguments_at(tokens, open)?;
        let called = self.called_by(tokens, open, site).into_iter().next();
        let written = called
            .filter(|called| !called.symbol.is_built_in())
            .map(|called| called.symbol);

        let kept = written.and_then(|function| {
            let definitions = self.definitions(&function).symbols;
            self.as_factory(definitions.first()?.decl()?)
        });
        let is_usual = self
            .resolver
            .conventions()
            .entry_points
            .factories
            .has(tokens.word(name));

        let factory = kept.or(is_usual.then(Factory::default))?;
        arguments
            .list
            .drain(..factory.kept.min(arguments.list.len()));
        arguments.written = factory.brackets;
        Some(arguments)
    }

    /// For a template that makes its first parameter from its pack, as `new T(args...)` does, or
    /// gives both to another that does, how it does so.
    fn as_factory(&self, function: &Decl) -> Option<Factory> {
        let made = template_parameters(function).into_iter().next()?.name;
        let kept = self.signature(function).pack_position()?;

        let passage = function.source.passage(function.extent);
        let tokens = passage.tokens(&function.source);
        let site = |index: usize| Site::new(&function.source, tokens.at(index).start);
        let is_only_pack = |arguments: &Arguments| matches!(arguments.list[..], [Expression::Pack]);

        let given_to_it = |index: usize| match tokens.tag(index + 1) {
            b'>' if tokens.before(index) == b'<' => {
                let further =
                    || self.forwarded_arguments(index - 2, index + 2, tokens, site(index));
                memo::step_once(function.id(), further)
            }
            WORD => arguments_at(tokens, index + 2),
            _ => arguments_at(tokens, index + 1),
        };
        let mentions = tokens
            .range_of(function.body)
            .filter(|&index| tokens.is(index, &made));
        let arguments = mentions.filter_map(given_to_it).find(is_only_pack)?;
        Some(Factory {
            kept,
            brackets: arguments.written,
        })
    }

    /// The other words at which a class's constructor can be called.
    pub fn constructor_aliases(&self, class: &str) -> Vec<String> {
        let mut aliases = self.resolver.conventions().entry_points.emplacers.clone();

        let mut classes = vec![class.to_owned()];
        for next in 0..MOST_NAMES {
            let Some(class) = classes.get(next) else {
                break;
            };
            for alias in self.aliases_of_class(class) {
                match alias {
                    Alias::Member(name) => aliases.push(name),
                    Alias::Class(name) if !classes.contains(&name) => classes.push(name),
                    Alias::Class(_) => {}
                }
            }
        }
        aliases.extend(classes);
        aliases
    }

    fn aliases_of_class(&self, class: &str) -> Vec<Alias> {
        let resolver = self.resolver;
        let rows = resolver
            .corpus
            .snapshot
            .files_naming(class.as_bytes())
            .unwrap_or_default();

        let work = |(): &mut (), some: &[RowId]| {
            let sources = some
                .iter()
                .filter_map(|&row| resolver.source_among(row, rows.len()));
            let aliases = |source| {
                Vec::from_iter(Decl::all(&source).filter_map(|decl| Alias::of(&decl, class)))
            };
            sources.flat_map(aliases).collect::<Vec<_>>()
        };
        let mut aliases = Vec::new();
        parallel::in_order(
            &rows,
            resolver.cancel,
            || (),
            work,
            |more, _| aliases.extend(more),
        );
        aliases
    }
}
