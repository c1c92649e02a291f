//! Finds a function's arguments, locals and labels, with tree-sitter.

use tree_sitter::Node;

use super::keywords::Keyword;
use super::repair::{Repaired, repair};
use super::tokens::{Tokens, WORD};
use crate::lang::conventions::last_argument;
use crate::lang::{Conventions, Declaration, Kind, Span, Traits, parser};

/// A name that only its own function can see.
#[derive(Clone, Debug)]
pub struct Local {
    /// Empty for `using namespace`.
    pub at: Span,
    pub kind: Kind,
    /// Where it can be named.
    pub visible: Span,
    pub specifiers: Span,
    pub declarator: Span,
    pub origin: Origin,
}

/// Where a local gets its value, which for `auto` is where it gets its type.
#[derive(Clone, Copy, Debug)]
pub enum Origin {
    Unknown,
    Value(Span),
    /// An element of this range, in a range `for`.
    Element(Span),
    /// Part `index` of a structured binding to a value or, in a range `for`, to its elements.
    Binding {
        of: Span,
        index: usize,
        of_element: bool,
    },
    /// The call of a macro that a convention describes.
    Macro(Span),
}

/// `tokens` cover the function, or the initialiser that holds a lambda, from its head to its end.
pub fn locals(
    tokens: Tokens,
    function: &Declaration,
    is_cpp: bool,
    conventions: &Conventions,
) -> Vec<Local> {
    let repaired = repair(tokens, function, is_cpp, conventions);
    let mut finder = Finder {
        repaired: &repaired,
        function,
        is_cpp,
        scopes: Vec::new(),
        found: Vec::new(),
    };
    if let Some(tree) = parser::parse(&tree_sitter_cpp::LANGUAGE.into(), &repaired.text) {
        parser::walk(&tree, |node| finder.enter(node));
    }
    let mut found = finder.found;
    if function.is(Traits::PAIRED_PARAMETERS) {
        found.extend(paired_parameters(tokens, function));
    }
    found.extend(defined_by_macros(tokens, function, conventions));
    found.sort_by_key(|local| local.at.start);
    found
}

fn paired_parameters(tokens: Tokens, function: &Declaration) -> Vec<Local> {
    let arguments = tokens.macro_arguments(tokens.range_of(function.parameters).start);
    let pairs = arguments.get(1..).unwrap_or_default().chunks_exact(2);
    pairs
        .map(|pair| {
            let (specifiers, at) = (tokens.span(pair[0].clone()), tokens.span(pair[1].clone()));
            Local {
                at,
                kind: Kind::Argument,
                visible: function.extent,
                specifiers,
                declarator: at,
                origin: Origin::Unknown,
            }
        })
        .collect()
}

/// `LIST_HEAD(pending);`
fn defined_by_macros(
    tokens: Tokens,
    function: &Declaration,
    conventions: &Conventions,
) -> Vec<Local> {
    let starts_statement = |&index: &usize| {
        tokens.tag(index + 1) == b'('
            && tokens
                .word(index)
                .first()
                .is_some_and(u8::is_ascii_uppercase)
            && (matches!(tokens.before(index), b';' | b'{')
                || tokens.keyword(index.wrapping_sub(1)) == Some(Keyword::Specifier))
    };
    let local = |index: usize| {
        let convention = conventions
            .defining_macro(tokens.word(index))
            .filter(|found| found.kind == Kind::Variable && found.name.len() == 2)?;
        let name = tokens
            .macro_arguments(index + 1)
            .get(last_argument(&convention.name)?)?
            .start;
        let (at, end) = (
            tokens.at(name),
            tokens.at(tokens.skip(tokens.enclosing(index)?) - 1).end,
        );
        let origin = Origin::Macro(tokens.span(index..tokens.skip(index + 1)));
        let visible = Span {
            start: at.start,
            end,
        };
        (tokens.tag(name) == WORD).then_some(Local {
            at,
            kind: Kind::Local,
            visible,
            specifiers: Span::EMPTY,
            declarator: at,
            origin,
        })
    };
    tokens
        .range_of(function.body)
        .filter(starts_statement)
        .filter_map(local)
        .collect()
}

struct Finder<'a> {
    repaired: &'a Repaired,
    function: &'a Declaration,
    is_cpp: bool,
    /// Where each open scope ends in the repaired text.
    scopes: Vec<usize>,
    found: Vec<Local>,
}

