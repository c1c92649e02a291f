//! Finds the `#if` groups whose arms cannot be read one after the other. It looks at brackets, and
//! never works out whether a condition holds.

use std::ops::Range;

use super::lexer::Lexed;
use super::tokens::{Token, Tokens};
use crate::lang::{Arm, Outline, Span};

/// Groups nested deeper than this are read straight through.
const DEEPEST: usize = 64;

/// An `#if` group whose arms cannot be read one after the other:
///
/// ```c
/// #ifdef WIDE
/// long f(long x) {
/// #else
/// int f(int x) {
/// #endif
/// ```
pub struct Fork {
    /// The runs of tokens in each arm, the likeliest arm first.
    pub arms: Vec<Range<usize>>,
}

/// One arm of a group.
struct Branch {
    /// `None` for the empty arm that a group with no `#else` implies.
    body: Option<Span>,
    runs: Range<usize>,
}

/// Finds the forks among an outline's arms, and notes in it the arms that a first reading leaves
/// out.
pub fn find(text: &[u8], lexed: &Lexed, outline: &mut Outline) -> Vec<Fork> {
    let mut finder = Finder {
        text,
        lexed,
        forks: Vec::new(),
        rival_arms: Vec::new(),
        is_rival: vec![false; lexed.directives.len() + 1],
    };
    for last_arm in last_arms(text, outline) {
        finder.consider(outline, last_arm);
    }

    outline.rival_arms = finder.rival_arms;
    finder.forks
}

/// The last arm of each group that is closed, in the order of the `#endif`s.
fn last_arms(text: &[u8], outline: &Outline) -> Vec<u32> {
    let arms = &outline.arms;
    let mut depths: Vec<usize> = Vec::with_capacity(arms.len());
    let mut is_last = vec![true; arms.len()];
    for arm in arms {
        depths.push(arm.parent.map_or(0, |parent| depths[parent as usize] + 1));
        if let Some(previous) = arm.previous {
            is_last[previous as usize] = false;
        }
    }

    let mut last: Vec<u32> = (0..arms.len())
        .filter(|&index| is_last[index] && depths[index] < DEEPEST)
        .filter(|&index| (arms[index].body.end as usize) < text.len())
        .map(|index| index as u32)
        .collect();
    last.sort_by_key(|&index| arms[index as usize].body.end);
    last
}

/// An arm, and those before it in its group.
pub fn arms_back_from<'a>(outline: &'a Outline, arm: &'a Arm) -> impl Iterator<Item = &'a Arm> {
    std::iter::successors(Some(arm), |arm| outline.arms.get(arm.previous? as usize))
}

struct Finder<'a> {
    text: &'a [u8],
    lexed: &'a Lexed,
    forks: Vec<Fork>,
    rival_arms: Vec<Span>,
    /// For each run, whether it lies in an arm that the first reading leaves out.
    is_rival: Vec<bool>,
}

impl<'a> Finder<'a> {
    fn consider(&mut self, outline: &Outline, last_arm: u32) {
        let mut branches: Vec<Branch> = arms_back_from(outline, &outline.arms[last_arm as usize])
            .map(|arm| self.branch(arm.body))
            .collect();
        branches.reverse();

        let starts_off = self.directive_of(&branches[0]).is(2, "0");
        if branches.len() == 1 && !starts_off {
            return;
        }
        if branches.iter().all(|branch| self.stands_alone(branch)) {
            return;
        }

        if starts_off {
            put_first_arm_last(&mut branches);
        }
        self.add_fork(branches);
    }

    fn add_fork(&mut self, branches: Vec<Branch>) {
        for rival in &branches[1..] {
            self.is_rival[rival.runs.clone()].fill(true);
            self.rival_arms.extend(rival.body);
        }
        let arms = branches.into_iter().map(|branch| branch.runs).collect();
        self.forks.push(Fork { arms });
    }

    fn branch(&self, body: Span) -> Branch {
        let directives = &self.lexed.directives;
        let run_at = |offset| directives.partition_point(|found| found.span.start < offset);
        Branch {
            body: Some(body),
            runs: run_at(body.start)..run_at(body.end) + 1,
        }
    }

    /// The tokens of the directive that starts an arm, from its `#` on.
    fn directive_of(&self, branch: &Branch) -> Tokens<'a> {
        let directive = &self.lexed.directives[branch.runs.start - 1];
        Tokens {
            text: self.text,
            list: &self.lexed.tokens[directive.tokens.clone()],
        }
    }

    /// The tokens of an arm, less those of the rival arms inside it.
    fn tokens_of(&self, branch: &Branch) -> impl Iterator<Item = &Token> {
        let runs = branch.runs.clone().filter(|&run| !self.is_rival[run]);
        runs.flat_map(|run| self.lexed.run(run))
    }

    /// Whether an arm closes the brackets that it opens, and ends where a declaration or an item of
    /// a list ends.
    fn stands_alone(&self, branch: &Branch) -> bool {
        let mut depth = 0;
        let mut last = b';';
        for token in self.tokens_of(branch) {
            depth += change_of_depth(token);
            last = token.tag;
            if depth < 0 {
                return false;
            }
        }
        depth == 0 && matches!(last, b';' | b'}' | b',')
    }
}

fn change_of_depth(token: &Token) -> i32 {
    i32::from(matches!(token.tag, b'{' | b'(')) - i32::from(matches!(token.tag, b'}' | b')'))
}

/// Makes the second arm the likeliest. A group with one arm is given an empty second.
fn put_first_arm_last(branches: &mut Vec<Branch>) {
    if let [only] = &branches[..] {
        let runs = only.runs.end..only.runs.end;
        branches.push(Branch { body: None, runs });
    }
    branches.rotate_left(1);
}
