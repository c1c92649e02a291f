//! Fuzzy matching: a quick test that rules most names out, and a score for the rest. This is the
//! only place that knows nucleo.

use bstr::ByteSlice;
use nucleo::pattern::{Atom, AtomKind, CaseMatching, Normalization};
use nucleo::{Config, Matcher, Utf32Str, chars};

/// How much of a word a name has in order: bit `n` is set if it has the first `n` letters.
///
/// For the word `grb`, the name `getRaw` has `0b0111`: nothing, `g` and `gr`, but not `grb`.
type Prefixes = u64;

/// Every name has the first zero letters.
const NO_LETTERS: Prefixes = 1;
/// The quick test looks at no more letters than [`Prefixes`] has bits for.
const MOST_LETTERS: usize = Prefixes::BITS as usize - 1;

/// What nucleo gives for each letter that matches.
const LETTER_SCORE: i32 = 16;
/// The most that it adds for where a letter stands. The first letter gets this twice.
const BEST_BONUS: i32 = 10;

/// One word, to be found in names with any letters between its own, in either case.
pub struct Fuzzy {
    atom: Atom,
    /// The word's first ASCII letters, in lower case.
    letters: Vec<u8>,
    /// For each byte, the prefixes of the word that end in it.
    ending_in: [Prefixes; 256],
    /// The bit of the whole word.
    whole: Prefixes,
    /// For each length of the last name that [`Self::admits`] saw, what it had by then.
    by_length: Vec<Prefixes>,
    /// What any name had, since [`Self::letters_that_ruled_out`] was last asked.
    reached: Prefixes,
}

impl Fuzzy {
    pub fn new(word: &str) -> Fuzzy {
        let letters: Vec<u8> = word
            .bytes()
            .filter(u8::is_ascii)
            .map(|letter| letter.to_ascii_lowercase())
            .take(MOST_LETTERS)
            .collect();

        let mut ending_in = [0; 256];
        let mut prefix = NO_LETTERS;
        for &letter in &letters {
            prefix <<= 1;
            ending_in[usize::from(letter)] |= prefix;
            ending_in[usize::from(letter.to_ascii_uppercase())] |= prefix;
        }

        let escapes_blanks = false;
        let atom = Atom::new(
            word,
            CaseMatching::Ignore,
            Normalization::Never,
            AtomKind::Fuzzy,
            escapes_blanks,
        );
        Fuzzy {
            atom,
            letters,
            ending_in,
            whole: prefix,
            by_length: vec![NO_LETTERS],
            reached: NO_LETTERS,
        }
    }

    pub fn letters(&self) -> &[u8] {
        &self.letters
    }

    /// A quick test that every match passes, and for an ASCII word only matches do.
    ///
    /// The name's first `shared` bytes are those of the name before, so they are not looked at
    /// again. This runs for every name in the index.
    #[inline(always)]
    pub fn admits(&mut self, name: &[u8], shared: usize) -> bool {
        if self.by_length.len() <= name.len() {
            self.by_length.resize(name.len() + 1, NO_LETTERS);
        }

        // Go on from what the name before had at the end of the shared bytes.
        let shared = shared.min(name.len());
        let mut found = self.by_length[shared];
        for (&byte, slot) in name[shared..].iter().zip(&mut self.by_length[shared + 1..]) {
            // Each prefix that was found grows by one letter, if this byte is that letter.
            found |= (found << 1) & self.ending_in[usize::from(byte)];
            *slot = found;
        }

        self.reached |= found;
        found & self.whole != 0
    }

    /// How many of the first letters were enough to rule out all the names since the last call.
    /// `None` if a name passed.
    pub fn letters_that_ruled_out(&mut self) -> Option<u8> {
        let reached = std::mem::replace(&mut self.reached, NO_LETTERS);
        let shortest_missing = reached.trailing_ones() as u8;
        (reached & self.whole == 0).then_some(shortest_missing)
    }
}

/// The memory that scoring needs. It is slow to make, so each thread keeps one.
pub struct Scorer {
    matcher: Matcher,
    /// The name that is being scored, if it is not ASCII.
    letters: Vec<char>,
}

impl Scorer {
    pub fn for_names() -> Scorer {
        Scorer::new(Config::DEFAULT)
    }

    pub fn for_paths() -> Scorer {
        Scorer::new(Config::DEFAULT.match_paths())
    }

    fn new(config: Config) -> Scorer {
        Scorer {
            matcher: Matcher::new(config),
            letters: Vec::new(),
        }
    }

    /// How well a name matches a word. `None` if it does not.
    pub fn score(&mut self, fuzzy: &Fuzzy, name: &[u8]) -> Option<i32> {
        let name = if name.is_ascii() {
            Utf32Str::Ascii(name)
        } else {
            // Left to itself, nucleo folds `µ` and `ς` in the word alone, and takes a name whose
            // accents stand apart from their letters for ASCII.
            let name = name.to_str_lossy();
            self.letters.clear();
            self.letters.extend(chars::graphemes(&name).map(folded));
            Utf32Str::Unicode(&self.letters)
        };
        fuzzy.atom.score(name, &mut self.matcher).map(i32::from)
    }

    /// The most that any name can score for a word.
    pub fn ceiling(&mut self, word: &str) -> i32 {
        let own = self.score(&Fuzzy::new(word), word.as_bytes());
        let all_best_placed = (LETTER_SCORE + BEST_BONUS) * word.len() as i32 + BEST_BONUS;
        own.unwrap_or(0).max(all_best_placed)
    }
}

/// An ASCII letter keeps its case, from which nucleo tells where the parts of a name start.
fn folded(letter: char) -> char {
    if letter.is_ascii() {
        letter
    } else {
        chars::to_lower_case(letter)
    }
}
