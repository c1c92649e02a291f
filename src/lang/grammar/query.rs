//! Reads a query file into rules. It matches nothing.
//!
//! The notation is tree-sitter's, with these meanings:
//!
//! - The first pattern that fits a node describes it, and no later one is tried.
//! - Each child goes to the first of the inner patterns that fits it. Only `*` and `+` take several.
//! - `.` holds a pattern to the first or the last named child.
//! - A form that is captured on an inner node outranks the one that its own pattern gives.
//!
//! Tree-sitter's own engine tries every pattern at every node, and analyses the whole grammar for
//! each pattern at every start. Here a node meets only the patterns for its kind.

use std::num::NonZeroU16;

use anyhow::{Context, Result, bail, ensure};
use regex::bytes::Regex;
use tree_sitter::Language;

use super::forms::{Form, Part};
use crate::lang::Kind;

/// The indices in [`Rules::forms`] of the two that every language has.
pub const PLAIN: u8 = 0;
pub const OPAQUE: u8 = 1;

/// A form with the word after its dot, as in `@literal.list`.
#[derive(Clone, Copy, PartialEq)]
pub struct Labelled {
    pub form: Form,
    pub label: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Capture {
    /// With its index in [`Rules::forms`].
    Form(u8),
    Part(Part),
    /// `@block`: names that are bound in the node end with it.
    Block,
    /// `@_name` is only there to be tested.
    Tested(&'static str),
}

pub enum Test {
    Node {
        /// `None` for any named node.
        kind: Option<u16>,
        children: Vec<Pattern>,
        absent_fields: Vec<NonZeroU16>,
    },
    OneOf(Vec<Pattern>),
}

pub struct Pattern {
    pub test: Test,
    pub field: Option<NonZeroU16>,
    pub captures: Vec<Capture>,
    pub is_optional: bool,
    pub repeats: bool,
    pub is_first: bool,
    pub is_last: bool,
}

/// What a captured text must be.
pub enum Predicate {
    AnyOf(Capture, Vec<&'static str>),
    Matches(Capture, Regex),
}

pub struct Rule {
    pub pattern: Pattern,
    pub predicates: Vec<Predicate>,
}

pub struct Rules {
    pub all: Vec<Rule>,
    /// For each kind of node, the indices of the rules that may fit it.
    pub by_kind: Vec<Vec<usize>>,
    /// For each kind of node, whether some pattern names it.
    pub is_mentioned: Vec<bool>,
    pub forms: Vec<Labelled>,
}

impl Rules {
    pub fn read(language: &Language, source: &'static str) -> Result<Rules> {
        let kinds = language.node_kind_count();
        let mut reader = Reader {
            language,
            rest: source,
            predicates: Vec::new(),
            rules: Rules {
                all: Vec::new(),
                by_kind: vec![Vec::new(); kinds],
                is_mentioned: vec![false; kinds],
                forms: [Form::Plain, Form::Opaque]
                    .map(|form| Labelled { form, label: "" })
                    .into(),
            },
        };

        while reader.peek().is_some() {
            let line = reader.rest.lines().next().unwrap_or_default();
            reader.rule().with_context(|| format!("in {line}"))?;
        }
        Ok(reader.rules)
    }

    fn file_under_kinds(&mut self, pattern: &Pattern) -> Result<()> {
        match &pattern.test {
            Test::Node { kind, .. } => {
                let kind = kind.context("a rule must start with a kind of node")?;
                self.by_kind[usize::from(kind)].push(self.all.len());
                Ok(())
            }
            Test::OneOf(choices) => choices
                .iter()
                .try_for_each(|choice| self.file_under_kinds(choice)),
        }
    }
}

struct Reader<'l> {
    language: &'l Language,
    rest: &'static str,
    /// Those of the rule that is being read.
    predicates: Vec<Predicate>,
    rules: Rules,
}

impl Reader<'_> {
    /// The next character, past blanks and comments.
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with(';') {
            let (_, later) = self.rest.split_once('\n').unwrap_or_default();
            self.rest = later.trim_start();
        }
        self.rest.chars().next()
    }

    fn takes(&mut self, sign: &str) -> bool {
        self.peek();
        let rest = self.rest.strip_prefix(sign);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn word(&mut self) -> &'static str {
        let is_other = |letter: char| !letter.is_alphanumeric() && !"_.-".contains(letter);
        let length = self.rest.find(is_other).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        word
    }

