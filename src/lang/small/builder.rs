//! Builds an outline in which at most one scope is open at a time. It reads no text but the names
//! that it is given.

use super::File;
use crate::lang::{Declaration, Include, Kind, Outline, Span, Traits};

pub struct Builder<'a> {
    text: &'a [u8],
    outline: Outline,
    /// The index of the scope that is open.
    open: Option<u32>,
}

impl<'a> Builder<'a> {
    pub fn new(file: &File<'a>) -> Builder<'a> {
        Builder {
            text: file.text,
            outline: Outline::default(),
            open: None,
        }
    }

    pub fn finish(self) -> Outline {
        self.outline
    }

    pub fn is_in_scope(&self) -> bool {
        self.open.is_some()
    }

    pub fn kind_of_scope(&self) -> Option<Kind> {
        Some(self.outline.declarations[self.open? as usize].kind)
    }

    /// Adds a name that one line declares. Only locals belong to the open scope.
    pub fn add(&mut self, name: Span, kind: Kind, line: Span) -> &mut Declaration {
        let is_local = matches!(kind, Kind::Local | Kind::Argument | Kind::Label);
        let parent = if is_local { self.open } else { None };

        let index = self.outline.declare(self.text, name, kind, parent);
        let added = &mut self.outline.declarations[index as usize];
        added.extent = line;
        added
    }

    pub fn add_include(&mut self, include: Include) {
        self.outline.includes.push(include);
    }

    /// Ends the open scope and starts another, which runs to the end of the text unless it is
    /// closed.
    pub fn open(&mut self, name: Span, kind: Kind, line: Span) {
        self.close(line.start.saturating_sub(1) as usize);

        let index = self.outline.declarations.len() as u32;
        let extent = Span::new(line.start as usize, self.text.len());
        let added = self.add(name, kind, extent);
        added.traits = Traits::SCOPE;
        added.body = extent;
        self.open = Some(index);
    }

    /// Ends the open scope, if there is one.
    pub fn close(&mut self, end: usize) {
        let Some(open) = self.open.take() else {
            return;
        };

        // In Make's `a b: c`, the scope of `a` is ended by its own line, and still holds its name.
        let scope = &mut self.outline.declarations[open as usize];
        scope.extent.end = (end as u32).max(scope.at.end);
        scope.body = scope.extent;
    }
}
