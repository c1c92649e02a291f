//! Braced initialisers and assignments: which member a designator names, and which an item fills.

use std::sync::Arc;

use super::lookup::{Candidate, Want};
use super::types::{Shape, Type, UNBOUND};
use super::unit::{Site, Unit};
use crate::evidence::{Confidence, Doubt, Gap};
use crate::lang::Span;
use crate::lang::cpp::keywords::is_shouted;
use crate::lang::cpp::operands::captures_before;
use crate::lang::cpp::operands::operand_start;
use crate::lang::cpp::tokens::{NUMBER, Tokens, WORD};
use crate::lang::cpp::{conditions, expression, type_syntax};
use crate::resolve::{Decl, Related, Symbol, SymbolId, memo};
use crate::source::Source;

/// The most tokens between a declared name and its initialiser.
const LONGEST_HEAD: usize = 64;
/// The most bytes between a class's name and the brace of a variable's initialiser.
const LONGEST_DECLARATOR: usize = 200;
/// From this many tokens on, a list's layout is remembered.
const LONG_LIST: usize = 128;

/// Which member an item of a list fills.
#[derive(Clone, Copy, Default)]
pub struct Placed {
    /// The offset at which the item ends.
    end: u32,
    position: usize,
    /// The position of the last member that was named, or else the first.
    counted_from: usize,
    /// A directive, or an item that leaves out braces, has come since.
    is_miscounted: bool,
    /// An `#if` may leave out one of the members that were counted.
    is_conditional: bool,
}

/// An item's place in a list.
struct Item {
    whole: Type,
    position: usize,
}

