//! What a name means when it stands nowhere: all of its namesakes.

use bstr::ByteSlice;
use hashbrown::HashSet;

use super::catalogue::Brief;
use super::semantics::{Likeness, Prospect};
use super::symbol::keep_distinct;
use super::{Answer, Decl, PastedName, Resolver, Symbol, as_in_source, function_of_frame};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::index::RowId;
use crate::lang::cpp::keywords::is_shouted;
use crate::lang::{Kind, Role, Traits, split_qualified};
use crate::search::parallel;
use crate::search::ranking::{
    FALLBACK_COST, GENERIC_COST, OTHER_BUILD_COST, file_prior, symbol_prior,
};

/// Enough for a macro that the configuration chooses to pass a function.
const CHOSEN_GAIN: i32 = 50;

/// How many parts of a path of modules are looked at.
const MOST_MODULES: usize = 16;

impl<'a> Resolver<'a> {
    /// The definitions of a name, with whatever was pasted around it.
    pub fn pasted(&'a self, text: &str) -> Answer {
        let text = function_of_frame(text).unwrap_or(text);

        // The checkout may itself declare `_Znwm`, or `__x64_sys_ni_syscall`.
        let in_source = as_in_source(text);
        if in_source == text || !self.declared_as(text.trim()).is_empty() {
            return self.pasted_from_source(text);
        }

        let answer = self.pasted_from_source(&in_source);
        if answer.symbols.is_empty() {
            self.by_path_of_modules(&in_source)
        } else {
            answer
        }
    }

    /// What `app::tide::Table::read` means in a language whose modules are its files: a
    /// `Table::read` in a file whose path has `tide`. The first part names the whole program.
    pub fn by_path_of_modules(&'a self, name: &str) -> Answer {
        let name = PastedName::plain(name);
        let parts: Vec<&str> = name.split("::").take(MOST_MODULES).collect();

        for count in 1..parts.len() {
            let is_in_modules = |symbol: &Symbol| {
                let source = symbol.source();
                let has_module = |module: &&str| {
                    source
                        .path
                        .split_str("/")
                        .any(|part| part.split_str(".").next() == Some(module.as_bytes()))
                };
                !source.language.is_c_family() && parts[1..count].iter().all(has_module)
            };

            let mut symbols = self.named(&parts[count..].join("::")).symbols;
            symbols.retain(is_in_modules);
            if !symbols.is_empty() {
                return Answer::doubted(symbols, Doubt::ByName);
            }
        }
        Answer::nothing(None)
    }

    fn pasted_from_source(&'a self, text: &str) -> Answer {
        // Blanks and signs can be part of a name, as in `BENCH(sort, 10)`.
        let is_more_than_name =
            |pasted: &PastedName| pasted.name != text && self.declared_as(text.trim()).is_empty();
        let Some(pasted) = PastedName::read(text).filter(is_more_than_name) else {
            return self.named(text);
        };

        let mut answer = self.named(&pasted.name);
        // `struct stat` is not the function `stat`.
        if pasted.is_type && answer.symbols.iter().any(|symbol| !symbol.kind().is_type()) {
            answer.symbols.retain(|symbol| symbol.kind().is_type());
            return among_namesakes(answer.symbols);
        }

        match &pasted.parameters {
            Some(parameters) => self.with_parameters(answer, parameters),
            None => answer,
        }
    }

