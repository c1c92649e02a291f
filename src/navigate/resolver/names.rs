//! What the name at a place means. This is where each kind of lookup is tried in turn.

use super::guesses::Clues;
use super::lookup::{Scope, Want};
use super::types::{Shape, Type, UNBOUND};
use super::{Candidate, Resolver, Site};
use crate::lang::cpp::conditions;
use crate::lang::cpp::expression::{operand_start, path_start};
use crate::lang::cpp::keywords::{Keyword, is_reserved};
use crate::lang::cpp::tokens::{ARROW, SCOPE, Tokens};
use crate::lang::cpp::type_syntax::{self, Path};
use crate::lang::words::{condensed, identifiers};
use crate::lang::{Kind, Span};
use crate::navigate::catalogue::is_library;
use crate::navigate::includes::Reach;
use crate::navigate::{Decl, Entity};

/// The longest receiver that a reason quotes.
const LONGEST_QUOTE: usize = 40;

#[derive(Clone, Default)]
pub struct Answer {
    /// Definitions, the likeliest first.
    pub entities: Vec<Entity>,
    pub is_certain: bool,
    pub reason: String,
}

pub enum Resolution {
    Found(Answer),
    /// It is declared outside the checkout, for this reason.
    Outside(String),
    /// Scopes and types do not tell.
    Open(Clues),
}

impl Resolution {
    pub(super) fn found(
        is_certain: bool,
        entities: Vec<Entity>,
        reason: impl Into<String>,
    ) -> Resolution {
        Resolution::Found(Answer {
            entities,
            is_certain,
            reason: reason.into(),
        })
    }
}

/// A name among its tokens.
#[derive(Clone, Copy)]
struct Use<'u> {
    tokens: Tokens<'u>,
    index: usize,
    name: &'u str,
    site: Site<'u>,
}