impl Unit<'_> {
    /// If the `.` or `[` at a token is part of a designator, the type whose part it picks.
    pub(super) fn designated(&self, sign: usize, tokens: Tokens, site: Site) -> Option<Type> {
        match tokens.before(sign) {
            b'{' | b',' => {
                let open = tokens
                    .enclosing(sign)
                    .filter(|&open| tokens.tag(open) == b'{')?;
                Some(self.type_of_braces(open, tokens, site))
            }
            b']' | WORD => memo::step(|| self.picked_by(sign - 1, tokens, site)),
            _ => None,
        }
    }

    /// The type that the designator ending at a token picks.
    fn picked_by(&self, last: usize, tokens: Tokens, site: Site) -> Option<Type> {
        let (sign, step) = match tokens.tag(last) {
            b']' => (tokens.partner(last)?, tokens.partner(last)?),
            _ if tokens.before(last) == b'.' => (last - 1, last),
            _ => return None,
        };
        Some(self.type_of_step(&self.designated(sign, tokens, site)?, tokens, step))
    }

    /// The type that the braces opening at a token initialise.
    pub(super) fn type_of_braces(&self, open: usize, tokens: Tokens, site: Site) -> Type {
        memo::step(|| match tokens.before(open) {
            b'=' => {
                let designated = self.picked_by(open.wrapping_sub(2), tokens, site);
                designated.unwrap_or_else(|| self.type_assigned(open - 1, tokens, site))
            }
            b')' => {
                let cast = tokens
                    .partner(open - 1)
                    .map(|cast| type_syntax::type_id(tokens, tokens.inside(cast)));
                cast.map_or_else(Type::default, |cast| self.resolve_type(&cast, site))
            }
            b'{' | b'(' | b',' if let Some(passed) = self.type_passed(open, tokens, site) => passed,
            b'{' | b',' => {
                let item = self.item_at(open, tokens, site);
                item.map_or_else(Type::default, |item| {
                    self.type_of_field(&item.whole, item.position)
                })
            }
            WORD if tokens.is(open - 1, "return") => self.type_returned(tokens, open, site),
            _ => self.type_assigned(open, tokens, site),
        })
    }

    /// The result of the function that a `return` stands in. That of a lambda is not known.
    pub(super) fn type_returned(&self, tokens: Tokens, value: usize, site: Site) -> Type {
        let is_lambda =
            |body: usize| tokens.tag(body) == b'{' && captures_before(tokens, body).is_some();
        let function = site.source.scope_at(site.offset);

        match function.filter(|_| !tokens.brackets_around(value).any(is_lambda)) {
            Some((index, _)) => self
                .type_of_symbol(&Decl::new(site.source, index).into(), &UNBOUND)
                .result(),
            None => Type::default(),
        }
    }

    /// If the braces that open at a token are an argument, of a function or of a constructor, the
    /// type that they are passed as.
    fn type_passed(&self, braces: usize, tokens: Tokens, site: Site) -> Option<Type> {
        let open = tokens.enclosing(braces).filter(|_| site.source.is_cpp())?;
        let arguments = tokens.split(tokens.inside(open), Tokens::after_expression_angles);
        let position = arguments
            .iter()
            .position(|argument| argument.start == braces)?;

        let wanted = if tokens.tag(open) == b'(' {
            self.parameters_called(tokens, open, position, site)
        } else {
            self.parameters_listed(&self.type_of_braces(open, tokens, site), position)?
        };

        // Of several overloads, only one whose class has the first member that is named can be meant.
        let designated = String::from_utf8_lossy(tokens.word(braces + 2));
        let has_member = |of: &Type| {
            tokens.tag(braces + 1) != b'.'
                || !self.member_of_any(of, &designated, Want::Any).is_empty()
        };
        let mut fitting = wanted.into_iter().map(Type::referred).filter(has_member);

        let first = fitting.next().unwrap_or_default();
        Some(fitting.fold(first, |first, other| {
            let is_same = first.shape == other.shape;
            first
                .rivalled_by(&other)
                .resting_on(Confidence::proved_if(is_same, Doubt::Overload))
        }))
    }

    /// What the constructors of a class take one item of a list as. `None` if it has none, and so
    /// takes the list for its members.
    fn parameters_listed(&self, whole: &Type, position: usize) -> Option<Vec<Type>> {
        if let Some(element) = self
            .listed_element(whole)
            .filter(|_| whole.class().is_some())
        {
            return Some(vec![element]);
        }
        let constructors = self.constructors(whole.class()?).candidates;
        let (of_lists, others): (Vec<_>, Vec<_>) =
            constructors.iter().partition(|one| self.takes_list(one));

        let parameter = |constructor: &&Candidate, position: usize| {
            self.parameter_types(&constructor.symbol, &constructor.bindings)
                .get(position)
                .cloned()
        };
        let elements = of_lists
            .iter()
            .filter_map(|one| self.listed_element(&parameter(one, 0)?));
        let parameters = others.iter().filter_map(|one| parameter(one, position));
        (!constructors.is_empty()).then(|| elements.chain(parameters).collect())
    }

    /// The type of the variable, declared or not, whose last token is just before `end`.
    pub(super) fn type_assigned(&self, end: usize, tokens: Tokens, site: Site) -> Type {
        let declared = |index: usize| {
            let start = tokens.at(index).start;
            if site.is_in_expansion() {
                let temporary = site
                    .temporaries
                    .iter()
                    .find(|found| found.at.start == start)?;
                return Some(self.type_of_temporary(temporary, site));
            }
            Some(self.type_of_symbol(&declared_at(site.source, start)?, &UNBOUND))
        };
        if let Some(of_variable) = head_before(tokens, end).find_map(declared) {
            return of_variable;
        }

        let assigned =
            operand_start(tokens, end).map(|start| expression::parse(tokens, start..end));
        assigned.map_or_else(Type::default, |assigned| self.type_of(&assigned, site))
    }

    /// For the item of a list that holds a token, the list's type and the item's position in it.
    fn item_at(&self, token: usize, tokens: Tokens, site: Site) -> Option<Item> {
        let open = tokens
            .enclosing(token)
            .filter(|&open| tokens.tag(open) == b'{')?;
        let whole = self.type_of_braces(open, tokens, site);
        let Some(class) = whole.class().map(|class| class.decl.clone()) else {
            return Some(Item { whole, position: 0 });
        };
        let fields = self.fields(&class);

        let layout = self.layout(open, &whole, &fields, tokens, site);
        let &Placed {
            position,
            counted_from,
            is_miscounted,
            is_conditional,
            ..
        } = layout.get(layout.partition_point(|item| item.end <= tokens.at(token).start))?;
        if is_miscounted {
            self.resolver.note(Gap::UncountedItems {
                class: class.qualified(),
            });
            return None;
        }

        // A macro on the way may bring any number of members, and an `#if` may leave one out.
        let counted = fields.get(counted_from..=position)?;
        let start = if counted_from == 0 && position > 0 || tokens.tag(open + 1) != b'.' {
            0
        } else {
            counted[0].at.start
        };
        if self
            .first_mixin(&class)
            .is_some_and(|mixin| start < mixin && mixin < fields[position].at.start)
        {
            return None;
        }

        let confidence = Confidence::proved_if(!is_conditional, Doubt::Condition);
        Some(Item {
            whole: whole.resting_on(confidence),
            position,
        })
    }

    /// Where each item of the list that opens at a token goes. A long list is worked out once.
    fn layout(
        &self,
        open: usize,
        whole: &Type,
        fields: &[Decl],
        tokens: Tokens,
        site: Site,
    ) -> Arc<[Placed]> {
        let work_out = || self.place_items(open, whole, fields, tokens).into();
        if tokens.inside(open).len() < LONG_LIST || site.is_in_expansion() {
            return work_out();
        }
        let key = (
            SymbolId::at(site.source, tokens.at(open).start),
            whole.clone(),
        );
        self.memos.layouts.get(&key, work_out)
    }

    fn place_items(
        &self,
        open: usize,
        whole: &Type,
        fields: &[Decl],
        tokens: Tokens,
    ) -> Vec<Placed> {
        let mut items = Vec::new();
        let mut next = Placed::default();
        let mut previous_end = tokens.at(open).end;

        for range in tokens.split(tokens.inside(open), Tokens::after_expression_angles) {
            let between = Span {
                start: previous_end,
                end: tokens.at(range.start).start.max(previous_end),
            };
            next.is_miscounted |= has_directive(between.of(tokens.text));

            // `.size = 1` starts the count afresh. It most often names the next member.
            if tokens.tag(range.start) == b'.' {
                let is_named = |&index: &usize| {
                    fields[index].name().as_bytes() == tokens.word(range.start + 1)
                };
                let from = next.position.min(fields.len());
                if let Some(named) = (from..fields.len()).chain(0..from).find(is_named) {
                    next = Placed {
                        position: named,
                        counted_from: named,
                        ..Placed::default()
                    };
                }
            }

            next.end = tokens.at(range.end.saturating_sub(1)).end;
            next.is_conditional |= fields.get(next.position).is_some_and(may_be_left_out);
            items.push(next);

            next.is_miscounted |= self.leaves_out_braces(whole, next.position, tokens, range.start);
            next.position += 1;
            previous_end = tokens.at(range.end.saturating_sub(1)).end;
        }
        items
    }

    /// Whether an item is the first of several that fill one member, as the `1` of `{ 1, 2, f }`
    /// is if the first member is `int pair[2]`.
    fn leaves_out_braces(
        &self,
        whole: &Type,
        position: usize,
        tokens: Tokens,
        item: usize,
    ) -> bool {
        let is_number = tokens.tag(item) == NUMBER;
        let is_name = tokens.tag(item) == WORD
            && tokens.tag(item + 1) == b','
            && !is_shouted(tokens.word(item));
        if !is_number && !is_name {
            return false;
        }

        match &self.type_of_field(whole, position).shape {
            Shape::Array(_) => true,
            Shape::Class(class) => is_number && self.constructors(class).is_empty(),
            _ => false,
        }
    }

    /// The member that the item at a token fills.
    pub(super) fn field_filled_at(
        &self,
        token: usize,
        tokens: Tokens,
        site: Site,
    ) -> Option<Related> {
        let item = self.item_at(token, tokens, site)?;
        let field = self
            .fields(&item.whole.class()?.decl)
            .get(item.position)?
            .clone();
        Some(Related::new(field, item.whole.confidence()))
    }
}

