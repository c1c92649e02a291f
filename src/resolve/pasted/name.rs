//! Takes a name out of what is written around it.

use std::sync::LazyLock;

use regex::Regex;

use crate::lang::cpp::keywords::is_reserved;

/// What a sentence, a message or a line of code puts before a name, and after it.
const BEFORE: &str = "\"'`‘“([{<&*@%$#";
const AFTER: &str = "\"'`’”)]}>,.;:!?{*&";

const AFTER_OPERATOR: &str = "\"'`’”.;:";

const TYPE_KEYWORDS: [&str; 5] = ["struct", "class", "union", "enum", "typename"];

/// What compilers and debuggers add to a qualified name.
const ADDITIONS: [&str; 4] = [
    "(anonymous namespace)::",
    "{anonymous}::",
    "`anonymous namespace'::",
    "[abi:cxx11]",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PastedName {
    /// Qualified as it was, but with no template arguments.
    pub name: String,
    /// From their parenthesis on, as in `(int) const`. A bare `()` only says "a function", and
    /// counts as none.
    pub parameters: Option<String>,
    /// It follows `struct` or the like.
    pub is_type: bool,
}

impl PastedName {
    /// The name alone, or the text as it is if it cannot be read as one.
    pub fn plain(text: &str) -> String {
        PastedName::read(text).map_or_else(|| text.to_owned(), |pasted| pasted.name)
    }

    /// `None` if the text is more than one name and what declares it, as a sentence is.
    pub fn read(text: &str) -> Option<PastedName> {
        let text = without_additions(text);
        let text = text.trim_start_matches(|sign| is_around(sign, BEFORE));

        let (head, parameters) = split_parameters(text);
        let (words, name) = split_name(head)?;
        let words: Vec<&str> = words
            .split([' ', '*', '&'])
            .filter(|word| !word.is_empty())
            .collect();

        let is_type = parameters.is_none()
            && words
                .last()
                .is_some_and(|word| TYPE_KEYWORDS.contains(word));
        let is_declaration = is_type || parameters.is_some();
        let has_prose = !words
            .iter()
            .all(|word| is_declaration && can_be_in_type(word));

        (!has_prose).then(|| PastedName {
            name,
            parameters: parameters.filter(|written| written != "()"),
            is_type,
        })
    }
}

fn is_around(sign: char, signs: &str) -> bool {
    sign.is_whitespace() || signs.contains(sign)
}

/// GCC also follows a template's name with `[with T = int]`, a debugger a function's with `+12`,
/// and `.config` an option's with `=y`.
fn without_additions(text: &str) -> String {
    static ENDING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r" \[with .*|\b(\+[0-9]+|=[ymn])\W*$").expect("the pattern is valid")
    });
    let text = ENDING.replace(text, "");

    let without = |text: String, addition: &str| text.replace(addition, "");
    ADDITIONS.into_iter().fold(text.into_owned(), without)
}

/// Splits `int f(int a) const;` into `int f` and `(int a) const`.
fn split_parameters(text: &str) -> (&str, Option<String>) {
    let operator = operator_in(text);
    let open = match operator {
        // The signs of `operator<` and `operator()` are no brackets.
        Some(keyword) => text
            .match_indices('(')
            .map(|(at, _)| at)
            .find(|&at| at > keyword + "operator".len()),
        None => outside_angles(text)
            .find(|&(_, sign)| sign == '(')
            .map(|(at, _)| at),
    };

    let Some((open, close)) = open.and_then(|open| Some((open, closer(text, open)?))) else {
        let signs = if operator.is_some() {
            AFTER_OPERATOR
        } else {
            AFTER
        };
        return (trim_after(text, signs), None);
    };

    let after = text[close + 1..].trim_start();
    let qualifier = if after.starts_with("const") {
        " const"
    } else {
        ""
    };
    (
        text[..open].trim_end(),
        Some(format!("{}{qualifier}", &text[open..=close])),
    )
}

/// The `>` of `Vec<int>` stays, and that of `<Vec>` goes.
fn trim_after<'t>(text: &'t str, signs: &str) -> &'t str {
    let has_arguments = text.contains('<');
    text.trim_end_matches(|sign| is_around(sign, signs) && !(sign == '>' && has_arguments))
}

/// Splits `const T &Vec<T>::at` into `const T &` and `Vec::at`.
fn split_name(head: &str) -> Option<(String, String)> {
    let (path, operator) = head.split_at(operator_in(head).unwrap_or(head.len()));
    let path: String = outside_angles(path).map(|(_, letter)| letter).collect();

    let start = path.rfind([' ', '*', '&']).map_or(0, |before| before + 1);
    let (words, name) = path.split_at(start);
    // Rust writes `Vec::<u8>::new`.
    let name = format!("{}{operator}", name.replace("::::", "::"));

    let is_in_name = |letter: char| letter.is_alphanumeric() || "_:~.$->".contains(letter);
    let is_name = !name.is_empty() && path[start..].chars().all(is_in_name);
    is_name.then(|| (words.to_owned(), name))
}

/// Where the keyword of `A::operator<<` starts.
fn operator_in(text: &str) -> Option<usize> {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut found = text.match_indices("operator");
    let (start, _) = found.find(|&(start, word)| {
        !text[..start].ends_with(is_letter) && !text[start + word.len()..].starts_with(is_letter)
    })?;
    Some(start)
}

/// The characters that are in no `<…>`, each with its offset.
fn outside_angles(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0;
    text.char_indices().filter(move |&(_, letter)| {
        let was_outside = depth == 0;
        match letter {
            '<' => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ => {}
        }
        was_outside && depth == 0
    })
}

/// The `)` that closes the parenthesis at an offset.
fn closer(text: &str, open: usize) -> Option<usize> {
    let mut depth = 0;
    let length = text[open..].find(|sign| {
        depth += i32::from(sign == '(') - i32::from(sign == ')');
        depth == 0
    })?;
    Some(open + length)
}

/// `static`, `size_t` and `StringRef` can stand before a function's name. `cannot` and `in` mark
/// a sentence.
fn can_be_in_type(word: &str) -> bool {
    let is_cpp = true;
    let is_plain_word = word.chars().all(|letter| letter.is_ascii_lowercase());
    !word.ends_with(':') && (!is_plain_word || is_reserved(word.as_bytes(), is_cpp))
}

/// The function in a line of a stack trace: `vfs_read+0x86/0x130`.
pub fn function_of_frame(text: &str) -> Option<&str> {
    let (before_offset, _) = text.split_once("+0x")?;
    let function = before_offset.rsplit([' ', ':', '(', '<']).next()?;

    // The compiler's clones are called `f.isra.0` and `f.cold`.
    let name = function.split('.').next()?;
    let is_word = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    (is_word && !name.is_empty()).then_some(name)
}
