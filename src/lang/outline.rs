//! The facts that a reader finds in one file, in the same shape for every language.

use super::{Kind, Role, Span};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u16 {
        /// A prototype, a forward declaration or an `extern`: the definition is elsewhere.
        const DECLARATION = 1;
        /// `static`, or in an unnamed namespace.
        const FILE_LOCAL = 1 << 1;
        /// Written as `A::b`, away from `A`.
        const OUT_OF_LINE = 1 << 2;
        const VIRTUAL = 1 << 3;
        const PURE = 1 << 4;
        const CONST = 1 << 5;
        const STATIC = 1 << 6;
        /// Its members are also its parent's: an anonymous union, an unscoped enum.
        const TRANSPARENT = 1 << 7;
        const SPECIALISATION = 1 << 8;
        /// Defined by a macro that a convention describes.
        const BY_MACRO = 1 << 9;
        /// Parameters come as `type, name, type, name`, after the function's own name.
        const PAIRED_PARAMETERS = 1 << 10;
        /// Parameter types stand between the parentheses and the body, as in K&R C.
        const OLD_STYLE = 1 << 11;
        const FRIEND = 1 << 12;
        /// Not a function, but its lines are said to be in it: a TableGen record, a Make target.
        const SCOPE = 1 << 13;
        /// A test's title. A person can ask for it, but no code can name it.
        const TITLE = 1 << 14;
/// Make's `+=`. It defines its variable, unless another file has done so.
const APPENDS = 1 << 15;
    }
}

/// One declared name, with the parts of its text that later questions need.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Spelling,
    /// The qualified name of what holds it.
    pub container: Spelling,
    pub kind: Kind,
    pub traits: Traits,
    /// The index of the declaration that it is written inside.
    pub parent: Option<u32>,
    /// The name in the text.
    pub at: Span,
    /// All of it, from the first word of its head to the end of its body.
    pub extent: Span,
    /// The inside of `template <…>`.
    pub template: Span,
    /// The words that give its type, before any `*`.
    pub specifiers: Span,
    pub declarator: Span,
    /// With the parentheses.
    pub parameters: Span,
    /// With the braces; a macro's replacement.
    pub body: Span,
    /// The initialiser, the list of bases, or the trailing return type.
    pub value: Span,
}

/// A string held by an [`Outline`]. Not every name is written in the text: `SYSCALL_DEFINE1(x`
/// makes `sys_x`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spelling(Span);

#[derive(Clone, Debug)]
pub struct Include {
    /// The file's name, without its quotes or angle brackets.
    pub at: Span,
    pub form: IncludeForm,
    /// A module's whole name. `import :part;` does not write it.
    pub module: Spelling,
}

/// How a file asks for another. The order is a part of the cache's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IncludeForm {
    Quoted,
    Angled,
    /// `#include_next`, which goes on from the folder that its own file was found in.
    Next,
    /// `export import shapes;`, which names a module and not a file.
    Module,
    /// `import shapes;`, which the file's own importers do not get.
    PrivateModule,
    /// `#include SETTINGS`, where a macro gives the name.
    Computed,
    /// Another language's import, which names a module or something in one.
    Import,
}

impl IncludeForm {
    pub const ALL: [IncludeForm; 7] = [
        IncludeForm::Quoted,
        IncludeForm::Angled,
        IncludeForm::Next,
        IncludeForm::Module,
        IncludeForm::PrivateModule,
        IncludeForm::Computed,
        IncludeForm::Import,
    ];

    pub fn is_module(self) -> bool {
        matches!(self, IncludeForm::Module | IncludeForm::PrivateModule)
    }

    /// The form of a name that opens with this character.
    pub fn opening_with(first: Option<u8>) -> IncludeForm {
        match first {
            Some(b'<') => IncludeForm::Angled,
            _ => IncludeForm::Quoted,
        }
    }
}

impl Include {
    pub fn new(at: Span, form: IncludeForm) -> Include {
        Include {
            at,
            form,
            module: Spelling::default(),
        }
    }

    pub fn names_file(&self) -> bool {
        !self.form.is_module() && self.form != IncludeForm::Computed
    }

    /// The name of the file or the module.
    pub fn name<'t>(&self, text: &'t [u8], outline: &'t Outline) -> &'t [u8] {
        match self.form {
            form if form.is_module() || form == IncludeForm::Import => {
                outline.text(self.module).as_bytes()
            }
            _ => self.at.of(text),
        }
    }
}

/// `using namespace`.
#[derive(Clone, Debug)]
pub struct Using {
    pub target: Span,
}

/// A macro call outside any function, such as a row of an X-macro table.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub name: Span,
    /// With the parentheses.
    pub arguments: Span,
}

/// One branch of an `#if`.
#[derive(Clone, Copy, Debug)]
pub struct Arm {
    pub directive: Span,
    /// From the end of its directive to the start of the next in the group.
    pub body: Span,
    pub previous: Option<u32>,
    pub parent: Option<u32>,
    /// The index of the first arm of its `#if`.
    pub group: u32,
    /// It is an include guard, and so counts as no condition.
    pub is_guard: bool,
}

