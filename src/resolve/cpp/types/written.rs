//! From a type as it is written to what it means.

use super::{Bindings, Instance, Shape, Type};
use crate::evidence::{Confidence, Doubt};
use crate::lang::cpp::expand;
use crate::lang::cpp::expression::{self, Expression};
use crate::lang::cpp::signature::{self, TemplateParameter};
use crate::lang::cpp::tokens::{self, Tokens};
use crate::lang::cpp::type_syntax::{self, Base, Part, Path, TypeSyntax};
use crate::lang::words::condensed;
use crate::lang::{Kind, Role, Span, Traits, qualify};
use crate::resolve::cpp::expression::Meant;
use crate::resolve::cpp::lookup::{Candidate, Found, Want};
use crate::resolve::cpp::lookup::{Order, STANDARD};
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::{Decl, Symbol, memo};
use crate::source::Source;
use std::sync::Arc;

/// Of more candidates than this, the types are not compared to see whether they agree.
const MOST_COMPARED: usize = 6;
/// The most types that a name is followed to. Linux has a twin for each of some twenty architectures.
const MOST_RIVALS: usize = 32;

pub fn written_type(source: &Source, specifiers: Span, declarator: Span, name: Span) -> TypeSyntax {
    let specifiers = source.passage(specifiers);
    let declarator = source.passage(declarator);
    type_syntax::declared(specifiers.tokens(source), declarator.tokens(source), name)
}

/// The parameter lists of the templates that a declaration is written under, the outermost first.
fn template_lists(decl: &Decl) -> Vec<Vec<TemplateParameter>> {
    if decl.template.is_empty() {
        return Vec::new();
    }
    signature::template_lists(decl.source.passage(decl.template).tokens(&decl.source))
}

/// A template's own parameters.
pub fn template_parameters(decl: &Decl) -> Vec<TemplateParameter> {
    template_lists(decl).pop().unwrap_or_default()
}

impl Decl {
    /// Those of its classes too, for a member that is defined outside them.
    pub(in crate::resolve::cpp) fn all_template_parameters(&self) -> Vec<TemplateParameter> {
        template_lists(self).concat()
    }
}

