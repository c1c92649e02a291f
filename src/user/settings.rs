//! The user's `config.toml`.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;

use serde::Deserialize;

/// A value with its place in the file, so that whoever finds it wrong can say where it is.
pub type Located<T> = toml::Spanned<T>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// Side by side where there is room.
    #[default]
    Auto,
    Wide,
    Stacked,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// A command, with `{file}`, `{line}` and `{column}` where they are not added the usual way.
    pub editor: Option<String>,
    pub theme: Option<Located<String>>,
    /// Styles that replace the theme's.
    pub styles: BTreeMap<Located<String>, Located<String>>,
    pub layout: Layout,
    pub mouse: bool,
    pub tab_width: u8,
    pub prefer: Option<String>,
    /// For a command's name, the keys that replace its usual ones.
    pub keys: BTreeMap<Located<String>, Located<Keys>>,
    #[serde(skip)]
    path: PathBuf,
    #[serde(skip)]
    text: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a key, or a list of keys")]
pub enum Keys {
    One(String),
    Several(Vec<String>),
}

impl Keys {
    pub fn all(&self) -> &[String] {
        match self {
            Keys::One(key) => std::slice::from_ref(key),
            Keys::Several(keys) => keys,
        }
    }
}

impl Default for Settings {
    fn default() -> Settings {
        let (editor, theme, styles, layout, mouse, prefer, keys, path, text) = Default::default();
        Settings {
            editor,
            theme,
            styles,
            layout,
            mouse,
            tab_width: 8,
            prefer,
            keys,
            path,
            text,
        }
    }
}

impl Settings {
    /// The settings, or the defaults and what is wrong with the file.
    pub fn load() -> (Settings, Option<String>) {
        let mut defaults = Settings {
            path: super::settings_file(),
            ..Settings::default()
        };
        let read = |file: std::fs::File| {
            encoding_rs_io::DecodeReaderBytesBuilder::new()
                .strip_bom(true)
                .build(file)
                .read_to_string(&mut defaults.text)
        };
        let mistake = match std::fs::File::open(&defaults.path).and_then(read) {
            Err(error)
                if matches!(
                    error.kind(),
                    std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory
                ) =>
            {
                None
            }
            Err(error) => Some(format!("cannot read {}: {error}", defaults.path.display())),
            Ok(_) => match toml::from_str::<Settings>(&defaults.text) {
                Ok(settings) => {
                    return (
                        Settings {
                            path: defaults.path,
                            text: defaults.text,
                            ..settings
                        },
                        None,
                    );
                }
                Err(error) => Some(
                    defaults.mistake(error.span().map_or(0, |span| span.start), error.message()),
                ),
            },
        };
        (defaults, mistake)
    }

    /// Says what is wrong at an offset in the file.
    pub fn mistake(&self, offset: usize, message: &str) -> String {
        let line = 1 + self
            .text
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count();
        format!(
            "{}:{line}: {message}",
            self.path.file_name().unwrap_or_default().display()
        )
    }
}
