//! The names that `protoc` makes in any language from a message, a field or a service:
//! `set_user_id`, `getUserId` and `UserId` are all the field `user_id`.

use bstr::ByteSlice;

use crate::checkout::file_name;
use crate::index::RowId;
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Span};
use crate::resolve::catalogue::Brief;
use crate::resolve::{Decl, Resolver, Symbol};
use crate::source::Source;

const LANGUAGE: &str = "protobuf";

/// A name with its words in lower case, and an underscore between each two.
fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut previous = '_';
    for letter in name.chars() {
        if letter.is_uppercase() && (previous.is_lowercase() || previous.is_ascii_digit()) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
        previous = letter;
    }
    snake
}

/// `user_id`, `UserId`, `userId` and `USER_ID`.
fn spellings(snake: &str) -> [String; 4] {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
            .collect::<String>()
    };
    let (first, rest) = snake.split_once('_').unwrap_or((snake, ""));
    let later: String = rest.split('_').map(capitalised).collect();
    [
        snake.to_owned(),
        capitalised(first) + &later,
        format!("{first}{later}"),
        snake.to_uppercase(),
    ]
}

pub fn is_protobuf(source: &Source) -> bool {
    source.language.name() == LANGUAGE
}

/// All the names that code may know a definition by.
pub fn names_of(resolver: &Resolver, symbol: &Symbol) -> Vec<String> {
    let Some(decl) = symbol.decl().filter(|decl| is_protobuf(&decl.source)) else {
        return Vec::new();
    };
    let snake = snake_case(decl.name());
    let patterns = resolver.conventions().protobuf.patterns_for(decl.kind);
    let mut names: Vec<String> = patterns
        .iter()
        .flat_map(|pattern| spellings(&pattern.replace('*', &snake)))
        .collect();

    // C++ and Go flatten `Shape.Kind` into `Shape_Kind`, and Go names its values after the message.
    let holders =
        std::iter::successors(decl.parent(), Decl::parent).map(|holder| holder.qualified());
    names.extend(holders.map(|holder| format!("{}_{}", holder.replace("::", "_"), decl.name())));
    names.push(decl.name().to_owned());
    names
}

/// Whether a file is one that `protoc` has made, or has one of those among its imports.
fn may_use(resolver: &Resolver, asker: &Source, proto: &Source) -> bool {
    let conventions = &resolver.conventions().protobuf;
    let stem = file_name(&proto.path)
        .split_str(".")
        .next()
        .unwrap_or_default();
    let is_marked = |name: &[u8]| {
        name.split(|byte| !byte.is_ascii_alphanumeric())
            .any(|word| conventions.marks.has(word))
    };

    // `option go_package = "example.org/shapes";` and `option java_package = "org.example.shapes";`
    let is_its_package = |name: &[u8]| {
        let packages = proto
            .text
            .lines()
            .filter(|line| line.contains_str("package"));
        let mut written = packages.filter_map(|line| {
            line.split(|byte| b"\"; ".contains(byte))
                .rfind(|part| part.len() > 1 && part.contains(&b'.'))
        });
        written.any(|package| name.starts_with(package))
    };

    let outline = asker.outline();
    let mut imports = outline
        .includes
        .iter()
        .map(|include| include.name(&asker.text, outline));
    is_marked(file_name(&asker.path)) && asker.path.contains_str(stem)
        || imports.any(|name| is_marked(name) || is_its_package(name))
}

/// The definitions that the name at a span may have been made from, the likeliest first.
pub fn records_at(resolver: &Resolver, asker: &Source, at: Span) -> Vec<Symbol> {
    if is_protobuf(asker) || !resolver.has_language(LANGUAGE) {
        return Vec::new();
    }
    let name = asker.string(at);
    let snake = snake_case(&name);

    let conventions = &resolver.conventions().protobuf;
    let patterns = [Kind::Member, Kind::Struct, Kind::Interface]
        .into_iter()
        .flat_map(|kind| conventions.patterns_for(kind));
    let stems = patterns.filter_map(|pattern| {
        let (start, end) = pattern.split_once('*')?;
        snake.strip_prefix(start)?.strip_suffix(end)
    });
    let mut candidates: Vec<String> = stems.flat_map(spellings).collect();
    candidates.extend(
        name.match_indices('_')
            .map(|(underscore, _)| name[underscore + 1..].to_owned()),
    );
    candidates.push(name.to_string());
    candidates.sort();
    candidates.dedup();

    let is_record = |row: RowId, _: Brief| resolver.indexed(row).language().name() == LANGUAGE;
    let declared = |candidate: &String| {
        resolver.declarations_in(
            &resolver.files_declaring(candidate, is_record),
            candidate,
            is_record,
        )
    };
    let mut found: Vec<Decl> = candidates.iter().flat_map(declared).collect();
    found.retain(|decl| {
        names_of(resolver, &decl.clone().into())
            .iter()
            .any(|own| *own == name)
            && may_use(resolver, asker, &decl.source)
    });

    // A field is likelier if its message is named in the file.
    let is_named = |holder: Decl| {
        ascii_words(&asker.text).any(|word| word.ends_with(holder.name().as_bytes()))
    };
    found.sort_by_cached_key(|decl| !decl.parent().is_none_or(is_named));
    found.into_iter().map(Symbol::from).collect()
}

/// Whether a definition lies in a file that `protoc` has made.
pub fn is_generated(resolver: &Resolver, symbol: &Symbol) -> bool {
    let name = file_name(&symbol.source().path);
    !symbol.is_local() && resolver.conventions().protobuf.files.has(name)
}
