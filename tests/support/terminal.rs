//! A program on a real pseudo-terminal, and the screen that its output makes.

use std::fs::File;
use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::process::Command;
use std::time::{Duration, Instant};

use base64::Engine as _;
use portable_pty::{Child, CommandBuilder, PtyPair, PtySize};

use crate::project::Project;

/// How long anything may take before it counts as a hang.
const PATIENCE: Duration = Duration::from_secs(30);

pub const ENTER: &str = "\r";
pub const TAB: &str = "\t";
pub const ESCAPE: &str = "\x1b";
pub const BACKSPACE: &str = "\x7f";
pub const LEFT: &str = "\x1b[D";
pub const RIGHT: &str = "\x1b[C";
pub const CTRL_C: &str = "\x03";
pub const CTRL_D: &str = "\x04";
pub const CTRL_N: &str = "\x0e";
pub const CTRL_O: &str = "\x0f";
pub const CTRL_R: &str = "\x12";
pub const CTRL_S: &str = "\x13";
pub const CTRL_U: &str = "\x15";
pub const CTRL_W: &str = "\x17";
pub const CTRL_X: &str = "\x18";
pub const CTRL_Z: &str = "\x1a";

pub struct Terminal {
    /// The pair and our end of it, until the terminal hangs up.
    line: Option<(PtyPair, File)>,
    child: Box<dyn Child + Send + Sync>,
    parser: vt100::Parser,
    output: Vec<u8>,
}

fn size(columns: u16, rows: u16) -> PtySize {
    PtySize {
        rows,
        cols: columns,
        pixel_width: 0,
        pixel_height: 0,
    }
}

/// The emulator needs room for a wide character, even where the program is told of less.
fn extent(cells: u16) -> NonZeroU16 {
    NonZeroU16::new(cells.max(2)).unwrap()
}

impl Terminal {
    /// Starts a command, with no environment but the variables that it sets.
    pub fn spawn(command: &Command, columns: u16, rows: u16) -> Terminal {
        let pair = portable_pty::native_pty_system()
            .openpty(size(columns, rows))
            .unwrap();
        let mut builder = CommandBuilder::new(command.get_program());
        builder.args(command.get_args());
        builder.cwd(command.get_current_dir().unwrap());
        builder.env_clear();
        command
            .get_envs()
            .for_each(|(name, value)| builder.env(name, value.unwrap()));
        let child = pair.slave.spawn_command(builder).unwrap();
        // SAFETY: `pair` owns the descriptor, and outlives the borrow.
        let device = unsafe { BorrowedFd::borrow_raw(pair.master.as_raw_fd().unwrap()) }
            .try_clone_to_owned()
            .unwrap();
        let parser = vt100::Parser::new(extent(rows), extent(columns), 0);
        Terminal {
            line: Some((pair, device.into())),
            child,
            parser,
            output: Vec::new(),
        }
    }

    /// Starts an explorer on a wide screen, and waits for its index.
    pub fn start(command: &Command) -> Terminal {
        Terminal::start_at(command, 180, 40)
    }

    pub fn start_at(command: &Command, columns: u16, rows: u16) -> Terminal {
        let mut terminal = Terminal::spawn(command, columns, rows);
        terminal.wait_for("· fresh");
        terminal
    }

    /// The same, at 80 by 24.
    pub fn explore_small(project: &Project, arguments: &[&str]) -> Terminal {
        Terminal::start_at(&project.command(arguments), 80, 24)
    }

    pub fn explore(project: &Project, arguments: &[&str]) -> Terminal {
        Terminal::start(&project.command(arguments))
    }

    /// Takes in what the program has written, waiting a moment for it.
    pub fn read(&mut self) {
        let Some((_, device)) = &mut self.line else {
            return std::thread::sleep(Duration::from_millis(5));
        };
        let mut buffer = [0; 16 << 10];
        for _ in 0..64 {
            let mut watched = libc::pollfd {
                fd: device.as_raw_fd(),
                events: libc::POLLIN,
                revents: 0,
            };
            // SAFETY: the pointer is to one live `pollfd`.
            if unsafe { libc::poll(&mut watched, 1, 5) } <= 0 {
                return;
            }
            let Ok(count @ 1..) = device.read(&mut buffer) else {
                return;
            };
            self.parser.process(&buffer[..count]);
            self.output.extend(&buffer[..count]);
        }
    }

    pub fn send(&mut self, keys: &str) -> &mut Terminal {
        self.line
            .as_mut()
            .unwrap()
            .1
            .write_all(keys.as_bytes())
            .unwrap();
        self
    }

    pub fn paste(&mut self, text: &str) -> &mut Terminal {
        self.send(&format!("\x1b[200~{text}\x1b[201~"))
    }

