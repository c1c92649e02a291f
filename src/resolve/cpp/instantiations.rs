//! What a dependent name means in the instantiations that the checkout has of its template.

use std::sync::Arc;

use super::place::Use;
use super::types::{Bindings, Type, UNBOUND, template_parameters};
use super::unit::{Site, Unit};
use crate::lang::Span;
use crate::lang::cpp::operands::path_start;
use crate::lang::cpp::tokens::Tokens;
use crate::lang::cpp::type_syntax::{self, Base, TypeSyntax};
use crate::resolve::semantics::Resolution;
use crate::resolve::symbol::keep_distinct;
use crate::resolve::{Decl, Resolver, Symbol};
use crate::source::Source;

/// These only rank, so the nearest few files and places are enough.
const MOST_FILES: usize = 4;
const MOST_PLACES: usize = 12;
/// Through how many other templates an instantiation is followed.
const DEEPEST: usize = 2;

/// What a template's parameters stand for, and the place whose unit knows those types.
#[derive(Clone)]
pub struct Instantiation {
    source: Arc<Source>,
    offset: u32,
    bindings: Bindings,
}

/// What the name at a span means in each instantiation, the nearest first.
pub fn meanings<'r>(resolver: &'r Resolver<'r>, source: &Arc<Source>, at: Span) -> Vec<Symbol> {
    let Some((passage, index)) = source.passage_at(at.start).filter(|_| source.is_cpp()) else {
        return Vec::new();
    };
    let name = source.string(at);

    let mut symbols = Vec::new();
    for instantiation in around(resolver, source, at.start, DEEPEST) {
        let unit = Unit::at(resolver, &instantiation.source, instantiation.offset);
        let used = Use {
            tokens: passage.tokens(source),
            index,
            name: &name,
            site: Site::new(source, at.start).with(&instantiation.bindings),
        };
        if let Some(Resolution::Found(answer)) = resolver.ask(|| unit.resolve_in_expansion(used))
            && answer.confidence().is_in_sight()
        {
            symbols.extend(answer.symbols);
        }
    }
    keep_distinct(&mut symbols, |symbol| symbol);
    symbols
}

/// The instantiations of the innermost template around an offset.
fn around<'r>(
    resolver: &'r Resolver<'r>,
    source: &Arc<Source>,
    offset: u32,
    levels: usize,
) -> Vec<Instantiation> {
    let Some(template) = Decl::around(source, offset).find(|decl| !decl.template.is_empty()) else {
        return Vec::new();
    };
    let find = || of_template(resolver, &template, levels);
    resolver
        .cpp
        .instantiations
        .read(&(template.clone(), levels), find)
}

fn of_template<'r>(
    resolver: &'r Resolver<'r>,
    written: &Decl,
    levels: usize,
) -> Vec<Instantiation> {
    // `template <class T> void Box<T>::fill()` is instantiated with its class.
    let class = resolver
        .ask(|| Unit::at(resolver, &written.source, written.at.start).class_of(written))
        .flatten();
    let has_only_class_parameters = |class: &Decl| {
        written.class().is_none()
            && !class.template.is_empty()
            && written.all_template_parameters().len() == template_parameters(written).len()
    };
    let template = class
        .filter(has_only_class_parameters)
        .unwrap_or_else(|| written.clone());

    let mut found: Vec<Instantiation> = Vec::new();
    for (source, at) in places_naming(resolver, &template) {
        let is_in_template = Decl::around(&source, at.start).any(|decl| !decl.template.is_empty());
        let mut settings = vec![Instantiation {
            source: source.clone(),
            offset: at.start,
            bindings: UNBOUND.clone(),
        }];
        if is_in_template && levels > 1 {
            settings.extend(around(resolver, &source, at.start, levels - 1));
        }

        for setting in settings.into_iter().take(MOST_FILES) {
            let unit = Unit::at(resolver, &setting.source, setting.offset);
            let site = Site::new(&source, at.start).with(&setting.bindings);
            let bindings = resolver
                .ask(|| unit.bindings_at(site, &template, written))
                .flatten();

            let is_new =
                |bindings: &Bindings| found.iter().all(|known| known.bindings != *bindings);
            if let Some(bindings) = bindings.filter(is_new) {
                found.push(Instantiation {
                    bindings,
                    ..setting
                });
            }
        }
    }
    found.truncate(MOST_PLACES);
    found
}

