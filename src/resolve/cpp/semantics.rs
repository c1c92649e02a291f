//! C and C++ behind [`Semantics`]. Each question picks its unit, and runs within the resolver's
//! bounds.

use std::sync::Arc;

use bstr::ByteSlice;

use super::declarations::{is_repeatable, may_be_one_container, may_give_way};
use super::lookup::{Found, Want, members_from_macros};
use super::preprocessor::includes::Written;
use super::preprocessor::is_in_macro;
use super::types::{Instance, Shape, Type, UNBOUND, written_type};
use super::unit::{Site, Unit};
use super::{confinement, constructors, fragments, unnamed};
use super::{implicit, instantiations};
use crate::checkout::file_name;
use crate::evidence::{Confidence, Doubt, Reason, Unnamed, Use};
use crate::index::RowId;
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::expand::{self, ALL_LEVELS};
use crate::lang::cpp::macro_bases::bases_in_macro;
use crate::lang::words::{ascii_words, condensed};
use crate::lang::{Include, Kind, Role, Span, Traits, split_qualified};
use crate::resolve::catalogue::Brief;
use crate::resolve::generated;
use crate::resolve::guesses::{Clues, Position};
use crate::resolve::semantics::{Closeness, UnnamedCall};
use crate::resolve::semantics::{Likeness, Prospect, Resolution};
use crate::resolve::symbol::keep_distinct;
use crate::resolve::{Answer, Decl, Expansion, Flow, Related, Resolver, Semantics, Symbol};
use crate::source::Source;
use hashbrown::HashMap;

const SOURCE_EXTENSIONS: &[&str] = &["cpp", "cc", "c", "cxx", "mm", "m", "cu"];
const HEADER_EXTENSIONS: &[&str] = &["h", "hpp", "hh", "hxx", "cuh"];

pub struct Cpp<'r> {
    pub(super) resolver: &'r Resolver<'r>,
    pub(super) source: Arc<Source>,
}

impl<'r> Cpp<'r> {
    pub fn new(resolver: &'r Resolver<'r>, source: &Arc<Source>) -> Cpp<'r> {
        Cpp {
            resolver,
            source: source.clone(),
        }
    }

    fn unit(&self, offset: u32) -> Unit<'r> {
        Unit::at(self.resolver, &self.source, offset)
    }

    /// Asks about a place. If the question runs out, the gap is noted and the answer claims
    /// nothing.
    pub(super) fn ask<T: Default>(&self, offset: u32, question: impl FnOnce(&Unit<'r>) -> T) -> T {
        self.resolver
            .ask(|| question(&self.unit(offset)))
            .unwrap_or_default()
    }

    fn type_of(&self, symbol: &Symbol) -> Type {
        self.ask(symbol.at().start, |unit| {
            unit.type_of_symbol(symbol, &UNBOUND)
        })
    }

    /// The class or enum that a type comes down to, past pointers and standard wrappers.
    fn class_within(&self, symbol: &Symbol) -> Option<Related> {
        self.ask(symbol.at().start, |unit| {
            let core = unit
                .contents_of(unit.type_of_symbol(symbol, &UNBOUND))
                .core();
            unit.declaration_of(&core)
        })
    }

    fn is_header(&self) -> bool {
        self.source.language.is_included_by_habit(&self.source.path)
    }
}

