//! What a language must say about its code. No language is named here.

use std::sync::Arc;

use hashbrown::HashMap;

use super::guesses::Clues;
use super::{Decl, Flow, Resolver, Symbol};
use crate::evidence::{Confidence, Doubt, Reason, Unnamed, Use};
use crate::index::RowId;
use crate::lang::{Include, Span};
use crate::source::Source;

/// What a place means.
#[derive(Clone)]
pub struct Answer {
    /// Definitions, the likeliest first.
    pub symbols: Vec<Symbol>,
    /// What the build made the first from. These are no rivals to it.
    pub records: Vec<Symbol>,
    confidence: Confidence,
    reason: Option<Reason>,
}

impl Answer {
    /// Of several symbols at most one is meant, so they are doubted whatever the caller says.
    pub fn new(symbols: Vec<Symbol>, confidence: Confidence, reason: Reason) -> Answer {
        let is_alone = Confidence::proved_if(symbols.len() <= 1, Doubt::Condition);
        Answer {
            symbols,
            records: Vec::new(),
            confidence: confidence.and(is_alone),
            reason: Some(reason),
        }
    }

    pub fn proved(symbol: Symbol, reason: Reason) -> Answer {
        Answer::new(vec![symbol], Confidence::Proved, reason)
    }

    pub fn doubted(symbols: Vec<Symbol>, doubt: Doubt) -> Answer {
        Answer::new(symbols, Confidence::Doubted(doubt), Reason::Doubted(doubt))
    }

    /// No symbol, and why if that is known.
    pub fn nothing(reason: Option<Reason>) -> Answer {
        Answer {
            symbols: Vec::new(),
            records: Vec::new(),
            confidence: Confidence::Doubted(Doubt::ByName),
            reason,
        }
    }

    /// Of several records, those whose messages the first symbol is in, if any are.
    #[must_use]
    pub fn made_from(self, mut records: Vec<Symbol>) -> Answer {
        let own = self
            .symbols
            .first()
            .map(Symbol::qualified)
            .unwrap_or_default();
        let is_in_message = |record: &Symbol| {
            let holder = record.decl().and_then(Decl::parent);
            holder.is_none_or(|holder| own.split([':', '_']).any(|part| part == holder.name()))
        };

        if records.iter().any(is_in_message) {
            records.retain(is_in_message);
        }
        Answer { records, ..self }
    }

    pub fn confidence(&self) -> Confidence {
        self.confidence
    }

    /// Why this is the answer. If it is doubted and that would not show, why it is doubted.
    pub fn explanation(&self) -> Option<Reason> {
        let claims_too_much = matches!(
            self.reason,
            Some(
                Reason::InScope(_)
                    | Reason::FittingOverload
                    | Reason::MacroInForce
                    | Reason::DeclaredHere
            )
        );
        let doubt = self.confidence.doubt().filter(|_| claims_too_much);
        doubt.map(Reason::Doubted).or_else(|| self.reason.clone())
    }

    /// Each symbol, as sure as the whole answer is.
    pub fn related(self) -> impl Iterator<Item = Related> {
        let confidence = self.confidence;
        self.symbols
            .into_iter()
            .map(move |symbol| Related { symbol, confidence })
    }
}

pub enum Resolution {
    Found(Answer),
    /// It is declared outside the checkout, or nowhere.
    Outside(Reason),
    /// Scopes and types do not tell, so only its name and these clues do.
    Open(Clues),
}

/// How likely a declaration is to be in the build, when no place asks for it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Prospect {
    /// The configuration turns its `#if` arm on.
    Chosen,
    #[default]
    Usual,
    /// A stub or a weak definition, which is there for want of another.
    Fallback,
    /// It is for the architectures that have none of their own.
    Generic,
    /// It is for another architecture or system, or the configuration turns it off.
    OtherBuild,
}

/// How a function's parameters compare with some that a person wrote. The best fit is the greatest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Different,
    /// The language does not tell functions apart by them.
    Irrelevant,
    #[default]
    Possible,
    Same,
}

/// A symbol that another leads to: a base, a member, a type.
#[derive(Clone)]
pub struct Related {
    pub symbol: Symbol,
    pub confidence: Confidence,
}

impl Related {
    pub fn new(symbol: impl Into<Symbol>, confidence: Confidence) -> Related {
        Related {
            symbol: symbol.into(),
            confidence,
        }
    }

    #[must_use]
    pub fn resting_on(self, confidence: Confidence) -> Related {
        Related {
            confidence: self.confidence.and(confidence),
            ..self
        }
    }
}

/// How closely a file is read for the calls that it does not write as names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Closeness {
    /// Operators, tests and casts.
    Signs,
    /// Also each value that is passed, returned or assigned.
    EveryValue,
}

pub struct UnnamedCall {
    pub at: Span,
    pub answer: Answer,
}

/// What a macro call becomes.
pub struct Expansion {
    pub text: String,
    /// More levels would change it.
    pub has_more: bool,
    /// It met a limit of length or of depth.
    pub is_cut: bool,
}

