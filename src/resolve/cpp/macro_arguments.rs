//! What a macro does with an argument. In `list_entry(node, struct job, link)`, `link` is a member
//! of `job`, whatever a local of that name may be.

use super::expression::Meant;
use super::lookup::Want;
use super::place::Use;
use super::preprocessor::Point;
use super::types::Type;
use super::unit::{Site, Unit};
use crate::evidence::Doubt;
use crate::lang::Span;
use crate::lang::cpp::expand::{self, ALL_LEVELS};
use crate::lang::cpp::expression::{self, Access};
use crate::lang::cpp::operands::operand_start;
use crate::lang::cpp::tokens::{self, Tokens, WORD};
use crate::lang::cpp::type_syntax::{self, Path};
use crate::resolve::Decl;

/// Stands for the name in question while a call is expanded.
const MARKER: &str = "xrtui__marker";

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

fn is_offsetof(word: &[u8]) -> bool {
    matches!(word, b"offsetof" | b"__builtin_offsetof")
}

/// The call that a token is directly inside of.
struct Enclosing {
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
        open,
        position,
        argument,
    })
}

impl Unit<'_> {
    /// The fate of the argument that starts at a token, if it is a macro's.
    pub(super) fn fate_at(&self, tokens: Tokens, start: usize, point: Point) -> Fate {
        let is_first = matches!(tokens.before(start), b'(' | b',');
        let Some(call) = is_first.then(|| enclosing_call(tokens, start)).flatten() else {
            return Fate::Expression;
        };

        let called = tokens.word(call.open - 1);
        if is_offsetof(called) {
            return if call.position == 1 {
                Fate::Member
            } else {
                Fate::Expression
            };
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
            let source = &called.source;
            let parameter = source.identifiers(called.parameters).nth(position);
            let is_variadic = called.text(called.parameters).ends_with(b"...)");
            let Some(parameter) = parameter.filter(|at| {
                !is_variadic
                    || called
                        .text(Span {
                            start: at.end,
                            end: called.parameters.end,
                        })
                        .contains(&b',')
            }) else {
                return Fate::Expression;
            };

            let text = called.text(called.body);
            let list = tokens::read_alone(text);
            let tokens = Tokens { text, list: &list };
            let point = Point {
                source,
                offset: called.body.start,
            };

            let fate_of_use = |index: usize| match tokens.before(index) {
                b'#' => Fate::Text,
                _ if tokens.tag(index + 1) == b'#' => Fate::Text,
                tag if Access::of(tag).is_some() => Fate::Member,
                _ => self.fate_at(tokens, index, point),
            };
            let uses =
                (0..tokens.len()).filter(|&index| tokens.word(index) == called.text(parameter));

            // A stub drops an argument that its twin in another build evaluates.
            uses.map(fate_of_use).max().unwrap_or(Fate::Expression)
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