impl Resolver<'_> {
    /// The definitions of the name at a span of the asking file, with candidates by name where nothing is proved.
    pub fn definitions_at(&self, at: Span) -> Answer {
        match self.resolve(at) {
            Resolution::Found(answer) => answer,
            Resolution::Outside(reason) => Answer {
                reason,
                ..Answer::default()
            },
            Resolution::Open(clues) => {
                let reason = if clues.is_member {
                    "by name: the receiver's type is not known"
                } else {
                    "by name: no declaration is in sight"
                };
                Answer {
                    entities: self.guesses(&self.origin.string(at), &clues, at.start),
                    is_certain: false,
                    reason: reason.to_owned(),
                }
            }
        }
    }

    /// The definitions of a name that stands nowhere in particular, if a macro or a build step makes it.
    pub fn made_definitions(&self, name: &str, scope: Option<&str>) -> Option<Answer> {
        let made = || {
            Some((self.made_anywhere(name), "a macro makes it".to_owned()))
                .filter(|(made, _)| !made.is_empty())
        };
        self.generated(name, scope)
            .or_else(made)
            .map(|(entities, reason)| Answer {
                entities,
                is_certain: false,
                reason,
            })
    }

    /// The members of this name that classes take from macros.
    pub fn mixed_in_definitions(&self, name: &str) -> Answer {
        let entities = self.mixin_members_named(name);
        Answer {
            is_certain: entities.len() == 1,
            entities,
            reason: String::new(),
        }
    }

    pub fn resolve(&self, at: Span) -> Resolution {
        let source = &self.origin;
        let is_own_name = |decl: &Decl| decl.kind.is_listed() && !self.is_named_by_macro(decl);
        if let Some(decl) = source
            .declared_at(at.start)
            .map(|index| Decl::new(source, index))
            .filter(is_own_name)
        {
            let definitions = self.navigator.definitions(&decl);
            return Resolution::found(
                definitions.len() == 1,
                definitions.iter().cloned().map(Entity::Declared).collect(),
                "declared here",
            );
        }
        if source.language.is_plain() || !source.is_code(at.start) {
            return Resolution::Open(Clues::default());
        }
        if !source.language.is_c_family() {
            return self.resolve_by_scope(at);
        }
        if let Some(member) = self.mixin_member_at(source, at) {
            return Resolution::found(true, vec![member], "declared here");
        }
        let Some((passage, index)) = source.passage_at(at.start) else {
            return Resolution::Open(Clues::default());
        };
        let name = source.string(at);
        let site = Site {
            source,
            offset: at.start,
            bindings: &UNBOUND,
        };
        self.guarded(|| {
            Some(self.resolve_use(Use {
                tokens: passage.tokens(source),
                index,
                name: &name,
                site,
            }))
        })
        .unwrap_or(Resolution::Open(Clues::default()))
    }

    /// In `namespace LIB_NAMESPACE {` and `HANDLER(open) {`, what stands for the name is a use of a macro.
    fn is_named_by_macro(&self, decl: &Decl) -> bool {
        let is_call = decl.is_named_by_call();
        let fits = |found: &Candidate| {
            found
                .entity
                .decl()
                .is_some_and(|own| own.parameters.is_empty() != is_call)
        };
        (is_call || decl.kind == Kind::Namespace)
            && self
                .macros_named(&decl.source.string(decl.at), decl.at.start)
                .iter()
                .any(fits)
    }

    fn resolve_use(&self, used: Use) -> Resolution {
        let Use {
            tokens,
            index,
            site,
            ..
        } = used;
        if let Some(entity) = self.macro_parameter(used).or_else(|| self.label(used)) {
            return Resolution::found(true, vec![entity], "in scope");
        }
        let (on, mut off) = self.macros_at(used);
        let is_surely_macro = on.first().is_some_and(|first| {
            first.reach == Reach::Sure
                && (site.shares_arm(&first.entity) || !self.has_rival(&first.entity))
        });
        let start = path_start(tokens, index);
        let other = match () {
            () if is_surely_macro || is_reserved(tokens.word(index), site.source.is_cpp()) => {
                Resolution::Outside("a keyword".to_owned())
            }
            () if matches!(tokens.before(start), b'.' | ARROW)
                && tokens.before(start - 1) != b'.' =>
            {
                self.resolve_member(used, start)
            }
            () => self.resolve_path(used, start, on.is_empty() && off.is_empty()),
        };
        if let Resolution::Found(Answer { entities, .. }) = &other {
            off.retain(|found| {
                entities
                    .first()
                    .is_none_or(|first| !self.only_renames(&found.entity, first))
            });
        }
        let entities = |macros: Vec<Candidate>| macros.into_iter().map(|found| found.entity);
        match other {
            Resolution::Found(answer)
                if on.is_empty() && off.is_empty()
                    || answer.entities.first().is_some_and(|first| {
                        first.is_local() || first.kind() == Kind::Member && answer.is_certain
                    }) =>
            {
                Resolution::Found(answer)
            }
            Resolution::Found(answer) => {
                let is_unseen = answer.entities.first().is_some_and(|first| {
                    !answer.is_certain
                        && !self.can_see(first.source())
                        && first.kind() != Kind::Function
                });
                let (before, after): (Vec<_>, Vec<_>) = on
                    .into_iter()
                    .partition(|found| found.reach > Reach::Possible || is_unseen);
                Resolution::found(
                    false,
                    entities(before)
                        .chain(answer.entities)
                        .chain(entities(after))
                        .chain(entities(off))
                        .collect(),
                    "a macro of this name may be in force",
                )
            }
            _ if !on.is_empty()
                || !off.is_empty() && !matches!(tokens.before(start), b'.' | ARROW) =>
            {
                let is_alone = on.len() == 1 && off.is_empty() && is_surely_macro;
                let reason = if is_alone {
                    "the macro in force"
                } else {
                    "depends on #if or on the architecture"
                };
                // An arm that is off in the asking file's own header is likelier than another architecture's.
                let mut all = [on, off].concat();
                all.sort_by_key(|found| found.reach < Reach::Sure);
                Resolution::found(is_alone, entities(all).collect(), reason)
            }
            other => self.made_of_argument(site).unwrap_or(other),
        }
    }

    /// In `PAGEFLAG(Dirty)`, `Dirty` stands for what is made of it.
    fn made_of_argument(&self, site: Site) -> Option<Resolution> {
        let at = site.source.identifier_at(site.offset)?;
        let made = self
            .event_at(at)
            .map_or_else(|| self.made_of(at), |event| vec![event]);
        (!made.is_empty())
            .then(|| Resolution::found(made.len() == 1, made, "a macro makes names of it"))
    }

    fn macro_parameter(&self, Use { name, site, .. }: Use) -> Option<Entity> {
        let (_, around) = site
            .source
            .around(site.offset)
            .next()
            .filter(|(_, found)| found.kind == Kind::Macro)?;
        let parameter = identifiers(&site.source.text, around.parameters, b"")
            .find(|at| at.of(&site.source.text) == name.as_bytes())?;
        Some(Entity::Parameter(site.source.clone(), parameter))
    }

    /// A label, or a local at its own declaration.
    fn label(
        &self,
        Use {
            tokens,
            index,
            name,
            site,
        }: Use,
    ) -> Option<Entity> {
        let local = match tokens.is(index.wrapping_sub(1), "goto") {
            true => site.source.find_in_locals(site.offset, |locals| {
                locals
                    .iter()
                    .find(|local| {
                        local.kind == Kind::Label && local.at.of(tokens.text) == name.as_bytes()
                    })
                    .cloned()
            }),
            false => site
                .source
                .kind_and_role(tokens.at(index))
                .0
                .and_then(|_| site.source.local_declared_at(site.offset)),
        };
        Some(Entity::Local(site.source.clone(), local?))
    }

    /// The macros that the name can call here: those whose `#if` arms are on, and the rest.
    fn macros_at(
        &self,
        Use {
            tokens,
            index,
            name,
            site,
        }: Use,
    ) -> (Vec<Candidate>, Vec<Candidate>) {
        let is_in_directive = site
            .source
            .line_around(site.offset)
            .of(tokens.text)
            .trim_ascii_start()
            .starts_with(b"#");
        let mut found = self.macros_named(name, site.offset);
        found.retain(|found| {
            // `#define f f` only tells other headers that `f` exists.
            let applies = |decl: &Decl| {
                (decl.parameters.is_empty() || tokens.tag(index + 1) == b'(')
                    && decl.body.of(&decl.source.text) != name.as_bytes()
            };
            let is_own_body = |decl: &Decl| {
                decl.source.path == site.source.path && decl.extent.contains(site.offset)
            };
            found.entity.decl().is_some_and(|decl| {
                (applies(decl)
                    || is_in_directive
                        && tokens.tag(index + 1) != b'('
                        && site
                            .source
                            .around(site.offset)
                            .all(|(_, around)| around.kind != Kind::Macro))
                    && !is_own_body(decl)
            })
        });
        found.into_iter().partition(|found| {
            site.shares_arm(&found.entity)
                || self.is_on(found.entity.source(), found.entity.at().start)
        })
    }

    /// The path that starts at a token and ends with the name, and the arguments if it is called.
    fn path_to(
        &self,
        Use { tokens, index, .. }: Use,
        start: usize,
    ) -> (Path, Option<Vec<std::ops::Range<usize>>>, bool) {
        let (mut path, after) = type_syntax::path(tokens, start, Tokens::after_expression_angles);
        let position = path
            .parts
            .iter()
            .position(|part| part.at == tokens.at(index));
        if position.is_none() {
            path = type_syntax::path(tokens, index, Tokens::after_angles).0;
        }
        let is_scope = position.unwrap_or(0) + 1 < path.parts.len() || tokens.tag(after) == SCOPE;
        path.parts.truncate(position.unwrap_or(0) + 1);
        let arguments = (!is_scope && tokens.tag(after) == b'(')
            .then(|| tokens.split(tokens.inside(after), Tokens::after_expression_angles));
        (path, arguments, is_scope)
    }

    fn resolve_member(&self, used: Use, start: usize) -> Resolution {
        let (Use { tokens, site, .. }, sign) = (used, start - 1);
        let (path, arguments, is_scope) = self.path_to(used, start);
        // After a lambda's or a function's parameters, an arrow leads to a type.
        let is_result_type = tokens.tag(sign) == ARROW
            && tokens.before(sign) == b')'
            && tokens.partner(sign - 1).is_some_and(|open| {
                tokens.before(open) == b']'
                    && operand_start(tokens, open).is_some_and(|first| tokens.tag(first) == b'[')
                    || site
                        .source
                        .declared_at(tokens.at(open.wrapping_sub(1)).start)
                        .is_some()
            });
        if is_scope
            || is_result_type
            || tokens.is(sign.wrapping_sub(1), "mutable")
            || tokens.is(sign.wrapping_sub(1), "const")
        {
            return self.resolve_path(used, start, true);
        }
        let designated = (tokens.tag(sign) == b'.')
            .then(|| self.designated(sign, tokens, site))
            .flatten();
        let first = operand_start(tokens, sign).filter(|_| designated.is_none());
        let receiver = designated
            .or_else(|| Some(self.type_of_range(first?..sign, tokens, site)))
            .unwrap_or_default();
        let quoted = first
            .map(|first| condensed(tokens.span(first..sign).of(tokens.text)))
            .filter(|text| text.len() <= LONGEST_QUOTE);
        let reason = format!(
            "{} is {receiver}",
            quoted.as_deref().unwrap_or(if first.is_some() {
                "the receiver"
            } else {
                "the initialised object"
            })
        );
        let object = self.object_of(receiver, tokens.tag(sign) == ARROW);
        let found = self.members_named(&object, &path, site);
        let clues = Clues {
            is_member: true,
            arguments: arguments.as_ref().map(Vec::len),
            ..Clues::default()
        };
        match &object.shape {
            _ if !found.is_empty() => {
                self.conclude(found, &object, (&path, arguments), used, reason)
            }
            Shape::Outside(_) if !object.is_doubtful => {
                Resolution::Outside(format!("{reason}, which is not defined in this checkout"))
            }
            Shape::Class(class) if !object.is_doubtful && self.inherits_from_outside(class) => {
                Resolution::Outside(format!(
                    "{reason}, which has this member from outside this checkout"
                ))
            }
            _ => Resolution::Open(clues),
        }
    }

    fn inherits_from_outside(&self, class: &super::Instance) -> bool {
        let is_outside = |class: &super::Instance| {
            is_library(&class.decl.source)
                || self
                    .bases(class)
                    .iter()
                    .any(|base| matches!(base.shape, Shape::Outside(_)))
        };
        self.has_known_bases(class)
            && (is_outside(class)
                || self
                    .ancestors(class)
                    .iter()
                    .any(|(base, _)| is_outside(base)))
    }

    fn resolve_path(&self, used: Use, start: usize, may_be_made: bool) -> Resolution {
        let Use {
            tokens,
            index,
            name,
            site,
        } = used;
        let (path, arguments, is_scope) = self.path_to(used, start);
        let is_tag = tokens.keyword(start.wrapping_sub(1)) == Some(Keyword::Tag)
            || tokens.is(start.wrapping_sub(1), "class") && site.source.is_cpp();
        // A word that another follows is a type, whatever a member or a local is called.
        let precedes_name = tokens.is_name(index + 1)
            && !crate::lang::cpp::keywords::looks_like_macro(tokens.word(index + 1));
        let want = [
            (is_scope, Want::Scope),
            (is_tag, Want::Tag),
            (precedes_name, Want::Type),
        ]
        .into_iter()
        .find(|(applies, _)| *applies)
        .map_or(Want::Any, |(_, want)| want);
        let qualifier = path
            .parts
            .len()
            .checked_sub(2)
            .map(|position| path.parts[position].name.clone());
        let object = if site.source.is_cpp() {
            self.this_object(site)
        } else {
            Type::default()
        };
        // In `A(int x) : x(x)`, the first `x` is the member.
        let is_initialised = tokens.enclosing(index).is_none()
            && matches!(tokens.before(start), b':' | b',')
            && arguments.is_some() | (tokens.tag(index + 1) == b'{');
        let member = if is_initialised {
            self.members_named(&object, &path, site)
        } else {
            self.member_named_by_macro(used)
        };
        let mut found = if member.is_empty() {
            self.lookup_path(&path, want, site)
        } else {
            Ok(member)
        };
        if let (Ok(found), Some(arguments), [_]) = (&mut found, &arguments, &path.parts[..]) {
            self.add_by_arguments(found, arguments, used);
        }
        let is_seen =
            |found: &Vec<Candidate>| found.first().is_some_and(|first| first.reach > Reach::None);
        if may_be_made && !found.as_ref().is_ok_and(is_seen) && !is_scope {
            let made = self.made_of_argument(site).or_else(|| {
                self.made_definitions(name, qualifier.as_deref())
                    .map(Resolution::Found)
            });
            let is_defined = found.as_ref().is_ok_and(|found| !found.is_empty());
            let is_better = |made: &Resolution| {
                !is_defined
                    || matches!(made, Resolution::Found(answer) if !answer.entities[0].source().language.is_c_family() || self.can_see(answer.entities[0].source()) && answer.entities[0].name() == name)
            };
            if let Some(made) = made.filter(is_better) {
                return made;
            }
        }
        let is_called = arguments.is_some()
            || tokens.before(index) == b'*'
                && tokens.tag(index + 1) == b')'
                && tokens.tag(index + 2) == b'(';
        let is_free = is_called && !site.source.is_cpp();
        let clues = Clues {
            is_member: false,
            is_free,
            qualifier,
            arguments: arguments.as_ref().map(Vec::len),
        };
        match found {
            Ok(found) if !found.is_empty() => {
                self.conclude(found, &object, (&path, arguments), used, String::new())
            }
            Err(scope)
                if scope.is_known()
                    && !scope.is_doubtful
                    && self
                        .navigator
                        .listings(&path.parts[0].name)
                        .iter()
                        .any(|listing| listing.kind == Kind::Typedef) =>
            {
                Resolution::Outside(format!("{scope} is not defined in this checkout"))
            }
            _ if path.parts[0].name == "std" => {
                Resolution::Outside("part of the standard library".to_owned())
            }
            _ => Resolution::Open(clues),
        }
    }

    /// `offsetof(struct a, b)` and `list_for_each_entry(item, head, b)` name a member with no receiver.
    fn member_named_by_macro(
        &self,
        Use {
            tokens,
            index,
            name,
            site,
        }: Use,
    ) -> Vec<Candidate> {
        let owner = || {
            let open = (tokens.before(index) == b',' && tokens.tag(index + 1) == b')')
                .then(|| tokens.partner(index + 1))??;
            let (called, arguments) = (
                site.source.string(tokens.at(open.wrapping_sub(1))),
                tokens.macro_arguments(open),
            );
            let previous = arguments.get(arguments.len().checked_sub(2)?)?.clone();
            let is_macro = called == "offsetof"
                || self
                    .macro_in_force(&called, &[(site.source, site.offset)])
                    .is_some();
            match () {
                () if !is_macro => None,
                () if tokens.keyword(previous.start) == Some(Keyword::Tag)
                    || called == "offsetof" =>
                {
                    Some(self.resolve_type(&type_syntax::type_id(tokens, previous), site))
                }
                () if self
                    .lookup(name, Want::Any, site)
                    .iter()
                    .any(|found| found.reach > Reach::None) =>
                {
                    None
                }
                () => arguments
                    .into_iter()
                    .map(|range| self.type_of_range(range, tokens, site).core().clone())
                    .find(|owner| {
                        owner
                            .class()
                            .is_some_and(|class| !self.member(class, name, Want::Any).is_empty())
                    }),
            }
        };
        owner()
            .and_then(|owner| Some(self.member(owner.class()?, name, Want::Any)))
            .unwrap_or_default()
    }

    /// A call also finds functions in the namespaces of its arguments' types.
    fn add_by_arguments(
        &self,
        found: &mut Vec<Candidate>,
        arguments: &[std::ops::Range<usize>],
        Use {
            tokens, name, site, ..
        }: Use,
    ) {
        let seen = || found.iter().filter(|found| found.reach > Reach::None);
        let is_free_function = |found: &Candidate| {
            found.entity.decl().is_some_and(|decl| {
                decl.kind.is_callable()
                    && decl
                        .holder()
                        .is_none_or(|holder| holder.kind == Kind::Namespace)
            })
        };
        let is_new = |container: &str| {
            seen().all(|found| {
                found
                    .entity
                    .decl()
                    .is_some_and(|decl| decl.container() != container)
            })
        };
        let has_others = || {
            self.navigator.listings(name).iter().any(|listing| {
                listing.kind.is_callable()
                    && is_new(&listing.container)
                    && self.may_reach(listing.file)
            })
        };
        if !site.source.is_cpp() || !seen().all(is_free_function) || !has_others() {
            return;
        }
        for range in arguments {
            let Some(class) = self
                .type_of_range(range.clone(), tokens, site)
                .core()
                .class()
                .cloned()
            else {
                continue;
            };
            let namespace = std::iter::successors(Some(class.decl), Decl::holder)
                .take_while(|decl| decl.kind != Kind::Namespace)
                .last();
            let mut more = self.lookup_in(
                &Scope::Namespace(
                    namespace
                        .map(|outermost| outermost.container().to_owned())
                        .unwrap_or_default(),
                ),
                name,
                Want::Any,
                site,
            );
            more.retain(|new| {
                new.entity.kind().is_callable()
                    && new.reach > Reach::None
                    && found
                        .iter()
                        .all(|known| known.entity.key() != new.entity.key())
            });
            found.retain(|known| more.is_empty() || known.reach > Reach::None);
            found.extend(more);
        }
    }

    fn conclude(
        &self,
        found: Vec<Candidate>,
        object: &Type,
        (path, arguments): (&Path, Option<Vec<std::ops::Range<usize>>>),
        used: Use,
        reason: String,
    ) -> Resolution {
        let (count, mut found, source) = (found.len(), found, used.site.source);
        let is_excluded = |found: &Candidate| {
            found.entity.source().path == source.path
                && conditions::exclude_each_other(
                    source.outline(),
                    found.entity.at().start,
                    used.site.offset,
                )
        };
        if !found.iter().all(is_excluded) {
            found.retain(|found| !is_excluded(found));
        }
        let (chosen, is_sure) = match (arguments, path.parts.last()) {
            (Some(arguments), Some(name)) => {
                self.call_with(found, object, name, &arguments, used.tokens, used.site)
            }
            _ => (found, true),
        };
        if chosen
            .first()
            .is_some_and(|first| is_library(first.entity.source()))
        {
            return Resolution::Outside("part of the standard library".to_owned());
        }
        let (settled, is_alone) = self.settle(&chosen);
        let Some(first) = settled.first() else {
            return Resolution::Open(Clues::default());
        };
        let reason = match () {
            () if !reason.is_empty() => reason,
            () if first.entity.is_local() => "in scope".to_owned(),
            () if first.reach == Reach::None => {
                "declared in a file that this one is not known to include".to_owned()
            }
            () if settled.len() > 1 => format!("{} definitions can be meant", settled.len()),
            () if chosen.len() < count && first.entity.kind().is_callable() => {
                "the overload that fits the arguments".to_owned()
            }
            () => format!("{} is in scope", first.entity.qualified()),
        };
        let is_certain = is_sure
            && is_alone
            && !(object.is_doubtful
                && first.entity.decl().is_some_and(|decl| {
                    decl.holder().is_some_and(|holder| holder.kind.is_class())
                }));
        Resolution::found(
            is_certain,
            settled
                .into_iter()
                .map(|candidate| candidate.entity)
                .collect(),
            reason,
        )
    }
}