    /// Of some namesakes, the functions that have these parameters. If none has, they all stay, and
    /// are doubted.
    fn with_parameters(&'a self, all: Answer, parameters: &str) -> Answer {
        let likeness = |symbol: &Symbol| {
            let function = symbol.decl().filter(|decl| decl.kind.is_callable())?;
            Some(
                self.semantics(&function.source)
                    .has_parameters(function, parameters),
            )
        };
        let judged: Vec<Option<Likeness>> = all.symbols.iter().map(likeness).collect();

        let best = judged.iter().copied().max().flatten();
        let kept = all
            .symbols
            .iter()
            .zip(judged)
            .filter(|(_, own)| *own == best);
        let kept: Vec<Symbol> = kept.map(|(symbol, _)| symbol.clone()).collect();

        match best {
            None => all,
            Some(Likeness::Different) => Answer::doubted(all.symbols, Doubt::Overload),
            Some(Likeness::Possible) => Answer::doubted(kept, Doubt::Overload),
            Some(_) if kept.len() == all.symbols.len() => all,
            Some(Likeness::Same) if kept.len() == 1 => {
                // Only the doubt of having namesakes is settled.
                let confidence = match all.confidence() {
                    Confidence::Doubted(Doubt::ByName) => Confidence::Proved,
                    other => other,
                };
                Answer::new(kept, confidence, Reason::FittingOverload)
            }
            Some(_) => Answer::doubted(kept, Doubt::ByName),
        }
    }

    /// The definitions of a name that may be qualified, with `::` or with dots, the likeliest
    /// first.
    pub(super) fn named(&'a self, written: &str) -> Answer {
        let written = without_call(written);
        let dotted = written.replace("->", "::").replace('.', "::");

        // A dot can be part of a name, as in IR's `llvm.memcpy`.
        let mut declared = self.declared_as(&written);
        if declared.is_empty() {
            declared = self.declared_as(&dotted);
        }
        if declared.is_empty() && written.contains("::") {
            // So can colons, in a shell.
            let rows = self.files_declaring(&written, |_, _| true);
            declared = self.declarations_in(&rows, &written, |_, _| true);
        }
        if declared.is_empty() {
            return self.undeclared(&dotted);
        }

        let mut symbols = self.definitions_of_all(declared);
        let has_member = symbols.iter().any(|symbol| symbol.kind() == Kind::Member);
        if has_member && !dotted.contains("::") {
            symbols.extend(self.made_members(&dotted));
        }
        among_namesakes(symbols)
    }

    /// The declarations that a name spells, the likeliest first.
    fn declared_as(&'a self, qualified: &str) -> Vec<Decl> {
        self.declared_among(qualified, |_| true)
    }

    /// The same, with only some files read.
    fn declared_among(&'a self, qualified: &str, is_read: impl Fn(RowId) -> bool) -> Vec<Decl> {
        let (_, name) = split_qualified(qualified);
        let is_wanted = |row: RowId, found: Brief| {
            let may_be_completed = || {
                self.indexed(row).language().is_c_family()
                    && may_be_completed(qualified, found.container)
            };
            found.kind.is_listed()
                && (is_in_scope(qualified, found.container) || may_be_completed())
        };

        let mut rows = self.files_declaring(name, is_wanted);
        rows.retain(|&row| is_read(row));

        let mut found = Vec::new();
        let read = |(): &mut (), rows: &[RowId]| {
            let mut read = Vec::new();
            for (row, source) in rows
                .iter()
                .filter_map(|&row| Some((row, self.source(row)?)))
            {
                let is_kept = |decl: &Decl| !decl.is_local() && is_wanted(row, decl.brief());
                read.extend(Decl::named_or_titled(&source, name).filter(is_kept));
            }
            read
        };
        parallel::in_order(
            &rows,
            self.cancel,
            || (),
            read,
            |more, _| found.extend(more),
        );

        found.retain(|decl| self.is_spelled_by(decl, qualified));

        // A class's name means the class, and not its constructors.
        if found.iter().any(|decl| decl.kind.is_class()) {
            found.retain(|decl| !decl.is_constructor());
        }

        found.sort_by_cached_key(|decl| {
            let row = self.row_of(decl.source.file);
            let of_file = row.map_or(0, |row| file_prior(self.indexed(row), self.prefer));
            let of_symbol = symbol_prior(decl.kind, decl.role(), decl.container().ends_with(name));
            let of_build = prospect_prior(self.semantics(&decl.source).prospect(decl));
            (-of_symbol - of_file - of_build, decl.source.file.path())
        });
        found
    }

