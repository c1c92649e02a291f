//! What a macro does with an argument. In `list_entry(node, struct job, link)`, `link` is a member
//! of `job`, whatever a local of that name may be.

use super::expression::Meant;
use super::lookup::Want;
use super::place::Use;
use super::preprocessor::Point;
use super::types::Type;
use super::unit::{Site, Unit};
use crate::evidence::Doubt;
use crate::lang::cpp::expand::{self, ALL_LEVELS};
use crate::lang::cpp::expression::{self, Access};
use crate::lang::cpp::operands::operand_start;
use crate::lang::cpp::tokens::{self, Tokens, WORD};
use crate::lang::cpp::type_syntax::{self, Path};
use crate::lang::{Kind, Span};
use crate::resolve::Decl;

/// Stands for the name in question while a call is expanded.
const MARKER: &str = "xrtui__marker";
/// A macro that more files define is judged only where it is called.
const MOST_HOMES: usize = 64;
/// So is one that hands its argument on through more macros, or round in a circle.
const DEEPEST_LEANING: u8 = 10;

/// What becomes of an argument. Of several uses, the greatest counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// It is only pasted, quoted or dropped, so it names nothing where it stands.
    Text,
    #[default]
    Expression,
    /// It follows a `.` or a `->`, or is the member of an `offsetof`.
    Member,
}

/// What may become of an argument, whichever of a macro's definitions is in force.
#[derive(Clone, Copy)]
pub struct Leaning {
    may_be_text: bool,
    may_be_member: bool,
}

impl Default for Leaning {
    fn default() -> Leaning {
        Leaning {
            may_be_text: true,
            may_be_member: true,
        }
    }
}

impl Leaning {
    fn of(fate: Fate) -> Leaning {
        Leaning {
            may_be_text: fate == Fate::Text,
            may_be_member: fate == Fate::Member,
        }
    }
}

/// How a macro's body uses a parameter at one token.
enum Usage {
    Settled(Fate),
    /// It is an argument of a call, which may be of another macro.
    Passed(Enclosing),
}

fn usage_of_argument(tokens: Tokens, start: usize) -> Usage {
    let is_first = matches!(tokens.before(start), b'(' | b',');
    match is_first.then(|| enclosing_call(tokens, start)).flatten() {
        Some(call) if !is_offsetof(tokens.word(call.open - 1)) => Usage::Passed(call),
        Some(call) if call.position == 1 => Usage::Settled(Fate::Member),
        _ => Usage::Settled(Fate::Expression),
    }
}

/// Calls `judge` for each use of a macro's parameter in its body.
fn judge_uses<T>(called: &Decl, position: usize, judge: impl Fn(Tokens, Usage) -> T) -> Vec<T> {
    let is_variadic = called.text(called.parameters).ends_with(b"...)");
    let is_single = |at: &Span| {
        let later = Span {
            start: at.end,
            end: called.parameters.end,
        };
        !is_variadic || called.text(later).contains(&b',')
    };
    let Some(parameter) = called
        .source
        .identifiers(called.parameters)
        .nth(position)
        .filter(is_single)
    else {
        return Vec::new();
    };

    let text = called.text(called.body);
    let list = tokens::read_alone(text);
    let tokens = Tokens { text, list: &list };
    let usage = |index: usize| match tokens.before(index) {
        b'#' => Usage::Settled(Fate::Text),
        _ if tokens.tag(index + 1) == b'#' => Usage::Settled(Fate::Text),
        tag if Access::of(tag).is_some() => Usage::Settled(Fate::Member),
        _ => usage_of_argument(tokens, index),
    };

    let uses = (0..tokens.len()).filter(|&index| tokens.word(index) == called.text(parameter));
    uses.map(|index| judge(tokens, usage(index))).collect()
}

pub fn is_offsetof(word: &[u8]) -> bool {
    matches!(word, b"offsetof" | b"__builtin_offsetof")
}

/// The call that a token is directly inside of.
struct Enclosing {
    /// That token.
    start: usize,
    open: usize,
    position: usize,
    argument: std::ops::Range<usize>,
}

