//! What a file's [`Syntax`] gives to its outline: definitions, imports, comments and strings.

use super::bindings::{Binder, Way};
use super::forms::{Form, Part};
use super::nesting::{self, Definition};
use super::syntax::Syntax;
use crate::lang::{Include, IncludeForm, Kind, Outline, Region, Span};

type Held<'a> = (&'a Syntax, &'a [u8]);
type Node<'a> = super::syntax::Node<Held<'a>>;

pub fn outline(syntax: &Syntax, text: &[u8]) -> Outline {
    let root = Node::root_of((syntax, text));

    let mut definitions: Vec<Definition> = root.every_binder().filter_map(definition).collect();
    let extensions = root
        .everything()
        .filter(|node| node.form() == Form::Declares(Kind::Extension));
    definitions.extend(extensions.filter_map(extension));

    let mut outline = nesting::outline(text, definitions);
    for node in root.everything() {
        add_imports(&node, &mut outline);
        if node.form() == Form::Declares(Kind::Extension) {
            outline.extended.push(extended_by(&node));
        }
    }
    outline.includes.sort_by_key(|include| include.at.start);
    outline
}

fn span_of(node: Option<Node>) -> Span {
    node.map_or(Span::EMPTY, |node| node.span())
}

/// From the first of some nodes to the last.
fn stretch<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Span {
    let join = |one: Span, other: Span| Span {
        start: one.start.min(other.start),
        end: one.end.max(other.end),
    };
    nodes
        .map(|node| node.span())
        .reduce(join)
        .unwrap_or_default()
}

fn definition(binder: Binder<Held>) -> Option<Definition> {
    let word = binder.word;
    let is_macros_variable = word.habits().closed_modules && word.text().starts_with('$');
    let (kind, node) = match binder.way {
        // `struct $name` is no symbol, and only holds its fields.
        Way::Declared(_) if is_macros_variable => (Kind::Extension, binder.declaration()?),
        _ if is_macros_variable => return None,
        // `first, _ = pair`
        Way::Variable if word.text() == "_" => return None,
        Way::Declared(kind) if is_listed(&binder, kind) => {
            (kind, binder.declaration().unwrap_or(word))
        }
        Way::Attached => match word.owner().form() {
            Form::Declares(kind) => (kind, word.owner()),
            _ => return None,
        },
        Way::Member if binder.scope().is_root() => (Kind::Variable, statement_of(&word.whole())?),
        Way::Member => (Kind::Member, statement_of(&word.whole())?),
        Way::Variable if binder.kind() != Kind::Local => (binder.kind(), statement_of(&word)?),
        _ => return None,
    };

    // `func (s Stack) Push()` names its container, and does not lie inside it.
    let container = node
        .part(Part::Container)
        .and_then(|written| written.last_word());
    Some(Definition {
        kind,
        extent: node.span(),
        name: word.span(),
        container: span_of(container),
        bases: stretch(node.parts(Part::Base)),
        written_type: span_of(node.part(Part::Type).filter(|_| !kind.is_callable())),
        is_assigned: binder.way == Way::Member
            || binder.way == Way::Variable && kind == Kind::Member,
    })
}

/// The declaration that a pattern is in. A loop's variable is nobody else's business.
fn statement_of<'a>(piece: &Node<'a>) -> Option<Node<'a>> {
    let site = piece.whole_pattern()?.owner();
    let is_declaration = matches!(
        site.form(),
        Form::Let | Form::Var | Form::Assign | Form::Parameter
    );
    (is_declaration && site.label() != "again").then_some(site)
}

/// The members of `{ size: 1 }`, and of a parameter's `{ size: number }`, are too many to list.
fn is_listed(binder: &Binder<Held>, kind: Kind) -> bool {
    let scope = binder.scope();
    let is_in_function = || {
        let is_holder = |node: &Node| match node.form() {
            Form::Declares(kind) => kind != Kind::Member,
            form => form.is_function(),
        };
        let around = scope.ancestors().find(is_holder);
        around.is_some_and(|around| around.form().is_function())
    };

    match kind {
        Kind::Member => match scope.form() {
            Form::Bundle => false,
            Form::Record => !is_in_function(),
            _ => true,
        },
        Kind::Variable | Kind::Constant => {
            scope.is_root() || scope.form().is_module() || scope.form().has_members()
        }
        _ => true,
    }
}

fn extension(node: Node) -> Option<Definition> {
    // `impl Read for [u8]` goes by all of its type.
    let written = node.part(Part::Type)?;
    Some(Definition {
        kind: Kind::Extension,
        extent: node.span(),
        name: written.last_word().unwrap_or(written).span(),
        container: Span::EMPTY,
        bases: stretch(node.parts(Part::Base)),
        written_type: Span::EMPTY,
        is_assigned: false,
    })
}

/// The `Packet` of `impl Packet`. It is empty for `impl<T> Read for T`, and for `impl Read for [u8]`.
fn extended_by(block: &Node) -> Span {
    let name = block
        .part(Part::Type)
        .and_then(|written| written.last_word());
    span_of(name.filter(|name| block.binders_of(name.name()).is_empty()))
}