    /// A name may leave out a namespace that a macro opens, unless it starts with `::`.
    fn is_spelled_by(&'a self, decl: &Decl, qualified: &str) -> bool {
        let fits_as_written =
            !qualified.starts_with("::") && is_in_scope(qualified, decl.container());
        fits_as_written
            || is_in_scope(
                qualified,
                &self.semantics(&decl.source).full_container(decl),
            )
    }

    fn definitions_of_all(&'a self, declared: Vec<Decl>) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        for decl in &declared {
            symbols.extend(self.semantics(&decl.source).definitions(decl).symbols);
        }
        keep_distinct(&mut symbols, |symbol| symbol);

        // One of a namespace's many openings is enough, and so is one announcement of a class.
        let mut seen = HashSet::new();
        symbols.retain(|symbol| {
            let is_bare_type = symbol.kind().is_type() && symbol.is(Traits::DECLARATION);
            let is_repeatable = symbol.kind() == Kind::Namespace || is_bare_type;
            seen.insert(symbol.qualified()) || !is_repeatable
        });
        symbols
    }

    /// What `api.Build` or `shop::till::Till::open` means in a language with imports: a `Build` whose
    /// path has `api`. Of several modules, the first can be the name of the whole project.
    fn in_modules(&'a self, qualified: &str) -> Option<Answer> {
        let parts: Vec<&str> = qualified.split("::").take(MOST_MODULES).collect();

        (1..parts.len()).find_map(|count| {
            let modules = &parts[..count];
            let name = parts[count..].join("::");
            let is_inside = |row: RowId| {
                let path = self.path(row);
                self.indexed(row).language().has_grammar()
                    && (lies_in(path, modules) || count > 1 && lies_in(path, &modules[1..]))
            };

            let mut declared = self.declared_among(&name, is_inside);
            declared.retain(|decl| decl.qualified() == name);
            if declared.is_empty() {
                return None;
            }

            // `flask.json.load` is that of `json` itself, and not of a module inside it.
            let is_direct = |decl: &Decl| is_named_by(&decl.source.path, modules[count - 1]);
            if declared.iter().any(is_direct) {
                declared.retain(is_direct);
            }

            // `tokio::net::Listener` may well be another than the checkout's `net/`.
            let is_own =
                |decl: &Decl| lies_in(&decl.source.path, modules) || self.names_project(modules[0]);
            let are_own = declared.iter().all(is_own);

            let symbols = self.definitions_of_all(declared);
            Some(if are_own {
                among_namesakes(symbols)
            } else {
                Answer::doubted(symbols, Doubt::ByName)
            })
        })
    }

    fn names_project(&self, name: &str) -> bool {
        let folder = self.corpus.checkout.root.file_name().unwrap_or_default();
        name == "crate" || folder.to_string_lossy().replace('-', "_") == name
    }

    /// What a Rust macro names after one of its arguments. The index has only the word.
    fn made_by_rules(&'a self, qualified: &str) -> Option<Answer> {
        let (_, name) = split_qualified(qualified);
        let mut rows = self.corpus.snapshot.files_naming(name.as_bytes())?;
        rows.retain(|&row| self.indexed(row).language().habits().closed_modules);
        rows.sort_by_key(|&row| self.path(row));

        let mut symbols = Vec::new();
        for source in rows.iter().filter_map(|&row| self.source(row)) {
            let semantics = self.semantics(&source);
            let outside_functions = source
                .occurrences(name)
                .into_iter()
                .filter(|at| source.scope_at(at.start).is_none());
            let found = outside_functions
                .filter_map(|at| semantics.found_at(at))
                .flat_map(|answer| answer.symbols);
            symbols.extend(found.filter(|symbol| {
                symbol.is_made() && is_in_scope(qualified, split_qualified(&symbol.qualified()).0)
            }));
        }

        keep_distinct(&mut symbols, |symbol| symbol);
        (!symbols.is_empty()).then(|| among_namesakes(symbols))
    }

    /// A name that no declaration spells: an inherited member, or one that a macro or a build
    /// makes.
    fn undeclared(&'a self, qualified: &str) -> Answer {
        let (scope, name) = split_qualified(qualified);

        let mut classes = self.declared_as(scope);
        classes.retain(|class| class.role() == Role::Definition);
        let mut members: Vec<Answer> = Vec::new();
        for class in classes.iter().filter(|_| !scope.is_empty()) {
            members.extend(self.semantics(&class.source).member(class, name));
            // All of a namespace's openings have the same members.
            if class.kind == Kind::Namespace && !members.is_empty() {
                break;
            }
        }

        if members.len() > 1 {
            let mut symbols = members
                .into_iter()
                .flat_map(|answer| answer.symbols)
                .collect();
            keep_distinct(&mut symbols, |symbol| symbol);
            return among_namesakes(symbols);
        }
        members
            .pop()
            .or_else(|| self.in_modules(qualified))
            .or_else(|| self.made_by_rules(qualified))
            .unwrap_or_else(|| self.unwritten(scope, name))
    }
}

