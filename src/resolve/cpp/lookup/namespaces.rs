//! Looks a name up in namespaces. This is where the index is asked.

use std::sync::Arc;

use super::scopes::outwards;
use super::{Candidate, Found, Want};
use crate::files::Root;
use crate::index::RowId;
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::keywords::is_shouted;
use crate::lang::cpp::type_syntax::Base;
use crate::lang::{Kind, Role, Span, Traits};
use crate::resolve::catalogue::Brief;
use crate::resolve::cpp::declarations::exclude_each_other;
use crate::resolve::cpp::declarations::is_kept_by_module;
use crate::resolve::cpp::preprocessor::is_in_macro;
use crate::resolve::cpp::types::written_type;
use crate::resolve::cpp::unit::{Site, Unit, point_of_decl};
use crate::resolve::{CROWD, Decl, Memo};
use crate::source::Source;

/// The namespace whose contents the sketch of the standard library shows.
pub const STANDARD: &str = "std";

/// The declarations in sight of one name in one namespace.
#[derive(Default)]
pub struct Declared {
    decls: Vec<Decl>,
    /// The likeliest build has a class or a namespace among them.
    has_scope: bool,
    /// A header announces that, so a definition further down is no news.
    is_announced: Memo<(), bool>,
}

impl Declared {
    /// A class's name means its template. Which specialisation applies is for `bodies` to say.
    fn drop_crowd_of_specialisations(&mut self) {
        let is_special = |decl: &Decl| decl.kind.is_class() && decl.is(Traits::SPECIALISATION);
        let has_template = self
            .decls
            .iter()
            .any(|decl| decl.kind.is_class() && !is_special(decl));
        if self.decls.len() > CROWD && has_template {
            self.decls.retain(|decl| !is_special(decl));
        }
    }

    /// The namespace or enum among them.
    pub(super) fn scope(&self) -> Option<&Decl> {
        self.decls
            .iter()
            .find(|decl| matches!(decl.kind, Kind::Namespace | Kind::Enum))
    }
}

/// Which declarations count.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// Those that a compiler has met by then.
    Earlier,
    Any,
}

/// Whether a declaration that is written in `container` may belong to a namespace. Macros can open
/// namespaces that the container lacks, and name those that it has.
pub(super) fn may_be_in(container: &str, namespace: &str) -> bool {
    if namespace.is_empty() {
        return container.is_empty();
    }
    if container == namespace {
        return true;
    }

    let mut parts = namespace.split(':');
    let mut written = container
        .split(':')
        .filter(|part| !part.is_empty() && !is_shouted(part.as_bytes()));
    written.all(|part| parts.any(|own| own == part))
}

/// Whether a declaration is of a sort that many files have alike.
fn is_repeat(found: Brief) -> bool {
    found.kind == Kind::Namespace || found.kind.is_type() && found.role == Role::Declaration
}

/// C has one scope for tags and enumerators, whichever struct they are written in.
fn is_hoisted_in_c(found: Brief) -> bool {
    found.kind.is_class() || matches!(found.kind, Kind::Enum | Kind::Enumerator)
}

