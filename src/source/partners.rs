//! Finds what closes a bracket or an `#if`, and what opened it.

use super::Source;
use crate::lang::Span;
use crate::lang::regions::region_at;

const PAIRS: [(u8, u8); 3] = [(b'(', b')'), (b'[', b']'), (b'{', b'}')];

impl Source {
    /// As Vim's `%`: the partner of the first bracket at or after an offset on its line. From an `#if`
    /// it is the next `#elif`, `#else` or `#endif`, and from that the `#if`.
    pub fn partner_from(&self, offset: u32) -> Option<u32> {
        let line = self.line_around(offset);
        if let Some(directive) = self.next_directive(line) {
            return Some(directive);
        }

        let bracket =
            (offset..line.end).find(|&at| self.pair_at(at).is_some() && self.is_code(at))?;
        let (opener, closer) = self.pair_at(bracket)?;
        let after = |start: u32| {
            let found = memchr::memchr2_iter(opener, closer, &self.text[start as usize..]);
            found.map(move |at| start + at as u32)
        };
        let before = |end: u32| {
            let found = memchr::memchr2_iter(opener, closer, &self.text[..=end as usize]);
            found.rev().map(|at| at as u32)
        };

        if self.text[bracket as usize] == opener {
            self.balancing(bracket, after(bracket))
        } else {
            self.balancing(bracket, before(bracket))
        }
    }

    fn pair_at(&self, offset: u32) -> Option<(u8, u8)> {
        let byte = *self.text.get(offset as usize)?;
        PAIRS
            .into_iter()
            .find(|&(opener, closer)| byte == opener || byte == closer)
    }

    /// Where some brackets, which start with `own`, first balance.
    fn balancing(&self, own: u32, brackets: impl Iterator<Item = u32>) -> Option<u32> {
        // Where two arms each open a brace, only one of them counts.
        let rivals = &self.outline().rival_arms;
        let is_rival = |at: u32| {
            rivals
                .iter()
                .any(|arm| arm.contains(at) && !arm.contains(own))
        };
        let counts = |&at: &u32| region_at(self.regions(), at).is_none() && !is_rival(at);

        let mut depth = 0;
        brackets.filter(counts).find(|&at| {
            depth += if self.text[at as usize] == self.text[own as usize] {
                1
            } else {
                -1
            };
            depth == 0
        })
    }

    fn next_directive(&self, line: Span) -> Option<u32> {
        let arms = &self.outline().arms;
        if let Some(arm) = arms.iter().find(|arm| line.contains(arm.directive.start)) {
            return Some(arm.body.end);
        }

        let ended = arms.iter().find(|arm| line.contains(arm.body.end))?;
        Some(arms[ended.group as usize].directive.start)
    }
}
