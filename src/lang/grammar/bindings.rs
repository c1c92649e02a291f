//! Which words of a file bind a name, in which scope, and from where on. It looks nothing up in
//! another file.

use std::hash::BuildHasher;

use super::forms::{Form, Part};
use super::syntax::{Holder, Node};
use crate::lang::Kind;

/// How a word comes to be a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// It is the `@name` of a declaration.
    Declared(Kind),
    /// It stands in a pattern.
    Variable,
    Parameter,
    TypeParameter,
    Imported,
    /// `self.size = 1`, `exports.size = 1` and `constructor(public size)`.
    Member,
    /// `export { size }`, which the file itself does not see.
    Exported,
    /// A method that is written apart from its type.
    Attached,
}

#[derive(Clone, Copy)]
struct Entry {
    scope: u32,
    hash: u32,
    word: u32,
    /// The offset from which a bare name can mean it.
    from: u32,
    way: Way,
}

pub struct Bindings {
    /// In the order of scope and hash, and then of the text.
    entries: Vec<Entry>,
    /// The indices of the entries, in the order of their words.
    by_word: Vec<u32>,
    /// Each scope with a node in it that names nothing, and bears on lookups all the same.
    unnamed: Vec<(u32, u32)>,
}

#[derive(Clone)]
pub struct Binder<H> {
    pub word: Node<H>,
    pub way: Way,
    pub from: u32,
    scope: u32,
}

impl<H: Holder> Binder<H> {
    pub fn scope(&self) -> Node<H> {
        self.word.to(self.scope)
    }

    /// The declaration that it is the name of.
    pub fn declaration(&self) -> Option<Node<H>> {
        let is_name = matches!(
            self.way,
            Way::Declared(_) | Way::Attached | Way::TypeParameter
        ) && self.word.role() == Part::Name;
        is_name.then(|| self.word.owner())
    }

    /// Whether it gives another value to a variable that is bound already: Python's second
    /// `size = 1`, or the `err` of Go's second `n, err := read()`.
    pub fn is_repeat(&self) -> bool {
        if !matches!(self.way, Way::Variable | Way::Member) {
            return false;
        }
        let scope = self.scope();
        let all = scope.binders_of(self.word.name());
        let first = all.iter().find(|other| {
            matches!(
                other.way,
                Way::Variable | Way::Member | Way::Parameter | Way::Declared(Kind::Member)
            )
        });

        // In Rust's `A(size) | B(size)`, both are one variable.
        let is_alternative = |first: &Binder<H>| {
            let patterns = first.word.whole_pattern().zip(self.word.whole_pattern());
            patterns.is_some_and(|(one, other)| one.is(&other))
        };
        let follows_another = first.is_some_and(|first| {
            !first.word.is(&self.word) && (!scope.habits().rebinds || is_alternative(first))
        });
        follows_another || scope.disowns(self.word.name())
    }

    pub fn kind(&self) -> Kind {
        match self.way {
            Way::Declared(kind) => kind,
            Way::Attached => Kind::Function,
            Way::Member => Kind::Member,
            Way::Parameter | Way::TypeParameter => Kind::Argument,
            Way::Imported | Way::Exported => Kind::Import,
            Way::Variable => match self.scope() {
                scope if scope.form().has_members() => Kind::Member,
                scope if scope.is_root() || scope.form().is_module() => Kind::Variable,
                _ => Kind::Local,
            },
        }
    }
}

fn hash_of(name: &str) -> u32 {
    foldhash::fast::FixedState::default().hash_one(name) as u32
}

impl<H: Holder> Node<H> {
    fn bindings(&self) -> &Bindings {
        let gather = || Gatherer::gather(&self.root());
        self.holder.syntax().bindings.get_or_init(gather)
    }

    fn binder_of(&self, entry: &Entry) -> Binder<H> {
        Binder {
            word: self.to(entry.word),
            way: entry.way,
            from: entry.from,
            scope: entry.scope,
        }
    }

    /// What binds a name in this scope, in the order of the text.
    pub fn binders_of(&self, name: &str) -> Vec<Binder<H>> {
        let entries = &self.bindings().entries;
        let key = (self.index, hash_of(name));
        let later = &entries[entries.partition_point(|entry| (entry.scope, entry.hash) < key)..];

        let alike = later
            .iter()
            .take_while(|entry| (entry.scope, entry.hash) == key);
        let binders = alike.map(|entry| self.binder_of(entry));
        binders
            .filter(|binder| binder.word.name() == name)
            .collect()
    }

