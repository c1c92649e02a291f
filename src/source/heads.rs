//! A declaration as an outline shows it: on one line, with how deep it stands and who may use it.

use super::Source;
use crate::lang::regions::within;
use crate::lang::words::{ascii_words, condensed};
use crate::lang::{Declaration, Kind, Span, Traits};

/// The most bytes that are read on each side of a name.
const LONGEST_HEAD: u32 = 400;

/// The words that open a section of a class, and what each makes of its members. Qt's signals are
/// public.
const SECTIONS: [(&str, Access); 5] = [
    ("public", Access::Public),
    ("protected", Access::Protected),
    ("private", Access::Private),
    ("signals", Access::Public),
    ("Q_SIGNALS", Access::Public),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Public,
    Protected,
    Private,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    /// All that stands before its body, without comments.
    pub signature: String,
    /// Where that has its name.
    pub name: Span,
    /// How many listed declarations it is inside.
    pub depth: usize,
    pub access: Option<Access>,
    /// The type that it is for, where no row above it says so: the `Store` of `impl Store`.
    pub owner: Option<String>,
}

/// A `public:` or its like.
pub struct Section {
    class: u32,
    start: u32,
    access: Access,
}

impl Access {
    pub fn name(self) -> &'static str {
        match self {
            Access::Public => "public",
            Access::Protected => "protected",
            Access::Private => "private",
        }
    }
}

impl Source {
    /// The head of what is declared at a span. A name that a macro makes has its line for one.
    pub fn head_at(&self, at: Span) -> Head {
        let found = self
            .declared_at(at.start)
            .map(|index| self.declaration(index));
        let whole = found.map_or(self.line_around(at.start), |found| self.head_span(found));
        let before = Span {
            start: whole.start.max(at.start.saturating_sub(LONGEST_HEAD)),
            end: at.start,
        };
        let after = Span {
            start: at.end,
            end: whole.end.min(at.end + LONGEST_HEAD),
        };

        // A sign stands in for the name, so that the blanks on each side of it are kept.
        let mut signature = self.without_comments(before, b"", b"@");
        signature.pop();
        let start = signature.len();
        signature += &self.without_comments(at, b"", b"");
        let name = Span::new(start, signature.len());
        signature += self.without_comments(after, b"@", b"")[1..]
            .trim_end_matches([' ', ';', ',', '=', ':', '{']);

        let outer = found
            .and_then(|found| found.parent)
            .map(|parent| self.declaration(parent));
        Head {
            access: self.access_at(at.start, &signature[..start]),
            signature,
            name,
            depth: self.depth_at(at.start),
            owner: outer
                .filter(|outer| outer.kind == Kind::Extension)
                .map(|outer| self.name_of(outer).to_owned()),
        }
    }

    fn head_span(&self, found: &Declaration) -> Span {
        let line = self.line_around(found.at.start);
        let is_long = |span: Span| !span.is_empty() && span.end > line.end;

        // A constructor's initialisers are no part of its signature.
        let between = Span {
            start: found.parameters.end,
            end: found.body.start,
        };
        let is_function = found.kind == Kind::Function && !found.parameters.is_empty();
        let initialisers = between.of(&self.text).trim_ascii_start().starts_with(b":");

        let end = match found.kind {
            Kind::Macro if is_long(found.body) => found.body.start,
            Kind::Macro => found.extent.end,
            _ if is_function && initialisers && self.language.is_c_family() => between.start,
            _ if found.body.start >= found.at.end => found.body.start,
            _ if found.kind.is_object() && is_long(found.value) => found.value.start,
            // A grammar may tell only the extent, whose first brace or line then ends the head.
            _ if !self.language.is_c_family() => self.end_of_head(found),
            _ => found.extent.end,
        };

        // `typedef struct { … } Name` has a body before its name, and a `template` line says little.
        let start = if found.extent.start < line.start && !found.kind.is_callable() {
            line.start
        } else {
            found
                .extent
                .start
                .max(found.template.end + u32::from(!found.template.is_empty()))
        };
        Span {
            start: start.min(found.at.start),
            end: end.max(found.at.end),
        }
    }

