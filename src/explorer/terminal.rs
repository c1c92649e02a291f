//! Takes the terminal, reads it, lends it out, and always gives it back.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use base64::Engine as _;
use crossbeam_channel::Sender;
use crossterm::event::{self, DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;

use super::update::Event;
use crate::platform::{self, Readiness, Signal, TerminalModes};

/// Clicks and the wheel, without the reports of every movement that crossterm's own command asks for.
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1000l";

/// Whether the terminal is in our modes, and so has to be restored.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Terminal {
    pub screen: ratatui::Terminal<CrosstermBackend<BufWriter<File>>>,
    /// Held while the terminal is lent out, so that no read of ours steals a key.
    reading: Arc<Mutex<()>>,
    has_mouse: bool,
    last_return: Option<Instant>,
}

fn restore() {
    if IS_TAKEN.swap(false, SeqCst) {
        if let Ok(mut device) = platform::open_terminal() {
            let _ = device.write_all(MOUSE_OFF.as_bytes());
            let _ = execute!(
                device,
                DisableBracketedPaste,
                LeaveAlternateScreen,
                cursor::Show
            );
        }
        let _ = disable_raw_mode();
    }
}

impl Terminal {
    /// Draws on the terminal device, so that standard output stays free. Input and signals go to `events`.
    pub fn take(events: &Sender<Event>) -> io::Result<Terminal> {
        let screen = ratatui::Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(
            64 << 10,
            platform::open_terminal()?,
        )))?;
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            std::process::exit(2);
        }));
        let signals = events.clone();
        platform::forward_signals(move |signal| match signal {
            // While an editor has the terminal, the keys that raise these are meant for it.
            Signal::Interrupt(_) | Signal::Resumed if !IS_TAKEN.load(SeqCst) => {}
            Signal::Suspend if !IS_TAKEN.load(SeqCst) => platform::suspend(false),
            signal => drop(signals.send(Event::Signal(signal))),
        })?;
        let mut terminal = Terminal {
            screen,
            reading: Arc::default(),
            has_mouse: false,
            last_return: None,
        };
        terminal.enter()?;
        terminal.start_reading(events.clone())?;
        Ok(terminal)
    }

    fn enter(&mut self) -> io::Result<()> {
        IS_TAKEN.store(true, SeqCst);
        enable_raw_mode()?;
        // crossterm reads on until it has a whole event, and Alt-[ is only the start of one.
        let device = platform::open_terminal()?;
        TerminalModes::of(&device)
            .map(TerminalModes::without_waiting)
            .inspect(|modes| modes.apply(&device));
        execute!(
            self.screen.backend_mut(),
            EnterAlternateScreen,
            EnableBracketedPaste
        )?;
        self.set_mouse(self.has_mouse)?;
        self.redraw()
    }

    /// crossterm's reader spins when the terminal hangs up, and cannot be paused. So this sleeps by itself, and lets
    /// crossterm read only what is already there.
    fn start_reading(&self, events: Sender<Event>) -> io::Result<()> {
        let ((mut resized, resizes), device, reading) = (
            io::pipe()?,
            platform::open_terminal()?,
            self.reading.clone(),
        );
        platform::notify_of_resizes(resizes)?;
        let read = move || loop {
            let readiness = if io::stdin().is_terminal() {
                platform::wait_for_input(&io::stdin(), &resized)
            } else {
                platform::wait_for_input(&device, &resized)
            };
            let _turn = reading.lock().unwrap_or_else(PoisonError::into_inner);
            let drain = || {
                while event::poll(Duration::from_millis(1))? {
                    let _ = events.send(Event::Input(event::read()?));
                }
                io::Result::Ok(())
            };
            match readiness {
                Readiness::Woken => drop((
                    io::Read::read(&mut resized, &mut [0; 64]),
                    events.send(Event::Resized),
                )),
                Readiness::Input if drain().is_ok() => {}
                _ => return drop(events.send(Event::Signal(Signal::End(1)))),
            }
        };
        std::thread::Builder::new().spawn(read).map(drop)
    }

    /// Makes the next frame draw everything. `clear` would ask the terminal where its cursor is.
    pub fn redraw(&mut self) -> io::Result<()> {
        let size = self.screen.size()?;
        self.screen.resize(size.into())
    }

    pub fn set_mouse(&mut self, is_on: bool) -> io::Result<()> {
        if is_on || self.has_mouse {
            self.screen
                .backend_mut()
                .write_all(if is_on { MOUSE_ON } else { MOUSE_OFF }.as_bytes())?;
        }
        self.has_mouse = is_on;
        Ok(())
    }

    /// Sets the clipboard through the terminal (OSC 52), which also works over ssh.
    pub fn copy(&mut self, text: &[u8]) -> io::Result<()> {
        write!(
            self.screen.backend_mut(),
            "\x1b]52;c;{}\x07",
            base64::engine::general_purpose::STANDARD.encode(text)
        )
    }

    /// Whether it came back so lately that a Ctrl-C which is only now reported was meant for its borrower.
    pub fn has_just_returned(&self) -> bool {
        self.last_return
            .is_some_and(|time| time.elapsed() < Duration::from_millis(500))
    }

    /// Gives the terminal back for as long as `borrower` runs.
    pub fn lend<T>(&mut self, borrower: impl FnOnce() -> T) -> io::Result<T> {
        let reading = self.reading.clone();
        let _turn = reading.lock().unwrap_or_else(PoisonError::into_inner);
        self.screen.backend_mut().flush()?;
        restore();
        let device = platform::open_terminal()?;
        let modes = TerminalModes::of(&device);
        let result = borrower();
        // An editor that was killed has left its own settings behind.
        modes.inspect(|modes| modes.apply(&device));
        self.last_return = Some(Instant::now());
        self.enter()?;
        Ok(result)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // ratatui complains on standard error if it has to show the cursor itself and cannot.
        if self.screen.show_cursor().is_err() {
            restore();
            std::process::exit(129);
        }
        restore();
    }
}
