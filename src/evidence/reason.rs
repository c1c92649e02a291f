//! Why a line is an answer, or why there is none.

use super::Doubt;

/// A way to change an object from elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loan {
    Address,
    Reference,
}

/// How a definition can be used with no line of code that names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// A string, or a file in another language, has its name.
    Quoted,
    /// It may override a method of a base that the checkout does not define.
    OutsideBase,
    Exported,
    /// Its language lets code outside the checkout name it.
    Public,
    /// A decorator or an attribute may hand it to a framework.
    Marked,
    /// Templates of libraries ask for that name.
    Protocol,
    /// Qt can call it by its name.
    Slot,
    /// A header may expand it, test it or have its name in a macro.
    Header,
    /// It is a member or an enumerator, and those after it would move without it.
    Place,
    /// An attribute puts it where a linker or a loader may look.
    Section,
    /// It is a variable whose constructor or initialiser may be all that it is for.
    Initialised,
    /// A file that the build makes may name it.
    Built,
    /// This build leaves it out, so its uses lead elsewhere.
    LeftOut,
    /// Its file also has its name in a place that is not understood.
    Mentioned,
    /// Its source file is included in another, with others that have its name.
    Piece,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    DeclaredHere,
    /// With its qualified name, unless it is a local.
    InScope(Option<String>),
    /// It is a member of what stands before the `.` or `->`, which is quoted if it is short.
    Receiver {
        written: Option<String>,
        of_type: String,
    },
    FittingOverload,
    MacroInForce,
    OnlyOfItsName,
    Namesakes(usize),
    MemberOf(String),
    Constructs(String),
    /// It stands under this directive, or under the `#else` of it.
    Arm {
        directive: String,
        is_else: bool,
    },
    /// The call of a macro makes it, and `pasted_by` is the macro whose `##` made its name.
    Made {
        name: String,
        called: String,
        pasted_by: Option<String>,
    },
    /// A build step makes it from a record of another language.
    Generated {
        language: String,
        record: String,
    },
    ThroughVirtual(String),
    ThroughPointer(String),
    /// The call is through a holder that gets its function from another.
    ThroughCopy {
        holder: String,
        of: String,
    },
    ThroughParameter {
        name: String,
        function: String,
    },
    ThroughResult(String),
    ThroughSignal(String),
    /// It is called, though it is not written as a call.
    Called,
    /// A macro pastes its name together here, from rows that a build makes.
    Dispatched,
    Stored(String),
    /// To a function of the checkout, with the holder that it then gets into.
    Passed {
        to: String,
        stored_in: Option<String>,
    },
    Returned,
    Connected(String),
    /// Qt finds the signal by the name of the slot.
    ConnectedByName,
    RunBy(String),
    Cleanup,
    /// To what is not followed.
    HandedTo(String),
    UsedAsValue,
    /// An object that holds the function is given to what runs it, at once or later.
    Starts {
        object: String,
        given_to: String,
    },
    /// The line does not show which function it runs.
    Runs {
        function: String,
        how: Box<Reason>,
    },
    /// The macro's expansion does it.
    ByMacro {
        what: Box<Reason>,
        by: String,
    },
    Assigned,
    /// An element is assigned, of what may be a pointer.
    ElementAssigned,
    /// It stands to the right of a stream's `>>`.
    Extracted,
    ChangingMethod(String),
    Lent {
        loan: Loan,
        to: String,
    },
    Kept {
        loan: Loan,
        holder: String,
    },
    GivenBack(Loan),
    AddressTaken,
    /// A macro pastes the name together from this word.
    PastedHere,
    /// Why a definition that nothing names may be used all the same.
    MayBeUsed(Use),
    /// The path of the file that an `#include` means.
    Includes(String),
    Destroys(String),
    /// With no name written. From a type to itself, it is a copy.
    Converts {
        from: String,
        to: String,
    },
    /// The type that `auto` stands for.
    Deduced(String),
    Overridden,
    /// The first candidates are what a dependent name means in the template's instantiations.
    Instantiated,
    /// A generated definition was made from this.
    Record,
    /// A condition that must hold for a line to be compiled, and one that must fail.
    Guards,
    GuardsOtherwise,
    /// The line of a build's rules that names this file or folder.
    Builds(String),
    TestedOption,
    BuiltInOperator,
    UntypedOperand,
    NoOperator,
    Keyword,
    Package,
    /// A Devicetree's property or node, which nothing declares.
    Property,
    /// A driver and a Devicetree node have the same string.
    Compatible,
    /// It is a whole file.
    Module,
    StandardLibrary,
    /// A macro that only the compiler's command defines, as it follows `-D`.
    GivenByCommand(String),
    NotInCheckout,
    /// It is a member of this type, or of a base of it, that the checkout does not define.
    OutsideMember(String),
    /// A test gets to a function through these, the nearest to the test first.
    ThroughCalls(Vec<String>),
    /// A frame has no line, and stands on its call of the frame before it.
    CallsFrame {
        callee: String,
        /// What lies between, and is not in the trace.
        through: Vec<String>,
        /// How many other lines could be meant as well.
        rivals: usize,
    },
    /// A frame has no line, and stands on its definition.
    NoLine,
    /// A frame's line is not in its function now.
    LineMoved(u32),
    /// A frame's line does not name the frame before it, which this other line calls.
    CalledElsewhere {
        callee: String,
        line: u32,
    },
    /// No function of this name is in the file that a frame names.
    NotInFile(String),
    /// The trace itself marks the frame as a guess.
    UnreliableFrame,
    /// A frame is in this installed library, which need not be built from the checkout.
    InLibrary(String),
    /// Another file than this may end in a frame's path.
    AmbiguousPath,
    Doubted(Doubt),
}

impl Reason {
    /// The same, as the work of a macro if there is one.
    #[must_use]
    pub fn by(self, name: Option<&str>) -> Reason {
        match name {
            Some(name) => Reason::ByMacro {
                what: Box::new(self),
                by: name.to_owned(),
            },
            None => self,
        }
    }
}
