//! The table of languages. The order of its rows is a part of the cache's format.

use super::grammar::{Grammar, skeleton};
use super::language::Reader;
use super::{Alphabet, Language, small};

/// A row's reader: a tree-sitter grammar and its query files in `assets/queries/`.
macro_rules! grammar {
    ($language:expr, [$($queries:literal),+] $(, $option:ident($($argument:expr)?))* $(,)?) => {{
        static GRAMMAR: Grammar = Grammar::new(
            || $language.into(),
            concat!($(include_str!(concat!("../../assets/queries/", $queries, ".scm"))),+),
        )$(.$option($($argument)?))*;
        Reader::Grammar(&GRAMMAR)
    }};
}

/// A row of the table. The `with_` methods fill in the rest.
const fn row(names: &'static [&'static str], reader: Reader) -> Language {
    Language {
        names,
        extensions: &[],
        file_names: &[],
        interpreters: &[],
        alphabet: Alphabet::PLAIN,
        has_caseless_commands: false,
        attribute_mark: None,
        reader,
    }
}

impl Language {
    const fn with_extensions(self, extensions: &'static [&'static str]) -> Language {
        Language { extensions, ..self }
    }

    const fn with_attributes(self, mark: &'static str) -> Language {
        Language {
            attribute_mark: Some(mark),
            ..self
        }
    }

    const fn with_file_names(self, file_names: &'static [&'static str]) -> Language {
        Language { file_names, ..self }
    }

    const fn with_interpreters(self, interpreters: &'static [&'static str]) -> Language {
        Language {
            interpreters,
            ..self
        }
    }

    const fn with_alphabet(self, alphabet: Alphabet) -> Language {
        Language { alphabet, ..self }
    }

    const fn with_caseless_commands(self) -> Language {
        Language {
            has_caseless_commands: true,
            ..self
        }
    }
}

pub(super) const PLAIN: usize = 0;
pub(super) const HEADER: usize = 1;

