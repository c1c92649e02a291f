//! The lines by which a file declares a C++20 module, or imports one.

use std::ops::Range;

use super::{Scanner, Scope};
use crate::lang::cpp::tokens::{STRING, WORD};
use crate::lang::{Include, IncludeForm, Kind, Span};

/// An `import` or a `module` line has fewer tokens than this.
const LONGEST_MODULE_LINE: usize = 24;

impl Scanner<'_> {
    /// `module a.b:c;` and `import <vector>;`, but not `module *load(void);`.
    pub(super) fn is_module_line(&self, keyword: usize) -> bool {
        let tokens = self.tokens;
        let end = self.statement_end(keyword);
        let fits = |index: usize| {
            tokens.is_name(index)
                || matches!(
                    tokens.tag(index),
                    b'.' | b':' | b';' | b'<' | b'>' | b'/' | STRING
                )
        };
        end - keyword < LONGEST_MODULE_LINE && (keyword + 1..end).all(fits)
    }

    pub(super) fn module_line(&mut self, keyword: usize, scope: Scope) -> usize {
        let tokens = self.tokens;
        let end = self.statement_end(keyword);
        let name = keyword + 1..end - 1;

        // `module;` and `module :private;` only divide a file.
        let is_import = tokens.is(keyword, "import");
        if name.is_empty() || !is_import && tokens.tag(name.start) != WORD || scope.is_class() {
            return end;
        }

        let is_partition = tokens.find(name.clone(), b":").is_some();
        if !is_import {
            let whole =
                self.module_name(name.start..tokens.find(name.clone(), b":").unwrap_or(name.end));
            self.outline.module = self.outline.spell(&whole);
        }

        if !is_import && (is_partition || tokens.follows(keyword, "export")) {
            let spelled = self.outline.spell(&self.module_name(name.clone()));
            let mut found = scope.declaration(spelled, Kind::Module, tokens.span(name));
            found.extent = tokens.span(keyword..end);
            self.outline.push(found);
        } else {
            // `module shapes;` implements that module, and so sees its interface.
            let is_private = is_import && !tokens.follows(keyword, "export");
            self.add_import(
                name,
                if is_private {
                    IncludeForm::PrivateModule
                } else {
                    IncludeForm::Module
                },
            );
        }
        end
    }

    fn add_import(&mut self, name: Range<usize>, form: IncludeForm) {
        let written = self.tokens.span(name.clone());
        let include = match written.of(self.tokens.text) {
            [first @ (b'<' | b'"'), _, .., _] => {
                let inside = Span {
                    start: written.start + 1,
                    end: written.end - 1,
                };
                Include::new(inside, IncludeForm::opening_with(Some(*first)))
            }
            _ => Include {
                module: self.outline.spell(&self.module_name(name)),
                ..Include::new(written, form)
            },
        };

        let includes = &mut self.outline.includes;
        let position = includes.partition_point(|earlier| earlier.at.start < written.start);
        includes.insert(position, include);
    }

    /// `shapes:round` for `:round`, in a file of the module `shapes`.
    fn module_name(&self, name: Range<usize>) -> Vec<u8> {
        let tokens = self.tokens;
        let mut spelled = Vec::new();

        if tokens.tag(name.start) == b':' {
            spelled.extend(self.outline.text(self.outline.module).bytes());
        }
        spelled.extend(name.flat_map(|index| tokens.word(index)));
        spelled
    }
}
