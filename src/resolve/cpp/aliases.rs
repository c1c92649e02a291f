//! Functions that are another's second name: `int shut(void) __attribute__((alias("halt")));`, or
//! the call of a macro that becomes that.

use bstr::ByteSlice;

use super::unit::{Site, Unit};
use crate::index::RowId;
use crate::lang::cpp::expand::ALL_LEVELS;
use crate::lang::{Kind, Role, Span, Traits};
use crate::resolve::catalogue::Brief;
use crate::resolve::symbol::keep_distinct;
use crate::resolve::{Decl, Symbol};

/// The most source files whose declarations of a name are looked at for an alias.
const MOST_FILES: usize = 8;

/// Whether a text can have the attribute, as written or through a macro.
fn may_make_alias(text: &[u8]) -> bool {
    text.contains_str("alias") || text.contains_str("ALIAS")
}

impl Unit<'_> {
    /// The name in the `alias` attribute that some text has once its macros are expanded.
    fn alias_in(&self, text: &[u8], site: Site) -> Option<String> {
        if !may_make_alias(text) {
            return None;
        }
        let (expansion, _) = self
            .preprocessor()
            .expand(text, &[site.point()], ALL_LEVELS);

        expansion.pieces.windows(3).find_map(|pieces| {
            let is_alias = pieces[0].text.trim_matches('_') == "alias" && pieces[1].is("(");
            let name = pieces[2].text.strip_prefix('"')?.strip_suffix('"')?;
            is_alias.then(|| name.to_owned())
        })
    }

    /// The definition that a declaration is a second name for. It must stand in the same file.
    fn aliased_by(&self, declared: &Symbol) -> Option<Decl> {
        let written = declared.written()?;
        let site = Site::within(declared, written.at.start);
        let name = self
            .reading(site.point())
            .alias_in(written.text(written.extent), site)?;

        Decl::named(site.source, &name)
            .find(|found| found.kind.is_linked() && !found.is(Traits::DECLARATION))
    }

    /// For a function that nothing defines, the definitions that it is a second name for. `made` are
    /// its declarations that macros make.
    pub fn alias_targets(&self, declared: &Symbol, made: &[Symbol]) -> Vec<Symbol> {
        let resolver = self.resolver;
        let name = declared.name();
        let is_in_source = |row: RowId, found: Brief| {
            found.role == Role::Declaration
                && found.kind.is_linked()
                && resolver.indexed(row).language().is_c_family()
                && !resolver.indexed(row).language().is_header()
        };

        let mut rows = resolver.files_declaring(&name, is_in_source);
        rows.retain(|_| !declared.is(Traits::FILE_LOCAL));
        rows.sort_by_cached_key(|&row| resolver.rank(row, &declared.source().path));
        rows.truncate(MOST_FILES);
        let others = resolver
            .declarations_in(&rows, &name, is_in_source)
            .into_iter()
            .map(Symbol::from);

        let all = [declared.clone()]
            .into_iter()
            .chain(made.iter().cloned())
            .chain(others);
        let mut targets: Vec<Symbol> = all
            .filter_map(|alias| self.aliased_by(&alias))
            .map(Symbol::from)
            .collect();
        keep_distinct(&mut targets, |target| target);
        targets
    }

    /// The second names that a definition's own file gives it.
    pub fn aliases_of_function(&self, function: &Decl) -> Vec<String> {
        let source = &function.source;
        if function.kind != Kind::Function || !may_make_alias(&source.text) {
            return Vec::new();
        }

        let has_name = |text: Span| text.of(&source.text).contains_str(function.name());
        let written =
            Decl::all(source).filter(|decl| decl.is(Traits::DECLARATION) && has_name(decl.extent));
        let rows = source
            .outline()
            .rows
            .iter()
            .filter(|row| has_name(row.arguments));
        let made = rows
            .flat_map(|row| source.identifiers(row.arguments))
            .flat_map(|word| self.made_of(word));

        let all = written.map(Symbol::from).chain(made);
        all.filter(|alias| self.aliased_by(alias).as_ref() == Some(function))
            .map(|alias| alias.name())
            .collect()
    }
}
