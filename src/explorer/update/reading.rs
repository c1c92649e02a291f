//! What the prompt's text means: a symbol, a search, a file, a place or a line of a log. It looks
//! only at the text, never at the state or the checkout.

use bstr::ByteSlice;

use crate::engine::{
    Bare, ChangeName, FIELDS, PastedName, PastedPlace, Place, Query, as_in_source,
    function_of_frame, has_search_term, is_source_name, places_in,
};
use crate::explorer::state::{Offer, Opening};

/// How many words make typed text a line of a log. Fewer may be a query that is not finished.
const WORDS_OF_TYPED_MESSAGE: usize = 4;
/// How many words make pasted text one.
const WORDS_OF_PASTED_MESSAGE: usize = 3;

/// How a whole path can start where the checkout's own paths do not. `a/` and `b/` are a diff's.
const PATH_LEADS: [&str; 5] = ["/", "./", "../", "a/", "b/"];

/// How many digits of a commit's id people write.
const SHORTEST_HASH: usize = 7;
const LONGEST_HASH: usize = 64;

pub enum Reading {
    /// Something for the upper list.
    Offer(Offer),
    /// Lines for the lower list, with the text that asks for them.
    Search(String, Query),
    /// What is wrong with the text.
    Wrong(String),
}

impl Reading {
    pub fn of(text: &str) -> Reading {
        if is_hash(text) || is_only_change(text) {
            return Reading::as_change(text);
        }
        Reading::of_code(text)
    }

    pub fn as_change(text: &str) -> Reading {
        Reading::Offer(Offer::Change(ChangeName::Typed(text.to_owned())))
    }

    /// As anything but a change.
    pub fn of_code(text: &str) -> Reading {
        if text.is_empty() {
            return Reading::Offer(Offer::Start(Opening::Top));
        }
        if let Some(place) = pasted_place(text).or_else(|| pasted_file(text)) {
            return Reading::Offer(Offer::Located(place));
        }
        // A frame of a stack trace that names a function and no file.
        if let Some(function) = function_of_frame(text)
            && !has_field(text)
        {
            return Reading::as_symbol(function);
        }

        if is_path(text) {
            Reading::as_file(text)
        } else if pasted_name(text).is_some() {
            Reading::as_symbol(text)
        } else if is_sentence(text, WORDS_OF_TYPED_MESSAGE) {
            Reading::as_message(text)
        } else if has_search_term(text) {
            Reading::as_search(text.to_owned())
        } else {
            Reading::as_symbol(text)
        }
    }

    pub fn as_file(text: &str) -> Reading {
        Reading::Offer(
            pasted_place(text).map_or_else(|| Offer::Files(text.to_owned()), Offer::Located),
        )
    }

    pub fn as_symbol(text: &str) -> Reading {
        let name = pasted_name(text);
        match Query::parse(name.as_deref().unwrap_or(text), Bare::Symbol) {
            Ok(query) => Reading::Offer(Offer::Symbols {
                query,
                typed: text.to_owned(),
            }),
            Err(error) => Reading::Wrong(error.0),
        }
    }

    pub fn as_message(text: &str) -> Reading {
        Reading::as_search(message_query(text))
    }

    /// For words that match no symbol. Several are a phrase, unless they have filters beside them.
    pub fn as_text(text: &str) -> Reading {
        let is_query = has_field(text)
            || Query::parse(text, Bare::Text).is_ok_and(|query| query.advice.is_some());
        if is_query {
            Reading::as_search(text.to_owned())
        } else {
            Reading::as_search(quoted(text))
        }
    }

    fn as_search(text: String) -> Reading {
        match Query::parse(&text, Bare::Text) {
            Ok(query) => Reading::Search(text, query),
            Err(error) => Reading::Wrong(error.0),
        }
    }
}

/// `1a2b3c4`, which could also be a name.
fn is_hash(text: &str) -> bool {
    (SHORTEST_HASH..=LONGEST_HASH).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// `.`, `main...topic`, `HEAD~2` or `1a2b3c4^`, and neither `../a.c` nor `Shape::~Shape`.
pub fn is_only_change(text: &str) -> bool {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "._-/~^@{}".contains(letter);
    let is_path = text.contains("../") || text.contains("/..") || text.starts_with(['/', '-']);
    let is_range = text.contains("..") && text.contains(char::is_alphanumeric);
    let is_ancestor = text
        .trim_end_matches(|letter: char| letter.is_ascii_digit())
        .ends_with(['~', '^']);
    let is_relative =
        is_ancestor && text.starts_with(char::is_alphanumeric) && !text.starts_with("operator");

    text == "." || text.chars().all(is_in_name) && !is_path && (is_range || is_relative)
}

/// Text as it has to be written between a query's quotes.
pub fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}

