//! How sure an answer is. Confidence only goes down as steps combine, and only here.

/// Why an answer is not proved. Later ones are graver, and an answer keeps its gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Doubt {
    /// It depends on an `#if`, an architecture or a choice of files that only a build settles.
    Condition,
    /// Its file is included at several places, which give the name different meanings.
    Host,
    /// A macro or a build step makes the name, and another might too.
    Made,
    /// The call goes through a virtual method or a pointer.
    Indirect,
    /// The line can change the object, and is not known to.
    MayWrite,
    /// No line names the definition, and it can be used without that.
    MayBeUsed,
    /// Several overloads fit the arguments, as far as their types are known.
    Overload,
    /// The object can be of several classes, which do not share the member.
    Union,
    /// Which specialisation of a template applies is not worked out.
    Specialisation,
    /// It rests on a type or a base that the checkout does not define.
    OutsideType,
    /// A type on the way is a guess, as for what an iterator of unknown make holds.
    GuessedType,
    /// In a macro's body, a name means whatever it means where the macro is called.
    InMacro,
    /// Something before it in its function cannot be parsed.
    Syntax,

    /// It is declared in a file that the asking file is not known to include.
    OutOfSight,
    /// Nothing but the name speaks for it.
    ByName,
}

/// There is no default: a step must say how sure it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Confidence {
    Proved,
    Doubted(Doubt),
}

impl Confidence {
    /// The confidence of what rests on both.
    #[must_use]
    pub fn and(self, other: Confidence) -> Confidence {
        self.max(other)
    }

    #[must_use]
    pub fn doubting(self, doubt: Doubt) -> Confidence {
        self.and(Confidence::Doubted(doubt))
    }

    /// Proved if a step's own test passed, and else doubted for the given cause.
    pub fn proved_if(has_passed: bool, otherwise: Doubt) -> Confidence {
        if has_passed {
            Confidence::Proved
        } else {
            Confidence::Doubted(otherwise)
        }
    }

    pub fn is_proved(self) -> bool {
        self == Confidence::Proved
    }

    /// Whether nothing but the name speaks for it.
    pub fn is_guess(self) -> bool {
        self == Confidence::Doubted(Doubt::ByName)
    }

    /// Whether scopes and types led to it, however unsurely.
    pub fn is_in_sight(self) -> bool {
        self < Confidence::Doubted(Doubt::OutOfSight)
    }

    pub fn doubt(self) -> Option<Doubt> {
        match self {
            Confidence::Proved => None,
            Confidence::Doubted(doubt) => Some(doubt),
        }
    }
}
