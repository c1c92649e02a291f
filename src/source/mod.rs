//! A file as it is now: its text, and all that is worked out from it, each part when it is first
//! needed.
//!
//! Nothing here knows of the index.

mod arguments;
mod blocks;
mod by_name;
mod cache;
mod heads;
mod lines;
mod locals;
mod lone_macros;
mod meaning;
mod occurrences;
mod partners;
mod passage;
mod roles;
mod structure;
mod syntax;
mod when_busy;

use std::sync::{Arc, Mutex, OnceLock};

pub use blocks::{Block, Blocks, Sort};
use bstr::BString;
pub use by_name::NameHash;
pub use cache::{Sources, lock};
use hashbrown::HashMap;
pub use heads::{Access, Head};
pub use lines::is_same_line;
pub use meaning::Meaning;
pub use passage::Passage;
pub use when_busy::WhenBusy;

use crate::checkout::{Checkout, Skip, Stamp, file_name};
use crate::files::{self, FileId, Root, Version};
use crate::lang::{
    Colour, Conventions, Declaration, Depth, Language, Outline, Reading, Region, Span, regions,
};

pub struct Source {
    pub file: FileId,
    pub path: BString,
    pub text: Vec<u8>,
    pub language: &'static Language,
    pub stamp: Stamp,
    conventions: Arc<Conventions>,
    /// The comments and literals, in a language that can find them without a whole reading.
    regions: OnceLock<Option<Vec<Region>>>,
    reading: OnceLock<Reading>,
    lines: lines::Lines,
    structure: structure::Structure,
    parses: syntax::Parses,
    blocks: OnceLock<Arc<Blocks>>,
    sections: OnceLock<Vec<heads::Section>>,
    outer_lone_macros: OnceLock<Vec<Span>>,
    /// The identifiers of the code.
    by_spelling: WhenBusy<by_name::ByName<Span>>,
    passages: Mutex<HashMap<Span, Arc<Passage>>>,
}

impl Source {
    /// Reads a file. `version` must have been taken before this call, or be unknown.
    pub fn load(checkout: &Checkout, file: FileId, version: Version) -> Result<Source, Skip> {
        let text = files::text(checkout, file, version.size)?;
        Ok(Source::new(
            file,
            text,
            version.stamp,
            checkout.conventions.clone(),
        ))
    }

    /// A version of a file that the disk need not have.
    pub fn of_text(path: &[u8], text: Vec<u8>, conventions: Arc<Conventions>) -> Source {
        Source::new(
            FileId::in_checkout(path),
            text,
            Stamp::UNSETTLED,
            conventions,
        )
    }

    /// A text with no name and no language.
    pub fn plain(text: Vec<u8>, conventions: Arc<Conventions>) -> Source {
        Source {
            language: Language::of(b"", b""),
            ..Source::in_memory(b"", text, conventions)
        }
    }

    /// A text that no file holds. `name` gives it its language.
    pub fn in_memory(name: &[u8], text: Vec<u8>, conventions: Arc<Conventions>) -> Source {
        Source::new(
            FileId::new(Root::Memory, name),
            text,
            Stamp::UNSETTLED,
            conventions,
        )
    }

    fn new(file: FileId, text: Vec<u8>, stamp: Stamp, conventions: Arc<Conventions>) -> Source {
        let path = file.path();
        let language = Language::of(file_name(path), &text);
        Source {
            file,
            path: path.into(),
            text,
            language,
            stamp,
            conventions,
            regions: OnceLock::new(),
            reading: OnceLock::new(),
            lines: lines::Lines::default(),
            structure: structure::Structure::default(),
            parses: syntax::Parses::default(),
            blocks: OnceLock::new(),
            sections: OnceLock::new(),
            outer_lone_macros: OnceLock::new(),
            by_spelling: WhenBusy::default(),
            passages: Mutex::default(),
        }
    }

    fn reading(&self) -> &Reading {
        self.reading.get_or_init(|| {
            self.language
                .read(&self.text, &self.conventions, Depth::Locals)
        })
    }

    pub fn outline(&self) -> &Outline {
        &self.reading().outline
    }

    /// The comments and literals. Where it can be helped, they do not cost a reading.
    pub fn regions(&self) -> &[Region] {
        if let Some(reading) = self.reading.get() {
            return &reading.regions;
        }
        let find_quickly = || self.language.quick_regions(&self.text);
        match self.regions.get_or_init(find_quickly) {
            Some(regions) => regions,
            None => &self.reading().regions,
        }
    }

    /// Whether an offset lies outside comments and strings.
    pub fn is_code(&self, offset: u32) -> bool {
        regions::region_at(self.regions(), offset).is_none()
    }

    /// Whether a macro can define this name here without the name being written.
    pub fn may_be_made_by_macro(&self, name: &str) -> bool {
        let mut macros = self.conventions.macros.values();
        self.language.is_c_family() && macros.any(|made| has_affixes_of(name, &made.name))
    }

    pub fn is_cpp(&self) -> bool {
        self.language.is_cpp(self.outline())
    }

    pub fn declaration(&self, index: u32) -> &Declaration {
        &self.outline().declarations[index as usize]
    }

    pub fn name_of(&self, declaration: &Declaration) -> &str {
        self.outline().text(declaration.name)
    }

    pub fn all(&self) -> Span {
        Span::new(0, self.text.len())
    }

    pub fn string(&self, span: Span) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(span.of(&self.text))
    }

    pub fn colours(&self, span: Span) -> Vec<(Span, Colour)> {
        self.language.colours(&self.text, self.reading(), span)
    }

    pub fn identifier_at(&self, offset: u32) -> Option<Span> {
        self.language
            .alphabet
            .identifier_at(&self.text, offset as usize)
    }

    /// Whether a text would be one identifier here, and no word that is known to be the language's.
    pub fn is_free_identifier(&self, text: &str) -> bool {
        let whole = Span::new(0, text.len());
        let mut words = self.language.alphabet.identifiers(text.as_bytes(), whole);
        let mut keywords = self.language.habits().keywords.split_whitespace();

        words.next() == Some(whole)
            && !self.language.is_reserved(text.as_bytes(), self.outline())
            && !keywords.any(|keyword| keyword == text)
    }

    pub fn identifiers(&self, span: Span) -> impl Iterator<Item = Span> + '_ {
        self.language.alphabet.identifiers(&self.text, span)
    }
}

/// Whether a name starts and ends as a template such as `sys_$1` does. A bare `$1` adds nothing to
/// what is written, and does not count.
fn has_affixes_of(name: &str, template: &str) -> bool {
    let Some((prefix, rest)) = template.split_once('$') else {
        return false;
    };
    let Some(suffix) = rest.get(1..) else {
        return false;
    };

    let has_affix = !prefix.is_empty() || !suffix.is_empty();
    has_affix && name.starts_with(prefix) && name.ends_with(suffix)
}
