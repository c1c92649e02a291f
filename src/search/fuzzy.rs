//! Fuzzy matching. This is the only place that knows nucleo.

use bstr::ByteSlice;
use nucleo::pattern::{Atom, AtomKind, CaseMatching, Normalization};
use nucleo::{Config, Matcher, Utf32Str, chars};

/// One word, to be found in names with any letters between its own, in either case.
pub struct Fuzzy {
    atom: Atom,
    /// The word's first ASCII letters, in lower case.
    letters: Vec<u8>,
    /// For each byte, a bit for each of the word's ASCII letters that it is, counted from bit 1.
    places: [u64; 256],
    /// The bit of the word's last letter.
    whole: u64,
    /// For each length of the last name that [`Self::admits`] saw, the letters that had been found in order by then.
    found: Vec<u64>,
    /// The letters that any name had in order, since [`Self::letters_that_ruled_out`] was last asked.
    reached: u64,
}

/// The memory that matching needs. It is slow to make, so each thread keeps one.
pub struct Scorer {
    matcher: Matcher,
    letters: Vec<char>,
}

impl Scorer {
    pub fn for_names() -> Scorer {
        Scorer {
            matcher: Matcher::new(Config::DEFAULT),
            letters: Vec::new(),
        }
    }

    pub fn for_paths() -> Scorer {
        Scorer {
            matcher: Matcher::new(Config::DEFAULT.match_paths()),
            letters: Vec::new(),
        }
    }

    pub fn score(&mut self, fuzzy: &Fuzzy, name: &[u8]) -> Option<i32> {
        let score = match name.is_ascii() {
            true => fuzzy.atom.score(Utf32Str::Ascii(name), &mut self.matcher),
            false => {
                // Left to itself, nucleo folds `µ` and `ς` in the word alone, and takes a name whose accents stand apart
                // from their letters for ASCII.
                let fold = |letter: char| {
                    if letter.is_ascii() {
                        letter
                    } else {
                        chars::to_lower_case(letter)
                    }
                };
                self.letters.clear();
                self.letters
                    .extend(chars::graphemes(&name.to_str_lossy()).map(fold));
                fuzzy
                    .atom
                    .score(Utf32Str::Unicode(&self.letters), &mut self.matcher)
            }
        };
        score.map(i32::from)
    }
}

impl Fuzzy {
    pub fn new(word: &str) -> Fuzzy {
        let atom = Atom::new(
            word,
            CaseMatching::Ignore,
            Normalization::Never,
            AtomKind::Fuzzy,
            false,
        );
        let (mut places, mut whole) = ([0; 256], 1);
        let letters: Vec<u8> = word
            .to_ascii_lowercase()
            .bytes()
            .filter(u8::is_ascii)
            .take(63)
            .collect();
        for &letter in &letters {
            whole <<= 1;
            places[usize::from(letter)] |= whole;
            places[usize::from(letter.to_ascii_uppercase())] |= whole;
        }
        Fuzzy {
            atom,
            letters,
            places,
            whole,
            found: vec![1],
            reached: 1,
        }
    }

    pub fn letters(&self) -> &[u8] {
        &self.letters
    }

    /// How many of the first letters were enough to rule out all the names since the last call. `None` if one passed.
    pub fn letters_that_ruled_out(&mut self) -> Option<u8> {
        let reached = std::mem::replace(&mut self.reached, 1);
        (reached & self.whole == 0).then(|| reached.trailing_ones() as u8)
    }

    /// A quick test that every match passes, and for an ASCII word only matches do. The name's first `shared` bytes are
    /// those of the name before, so they are not looked at again.
    #[inline(always)]
    pub fn admits(&mut self, name: &[u8], shared: usize) -> bool {
        if self.found.len() <= name.len() {
            self.found.resize(name.len() + 1, 1);
        }
        let shared = shared.min(name.len());
        let mut found = self.found[shared];
        for (&byte, slot) in name[shared..].iter().zip(&mut self.found[shared + 1..]) {
            found |= found << 1 & self.places[usize::from(byte)];
            *slot = found;
        }
        self.reached |= found;
        found & self.whole != 0
    }
}