pub static LANGUAGES: &[Language] = &[
    row(&["text", "plain"], Reader::Plain),
    row(&["header", "c", "cxx", "cpp", "c++"], Reader::Cpp)
        .with_alphabet(Alphabet::C)
        .with_extensions(&["h", "inc", "def", "inl"]),
    row(&["c"], Reader::Cpp)
        .with_alphabet(Alphabet::C)
        .with_extensions(&["c", "m", "cl"]),
    row(&["cxx", "cpp", "c++"], Reader::Cpp)
        .with_alphabet(Alphabet::C)
        .with_extensions(&[
            "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "ipp", "tcc", "tpp", "cppm",
            "ixx", "mm", "cu", "cuh", "hip",
        ]),
    row(&["llvm", "ir"], Reader::Small(&small::ir::IR))
        .with_extensions(&["ll"])
        .with_alphabet(Alphabet::joined_by(b".$-").with_quoted_names()),
    row(&["mir", "llvm"], Reader::Small(&small::ir::MIR))
        .with_extensions(&["mir"])
        .with_alphabet(Alphabet::joined_by(b".$-").with_quoted_names()),
    row(
        &["tablegen", "td"],
        Reader::Small(&small::tablegen::TABLEGEN),
    )
    .with_extensions(&["td"]),
    row(
        &["asm", "assembly"],
        Reader::Small(&small::assembly::ASSEMBLY),
    )
    .with_extensions(&["s", "asm"]),
    row(&["kconfig"], Reader::Small(&small::kconfig::KCONFIG)).with_file_names(&[
        "Kconfig",
        "Kconfig.*",
        "Kconfig-*",
    ]),
    row(&["make"], Reader::Small(&small::make::MAKE))
        .with_extensions(&["mk", "mak"])
        .with_file_names(&[
            "Makefile",
            "Makefile.*",
            "makefile",
            "GNUmakefile",
            "Kbuild",
            "Kbuild.*",
        ])
        .with_alphabet(Alphabet::joined_by(b"-")),
    row(&["cmake"], Reader::Small(&small::cmake::CMAKE))
        .with_extensions(&["cmake"])
        .with_file_names(&["CMakeLists.txt"])
        .with_caseless_commands(),
    row(&["shell", "sh"], Reader::Small(&small::shell::SHELL))
        .with_extensions(&["sh", "bash", "zsh"])
        .with_interpreters(&["sh", "bash", "dash", "zsh", "ksh"]),
    row(
        &["rust"],
        grammar!(
            tree_sitter_rust::LANGUAGE,
            ["rust"],
            with_skeleton(&skeleton::RUST)
        ),
    )
    .with_extensions(&["rs"])
    .with_attributes("#["),
    row(
        &["python"],
        grammar!(
            tree_sitter_python::LANGUAGE,
            ["python"],
            with_skeleton(&skeleton::PYTHON),
            stacking_indents()
        ),
    )
    .with_extensions(&["py", "pyi"])
    .with_attributes("@")
    .with_interpreters(&["python*"]),
    row(
        &["go"],
        grammar!(
            tree_sitter_go::LANGUAGE,
            ["go"],
            with_skeleton(&skeleton::GO)
        ),
    )
    .with_extensions(&["go"]),
    row(
        &["java"],
        grammar!(
            tree_sitter_java::LANGUAGE,
            ["java"],
            with_skeleton(&skeleton::JAVA)
        ),
    )
    .with_extensions(&["java"])
    .with_attributes("@")
    .with_alphabet(Alphabet::PLAIN.with_dollar()),
    row(
        &["javascript", "js"],
        grammar!(
            tree_sitter_javascript::LANGUAGE,
            ["ecmascript", "javascript", "jsx"],
            with_skeleton(&skeleton::ECMASCRIPT)
        ),
    )
    .with_extensions(&["js", "jsx", "mjs", "cjs"])
    .with_attributes("@")
    .with_interpreters(&["node"])
    .with_alphabet(Alphabet::PLAIN.with_dollar()),
    row(
        &["typescript", "ts"],
        grammar!(
            tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            ["ecmascript", "typescript"],
            with_skeleton(&skeleton::ECMASCRIPT)
        ),
    )
    .with_extensions(&["ts", "mts", "cts"])
    .with_attributes("@")
    .with_alphabet(Alphabet::PLAIN.with_dollar()),
    row(
        &["typescript", "ts", "tsx"],
        grammar!(
            tree_sitter_typescript::LANGUAGE_TSX,
            ["ecmascript", "typescript", "jsx"],
            with_skeleton(&skeleton::ECMASCRIPT)
        ),
    )
    .with_extensions(&["tsx"])
    .with_attributes("@")
    .with_alphabet(Alphabet::PLAIN.with_dollar()),
    row(
        &["devicetree", "dts"],
        Reader::Small(&small::devicetree::DEVICETREE),
    )
    .with_extensions(&["dts", "dtsi", "dtso"]),
    #[cfg(feature = "more-languages")]
    row(
        &["protobuf", "proto"],
        grammar!(tree_sitter_proto::LANGUAGE, ["protobuf"]),
    )
    .with_extensions(&["proto"]),
    #[cfg(feature = "more-languages")]
    row(
        &["csharp", "cs", "c#"],
        grammar!(tree_sitter_c_sharp::LANGUAGE, ["csharp"]),
    )
    .with_extensions(&["cs"])
    .with_attributes("["),
    #[cfg(feature = "more-languages")]
    row(
        &["kotlin", "kt"],
        grammar!(tree_sitter_kotlin_ng::LANGUAGE, ["kotlin"]),
    )
    .with_extensions(&["kt", "kts"])
    .with_attributes("@"),
    #[cfg(feature = "more-languages")]
    row(
        &["ruby", "rb"],
        grammar!(tree_sitter_ruby::LANGUAGE, ["ruby"]),
    )
    .with_extensions(&["rb", "rake", "gemspec"])
    .with_file_names(&["Rakefile", "Gemfile"])
    .with_interpreters(&["ruby"]),
    #[cfg(feature = "more-languages")]
    row(&["php"], grammar!(tree_sitter_php::LANGUAGE_PHP, ["php"]))
        .with_extensions(&["php"])
        .with_attributes("#[")
        .with_interpreters(&["php"]),
    #[cfg(feature = "more-languages")]
    row(&["lua"], grammar!(tree_sitter_lua::LANGUAGE, ["lua"]))
        .with_extensions(&["lua"])
        .with_interpreters(&["lua*"]),
];
