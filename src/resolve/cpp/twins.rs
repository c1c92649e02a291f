//! From a declaration to its definitions. Several definitions of one thing are called twins: one
//! for each `#if` arm, architecture or program. Which is likeliest is for `ranking`.

use super::declarations::{
    exclude_each_other, is_conditional, is_repeatable, is_tentative, is_weak, may_be_one_container,
    may_give_way,
};
use super::preprocessor::graph::{includers, may_include};
use super::preprocessor::includes::is_fragment;
use super::types::{
    Bindings, Placeholders, Shape, UNBOUND, have_same_constraints, template_parameters,
};
use super::unit::{Site, Unit};
use super::unit::{point_of, point_of_decl};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::files::FileId;
use crate::index::RowId;
use crate::lang::cpp::conditions::Truth;
use crate::lang::{Kind, Role, Traits, split_qualified};
use crate::resolve::catalogue::Brief;
use crate::resolve::{Answer, Decl, Symbol};
use crate::search::ranking::nearness;
use crate::source::Source;

/// The most files that are read for the definitions of one declaration.
const MOST_FILES: usize = 300;

/// Whether a declaration of one kind can announce a definition of the other.
fn can_define(declared: Kind, defined: Kind) -> bool {
    match declared {
        Kind::Prototype | Kind::Function => matches!(defined, Kind::Function | Kind::Label),
        Kind::Variable | Kind::Member => matches!(defined, Kind::Variable | Kind::Label),
        kind if kind.is_class() => defined.is_class(),
        kind => kind == defined,
    }
}

/// Drops each `int count;` that its own file follows with `int count = 1;`.
fn drop_completed(twins: &mut Vec<Decl>) {
    let is_initialised = |twin: &&Decl| {
        twin.kind == Kind::Variable && !twin.value.is_empty() && !is_conditional(twin)
    };
    let files: Vec<FileId> = twins
        .iter()
        .filter(is_initialised)
        .map(|twin| twin.source.file)
        .collect();
    twins.retain(|twin| !is_tentative(twin) || !files.contains(&twin.source.file));
}

impl<'r> Unit<'r> {
    /// The definitions that a declaration stands for, or the declaration if there are none. This is
    /// the same whichever file asks, and in no particular order.
    pub fn definitions(&self, declared: &Symbol) -> Answer {
        let itself = || Answer::proved(declared.clone(), Reason::DeclaredHere);
        let Some(decl) = declared.written().filter(|_| may_give_way(declared)) else {
            return itself();
        };

        if self.resolver.is_system_file(declared.source().file) {
            return self.system_definitions(declared, decl);
        }

        let find = || {
            let unit = Unit::at(self.resolver, declared.source(), declared.at().start);
            Some(unit.find_definitions(declared, decl))
        };
        self.resolver
            .cpp
            .definitions
            .get(&declared.id(), find)
            .unwrap_or_else(|| Answer::doubted(vec![declared.clone()], Doubt::ByName))
    }

    /// A library's code is not here, but for a template's, which is in the headers in sight.
    fn system_definitions(&self, declared: &Symbol, decl: &Decl) -> Answer {
        let is_kin = |found: Brief| {
            found.role == Role::Definition
                && can_define(decl.kind, found.kind)
                && may_be_one_container(decl.container(), found.container)
        };
        let is_callable = decl.kind.is_callable();
        let rows = self
            .preprocessor()
            .annexed_declaring(decl.name(), |_, found| is_kin(found));

        // In C, a body beside a prototype is an inline copy for optimised builds.
        let mut found = self
            .resolver
            .declarations_in(&rows, decl.name(), |_, found| is_kin(found));
        let has_own_body = !is_callable || decl.class().is_some() || !decl.template.is_empty();
        found.retain(|twin| {
            let presence = self
                .preprocessor()
                .presence(point_of_decl(twin), point_of(declared));
            has_own_body
                && presence.is_likely()
                && twin != decl
                && self.is_in_same_scope(declared, decl, twin)
                && twin.is(Traits::SPECIALISATION) == decl.is(Traits::SPECIALISATION)
        });
        if is_callable {
            self.keep_same_function(declared, decl, &mut found);
        }

        let mut symbols: Vec<Symbol> = found.into_iter().map(Symbol::from).collect();
        symbols.extend(symbols.is_empty().then(|| declared.clone()));
        Answer::new(symbols, Confidence::Proved, Reason::DeclaredHere)
    }