#[derive(Debug, Default)]
pub struct Outline {
    /// Parents come before their children. There is no other order.
    pub declarations: Vec<Declaration>,
    pub includes: Vec<Include>,
    /// The names after `#undef`, in the order of the text.
    pub undefs: Vec<Span>,
    /// The names that imports take under other names.
    pub renamed: Vec<Span>,
    /// The names of the types that `impl` blocks are for. It is empty for one with no name of its own.
    pub extended: Vec<Span>,
    pub usings: Vec<Using>,
    pub rows: Vec<Row>,
    /// In the order of the text.
    pub arms: Vec<Arm>,
    /// Arms that cannot be read along with their siblings, since each opens the same bracket or
    /// repeats a head.
    pub rival_arms: Vec<Span>,
    /// The file uses syntax that C lacks, so C++'s keywords are keywords in it.
    pub has_cpp_syntax: bool,
    /// The C++20 module that the file is a part of, without any partition.
    pub module: Spelling,
    /// The limit that cut the reading short.
    pub limit: Option<Limit>,
    spellings: String,
}

/// A bound on the work that one file can cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Size,
    Nesting,
    ParseTime,
    Indents,
}

impl Declaration {
    pub fn new(name: Spelling, kind: Kind, at: Span) -> Declaration {
        Declaration {
            name,
            container: Spelling::default(),
            kind,
            traits: Traits::empty(),
            parent: None,
            at,
            extent: at,
            template: Span::EMPTY,
            specifiers: Span::EMPTY,
            declarator: Span::EMPTY,
            parameters: Span::EMPTY,
            body: Span::EMPTY,
            value: Span::EMPTY,
        }
    }

    pub fn is(&self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    pub fn role(&self) -> Role {
        if self.is(Traits::DECLARATION) {
            Role::Declaration
        } else {
            Role::Definition
        }
    }

    /// Whether it belongs in an outline and in the list of symbols.
    pub fn is_listed(&self) -> bool {
        self.kind.is_listed() && !self.name.is_empty() && !self.is_local()
    }

    pub fn is_local(&self) -> bool {
        matches!(self.kind, Kind::Local | Kind::Argument)
            || self.kind == Kind::Label && !self.is(Traits::SCOPE)
    }

    /// Whether lines inside it name it as their scope.
    pub fn is_scope(&self) -> bool {
        self.kind == Kind::Function || self.is(Traits::SCOPE)
    }
}

impl Spelling {
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

impl Outline {
    pub fn limited(limit: Limit) -> Outline {
        Outline {
            limit: Some(limit),
            ..Outline::default()
        }
    }

    pub fn text(&self, spelling: Spelling) -> &str {
        &self.spellings[spelling.0.range()]
    }

    pub fn spell(&mut self, bytes: &[u8]) -> Spelling {
        let start = self.spellings.len();
        self.spellings
            .push_str(&bstr::ByteSlice::to_str_lossy(bytes));
        Spelling(Span::new(start, self.spellings.len()))
    }

    /// Spells `outer::inner`, or the one of them that is not empty.
    pub fn nest(&mut self, outer: Spelling, inner: Spelling) -> Spelling {
        if outer.is_empty() || inner.is_empty() {
            return if outer.is_empty() { inner } else { outer };
        }
        let start = self.spellings.len();
        self.spellings.extend_from_within(outer.0.range());
        self.spellings.push_str("::");
        self.spellings.extend_from_within(inner.0.range());
        Spelling(Span::new(start, self.spellings.len()))
    }

    /// Adds a declaration and returns its index.
    pub fn push(&mut self, declaration: Declaration) -> u32 {
        self.declarations.push(declaration);
        self.declarations.len() as u32 - 1
    }

    /// Adds the name written at `at`, inside `parent` if there is one.
    pub fn declare(&mut self, text: &[u8], at: Span, kind: Kind, parent: Option<u32>) -> u32 {
        let name = self.spell(at.of(text));
        let container = parent.map_or_else(Spelling::default, |parent| {
            let parent = &self.declarations[parent as usize];
            self.nest(parent.container, parent.name)
        });
        self.push(Declaration {
            container,
            parent,
            ..Declaration::new(name, kind, at)
        })
    }

    pub fn qualified(&self, declaration: &Declaration) -> String {
        qualify(
            self.text(declaration.container),
            self.text(declaration.name),
        )
    }

    /// The innermost `#if` arm around an offset.
    pub fn arm_at(&self, offset: u32) -> Option<&Arm> {
        let last = self
            .arms
            .partition_point(|arm| arm.body.start <= offset)
            .checked_sub(1)?;
        let outwards = |arm: &&Arm| arm.parent.map(|parent| &self.arms[parent as usize]);
        std::iter::successors(Some(&self.arms[last]), outwards)
            .find(|arm| arm.body.contains(offset))
    }

    /// Whether no `#if` can leave out the text at one offset and keep that at another.
    pub fn is_kept_with(&self, offset: u32, other: u32) -> bool {
        self.arm_at(offset)
            .is_none_or(|arm| arm.body.contains(other) || arm.is_guard && arm.parent.is_none())
    }
}

/// `container::name`, or the one of them that is not empty.
pub fn qualify(container: &str, name: &str) -> String {
    if container.is_empty() || name.is_empty() {
        [container, name].concat()
    } else {
        [container, name].join("::")
    }
}

/// Splits `a::b::c` into `a::b` and `c`.
pub fn split_qualified(qualified: &str) -> (&str, &str) {
    qualified.rsplit_once("::").unwrap_or(("", qualified))
}
