//! Takes the terminal, reads it, lends it out, and always gives it back. It does not know what is
//! drawn, or what a key means.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, PipeReader, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use base64::Engine as _;
use crossbeam_channel::Sender;
use crossterm::event::{self, EnableBracketedPaste};
use crossterm::execute;
use crossterm::terminal::{EnterAlternateScreen, disable_raw_mode, enable_raw_mode};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;

use super::update::Event;
use crate::platform::{self, Readiness, Signal, TerminalModes};

/// Clicks and the wheel, without the reports of every movement that crossterm's own command asks
/// for.
const MOUSE_ON: &[u8] = b"\x1b[?1000h\x1b[?1006h";
const MOUSE_OFF: &[u8] = b"\x1b[?1006l\x1b[?1000l";

/// Undoes the mouse, bracketed paste, the other screen and the hidden cursor.
const ALL_OFF: &[u8] = b"\x1b[?1006l\x1b[?1000l\x1b[?2004l\x1b[?1049l\x1b[?25h";

/// Enough for a frame to reach the terminal in one write.
const OUTPUT_BUFFER: usize = 64 << 10;
/// How long after the terminal is back a Ctrl-C can still have been meant for its borrower.
const LATEST_INTERRUPT: Duration = Duration::from_millis(500);

/// The number of SIGHUP. A terminal that has gone ends the explorer as that signal would.
const HANG_UP: i32 = 1;
const EXIT_ON_HANG_UP: i32 = 128 + HANG_UP;
const EXIT_ON_PANIC: i32 = 2;

/// Whether the terminal is in our modes, and so has to be restored.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Held for each write to the screen. A panic takes it for good, so that no frame is drawn over its
/// message.
static WRITING: Mutex<()> = Mutex::new(());

/// The terminal device, as frames are written to it.
pub struct Output(File);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _turn = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub struct Terminal {
    pub screen: ratatui::Terminal<CrosstermBackend<BufWriter<Output>>>,
    /// Held while the terminal is lent out, so that no read of ours steals a key.
    reading: Arc<Mutex<()>>,
    has_mouse: bool,
    last_return: Option<Instant>,
}

/// The thread that turns input and resizes into events.
struct Reader {
    device: File,
    /// It gets a byte at each resize.
    resizes: PipeReader,
    reading: Arc<Mutex<()>>,
    events: Sender<Event>,
    signals: Sender<Signal>,
}

impl Terminal {
    /// Draws on the terminal device, so that standard output stays free. Signals have a channel
    /// of their own, so that none waits behind keys.
    pub fn take(events: &Sender<Event>, signals: &Sender<Signal>) -> io::Result<Terminal> {
        let output = BufWriter::with_capacity(OUTPUT_BUFFER, Output(platform::open_terminal()?));
        let screen = ratatui::Terminal::new(CrosstermBackend::new(output))?;

        // The theme has weighed `NO_COLOR` already, which crossterm would heed by itself.
        crossterm::style::force_color_output(true);

        // These come before the modes change, so that there is no way out that leaves them changed.
        restore_on_panic();
        platform::restore_on_crash(platform::open_terminal()?, ALL_OFF);
        forward_signals(signals.clone())?;

        let mut terminal = Terminal {
            screen,
            reading: Arc::default(),
            has_mouse: false,
            last_return: None,
        };
        terminal.enter()?;
        Reader::start(terminal.reading.clone(), events.clone(), signals.clone())?;
        Ok(terminal)
    }

    /// Puts the terminal in our modes.
    fn enter(&mut self) -> io::Result<()> {
        IS_TAKEN.store(true, SeqCst);
        enable_raw_mode()?;

        // crossterm reads on until it has a whole event, and Alt-[ is only the start of one.
        let device = platform::open_terminal()?;
        if let Some(modes) = TerminalModes::of(&device) {
            modes.without_waiting().apply(&device);
        }

        let output = self.screen.backend_mut();
        execute!(output, EnterAlternateScreen, EnableBracketedPaste)?;
        self.set_mouse(self.has_mouse)?;
        self.redraw()
    }

    pub fn area(&self) -> io::Result<Rect> {
        Ok(self.screen.size()?.into())
    }