    fn find_definitions(&self, declared: &Symbol, decl: &Decl) -> Answer {
        let kind = self.kind_declared(decl);
        let mut found = self.written_definitions(declared, decl, kind);
        let is_definition = !decl.is(Traits::DECLARATION) && kind == decl.kind;

        // An initialised variable in the same file is the tentative one, and no twin of it.
        let is_initialised_here =
            |twin: &Decl| twin.source.file == decl.source.file && !twin.value.is_empty();
        if found.iter().any(is_initialised_here) && decl.kind == Kind::Variable {
            found.retain(is_initialised_here);
        } else if is_definition && decl.kind != Kind::Member {
            found.retain(|twin| !is_weak(twin) && !is_tentative(twin));
            found.push(decl.clone());
        } else if is_definition && !found.is_empty() && found.iter().all(is_conditional) {
            // Since C++17, `static constexpr int limit = 8;` needs no definition outside its class.
            found.push(decl.clone());
        }

        drop_completed(&mut found);

        let mut symbols: Vec<Symbol> = found.into_iter().map(Symbol::from).collect();
        if is_definition && declared.is_made() {
            symbols.retain(|symbol| symbol.decl() != Some(decl));
            symbols.push(declared.clone());
        }
        if !symbols.is_empty() {
            return Answer::new(symbols, Confidence::Proved, Reason::DeclaredHere);
        }

        let mut made = self.made_namesakes(declared);
        let aliased = if decl.class().is_none() && kind.is_linked() {
            self.alias_targets(declared, &made)
        } else {
            Vec::new()
        };
        if !aliased.is_empty() {
            return Answer::new(aliased, Confidence::Proved, Reason::DeclaredHere);
        }

        made.retain(|body| {
            !body.is(Traits::DECLARATION) && can_define(declared.kind(), body.kind())
        });
        let confidence = Confidence::proved_if(made.is_empty(), Doubt::Made);
        Answer::new(
            made.into_iter().chain([declared.clone()]).collect(),
            confidence,
            Reason::DeclaredHere,
        )
    }

    /// `handler_fn on_open;` reads as a variable, and is a prototype if `handler_fn` is a function's type.
    fn kind_declared(&self, decl: &Decl) -> Kind {
        let is_bare =
            decl.kind == Kind::Variable && decl.value.is_empty() && decl.declarator == decl.at;
        let is_function = || {
            let of = self.type_of_symbol(&decl.clone().into(), &UNBOUND);
            matches!(of.shape, Shape::Function(_))
        };
        if is_bare && is_function() {
            Kind::Prototype
        } else {
            decl.kind
        }
    }

    /// A function or a variable that has only a declaration may get its definition from a macro.
    fn made_namesakes(&self, declared: &Symbol) -> Vec<Symbol> {
        let is_free = declared
            .written()
            .is_some_and(|decl| decl.class().is_none());
        if !is_free || !matches!(declared.kind(), Kind::Prototype | Kind::Variable) {
            return Vec::new();
        }

        let mut made = Unit::of_nowhere(self.resolver).made_elsewhere(&declared.name());
        made.retain(|body| body.qualified() == declared.qualified());
        made
    }

