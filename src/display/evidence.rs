//! Puts into words what an answer says of itself. All front ends use the same ones.

use super::{counted, grouped};
use crate::engine::{Doubt, Gap, Loan, Note, Reason, Unnamed, Use};

pub fn note(note: &Note) -> String {
    match note {
        Note::Because(cause) => reason(cause),
        Note::NoChain { functions } => {
            format!(
                "found no chain of calls: one end has no more calls to follow, after {functions} functions"
            )
        }
        Note::Failed(why) => why.clone(),
    }
}

pub fn not_certain(why: &Reason) -> String {
    format!("not certain: {}", reason(why))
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
        Reason::Made {
            name,
            called,
            pasted_by,
        } => made(name, called, pasted_by.as_deref()),
        Reason::Generated { language, record } => format!("generated from {language}'s {record}"),
        Reason::ThroughVirtual(method) => format!("through the virtual {method}"),
        Reason::ThroughPointer(member) => format!("through the pointer {member}"),
        Reason::ThroughCopy { holder, of } => format!("through {holder}, set from {of}"),
        Reason::ThroughParameter { name, function } => {
            format!("through the parameter {name} of {function}")
        }
        Reason::ThroughResult(function) => format!("through what {function} returns"),
        Reason::ThroughSignal(signal) => format!("through the signal {signal}"),
        Reason::Called => "called".into(),
        Reason::Dispatched => "a visitor pastes such names together here".into(),
        Reason::Stored(holder) => format!("stored in {holder}"),
        Reason::Passed {
            to,
            stored_in: None,
        } => format!("passed to {to}"),
        Reason::Passed {
            to,
            stored_in: Some(holder),
        } => format!("stored in {holder} by {to}"),
        Reason::Returned => "returned".into(),
        Reason::Connected(signal) => format!("connected to {signal}"),
        Reason::ConnectedByName => "Qt connects it here, by its name".into(),
        Reason::RunBy(runner) => format!("run by {runner}"),
        Reason::Cleanup => "run at the end of the scope".into(),
        Reason::HandedTo(callee) => format!("handed to {callee}"),
        Reason::UsedAsValue => "used as a value".into(),
        Reason::Starts { object, given_to } => format!("hands {object} to {given_to}"),
        Reason::Runs { function, how } => format!("{function}: {}", self::reason(how)),
        Reason::ByMacro { what, by } => by_macro(what, by),
        Reason::Assigned => "assigned".into(),
        Reason::ElementAssigned => "an element that it points to is assigned".into(),
        Reason::Extracted => "read into by >>".into(),
        Reason::ChangingMethod(method) => format!("{method} is not const"),
        Reason::Lent { loan: how, to } => format!("{} goes to {to}", loan(*how)),
        Reason::Kept { loan: how, holder } => format!("{} is kept in {holder}", loan(*how)),
        Reason::GivenBack(how) => format!("{} is returned", loan(*how)),
        Reason::AddressTaken => "its address is taken".into(),
        Reason::PastedHere => "a macro pastes the name together from this".into(),
        Reason::MayBeUsed(how) => unseen_use(*how).into(),
        Reason::Includes(path) => path.clone(),
        Reason::Destroys(class) => format!("destroys {class}"),
        Reason::Converts { from, to } if from == to => format!("copies {from}"),
        Reason::Converts { from, to } => format!("converts {from} to {to}"),
        Reason::Deduced(of) if of == "?" => "its type is not known".into(),
        Reason::Deduced(of) => format!("it is {of}"),
        Reason::Overridden => "what it overrides".into(),
        Reason::Instantiated => "first what the checkout's own instantiations make of it".into(),
        Reason::Record => "what the build made it from".into(),
        Reason::Guards => "it stands under this".into(),
        Reason::GuardsOtherwise => "this must fail".into(),
        Reason::Builds(path) => format!("builds {path}"),
        Reason::TestedOption => "named in a condition".into(),
        Reason::BuiltInOperator => "the language's own operator".into(),
        Reason::UntypedOperand => "the type of an operand is not known".into(),
        Reason::NoOperator => "it is a part of a declaration".into(),
        Reason::Keyword => "a keyword".into(),
        Reason::Package => "a package, which no one file defines".into(),
        Reason::Property => "a property or a node, which nothing declares".into(),
        Reason::Compatible => "has the same compatible string".into(),
        Reason::Module => "the module is this file".into(),
        Reason::StandardLibrary => "part of the standard library".into(),
        Reason::GivenByCommand(definition) => format!("the build passes -D{definition}"),
        Reason::NotInCheckout => "not in this checkout".into(),
        Reason::OutsideMember(class) => format!("{class} has it from outside this checkout"),
        Reason::ThroughCalls(functions) => format!("through {}", functions.join(", ")),
        Reason::CallsFrame {
            callee,
            through,
            rivals,
        } => calls_frame(callee, through, *rivals),
        Reason::NoLine => "its definition: the trace has no line".into(),
        Reason::LineMoved(line) => format!("the trace has line {line}, which has moved"),
        Reason::CalledElsewhere { callee, line } => {
            format!("it may have moved: line {line} calls {callee}")
        }
        Reason::NotInFile(function) => format!("this file has no {function} now"),
        Reason::UnreliableFrame => "the trace marks it as a guess".into(),
        Reason::InLibrary(module) => format!("the frame is in {module}"),
        Reason::AmbiguousPath => "the path may be of another file of this name".into(),
        Reason::Doubted(cause) => doubt(*cause).into(),
    }
}

