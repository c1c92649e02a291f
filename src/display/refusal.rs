//! Puts into words why a rename is not offered.

use super::{evidence, grouped};
use crate::engine::{Obstacle, Place, Reason, Refusal};

/// As it reads after "cannot rename: ".
pub fn refusal(refusal: &Refusal) -> String {
    let line = |place: &Place| format!("{}:{}", place.path, place.line);
    let because = |reason: &Option<Reason>| {
        let words = reason
            .as_ref()
            .map(|reason| format!(" ({})", evidence::reason(reason)));
        words.unwrap_or_default()
    };

    match refusal {
        Refusal::Unknown(reason) => format!("found no definition{}", because(reason)),
        Refusal::NoWord => {
            "no definition spells this name: a macro, a sign or a file gives it".to_owned()
        }
        Refusal::Alias(name) => format!("this is another name for {name}"),
        Refusal::BadName(name) => format!("`{name}` is not a name in this language"),
        Refusal::Incomplete(gap) => format!("the list is incomplete: {}", evidence::gap(gap)),
        Refusal::Doubted {
            count: 1,
            first,
            reason,
            ..
        } => format!("{} is not certain{}", line(first), because(reason)),
        Refusal::Doubted {
            count,
            of,
            first,
            reason,
        } => format!(
            "{} of {} places are not certain, such as {}{}",
            grouped(*count),
            grouped(*of),
            line(first),
            because(reason)
        ),
        Refusal::At(place, obstacle) => format!("{} {}", line(place), hindrance(obstacle)),
    }
}

fn hindrance(obstacle: &Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Outside => "is outside the checkout",
        Obstacle::SpelledOtherwise => "has it by another name",
        Obstacle::Shorthand => "has one word for a member and a variable; write the two out",
        Obstacle::MixedLineEnds => "follows a lone CR, which editors count differently",
        Obstacle::NamesFile => "names its file, which would have to be renamed too",
        Obstacle::NotUtf8 => "is not UTF-8; open that file first",
    }
}
