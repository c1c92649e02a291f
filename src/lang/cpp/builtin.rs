//! The built-in types, with the sizes that they have on a 64-bit Unix.

use super::evaluate;

/// The numbers come from the narrowest to the widest, so arithmetic is done in the greater of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Builtin {
    Void,
    /// The type of `nullptr`.
    Null,
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Char8,
    Short,
    UnsignedShort,
    Char16,
    WideChar,
    Char32,
    Int,
    Unsigned,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
    Float,
    Double,
    LongDouble,
    /// A lone `signed`, which is an `int` unless `char` follows.
    Signed,
}

/// Each signed type with its unsigned one.
const UNSIGNED: [(Builtin, Builtin); 6] = [
    (Builtin::Char, Builtin::UnsignedChar),
    (Builtin::Short, Builtin::UnsignedShort),
    (Builtin::Int, Builtin::Unsigned),
    (Builtin::Long, Builtin::UnsignedLong),
    (Builtin::LongLong, Builtin::UnsignedLongLong),
    (Builtin::Int128, Builtin::UnsignedInt128),
];

impl Builtin {
    /// The type after one more word: `unsigned`, then `long`, then `long`.
    pub fn with_word(so_far: Option<Builtin>, word: &[u8]) -> Builtin {
        let unsigned_so_far = UNSIGNED
            .iter()
            .find(|(_, unsigned)| Some(*unsigned) == so_far);
        let size = unsigned_so_far.map(|(signed, _)| *signed).or(so_far);

        let sized = match (word, size) {
            (b"void", _) => Builtin::Void,
            (b"bool" | b"_Bool", _) => Builtin::Bool,
            (b"float", _) => Builtin::Float,
            (b"double", Some(Builtin::Long)) | (b"long", Some(Builtin::Double)) => {
                Builtin::LongDouble
            }
            (b"double", _) => Builtin::Double,
            (b"char", Some(Builtin::Signed)) | (b"signed", Some(Builtin::Char)) => {
                Builtin::SignedChar
            }
            (b"char", _) => Builtin::Char,
            (b"wchar_t", _) => Builtin::WideChar,
            (b"char8_t", _) => Builtin::Char8,
            (b"char16_t", _) => Builtin::Char16,
            (b"char32_t", _) => Builtin::Char32,
            (b"short", _) => Builtin::Short,
            (b"long", Some(Builtin::Long)) | (b"__int64", _) => Builtin::LongLong,
            (b"long", _) => Builtin::Long,
            (b"__int128", _) => Builtin::Int128,
            (b"signed" | b"__signed__", None) => Builtin::Signed,
            (_, size) => size.map_or(Builtin::Int, Builtin::plain),
        };

        if word == b"unsigned" || unsigned_so_far.is_some() {
            sized.unsigned()
        } else {
            sized
        }
    }

    /// The type once all of its words are read.
    pub fn plain(self) -> Builtin {
        if self == Builtin::Signed {
            Builtin::Int
        } else {
            self
        }
    }

    pub fn unsigned(self) -> Builtin {
        let pair = UNSIGNED.iter().find(|(signed, _)| *signed == self);
        pair.map_or(self, |(_, unsigned)| *unsigned)
    }

    pub fn is_number(self) -> bool {
        self >= Builtin::Bool
    }

    /// What arithmetic makes of it: a `char` is added as an `int`.
    pub fn promoted(self) -> Builtin {
        match self {
            Builtin::Char32 => Builtin::Unsigned,
            narrow => narrow.max(Builtin::Int),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Builtin::Void => "void",
            Builtin::Null => "nullptr_t",
            Builtin::Bool => "bool",
            Builtin::Char => "char",
            Builtin::SignedChar => "signed char",
            Builtin::UnsignedChar => "unsigned char",
            Builtin::Char8 => "char8_t",
            Builtin::Short => "short",
            Builtin::UnsignedShort => "unsigned short",
            Builtin::Char16 => "char16_t",
            Builtin::WideChar => "wchar_t",
            Builtin::Char32 => "char32_t",
            Builtin::Int | Builtin::Signed => "int",
            Builtin::Unsigned => "unsigned",
            Builtin::Long => "long",
            Builtin::UnsignedLong => "unsigned long",
            Builtin::LongLong => "long long",
            Builtin::UnsignedLongLong => "unsigned long long",
            Builtin::Int128 => "__int128",
            Builtin::UnsignedInt128 => "unsigned __int128",
            Builtin::Float => "float",
            Builtin::Double => "double",
            Builtin::LongDouble => "long double",
        }
    }

    /// The type of a number as it is written: `1`, `1ULL`, `0xFFFFFFFF`, `1.5f`, `1e3`.
    /// `None` for a suffix of the program's own, as in `10ms`.
    pub fn of_number(written: &str) -> Option<Builtin> {
        let written = written.to_ascii_lowercase();
        let Some(value) = evaluate::number(&written) else {
            return Builtin::of_fraction(&written);
        };

        let is_unsigned = written.contains('u');
        let fits_unsigned = u32::try_from(value).is_ok();
        let size = match written.matches('l').count() {
            0 if i32::try_from(value).is_ok() || is_unsigned && fits_unsigned => Builtin::Int,
            0 if written.starts_with('0') && fits_unsigned => Builtin::Unsigned,
            0 | 1 => Builtin::Long,
            _ => Builtin::LongLong,
        };
        Some(if is_unsigned { size.unsigned() } else { size })
    }

    fn of_fraction(written: &str) -> Option<Builtin> {
        let digits = written.trim_end_matches(['f', 'l']);
        digits.parse::<f64>().ok()?;

        Some(match &written[digits.len()..] {
            "" => Builtin::Double,
            "f" => Builtin::Float,
            _ => Builtin::LongDouble,
        })
    }

    /// The type of a literal's characters, by its prefix.
    pub fn of_characters(literal: &[u8]) -> Builtin {
        match literal {
            [b'L', ..] => Builtin::WideChar,
            [b'u', b'8', ..] => Builtin::Char,
            [b'u', ..] => Builtin::Char16,
            [b'U', ..] => Builtin::Char32,
            _ => Builtin::Char,
        }
    }
}
