//! What an operator, a literal's suffix, `new` or `delete` calls.

use super::is_in_code;
use crate::evidence::Reason;
use crate::lang::Span;
use crate::lang::cpp::builtin::Builtin;
use crate::lang::cpp::expression::{self, Expression};
use crate::lang::cpp::operations::{self, Fixity, Sign, UNARY};
use crate::lang::cpp::tokens::{SCOPE, Tokens, WORD};
use crate::resolve::cpp::expression::Meant;
use crate::resolve::cpp::lookup::Want;
use crate::resolve::cpp::overloads::Call;
use crate::resolve::cpp::types::Type;
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::semantics::Resolution;
use crate::source::Source;

/// The most tokens in a number such as `1.5e-3_km`.
const LONGEST_NUMBER: usize = 5;

/// The operator or the literal at an offset, or for the `~` of `a.~Box()` the name after it.
pub fn sign_covering(source: &Source, offset: u32) -> Option<Span> {
    let (passage, index) = source.passage_at(offset).filter(|_| source.is_cpp())?;
    let tokens = passage.tokens(source);

    if tokens.tag(index) == b'~'
        && matches!(tokens.word(index.wrapping_sub(1)), b"." | b"->" | b"::")
    {
        return Some(tokens.at(index + 1));
    }
    let mut literal = (index..index + LONGEST_NUMBER)
        .filter_map(|last| operations::suffixed_literal(tokens, last));
    match literal.find(|literal| literal.contains(&index)) {
        Some(literal) => Some(tokens.at(literal.end - 1)),
        None => operations::sign_at(tokens, index).map(|sign| tokens.span(sign.tokens)),
    }
}

/// Whether a sign is a part of a declaration, as those of `Box *box = …` and `Box box(1)` are.
fn is_declarator(sign: &Sign, tokens: Tokens, source: &Source) -> bool {
    let is_declared = |index: usize| {
        tokens.tag(index) == WORD && source.kind_and_role(tokens.at(index)).0.is_some()
    };
    let is_layer = |index: &usize| matches!(tokens.word(*index), b"*" | b"&" | b">" | b"const");

    let name = (sign.tokens.end..tokens.len()).find(|index| !is_layer(index));
    is_declared(sign.tokens.start.wrapping_sub(1))
        || is_layer(&sign.tokens.start) && name.is_some_and(is_declared)
}

