//! What one occurrence of a name is, as far as its own file can tell.

use super::Source;
use crate::lang::cpp::expression::{is_assignment, operand_start};
use crate::lang::cpp::keywords::Keyword;
use crate::lang::cpp::tokens::{ARROW, SCOPE, Tokens, WORD};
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
}

impl Source {
    /// The meaning of a piece of text that is no name.
    pub fn surroundings(&self, offset: u32) -> Meaning {
        let scope = self
            .scope_at(offset)
            .map(|(_, found)| self.name_of(found).to_owned());
        Meaning {
            scope,
            container: Some(self.container_at(offset)).filter(|name| !name.is_empty()),
            kind: None,
            role: Role::Use,
        }
    }

    pub fn meaning_of_declaration(&self, found: &Declaration) -> Meaning {
        let around = self.surroundings(found.at.start);
        let own_container = Some(self.outline().text(found.container))
            .filter(|name| !name.is_empty())
            .map(str::to_owned);
        Meaning {
            kind: Some(found.kind),
            role: found.role(),
            container: own_container.or(around
                .container
                .filter(|_| found.kind == Kind::Macro && !found.is_scope())),
            ..around
        }
    }

    pub fn meaning(&self, at: Span) -> Meaning {
        match self.declaration_written(at) {
            Some(found) => self.meaning_of_declaration(found),
            None => {
                let (kind, role) = self.kind_and_role(at);
                Meaning {
                    kind,
                    role,
                    ..self.surroundings(at.start)
                }
            }
        }
    }

    /// The declaration in the outline that the word at a span names. The `read` of `SYSCALL_DEFINE3(read` counts, since
    /// it is all that is written of `sys_read`. The name of a macro that defines an unnamed function does not.
    fn declaration_written(&self, at: Span) -> Option<&Declaration> {
        let found = self.declaration(self.declared_at(at.start)?);
        let is_unnamed = found.is(Traits::BY_MACRO) && self.name_of(found).ends_with(')');
        (found.kind.is_listed()
            && !is_unnamed
            && (found.at == at || found.at.start == at.start && !found.kind.is_type()))
        .then_some(found)
    }

    pub fn kind_and_role(&self, at: Span) -> (Option<Kind>, Role) {
        if let Some(found) = self.declaration_written(at) {
            return (Some(found.kind), found.role());
        }
        let Some((passage, index)) = Some(at)
            .filter(|_| !self.language.is_plain())
            .and_then(|at| self.passage_at(at.start))
        else {
            return (None, Role::Use);
        };
        let tokens = passage.tokens(self);
        let innermost = self.around(at.start).next().map(|(_, found)| found);
        if let Some(local) = may_declare(tokens, index)
            .then(|| self.local_declared_at(at.start))
            .flatten()
        {
            let is_in_prototype = innermost.is_some_and(|found| found.kind == Kind::Prototype);
            return (
                Some(local.kind),
                if is_in_prototype {
                    Role::Declaration
                } else {
                    Role::Definition
                },
            );
        }
        let is_in_initialiser_list = innermost.is_some_and(|found| {
            found.kind == Kind::Function
                && found.parameters.end <= at.start
                && at.start < found.body.start
        });
        let last = tokens.index_at(at.end.saturating_sub(1)).unwrap_or(index);
        let role = match role(tokens, last) {
            _ if is_in_initialiser_list
                && matches!(tokens.before(index), b':' | b',')
                && tokens.enclosing(index).is_none() =>
            {
                Role::Write
            }
            Role::Call if self.language.is_c_family() && tokens.keyword(index).is_some() => {
                Role::Use
            }
            role => role,
        };
        (None, role)
    }
}

/// Whether the neighbours of a word leave it open that a local is declared there. Most uses are ruled out by this,
/// and need no parse.
fn may_declare(tokens: Tokens, index: usize) -> bool {
    let (previous, next) = (index.wrapping_sub(1), tokens.tag(index + 1));
    if !matches!(
        next,
        b'=' | b';' | b',' | b')' | b'[' | b']' | b'(' | b'{' | b':' | b'>' | WORD
    ) {
        return false;
    }
    match tokens.tag(previous) {
        WORD => !matches!(
            tokens.keyword(previous),
            Some(Keyword::Statement | Keyword::Expression)
        ),
        b'*' | b'&' => {
            !matches!(tokens.before(previous), b'=' | b';' | b'{')
                && (tokens.before(previous) != b'(' || matches!(next, b')' | b'['))
        }
        b',' => tokens.enclosing(index).is_none_or(|open| {
            tokens.tag(open) != b'('
                || tokens.is(open.wrapping_sub(1), "for")
                || is_in_macro_statement(tokens, open)
        }),
        b'(' => is_in_macro_statement(tokens, previous),
        b'.' => tokens.before(previous) == b'.',
        b'>' | b'}' | b'[' | b')' => true,
        b';' | b'{' | b':' => next == b':',
        _ => false,
    }
}

/// `LIST_HEAD(name);` and `SYSCALL_DEFINE1(close, int, fd)` declare their arguments.
fn is_in_macro_statement(tokens: Tokens, open: usize) -> bool {
    crate::lang::cpp::keywords::is_shouted(tokens.word(open.wrapping_sub(1)))
        && matches!(
            tokens.before(open - 1),
            0 | b';' | b'{' | b'}' | b'*' | b'&' | WORD
        )
}

fn role(tokens: Tokens, index: usize) -> Role {
    let after_angles = (tokens.tag(index + 1) == b'<')
        .then(|| tokens.after_expression_angles(index + 1))
        .flatten();
    let next = after_angles.unwrap_or(index + 1);
    // CUDA's `kernel<<<blocks, threads>>>(x)`.
    let launch = tokens
        .after_angles(index + 1)
        .filter(|_| !tokens.is_pair(index + 1, b"<<"))
        .unwrap_or(index + 1);
    if tokens.is_pair(launch, b"<<") && tokens.is_pair(launch + 1, b"<<") {
        return Role::Call;
    }
    let is_macro_call = tokens.tag(next) == b'!'
        && matches!(tokens.tag(next + 1), b'(' | b'[' | b'{')
        && tokens.touches_next(index);
    // `(*f)(x)` and `(*ops->f)(x)`.
    let is_called_through_pointer = tokens.tag(next) == b')'
        && tokens.tag(next + 1) == b'('
        && tokens
            .partner(next)
            .is_some_and(|open| tokens.tag(open + 1) == b'*');
    if tokens.tag(next) == b'('
        && !(tokens.tag(next + 1) == b'*' && tokens.tag(tokens.skip(next)) == b'(')
        || is_macro_call
        || is_called_through_pointer
    {
        return Role::Call;
    }
    let end = tokens
        .outer(next..tokens.len())
        .find(|&at| tokens.tag(at) != b'[')
        .unwrap_or(tokens.len());
    let steps = |at: usize| tokens.is_pair(at, b"++") || tokens.is_pair(at, b"--");
    let start = || operand_start(tokens, index + 1).unwrap_or(index);
    // `*p = 0` writes what `p` points to.
    let is_assigned =
        is_assignment(tokens, end) && !tokens.is_pair(end, b"=>") && tokens.before(start()) != b'*';
    let ends_operand = !matches!(tokens.tag(end), b'.' | ARROW | SCOPE | b'(');
    if is_assigned || steps(end) || ends_operand && steps(start().wrapping_sub(2)) {
        Role::Write
    } else {
        Role::Use
    }
}
