//! The `#if` arms of one file: what must hold for a place to be compiled, and which places no
//! build has together. Whether a condition does hold is for `evaluate`.

use std::ops::Not;

use bstr::ByteSlice;

use crate::lang::words::{ascii_words, condensed};
use crate::lang::{Arm, Outline, Span};

/// The most directives that are weighed for one place.
const MOST_REQUIREMENTS: usize = 128;

/// Whether something holds. With no build, most conditions are only likely or unlikely.
///
/// The order is that of logic: `min` is "and", and `max` is "or".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Truth {
    Off,
    LikelyOff,
    LikelyOn,
    On,
}

impl Truth {
    pub fn known(holds: bool) -> Truth {
        if holds { Truth::On } else { Truth::Off }
    }

    pub fn likely(holds: bool) -> Truth {
        Truth::known(holds).unsure()
    }

    /// The same lean, no longer known.
    #[must_use]
    pub fn unsure(self) -> Truth {
        self.clamp(Truth::LikelyOff, Truth::LikelyOn)
    }

    pub fn is_known(self) -> bool {
        matches!(self, Truth::On | Truth::Off)
    }

    /// Whether it holds in the likeliest build.
    pub fn is_likely(self) -> bool {
        self >= Truth::LikelyOn
    }
}

impl Not for Truth {
    type Output = Truth;

    fn not(self) -> Truth {
        match self {
            Truth::Off => Truth::On,
            Truth::LikelyOff => Truth::LikelyOn,
            Truth::LikelyOn => Truth::LikelyOff,
            Truth::On => Truth::Off,
        }
    }
}

/// A directive that must come out one way for a place to be compiled.
#[derive(Clone, Copy)]
pub struct Requirement {
    pub directive: Span,
    /// False for the arms before the place's own, which must all fail.
    pub must_hold: bool,
}

pub struct Requirements {
    pub list: Vec<Requirement>,
    /// False if there were too many to list, so that meeting these proves nothing.
    pub is_whole: bool,
}

/// The arms around an offset, innermost first.
fn arms_around(outline: &Outline, offset: u32) -> impl Iterator<Item = &Arm> {
    let outwards = |arm: &&Arm| arm.parent.map(|parent| &outline.arms[parent as usize]);
    std::iter::successors(outline.arm_at(offset), outwards)
}

fn earlier_arms<'a>(outline: &'a Outline, arm: &'a Arm) -> impl Iterator<Item = &'a Arm> {
    let before = |arm: &Arm| {
        arm.previous
            .map(|previous| &outline.arms[previous as usize])
    };
    std::iter::successors(before(arm), move |arm| before(arm))
}

/// The innermost arm around an offset that is no include guard.
pub fn arm_around(outline: &Outline, offset: u32) -> Option<&Arm> {
    arms_around(outline, offset).find(|arm| !arm.is_guard)
}

/// What must hold for the text at an offset to be compiled, given that the text at `given` is.
pub fn requirements(outline: &Outline, offset: u32, given: Option<u32>) -> Requirements {
    let is_apart = |arm: &&Arm| given.is_none_or(|given| !arm.body.contains(given));
    let arms = arms_around(outline, offset).take_while(is_apart);

    let mut all = arms.filter(|arm| !arm.is_guard).flat_map(|arm| {
        let own = Requirement {
            directive: arm.directive,
            must_hold: true,
        };
        let earlier = earlier_arms(outline, arm).map(|earlier| Requirement {
            directive: earlier.directive,
            must_hold: false,
        });
        std::iter::once(own).chain(earlier)
    });

    let list = all.by_ref().take(MOST_REQUIREMENTS).collect();
    Requirements {
        list,
        is_whole: all.next().is_none(),
    }
}

/// Whether an offset lies under an `#if 0`.
pub fn is_commented_out(text: &[u8], outline: &Outline, offset: u32) -> bool {
    arms_around(outline, offset).any(|arm| {
        let directive = arm.directive.of(text);
        let code = directive.split_str("/*").next().unwrap_or(directive);
        ascii_words(code).eq([&b"if"[..], b"0"]) && !code.contains(&b'!')
    })
}

/// Whether two offsets lie in different arms of one `#if`, so that no build has both.
pub fn exclude_each_other(outline: &Outline, first: u32, second: u32) -> bool {
    let outermost_apart = |own: u32, other: u32| {
        let arms = arms_around(outline, own).take(MOST_REQUIREMENTS);
        arms.take_while(|arm| !arm.body.contains(other)).last()
    };

    match (
        outermost_apart(first, second),
        outermost_apart(second, first),
    ) {
        (Some(one), Some(other)) => one.group == other.group,
        _ => false,
    }
}

/// The directive that an offset lies under.
pub struct Description {
    /// For an `#else`, the `#if` of its group.
    pub directive: String,
    pub is_else: bool,
}

pub fn describe(text: &[u8], outline: &Outline, offset: u32) -> Option<Description> {
    let arm = arm_around(outline, offset)?;
    let own = without_comment(arm.directive.of(text));
    if own != "#else" {
        return Some(Description {
            directive: own,
            is_else: false,
        });
    }

    let first = &outline.arms[arm.group as usize];
    Some(Description {
        directive: without_comment(first.directive.of(text)),
        is_else: true,
    })
}

/// `#  if A // why` is said as `#if A`.
fn without_comment(directive: &[u8]) -> String {
    let comments = ["//", "/*"]
        .into_iter()
        .filter_map(|opener| directive.find(opener));
    let end = comments.min().unwrap_or(directive.len());
    format!("#{}", condensed(directive.get(1..end).unwrap_or_default()))
}
