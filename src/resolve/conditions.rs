//! Why a line is compiled: the `#if`s around it, the rules that build its file and its folders, and
//! the options that those name.

use std::sync::Arc;

use bstr::ByteSlice;
use hashbrown::HashSet;

use super::catalogue::Brief;
use super::symbol::keep_distinct;
use super::{Resolver, Symbol, generated};
use crate::checkout::{file_name, folder_of, folders_above, is_within};
use crate::evidence::{Confidence, Doubt, Gap, Reason};
use crate::files::FileId;
use crate::index::RowId;
use crate::lang::cpp::conditions::requirements;
use crate::lang::cpp::keywords::is_shouted;
use crate::lang::small::rules::{self, Rule};
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Role, Span};
use crate::source::Source;

/// What a source's name can end in where a rule lists it.
const OBJECT_ENDINGS: [&str; 3] = ["o", "lo", "obj"];
/// Through how many objects that are made of others a file is followed.
const DEEPEST: usize = 4;
/// The most definitions that are listed for one option.
const MOST_DEFINITIONS: usize = 3;

/// One line of the answer.
pub enum Condition {
    Line {
        source: Arc<Source>,
        at: Span,
        reason: Reason,
    },
    Option {
        symbol: Symbol,
        confidence: Confidence,
    },
}

/// A Makefile or a CMake list.
struct RuleFile {
    source: Arc<Source>,
    rules: Vec<Rule>,
    is_make: bool,
    /// The folder that its paths start from.
    folder: Vec<u8>,
}

/// The lines so far, and the text in them that can name options.
#[derive(Default)]
struct Gathered {
    lines: Vec<Condition>,
    tested: Vec<(Arc<Source>, Span)>,
    /// The objects that have been followed, each with the file that makes it of others.
    objects: HashSet<(FileId, Vec<u8>)>,
}

/// What a rule is searched for.
#[derive(Clone, Copy)]
enum Entry {
    /// With how many more objects it may be followed through.
    File {
        levels: usize,
    },
    Folder,
}

impl Entry {
    /// A folder's name is as likely a target's, unless its rule is `add_subdirectory`, `SUBDIRS` or
    /// Kbuild's `obj-y`.
    fn can_be_in(self, head: &[u8]) -> bool {
        let takes_folders =
            || head.to_ascii_lowercase().contains_str("subdir") || composite_of(head).is_some();
        matches!(self, Entry::File { .. }) || takes_folders()
    }
}

impl Gathered {
    fn add_test(&mut self, source: &Arc<Source>, at: Span, must_hold: bool) {
        let is_known = self
            .tested
            .iter()
            .any(|(own, tested)| own.file == source.file && *tested == at);
        if !is_known {
            let reason = if must_hold {
                Reason::Guards
            } else {
                Reason::GuardsOtherwise
            };
            self.lines.push(Condition::Line {
                source: source.clone(),
                at,
                reason,
            });
            self.tested.push((source.clone(), at));
        }
    }
}

/// A listed word without what leads to the rule's own folder: `a.c` for `${DIR}/a.c` and `./a.c`.
fn as_relative(word: &[u8]) -> &[u8] {
    let after_variable = word.rsplit_once_str("}/").or(word.rsplit_once_str(")/"));
    let path = after_variable.map_or(word, |(_, rest)| rest);
    path.strip_prefix(b"./")
        .unwrap_or(path)
        .trim_end_with(|last| last == ')')
}

/// The object that Kbuild's `disk-y += …`, `disk-objs` or `disk-$(CONFIG_X)` lists the parts of.
fn composite_of(variable: &[u8]) -> Option<Vec<u8>> {
    let (stem, _) = variable.split_once_str("-$").or_else(|| {
        variable
            .rsplit_once_str("-")
            .filter(|(_, ending)| matches!(*ending, b"y" | b"m" | b"objs"))
    })?;
    Some([stem, b".o"].concat())
}

impl RuleFile {
    /// Adds each rule that lists one of some words, and returns whether there is any.
    fn gather(
        &self,
        names: &[Vec<u8>],
        path: &[u8],
        listed: Entry,
        gathered: &mut Gathered,
    ) -> bool {
        let text = &self.source.text;
        let is_named = |word: &&Span| names.iter().any(|name| name == as_relative(word.of(text)));
        let mut has_any = false;

        for rule in self
            .rules
            .iter()
            .filter(|rule| rule.builds(text) && listed.can_be_in(rule.head.of(text)))
        {
            let Some(&at) = rule.words.iter().find(is_named) else {
                continue;
            };
            has_any = true;

            let reason = Reason::Builds(file_name(path).to_str_lossy().into_owned());
            gathered.lines.push(Condition::Line {
                source: self.source.clone(),
                at,
                reason,
            });
            gathered
                .tested
                .extend(self.is_make.then(|| (self.source.clone(), rule.head)));
            for test in rule.tests.iter().rev() {
                gathered.add_test(&self.source, test.line, test.must_hold);
            }

            let whole = composite_of(rule.head.of(text)).filter(|whole| !names.contains(whole));
            if let (
                Some(whole),
                Entry::File {
                    levels: levels @ 1..,
                },
            ) = (whole, listed)
                && gathered.objects.insert((self.source.file, whole.clone()))
            {
                self.gather(
                    std::slice::from_ref(&whole),
                    &whole,
                    Entry::File { levels: levels - 1 },
                    gathered,
                );
            }
        }
        has_any
    }

