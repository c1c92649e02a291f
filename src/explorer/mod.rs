//! The explorer: a state, a pure update from events to effects, and panes that only draw. This file is the loop that
//! joins them, and the one place where effects happen. It holds no logic about code.

mod editor;
mod keymap;
mod layout;
mod panes;
mod state;
mod terminal;
mod theme;
mod update;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender};

pub use state::{Launch, Start};

use crate::engine::{FileHits, Service, Workspace, folder_name};
use crate::platform::{self, Signal};
use crate::user::{Change, Settings, Store};
use editor::Editor;
use state::{Effect, State};
use terminal::Terminal;
use update::Event;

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
    root: PathBuf,

    changes: Sender<Change>,
    /// Lists that were handed to an editor, which may still be reading them after its command has returned.
    lists: Vec<tempfile::NamedTempFile>,
}

pub fn run(workspace: Workspace, launch: Launch) -> Result<Ending> {
    let (events, inbox) = crossbeam_channel::unbounded();
    let (root, store) = (
        workspace.root().to_owned(),
        Store::new(&folder_name(workspace.root())),
    );
    let ((settings, mistake), memory) = (Settings::load(), store.load());
    let mut state = State::new(&root, settings, mistake, memory, &launch);
    // Before any key can be read: the first view would replace what had been typed.
    let _ = events.send(Event::Start(launch.start));
    let mut terminal = Terminal::take(&events)?;
    terminal.set_mouse(state.has_mouse)?;
    state.area = terminal.screen.size()?.into();
    terminal.screen.draw(|frame| panes::draw(frame, &state))?;
    let (replies, failures) = (events.clone(), events.clone());
    let service = Service::start(workspace, launch.refresh, move |ticket, reply| {
        drop(replies.send(Event::Reply(ticket, reply)))
    })?;
    let (changes, unsaved) = crossbeam_channel::unbounded();
    let saver = std::thread::spawn(move || {
        unsaved
            .iter()
            .filter_map(|change| store.save(change).err())
            .for_each(|error| drop(failures.send(Event::Trouble(format!("{error:#}")))))
    });
    let mut explorer = Explorer {
        state,
        terminal,
        service,
        root,
        changes,
        lists: Vec::new(),
    };
    // The tests of the terminal's restoration need a panic.
    if cfg!(debug_assertions) && std::env::var_os("XRTUI_PANIC").is_some() {
        std::thread::spawn(|| panic!("XRTUI_PANIC is set"));
    }
    let ending = explorer.run(&inbox);
    explorer
        .changes
        .send(Change::Leave(explorer.state.last_view()))
        .ok();
    let Explorer {
        state,
        terminal,
        changes,
        ..
    } = explorer;
    drop(changes);
    // Freeing a million hits one by one would only delay the shell's prompt.
    std::mem::forget(state);
    let _ = saver.join();
    drop(terminal);
    ending
}

impl Explorer {
    /// Sleeps until something happens, so an idle explorer never wakes.
    fn run(&mut self, inbox: &Receiver<Event>) -> Result<Ending> {
        loop {
            let (first, deadline) = (inbox.recv()?, Instant::now() + FRAME);
            for event in std::iter::once(first).chain(std::iter::from_fn(|| {
                (Instant::now() < deadline)
                    .then(|| inbox.try_recv().ok())
                    .flatten()
            })) {
                if let Some(ending) = self.handle(event)? {
                    return Ok(ending);
                }
            }
            if let Some(ending) = self.handle(Event::Frame(self.terminal.screen.size()?.into()))? {
                return Ok(ending);
            }
            self.terminal
                .screen
                .draw(|frame| panes::draw(frame, &self.state))?;
        }
    }

    fn handle(&mut self, event: Event) -> Result<Option<Ending>> {
        match event {
            Event::Signal(Signal::Interrupt(_)) if self.terminal.has_just_returned() => {}
            Event::Signal(Signal::End(number) | Signal::Interrupt(number)) => {
                return Ok(Some(Ending::Signalled(number)));
            }
            Event::Signal(Signal::Suspend) => self.terminal.lend(|| platform::suspend(false))?,
            Event::Signal(Signal::Resumed) => self.terminal.lend(|| ())?,
            event => {
                for effect in self.state.update(event) {
                    if let Some(ending) = self.perform(effect)? {
                        return Ok(Some(ending));
                    }
                }
            }
        }
        Ok(None)
    }

    fn perform(&mut self, effect: Effect) -> Result<Option<Ending>> {
        match effect {
            Effect::Quit => return Ok(Some(Ending::Quit)),
            Effect::Edit(file) if self.state.prints => return Ok(Some(Ending::Chose(vec![file]))),
            Effect::EditAll(files) if self.state.prints => return Ok(Some(Ending::Chose(files))),
            Effect::Edit(file) => self.edit(|editor, root, _| {
                let hit = file.hits.first().ok_or("nothing is selected")?;
                Ok(editor.open(
                    &root.join(platform::path_of(&file.path)),
                    hit.line,
                    hit.column(),
                    &hit.text,
                ))
            })?,
            Effect::EditAll(files) => self.edit(|editor, root, lists| {
                let list = write_list(editor, root, &files)
                    .map_err(|error| format!("cannot write the list of hits: {error}"))?;
                let command = editor.open_list(list.path());
                lists.push(list);
                Ok(command)
            })?,
            Effect::Ask(ticket, request) => {
                self.service
                    .submit(ticket, request, self.state.prefer.clone())
            }
            Effect::Cancel(slot) => self.service.cancel(slot),
            Effect::Remember(change) => drop(self.changes.send(change)),
            Effect::Copy(text) => self.terminal.copy(&text)?,
            Effect::Mouse(is_on) => self.terminal.set_mouse(is_on)?,
            Effect::Redraw => self.terminal.redraw()?,
            Effect::Suspend => platform::suspend(true),
        }
        Ok(None)
    }

    fn edit(
        &mut self,
        command: impl FnOnce(
            &Editor,
            &Path,
            &mut Vec<tempfile::NamedTempFile>,
        ) -> Result<std::process::Command, String>,
    ) -> Result<()> {
        let prepared = Editor::choose(self.state.settings.editor.as_deref())
            .and_then(|editor| Ok((command(&editor, &self.root, &mut self.lists)?, editor)));
        let outcome = match prepared {
            Ok((command, editor)) => self.terminal.lend(|| editor.run(command))?,
            Err(why) => Err(why),
        };
        outcome.unwrap_or_else(|why| self.state.warn(why));
        Ok(())
    }
}

fn write_list(
    editor: &Editor,
    root: &Path,
    files: &[FileHits],
) -> std::io::Result<tempfile::NamedTempFile> {
    let mut list = tempfile::Builder::new()
        .prefix("xrtui-hits-")
        .suffix(".txt")
        .tempfile()?;
    let mut out = std::io::BufWriter::new(list.as_file_mut());
    out.write_all(editor.list_heading().as_bytes())?;
    // A line of the list cannot hold a name with a line end in it.
    for file in files.iter().filter(|file| !file.path.contains(&b'\n')) {
        let path = root.join(platform::path_of(&file.path));
        for hit in &file.hits {
            out.write_all(platform::bytes_of(&path))?;
            out.write_all(
                &[
                    format!(":{}:{}:", hit.line, hit.column()).as_bytes(),
                    &hit.text,
                    b"\n",
                ]
                .concat(),
            )?;
        }
    }
    out.flush()?;
    drop(out);
    Ok(list)
}
