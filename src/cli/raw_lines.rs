//! Prints lines whose exact bytes another program needs. A terminal never gets those bytes, since
//! it could take them for commands.

use std::io::{self, BufWriter, IsTerminal, Write};

use super::stream::{self, Stream};
use crate::display::visible;

pub struct RawLines {
    out: BufWriter<Stream>,
    is_terminal: bool,
}

impl RawLines {
    pub fn to_stdout() -> RawLines {
        RawLines {
            out: BufWriter::new(stream::stdout()),
            is_terminal: io::stdout().is_terminal(),
        }
    }

    /// Writes a line with bytes from the checkout in it.
    pub fn write(&mut self, line: &[u8]) -> io::Result<()> {
        if self.is_terminal {
            return self.write_own(&visible(line));
        }
        self.out.write_all(line)?;
        self.out.write_all(b"\n")
    }

    /// Writes a line that is known to be safe.
    pub fn write_own(&mut self, line: &str) -> io::Result<()> {
        writeln!(self.out, "{line}")
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}
