//! A graph in the languages of Graphviz and Mermaid. No name can be more than a label in either.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::visible;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Dot,
    Mermaid,
}

/// Boxes and arrows, which go by the boxes' indices.
#[derive(Default)]
pub struct Drawing {
    pub boxes: Vec<Shape>,
    pub arrows: BTreeMap<(usize, usize), Arrow>,
}

pub struct Shape {
    pub label: String,
    /// It is what was asked about.
    pub is_bold: bool,
}

#[derive(Default)]
pub struct Arrow {
    /// One that is not is dashed.
    pub is_certain: bool,
    pub count: Option<usize>,
}

impl Drawing {
    pub fn in_notation(&self, notation: Notation) -> String {
        match notation {
            Notation::Dot => self.as_dot(),
            Notation::Mermaid => self.as_mermaid(),
        }
    }

    fn as_dot(&self) -> String {
        let mut text = "digraph {\n  rankdir=LR;\n  node [shape=box];\n".to_owned();
        for (index, shape) in self.boxes.iter().enumerate() {
            let style = if shape.is_bold { ", style=bold" } else { "" };
            let _ = writeln!(
                text,
                "  n{index} [label=\"{}\"{style}];",
                dot_label(&shape.label)
            );
        }

        for ((from, to), arrow) in &self.arrows {
            let dashes = (!arrow.is_certain).then(|| "style=dashed".to_owned());
            let attributes: Vec<String> = dashes
                .into_iter()
                .chain(arrow.count.map(|count| format!("label={count}")))
                .collect();
            let attributes = if attributes.is_empty() {
                String::new()
            } else {
                format!(" [{}]", attributes.join(", "))
            };
            let _ = writeln!(text, "  n{from} -> n{to}{attributes};");
        }
        text + "}\n"
    }

    fn as_mermaid(&self) -> String {
        let mut text = "flowchart LR\n".to_owned();
        for (index, shape) in self.boxes.iter().enumerate() {
            let _ = writeln!(text, "  n{index}[\"{}\"]", mermaid_label(&shape.label));
            if shape.is_bold {
                let _ = writeln!(text, "  style n{index} stroke-width:3px");
            }
        }

        for ((from, to), arrow) in &self.arrows {
            let line = if arrow.is_certain { "-->" } else { "-.->" };
            let count = arrow
                .count
                .map(|count| format!("|{count}|"))
                .unwrap_or_default();
            let _ = writeln!(text, "  n{from} {line}{count} n{to}");
        }
        text
    }
}

/// Graphviz reads `\N` and `&lt;` in a label as well as the quote that ends it.
fn dot_label(name: &str) -> String {
    visible(name.as_bytes())
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
}

/// Mermaid reads HTML, Markdown and its own icons in a label, so each sign goes by its number. Only
/// those inside a word, as in `a_b::c.h`, are sure to be text.
fn mermaid_label(name: &str) -> String {
    let letters: Vec<char> = visible(name.as_bytes()).chars().collect();
    let is = |index: usize, test: fn(char) -> bool| letters.get(index).copied().is_some_and(test);

    let mut label = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let beside =
            |test: fn(char) -> bool| [is(index.wrapping_sub(1), test), is(index + 1, test)];
        let is_plain = match letter {
            ' ' | '/' => true,
            '_' | '.' | '-' => beside(char::is_alphanumeric) == [true, true],
            ':' => beside(|other| other == ':').contains(&true),
            _ => letter.is_alphanumeric(),
        };

        if is_plain {
            label.push(letter);
        } else {
            let _ = write!(label, "#{};", u32::from(letter));
        }
    }
    if label.is_empty() {
        " ".to_owned()
    } else {
        label
    }
}
