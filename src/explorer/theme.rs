//! Styles by name, from `assets/themes/` and the user's settings. It does not know what has which
//! style.

use std::collections::BTreeMap;

use ratatui::style::{Color, Modifier, Style};

use crate::user::Settings;

/// It has every style, and lies under whichever theme is chosen.
const TERMINAL: &str = include_str!("../../assets/themes/terminal.toml");
/// It has no colours.
const PLAIN: &str = include_str!("../../assets/themes/plain.toml");

const THEMES: [(&str, &str); 4] = [
    ("terminal", TERMINAL),
    ("dark", include_str!("../../assets/themes/dark.toml")),
    ("light", include_str!("../../assets/themes/light.toml")),
    ("plain", PLAIN),
];

pub struct Theme {
    styles: BTreeMap<String, Style>,
}

impl Theme {
    /// The theme that the settings choose. What is wrong in them is added to `mistakes`, and left
    /// out.
    pub fn new(settings: &Settings, mistakes: &mut Vec<String>) -> Theme {
        let mut theme = Theme {
            styles: BTreeMap::new(),
        };
        theme.add_file(TERMINAL);

        // `NO_COLOR` speaks to all programs, and a theme to this one.
        let chosen = chosen_file(settings, mistakes);
        let is_colourless = chosen.is_none() && is_colour_unwanted();
        if let Some(file) = chosen.or(is_colourless.then_some(PLAIN)) {
            theme.add_file(file);
        }

        theme.add_own_styles(settings, mistakes);
        if is_colourless {
            theme.styles.values_mut().for_each(remove_colour);
        }
        theme
    }

    /// An unknown name, such as the empty one, is the plain style.
    pub fn get(&self, name: &str) -> Style {
        self.styles.get(name).copied().unwrap_or_default()
    }

    fn add_file(&mut self, file: &str) {
        let written: BTreeMap<String, String> = toml::from_str(file).unwrap_or_default();
        for (name, text) in written {
            let style = parse_style(&text).unwrap_or_default();
            self.styles.insert(name, style);
        }
    }

    fn add_own_styles(&mut self, settings: &Settings, mistakes: &mut Vec<String>) {
        for (name, text) in &settings.styles {
            let Some(style) = self.styles.get_mut(name.get_ref()) else {
                let why = format!("there is no style `{}`", name.get_ref());
                mistakes.push(settings.mistake(name.span().start, &why));
                continue;
            };

            match parse_style(text.get_ref()) {
                Ok(own) => *style = own,
                Err(why) => mistakes.push(settings.mistake(text.span().start, &why)),
            }
        }
    }
}

/// The text of the theme that the settings name.
fn chosen_file(settings: &Settings, mistakes: &mut Vec<String>) -> Option<&'static str> {
    let name = settings.theme.as_ref()?;
    if let Some((_, file)) = THEMES.iter().find(|(known, _)| known == name.get_ref()) {
        return Some(file);
    }

    let known = THEMES.map(|(name, _)| name).join(", ");
    let why = format!("there is no theme `{}`; use {known}", name.get_ref());
    mistakes.push(settings.mistake(name.span().start, &why));
    None
}

fn is_colour_unwanted() -> bool {
    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
}

fn remove_colour(style: &mut Style) {
    style.fg = None;
    style.bg = None;
}

/// Reads `bold red on #202020`. The error is for the user.
fn parse_style(text: &str) -> Result<Style, String> {
    let mut style = Style::new();
    let mut previous = "";
    for word in text.split_whitespace() {
        style = match (word, word.parse::<Color>()) {
            ("on", _) => style,
            ("bold", _) => style.add_modifier(Modifier::BOLD),
            ("dim", _) => style.add_modifier(Modifier::DIM),
            ("italic", _) => style.add_modifier(Modifier::ITALIC),
            ("underline", _) => style.add_modifier(Modifier::UNDERLINED),
            ("reverse", _) => style.add_modifier(Modifier::REVERSED),
            (_, Ok(colour)) if previous == "on" => style.bg(colour),
            (_, Ok(colour)) => style.fg(colour),
            (_, Err(_)) => {
                return Err(format!(
                    "`{word}` is no colour, nor bold, dim, italic, underline or reverse"
                ));
            }
        };
        previous = word;
    }
    Ok(style)
}
