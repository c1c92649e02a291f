//! What a file does to the names that other files can see through it, and how that is stored.

use bstr::ByteSlice;

use super::encoding::{Decoder, put_bytes, put_next_text, put_number};
use crate::lang::cpp::conditions;
use crate::lang::words::LineCounter;
use crate::lang::{IncludeForm, Outline};

pub enum Link<'a> {
    /// An `#if` line that the includes after it depend on, up to the next [`Link::Unconditional`].
    Requirement {
        directive: &'a [u8],
        line: u32,
        must_hold: bool,
    },
    /// There were too many requirements to store.
    MoreRequirements,
    /// The requirements so far no longer apply.
    Unconditional,
    Include {
        name: &'a [u8],
        form: IncludeForm,
        line: u32,
    },
    /// The file has a `using namespace`.
    Usings,
}

// The first byte of each link. That of an include is its form, and comes before these.
const MUST_HOLD: u8 = IncludeForm::ALL.len() as u8;
const MUST_FAIL: u8 = MUST_HOLD + 1;
const MORE_REQUIREMENTS: u8 = MUST_HOLD + 2;
const UNCONDITIONAL: u8 = MUST_HOLD + 3;
const USINGS: u8 = MUST_HOLD + 4;

pub fn put_links(out: &mut Vec<u8>, text: &[u8], outline: &Outline) {
    let mut lines = LineCounter::new(text);
    let mut last_name = &b""[..];
    let mut last_arm = None;

    for include in &outline.includes {
        // Includes come in runs under one arm, which is stored once for all of them.
        let arm = conditions::arm_around(outline, include.at.start).map(|arm| arm.directive);
        if std::mem::replace(&mut last_arm, arm) != arm {
            put_requirements(out, text, outline, include.at.start, &mut lines);
        }

        let name = include.name(text, outline);
        out.push(include.form as u8);
        put_next_text(out, last_name, name);
        put_number(out, lines.line_at(include.at.start));
        last_name = name;
    }

    if !outline.usings.is_empty() {
        out.push(USINGS);
    }
}

fn put_requirements(
    out: &mut Vec<u8>,
    text: &[u8],
    outline: &Outline,
    offset: u32,
    lines: &mut LineCounter,
) {
    out.push(UNCONDITIONAL);

    let requirements = conditions::requirements(outline, offset, None);
    for requirement in requirements.list.iter().rev() {
        let directive = requirement.directive.of(text);
        if directive.trim_end() == b"#else" {
            continue;
        }

        out.push(if requirement.must_hold {
            MUST_HOLD
        } else {
            MUST_FAIL
        });
        put_bytes(out, directive);
        put_number(out, lines.line_at(requirement.directive.start));
    }

    if !requirements.is_whole {
        out.push(MORE_REQUIREMENTS);
    }
}

pub fn each_link(bytes: &[u8], mut visit: impl FnMut(Link)) {
    let mut decoder = Decoder(bytes);
    let mut name = Vec::new();

    let mut next = || {
        let link = match decoder.byte()? {
            tag @ ..MUST_HOLD => {
                decoder.next_text(&mut name)?;
                Link::Include {
                    name: &name,
                    form: IncludeForm::ALL[usize::from(tag)],
                    line: decoder.number()?,
                }
            }
            tag @ (MUST_HOLD | MUST_FAIL) => Link::Requirement {
                directive: decoder.bytes()?,
                line: decoder.number()?,
                must_hold: tag == MUST_HOLD,
            },
            MORE_REQUIREMENTS => Link::MoreRequirements,
            UNCONDITIONAL => Link::Unconditional,
            _ => Link::Usings,
        };
        visit(link);
        Some(())
    };
    while next().is_some() {}
}

/// The links that the index would have for a file that it has not seen as it is now.
pub fn links_of(text: &[u8], outline: &Outline, visit: impl FnMut(Link)) {
    let mut bytes = Vec::new();
    put_links(&mut bytes, text, outline);
    each_link(&bytes, visit);
}
