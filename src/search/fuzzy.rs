//! Fuzzy matching. This is the only place that knows nucleo.

use bstr::ByteSlice;
use nucleo::pattern::{Atom, AtomKind, CaseMatching, Normalization};
use nucleo::{Config, Matcher, Utf32Str};

/// One word, to be found in names with any letters between its own, in either case.
pub struct Fuzzy {
    atom: Atom,
    /// The ASCII letters of the word, in lower case.
    letters: Vec<u8>,
    /// Where each of the letters was found in the last name that [`Self::admits`] saw.
    found: Vec<usize>,
}

/// The memory that matching needs. It is slow to make, so each thread keeps one.
pub struct Scorer {
    matcher: Matcher,
    letters: Vec<char>,
}

impl Scorer {
    pub fn for_names() -> Scorer {
        Scorer { matcher: Matcher::new(Config::DEFAULT), letters: Vec::new() }
    }

    pub fn for_paths() -> Scorer {
        Scorer { matcher: Matcher::new(Config::DEFAULT.match_paths()), letters: Vec::new() }
    }

    pub fn score(&mut self, fuzzy: &Fuzzy, name: &[u8]) -> Option<i32> {
        let score = match name.is_ascii() {
            true => fuzzy.atom.score(Utf32Str::Ascii(name), &mut self.matcher),
            false => fuzzy.atom.score(Utf32Str::new(&name.to_str_lossy(), &mut self.letters), &mut self.matcher),
        };
        score.map(i32::from)
    }
}

impl Fuzzy {
    pub fn new(word: &str) -> Fuzzy {
        let atom = Atom::new(word, CaseMatching::Ignore, Normalization::Never, AtomKind::Fuzzy, false);
        let letters = word.bytes().filter(u8::is_ascii).map(|letter| letter.to_ascii_lowercase()).collect();
        Fuzzy { atom, letters, found: Vec::new() }
    }

    /// A quick test that every match passes, and for an ASCII word only matches do. The name's first `shared` bytes are
    /// those of the name before, so they are not looked at again.
    #[inline(always)]
    pub fn admits(&mut self, name: &[u8], shared: usize) -> bool {
        while self.found.pop_if(|at| *at >= shared).is_some() {}
        let mut from = shared.min(name.len());
        while let Some(&letter) = self.letters.get(self.found.len()) {
            let fold = if letter.is_ascii_lowercase() { 0x20 } else { 0 };
            let Some(distance) = name[from..].iter().position(|&byte| byte | fold == letter) else { return false };
            self.found.push(from + distance);
            from += distance + 1;
        }
        true
    }
}