    /// All that is bound in this scope, in the order of the text.
    pub fn binders(&self) -> Vec<Binder<H>> {
        let entries = &self.bindings().entries;
        let later = &entries[entries.partition_point(|entry| entry.scope < self.index)..];

        let own = later.iter().take_while(|entry| entry.scope == self.index);
        let mut binders: Vec<Binder<H>> = own.map(|entry| self.binder_of(entry)).collect();
        binders.sort_by_key(|binder| binder.word.span().start);
        binders
    }

    /// All that its file binds.
    pub fn every_binder(&self) -> impl Iterator<Item = Binder<H>> {
        let Bindings {
            entries, by_word, ..
        } = self.bindings();
        by_word
            .iter()
            .map(|&at| self.binder_of(&entries[at as usize]))
    }

    /// What this word binds. One that declares a parameter and a member at once is the member.
    pub fn binder(&self) -> Option<Binder<H>> {
        let Bindings {
            entries, by_word, ..
        } = self.bindings();
        let at = by_word.partition_point(|&at| entries[at as usize].word < self.index);
        let entry = &entries[*by_word.get(at)? as usize];
        (entry.word == self.index).then(|| self.binder_of(entry))
    }

    /// The wildcards, exports, bounds, extensions and their like in this scope that have a form.
    pub fn unnamed(&self, form: Form) -> impl Iterator<Item = Node<H>> {
        let all = &self.bindings().unnamed;
        let later = &all[all.partition_point(|&(scope, _)| scope < self.index)..];

        let own = later.iter().take_while(|&&(scope, _)| scope == self.index);
        let nodes = own.map(|&(_, index)| self.to(index));
        nodes.filter(move |node| node.form() == form)
    }

    /// Whether this function says that a name which it assigns is not its own: `global total`.
    pub fn disowns(&self, name: &str) -> bool {
        let mut outers = self.unnamed(Form::Outer);
        !self.is_root()
            && outers.any(|outer| outer.parts(Part::Item).any(|word| word.name() == name))
    }

    /// Whether it is the `size` of `Box { size: 1 }`.
    pub fn is_key_of_construct(&self) -> bool {
        let entry = self.owner();
        let is_key =
            entry.form() == Form::Entry && entry.part(Part::Key).is_some_and(|key| key.is(self));
        is_key
            && entry.owner().form() == Form::Construct
            && !entry.part(Part::Value).is_some_and(|value| value.is(self))
    }

    /// A word as names are compared: Rust's `r#type` is `type`.
    pub fn name(&self) -> &str {
        let text = self.text();
        text.strip_prefix("r#").unwrap_or(text)
    }

    /// The whole pattern that it is a piece of, if it is in one. That one's owner says what is done
    /// with it.
    pub fn whole_pattern(&self) -> Option<Node<H>> {
        let mut piece = self.clone();
        while matches!(piece.role(), Part::Item | Part::Pattern)
            && piece.owner().form().is_pattern()
        {
            piece = piece.owner();
        }
        let is_bare_parameter =
            piece.role() == Part::Takes && piece.owner().form() != Form::Signature;
        (piece.role() == Part::Pattern || is_bare_parameter).then_some(piece)
    }

    /// The import that holds it, with all that is nested in that.
    pub fn import(&self) -> Option<Node<H>> {
        let around = self
            .ancestors()
            .take_while(|node| !node.form().is_function() && !node.is_root());
        let imports = around.skip_while(|node| !node.form().is_import());
        imports.filter(|node| node.form().is_import()).last()
    }
}

struct Gatherer {
    entries: Vec<Entry>,
    unnamed: Vec<(u32, u32)>,
    /// The scope and the hash of each variable so far, where an assignment binds only a new name.
    variables: hashbrown::HashSet<(u32, u32)>,
}

impl Gatherer {
    fn gather<H: Holder>(root: &Node<H>) -> Bindings {
        // Moving in a borrowed syntax costs nothing.
        let root = Node::root_of((root.holder.syntax(), root.holder.text()));
        let mut gatherer = Gatherer {
            entries: Vec::new(),
            unnamed: Vec::new(),
            variables: hashbrown::HashSet::new(),
        };
        root.everything().for_each(|node| gatherer.visit(&node));

        let Gatherer {
            mut entries,
            mut unnamed,
            ..
        } = gatherer;
        entries.sort_by_key(|entry| (entry.scope, entry.hash, root.to(entry.word).span().start));
        unnamed.sort_unstable();

        let mut by_word: Vec<u32> = (0..entries.len() as u32).collect();
        by_word.sort_by_key(|&at| {
            let entry = entries[at as usize];
            (entry.word, entry.way != Way::Member)
        });
        Bindings {
            entries,
            by_word,
            unnamed,
        }
    }

