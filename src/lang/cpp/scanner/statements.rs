//! Walks a file, a namespace or a class, and decides from the first words of each statement who
//! reads it.

use std::ops::Range;

use super::declarations::Head;
use super::{DEEPEST, Scanner, Scope};
use crate::lang::cpp::keywords::{Keyword, is_access, is_shouted};
use crate::lang::cpp::tokens::{NOTHING, SCOPE, STRING, WORD};
use crate::lang::{Kind, Limit, Span, Traits};

/// How many macros in a row may close a block, each on a line of its own.
const MOST_CLOSING_MACROS: usize = 8;

impl Scanner<'_> {
    pub(super) fn block(&mut self, range: Range<usize>, scope: Scope) {
        if scope.depth > DEEPEST {
            self.outline.limit = Some(Limit::Nesting);
            return;
        }

        // No reader below may look past the block, so it is given no tokens there.
        let all = self.tokens.list;
        self.tokens.list = &all[..range.end.min(all.len())];

        let mut at = range.start;
        while at < self.tokens.len() {
            at = self.statement(at, scope.deeper()).max(at + 1);
        }
        self.tokens.list = all;
    }

    /// Reads the inside of a brace, which may never be closed.
    pub(super) fn open_block(&mut self, open: usize, scope: Scope) -> usize {
        let close = self.tokens.partner(open).unwrap_or(self.tokens.len());
        self.block(open + 1..close, scope);
        close + 1
    }

    pub(super) fn statement(&mut self, start: usize, scope: Scope) -> usize {
        let tokens = self.tokens;
        match tokens.tag(start) {
            WORD | SCOPE | b'~' => self.worded_statement(start, scope),
            b'@' | b'-' | b'+' => self.objective_c(start, scope),
            // A block whose head could not be read may still hold types.
            b'{' if !self.is_item_of_list(start) => {
                self.local_types(tokens.inside(start), scope);
                tokens.skip(start)
            }
            _ => tokens.skip(start),
        }
    }

    /// `{ 1, "one" },` in a fragment of a table.
    fn is_item_of_list(&self, open: usize) -> bool {
        let tokens = self.tokens;
        tokens.before(open) == b',' || tokens.tag(tokens.skip(open)) == b','
    }

    fn worded_statement(&mut self, start: usize, scope: Scope) -> usize {
        let tokens = self.tokens;
        if scope.is_class()
            && let Some(after) = self.after_access_label(start)
        {
            return after;
        }

        // C may use any of C++'s keywords as a name, so each counts only before what it needs.
        let head = self.template_head(start);
        let at = head.first;
        let next = tokens.tag(at + 1);
        match tokens.word(at) {
            b"namespace" if matches!(next, WORD | b'{' | b'[') => self.namespace(at, scope),
            b"inline" if tokens.is(at + 1, "namespace") => self.namespace(at + 1, scope),
            b"extern" if next == STRING && tokens.tag(at + 2) == b'{' => {
                self.open_block(at + 2, scope)
            }
            b"export" if next == b'{' => self.open_block(at + 1, scope),
            b"export" if next == WORD => at + 1,
            b"module" | b"import" if self.is_module_line(at) => self.module_line(at, scope),
            b"using" if matches!(next, WORD | SCOPE) => self.using(&head, scope),
            b"concept" if next == WORD && tokens.tag(at + 2) == b'=' => self.concept(&head, scope),
            // An explicit instantiation declares nothing new.
            b"template" if next == WORD => self.statement_end(at),
            b"extern" if tokens.is(at + 1, "template") => self.statement_end(at),
            _ if tokens.keyword(at) == Some(Keyword::Statement) => self.after_stray_statement(at),
            _ if !head.is_template() && self.is_lone_macro(at) => at + 1,
            _ => self.declaration(head, scope),
        }
    }

    /// `public:`, and Qt's `signals:` and `public slots:`.
    pub(super) fn after_access_label(&self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        let is_keyword = is_access(tokens.word(at));
        let has_second_word = is_keyword && tokens.tag(at + 1) == WORD;
        let colon = at + 1 + usize::from(has_second_word);
        if tokens.tag(colon) != b':' {
            return None;
        }

        // `Flags : 3;` and `Flags : WIDTH;` are bit-fields with no name.
        let starts_member = matches!(tokens.tag(colon + 1), WORD | b'~');
        let is_bit_field = !starts_member || tokens.tag(colon + 2) == b';';
        (is_keyword || tokens.is_name(at) && !is_bit_field).then_some(colon + 1)
    }

    /// Reads each `template <…>` that starts a declaration, with its `requires` clause.
    fn template_head(&mut self, start: usize) -> Head {
        let tokens = self.tokens;
        let mut head = Head::at(start);

        while tokens.tag(head.first + 1) == b'<' && tokens.is(head.first, "template") {
            let open = head.first + 1;
            let after = tokens.after_angles(open).unwrap_or(open + 1);
            if head.template.is_empty() {
                head.template = Span::new(tokens.at(open).end as usize, 0);
            }
            head.template.end = tokens.at(after - 1).start;
            head.first = self.after_requires(after);
            self.outline.has_cpp_syntax = true;
        }

        // `template <>`
        if head.is_template() && tokens.tag(start + 2) == b'>' {
            head.traits |= Traits::SPECIALISATION;
        }
        head
    }

    /// Skips `requires A<T> && (b)`, if it is there.
    pub(super) fn after_requires(&self, keyword: usize) -> usize {
        let tokens = self.tokens;
        if !tokens.is(keyword, "requires") {
            return keyword;
        }

        let mut at = self.after_constraint(keyword + 1);
        while tokens.is_pair(at, b"&&") || tokens.is_pair(at, b"||") {
            at = self.after_constraint(at + 2);
        }
        at
    }

    /// Skips `!Small<T>`, `(N > 0)` or `requires (T t) { … }`.
    fn after_constraint(&self, start: usize) -> usize {
        let tokens = self.tokens;
        let at = start + usize::from(tokens.tag(start) == b'!');
        match tokens.tag(at) {
            WORD if tokens.is(at, "requires") => tokens.skip(tokens.after_call(at)),
            WORD | SCOPE => self.name_at(at).end,
            _ => tokens.skip(at),
        }
    }

    fn concept(&mut self, head: &Head, scope: Scope) -> usize {
        let end = self.statement_end(head.first);
        let mut found = self.named(head.first + 1, Kind::Concept, scope);
        found.extent = self.tokens.span(head.start..end);
        found.template = head.template;
        self.outline.push(found);
        end
    }

    /// Skips a statement outside any function, as in a generated fragment of one.
    fn after_stray_statement(&self, at: usize) -> usize {
        let tokens = self.tokens;
        let last = tokens.find(at..tokens.len(), b";{");
        last.map_or(tokens.len(), |index| tokens.skip(index))
    }

    /// The index after the next semicolon.
    pub(super) fn statement_end(&self, at: usize) -> usize {
        let tokens = self.tokens;
        let semicolon = tokens.find(at..tokens.len(), b";");
        semicolon.map_or(tokens.len(), |index| index + 1)
    }

    /// The index after the body that opens at `open`. One that is never closed ends before the next
    /// word at the margin that is no label.
    pub(super) fn body_end(&self, open: usize) -> usize {
        let tokens = self.tokens;
        if let Some(close) = tokens.partner(open) {
            return close + 1;
        }

        let starts_declaration = |&index: &usize| {
            tokens.list[index].is_at_margin(tokens.text)
                && tokens.tag(index) == WORD
                && tokens.tag(index + 1) != b':'
        };
        let mut rest = tokens.outer(open + 1..tokens.len());
        rest.find(starts_declaration).unwrap_or(tokens.len())
    }

    /// Whether a word stands for whole declarations, as `Q_OBJECT` and `BEGIN_NAMESPACE` do, and is
    /// not the type of what follows.
    fn is_lone_macro(&self, at: usize) -> bool {
        let tokens = self.tokens;
        let next = at + 1;
        if !matches!(tokens.tag(next), WORD | b'~' | b'@') || !is_shouted(tokens.word(at)) {
            return false;
        }

        let line_ends = tokens.lines_before(next);
        let precedes_blank_line = line_ends > 1;
        if precedes_blank_line && tokens.tag(next + 1) != b'(' {
            return true;
        }
        line_ends > 0
            && (self.starts_declaration(next)
                || self.is_macro_before_word(next)
                || self.are_closing_macros(next))
    }

    /// Whether a token is a keyword such as `int`, `static` or `class`.
    pub(super) fn starts_declaration(&self, at: usize) -> bool {
        let tokens = self.tokens;
        matches!(
            tokens.keyword(at),
            Some(Keyword::Builtin | Keyword::Specifier | Keyword::Tag)
        ) || tokens.is(at, "class")
    }

    /// `EXPORTED(int) total`
    fn is_macro_before_word(&self, at: usize) -> bool {
        let tokens = self.tokens;
        is_shouted(tokens.word(at))
            && tokens.tag(at + 1) == b'('
            && tokens.tag(tokens.skip(at + 1)) == WORD
    }

    /// Whether only macros like `END_NAMESPACE`, one a line, are left of the block.
    fn are_closing_macros(&self, first: usize) -> bool {
        let tokens = self.tokens;
        let is_alone = |&at: &usize| is_shouted(tokens.word(at)) && tokens.lines_before(at) > 0;
        let macros = (first..first + MOST_CLOSING_MACROS).take_while(is_alone);
        matches!(tokens.tag(first + macros.count()), b'}' | NOTHING)
    }
}
