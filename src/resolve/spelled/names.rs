//! What a name means, by the scopes of its own file and then by its spelling alone.

use super::Spelled;
use crate::evidence::{Confidence, Doubt, Reason};
use crate::index::RowId;
use crate::lang::cpp::keywords::is_shouted;
use crate::lang::words::is_word_byte;
use crate::lang::{Span, Traits, regions, split_qualified};
use crate::resolve::catalogue::Brief;
use crate::resolve::guesses::{Clues, Position};
use crate::resolve::semantics::Resolution;
use crate::resolve::{Answer, Decl, Symbol, generated};

/// How far from one of its words a name with signs in it is read.
const LONGEST_NAME: usize = 256;

/// What stands before a name.
enum Prefix {
    Nothing,
    /// A `.`, with the word before it if that is one.
    Dot(Option<Span>),
    Colons(Option<Span>),
}

impl Spelled<'_> {
    pub(super) fn resolve_name(&self, at: Span) -> Resolution {
        let source = &self.source;
        if let Some(decl) = Decl::written_at(source, at.start).filter(|decl| decl.kind.is_listed())
        {
            return Resolution::Found(Answer::proved(decl.into(), Reason::DeclaredHere));
        }
        if source.language.is_plain() || !source.is_code(at.start) {
            return Resolution::Open(Clues::default());
        }

        if self.habits.follows_includes {
            // A property's name, and a node's, are no references.
            let is_reference =
                source.text[..at.start as usize].ends_with(b"&") || is_shouted(at.of(&source.text));
            if !is_reference {
                return Resolution::Outside(Reason::Property);
            }
            return self
                .in_included(at)
                .map_or(Resolution::Open(Clues::default()), Resolution::Found);
        }

        let prefix = self.prefix(at);
        if matches!(prefix, Prefix::Nothing)
            && let Some(answer) = self.in_scope(at)
        {
            return Resolution::Found(answer);
        }
        self.by_spelling(at, &prefix)
    }

    /// `libc++.a` for its `libc`, if the language allows such a name and something declares it.
    pub(super) fn whole_name(&self, word: Span) -> Span {
        let signs = self.habits.name_signs.as_bytes();
        if signs.is_empty() {
            return word;
        }

        let text = &self.source.text;
        let is_in_name = |byte: &&u8| is_word_byte(**byte) || signs.contains(byte);
        let before = text[..word.start as usize]
            .iter()
            .rev()
            .take(LONGEST_NAME)
            .take_while(is_in_name);
        let after = text[word.end as usize..]
            .iter()
            .take(LONGEST_NAME)
            .take_while(is_in_name);
        let whole = Span {
            start: word.start - before.count() as u32,
            end: word.end + after.count() as u32,
        };

        // `$name-old` starts with a variable.
        let is_variable = text[..whole.start as usize].ends_with(b"$");
        let is_declared = || {
            !self
                .resolver
                .listings(&self.source.string(whole))
                .is_empty()
        };
        if whole != word && !is_variable && is_declared() {
            whole
        } else {
            word
        }
    }

    /// The code before an offset, without the blanks and comments that it ends in.
    fn code_before(&self, mut offset: u32) -> &[u8] {
        loop {
            let before = self.source.text[..offset as usize].trim_ascii_end();
            let last = before
                .len()
                .checked_sub(1)
                .and_then(|last| regions::region_at(self.source.regions(), last as u32));
            match last.filter(|region| region.is_comment) {
                Some(comment) => offset = comment.span.start,
                None => return before,
            }
        }
    }

    fn prefix(&self, at: Span) -> Prefix {
        let before = self.code_before(at.start);
        let word_before =
            |rest: &[u8]| self.source.identifier_at(rest.len().checked_sub(1)? as u32);

        match before {
            [.., b'.', b'.'] => Prefix::Nothing,
            [rest @ .., b'.'] => Prefix::Dot(word_before(rest)),
            [rest @ .., b':', b':'] => Prefix::Colons(word_before(rest)),
            _ => Prefix::Nothing,
        }
    }

    /// The declarations of a name in each scope around an offset, the innermost scope's first.
    fn declared_around(&self, offset: u32, name: &str) -> impl Iterator<Item = Decl> {
        let source = &self.source;
        let scopes = source.around(offset).map(|(index, _)| Some(index));
        let found = scopes
            .chain([None])
            .flat_map(|scope| source.named_in(scope, name));
        found.map(|&index| Decl::new(source, index))
    }

    /// The nearest declaration whose scope holds a place.
    fn in_scope(&self, at: Span) -> Option<Answer> {
        let name = self.source.string(at);
        let needs_receiver = |decl: &Decl| {
            let is_member = decl.parent().is_some_and(|parent| parent.kind.is_class());
            is_member && !decl.is_local() && !self.habits.sees_members
        };

        // The first in the innermost scope.
        let nearness = |decl: &Decl| {
            (
                decl.parent().map(|parent| parent.extent.start),
                std::cmp::Reverse(decl.at.start),
            )
        };
        let visible = self
            .declared_around(at.start, &name)
            .filter(|decl| decl.kind.is_listed() && !needs_receiver(decl));
        let nearest = visible.max_by_key(nearness)?;

        // After `FLAGS += -g`, the makefile that includes this one may be what defines `FLAGS`.
        if nearest.is(Traits::APPENDS) {
            return None;
        }

        let is_twin =
            |twin: &Decl| twin.kind == nearest.kind && twin.kind.is_callable() && *twin != nearest;
        let siblings = self.source.named_in(nearest.parent, &name).iter();
        let twins: Vec<Symbol> = siblings
            .map(|&index| Decl::new(&self.source, index))
            .filter(is_twin)
            .map(Symbol::from)
            .collect();

        let confidence = Confidence::proved_if(twins.is_empty(), Doubt::Overload);
        Some(Answer::new(
            std::iter::once(nearest.into()).chain(twins).collect(),
            confidence,
            Reason::InScope(None),
        ))
    }

    /// The one declaration in the checkout that fits a name and its receiver, if there is one.
    fn by_spelling(&self, at: Span, prefix: &Prefix) -> Resolution {
        let resolver = self.resolver;
        let name = self.source.string(at);
        let receiver = match prefix {
            Prefix::Nothing => None,
            Prefix::Dot(word) | Prefix::Colons(word) => *word,
        };
        let qualifier = receiver.map(|receiver| self.class_named_by(receiver));

        let is_ours = |row: RowId, found: Brief| {
            found.kind.is_listed()
                && resolver
                    .indexed(row)
                    .language()
                    .links_with(self.source.language)
        };
        let fits = |row: RowId, found: Brief| {
            let is_held = match &qualifier {
                Some(class) => split_qualified(found.container).1 == class,
                None => matches!(prefix, Prefix::Nothing) && found.container.is_empty(),
            };
            is_held && is_ours(row, found)
        };

        let rows = resolver.files_declaring(&name, fits);
        if rows.len() == 1
            && let [only] = &resolver.declarations_in(&rows, &name, fits)[..]
        {
            let confidence = Confidence::proved_if(
                self.habits.shared || only.source.file == self.source.file,
                Doubt::OutOfSight,
            );
            return Resolution::Found(Answer::new(
                vec![only.clone().into()],
                confidence,
                Reason::OnlyOfItsName,
            ));
        }

        let may_be_generated =
            self.habits.generated || resolver.files_declaring(&name, is_ours).is_empty();
        if may_be_generated
            && let Some(answer) = generated::definitions(resolver, &self.source, &name, None)
        {
            return Resolution::Found(answer);
        }

        Resolution::Open(Clues {
            position: Position::Anywhere,
            qualifier,
            arguments: None,
        })
    }

    /// The class that a receiver stands for: a local's written type, or the word itself.
    fn class_named_by(&self, receiver: Span) -> String {
        let source = &self.source;
        let word = source.string(receiver);

        let written = || {
            let locals = self
                .declared_around(receiver.start, &word)
                .filter(|decl| decl.is_local() && decl.parent.is_some());
            let local = locals.max_by_key(|local| local.at.start)?;
            let mut names = source
                .identifiers(local.specifiers)
                .map(|at| source.string(at).into_owned());
            names.find(|name| name.starts_with(char::is_uppercase))
        };
        written().unwrap_or_else(|| word.to_string())
    }
}
