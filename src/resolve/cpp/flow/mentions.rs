//! Reads a mention as it is written, and where a macro stands in the way, as it unfolds.

use std::sync::Arc;

use bstr::ByteSlice;

use super::scene::{Findings, Scene};
use super::unfolding::{Choice, Extent, Unfolding};
use crate::evidence::{Confidence, Doubt};
use crate::lang::cpp::destination::statement_around;
use crate::lang::cpp::expand::pasted_words;
use crate::lang::cpp::expression::Access;
use crate::lang::cpp::operands::operand_start;
use crate::lang::{Kind, Span};
use crate::resolve::cpp::macro_arguments::Fate;
use crate::resolve::cpp::semantics::Cpp;
use crate::resolve::cpp::types::{Instance, UNBOUND};
use crate::resolve::cpp::unit::point_of;
use crate::resolve::guesses::Position;
use crate::resolve::semantics::Resolution;
use crate::resolve::{Decl, Mention, Semantics, Sighted, Sighting, Symbol};
use crate::source::Source;

/// One question about the tokens that a mention comes to.
pub trait Inquiry {
    type Found;

    /// Whether the tokens alone show that there is nothing to find.
    fn is_ruled_out(&self, scene: &Scene, index: usize) -> bool;

    fn findings(&self, scene: &Scene, index: usize) -> Findings<Self::Found>;

    /// What is worth saying of a name that only its spelling links with what is wanted.
    fn guesses(&self, scene: &Scene, index: usize) -> Findings<Self::Found> {
        self.findings(scene, index)
    }

    /// Whether the name's own place says what happens to it, whatever the macros beside it become.
    fn goes_by_place(&self) -> bool;

    /// Whether a finding says all that one can, as an assignment does of a write.
    fn is_decisive(&self, _found: &Self::Found) -> bool {
        true
    }
}

/// The argument that a token is in, as a macro takes it.
pub fn fate(scene: &Scene, index: usize) -> Fate {
    let start = operand_start(scene.tokens, index + 1).unwrap_or(index);
    scene
        .unit
        .fate_at(scene.tokens, start, scene.site(index).point())
}

/// The name of the macro that has a token among its arguments, the outermost if several do, or that
/// the token calls.
pub fn macro_of(scene: &Scene, index: usize) -> Option<usize> {
    let tokens = scene.tokens;
    let start = statement_around(tokens, index).start.min(index);
    let callees = tokens
        .brackets_around(index)
        .filter(|&open| tokens.tag(open) == b'(')
        .filter_map(|open| open.checked_sub(1));

    // A list can stand in a macro's arguments, and then its item starts after the macro's name.
    let mut names: Vec<usize> = callees.filter(|&name| scene.is_macro(name)).collect();
    names.sort_by_key(|&name| (name < start, name));
    names
        .first()
        .copied()
        .or(scene.is_macro(index).then_some(index))
}