    /// The first `{` or line end that is outside parentheses.
    fn end_of_head(&self, found: &Declaration) -> u32 {
        let mut depth = 0;
        let ends = |&at: &u32| {
            let byte = self.text[at as usize];
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth <= 0 && matches!(byte, b'{' | b'\n')
        };
        let end = found.extent.end.min(found.at.end + LONGEST_HEAD);
        (found.at.end..end).find(ends).unwrap_or(end)
    }

    fn without_comments(&self, span: Span, lead: &[u8], trail: &[u8]) -> String {
        let mut text = span.of(&self.text).to_vec();
        for comment in within(self.regions(), span)
            .iter()
            .filter(|region| region.is_comment)
        {
            let inside = comment.span.start.max(span.start) - span.start
                ..comment.span.end.min(span.end) - span.start;
            if let Some(part) = text.get_mut(inside.start as usize..inside.end as usize) {
                part.fill(b' ');
            }
        }
        condensed(&[lead, &text, trail].concat())
            .replace("( ", "(")
            .replace(", )", ")")
            .replace(" )", ")")
    }

    fn depth_at(&self, offset: u32) -> usize {
        let holds_rows = |found: &Declaration| {
            let is_holder = found.is_scope() || found.kind.is_class();
            let is_group = matches!(found.kind, Kind::Enum | Kind::Namespace | Kind::Module);
            (is_holder || is_group) && found.is_listed() && found.at.end <= offset
        };
        self.around(offset)
            .filter(|(_, found)| holds_rows(found))
            .count()
    }

    /// `modifiers` are the words before the name, which say it in Java and TypeScript.
    fn access_at(&self, offset: u32, modifiers: &str) -> Option<Access> {
        if !self.language.is_c_family() {
            let is_written =
                |word: &str| ascii_words(modifiers.as_bytes()).any(|own| own == word.as_bytes());
            return SECTIONS[..3]
                .iter()
                .find(|(word, _)| is_written(word))
                .map(|&(_, access)| access);
        }

        let is_holder =
            |found: &Declaration| found.body.contains(offset) && !found.is(Traits::TRANSPARENT);
        let (index, class) = self.around(offset).find(|(_, found)| is_holder(found))?;
        let own = self.declared_at(offset).map(|own| self.declaration(own));
        let is_member = own.is_none_or(|own| own.kind != Kind::Macro && !own.is(Traits::FRIEND));
        if !class.kind.is_class() || !is_member || !self.is_cpp() {
            return None;
        }

        let sections = self.sections();
        let before = &sections[..sections
            .partition_point(|section| (section.class, section.start) < (index, offset))];
        let usual = if class.kind == Kind::Class {
            Access::Private
        } else {
            Access::Public
        };
        Some(
            before
                .last()
                .filter(|section| section.class == index)
                .map_or(usual, |section| section.access),
        )
    }

    /// By class, and then in order.
    fn sections(&self) -> &[Section] {
        self.sections.get_or_init(|| {
            let mut sections = Vec::new();
            for (word, access) in SECTIONS {
                for at in self
                    .occurrences(word)
                    .into_iter()
                    .filter(|&at| self.opens_section(at))
                {
                    let mut around = self.around(at.start);
                    if let Some((class, _)) = around
                        .find(|(_, found)| found.kind.is_class() && found.body.contains(at.start))
                    {
                        sections.push(Section {
                            class,
                            start: at.start,
                            access,
                        });
                    }
                }
            }
            sections.sort_by_key(|section| (section.class, section.start));
            sections
        })
    }

    /// `public:` and `public slots:`, but not the `public` of a base.
    fn opens_section(&self, word: Span) -> bool {
        let mut rest = self.text[word.end as usize..].trim_ascii_start();
        for slots in [&b"slots"[..], b"Q_SLOTS"] {
            rest = rest.strip_prefix(slots).unwrap_or(rest).trim_ascii_start();
        }
        rest.starts_with(b":") && !rest.starts_with(b"::")
    }
}