impl Enclosing {
    /// The `->` of `job->HIDDEN(state)`.
    fn access_sign(&self, tokens: Tokens) -> Option<usize> {
        let sign = self.open.checked_sub(2)?;
        Access::of(tokens.tag(sign)).map(|_| sign)
    }
}

/// Whether a macro starts with one of its arguments, as `#define HIDDEN(name) name` does.
fn starts_with_argument(called: &Decl, position: usize) -> bool {
    let source = &called.source;
    let parameter = source.identifiers(called.parameters).nth(position);
    let first = source.identifier_at(called.body.start);
    parameter
        .zip(first)
        .is_some_and(|(parameter, first)| called.text(parameter) == called.text(first))
}

fn enclosing_call(tokens: Tokens, index: usize) -> Option<Enclosing> {
    let open = tokens
        .enclosing(index)
        .filter(|&open| tokens.tag(open) == b'(' && tokens.is_name(open.wrapping_sub(1)))?;
    let mut arguments = tokens.macro_arguments(open).into_iter().enumerate();
    let (position, argument) = arguments.find(|(_, argument)| argument.contains(&index))?;
    Some(Enclosing {
        start: index,
        open,
        position,
        argument,
    })
}

impl Unit<'_> {
    /// The fate of the argument that starts at a token, if it is a macro's.
    pub(super) fn fate_at(&self, tokens: Tokens, start: usize, point: Point) -> Fate {
        self.fate_of(tokens, usage_of_argument(tokens, start), point)
    }

    fn fate_of(&self, tokens: Tokens, usage: Usage, point: Point) -> Fate {
        let call = match usage {
            Usage::Settled(fate) => return fate,
            Usage::Passed(call) => call,
        };
        let start = call.start;
        let called = tokens.word(call.open - 1);

        // No definition of `min` makes anything but an expression of `min(len, 8)`'s `len`.
        if self.preprocessor().is_one_of_many() {
            let leaning = self.leaning_of(tokens, &call, 0);
            if !leaning.may_be_text && !leaning.may_be_member {
                return Fate::Expression;
            }
        }

        let macros = self
            .preprocessor()
            .macros_at(&String::from_utf8_lossy(called), point);
        let taking = macros
            .iter()
            .filter(|definition| !definition.decl.parameters.is_empty());
        let fate_in = |called: &Decl| {
            let follows_sign =
                call.access_sign(tokens).is_some() && starts_with_argument(called, call.position);
            if follows_sign {
                Fate::Member
            } else {
                self.fate_in(called, call.position)
            }
        };
        let fate = taking.map(|definition| fate_in(&definition.decl)).max();

        // In `PRINT(name + 1)`, pasting takes only the first word, and it is hardly ever meant.
        let is_whole = call.argument.len() == 1
            || tokens.tag(start + 1) == b'(' && tokens.skip(start + 1) == call.argument.end;
        fate.filter(|&fate| fate != Fate::Text || is_whole)
            .unwrap_or_default()
    }

    fn fate_in(&self, called: &Decl, position: usize) -> Fate {
        self.memos.fates.get(&(called.clone(), position), || {
            let point = Point {
                source: &called.source,
                offset: called.body.start,
            };
            let fates = judge_uses(called, position, |tokens, usage| {
                self.fate_of(tokens, usage, point)
            });

            // A stub drops an argument that its twin in another build evaluates.
            fates.into_iter().max().unwrap_or(Fate::Expression)
        })
    }

    /// It goes by all the definitions in the checkout, and so is the same for every unit.
    fn leaning_of(&self, tokens: Tokens, call: &Enclosing, depth: u8) -> Leaning {
        let resolver = self.resolver;
        let name = String::from_utf8_lossy(tokens.word(call.open - 1));
        let Some(homes) = resolver.macro_homes(&name) else {
            return Leaning::of(Fate::Expression);
        };
        if homes.len() > MOST_HOMES
            || depth >= DEEPEST_LEANING
            || call.access_sign(tokens).is_some()
        {
            return Leaning::default();
        }

        let of_use = |tokens: Tokens, usage: Usage| match usage {
            Usage::Settled(fate) => Leaning::of(fate),
            Usage::Passed(call) => self.leaning_of(tokens, &call, depth + 1),
        };
        resolver
            .cpp
            .leanings
            .read(&(name.to_string(), call.position, depth), || {
                let mut leaning = Leaning::of(Fate::Expression);
                for called in
                    resolver.declarations_in(&homes, &name, |_, found| found.kind == Kind::Macro)
                {
                    let uses = judge_uses(&called, call.position, of_use);
                    leaning.may_be_text |=
                        !uses.is_empty() && uses.iter().all(|one| one.may_be_text);
                    leaning.may_be_member |= uses.iter().any(|one| one.may_be_member);
                }
                leaning
            })
    }

    /// What a name means that a macro makes a member of. `start` is where its argument starts.
    pub(super) fn member_by_macro(&self, used: Use, start: usize) -> Option<Meant> {
        let Use {
            tokens,
            index,
            site,
            ..
        } = used;
        let call = enclosing_call(tokens, start)?;

        let receiver = call
            .access_sign(tokens)
            .and_then(|sign| operand_start(tokens, sign));
        let whole = tokens.span(receiver.unwrap_or(call.open - 1)..tokens.skip(call.open));
        let name = tokens.at(index);
        let text = &tokens.text;
        let marked = [
            &text[whole.start as usize..name.start as usize],
            MARKER.as_bytes(),
            &text[name.end as usize..whole.end as usize],
        ]
        .concat();

        let expansion =
            self.preprocessor()
                .expand_but(&marked, site.point(), is_offsetof, ALL_LEVELS);
        let text = expand::render(&expansion.pieces).into_bytes();
        let list = tokens::read_alone(&text);
        let tokens = Tokens {
            text: &text,
            list: &list,
        };

        let markers = (0..tokens.len()).filter(|&index| tokens.is(index, MARKER));
        let owners =
            markers.map(|marker| self.owner_of_marker(tokens, marker, site.without_macros()));

        // `if (is_small) return small.CALL; return large.CALL;` makes it a member of each.
        let either = |one: Type, other: Type| {
            if one.shape == other.shape {
                one
            } else {
                one.rivalled_by(&other).doubting(Doubt::InMacro)
            }
        };
        let owner = owners.filter(Type::is_known).reduce(either)?;
        Some(self.member_of(owner, &Path::of(used.name), None, site))
    }

    fn owner_of_marker(&self, tokens: Tokens, marker: usize, site: Site) -> Type {
        let access = Access::of(tokens.before(marker));
        let start = access
            .and_then(|_| operand_start(tokens, marker - 1))
            .unwrap_or(marker);

        // `offsetof(T, a.b)` is read as `(*(T *)0).a.b`.
        let in_offsetof = enclosing_call(tokens, start)
            .filter(|call| is_offsetof(tokens.word(call.open - 1)) && call.position == 1);
        if let Some(call) = in_offsetof {
            let class = self.resolve_type(
                &type_syntax::type_id(tokens, call.open + 1..call.argument.start - 1),
                site,
            );
            let steps = tokens
                .outer(call.argument.start..marker)
                .filter(|&index| matches!(tokens.tag(index), WORD | b'['));
            return steps.fold(class, |owner, step| self.type_of_step(&owner, tokens, step));
        }

        match access {
            Some(access) => {
                self.object_reached(&expression::parse(tokens, start..marker - 1), access, site)
            }
            None => Type::default(),
        }
    }

    /// The type of the member or the element that a token picks.
    pub(super) fn type_of_step(&self, owner: &Type, tokens: Tokens, step: usize) -> Type {
        let Some(class) = owner.class() else {
            return owner.pointee().unwrap_or_default();
        };
        let found = self.member(
            class,
            &String::from_utf8_lossy(tokens.word(step)),
            Want::Any,
        );

        let of_member = self.agreed_type(&found, Site::of(&class.decl), |member| {
            self.type_of_candidate(member)
        });
        of_member.resting_on(owner.confidence())
    }
}