impl Cpp<'_> {
    pub(super) fn sight<I: Inquiry>(&self, mention: Mention, inquiry: &I) -> Sighted<I::Found> {
        let mut all = Sighted::default();
        self.in_scenes(mention.at, |scene, index| {
            let more = self.sight_in(scene, index, mention, inquiry);
            all.found.extend(more.found);
            all.fallback.extend(more.fallback);
            all.open_in = more.open_in.or(all.open_in.take());
        });
        all
    }

    fn sight_in<I: Inquiry>(
        &self,
        scene: &Scene,
        index: usize,
        mention: Mention,
        inquiry: &I,
    ) -> Sighted<I::Found> {
        let is_lambda = scene.tokens.tag(index) == b'[';
        if !is_lambda && !is_spelled(scene, index, mention) {
            return self.sight_unfolded(scene, index, mention, inquiry, None);
        }
        if inquiry.is_ruled_out(scene, index) {
            return Sighted::default();
        }
        if !is_lambda && fate(scene, index) == Fate::Member {
            return self.sight_unfolded(scene, index, mention, inquiry, None);
        }

        let semantics: &dyn Semantics = self;
        let meant = if is_lambda {
            Some(Confidence::Proved)
        } else {
            semantics.refers(mention.at, mention.wanted)
        };
        let Some(confidence) = meant else {
            return Sighted::default();
        };

        let is_guess = confidence.is_guess();
        let is_other = || {
            is_plain_name_in_c(scene, index, mention)
                || self.is_refuted_by_body(scene, index, mention)
        };
        if is_guess && is_other() {
            return Sighted::default();
        }

        let is_settled_here = is_guess && scene.macro_around(index).is_none();
        let findings = if is_settled_here {
            inquiry.guesses(scene, index)
        } else {
            inquiry.findings(scene, index)
        };
        let is_open = findings.is_open;
        let sighting = |(what, own): (I::Found, Confidence)| Sighting {
            source: self.source.clone(),
            at: mention.at,
            what,
            by: None,
            confidence: own.and(confidence),
        };
        let written: Vec<_> = findings.found.into_iter().map(sighting).collect();

        if let Some(around) = scene.macro_around(index) {
            let rests_on_call =
                is_open || confidence >= Confidence::Doubted(Doubt::InMacro) && !written.is_empty();
            let (found, fallback) = if is_open {
                (Vec::new(), written)
            } else {
                (written, Vec::new())
            };
            return Sighted {
                found,
                fallback,
                open_in: rests_on_call.then_some(around),
            };
        }

        let has_macro = || {
            statement_around(scene.tokens, index)
                .chain(macro_of(scene, index))
                .any(|at| scene.is_macro(at))
        };
        let unfolded = (is_open && has_macro())
            .then(|| self.sight_unfolded(scene, index, mention, inquiry, Some(confidence)));
        let found = unfolded
            .map(|unfolded| unfolded.found)
            .filter(|found| !found.is_empty());
        Sighted {
            found: found.unwrap_or(written),
            ..Sighted::default()
        }
    }

    /// `known` is how surely the word means what is wanted, if that does not take the unfolding.
    fn sight_unfolded<I: Inquiry>(
        &self,
        scene: &Scene,
        index: usize,
        mention: Mention,
        inquiry: &I,
        known: Option<Confidence>,
    ) -> Sighted<I::Found> {
        if let Some(around) = scene.macro_around(index) {
            return Sighted {
                open_in: Some(around),
                ..Sighted::default()
            };
        }

        let extent = if inquiry.goes_by_place() && known.is_some() {
            Extent::Around(mention.at)
        } else {
            Extent::All
        };
        let read = |unfolding: &Unfolding| {
            let inner = scene.inside(unfolding);
            let mut found = Vec::new();
            for token in tokens_of_mention(&inner, scene, index, mention) {
                if inner.heads_function(token) || inquiry.is_ruled_out(&inner, token) {
                    continue;
                }
                let Some(confidence) = known.or_else(|| self.confirm(&inner, token, mention))
                else {
                    continue;
                };

                let (source, at) = place_of(&inner, token, mention.at);
                found.extend(inquiry.findings(&inner, token).found.into_iter().map(
                    |(what, own)| Sighting {
                        source: source.clone(),
                        at,
                        what,
                        by: macro_of(scene, index).map(|name| scene.text(name)),
                        confidence: own.and(confidence),
                    },
                ));
            }
            found
        };

        let unfolding = scene.unfold(index, extent, Choice::Fullest);
        let mut readings = vec![read(&unfolding)];
        if inquiry.goes_by_place() {
            readings.extend(
                unfolding
                    .rivals()
                    .map(|rival| read(&scene.unfold(index, extent, rival))),
            );
        }

        let found = strongest(readings, inquiry);
        Sighted {
            found,
            ..Sighted::default()
        }
    }

    /// Whether a macro's body shows that a member is another's, whoever calls it, as
    /// `struct probe *each = list; each->run()` does. Its calls need not be read then.
    fn is_refuted_by_body(&self, scene: &Scene, index: usize, mention: Mention) -> bool {
        let Some(around) = scene.macro_around(index) else {
            return false;
        };
        let body = scene.body_alone(&around);
        let inner = scene.inside(&body);

        let has_own_receiver = |token: usize| {
            let start = operand_start(inner.tokens, token + 1).unwrap_or(token);
            let first = (start..token).find(|&at| inner.tokens.is_name(at));
            first.is_some_and(|first| inner.temporary(first).is_some())
        };
        (0..inner.tokens.len())
            .find(|&token| inner.origin(token) == Some(mention.at))
            .is_some_and(|token| {
                has_own_receiver(token) && self.confirm(&inner, token, mention).is_none()
            })
    }

    /// How surely a token of an unfolding means what is wanted.
    fn confirm(&self, scene: &Scene, index: usize, mention: Mention) -> Option<Confidence> {
        let semantics: &dyn Semantics = self;
        let first = mention.wanted.symbols.first()?;
        if scene.temporary(index).is_some() {
            return None;
        }

        match scene.resolve(index) {
            Resolution::Found(answer) => semantics.leads_to(&answer, mention.wanted),
            Resolution::Outside(_) => None,
            Resolution::Open(_) if is_dispatched_to(scene, index, first) => {
                Some(Confidence::Doubted(Doubt::Indirect))
            }
            Resolution::Open(clues) => {
                let is_member = first.kind() == Kind::Member
                    || first
                        .decl()
                        .is_some_and(|decl| self.class_of(decl).is_some());
                (is_member == (clues.position == Position::Member))
                    .then_some(Confidence::Doubted(Doubt::ByName))
            }
        }
    }
}

