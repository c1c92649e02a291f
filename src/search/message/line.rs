//! A line of a log: its timestamp, the prefixes that loggers put after that, and its body.
//!
//! ```text
//! Dec 31 07:00:00 host kernel: [ 12.3456] nvme nvme0: queue 3 timed out
//! ^ timestamp     ^ prefixes                          ^ body
//! ```
//!
//! A body may have colons too, so each is only a place where it may start.

use std::sync::LazyLock;

use regex::Regex;

use crate::lang::words::condensed;

/// A date and a time of day, or the seconds since a start, in brackets or not.
static TIMESTAMP: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let names = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat|Sun";
    let date = format!(r"(?:(?:{names}),? |[A-Z]?[0-9][-/.,0-9]*[ T]){{0,4}}");
    let time = r"[0-9]{1,2}:[0-9]{2}[-+:.,0-9]*Z?(?: [0-9]{4})?";
    Regex::new(&format!(r"^(?:\[?{date}{time}\]?|\[ ?[0-9]+\.[0-9]+\])")).ok()
});

pub struct Line {
    pub text: String,
    pub timestamp_end: usize,
    /// Where the body may start, in order. The first is 0.
    starts: Vec<usize>,
}

impl Line {
    pub fn new(pasted: &str) -> Line {
        let text = condensed(pasted.as_bytes());
        let timestamp = TIMESTAMP
            .as_ref()
            .and_then(|timestamp| timestamp.find(&text));
        let timestamp_end = timestamp.map(|timestamp| timestamp.end());
        let timestamp_end = timestamp_end
            .filter(|&end| text[end..].starts_with(' '))
            .unwrap_or(0);

        let ends_prefix =
            |&blank: &usize| blank == timestamp_end || text[..blank].ends_with([':', ']', '|']);
        let blanks = text.match_indices(' ').map(|(blank, _)| blank);
        let later = blanks.filter(ends_prefix).map(|blank| blank + 1);

        Line {
            starts: std::iter::once(0).chain(later).collect(),
            timestamp_end,
            text,
        }
    }

    /// What the body may be, the longest first.
    pub fn bodies(&self) -> impl Iterator<Item = &str> {
        self.starts.iter().map(|&start| &self.text[start..])
    }

    /// The shortest of those that hold an offset.
    pub fn body_around(&self, offset: usize) -> &str {
        let started = self.starts.iter().rfind(|&&start| start <= offset);
        &self.text[started.copied().unwrap_or(0)..]
    }

    pub fn last_body(&self) -> &str {
        self.body_around(self.text.len())
    }

    pub fn without_timestamp(&self) -> &str {
        &self.text[self.timestamp_end..]
    }
}