    /// Presses and releases a mouse button: 0 is the left one, 64 and 65 are the wheel.
    pub fn click(&mut self, button: u8, (column, row): (u16, u16)) -> &mut Terminal {
        let report = format!("\x1b[<{button};{};{}", column + 1, row + 1);
        self.send(&if button < 64 {
            format!("{report}M{report}m")
        } else {
            format!("{report}M")
        })
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Terminal {
        self.read();
        self.parser.process(b"\x1b[2J");
        self.parser
            .screen_mut()
            .set_size(extent(rows), extent(columns));
        self.line
            .as_ref()
            .unwrap()
            .0
            .master
            .resize(size(columns, rows))
            .unwrap();
        self.send("\x0c")
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    /// Columns and rows.
    pub fn size(&self) -> (u16, u16) {
        let (rows, columns) = self.screen().size();
        (columns.get(), rows.get())
    }

    /// Every byte that the program has written.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&self.output).into_owned()
    }

    pub fn rows(&self) -> Vec<String> {
        self.screen().rows(0, self.size().0).collect()
    }

    /// The screen's text, with one blank for each run of them.
    pub fn text(&self) -> String {
        self.rows()
            .iter()
            .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ") + "\n")
            .collect()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.text().contains(text)
    }

    /// The column and row at which some text first shows.
    pub fn position(&mut self, text: &str) -> (u16, u16) {
        let find = |terminal: &Terminal| {
            terminal.rows().iter().enumerate().find_map(|(index, row)| {
                Some((
                    unicode_width::UnicodeWidthStr::width(&row[..row.find(text)?]) as u16,
                    index as u16,
                ))
            })
        };
        self.wait_until(text, |terminal| find(terminal).is_some());
        find(self).unwrap()
    }

    #[track_caller]
    pub fn wait_until(
        &mut self,
        what: &str,
        mut is_done: impl FnMut(&mut Terminal) -> bool,
    ) -> &mut Terminal {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let has_ended = self.child.try_wait().unwrap().is_some();
            self.read();
            if is_done(self) {
                return self;
            }
            let is_hopeless = has_ended || Instant::now() > deadline;
            assert!(
                !is_hopeless,
                "waited in vain for {what}; the screen is:\n{}",
                self.text()
            );
        }
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Terminal {
        self.wait_until(&format!("{text:?}"), |terminal| terminal.shows(text))
    }

    /// Waits for a screen that has all of `present` and none of `absent`.
    #[track_caller]
    pub fn wait_for_all(&mut self, present: &[&str], absent: &[&str]) -> &mut Terminal {
        self.wait_until(&format!("{present:?} without {absent:?}"), |terminal| {
            present.iter().all(|text| terminal.shows(text))
                && !absent.iter().any(|text| terminal.shows(text))
        })
    }

    /// Presses some keys, and returns what then reaches the clipboard (OSC 52).
    #[track_caller]
    pub fn copied_by(&mut self, keys: &str) -> String {
        let start = self.output.len();
        let copied = |terminal: &Terminal| {
            let output = String::from_utf8_lossy(&terminal.output[start..]);
            let encoded = output.split_once("\x1b]52;c;")?.1.split_once('\x07')?.0;
            String::from_utf8(
                base64::engine::general_purpose::STANDARD
                    .decode(encoded)
                    .unwrap(),
            )
            .ok()
        };
        self.send(keys)
            .wait_until("the clipboard", |terminal| copied(terminal).is_some());
        copied(self).unwrap()
    }

    /// Has the explorer copy the selected place, and checks it.
    #[track_caller]
    pub fn assert_selected(&mut self, place: &str) -> &mut Terminal {
        let copied = self.copied_by("y");
        assert_eq!(copied, place, "the screen is:\n{}", self.text());
        self
    }

    fn process(&self) -> libc::pid_t {
        self.child.process_id().unwrap() as libc::pid_t
    }

    pub fn signal(&mut self, signal: i32) -> &mut Terminal {
        if self.child.try_wait().unwrap().is_none() {
            // SAFETY: no pointer is involved, and the child has not been reaped, so the id is still its own.
            unsafe { libc::kill(self.process(), signal) };
        }
        self
    }

    #[track_caller]
    pub fn wait_for_stop(&mut self) -> &mut Terminal {
        self.wait_until("the program to stop", |terminal| {
            let mut status = 0;
            // SAFETY: the pointer is to a live integer.
            let found = unsafe {
                libc::waitpid(
                    terminal.process(),
                    &mut status,
                    libc::WUNTRACED | libc::WNOHANG,
                )
            };
            found > 0 && libc::WIFSTOPPED(status)
        })
    }

    /// The exit status of a program that must end by itself, and not be killed by a signal.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> u32 {
        self.wait_until("the program to end", |terminal| {
            terminal.child.try_wait().unwrap().is_some()
        })
        .read();
        let status = self.child.wait().unwrap();
        assert_eq!(status.signal(), None, "the screen is:\n{}", self.text());
        status.exit_code()
    }

    /// Closes the terminal, as a dropped connection does.
    pub fn hang_up(&mut self) -> &mut Terminal {
        self.line = None;
        self
    }

    /// Whether the terminal is in the modes in which a shell expects to find it.
    pub fn is_restored(&self) -> bool {
        // SAFETY: all zeroes are a valid `termios`, and the pointer is to a live one.
        let modes = unsafe {
            let mut modes: libc::termios = std::mem::zeroed();
            assert_eq!(
                libc::tcgetattr(self.line.as_ref().unwrap().1.as_raw_fd(), &mut modes),
                0
            );
            modes
        };
        let (cooked, screen) = (libc::ICANON | libc::ECHO | libc::ISIG, self.screen());
        modes.c_lflag & cooked == cooked
            && !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste())
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.signal(libc::SIGKILL).hang_up();
        let _ = self.child.wait();
    }
}