    fn written_definitions(&self, declared: &Symbol, decl: &Decl, kind: Kind) -> Vec<Decl> {
        let resolver = self.resolver;
        let (name, source) = (decl.name(), declared.source());
        let container = declared
            .qualified()
            .strip_suffix(name)
            .unwrap_or_default()
            .trim_end_matches("::")
            .to_owned();
        let home = resolver.row_of(source.file);

        let is_kin = |found: Brief| {
            found.role == Role::Definition
                && can_define(kind, found.kind)
                && may_be_one_container(&container, found.container)
        };
        let is_possible = |row: RowId, found: Brief| {
            let language = resolver.indexed(row).language();
            let can_link = match (decl.is(Traits::FILE_LOCAL), found.is_file_local) {
                (false, false) => true,
                // A header's `static` function is defined by a file that it goes with.
                (true, _) => {
                    (language.is_header()
                        || source.language.is_header()
                        || is_fragment(resolver.conventions(), resolver.path(row)))
                        && self.are_linked(row, home)
                }
                (false, true) => false,
            };
            is_kin(found) && Some(row) != home && language.links_with(source.language) && can_link
        };

        let is_wanted = |row: RowId, found: Brief| is_kin(found) && is_possible(row, found);
        let mut rows = match declared.decl().and_then(Decl::class) {
            Some(_) => resolver.files_declaring_member(
                split_qualified(decl.container()).1,
                name,
                is_wanted,
            ),
            None => resolver.files_declaring(name, is_wanted),
        };
        rows.sort_by_cached_key(|&row| resolver.rank(row, &source.path));
        resolver.keep_first(&mut rows, MOST_FILES, name);

        let mut found = self.definitions_in(source, decl, |own| is_kin(own.brief()) && own != decl);
        for other in rows.into_iter().filter_map(|row| resolver.source(row)) {
            let is_wanted = |twin: &Decl| !twin.is_local() && is_kin(twin.brief());
            found.extend(self.definitions_in(&other, decl, is_wanted));
        }
        found.retain(|twin| {
            !exclude_each_other(declared, &twin.clone().into())
                && self.is_in_same_scope(declared, decl, twin)
        });

        if decl.kind.is_callable() && decl.source.is_cpp() {
            self.keep_same_function(declared, decl, &mut found);
        }
        if found.iter().any(|twin| !twin.is(Traits::SPECIALISATION))
            && !decl.is(Traits::SPECIALISATION)
        {
            found.retain(|twin| !twin.is(Traits::SPECIALISATION));
        }
        self.keep_linked(source, home, &mut found);
        self.keep_of_same_class(decl, &mut found);
        found
    }

    /// Whether a definition is of the same namespace or class, as far as that can be told cheaply.
    fn is_in_same_scope(&self, declared: &Symbol, decl: &Decl, twin: &Decl) -> bool {
        let owner = |decl: &Decl| split_qualified(decl.container()).1.to_owned();
        let is_in_function = std::iter::successors(twin.parent(), Decl::parent)
            .any(|parent| parent.kind == Kind::Function);

        match declared.decl() {
            _ if is_in_function && twin.parent != decl.parent => false,
            None => true,
            // `using namespace a; void B::f() {…}` does not spell all of its scope.
            Some(_) if twin.is(Traits::OUT_OF_LINE) => {
                owner(twin) == split_qualified(&self.scope_name(decl)).1
                    || owner(twin) == owner(decl)
            }
            Some(_) if !decl.source.is_cpp() && !twin.source.is_cpp() => {
                twin.container() == decl.container() || twin.kind.is_type()
            }
            Some(_) => {
                twin.class().is_some() == decl.class().is_some()
                    && self.scope_name(twin) == self.scope_name(decl)
            }
        }
    }

    /// A definition's file includes the header that declares it. Other copies of a library, and
    /// namesakes in other programs, do not.
    fn keep_linked(&self, source: &Source, home: Option<RowId>, found: &mut Vec<Decl>) {
        let Some(first) = found.first().map(|first| first.source.clone()) else {
            return;
        };
        if found.iter().all(|twin| twin.source.file == first.file) {
            return;
        }

        let is_linked = |twin: &Decl| {
            self.resolver
                .row_of(twin.source.file)
                .is_some_and(|row| self.are_linked(row, home))
        };
        let linked: Vec<bool> = found.iter().map(is_linked).collect();
        let folders_shared = |other: &Source| nearness(&source.path, &other.path) / 2;
        let has_linked = linked.contains(&true);

        let mut linked = linked.into_iter();
        found.retain(|twin| match linked.next() {
            // Assembly includes no prototypes.
            Some(is_linked) if has_linked => is_linked || !twin.source.language.is_c_family(),
            _ => !source.is_cpp() || folders_shared(&twin.source) >= folders_shared(&first),
        });
    }

    fn are_linked(&self, row: RowId, home: Option<RowId>) -> bool {
        let resolver = self.resolver;
        let Some(home) = home else { return false };

        // `Unix/Path.inc` defines what `Path.h` declares, and only `Path.cpp` includes both.
        let host_includes_it = || {
            is_fragment(resolver.conventions(), resolver.path(row))
                && includers(resolver, row)
                    .into_iter()
                    .any(|host| may_include(resolver, host, home))
        };
        may_include(resolver, row, home) || may_include(resolver, home, row) || host_includes_it()
    }