/// The reading that says most, of one for each definition of a macro. What only some of them do
/// depends on the build.
fn strongest<I: Inquiry>(
    readings: Vec<Vec<Sighting<I::Found>>>,
    inquiry: &I,
) -> Vec<Sighting<I::Found>> {
    let strength = |reading: &Vec<Sighting<I::Found>>| {
        reading
            .iter()
            .map(|sighting| inquiry.is_decisive(&sighting.what))
            .max()
    };
    let weakest = readings.iter().map(strength).min().flatten();

    let mut found = readings
        .into_iter()
        .rev()
        .max_by_key(strength)
        .unwrap_or_default();
    let build = Confidence::proved_if(strength(&found) == weakest, Doubt::Condition);
    for sighting in &mut found {
        sighting.confidence = sighting.confidence.and(build);
    }
    found
}

/// In C, a name with no `.` or `->` before it is no member.
fn is_plain_name_in_c(scene: &Scene, index: usize, mention: Mention) -> bool {
    let are_members = mention
        .wanted
        .symbols
        .iter()
        .all(|symbol| symbol.kind() == Kind::Member);
    are_members && !scene.source.is_cpp() && Access::of(scene.tokens.before(index)).is_none()
}

fn is_spelled(scene: &Scene, index: usize, mention: Mention) -> bool {
    mention
        .names
        .iter()
        .any(|name| scene.tokens.is(index, name))
}

/// The tokens of an unfolding that a mention at a token of the file stands for.
fn tokens_of_mention(inner: &Scene, written: &Scene, index: usize, mention: Mention) -> Vec<usize> {
    let is_lambda = written.tokens.tag(index) == b'[';
    let is_call = !is_spelled(written, index, mention) && written.is_macro(index);

    let is_meant = |&token: &usize| {
        let Some(piece) = inner
            .piece(token)
            .filter(|_| is_lambda || is_spelled(inner, token, mention))
        else {
            return false;
        };
        let is_from_body = piece.origin.is_none() || piece.pasted_by.is_some();
        piece.comes_from(mention.at) || is_call && is_from_body
    };
    (0..inner.tokens.len()).filter(is_meant).collect()
}

/// Where a token is shown. What a host's macro pastes from a fragment's row is shown at the paste,
/// since that is the code and the row only a name.
pub fn place_of(scene: &Scene, index: usize, written: Span) -> (Arc<Source>, Span) {
    let at_paste = || {
        let host = scene.unit.host()?;
        let paster = scene.piece(index)?.pasted_by.as_deref()?;
        let is_in_force = |decl: &Decl| decl.kind == Kind::Macro && decl.at.start < host.offset;
        let paster = Decl::named(host.source, paster).rfind(is_in_force)?;

        let fixed = pasted_words(&host.source.text, &paster);
        let is_pasted = |word: &Span| {
            let text = word.of(&host.source.text);
            fixed.contains(&text) && scene.tokens.word(index).contains_str(text)
        };
        Some((
            host.source.clone(),
            host.source.identifiers(paster.body).find(is_pasted)?,
        ))
    };
    at_paste().unwrap_or_else(|| (scene.source.clone(), written))
}

/// Whether a method's class derives from the one that a token is in. A visitor calls
/// `static_cast<Derived *>(this)->visitAdd()` in that way.
fn is_dispatched_to(scene: &Scene, index: usize, method: &Symbol) -> bool {
    let unit = scene.unit;
    let this = unit.this_object(scene.site(index));
    let Some(base) = this.as_ref().and_then(|this| this.class()) else {
        return false;
    };
    let Some(decl) = method.decl() else {
        return false;
    };

    let unit = unit.reading(point_of(method));
    unit.class_of(decl).is_some_and(|class| {
        let ancestors = unit.ancestors(&Instance::body(&class, &UNBOUND));
        let mut classes = ancestors
            .iter()
            .filter_map(|ancestor| ancestor.class.class());
        class == base.decl || classes.any(|ancestor| ancestor.decl == base.decl)
    })
}
