//! Standard output and standard error. A terminal that does not read UTF-8 gets ASCII, and a pipe
//! gets the same bytes in every locale.

use std::io::{self, IsTerminal, Write};

use crate::{display, platform};

/// Each write must hold whole characters.
pub struct Stream {
    device: Box<dyn Write>,
    is_ascii: bool,
}

/// It has no buffer. The standard library's would search all that is written for line ends.
pub fn stdout() -> Stream {
    let device: Box<dyn Write> = match platform::stdout_as_file() {
        Ok(file) => Box::new(file),
        Err(_) => Box::new(io::stdout()),
    };
    Stream {
        device,
        is_ascii: io::stdout().is_terminal() && platform::is_terminal_ascii(),
    }
}

pub fn stderr() -> Stream {
    Stream {
        device: Box::new(io::stderr()),
        is_ascii: io::stderr().is_terminal() && platform::is_terminal_ascii(),
    }
}

impl Write for Stream {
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