    /// Makes the next frame draw everything. `clear` would ask the terminal where its cursor is.
    pub fn redraw(&mut self) -> io::Result<()> {
        let area = self.area()?;
        self.screen.resize(area)
    }

    pub fn set_mouse(&mut self, is_on: bool) -> io::Result<()> {
        if is_on {
            self.screen.backend_mut().write_all(MOUSE_ON)?;
        } else if self.has_mouse {
            self.screen.backend_mut().write_all(MOUSE_OFF)?;
        }
        self.has_mouse = is_on;
        Ok(())
    }

    /// Sets the clipboard through the terminal (OSC 52), which also works over ssh.
    pub fn copy(&mut self, text: &[u8]) -> io::Result<()> {
        let encoded = base64::engine::general_purpose::STANDARD.encode(text);
        write!(self.screen.backend_mut(), "\x1b]52;c;{encoded}\x07")
    }

    /// Whether it came back so lately that a Ctrl-C which is only now reported was meant for its
    /// borrower.
    pub fn has_just_returned(&self) -> bool {
        self.last_return
            .is_some_and(|time| time.elapsed() < LATEST_INTERRUPT)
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
        if let Some(modes) = modes {
            modes.apply(&device);
        }

        self.last_return = Some(Instant::now());
        self.enter()?;
        Ok(result)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let has_gone = self.screen.show_cursor().is_err();
        restore();

        // ratatui complains on standard error if it has to show the cursor itself and cannot.
        if has_gone {
            std::process::exit(EXIT_ON_HANG_UP);
        }
    }
}

impl Reader {
    fn start(
        reading: Arc<Mutex<()>>,
        events: Sender<Event>,
        signals: Sender<Signal>,
    ) -> io::Result<()> {
        let (resizes, notifier) = io::pipe()?;
        let reader = Reader {
            device: platform::open_terminal()?,
            resizes,
            reading,
            events,
            signals,
        };
        platform::notify_of_resizes(notifier)?;

        std::thread::Builder::new().spawn(move || reader.run())?;
        Ok(())
    }

    /// crossterm's reader spins when the terminal hangs up, and cannot be paused. So this sleeps by
    /// itself, and lets crossterm read only what is already there.
    fn run(mut self) {
        loop {
            let readiness = self.wait();
            let _turn = self.reading.lock().unwrap_or_else(PoisonError::into_inner);

            match readiness {
                Readiness::Woken => {
                    let _ = io::Read::read(&mut self.resizes, &mut [0; 64]);
                    let _ = self.events.send(Event::Resized);
                }
                Readiness::Input if self.forward_input().is_ok() => {}
                _ => {
                    let _ = self.signals.send(Signal::End(HANG_UP));
                    return;
                }
            }
        }
    }

    /// Waits on whichever file crossterm will read.
    fn wait(&self) -> Readiness {
        if io::stdin().is_terminal() {
            platform::wait_for_input(&io::stdin(), &self.resizes)
        } else {
            platform::wait_for_input(&self.device, &self.resizes)
        }
    }

    fn forward_input(&self) -> io::Result<()> {
        while event::poll(Duration::from_millis(1))? {
            let _ = self.events.send(Event::Input(event::read()?));
        }
        Ok(())
    }
}

/// Undoes our modes, once. Any thread may call it, and it does what it can whatever fails.
fn restore() {
    if !IS_TAKEN.swap(false, SeqCst) {
        return;
    }

    if let Ok(mut device) = platform::open_terminal() {
        let _ = device.write_all(ALL_OFF);
    }
    let _ = disable_raw_mode();
}

/// A panic on any thread ends the process, with its message on the shell's screen.
fn restore_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let _for_good = WRITING.lock();
        restore();
        report(panic);
        std::process::exit(EXIT_ON_PANIC);
    }));
}

fn forward_signals(signals: Sender<Signal>) -> io::Result<()> {
    platform::forward_signals(move |signal| {
        let is_lent = !IS_TAKEN.load(SeqCst);
        match signal {
            // While an editor has the terminal, the keys that raise these are meant for it.
            Signal::Interrupt(_) | Signal::Resumed if is_lent => {}
            Signal::Suspend if !platform::can_suspend() => {}
            Signal::Suspend if is_lent => platform::stop(),
            signal => {
                let _ = signals.send(signal);
            }
        }
    })
}
