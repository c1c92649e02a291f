//! A file's blocks: the runs of lines that stand under a head, such as a function or a loop. They are
//! what a reader folds, and is told that a line is in.

use std::cmp::Reverse;
use std::sync::Arc;

use hashbrown::HashMap;

use super::Source;
use crate::lang::compounds::{Compound, by_braces, by_indents};
use crate::lang::words::{ascii_words, starts_line};
use crate::lang::{Declaration, Kind, Span};

/// The fewest lines of comment that are worth folding.
const SHORTEST_COMMENT: u32 = 3;

/// Where two start on one line, the earlier sort stands for both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Function,
    /// A namespace, or a class with methods. What it holds is read one by one.
    Holder,
    /// An enum, a plain struct, a table or a macro.
    Definition,
    Condition,
    Statement,
    /// A comment, or indented text in no language.
    Prose,
}

/// All its numbers are those of lines.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub sort: Sort,
    /// The line that names it.
    pub head: u32,
    /// The last line of its head, which a long list of parameters puts further down.
    pub opening: u32,
    pub last: u32,
    /// For an `else` or an `#elif`, the head of the `if` that it goes on from.
    pub follows: Option<u32>,
}

#[derive(Default)]
pub struct Blocks {
    /// In the order of their heads, no two of which are the same.
    all: Vec<Block>,
    /// For each, the index of the one that it starts in.
    outer: Vec<Option<u32>>,
}

impl Blocks {
    pub fn new(mut all: Vec<Block>) -> Blocks {
        all.sort_by_key(|block| (block.head, block.sort, Reverse(block.last)));
        all.dedup_by_key(|block| block.head);

        let mut open: Vec<u32> = Vec::new();
        let mut outer = Vec::with_capacity(all.len());
        for (index, block) in all.iter().enumerate() {
            // The `} else {` that ends one branch is not in it.
            while open
                .pop_if(|&mut earlier| all[earlier as usize].last <= block.head)
                .is_some()
            {}
            outer.push(open.last().copied());
            open.push(index as u32);
        }
        Blocks { all, outer }
    }

    pub fn all(&self) -> &[Block] {
        &self.all
    }

    /// Those that have a line, as their head too, the innermost first.
    pub fn around(&self, line: u32) -> impl Iterator<Item = &Block> {
        let started = self.all.partition_point(|block| block.head <= line);
        let outwards = |&index: &usize| Some(self.outer[index]? as usize);

        std::iter::successors(started.checked_sub(1), outwards)
            .map(|index| &self.all[index])
            .filter(move |block| line <= block.last)
    }

    /// The last line that folding a block hides. `} else {` stays, since it starts another.
    pub fn last_folded(&self, block: &Block) -> u32 {
        let is_shared = self
            .all
            .binary_search_by_key(&block.last, |other| other.head)
            .is_ok();
        block.last - u32::from(is_shared)
    }
}

impl Source {
    pub fn blocks(&self) -> &Arc<Blocks> {
        self.blocks.get_or_init(|| {
            let mut all = self.declared_blocks();
            all.extend(self.arm_blocks());
            all.extend(self.statement_blocks());
            all.extend(self.comment_blocks());

            all.retain(|block| block.head < block.last);
            Blocks::new(all).into()
        })
    }

    fn last_line_of(&self, span: Span) -> u32 {
        self.lines_of(span).end - 1
    }

    fn declared_blocks(&self) -> Vec<Block> {
        let declarations = &self.outline().declarations;
        let mut has_methods = vec![false; declarations.len()];
        for method in declarations.iter().filter(|found| found.kind.is_callable()) {
            if let Some(parent) = method.parent {
                has_methods[parent as usize] = true;
            }
        }

        let block = |(found, has_methods): (&Declaration, bool)| {
            let sort = match found.kind {
                Kind::Function => Sort::Function,
                Kind::Namespace | Kind::Module | Kind::Extension => Sort::Holder,
                Kind::Prototype | Kind::Import => return None,
                _ if found.is_local() => return None,
                _ if has_methods => Sort::Holder,
                _ if found.is_scope() => Sort::Function,
                _ => Sort::Definition,
            };

            // The name of `typedef struct { … } Name;` comes last.
            let is_named_first =
                !found.at.is_empty() && found.at.start < found.body.start.max(found.value.start);
            let head = if is_named_first || found.is_scope() {
                found.at
            } else {
                found.extent
            };
            let head = self.line_of(head.start);
            Some(Block {
                sort,
                head,
                opening: self.opening_of(found).max(head),
                last: self.last_line_of(found.extent),
                follows: None,
            })
        };
        declarations
            .iter()
            .zip(has_methods)
            .filter_map(block)
            .collect()
    }

