//! One frame or message, in the same shape for every tool.

use crate::resolve::{PastedName, as_in_source, demangled};
use crate::search::Place;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    /// It called the frame above it.
    #[default]
    Caller,
    /// It calls the frame below it, as in Python.
    CallerOfNext,
    /// Nothing was called from it: it is the first of its stack.
    Innermost,
    /// The kernel's `?`: an address that lay on the stack, and may be of no call that is running.
    Unreliable,
    /// A compiler's, a linker's or a runtime's remark about a place or a name.
    Message,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// As the tool wrote it, on one line and with no timestamp.
    pub text: String,
    pub sort: Sort,
    pub function: Option<Function>,
    /// The path is as the tool wrote it. A line or a column that it lacks is 0.
    pub place: Option<Place>,
    /// The program or the library that the code is in.
    pub module: Option<String>,
    /// That module is one of the kernel's.
    pub is_in_kernel_module: bool,
    /// The tool says that its code is a part of its caller's.
    pub is_inlined: bool,
    /// What stands above it, where it starts another stack than the first: `Freed by task 12`.
    pub heading: Option<String>,
    /// The one language that its tool prints frames of, by the name that `type:` takes.
    pub language: Option<&'static str>,
    /// What a message says.
    pub remark: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// What to ask the resolver for. A lambda goes by the function that it is written in.
    pub target: String,
    /// Qualified, with no parameters.
    pub qualified: String,
    /// The frame is of a lambda in it, which nothing calls by this name.
    pub is_lambda: bool,
}

/// How compilers name a lambda after its function: `main::{lambda()#1}`, `main::$_0`.
const LAMBDA_MARKS: [&str; 6] = [
    "::{lambda",
    "::$_",
    "::'lambda",
    "::(anonymous class)",
    "::<lambda",
    "::(unnamed class)",
];

impl Function {
    /// A name as a linker or a debugger has it. `None` for `??` and its like.
    pub fn linked(name: &str) -> Option<Function> {
        let name = name.trim();
        let readable = demangled(name).unwrap_or_else(|| name.to_owned());
        let mut target = as_in_source(name);
        target.drain(..end_of_lambda_result(&target).unwrap_or(0));

        // `std::sort<main::$_0>` is no lambda.
        let is_outside_angles =
            |at: &usize| target[..*at].matches('<').count() <= target[..*at].matches('>').count();
        let lambda = LAMBDA_MARKS
            .iter()
            .filter_map(|mark| target.find(mark))
            .min()
            .filter(is_outside_angles);
        target.truncate(lambda.unwrap_or(target.len()));

        let qualified = PastedName::read(&target)
            .map(|pasted| pasted.name)
            .or_else(|| without_result(&target))?;
        let is_unknown = qualified == "operator()"
            || qualified.starts_with("0x")
            || name.starts_with(['?', '['])
            || matches!(name, "<null>" | "<unknown>");
        (!is_unknown).then(|| Function {
            is_lambda: lambda.is_some() || readable.contains("{closure"),
            qualified: qualified.trim_end_matches("::").to_owned(),
            target,
        })
    }

    /// A name of a language whose traces have it as its source does.
    pub fn written(parts: &[&str]) -> Option<Function> {
        let is_name = |part: &&str| {
            !part.is_empty()
                && part
                    .chars()
                    .all(|letter| letter.is_alphanumeric() || "_$#".contains(letter))
        };
        let qualified = parts.join("::");
        parts.last().is_some_and(is_name).then(|| Function {
            target: qualified.clone(),
            qualified,
            is_lambda: false,
        })
    }

    /// A lambda, an operator, a constructor and a destructor can run where nothing names them.
    pub fn is_called_by_name(&self) -> bool {
        let name = self.name();
        let is_constructor = self.qualified.rsplit("::").nth(1) == Some(name);
        !self.is_lambda
            && !is_constructor
            && !name.starts_with('~')
            && !name.starts_with("operator")
    }

    /// Its last part.
    pub fn name(&self) -> &str {
        let head = self
            .qualified
            .find("operator")
            .map_or(&*self.qualified, |at| &self.qualified[..at]);
        &self.qualified[head.rfind("::").map_or(0, |at| at + "::".len())..]
    }
}

/// Where the name starts in `main::{lambda()#1} std::for_each<…>(…)`, which only returns a lambda.
fn end_of_lambda_result(target: &str) -> Option<usize> {
    let mut depth = 0;
    let blank = target.find(|sign: char| {
        depth += i32::from("(<{".contains(sign)) - i32::from(")>}".contains(sign));
        sign == ' ' && depth == 0
    })?;

    let (result, rest) = target.split_at(blank);
    let is_lambda = LAMBDA_MARKS.iter().any(|mark| result.contains(mark));
    (is_lambda && !result.contains("operator") && rest.contains('(')).then_some(blank + 1)
}

/// The name in `result sort<int>(int*)`, whose first word would pass for prose.
fn without_result(target: &str) -> Option<String> {
    let (_, rest) = target.split_once(' ').filter(|_| target.contains('('))?;
    Some(PastedName::read(rest)?.name)
}

impl Frame {
    /// What a list calls it.
    pub fn label(&self) -> &str {
        let function = self.function.as_ref().map(|function| &function.qualified);
        self.remark.as_ref().or(function).unwrap_or(&self.text)
    }

    pub(super) fn is_on_line_of(&self, other: &Frame) -> bool {
        let places = self.place.as_ref().zip(other.place.as_ref());
        places.is_some_and(|(own, other)| own.path == other.path && own.line == other.line)
    }

    pub fn line(&self) -> Option<u32> {
        self.place
            .as_ref()
            .map(|place| place.line)
            .filter(|&line| line > 0)
    }
}
