//! What one occurrence of a name is, as far as its own file can tell.

use super::{Head, Source, roles};
use crate::lang::cpp::keywords::{Keyword, is_shouted};
use crate::lang::cpp::tokens::{NOTHING, Tokens, WORD};
use crate::lang::{Declaration, Kind, Role, Span, Traits};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Meaning {
    /// The enclosing function, unqualified.
    pub scope: Option<String>,
    /// The qualified name of the enclosing function, class or namespace.
    pub container: Option<String>,
    /// Set where the name is defined or declared.
    pub kind: Option<Kind>,
    pub role: Role,
    /// Set in an outline and in a list of members.
    pub head: Option<Box<Head>>,
}

impl Source {
    /// The meaning of a piece of text that is no name.
    pub fn surroundings(&self, offset: u32) -> Meaning {
        let function = self.scope_at(offset);
        Meaning {
            scope: function.map(|(_, found)| self.name_of(found).to_owned()),
            container: Some(self.container_at(offset)).filter(|name| !name.is_empty()),
            kind: None,
            role: Role::Use,
            head: None,
        }
    }

    pub fn meaning_of_declaration(&self, found: &Declaration) -> Meaning {
        let around = self.surroundings(found.at.start);

        // A macro belongs to nothing, so it is said to be in whatever it is written in.
        let own_container = self.outline().text(found.container);
        let container = if !own_container.is_empty() {
            Some(own_container.to_owned())
        } else if found.kind == Kind::Macro && !found.is_scope() {
            around.container
        } else {
            None
        };

        Meaning {
            scope: around.scope,
            container,
            kind: Some(found.kind),
            role: found.role(),
            head: None,
        }
    }

    pub fn meaning(&self, at: Span) -> Meaning {
        if let Some(found) = self.declaration_written(at) {
            return self.meaning_of_declaration(found);
        }

        let (kind, role) = self.kind_and_role(at);
        Meaning {
            kind,
            role,
            ..self.surroundings(at.start)
        }
    }

    /// The declaration in the outline that the word at a span names. The `read` of
    /// `SYSCALL_DEFINE3(read` counts, since it is all that is written of `sys_read`.
    fn declaration_written(&self, at: Span) -> Option<&Declaration> {
        let found = self.declaration(self.declared_at(at.start)?);

        // The `BENCH` of `BENCH(sort) { … }` is a use of the macro.
        let goes_by_call = found.is(Traits::BY_MACRO) && self.name_of(found).ends_with(')');
        // The `operator` of `operator==` stands for all of it.
        let starts_name = found.at.start == at.start && !found.kind.is_type();

        let is_named = found.at == at || starts_name;
        (is_named && found.kind.is_listed() && !goes_by_call).then_some(found)
    }

    pub fn kind_and_role(&self, at: Span) -> (Option<Kind>, Role) {
        if let Some(found) = self.declaration_written(at) {
            return (Some(found.kind), found.role());
        }
        if self.language.is_plain() {
            return (None, Role::Use);
        }
        if let Some(known) = self.role_in_syntax(at) {
            return known;
        }
        let Some((passage, index)) = self.passage_at(at.start) else {
            return (None, Role::Use);
        };

        let tokens = passage.tokens(self);
        if may_declare(tokens, index)
            && let Some(local) = self.local_declared_at(at.start)
        {
            return (Some(local.kind), self.role_of_local(at.start));
        }
        (None, self.role_of_use(tokens, index, at))
    }

    fn role_of_local(&self, offset: u32) -> Role {
        match self.innermost(offset) {
            Some(found) if found.kind == Kind::Prototype => Role::Declaration,
            _ => Role::Definition,
        }
    }

    /// `first` is the name's first token. In some languages a name has several, as `a-b` does.
    fn role_of_use(&self, tokens: Tokens, first: usize, at: Span) -> Role {
        if self.is_initialised_member(tokens, first) {
            return Role::Write;
        }

        let last = tokens.index_at(at.end.saturating_sub(1)).unwrap_or(first);
        let role = roles::of_use(tokens, last);
        if !self.language.is_c_family() {
            return role;
        }

        // `sizeof(a)`, `if (a)` and `SLOT(close())` call nothing.
        let is_keyword = tokens.keyword(first).is_some();
        match role {
            Role::Call if is_keyword || self.is_quoted_method(tokens, first) => Role::Use,
            Role::Use if !is_keyword && roles::is_written_in_part(tokens, last) => Role::Write,
            role => role,
        }
    }

    /// The `close` of Qt's `SLOT(close())`.
    pub fn is_quoted_method(&self, tokens: Tokens, name: usize) -> bool {
        tokens.before(name) == b'('
            && tokens.tag(name + 1) == b'('
            && self
                .conventions
                .callbacks
                .quoters
                .has(tokens.word(name.wrapping_sub(2)))
    }

    /// The `width` of `Box() : width(1) {}`.
    fn is_initialised_member(&self, tokens: Tokens, index: usize) -> bool {
        if !matches!(tokens.before(index), b':' | b',') {
            return false;
        }

        let offset = tokens.at(index).start;
        let is_after_parameters = self.innermost(offset).is_some_and(|found| {
            let between = found.parameters.end..found.body.start;
            found.kind == Kind::Function && between.contains(&offset)
        });
        is_after_parameters && tokens.enclosing(index).is_none()
    }
}

/// Whether the neighbours of a word leave it open that a local is declared there. Most uses are
/// ruled out by this, and then their function need not be read.
fn may_declare(tokens: Tokens, index: usize) -> bool {
    let next = tokens.tag(index + 1);
    let can_follow_declared_name = matches!(
        next,
        b'=' | b';' | b',' | b')' | b'[' | b']' | b'(' | b'{' | b':' | b'>' | WORD
    );
    if !can_follow_declared_name {
        return false;
    }

    let previous = index.wrapping_sub(1);
    match tokens.tag(previous) {
        // `Size a`, but not `return a`.
        WORD => !matches!(
            tokens.keyword(previous),
            Some(Keyword::Statement | Keyword::Expression)
        ),
        b'*' | b'&' => match tokens.before(previous) {
            // `b = *a` and `*a = b`
            b'=' | b';' | b'{' => false,
            // `(*a)(int)` and `(*a[2])(int)`, but not `f(*a, b)`.
            b'(' => matches!(next, b')' | b'['),
            _ => true,
        },
        b',' => !is_argument_of_function(tokens, index),
        b'(' => may_declare_arguments(tokens, previous),
        // `Ts... a`
        b'.' => tokens.before(previous) == b'.',
        // `List<T> a`, `enum { … } a`, `auto [a]` and `typeof(b) a`
        b'>' | b'}' | b'[' | b')' => true,
        // A label.
        b';' | b'{' | b':' => next == b':',
        _ => false,
    }
}

/// The `b` of `f(a, b)`, and not that of `int a, b` or `for (int a, b;;)`.
fn is_argument_of_function(tokens: Tokens, index: usize) -> bool {
    tokens.enclosing(index).is_some_and(|open| {
        tokens.tag(open) == b'('
            && !tokens.follows(open, "for")
            && !may_declare_arguments(tokens, open)
    })
}

/// `LIST_HEAD(name);`, `SYSCALL_DEFINE1(close, int, fd)` and `char *IGNORED(name)` do.
fn may_declare_arguments(tokens: Tokens, open: usize) -> bool {
    let name = open.wrapping_sub(1);
    is_shouted(tokens.word(name))
        && matches!(
            tokens.before(name),
            NOTHING | b';' | b'{' | b'}' | b'*' | b'&' | WORD
        )
}
