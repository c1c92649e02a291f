//! Why a line is an answer, or why there is none.

use super::Doubt;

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
    /// The path of the file that an `#include` means.
    Includes(String),
    Keyword,
    StandardLibrary,
    NotInCheckout,
    /// It is a member of this type, or of a base of it, that the checkout does not define.
    OutsideMember(String),
    Doubted(Doubt),
}
