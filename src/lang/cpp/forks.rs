//! Finds the `#if` groups whose arms cannot be read one after the other. It looks at brackets, and
//! never works out whether a condition holds.

use std::ops::Range;

use hashbrown::HashMap;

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

/// How the likeliest arm of a fork is chosen.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    /// The first, unless that is `#if 0`.
    FirstArm,
    /// Likewise, but never against the choice at an earlier fork. This also weighs the groups that
    /// have one arm, which takes a pass over their tokens. Here the lone brace is left out:
    ///
    /// ```c
    /// #if THREADED
    ///     goto *next;
    /// #else
    ///     switch (op) {
    /// #endif
    ///     …
    /// #if !THREADED
    ///     }
    /// #endif
    /// ```
    Consistent,
}

/// What a directive asks, as far as it takes to see that two ask the opposite.
struct Question<'a> {
    words: Vec<&'a [u8]>,
    is_negated: bool,
}

/// One arm of a group.
struct Branch {
    /// `None` for the empty arm that a group with no `#else` implies.
    body: Option<Span>,
    runs: Range<usize>,
}

/// Finds the forks among an outline's arms, and notes in it the arms that a first reading leaves
/// out.
pub fn find(text: &[u8], lexed: &Lexed, choice: Choice, outline: &mut Outline) -> Vec<Fork> {
    let mut finder = Finder {
        text,
        lexed,
        choice,
        answers: HashMap::new(),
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

/// The tokens of the code, with arm number `number` of each fork that has so many, and the first
/// arm of the others.
pub fn reading(lexed: &Lexed, forks: &[Fork], number: usize) -> Vec<Token> {
    let mut is_left_out = vec![false; lexed.directives.len() + 1];
    for fork in forks {
        let taken = if number < fork.arms.len() { number } else { 0 };
        for (index, runs) in fork.arms.iter().enumerate() {
            if index != taken {
                is_left_out[runs.clone()].fill(true);
            }
        }
    }
    lexed.code(|run| !is_left_out[run])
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

/// The bodies of the arms that come before the one at an offset in its group, and before each arm
/// around that.
pub fn arms_excluded_by(outline: &Outline, offset: u32) -> Vec<Span> {
    let outwards = |arm: &&Arm| outline.arms.get(arm.parent? as usize);
    std::iter::successors(outline.arm_at(offset), outwards)
        .flat_map(|arm| arms_back_from(outline, arm).skip(1))
        .map(|arm| arm.body)
        .collect()
}

struct Finder<'a> {
    text: &'a [u8],
    lexed: &'a Lexed,
    choice: Choice,
    /// For the words of each question at a fork so far, whether they were taken to hold.
    answers: HashMap<Vec<&'a [u8]>, bool>,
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
            if self.is_unbalanced(&branches) && !self.takes_first_arm(&branches) {
                put_first_arm_last(&mut branches);
                self.add_fork(branches);
            }
            return;
        }
        if branches.iter().all(|branch| self.stands_alone(branch)) {
            return;
        }

        if starts_off || self.is_unbalanced(&branches) && !self.takes_first_arm(&branches) {
            put_first_arm_last(&mut branches);
        }
        self.add_fork(branches);
    }

    /// Whether the choice of an arm decides how many brackets are open after the group.
    fn is_unbalanced(&self, branches: &[Branch]) -> bool {
        let surplus = |branch| self.tokens_of(branch).map(change_of_depth).sum::<i32>();
        self.choice == Choice::Consistent && branches.iter().any(|branch| surplus(branch) != 0)
    }

    /// The first arm is taken, unless an earlier fork has taken the opposite to hold.
    fn takes_first_arm(&mut self, branches: &[Branch]) -> bool {
        let question = Question::of(self.directive_of(&branches[0]));
        let needed = !question.is_negated;
        *self.answers.entry(question.words).or_insert(needed) == needed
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

impl<'a> Question<'a> {
    /// `#ifndef A`, `#if !defined(A)` and `#if !A` all ask for the opposite of `A`.
    fn of(directive: Tokens<'a>) -> Question<'a> {
        let is_noise = |word: &&[u8]| matches!(*word, b"defined" | b"(" | b")" | b"\\");
        let mut words: Vec<&[u8]> = (2..directive.len())
            .map(|index| directive.word(index))
            .filter(|word| !is_noise(word))
            .collect();

        // The `!` of `!A && B` negates only a part.
        let is_one_operand = words.len() == 2 || directive.tag(3) == b'(';
        let has_not = directive.tag(2) == b'!' && is_one_operand;
        if has_not {
            words.remove(0);
        }
        Question {
            words,
            is_negated: has_not || directive.is(1, "ifndef"),
        }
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