/// The nearest places outside a template that have its name.
fn places_naming(resolver: &Resolver, template: &Decl) -> Vec<(Arc<Source>, Span)> {
    let home = &template.source;
    let own = resolver.row_of(home.file);
    let is_private = !home.language.is_included_by_habit(&home.path);

    let mut rows = resolver
        .corpus
        .snapshot
        .files_naming(template.name().as_bytes())
        .unwrap_or_default();
    rows.retain(|&row| {
        Some(row) != own && !is_private && resolver.indexed(row).language().is_c_family()
    });

    // A file that includes the template's own is likelier to mean it than one that only has its name.
    let includers = own
        .filter(|_| rows.len() > MOST_FILES)
        .map(|own| resolver.includers(own))
        .unwrap_or_default();
    rows.sort_by_cached_key(|row| (!includers.contains(row), resolver.rank(*row, &home.path)));

    let others = rows
        .into_iter()
        .take(MOST_FILES)
        .filter_map(|row| resolver.source(row));
    let places = |source: Arc<Source>| {
        let is_own = |at: &Span| source.file == home.file && template.extent.contains(at.start);
        let mut places = source.occurrences(template.name());
        places.retain(|at| !is_own(at) && source.declared_at(at.start).is_none());
        places
            .into_iter()
            .take(MOST_PLACES / 2)
            .map(move |at| (source.clone(), at))
    };
    [home.clone()]
        .into_iter()
        .chain(others)
        .flat_map(places)
        .take(MOST_PLACES)
        .collect()
}

impl Unit<'_> {
    /// If the name at a site instantiates a template, what the parameters of `written` then stand
    /// for. That is the template, or a definition of a member of it.
    fn bindings_at(&self, site: Site, template: &Decl, written: &Decl) -> Option<Bindings> {
        let (passage, index) = site.source.passage_at(site.offset)?;
        let tokens = passage.tokens(site.source);
        let (path, after) =
            type_syntax::path(tokens, path_start(tokens, index), Tokens::after_angles);

        let (declared, mut bindings) = if template.kind.is_callable() {
            let called = self.called_by(
                tokens,
                Some(after).filter(|&open| tokens.tag(open) == b'(')?,
                site,
            );
            let means_it = |symbol: &Symbol| {
                self.definitions(symbol)
                    .symbols
                    .iter()
                    .any(|own| own.decl() == Some(template))
            };
            let called = called.into_iter().find(|called| means_it(&called.symbol))?;
            (called.symbol.decl()?.clone(), called.bindings)
        } else {
            let mut path = path;
            path.parts.retain(|part| part.at.start <= site.offset);
            let class = self.resolve_type(&TypeSyntax::of(Base::Named(path)), site);
            let body = self
                .bodies(class.class()?)
                .iter()
                .find(|body| body.decl == *template)?
                .clone();
            (template.clone(), body.bindings.clone())
        };

        // A definition may give the parameters other names.
        let given = |parameter: &str| bindings.get(parameter).cloned().unwrap_or_default();
        let given: Vec<Type> = template_parameters(&declared)
            .iter()
            .map(|parameter| given(&parameter.name))
            .collect();
        let is_telling = given.iter().any(|one| one.core().is_known());

        for (parameter, bound) in template_parameters(written).iter().zip(given) {
            bindings.bind(&parameter.name, bound);
        }
        is_telling.then_some(bindings)
    }
}