/// The meaning of one file's code. Places are in that file, and so are the symbols asked about.
///
/// The methods with a body are those that many languages have no use for.
pub trait Semantics {
    fn resolver(&self) -> &Resolver<'_>;

    fn source(&self) -> &Arc<Source>;

    /// What the name at a span means. Every question about a place starts here.
    fn resolve(&self, at: Span) -> Resolution;

    /// What files outside the checkout make of a name, if they tell more than `own` does.
    fn resolve_outside(&self, _at: Span, _own: &Resolution) -> Option<Answer> {
        None
    }

    /// A second thing that the name at a span means: the field of Rust's `Box { size }`.
    fn also_means(&self, _at: Span) -> Option<Resolution> {
        None
    }

    /// Whether the word at a span names a member and a variable at once, as in `Box { size }`.
    fn is_shorthand(&self, _at: Span) -> bool {
        false
    }

    /// What stands at an offset that is no name, and can be asked about as one: an operator.
    fn sign_at(&self, _offset: u32) -> Option<Span> {
        None
    }

    /// What a name in a template means in the instantiations that the checkout has.
    fn instantiated_at(&self, _at: Span) -> Vec<Symbol> {
        Vec::new()
    }

    /// Whether the name at a span could mean something that another file declares.
    fn may_see(&self, _at: Span, _file: RowId) -> bool {
        true
    }

    /// Whether a function can be called with so many arguments.
    fn takes(&self, _function: &Decl, _count: usize) -> bool {
        true
    }

    /// `written` is such as `(char const*) const`.
    fn has_parameters(&self, _function: &Decl, _written: &str) -> Likeness {
        Likeness::Irrelevant
    }

    /// Candidates by name that the index does not list, since macros make them.
    fn made_namesakes(&self, _name: &str, _clues: &Clues) -> Vec<Symbol> {
        Vec::new()
    }

    /// The definitions that a declaration announces, or else the declaration itself.
    fn definitions(&self, decl: &Decl) -> Answer {
        Answer::proved(decl.clone().into(), Reason::DeclaredHere)
    }

    /// The declarations that announce a definition.
    fn declarations(&self, _definition: &Decl) -> Vec<Decl> {
        Vec::new()
    }

    /// The definitions that other builds have in place of one.
    fn twins(&self, _definition: &Decl) -> Vec<Decl> {
        Vec::new()
    }

    /// What holds a declaration, with the scopes that its file does not spell.
    fn full_container(&self, decl: &Decl) -> String {
        decl.container().to_owned()
    }

    fn prospect(&self, decl: &Decl) -> Prospect {
        if self
            .resolver()
            .conventions()
            .is_for_other_host(&decl.source.path)
        {
            Prospect::OtherBuild
        } else {
            Prospect::Usual
        }
    }

    /// Whether two declarations are of one symbol, as two openings of a namespace are.
    fn is_same(&self, one: &Decl, other: &Decl) -> bool {
        one == other
    }

    /// Whether no other file can name a symbol.
    fn is_confined(&self, symbol: &Symbol) -> bool {
        symbol.is_local()
    }

    /// Whether the name at a span is being declared, and so is no use.
    fn is_declaration(&self, at: Span) -> bool {
        Decl::written_at(self.source(), at.start).is_some_and(|decl| decl.kind.is_listed())
    }

    /// The definitions of a symbol's type: as it is written, and then as it turns out.
    fn types(&self, symbol: &Symbol) -> Vec<Related>;

    /// A local with its type, which for `auto` is the deduced one.
    fn describe_local(&self, _symbol: &Symbol) -> Option<String> {
        None
    }

    /// The class that a symbol is, or else the class of its type.
    fn class_meant(&self, symbol: &Symbol) -> Option<Related>;

    /// The class that a typedef is another name for.
    fn class_aliased(&self, _alias: &Decl) -> Option<Related> {
        None
    }

    /// The class that a method belongs to, wherever the method is written.
    fn class_of(&self, method: &Decl) -> Option<Decl> {
        method.class()
    }

    /// A class's own members.
    fn members(&self, class: &Decl) -> Vec<Related>;

    /// What `class.name` means, if no declaration spells it so: it is inherited, or made.
    fn member(&self, class: &Decl, name: &str) -> Option<Answer>;

    fn bases(&self, class: &Decl) -> Vec<Related>;

    /// The names of the classes from outside that a class derives from, directly or not.
    fn outside_bases(&self, _class: &Decl) -> Vec<String> {
        Vec::new()
    }

    /// The members and enumerators that macros make in the file's classes and enums.
    fn made_symbols(&self) -> Vec<Symbol> {
        Vec::new()
    }

    /// Where a macro names the bases of a class that it makes.
    fn made_bases(&self, _maker: &Decl) -> Span {
        Span::EMPTY
    }

    /// Every base, the nearest first.
    fn ancestors(&self, class: &Decl) -> Vec<Related>;