impl Unit<'_> {
    /// Looks from a namespace outwards. What `using namespace` brings is found in the innermost
    /// namespace that holds both the directive and the one that it names.
    pub fn lookup_outwards(
        &self,
        innermost: &str,
        name: &str,
        want: Want,
        order: Order,
        site: Site,
    ) -> Found {
        let used = self.used_from(innermost, site);
        let mut found = Found::default();

        for namespace in outwards(innermost) {
            let mut here = self.in_namespace(namespace, name, want, order, site);
            for used in used.iter().filter(|used| used.appears_in == namespace) {
                here.add(self.in_namespace(&used.namespace, name, want, order, site));
            }

            found.add_hidden(here);
            if found.is_final() {
                break;
            }
        }
        found
    }

    /// What `namespace::name` finds.
    pub fn lookup_qualified(&self, namespace: &str, name: &str, want: Want, site: Site) -> Found {
        let in_order = |order: Order| {
            let mut found = self.in_namespace(namespace, name, want, order, site);
            let is_hiding = found
                .first()
                .is_some_and(|first| !first.kind().is_callable());

            for used in self.used_by(namespace, site).iter().filter(|_| !is_hiding) {
                found.add(self.in_namespace(used, name, want, order, site));
            }
            found
        };

        let earlier = in_order(Order::Earlier);
        if earlier.is_empty() {
            in_order(Order::Any)
        } else {
            earlier
        }
    }

    /// What one namespace declares itself.
    pub fn in_namespace(
        &self,
        namespace: &str,
        name: &str,
        want: Want,
        order: Order,
        site: Site,
    ) -> Found {
        if site.source.file.root() == Root::BuiltIn {
            return self.in_library(namespace, name, want);
        }

        let declared = self.declared_in(namespace, name);
        let all = &declared.decls;
        let decls = all
            .first()
            .map(|first| self.sift(first, all.len(), || all.clone()));

        let mut candidates = Vec::new();
        for decl in decls
            .iter()
            .flatten()
            .filter(|decl| is_nameable(decl, namespace, want, site))
        {
            let mut presence = self
                .preprocessor()
                .presence(point_of_decl(decl), site.point());
            if is_kept_by_module(decl, site.source) {
                presence = presence.min(Truth::LikelyOff);
            }
            if presence > Truth::Off {
                candidates.push(Candidate::new(decl.clone(), presence));
            }
        }

        if order == Order::Earlier
            && want != Want::Tag
            && !self.is_announced(&declared, namespace, name)
        {
            self.drop_later(&mut candidates, site);
        }
        if candidates.is_empty() && want == Want::Any {
            candidates = self.made_in_namespace(namespace, name);
        }
        if want == Want::Any
            && candidates
                .iter()
                .all(|candidate| candidate.symbol.kind().is_callable())
        {
            candidates.extend(self.made_overloads(namespace, name, site));
        }
        candidates.sort_by_key(|candidate| !candidate.presence);

        let mut found = self.through_imports(candidates, want);
        drop_hidden_tags(&mut found, want);

        // A project adds specialisations to `std`, and stand-ins for what old compilers lack.
        let is_system =
            |source: &Source| self.sees_system() && self.resolver.is_system_file(source.file);
        let is_own = |candidate: &Candidate| {
            candidate.presence.is_likely()
                && !is_system(candidate.symbol.source())
                && !candidate
                    .symbol
                    .is(Traits::DECLARATION | Traits::SPECIALISATION)
        };
        let is_standard = namespace == STANDARD || namespace.is_empty() && name == STANDARD;
        if !is_standard || found.candidates.iter().any(is_own) {
            return found;
        }

        // The sketch gives better types than the real headers do, which keep to their own.
        let sketched = self.in_library(namespace, name, want);
        let wants_real = sketched.is_empty() || self.shows(name) || is_system(site.source);
        let has_real = found
            .candidates
            .iter()
            .any(|real| is_system(real.symbol.source()));
        if has_real && wants_real {
            found
        } else {
            sketched
        }
    }

    pub(super) fn in_library(&self, namespace: &str, name: &str, want: Want) -> Found {
        let Some(library) = self.library() else {
            return Found::default();
        };
        let is_wanted = |decl: &Decl| decl.container() == namespace && want.accepts(decl.kind);

        let decls = Decl::named(&library, name).filter(is_wanted);
        self.through_imports(
            decls.map(|decl| Candidate::new(decl, Truth::On)).collect(),
            want,
        )
    }

    /// Drops what is declared only after a place. A later definition of something that was
    /// announced before it is the same thing, and stays.
    fn drop_later(&self, candidates: &mut Vec<Candidate>, site: Site) {
        if candidates.is_empty() || is_in_macro(site.point()) {
            return;
        }

        let is_later = |candidate: &Candidate| {
            let Some(decl) = candidate.symbol.decl() else {
                return false;
            };
            // One opening of a namespace stands for all, the earlier ones too.
            decl.kind != Kind::Namespace
                && self
                    .preprocessor()
                    .comes_after(Site::of(decl).point(), site.point())
        };
        let (later, earlier): (Vec<_>, Vec<_>) = candidates.drain(..).partition(is_later);

        // In C++, a later function of the name may be another overload.
        let is_other_overload = |candidate: &Candidate| {
            candidate.symbol.kind().is_callable()
                && site.source.is_cpp()
                && !candidate.symbol.is(Traits::SPECIALISATION)
        };
        let is_announced = !earlier.is_empty();
        candidates.extend(earlier);
        candidates.extend(
            later
                .into_iter()
                .filter(|later| is_announced && !is_other_overload(later)),
        );
    }

    pub(super) fn declared_in(&self, namespace: &str, name: &str) -> Arc<Declared> {
        self.memos
            .declared
            .get(&(namespace.to_owned(), name.to_owned()), || {
                let mut decls = Vec::new();
                let own_files =
                    std::iter::once(self.origin()).chain(self.host().map(|host| host.source));
                for source in own_files {
                    decls.extend(self.members_of_namespace(source, namespace, name));
                }

                let mut declared = Declared {
                    decls,
                    ..Declared::default()
                };
                self.add_included(&mut declared, namespace, name);
                declared.drop_crowd_of_specialisations();
                Arc::new(declared)
            })
    }

    /// The files in sight with a wanted declaration of a name that may belong to a namespace.
    fn files_in_sight_declaring(
        &self,
        namespace: &str,
        name: &str,
        is_wanted: impl Fn(Brief) -> bool,
    ) -> Vec<RowId> {
        let is_wanted = |row: RowId, found: Brief| {
            // Hundreds of headers open `std`, and no macro puts that one inside another namespace.
            let may_belong = || {
                if name == STANDARD && found.container.is_empty() {
                    return namespace.is_empty();
                }
                may_be_in(found.container, namespace)
                    || namespace.is_empty() && is_hoisted_in_c(found)
            };
            !matches!(found.kind, Kind::Macro | Kind::Member)
                && is_wanted(found)
                && may_belong()
                && self.includes(row) > Truth::Off
        };

        // What C hoists may be written in any container.
        if namespace.is_empty() {
            return self.files_declaring(name, is_wanted);
        }
        let mut rows = self
            .resolver
            .files_declaring_in(&[namespace], name, is_wanted);
        rows.extend(self.preprocessor().annexed_declaring(name, is_wanted));
        rows
    }

    fn is_announced(&self, declared: &Declared, namespace: &str, name: &str) -> bool {
        let is_exact = |found: Brief| found.container == namespace && is_repeat(found);
        let find = || {
            !self
                .files_in_sight_declaring(namespace, name, is_exact)
                .is_empty()
        };
        declared.has_scope && declared.is_announced.get(&(), find)
    }

    /// Adds what the files in sight declare. A popular name is repeated in hundreds of them, so of
    /// a namespace's openings, and of a class's announcements, only one is read.
    fn add_included(&self, declared: &mut Declared, namespace: &str, name: &str) {
        let resolver = self.resolver;
        let members = |row: RowId| {
            resolver
                .source(row)
                .map(|source| self.members_of_namespace(&source, namespace, name))
        };

        for row in self.files_in_sight_declaring(namespace, name, |found| !is_repeat(found)) {
            declared.decls.extend(members(row).into_iter().flatten());
        }

        let is_scope =
            |decl: &Decl| Want::Scope.accepts(decl.kind) && !decl.is(Traits::SPECIALISATION);
        let is_included = |decl: &Decl| self.preprocessor().likely_reads(&decl.source);

        declared.has_scope = declared
            .decls
            .iter()
            .any(|decl| is_scope(decl) && is_included(decl));
        if declared.has_scope {
            return;
        }

        let mut repeats = self.files_in_sight_declaring(namespace, name, is_repeat);
        repeats.sort_by_cached_key(|&row| (!self.includes(row), resolver.path(row)));
        let first = repeats
            .into_iter()
            .filter_map(members)
            .find(|decls| !decls.is_empty());
        let new = first
            .into_iter()
            .flatten()
            .filter(|decl| !declared.decls.contains(decl));
        declared.decls.extend(new.collect::<Vec<_>>());
    }

    /// Whether a file other than the asking one is read.
    pub fn includes(&self, row: RowId) -> Truth {
        let preprocessor = self.preprocessor();
        if preprocessor.context.owns(row) {
            Truth::Off
        } else {
            preprocessor.reads_row(row)
        }
    }

    /// Whether the likeliest build reads such a file.
    pub fn likely_includes(&self, row: RowId) -> bool {
        let preprocessor = self.preprocessor();
        !preprocessor.context.owns(row) && preprocessor.likely_reads_row(row)
    }

    pub(super) fn members_of_namespace(
        &self,
        source: &Arc<Source>,
        namespace: &str,
        name: &str,
    ) -> Vec<Decl> {
        let is_member = |decl: &Decl| {
            let is_in_function = std::iter::successors(decl.parent(), Decl::parent)
                .any(|parent| parent.kind == Kind::Function);

            // `void A::f() {…}` and `friend void A::f();` bring no name into a namespace.
            let is_repeated = decl.is(Traits::OUT_OF_LINE) && decl.is(Traits::FRIEND);
            !matches!(decl.kind, Kind::Macro | Kind::Member) && !is_in_function && !is_repeated
        };

        let mut members = if namespace.is_empty() && !source.is_cpp() {
            let is_global =
                |decl: &Decl| is_hoisted_in_c(decl.brief()) || self.scope_name(decl).is_empty();
            Decl::named(source, name).filter(is_global).collect()
        } else {
            self.named_in_scope(source, namespace, name)
        };
        members.retain(is_member);
        members
    }
}