    fn bind<H: Holder>(&mut self, word: &Node<H>, scope: &Node<H>, way: Way, from: u32) {
        let is_blank = word.text() == "_" && !word.habits().underscore_is_name;
        if word.form().is_word() && !is_blank {
            if matches!(way, Way::Variable | Way::Parameter) && word.habits().closed_functions {
                self.variables.insert((scope.index, hash_of(word.name())));
            }
            self.entries.push(Entry {
                scope: scope.index,
                hash: hash_of(word.name()),
                word: word.index,
                from,
                way,
            });
        }
    }

    fn visit<H: Holder>(&mut self, node: &Node<H>) {
        match node.form() {
            Form::Declares(Kind::Extension)
            | Form::Wildcard
            | Form::Export
            | Form::Bound
            | Form::Outer
            | Form::Package => self.unnamed.push((node.scope().index, node.index)),
            Form::Declares(kind) => self.bind_declared(node, kind),
            Form::Import => self.bind_imported(node),
            Form::Generic => {
                for name in node.parts(Part::Name) {
                    self.bind(&name, &node.scope(), Way::TypeParameter, 0);
                }
            }
            Form::Signature if node.role() == Part::None => {
                self.unnamed.push((node.scope().index, node.index))
            }
            Form::Call if node.label() == "macro" && is_among_items(node) => {
                self.unnamed.push((node.scope().index, node.index))
            }
            Form::Select => self.bind_member(node),
            // Python's `[T]` is a bare word.
            Form::Word
                if node.role() == Part::Generic
                    && matches!(node.owner().form(), Form::Declares(_)) =>
            {
                self.bind(node, &node.owner(), Way::TypeParameter, 0);
            }
            // These are declarations with nothing but a name: `enum { Red }`, `{ size }`.
            Form::Word if node.label() == "enumerator" => {
                self.bind(node, &node.scope(), Way::Declared(Kind::Enumerator), 0)
            }
            Form::Word if node.label() == "shorthand" => {
                self.bind(node, &node.scope(), Way::Declared(Kind::Member), 0)
            }
            Form::Word => self.bind_in_pattern(node),
            _ => {}
        }
    }

    fn bind_declared<H: Holder>(&mut self, node: &Node<H>, kind: Kind) {
        let mut scope = node.scope();
        if node.has(Part::Instance) || node.has(Part::Exports) {
            scope = holder_of_member(node).unwrap_or(scope);
        }

        // The name of `(function again() { … })` is for its own body.
        if node.label() == "inner" {
            scope = node.clone();
        }

        let way = if node.has(Part::Container) || node.has(Part::Object) {
            Way::Attached
        } else {
            Way::Declared(kind)
        };
        let is_local = !scope.is_root() && !scope.form().has_members() && !scope.form().is_module();
        let is_ordered = is_local && node.habits().ordered_declarations;

        // In a Python class, `-> list` above `def list` is the built-in type.
        let runs_in_order = kind.is_callable()
            && scope.form().has_members()
            && node.habits().class_body_sees_members;

        for name in node.parts(Part::Name) {
            let from = if runs_in_order {
                node.span().end
            } else if is_ordered {
                name.span().start
            } else {
                0
            };
            self.bind(&name, &scope, way, from);
        }
    }

    fn bind_imported<H: Holder>(&mut self, import: &Node<H>) {
        let is_export = import.label() == "export";
        let way = if is_export {
            Way::Exported
        } else {
            Way::Imported
        };
        let scope = import.scope();

        let mut words: Vec<Node<H>> = import.parts(Part::Name).collect();
        if words.is_empty() {
            words.extend(
                import
                    .parts(Part::Path)
                    .filter_map(|path| bound_word(&path)),
            );
        }
        words.extend(import.parts(Part::Fallback));

        // Go's `import "net/http"` leaves the name to the package.
        if words.is_empty() && !import.has(Part::Path) {
            self.unnamed.push((scope.index, import.index));
        }
        for word in words {
            self.bind(&word, &scope, way, 0);
        }
    }

    fn bind_member<H: Holder>(&mut self, select: &Node<H>) {
        let is_assigned = || {
            select
                .whole_pattern()
                .is_some_and(|whole| whole.owner().label() != "again")
        };
        if (select.has(Part::Instance) || select.has(Part::Exports))
            && is_assigned()
            && let Some(holder) = holder_of_member(select)
            && let Some(name) = select.part(Part::Name)
        {
            self.bind(&name, &holder, Way::Member, u32::MAX);
        }
    }