    /// Keeps the overloads that have the prototype's parameters.
    fn keep_same_function(&self, declared: &Symbol, prototype: &Decl, found: &mut Vec<Decl>) {
        let signature = self.signature(prototype);
        let has_signature =
            |twin: &Decl| twin.source.is_cpp() && !twin.is(Traits::BY_MACRO | Traits::OLD_STYLE);
        let is_shaped = |twin: &Decl| {
            let are_both_templates = prototype.class().is_some()
                || prototype.is(Traits::SPECIALISATION)
                || prototype.template.is_empty() == twin.template.is_empty();
            signature.is_shaped_like(&self.signature(twin)) && are_both_templates
        };
        found.retain(|twin| !has_signature(twin) || is_shaped(twin));

        let is_alike =
            |twin: &Decl| !has_signature(twin) || signature.is_written_like(&self.signature(twin));
        if found.iter().any(is_alike) {
            found.retain(is_alike);
            if found
                .iter()
                .any(|twin| have_same_constraints(prototype, twin))
            {
                found.retain(|twin| have_same_constraints(prototype, twin));
            }
            return;
        }

        if found.is_empty() {
            return;
        }

        // Typedefs may still make them the same. A member with one declaration has no other
        // claimant.
        let judged: Vec<Truth> = found
            .iter()
            .map(|twin| self.have_same_parameters(declared, &twin.clone().into()))
            .collect();
        let is_alone = prototype
            .source
            .named_in(prototype.parent, prototype.name())
            .len()
            == 1;
        let least = if is_alone && prototype.class().is_some() {
            Truth::Off
        } else {
            Truth::LikelyOff
        };
        let best = judged
            .iter()
            .copied()
            .max()
            .unwrap_or(Truth::Off)
            .max(least);

        let mut judged = judged.into_iter();
        found.retain(|_| judged.next().is_some_and(|same| same >= best));
    }

    /// A template's and its specialisation's `Box::size` are both defined in a container `Box`.
    fn keep_of_same_class(&self, decl: &Decl, found: &mut Vec<Decl>) {
        let Some(class) = decl.class().filter(|_| found.len() > 1) else {
            return;
        };
        let is_own = |twin: &Decl| {
            Unit::at(self.resolver, &twin.source, twin.at.start)
                .class_of(twin)
                .as_ref()
                == Some(&class)
        };

        let own: Vec<Decl> = found.iter().filter(|twin| is_own(twin)).cloned().collect();
        if !own.is_empty() {
            *found = own;
        }
    }

    /// Whether two functions have the same parameters once typedefs are seen through.
    pub fn have_same_parameters(&self, one: &Symbol, other: &Symbol) -> Truth {
        let (Some(own), Some(others)) = (one.written(), other.written()) else {
            return Truth::Off;
        };
        if !self.signature(own).is_shaped_like(&self.signature(others)) {
            return Truth::Off;
        }

        // A definition may give a template's parameters other names, so they go by position.
        let types = |function: &Symbol, decl: &Decl| {
            let bindings =
                Placeholders::new(template_parameters(decl)).bindings(&Bindings::default());
            self.reading(Site::within(function, decl.at.start).point())
                .parameter_types(function, &bindings)
        };
        let (own, others) = (types(one, own), types(other, others));

        let each = own
            .iter()
            .zip(others.iter())
            .map(|(own, other)| self.is_same_type(own, other));
        each.min().unwrap_or(Truth::On)
    }

    /// Whether two declarations are of one symbol: two openings of a namespace, or two
    /// announcements of something that the checkout does not define.
    pub(super) fn is_same_symbol(&self, one: &Decl, other: &Decl) -> bool {
        let are_namesakes = one.kind == other.kind && one.name() == other.name();
        let are_overloads = || {
            one.kind.is_callable()
                && one.source.is_cpp()
                && other.source.is_cpp()
                && (one.template.is_empty() != other.template.is_empty()
                    || !self.signature(one).is_written_like(&self.signature(other)))
        };

        one == other
            || are_namesakes
                && is_repeatable(one)
                && is_repeatable(other)
                && self.scope_name(one) == self.scope_name(other)
                && !are_overloads()
    }
}
