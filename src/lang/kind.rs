//! What a name is, and what a line does with it. The spellings are part of the interface, and the
//! order of the kinds is part of the cache's format.

/// Defines an enum whose values each have a name that users see and type.
macro_rules! spelled {
    ($(#[$doc:meta])* $type:ident { $($(#[$note:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $type { $($(#[$note])* $variant,)* }

        impl $type {
            pub const ALL: &[$type] = &[$($type::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $($type::$variant => $name,)* }
            }

            pub fn named(name: &str) -> Option<$type> {
                $type::ALL.iter().copied().find(|value| value.name() == name)
            }
        }
    };
}

spelled! {
    /// The sort of thing that a declaration introduces.
    Kind {
        Function = "function",
        Prototype = "prototype",
        Class = "class",
        Struct = "struct",
        Union = "union",
        Enum = "enum",
        Enumerator = "enumerator",
        Typedef = "typedef",
        Namespace = "namespace",
        Macro = "macro",
        Variable = "variable",
        Member = "member",
        Argument = "argument",
        Local = "local",
        Label = "label",
        Concept = "concept",
        Interface = "interface",
        Trait = "trait",
        Module = "module",
        Constant = "constant",
        Def = "def",
        Defm = "defm",
        Multiclass = "multiclass",
        Config = "config",
        Target = "target",
        /// `using a::b;`. It steers lookup and is never listed.
        Import = "import",
        /// Rust's `impl`. It lends its name to what it holds and is never listed.
        Extension = "extension",
    }
}

spelled! {
    /// What one occurrence of a name does.
    Role {
        Definition = "definition",
        Declaration = "declaration",
        Call = "call",
        Write = "write",
        Use = "use",
    }
}

/// The classes of text that a theme colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Colour {
    Comment,
    String,
    Number,
    Keyword,
    Type,
    Function,
    Macro,
}

impl Colour {
    pub fn name(self) -> &'static str {
        match self {
            Colour::Comment => "comment",
            Colour::String => "string",
            Colour::Number => "number",
            Colour::Keyword => "keyword",
            Colour::Type => "type",
            Colour::Function => "function",
            Colour::Macro => "macro",
        }
    }
}

impl Kind {
    /// Whether it has members that `.` and `::` reach.
    pub fn is_class(self) -> bool {
        matches!(
            self,
            Kind::Class | Kind::Struct | Kind::Union | Kind::Interface | Kind::Trait
        )
    }

    pub fn is_type(self) -> bool {
        self.is_class() || matches!(self, Kind::Enum | Kind::Typedef)
    }

    pub fn is_callable(self) -> bool {
        matches!(self, Kind::Function | Kind::Prototype)
    }

    /// Whether a linker can know it by its name.
    pub fn is_linked(self) -> bool {
        self.is_callable() || self == Kind::Variable
    }

    /// Whether it holds a value that can change.
    pub fn is_object(self) -> bool {
        matches!(
            self,
            Kind::Member | Kind::Variable | Kind::Local | Kind::Argument
        )
    }

    /// Whether users see it as a symbol.
    pub fn is_listed(self) -> bool {
        !matches!(self, Kind::Import | Kind::Extension)
    }
}

impl Role {
    pub fn declares(self) -> bool {
        matches!(self, Role::Definition | Role::Declaration)
    }
}
