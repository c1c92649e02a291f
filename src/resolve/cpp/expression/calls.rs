//! A call as a whole: the functions that it can mean, as its arguments instantiate them.

use super::Meant;
use crate::lang::cpp::expression::{self, Expression};
use crate::lang::cpp::operands::operand_start;
use crate::lang::cpp::tokens::Tokens;
use crate::resolve::cpp::initialisers::declared_at;
use crate::resolve::cpp::lookup::{Candidate, Want};
use crate::resolve::cpp::types::{Type, UNBOUND};
use crate::resolve::cpp::unit::{Site, Unit};

impl Unit<'_> {
    /// The functions or constructors that the brackets opening at a token call, the likeliest first.
    pub fn called_by(&self, tokens: Tokens, open: usize, site: Site) -> Vec<Candidate> {
        let arguments = expression::arguments(tokens, open);
        let constructors = |class: Type| {
            self.constructor_for(&class, &arguments, site)
                .unwrap_or_default()
                .candidates
        };

        // `Box box(1)`
        let variable = declared_at(site.source, tokens.at(open.wrapping_sub(1)).start);
        if let Some(variable) = variable.filter(|_| !site.is_in_expansion()) {
            return constructors(self.type_of_symbol(&variable, &UNBOUND));
        }

        let callee =
            operand_start(tokens, open).map(|start| expression::parse(tokens, start..open));
        let (meant, path) = match &callee {
            Some(Expression::Name(path)) => {
                (self.name(path, Some(&arguments), Want::Any, site), path)
            }
            Some(Expression::Member {
                receiver,
                access,
                name,
            }) => {
                let object = self.object_reached(receiver, *access, site);
                (self.member_of(object, name, Some(&arguments), site), name)
            }
            _ => return Vec::new(),
        };
        let (Meant::Found(meaning), Some(name)) = (meant, path.parts.last()) else {
            return Vec::new();
        };
        if meaning
            .found
            .first()
            .is_some_and(|first| first.kind().is_type())
        {
            return constructors(self.named_type(&meaning.found, name, site));
        }

        let call = self.call(meaning.object.as_ref(), name, &arguments, site);
        let functions = meaning
            .found
            .candidates
            .iter()
            .filter(|found| found.symbol.kind().is_callable());
        functions
            .map(|function| self.instantiated(function, &call))
            .collect()
    }

    /// What each of those functions takes one argument as.
    pub fn parameters_called(
        &self,
        tokens: Tokens,
        open: usize,
        position: usize,
        site: Site,
    ) -> Vec<Type> {
        let parameter = |function: &Candidate| {
            let parameters = self.parameter_types(&function.symbol, &function.bindings);
            parameters.get(position).cloned().unwrap_or_default()
        };
        self.called_by(tokens, open, site)
            .iter()
            .map(parameter)
            .collect()
    }
}
