//! Puts into words what an answer says of itself. Both front ends use the same ones.

use crate::engine::{Doubt, Gap, Note, Reason, Unnamed};

pub fn note(note: &Note) -> String {
    match note {
        Note::Because(cause) => reason(cause),
        Note::NoChain { functions } => {
            format!("found no chain of calls: all {functions} functions on the way were searched")
        }
        Note::Failed(why) => why.clone(),
    }
}

pub fn reason(reason: &Reason) -> String {
    match reason {
        Reason::DeclaredHere => "declared here".into(),
        Reason::InScope(None) => "in scope".into(),
        Reason::InScope(Some(name)) => format!("{name} is in scope"),
        Reason::Receiver { written, of_type } => {
            format!(
                "{} is {of_type}",
                written.as_deref().unwrap_or("the object")
            )
        }
        Reason::FittingOverload => "the overload that fits the arguments".into(),
        Reason::MacroInForce => "the macro in force".into(),
        Reason::OnlyOfItsName => "the only one of its name".into(),
        Reason::Namesakes(count) => format!("{count} have this name"),
        Reason::MemberOf(class) => format!("a member of {class}"),
        Reason::Constructs(class) => format!("constructs {class}"),
        Reason::Arm {
            directive,
            is_else: false,
        } => directive.clone(),
        Reason::Arm {
            directive,
            is_else: true,
        } => format!("#else of {directive}"),
        Reason::Made { called, pasted_by } => made(called, pasted_by.as_deref()),
        Reason::Generated { language, record } => format!("generated from {language}'s {record}"),
        Reason::ThroughVirtual(method) => format!("through the virtual {method}"),
        Reason::ThroughPointer(member) => format!("through the pointer {member}"),
        Reason::Includes(path) => path.clone(),
        Reason::Keyword => "a keyword".into(),
        Reason::StandardLibrary => "part of the standard library".into(),
        Reason::NotInCheckout => "not in this checkout".into(),
        Reason::OutsideMember(class) => format!("{class} has it from outside this checkout"),
        Reason::Doubted(cause) => doubt(*cause).into(),
    }
}

fn made(called: &str, pasted_by: Option<&str>) -> String {
    match pasted_by {
        None => format!("{called} defines it"),
        Some(paster) if paster == called => format!("{called} pastes it together"),
        Some(paster) => format!("{called} makes it: {paster} pastes it together"),
    }
}

fn doubt(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Condition => "depends on the build",
        Doubt::Host => "depends on where this file is included",
        Doubt::Made => "a macro or a build step makes it",
        Doubt::Indirect => "an indirect call",
        Doubt::Overload => "another overload may fit",
        Doubt::Specialisation => "another specialisation may apply",
        Doubt::OutsideType => "rests on a type from outside",
        Doubt::GuessedType => "rests on a guessed type",
        Doubt::InMacro => "depends on where the macro is called",

        Doubt::OutOfSight => "not known to be included",
        Doubt::ByName => "by name alone",
    }
}

/// What was left out, as it reads after "incomplete: ".
pub fn gap(gap: &Gap) -> String {
    match gap {
        Gap::TooMany { name, kept, of } => {
            format!("only the likeliest {kept} of {of} candidates for {name} were looked at")
        }
        Gap::RanOut => "a name took too many steps to resolve, and was matched by name".into(),
        Gap::GaveUp { functions } => {
            format!("gave up after {functions} functions: a longer chain may exist")
        }
        Gap::UnnamedUses(what) => unnamed(*what).into(),
        Gap::UnnamedCalls => {
            "implicit calls, as of operators and destructors, are not looked for".into()
        }
        Gap::AddressTaken { function } => {
            format!("{function} is used as a value: calls through a pointer may be missing")
        }
        Gap::FilledIndirectly { member } => {
            format!("{member} is also set from a variable or a macro, which is not followed")
        }
        Gap::UncountedItems { class } => {
            format!(
                "an initialiser of {class} has an #if or leaves out braces, and is not followed"
            )
        }
        Gap::PointerCalls => "calls through variables and parameters are not followed".into(),
        Gap::UntypedCalls => "calls on an object of unknown type are not followed".into(),
        Gap::InitialiserCalls => "calls in a member's default initialiser are not followed".into(),
        Gap::PastedUses { name } => {
            format!("a macro pastes {name} together: those uses are not listed")
        }
        Gap::DistantNamesakes { count: 1 } => {
            "a namesake in tests or tools was not followed; name it by its place".into()
        }
        Gap::DistantNamesakes { count } => {
            format!("{count} namesakes in tests or tools were not followed; name one by its place")
        }
        Gap::UnreadFile { path } => format!("{path} could not be read in full"),
        Gap::UnreadMessages { files } => {
            format!("{files} more files have as many of the line's words, and were not read")
        }
        Gap::UnlistedMessages { count } => {
            format!("{count} more literals fit the line, none better")
        }
        Gap::UnlistedSymbols { listed, of } => {
            format!("these are the best {listed} of {of} symbols; --limit gives more")
        }
        Gap::MadeMembers { class } => {
            format!("members that macro calls in {class} make are not listed")
        }
        Gap::MadeClasses { by } => format!("derived classes that {by} makes are not listed"),
        Gap::ExpansionCut => "the expansion is too long or too deep, and was cut".into(),
    }
}

fn unnamed(what: Unnamed) -> &'static str {
    match what {
        Unnamed::Operator => "uses written as an operator, as in `a + b`, are not looked for",
        Unnamed::RangeFor => "calls by a range `for` are not looked for",
        Unnamed::Conversion => "implicit conversions and casts are not looked for",
        Unnamed::Destructor => "`delete` and the ends of scopes are not looked for",
        Unnamed::Constructor => "copies, conversions and other implicit calls are not looked for",
    }
}