    /// The interfaces and traits that a type implements, though its declaration does not name them.
    fn implemented(&self, _class: &Decl) -> Vec<Related> {
        Vec::new()
    }

    /// The types that implement an interface with no line that says so.
    fn implementers(&self, _interface: &Decl) -> Vec<Related> {
        Vec::new()
    }

    /// Whether there can be such types that are not found.
    fn has_unnamed_heirs(&self, _class: &Decl) -> bool {
        false
    }

    /// Whether a field can be overridden as a method can, and either be named by a string.
    fn has_open_members(&self) -> bool {
        false
    }

    /// Whether a method says that it overrides, as by `@Override`.
    fn declares_override(&self, _method: &Decl) -> bool {
        false
    }

    /// Whether the name at a span stands in an import, which does nothing with it.
    fn is_import(&self, _at: Span) -> bool {
        false
    }

    /// Whether a method can be overridden, if it overrides nothing itself.
    fn is_virtual(&self, _method: &Decl) -> bool {
        true
    }

    /// The method of a class of this file that has another's name and parameters.
    fn counterpart(&self, class: &Decl, method: &Decl) -> Option<Related> {
        let is_method =
            |inner: &Decl| inner.kind.is_callable() && inner.parent == Some(class.index);
        let namesakes: Vec<Decl> = class
            .named_inside(method.name())
            .filter(is_method)
            .collect();

        let confidence = Confidence::proved_if(namesakes.len() == 1, Doubt::Overload);
        namesakes
            .into_iter()
            .next()
            .map(|found| Related::new(found, confidence))
    }

    /// The files that an include may mean, the likeliest first, and how sure that one is.
    fn imports(&self, include: &Include) -> (Vec<RowId>, Confidence);

    /// Whether a call has a form of its own. In a shell script, any mention is one.
    fn has_call_syntax(&self) -> bool {
        true
    }

    /// How a function runs without being named, if it does.
    fn runs_unnamed(&self, _function: &Decl) -> Option<Unnamed> {
        None
    }

    /// The files that may run a function without naming it.
    fn files_running(&self, _function: &Decl) -> HashMap<RowId, Closeness> {
        HashMap::new()
    }

    /// The calls in a part of the file that are not written as names. If some namesakes are
    /// `sought`, the calls that cannot be theirs may be left out.
    fn unnamed_calls(
        &self,
        _within: Span,
        _sought: &[&Decl],
        _closeness: Closeness,
    ) -> Vec<UnnamedCall> {
        Vec::new()
    }

    /// The other names that code can know a definition by.
    fn aliases(&self, _definition: &Decl) -> Vec<String> {
        Vec::new()
    }

    /// The names that imports give the whole file, or its package.
    fn names_of_module(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether a function may run something without naming it.
    fn may_call_unnamed(&self, _function: &Decl) -> bool {
        false
    }

    /// Whether a definition is needed though no line names it, as `main` is.
    fn is_needed_unnamed(&self, _definition: &Decl) -> bool {
        false
    }

    /// Whether a member can stand for one of a base from outside, and so must keep its name.
    fn may_override_outside(&self, _member: &Decl) -> bool {
        false
    }

    /// Whether a definition must have the name of its file.
    fn is_named_after_file(&self, _definition: &Decl) -> bool {
        false
    }

    /// Whether the language itself takes a string for a name, as in `alias("halt")`.
    fn is_naming_string(&self, _literal: Span) -> bool {
        false
    }

    /// Whether a string is code for an assembler.
    fn is_assembly(&self, _literal: Span) -> bool {
        false
    }

    /// How a definition that no line names may be used all the same.
    fn unseen_use(&self, _definition: &Decl) -> Option<Use> {
        None
    }

    /// How values move, if the language follows them.
    fn flow(&self) -> Option<&dyn Flow> {
        None
    }

    /// Where the file's code may mean a name.
    fn places_of(&self, name: &str) -> Vec<Span> {
        self.source().occurrences(name)
    }

    /// What the index files a symbol's uses under, if not under its name.
    fn filed_under(&self, _symbol: &Symbol) -> Option<String> {
        None
    }

    /// The other words at which a constructor can be called.
    fn constructor_aliases(&self, _constructor: &Decl) -> Vec<String> {
        Vec::new()
    }

    /// The constructor that is called where a name stands.
    fn constructed_at(&self, _at: Span) -> Option<Answer> {
        None
    }

    /// Whether a type's name is written as a call, which makes an object and runs no function of
    /// that name.
    fn is_written_as_call(&self, _at: Span) -> bool {
        false
    }

    /// What the macro call at a span becomes after so many levels.
    fn expansion(&self, _at: Span, _levels: usize) -> Option<Expansion> {
        None
    }

    /// The parts of the file that the build is known to leave out.
    fn left_out(&self) -> Vec<Span> {
        Vec::new()
    }

    /// The names that the file's header, or its source file, may have.
    fn companion_names(&self) -> Vec<Vec<u8>> {
        Vec::new()
    }
}