impl Finder<'_> {
    /// Returns whether the node's children can declare more.
    fn enter(&mut self, node: Node) -> bool {
        if node.child_count() == 0 {
            return false;
        }
        while self
            .scopes
            .last()
            .is_some_and(|&end| end <= node.start_byte())
        {
            self.scopes.pop();
        }
        match node.kind() {
            "compound_statement" | "for_statement" | "if_statement" | "while_statement"
            | "switch_statement" => self.scopes.push(node.end_byte()),
            "function_definition" | "lambda_expression" | "catch_clause" => {
                self.scopes.push(node.end_byte());
                self.parameters(node);
            }
            "for_range_loop" => {
                self.scopes.push(node.end_byte());
                let range = node
                    .child_by_field_name("right")
                    .map_or(Origin::Unknown, |range| Origin::Element(self.span(range)));
                self.declarators(node, Kind::Local, range);
            }
            "declaration" if self.declares_elsewhere(node) => return false,
            "declaration" => {
                let is_argument = self.span(node).end <= self.function.body.start;
                self.declarators(
                    node,
                    if is_argument {
                        Kind::Argument
                    } else {
                        Kind::Local
                    },
                    self.value_of(node),
                );
            }
            "type_definition" => self.declarators(node, Kind::Typedef, Origin::Unknown),
            "alias_declaration" => {
                if let (Some(name), Some(aliased)) = (
                    node.child_by_field_name("name"),
                    node.child_by_field_name("type"),
                ) {
                    self.add(
                        name,
                        Kind::Typedef,
                        self.span(aliased),
                        Span::EMPTY,
                        Origin::Unknown,
                    );
                }
            }
            "using_declaration" => self.using(node),
            "labeled_statement" => {
                if let Some(label) = node.child_by_field_name("label") {
                    self.add(
                        label,
                        Kind::Label,
                        Span::EMPTY,
                        Span::EMPTY,
                        Origin::Unknown,
                    );
                }
            }
            "lambda_capture_initializer" => {
                if let (Some(name), Some(value)) = (
                    node.child_by_field_name("left"),
                    node.child_by_field_name("right"),
                ) {
                    self.add(
                        name,
                        Kind::Local,
                        Span::EMPTY,
                        Span::EMPTY,
                        Origin::Value(self.span(value)),
                    );
                }
            }
            // A local class's members are in the outline.
            "field_declaration_list" | "parameter_list" => return false,
            _ => {}
        }
        true
    }

    fn span(&self, node: Node) -> Span {
        self.repaired.span(node.byte_range())
    }

    fn value_of(&self, node: Node) -> Origin {
        node.child_by_field_name("value")
            .map_or(Origin::Unknown, |value| Origin::Value(self.span(value)))
    }

    /// `extern int x;` and, in C, `int f(int);`. In C++ that shape is nearly always a variable with arguments.
    fn declares_elsewhere(&self, node: Node) -> bool {
        let declarator = node
            .child_by_field_name("declarator")
            .filter(|found| found.kind() == "function_declarator");
        let is_prototype = declarator
            .and_then(|found| found.child(0))
            .is_some_and(|name| name.kind() == "identifier");
        self.repaired.text[node.byte_range()].starts_with(b"extern ")
            || is_prototype && !self.is_cpp
    }

    fn parameters(&mut self, owner: Node) {
        let holder = owner.child_by_field_name("declarator").unwrap_or(owner);
        let Some(list) = holder.child_by_field_name("parameters") else {
            return;
        };
        let kind = if owner.kind() == "catch_clause" {
            Kind::Local
        } else {
            Kind::Argument
        };
        for parameter in list.named_children(&mut list.walk()) {
            self.declarators(parameter, kind, Origin::Unknown);
        }
    }

    fn declarators(&mut self, node: Node, kind: Kind, shared: Origin) {
        let mut specifiers = None;
        let first = match node.kind() {
            "for_range_loop" => node
                .named_children(&mut node.walk())
                .find(|child| child.kind() != "init_statement"),
            _ => None,
        };
        let start = first.unwrap_or(node).start_byte();
        for whole in node.children_by_field_name("declarator", &mut node.walk()) {
            let specifiers =
                *specifiers.get_or_insert_with(|| self.repaired.span(start..whole.start_byte()));
            let (declarator, origin) = match whole
                .child_by_field_name("declarator")
                .filter(|_| whole.kind() == "init_declarator")
            {
                Some(declarator) => (declarator, self.value_of(whole)),
                None => (whole, shared),
            };
            let Some(name) = innermost(declarator) else {
                continue;
            };
            if name.kind() != "structured_binding_declarator" {
                self.add(name, kind, specifiers, self.span(declarator), origin);
                continue;
            }
            for (index, part) in name.named_children(&mut name.walk()).enumerate() {
                let origin = match origin {
                    Origin::Value(of) => Origin::Binding {
                        of,
                        index,
                        of_element: false,
                    },
                    Origin::Element(of) => Origin::Binding {
                        of,
                        index,
                        of_element: true,
                    },
                    other => other,
                };
                self.add(part, kind, Span::EMPTY, Span::EMPTY, origin);
            }
        }
    }

    fn using(&mut self, node: Node) {
        let Some(target) = node.named_child(0) else {
            return;
        };
        let is_directive = node.child(1).is_some_and(|word| word.kind() == "namespace");
        let name = std::iter::successors(Some(target), |path| path.child_by_field_name("name"))
            .last()
            .unwrap_or(target);
        self.add(
            name,
            Kind::Import,
            self.span(target),
            Span::EMPTY,
            Origin::Unknown,
        );
        if let Some(added) = self.found.last_mut().filter(|_| is_directive) {
            added.at.end = added.at.start;
        }
    }

    fn add(&mut self, name: Node, kind: Kind, specifiers: Span, declarator: Span, origin: Origin) {
        let at = self.span(name);
        let end = self.scopes.last().map_or(self.function.extent.end, |&end| {
            self.repaired.span(0..end).end
        });
        let visible = if kind == Kind::Label {
            self.function.extent
        } else {
            Span {
                start: at.start,
                end,
            }
        };
        if !at.is_empty() {
            self.found.push(Local {
                at,
                kind,
                visible,
                specifiers,
                declarator,
                origin,
            });
        }
    }
}

/// The name inside `*name[3]` or `(&name)(int)`.
fn innermost(mut declarator: Node) -> Option<Node> {
    loop {
        declarator = match declarator.kind() {
            "identifier"
            | "type_identifier"
            | "primitive_type"
            | "structured_binding_declarator" => {
                return Some(declarator);
            }
            "reference_declarator"
            | "parenthesized_declarator"
            | "variadic_declarator"
            | "attributed_declarator" => declarator.named_child(0)?,
            _ => declarator.child_by_field_name("declarator")?,
        };
    }
}