/// The words before an initialiser, the last first. Attributes and array bounds can stand between
/// it and the declared name.
pub(super) fn head_before(tokens: Tokens, end: usize) -> impl Iterator<Item = usize> {
    let head = (end.saturating_sub(LONGEST_HEAD)..end).rev();
    head.take_while(move |&index| !matches!(tokens.tag(index), b';' | b'{' | b'}' | b'='))
        .filter(move |&index| tokens.tag(index) == WORD)
}

/// The declaration or the local whose name starts at an offset.
pub(super) fn declared_at(source: &Arc<Source>, offset: u32) -> Option<Symbol> {
    let local = || {
        let local = source.local_declared_at(offset)?;
        Some(Symbol::Local(source.clone(), local.at, local.kind))
    };
    Decl::written_at(source, offset)
        .map(Symbol::from)
        .or_else(local)
}

fn may_be_left_out(field: &Decl) -> bool {
    let class = field.parent().map(|class| class.at.start);
    !conditions::requirements(field.source.outline(), field.at.start, class)
        .list
        .is_empty()
}

fn has_directive(text: &[u8]) -> bool {
    text.split(|&byte| byte == b'\n')
        .skip(1)
        .any(|line| line.trim_ascii_start().starts_with(b"#"))
}

/// The names that stand as items in the lists that initialise variables of a class.
pub fn listed_items(source: &Source, class: &str) -> Vec<Span> {
    let is_item = |at: &Span| {
        let before = source.text[..at.start as usize].trim_ascii_end();
        let line = source
            .line_around(before.len().saturating_sub(1) as u32)
            .of(&source.text);
        let follows_directive = line.trim_ascii_start().starts_with(b"#");
        (follows_directive || matches!(before.last(), Some(b'{' | b',' | b'&' | b'/' | b'\\')))
            && source.is_code(at.start)
    };

    let lists = source
        .occurrences(class)
        .into_iter()
        .filter_map(|at| initialiser_after(source, at));
    lists
        .flat_map(|list| source.identifiers(list))
        .filter(is_item)
        .collect()
}

/// For the `T` of `T a[] = { … }`, the braces.
fn initialiser_after(source: &Source, name: Span) -> Option<Span> {
    let rest = &source.text[name.end as usize..];
    let stop = rest
        .iter()
        .take(LONGEST_DECLARATOR)
        .position(|byte| b";{(,".contains(byte))?;
    if rest[stop] != b'{' || !rest[..stop].trim_ascii_end().ends_with(b"=") {
        return None;
    }

    let (passage, open) = source.passage_at(name.end + stop as u32)?;
    let tokens = passage.tokens(source);
    Some(tokens.span(open..tokens.skip(open)))
}
