//! From a place in the text to the smallest expression that it is the name of.

mod keywords;
mod quoted;
mod syntax;

use syntax::{Named, is_in_condition, leads_to_result_type, named_at, want_at};

use super::expression::{Meaning, Meant};
use super::lookup::{Candidate, Found};
use super::macro_arguments::Fate;
use super::preprocessor::{InForce, is_in_macro};
use super::unit::{Site, Unit};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::expression::{self, Access};
use crate::lang::cpp::keywords::{is_reserved, looks_like_macro};
use crate::lang::cpp::operands::operand_start;
use crate::lang::cpp::tokens::Tokens;
use crate::lang::cpp::tokens::WORD;
use crate::lang::words::condensed;
use crate::lang::{Alphabet, Kind, Span};
use crate::resolve::guesses::{Clues, Position};
use crate::resolve::semantics::Resolution;
use crate::resolve::{Answer, Decl, Symbol, generated};

/// The longest receiver that a reason quotes.
const LONGEST_QUOTE: usize = 40;

/// A name among its tokens.
#[derive(Clone, Copy)]
pub(super) struct Use<'u> {
    pub tokens: Tokens<'u>,
    pub index: usize,
    pub name: &'u str,
    pub site: Site<'u>,
}

impl Unit<'_> {
    /// What the name at a span of the asking file means.
    pub fn resolve(&self, at: Span) -> Resolution {
        let source = self.origin();
        let site = Site::new(source, at.start);

        if let Some(decl) = self.declared_here(at) {
            return Resolution::Found(self.resolve_declaration(&decl, site));
        }
        if let Some(module) = self.module_imported_at(at) {
            return module;
        }
        if let Some(member) = self.mixin_member_at(at) {
            return Resolution::Found(Answer::proved(member, Reason::DeclaredHere));
        }

        let passage = source
            .passage_at(at.start)
            .filter(|_| source.is_code(at.start));
        let Some((passage, index)) = passage else {
            return Resolution::Open(Clues::default());
        };
        let tokens = passage.tokens(source);

        if let Some(resolution) = self
            .resolve_unnamed(tokens, index, site)
            .or_else(|| self.resolve_keyword(tokens, index, site))
        {
            return resolution;
        }
        if tokens.tag(index) != WORD
            && source
                .identifier_at(at.end - 1)
                .is_none_or(|word| word.end != at.end)
        {
            return Resolution::Outside(Reason::NoOperator);
        }

        // A destructor's name starts with its tilde, and is read from the word after that.
        let index = index + usize::from(tokens.tag(index) == b'~');
        let name = String::from_utf8_lossy(tokens.word(index));
        self.resolve_use(Use {
            tokens,
            index,
            name: &name,
            site,
        })
    }

    /// A declaration's definitions, and then any macro that gives it another name.
    fn resolve_declaration(&self, decl: &Decl, site: Site) -> Answer {
        let definitions = self.definitions_seen_from(decl, site);
        let renamings = self.renamings_of(&decl.clone().into());
        if renamings.is_empty() {
            return definitions;
        }

        let macros = renamings.into_iter().map(|renaming| renaming.decl.into());
        Answer::doubted(
            definitions.symbols.into_iter().chain(macros).collect(),
            Doubt::Made,
        )
    }

    /// The declaration whose own name stands at a span.
    pub fn declared_here(&self, at: Span) -> Option<Decl> {
        let decl =
            Decl::written_at(self.origin(), at.start).filter(|decl| decl.kind.is_listed())?;

        // The `View` of `operator View()` is a use of the type.
        let is_converted_type = decl.is_conversion() && at.start > decl.at.start;
        (!is_converted_type && !self.is_named_by_macro(&decl)).then_some(decl)
    }

    /// In `namespace LIB_NAME {` and `HANDLER(open) {`, what stands for the name is a macro's use.
    fn is_named_by_macro(&self, decl: &Decl) -> bool {
        let is_call = decl.is_named_by_call();
        let macros = || self.macros_for(&decl.source.string(decl.at), is_call, Site::of(decl));
        (is_call || decl.kind == Kind::Namespace && looks_like_macro(decl.name().as_bytes()))
            && !macros().is_empty()
    }

    fn resolve_use(&self, used: Use) -> Resolution {
        let Use {
            tokens,
            index,
            site,
            ..
        } = used;
        if let Some(symbol) = macro_parameter(used).or_else(|| label_or_local(used)) {
            let own = || Resolution::Found(Answer::proved(symbol.clone(), Reason::InScope(None)));
            return self
                .macro_taken_for_local(&symbol, used)
                .unwrap_or_else(own);
        }
        if is_in_condition(site) {
            return self.resolve_tested(used);
        }

        if site.source.is_quoted_method(tokens, index) {
            return self.resolve_quoted(used);
        }

        let named = named_at(used);
        let is_keyword =
            is_reserved(tokens.word(index), site.source.is_cpp()) && !tokens.is(index, "operator");
        if is_keyword {
            let macros = self.macros_for(used.name, named.arguments.is_some(), site);
            return self
                .resolve_macros(macros, site)
                .unwrap_or(Resolution::Outside(Reason::Keyword));
        }

        let sign = named.start.wrapping_sub(1);
        let is_access = Access::of(tokens.tag(sign)).is_some() && tokens.before(sign) != b'.';
        if is_access && !named.is_qualifier && !leads_to_result_type(used, sign) {
            return self.resolve_member(used, &named, sign);
        }
        self.resolve_path(used, &named)
    }

    /// `builder WITH_DEFAULTS(size);` and `Sorted<T> AND` read as declarations, and may be macros.
    fn macro_taken_for_local(&self, symbol: &Symbol, used: Use) -> Option<Resolution> {
        let is_called = used.tokens.tag(used.index + 1) == b'(';
        let may_be_macro = matches!(symbol, Symbol::Local(..))
            && (is_called || looks_like_macro(used.name.as_bytes()));

        let macros = may_be_macro.then(|| self.macros_for(used.name, is_called, used.site))?;
        self.resolve_macros(macros, used.site)
    }

    /// What a name means in the expansion of a macro that is called at a site.
    pub(super) fn resolve_in_expansion(&self, used: Use) -> Resolution {
        let Use {
            tokens,
            index,
            site,
            ..
        } = used;
        if site.source.is_quoted_method(tokens, index) {
            return self.resolve_quoted(used);
        }
        let named = named_at(used);

        let sign = named.start.wrapping_sub(1);
        if Access::of(tokens.tag(sign)).is_some() && !named.is_qualifier {
            return self.resolve_member(used, &named, sign);
        }
        let meant = self.name(
            &named.path,
            named.arguments.as_ref(),
            want_at(used, &named),
            site,
        );
        self.conclude(meant, None, site)
    }

    /// In `#if`, `#ifdef` and `#undef`, a name is a macro's or nothing's.
    fn resolve_tested(&self, Use { name, site, .. }: Use) -> Resolution {
        let macros = self.preprocessor().macros_at(name, site.point());
        let generated = || {
            generated::definitions(self.resolver, site.source, name, None).map(Resolution::Found)
        };
        self.resolve_macros(macros, site)
            .or_else(generated)
            .or_else(|| self.resolve_given(name))
            .unwrap_or(Resolution::Open(Clues::default()))
    }

    fn resolve_given(&self, name: &str) -> Option<Resolution> {
        let definition = self.preprocessor().given_by_command(name)?;
        Some(Resolution::Outside(Reason::GivenByCommand(definition)))
    }

    fn resolve_macros(&self, macros: Vec<InForce>, site: Site) -> Option<Resolution> {
        let found = Found::of(
            macros
                .into_iter()
                .map(|definition| Candidate::new(definition.decl, definition.truth))
                .collect(),
        );
        let is_in_force = Confidence::proved_if(found.presence() == Truth::On, Doubt::Condition);

        let answer = (!found.is_empty())
            .then(|| self.settle(&found.resting_on(is_in_force), Reason::MacroInForce, site));
        answer.map(Resolution::Found)
    }

    fn resolve_member(&self, used: Use, named: &Named, sign: usize) -> Resolution {
        let Use { tokens, site, .. } = used;
        let access = Access::of(tokens.tag(sign)).unwrap_or(Access::Dot);
        let designated = (access == Access::Dot)
            .then(|| self.designated(sign, tokens, site))
            .flatten();
        let start = operand_start(tokens, sign).filter(|_| designated.is_none());

        if let Some(start) =
            start.filter(|&start| self.fate_at(tokens, start, site.point()) == Fate::Member)
        {
            return self.resolve_by_macro(used, start);
        }

        let receiver =
            start.map(|start| self.type_of(&expression::parse(tokens, start..sign), site));
        let receiver = designated.or(receiver).unwrap_or_default();
        let written = start.map(|start| condensed(tokens.span(start..sign).of(tokens.text)));
        let reason = Reason::Receiver {
            written: written.filter(|written| written.len() <= LONGEST_QUOTE),
            of_type: receiver.clone().referred().to_string(),
        };

        let object = if access == Access::Arrow {
            self.through_arrow(receiver)
        } else {
            receiver
        };
        let meant = self.member_of(object, &named.path, named.arguments.as_ref(), site);
        self.conclude(meant, Some(reason), site)
    }

    fn resolve_by_macro(&self, used: Use, start: usize) -> Resolution {
        match self.member_by_macro(used, start) {
            Some(meant) => {
                let class = if let Meant::Found(Meaning {
                    object: Some(object),
                    ..
                }) = &meant
                {
                    Some(object.clone().referred())
                } else {
                    None
                };
                self.conclude(
                    meant,
                    class.map(|class| Reason::MemberOf(class.to_string())),
                    used.site,
                )
            }
            None => Resolution::Open(Clues {
                position: Position::Member,
                ..Clues::default()
            }),
        }
    }

    fn resolve_path(&self, used: Use, named: &Named) -> Resolution {
        let Use {
            tokens,
            index,
            site,
            ..
        } = used;
        let is_plain = named.path.unqualified().is_some() && !named.is_qualifier;
        let fate = if is_plain {
            self.fate_at(tokens, index, site.point())
        } else {
            Fate::Expression
        };
        if fate == Fate::Member {
            return self.resolve_by_macro(used, index);
        }

        let meant = self.initialised_member(used, named).unwrap_or_else(|| {
            self.name(
                &named.path,
                named.arguments.as_ref(),
                want_at(used, named),
                site,
            )
        });
        let is_written = |found: &Found| found.first().is_some_and(|first| !first.is_made());
        let is_in_sight = match &meant {
            Meant::Found(Meaning { found, .. }) => found.is_in_sight() && is_written(found),
            _ => false,
        };

        // In `PAGEFLAG(Dirty)`, `Dirty` stands for what is made of it.
        if (fate == Fate::Text || !is_in_sight)
            && is_plain
            && let Some(made) = self.made_of_word(tokens.at(index))
        {
            return Resolution::Found(made);
        }

        match (meant, fate) {
            (Meant::Found(mut meaning), Fate::Text) => {
                meaning.found = meaning
                    .found
                    .resting_on(Confidence::Doubted(Doubt::InMacro));
                self.conclude(Meant::Found(meaning), None, site)
            }
            (Meant::Open(clues), _) if !named.is_qualifier => self.resolve_unfound(used, clues),
            (meant, _) => self.conclude(meant, None, site),
        }
    }

    /// A name that nothing declares may be one that a macro makes in a file out of sight.
    fn resolve_unfound(&self, Use { name, site, .. }: Use, clues: Clues) -> Resolution {
        if let Some(given) = self.resolve_given(name) {
            return given;
        }

        let has_namesake = || {
            self.resolver
                .listings(name)
                .iter()
                .any(|listing| listing.kind == Kind::Macro && is_in_macro(site.point()))
        };
        let made = if has_namesake() {
            Vec::new()
        } else {
            self.made_elsewhere(name)
        };

        if made.is_empty() {
            return Resolution::Open(clues);
        }
        Resolution::Found(Answer::doubted(made, Doubt::Made))
    }

    fn made_of_word(&self, at: Span) -> Option<Answer> {
        let events = generated::event_at(self.resolver, self.origin(), at);
        let made = if events.is_empty() {
            self.made_of(at)
        } else {
            events
        };

        let confidence = Confidence::proved_if(made.len() == 1, Doubt::Made);
        (!made.is_empty()).then(|| Answer::new(made, confidence, Reason::DeclaredHere))
    }

    /// In `A(int x) : x(x)`, the first `x` is the member.
    fn initialised_member(&self, Use { tokens, site, .. }: Use, named: &Named) -> Option<Meant> {
        let (_, function) = site.source.scope_at(site.offset)?;
        let is_in_list =
            function.parameters.end <= site.offset && site.offset < function.body.start;
        let starts_item = tokens.enclosing(named.start).is_none()
            && matches!(tokens.before(named.start), b':' | b',');
        if !is_in_list || !starts_item || named.arguments.is_none() {
            return None;
        }

        let meant = self.member_of(self.this_object(site)?, &named.path, None, site);
        matches!(meant, Meant::Found(_)).then_some(meant)
    }

    /// Turns what a name was found to mean into the answer that is given for it.
    pub(super) fn conclude(&self, meant: Meant, reason: Option<Reason>, site: Site) -> Resolution {
        let mut meaning = match meant {
            Meant::Found(meaning) => meaning,
            Meant::Outside(reason) => return Resolution::Outside(reason),
            Meant::Open(clues) => return Resolution::Open(clues),
        };

        // The sketch of the standard library is never shown, though it can be a rival.
        let count = meaning.found.candidates.len();
        meaning
            .found
            .candidates
            .retain(|candidate| !candidate.symbol.is_built_in());
        if meaning.found.candidates.len() < count {
            meaning.found = meaning
                .found
                .resting_on(Confidence::Doubted(Doubt::OutsideType));
        }

        let reason = match meaning.found.first() {
            None if let Some(object) = &meaning.object => {
                return Resolution::Outside(Reason::OutsideMember(self.outside_owner(object)));
            }
            None => return Resolution::Outside(Reason::StandardLibrary),
            Some(first) if first.kind() == Kind::Macro => Reason::MacroInForce,
            Some(_) if let Some(reason) = reason => reason,
            Some(first) if first.kind().is_callable() && meaning.was_chosen => {
                Reason::FittingOverload
            }
            Some(first) => Reason::InScope((!first.is_local()).then(|| first.qualified())),
        };
        Resolution::Found(self.settle(&meaning.found, reason, site))
    }
}

fn macro_parameter(Use { name, site, .. }: Use) -> Option<Symbol> {
    let (_, around) = site
        .source
        .around(site.offset)
        .next()
        .filter(|(_, around)| around.kind == Kind::Macro)?;
    let text = &site.source.text;

    let parameter = Alphabet::C
        .identifiers(text, around.parameters)
        .find(|at| at.of(text) == name.as_bytes())?;
    Some(Symbol::Parameter(site.source.clone(), parameter))
}

/// The label after a `goto`, or a local at its own declaration.
fn label_or_local(
    Use {
        tokens,
        index,
        name,
        site,
    }: Use,
) -> Option<Symbol> {
    let source = site.source;
    let local = if tokens.is(index.wrapping_sub(1), "goto") {
        source.find_in_locals(site.offset, |locals| {
            let mut namesakes = locals.named(name.as_bytes(), &source.text);
            namesakes.find(|local| local.kind == Kind::Label).cloned()
        })
    } else {
        let (declared_kind, _) = source.kind_and_role(tokens.at(index));
        declared_kind.and_then(|_| source.local_declared_at(site.offset))
    };
    local.map(|local| Symbol::Local(source.clone(), local.at, local.kind))
}
