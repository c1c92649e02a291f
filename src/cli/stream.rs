//! Standard output and standard error. A terminal that does not read UTF-8 gets ASCII, and a pipe
//! gets the same bytes in every locale.

use std::io::{self, IsTerminal, Stderr, Stdout, Write};

use crate::{display, platform};

/// Each write must hold whole characters.
pub struct Stream<W> {
    device: W,
    is_ascii: bool,
}

pub fn stdout() -> Stream<Stdout> {
    Stream::new(io::stdout())
}

pub fn stderr() -> Stream<Stderr> {
    Stream::new(io::stderr())
}

impl<W: IsTerminal> Stream<W> {
    fn new(device: W) -> Stream<W> {
        Stream {
            is_ascii: device.is_terminal() && platform::is_terminal_ascii(),
            device,
        }
    }
}

impl<W: Write> Write for Stream<W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        if !self.is_ascii {
            return self.device.write(text);
        }
        self.device.write_all(display::as_ascii(text).as_bytes())?;
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.device.flush()
    }
}