impl Semantics for Cpp<'_> {
    fn resolver(&self) -> &Resolver<'_> {
        self.resolver
    }

    fn source(&self) -> &Arc<Source> {
        &self.source
    }

    fn resolve(&self, at: Span) -> Resolution {
        let resolution = self.ask(at.start, |unit| Some(unit.resolve(at)));
        let resolution = resolution.unwrap_or(Resolution::Open(Clues::default()));
        match fragments::with_other_hosts(self.resolver, &self.source, at, resolution) {
            Resolution::Found(answer) => {
                Resolution::Found(generated::with_records(self.resolver, answer))
            }
            other => other,
        }
    }

    fn sign_at(&self, offset: u32) -> Option<Span> {
        implicit::sign_covering(&self.source, offset)
    }

    fn instantiated_at(&self, at: Span) -> Vec<Symbol> {
        instantiations::meanings(self.resolver, &self.source, at)
    }

    fn files_running(&self, function: &Decl) -> HashMap<RowId, Closeness> {
        implicit::files_to_search(self.resolver, function)
    }

    fn unnamed_calls(
        &self,
        within: Span,
        sought: &[&Decl],
        closeness: Closeness,
    ) -> Vec<UnnamedCall> {
        let search = implicit::Search {
            resolver: self.resolver,
            source: &self.source,
            sought,
            closeness,
        };
        if self.source.is_cpp() {
            search.calls_within(within)
        } else {
            Vec::new()
        }
    }

    fn aliases(&self, function: &Decl) -> Vec<String> {
        if !function.kind.is_callable() {
            return Vec::new();
        }
        self.ask(function.at.start, |unit| unit.aliases_of_function(function))
    }

    fn resolve_outside(&self, at: Span, own: &Resolution) -> Option<Answer> {
        self.ask(at.start, |unit| unit.resolve_outside(at, own))
    }

    fn may_see(&self, at: Span, row: RowId) -> bool {
        let file = self.resolver.indexed(row);

        // A header is read after whatever its includer read first.
        file.path() == self.source.path
            || self.is_header() && file.language().is_included_by_habit(file.path())
            || self.ask(at.start, |unit| {
                unit.preprocessor().reads_row(row) > Truth::Off
            })
    }

    fn takes(&self, function: &Decl, count: usize) -> bool {
        if !function.source.language.is_c_family() || !function.source.is_cpp() {
            return true;
        }

        // A definition does not show the default arguments that its declaration has.
        let signature = self.unit(0).signature(function);
        if function.is(Traits::OUT_OF_LINE) {
            signature.has_room_for(count)
        } else {
            signature.takes(count)
        }
    }

    fn has_parameters(&self, function: &Decl, written: &str) -> Likeness {
        let likeness = self.ask(function.at.start, |unit| {
            unit.compare_with_pasted(function, written)
        });

        // In C, `open(path, 0)` can only be a call of the one `open`.
        if likeness < Likeness::Same && !self.source.is_cpp() {
            return Likeness::Irrelevant;
        }
        likeness
    }

    fn made_namesakes(&self, name: &str, clues: &Clues) -> Vec<Symbol> {
        // Mixins are a habit of C. In C++ they are looked for only if nothing else has the name.
        let is_worth_it = !self.source.is_cpp() || self.resolver.listings(name).is_empty();
        if clues.position != Position::Member || !is_worth_it {
            return Vec::new();
        }
        self.ask(0, |_| members_from_macros(self.resolver, name))
    }

    fn definitions(&self, decl: &Decl) -> Answer {
        let itself = || Answer::proved(decl.clone().into(), Reason::DeclaredHere);
        if !may_give_way(&decl.clone().into()) {
            return itself();
        }
        self.ask(decl.at.start, |unit| {
            Some(unit.definitions_seen_from(decl, Site::of(decl)))
        })
        .unwrap_or_else(|| Answer::doubted(vec![decl.clone().into()], Doubt::ByName))
    }

    fn declarations(&self, definition: &Decl) -> Vec<Decl> {
        let resolver = self.resolver;
        let name = definition.name();
        let is_possible = |row: RowId, found: Brief| {
            let may_announce = found.role == Role::Declaration
                || found.kind == Kind::Member && definition.kind == Kind::Variable;
            let can_link = !found.is_file_local
                || resolver.indexed(row).language().is_header()
                || resolver.path(row) == definition.source.path;
            may_announce
                && can_link
                && found.kind.is_listed()
                && may_be_one_container(found.container, definition.container())
        };

        let rows = match self.class_of(definition) {
            Some(_) => resolver.files_declaring_member(
                split_qualified(definition.container()).1,
                name,
                is_possible,
            ),
            None => resolver.files_declaring(name, is_possible),
        };

        let mut found = Vec::new();
        for row in rows {
            let Some(source) = resolver.source(row) else {
                continue;
            };
            let namesakes = self.ask(definition.at.start, |unit| {
                unit.may_announce(&source, definition)
            });
            found.extend(
                namesakes
                    .into_iter()
                    .filter(|decl| !decl.is_local() && is_possible(row, decl.brief())),
            );
        }

        found.retain(|decl| {
            let definitions = self.ask(definition.at.start, |unit| {
                unit.definitions(&decl.clone().into()).symbols
            });
            definitions
                .iter()
                .filter_map(Symbol::decl)
                .any(|own| self.is_same(own, definition))
        });
        found
    }

    fn twins(&self, definition: &Decl) -> Vec<Decl> {
        self.ask(definition.at.start, |unit| unit.rivals_of(definition))
    }

    fn full_container(&self, decl: &Decl) -> String {
        self.ask(0, |unit| unit.scope_name(decl))
    }

    fn prospect(&self, decl: &Decl) -> Prospect {
        self.ask(0, |unit| unit.prospect(decl))
    }

    fn is_same(&self, one: &Decl, other: &Decl) -> bool {
        let may_be_same = one.kind == other.kind
            && is_repeatable(one)
            && one.source.language.is_c_family()
            && other.source.language.is_c_family();
        one == other || may_be_same && self.ask(0, |unit| unit.is_same_symbol(one, other))
    }

    fn is_confined(&self, symbol: &Symbol) -> bool {
        confinement::is_confined(self.resolver, &self.source, symbol)
    }

    fn is_declaration(&self, at: Span) -> bool {
        let written = Decl::written_at(&self.source, at.start);
        let is_in_macro = || is_in_macro(Site::new(&self.source, at.start).point());

        // What follows `#define` is declared in every build, so none need be worked out.
        written
            .as_ref()
            .is_some_and(|decl| decl.kind == Kind::Macro)
            || written.is_some() && self.ask(at.start, |unit| unit.declared_here(at).is_some())
            || is_in_macro() && self.ask(at.start, |unit| unit.mixin_member_at(at).is_some())
    }

    fn types(&self, symbol: &Symbol) -> Vec<Related> {
        let specifiers = match symbol {
            Symbol::Declared(decl) if decl.kind.is_callable() && !decl.value.is_empty() => {
                decl.value
            }
            Symbol::Declared(decl) => decl.specifiers,
            Symbol::Local(source, at, _) => source
                .local_declared_at(at.start)
                .map_or(Span::EMPTY, |local| local.specifiers),
            _ => Span::EMPTY,
        };
        let written = written_type(&self.source, specifiers, Span::EMPTY, Span::EMPTY);
        let name = written.path().and_then(|path| path.parts.last());

        let semantics: &dyn Semantics = self;
        let mut types: Vec<Related> = name
            .into_iter()
            .flat_map(|name| semantics.definitions_at(name.at).related())
            .collect();

        // Past a typedef or a standard wrapper, and for `auto`, the class itself is the answer.
        let is_new = |class: &Related| {
            types
                .iter()
                .all(|known| known.symbol.id() != class.symbol.id())
        };
        types.extend(self.class_within(symbol).filter(is_new));
        types
    }

    fn describe_local(&self, symbol: &Symbol) -> Option<String> {
        let Symbol::Local(source, at, _) = symbol else {
            return None;
        };
        let local = source.local_declared_at(at.start)?;
        let specifiers = local.specifiers.of(&source.text);

        Some(
            if specifiers.is_empty() || ascii_words(specifiers).any(|word| word.ends_with(b"auto"))
            {
                format!("{} {}", self.type_of(symbol), symbol.name())
            } else {
                format!(
                    "{} {}",
                    condensed(specifiers),
                    condensed(local.declarator.of(&source.text))
                )
            },
        )
    }

    fn class_meant(&self, symbol: &Symbol) -> Option<Related> {
        match symbol.decl() {
            Some(decl) if decl.kind.is_class() || decl.kind == Kind::Enum => {
                Some(Related::new(decl.clone(), Confidence::Proved))
            }
            _ => self.class_within(symbol),
        }
    }

    fn class_aliased(&self, alias: &Decl) -> Option<Related> {
        self.ask(alias.at.start, |unit| {
            unit.declaration_of(&unit.type_of_symbol(&alias.clone().into(), &UNBOUND))
        })
    }

    fn class_of(&self, method: &Decl) -> Option<Decl> {
        self.ask(method.at.start, |unit| unit.class_of(method))
    }

    fn members(&self, class: &Decl) -> Vec<Related> {
        self.ask(class.at.start, |unit| unit.all_members(class))
    }

    fn made_symbols(&self) -> Vec<Symbol> {
        let holders =
            Decl::all(&self.source).filter(|decl| decl.kind.is_class() || decl.kind == Kind::Enum);
        let made_in =
            |holder: Decl| self.ask(holder.body.start, |unit| unit.all_made_within(&holder));
        holders
            .take_while(|_| !self.resolver.cancel.is_cancelled())
            .flat_map(made_in)
            .collect()
    }

    fn outside_bases(&self, class: &Decl) -> Vec<String> {
        self.ask(class.at.start, |unit| {
            unit.outside_classes(&unit.type_declared_by(class, &UNBOUND))
        })
    }

    fn member(&self, class: &Decl, name: &str) -> Option<Answer> {
        self.ask(class.at.start, |unit| {
            let site = Site::new(&self.source, self.source.text.len() as u32);
            let mut found = match (
                class.kind,
                unit.type_declared_by(class, &UNBOUND).core().shape,
            ) {
                (Kind::Namespace, _) => {
                    unit.lookup_qualified(&class.qualified(), name, Want::Any, site)
                }
                (_, Shape::Class(instance)) if class.kind.is_type() => {
                    unit.member(&instance, name, Want::Any)
                }
                (_, Shape::Enum(decl)) => unit.own_members(&decl, &UNBOUND, name, Want::Any),
                _ => Found::default(),
            };

            found
                .candidates
                .retain(|member| !member.symbol.is_built_in());
            (!found.is_empty())
                .then(|| unit.settle(&found, Reason::MemberOf(class.qualified()), site))
        })
    }

    fn bases(&self, class: &Decl) -> Vec<Related> {
        self.ask(class.at.start, |unit| {
            let bases = unit.bases(&Instance::body(class, &UNBOUND));
            bases
                .iter()
                .filter_map(|base| unit.declaration_of(base))
                .collect()
        })
    }

    fn made_bases(&self, maker: &Decl) -> Span {
        if maker.kind != Kind::Macro {
            return Span::EMPTY;
        }
        bases_in_macro(&self.source.text, maker.body)
    }

    fn ancestors(&self, class: &Decl) -> Vec<Related> {
        self.ask(class.at.start, |unit| {
            let ancestors = unit.ancestors(&Instance::body(class, &UNBOUND));
            let mut found: Vec<Related> = ancestors
                .iter()
                .filter_map(|base| unit.declaration_of(&base.class))
                .collect();

            found.retain(|base| base.symbol.decl() != Some(class));
            keep_distinct(&mut found, |base| &base.symbol);
            found
        })
    }

    fn is_virtual(&self, method: &Decl) -> bool {
        method.is(Traits::VIRTUAL | Traits::PURE)
    }

    fn counterpart(&self, class: &Decl, method: &Decl) -> Option<Related> {
        self.ask(class.at.start, |unit| unit.counterpart(class, method))
    }

    fn imports(&self, include: &Include) -> (Vec<RowId>, Confidence) {
        let mut unit = Unit::of(self.resolver, &self.source);
        if unit.preprocessor().is_hosted() {
            unit = Unit::with_system(self.resolver, &self.source, 0);
        }

        let written = Written::of(&self.source, include);

        let (rows, is_read) = unit.preprocessor().meant_by(&self.source.path, written);
        (
            rows,
            Confidence::proved_if(is_read == Truth::On, Doubt::Condition),
        )
    }

    fn runs_unnamed(&self, function: &Decl) -> Option<Unnamed> {
        unnamed::runs_unnamed(function)
    }

    fn may_call_unnamed(&self, function: &Decl) -> bool {
        self.ask(function.at.start, |unit| unit.handles_objects(function))
    }

    fn is_needed_unnamed(&self, definition: &Decl) -> bool {
        self.ask(definition.at.start, |unit| {
            unit.is_needed_unnamed(definition)
        })
    }

    fn is_assembly(&self, literal: Span) -> bool {
        super::unseen::follows_asm(&self.source, literal.start)
    }

    fn unseen_use(&self, definition: &Decl) -> Option<Use> {
        let declarations = self.resolver.declarations_of(definition);
        self.ask(definition.at.start, |unit| {
            unit.unseen_use(definition, &declarations)
        })
    }

    fn may_override_outside(&self, member: &Decl) -> bool {
        self.ask(member.at.start, |unit| {
            Some(unit.may_override_outside(member))
        }) == Some(true)
    }

    fn is_naming_string(&self, literal: Span) -> bool {
        let before = self.source.text[..literal.start as usize].trim_ascii_end();
        let attribute = before.strip_suffix(b"(").and_then(|before| {
            let last = (before.trim_ascii_end().len() as u32).checked_sub(1)?;
            self.source.identifier_at(last)
        });

        let takes_name = |word: Span| {
            matches!(
                self.source.string(word).trim_matches('_'),
                "alias" | "ifunc" | "weakref"
            )
        };
        attribute.is_some_and(takes_name) || self.is_assembly(literal)
    }

    fn is_shorthand(&self, at: Span) -> bool {
        self.is_member_and_value(at)
    }

    fn flow(&self) -> Option<&dyn Flow> {
        Some(self)
    }

    fn filed_under(&self, symbol: &Symbol) -> Option<String> {
        // The partition `shapes:round` is imported as `:round`.
        let name = symbol.name();
        let colon = name.find(':').filter(|_| symbol.kind() == Kind::Module)?;
        Some(name[colon..].to_owned())
    }

    fn constructor_aliases(&self, constructor: &Decl) -> Vec<String> {
        self.unit(0).constructor_aliases(constructor.name())
    }

    fn constructed_at(&self, at: Span) -> Option<Answer> {
        self.ask(at.start, |unit| unit.constructed_at(at))
    }

    fn is_written_as_call(&self, at: Span) -> bool {
        self.source.is_cpp() && constructors::is_written_as_call(&self.source, at)
    }

    fn expansion(&self, at: Span, levels: usize) -> Option<Expansion> {
        let (passage, index) = self.source.passage_at(at.start)?;
        let tokens = passage.tokens(&self.source);
        let point = Site::new(&self.source, at.start).point();

        self.ask(at.start, |unit| {
            let preprocessor = unit.preprocessor();
            let called = preprocessor
                .macros_at(&self.source.string(at), point)
                .into_iter()
                .next()?
                .decl;
            let end = if called.parameters.is_empty() {
                index + 1
            } else {
                tokens.skip(index + 1)
            };
            let after = |levels: usize| {
                preprocessor
                    .expand(tokens.span(index..end).of(tokens.text), &[point], levels)
                    .0
            };

            let expansion = after(levels);

            let text = expand::render(&expansion.pieces);
            let has_more = expansion.is_cut
                || levels < ALL_LEVELS && expand::render(&after(levels + 1).pieces) != text;
            Some(Expansion {
                text,
                has_more,
                is_cut: expansion.is_cut,
            })
        })
    }

    fn left_out(&self) -> Vec<Span> {
        self.resolver
            .ask(|| Unit::of(self.resolver, &self.source).arms_that_are_off())
            .unwrap_or_default()
    }

    fn companion_names(&self) -> Vec<Vec<u8>> {
        let Some((stem, _)) = file_name(&self.source.path).rsplit_once_str(".") else {
            return Vec::new();
        };
        let extensions = if self.is_header() {
            SOURCE_EXTENSIONS
        } else {
            HEADER_EXTENSIONS
        };
        extensions
            .iter()
            .map(|extension| [stem, b".", extension.as_bytes()].concat())
            .collect()
    }
}
