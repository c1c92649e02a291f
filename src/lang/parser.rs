//! The one door to tree-sitter: parsing under a deadline, and walking a tree without recursion. It
//! knows no grammar.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::Once;
use std::time::{Duration, Instant};

use libmimalloc_sys as mimalloc;
use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Tree};

use crate::platform;

/// Some input makes tree-sitter quadratic. Real files take a small part of this.
const PARSE_TIME: Duration = Duration::from_secs(3);
/// A tree takes some fifty times the memory of its text.
pub const LARGEST_PARSE: usize = 4 << 20;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(new_parser());
}

/// Gives tree-sitter our allocator, which makes it a tenth quicker.
fn new_parser() -> Parser {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let allocator = tree_sitter::Allocator {
            malloc: mimalloc::mi_malloc,
            calloc: mimalloc::mi_calloc,
            realloc: mimalloc::mi_realloc,
            free: mimalloc::mi_free,
        };
        // SAFETY: every use of tree-sitter starts with a parse, and so here: it has allocated
        // nothing yet, and no other thread is inside it. The four belong to one allocator.
        unsafe { tree_sitter::set_allocator(Some(allocator)) };
    });
    Parser::new()
}

/// Counts the time that this thread runs. A stopped process or a busy machine must not cost a file
/// its symbols.
pub struct Deadline {
    /// Quicker to read, and never later.
    by_the_clock: Instant,
    by_work: Duration,
}

impl Deadline {
    pub fn start() -> Deadline {
        Deadline {
            by_the_clock: Instant::now() + PARSE_TIME,
            by_work: platform::thread_time() + PARSE_TIME,
        }
    }

    pub fn check(&self) -> ControlFlow<()> {
        let has_passed =
            Instant::now() > self.by_the_clock && platform::thread_time() > self.by_work;
        if has_passed {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// `None` if the text is too large, or takes too long.
pub fn parse(language: &Language, text: &[u8]) -> Option<Tree> {
    if text.len() > LARGEST_PARSE {
        return None;
    }

    PARSER.with_borrow_mut(|parser| {
        // This also resets a parser whose last parse was cancelled.
        parser.set_language(language).ok()?;

        let deadline = Deadline::start();
        let mut progress = |_: &ParseState| deadline.check();
        let options = ParseOptions::new().progress_callback(&mut progress);
        let mut text_from = |offset, _| text.get(offset..).unwrap_or_default();
        parser.parse_with_options(&mut text_from, None, Some(options))
    })
}

/// Visits nodes in the order of the text. `enter` says whether to go into a node's children.
pub fn walk<'t>(tree: &'t Tree, mut enter: impl FnMut(Node<'t>) -> bool) {
    let mut cursor = tree.walk();
    loop {
        if enter(cursor.node()) && cursor.goto_first_child() {
            continue;
        }

        // Climb until there is a node to the right.
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}
