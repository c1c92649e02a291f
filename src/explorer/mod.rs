//! The explorer: a state, a pure update from events to effects, and panes that only draw. This file
//! is the loop that joins them, and the one place where effects happen. It holds no logic about
//! code.

mod copies;
mod editor;
mod key;
mod keymap;
mod layout;
mod notes_file;
mod panes;
mod saver;
mod state;
mod terminal;
mod theme;
mod tmux;
mod update;

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;
use copies::Copies;
use crossbeam_channel::{Receiver, Sender, select_biased};
use editor::Editor;
use saver::Saver;
use state::{Effect, State};
pub use state::{Launch, Start};
use tempfile::NamedTempFile;
use terminal::Terminal;
use update::Event;

use crate::display::past;
use crate::engine::{FileHits, Revision, Service, Workspace, folder_name};
use crate::platform::{self, Signal};
use crate::user::{Settings, Store};

/// The longest that a stream of events can put off a frame.
const FRAME: Duration = Duration::from_millis(8);

pub enum Ending {
    Quit,
    Chose(Vec<FileHits>),
    Signalled(i32),
}

struct Explorer {
    state: State,
    terminal: Terminal,
    service: Service,
    saver: Saver,
    copies: Copies,
    root: PathBuf,
    /// Lists that were handed to an editor, which may still be reading them after its command has
    /// returned.
    lists: Vec<NamedTempFile>,
}

/// Runs the explorer until the user leaves it, and gives the terminal back.
pub fn run(workspace: Workspace, launch: Launch) -> Result<Ending> {
    let (events, inbox) = crossbeam_channel::unbounded();
    let (signals, signalled) = crossbeam_channel::unbounded();
    let mut explorer = Explorer::start(workspace, launch, &events, &signals)?;

    // The tests of the terminal's restoration need a panic.
    if cfg!(debug_assertions) && std::env::var_os("XRTUI_PANIC").is_some() {
        std::thread::spawn(|| panic!("XRTUI_PANIC is set"));
    }
    let ending = explorer.run(&inbox, &signalled);

    if let Some(change) = explorer.state.changed_view() {
        explorer.saver.save(change);
    }
    // Freeing a million hits one by one would only delay the shell's prompt.
    std::mem::forget(explorer.state);
    explorer.saver.finish();
    drop(explorer.terminal);
    ending
}

impl Explorer {
    fn start(
        workspace: Workspace,
        launch: Launch,
        events: &Sender<Event>,
        signals: &Sender<Signal>,
    ) -> Result<Explorer> {
        let root = workspace.root().to_owned();
        let store = Store::new(&folder_name(&root));
        let (settings, mistake) = Settings::load();
        let mut state = State::new(&root, settings, mistake, store.load(), &launch);

        // Before any key can be read: the first view would replace what had been typed.
        let _ = events.send(Event::Start(launch.start));

        // The first frame does not wait for the index to be opened.
        let mut terminal = Terminal::take(events, signals)?;
        terminal.set_mouse(state.has_mouse)?;
        state.area = terminal.area()?;
        terminal.screen.draw(|frame| panes::draw(frame, &state))?;

        let copies = Copies::new(workspace.clone());
        let replies = events.clone();
        let service = Service::start(workspace, launch.refresh, move |ticket, reply| {
            let _ = replies.send(Event::Reply(ticket, reply));
        })?;

        Ok(Explorer {
            state,
            terminal,
            service,
            saver: Saver::start(store, events.clone()),
            copies,
            root,
            lists: Vec::new(),
        })
    }

    /// Sleeps until something happens, so an idle explorer never wakes.
    fn run(&mut self, inbox: &Receiver<Event>, signalled: &Receiver<Signal>) -> Result<Ending> {
        loop {
            let flow = select_biased! {
                recv(signalled) -> signal => self.handle_signal(signal?)?,
                recv(inbox) -> event => self.handle_burst(event?, inbox)?,
            };
            if let Break(ending) = flow {
                return Ok(ending);
            }

            let area = self.terminal.area()?;
            if let Break(ending) = self.handle(Event::Frame(area))? {
                return Ok(ending);
            }

            let screen = &mut self.terminal.screen;
            screen.draw(|frame| panes::draw(frame, &self.state))?;
        }
    }

    /// Handles events until there are no more, or a frame is due. A quick jump lands within one
    /// burst.
    fn handle_burst(
        &mut self,
        mut event: Event,
        inbox: &Receiver<Event>,
    ) -> Result<ControlFlow<Ending>> {
        let deadline = Instant::now() + FRAME;
        loop {
            let flow = self.handle(event)?;
            if flow.is_break() || Instant::now() >= deadline {
                return Ok(flow);
            }

            // Until a jump lands there is nothing new to show, and a frame would only hold it up.
            let next = if self.state.jump.is_some() {
                inbox.recv_deadline(deadline).ok()
            } else {
                inbox.try_recv().ok()
            };
            match next {
                Some(next) => event = next,
                None => return Ok(Continue(())),
            }
        }
    }

