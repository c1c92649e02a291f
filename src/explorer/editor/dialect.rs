//! How each family of editors is told of a place. It runs none of them.

use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::display::glyphs;

/// How far apart the editors that count screen columns put their tab stops.
const TAB_WIDTH: usize = 8;

static MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\p{Mark}").expect("the pattern is valid"));

/// What an editor's columns count.
#[derive(Clone, Copy)]
pub enum Unit {
    Bytes,
    Characters,
    CharactersFromZero,
    /// A combining mark counts with the character before it.
    MarkedCharacters,
    /// So does all else that is shown as one sign, such as the parts of a flag.
    Graphemes,
    ScreenColumns,
}

/// How a family of editors is told of a place.
pub struct Dialect {
    programs: &'static [&'static str],
    pub arguments: &'static [&'static str],
    pub unit: Unit,
}

impl Dialect {
    /// That of a program with this file name. `vim.basic` is `vim`, but `vim.tiny` is its own.
    pub fn of(file_name: &str) -> Option<&'static Dialect> {
        let named = |name: &str| {
            DIALECTS
                .iter()
                .find(|dialect| dialect.programs.contains(&name))
        };
        named(file_name).or_else(|| named(file_name.split('.').next()?))
    }

    pub fn is_vim(&self) -> bool {
        self.programs == VIM.programs
    }

    pub fn is_emacs(&self) -> bool {
        self.programs.contains(&"emacs")
    }
}

const VIM: Dialect = Dialect {
    programs: &["vim", "nvim", "gvim", "mvim", "view", "vimx"],
    arguments: &["+call cursor({line},{column})", "{file}"],
    unit: Unit::Bytes,
};

const DIALECTS: &[Dialect] = &[
    VIM,
    // It has neither functions nor a quickfix list.
    Dialect {
        programs: &["vim.tiny"],
        arguments: &["+{line}", "+normal! 0{steps right}", "{file}"],
        unit: Unit::MarkedCharacters,
    },
    Dialect {
        programs: &["emacs", "emacsclient", "emacs-nox", "emacs-gtk"],
        arguments: &["+{line}:{column}", "{file}"],
        unit: Unit::ScreenColumns,
    },
    Dialect {
        programs: &["kak"],
        arguments: &["+{line}:{column}", "{file}"],
        unit: Unit::Bytes,
    },
    Dialect {
        programs: &["nano", "rnano"],
        arguments: &["+{line},{column}", "{file}"],
        unit: Unit::ScreenColumns,
    },
    Dialect {
        programs: &["micro"],
        arguments: &["{file}", "+{line}:{column}"],
        unit: Unit::MarkedCharacters,
    },
    Dialect {
        programs: &["hx", "helix"],
        arguments: &["{file}:{line}:{column}"],
        unit: Unit::Graphemes,
    },
    Dialect {
        programs: &["subl", "sublime_text", "zed", "zeditor"],
        arguments: &["{file}:{line}:{column}"],
        unit: Unit::Characters,
    },
    Dialect {
        programs: &["code", "code-insiders", "codium", "code-oss", "cursor"],
        arguments: &["--goto", "{file}:{line}:{column}"],
        unit: Unit::Characters,
    },
    Dialect {
        programs: &[
            "idea",
            "clion",
            "pycharm",
            "goland",
            "webstorm",
            "rustrover",
            "rider",
            "phpstorm",
            "rubymine",
            "studio",
        ],
        arguments: &["--line", "{line}", "--column", "{column}", "{file}"],
        unit: Unit::CharactersFromZero,
    },
];

/// What nearly every other editor understands.
pub const ANY_OTHER: Dialect = Dialect {
    programs: &[],
    arguments: &["+{line}", "{file}"],
    unit: Unit::Bytes,
};

/// The user's command says itself where the file goes.
pub const AS_WRITTEN: Dialect = Dialect {
    programs: &[],
    arguments: &[],
    unit: Unit::Bytes,
};

impl Unit {
    /// A column that counts the bytes of `text` from 1, in this unit.
    pub fn convert(self, column: u32, text: &[u8]) -> usize {
        let offset = column.saturating_sub(1) as usize;
        let before = &text[..offset.min(text.len())];
        match self {
            Unit::Bytes => offset + 1,
            Unit::Characters => before.chars().count() + 1,
            Unit::CharactersFromZero => before.chars().count(),
            Unit::MarkedCharacters => before.chars().count() - MARK.find_iter(before).count() + 1,
            Unit::Graphemes => before.graphemes().count() + 1,
            Unit::ScreenColumns => {
                let widths = glyphs(before, TAB_WIDTH).map(|(_, _, width)| width);
                widths.sum::<usize>() + 1
            }
        }
    }
}

pub fn fill_in(argument: &str, file: &Path, line: u32, column: usize) -> OsString {
    // In vi's own keys, `3l` goes three to the right, and `0l` does not stay put.
    let steps_right = match column.saturating_sub(1) {
        0 => String::new(),
        steps => format!("{steps}l"),
    };
    let numbered = argument
        .replace("{steps right}", &steps_right)
        .replace("{line}", &line.to_string())
        .replace("{column}", &column.to_string());

    // The file goes in last, so that braces in its name stay as they are.
    let around: Vec<OsString> = numbered.split("{file}").map(OsString::from).collect();
    around.join(file.as_os_str())
}
