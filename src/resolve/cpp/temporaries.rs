//! The variables that a macro's expansion declares. They stand in no file, so no lookup finds them.

use super::types::Type;
use super::unit::{Site, Unit};
use crate::lang::cpp::expression::{self, Expression};
use crate::lang::cpp::locals::{self, Local, Origin};
use crate::lang::cpp::tokens::{self, Tokens};
use crate::lang::cpp::type_syntax::{self, Base, TypeSyntax};
use crate::lang::{Conventions, Kind, Span};
use crate::resolve::Symbol;

pub struct Temporary {
    pub name: String,
    /// Where its name stands in the expansion.
    pub at: Span,
    pub typing: Typing,
    /// What the file knows it as, if the file writes its name as a declaration.
    pub symbol: Option<Symbol>,
}

pub enum Typing {
    Written(TypeSyntax),
    Deduced(Expression),
    Known(Type),
}

/// The variables of some statements, in the order of the text.
pub fn declared_in(tokens: Tokens, is_cpp: bool, conventions: &Conventions) -> Vec<Temporary> {
    let mut locals = locals::in_statements(tokens, is_cpp, conventions);
    locals.retain(|local| matches!(local.kind, Kind::Local | Kind::Argument));

    let temporary = |local: &Local| Temporary {
        name: String::from_utf8_lossy(local.at.of(tokens.text)).into_owned(),
        at: local.at,
        typing: typing(local, tokens),
        symbol: None,
    };
    locals.iter().map(temporary).collect()
}

fn typing(local: &Local, tokens: Tokens) -> Typing {
    let text = tokens.text;
    let read = |span: Span| tokens::read(text, &[], span, &[]);
    let (specifiers, declarator) = (read(local.specifiers), read(local.declarator));

    let written = type_syntax::declared(
        Tokens {
            text,
            list: &specifiers,
        },
        Tokens {
            text,
            list: &declarator,
        },
        local.at,
    );
    match (&written.base, local.origin) {
        (Base::Auto, Origin::Value(value)) => {
            Typing::Deduced(expression::parse(tokens, tokens.range_of(value)))
        }
        _ => Typing::Written(written),
    }
}

impl<'s> Site<'s> {
    /// The latest temporary of a name.
    pub fn temporary(self, name: &[u8]) -> Option<&'s Temporary> {
        self.temporaries
            .iter()
            .rfind(|found| found.name.as_bytes() == name)
    }

    /// The same place in an expansion, with what that has declared up to an offset of its own.
    pub fn knowing(self, temporaries: &'s [Temporary], offset: u32) -> Site<'s> {
        let count = temporaries.partition_point(|found| found.at.start <= offset);
        let mut site = self;
        site.temporaries = &temporaries[..count];
        site
    }
}

impl Unit<'_> {
    pub fn type_of_temporary(&self, temporary: &Temporary, site: Site) -> Type {
        // In `typeof(x) x = …`, the first `x` is an earlier one.
        let count = site
            .temporaries
            .partition_point(|other| other.at.start < temporary.at.start);
        let mut before = site;
        before.temporaries = &site.temporaries[..count];

        let declared = match &temporary.typing {
            Typing::Written(written) => self.resolve_type(written, before),
            Typing::Deduced(value) => self.type_of(value, before).decayed(),
            Typing::Known(known) => known.clone(),
        };
        declared.lvalue()
    }
}
