//! Styles by name, from `assets/themes/` and the user's settings.

use std::collections::BTreeMap;

use ratatui::style::{Color, Modifier, Style};

use crate::user::Settings;

const THEMES: [(&str, &str); 4] = [
    (
        "terminal",
        include_str!("../../assets/themes/terminal.toml"),
    ),
    ("dark", include_str!("../../assets/themes/dark.toml")),
    ("light", include_str!("../../assets/themes/light.toml")),
    ("plain", include_str!("../../assets/themes/plain.toml")),
];

pub struct Theme(BTreeMap<String, Style>);

/// Reads `bold red on #202020`.
fn style(text: &str) -> Result<Style, String> {
    let (mut style, mut is_background) = (Style::new(), false);
    for word in text.split_whitespace() {
        style = match (word, word.parse::<Color>()) {
            ("on", _) => style,
            ("bold", _) => style.add_modifier(Modifier::BOLD),
            ("dim", _) => style.add_modifier(Modifier::DIM),
            ("italic", _) => style.add_modifier(Modifier::ITALIC),
            ("underline", _) => style.add_modifier(Modifier::UNDERLINED),
            ("reverse", _) => style.add_modifier(Modifier::REVERSED),
            (_, Ok(colour)) if is_background => style.bg(colour),
            (_, Ok(colour)) => style.fg(colour),
            _ => {
                return Err(format!(
                    "`{word}` is no colour, nor bold, dim, italic, underline or reverse"
                ));
            }
        };
        is_background = word == "on";
    }
    Ok(style)
}

impl Theme {
    /// The theme that the settings choose. What is wrong in them is added to `mistakes`, and left out.
    pub fn new(settings: &Settings, mistakes: &mut Vec<String>) -> Theme {
        let has_no_colour = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let named = |name: &str| {
            THEMES
                .iter()
                .find(|(known, _)| *known == name)
                .map(|&(_, text)| text)
        };
        let chosen = settings.theme.as_ref().and_then(|name| {
            let mistake = || {
                settings.mistake(
                    name.span().start,
                    &format!(
                        "there is no theme `{}`; use {}",
                        name.get_ref(),
                        THEMES.map(|(name, _)| name).join(", ")
                    ),
                )
            };
            named(name.get_ref())
                .ok_or_else(|| mistakes.push(mistake()))
                .ok()
        });
        let layers = [
            named("terminal"),
            if has_no_colour {
                named("plain")
            } else {
                chosen
            },
        ];
        let entries = layers
            .into_iter()
            .flatten()
            .flat_map(|text| toml::from_str::<BTreeMap<String, String>>(text).unwrap_or_default());
        let mut styles: BTreeMap<String, Style> = entries
            .map(|(name, text)| (name, style(&text).unwrap_or_default()))
            .collect();
        for (name, text) in &settings.styles {
            match (styles.get_mut(name.get_ref()), style(text.get_ref())) {
                (Some(known), Ok(own)) => {
                    *known = if has_no_colour {
                        Style {
                            fg: None,
                            bg: None,
                            ..own
                        }
                    } else {
                        own
                    }
                }
                (None, _) => mistakes.push(settings.mistake(
                    name.span().start,
                    &format!("there is no style `{}`", name.get_ref()),
                )),
                (_, Err(why)) => mistakes.push(settings.mistake(text.span().start, &why)),
            }
        }
        Theme(styles)
    }

    pub fn get(&self, name: &str) -> Style {
        self.0.get(name).copied().unwrap_or_default()
    }
}