impl Unit<'_> {
    pub fn resolve_type(&self, written: &TypeSyntax, site: Site) -> Type {
        if self.shown.is_some() {
            return self.showing(None).resolve_type(written, site);
        }

        let base = memo::step(|| self.resolve_base(&written.base, site));
        let base = base.const_if(written.is_const);
        written
            .layers
            .iter()
            .fold(base, |inner, &layer| inner.layered(layer))
    }

    fn resolve_base(&self, base: &Base, site: Site) -> Type {
        match base {
            Base::Unknown | Base::Auto => Type::default(),
            Base::Builtin(builtin) => Type::from(*builtin),
            Base::Constant(number) => Shape::Constant(*number).into(),
            Base::Value(text) => {
                let value = self.value_of(text.as_bytes(), site);
                value.map_or_else(Type::default, |number| Shape::Constant(number).into())
            }
            Base::Named(path) => self.type_named(path, Want::Type, site),
            Base::Tagged(path) => self.type_named(path, Want::Tag, site),
            Base::Of(operand) => self.type_of_operand(operand, site),
            Base::MacroCall(call) => self.type_by_macro(call, site),
            Base::Defined(open) => {
                let defined =
                    Decl::around(site.source, *open).find(|decl| decl.body.start == *open);
                defined.map_or_else(Type::default, |decl| {
                    self.type_declared_by(&decl, site.bindings)
                })
            }
        }
    }

    pub fn type_of_text(&self, text: &str, site: Site) -> Type {
        let list = tokens::read_alone(text.as_bytes());
        let tokens = Tokens {
            text: text.as_bytes(),
            list: &list,
        };
        self.resolve_type(&type_syntax::type_id(tokens, 0..list.len()), site)
    }

    /// `typeof` takes a type or an expression, and `decltype(x)` of a name is its declared type.
    fn type_of_operand(&self, operand: &str, site: Site) -> Type {
        let expression = expression::parse_text(operand.as_bytes());
        let is_name = matches!(expression, Expression::Name(_) | Expression::Member { .. });

        match expression {
            Expression::Unknown | Expression::Typed(_) if !operand.contains('(') => {
                self.type_of_text(operand, site)
            }
            Expression::Binary("*", _, right) if matches!(*right, Expression::Unknown) => {
                self.type_of_text(operand, site)
            }
            _ if is_name || !site.source.is_cpp() => self.type_of(&expression, site).referred(),
            _ => self.type_of(&expression, site),
        }
    }

    /// The type that a macro, or a call of one, stands for.
    fn type_by_macro(&self, call: &str, site: Site) -> Type {
        let (expansion, is_exact) = self
            .preprocessor()
            .expand(call.as_bytes(), &[site.point()], 1);
        let text = expand::render(&expansion.pieces);
        if !site.may_expand() || text == call {
            return Type::default();
        }

        let confidence = Confidence::proved_if(is_exact.is_known(), Doubt::Condition);
        self.type_of_text(&text, site.in_expansion())
            .resting_on(confidence)
    }

    fn type_named(&self, path: &Path, want: Want, site: Site) -> Type {
        let Some(last) = path.parts.last() else {
            return Type::default();
        };
        let outside = || match last.arguments {
            Some(_) => Type::outside(&format!("{}<>", last.name)),
            None => Type::outside(&last.name),
        };

        match self.name(path, None, want, site) {
            Meant::Found(meaning) => self.named_type(&meaning.found, last, site),
            Meant::Outside(_) => outside(),
            // A name that nothing declares comes from outside, unless it is a value's.
            Meant::Open(_) if path.parts.len() > 1 && self.is_dependent(path, site) => {
                Type::default()
            }
            Meant::Open(_) if want == Want::Type && self.is_value(path, site) => Type::default(),
            Meant::Open(_) => outside(),
        }
    }

    fn is_dependent(&self, path: &Path, site: Site) -> bool {
        self.lookup_path(path, Want::Type, site).is_err()
    }

    fn is_value(&self, path: &Path, site: Site) -> bool {
        let found = self.lookup_path(path, Want::Any, site);
        found.is_ok_and(|found| found.is_in_sight())
    }

    /// The type that the things found for a name stand for.
    pub fn named_type(&self, found: &Found, name: &Part, site: Site) -> Type {
        let mut found = found.clone();
        self.keep_primary(&mut found);

        self.agreed_type(&found, site, |candidate| match &candidate.symbol {
            Symbol::Parameter(..) => parameter_type(name, site),
            Symbol::Declared(decl) if decl.kind == Kind::Macro => {
                self.type_by_macro(&name.name, site)
            }
            Symbol::Declared(decl) if decl.kind.is_type() => {
                let instance =
                    |decl: &Decl| self.instantiate(decl, &candidate.bindings, name, site);
                self.completed(decl, site, instance)
            }
            other if other.kind().is_type() => self.type_of_candidate(candidate),
            _ => Type::default(),
        })
    }

    /// Drops specialisations, and the announcements of a class whose definition is there too.
    fn keep_primary(&self, found: &mut Found) {
        for traits in [Traits::SPECIALISATION, Traits::DECLARATION] {
            if found
                .candidates
                .iter()
                .any(|candidate| !candidate.symbol.is(traits))
            {
                found
                    .candidates
                    .retain(|candidate| !candidate.symbol.is(traits));
            }
        }
    }

    /// A class's type. If it is only announced, that of its likeliest definition.
    fn completed(&self, class: &Decl, site: Site, type_of: impl Fn(&Decl) -> Type) -> Type {
        if !class.is(Traits::DECLARATION) || self.has_only_specialisations(class) {
            return type_of(class);
        }

        let definitions = self.definitions_seen_from(class, site);
        let mut twins: Vec<&Decl> = definitions
            .symbols
            .iter()
            .filter_map(Symbol::decl)
            .collect();

        // Which specialisation applies is for `bodies` to say.
        if twins.iter().all(|twin| twin.is(Traits::SPECIALISATION))
            && !class.is(Traits::SPECIALISATION)
        {
            return type_of(class);
        }
        self.resolver
            .keep_first(&mut twins, MOST_RIVALS, class.name());

        let completed = twins
            .into_iter()
            .map(&type_of)
            .reduce(|of, rival| of.rivalled_by(&rival));
        completed
            .unwrap_or_else(|| type_of(class))
            .resting_on(definitions.confidence())
    }

    /// The type that some candidates have. If they agree, it does not matter which is meant.
    pub fn agreed_type(
        &self,
        found: &Found,
        site: Site,
        type_of: impl Fn(&Candidate) -> Type,
    ) -> Type {
        let Some((first, others)) = found.candidates.split_first() else {
            return Type::default();
        };
        let first_type = type_of(first);

        let agrees = |other: &Candidate| {
            let other = type_of(other);
            other.shape == first_type.shape && other.is_const == first_type.is_const
        };
        if others.len() < MOST_COMPARED && others.iter().all(agrees) {
            return first_type.resting_on(found.confidence);
        }

        let likeliest = self.likeliest_candidate(found, site).unwrap_or(first);

        // To follow a typedef that is out of sight, all that its file includes must be read. And
        // where each twin of a macro calls a macro with twins, to follow them all would multiply.
        let is_at_hand = |rival: &&Candidate| match rival.symbol.kind() {
            Kind::Macro if site.is_in_expansion() => false,
            kind => found.is_in_sight() || kind.is_class(),
        };
        let mut rivals: Vec<&Candidate> = found.candidates.iter().filter(is_at_hand).collect();
        self.resolver
            .keep_first(&mut rivals, MOST_RIVALS, &likeliest.symbol.name());

        rivals
            .into_iter()
            .map(&type_of)
            .fold(type_of(likeliest), |of, rival| of.rivalled_by(&rival))
            .resting_on(found.confidence)
            .doubting(found.ambiguity)
    }

    /// The type that a class, an enum or a typedef is where it is declared.
    pub fn type_declared_by(&self, decl: &Decl, bindings: &Bindings) -> Type {
        match decl.kind {
            Kind::Enum => Shape::Enum(decl.clone()).into(),
            Kind::Typedef => self.type_of_symbol(&decl.clone().into(), bindings),
            _ if decl.is(Traits::DECLARATION) && decl.template.is_empty() => {
                Shape::Opaque(qualify(&self.scope_name(decl), decl.name()).into()).into()
            }
            _ => Shape::Class(Instance::body(decl, bindings)).into(),
        }
    }

    /// The type that a name stands for, with the template arguments that follow it at `site`.
    pub fn instantiate(&self, decl: &Decl, outer: &Bindings, name: &Part, site: Site) -> Type {
        let Some(written) = name.arguments.as_ref().filter(|_| decl.kind != Kind::Enum) else {
            return self.type_declared_by(decl, outer);
        };

        let primary = self.primary_of(decl);
        let given = self.template_arguments(written, site);
        let arguments = self.with_defaults(&primary, outer, given);
        if decl.kind == Kind::Typedef {
            return self.type_declared_by(decl, &bound(decl, outer, &arguments));
        }

        // Inside `Box<int>`, the name `Box` brings that `int` along, and `Box<char>` must not.
        let outer = if primary
            .holder()
            .is_some_and(|holder| holder.kind != Kind::Namespace)
        {
            outer
        } else {
            &super::UNBOUND
        };
        Shape::Class(Instance::new(&primary, Some(arguments), outer)).into()
    }

    /// The class of the real headers that one of the sketch stands for.
    pub fn real_class(&self, sketched: &Instance) -> Option<Arc<Instance>> {
        let name = sketched.decl.name();
        let end = Site::new(self.origin(), self.origin().text.len() as u32);
        let mut found =
            self.showing(Some(name))
                .in_namespace(STANDARD, name, Want::Tag, Order::Any, end);

        found.candidates.retain(|class| !class.symbol.is_built_in());
        self.keep_primary(&mut found);
        let class = found.first()?.decl()?;
        if class.template.is_empty() {
            return Some(Instance::body(class, &super::UNBOUND));
        }

        let arguments = self.with_defaults(class, &super::UNBOUND, self.arguments_of(sketched));
        Some(Instance::new(class, Some(arguments), &super::UNBOUND))
    }

    /// A template's arguments, and then the defaults of the rest.
    fn with_defaults(&self, decl: &Decl, outer: &Bindings, mut arguments: Vec<Type>) -> Vec<Type> {
        if arguments.iter().any(Type::is_rest) {
            return arguments;
        }

        let parameters = template_parameters(decl);
        for (position, declared) in parameters.iter().enumerate().skip(arguments.len()) {
            let Some((holder, parameter)) = self.default_argument(decl, declared, position) else {
                break;
            };
            let bindings = bound(&holder, outer, &arguments);
            let site = Site::new(&holder.source, holder.template.end).with(&bindings);
            arguments.extend(
                parameter
                    .default
                    .map(|default| self.template_argument(&default, site)),
            );
        }
        arguments
    }

    /// The declaration that gives a parameter its default, which may be an announcement.
    fn default_argument(
        &self,
        decl: &Decl,
        own: &TemplateParameter,
        position: usize,
    ) -> Option<(Decl, TemplateParameter)> {
        if own.default.is_some() || own.is_pack {
            return own.default.is_some().then(|| (decl.clone(), own.clone()));
        }

        self.family(decl, Role::Declaration)
            .iter()
            .cloned()
            .find_map(|announcement| {
                let parameter = template_parameters(&announcement)
                    .into_iter()
                    .nth(position)?;
                parameter
                    .default
                    .is_some()
                    .then_some((announcement, parameter))
            })
    }
}

