//! The explicit specialisation that stands in for a chosen function template.

use crate::evidence::Doubt;
use crate::lang::Span;
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::tokens::Tokens;
use crate::lang::cpp::type_syntax;
use crate::resolve::Decl;
use crate::resolve::cpp::lookup::Candidate;
use crate::resolve::cpp::types::{Type, template_parameters};
use crate::resolve::cpp::unit::{Site, Unit};

impl Unit<'_> {
    /// Puts explicit specialisations in place of the templates that were chosen, where they apply.
    pub(super) fn specialised(
        &self,
        chosen: Vec<Candidate>,
        specialisations: Vec<Candidate>,
        ambiguity: &mut Doubt,
    ) -> Vec<Candidate> {
        if chosen.is_empty() {
            return specialisations;
        }

        let specialisations = self.distinct_functions(specialisations);
        let mut all = Vec::new();
        for template in chosen {
            let judge = |special: &Candidate| (special.clone(), self.applies(special, &template));
            let judged: Vec<(Candidate, Truth)> = specialisations.iter().map(judge).collect();

            let sure = judged
                .iter()
                .filter(|(_, applies)| *applies == Truth::On)
                .map(|(special, _)| special.clone());
            let before = all.len();
            all.extend(sure);
            if all.len() == before {
                all.push(template);
                all.extend(
                    judged
                        .into_iter()
                        .filter(|(_, applies)| *applies > Truth::Off)
                        .map(|(special, _)| special),
                );
            }
            if all.len() > before + 1 {
                *ambiguity = (*ambiguity).max(Doubt::Specialisation);
            }
        }
        all
    }

    /// Whether `template <> int pad<char>(char)` is what a template is for the types that it has.
    fn applies(&self, special: &Candidate, template: &Candidate) -> Truth {
        let (Some(own), Some(general)) = (special.symbol.decl(), template.symbol.decl()) else {
            return Truth::Off;
        };
        if general.template.is_empty()
            || !self.signature(own).is_shaped_like(&self.signature(general))
        {
            return Truth::Off;
        }

        let bound = template_parameters(general).into_iter().map(|parameter| {
            template
                .bindings
                .get(&parameter.name)
                .cloned()
                .unwrap_or_default()
        });
        let by_arguments = self.written_arguments(own).into_iter().zip(bound);

        let own_parameters = self
            .parameter_types(&special.symbol, &special.bindings)
            .to_vec();
        let by_parameters = own_parameters.into_iter().zip(
            self.parameter_types(&template.symbol, &template.bindings)
                .to_vec(),
        );

        let each = by_arguments
            .chain(by_parameters)
            .map(|(own, general)| self.is_same_type(&own, &general));
        each.min().unwrap_or(Truth::LikelyOff).min(special.presence)
    }

    /// The `char` of `pad<char>`.
    pub fn written_arguments(&self, special: &Decl) -> Vec<Type> {
        let passage = special.source.passage(Span {
            start: special.at.start,
            end: special.parameters.start,
        });
        let (mut path, _) =
            type_syntax::path(passage.tokens(&special.source), 0, Tokens::after_angles);

        let written = path
            .parts
            .pop()
            .and_then(|name| name.arguments)
            .unwrap_or_default();
        written
            .iter()
            .map(|argument| self.template_argument(argument, Site::of(special)))
            .collect()
    }
}
