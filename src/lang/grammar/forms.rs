//! The words in which a query file describes its language. A *form* is what a node is, and a *part*
//! is what a node does for the one whose pattern captured it. They are the same for every language.

use crate::lang::Kind;

/// Defines an enum whose values each have a name in the query files.
macro_rules! captured {
    ($(#[$doc:meta])* $type:ident {
        $($(#[$note:meta])* $variant:ident = $name:literal,)*
    } $($rest:tt)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $type { $($(#[$note])* $variant,)* $($rest)* }

        impl $type {
            pub(super) fn named(name: &str) -> Option<$type> {
                match name {
                    $($name => Some($type::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

captured! {
    /// Each says which parts it has. A declaration is captured by the name of its [`Kind`].
    Form {
        /// Nothing of interest, though what it holds may be.
        Plain = "plain",
        /// Nothing in it is looked at.
        Opaque = "opaque",
        /// Its own pattern is not tried, since the outer one has taken what it holds.
        Skipped = "skipped",
        Comment = "comment",
        String = "string",
        /// A hole in a string, which holds code.
        Hole = "code",
        /// Text that the grammar leaves unparsed, though it is code. That becomes its `@value`.
        Embedded = "embedded",
        /// A decorator or an attribute. It becomes a `@mark` of what follows it.
        Attribute = "attribute",

        /// A name.
        Word = "word",
        /// A name that can only be a type's.
        TypeWord = "type_word",
        /// `this`
        Own = "own",
        /// `Self`
        OwnType = "own_type",
        Super = "super",
        /// `@object.@name`
        Select = "select",
        /// `@object::@name`, where the object is a module or a type.
        Path = "static",
        /// `@item.@item.@item`
        Dotted = "dotted",

        /// `@literal.list` is a `list`, with the types of its first `@key` and `@item` as arguments.
        Literal = "literal",
        /// `@builtin.slice` is the type `slice`, with each `@item` as an argument.
        Builtin = "builtin",
        Null = "null",
        /// `@object<@item, …>`
        Apply = "apply",
        /// The type of the expression `@value`.
        TypeOf = "type_of",
        /// It has the type of its `@value`, or passes its own on to each `@pattern`.
        Same = "same",
        /// One of its `@item`s.
        Either = "either",
        /// All of its `@item`s at once.
        All = "all",
        Tuple = "tuple",
        /// A pattern whose `@item`s are elements.
        Sequence = "sequence",
        /// A pattern that takes a `@type` apart, by position or by `@entry`.
        Shape = "shape",
        /// An `@item` with a `@key`, and a `@value` or a `@pattern`.
        Entry = "entry",
        /// A `@pattern` with a `@value` to fall back on.
        Default = "default",
        /// A `@pattern` that takes all the rest, or a `@value` that is spread out.
        Rest = "rest",
        /// A type with no name, with its members inside.
        Record = "record",
        /// A value that declares its own members, as `{ size: 1 }` does.
        Bundle = "bundle",
        /// A function with no name. It has the parts of one that is declared.
        Lambda = "lambda",
        /// The type of such a function.
        Signature = "signature",

        /// `@callee<@generic>(@given, …)`, on an `@object` if it has one.
        Call = "call",
        /// `new @type(@given, …)`
        New = "new",
        /// `@type { @item, … }`. With no type, it has the one that its place expects.
        Construct = "construct",
        /// `@object[@item]`
        Index = "index",
        /// It has its `@type`, whatever its `@value` has.
        Cast = "cast",
        /// `@protocol.await` has what the language's `await` protocol makes of its `@value`.
        Protocol = "protocol",
        /// `@item + @item`
        Operator = "operator",

        /// `@condition`, `@then` and `@else`. As an expression, it has the type of either branch.
        If = "if",
        /// A test of whether `@value` is a `@type`.
        Is = "is",
        Not = "not",
        And = "and",
        Or = "or",
        /// What follows it is reached only if its `@condition` holds.
        Assert = "assert",
        Return = "return",
        /// What follows it is not reached.
        Leave = "leave",
        /// Its `@value` goes to each `@item`, and is given the name `@pattern` if it has one.
        Match = "match",
        /// A `@pattern` to bind, or a `@key` or a `@type` to compare with, and a `@value`.
        Arm = "arm",

        /// Binds `@pattern` in its block, as a `@type` or to a `@value`.
        Let = "let",
        /// The same, in its whole function.
        Var = "var",
        /// Gives a `@value` to a `@pattern` that is bound already.
        Assign = "assign",
        /// Binds `@pattern` to each element of `@value`.
        Each = "each",
        Parameter = "parameter",
        /// A type parameter: `@name`, each `@base` that bounds it, and a `@type` by default.
        Generic = "type_parameter",
        /// `where @type: @base`
        Bound = "bound",
        /// Its `@item`s are not its function's own.
        Outer = "outer",

        /// Takes each `@path`, or the `@fallback` export, `@from` a module, perhaps under a `@name`.
        Import = "import",
        /// Takes all `@from` a module.
        Wildcard = "wildcard",
        /// Gives others what it holds: as the `@fallback` export, or as a `@value` for the module.
        Export = "export",
        /// Text that names a module, in its language's own way.
        Specifier = "specifier",
        /// The `@name` of the package that its file is in.
        Package = "package",
    }
    /// It has a `@name`, and may have `@generic`, `@takes`, `@type`, `@base`, `@value` and `@body`.
    Declares(Kind),
}

captured! {
    Part {
        Name = "name",
        Type = "type",
        Value = "value",
        Pattern = "pattern",
        Item = "item",
        Key = "key",
        Object = "object",
        Callee = "callee",
        /// An argument.
        Given = "given",
        /// A parameter.
        Takes = "takes",
        Generic = "generic",
        Base = "base",
        Body = "body",
        /// The parameter that a method is called on.
        Receiver = "receiver",
        /// The type that a method is written apart from.
        Container = "container",
        /// A modifier, which goes by its text.
        Mark = "mark",
        Condition = "condition",
        Then = "then",
        Else = "else",
        From = "from",
        Path = "path",
        Fallback = "fallback",
        /// The `self` of `self.size = 1`, which declares a member.
        Instance = "instance",
        /// The `exports` of `exports.size = 1`, which declares an export.
        Exports = "exports",
    }
    /// No pattern has captured it.
    None,
}

impl Form {
    pub fn is_word(self) -> bool {
        matches!(self, Form::Word | Form::TypeWord)
    }

    pub fn is_function(self) -> bool {
        match self {
            Form::Declares(kind) => kind.is_callable(),
            form => matches!(form, Form::Lambda | Form::Signature),
        }
    }

    /// Whether what is declared in it is reached through an object or a type.
    pub fn has_members(self) -> bool {
        match self {
            Form::Declares(kind) => {
                kind.is_class() || matches!(kind, Kind::Enum | Kind::Enumerator | Kind::Extension)
            }
            form => matches!(form, Form::Record | Form::Bundle),
        }
    }

    pub fn is_module(self) -> bool {
        matches!(self, Form::Declares(Kind::Module | Kind::Namespace))
    }

    pub fn is_import(self) -> bool {
        matches!(self, Form::Import | Form::Wildcard)
    }

    /// Whether it can be a piece of a larger pattern.
    pub fn is_pattern(self) -> bool {
        use Form::{Default, Either, Entry, Rest, Same, Sequence, Shape, Tuple};
        matches!(
            self,
            Default | Either | Entry | Rest | Same | Sequence | Shape | Tuple
        )
    }
}