/// The macro is what the line shows, so it stands in for a function that it calls.
fn by_macro(what: &Reason, by: &str) -> String {
    match what {
        Reason::Passed {
            stored_in: Some(holder),
            ..
        } => format!("stored in {holder} by {by}"),
        Reason::HandedTo(_) | Reason::UsedAsValue => format!("handed to {by}"),
        Reason::Starts { object, .. } => format!("hands {object} to {by}"),
        Reason::Lent { loan: how, .. } => format!("{} goes to {by}", loan(*how)),
        Reason::Stored(_)
        | Reason::Passed { .. }
        | Reason::Called
        | Reason::Assigned
        | Reason::Connected(_) => {
            format!("{} by {by}", reason(what))
        }
        _ => format!("{}, in {by}", reason(what)),
    }
}

fn calls_frame(callee: &str, through: &[String], rivals: usize) -> String {
    let mut text = format!("calls {callee}");
    if !through.is_empty() {
        text += &format!(" through {}", through.join(", "));
    }
    if rivals > 0 {
        text += &format!("; so may {}", counted(rivals, "other line"));
    }
    text
}

fn loan(loan: Loan) -> &'static str {
    match loan {
        Loan::Address => "its address",
        Loan::Reference => "a reference",
    }
}

fn unseen_use(how: Use) -> &'static str {
    match how {
        Use::Quoted => "a string or another language has its name",
        Use::OutsideBase => "it may override a method from outside",
        Use::Exported => "it is offered to other programs",
        Use::Public => "it is public, so other code may use it",
        Use::Marked => "its decorator or attribute may hand it on",
        Use::Protocol => "a template may ask for it",
        Use::Slot => "Qt can call it by its name",
        Use::Initialised => "its initialiser may do the work",
        Use::Built => "a file that the build makes may name it",
        Use::LeftOut => "this build leaves it out",
        Use::Mentioned => "its name stands elsewhere in its file",
        Use::Piece => "its file is included beside others",
        Use::Header => "a header may read it",
        Use::Place => "a layout or a numbering may depend on it",
        Use::Section => "an attribute may place it for a loader",
    }
}

fn made(name: &str, called: &str, pasted_by: Option<&str>) -> String {
    match pasted_by {
        None => format!("{called} defines it"),
        Some(paster) if paster == called => format!("{called} pastes {name} together"),
        Some(paster) => format!("{called} makes {name}: {paster} pastes it together"),
    }
}

