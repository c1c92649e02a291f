//! The fixed text that every match of a regular expression has. It may ask for too little, and never
//! for too much.
//!
//! `un(lock|map)_\w+\(&dev` needs `unlock_` or `unmap_`, and `(&dev`.

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind, Repetition};

use crate::index::{Needs, UNFOLDED};

/// The most spellings that are kept for one stretch of a pattern.
const MOST_SPELLINGS: usize = 16;
/// A class with more characters is as good as any character.
const LARGEST_CLASS: usize = 12;
/// To look up more texts takes as long as to read the files.
const MOST_TEXTS: usize = 256;

/// All that a stretch can match, in ASCII's lower case.
type Spellings = Vec<Vec<u8>>;

/// What is known of the matches of a part of a pattern.
enum Known {
    Exactly(Spellings),
    Needs(Needs),
}

impl Known {
    fn one_of(mut spellings: Spellings) -> Known {
        spellings
            .iter_mut()
            .for_each(|text| text.make_ascii_lowercase());
        spellings.sort_unstable();
        spellings.dedup();

        let is_many = spellings.len() > MOST_SPELLINGS;
        let known = Known::Exactly(spellings);
        if is_many {
            Known::Needs(known.needs())
        } else {
            known
        }
    }

    fn needs(self) -> Needs {
        match self {
            Known::Exactly(spellings) => Needs::any(spellings.iter().map(|text| Needs::text(text))),
            Known::Needs(needs) => needs,
        }
    }
}

pub fn needs_of(pattern: &str, ignores_case: bool) -> Needs {
    let mut parser = ParserBuilder::new()
        .utf8(false)
        .case_insensitive(ignores_case)
        .build();
    let needs = parser.parse(pattern).map(|parsed| known(&parsed).needs());
    needs
        .ok()
        .filter(|needs| needs.size() <= MOST_TEXTS)
        .unwrap_or(Needs::Nothing)
}

fn known(part: &Hir) -> Known {
    match part.kind() {
        HirKind::Empty | HirKind::Look(_) => Known::Exactly(vec![Vec::new()]),
        HirKind::Literal(literal) => Known::one_of(vec![literal.0.to_vec()]),
        HirKind::Class(class) => of_class(class),
        HirKind::Capture(group) => known(&group.sub),
        HirKind::Repetition(repetition) => of_repetition(repetition),
        HirKind::Concat(parts) => of_sequence(parts),
        HirKind::Alternation(parts) => of_choice(parts.iter().map(known).collect()),
    }
}

fn of_class(class: &Class) -> Known {
    let members: Spellings = match class {
        Class::Unicode(class) => {
            let letters = class.iter().flat_map(|range| range.start()..=range.end());
            let folded = letters.filter(|letter| !UNFOLDED.contains(letter));
            folded
                .take(LARGEST_CLASS + 1)
                .map(|letter| letter.to_string().into())
                .collect()
        }
        Class::Bytes(class) => {
            let bytes = class.iter().flat_map(|range| range.start()..=range.end());
            bytes.map(|byte| vec![byte]).collect()
        }
    };

    if members.is_empty() || members.len() > LARGEST_CLASS {
        return Known::Needs(Needs::Nothing);
    }
    Known::one_of(members)
}

/// `colou?r` is one of two words. `(ab)+` has at least what `ab` does.
fn of_repetition(repetition: &Repetition) -> Known {
    let once = known(&repetition.sub);
    match (repetition.min, repetition.max) {
        (0, Some(1)) => of_choice(vec![once, Known::Exactly(vec![Vec::new()])]),
        (0, _) => Known::Needs(Needs::Nothing),
        _ => Known::Needs(once.needs()),
    }
}

fn of_choice(choices: Vec<Known>) -> Known {
    let spellings = choices.iter().map(|choice| match choice {
        Known::Exactly(spellings) => Some(spellings.clone()),
        Known::Needs(_) => None,
    });

    match spellings.collect::<Option<Vec<Spellings>>>() {
        Some(each) => Known::one_of(each.concat()),
        None => Known::Needs(Needs::any(choices.into_iter().map(Known::needs))),
    }
}

/// Neighbours are joined into longer texts for as long as their spellings are few.
fn of_sequence(parts: &[Hir]) -> Known {
    let mut before: Vec<Needs> = Vec::new();
    let mut stretch: Spellings = vec![Vec::new()];

    for part in parts {
        match known(part) {
            Known::Exactly(next) if stretch.len() * next.len() <= MOST_SPELLINGS => {
                let joined = |start: &Vec<u8>| {
                    next.iter()
                        .map(|end| [&start[..], end].concat())
                        .collect::<Vec<_>>()
                };
                stretch = stretch.iter().flat_map(joined).collect();
            }
            Known::Exactly(next) => {
                before.push(Known::Exactly(std::mem::replace(&mut stretch, next)).needs());
            }
            Known::Needs(needs) => {
                let ended = std::mem::replace(&mut stretch, vec![Vec::new()]);
                before.extend([Known::Exactly(ended).needs(), needs]);
            }
        }
    }

    if before.is_empty() {
        return Known::one_of(stretch);
    }
    before.push(Known::Exactly(stretch).needs());
    Known::Needs(Needs::all(before))
}
