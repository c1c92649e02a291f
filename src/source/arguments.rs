//! Finds a statement, and the arguments of a call, by their signs alone, in any language.

use super::Source;
use crate::lang::Span;

/// How far a call's arguments are followed, in bytes.
const LONGEST_CALL: usize = 2000;

impl Source {
    /// A line, with the rest of the statements that are on it. Where they end in no sign, this is
    /// far more.
    pub fn statement_on(&self, line: u32) -> Span {
        let code = self.code_on(line);
        let is_end =
            |offset: &u32| b";{}".contains(&self.text[*offset as usize]) && self.is_code(*offset);

        let earliest = code.start.saturating_sub(LONGEST_CALL as u32);
        let latest = self
            .all()
            .end
            .min(code.end.saturating_add(LONGEST_CALL as u32));
        Span {
            start: (earliest..code.start)
                .rfind(is_end)
                .map_or(earliest, |end| end + 1),
            end: (code.end.saturating_sub(1)..latest)
                .find(is_end)
                .map_or(latest, |end| end + 1),
        }
    }

    /// The parentheses that follow a name, and how many arguments stand in them.
    pub fn arguments_after(&self, name: Span) -> Option<(Span, usize)> {
        let after = (name.end..)
            .zip(self.text.get(name.end as usize..)?)
            .take(LONGEST_CALL);
        let mut code =
            after.filter(|&(offset, byte)| !byte.is_ascii_whitespace() && self.is_code(offset));
        let (start, _) = code.next().filter(|(_, byte)| **byte == b'(')?;

        let mut depth = 0;
        let mut commas = 0;
        for (offset, byte) in code {
            match byte {
                b'(' | b'[' | b'{' => depth += 1,
                b',' if depth == 0 => commas += 1,
                b')' if depth == 0 => {
                    let is_empty = Span {
                        start: start + 1,
                        end: offset,
                    }
                    .of(&self.text)
                    .trim_ascii()
                    .is_empty();
                    return Some((
                        Span {
                            start,
                            end: offset + 1,
                        },
                        commas + usize::from(!is_empty),
                    ));
                }
                b')' | b']' | b'}' => depth -= 1,
                _ => {}
            }
        }
        None
    }
}