/// The names of a file's folders, and its own without the extension.
fn modules_of(path: &[u8]) -> impl DoubleEndedIterator<Item = Vec<u8>> {
    let parts: Vec<&[u8]> = path.split_str("/").collect();
    parts.into_iter().map(|part| {
        part.split_str(".")
            .next()
            .unwrap_or_default()
            .replace("-", "_")
    })
}

/// Whether a path has some modules, in their order.
fn lies_in(path: &[u8], modules: &[&str]) -> bool {
    let mut own = modules_of(path);
    modules
        .iter()
        .all(|module| own.any(|part| part == module.as_bytes()))
}

/// Whether a module is a file, or the folder that this lies directly in.
fn is_named_by(path: &[u8], module: &str) -> bool {
    modules_of(path)
        .rev()
        .take(2)
        .any(|part| part == module.as_bytes())
}

/// `f()` is `f`, but `operator()` is a name.
fn without_call(written: &str) -> String {
    let name = written.trim().trim_end_matches("()");
    if name.ends_with("operator") {
        format!("{name}()")
    } else {
        name.to_owned()
    }
}

/// Whether what qualifies a name fits a container: `b::f` fits `a::b`, and `::b::f` does not.
fn is_in_scope(qualified: &str, container: &str) -> bool {
    let (scope, _) = split_qualified(qualified);
    if qualified.starts_with("::") {
        return container == scope.trim_start_matches("::");
    }

    let outer = container.strip_suffix(scope);
    scope.is_empty() || outer.is_some_and(|outer| outer.is_empty() || outer.ends_with("::"))
}

/// Whether macros could make a container fit. `lib::io::f` may be written in `io` or in nothing,
/// after `LIB_BEGIN`, or in `LIB_NAME::io`.
fn may_be_completed(qualified: &str, container: &str) -> bool {
    let (scope, _) = split_qualified(qualified);
    let has_macro_name = container
        .split("::")
        .any(|part| is_shouted(part.as_bytes()));
    !scope.is_empty() && (scope.ends_with(container) || has_macro_name)
}

fn prospect_prior(prospect: Prospect) -> i32 {
    match prospect {
        Prospect::Chosen => CHOSEN_GAIN,
        Prospect::Usual => 0,
        Prospect::Fallback => -FALLBACK_COST,
        Prospect::Generic => -GENERIC_COST,
        Prospect::OtherBuild => -OTHER_BUILD_COST,
    }
}

pub(super) fn among_namesakes(symbols: Vec<Symbol>) -> Answer {
    match symbols.len() {
        0 => Answer::nothing(None),
        1 => Answer::new(symbols, Confidence::Proved, Reason::OnlyOfItsName),
        count => Answer::new(
            symbols,
            Confidence::Doubted(Doubt::ByName),
            Reason::Namesakes(count),
        ),
    }
}