/// The query for what printed a line.
pub fn message_query(line: &str) -> String {
    format!("message:{}", quoted(line))
}

/// Whether pasted text could be a line of a log.
pub fn may_be_message(text: &str) -> bool {
    is_sentence(text, WORDS_OF_PASTED_MESSAGE)
}

/// Whether pasted text is a line of a log, with no place or function in it to go to first.
pub fn is_only_message(text: &str) -> bool {
    let names_function = function_of_frame(text).is_some() || pasted_name(text).is_some();
    may_be_message(text) && pasted_place(text).is_none() && !names_function
}

/// `disk is nearly full`, and not `read OR write path:fs`.
fn is_sentence(text: &str, least_words: usize) -> bool {
    let is_long = text.split_whitespace().count() >= least_words;
    let starts_term = text.starts_with(['"', '/', '(']);
    let awaits_value = text.ends_with(':');
    let is_query = starts_term || awaits_value || has_field(text) || text.contains(" OR ");
    is_long && !is_query
}

/// `path:src`, `-kind:macro` or `(refs:a`, anywhere in the text.
fn has_field(text: &str) -> bool {
    let is_field = |word: &str| {
        let Some((name, value)) = word
            .trim_start_matches(['(', '-', '+', '!'])
            .split_once(':')
        else {
            return false;
        };
        !value.is_empty() && FIELDS.iter().any(|&(field, _)| field == name)
    };
    text.split_whitespace().any(is_field)
}

/// The first place in a diagnostic or a stack frame: `src/a.c:12:3: error: …`, `at f (a.js:7)`.
fn pasted_place(text: &str) -> Option<Place> {
    let is_regex = text.starts_with('/') && text.ends_with('/');
    if is_regex || has_field(text) {
        return None;
    }

    // Neither `error:2`, `10.0.0.1:80` nor `list.get(2)` is a place.
    let is_file = |pasted: &PastedPlace| {
        let path = &pasted.place.path;
        let has_separator = path.contains(&b'.') || path.contains(&b'/');
        let ends_in_letter = path.last().is_some_and(u8::is_ascii_alphabetic);
        let is_source = is_source_name(&path.to_str_lossy());
        pasted.is_one_word()
            && (is_source || has_separator && ends_in_letter && !pasted.is_like_call)
    };
    let place = places_in(text.as_bytes()).into_iter().find(is_file)?.place;

    // In quotes it is a phrase, unless it is all that they hold.
    let is_phrase = text.starts_with('"') && text.contains(' ');
    (!is_phrase).then_some(place)
}

/// The name in `struct Vec`, `Vec<int>::push`, `'helper'` or `int helper(int)`. `None` for text that
/// has nothing around its name, or is a query.
fn pasted_name(text: &str) -> Option<String> {
    if has_field(text) || has_search_term(text) {
        return None;
    }
    let pasted = PastedName::read(&as_in_source(text))?;

    // `Map::` is on its way to `Map::get`.
    let is_as_typed = pasted.name == text || text.ends_with("::");
    (!is_as_typed).then_some(pasted.name)
}

/// `./a.c`, `/src/a.c`, or a diff's `b/a.c`.
fn pasted_file(text: &str) -> Option<Place> {
    let has_lead = PATH_LEADS.iter().any(|lead| text.starts_with(lead));
    let is_one_word = !text.contains([' ', ':', '"']);
    let name = text.rsplit('/').next().unwrap_or_default();

    (has_lead && is_one_word && is_file_name(name)).then(|| Place {
        path: text.into(),
        line: 1,
        column: 0,
    })
}

/// `fs/ext4/acl`, or `acl.h`.
fn is_path(text: &str) -> bool {
    let is_query = text.contains([' ', ':', '"', '(', '*']) || text.starts_with(['/', '-']);
    if is_query || text.contains("operator/") {
        return false;
    }
    text.contains('/') || is_file_name(text)
}

/// `acl.h`, and neither `acl.size` nor `Makefile`, which could be symbols.
fn is_file_name(name: &str) -> bool {
    name.contains('.') && is_source_name(name)
}