    fn handle(&mut self, event: Event) -> Result<ControlFlow<Ending>> {
        for effect in self.state.update(event) {
            if let Break(ending) = self.perform(effect)? {
                return Ok(Break(ending));
            }
        }
        Ok(Continue(()))
    }

    fn handle_signal(&mut self, signal: Signal) -> Result<ControlFlow<Ending>> {
        match signal {
            Signal::Interrupt(_) if self.terminal.has_just_returned() => {}
            Signal::End(number) | Signal::Interrupt(number) => {
                return Ok(Break(Ending::Signalled(number)));
            }
            Signal::Suspend => self.terminal.lend(platform::stop)?,
            // The shell may have changed the terminal's modes while the process was stopped.
            Signal::Resumed => self.terminal.lend(|| ())?,
        }
        Ok(Continue(()))
    }

    fn perform(&mut self, effect: Effect) -> Result<ControlFlow<Ending>> {
        let prints = self.state.prints;
        match effect {
            Effect::Quit => return Ok(Break(Ending::Quit)),
            Effect::Edit(file, _) if prints => return Ok(Break(Ending::Chose(vec![file]))),
            Effect::EditAll(files, _) if prints => return Ok(Break(Ending::Chose(files))),
            Effect::Edit(file, revision) => {
                self.edit(|explorer, editor| explorer.open_hit(editor, &file, &revision))?
            }
            Effect::EditAll(files, revision) => {
                self.edit(|explorer, editor| explorer.open_list(editor, &files, &revision))?
            }
            Effect::Ask(ticket, request, vantage) => {
                let prefer = self.state.prefer.clone();
                self.service.submit(ticket, request, vantage, prefer);
            }
            Effect::Cancel(slot) => self.service.cancel(slot),
            Effect::Remember(change) => self.saver.save(change),
            Effect::Copy(text) => self.copy(&text)?,
            Effect::Save { path, text } => match notes_file::append(&self.root, &path, &text) {
                Ok(()) => self.state.notes_file = path,
                Err(error) => self.state.warn(format!("cannot write {path}: {error:#}")),
            },
            Effect::SwitchMouse => self.terminal.set_mouse(self.state.has_mouse)?,
            Effect::Redraw => self.terminal.redraw()?,
            Effect::Suspend if platform::can_suspend() => platform::suspend_job(),
            Effect::Suspend => self
                .state
                .say("cannot suspend here: no shell could resume it"),
        }
        Ok(Continue(()))
    }

    /// tmux keeps a program's own request for the clipboard to itself: always in a popup, and by
    /// default in a pane.
    fn copy(&mut self, text: &[u8]) -> Result<()> {
        if tmux::is_around() {
            let Err(why) = tmux::copy(text) else {
                return Ok(());
            };
            self.state
                .warn(format!("the copy may not have arrived: {why}"));
        }
        Ok(self.terminal.copy(text)?)
    }

    /// Lends the terminal to the user's editor, for the command that `prepare` makes. Only trouble
    /// with the terminal is an error. Trouble with the editor is a warning on the screen.
    fn edit(
        &mut self,
        prepare: impl FnOnce(&mut Explorer, &Editor) -> Result<Command, String>,
    ) -> Result<()> {
        let outcome = match Editor::choose(self.state.settings.editor.as_deref()) {
            Ok(editor) => match prepare(self, &editor) {
                Ok(command) => self.terminal.lend(|| editor.run(command))?,
                Err(why) => Err(why),
            },
            Err(why) => Err(why),
        };

        if let Err(why) = outcome {
            self.state.warn(why);
        }
        Ok(())
    }

    /// The folder that the editor finds some files in.
    fn root_with(&mut self, files: &[FileHits], revision: &Revision) -> Result<PathBuf, String> {
        if let Some(when) = past::revision(revision) {
            self.state
                .say(format!("the editor got a read-only copy, as {when}"));
        }

        let paths = files.iter().map(|file| &file.path[..]);
        self.copies
            .root_with(revision, paths)
            .map_err(|error| format!("{error:#}"))
    }

    fn open_hit(
        &mut self,
        editor: &Editor,
        file: &FileHits,
        revision: &Revision,
    ) -> Result<Command, String> {
        let hit = file.hits.first().ok_or("nothing is selected")?;
        let path = self
            .root_with(std::slice::from_ref(file), revision)?
            .join(platform::path_of(&file.path));
        Ok(editor.open(&path, hit.line, hit.column(), &hit.text))
    }

    fn open_list(
        &mut self,
        editor: &Editor,
        files: &[FileHits],
        revision: &Revision,
    ) -> Result<Command, String> {
        let root = self.root_with(files, revision)?;
        let list = editor
            .write_list(&root, files)
            .map_err(|error| format!("cannot write the list of hits: {error}"))?;
        let command = editor.open_list(list.path());
        self.lists.push(list);
        Ok(command)
    }
}