    /// The rest of a string whose opening quote has been taken. It has no escapes.
    fn string(&mut self) -> Result<&'static str> {
        let (string, rest) = self.rest.split_once('"').context("a string has no end")?;
        self.rest = rest;
        Ok(string)
    }

    fn rule(&mut self) -> Result<()> {
        let pattern = self.pattern()?;
        self.rules.file_under_kinds(&pattern)?;
        self.rules.all.push(Rule {
            pattern,
            predicates: std::mem::take(&mut self.predicates),
        });
        Ok(())
    }

    fn pattern(&mut self) -> Result<Pattern> {
        let mut field = None;
        if self.peek().is_some_and(char::is_alphabetic) {
            field = Some(self.field()?);
            ensure!(self.takes(":"), "a field needs its colon");
        }

        let test = self.test()?;
        let count = ["?", "*", "+"].into_iter().find(|sign| self.takes(sign));

        let mut captures = Vec::new();
        while self.takes("@") {
            captures.push(self.capture()?);
        }
        Ok(Pattern {
            test,
            field,
            captures,
            is_optional: matches!(count, Some("?" | "*")),
            repeats: matches!(count, Some("*" | "+")),
            is_first: false,
            is_last: false,
        })
    }

    fn test(&mut self) -> Result<Test> {
        if self.takes("[") {
            let mut choices = Vec::new();
            while !self.takes("]") {
                choices.push(self.pattern()?);
            }
            return Ok(Test::OneOf(choices));
        }

        if self.takes("\"") {
            let token = self.string()?;
            return Ok(Test::Node {
                kind: Some(self.mention(token, self.language.id_for_node_kind(token, false))?),
                children: Vec::new(),
                absent_fields: Vec::new(),
            });
        }

        ensure!(self.takes("("), "a pattern was expected");
        self.node()
    }

    /// The rest of a node whose `(` has been taken.
    fn node(&mut self) -> Result<Test> {
        let kind = match self.word() {
            "_" => None,
            name => Some(self.mention(name, self.language.id_for_node_kind(name, true))?),
        };

        let mut children: Vec<Pattern> = Vec::new();
        let mut absent_fields = Vec::new();
        let mut is_anchored = false;
        while !self.takes(")") {
            if self.takes("(#") {
                self.predicate()?;
            } else if self.takes("!") {
                absent_fields.push(self.field()?);
            } else if self.takes(".") {
                is_anchored = true;
            } else {
                let is_first = std::mem::take(&mut is_anchored);
                children.push(Pattern {
                    is_first,
                    ..self.pattern()?
                });
            }
        }

        if let Some(last) = children.last_mut() {
            last.is_last = is_anchored;
        }
        Ok(Test::Node {
            kind,
            children,
            absent_fields,
        })
    }

    fn mention(&mut self, name: &str, kind: u16) -> Result<u16> {
        let mentioned = self.rules.is_mentioned.get_mut(usize::from(kind));
        match mentioned.filter(|_| kind != 0) {
            Some(mentioned) => *mentioned = true,
            None => bail!("the grammar has no {name}"),
        }
        Ok(kind)
    }

    fn field(&mut self) -> Result<NonZeroU16> {
        let name = self.word();
        let field = self.language.field_id_for_name(name);
        field.with_context(|| format!("the grammar has no field {name}"))
    }

    fn capture(&mut self) -> Result<Capture> {
        let word = self.word();
        if word.starts_with('_') {
            return Ok(Capture::Tested(word));
        }
        if word == "block" {
            return Ok(Capture::Block);
        }
        if let Some(part) = Part::named(word) {
            return Ok(Capture::Part(part));
        }

        let (name, label) = word.split_once('.').unwrap_or((word, ""));
        let form = Form::named(name).or_else(|| Kind::named(name).map(Form::Declares));
        let form = form.with_context(|| format!("@{word} means nothing"))?;

        let forms = &mut self.rules.forms;
        let labelled = Labelled { form, label };
        if !forms.contains(&labelled) {
            forms.push(labelled);
        }
        let index = forms.iter().position(|known| *known == labelled);
        Ok(Capture::Form(u8::try_from(index.unwrap_or_default())?))
    }

    /// The rest of a predicate whose `(#` has been taken.
    fn predicate(&mut self) -> Result<()> {
        let name = self.word();
        ensure!(self.takes("?") && self.takes("@"), "#{name} tests nothing");
        let capture = self.capture()?;

        let mut strings = Vec::new();
        while self.takes("\"") {
            strings.push(self.string()?);
        }
        ensure!(self.takes(")"), "#{name} has no end");

        self.predicates.push(match (name, &strings[..]) {
            ("eq" | "any-of", _) => Predicate::AnyOf(capture, strings),
            ("match", [regex]) => Predicate::Matches(capture, Regex::new(regex)?),
            _ => bail!("#{name} is not known"),
        });
        Ok(())
    }
}
