//! Opens the checkout for a command, and gives it an index that is fresh and sound.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::{Format, Shared};
use super::complain;
use super::paths::Paths;
use crate::engine::{Damaged, Engine, Progress, Selection, Workspace, find_root};
use crate::user;

/// An update that is quicker than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(200);

pub struct Session {
    pub workspace: Workspace,
    pub paths: Paths,
    pub format: Format,
    pub prefer: Option<String>,
    pub refresh: bool,
    has_consent: bool,
    engine: Option<Engine>,
}

impl Session {
    /// `root` is a folder that was named as the thing to explore.
    pub fn open(shared: &Shared, root: Option<&Path>) -> Result<Session> {
        let here = Session::folder(shared)?;
        let root = match (root, &shared.folder) {
            (Some(root), _) => root.to_owned(),
            (None, Some(_)) => here.clone(),
            (None, None) => find_root(&here),
        };
        let caches = user::cache_folder();
        let own_folders = [&caches, &user::state_folder()]
            .map(|folder| folder.canonicalize().unwrap_or_else(|_| folder.clone()))
            .to_vec();
        let selection = Selection {
            include: shared.include.clone(),
            exclude: shared.exclude.clone(),
            no_ignore: shared.no_ignore,
            own_folders,
        };
        let workspace = Workspace::open(&root, &selection, &caches)?;
        let paths = Paths::new(workspace.root(), &here);
        let format = shared.format.unwrap_or(if io::stdout().is_terminal() {
            Format::Text
        } else {
            Format::Vimgrep
        });
        let prefer = shared
            .prefer
            .as_ref()
            .map(|folder| paths.folder_in_checkout(folder));
        Ok(Session {
            workspace,
            paths,
            format,
            prefer,
            refresh: !shared.no_refresh,
            has_consent: shared.yes,
            engine: None,
        })
    }

    /// The folder that the command works in.
    pub fn folder(shared: &Shared) -> Result<std::path::PathBuf> {
        let folder = shared.folder.as_deref().unwrap_or(Path::new("."));
        folder
            .canonicalize()
            .with_context(|| format!("cannot open {}", folder.display()))
    }

    /// Asks before a home folder or `/` is indexed.
    pub fn get_consent(&self) -> Result<()> {
        if self.has_consent || !self.workspace.needs_consent() {
            return Ok(());
        }
        let root = crate::display::visible(crate::platform::bytes_of(self.workspace.root()));
        let mut answer = String::new();
        if io::stdin().is_terminal() && io::stderr().is_terminal() {
            write!(
                io::stderr(),
                "{root} does not look like a checkout. Index all of it? [y/N] "
            )?;
            io::stdin().lock().read_line(&mut answer)?;
        }
        if !answer.trim_start().starts_with(['y', 'Y']) {
            bail!(
                "not indexing {root}, which is a home folder or the root of the disk; name a checkout with -C, or pass --yes"
            );
        }
        Ok(())
    }

    /// `verify` checks every byte of the cache on the way.
    pub fn update(&mut self, verify: bool) -> Result<&Engine> {
        self.get_consent()?;
        let (started, mut bar) = (Instant::now(), None);
        let (engine, unsaved) =
            self.workspace
                .refreshed(verify, &mut |Progress { done, total }| {
                    if started.elapsed() > PATIENCE {
                        let style = || {
                            ProgressStyle::with_template(
                                "indexing {bar:30} {human_pos} of {human_len} files",
                            )
                            .unwrap_or_else(|_| ProgressStyle::default_bar())
                        };
                        bar.get_or_insert_with(|| {
                            ProgressBar::new(total as u64).with_style(style())
                        })
                        .set_position(done as u64);
                    }
                });
        bar.inspect(ProgressBar::finish_and_clear);
        unsaved.inspect(|why| complain(why));
        if self.workspace.is_all_ignored(&engine) {
            complain("the ignore rules leave no file to index; try --no-ignore");
        }
        Ok(self.engine.insert(engine))
    }

    /// Runs `work`, and if it meets damage in the index, repairs that and runs it again.
    pub fn with_engine<T>(
        &mut self,
        mut work: impl FnMut(&Session, &Engine) -> Result<T>,
    ) -> Result<T> {
        if self.engine.is_none() {
            self.engine = if self.refresh {
                None
            } else {
                self.workspace.cached()
            };
        }
        let mut is_damaged = false;
        loop {
            if self.engine.is_none() || is_damaged {
                self.update(is_damaged)?;
            }
            match self.engine.as_ref().map(|engine| work(self, engine)) {
                Some(Err(error)) if error.is::<Damaged>() && !is_damaged => is_damaged = true,
                result => return result.context("there is no index")?,
            }
        }
    }
}

impl Drop for Session {
    /// The process is about to end, which frees all that the engine has read sooner than dropping it would.
    fn drop(&mut self) {
        std::mem::forget(self.engine.take());
    }
}