    /// The last line of what stands before a body.
    fn opening_of(&self, found: &Declaration) -> u32 {
        if found.body.start <= found.at.start {
            return 0;
        }
        self.last_line_of(Span {
            start: found.at.start,
            end: found.body.start,
        })
    }

    fn arm_blocks(&self) -> impl Iterator<Item = Block> {
        let arms = self.outline().arms.iter().filter(|arm| !arm.is_guard);
        arms.map(|arm| Block {
            sort: Sort::Condition,
            head: self.line_of(arm.directive.start),
            opening: self.last_line_of(arm.directive),
            last: self.line_of(arm.body.end),
            follows: arm
                .previous
                .map(|_| self.line_of(self.outline().arms[arm.group as usize].directive.start)),
        })
    }

    fn statement_blocks(&self) -> Vec<Block> {
        let compounds = if self.language.is_c_family() {
            self.compounds_in_bodies()
        } else {
            by_indents(&self.text, self.regions())
        };

        let sort = if self.language.is_plain() {
            Sort::Prose
        } else {
            Sort::Statement
        };
        let block = |compound: Compound| Block {
            sort,
            head: self.line_of(compound.start),
            opening: self.line_of(compound.opening),
            last: self.line_of(compound.last),
            follows: None,
        };

        let mut blocks: Vec<Block> = compounds.into_iter().map(block).collect();
        self.join_branches(&mut blocks);
        blocks
    }

    /// An `else` goes on from the `if` that is as far indented, and whose last branch has just ended.
    fn join_branches(&self, blocks: &mut [Block]) {
        blocks.sort_by_key(|block| block.head);

        // By indentation: the head of an `if`, and the last line of its branches so far.
        let mut chains: HashMap<u32, (u32, u32)> = HashMap::new();
        for block in blocks {
            let code = self.code_on(block.head);
            let indent = code.start - self.line_around(code.start).start;

            match ascii_words(code.of(&self.text)).next() {
                Some(b"if") => _ = chains.insert(indent, (block.head, block.last)),
                Some(b"else" | b"elif") => {
                    if let Some((first, last)) = chains
                        .get_mut(&indent)
                        .filter(|(_, last)| last + 1 >= block.head)
                    {
                        block.follows = Some(*first);
                        *last = block.last.max(*last);
                    }
                }
                _ => {}
            }
        }
    }

    /// Each body is read alone, so a stray brace costs only its own function.
    fn compounds_in_bodies(&self) -> Vec<Compound> {
        let outline = self.outline();
        let mut compounds = Vec::new();
        let mut read_up_to = 0;

        for &index in self.in_order() {
            let found = self.declaration(index);
            let body = match found.kind {
                Kind::Function => found.body,
                Kind::Variable => found.value,
                _ => continue,
            };
            if body.is_empty() || body.start < read_up_to {
                continue;
            }

            // The outermost braces are the definition's own.
            let inside = Span {
                start: body.start + 1,
                ..body
            };
            compounds.extend(by_braces(
                &self.text,
                self.regions(),
                inside,
                &outline.rival_arms,
            ));
            read_up_to = body.end;
        }
        compounds
    }

    /// Comments on lines that follow each other are one.
    fn comment_blocks(&self) -> Vec<Block> {
        let mut blocks: Vec<Block> = Vec::new();
        let comments = self.regions().iter().filter(|region| region.is_comment);

        for comment in
            comments.filter(|comment| starts_line(&self.text, comment.span.start as usize))
        {
            let lines = self.lines_of(comment.span);
            match blocks.last_mut().filter(|run| run.last + 1 == lines.start) {
                Some(run) => run.last = lines.end - 1,
                None => blocks.push(Block {
                    sort: Sort::Prose,
                    head: lines.start,
                    opening: lines.start,
                    last: lines.end - 1,
                    follows: None,
                }),
            }
        }

        blocks.retain(|block| block.last - block.head + 1 >= SHORTEST_COMMENT);
        blocks
    }
}