impl Decl {
    /// Whether it is `operator bool` or the like, and not `operator new`.
    pub(in crate::resolve::cpp) fn is_conversion(&self) -> bool {
        let converted = self.name().strip_prefix("operator ");
        let first_word = converted.and_then(|converted| converted.split([' ', '[']).next());
        first_word.is_some_and(|word| !matches!(word, "new" | "delete" | "co_await"))
    }
}

fn parameter_type(name: &Part, site: Site) -> Type {
    match site.bindings.get(&name.name) {
        // `Container<int>`, of a template's template parameter, is not worked out.
        _ if name.arguments.is_some() => Type::default(),
        // A pack means something only where it is spread.
        Some(Type {
            shape: Shape::Pack(_),
            ..
        }) => Type::default(),
        Some(bound) => bound.clone(),
        None => Shape::Parameter(name.name.as_str().into()).into(),
    }
}

/// The bindings inside a template that is given some arguments.
pub(super) fn bound(template: &Decl, outer: &Bindings, arguments: &[Type]) -> Bindings {
    let counted = super::packs::counted(arguments);

    let mut bindings = outer.clone();
    for (position, parameter) in template_parameters(template).iter().enumerate() {
        let argument = if parameter.is_pack {
            arguments
                .get(position..)
                .filter(|_| position <= counted)
                .map(Type::pack)
        } else {
            arguments[..counted].get(position).cloned()
        };
        bindings.bind(&parameter.name, argument.unwrap_or_default());
    }
    bindings
}

/// Whether two templates that take the same parameters are one. `enable_if` can tell them apart.
pub fn have_same_constraints(one: &Decl, other: &Decl) -> bool {
    let result = |decl: &Decl| {
        let written = [decl.text(decl.specifiers), decl.text(decl.value)].concat();
        let start = memchr::memmem::find(&written, b"enable_if")?;
        Some(condensed(&written[start..]).replace(' ', ""))
    };
    one.template.is_empty()
        || template_parameters(one).len() == template_parameters(other).len()
            && result(one) == result(other)
}
