//! Finds a function's arguments, locals and labels from the shape of its statements. It knows no
//! types, and a statement that it cannot read costs that statement alone.
//!
//! `statements` walks blocks and keeps their scopes. `head` and `shape` tell a declaration from an
//! expression, and `declarations` adds the names that one gives. `expressions` looks for the
//! lambdas and blocks inside an expression. `macros` reads the macros that stand for statements.

mod declarations;
mod expressions;
mod head;
mod macros;
mod shape;
mod statements;

use std::ops::Range;

use super::tokens::Tokens;
use crate::lang::{Conventions, Declaration, Kind, Span, Traits};

/// How deeply statements and lambdas may nest.
const DEEPEST: u32 = 256;

/// A name that only its own function can see.
#[derive(Clone, Debug)]
pub struct Local {
    /// Empty for `using namespace` and `using enum`.
    pub at: Span,
    pub kind: Kind,
    /// Where it can be named. For an init-capture and the variable of a range `for`, that starts
    /// some way after `at`.
    pub visible: Span,
    /// The words that give its type, or what an import or an alias stands for.
    pub specifiers: Span,
    pub declarator: Span,
    pub origin: Origin,
}

/// Where a local gets its value, which for `auto` is where it gets its type.
#[derive(Clone, Copy, Debug)]
pub enum Origin {
    Unknown,
    Value(Span),
    /// An element of this range, in a range `for`.
    Element(Span),
    /// Part `index` of a structured binding to a value or, in a range `for`, to its elements.
    Binding {
        of: Span,
        index: usize,
        of_element: bool,
    },
    /// The call of a macro that a convention describes.
    Macro(Span),
}

impl Local {
    /// A name with no type and no value, which is visible from its own place on.
    fn new(at: Span, kind: Kind) -> Local {
        Local {
            at,
            kind,
            visible: at,
            specifiers: Span::EMPTY,
            declarator: Span::EMPTY,
            origin: Origin::Unknown,
        }
    }
}

/// The locals of a function, in the order of the text. `tokens` cover it from its head to its end.
pub fn locals(
    tokens: Tokens,
    function: &Declaration,
    is_cpp: bool,
    conventions: &Conventions,
) -> Vec<Local> {
    let mut reader = Reader::new(tokens, function.extent, is_cpp, conventions);
    let body = tokens.range_of(function.body);
    if !function.parameters.is_empty() {
        reader.function_head(function, body.start);
    }
    reader.statements(body);
    reader.finish()
}

/// The locals of the lambdas in an expression outside any function, such as a member's initialiser.
pub fn in_expression(
    tokens: Tokens,
    expression: Span,
    is_cpp: bool,
    conventions: &Conventions,
) -> Vec<Local> {
    let mut reader = Reader::new(tokens, expression, is_cpp, conventions);
    reader.expression(tokens.range_of(expression));
    reader.finish()
}

/// The locals of some statements that stand in no file, as those of a macro's expansion do.
pub fn in_statements(tokens: Tokens, is_cpp: bool, conventions: &Conventions) -> Vec<Local> {
    let all = 0..tokens.len();
    let mut reader = Reader::new(tokens, tokens.span(all.clone()), is_cpp, conventions);
    reader.statements(all);
    reader.finish()
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    /// All that is read, which is where a label can be named.
    extent: Span,
    is_cpp: bool,
    conventions: &'a Conventions,
    /// The locals of the scopes that are open, outermost first.
    open: Vec<Local>,
    /// The locals whose `visible` has its end.
    closed: Vec<Local>,
    depth: u32,
}

impl<'a> Reader<'a> {
    fn new(tokens: Tokens<'a>, extent: Span, is_cpp: bool, conventions: &'a Conventions) -> Self {
        Reader {
            tokens,
            extent,
            is_cpp,
            conventions,
            open: Vec::new(),
            closed: Vec::new(),
            depth: 0,
        }
    }

    /// Reads a function from its parameters up to the token that opens its body.
    fn function_head(&mut self, function: &Declaration, body: usize) {
        let parameters = self.tokens.range_of(function.parameters);
        if parameters.is_empty() {
            return;
        }

        if function.is(Traits::PAIRED_PARAMETERS) {
            self.paired_parameters(parameters.start);
        } else if function.is(Traits::OLD_STYLE) {
            self.old_style_parameters(parameters.end..body);
        } else {
            self.parameters(parameters.start, Kind::Argument);
            // A constructor's initialisers may hold lambdas.
            self.expression(parameters.end..body);
        }
    }

    /// `long a; char *b;`, between the parentheses and the body of a K&R function.
    fn old_style_parameters(&mut self, declarations: Range<usize>) {
        self.statements(declarations);
        for local in &mut self.open {
            local.kind = Kind::Argument;
        }
    }

    /// Calls `read`, which returns the index after what it has read. What it declares is visible up
    /// to there.
    fn in_scope(&mut self, read: impl FnOnce(&mut Self) -> usize) -> usize {
        let outer_count = self.open.len();
        let after = read(self);
        let last = after.min(self.tokens.len()).saturating_sub(1);
        self.close_from(outer_count, self.tokens.at(last).end);
        after
    }

    fn close_from(&mut self, position: usize, end: u32) {
        for mut local in self.open.drain(position..) {
            local.visible.end = end;
            self.closed.push(local);
        }
    }

    /// Calls `read` one level further down, unless that is too far.
    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= DEEPEST {
            return None;
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        Some(result)
    }

    fn finish(mut self) -> Vec<Local> {
        self.close_from(0, self.extent.end);
        self.closed.sort_by_key(|local| local.at.start);
        self.closed
    }
}