/// Adds one include for each thing that a node imports, spelled in full.
fn add_imports(node: &Node, outline: &mut Outline) {
    let form = node.form();
    if form == Form::Declares(Kind::Module) && node.label() == "file" {
        let Some(name) = node.part(Part::Name) else {
            return;
        };
        let marks: Vec<Node> = node.parts(Part::Mark).collect();
        let paths: Vec<_> = marks
            .iter()
            .filter_map(|mark| path_attribute(mark.text()))
            .collect();

        for (_, path) in &paths {
            add_include(outline, node, name.span(), &[path]);
        }
        if paths.iter().all(|(condition, _)| !condition.is_empty()) {
            add_include(outline, node, name.span(), &["self", name.name()]);
        }
        return;
    }
    if !form.is_import() {
        return;
    }
    add_renamed(node, outline);

    let imports = std::iter::once(*node).chain(node.ancestors());
    let froms = imports.take_while(|outer| !outer.form().is_function());
    let mut prefix: Vec<Node> = froms
        .filter(|outer| outer.form().is_import())
        .filter_map(|outer| outer.part(Part::From))
        .collect();
    prefix.reverse();
    let spelled: Vec<&str> = prefix.iter().map(|from| from.specified()).collect();

    // Where a module is named by a string, what is taken from it does not change which file it is.
    let takes_paths = !node.habits().separator.is_empty();
    if !takes_paths || !node.has(Part::Path) {
        if let Some(from) = node.part(Part::From) {
            add_include(outline, node, from.span(), &spelled);
        }
        return;
    }

    for path in node
        .parts(Part::Path)
        .filter(|path| !path.form().is_import())
    {
        let module = prefix.first().filter(|from| from.form() == Form::Specifier);
        let parts = [&spelled[..], &[path.text()]].concat();
        add_include(outline, node, module.unwrap_or(&path).span(), &parts);
    }
}

/// The condition and the file of Rust's `#[cfg_attr(unix, path = "unix.rs")]`. A plain `#[path]` has an
/// empty condition.
pub fn path_attribute(attribute: &str) -> Option<(&str, &str)> {
    let (head, quoted) = attribute.rsplit_once('=')?;
    let before = head.trim_end().strip_suffix("path")?.trim_end();

    let condition = match before.strip_prefix("#[")?.trim_start() {
        "" => "",
        call => call.strip_prefix("cfg_attr(")?.strip_suffix(',')?,
    };
    Some((condition, quoted.split('"').nth(1)?))
}

fn add_include(outline: &mut Outline, import: &Node, at: Span, parts: &[&str]) {
    let separator = import.habits().separator.as_str();
    let mut spelled = String::new();
    for part in parts {
        // Python's `from . import sibling` has its dot already.
        if !spelled.is_empty() && !spelled.ends_with(separator) {
            spelled.push_str(separator);
        }
        spelled.extend(part.split_whitespace().take(1));
    }

    // In `mod tests { use super::*; }`, the path starts one module down.
    if spelled.starts_with("self::")
        || spelled.split("::").next() == Some("super") && separator == "::"
    {
        let modules = import.scopes().filter(|scope| scope.form().is_module());
        for name in modules.filter_map(|module| module.part(Part::Name)) {
            spelled = format!("self::{}::{spelled}", name.name());
        }
    }

    let module = outline.spell(spelled.as_bytes());
    let is_known = outline
        .includes
        .last()
        .is_some_and(|last| last.at == at && outline.text(last.module) == spelled);
    if !is_known {
        outline.includes.push(Include {
            module,
            ..Include::new(at, IncludeForm::Import)
        });
    }
}

/// Notes the `Packet` of `use ipv4::Packet as Ipv4Packet`.
fn add_renamed(import: &Node, outline: &mut Outline) {
    if import.has(Part::Name)
        && let Some(original) = import.part(Part::Path).and_then(|path| path.last_word())
    {
        outline.renamed.push(original.span());
    }
}

/// The comments and strings with their holes cut out, in order and with no overlap.
pub fn regions(syntax: &Syntax, text: &[u8]) -> Vec<Region> {
    let root = Node::root_of((syntax, text));
    let holes = root.everything().filter(|node| node.form() == Form::Hole);
    let holes: Vec<Span> = holes.map(|hole| hole.span()).collect();

    let mut pieces = Vec::new();
    for node in root
        .everything()
        .filter(|node| matches!(node.form(), Form::Comment | Form::String))
    {
        let region = Region {
            span: node.span(),
            is_comment: node.form() == Form::Comment,
        };
        cut_holes(region, &holes, &mut pieces);
    }

    // A string can stand in the hole of another, and a region can lie inside another.
    pieces.sort_by_key(|piece| piece.span);
    pieces.dedup_by(|next, kept| next.span.start < kept.span.end);
    pieces
}

/// Adds the pieces of a region that lie between its holes. `holes` are the file's, in order.
fn cut_holes(region: Region, holes: &[Span], pieces: &mut Vec<Region>) {
    let mut add_piece = |start: u32, end: u32| {
        if start < end {
            let span = Span { start, end };
            pieces.push(Region { span, ..region });
        }
    };

    let Span { mut start, end } = region.span;
    let later = &holes[holes.partition_point(|hole| hole.start < start)..];
    for hole in later.iter().take_while(|hole| hole.start < end) {
        add_piece(start, hole.start);
        start = start.max(hole.end);
    }
    add_piece(start, end);
}
