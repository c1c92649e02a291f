//! The options that a file such as a kernel's `.config` sets.

use std::path::Path;

use bstr::ByteSlice;
use hashbrown::HashMap;

use crate::checkout::read_text;
use crate::lang::Conventions;
use crate::lang::cpp::evaluate;
use crate::platform::Links;

#[derive(Default)]
pub struct Options {
    values: HashMap<String, i64>,
}

impl Options {
    pub(super) fn read(conventions: &Conventions, file: &Path) -> Options {
        let habit = &conventions.options;
        let text = read_text(file, 0, Links::Followed).unwrap_or_default();
        let text = text.to_str_lossy();

        let mut values = HashMap::new();
        for line in text.lines().filter(|line| line.starts_with(&habit.prefix)) {
            match line.trim_end().split_once('=') {
                None | Some((_, "n")) => None,
                Some((name, "m")) => values.insert(habit.module.replace('*', name), 1),
                Some((name, value)) => {
                    values.insert(name.to_owned(), evaluate::number(value).unwrap_or(1))
                }
            };
        }
        Options { values }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The value of a macro that the options define.
    pub fn get(&self, name: &str) -> Option<i64> {
        self.values.get(name).copied()
    }
}
