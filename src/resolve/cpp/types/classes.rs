//! Classes: which definition of a template applies, and the bases that it has.

use std::sync::Arc;

use hashbrown::HashSet;

use super::written::{bound, template_parameters};
use super::{Bindings, Instance, Placeholders, Shape, Shelves, Type};
use crate::evidence::Doubt;
use crate::files::Root;
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::signature::TemplateParameter;
use crate::lang::cpp::tokens::Tokens;
use crate::lang::cpp::type_syntax::{self, TypeSyntax};
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Role, Span, Traits, split_qualified};
use crate::resolve::catalogue::Brief;
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::{CROWD, Decl};

/// Far more than any real class has. It ends `A<N> : A<N - 1>`, where `N` is unknown.
const MOST_ANCESTORS: usize = 256;

/// The definitions of a class that can apply to an instance, the likeliest first.
pub type Bodies = Arc<[Arc<Instance>]>;

/// A base, direct or not.
pub struct Ancestor {
    /// It is as sure as the way to it.
    pub class: Type,
    pub distance: usize,
}

impl Unit<'_> {
    /// The declarations in sight, with one role, of the class or template that this one is of.
    /// Specialisations come last.
    pub fn family(&self, class: &Decl, role: Role) -> Arc<[Decl]> {
        let key = (
            class.source.file,
            self.scope_name(class),
            class.qualified(),
            role,
        );
        self.memos
            .families
            .get(&key, || self.find_family(class, role).into())
    }

    fn find_family(&self, class: &Decl, role: Role) -> Vec<Decl> {
        let owner = split_qualified(class.container()).1;
        let is_kin = |found: Brief| {
            found.kind.is_class()
                && found.role == role
                && split_qualified(found.container).1 == owner
        };

        // Those of other files may stand in a namespace that a macro opens there and not here.
        let is_seen = |row, found: Brief| {
            let may_be_kin = found.kind.is_class() && found.role == role;
            may_be_kin
                && self.resolver.path(row) != class.source.path
                && self.preprocessor().reads_row(row) > Truth::Off
        };
        let rows = self.files_declaring(class.name(), is_seen);
        let scope = self.scope_name(class);
        let mut others = self.resolver.declarations_in(&rows, class.name(), is_seen);
        others.retain(|other| self.scope_name(other) == scope);

        let mut family = self.named_in_scope(&class.source, &scope, class.name());
        family.retain(|own| is_kin(own.brief()));
        family.extend(others);
        family.sort_by_key(|kin| kin.is(Traits::SPECIALISATION));
        family
    }

    /// Whether a template is only announced, and defined by a crowd of specialisations.
    pub(super) fn has_only_specialisations(&self, class: &Decl) -> bool {
        if class.template.is_empty() || !self.resolver.census(class.name()).is_crowded {
            return false;
        }
        let family = self.family(class, Role::Definition);
        family.len() > CROWD && family[0].is(Traits::SPECIALISATION)
    }

    /// The template that a specialisation is of. Any other declaration gives itself.
    pub(super) fn primary_of(&self, class: &Decl) -> Decl {
        if !class.is(Traits::SPECIALISATION) {
            return class.clone();
        }

        let primary = |role: Role| {
            self.family(class, role)
                .first()
                .filter(|kin| !kin.is(Traits::SPECIALISATION))
                .cloned()
        };
        primary(Role::Definition)
            .or_else(|| primary(Role::Declaration))
            .unwrap_or_else(|| class.clone())
    }

    pub fn bodies(&self, instance: &Arc<Instance>) -> Bodies {
        let Some(arguments) = &instance.arguments else {
            return Arc::new([instance.clone()]);
        };

        self.memos.bodies.get(instance, || {
            let primary = Instance::body(
                &instance.decl,
                &bound(&instance.decl, &instance.bindings, arguments),
            );
            let mut fitting = self.fitting_specialisations(instance, arguments);

            // Of several that fit, the one that spells out most is the most specialised.
            fitting.sort_by_key(|(body, fits)| {
                (
                    !*fits,
                    template_parameters(&body.decl).len(),
                    std::cmp::Reverse(pattern_span(&body.decl).len()),
                )
            });
            let surely_fits = fitting.first().is_some_and(|(_, fits)| *fits == Truth::On);
            if let Some((best, _)) = fitting.first().cloned().filter(|_| surely_fits) {
                fitting.retain(|(other, _)| {
                    *other == best || !self.is_more_special(&best.decl, &other.decl, instance)
                });
            }

            let (likely, unlikely): (Vec<_>, Vec<_>) = fitting
                .into_iter()
                .partition(|(_, fits)| *fits == Truth::On);
            let primary =
                (!surely_fits && !instance.decl.is(Traits::DECLARATION)).then_some(primary);
            let bodies = |all: Vec<(Arc<Instance>, Truth)>| all.into_iter().map(|(body, _)| body);
            bodies(likely)
                .chain(primary)
                .chain(bodies(unlikely))
                .collect()
        })
    }

    /// Whether one specialisation wins wherever both fit, as `At<0, T>` does over `At<N, T>`.
    fn is_more_special(&self, one: &Decl, other: &Decl, instance: &Instance) -> bool {
        let is_case_of = |special: &Decl, general: &Decl| {
            let mut own = instance.bindings.clone();
            for parameter in template_parameters(special) {
                let itself = Type::from(Shape::Parameter(parameter.name.as_str().into()));
                let bound = if parameter.is_pack {
                    Type::pack(&[itself])
                } else {
                    itself
                };
                own.bind(&parameter.name, bound);
            }

            let mut placeholders = Placeholders::new(template_parameters(general));
            let patterns = self.patterns(general, &placeholders.open_bindings(&instance.bindings));
            self.match_arguments(
                &instance.decl,
                &patterns,
                &self.patterns(special, &own),
                &mut placeholders,
            )
        };
        one.template.is_empty()
            || is_case_of(one, other) == Truth::On && !is_case_of(other, one).is_likely()
    }

    /// The specialisations that some arguments may fit, each with whether they do.
    fn fitting_specialisations(
        &self,
        instance: &Instance,
        arguments: &[Type],
    ) -> Vec<(Arc<Instance>, Truth)> {
        let mut fitting = Vec::new();
        let viewpoint = Site::of(&instance.decl).point();

        for class in self.kin_that_may_fit(instance, arguments) {
            if !class.is(Traits::SPECIALISATION) {
                continue;
            }

            let mut placeholders = Placeholders::new(template_parameters(&class));
            let patterns = self.patterns(&class, &placeholders.open_bindings(&instance.bindings));
            let fits =
                self.match_arguments(&instance.decl, &patterns, arguments, &mut placeholders);

            let is_constrained = ascii_words(class.text(Span {
                end: class.at.start,
                ..class.extent
            }))
            .any(|word| word == b"requires");
            let is_there = self
                .preprocessor()
                .presence(Site::of(&class).point(), viewpoint);
            let is_there = if is_there == Truth::LikelyOn {
                Truth::On
            } else {
                is_there
            };
            let fits = fits.min(is_there).min(if is_constrained {
                Truth::LikelyOn
            } else {
                Truth::On
            });

            if fits > Truth::Off {
                fitting.push((
                    Instance::body(&class, &placeholders.bindings(&instance.bindings)),
                    fits,
                ));
            }
        }
        fitting
    }

    /// A template's family. Of a crowd, those that are written for other classes are left out.
    fn kin_that_may_fit(&self, instance: &Instance, arguments: &[Type]) -> Vec<Decl> {
        let family = self.family(&instance.decl, Role::Definition);
        if family.len() <= CROWD {
            return family.to_vec();
        }

        let patterns = |class: &Decl| {
            let open =
                Placeholders::new(template_parameters(class)).open_bindings(&instance.bindings);
            self.labels_of(&self.patterns(class, &open))
        };
        let key = (instance.decl.clone(), instance.bindings.clone());
        let sort = || Some(Arc::new(Shelves::new(family.to_vec(), patterns)));
        match self.memos.specialisations.get(&key, sort) {
            Some(shelves) => shelves.fitting(&self.labels_of(arguments)),
            None => family.to_vec(),
        }
    }

    /// The arguments that a specialisation is written with: the `T *` of `Traits<T *>`.
    fn patterns(&self, class: &Decl, bindings: &Bindings) -> Vec<Type> {
        let passage = class.source.passage(pattern_span(class));
        let (mut path, _) =
            type_syntax::path(passage.tokens(&class.source), 0, Tokens::after_angles);
        let written: Vec<TypeSyntax> = path
            .parts
            .pop()
            .and_then(|name| name.arguments)
            .unwrap_or_default();

        let site = Site::of(class).with(bindings);
        self.template_arguments(&written, site)
    }

    /// An instance's template arguments. For a body, they are what its own head says.
    pub fn arguments_of(&self, instance: &Instance) -> Vec<Type> {
        if let Some(arguments) = &instance.arguments {
            return arguments.clone();
        }
        if instance.decl.is(Traits::SPECIALISATION) {
            return self.patterns(&instance.decl, &instance.bindings);
        }

        let arguments = |parameter: &TemplateParameter| match instance.bindings.get(&parameter.name)
        {
            Some(Type {
                shape: Shape::Pack(all),
                ..
            }) => all.to_vec(),
            _ if parameter.is_pack => vec![Type::rest()],
            Some(bound) => vec![bound.clone()],
            None => vec![Shape::Parameter(parameter.name.as_str().into()).into()],
        };
        template_parameters(&instance.decl)
            .iter()
            .flat_map(arguments)
            .collect()
    }

    /// A body's direct bases, in order. One that cannot be found is there too, as unknown.
    pub fn bases_of_body(&self, body: &Arc<Instance>) -> Arc<[Type]> {
        let class = &body.decl;
        if class.value.is_empty() || class.kind == Kind::Enum {
            return Arc::default();
        }

        self.memos.bases.get(body, || {
            let passage = class.source.passage(class.value);
            let tokens = passage.tokens(&class.source);
            let site = Site::new(&class.source, class.value.start).with(&body.bindings);

            let ranges = tokens
                .split(0..tokens.len(), Tokens::after_angles)
                .into_iter();
            let written: Vec<TypeSyntax> = ranges
                .map(|range| type_syntax::type_id(tokens, range))
                .collect();
            self.template_arguments(&written, site).into()
        })
    }

    /// The direct bases of the likeliest body. They are doubted if another body has others.
    pub fn bases(&self, instance: &Arc<Instance>) -> Vec<Type> {
        let bodies = self.bodies(instance);
        let Some((first, others)) = bodies.split_first() else {
            return vec![Type::default()];
        };
        let bases = self.bases_of_body(first);

        if others
            .iter()
            .all(|other| self.bases_of_body(other) == bases)
        {
            return bases.to_vec();
        }
        let doubted = bases
            .iter()
            .map(|base| base.clone().doubting(Doubt::Specialisation));
        doubted.chain([Type::default()]).collect()
    }

    /// Every base, the nearest first, unknown and outside ones too.
    pub fn ancestors(&self, instance: &Arc<Instance>) -> Vec<Ancestor> {
        let mut found = vec![Ancestor {
            class: Shape::Class(instance.clone()).into(),
            distance: 0,
        }];
        let mut seen = HashSet::new();
        seen.insert(found[0].class.shape.clone());

        let mut next = 0;
        while let Some(Ancestor { class, distance }) =
            found.get(next).filter(|_| next < MOST_ANCESTORS)
        {
            let bases = class
                .class()
                .map(|class| self.bases(class))
                .unwrap_or_default();
            let (confidence, distance) = (class.confidence(), distance + 1);

            let new = bases
                .into_iter()
                .filter(|base| seen.insert(base.shape.clone()));
            found.extend(new.map(|base| Ancestor {
                class: base.resting_on(confidence),
                distance,
            }));
            next += 1;
        }

        // What was not looked at may have any bases.
        if next < found.len() {
            found.push(Ancestor {
                class: Type::default(),
                distance: next,
            });
        }
        found.split_off(1)
    }

    /// Whether all of a class's bases are known, if only by name.
    pub fn has_known_bases(&self, instance: &Arc<Instance>) -> bool {
        self.ancestors(instance)
            .iter()
            .all(|base| base.class.is_known() && base.class.confidence().is_proved())
    }

    /// Whether a class, or a base of it, has members that the checkout does not show.
    pub fn has_outside_part(&self, instance: &Arc<Instance>) -> bool {
        let is_outside = |base: &Type| match &base.shape {
            Shape::Class(class) => class.decl.is_sketch(),
            shape => shape.outside_name().is_some(),
        };
        instance.decl.is_sketch()
            || self
                .ancestors(instance)
                .iter()
                .any(|base| is_outside(&base.class))
    }

    /// The type of a class's data member number `index`, or of an array's elements.
    pub fn type_of_field(&self, whole: &Type, index: usize) -> Type {
        let Some(instance) = whole.class() else {
            return whole.pointee().unwrap_or_default();
        };
        if instance.decl.is_sketch() && matches!(instance.decl.name(), "tuple" | "array") {
            // A tuple's parts are its arguments, and an array's are all of one type.
            let arguments = self.arguments_of(instance);
            let part = if instance.decl.name() == "tuple" {
                index
            } else {
                0
            };
            let part = arguments
                .into_iter()
                .take_while(|part| !part.is_rest())
                .nth(part);
            return part
                .unwrap_or_default()
                .const_if(whole.is_const)
                .resting_on(whole.confidence());
        }

        let [body] = &self.bodies(instance)[..] else {
            return Type::default();
        };

        let field = self.fields(&body.decl).get(index).cloned();
        let of_field = field.map_or_else(Type::default, |field| {
            self.type_of_symbol(&field.into(), &body.bindings)
        });
        of_field
            .const_if(whole.is_const)
            .resting_on(whole.confidence())
    }

    /// A class's data members, in order, as a list of initialisers fills them.
    pub fn fields(&self, class: &Decl) -> Arc<[Decl]> {
        let is_field = |child: &Decl| match child.kind {
            Kind::Member => !child.is(Traits::STATIC),
            kind => kind.is_class() && child.is(Traits::TRANSPARENT),
        };
        self.resolver
            .cpp
            .fields
            .read(class, || class.children().filter(is_field).collect())
    }

    /// What a standard smart pointer, or a container of one type, holds. Any other type gives
    /// itself.
    pub fn contents_of(&self, whole: Type) -> Type {
        let core = whole.core();
        let Some(class) = core.class().filter(|class| class.decl.is_sketch()) else {
            return whole;
        };

        match &self.arguments_of(class)[..] {
            [held] => self.contents_of(held.clone().resting_on(core.confidence())),
            _ => whole,
        }
    }
}

/// A specialisation's name with its arguments.
fn pattern_span(class: &Decl) -> Span {
    Span {
        start: class.at.start,
        end: class.body.start.max(class.at.end),
    }
}

impl Decl {
    /// Whether it stands in the sketch of the standard library, which shows only a part of it.
    pub(in crate::resolve::cpp) fn is_sketch(&self) -> bool {
        self.source.file.root() == Root::BuiltIn
    }
}