/// Whether a place can name a declaration in the way that it does.
pub(super) fn is_nameable(decl: &Decl, namespace: &str, want: Want, site: Site) -> bool {
    let is_tag = decl.kind.is_class() || decl.kind == Kind::Enum;
    let needs_keyword = is_tag && !site.source.is_cpp() && !site.source.language.is_header();
    let is_hoisted = namespace.is_empty() && !decl.container().is_empty();

    want.accepts(decl.kind)
        && (want == Want::Tag || !needs_keyword)
        && !(is_hoisted && site.source.is_cpp())
}

/// A function, a variable or a typedef hides a struct of its name.
fn drop_hidden_tags(found: &mut Found, want: Want) {
    let is_tag = |candidate: &Candidate| Want::Tag.accepts(candidate.symbol.kind());
    let hides = |candidate: &Candidate| !is_tag(candidate) && candidate.presence.is_likely();
    let Some(hiding) = found
        .candidates
        .iter()
        .find(|candidate| hides(candidate))
        .cloned()
    else {
        return;
    };

    // `#if HAS_STD`, `using Span = std::span;`, `#else`, `class Span {…};` are rivals.
    let is_rival = |tag: &Candidate| exclude_each_other(&tag.symbol, &hiding.symbol);
    // In C++, `Box(int) -> Box<int>;` guides deduction, and hides nothing.
    let is_guide = hiding
        .symbol
        .decl()
        .is_some_and(|decl| decl.kind.is_callable() && !decl.has_result());

    if is_guide {
        found
            .candidates
            .retain(|candidate| !candidate.symbol.kind().is_callable());
    } else if matches!(want, Want::Any | Want::Type | Want::Scope) {
        found
            .candidates
            .retain(|candidate| !is_tag(candidate) || is_rival(candidate));
    }
}

impl Decl {
    /// Whether a function is written with a type before its name.
    fn has_result(&self) -> bool {
        let written = written_type(&self.source, self.specifiers, Span::EMPTY, Span::EMPTY);
        !self.source.is_cpp() || self.value.is_empty() || !matches!(written.base, Base::Unknown)
    }
}
