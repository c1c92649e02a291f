//! The reserved words of C and C++, by the part that they play in a declaration, and the
//! habits of spelling that hint at what any other word is.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    /// `int`, `unsigned`, `auto`.
    Builtin,
    /// `const`, `volatile`.
    Qualifier,
    /// `static`, `inline`, `typedef`.
    Specifier,
    /// `struct`, `enum`.
    Tag,
    /// `decltype`, `typeof`: a type, with its operand in parentheses.
    TypeOf,
    /// `alignas`, `noexcept`: no part of the type, and may take parentheses.
    Annotation,
    /// `if`, `return`: only inside functions.
    Statement,
    /// `sizeof`, `true`.
    Expression,
}

/// Words that only C++ reserves and that C programs use as names (`class`, `new`) are not here,
/// unless they matter to the shape of a declaration. See [`is_cpp_only`].
pub fn keyword(word: &[u8]) -> Option<Keyword> {
    Some(match word {
        b"void" | b"char" | b"short" | b"int" | b"long" | b"float" | b"double" | b"signed"
        | b"unsigned" | b"auto" | b"_Bool" | b"_Complex" | b"__int128" | b"__signed__"
        | b"__int64" | b"__auto_type" => Keyword::Builtin,
        b"const" | b"volatile" | b"restrict" | b"__restrict" | b"__restrict__" | b"__const"
        | b"__volatile__" => Keyword::Qualifier,
        b"static" | b"extern" | b"inline" | b"typedef" | b"register" | b"constexpr"
        | b"consteval" | b"constinit" | b"thread_local" | b"_Thread_local" | b"__thread"
        | b"__inline" | b"__inline__" | b"__forceinline" | b"_Noreturn" | b"__extension__" => {
            Keyword::Specifier
        }
        b"struct" | b"union" | b"enum" => Keyword::Tag,
        b"decltype" | b"typeof" | b"__typeof__" | b"__typeof" | b"typeof_unqual"
        | b"__typeof_unqual__" | b"_Atomic" => Keyword::TypeOf,
        b"__attribute__" | b"__attribute" | b"__declspec" | b"alignas" | b"_Alignas"
        | b"noexcept" | b"asm" | b"__asm__" | b"__asm" | b"_Pragma" | b"__pragma" => {
            Keyword::Annotation
        }
        b"if" | b"else" | b"for" | b"while" | b"do" | b"switch" | b"case" | b"default"
        | b"return" | b"break" | b"continue" | b"goto" | b"co_return" | b"static_assert"
        | b"_Static_assert" => Keyword::Statement,
        b"sizeof" | b"alignof" | b"_Alignof" | b"__alignof__" | b"nullptr" | b"co_await"
        | b"co_yield" | b"static_cast" | b"dynamic_cast" | b"reinterpret_cast" | b"const_cast" => {
            Keyword::Expression
        }
        _ => return None,
    })
}

/// Words that C++ reserves and C leaves free.
pub fn is_cpp_only(word: &[u8]) -> bool {
    let declares = matches!(
        word,
        b"class" | b"namespace" | b"template" | b"concept" | b"using" | b"export"
    );
    let specifies = matches!(
        word,
        b"virtual" | b"friend" | b"explicit" | b"mutable" | b"typename"
    );
    let operates = matches!(
        word,
        b"new" | b"delete" | b"typeid" | b"operator" | b"requires"
    );
    let spells_operator = matches!(word, b"and" | b"or" | b"not" | b"xor" | b"compl");
    let is_for_exceptions = matches!(word, b"try" | b"catch" | b"throw");
    let is_value = matches!(word, b"this" | b"true" | b"false");

    declares
        || specifies
        || operates
        || spells_operator
        || is_for_exceptions
        || is_value
        || is_access(word)
}

#[inline]
pub fn is_access(word: &[u8]) -> bool {
    matches!(word, b"public" | b"protected" | b"private")
}

/// Types that C++ builds in and C gets from a header.
pub fn is_cpp_builtin(word: &[u8]) -> bool {
    matches!(
        word,
        b"bool" | b"wchar_t" | b"char8_t" | b"char16_t" | b"char32_t"
    )
}

pub fn is_reserved(word: &[u8], is_cpp: bool) -> bool {
    keyword(word).is_some() || is_cpp && (is_cpp_only(word) || is_cpp_builtin(word))
}

/// `UPPER_CASE`, as macros are by habit.
pub fn is_shouted(word: &[u8]) -> bool {
    word.len() > 1
        && !word.iter().any(u8::is_ascii_lowercase)
        && word.iter().any(u8::is_ascii_uppercase)
}

/// `CamelCase`, as classes are by habit.
pub fn is_capitalised(word: &[u8]) -> bool {
    word.first().is_some_and(u8::is_ascii_uppercase) && word.iter().any(u8::is_ascii_lowercase)
}

/// Spelled as macros usually are: `LLVM_READONLY`, `__init`, `_In_`.
pub fn looks_like_macro(word: &[u8]) -> bool {
    is_shouted(word) || word.starts_with(b"__") || matches!(word, [b'_', b'A'..=b'Z', .., b'_'])
}