    fn relative<'p>(&self, path: &'p [u8]) -> Option<&'p [u8]> {
        match path.strip_prefix(&self.folder[..])? {
            rest if self.folder.is_empty() => Some(rest),
            rest => rest.strip_prefix(b"/"),
        }
    }

    fn gather_file(&self, path: &[u8], gathered: &mut Gathered) -> bool {
        let Some(name) = self.relative(path) else {
            return false;
        };
        let mut names = vec![name.to_vec()];

        let is_compiled = !file_name(path).ends_with(b".h");
        if let Some((stem, _)) = name
            .rsplit_once_str(".")
            .filter(|_| self.is_make && is_compiled)
        {
            names.extend(OBJECT_ENDINGS.map(|ending| [stem, b".", ending.as_bytes()].concat()));
        }
        self.gather(&names, path, Entry::File { levels: DEEPEST }, gathered)
    }

    fn gather_folder(&self, folder: &[u8], gathered: &mut Gathered) {
        if let Some(name) = self.relative(folder) {
            let names = [name.to_vec(), [name, b"/"].concat()];
            self.gather(&names, folder, Entry::Folder, gathered);
        }
    }
}

impl<'a> Resolver<'a> {
    /// The conditions of the text at an offset, the innermost first, and then their options.
    pub fn conditions(&'a self, source: &Arc<Source>, offset: u32) -> Vec<Condition> {
        let mut gathered = Gathered::default();
        for requirement in requirements(source.outline(), offset, None).list {
            gathered.add_test(source, requirement.directive, requirement.must_hold);
        }

        let files = self.rule_files_above(&source.path);
        let named = files
            .iter()
            .filter(|file| file.gather_file(&source.path, &mut gathered));
        if named.count() == 0 {
            self.note(Gap::UnnamedByBuild {
                path: source.path.to_string(),
            });
        }

        for folder in folders_above(&source.path).take_while(|folder| !folder.is_empty()) {
            files
                .iter()
                .for_each(|file| file.gather_folder(folder, &mut gathered));
        }

        let each = gathered.tested.iter().flat_map(|(source, text)| {
            let words =
                ascii_words(text.of(&source.text)).map(|word| rules::span_of(&source.text, word));
            words.flat_map(|word| self.options_at(source, word))
        });
        let mut options: Vec<(Symbol, Confidence)> = each.collect();
        keep_distinct(&mut options, |(symbol, _)| symbol);

        let options = options
            .into_iter()
            .map(|(symbol, confidence)| Condition::Option { symbol, confidence });
        gathered.lines.into_iter().chain(options).collect()
    }

    /// The rules of the folders that a file lies in, the nearest first.
    fn rule_files_above(&self, path: &[u8]) -> Vec<RuleFile> {
        let mut files = Vec::new();
        for file in self.corpus.snapshot.files() {
            let is_make = match file.language().name() {
                "make" => true,
                "cmake" => false,
                _ => continue,
            };

            // What lies in `cmake/` is included from the folder around that.
            let own = folder_of(file.path());
            let folder = if file_name(own) == b"cmake" && !is_make {
                folder_of(own)
            } else {
                own
            };
            let Some(source) = is_within(path, folder)
                .then(|| self.source(file.id))
                .flatten()
            else {
                continue;
            };

            let rules = if is_make {
                rules::of_makefile(&source.text)
            } else {
                rules::of_cmake(&source.text, |offset| source.is_code(offset))
            };
            files.push(RuleFile {
                source,
                rules,
                is_make,
                folder: folder.to_vec(),
            });
        }
        files.sort_by_key(|file| {
            (
                std::cmp::Reverse(file.folder.len()),
                file.source.file.path(),
            )
        });
        files
    }

    /// The definitions of a word in a condition, if it is an option's or a macro's name.
    fn options_at(&'a self, source: &Arc<Source>, word: Span) -> Vec<(Symbol, Confidence)> {
        let name = source.string(word);
        if !is_shouted(name.as_bytes()) || !source.is_code(word.start) {
            return Vec::new();
        }

        let records =
            generated::definitions(self, source, &name, None).map(|answer| answer.symbols);
        let mut symbols = records.unwrap_or_default();
        if symbols.is_empty() && source.language.is_c_family() {
            symbols.extend(
                self.semantics(source)
                    .found_at(word)
                    .into_iter()
                    .flat_map(|answer| answer.symbols),
            );
        }
        if symbols.is_empty() {
            symbols = self.build_variables(&name, source);
        }

        let confidence = Confidence::proved_if(symbols.len() == 1, Doubt::Condition);
        self.keep_first(&mut symbols, MOST_DEFINITIONS, &name);
        symbols
            .into_iter()
            .map(|symbol| (symbol, confidence))
            .collect()
    }

    /// Where Make or CMake sets a name, which is often a macro's too.
    fn build_variables(&self, name: &str, asker: &Source) -> Vec<Symbol> {
        let is_setting = |row: RowId, found: Brief| {
            let is_of_build = matches!(self.indexed(row).language().name(), "make" | "cmake");
            is_of_build
                && found.role == Role::Definition
                && matches!(found.kind, Kind::Variable | Kind::Config)
        };
        let mut rows = self.files_declaring(name, is_setting);
        rows.sort_by_cached_key(|&row| self.rank(row, &asker.path));

        let mut settings = self.declarations_in(&rows, name, is_setting);
        if settings.iter().any(|setting| setting.kind == Kind::Config) {
            settings.retain(|setting| setting.kind == Kind::Config);
        }
        settings.into_iter().map(Symbol::from).collect()
    }
}
