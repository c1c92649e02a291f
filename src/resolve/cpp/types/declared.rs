//! The types of declared things: variables, members, functions and locals.

use super::written::written_type;
use super::{Bindings, Shape, Type};
use crate::evidence::{Confidence, Doubt};
use crate::lang::cpp::builtin::Builtin;
use crate::lang::cpp::expression::{self, Expression};
use crate::lang::cpp::locals::{Local, Origin};
use crate::lang::cpp::tokens::{self, Tokens};
use crate::lang::cpp::type_syntax::{Base, Layer, Reference, TypeSyntax};
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Span, Traits, conventions};
use crate::resolve::cpp::lookup::Candidate;
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::{Decl, Symbol};
use crate::source::Source;

impl Unit<'_> {
    pub fn type_of_candidate(&self, candidate: &Candidate) -> Type {
        self.type_of_symbol(&candidate.symbol, &candidate.bindings)
    }

    /// The type of a variable, a member or a function, or the one that a type's name stands for.
    pub fn type_of_symbol(&self, symbol: &Symbol, bindings: &Bindings) -> Type {
        self.memos
            .types
            .get(&(symbol.id(), bindings.clone()), || match symbol {
                Symbol::Local(source, at, _) => match source.local_declared_at(at.start) {
                    // The place just before the name, where it cannot hide what its own declaration
                    // names.
                    Some(local) => self.type_of_local(
                        &local,
                        Site::new(source, at.start.saturating_sub(1)).with(bindings),
                    ),
                    None => Type::default(),
                },
                Symbol::Made(_) if symbol.kind() == Kind::Enumerator => {
                    Type::from(Builtin::Int).doubting(Doubt::GuessedType)
                }
                _ => symbol.written().map_or_else(Type::default, |decl| {
                    self.type_of_decl(symbol, decl, bindings)
                }),
            })
    }

    fn type_of_decl(&self, symbol: &Symbol, decl: &Decl, bindings: &Bindings) -> Type {
        let site = |offset: u32| Site::within(symbol, offset).with(bindings);
        let before_name = site(decl.specifiers.end.max(decl.extent.start + 1) - 1);

        match decl.kind {
            kind if kind.is_class() || kind == Kind::Enum => {
                return self.type_declared_by(decl, bindings);
            }
            Kind::Enumerator => {
                return decl
                    .parent()
                    .map_or(Builtin::Int.into(), |parent| Shape::Enum(parent).into());
            }
            Kind::Macro | Kind::Namespace | Kind::Concept => return Type::default(),
            _ if decl.is(Traits::BY_MACRO) => {
                return self.type_by_convention(decl.text(decl.declarator), before_name);
            }
            _ => {}
        }

        let mut written = written_type(&decl.source, decl.specifiers, decl.declarator, decl.at);
        if decl.kind.is_callable() {
            return self
                .result_of_function(symbol, decl, written, bindings)
                .function();
        }
        if decl.specifiers.is_empty() && decl.text(decl.declarator).starts_with(b"[") {
            return self.type_of_bound_variable(decl, before_name);
        }

        if written.layers.last() == Some(&Layer::Function) {
            match decl.kind {
                // The star of `int CALLBACK(read)(void)` is in the macro.
                Kind::Member => written.layers.push(Layer::Pointer),
                // `Lock lock(mutex);` is a variable with arguments.
                Kind::Variable => drop(written.layers.pop()),
                _ => {}
            }
        }

        let value = || self.type_of_initialiser(&decl.source, decl.value, site(decl.value.start));
        let is_constexpr = decl.kind != Kind::Typedef
            && ascii_words(decl.text(decl.specifiers)).any(|word| word == b"constexpr");
        self.declared_or_deduced(&written, value, before_name)
            .const_if(is_constexpr)
    }

    fn result_of_function(
        &self,
        symbol: &Symbol,
        decl: &Decl,
        mut written: TypeSyntax,
        bindings: &Bindings,
    ) -> Type {
        let site = |offset: u32| Site::within(symbol, offset).with(bindings);

        // The result of `operator const char *()` is its name.
        if let Some(converted) = decl
            .name()
            .strip_prefix("operator ")
            .filter(|_| decl.is_conversion())
        {
            return self.type_of_text(converted, site(decl.parameters.start));
        }
        if !decl.value.is_empty() && matches!(written.base, Base::Auto) {
            let trailing = written_type(&decl.source, decl.value, Span::EMPTY, Span::EMPTY);
            let returned = || self.first_returned(symbol, decl, bindings);
            return self.declared_or_deduced(&trailing, returned, site(decl.value.start));
        }

        written.layers.pop_if(|layer| *layer == Layer::Function);
        let returned = || self.first_returned(symbol, decl, bindings);
        self.declared_or_deduced(
            &written,
            returned,
            site(decl.specifiers.end.saturating_sub(1)),
        )
    }

    /// What an `auto` function returns. A lambda's or a discarded branch's `return` may come first.
    fn first_returned(&self, symbol: &Symbol, function: &Decl, bindings: &Bindings) -> Type {
        let passage = function.source.passage(function.extent);
        let tokens = passage.tokens(&function.source);
        let returns: Vec<usize> = tokens
            .range_of(function.body)
            .filter(|&index| tokens.is(index, "return"))
            .collect();
        let Some(&first) = returns.first() else {
            return Type::default();
        };

        let end = tokens
            .outer(first..tokens.len())
            .find(|&index| tokens.tag(index) == b';');
        let value = expression::parse(tokens, first + 1..end.unwrap_or(tokens.len()));
        let site = Site::within(symbol, tokens.at(first).start).with(bindings);

        let is_alone = Confidence::proved_if(returns.len() == 1, Doubt::GuessedType);
        self.type_of(&value, site).resting_on(is_alone)
    }

    fn type_of_initialiser(&self, source: &Source, value: Span, site: Site) -> Type {
        let passage = source.passage(value);
        let tokens = passage.tokens(source);

        match expression::parse(tokens, 0..tokens.len()) {
            // `auto copy{original}`.
            Expression::List(items) if items.len() == 1 => self.type_of(&items[0], site),
            expression => self.type_of(&expression, site),
        }
    }

    /// A declared type, or with `auto` the one that is deduced from a value.
    fn declared_or_deduced(
        &self,
        written: &TypeSyntax,
        value: impl FnOnce() -> Type,
        site: Site,
    ) -> Type {
        if !matches!(written.base, Base::Auto) {
            return self.resolve_type(written, site);
        }

        let value = value();
        match written.layers[..] {
            [Layer::Pointer, ..] => {
                let is_pointer = matches!(value.shape, Shape::Pointer(_) | Shape::Array(_));
                let pointee = value.pointee().filter(|_| is_pointer).unwrap_or_default();
                pointee.const_if(written.is_const).pointer()
            }
            [Layer::Reference(Reference::Rvalue)] if value.reference == Reference::Lvalue => value,
            [layer @ Layer::Reference(_)] => {
                value.referred().const_if(written.is_const).layered(layer)
            }
            _ => value.decayed().const_if(written.is_const),
        }
    }

    /// The type of what a macro like `DEFINE_MUTEX(a)` defines.
    fn type_by_convention(&self, call: &[u8], site: Site) -> Type {
        let list = tokens::read_alone(call);
        let tokens = Tokens {
            text: call,
            list: &list,
        };
        let argument = |index: usize| {
            let range = tokens.macro_arguments(1).get(index)?.clone();
            Some(String::from_utf8_lossy(tokens.span(range).of(call)).into_owned())
        };

        let convention = self.resolver.conventions().defining_macro(tokens.word(0));
        let text = convention
            .and_then(|convention| conventions::fill(convention.type_text.as_ref()?, argument));
        text.map_or_else(Type::default, |text| self.type_of_text(&text, site))
    }

    fn type_of_local(&self, local: &Local, site: Site) -> Type {
        let source = site.source;
        let type_of = |value: Span| self.type_of_initialiser(source, value, site);
        let value = || match local.origin {
            Origin::Unknown => Type::default(),
            Origin::Macro(call) => self.type_by_convention(call.of(&source.text), site),
            Origin::Value(value) => type_of(value),
            Origin::Element(range) => self.element_of(&type_of(range)),
            Origin::Binding {
                of,
                index,
                of_element,
            } => {
                let whole = if of_element {
                    self.element_of(&type_of(of))
                } else {
                    type_of(of)
                };
                self.type_of_part(&as_bound(whole, source, local.at), index)
            }
        };

        // A capture, a binding or what a macro declares has no written type.
        if local.specifiers.is_empty() {
            let before = source.text[..local.at.start as usize].trim_ascii_end();
            let is_copy = matches!(local.origin, Origin::Value(_)) && !before.ends_with(b"&");
            return if is_copy {
                value().decayed()
            } else {
                value().referred()
            };
        }

        let mut written = written_type(source, local.specifiers, local.declarator, local.at);
        match (local.kind, written.layers.last_mut()) {
            (Kind::Local, Some(Layer::Function)) => drop(written.layers.pop()),
            (Kind::Argument, Some(last @ Layer::Array)) => *last = Layer::Pointer,
            _ => {}
        }

        // In `this auto &&self`, the object is of the method's own class, or of one derived from it.
        let is_object = ascii_words(local.specifiers.of(&source.text)).next() == Some(b"this");
        let declared = self.declared_or_deduced(&written, value, site);
        if is_object && !declared.is_known() {
            return self
                .this_object(site)
                .unwrap_or_default()
                .doubting(Doubt::GuessedType);
        }
        declared
    }

    /// A class that a `tuple_size` is written for gives its parts by functions, and not as its members.
    fn type_of_part(&self, whole: &Type, index: usize) -> Type {
        let own_class = whole.class().filter(|class| !class.decl.is_sketch());
        let is_like_tuple = own_class.is_some_and(|class| {
            let rows = self
                .resolver
                .files_declaring("tuple_size", |_, found| found.kind.is_class());
            let sizes = self
                .resolver
                .declarations_in(&rows, "tuple_size", |_, found| found.kind.is_class());
            let names_it = |size: &Decl| {
                ascii_words(size.text(size.extent)).any(|word| word == class.decl.name().as_bytes())
            };
            sizes.iter().any(names_it)
        });

        let member = self.type_of_field(whole, index);
        member.resting_on(Confidence::proved_if(!is_like_tuple, Doubt::GuessedType))
    }

    /// The `b` of `auto [a, b] = pair;` outside a function.
    fn type_of_bound_variable(&self, decl: &Decl, site: Site) -> Type {
        let before = Span {
            start: decl.declarator.start,
            end: decl.at.start,
        };
        let index = decl
            .text(before)
            .iter()
            .filter(|&&byte| byte == b',')
            .count();
        self.type_of_field(
            &self.type_of_initialiser(&decl.source, decl.value, site),
            index,
        )
    }
}

/// The object whose parts a structured binding names: `const auto &[a, b]` makes it const, and
/// `auto [a, b]` copies it.
fn as_bound(whole: Type, source: &Source, name: Span) -> Type {
    let Some((passage, index)) = source.passage_at(name.start) else {
        return whole;
    };
    let tokens = passage.tokens(source);
    let open = tokens.enclosing(index).unwrap_or(index);

    let is_of_head = |&index: &usize| matches!(tokens.word(index), b"auto" | b"const" | b"&");
    let has = |word: &str| {
        (0..open)
            .rev()
            .take_while(is_of_head)
            .any(|index| tokens.is(index, word))
    };
    let whole = if has("&") || whole.pointee().is_some() {
        whole.referred()
    } else {
        whole.decayed()
    };
    whole.const_if(has("const"))
}