    fn bind_in_pattern<H: Holder>(&mut self, word: &Node<H>) {
        let habits = word.habits();
        let Some(pattern) = word.whole_pattern() else {
            return;
        };
        if habits.capitals_are_constants && word.text().starts_with(char::is_uppercase) {
            return;
        }

        let site = pattern.owner();
        if pattern.role() == Part::Takes {
            return self.bind(word, &site, Way::Parameter, parameters_from(&site));
        }

        if site.label() == "unless_bound" && self.is_bound_around(word) {
            return;
        }

        let (scope, from) = match site.form() {
            Form::Parameter => return self.bind_parameter(word, &site),
            Form::Var => (function_of(&site), 0),
            Form::Let | Form::Each => (site.scope(), visible_from(&pattern, &site)),
            Form::Arm | Form::Match => (site.clone(), 0),
            _ => return,
        };

        // A loop can be its own scope, and in Python an arm is none.
        let is_own_scope = word.holder.syntax().is_scope(site.index);
        let scope = match site.form() {
            _ if is_own_scope => site.clone(),
            Form::Arm => site.scope(),
            _ => scope,
        };
        let from = match site.form() {
            Form::Match => site.part(Part::Value).map_or(0, |value| value.span().end),
            _ if scope.form().has_members() && !habits.sees_members => site.span().end,
            _ if scope.form().is_function() => from.max(body_start(&scope)),
            _ if scope.is_root() && !habits.ordered_globals || scope.form().has_members() => 0,
            _ => from,
        };
        self.bind(word, &scope, Way::Variable, from);
    }

    /// Whether a scope outside a word's own, and inside its function, has a variable of its name.
    fn is_bound_around<H: Holder>(&self, word: &Node<H>) -> bool {
        let is_closed = |scope: &Node<H>| matches!(scope.form(), Form::Declares(_));
        let open = word.scopes().take_while(|scope| !is_closed(scope)).count();

        let mut outer = word.scopes().take(open + 1).skip(1);
        outer.any(|scope| {
            self.variables
                .contains(&(scope.index, hash_of(word.name())))
        })
    }

    fn bind_parameter<H: Holder>(&mut self, word: &Node<H>, parameter: &Node<H>) {
        let function = parameter.scope();
        self.bind(word, &function, Way::Parameter, parameters_from(&function));

        if parameter.label() == "member" {
            self.bind(word, &function.scope(), Way::Member, u32::MAX);
        }
    }
}

fn is_among_items<H: Holder>(node: &Node<H>) -> bool {
    let scope = node.scope();
    scope.is_root() || scope.form().is_module() || scope.form().has_members()
}

/// The word that an import's path makes a name.
fn bound_word<H: Holder>(path: &Node<H>) -> Option<Node<H>> {
    match path.form() {
        // Python's `import os.path` binds `os`.
        Form::Specifier => path.part(Part::Item),
        // `use std::io::{self}` binds `io`.
        Form::Word if path.text() == "self" => path.owner().part(Part::From)?.last_word(),
        _ => path.last_word(),
    }
}

/// The class of `self.size`, or the file of `exports.size`.
fn holder_of_member<H: Holder>(node: &Node<H>) -> Option<Node<H>> {
    if node.has(Part::Exports) {
        return Some(node.root());
    }
    node.scopes()
        .find(|scope| scope.form() == Form::Declares(Kind::Class))
}

/// The nearest scope that is more than a block.
fn function_of<H: Holder>(node: &Node<H>) -> Node<H> {
    let is_wide = |scope: &Node<H>| {
        let form = scope.form();
        form.is_function() || form.has_members() || form.is_module()
    };
    node.scopes().find(is_wide).unwrap_or_else(|| node.root())
}

fn body_start<H: Holder>(function: &Node<H>) -> u32 {
    let body = function
        .part(Part::Body)
        .or_else(|| function.part(Part::Value));
    body.map_or(function.span().end, |body| body.span().start)
}

/// In `def f(size=size)`, the default is not the parameter.
fn parameters_from<H: Holder>(function: &Node<H>) -> u32 {
    if function.habits().head_sees_parameters {
        0
    } else {
        body_start(function)
    }
}

/// In `let size = size + 1`, the value is an earlier `size`.
fn visible_from<H: Holder>(pattern: &Node<H>, site: &Node<H>) -> u32 {
    if site.habits().hoists {
        return 0;
    }

    let values = site.parts(Part::Value).chain(site.parts(Part::Else));
    let last_value = values.map(|value| value.span().end).max();
    // In `int a = 1, b = a`, the second value sees the first name.
    let after_type = site
        .part(Part::Type)
        .map_or(0, |written| written.span().end);
    last_value.unwrap_or(pattern.span().start.max(after_type))
}