impl Unit<'_> {
    /// What the token at an index calls. `None` if it is a name, or no operator after all.
    pub fn resolve_unnamed(&self, tokens: Tokens, index: usize, site: Site) -> Option<Resolution> {
        if !site.source.is_cpp() {
            return None;
        }
        if let Some(literal) = operations::suffixed_literal(tokens, index) {
            return self.resolve_literal(&expression::parse(tokens, literal), site);
        }

        let is_keyword = tokens.tag(index) == WORD && !tokens.follows(index, "operator");
        match tokens.word(index) {
            b"delete" if is_keyword => self.resolve_deletion(tokens, index, site),
            b"new" if is_keyword => self.resolve_allocator(tokens, index, site),
            _ => self.resolve_sign(&operations::sign_at(tokens, index)?, tokens, site),
        }
    }

    fn resolve_literal(&self, literal: &Expression, site: Site) -> Option<Resolution> {
        let Expression::Call(callee, arguments) = literal else {
            return None;
        };
        let Expression::Name(path) = &**callee else {
            return None;
        };
        Some(self.conclude(
            self.name(path, Some(arguments), Want::Any, site),
            None,
            site,
        ))
    }

    fn resolve_sign(&self, sign: &Sign, tokens: Tokens, site: Site) -> Option<Resolution> {
        if !is_in_code(site.source, site.offset) || is_declarator(sign, tokens, site.source) {
            return None;
        }
        let first = sign.first_operand(tokens);
        let first_type = self.type_of(&first, site);

        // Only an object's method can be called or indexed, and `f(x)` need not have `x` typed.
        let needs_object =
            sign.fixity == Fixity::Postfix && !matches!(tokens.tag(sign.tokens.start), b'+' | b'-');
        if needs_object && first_type.class().is_none() {
            return Some(Resolution::Outside(unoverloaded(&[first_type])));
        }
        if self.names_type(&first, site) {
            return None;
        }

        let others = sign.other_operands(tokens);
        let others = others.iter().map(|operand| self.type_of(operand, site));
        let operands: Vec<Type> = [first_type].into_iter().chain(others).collect();

        let found = self.operator_for(&sign.name(tokens), &operands, site);
        if found.is_empty() {
            return Some(Resolution::Outside(unoverloaded(&operands)));
        }
        Some(self.conclude(Meant::of(found), Some(Reason::FittingOverload), site))
    }

    /// `Box(1)` and `Box &` have a type where an operand would be.
    fn names_type(&self, operand: &Expression, site: Site) -> bool {
        let Expression::Name(path) = operand else {
            return false;
        };
        let found = self.lookup_path(path, Want::Any, site).unwrap_or_default();
        found.first().is_some_and(|first| first.kind().is_type())
    }

    /// The type of the object that the `new` or the `delete` at a token is for.
    fn allocated_at(&self, tokens: Tokens, keyword: usize, site: Site) -> Type {
        let start = match tokens.word(keyword) {
            b"new" => keyword,
            _ if tokens.tag(keyword + 1) == b'[' => tokens.skip(keyword + 1),
            _ => keyword + 1,
        };
        let pointer = self.type_of(&expression::operand_from(tokens, start, UNARY), site);
        pointer.pointee().unwrap_or_default()
    }

    /// A destructor that is not written runs its base's.
    fn resolve_deletion(&self, tokens: Tokens, keyword: usize, site: Site) -> Option<Resolution> {
        let object = self.allocated_at(tokens, keyword, site);
        let bases = self
            .ancestors(object.class()?)
            .into_iter()
            .map(|base| base.class);

        let destructor = |of: Type| {
            let class = of.class()?;
            let found = self.member(class, &format!("~{}", class.decl.name()), Want::Any);
            (!found.is_empty()).then(|| found.resting_on(of.confidence().and(object.confidence())))
        };
        let found = [object.clone()]
            .into_iter()
            .chain(bases)
            .find_map(destructor)?;
        Some(self.conclude(
            Meant::of(found),
            Some(Reason::Destroys(object.to_string())),
            site,
        ))
    }

    /// The `operator new` or the `operator delete` of a class, or else the checkout's global one.
    pub(super) fn resolve_allocator(
        &self,
        tokens: Tokens,
        keyword: usize,
        site: Site,
    ) -> Option<Resolution> {
        let is_new = tokens.is(keyword, "new");
        let has_place = is_new && tokens.tag(keyword + 1) == b'(';
        let after_place = if has_place {
            tokens.skip(keyword + 1)
        } else {
            keyword + 1
        };

        let is_of_type =
            |index: &usize| is_new && matches!(tokens.tag(*index), WORD | SCOPE | b'*' | b'<');
        let after_type = tokens
            .outer_of_type(after_place)
            .find(|index| !is_of_type(index));
        let is_array = after_type.is_some_and(|index| tokens.tag(index) == b'[');
        let name = format!(
            "operator {}{}",
            if is_new { "new" } else { "delete" },
            if is_array { "[]" } else { "" }
        );

        let object = self.allocated_at(tokens, keyword, site);
        let mut found = self.member_of_any(&object, &name, Want::Any);
        if found.is_empty() || tokens.follows(keyword, "::") {
            found = self.lookup_qualified("", &name, Want::Any, site);
        }

        let first = if is_new {
            Builtin::UnsignedLong.into()
        } else {
            Type::from(Builtin::Void).pointer()
        };
        let place = if has_place {
            expression::arguments(tokens, keyword + 1).list
        } else {
            Vec::new()
        };
        let arguments: Vec<Type> = [first]
            .into_iter()
            .chain(place.iter().map(|one| self.type_of(one, site)))
            .collect();

        let found = self.viable(found, &Call::of_types(None, &arguments));
        (!found.is_empty()).then(|| {
            self.conclude(
                Meant::of(found.resting_on(object.confidence())),
                Some(Reason::FittingOverload),
                site,
            )
        })
    }
}

/// Why no function was found for an operator.
fn unoverloaded(operands: &[Type]) -> Reason {
    let is_from_outside = |operand: &Type| {
        operand.shape.outside_name().is_some()
            || operand.class().is_some_and(|class| class.decl.is_sketch())
    };

    if !operands.iter().all(Type::is_known) {
        Reason::UntypedOperand
    } else if operands.iter().any(is_from_outside) {
        Reason::NotInCheckout
    } else {
        Reason::BuiltInOperator
    }
}
