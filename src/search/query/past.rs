//! The terms that ask about Git's history. Whoever runs a query looks up what they stand for first.

use std::ops::Range;
use std::sync::Arc;

use bstr::{BString, ByteSlice};
use hashbrown::HashMap;

/// By path, the lines that pass.
pub type Passing = HashMap<BString, Vec<Range<u32>>>;

#[derive(Clone, Debug)]
pub struct Past {
    /// As it was typed.
    pub value: String,
    /// Until it has been looked up, nothing passes.
    pub passing: Arc<Passing>,
}

impl Past {
    pub fn new(value: String) -> Past {
        Past {
            value,
            passing: Arc::default(),
        }
    }

    pub fn has_file(&self, path: &[u8]) -> bool {
        self.passing.contains_key(path.as_bstr())
    }

    pub fn has_line(&self, path: &[u8], line: u32) -> bool {
        let ranges = self.passing.get(path.as_bstr());
        ranges.is_some_and(|ranges| ranges.iter().any(|lines| lines.contains(&line)))
    }
}
