//! TableGen's records, and those that a `defm` pastes together from a multiclass. TableGen is not
//! evaluated: a part of a name that comes from an argument matches anything.

use bstr::ByteSlice;

use super::records_named;
use crate::evidence::Gap;
use crate::index::Vocabulary;
use crate::lang::Kind;
use crate::lang::cpp::tokens::Tokens;
use crate::lang::words::wildcard_match;
use crate::resolve::{Decl, Resolver, Symbol};
use crate::search::ranking::nearness;
use crate::source::Source;

pub const LANGUAGE: &str = "tablegen";

/// How deeply multiclasses may nest.
const DEEPEST: u32 = 8;
/// How many letters a multiclass can put before the name that it is given, as `V#NAME` does.
const LONGEST_LEAD: usize = 4;

/// The name that a `def` or `defm` inside a multiclass gets when `NAME` is `prefix`. Other pasted
/// values become `*`.
fn instantiated(written: &str, prefix: &str) -> String {
    let pieces: Vec<&str> = written.split('#').map(str::trim).collect();

    let text_of = |(position, &piece): (usize, &&str)| {
        // In `NAME#rr` and `x#_Int` the last piece is text. In `rr#suffix` it is an argument.
        let follows_other = position > 0 && pieces[position - 1] != "NAME";
        let reads_as_value = piece.starts_with(char::is_alphabetic);

        match piece {
            "NAME" => prefix.to_owned(),
            _ if piece.starts_with('"') => piece.trim_matches('"').to_owned(),
            _ if piece.contains('.') || follows_other && reads_as_value => "*".to_owned(),
            _ => piece.to_owned(),
        }
    };

    let joined: String = pieces.iter().enumerate().map(text_of).collect();
    if pieces.contains(&"NAME") {
        joined
    } else {
        [prefix, &joined].concat()
    }
}

/// The record of a name. For one that a `defm` makes, both halves: the `defm` and the `def`.
pub fn records(
    resolver: &Resolver,
    asker: &Source,
    name: &str,
    scope: Option<&str>,
) -> Vec<Symbol> {
    let is_whole = |kind: Kind| !matches!(kind, Kind::Defm | Kind::Multiclass | Kind::Class);
    let whole = records_named(resolver, asker, name, LANGUAGE, is_whole);
    let mut found: Vec<Vec<Decl>> = whole.into_iter().map(|record| vec![record]).collect();

    // Looking for a `defm` under every part of a name is wasted on a checkout with no TableGen.
    let has_multiclasses = !resolver.files_with(Vocabulary::Code, b"defm").is_empty();
    for start in (0..=LONGEST_LEAD).filter(|_| has_multiclasses) {
        if start > 0 && !found.is_empty() {
            break;
        }
        for part in (start + 1..=name.len())
            .rev()
            .filter_map(|end| name.get(start..end))
        {
            let defms = records_named(resolver, asker, part, LANGUAGE, |kind| kind == Kind::Defm);
            found.extend(
                defms.into_iter().filter_map(|defm| {
                    Some(vec![defm.clone(), def_making(resolver, &defm, name)?])
                }),
            );
        }
    }

    // `X86::ADD` is the one in a path that says X86, and failing that the nearest.
    let closeness = |halves: &Vec<Decl>| {
        let path = &halves[0].source.path;
        let names_scope = |scope: &str| {
            !scope.is_empty()
                && path
                    .to_ascii_lowercase()
                    .contains_str(scope.to_ascii_lowercase())
        };
        (
            scope.is_some_and(names_scope),
            nearness(&asker.path, path) / 2,
        )
    };
    let best = found.iter().map(closeness).max();
    found.retain(|halves| Some(closeness(halves)) == best);
    found.into_iter().flatten().map(Symbol::from).collect()
}

/// The `def` that a `defm` gives a name to. One that spells it is better than one that may.
fn def_making(resolver: &Resolver, defm: &Decl, name: &str) -> Option<Decl> {
    let mut made = Vec::new();
    Instantiation {
        resolver,
        wanted: name,
        made: &mut made,
    }
    .follow(defm, defm.name(), 0);

    made.retain(|(pattern, _)| wildcard_match(pattern.as_bytes(), name.as_bytes()));
    made.into_iter()
        .min_by_key(|(pattern, _)| pattern.contains('*'))
        .map(|(_, def)| def)
}

/// The records that a `defm` makes, or that the `defm`s of its file make of a multiclass's `def`.
pub fn names_made_with(resolver: &Resolver, half: &Decl) -> Vec<String> {
    let is_in_multiclass = half
        .parent()
        .is_some_and(|parent| parent.kind == Kind::Multiclass);
    let defms: Vec<Decl> = match half.kind {
        Kind::Defm => vec![half.clone()],
        Kind::Def if is_in_multiclass => Decl::all(&half.source)
            .filter(|decl| decl.kind == Kind::Defm && decl.parent.is_none())
            .collect(),
        _ => return Vec::new(),
    };

    let mut made = Vec::new();
    for defm in &defms {
        Instantiation {
            resolver,
            wanted: "",
            made: &mut made,
        }
        .follow(defm, defm.name(), 0);
    }
    made.retain(|(_, def)| half.kind == Kind::Defm || def == half);

    if half.kind == Kind::Def || made.iter().any(|(name, _)| name.contains('*')) {
        resolver.note(Gap::PastedUses {
            name: half.name().to_owned(),
        });
    }
    made.into_iter()
        .map(|(name, _)| name)
        .filter(|name| !name.contains('*'))
        .collect()
}

/// Follows a `defm` down to the `def`s that it leads to.
struct Instantiation<'i> {
    resolver: &'i Resolver<'i>,
    /// Only what can be a part of this name is followed. If it is empty, everything is.
    wanted: &'i str,
    /// Each `def`, with the name that it gets.
    made: &'i mut Vec<(String, Decl)>,
}

impl Instantiation<'_> {
    fn follow(&mut self, user: &Decl, prefix: &str, depth: u32) {
        let fixed = prefix.split('*').next().unwrap_or_default();
        if depth > DEEPEST || !self.wanted.is_empty() && !self.wanted.contains(fixed) {
            return;
        }

        for multiclass in self.multiclasses_of(user) {
            for child in multiclass.children() {
                let name = instantiated(child.name(), prefix);
                match child.kind {
                    Kind::Def => self.made.push((name, child)),
                    Kind::Defm => self.follow(&child, &name, depth + 1),
                    _ => {}
                }
            }
            self.follow(&multiclass, prefix, depth + 1);
        }
    }

    /// The multiclasses that stand after the colon of a `defm` or of another multiclass.
    fn multiclasses_of(&self, user: &Decl) -> Vec<Decl> {
        let source = &user.source;
        let passage = source.passage(user.value);
        let tokens = passage.tokens(source);

        let multiclass = |range: std::ops::Range<usize>| {
            let name = source.string(tokens.at(range.start));
            records_named(self.resolver, source, &name, LANGUAGE, |kind| {
                kind == Kind::Multiclass
            })
            .into_iter()
            .next()
        };
        tokens
            .split(0..tokens.len(), Tokens::after_angles)
            .into_iter()
            .filter_map(multiclass)
            .collect()
    }
}