fn doubt(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Condition => "depends on the build",
        Doubt::Host => "depends on where this file is included",
        Doubt::Made => "a macro or a build step makes it",
        Doubt::Indirect => "an indirect call",
        Doubt::MayWrite => "may change it",
        Doubt::MayBeUsed => "may be used without being named",
        Doubt::Overload => "another overload may fit",
        Doubt::Union => "the object may be of another class",
        Doubt::Specialisation => "another specialisation may apply",
        Doubt::OutsideType => "rests on a type from outside",
        Doubt::GuessedType => "rests on a guessed type",
        Doubt::Syntax => "its function has a syntax error",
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
        Gap::UnseenUse(how) => format!("it may run with no call in sight: {}", unseen_use(*how)),
        Gap::UnnamedCalls => "destructors that run at the end of a scope are not looked for".into(),
        Gap::AddressTaken { function } => {
            format!("{function} is used as a value, and not every use could be followed to a call")
        }
        Gap::FilledIndirectly { member } => {
            format!("{member} is also set from a value that could not be followed to a function")
        }
        Gap::UnknownValue { name } => {
            format!("a function may also come from {name}, which is not defined here")
        }
        Gap::TrailCut { holder } => {
            format!("the trail was not followed through {holder}: ask about that")
        }
        Gap::UnreadCalls { of } => format!("the macro {of} has too many calls to read them all"),
        Gap::UnknownParameters => {
            "functions from outside are taken not to change a plain argument".into()
        }
        Gap::OnlyAssignments => "in this language only assignments are looked for".into(),
        Gap::UncountedItems { class } => {
            format!(
                "an initialiser of {class} has an #if or leaves out braces, and is not followed"
            )
        }
        Gap::PointerCalls => "some calls go through a pointer that could not be followed".into(),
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
        Gap::UnreadConversions { class } => {
            format!("too many files name {class} to look for implicit conversions and copies")
        }
        Gap::MissingHeader { name } => format!(
            "no header declares {name}: uses through other classes from outside are not listed"
        ),
        Gap::UnnamedByBuild { path } => {
            format!("no Make or CMake line names {path}: a pattern or an #include may take it")
        }
        Gap::MadeClasses { by } => format!("derived classes that {by} makes are not listed"),
        Gap::ShallowHistory => {
            "this shallow clone ends here: the last commit may not be the first".into()
        }
        Gap::UnsearchedOrigin { name } => {
            format!("the commit that added {name} is too large to search for where it came from")
        }
        Gap::StaleSubmodule { path } => {
            format!("the submodule {path} is shown as it is now, not as it was")
        }
        Gap::UnfetchedFiles { count } => format!(
            "this partial clone lacks {} of this revision",
            counted(*count, "file")
        ),
        Gap::LostDefinitions { count } => format!(
            "{} of that change cannot be found in this revision",
            counted(*count, "definition")
        ),
        Gap::TestsWithin { calls } => format!(
            "tests are looked for only within {}",
            counted(*calls, "direct call")
        ),
        Gap::OutsideRoot { files } => format!(
            "the change also touches {} outside this folder",
            counted(*files, "file")
        ),
        Gap::QuotedMember => {
            "a string has this name and may mean the member; strings are not listed".into()
        }
        Gap::CallsOfBase { method } => format!("calls through {method} are among its callers only"),
        Gap::NamingString => "a string stands for this name; strings are not listed".into(),
        Gap::OutsideOverridden { method } => {
            format!("{method} may override a member that is not listed")
        }
        Gap::Captured { name, by } => format!("{by} may name {name} too, and that is not listed"),
        Gap::IgnoredFile { path } => {
            format!("{path} is not indexed, so its own lines are not listed")
        }
        Gap::BrokenManifest { path, cause } => {
            format!("{path} is broken, so imports go by the folders alone: {cause}")
        }
        Gap::UnnamedHeirs { interface } => {
            format!("what has the members of {interface} without naming it is not listed")
        }
        Gap::Unindexed => "the index is not up to date yet".into(),
        Gap::UncountedNames => "there are too many names to count the uses of all".to_owned(),
        Gap::Stopped => "stopped before the end; close the branch and open it again".to_owned(),
        Gap::UnopenedBranch { name } => format!("{name} could not be followed further"),
        Gap::UnopenedBranches { opened } => {
            format!("only the nearest {} branches were opened", grouped(*opened))
        }
        Gap::OutsideFrames { count } => {
            format!("left out {} not in this checkout", counted(*count, "frame"))
        }
        Gap::ExpansionCut => "the expansion is too long or too deep, and was cut".into(),
    }
}

fn unnamed(what: Unnamed) -> &'static str {
    match what {
        Unnamed::Operator => "uses on unknown types, as in templates and macros, are not listed",
        Unnamed::SpecialMethod => {
            "calls by operators, statements and built-in functions are not looked for"
        }
        Unnamed::RangeFor => "calls by a range `for` are not looked for",
        Unnamed::Conversion => {
            "conversions of an operand, or in a template or a macro, may be missing"
        }
        Unnamed::Destructor => "the ends of scopes and smart pointers are not looked for",
        Unnamed::Constructor => {
            "calls by lists' items, libraries and unwritten initialisers are not looked for"
        }
    }
}
